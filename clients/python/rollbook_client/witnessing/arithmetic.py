"""Whether a roll's faces, working, total and verdicts agree with one another."""

import operator

from rollbook_client.values import Json
from rollbook_client.witnessing.commit import need
from rollbook_client.witnessing.shapes import MAX_INTEGER

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}
_COMPARISONS = {
    "under": operator.lt,
    "at_most": operator.le,
    "at_least": operator.ge,
    "over": operator.gt,
}


def check_arithmetic(roll: Json) -> None:
    faces = roll["faces"]
    need(len(faces) == len(roll["sides"]), "does not have one face for each die")
    for face, sides in zip(faces, roll["sides"], strict=True):
        need(1 <= face <= sides, f"shows {face} on a die of {sides} sides")
    total = _modified(_worked(roll["working"], faces, roll["sides"]), roll)
    need(total == roll["total"], f"gives the total {roll['total']}, but its working makes {total}")
    need(faces or not roll["naturals"], "has natural results but no die")
    if "natural" in roll:
        pools = [term for term in roll["working"] if isinstance(term, dict)]
        counts = pools and roll["natural"] in _kept(pools[0], dict(enumerate(faces)))
        need(counts, "has a natural face that does not count")
    naturals = [
        each["verdict"]
        for each in roll["naturals"]
        if each["low"] <= roll.get("natural", faces[0]) <= each["high"]
    ]
    for check in roll["checks"]:
        target = check["target"]
        holds = _COMPARISONS[target["comparison"]](total, _modified(target["base"], target))
        due = naturals[0] if naturals else "success" if holds else "failure"
        need(check["verdict"] == due, f"says {check['verdict']}, but the dice say {due}")


def _modified(value: int, part: Json) -> int:
    return value + sum(each["value"] for each in part["modifiers"])


def _worked(working: list[int | str | Json], faces: list[int], sides: list[int]) -> int:
    stack: list[int] = []
    unused = dict(enumerate(faces))
    for term in working:
        if isinstance(term, str):
            need(len(stack) >= 2, "has a working that lacks a number")
            need((right := stack.pop()) or term != "/", "divides by zero")
            stack.append(_OPERATORS[term](stack.pop(), right))
        else:
            stack.append(
                term if isinstance(term, int) else _value(term, _kept(term, unused), sides)
            )
        need(abs(stack[-1]) <= MAX_INTEGER, "has a working that passes 2^53")
    need(len(stack) == 1, "has a working that does not come to one number")
    return stack[0]


def _value(pool: Json, faces: list[int], sides: list[int]) -> int:
    if "at_least" in pool:
        return len([face for face in faces if face >= pool["at_least"]])
    if "at_most" in pool:
        return len([face for face in faces if face <= pool["at_most"]])
    if "fate" not in pool:
        return sum(faces)
    three = all(sides[index] == 3 for index in pool["use"])
    need(three, "has a Fate die that does not have three sides")
    return sum(face - 2 for face in faces)


def _kept(pool: Json, unused: dict[int, int]) -> list[int]:
    """The faces that count. All of the pool's are taken out of `unused`."""
    faces = [unused.pop(index, 0) for index in pool["use"]]
    need(all(faces), "counts a face twice, or one that is not there")
    kept = pool["highest"] if "highest" in pool else pool.get("lowest", len(faces))
    need(0 <= kept <= len(faces), "keeps an impossible number of dice")
    return sorted(faces, reverse="highest" in pool)[:kept]
