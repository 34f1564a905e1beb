"""Rolls whose entered faces were corrected. Each has a new number, but no die was thrown for it."""

from collections.abc import Iterator

import msgspec

from rollbook_domain.kernel.deciding.record import CommandGiven
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.history.script import Corrected
from rollbook_domain.kernel.model.events import Line
from rollbook_server.store.log import StoredLog


def reentries(log: StoredLog, first: int, last: int) -> Iterator[tuple[int, int, int]]:
    """Between two positions: the new roll's number, the old one's, and where its commit starts."""
    for line in log.lines(first, last, [Corrected]):
        (opener,) = log.lines(line.first, line.first)
        if _gives_faces(opener):
            for each in log.lines(line.seq, log.entry(line.seq).last, [DiceRolled]):
                roll = each.event
                if isinstance(roll, DiceRolled) and roll.source == "entered" and roll.replaces:
                    yield roll.roll, roll.replaces, line.first


def _gives_faces(opener: Line) -> bool:
    given = opener.event
    assert isinstance(given, CommandGiven)
    return bool(msgspec.json.decode(given.sent).get("args", {}).get("faces"))
