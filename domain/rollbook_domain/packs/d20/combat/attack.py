"""Striking (C6 to C8, C10)."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from msgspec.structs import replace

from rollbook_domain.pack import (
    ByHand,
    Expression,
    Game,
    GameEvent,
    Member,
    Modifier,
    Name,
    Play,
    Refusal,
    Signed,
    Verdict,
    check_repeats,
    declared,
    narrowed,
    spelled,
)
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.ammunition import require_supply, spend
from rollbook_domain.packs.characters.amounts import read_amount, settled_amount
from rollbook_domain.packs.characters.applying_effects import (
    read_effect,
    saves_to_foresee,
    settled_effect,
)
from rollbook_domain.packs.characters.conditions import CaughtOffGuard
from rollbook_domain.packs.characters.effect import Amount
from rollbook_domain.packs.characters.kit import saved_attack
from rollbook_domain.packs.characters.secrecy import reveal
from rollbook_domain.packs.characters.state import Character, CharacterId, Modifiers, SavedAttack
from rollbook_domain.packs.characters.targets import (
    ByCharacter,
    act_as,
    check_targets,
    find_targets,
    require_fit,
)
from rollbook_domain.packs.d20.combat.aggregates import OPEN_HITS, known_attacks
from rollbook_domain.packs.d20.combat.blows import blow_of, land
from rollbook_domain.packs.d20.combat.state import BlowEffect, Hits, PendingAttack
from rollbook_domain.packs.d20.combat.striking import strike
from rollbook_domain.packs.d20.combat.turns import NextTurn, end_turn, turns_to_end
from rollbook_domain.packs.d20.options import player_of, require_gm_to_declare

AttackOutcome = Literal["hit", "critical_hit", "miss", "critical_failure"]
Helpless = Literal["surprised", "afraid", "unable"]

# Open hits that a player may leave for others to answer.
_MOST_OPEN = 100

_OUTCOMES: dict[Verdict, AttackOutcome] = {
    "success": "hit",
    "critical_success": "critical_hit",
    "failure": "miss",
    "critical_failure": "critical_failure",
}
_EXCUSES: dict[Helpless, str] = {
    "surprised": "is taken by surprise",
    "afraid": "is too afraid to defend",
    "unable": "cannot defend",
}


class Attacked(GameEvent, frozen=True):
    """How an attack came out for one target. A hit is either `pending` a defence, or lands at
    once because the target is `helpless`. Hit or miss, it is the next attack that C10 means,
    unless it is `friendly`: on oneself, or a player's on a player's character."""

    aggregate = OPEN_HITS

    attacker: str
    name: str
    target: str
    target_name: str
    location: str | None
    outcome: AttackOutcome
    helpless: Helpless | None
    pending: PendingAttack | None
    friendly: bool = False

    def apply_to(self, hits: Hits) -> Hits:
        return (*hits, self.pending) if self.pending else hits

    def implies(self) -> Sequence[GameEvent]:
        return [] if self.friendly else [CaughtOffGuard(self.target, self.target_name)]

    def text(self) -> str:
        aim = f"{self.target_name}’s {self.location}" if self.location else self.target_name
        line = f"{self.name} attacks {aim}: a {self.outcome.replace('_', ' ')}."
        if self.pending:
            before = ", before armour" if self.pending.armoured else ""
            return f"{line} {self.target_name} may defend against {self.pending.total}{before}."
        return f"{line} {self.target_name} {_EXCUSES[self.helpless]}." if self.helpless else line


class BlowKept(GameEvent, frozen=True):
    """What a veiled attacker's latest hit will do, which the table is not told."""

    aggregate = OPEN_HITS

    name: str
    pending: PendingAttack

    def apply_to(self, hits: Hits) -> Hits:
        return (*hits[:-1], self.pending)

    def text(self) -> str:
        damage = self.pending.blow.damage if self.pending.blow else 0
        return f"If it lands, {self.name}’s hit does {damage} damage, before bonuses."


class Attack(ByCharacter, frozen=True):
    """Strikes with d20 + P.P. bonus + modifiers: 5 hits, or 11 with a `location`. A hit awaits
    the target's Defend, unless that one is surprised, afraid or unable to act. `using` names a
    saved attack, which the other arguments add to or replace. Several targets share the roll.
    With `end_turn`, the attacker's turn then passes on."""

    shown_with_rolls = (
        *("attacker", "target", "targets", "damage", "ranged"),
        *("location", "location_modifier", "surprise", "direct", "modifiers"),
        "end_turn",
    )
    by_hand = "modifier"

    attacker: CharacterId
    target: CharacterId | None = None
    targets: tuple[CharacterId, ...] = ()
    damage: Amount | None = None
    using: Name | None = None
    ranged: bool | None = None
    location: Name | None = None
    location_modifier: Signed = 0
    surprise: bool = False
    direct: bool = False
    modifiers: Modifiers = ()
    end_turn: bool = False

    def __post_init__(self) -> None:
        check_targets(self.target, self.targets)
        if self.damage is None and self.using is None:
            raise ValueError("Give `damage`, or a saved attack in `using`")
        if self.location_modifier and not self.location:
            raise ValueError("`location_modifier` needs a `location`")

    @classmethod
    def suits(cls, character: Character) -> bool:
        return character.can_act

    def modifies(self) -> bool:
        return bool(self.location_modifier) or any(each.value for each in self.modifiers)

    def done_by_hand(self, game: Game, giver: Member) -> Sequence[ByHand]:
        listed, attacker = super().done_by_hand(game, giver), game.read(SHEETS).get(self.attacker)
        if giver.role == "gm" or attacker is None or self._is_backed(attacker):
            return listed
        return [*listed, "damage"]

    def _is_backed(self, attacker: Character) -> bool:
        """Whether its damage is that of a saved attack, and it spends what that does. The list of
        interventions is public, so it is not compared with a secret sheet."""
        if self.damage is None and self.ranged is None:
            return True
        if attacker.hidden or attacker.veiled:
            return False
        using = attacker.attacks.get(spelled(self.using or "", attacker.attacks))
        weapon = self._weapon(using)
        # A melee attack adds the P.S. bonus.
        return any(
            _plainly(each.damage) == _plainly(weapon.damage) and each.ranged <= weapon.ranged
            for each in attacker.attacks.values()
            if each is using or not each.spends
        )

    def answers_as(self) -> str:
        return NextTurn.stored_as if self.end_turn else self.stored_as

    def decide(self, play: Play) -> None:
        self._attack(play)
        if self.end_turn:
            # Default defences belong to this turn.
            play.react()
            end_turn(play, self.attacker)

    def foresee(self, play: Play) -> None:
        self._attack(play)

    def foreseen_saves(self, play: Play) -> Mapping[str, Callable[[Play], bool]]:
        saved = saved_attack(act_as(play, self.attacker), self.using) if self.using else None
        targets = find_targets(play, self.target, self.targets)
        return saves_to_foresee(saved.effect if saved else None, targets)

    def _attack(self, play: Play) -> None:
        attacker = act_as(play, self.attacker)
        if self.end_turn and attacker.id not in turns_to_end(play):
            raise Refusal("not_your_turn", f"It is not {attacker.name}’s turn to end.")
        if self.surprise:
            require_gm_to_declare(play, "surprise")
        if self.direct:
            require_gm_to_declare(play, "direct")
        aimed_at = [each.id for each in find_targets(play, self.target, self.targets)]
        saved = saved_attack(attacker, self.using) if self.using else None
        called = [Modifier(self.location, self.location_modifier)] if self.location else []
        weapon = self._weapon(saved, declared(play, [*self.modifiers, *called]))
        damage = read_amount(play, weapon.damage, attacker)
        require_fit(play, attacker, "attack")
        using = self.using and spelled(self.using, attacker.attacks)
        if using and saved and saved.spends:
            require_supply(play, attacker, saved.spends, using)
        _check_room(play, attacker, len(aimed_at))
        settled = settled_amount(play, weapon.damage, attacker)
        blow = blow_of(attacker, settled, ranged=weapon.ranged, direct=self.direct)
        targets, amounts = [play.read(SHEETS)[each] for each in aimed_at], [damage]
        if using and saved and saved.effect:
            amounts += read_effect(play, saved.effect, attacker, using, targets).amounts.values()
            effect = settled_effect(play, saved.effect, attacker)
            blow = replace(blow, effect=BlowEffect(using, effect, saved.declared_effect))
        check_repeats(blow, len(aimed_at), "targets of that blow")
        # A default defence that fails has them all rolled again.
        dice = sum([each.dice for each in amounts if isinstance(each, Expression)])
        play.allow_dice(dice * sum([bool(each.default_defence) for each in targets]))
        if attacker.hidden:
            reveal(play, attacker, veiled=attacker.veiled or attacker.owner is None)
            # The table must know of the attacker's place in the fight before the strike.
            play.react()
            attacker = play.read(SHEETS)[attacker.id]
        targets = [play.read(SHEETS)[each] for each in aimed_at]

        if using and saved and saved.spends:
            spend(play, attacker, saved.spends, using)
        strikes = strike(play, attacker, targets, weapon, using, self.location)
        # A natural 20 is critical for all, but an override may make it so for the first alone.
        victims: dict[bool, list[Character]] = {}
        for target, struck in zip(targets, strikes, strict=True):
            outcome = _OUTCOMES[struck.verdict]
            critical = outcome == "critical_hit"
            how = struck.total, critical, weapon.ranged, self.location, blow
            hit = PendingAttack(play.command_id, attacker.id, target.id, *how, bool(struck.counted))
            self._announce(play, attacker, target, outcome, hit if struck.hits else None)
            if struck.counted:
                pending = struck.hits and not self._helpless(target)
                play.record_aside(replace(struck.counted, pending=pending), struck.readers)
            if struck.hits and self._helpless(target):
                victims.setdefault(critical, []).append(target)
        for critical, those in victims.items():
            land(play, attacker, those, blow, damage, critical=critical)

    def _weapon(self, saved: SavedAttack | None, modifiers: Sequence[Modifier] = ()) -> SavedAttack:
        saved = saved or SavedAttack(0)
        return SavedAttack(
            saved.damage if self.damage is None else self.damage,
            saved.ranged if self.ranged is None else self.ranged,
            (*saved.modifiers, *modifiers),
        )

    def _helpless(self, target: Character) -> Helpless | None:
        if not target.can_act:
            return "unable"
        return "surprised" if self.surprise else "afraid" if target.off_guard else None

    def _announce(
        self,
        play: Play,
        attacker: Character,
        target: Character,
        outcome: AttackOutcome,
        hit: PendingAttack | None,
    ) -> None:
        helpless = self._helpless(target) if hit else None
        pending = None if helpless else hit
        shown = replace(pending, blow=None) if pending and attacker.veiled else pending
        who = attacker.id, attacker.name, target.id, target.name
        among_players = play.actor.role != "gm" and player_of(play, target) is not None
        friendly = among_players or target.id == attacker.id
        event = Attacked(*who, self.location, outcome, helpless, shown, friendly)
        play.record(event, target.known_to)
        if pending and attacker.veiled:
            audience = narrowed(attacker.sheet_known_to, target.known_to)
            play.record(BlowKept(attacker.name, pending), audience)


def _plainly(damage: Amount) -> str:
    return "".join(str(damage).lower().split())


def _check_room(play: Play, attacker: Character, more: int) -> None:
    """Each player's hits are counted apart, so that nobody can use up another's room."""
    sheets, hits = play.read(SHEETS), known_attacks(play.game, play.actor)
    theirs = sum([sheets[hit.attacker].owner == attacker.owner for hit in hits])
    most = play.limits.characters if play.is_gm else min(play.limits.characters, _MOST_OPEN)
    if theirs + more > most:
        raise Refusal(
            "too_many_open_attacks",
            f"The characters of one member may have {most:,} hits awaiting a defence. "
            "Have some answered first, or attack fewer at a time.",
        )
