"""Whether a roll's faces, working, total and verdicts agree with one another."""

import operator
from collections.abc import Callable

from msgspec import UNSET

from rollbook_server.verify.forms import MAX_INTEGER, need
from rollbook_server.verify.shapes import (
    Comparison,
    DiceRolled,
    Operator,
    Pool,
    Target,
    Verdict,
)

_OPERATORS: dict[Operator, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
_COMPARISONS: dict[Comparison, Callable[[int, int], bool]] = {
    "under": operator.lt,
    "at_most": operator.le,
    "at_least": operator.ge,
    "over": operator.gt,
}


def check_arithmetic(seq: int, roll: DiceRolled) -> None:
    faces = roll.faces
    need(len(faces) == len(roll.sides), seq, "does not have one face for each die")
    for face, sides in zip(faces, roll.sides, strict=True):
        need(1 <= face <= sides <= MAX_INTEGER, seq, f"shows {face} on a die of {sides} sides")
    total = _worked(seq, roll) + sum([modifier.value for modifier in roll.modifiers])
    need(total == roll.total, seq, f"gives the total {roll.total}, but its working makes {total}")
    need(faces or not roll.naturals, seq, "has natural results but no die")
    if roll.natural is not UNSET:
        pools = [term for term in roll.working if isinstance(term, Pool)]
        counts = pools and roll.natural in _kept(pools[0], faces)
        need(counts, seq, "has a natural face that does not count")
    for check in roll.checks:
        verdict = _judge(roll, check.target)
        need(verdict == check.verdict, seq, f"says {check.verdict}, but the dice say {verdict}")


def _worked(seq: int, roll: DiceRolled) -> int:
    stack: list[int] = []
    unused = set(range(len(roll.faces)))
    for term in roll.working:
        if isinstance(term, Pool):
            use, keeps = set(term.use), {term.highest, term.lowest}
            once = len(use) == len(term.use) and use <= unused
            need(once, seq, "counts a face twice, or one that is not there")
            sound = None in keeps and all(0 <= (keep or 0) <= len(use) for keep in keeps)
            need(sound, seq, "keeps an impossible number of dice")
            unused -= use
            stack.append(_value(seq, term, roll))
        elif isinstance(term, int):
            stack.append(term)
        else:
            need(len(stack) >= 2, seq, "has a working that lacks a number")
            right = stack.pop()
            need(right or term != "/", seq, "divides by zero")
            stack.append(_OPERATORS[term](stack.pop(), right))
        need(abs(stack[-1]) <= MAX_INTEGER, seq, "has a working that passes 2^53")
    need(len(stack) == 1, seq, "has a working that does not come to one number")
    return stack[0]


def _value(seq: int, pool: Pool, roll: DiceRolled) -> int:
    faces = _kept(pool, roll.faces)
    readings = [each for each in (pool.at_least, pool.at_most, pool.fate) if each is not UNSET]
    need(len(readings) <= 1, seq, "reads one pool in two ways")
    if pool.at_least is not UNSET:
        return sum([face >= pool.at_least for face in faces])
    if pool.at_most is not UNSET:
        return sum([face <= pool.at_most for face in faces])
    if pool.fate is UNSET:
        return sum(faces)
    three = all(roll.sides[index] == 3 for index in pool.use)
    need(three, seq, "has a Fate die that does not have three sides")
    return sum(faces) - 2 * len(faces)


def _kept(pool: Pool, faces: tuple[int, ...]) -> list[int]:
    rising = sorted([faces[index] for index in pool.use])
    return rising[: pool.lowest] if pool.highest is None else rising[::-1][: pool.highest]


def _judge(roll: DiceRolled, target: Target) -> Verdict:
    for natural in roll.naturals:
        if natural.low <= (roll.natural or roll.faces[0]) <= natural.high:
            return natural.verdict
    needed = target.base + sum([modifier.value for modifier in target.modifiers])
    return "success" if _COMPARISONS[target.comparison](roll.total, needed) else "failure"
