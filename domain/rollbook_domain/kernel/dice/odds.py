"""The exact chance of each total of an expression, counted in whole numbers and within a fixed
amount of work."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil, comb, log, sqrt
from operator import add
from typing import NamedTuple

from msgspec import Struct

from rollbook_domain.kernel.dice.expression import OPERATORS, Dice, Expression
from rollbook_domain.kernel.model.errors import Refusal

# A step is about one multiplication and one dictionary update of small numbers.
_MOST_STEPS = 1_000_000
# About 3,600 digits. Python will not print an integer of more than 4,300.
_MOST_BITS = 12_000
# A pool's explosions are followed until less than one chance in this many is left.
_RARE = 10**9


class Ways(NamedTuple):
    """`of[value]` ways in `total` give each value. They need not add up to `total`."""

    of: dict[int, int]
    total: int

    @property
    def bits(self) -> int:
        return self.total.bit_length()


def too_large(why: str) -> Refusal:
    return Refusal("odds_too_large", f"{why} These dice can still be rolled.")


class Budget:
    """Work is paid for before it is done, so a refusal comes quickly and on every machine alike."""

    def __init__(self) -> None:
        self._left = _MOST_STEPS

    def spend(self, steps: int, bits: int = 0, other_bits: int = 0) -> None:
        """Pays for steps that each multiply two numbers of these lengths."""
        self._left -= steps + steps * (bits * other_bits + 100 * (bits + other_bits)) // 100_000
        if self._left < 0 or bits + other_bits > _MOST_BITS:
            raise too_large("There are too many outcomes to count. Try fewer or smaller dice.")


def combine(left: Ways, right: Ways, operator: Callable[[int, int], int], budget: Budget) -> Ways:
    budget.spend(len(left.of) * len(right.of), left.bits, right.bits)
    return _pairs(left, right, operator)


def _pairs(left: Ways, right: Ways, operator: Callable[[int, int], int]) -> Ways:
    ways: dict[int, int] = defaultdict(int)
    for a, a_ways in left.of.items():
        for b, b_ways in right.of.items():
            ways[operator(a, b)] += a_ways * b_ways
    return Ways(ways, left.total * right.total)


def sum_of(die: Ways, count: int, budget: Budget) -> Ways:
    span = max(die.of) - min(die.of)
    budget.spend(len(die.of) * (count + span * comb(count, 2)), count * die.bits // 2, die.bits)
    ways = Ways({0: 1}, 1)
    for _ in range(count):
        ways = _pairs(ways, die, add)
    return ways


def best_of(
    die: Ways, count: int, keep: int, high: bool, worth: Callable[[int], int], budget: Budget
) -> Ways:
    """The `worth` in all of the `keep` highest (or lowest) of `count` dice.

    Goes through the faces from the best down, choosing how many of the dice left show each.
    """
    if keep == count:
        worths: dict[int, int] = defaultdict(int)
        for face, ways in die.of.items():
            worths[worth(face)] += ways
        return sum_of(Ways(worths, die.total), count, budget)
    if keep == 0:
        return Ways({0: die.total**count}, die.total**count)
    done: dict[int, int] = defaultdict(int)
    # For each number of dice placed so far, short of `keep`: the ways to each sum.
    placed: list[dict[int, int]] = [{0: 1}] + [{} for _ in range(keep - 1)]
    worse = die.total
    for face in sorted(die.of, reverse=high):
        steps = sum((len(sums) + 4) * (keep - so_far + 1) for so_far, sums in enumerate(placed))
        budget.spend(steps, count * die.bits // 2, count * die.bits // 2)
        here = die.of[face]
        worse -= here
        after: list[dict[int, int]] = [defaultdict(int) for _ in range(keep)]
        for so_far, sums in enumerate(placed):
            left, wanted = count - so_far, keep - so_far
            enough = (here + worse) ** left
            for showing in range(wanted):
                choices = comb(left, showing) * here**showing
                enough -= choices * worse ** (left - showing)
                add_into(after[so_far + showing], sums, worth(face) * showing, choices)
            add_into(done, sums, worth(face) * wanted, enough)
        placed = after
    return Ways(done, die.total**count)


def add_into(target: dict[int, int], source: dict[int, int], shift: int, times: int) -> None:
    for value, ways in source.items():
        target[value + shift] += ways * times


# From the ways in which dice can fall to the chances of a whole expression.


class Distribution(Struct, frozen=True):
    """`chances`, in order of total, and `beyond` add up to exactly 1."""

    chances: dict[int, Fraction]
    # The chance of more explosions than were followed.
    beyond: Fraction


def distribution(expression: Expression) -> Distribution:
    budget = Budget()
    pools = pools_in(expression, budget)
    stack: list[Ways] = []
    for step in expression.steps:
        if isinstance(step, Dice):
            stack.append(_pool(*next(pools), budget))
        elif isinstance(step, int):
            stack.append(Ways({step: 1}, 1))
        else:
            right = stack.pop()
            stack.append(combine(stack.pop(), right, OPERATORS[step], budget))
    (ways,) = stack
    # Reducing a fraction, and later printing it, costs many times what counting it did.
    budget.spend(len(ways.of) * (30 + ways.bits // 8))
    budget.spend(len(ways.of) * 8, ways.bits // 2, ways.bits // 2)
    chances = {value: Fraction(ways.of[value], ways.total) for value in sorted(ways.of)}
    return Distribution(chances, 1 - Fraction(sum(ways.of.values()), ways.total))


def pools_in(expression: Expression, budget: Budget) -> Iterator[tuple[Dice, Ways, Ways]]:
    """Each pool, with the ways of one die to each face, and of all to each number of explosions."""
    spare = expression.spare_dice
    for dice in expression.pools:
        die = _die(dice, budget)
        runs = _explosions(dice, die, spare, budget)
        spare -= max(runs.of) + _rerolls_needed(dice, dice.count + max(runs.of))
        if spare < 0:
            raise too_large("The dice limit could cut these rerolls short. Reroll less.")
        yield dice, die, runs


def _die(dice: Dice, budget: Budget) -> Ways:
    """One die after its rerolls."""
    budget.spend(2 * dice.sides)
    faces, reroll = range(1, dice.sides + 1), dice.reroll
    if reroll is None:
        of = dict.fromkeys(faces, 1)
    elif reroll.once:
        of = {face: reroll.width + (0 if reroll.covers(face) else dice.sides) for face in faces}
    else:
        of = {face: 1 for face in faces if not reroll.covers(face)}
    return Ways(of, sum(of.values()))


def _explosions(dice: Dice, die: Ways, spare: int, budget: Budget) -> Ways:
    """The ways to each number of explosions in the whole pool, as far as they are followed."""
    top = die.of.get(dice.sides, 0)
    if not dice.explodes or not top:
        return Ways({0: 1}, 1)
    budget.spend(1, dice.count * die.bits)
    ends, total = (die.total - top) ** dice.count, die.total**dice.count
    runs, left = [ends], total - ends
    while left * _RARE >= total and len(runs) <= spare:
        budget.spend(20, total.bit_length(), die.bits)
        runs.append(comb(len(runs) + dice.count - 1, len(runs)) * top ** len(runs) * ends)
        left, total = left * die.total - runs[-1], total * die.total
    return Ways({n: ways * die.total ** (len(runs) - 1 - n) for n, ways in enumerate(runs)}, total)


def _rerolls_needed(dice: Dice, pool: int) -> int:
    """How many rerolls a pool can take; for `rr`, a number passed less than once in `_RARE`."""
    if dice.reroll is None:
        return 0
    if dice.reroll.once:
        return pool
    root = sqrt(dice.reroll.width / dice.sides)
    # Chernoff's bound: the chance of n rerolls or more is at most (1 + root)^pool × root^n.
    return ceil((pool * log(1 + root) + log(_RARE)) / -log(root))


def below_top(dice: Dice, die: Ways) -> Ways:
    """An exploded pool is one top face for each explosion, and `count` of these dice."""
    if not dice.explodes:
        return die
    below = {face: ways for face, ways in die.of.items() if face < dice.sides}
    return Ways(below, sum(below.values()))


def _pool(dice: Dice, die: Ways, runs: Ways, budget: Budget) -> Ways:
    die, worth = below_top(dice, die), dice.as_pool().worth
    high = dice.keep is None or dice.keep.favours_high
    best: dict[int, Ways] = {}
    ways: dict[int, int] = defaultdict(int)
    for explosions, run_ways in runs.of.items():
        counted = dice.counted(dice.count + explosions)
        lesser = max(counted - explosions, 0) if high else min(counted, dice.count)
        if lesser not in best:
            best[lesser] = best_of(die, dice.count, lesser, high, worth, budget)
        budget.spend(len(best[lesser].of), best[lesser].bits, runs.bits)
        add_into(ways, best[lesser].of, (counted - lesser) * worth(dice.sides), run_ways)
    return Ways(ways, runs.total * die.total**dice.count)
