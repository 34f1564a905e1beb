"""Goes through a whole export, and holds each commit to what the rules give.

A log does not say which release wrote a commit. So it is held to the oldest release's rules for as
long as it fits them exactly, and from the first commit that does not, to the next release's.
"""

from collections import Counter
from collections.abc import Callable
from typing import IO

import msgspec
from msgspec import Struct

from rollbook_domain.kernel.deciding.catalog import in_play
from rollbook_domain.kernel.deciding.record import CommandGiven
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import Line
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.mends import Mend, Release, Rollback, rolled_back
from rollbook_domain.kernel.rulebook import Rulebook
from rollbook_server.ledger.audit.again import decided_again
from rollbook_server.ledger.audit.differences import agree, first_difference, shortened
from rollbook_server.ledger.audit.indexed import IndexedExport, Unauditable
from rollbook_server.ledger.audit.playback import Playback
from rollbook_server.ledger.audit.releases import EVENTS_OF
from rollbook_server.ledger.audit.unlogged import Unlogged, possibilities
from rollbook_server.ledger.verify import Report


class Bent(Struct, frozen=True):
    """The first command whose events are not what the rules give. `packs` are the added ones."""

    seq: int
    type: str
    id: str
    by: str
    member: str
    args: str
    difference: list[str]
    packs: list[str]


class Audit(Struct):
    """`commands` came out as the rules give. Of those, `older` did so only by an earlier release's
    rules, and `mends` has the position of each, under the mended rules that it differs by."""

    verified: Report
    commands: int = 0
    older: Counter[Release] = msgspec.field(default_factory=Counter)
    mends: dict[Mend, list[int]] = {}
    bent: Bent | None = None


class _Reading:
    """The log by the rules of one release, or with None by today's."""

    def __init__(self, export: IndexedExport, limits: Limits, release: Release | None) -> None:
        self._export, self._limits, self.release = export, limits, release
        self.past = Playback(export)
        # The mends that it has rolled back: in deciding this commit, and in any fold.
        self.met: dict[Mend, None] = {}
        self.folded: dict[Mend, None] = {}

    def can_hold(self, commit: list[Line]) -> bool:
        known = self.release and EVENTS_OF[self.release]
        return known is None or all(line.event.stored_as in known for line in commit)

    def gives(self, commit: list[Line], only: set[Mend] | None = None) -> bool:
        return any(
            isinstance(due := self._decided(commit, each, only), list) and agree(commit, due)
            for each in possibilities(commit, self._limits)
        )

    def difference(self, commit: list[Line]) -> list[str]:
        tries = [self._decided(commit, each, None) for each in possibilities(commit, self._limits)]
        due = next((each for each in tries if isinstance(each, list)), tries[-1])
        return [due] if isinstance(due, str) else list(first_difference(commit, due))

    def advance(self, commit: list[Line]) -> None:
        with rolled_back(self.release and Rollback(self.release, met=self.folded)):
            self.past.advance(commit)

    def _decided(
        self, commit: list[Line], unlogged: Unlogged, only: set[Mend] | None
    ) -> list[Line] | str:
        try:
            with rolled_back(self.release and Rollback(self.release, only, self.met)):
                return decided_again(self._export, self.past, commit, unlogged)
        except Refusal as refusal:
            return f"The rules refuse it: {refusal.message}"
        except Exception as error:
            # A server stores nothing of a command that its rules fail on.
            return f"The rules fail on it, and give no events: {type(error).__name__}: {error}"


def audit_export(
    file: IO[bytes],
    verified: Report,
    rules: Rulebook,
    limits: Limits,
    progress: Callable[[int], None] = lambda position: None,
) -> Audit:
    """`verified` is the verifier's report on the file. `progress` is told each position reached."""
    if verified.sealed_entries:
        raise Unauditable(
            f"This is {verified.name}’s export, in which {verified.sealed_entries:,} entries are "
            "sealed, and the rules need them all. Ask a GM for theirs, once it can spoil nothing."
        )
    export, audit = IndexedExport(file, rules), Audit(verified)
    readings = [_Reading(export, limits, release) for release in (*EVENTS_OF, None)]
    for first in export.firsts:
        commit = export.commit(first)
        readings = [each for each in readings if each.can_hold(commit)]
        fitting = next((each for each in readings if each.gives(commit)), None)
        if fitting is None:
            audit.bent = _bent(readings[0], commit)
            break
        readings = readings[readings.index(fitting) :]
        _note_mends(audit, fitting, readings[-1], commit)
        for each in readings:
            each.met.clear()
            each.advance(commit)
        audit.commands += 1
        progress(commit[-1].seq)
    return audit


def _note_mends(audit: Audit, then: _Reading, today: _Reading, commit: list[Line]) -> None:
    if then.release is None or today.gives(commit):
        return
    audit.older[then.release] += 1
    needed = [each for each in [*then.met] if not then.gives(commit, then.met.keys() - {each})]
    # Where no mend of its own rules accounts for it, the state differed before it came.
    for mend in needed or then.folded:
        audit.mends.setdefault(mend, []).append(commit[0].seq)


def _bent(reading: _Reading, commit: list[Line]) -> Bent:
    opener, given = commit[0], commit[0].event
    assert isinstance(given, CommandGiven)
    args = shortened(msgspec.json.decode(given.sent).get("args", {}))
    added = [pack.id for pack in in_play(reading.past.state).packs if not pack.built_in]
    who = opener.command, given.by, opener.member
    return Bent(opener.seq, given.type, *who, args, reading.difference(commit), added)
