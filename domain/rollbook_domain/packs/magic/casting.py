"""Casting a spell or using a psy-power (M2 to M8, M11)."""

from typing import Literal

from rollbook_domain.pack import (
    EVERYONE,
    Audience,
    Count,
    Forbidden,
    Game,
    GameEvent,
    Member,
    Modifier,
    Play,
    Target,
    check_repeats,
    counted,
    declared,
    narrowed,
)
from rollbook_domain.packs.characters.applying_effects import (
    ReadyEffect,
    apply_effect,
    read_effect,
    roll_saves,
)
from rollbook_domain.packs.characters.power_points import PowerPointsSpent
from rollbook_domain.packs.characters.state import Character, CharacterId, Modifiers
from rollbook_domain.packs.characters.targets import (
    ByCharacter,
    act_as,
    check_targets,
    find_targets,
    nameable,
    require_fit,
    shared,
)
from rollbook_domain.packs.d20.checks.parts import roll_for, under
from rollbook_domain.packs.d20.options import player_of
from rollbook_domain.packs.magic.power_points import knock_out
from rollbook_domain.packs.magic.secrecy import reveal
from rollbook_domain.packs.magic.spells import find_spell
from rollbook_domain.packs.magic.state import SPELLS, Effect, Spell, SpellId, knows_of

CastOutcome = Literal["success", "failure", "no_effect", "resisted"]

_FIZZLES_UP_TO = 95
_ENDINGS: dict[CastOutcome, str] = {
    "success": "it works",
    "failure": "it fails",
    "no_effect": "with too few power points behind it, it has no effect",
    "resisted": "it is resisted",
}


class SpellCast(GameEvent, frozen=True):
    """How a cast came out. There is one for each target, who may have been declared `willing`."""

    caster: str
    name: str
    spell: str
    spell_name: str
    target: str | None
    target_name: str | None
    outcome: CastOutcome
    willing: bool = False

    def text(self) -> str:
        at = f" on {self.target_name}" if self.target_name else ""
        at += ", declared willing" if self.willing else ""
        return f"{self.name} casts {self.spell_name}{at}: {_ENDINGS[self.outcome]}."


def _beyond_average(score: int) -> int:
    """M2: how far a score lies outside 9 to 12."""
    return max(score - 12, 0) + min(score - 9, 0)


class CastSpell(ByCharacter, frozen=True):
    """Casts a spell or uses a psy-power: d100 under the proficiency, helped by Power and by
    `extra_points`, hindered by a victim's Stress. The points are paid either way, and spending
    the last one knocks the caster out. The spell's `aim` says what it may be cast on, and one
    for `self` needs no target. Several targets share one payment and one roll. One
    who is `willing` is no victim. A player may say that of their own characters, and of another
    player's if the spell neither harms nor allows a save."""

    shown_with_rolls = (
        *("caster", "spell", "target", "targets", "willing"),
        *("extra_points", "modifiers"),
    )
    by_hand = "modifier"

    caster: CharacterId
    spell: SpellId
    target: CharacterId | None = None
    targets: tuple[CharacterId, ...] = ()
    willing: bool = False
    extra_points: Count = 0
    modifiers: Modifiers = ()

    def __post_init__(self) -> None:
        check_targets(self.target, self.targets, needed=False)

    @classmethod
    def suits(cls, character: Character) -> bool:
        return character.can_act and bool(character.all_spells)

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        known = any(knows_of(member, spell) for spell in game.read(SPELLS).values())
        return known and super().offered(game, member)

    def modifies(self) -> bool:
        return any(each.value for each in self.modifiers)

    def decide(self, play: Play) -> None:
        caster = act_as(play, self.caster)
        spell = find_spell(play, self.spell)
        targets = find_targets(play, self.target, self.targets)
        if spell.aim == "self":
            targets = targets or [caster]
        self._check(play, caster, spell)
        _check_aim(play, caster, spell, targets)
        if self.willing and not play.is_gm:
            _require_their_say(play, spell, targets)
        modifiers = self.modifiers, caster.standing_modifiers("cast")
        check_repeats(modifiers, len(targets), "targets with those modifiers")
        ready = read_effect(play, spell.effect or Effect(), caster, spell.name, targets)

        if spell.hidden and _is_in_sight(caster, targets):
            reveal(play, spell)
        paid = min(spell.cost + self.extra_points, caster.power_points)
        left = caster.power_points - paid
        price = spell.name, spell.cost, self.extra_points, paid, left
        play.record(PowerPointsSpent(caster.id, caster.name, *price), caster.sheet_known_to)

        outcomes = self._outcomes(play, caster, spell, targets, ready)
        for target, outcome in outcomes:
            at: tuple[str | None, str | None] = (target.id, target.name) if target else (None, None)
            audience = narrowed(caster.known_to, target.known_to if target else EVERYONE)
            how = outcome, self.willing and target is not None
            play.record(
                SpellCast(caster.id, caster.name, spell.id, spell.name, *at, *how), audience
            )
        ends = {target.id: outcome for target, outcome in outcomes if target}
        reached = [each for each in targets if ends[each.id] in ("success", "resisted")]
        apply_effect(play, ready, reached, {key for key in ends if ends[key] == "resisted"})
        if not left:
            knock_out(play, caster.id)

    def warning(self, play: Play) -> str | None:
        spell = find_spell(play, self.spell)
        needs_one = spell.effect and spell.effect.needs_target and spell.aim != "self"
        if self.target or self.targets or not needs_one:
            return None
        return f"{spell.name} has no target. Its points will be spent, and it will affect nobody."

    def _check(self, play: Play, caster: Character, spell: Spell) -> None:
        require_fit(play, caster, "cast")
        play.require(
            spell.id in caster.all_spells,
            "spell_not_known",
            f"{caster.name} has no proficiency in {spell.name}. The GM can add one to the sheet.",
        )
        spare = max(caster.power_points - spell.cost, 0)
        play.require(
            self.extra_points <= spare,
            "too_many_extra_points",
            f"After the cost of {spell.cost}, {caster.name} has {counted(spare, 'power point')} "
            "to spare. Lower `extra_points`.",
        )

    def _is_victim(self, spell: Spell, target: Character) -> bool:
        helps = spell.aim in ("self", "ally") or (spell.effect and spell.effect.only_heals)
        return not (self.willing or helps or target.object or target.id == self.caster)

    def _outcomes(
        self,
        play: Play,
        caster: Character,
        spell: Spell,
        targets: list[Character],
        ready: ReadyEffect,
    ) -> list[tuple[Character | None, CastOutcome]]:
        # A victim's Stress shows in the working, and any target's name does.
        within = shared(
            [t.sheet_known_to if self._is_victim(spell, t) else t.known_to for t in targets]
        )
        aims: list[Character | None] = [*targets] or [None]
        needs = [self._needed(play, caster, spell, aim) for aim in aims]
        roll = roll_for(
            play, caster, "d100", "cast", f"to cast {spell.name}", *needs, within=within
        )
        passes = [verdict.endswith("success") for verdict in roll.verdicts]
        fizzles = (
            any(passes)
            and caster.power_points < spell.cost
            and not _holds(play, caster, spell, nameable(targets)[1])
        )

        def outcome(aim: Character | None, passed: bool) -> CastOutcome:
            if not passed:
                return "failure"
            if fizzles:
                return "no_effect"
            saves = aim and self._is_victim(spell, aim) and roll_saves(play, ready, [aim])
            return "resisted" if saves else "success"

        return [(aim, outcome(aim, passed)) for aim, passed in zip(aims, passes, strict=True)]

    def _needed(
        self, play: Play, caster: Character, spell: Spell, target: Character | None
    ) -> Target:
        victim = target if target and self._is_victim(spell, target) else None
        stress = _beyond_average(victim.attributes.stress) if victim else 0
        modifiers = [
            Modifier("extra points", self.extra_points),
            Modifier("Power", _beyond_average(caster.attributes.power)),
            Modifier("Stress", -stress),
            *caster.standing_modifiers("cast"),
            *declared(play, self.modifiers),
        ]
        proficiency = caster.all_spells.get(self.spell, 0)
        return under(play, proficiency, modifiers, target.name if target else None)


def _check_aim(play: Play, caster: Character, spell: Spell, targets: list[Character]) -> None:
    play.require(
        spell.aim != "self" or [each.id for each in targets] == [caster.id],
        "bad_aim",
        f"{spell.name} is cast only on oneself. Leave out the target.",
    )
    most = spell.most_targets or len(targets)
    play.require(
        len(targets) <= most,
        "too_many_targets",
        f"{spell.name} reaches {counted(most, 'target')} at most, and {len(targets)} are named.",
    )


def _require_their_say(play: Play, spell: Spell, targets: list[Character]) -> None:
    """M4: a player does not decide for others that they will not resist."""
    for target in targets:
        if player_of(play, target) is None:
            why = f"No player plays {target.name}"
        elif play.actor.id not in target.players and spell.effect and spell.effect.is_hostile:
            why = f"{spell.name} harms or allows a save, and {target.name} is another player’s"
        else:
            continue
        raise Forbidden("gm_only", f"{why}, so only the GM declares `willing`. Leave it out.")


def _is_in_sight(caster: Character, targets: list[Character]) -> bool:
    """M12: whether the whole table is told of the payment, or of an outcome."""
    unseen = caster.veiled and targets and all(each.hidden for each in targets)
    return not (caster.hidden or unseen)


def _holds(play: Play, caster: Character, spell: Spell, within: Audience) -> bool:
    """M8: a cast that was not fully paid for holds one time in twenty."""
    purpose = f"for {spell.name} to hold on too few power points"
    needed = Target("over", _FIZZLES_UP_TO)
    return roll_for(play, caster, "d100", "overdraw", purpose, needed, within=within).passed
