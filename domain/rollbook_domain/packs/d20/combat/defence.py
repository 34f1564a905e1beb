"""Answering a hit (C8)."""

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec.structs import replace

from rollbook_domain.pack import (
    Command,
    CommandId,
    Game,
    GameEvent,
    Member,
    Modifier,
    Natural,
    Play,
    Refusal,
    Target,
    admits,
    declared,
    narrowed,
    reaction,
)
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.amounts import read_amount
from rollbook_domain.packs.characters.applying_effects import saves_to_foresee
from rollbook_domain.packs.characters.edits import record_edit
from rollbook_domain.packs.characters.state import Character, CharacterId, Modifiers
from rollbook_domain.packs.characters.targets import (
    ByCharacter,
    act_as,
    find_character,
    require_fit,
)
from rollbook_domain.packs.d20.checks.parts import roll_for
from rollbook_domain.packs.d20.combat.aggregates import OPEN_HITS, known_attacks
from rollbook_domain.packs.d20.combat.attack import Attacked
from rollbook_domain.packs.d20.combat.blows import land
from rollbook_domain.packs.d20.combat.state import Defence, Hits, PendingAttack
from rollbook_domain.packs.d20.combat.view import defence_moves
from rollbook_domain.packs.d20.options import NATURAL_TWENTY_DEFENCE

_ONLY_A_TWENTY = (Natural(1, 19, "failure"), Natural(20, 20, "success"))


class HitClosed(GameEvent, frozen=True):
    aggregate = OPEN_HITS

    attack: str
    attacker: str
    attacker_name: str
    character: str
    name: str

    def apply_to(self, hits: Hits) -> Hits:
        for at, hit in enumerate(hits):
            if hit.key == (self.attack, self.attacker, self.character):
                return hits[:at] + hits[at + 1 :]
        return hits


class Defended(HitClosed, frozen=True):
    """A hit is answered. After a failure, it lands."""

    move: Defence
    outcome: Literal["success", "failure"]

    def text(self) -> str:
        if self.outcome == "success":
            did = "dodges" if self.move == "dodge" else "parries"
        else:
            did = "takes" if self.move == "none" else f"fails to {self.move}"
        return f"{self.name} {did} {self.attacker_name}’s hit."


class AttackCancelled(HitClosed, frozen=True):
    """The GM withdraws a hit before its defence."""

    def text(self) -> str:
        return f"{self.attacker_name}’s hit on {self.name} is cancelled."


def _open_hit(play: Play, target: Character, attack: str | None) -> tuple[PendingAttack, Character]:
    known = {hit.key for hit in known_attacks(play.game, play.actor)}
    for hit in play.read(OPEN_HITS):
        wanted = hit.target == target.id and attack in (None, hit.id)
        if wanted and (play.retelling or hit.key in known):
            attacker = play.read(SHEETS)[hit.attacker]
            play.conceal(attacker.known_to)
            return hit, attacker
    which = f" with the id {attack!r}" if attack else ""
    raise Refusal("no_such_attack", f"No hit{which} awaits a defence from {target.name}.")


def _answer(
    play: Play, defender: Character, hit: PendingAttack, move: Defence, extra: Modifiers
) -> None:
    assert hit.blow, "only a member's own replay lacks the blow"
    attacker, damage = play.read(SHEETS)[hit.attacker], read_amount(play, hit.blow.damage)
    held = False
    if move != "none":
        bonus = Modifier("P.P.", defender.bonuses.combat)
        only_a_twenty = hit.critical and play.option(NATURAL_TWENTY_DEFENCE)
        held = roll_for(
            play,
            defender,
            "d20",
            "defence",
            f"to {move}",
            Target("at_least", hit.to_reach, against=attacker.name),
            modifiers=[bonus, *defender.standing_modifiers(move), *extra],
            naturals=_ONLY_A_TWENTY if only_a_twenty else (),
            within=attacker.known_to,
        ).passed
    who = hit.id, attacker.id, attacker.name, defender.id, defender.name
    event = Defended(*who, move, "success" if held else "failure")
    play.record(event, narrowed(defender.known_to, attacker.known_to))
    if not held:
        land(play, attacker, [defender], hit.blow, damage, critical=hit.critical)


class Defend(Command, frozen=True):
    """Answers a hit, by default the oldest on this character. A dodge or a parry is d20 + P.P.
    bonus + modifiers, and must reach the attacker's total. `none` takes the hit, and is open
    even to one who can no longer act."""

    shown_with_rolls = ("character", "move", "attack", "modifiers")
    by_hand = "modifier"

    character: CharacterId
    move: Defence
    attack: CommandId | None = None
    modifiers: Modifiers = ()

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return bool(game.through(defence_moves, OPEN_HITS, member))

    def modifies(self) -> bool:
        return self.move != "none" and any(each.value for each in self.modifiers)

    def decide(self, play: Play) -> None:
        defender = act_as(play, self.character)
        hit, attacker = _open_hit(play, defender, self.attack)
        if self.move != "none":
            require_fit(play, defender, f"{self.move}, and can only answer `none`")
        elif not admits(attacker.sheet_known_to, play.actor):
            play.assume()
        _answer(play, defender, hit, self.move, declared(play, self.modifiers))

    def foreseen_saves(self, play: Play) -> Mapping[str, Callable[[Play], bool]]:
        defender = act_as(play, self.character)
        blow = _open_hit(play, defender, self.attack)[0].blow
        return saves_to_foresee(blow.effect.effect if blow and blow.effect else None, [defender])


class SetDefaultDefence(ByCharacter, frozen=True):
    """From now on the character answers each hit by itself with this `move`. Without one, its
    player answers again."""

    minor = True

    character: CharacterId
    move: Defence | None = None

    def decide(self, play: Play) -> None:
        old = act_as(play, self.character)
        record_edit(play, old, replace(old, default_defence=self.move))


@reaction(Attacked)
def defend_by_default(play: Play, attacks: list[Attacked], before: Game) -> None:
    sheets = play.read(SHEETS)
    struck = {it.pending.key for it in attacks if it.pending and sheets[it.target].default_defence}
    for hit in play.read(OPEN_HITS) if struck else ():
        defender = play.read(SHEETS)[hit.target]
        if hit.key in struck and (move := defender.default_defence):
            _answer(play, defender, hit, move if defender.can_act else "none", ())


class CancelAttack(Command, frozen=True):
    """Withdraws a hit that awaits a defence, by default the oldest on this character."""

    gm_only = True
    edits = True

    character: CharacterId
    attack: CommandId | None = None

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return bool(game.read(OPEN_HITS))

    def decide(self, play: Play) -> None:
        target = find_character(play, self.character)
        hit, attacker = _open_hit(play, target, self.attack)
        event = AttackCancelled(hit.id, attacker.id, attacker.name, target.id, target.name)
        play.record(event, narrowed(target.known_to, attacker.known_to))
