"""A working as a player reads it aloud, `[6, 5, 3, dropped 1] × 10`, and an expression as it was
understood."""

from collections.abc import Sequence
from typing import NamedTuple

from rollbook_domain.kernel.dice.expression import Dice, Expression, Pool, Term, kept
from rollbook_domain.kernel.dice.fate import SYMBOLS, die_name

_MOST_FACES = 12
# Where the faces are the result, and not just the way to a sum.
_MOST_OF_A_POOL = 40
_LONGEST = 240
_SUM, _PRODUCT, _TERM = range(3)
_SIGNS = {"+": ("+", _SUM), "-": ("−", _SUM), "*": ("×", _PRODUCT), "/": ("/", _PRODUCT)}


class _Phrase(NamedTuple):
    text: str
    binding: int = _TERM

    def bound(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def describe_working(working: Sequence[Term], faces: Sequence[int], *, summed: bool = True) -> str:
    """Without `summed`, it is only the faces of each pool, with nothing of what they come to."""
    stack: list[_Phrase] = []
    start = 0
    for term in working:
        if isinstance(term, Pool):
            # A rerolled face comes just before the one that replaced it, so in this stretch.
            end = max(term.use, default=start - 1) + 1
            stack.append(_Phrase(_describe_pool(term, faces, range(start, end), summed)))
            start = max(start, end)
        elif isinstance(term, int):
            stack.append(_Phrase(str(term).replace("-", "−")))
        else:
            right = stack.pop()
            stack.append(_join(stack.pop(), term, right))
    text = stack.pop().text if summed else stack.pop().text.replace("] + [", "] and [")
    return text if len(text) <= _LONGEST else text[:_LONGEST].rpartition(" ")[0] + " …"


def describe_expression(expression: Expression) -> str:
    stack: list[_Phrase] = []
    for step in expression.steps:
        if isinstance(step, Dice | int):
            stack.append(_Phrase(_describe_dice(step) if isinstance(step, Dice) else str(step)))
        else:
            right = stack.pop()
            stack.append(_join(stack.pop(), step, right))
    parts = [stack.pop().text]
    parts += [f"where {each.name} is {each.value}" for each in expression.named]
    parts += [f"rolled {expression.repeats} times"] * (expression.repeats > 1)
    parts += [f"with the comment “{expression.comment}”"] * bool(expression.comment)
    return ", ".join(parts)


def _describe_dice(dice: Dice) -> str:
    rules = []
    if reroll := dice.reroll:
        faces = f"{reroll.first}" + f" to {reroll.last}" * (reroll.width > 1)
        rules.append(f"reroll {faces} {'once' if reroll.once else 'until clear'}")
    if dice.explodes:
        rules.append(f"explode on {dice.sides}")
    if keep := dice.keep:
        rules.append(f"{keep.action} the {keep.end}" + f" {keep.count}" * (keep.count > 1))
    if dice.at_least or dice.at_most:
        reach = f"{dice.at_least} or more" if dice.at_least else f"{dice.at_most} or less"
        rules.append(f"count each {reach}")
    return f"{dice.count}{die_name(dice.die)}" + f" ({', '.join(rules)})" * bool(rules)


def successes(count: int) -> str:
    return f"{count} {'success' if count == 1 else 'successes'}"


def _join(left: _Phrase, operator: str, right: _Phrase) -> _Phrase:
    if operator == "-" and left.text == "0":
        return _Phrase("−" + (f"({right.text})" if right.text[0] == "−" else right.bound(_TERM)))
    if operator == "+" and right.binding == _TERM and right.text[0] == "−":
        operator, right = "-", _Phrase(right.text[1:])
    sign, binding = _SIGNS[operator]
    return _Phrase(f"{left.bound(binding)} {sign} {right.bound(binding + 1)}", binding)


def _describe_pool(pool: Pool, faces: Sequence[int], rolled: range, summed: bool) -> str:
    plain = summed and not (pool.fate or pool.counts_successes)
    keeps_all = pool.highest is pool.lowest is None
    if plain and keeps_all and 1 < len(pool.use) == len(rolled) <= _MOST_FACES:
        # As in most rolls, a few dice that all count.
        return str([faces[index] for index in pool.use])

    def listed(indexes: list[int], separator: str, summary: str = "") -> str:
        if len(indexes) > (_MOST_FACES if plain else _MOST_OF_A_POOL):
            return f"{len(indexes):,} dice{summary}"
        shown = [SYMBOLS[faces[at]] if pool.fate else str(faces[at]) for at in indexes]
        return separator.join(shown)

    counted = set(kept(pool, faces))
    counting = [index for index in pool.use if index in counted]
    worth = sum([pool.worth(faces[index]) for index in counting])
    summary = f" with {successes(worth)}" if pool.counts_successes else f" making {worth}"
    parts = [listed(counting, ", ", summary * summed)]
    if plain and len(counting) == len(rolled) == 1:
        return parts[0]
    used = set(pool.use)
    dropped = [index for index in pool.use if index not in counted]
    rerolled = [index for index in rolled if index not in used]
    for word, others in (("dropped", dropped), ("rerolled", rerolled)):
        if others:
            parts.append(f"{word} {listed(others, ' and ' if len(others) == 2 else ', ')}")
    return f"[{', '.join(parts)}]"
