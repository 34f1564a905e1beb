"""A dice expression that has been read and checked, how it is thrown, and the working that
results. A verifier can check a working with no knowledge of notation."""

import operator
import unicodedata
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from rollbook_domain.kernel.dice.fate import BLANK, FATE
from rollbook_domain.kernel.model.audience import EVERYONE, Audience
from rollbook_domain.kernel.model.text import folded
from rollbook_domain.kernel.model.values import Stored


class Pool(Stored, frozen=True, omit_defaults=True):
    """The sum of some faces, named by index. With `highest` or `lowest`, only that many count.
    With `at_least` or `at_most`, it is how many of them reach that face. With `fate`, the faces 1,
    2 and 3 are worth −1, 0 and +1."""

    use: tuple[int, ...]
    highest: int | None = None
    lowest: int | None = None
    at_least: int | None = None
    at_most: int | None = None
    fate: bool = False

    @property
    def counts_successes(self) -> bool:
        return self.at_least is not None or self.at_most is not None

    def worth(self, face: int) -> int:
        if self.at_least is not None:
            return int(face >= self.at_least)
        if self.at_most is not None:
            return int(face <= self.at_most)
        return face - BLANK if self.fate else face


Operator = Literal["+", "-", "*", "/"]
# A working is a list of these in postfix order: 2d6 × 5 is [Pool((0, 1)), 5, "*"].
Term = int | Operator | Pool

OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


def kept(pool: Pool, faces: Sequence[int]) -> Sequence[int]:
    """The indexes of the faces that count."""
    if pool.highest is not None:
        return sorted(pool.use, key=lambda index: -faces[index])[: pool.highest]
    if pool.lowest is not None:
        return sorted(pool.use, key=lambda index: faces[index])[: pool.lowest]
    return pool.use


def evaluate(working: Sequence[Term], faces: Sequence[int]) -> int:
    stack: list[int] = []
    for term in working:
        if isinstance(term, Pool):
            stack.append(sum([term.worth(faces[index]) for index in kept(term, faces)]))
        elif isinstance(term, int):
            stack.append(term)
        else:
            right = stack.pop()
            stack.append(OPERATORS[term](stack.pop(), right))
    (value,) = stack
    return value


def natural_face(working: Sequence[Term], faces: Sequence[int]) -> int | None:
    """That of the first die that counts, and so of no die that was dropped or rolled again."""
    pool = next((term for term in working if isinstance(term, Pool)), None)
    return faces[min(kept(pool, faces))] if pool else None


def fate_dice(working: Sequence[Term]) -> set[int]:
    """The indexes of the faces that are of Fate dice."""
    return {at for term in working if isinstance(term, Pool) and term.fate for at in term.use}


# An expression, which can always be rolled.


class Reroll(Struct, frozen=True):
    """Faces from `first` to `last` are rolled again: once, or until the die shows another."""

    first: int
    last: int
    once: bool

    @property
    def width(self) -> int:
        return self.last - self.first + 1

    def covers(self, face: int) -> bool:
        return self.first <= face <= self.last


class Keep(Struct, frozen=True):
    """`kh`, `kl`, `dh` or `dl`: keep or drop `count` dice at one end of the pool."""

    action: Literal["keep", "drop"]
    end: Literal["highest", "lowest"]
    count: int

    @property
    def favours_high(self) -> bool:
        return (self.action == "keep") == (self.end == "highest")


class Dice(Struct, frozen=True):
    count: int
    sides: int
    explodes: bool = False
    reroll: Reroll | None = None
    keep: Keep | None = None
    at_least: int | None = None
    at_most: int | None = None
    fate: bool = False

    @property
    def die(self) -> int:
        """Its sides, as a source of faces is told them."""
        return FATE if self.fate else self.sides

    def as_pool(self, use: tuple[int, ...] = ()) -> Pool:
        """Its term in a working, where it has these faces."""
        highest = lowest = None
        if self.keep and self.keep.favours_high:
            highest = self.counted(len(use))
        elif self.keep:
            lowest = self.counted(len(use))
        return Pool(use, highest, lowest, self.at_least, self.at_most, self.fate)

    def counted(self, pool: int) -> int:
        """How many dice count, once explosions have made the pool this large."""
        if self.keep is None:
            return pool
        if self.keep.action == "keep":
            return min(self.keep.count, pool)
        return pool - self.keep.count


# In postfix order, like a working, so that nothing which reads an expression recurses.
Step = int | Operator | Dice


class Named(Struct, frozen=True):
    """A number that an expression may call by its `name`, of which only the letters and digits
    count. Its `kind` may go in front, and must where one with no kind has the same name."""

    name: str
    value: int
    also: tuple[str, ...] = ()
    kind: str = ""

    @property
    def in_full(self) -> str:
        return f"{self.kind} {self.name}".strip()

    @property
    def spellings(self) -> set[str]:
        return {*map(letters_of, (self.name, self.in_full, *self.also))}

    def is_called(self, word: str) -> bool:
        return letters_of(word) in self.spellings


def letters_of(name: str) -> str:
    """Its letters and digits, so that P.S. is `ps` and Pick Locks is `pick_locks`."""
    return "".join([c for c in folded(name) if unicodedata.category(c)[0] in "LMN"]) or name


class Expression(Struct, frozen=True):
    text: str
    steps: tuple[Step, ...]
    low: int
    high: int
    # How many dice explosions and rerolls may add before the dice limit stops them.
    spare_dice: int
    comment: str = ""
    # How many rolls were asked for, as in `6#4d6`, and the numbers that stood for names.
    repeats: int = 1
    named: tuple[Named, ...] = ()
    # The text with those numbers in it, as in `1d6*3[Level]`, which can be read with no names.
    settled: str = ""
    # Who may know those numbers. No roll of it is more open.
    known_to: Audience = EVERYONE

    @property
    def pools(self) -> list[Dice]:
        return [step for step in self.steps if isinstance(step, Dice)]

    @property
    def dice(self) -> int:
        """About how many it throws: explosions count double, and a reroll until clear its worst."""
        pools = self.pools
        count = sum([each.count * (1 + (each.explodes or bool(each.reroll))) for each in pools])
        endless = any(each.reroll and not each.reroll.once for each in pools)
        return count + self.spare_dice * endless


# Throwing one, with faces that come from elsewhere. It cannot fail.


class Throw(Struct, frozen=True):
    """Every die in the order rolled, rerolled and dropped ones too, and what they came to."""

    sides: tuple[int, ...]
    faces: tuple[int, ...]
    working: tuple[Term, ...]
    value: int


def throw(expression: Expression, face: Callable[[int], int]) -> Throw:
    """`face(sides)` gives the next face of a die with that many sides, which may be `FATE`."""
    sides: list[int] = []
    faces: list[int] = []
    working: list[Term] = []
    spare = expression.spare_dice
    for step in expression.steps:
        if not isinstance(step, Dice):
            working.append(step)
            continue
        start = len(faces)
        if step.explodes or step.reroll:
            use = _roll_one_by_one(step, face, faces, spare)
            spare -= len(faces) - start - step.count
        else:
            faces += map(face, [step.die] * step.count)
            use = tuple(range(start, len(faces)))
        sides += [step.sides] * (len(faces) - start)
        working.append(step.as_pool(use))
    return Throw(tuple(sides), tuple(faces), tuple(working), evaluate(working, faces))


def _roll_one_by_one(
    dice: Dice, face: Callable[[int], int], faces: list[int], spare: int
) -> tuple[int, ...]:
    """Adds to `faces`, and gives the indexes of those that were not rerolled."""
    use: list[int] = []
    left = dice.count
    while left:
        faces.append(face(dice.sides))
        while spare and dice.reroll and dice.reroll.covers(faces[-1]):
            spare -= 1
            faces.append(face(dice.sides))
            if dice.reroll.once:
                break
        use.append(len(faces) - 1)
        if spare and dice.explodes and faces[-1] == dice.sides:
            spare -= 1
        else:
            left -= 1
    return tuple(use)
