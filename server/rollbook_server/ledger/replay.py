"""An export played back with no server, and the checks that a game can be played from it."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO

import msgspec

from rollbook_domain.kernel.corrections.kept_commands import CommandsKept
from rollbook_domain.kernel.fold import fold
from rollbook_domain.kernel.model.events import EventLine
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.rulebook.rulebook import Rulebook
from rollbook_domain.kernel.session.members import HOST
from rollbook_domain.kernel.undo.commands import Rewound
from rollbook_domain.kernel.views.view import view
from rollbook_server.ledger.codec import DecodedEntry, UnknownEvent, decode_entry
from rollbook_server.ledger.commits import Commit
from rollbook_server.ledger.entry import Entry
from rollbook_server.ledger.export import read_export
from rollbook_server.ledger.file_errors import Unsound, plainly

# What the rules' code raises when it is given events that no rule would record.
_UNPLAYABLE = (
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    ArithmeticError,
    AssertionError,
    StopIteration,
)
_NUL = re.compile(r"\\\\|(\\u0000)")


def read_commits(file: IO[bytes], rules: Rulebook) -> Iterator[list[DecodedEntry | Entry]]:
    """Each commit of an export, with its open entries read and its sealed ones as they are."""
    file.seek(0)
    commit: list[DecodedEntry | Entry] = []
    for number, part in read_export(file):
        if not isinstance(part, Entry):
            continue
        try:
            commit.append(part if part.body is None else decode_entry(part, rules))
        except (UnknownEvent, msgspec.DecodeError) as error:
            raise Unsound(
                f"Line {number}: entry {part.seq} cannot be read. {plainly(error)}"
            ) from None
        if part.seq == part.last:
            yield commit
            commit = []


def replay_export(file: IO[bytes], rules: Rulebook, at: int | None = None) -> State:
    """The state at a position, or at the end. The file is read twice, so as to hold on only to
    the states that an undo goes back to, and the lines that a correction keeps."""
    bases, spanned = _looked_back_at(file, rules)
    state = rules.State()
    states: dict[int, State] = {}
    kept: dict[int, EventLine] = {}

    def reread(first: int, last: int) -> list[EventLine]:
        return [kept[seq] for seq in range(first, last + 1) if seq in kept]

    with unplayable_as_unsound(lambda: state.seq + 1):
        for commit in read_commits(file, rules):
            last = state.seq + len(commit)
            if at is not None and last > at:
                break
            if state.seq in bases:
                states[state.seq] = state
            lines = [each.line for each in commit if isinstance(each, DecodedEntry)]
            kept.update({line.seq: line for line in lines if line.seq in spanned})
            state = fold(state, lines, last, states.__getitem__, reread)
    return state


def _looked_back_at(file: IO[bytes], rules: Rulebook) -> tuple[set[int], set[int]]:
    bases: set[int] = set()
    spanned: set[int] = set()
    for each in chain.from_iterable(read_commits(file, rules)):
        event = each.line.event if isinstance(each, DecodedEntry) else None
        if isinstance(event, Rewound):
            bases.add(event.to)
        elif isinstance(event, CommandsKept):
            spanned.update(*[range(first, last + 1) for first, last in event.spans])
    return bases, spanned


# A log can verify and still be nonsense, since the verifier knows no rules. So an import first
# tries what its readers will ask of it.


@contextmanager
def unplayable_as_unsound(position: Callable[[], int]) -> Iterator[None]:
    """`position` says which entry of the export was being played."""
    try:
        yield
    except _UNPLAYABLE as error:
        raise Unsound(
            f"Line {position() + 1}: the chain holds, but no game can be played from it "
            f"({type(error).__name__})."
        ) from error


def _check_size(digits: str) -> None:
    if abs(int(digits)) >= 2**63:
        raise OverflowError("No column of a projection could hold this number.")


_check_numbers = json.JSONDecoder(parse_int=_check_size).decode


def _check_storable(body: str) -> None:
    _check_numbers(body)
    # An escaped backslash is matched too, so that what follows it is not taken for an escape.
    if any(_NUL.findall(body)):
        raise ValueError("No command may hold a NUL, and PostgreSQL stores none.")


def check_readable(commit: Commit) -> None:
    for decoded in commit.entries:
        decoded.line.event.text()
        _check_storable(decoded.entry.body or "")
    # A GM's patch is made of every part of a view that the commit changes.
    msgspec.json.encode(commit.change.patch(HOST))


def check_views(state: State) -> None:
    for member in state.table.members.values():
        msgspec.json.encode(view(state, member))
