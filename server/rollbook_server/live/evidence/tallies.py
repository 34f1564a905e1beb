"""Running counts of how the dice fell, which each reading brings up to date."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from weakref import WeakKeyDictionary

from msgspec import Struct, field

from rollbook_domain.kernel.dice.proof import RollsRevealed
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.past import lines_in
from rollbook_domain.kernel.model.ranges import Ranges, joined, without
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member, Opened
from rollbook_domain.kernel.table.witnesses import RollVoided, WitnessLeft
from rollbook_server.live.evidence.reentries import reentries
from rollbook_server.store.dice import Faces, entries_at, pages_of_faces
from rollbook_server.store.log import StoredLog

_MOST_BINS = 20
# For all of a session's readers together: a few hundred bytes each.
_MOST_DICE_KEPT = 5_000

# The count in each bin, by member and number of sides.
Tally = dict[tuple[str, int], list[int]]

# The sides and the face of each die.
Dice = list[tuple[int, int]]


class Reentry(Struct, frozen=True):
    """The correction that starts at `by` gave roll number `roll` the faces `now`, in place of those
    that were first entered. It is `seen` if the reader may see both."""

    by: int
    roll: int
    member: str
    was: Dice
    now: Dice
    seen: bool


class Counted(Struct):
    """What one reader makes of the log up to position `seq` and roll `last_roll`. No later line
    takes anything away from it, since undone and corrected rolls still count."""

    seq: int = 0
    last_roll: int = 0
    by_source: dict[str, Tally] = field(default_factory=lambda: {"server": {}, "entered": {}})
    thrown: int = 0
    unseen: int = 0
    revealed: int = 0
    # The stretches that were opened whole, and how many unseen rolls they have added.
    whole: Ranges = ()
    opened: int = 0
    voids: Counter[str] = field(default_factory=Counter)
    drops: Counter[str] = field(default_factory=Counter)
    # By the number of the roll that holds the new faces, oldest first.
    reentered: dict[int, Reentry] = field(default_factory=dict)

    def entered(self, now: State) -> Tally:
        """The real dice, with their faces as the corrections in effect have left them."""
        standing = {each.first for each in now.timeline.corrections}
        latest = {e.roll: e for e in self.reentered.values() if e.seen and e.by in standing}
        tally = deepcopy(self.by_source["entered"])
        for each in latest.values():
            _add(tally, each.member, each.was, -1)
            _add(tally, each.member, each.now)
        return {die: counts for die, counts in tally.items() if any(counts)}


# By reader's id and role, oldest reading first. They go when the session leaves memory. Threads
# share them, so each is replaced whole and never changed.
_KEPT = WeakKeyDictionary[StoredLog, dict[tuple[str, str], Counted]]()


def counted(log: StoredLog, now: State, reader: Member) -> Counted:
    key = (reader.id, reader.role)
    kept = _KEPT.get(log, {}).get(key, Counted())
    if kept.seq == now.seq:
        return kept
    if kept.seq > now.seq:
        return _count_on(Counted(), log, now, reader)
    count = _count_on(deepcopy(kept), log, now, reader)
    readers = {other: each for other, each in _KEPT.get(log, {}).items() if other != key}
    readers[key] = count
    dice = sum(map(_dice_in, readers.values()))
    while dice > _MOST_DICE_KEPT:
        dice -= _dice_in(readers.pop(next(iter(readers))))
    _KEPT[log] = readers
    return count


def _dice_in(count: Counted) -> int:
    return sum(map(len, count.by_source.values()))


def _count_on(count: Counted, log: StoredLog, now: State, reader: Member) -> Counted:
    for new, old, by in reentries(log, count.seq + 1, now.seq):
        old = count.reentered[old].roll if old in count.reentered else old
        both = [found for each in (old, new) for found in _fresh_faces(log, [each])]
        (first, was), (latest, dice) = both[0], both[-1]
        if first.roll == old and first.source == "entered":
            seen = admits(first.audience, reader) and admits(latest.audience, reader)
            count.reentered[new] = Reentry(by, old, first.member, was, dice, seen)
    for row, dice in _fresh_faces(log, range(count.last_roll + 1, now.dice.rolls + 1)):
        if row.roll in count.reentered:
            continue
        count.thrown += 1
        if admits(row.audience, reader):
            _add(count.by_source[row.source], row.member, dice)
        else:
            count.unseen += 1
    opened: list[int] = []
    for line in log.lines(count.seq + 1, now.seq, [RollsRevealed, RollVoided, WitnessLeft]):
        if isinstance(event := line.event, RollsRevealed):
            opened += [roll for roll in event.rolls if roll not in count.reentered]
        elif isinstance(event, RollVoided):
            count.voids[event.member] += 1
            count.drops.update(each.member for each in event.silent)
        elif isinstance(event, WitnessLeft) and event.reason != "chose":
            count.drops[event.witness.member] += 1
    count.revealed += sum(not admits(row.audience, reader) for row, _ in _fresh_faces(log, opened))
    for stretch in now.table.opened:
        if stretch.whole and stretch.at > count.seq:
            _count_whole(count, log, reader, stretch)
    count.seq, count.last_roll = now.seq, now.dice.rolls
    return count


def _count_whole(count: Counted, log: StoredLog, reader: Member, stretch: Opened) -> None:
    """The GM did not choose among its rolls, so they are as fair a sample as any."""
    span = (stretch.after + 1, stretch.before - 1)
    numbers = [
        line.event.roll
        for line in lines_in(log, without((span,), count.whole), [DiceRolled])
        if isinstance(line.event, DiceRolled) and not admits(line.audience, reader)
    ]
    for row, dice in _fresh_faces(log, numbers):
        _add(count.by_source[row.source], row.member, dice)
        count.opened += 1
    count.whole = joined(count.whole, *span)


def _add(tally: Tally, member: str, dice: Dice, step: int = 1) -> None:
    for sides, face in dice:
        if sides > 1:
            if (counts := tally.get((member, sides))) is None:
                counts = tally[member, sides] = [0] * _bin_count(sides)
            counts[(face * len(counts) - 1) // sides] += step


def _bin_count(sides: int) -> int:
    """One a face for small dice. For big ones, bins of equal width where there are such."""
    even = [count for count in range(_MOST_BINS // 2, _MOST_BINS + 1) if sides % count == 0]
    return max(even, default=min(sides, _MOST_BINS))


def _fresh_faces(log: StoredLog, numbers: Sequence[int]) -> Iterator[tuple[Faces, Dice]]:
    """Each of these rolls that threw a die, with the sides and the face of each. A face that a
    correction has kept was counted when it was first rolled."""
    for rows in pages_of_faces(log, numbers):
        kept = {
            (roll.roll, reused.face)
            for entry in entries_at(log, [row.seq for row in rows if row.reused])
            if isinstance(roll := log.read(entry).line.event, DiceRolled)
            for reused in roll.reused
        }
        for row in rows:
            dice = enumerate(zip(row.sides.split(",")[1:], row.faces.split(",")[1:], strict=True))
            if fresh := [
                (int(sides), int(face))
                for index, (sides, face) in dice
                if sides and (row.roll, index) not in kept
            ]:
                yield row, fresh
