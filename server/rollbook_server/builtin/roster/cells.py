"""One value of a file, read as a name, a number or a choice, with the headings that it may stand
under and the notes on what was assumed. Nothing ambiguous is guessed."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, TypeVar

from rollbook_domain.kernel.dice.notation import parse
from rollbook_domain.kernel.model.errors import Malformed
from rollbook_domain.kernel.model.limits import Limits, named
from rollbook_domain.kernel.model.text import folded
from rollbook_domain.kernel.model.values import MAX_COUNT

_MOST_LISTED = 30


class Notes:
    def __init__(self) -> None:
        self._subjects: dict[str, dict[str, None]] = {}

    def add(self, text: str, *subjects: str) -> None:
        """Notes with the same text become one, which lists all their subjects."""
        self._subjects.setdefault(text, {}).update(dict.fromkeys(subjects))

    def lines(self) -> list[str]:
        return [
            f"{text}: {_listed(subjects)}." if subjects else text
            for text, subjects in self._subjects.items()
        ]


def _listed(items: Iterable[str]) -> str:
    each = list(items)
    more = f" and {len(each) - _MOST_LISTED:,} more" if len(each) > _MOST_LISTED else ""
    return "; ".join(each[:_MOST_LISTED]) + more


def bare(heading: str) -> str:
    """Without case, spaces or punctuation; % and + stay, since they mark a bonus."""
    return re.sub(r"[^\w%+]|_", "", unicodedata.normalize("NFKC", heading).casefold())


class Headings:
    """`spellings` gives each field's headings, its usual one first. One field is `name`. Messages
    call a row a `noun`, and show the `example` of a header. `stand_ins`, the likeliest first, head
    a field only where none of its spellings does: Player may stand beside Name, or in its place."""

    def __init__(
        self,
        noun: str,
        example: str,
        spellings: Mapping[str, Sequence[str]],
        stand_ins: Mapping[str, Sequence[str]],
    ) -> None:
        self.noun, self.example = noun, example
        self._given = spellings, stand_ins
        self.labels = {field: each[0] for field, each in spellings.items()}
        self._fields = {bare(one): field for field, each in spellings.items() for one in each}
        self._stand_ins = {bare(one): field for field, each in stand_ins.items() for one in each}
        self._cached = lru_cache(maxsize=1024)(self._field_of)

    def with_more(self, labels: Mapping[str, str]) -> "Headings":
        """These and further fields, each with one heading."""
        if not labels:
            return self
        spellings = {**self._given[0], **{field: [each] for field, each in labels.items()}}
        taken = {*map(bare, labels.values())}
        stand_ins = {
            field: [one for one in each if bare(one) not in taken]
            for field, each in self._given[1].items()
        }
        return Headings(self.noun, self.example, spellings, stand_ins)

    def field_of(self, heading: object) -> str | None:
        return self._cached(heading) if isinstance(heading, str) and len(heading) < 80 else None

    def stand_ins_among(self, headings: Sequence[object]) -> dict[str, int]:
        """For each field, the column of its likeliest stand-in."""
        given = [
            (at, it) for at, it in enumerate(headings) if isinstance(it, str) and 0 < len(it) < 80
        ]
        columns = {bare(heading): at for at, heading in reversed(given)}
        return {
            field: columns[one]
            for one, field in reversed(self._stand_ins.items())
            if one in columns
        }

    def _field_of(self, heading: str) -> str | None:
        # "Hit Points (HP)" says one thing twice. "P.P. (power points)" says two: it is not guessed.
        before, _, inside = heading.partition("(")
        field = self._fields.get(bare(before))
        twice = field and field == self._fields.get(bare(inside))
        return field if twice else self._fields.get(bare(heading))


# Cells.


Choice = TypeVar("Choice")

YES_OR_NO = dict.fromkeys(("yes", "y", "true", "x", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad"))
# Full-width digits and signs, as East Asian keyboards type them.
_NARROW = {0xFEE0 + code: code for code in range(0x21, 0x7F)} | {ord("−"): ord("-")}
_BLANKS = {"", "-", "--", "–", "—", "n/a", "na", "null", "none"}
_NUMBER = re.compile(r"[-+]?[0-9]{1,30}([.,][0-9]{0,30})?(e[-+]?[0-9]{1,2})?")
_MAYBE_THOUSANDS = re.compile(r"\+?([1-9][0-9]{0,2})[.,]([0-9]{3})")
_SPACED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([ '’][0-9]{3})+")
# What spreadsheets put around a value to keep it as text: '14 and ="14".
_KEPT_AS_TEXT = re.compile(r"""^'(?=[-+0-9])|^="(.*)"$""")
_GUARDED_FORMULA = re.compile(r"^'(?=\s*[-=+@\uff1d\uff0b\uff0d\uff20])")
_DICE = re.compile(r"(?<![a-z])d[0-9%]", re.IGNORECASE)
_NAMED_SUM = re.compile(r"[^\W\d_]\.? ?[+*×]|[+*×] ?[^\W\d_]")
_NEEDED = "Taken for a counter, a skill or an attribute of whoever rolls the dice"
_ASIDE = re.compile(r"(?<=[0-9]) ?\([^()]*\)$")
# A number and then words or a mark of feet, as in `30 ft.` and `30'`. `1O` is only a slip.
_MEASURE = re.compile(r"""([0-9]{1,9})( [^\W\d_].*|[^\W\d_]{2}.*|['’"](?![0-9]).*)""")


class Uncalculated:
    """A formula that was saved without its result."""

    def __str__(self) -> str:
        return "=…"


def bad_roster(message: str) -> Malformed:
    return Malformed("bad_roster", message)


def tidy(value: object) -> str:
    """The value as text, without stray spaces."""
    text = "" if value is None else str(value)
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


def quoted(value: object) -> str:
    """The value, short and printable, for a message."""
    text = tidy(value)
    return repr(text if len(text) <= 40 else text[:40] + "…")


def is_blank(value: object) -> bool:
    return tidy(value).translate(_NARROW).lower() in _BLANKS


class Cell(NamedTuple):
    value: object
    # Where a person would look for it: "Row 3, column B ('I.Q.')".
    place: str
    heading: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {quoted(self.value)}"

    def refuse(self, problem: str) -> Malformed:
        if isinstance(self.value, Uncalculated):
            problem = "is a formula with no saved result. Open and save the file in a spreadsheet."
        return bad_roster(f"{self} {problem}")

    def text(self) -> str:
        """With its line breaks, and without the apostrophe that keeps it from being a formula."""
        if isinstance(self.value, Uncalculated):
            raise self.refuse("is not text.")
        return _GUARDED_FORMULA.sub("", "" if self.value is None else str(self.value).strip())

    def name(self, limits: Limits) -> str:
        name = tidy(self.text())
        if not name:
            raise bad_roster(f"{self.place} is blank. Fill in the name, or delete that row.")
        if not isinstance(self.value, str | int) or isinstance(self.value, bool):
            raise self.refuse("is not text. Type the name as text.")
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
            raise self.refuse("holds a character that cannot be shown. Type the name again.")
        if len(name) > limits.name_length:
            raise self.refuse(f"is too long; {named('name_length', limits.name_length)}.")
        return name

    def figure(self, notes: Notes, headings: Headings, field: str) -> "Cell | None":
        """The cell without an aside, as in `15 (2d8+6)`, or its own unit, as in `15 hp`. A measure
        in any other unit is not this number: that is None, with a note."""
        if not isinstance(self.value, str):
            return self
        text = _ASIDE.sub("", tidy(self.value))
        if measure := _MEASURE.fullmatch(text):
            if headings.field_of(measure[2]) != field:
                notes.add("Not used, being more than a number", str(self))
                return None
            text = measure[1]
        return Cell(text, self.place)

    def halves(self) -> list["Cell"]:
        """Both numbers of `12/20`, or else the cell alone."""
        parts = re.fullmatch(r"'?([-−]?[0-9]+) ?/ ?([0-9]+)", tidy(self.value))
        return [Cell(half, self.place) for half in parts.groups()] if parts else [self]

    def amount(
        self, limits: Limits, least: int = 0, terms: Notes | None = None
    ) -> int | str | None:
        """A whole number or dice, or None for a blank."""
        text = tidy(self.value)
        if _DICE.search(text) or (terms and _NAMED_SUM.search(text)):
            return self.expression(limits, terms)
        return self.number(least)

    def expression(self, limits: Limits, terms: Notes | None = None) -> str:
        """With `terms`, it may name a character's numbers, and those are noted there."""
        text = tidy(self.value)
        try:
            named = parse(text, limits, names=() if terms is None else None).named
        except Malformed as mistake:
            raise bad_roster(f"{self.place}: {mistake.message}") from None
        if terms and named:
            terms.add(_NEEDED, *[quoted(each.name) for each in named])
        return text

    def number(self, least: int | None = 0, *, percent: bool = False) -> int | None:
        """A whole number, or None for a blank."""
        least = -MAX_COUNT if least is None else least
        if (number := self._decimal("%" * percent, "one whole number")) is None:
            return None
        if number != int(number):
            raise self.refuse("is not a whole number. Round it up or down.")
        if not least <= number <= MAX_COUNT:
            raise self.refuse(f"is out of range. Write a number from {least} to {MAX_COUNT:,}.")
        return int(number)

    def centimetres(self) -> float | None:
        """To the millimetre, or None for a blank."""
        number = self._decimal("cm", "it in centimetres")
        return None if number is None else round(float(number), 1)

    def _decimal(self, unit: str, wanted: str) -> Decimal | None:
        if isinstance(self.value, date):
            raise self.refuse("is a date. Format the column as text, and type the value again.")
        text = tidy(self.value).translate(_NARROW).lower()
        text = _KEPT_AS_TEXT.sub(r"\1", text)
        if text in _BLANKS:
            return None
        if _SPACED_THOUSANDS.fullmatch(text):
            text = re.sub("[ '’]", "", text)
        text = text.removesuffix(unit).rstrip()
        if isinstance(self.value, str) and (parts := _MAYBE_THOUSANDS.fullmatch(text)):
            whole, rest = parts.groups()
            raise self.refuse(
                f"could be thousands or a decimal. Write {whole}{rest} or {whole}, in digits alone."
            )
        if not _NUMBER.fullmatch(text):
            raise self.refuse(f"is not a number. Write {wanted}, or leave it blank.")
        return Decimal(text.replace(",", "."))

    def choice(self, choices: Mapping[str, Choice]) -> Choice | None:
        """What the word stands for, or None for a blank."""
        word = tidy(self.value).lower()
        if word not in choices and word not in _BLANKS:
            raise self.refuse(f"is not understood. Write one of: {', '.join(choices)}.")
        return choices.get(word)


# Names in a file, matched as the rules match them.


class _HasName(Protocol):
    @property
    def name(self) -> str: ...


Named = TypeVar("Named", bound=_HasName)


def name_key(name: str) -> str:
    """A cell is read without stray and invisible spaces, so the game's names are too."""
    return folded(tidy(name))


def by_name(things: Iterable[Named]) -> dict[str, list[Named]]:
    found: dict[str, list[Named]] = {}
    for each in things:
        found.setdefault(name_key(each.name), []).append(each)
    return found


def closest(name: str, namesakes: list[Named]) -> Named:
    """The first that is spelt just so, or else the first."""
    return next((each for each in namesakes if tidy(each.name) == name), namesakes[0])


class NamedItems:
    """What one cell lists, by name. Two spellings of a name are one entry, unless the sheet that
    is being updated `holds` both."""

    def __init__(self, limits: Limits, holds: Container[str] = ()) -> None:
        self.limits, self._holds = limits, holds
        self.found: dict[str, Any] = {}
        self._spellings: dict[str, str] = {}

    def spelling(self, name: Cell) -> str:
        text = name.name(self.limits)
        first = self._spellings.setdefault(name_key(text), text)
        return text if text in self._holds and first in self._holds else first

    def add(self, name: Cell, value: object, whole: Cell) -> None:
        if self.found.setdefault(same := self.spelling(name), value) != value:
            raise whole.refuse(f"differs from the {quoted(same)} before it. Rename or delete one.")
