"""A rule's own function sorts a roll's faces into named outcomes. Its odds come from the questions
that it asks: the dice are told apart only as far as the answers need."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise, product
from math import comb, factorial, perm, prod
from typing import NamedTuple

from rollbook_domain.kernel.dice.expression import Dice, Expression, Pool, Throw, evaluate
from rollbook_domain.kernel.dice.fate import BLANK
from rollbook_domain.kernel.dice.odds import Budget, Ways, below_top, pools_in
from rollbook_domain.kernel.model.errors import PackError

# It is given a `RolledPool` for each pool of the expression.
Sort = Callable[..., str]
# How many dice show each face that any shows, from the most down.
_Sets = tuple[int, ...]
# The first and the last of some faces, how many dice show one of them, and their sets if known.
_Band = tuple[int, int, int, _Sets]
# A pool as far as it is known: the bands that have any dice, from the lowest up.
_Bands = tuple[_Band, ...]

# Of a budget's steps, for each time that the function is called. That allows 100,000 calls.
_CALL = 10


class _Finer(BaseException):
    """An answer needs a band to be cut before each of these faces, or with none, needs its sets.
    No rule should catch it."""

    def __init__(self, place: int, first: int, cuts: Sequence[int]) -> None:
        self.place, self.first, self.cuts = place, first, cuts


class RolledPool:
    """The dice of one pool that count, so none that was dropped or rolled again. A Fate die shows
    -1, 0 or 1."""

    __slots__ = ("_bands", "_dice", "_place", "_shift")

    def __init__(self, dice: Dice, bands: _Bands, place: int) -> None:
        self._dice, self._place, self._shift = dice, place, BLANK * dice.fate
        self._bands = _kept(dice, bands) if dice.keep else bands

    @property
    def size(self) -> int:
        return sum([band[2] for band in self._bands])

    def between(self, low: int, high: int) -> int:
        """How many dice show from `low` to `high`."""
        low, high, found = low + self._shift, high + self._shift, 0
        for first, last, count, _ in self._bands:
            if low <= first and last <= high:
                found += count
            elif max(low, first) <= min(high, last):
                raise _Finer(self._place, first, [c for c in (low, high + 1) if first < c <= last])
        return found

    def count(self, face: int) -> int:
        return self.between(face, face)

    def at_least(self, face: int) -> int:
        return self.between(face, self._dice.sides)

    def at_most(self, face: int) -> int:
        return self.between(-1, face)

    @property
    def highest(self) -> int:
        first, last, _, _ = self._bands[-1]
        if first < last:
            raise _Finer(self._place, first, [last])
        return last - self._shift

    @property
    def lowest(self) -> int:
        first, last, _, _ = self._bands[0]
        if first < last:
            raise _Finer(self._place, first, [first + 1])
        return first - self._shift

    @property
    def faces(self) -> tuple[int, ...]:
        """From the lowest up."""
        faces: list[int] = []
        for first, last, count, _ in self._bands:
            if first < last:
                raise _Finer(self._place, first, range(first + 1, last + 1))
            faces += [first - self._shift] * count
        return tuple(faces)

    @property
    def sets(self) -> tuple[int, ...]:
        """How many dice match one another, from the most down: (3, 2) is a full house."""
        # Only where all faces are equally likely, and all dice count, can sets do without faces.
        if self._dice.keep or self._dice.reroll:
            return tuple(sorted(Counter(self.faces).values(), reverse=True))
        found: list[int] = []
        for first, last, count, sets in self._bands:
            if first < last and not sets:
                raise _Finer(self._place, first, ())
            found += sets or [count]
        return tuple(sorted(found, reverse=True))

    @property
    def total(self) -> int:
        """Its successes if the notation counts them, and otherwise its sum."""
        if (least := self._dice.at_least) is not None:
            return self.at_least(least)
        if (most := self._dice.at_most) is not None:
            return self.at_most(most)
        return sum(self.faces)


def _kept(dice: Dice, bands: _Bands) -> _Bands:
    left, found = dice.counted(sum([band[2] for band in bands])), []
    for first, last, count, _ in bands[:: -1 if dice.keep and dice.keep.favours_high else 1]:
        if left > 0:
            found.append((first, last, min(count, left), ()))
        left -= count
    return tuple(sorted(found))


def _named(sort: Sort, pools: Sequence[RolledPool]) -> str:
    outcome = sort(*pools)
    if not (isinstance(outcome, str) and outcome):
        raise PackError(f"A roll's `sort` must return the name of an outcome, not {outcome!r}.")
    return outcome


def outcome_of(sort: Sort, expression: Expression, thrown: Throw) -> str:
    pools = []
    terms = [term for term in thrown.working if isinstance(term, Pool)]
    for place, (dice, term) in enumerate(zip(expression.pools, terms, strict=True)):
        shown = sorted(Counter([thrown.faces[index] for index in term.use]).items())
        pools.append(RolledPool(dice, tuple([(face, face, n, ()) for face, n in shown]), place))
    return str(_named(sort, pools))


class _Fall(NamedTuple):
    """All the falls of the dice that have these bands, and the number of ways to them."""

    pools: tuple[_Bands, ...]
    ways: int


def chances_of(
    sort: Sort, expression: Expression, budget: Budget, *, with_values: bool
) -> dict[tuple[str, int], Fraction]:
    """The chance of each outcome with each value of the expression, or with 0 for any value."""
    pools = [*pools_in(expression, budget)]
    dice = [each for each, _, _ in pools]
    plain = [below_top(each, die) for each, die, _ in pools]
    # For each pool, the ways in which one die shows no more than each face.
    up_to = [
        [*accumulate([die.of.get(face, 0) for face in range(each.sides + 1)])]
        for each, die in zip(dice, plain, strict=True)
    ]
    total = prod([runs.total * below_top(it, die).total ** it.count for it, die, runs in pools])
    starts = [_starts(each, below_top(each, die), runs) for each, die, runs in pools]
    bits = total.bit_length()
    budget.spend(_CALL * prod(map(len, starts)), bits)
    waiting = [
        _Fall(tuple([bands for bands, _ in start]), prod([ways for _, ways in start]))
        for start in product(*starts)
    ]
    found: dict[tuple[str, int], int] = defaultdict(int)
    while waiting:
        fall = waiting.pop()
        rolled = [RolledPool(dice[place], bands, place) for place, bands in enumerate(fall.pools)]
        try:
            value = _value(expression, rolled) if with_values else 0
            found[_named(sort, rolled), value] += fall.ways
        except _Finer as finer:
            waiting += _cut(fall, finer, up_to[finer.place], budget, bits)
    return {(str(name), value): Fraction(ways, total) for (name, value), ways in found.items()}


def _starts(dice: Dice, die: Ways, runs: Ways) -> list[tuple[_Bands, int]]:
    """A pool of which only the number of explosions is known. Each of those is one top face."""
    plain, top = (min(die.of), max(die.of), dice.count, ()), dice.sides
    return [
        ((plain, (top, top, extra, ())) if extra else (plain,), ways * die.total**dice.count)
        for extra, ways in runs.of.items()
    ]


def _value(expression: Expression, pools: Sequence[RolledPool]) -> int:
    totals = iter([pool.total for pool in pools])
    return evaluate([next(totals) if isinstance(it, Dice) else it for it in expression.steps], ())


def _cut(fall: _Fall, finer: _Finer, up_to: list[int], budget: Budget, bits: int) -> list[_Fall]:
    """The same falls, told apart by more that is known of one band."""
    bands = fall.pools[finer.place]
    at = [band[0] for band in bands].index(finer.first)
    first, last, count, sets = bands[at]
    if sets:
        whole, found = _ways_to(bands[at]), _shared_sets(bands[at], finer.cuts[0])
    elif not finer.cuts:
        whole = (last - first + 1) ** count
        matched = ((first, last, count, each) for each in _all_sets(count, last - first + 1))
        found = (((band,), _ways_to(band)) for band in matched)
    else:
        parts = [
            (low, end - 1, ways)
            for low, end in pairwise([first, *finer.cuts, last + 1])
            if (ways := up_to[end - 1] - up_to[low - 1])
        ]
        # Paid for first, so that far too many are refused at once.
        budget.spend(_CALL * comb(count + len(parts) - 1, count), bits)
        whole, found = (up_to[last] - up_to[first - 1]) ** count, _shares(parts, count)
    before, after, falls = fall.pools[: finer.place], fall.pools[finer.place + 1 :], []
    for shared, ways in found:
        if sets or not finer.cuts:
            budget.spend(_CALL + count, bits)
        if ways:
            pool = bands[:at] + shared + bands[at + 1 :]
            falls.append(_Fall((*before, pool, *after), fall.ways // whole * ways))
    return falls


def _shares(parts: list[tuple[int, int, int]], count: int) -> Iterator[tuple[_Bands, int]]:
    """Each sharing of the dice among these parts, which come with the ways of one die to them."""
    waiting: list[tuple[_Bands, int, int, int]] = [((), 1, 0, count)]
    while waiting:
        shared, ways, start, left = waiting.pop()
        for at in range(start, len(parts)):
            low, high, each = parts[at]
            yield (*shared, (low, high, left, ())), ways * each**left
            for some in range(1, left if at + 1 < len(parts) else 1):
                more = ways * comb(left, some) * each**some
                waiting.append(((*shared, (low, high, some, ())), more, at + 1, left - some))


def _all_sets(count: int, faces: int) -> Iterator[_Sets]:
    waiting: list[tuple[_Sets, int]] = [((), count)]
    while waiting:
        sets, left = waiting.pop()
        if not left:
            yield sets
            continue
        # The next is no larger than the last, and large enough for the faces that are left.
        least = -(-left // (faces - len(sets)))
        waiting += [((*sets, n), left - n) for n in range(least, min([left, *sets[-1:]]) + 1)]


def _ways_to(band: _Band) -> int:
    """Which dice are in each set, times which face each set shows."""
    first, last, count, sets = band
    alike = prod(map(factorial, [*sets, *Counter(sets).values()]))
    return factorial(count) * perm(last - first + 1, len(sets)) // alike


def _shared_sets(band: _Band, cut: int) -> Iterator[tuple[_Bands, int]]:
    """Each sharing of a band's sets between its faces below the cut and the others."""
    first, last, count, sets = band
    sizes = Counter(sets)
    for taken in product(*[range(many + 1) for many in sizes.values()]):
        below = Counter(dict(zip(sizes, taken, strict=True)))
        lower, upper = tuple(below.elements()), tuple((sizes - below).elements())
        low, high = (first, cut - 1, sum(lower), lower), (cut, last, sum(upper), upper)
        ways = comb(count, sum(lower)) * _ways_to(low) * _ways_to(high)
        yield tuple([each for each in (low, high) if each[2]]), ways
