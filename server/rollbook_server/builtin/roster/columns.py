"""What a roster can say about a character: its columns, their headings, and the cells that hold
a list, such as `Climb 40%; Swim 55`."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from rollbook_server.builtin.roster.cells import Cell, NamedItems, Notes, is_blank, tidy
from rollbook_server.plain_text import printable

# Each may have three columns: the pool, its maximum, and what is left of it.
POOLS = {
    "hp": ("H.P.", "hit points", "hit pts"),
    "sdc": ("S.D.C.", "structural damage capacity"),
    "power_points": ("Power Points", "power pts", "P.P.E.", "potential psychic energy"),
    "isp": ("I.S.P.", "inner strength points"),
}
# "none" would be read as a blank.
DEFENCES = {"dodge": "dodge", "parry": "parry", "take the hit": "none"}


# Text in a list that would be taken for the list's own punctuation goes in double quotes.


_PLAIN = re.compile(r"[^\W\d_](?:[\w.'’-]| (?=[^\W\d_])){0,99}")
# After a digit or a letter it marks inches, and opens nothing.
_QUOTED = re.compile(r'(?<![^\s;,|(:])"(?:[^"\\\r\n]|\\.)*"')
# No file that is read holds a NUL.
_STAND_IN = re.compile("\0([0-9]+)\0")


def written(text: str, plain: re.Pattern[str] = _PLAIN) -> str:
    if plain.fullmatch(text):
        return text
    letters = json.dumps(text, ensure_ascii=False)
    return "".join([c if printable(c) == c else f"\\u{ord(c):04x}" for c in letters])


class Quotes:
    """A cell's text with a stand-in for each quotation, so that patterns pass over them."""

    def __init__(self, text: str) -> None:
        self._quotations: list[str] = []
        self.masked = _QUOTED.sub(self._stand_in, text.replace("\0", ""))

    def _stand_in(self, quotation: re.Match[str]) -> str:
        self._quotations.append(quotation[0])
        return f"\0{len(self._quotations) - 1}\0"

    def restored(self, part: str) -> str:
        """A part that is one quotation loses its quotes. Those inside a longer one are kept."""
        text = _STAND_IN.sub(lambda found: self._quotations[int(found[1])], part)
        if _STAND_IN.fullmatch(part):
            with suppress(ValueError):
                return str(json.loads(text, strict=False))
        return text


# Cells that hold a list: `Climb 40%; Swim 55`, or `Sword 1d8+2; Bow 1d6 ranged`.


_MOST_ITEMS = 500
_LONGEST_ITEM = 1_000
ATTACK_FLAG = r"ranged|melee|[-+][0-9]{1,9} to (?:hit|strike)"
# A comma parts items only where one can end, so "Lore, Demons 40" is one.
_BETWEEN = re.compile(
    r"[;|\r\n]|(?:(?<=[0-9%)])|(?<=ranged)|(?<=melee)|(?<=to hit)|(?<=level)|(?<=lvl))"
    rf",(?![0-9]|[^()]{{0,60}}\)| ?(?:(?:{ATTACK_FLAG})\b(?! \w)|spends |on hit ))",
    re.IGNORECASE,
)
_NAME_AND_NUMBER = r"(.+?)(?: ?[:=(–—] ?| - | )([0-9]{1,9})"
_PERCENTAGE = re.compile(rf"{_NAME_AND_NUMBER} ?%?\)?")
# Sheets add the gain for each level, or a second chance: `40% (+5%)`, `40% +5%/level`, `40%/30%`.
# Without its own % sign, the number in `Wilk 320 (40%)` is a part of the name.
_WITH_ASIDE = re.compile(
    rf"{_NAME_AND_NUMBER}(?: ?%\)? ?(?:\([^()]*\)|[-+/] ?[0-9][^,]*)| ?\([-+][^()]*\)| ?\+[0-9]+%?)"
)


class ListItem(NamedTuple):
    """One of a list. Patterns are matched against `masked`, and `text` restores what they find."""

    masked: str
    quotes: Quotes
    place: str

    def text(self, part: str) -> str:
        return self.quotes.restored(part)

    @property
    def cell(self) -> Cell:
        return Cell(self.text(self.masked), self.place)

    def part(self, masked: str) -> Cell:
        return Cell(self.text(masked), self.place)

    def add_to(self, listed: NamedItems, name: str, value: object) -> None:
        listed.add(self.part(name), value, self.cell)


def list_items(cell: Cell, split: Callable[[str], list[str]] = _BETWEEN.split) -> list[ListItem]:
    if is_blank(cell.value):
        return []
    quotes = Quotes(cell.text())
    items = [item for each in split(quotes.masked) if (item := tidy(each))]
    if len(items) > _MOST_ITEMS or any(len(item) > _LONGEST_ITEM for item in items):
        raise cell.refuse(f"is too long. List {_MOST_ITEMS} at most, with ; between them.")
    return [ListItem(item, quotes, cell.place) for item in items]


def read_percentages(cell: Cell, notes: Notes, listed: NamedItems) -> dict[str, int]:
    for entry in list_items(cell):
        if parts := _WITH_ASIDE.fullmatch(entry.masked):
            notes.add("Only the first percentage is used, of", str(entry.cell))
        if parts := parts or _PERCENTAGE.fullmatch(entry.masked):
            entry.add_to(listed, parts[1], int(parts[2]))
        else:
            notes.add("Not used, having no percentage as in 'Climb 40'", str(entry.cell))
    return listed.found


def written_percentages(known: dict[str, int], unit: str = "%") -> str:
    return "; ".join([f"{written(name)} {percent}{unit}" for name, percent in known.items()])
