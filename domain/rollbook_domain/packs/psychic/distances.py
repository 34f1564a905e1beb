"""Distances. Commands speak of centimetres, and the game keeps whole millimetres."""

from collections.abc import Sequence
from heapq import nsmallest
from itertools import repeat
from math import dist, isqrt
from typing import Annotated

from msgspec import Meta

from rollbook_domain.packs.psychic.state import Unit

FARTHEST_CM = 1_000_000

Coordinate = Annotated[float, Meta(ge=-FARTHEST_CM, le=FARTHEST_CM)]
Length = Annotated[float, Meta(ge=0, le=FARTHEST_CM)]


def check_place(x: float | None, y: float | None) -> None:
    """For arguments whose place on the table may be left out."""
    if (x is None) != (y is None):
        raise ValueError("Give both `x` and `y`, or neither")


def millimetres(centimetres: float) -> int:
    return round(centimetres * 10)


def told_cm(length_mm: int) -> str:
    return f"{length_mm / 10:.1f}".removesuffix(".0")


def told_place(x_mm: int, y_mm: int) -> str:
    return f"({told_cm(x_mm)}, {told_cm(y_mm)})"


def distance_mm(one: Unit, other: Unit) -> int:
    """Rounded up, so that comparing it with a range in whole millimetres is exact."""
    squared = (one.x_mm - other.x_mm) ** 2 + (one.y_mm - other.y_mm) ** 2
    return isqrt(squared - 1) + 1 if squared else 0


class Survey:
    """Finds the units that are nearest to one, quickly enough to ask for a whole army."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self._units = units
        self._points = [(float(unit.x_mm), float(unit.y_mm)) for unit in units]

    def nearest(self, unit: Unit, count: int) -> list[Unit]:
        gaps = list(map(dist, repeat((float(unit.x_mm), float(unit.y_mm))), self._points))
        return [self._units[at] for at in nsmallest(count, range(len(gaps)), gaps.__getitem__)]
