"""Named numbers on a sheet: experience, level, money, ammunition, a second pool."""

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from rollbook_domain.pack import (
    MAX_COUNT,
    Count,
    Expression,
    Name,
    Note,
    Play,
    Refusal,
    Signed,
    check_repeats,
    spelled,
)
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.amounts import (
    foreseen_for_targets,
    read_for_targets,
    roll_change,
)
from rollbook_domain.packs.characters.keeping import OnKeptSheets, require_room
from rollbook_domain.packs.characters.sheet_events import AccountedFor
from rollbook_domain.packs.characters.size_limits import require_share
from rollbook_domain.packs.characters.state import Change, Character, Counter
from rollbook_domain.packs.characters.targets import nameable, shared
from rollbook_domain.packs.characters.wording import because


class CounterSet(AccountedFor, frozen=True):
    """A counter as it now stands. `was` is null for a new one."""

    counter: str
    was: int | None
    value: int
    max: int | None
    reason: str | None

    def edit(self, sheet: Character) -> Character:
        counters = {**sheet.counters, self.counter: Counter(self.value, self.max)}
        return replace(sheet, counters=counters)

    def text(self) -> str:
        how = "is set" if self.was is None else f"goes from {self.was}"
        most = "" if self.max is None else f" of {self.max}"
        return because(f"{self.name}’s {self.counter} {how} to {self.value}{most}", self.reason)


class CounterRemoved(AccountedFor, frozen=True):
    """A counter is taken off a sheet."""

    counter: str

    def edit(self, sheet: Character) -> Character:
        counters = {name: each for name, each in sheet.counters.items() if name != self.counter}
        return replace(sheet, counters=counters)

    def text(self) -> str:
        return f"{self.name} no longer counts {self.counter}."


def set_counter(
    play: Play,
    sheet: Character,
    name: str,
    value: int,
    most: int | UnsetType | None = UNSET,
    reason: str | None = None,
) -> None:
    """One with a maximum is a pool, which stays between 0 and that. Without `most` it keeps the
    one that it has."""
    sheet = play.read(SHEETS)[sheet.id]
    old = sheet.counters.get(name := spelled(name, sheet.counters))
    if most is UNSET:
        most = old.max if old else None
    low, high = (-MAX_COUNT, MAX_COUNT) if most is None else (0, most)
    was = old.value if old else None
    event = CounterSet(sheet.id, sheet.name, name, was, min(max(value, low), high), most, reason)
    play.record(event, sheet.sheet_known_to)


class SetCounter(OnKeptSheets, frozen=True, kw_only=True):
    """Keeps any named number, such as experience or money. Sets it `to` a number, or changes it
    `by` one or by dice, which are rolled once for all the targets. A new one starts from 0. With
    a `max` it is a pool, which stays between 0 and that."""

    shown_with_rolls = ("target", "targets", "counter", "by")

    counter: Name
    to: Signed | None = None
    by: Change | None = None
    max: Count | None = None
    reason: Note | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.to is None) == (self.by is None) and (self.to is not None or self.max is None):
            raise ValueError("Give either `to` or `by`")

    def decide(self, play: Play) -> None:
        found = self.found(play)
        groups = read_for_targets(play, found, self.by)
        check_repeats(self.reason, len(found), "copies of that reason")
        counters = {sheet.id: self._on(play, sheet) for sheet in found}
        for sheet in found:
            name, old = counters[sheet.id]
            if name not in sheet.counters:
                require_share(play, replace(sheet, counters={**sheet.counters, name: old}))
        for sheets, (amount,) in groups:
            # The roll names only those in sight, so a hidden one among them does not seal it.
            named = [sheet for sheet in sheets if not sheet.hidden] or sheets
            audience = shared([sheet.sheet_known_to for sheet in named])
            purpose = f"for the {self.counter} of {nameable(sheets)[0]}"
            by = roll_change(play, amount, "counter", play.actor.name, purpose, audience)
            for sheet in sheets:
                name, old = counters[sheet.id]
                value = old.value + by if self.to is None else self.to
                set_counter(play, sheet, name, value, old.max, self.reason)

    def _on(self, play: Play, sheet: Character) -> tuple[str, Counter]:
        """The counter before the change, but with its new maximum."""
        name = spelled(self.counter, sheet.counters)
        require_room(play, sheet, name, sheet.counters, "counters")
        old = sheet.counters.get(name, Counter(0))
        most = old.max if self.max is None else self.max
        if self.to is not None and most is not None and not 0 <= self.to <= most:
            raise Refusal(
                "above_maximum" if self.to > most else "below_zero",
                f"{sheet.name}’s {name} stays between 0 and its `max` of {most}.",
            )
        return name, Counter(old.value, most)

    def foreseen_dice(self, play: Play) -> Expression | None:
        return foreseen_for_targets(play, self.found(play), self.by)


class RemoveCounter(OnKeptSheets, frozen=True, kw_only=True):
    """Takes a counter off each target that has it."""

    counter: Name

    def decide(self, play: Play) -> None:
        named = [(each, spelled(self.counter, each.counters)) for each in self.found(play)]
        if not (having := [(each, name) for each, name in named if name in each.counters]):
            raise Refusal("no_such_counter", f"No target has the counter {self.counter!r}.")
        for each, _ in named:
            play.conceal(each.sheet_known_to)
        for each, name in having:
            play.record(CounterRemoved(each.id, each.name, name), each.sheet_known_to)
