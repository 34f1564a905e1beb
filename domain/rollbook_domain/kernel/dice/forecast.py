"""Exact odds from the rules themselves: a command is decided once for each way that it can go."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from typing import TypeVar, cast

from msgspec.structs import replace

from rollbook_domain.kernel.dice.expression import (
    Dice,
    Expression,
    Pool,
    Term,
    Throw,
    natural_face,
    throw,
)
from rollbook_domain.kernel.dice.odds import Budget, distribution, too_large
from rollbook_domain.kernel.dice.roll import DiceRolled, Roll, judge
from rollbook_domain.kernel.dice.sorting import chances_of, outcome_of
from rollbook_domain.kernel.dice.sources import Binding, Drawn, Thrown, entered_cards
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.table import Member

Result = TypeVar("Result")
Branches = list[tuple[Thrown, Fraction]]

# The parts of a roll that tell more than its total does.
_FACES = {"faces", "shown", "sides", "dice", "working", "natural", "text"}
_TOTALS = {"total", "result"}
# How many throws of one roll are listed one by one.
_MOST_WAYS = 10_000
# A rule that rolls again on a tie has a path with no end.
_MOST_TURNINGS = 100


class Unforeseeable(Exception):
    """The rules read more of a roll than a forecast can follow, or than its asker may know."""


class _Unfollowed(Exception):
    """The rules read the total of this kind of roll, so each of its totals is a way of its own."""

    def __init__(self, kind: str) -> None:
        self.kind = kind


class _Watched:
    """A roll that stands for many. It stops a rule that reads what those do not share."""

    def __init__(self, rolled: DiceRolled, *, followed: bool, lone: bool) -> None:
        self._rolled, self._followed, self._lone = rolled, followed, lone

    def __getattr__(self, name: str) -> object:
        if name in _FACES and not self._lone:
            raise Unforeseeable
        if (name in _FACES or name in _TOTALS) and not self._followed:
            raise _Unfollowed(self._rolled.kind)
        return getattr(self._rolled, name)


class _Known:
    """The branches of each roll, which all the paths of one command share."""

    def __init__(self) -> None:
        self._branches: dict[object, Branches] = {}
        self._sorting = Budget()

    def branches(self, roll: Roll, place: object, *, followed: bool) -> Branches:
        """`place` finds a roll again whose `sort` is a new function each time that it is made."""
        key = (roll.expression, roll.total(0), roll.targets, roll.naturals, followed)
        found = self._branches.get((key, roll.sort)) or self._branches.get((key, place))
        if found is None:
            found = _branches(roll, self._sorting, followed=followed)
            self._branches[key, roll.sort] = self._branches[key, place] = found
        return found


class PathDice:
    """Follows one path through a command's rolls, and notes the turnings that it did not take.
    It has no seed to touch.

    Given the kinds of roll whose totals are `followed`, it watches what the rules read.
    """

    def __init__(
        self,
        path: Sequence[int] = (),
        known: _Known | None = None,
        followed: Collection[str] | None = None,
        asker: Member | None = None,
    ) -> None:
        self.path = list(path)
        self.widths: list[int] = []
        self.chance = Fraction(1)
        self.rolls: list[Roll] = []
        # No path follows the cards, and a later roll may hang on them.
        self.rolled_after_draw = self._drawn = False
        self._known = known or _Known()
        self._followed, self._asker = followed, asker
        self._count = 0

    def throw(self, roll: Roll, binding: Binding, index: int) -> Thrown:
        if roll.hides_targets_from(self._asker):
            raise Unforeseeable
        self.rolls.append(roll)
        self.rolled_after_draw |= self._drawn
        followed = self._follows(roll)
        if not (roll.targets or roll.sort or followed):
            return Thrown(throw(roll.expression, self._any_face), "server")
        place = len(self.rolls), len(self._followed or ()), *self.path[: len(self.widths)]
        branches = self._known.branches(roll, place, followed=followed)
        if self._followed and len(self.widths) >= _MOST_TURNINGS:
            raise Unforeseeable
        if len(self.widths) == len(self.path):
            self.path.append(0)
        result, chance = branches[self.path[len(self.widths)]]
        self.widths.append(len(branches))
        self.chance *= chance
        return result

    def _follows(self, roll: Roll) -> bool:
        return roll.total_matters or roll.kind in (self._followed or ())

    def watched(self, roll: Roll, rolled: DiceRolled) -> DiceRolled:
        """What the rule that asked for the roll is handed."""
        if self._followed is None or not rolled.faces:
            return rolled
        lone = bool(_lone_die(roll.expression))
        return cast(DiceRolled, _Watched(rolled, followed=self._follows(roll), lone=lone))

    def following(self) -> list[int] | None:
        """The next path: the same as far as the last turning that has another way left."""
        for depth in reversed(range(len(self.widths))):
            if self.path[depth] + 1 < self.widths[depth]:
                return [*self.path[:depth], self.path[depth] + 1]
        return None

    def _any_face(self, sides: int) -> int:
        # These faces decide no outcome. They differ so that a roll-off comes to an end.
        self._count += 1
        return self._count % sides + 1

    def draw(self, deck: Sequence[str], count: int, entered: Sequence[str] | None) -> Drawn:
        self._drawn = True
        return entered_cards(deck, count, deck)


class TrialDice(PathDice):
    """Any faces at all. A trial asks for no odds, which can cost far more than a roll."""

    def throw(self, roll: Roll, binding: Binding, index: int) -> Thrown:
        return Thrown(throw(roll.expression, self._any_face), "server")


def _lone_die(expression: Expression) -> Dice | None:
    match expression.pools:
        case [Dice(count=1, explodes=False, reroll=None) as die] if die.sides <= _MOST_WAYS:
            return die
    return None


def _branches(roll: Roll, sorting: Budget, *, followed: bool) -> Branches:
    """One throw to stand for all those that the rules cannot tell apart."""
    samples: dict[object, Thrown] = {}
    weights: dict[object, Fraction] = defaultdict(Fraction)
    lone = _lone_die(roll.expression)
    for thrown, chance in _sorted_ways(roll, lone, sorting, followed=followed):
        result = thrown.throw
        total = roll.total(result.value)
        natural = natural_face(result.working, result.faces)
        verdicts = [judge(target, roll.naturals, natural, total) for target in roll.targets]
        alike = ((natural if lone else total) if followed else None, thrown.sorted_as, *verdicts)
        samples.setdefault(alike, thrown)
        weights[alike] += chance
    return [(samples[alike], weights[alike]) for alike in samples]


def _sorted_ways(
    roll: Roll, lone: Dice | None, budget: Budget, *, followed: bool
) -> Iterator[tuple[Thrown, Fraction]]:
    expression, sort = roll.expression, roll.sort
    if lone or not sort:
        for result, chance in _ways(roll, lone):
            outcome = outcome_of(sort, expression, result) if sort else ""
            yield Thrown(result, "server", sorted_as=outcome), chance
        return
    some = _middling(expression)
    chances = chances_of(sort, expression, budget, with_values=followed or bool(roll.targets))
    for (outcome, value), chance in chances.items():
        result = Throw(some.sides, some.faces, (value,), value)
        yield Thrown(result, "server", sorted_as=outcome), chance


def _middling(expression: Expression) -> Throw:
    return throw(expression, lambda sides: (sides + 1) // 2)


def _ways(roll: Roll, lone: Dice | None) -> Iterator[tuple[Throw, Fraction]]:
    """Of more than one die, only the totals and the natural faces are true."""
    expression = roll.expression
    if lone:
        for face in range(1, lone.sides + 1):
            yield _showing(expression, face), Fraction(1, lone.sides)
        return
    some = _middling(expression)
    if not (roll.naturals and some.faces):
        for value, chance in distribution(expression).chances.items():
            yield Throw(some.sides, some.faces, (value,), value), chance
        return
    for face, value, chance in _with_natural_faces(expression):
        working: tuple[Term, ...] = (Pool((0,)), value - face, "+")
        yield Throw(some.sides, (face, *some.faces[1:]), working, value), chance


def _showing(expression: Expression, face: int) -> Throw:
    return throw(expression, lambda _: face)


def _with_natural_faces(expression: Expression) -> Iterator[tuple[int, int, Fraction]]:
    """Each natural face with each value, where the first pool comes to the face of one die."""
    first, steps = expression.pools[0], expression.steps
    if first.counted(first.count + first.explodes) != 1:
        raise Unforeseeable
    place, count = steps.index(first), 0
    summed, worth = replace(first, at_least=None, at_most=None), first.as_pool().worth
    for face, chance in distribution(replace(expression, steps=(summed,))).chances.items():
        rest = replace(expression, steps=(*steps[:place], worth(face), *steps[place + 1 :]))
        for value, share in distribution(rest).chances.items():
            if (count := count + 1) > _MOST_WAYS:
                raise too_large("That can go too many ways.")
            yield face, value, chance * share


def every_path(
    run: Callable[[PathDice], Result], asker: Member, *, watching: bool
) -> list[tuple[Result, Fraction]]:
    """There may be more paths than could ever be followed: `run` must stop it in time. Without
    `watching`, the rules are trusted to read no more of a roll than they say."""
    known = _Known()
    followed: set[str] = set()
    found: list[tuple[Result, Fraction]] = []
    path: list[int] | None = []
    while path is not None:
        dice = PathDice(path, known, followed if watching else None, asker)
        try:
            found.append((run(dice), dice.chance))
            path = dice.following()
        except _Unfollowed as read:
            followed.add(read.kind)
            found, path = [], []
        except Refusal as refusal:
            if followed and refusal.code == "odds_too_large":
                raise Unforeseeable from None
            raise
    return found
