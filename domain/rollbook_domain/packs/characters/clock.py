"""The game clock, and what happens as it runs: waking, dying, resting (M9, M10, C15)."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from rollbook_domain.pack import (
    EVERYONE,
    Audience,
    Command,
    Count,
    GameEvent,
    PackError,
    Play,
    Refusal,
    Stored,
    counted,
)
from rollbook_domain.packs.characters.aggregates import CLOCK, SHEETS
from rollbook_domain.packs.characters.conditions import relieved
from rollbook_domain.packs.characters.features import POWER_POINTS, SDC
from rollbook_domain.packs.characters.health import at_hit_points
from rollbook_domain.packs.characters.options import REST_HEALS_HP, REST_HEALS_SDC
from rollbook_domain.packs.characters.state import (
    DAY,
    HOUR,
    MINUTE,
    Character,
    CharacterId,
    Sheets,
    Status,
)
from rollbook_domain.packs.characters.targets import find_character
from rollbook_domain.packs.characters.tolls import Toll, take_toll
from rollbook_domain.packs.characters.wording import STATUS_WORDS, affected, duration

# Three million years, which leaves every deadline far below 2^53.
_END_OF_TIME = 10**14
_PAST_RESTING = ("coma", "dying", "dead")


class Rest(Stored, frozen=True):
    regained: int
    power_points: int
    rested: int


class Mending(Stored, frozen=True):
    """What rest healed, and the pools that it left."""

    hp_gained: int
    sdc_gained: int
    hp: int
    sdc: int
    convalesced: int


class Passing(Stored, frozen=True):
    """What the time did to one character. A null is a part that did not change."""

    character: str
    name: str
    status: Status | None = None
    conditions_ended: tuple[str, ...] = ()
    knockout_over: bool = False
    rest: Rest | None = None
    mending: Mending | None = None
    toll: Toll | None = None
    # The status is the toll's doing. It shows where the toll does not.
    by_toll: bool = False

    def applied_to(self, old: Character) -> Character:
        new = replace(old, status=self.status or old.status)
        if self.status:
            new = replace(new, coma_since=None)
        if self.toll:
            new = self.toll.applied_to(new)
        if self.conditions_ended:
            new = relieved(new, self.conditions_ended)
        if self.knockout_over:
            new = replace(new, wakes_at=None)
        if self.rest:
            new = replace(new, power_points=self.rest.power_points, rested=self.rest.rested)
        if healed := self.mending:
            new = replace(new, hp=healed.hp, sdc=healed.sdc, convalesced=healed.convalesced)
        return new

    def _turn_of_health(self, status: Status) -> str:
        if status == "dead":
            return "succumbs" if self.by_toll else "dies in the coma"
        return "wakes" if status == "ok" else f"is {STATUS_WORDS[status]}"

    def sentences(self) -> list[str]:
        news = [f"is no longer {affected(condition)}" for condition in self.conditions_ended]
        if self.status:
            news.insert(0, self._turn_of_health(self.status))
        if self.toll:
            news[:0] = self.toll.news()
        if self.rest and self.rest.regained:
            regained = counted(self.rest.regained, "power point")
            news.append(f"rests and regains {regained}, for {self.rest.power_points} in all")
        elif self.rest:
            news.append("rests")
        if (healed := self.mending) and (healed.hp_gained or healed.sdc_gained):
            gains = [f"{healed.sdc_gained} S.D.C."] if healed.sdc_gained else []
            gains += [counted(healed.hp_gained, "hit point")] if healed.hp_gained else []
            news.append(f"heals {' and '.join(gains)}")
        return [f"{self.name} {each.removesuffix('.')}." for each in news]


class TimeEvent(GameEvent, frozen=True):
    aggregate = SHEETS

    changes: tuple[Passing, ...]

    def apply_to(self, sheets: Sheets) -> Sheets:
        changed = {
            change.character: change.applied_to(sheets[change.character])
            for change in self.changes
            if change.character in sheets
        }
        return sheets | changed if changed else sheets

    def characters_named(self) -> list[str]:
        return [change.character for change in self.changes]

    def _news(self) -> list[str]:
        return [sentence for change in self.changes for sentence in change.sentences()]


class _ClockMoved(GameEvent, frozen=True):
    aggregate = CLOCK

    to: int

    def apply_to(self, clock: int) -> int:
        return self.to


class TimePassed(TimeEvent, frozen=True):
    """The clock moves on, with all that the whole table sees of it."""

    seconds: int
    clock: int

    def implies(self) -> Sequence[GameEvent]:
        return [_ClockMoved(self.clock)]

    def text(self) -> str:
        return " ".join([f"The clock moves on {duration(self.seconds)}.", *self._news()])


class TimePassedUnseen(TimeEvent, frozen=True):
    """What the time did to hidden characters and veiled sheets. There is one for each audience
    that has any, whether or not something changed."""

    def opened_for(self) -> Sequence[str]:
        pooled = any(change.mending or change.toll for change in self.changes)
        return [change.character for change in self.changes] if pooled else ()

    def worth_telling(self, following: object) -> bool:
        return bool(self._news())

    def text(self) -> str:
        return " ".join(["Out of sight:", *(self._news() or ["nothing changes."])])


def _rest(play: Play, sleeper: Character, start: int, end: int) -> Rest | None:
    if sleeper.object or sleeper.status in _PAST_RESTING:
        return None
    awake_for = end - max(start, sleeper.wakes_at or 0)
    if awake_for <= 0:
        return None
    if play.withdrawn(POWER_POINTS):
        return Rest(0, sleeper.power_points, sleeper.rested)
    gained, rested = divmod(sleeper.rested + sleeper.attributes.power * awake_for, DAY)
    points = min(sleeper.power_points + gained, sleeper.max_power_points)
    full = points == sleeper.max_power_points
    return Rest(points - sleeper.power_points, points, 0 if full else rested)


def _mending(play: Play, patient: Character, seconds: int) -> Mending | None:
    """Short rests add up to what one long one heals."""

    def healed(a_day: int, missing: int) -> int:
        was = patient.convalesced
        return min(a_day * (was + seconds) // DAY - a_day * was // DAY, missing)

    rates = play.option(REST_HEALS_HP), 0 if play.withdrawn(SDC) else play.option(REST_HEALS_SDC)
    missing = patient.max_hp - patient.hp, patient.max_sdc - patient.sdc
    if patient.object or patient.status in _PAST_RESTING or not any(map(min, rates, missing)):
        return None
    hp, sdc = map(healed, rates, missing)
    return Mending(
        hp, sdc, patient.hp + hp, patient.sdc + sdc, (patient.convalesced + seconds) % DAY
    )


def _passing(
    play: Play, sheet: Character, start: int, end: int, *, resting: bool, by_turns: bool
) -> Passing:
    def reached(deadline: int | None) -> bool:
        return deadline is not None and deadline <= end

    status: Status | None = None
    fate = at_hit_points(play, sheet, sheet.hp, start).status if sheet.status == "coma" else "coma"
    if fate != "coma":
        # It fell under an earlier game, whose timer no longer runs.
        status = fate
    elif reached(sheet.dies_at):
        status = "dead"
    elif sheet.status == "unconscious" and sheet.hp > 0 and reached(sheet.wakes_at):
        status = "ok"

    def awaits_its_turn(condition: str, until: int | None) -> bool:
        return by_turns and condition in sheet.condition_turns and (until or 0) > start

    ended = tuple(
        [
            name
            for name, until in sheet.conditions.items()
            if reached(until) and not awaits_its_turn(name, until)
        ]
    )
    rest = _rest(play, sheet, start, end) if resting else None
    return Passing(sheet.id, sheet.name, status, ended, reached(sheet.wakes_at), rest)


def _all_of(
    play: Play, old: Character, start: int, end: int, *, resting: bool, by_turns: bool
) -> Passing:
    """The toll of its conditions comes first, and the rest goes by the sheet as that leaves it."""
    sheet, toll = take_toll(play, old, start, end)
    resting = resting and old.status != "coma"
    whole = _passing(play, sheet, start, end, resting=resting, by_turns=by_turns)
    if resting:
        whole = replace(whole, mending=_mending(play, sheet, end - start))
    if whole.mending and sheet.hp <= 0 < whole.mending.hp and (sheet.wakes_at or 0) <= end:
        whole = replace(whole, status=None if sheet.status == "ok" else "ok")
    if toll is None:
        return whole
    status = whole.status or sheet.status
    return replace(
        whole,
        status=None if status == old.status else status,
        toll=replace(toll, status=status, coma_since=None) if whole.status else toll,
        by_toll=status not in (old.status, whole.status),
    )


def pass_time(
    play: Play, seconds: int, resting: Collection[str] = (), *, by_turns: bool = False
) -> None:
    """`by_turns` is for a new melee round, which leaves a condition to end on its own turn."""
    if seconds < 0:
        raise PackError("The clock only goes forward, so pass_time takes no negative `seconds`.")
    start, end = play.read(CLOCK), play.read(CLOCK) + seconds
    if end > _END_OF_TIME:
        raise Refusal("clock_too_far", f"The clock stops at {_END_OF_TIME:,} seconds.")
    changes: dict[Audience, list[Passing]] = {EVERYONE: []}
    for sheet in play.read(SHEETS).values():
        nothing = Passing(sheet.id, sheet.name)
        whole = _all_of(play, sheet, start, end, resting=sheet.id in resting, by_turns=by_turns)
        for event in whole.toll.as_events(sheet) if whole.toll else ():
            play.announce(event)
        parts = [(sheet.sheet_known_to, whole)]
        if sheet.veiled and not sheet.hidden:
            parts = [
                (EVERYONE, replace(whole, knockout_over=False, rest=None, mending=None, toll=None)),
                (
                    sheet.sheet_known_to,
                    replace(whole, status=None, conditions_ended=(), by_toll=False),
                ),
            ]
        for audience, part in parts:
            changes.setdefault(audience, []).extend([] if part == nothing else [part])
    play.record(TimePassed(tuple(changes.pop(EVERYONE)), seconds, end), EVERYONE)
    for audience, unseen in changes.items():
        play.record_aside(TimePassedUnseen(tuple(unseen)), audience)


class PassTime(Command, frozen=True):
    """Moves the clock on by the sum of `days`, `hours`, and `minutes` or `seconds`. The knocked-out
    wake, conditions do their damage or healing and end, the game's timers run out, and those who
    are `resting` recover as the game and its options say."""

    gm_only = True

    minutes: Count | None = None
    seconds: Count | None = None
    resting: tuple[CharacterId, ...] = ()
    hours: Count | None = None
    days: Count | None = None

    def __post_init__(self) -> None:
        if {self.days, self.hours, self.minutes, self.seconds} == {None}:
            raise ValueError("Give `days`, `hours`, `minutes` or `seconds`")
        if self.minutes is not None and self.seconds is not None:
            raise ValueError("Give either `minutes` or `seconds`")

    def decide(self, play: Play) -> None:
        resting = {find_character(play, each).id for each in self.resting}
        parts = (self.days, DAY), (self.hours, HOUR), (self.minutes, MINUTE), (self.seconds, 1)
        pass_time(play, sum([(count or 0) * size for count, size in parts]), resting)
