"""A roll's working as a player reads it aloud, `[6, 5, 3, dropped 1] × 10`, and an expression as
it was understood."""

from collections.abc import Sequence
from typing import NamedTuple

from rollbook_domain.kernel.dice.expression import Dice, Expression
from rollbook_domain.kernel.dice.working import Pool, Term, kept

_MOST_FACES = 12
_LONGEST = 240
_SUM, _PRODUCT, _TERM = range(3)
_SIGNS = {"+": ("+", _SUM), "-": ("−", _SUM), "*": ("×", _PRODUCT), "/": ("/", _PRODUCT)}


class _Phrase(NamedTuple):
    text: str
    binding: int = _TERM

    def bound(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def show(working: Sequence[Term], faces: Sequence[int]) -> str:
    stack: list[_Phrase] = []
    start = 0
    for term in working:
        if isinstance(term, Pool):
            # A rerolled face comes just before the one that replaced it, so in this stretch.
            end = max(term.use, default=start - 1) + 1
            stack.append(_Phrase(_pool(term, faces, range(start, end))))
            start = max(start, end)
        elif isinstance(term, int):
            stack.append(_Phrase(str(term).replace("-", "−")))
        else:
            right = stack.pop()
            stack.append(_join(stack.pop(), term, right))
    text = stack.pop().text
    return text if len(text) <= _LONGEST else text[:_LONGEST].rpartition(" ")[0] + " …"


def reading(expression: Expression) -> str:
    stack: list[_Phrase] = []
    for step in expression.steps:
        if isinstance(step, Dice | int):
            stack.append(_Phrase(_dice(step) if isinstance(step, Dice) else str(step)))
        else:
            right = stack.pop()
            stack.append(_join(stack.pop(), step, right))
    parts = [stack.pop().text]
    parts += [f"where {each.name} is {each.value}" for each in expression.named]
    parts += [f"rolled {expression.repeats} times"] * (expression.repeats > 1)
    parts += [f"with the comment “{expression.comment}”"] * bool(expression.comment)
    return ", ".join(parts)


def _dice(dice: Dice) -> str:
    rules = []
    if reroll := dice.reroll:
        faces = f"{reroll.first}" + f" to {reroll.last}" * (reroll.width > 1)
        rules.append(f"reroll {faces} {'once' if reroll.once else 'until clear'}")
    if dice.explodes:
        rules.append(f"explode on {dice.sides}")
    if keep := dice.keep:
        rules.append(f"{keep.action} the {keep.end}" + f" {keep.count}" * (keep.count > 1))
    return f"{dice.count}d{dice.sides}" + f" ({', '.join(rules)})" * bool(rules)


def _join(left: _Phrase, operator: str, right: _Phrase) -> _Phrase:
    if operator == "-" and left.text == "0":
        return _Phrase("−" + (f"({right.text})" if right.text[0] == "−" else right.bound(_TERM)))
    if operator == "+" and right.binding == _TERM and right.text[0] == "−":
        operator, right = "-", _Phrase(right.text[1:])
    sign, binding = _SIGNS[operator]
    return _Phrase(f"{left.bound(binding)} {sign} {right.bound(binding + 1)}", binding)


def _pool(pool: Pool, faces: Sequence[int], rolled: range) -> str:
    if pool.highest is pool.lowest is None and 1 < len(pool.use) == len(rolled) <= _MOST_FACES:
        # As in most rolls, a few dice that all count.
        return str([faces[index] for index in pool.use])
    counted = set(kept(pool, faces))
    counting = [faces[index] for index in pool.use if index in counted]
    parts = [_listed(counting, ", ", f" making {sum(counting)}")]
    if len(counting) == len(rolled):
        return parts[0] if len(counting) == 1 else f"[{parts[0]}]"
    used = set(pool.use)
    dropped = [faces[index] for index in pool.use if index not in counted]
    rerolled = [faces[index] for index in rolled if index not in used]
    for word, others in (("dropped", dropped), ("rerolled", rerolled)):
        if others:
            parts.append(f"{word} {_listed(others, ' and ' if len(others) == 2 else ', ')}")
    return f"[{', '.join(parts)}]"


def _listed(faces: list[int], separator: str, summary: str = "") -> str:
    if len(faces) > _MOST_FACES:
        return f"{len(faces):,} dice{summary}"
    return separator.join(map(str, faces))
