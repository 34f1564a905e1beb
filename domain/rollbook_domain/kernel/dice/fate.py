"""Fate dice. On the record they are dice of three sides, so that seeds, proofs and corrections
treat them like any others. People read and enter the faces 1, 2 and 3 as −, 0 and +."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Literal

from rollbook_domain.kernel.model.values import Signed

BLANK = 2
SYMBOLS = {1: "−", 2: "0", 3: "+"}

Symbol = Literal["-", "−", "0", "+"]
EnteredFace = Signed | Symbol


class _Sides(IntEnum):
    FATE = 3


# The sides of a Fate die. It is 3 to whatever makes a face, and `is FATE` tells it from a d3.
FATE: int = _Sides.FATE


class _Sign(IntEnum):
    """A face that was entered as a symbol, and so fits no other die."""

    MINUS = -1
    BLANK = 0
    PLUS = 1


_SIGNS = {"-": _Sign.MINUS, "−": _Sign.MINUS, "0": _Sign.BLANK, "+": _Sign.PLUS}


def as_numbers(entered: Iterable[EnteredFace] | None) -> tuple[int, ...] | None:
    if entered is None:
        return None
    return tuple([_SIGNS[each] if isinstance(each, str) else each for each in entered])


def face_of(entered: int, sides: int) -> int | None:
    """The face for the record, or None if the die lacks what was entered."""
    if sides is FATE:
        return entered + BLANK if -1 <= entered <= 1 else None
    return entered if 1 <= entered <= sides and not isinstance(entered, _Sign) else None


def as_entered(entered: int) -> str:
    return SYMBOLS[entered + BLANK] if isinstance(entered, _Sign) else str(entered)


def die_name(sides: int) -> str:
    return "dF" if sides is FATE else f"d{sides}"


def faces_on(sides: int) -> str:
    return "-1, 0 or 1, or the signs -, 0 or +" if sides is FATE else f"1 to {sides}"
