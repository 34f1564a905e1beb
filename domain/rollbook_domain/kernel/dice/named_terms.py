"""Names as terms of an expression: `d20 + PE`, `1d6 x Caster Level`, `d100 - "Lore: Demons"`."""

import re
from collections import defaultdict
from collections.abc import Sequence

from rollbook_domain.kernel.dice.expression import Named, letters_of
from rollbook_domain.kernel.dice.mistakes import Mistake, shorten
from rollbook_domain.kernel.model.text import folded, meant

_QUOTED = re.compile(r"""@?(?:["“]([^"“”]+)["”]|'([^']+)')""")
_WORD = r"[^\s\-+−–—*×/÷()\[\]{}#<>=≤≥!%,\"“”]+"
_FIRST = re.compile(_WORD)
# A name goes on until a sign, and `x`, dice and `adv` are no part of one.
_NEXT = re.compile(
    rf"\s+(?!x(?![^\W\d_])|[0-9]*d[0-9%]|(?:with\s+)?(?:adv|dis(?:adv)?)(?:antage)?\b){_WORD}",
    re.IGNORECASE,
)
_MOST_LISTED = 24


def _spellings(text: str, start: int) -> list[tuple[str, int]]:
    """What may be a name here, and where it ends. The longest is first."""
    if quoted := _QUOTED.match(text, start):
        return [(quoted[1] or quoted[2], quoted.end())]
    found, word = [], _FIRST.match(text, start)
    while word:
        found.append((text[start : word.end()], word.end()))
        word = _NEXT.match(text, word.end())
    if not found:
        raise Mistake(start, 'Put a name between quotation marks, as in d20 + "Pick Locks".')
    return found[::-1]


def _typed(name: str) -> str:
    """As it must be written in an expression."""
    plain = name[0].isalpha() and _spellings(name, 0)[0][1] == len(name)
    return name if plain else f'"{name}"'


class Names:
    """The numbers that an expression may name. With None for `numbers`, any name is accepted and
    stands for 1, which checks dice before it is known whose they are. With `comments`, the words
    after a name may be a comment; without, they are all read as part of the name."""

    def __init__(self, numbers: Sequence[Named] | None, *, comments: bool) -> None:
        self._numbers, self._comments = numbers, comments
        self._called: dict[str, list[Named]] = defaultdict(list)
        for each in numbers or ():
            for key in each.spellings:
                self._called[key].append(each)

    def at(self, text: str, start: int) -> tuple[Named, int]:
        """The number whose name begins here, and where that ends."""
        spellings = _spellings(text, start)
        if self._numbers is None:
            return Named(spellings[0][0], 1), spellings[0][1]
        # Stored dice meet many sheets, and one with no Power Level must not use its Power instead.
        for name, end in spellings if self._comments else spellings[:1]:
            if found := self._called.get(letters_of(name)):
                return _one_of(found, name, start), end
        raise Mistake(start, self._lacking([name for name, _ in spellings]))

    def _lacking(self, spellings: list[str]) -> str:
        if not self._numbers:
            return (
                "Write dice like d20, 2d6+3 or 4d6kh3. A counter, a skill or an attribute can be a "
                "term only with a character."
            )
        lacking = f"The sheet has no counter, skill or attribute {shorten(spellings[0])!r}."
        if any(each.is_called(spellings[-1]) for each in self._numbers):
            return f"{lacking} Other words go in a [label] or after a #."
        names = {each.name: each.name for each in self._numbers}
        shown = [*map(_typed, meant(spellings[0], names) or names)]
        more = ", …" * (len(shown) > _MOST_LISTED)
        return f"{lacking} It has {', '.join(shown[:_MOST_LISTED])}{more}".removesuffix(".") + "."


def _one_of(found: list[Named], name: str, start: int) -> Named:
    found = [each for each in found if not each.kind] or found
    if len({each.kind for each in found}) == 1:
        same = [it for it in found if folded(name) in (folded(it.name), folded(it.in_full))]
        found = same or found
    if len(found) > 1:
        ways = " or ".join([_typed(each.in_full) for each in found])
        raise Mistake(start, f"{shorten(name)!r} could be more than one number. Write {ways}.")
    return found[0]
