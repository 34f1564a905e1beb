"""A toll is the damage and healing that a character's conditions bring round by round.

A round ends whenever the clock reaches a multiple of its length, in a fight or out of one. Rounds
are worked out in runs, so a year of them costs little more than one.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.pack import Play, Stored, counted
from rollbook_domain.packs.characters.health import (
    Damaged,
    Healed,
    HealthEvent,
    extra_sdc_left,
    mended,
    with_extra_sdc,
    wounded,
)
from rollbook_domain.packs.characters.rounds import round_length
from rollbook_domain.packs.characters.state import Character, ConditionEffect, Status


class Toll(Stored, frozen=True):
    """What a character's conditions took and restored as the rounds went by, and how they
    left it. `extra_sdc` has what is left of each condition's that was drawn on."""

    damage: int
    healing: int
    hp: int
    sdc: int
    extra_sdc: dict[str, int]
    status: Status
    coma_since: int | None

    def applied_to(self, sheet: Character) -> Character:
        sheet = with_extra_sdc(sheet, self.extra_sdc)
        return replace(sheet, hp=self.hp, sdc=self.sdc, coma_since=self.coma_since)

    def as_events(self, sheet: Character) -> list[HealthEvent]:
        hp = None if sheet.object else self.hp
        left = sheet.id, sheet.name, hp, self.sdc, self.status, self.coma_since
        told: list[HealthEvent] = [Damaged(*left, self.damage, False)] if self.damage else []
        return [*told, Healed(*left, self.healing, 0)] if self.healing else told

    def news(self) -> list[str]:
        told = [f"takes {self.damage} damage"] if self.damage else []
        told += [f"regains {counted(self.healing, 'hit point')}"] if self.healing else []
        return [f"{' and '.join(told)} as the rounds go by"]


class _Rate(Struct, frozen=True):
    """What one round does: damage or healing, and never both."""

    damage: int
    direct: int
    healing: int


def _rate(effects: Sequence[ConditionEffect]) -> _Rate:
    """Healing offsets damage, the direct first."""
    healing = sum([each.healing for each in effects])
    direct = sum([each.damage for each in effects if each.direct])
    net = sum([each.damage for each in effects]) - healing
    direct = max(direct - healing, 0)
    return _Rate(max(net, 0) - direct, direct, max(-net, 0))


def _after(play: Play, sheet: Character, rate: _Rate, first: int, last: int) -> Character:
    """The sheet after the rounds that end from the time `first` to the time `last`."""
    rounds = (last - first) // round_length(play) + 1
    if rate.healing:
        return mended(play, sheet, rate.healing * rounds, 0, last)
    for amount, direct in ((rate.damage, False), (rate.direct, True)):
        if amount:
            sheet = wounded(play, sheet, amount * rounds, last, direct=direct)
    return sheet


def _through(play: Play, sheet: Character, rate: _Rate, start: int, end: int) -> Character:
    """Stops at each change of status, since a coma has its own deadline and the dead feel no more.
    Hit points only rise or only fall, so a binary search finds the round of the change."""
    length = round_length(play)
    while sheet.status != "dead":
        last = end if sheet.dies_at is None else min(end, sheet.dies_at - 1)
        if not (ends := range((start // length + 1) * length, last + 1, length)):
            break
        after, status = partial(_after, play, sheet, rate, ends[0]), sheet.status
        changes = bisect_left(ends, True, key=lambda it: after(it).status != status)
        start = ends[min(changes, len(ends) - 1)]
        sheet = after(start)
    return sheet


def _pooled(sheet: Character) -> int:
    return sheet.hp + sheet.sdc + sum([each.sdc for each in sheet.condition_effects.values()])


def take_toll(play: Play, sheet: Character, start: int, end: int) -> tuple[Character, Toll | None]:
    """The sheet as those rounds leave it. A condition counts in the round that it ends with."""
    if not any(each.damage or each.healing for each in sheet.condition_effects.values()):
        return sheet, None
    ends = {name: min(sheet.conditions[name] or end, end) for name in sheet.condition_effects}
    now, damage, healing = sheet, 0, 0
    for since, until in pairwise(sorted({start, *[it for it in ends.values() if it > start]})):
        every = now.condition_effects
        lasting = {name: each for name, each in every.items() if ends[name] >= until}
        was = replace(now, condition_effects=lasting)
        now = _through(play, was, _rate([*lasting.values()]), since, until)
        change = _pooled(now) - _pooled(was)
        damage, healing = damage + max(-change, 0), healing + max(change, 0)
        now = replace(now, condition_effects=every | now.condition_effects)
    if now == sheet and not damage:
        return sheet, None
    left = now.hp, now.sdc, extra_sdc_left(sheet, now), now.status, now.coma_since
    return now, Toll(damage, healing, *left)
