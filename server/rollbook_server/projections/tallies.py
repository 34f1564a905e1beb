"""Running counts of how the dice fell. They are stored every so often, as snapshots are, and a
reader counts on from there."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Row, select

from rollbook_domain.kernel.corrections.past_commands import Corrected
from rollbook_domain.kernel.decide.framing import CommandGiven
from rollbook_domain.kernel.dice.fate import BLANK
from rollbook_domain.kernel.dice.proof import RollsRevealed
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.model.audience import EVERYONE
from rollbook_domain.kernel.model.events import EventLine
from rollbook_domain.kernel.model.past import lines_in
from rollbook_domain.kernel.model.ranges import Ranges, joined, without
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Opened
from rollbook_domain.kernel.witnesses.events import RollVoided, WitnessLeft
from rollbook_server.projections.projection import Batch, LaggingProjection, Log
from rollbook_server.projections.rolls import ROLLS
from rollbook_server.tables import Values, table

STORED_EVERY = 2_000
_MOST_BINS = 20
_ROLLS_A_QUERY = 1_000

_TABLE = table("tallies", {"session_id": str}, seq=int, counted=str)
_R = ROLLS.table.c
_Roll = Row[*tuple[Any, ...]]

# Stands for the sides of a Fate die, which is counted apart from a d3.
FATE_DIE = -3
# The count in each bin, by member and number of sides.
Tally = dict[str, dict[int, list[int]]]
# The sides and the face of each die.
Dice = list[tuple[int, int]]
# A restart, a fork or an import ends every witness's stay, which is no mishap.
_ROUTINE = ("stopping", "reseeded")


class Thrown(Struct):
    """How many rolls there were, and their faces by source."""

    rolls: int = 0
    faces: dict[str, Tally] = {}

    def add(self, roll: _Roll, dice: Dice) -> None:
        self.rolls += 1
        add_dice(self.faces.setdefault(roll.source, {}), roll.member, dice)


class Share(Struct):
    """The rolls of one audience. Of those, the `opened` are in a stretch that was opened whole."""

    thrown: Thrown
    opened: Thrown
    revealed: int = 0


class Reentry(Struct, frozen=True):
    """The correction that starts at `by` gave roll number `roll` the faces `now`, in place of those
    that were first entered. It has the `audiences` of both."""

    by: int
    roll: int
    member: str
    was: Dice
    now: Dice
    audiences: tuple[str, str]


class Counted(Struct):
    """The log up to position `seq` and roll `last_roll`. No later line takes anything away from it,
    since undone and corrected rolls still count."""

    seq: int = 0
    last_roll: int = 0
    by_audience: dict[str, Share] = {}
    # The stretches that were opened whole.
    whole: Ranges = ()
    voids: dict[str, int] = {}
    drops: dict[str, int] = {}
    # By the number of the roll that holds the new faces, oldest first.
    reentered: dict[int, Reentry] = {}

    def share(self, audience: str) -> Share:
        if audience not in self.by_audience:
            self.by_audience[audience] = Share(Thrown(), Thrown())
        return self.by_audience[audience]


def _rows(batch: Batch) -> Iterator[Values]:
    if batch.commits:
        before, after = batch.commits[0].change.before, batch.commits[-1].change.after
        if before.seq // STORED_EVERY != after.seq // STORED_EVERY:
            stored = msgspec.json.encode(counted(batch.log, after)).decode()
            yield batch.log.session, after.seq, stored


TALLIES = LaggingProjection(_TABLE, _rows, version=2)


def counted(log: Log, now: State) -> Counted:
    c = _TABLE.c
    stored = log.rows(select(c.counted).where(c.session_id == log.session, c.seq <= now.seq))
    count = msgspec.json.decode(stored[0].counted, type=Counted) if stored else Counted()
    _count_reentries(count, log, now)
    for first in range(count.last_roll + 1, now.dice.rolls + 1, _ROLLS_A_QUERY):
        last = min(first + _ROLLS_A_QUERY - 1, now.dice.rolls)
        for roll, dice in _fresh_faces(log, _R.roll.between(first, last)):
            if roll.roll not in count.reentered:
                count.share(roll.audience).thrown.add(roll, dice)
    _count_reveals_and_mishaps(count, log, now)
    for stretch in now.table.opened:
        if stretch.whole and stretch.at > count.seq:
            _count_whole(count, log, stretch)
    count.seq, count.last_roll = now.seq, now.dice.rolls
    return count


def _count_reentries(count: Counted, log: Log, now: State) -> None:
    for new, old, by in _reentries(log, count.seq + 1, now.seq):
        old = count.reentered[old].roll if old in count.reentered else old
        both = [found for each in (old, new) for found in _faces_of(log, [each])]
        (first, was), (latest, dice) = both[0], both[-1]
        if first.roll == old and first.source == "entered":
            audiences = (first.audience, latest.audience)
            count.reentered[new] = Reentry(by, old, first.member, was, dice, audiences)


def _reentries(log: Log, first: int, last: int) -> Iterator[tuple[int, int, int]]:
    """Rolls whose entered faces were corrected. Each has a new number, but no die was thrown for
    it. It gives that number, the old one, and where its commit starts."""
    for line in log.lines(first, last, [Corrected]):
        (opener,) = log.lines(line.first, line.first)
        for each in log.commit(line.seq) if _gives_faces(opener) else ():
            roll = each.event
            if isinstance(roll, DiceRolled) and roll.source == "entered" and roll.replaces:
                yield roll.roll, roll.replaces, line.first


def _gives_faces(opener: EventLine) -> bool:
    given = opener.event
    assert isinstance(given, CommandGiven)
    return bool(msgspec.json.decode(given.sent).get("args", {}).get("faces"))


def _count_reveals_and_mishaps(count: Counted, log: Log, now: State) -> None:
    revealed: list[int] = []
    dropped: list[str] = []
    for line in log.lines(count.seq + 1, now.seq, [RollsRevealed, RollVoided, WitnessLeft]):
        if isinstance(event := line.event, RollsRevealed):
            revealed += [roll for roll in event.rolls if roll not in count.reentered]
        elif isinstance(event, RollVoided) and event.reason not in _ROUTINE:
            count.voids[event.member] = count.voids.get(event.member, 0) + 1
            dropped += [each.member for each in event.silent]
        elif isinstance(event, WitnessLeft) and event.reason not in ("chose", *_ROUTINE):
            dropped.append(event.witness.member)
    for member in dropped:
        count.drops[member] = count.drops.get(member, 0) + 1
    for roll, _ in _faces_of(log, revealed):
        count.share(roll.audience).revealed += 1


def _count_whole(count: Counted, log: Log, stretch: Opened) -> None:
    """The GM did not choose among its rolls, so they are as fair a sample as any."""
    span = (stretch.after + 1, stretch.before - 1)
    numbers = [
        line.event.roll
        for line in lines_in(log, without((span,), count.whole), [DiceRolled])
        if isinstance(line.event, DiceRolled) and line.audience != EVERYONE
    ]
    for roll, dice in _faces_of(log, numbers):
        count.share(roll.audience).opened.add(roll, dice)
    count.whole = joined(count.whole, *span)


def add_dice(tally: Tally, member: str, dice: Dice, step: int = 1) -> None:
    by_sides = tally.setdefault(member, {})
    for die, face in dice:
        if (sides := abs(die)) > 1:
            if (counts := by_sides.get(die)) is None:
                counts = by_sides[die] = [0] * _bin_count(sides)
            counts[(face * len(counts) - 1) // sides] += step


def _bin_count(sides: int) -> int:
    """One a face for small dice. For big ones, bins of equal width where there are such."""
    even = [count for count in range(_MOST_BINS // 2, _MOST_BINS + 1) if sides % count == 0]
    return max(even, default=min(sides, _MOST_BINS))


def _faces_of(log: Log, numbers: Sequence[int]) -> Iterator[tuple[_Roll, Dice]]:
    for start in range(0, len(numbers), _ROLLS_A_QUERY):
        yield from _fresh_faces(log, _R.roll.in_(numbers[start : start + _ROLLS_A_QUERY]))


def _fresh_faces(log: Log, which: ColumnElement[bool]) -> Iterator[tuple[_Roll, Dice]]:
    """Each of these rolls that threw a die, with the sides and the face of each. A face that a
    correction has kept was counted when it was first rolled."""
    read = (_R.roll, _R.seq, _R.member, _R.source, _R.audience, _R.sides, _R.faces, _R.reused)
    rolls = log.rows(select(*read).where(_R.session_id == log.session, which))
    retold = tuple(sorted([(roll.seq, roll.seq) for roll in rolls if roll.reused]))
    kept = {
        (line.event.roll, reused.face)
        for line in lines_in(log, retold, [DiceRolled])
        if isinstance(line.event, DiceRolled)
        for reused in line.event.reused
    }
    for roll in rolls:
        dice = enumerate(zip(roll.sides.split(",")[1:], roll.faces.split(",")[1:], strict=True))
        if fresh := [
            (FATE_DIE, int(face) + BLANK) if sides == "F" else (int(sides), int(face))
            for index, (sides, face) in dice
            if sides and (roll.roll, index) not in kept
        ]:
            yield roll, fresh
