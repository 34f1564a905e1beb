"""Named conditions, which last until a time or until they are cleared."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from rollbook_domain.pack import (
    Name,
    Play,
    Refusal,
    check_repeats,
    counted,
    folded,
    listed,
    spelled,
)
from rollbook_domain.packs.characters.aggregates import CLOCK
from rollbook_domain.packs.characters.amounts import Quantity, read_for_targets, roll_amount
from rollbook_domain.packs.characters.effect import (
    AFRAID,
    Amount,
    ConditionModifier,
    ConditionModifiers,
    Duration,
)
from rollbook_domain.packs.characters.keeping import OnKeptSheets, require_room
from rollbook_domain.packs.characters.sheet_events import AccountedFor, CharacterEvent
from rollbook_domain.packs.characters.size_limits import require_share
from rollbook_domain.packs.characters.state import MINUTE, Character, ConditionEffect, Turn
from rollbook_domain.packs.characters.targets import nameable, shared
from rollbook_domain.packs.characters.wording import affected, duration, modifiers_in_words

V = TypeVar("V")

# A condition's amounts, in the order of rolling, each with the kind of its roll and its name there.
LASTING = {
    "minutes": ("duration", "the minutes"),
    "seconds": ("duration", "the seconds"),
    "sdc": ("extra_sdc", "the extra S.D.C."),
    "damage_each_round": ("damage_each_round", "each round’s damage"),
    "heal_each_round": ("healing_each_round", "each round’s healing"),
}
ON_POOLS = {"sdc", "damage_each_round", "heal_each_round"}


def _without(table: Mapping[str, V], *names: str) -> dict[str, V]:
    return {name: value for name, value in table.items() if name not in names}


def _fear_among(conditions: Iterable[str]) -> str | None:
    """Folds use it, so it goes by case alone, as every stored event expects."""
    fears = [each for each in conditions if each.casefold() == AFRAID]
    return AFRAID if AFRAID in fears else next(iter(fears), None)


def condition_named(sheet: Character, condition: str) -> str:
    """As the sheet spells it. Fear gets a spelling that the folds know."""
    if folded(condition) == AFRAID:
        return _fear_among(sheet.conditions) or _fear_among([condition]) or AFRAID
    return spelled(condition, sheet.conditions)


def _given(sheet: Character, condition: str, until: int | None) -> Character:
    return replace(
        sheet,
        conditions={**sheet.conditions, condition: until},
        condition_turns=_without(sheet.condition_turns, condition),
        off_guard=sheet.off_guard or bool(_fear_among([condition])),
    )


def relieved(sheet: Character, ended: tuple[str, ...]) -> Character:
    conditions = _without(sheet.conditions, *ended)
    return replace(
        sheet,
        conditions=conditions,
        condition_modifiers=_without(sheet.condition_modifiers, *ended),
        declared_conditions=tuple([it for it in sheet.declared_conditions if it not in ended]),
        condition_turns=_without(sheet.condition_turns, *ended),
        condition_effects=_without(sheet.condition_effects, *ended),
        helpless=tuple([it for it in sheet.helpless if it not in ended]),
        off_guard=sheet.off_guard and bool(_fear_among(conditions)),
    )


def seconds_in(rolled: Mapping[str, int]) -> int | None:
    """Of the `minutes` or `seconds`, if either is there. Dice that come to less give one."""
    if "minutes" in rolled:
        return max(rolled["minutes"], 1) * MINUTE
    return max(rolled["seconds"], 1) if "seconds" in rolled else None


def outlasting(character: Character, condition: str, until: int | None) -> int | None:
    """A spell or a fright never cuts short a condition that is already there."""
    old = character.conditions.get(condition_named(character, condition), 0)
    return None if old is None or until is None else max(old, until)


class ConditionSet(AccountedFor, frozen=True):
    """A character has a condition until the clock reaches `until`, or until it is cleared. It may
    leave them `helpless`."""

    condition: str
    until: int | None
    seconds: int | None
    helpless: bool = False

    def edit(self, sheet: Character) -> Character:
        helpless = [each for each in sheet.helpless if each != self.condition]
        helpless += [self.condition] if self.helpless else []
        return replace(_given(sheet, self.condition, self.until), helpless=(*helpless,))

    def text(self) -> str:
        lasting = "" if self.seconds is None else f" for {duration(self.seconds)}"
        helpless = ", and can neither act nor defend" if self.helpless else ""
        return f"{self.name} is {affected(self.condition)}{lasting}{helpless}."


class ConditionEffectSet(AccountedFor, frozen=True):
    """The extra S.D.C. of a condition, and its damage or healing each round. Unlike its name, they
    are part of the sheet."""

    condition: str
    effect: ConditionEffect

    def edit(self, sheet: Character) -> Character:
        others = _without(sheet.condition_effects, self.condition)
        its = {} if self.effect == ConditionEffect() else {self.condition: self.effect}
        return replace(sheet, condition_effects=others | its)

    def text(self) -> str:
        it, how = self.effect, " direct" if self.effect.direct else ""
        facts = {
            f"has {it.sdc} extra S.D.C.": it.sdc,
            f"takes {it.damage}{how} damage each round": it.damage,
            f"regains {counted(it.healing, 'hit point')} each round": it.healing,
        }
        told = listed([fact for fact, there in facts.items() if there]) or "gains and loses nothing"
        return f"While {affected(self.condition)}, {self.name} {told.removesuffix('.')}."


class ConditionModifiersSet(AccountedFor, frozen=True):
    """What a condition does to its bearer's rolls. Unlike its name, that is part of the sheet.
    They are `declared` if a player gave them."""

    condition: str
    modifiers: tuple[ConditionModifier, ...]
    declared: bool = False

    def edit(self, sheet: Character) -> Character:
        others = _without(sheet.condition_modifiers, self.condition)
        its = {self.condition: self.modifiers} if self.modifiers else {}
        declared = [each for each in sheet.declared_conditions if each != self.condition]
        declared += its if self.declared else ()
        return replace(sheet, condition_modifiers=others | its, declared_conditions=(*declared,))

    def text(self) -> str:
        has = modifiers_in_words(self.modifiers) or "no modifiers"
        return f"While {affected(self.condition)}, {self.name} has {has}."


class ConditionTimed(CharacterEvent, frozen=True):
    """A condition began in mid-round, so once its time is up it ends at that place in the round."""

    listed_under = "combat"

    condition: str
    turn: Turn
    turn_name: str | None

    def edit(self, sheet: Character) -> Character:
        return replace(sheet, condition_turns={**sheet.condition_turns, self.condition: self.turn})

    def text(self) -> str:
        when = f"on {self.turn_name}’s turn" if self.turn_name else "with the round"
        return f"{self.name} will stop being {affected(self.condition)} {when}."


class ConditionCleared(AccountedFor, frozen=True):
    """A condition is ended by hand, by a cure, or in a fight because its turn has come round."""

    condition: str

    def edit(self, sheet: Character) -> Character:
        return relieved(sheet, (self.condition,))

    def text(self) -> str:
        return f"{self.name} is no longer {affected(self.condition)}."


class FearFaced(CharacterEvent, frozen=True):
    """What shows of a fear check, even a secret one. It is recorded whichever way that went."""

    listed_under = "checks"

    afraid: bool
    until: int | None

    def edit(self, sheet: Character) -> Character:
        fear = _fear_among(sheet.conditions) or AFRAID
        return _given(sheet, fear, self.until) if self.afraid else sheet

    def text(self) -> str:
        if self.afraid:
            return f"{self.name} is afraid, and cannot defend against the next attack this round."
        return f"{self.name} stands firm."


class CaughtOffGuard(CharacterEvent, frozen=True):
    """Implied by any attack on a character: fear leaves one open to the next attack only."""

    def edit(self, sheet: Character) -> Character:
        return replace(sheet, off_guard=False) if sheet.off_guard else sheet


def set_condition(
    play: Play,
    character: Character,
    condition: str,
    until: int | None,
    *,
    helpless: bool | None = None,
) -> None:
    """One that is already there keeps all that it carries, unless `helpless` is given."""
    seconds = None if until is None else until - play.read(CLOCK)
    condition = condition_named(character, condition)
    helpless = condition in character.helpless if helpless is None else helpless
    event = ConditionSet(character.id, character.name, condition, until, seconds, helpless)
    play.record(event, character.known_to)


class SetCondition(OnKeptSheets, frozen=True, kw_only=True):
    """Gives a condition for some `minutes` or `seconds`, or until it is cleared. While it lasts, it
    does its `damage_each_round` or its `heal_each_round`, and anything else that it carries counts.
    Dice are rolled once, now. One who is `helpless` can do nothing at all. A condition that is
    already there keeps whichever of those are left out, but for its time."""

    condition: Name
    minutes: Duration | None = None
    seconds: Duration | None = None
    modifiers: ConditionModifiers | None = None
    helpless: bool | None = None
    sdc: Annotated[Amount | None, Meta(description="Extra S.D.C., which goes first.")] = None
    damage_each_round: Amount | None = None
    direct: bool = False
    heal_each_round: Amount | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.minutes is not None and self.seconds is not None:
            raise ValueError("Give `minutes` or `seconds`, not both")
        if self.direct and self.damage_each_round is None:
            raise ValueError("`direct` needs `damage_each_round`")

    def decide(self, play: Play) -> None:
        found = self.found(play)
        check_repeats(self.modifiers, len(found), "copies of those modifiers")
        given = {part: it for part in LASTING if (it := getattr(self, part)) is not None}
        groups = read_for_targets(play, found, *given.values())
        for each in found:
            if not play.is_gm:
                self._require_room(play, each)
            if self.modifiers is not None or given.keys() & ON_POOLS:
                play.conceal(each.sheet_known_to)
        for bearers, amounts in groups:
            parts = zip(given, amounts, strict=True)
            rolled = {part: self._rolled(play, part, it, bearers) for part, it in parts}
            for each in bearers:
                self._set(play, each, rolled)

    def _require_room(self, play: Play, sheet: Character) -> None:
        name = condition_named(sheet, self.condition)
        require_room(play, sheet, name, sheet.conditions, "conditions")
        new = _given(sheet, name, None)
        if self.modifiers is not None:
            new = ConditionModifiersSet(sheet.id, sheet.name, name, self.modifiers).edit(new)
        require_share(play, new)

    def _rolled(self, play: Play, part: str, amount: Quantity, bearers: Sequence[Character]) -> int:
        (kind, what), audience = LASTING[part], nameable(bearers)[1]
        if part in ON_POOLS:
            audience = shared([each.sheet_known_to for each in bearers])
        purpose = f"for {what} of {self.condition}"
        return roll_amount(play, amount, kind, play.actor.name, purpose, audience)

    def _set(self, play: Play, sheet: Character, rolled: Mapping[str, int]) -> None:
        name, seconds = condition_named(sheet, self.condition), seconds_in(rolled)
        until = seconds and play.read(CLOCK) + seconds
        set_condition(play, sheet, name, until, helpless=self.helpless)
        if self.modifiers is not None:
            declared = play.actor.role != "gm"
            event = ConditionModifiersSet(sheet.id, sheet.name, name, self.modifiers, declared)
            play.record(event, sheet.sheet_known_to)
        if rolled.keys() & ON_POOLS:
            old = sheet.condition_effects.get(name, ConditionEffect())
            new = ConditionEffect(
                rolled.get("sdc", old.sdc),
                rolled.get("damage_each_round", old.damage),
                self.direct if "damage_each_round" in rolled else old.direct,
                rolled.get("heal_each_round", old.healing),
            )
            play.record(ConditionEffectSet(sheet.id, sheet.name, name, new), sheet.sheet_known_to)


class ClearCondition(OnKeptSheets, frozen=True, kw_only=True):
    """Ends a condition, for each of the targets that has it."""

    condition: Name

    def decide(self, play: Play) -> None:
        named = [(each, spelled(self.condition, each.conditions)) for each in self.found(play)]
        if not (having := [(each, name) for each, name in named if name in each.conditions]):
            raise Refusal("no_such_condition", f"No target has the condition {self.condition!r}.")
        for each, name in having:
            play.record(ConditionCleared(each.id, each.name, name), each.known_to)
