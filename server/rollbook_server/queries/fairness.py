"""Are these dice rigged? Pearson's chi-squared test of each member's faces on each die, with
Holm's correction for testing many."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_server.projections.tallies import FATE_DIE, Counted, Tally, Thrown, add_dice, counted
from rollbook_server.store.log import StoredLog

# Below either of these, the chi-squared distribution is a poor guide to the statistic.
FEWEST_FACES = 30
FEWEST_EXPECTED = 5
# Fair dice are called suspect at about one table in a hundred, however many are tested.
ALARM = 0.01


class Fit(Struct, frozen=True):
    groups: int
    chi_square: float
    p: float


class Bin(Struct, frozen=True):
    """How often the faces from `low` to `high` came up."""

    low: int
    high: int
    count: int
    expected: float


class DieFairness(Struct, frozen=True):
    """`p` is the chance that a fair die would be this uneven, and `p_adjusted` allows for all the
    dice tested. Those two, `chi_square` and `groups` are null where there are too few faces. A
    `fate` die has three sides, and the faces -1, 0 and 1."""

    member: str
    name: str
    sides: int
    faces: int
    bins: list[Bin]
    verdict: Literal["too_few", "consistent", "suspect"]
    text: str
    groups: int | None = None
    chi_square: float | None = None
    p: float | None = None
    p_adjusted: float | None = None
    fate: bool = False


class Mishaps(Struct, frozen=True):
    """How many of this member's declared rolls were voided, and how many of their witnesses the
    server dropped. A host who wants another try at a roll has to cause one or the other."""

    member: str
    name: str
    voids: int
    drops: int


class Fairness(Struct, frozen=True):
    """`dice` are the server's and `entered` the real ones. Of all the `rolls` that were thrown,
    those that are `sealed` are left out, and so are the `revealed`, since the GM chose which to
    show. Those `opened` with a whole stretch are counted. A roll that a correction has told again
    with its old faces was thrown once."""

    dice: list[DieFairness]
    entered: list[DieFairness]
    rolls: int
    sealed: int
    revealed: int
    witnessing: list[Mishaps]
    opened: int = 0


def fairness(log: StoredLog, now: State, reader: Member) -> Fairness:
    count = counted(log, now)
    shares = count.by_audience
    unseen = [share for audience, share in shares.items() if not admits(audience, reader)]
    seen = [each.thrown if admits(key, reader) else each.opened for key, each in shares.items()]
    entered = _summed(seen, "entered")
    _correct(entered, count, now, reader)
    revealed, opened = sum(e.revealed for e in unseen), sum(e.opened.rolls for e in unseen)
    return Fairness(
        dice=_judged(_summed(seen, "server"), now),
        entered=_judged(entered, now),
        rolls=sum(each.thrown.rolls for each in shares.values()),
        sealed=sum(each.thrown.rolls for each in unseen) - revealed,
        revealed=revealed - opened,
        witnessing=mishaps(now, Counter(count.voids), Counter(count.drops)),
        opened=opened,
    )


def mishaps(now: State, voids: Counter[str], drops: Counter[str]) -> list[Mishaps]:
    if not now.witnessing.arrivals:
        return []
    return [
        Mishaps(each.id, each.name, voids[each.id], drops[each.id])
        for each in now.table.members.values()
        if voids[each.id] or drops[each.id]
    ]


def _summed(parts: Iterable[Thrown], source: str) -> Tally:
    total: Tally = {}
    for part in parts:
        for member, dice in part.faces.get(source, {}).items():
            theirs = total.setdefault(member, {})
            for sides, counts in dice.items():
                earlier = theirs.get(sides, [0] * len(counts))
                theirs[sides] = [a + b for a, b in zip(earlier, counts, strict=True)]
    return total


def _correct(entered: Tally, count: Counted, now: State, reader: Member) -> None:
    """Gives the real dice the faces that the corrections in effect have left them."""
    standing = {each.first for each in now.timeline.corrections}
    latest = {
        each.roll: each
        for each in count.reentered.values()
        if each.by in standing and all(admits(audience, reader) for audience in each.audiences)
    }
    for each in latest.values():
        add_dice(entered, each.member, each.was, -1)
        add_dice(entered, each.member, each.now)


def _bins(die: int, counts: list[int]) -> list[Bin]:
    sides, lowest = abs(die), -1 if die == FATE_DIE else 1
    edges = [lowest - 1 + sides * index // len(counts) for index in range(len(counts) + 1)]
    return [
        Bin(below + 1, high, count, sum(counts) * (high - below) / sides)
        for (below, high), count in zip(pairwise(edges), counts, strict=True)
    ]


def _judged(by_member: Tally, now: State) -> list[DieFairness]:
    tally = {
        (member, sides): counts
        for member, dice in by_member.items()
        for sides, counts in dice.items()
        if any(counts)
    }
    seats = now.table.members
    order = {member: index for index, member in enumerate(seats)}
    keys = sorted(tally, key=lambda key: (order[key[0]], key[1]))
    bins = {key: _bins(key[1], tally[key]) for key in keys}
    fits = {
        key: found
        for key in keys
        if (found := fit(tally[key], [each.high - each.low + 1 for each in bins[key]]))
    }
    adjusted = dict(zip(fits, holm([found.p for found in fits.values()]), strict=True))
    return [_die(seats[key[0]], bins[key], fits.get(key), adjusted.get(key, 1.0)) for key in keys]


def _die(member: Member, bins: list[Bin], found: Fit | None, adjusted: float) -> DieFairness:
    sides, faces = bins[-1].high - bins[0].low + 1, sum(each.count for each in bins)
    judged = partial(DieFairness, member.id, member.name, sides, faces, bins, fate=bins[0].low < 0)
    if found is None:
        text = f"Too few rolls to say: {faces} so far, and the test needs {FEWEST_FACES}."
        return judged("too_few", text)
    figures = (found.groups, found.chi_square, found.p, adjusted)
    if adjusted < ALARM:
        text = f"These {faces:,} faces are more uneven than chance explains."
        return judged("suspect", text, *figures)
    text = f"These {faces:,} faces look like a fair die’s, though a slight bias could hide in them."
    return judged("consistent", text, *figures)


def fit(counts: Sequence[int], widths: Sequence[int]) -> Fit | None:
    """`counts[i]` faces fell among `widths[i]` sides. Neighbours are pooled until each group
    expects enough; that hangs on the number of faces alone, never on how they fell."""
    faces, sides = sum(counts), sum(widths)
    if faces < FEWEST_FACES:
        return None
    for groups in range(len(counts), 1, -1):
        cuts = [len(counts) * index // groups for index in range(groups + 1)]
        spans = [slice(*cuts[index : index + 2]) for index in range(groups)]
        expected = [faces * sum(widths[span]) / sides for span in spans]
        if min(expected) >= FEWEST_EXPECTED:
            pairs = zip(spans, expected, strict=True)
            statistic = sum((sum(counts[span]) - due) ** 2 / due for span, due in pairs)
            return Fit(groups, statistic, chi_square_tail(statistic, groups - 1))
    return None


def chi_square_tail(statistic: float, degrees: int) -> float:
    """The chance of a statistic this large or larger. For whole degrees of freedom the incomplete
    gamma function is a finite sum, by Q(a + 1, x) = Q(a, x) + x^a e^-x / gamma(a + 1)."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    start = degrees % 2 / 2
    powers = [start + step for step in range(degrees // 2)]
    terms = [math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers]
    return min(1.0, (math.erfc(math.sqrt(half)) if start else 0.0) + sum(terms))


def holm(chances: Sequence[float]) -> list[float]:
    """Each p-value, raised so that it allows for all the others having been looked at too."""
    adjusted, highest = [0.0] * len(chances), 0.0
    for rank, index in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        highest = max(highest, min(1.0, (len(chances) - rank) * chances[index]))
        adjusted[index] = highest
    return adjusted
