"""The numbers and the places that new units get beside those already in a battle."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count

from msgspec.structs import replace

from rollbook_domain.pack import folded
from rollbook_domain.packs.psychic.state import Army, Battle, Unit

ID_LENGTH = 64
RANK = 10
# Nearer than this, one token would cover another on the map.
_ELBOW_ROOM_MM = 10
# Between the units of an army that has no places, and between it and its enemy.
_GAP_MM, _NO_MANS_LAND_MM = 40, 200
# Where the ranks of the first side and of the second start.
_CORNERS_MM = ((0, 100), (600, 100))
_NUMBER, _DIGITS = re.compile(r"(?<=.)[- ][0-9]{1,9}$"), 10


def last_number(units: Collection[Unit], unit: Unit) -> int:
    """Of the copies that have this unit's id or its name, removed ones too; 0 if there are none."""
    by_id = re.compile(rf"{re.escape(unit.id)}-([0-9]{{1,9}})")
    by_name = re.compile(rf"{re.escape(folded(unit.name))} ([0-9]{{1,9}})")
    found = [by_id.fullmatch(each.id) for each in units]
    found += [by_name.fullmatch(folded(each.name)) for each in units]
    return max([int(each[1]) for each in found if each], default=0)


def free_places(battle: Battle, unit: Unit, gap: int, *, exact: bool) -> Iterator[tuple[int, int]]:
    """The places in ranks that start where this unit is, but for those where another stands.
    With `exact`, only a unit on the very point is in the way."""
    room = 0 if exact else min(gap // 2, _ELBOW_ROOM_MM)
    taken = set()
    for other in battle.units.values():
        if other.alive and gap:
            across, down = other.x_mm - unit.x_mm, other.y_mm - unit.y_mm
            file, rank = round(across / gap), round(down / gap)
            if (across - file * gap) ** 2 + (down - rank * gap) ** 2 <= room**2:
                taken.add((rank, file))
    for index in count():
        rank, file = divmod(index, RANK)
        if (rank, file) not in taken:
            yield unit.x_mm + file * gap, unit.y_mm + rank * gap


def formation(army: Army, side: str, which: int) -> list[Unit]:
    """Each unit at its place. Those with none stand in ranks below the rest, or else on the ground
    of the first side or the second, as `which` says."""
    places = [
        (it.x_mm, it.y_mm) for it in army.units if it.x_mm is not None and it.y_mm is not None
    ]
    left, top = _CORNERS_MM[which]
    if places:
        left, top = min([x for x, _ in places]), max([y for _, y in places]) + _GAP_MM
    own = iter(places)
    ranks = ((left + n % RANK * _GAP_MM, top + n // RANK * _GAP_MM) for n in count())
    return [it.deployed(side, *next(ranks if it.x_mm is None else own)) for it in army.units]


def _bounds(units: Sequence[Unit]) -> tuple[int, int, int, int]:
    across, down = [unit.x_mm for unit in units], [unit.y_mm for unit in units]
    return min(across), min(down), max(across), max(down)


def moved_to(units: Sequence[Unit], x_mm: int, y_mm: int) -> list[Unit]:
    """With their top left corner there."""
    left, top, _, _ = _bounds(units)
    return [replace(it, x_mm=it.x_mm + x_mm - left, y_mm=it.y_mm + y_mm - top) for it in units]


def clear_of_others(battle: Battle, units: list[Unit]) -> list[Unit]:
    """Where another unit stands among them, they move as one: across, to face the rest, if it is
    an enemy, and down if it is a friend."""
    left, top, right, bottom = _bounds(units)
    standing, room = [unit for unit in battle.units.values() if unit.alive], _ELBOW_ROOM_MM
    in_the_way = {
        it.side
        for it in standing
        if left - room < it.x_mm < right + room and top - room < it.y_mm < bottom + room
    }
    if not in_the_way:
        return units
    _, _, farthest, lowest = _bounds(standing)
    if in_the_way == {units[0].side}:
        return moved_to(units, left, lowest + _GAP_MM)
    return moved_to(units, farthest + _NO_MANS_LAND_MM, top)


def named_apart(
    units: Sequence[Unit], others: Collection[Unit], former: Mapping[str, str], longest: int
) -> list[Unit]:
    """A unit whose id one of the `others` has is numbered on, in its id and its name alike, so
    that a second Seer is Seer 2. `former` has the ids that are already settled."""
    ids = {unit.id for unit in others}
    used = ids | {unit.id for unit in units} | {*former.values()}
    numbers: dict[str, Iterator[int]] = {}

    def free_id(unit: Unit) -> str:
        stem = _NUMBER.sub("", unit.id)[: ID_LENGTH - _DIGITS]
        numbered = (f"{stem}-{n}" for n in numbers.setdefault(stem, count(2)))
        used.add(found := next(each for each in numbered if each not in used))
        return found

    def renamed(unit: Unit, key: str) -> Unit:
        name = f"{_NUMBER.sub('', unit.name)[: longest - _DIGITS]} {key.rpartition('-')[2]}"
        return unit if key == unit.id else replace(unit, id=key, name=name)

    taken = ids | {*former.values()}
    return [
        renamed(it, former.get(it.id) or (free_id(it) if it.id in taken else it.id)) for it in units
    ]
