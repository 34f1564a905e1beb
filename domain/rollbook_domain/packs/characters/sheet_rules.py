"""What the table's game puts on a sheet: its attributes, and a new character's hit points."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.pack import (
    MAX_COUNT,
    Aggregate,
    Malformed,
    Member,
    Need,
    PackError,
    TableRules,
    Value,
    folded,
    listed,
)
from rollbook_domain.packs.characters.attributes import LABELS, STATISTICS
from rollbook_domain.packs.characters.state import Character


class Attribute(Struct, frozen=True):
    """A number that every sheet has. `key` is stored, so it never changes.

    `dice` roll it for a new character who asks for that, and a total of `exceptional` or more gets
    1d6 on top. `bonus` turns a score into what it adds to a roll, if that is not the score itself.
    """

    key: str
    label: str
    default: int = 10
    dice: str | None = None
    least: int = 0
    most: int = MAX_COUNT
    bonus: Callable[[int], int] | None = None
    exceptional: int | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch("[a-z][a-z0-9_]{0,31}", self.key):
            raise PackError(f"{self.key!r} is no key: use up to 32 small letters, digits and _.")
        if not -MAX_COUNT <= self.least <= self.default <= self.most <= MAX_COUNT:
            raise PackError(f"The `default` of {self.label} must be from `least` to `most`.")

    def of(self, sheet: Character) -> int:
        """The default, on a sheet from before the game had it."""
        return sheet.scores.get(self.key, self.default)

    def term(self, sheet: Character) -> int:
        """What it adds to a roll."""
        return self.bonus(self.of(sheet)) if self.bonus else self.of(sheet)

    def set_on(self, sheet: Character, score: int) -> Character:
        return replace(sheet, scores={**sheet.scores, self.key: self.bounded(score)})

    def bounded(self, score: int) -> int:
        return min(max(score, self.least), self.most)


class _OurAttribute(Attribute, frozen=True):
    """Logs hold these in fields of their own."""

    def of(self, sheet: Character) -> int:
        score: int = getattr(sheet.attributes, self.key)
        return score

    def set_on(self, sheet: Character, score: int) -> Character:
        scores = replace(sheet.attributes, **{self.key: self.bounded(score)})
        return replace(sheet, attributes=scores)


class SheetRules:
    """A character who is given no hit points gets `hit_points`, a number or dice, `plus` that
    attribute's term."""

    def __init__(
        self,
        attributes: Sequence[Attribute],
        *,
        hit_points: int | str = 10,
        plus: Attribute | None = None,
    ) -> None:
        self.attributes, self.hit_points, self.plus = (*attributes,), hit_points, plus
        self.by_key = {each.key: each for each in attributes}
        names = [it for each in attributes for it in {folded(each.key), folded(each.label)}]
        for name in {each for each in names if names.count(each) > 1}:
            raise PackError(f"Two attributes are called {name!r}. Rename one of them.")
        if plus and plus not in attributes:
            raise PackError(f"{plus.label} adds to hit points, so list it among the attributes.")

    @property
    def usual_hit_points(self) -> str:
        return f"{self.plus.label} + {self.hit_points}" if self.plus else str(self.hit_points)

    def scores(self, sheet: Character) -> dict[str, int]:
        return {each.key: each.of(sheet) for each in self.attributes}

    def check_keys(self, keys: Iterable[str]) -> None:
        for key in sorted({*keys} - self.by_key.keys()):
            known = listed([*map(repr, self.by_key)]) or "none"
            raise Malformed(
                "bad_arguments", f"This table’s game has no attribute {key!r}. It has {known}."
            )

    def with_scores(self, sheet: Character, scores: Mapping[str, int]) -> Character:
        """Refuses a score that the game does not allow."""
        self.check_keys(scores)
        for each in [each for each in self.attributes if each.key in scores]:
            if (score := scores[each.key]) != each.bounded(score):
                bounds = f"from {each.least:,} to {each.most:,}"
                raise Malformed("bad_arguments", f"{each.label} must be {bounds}, not {score:,}.")
            sheet = each.set_on(sheet, score)
        return sheet


_OURS = {
    key: _OurAttribute(key, label, dice="3d6", exceptional=16 if key in STATISTICS else None)
    for key, label in LABELS.items()
}
OUR_SHEET = SheetRules([*_OURS.values()], hit_points="1d6", plus=_OURS["pe"])

SHEET_RULES: Need[Callable[[], SheetRules]] = Need(
    lambda: OUR_SHEET, sole="what attributes a sheet has"
)


def sheet_rules(rules: TableRules) -> SheetRules:
    return rules.supplied(SHEET_RULES)()


class AttributeView(Value, frozen=True):
    key: str
    label: str
    default: int
    least: int
    most: int
    dice: str | None


class SheetRulesView(Value, frozen=True):
    """The attributes of the table's game, in order, and the hit points of one who is given none."""

    attributes: tuple[AttributeView, ...]
    hit_points: str


def _view(_: None, viewer: Member, rules: TableRules) -> SheetRulesView | None:
    """Null for our own game."""
    if (game := sheet_rules(rules)) is OUR_SHEET:
        return None
    attributes = [
        AttributeView(it.key, it.label, it.default, it.least, it.most, it.dice)
        for it in game.attributes
    ]
    return SheetRulesView(tuple(attributes), game.usual_hit_points)


# It holds nothing. Its view follows from the packs in play.
SHEET_LAYOUT: Aggregate[None] = Aggregate(
    "sheet_rules", None, initial=None, view=_view, as_known=lambda *_: None, by_rules=True
)
