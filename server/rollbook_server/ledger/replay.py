"""An export played back with no server, through the eyes of the member that it was made for."""

from collections.abc import Iterator
from itertools import chain
from typing import IO

import msgspec

from rollbook_domain.kernel.history.fold import fold
from rollbook_domain.kernel.history.kept import CommandsKept
from rollbook_domain.kernel.history.undo import Rewound
from rollbook_domain.kernel.model.events import Line
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.rulebook import Rulebook
from rollbook_server.ledger.codec import Record, UnknownEvent, read_record
from rollbook_server.ledger.entry import Entry
from rollbook_server.ledger.export import read_export
from rollbook_server.ledger.trial import naming_nonsense
from rollbook_server.ledger.unreadable import Unsound, plainly


def read_commits(file: IO[bytes], rules: Rulebook) -> Iterator[list[Record | Entry]]:
    """Each commit of an export, with its open entries read and its sealed ones as they are."""
    file.seek(0)
    commit: list[Record | Entry] = []
    for number, part in read_export(file):
        if not isinstance(part, Entry):
            continue
        try:
            commit.append(part if part.body is None else read_record(part, rules))
        except (UnknownEvent, msgspec.DecodeError) as error:
            raise Unsound(
                f"Line {number}: entry {part.seq} cannot be read. {plainly(error)}"
            ) from None
        if part.seq == part.last:
            yield commit
            commit = []


def replay(file: IO[bytes], rules: Rulebook, at: int | None = None) -> State:
    """The state at a position, or at the end. The file is read twice, so as to hold on only to
    the states that an undo goes back to, and the lines that a correction keeps."""
    bases, spanned = _looked_back_at(file, rules)
    state = rules.State()
    states: dict[int, State] = {}
    kept: dict[int, Line] = {}

    def reread(first: int, last: int) -> list[Line]:
        return [kept[seq] for seq in range(first, last + 1) if seq in kept]

    with naming_nonsense(lambda: state.seq + 1):
        for commit in read_commits(file, rules):
            last = state.seq + len(commit)
            if at is not None and last > at:
                break
            if state.seq in bases:
                states[state.seq] = state
            lines = [each.line for each in commit if isinstance(each, Record)]
            kept.update({line.seq: line for line in lines if line.seq in spanned})
            state = fold(state, lines, last, states.__getitem__, reread)
    return state


def _looked_back_at(file: IO[bytes], rules: Rulebook) -> tuple[set[int], set[int]]:
    bases: set[int] = set()
    spanned: set[int] = set()
    for each in chain.from_iterable(read_commits(file, rules)):
        event = each.line.event if isinstance(each, Record) else None
        if isinstance(event, Rewound):
            bases.add(event.to)
        elif isinstance(event, CommandsKept):
            spanned.update(*[range(first, last + 1) for first, last in event.spans])
    return bases, spanned
