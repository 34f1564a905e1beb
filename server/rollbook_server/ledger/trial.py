"""A log can verify and still be nonsense, since the verifier knows no rules. So an import first
tries what its readers will ask of it."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.views import view
from rollbook_server.ledger.commits import Commit
from rollbook_server.ledger.unreadable import Unsound

# What the rules' code raises when it is given events that no rule would record.
_NONSENSE = (
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    ArithmeticError,
    AssertionError,
    StopIteration,
)


@contextmanager
def naming_nonsense(position: Callable[[], int]) -> Iterator[None]:
    """`position` says which entry of the export was being played."""
    try:
        yield
    except _NONSENSE as error:
        raise Unsound(
            f"Line {position() + 1}: the chain holds, but no game can be played from it "
            f"({type(error).__name__})."
        ) from error


def _check_size(digits: str) -> None:
    if abs(int(digits)) >= 2**63:
        raise OverflowError("No column of a projection could hold this number.")


_check_numbers = json.JSONDecoder(parse_int=_check_size).decode
_NUL = re.compile(r"\\\\|(\\u0000)")


def _check_storable(body: str) -> None:
    _check_numbers(body)
    # An escaped backslash is matched too, so that what follows it is not taken for an escape.
    if any(_NUL.findall(body)):
        raise ValueError("No command may hold a NUL, and PostgreSQL stores none.")


def try_commit(commit: Commit) -> None:
    for record in commit.records:
        record.line.event.text()
        _check_storable(record.entry.body or "")
    # A GM's patch is made of every part of a view that the commit changes.
    gm = next(each for each in commit.change.after.table.members.values() if each.role == "gm")
    msgspec.json.encode(commit.change.patch(gm))


def try_views(state: State) -> None:
    for member in state.table.members.values():
        msgspec.json.encode(view(state, member))
