"""The rows that a commit adds to the log and to each projection."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from operator import itemgetter
from typing import Literal, NamedTuple

from sqlalchemy import Table

from rollbook_server.ledger.codec import Record
from rollbook_server.ledger.commits import Commit
from rollbook_server.projections import PROJECTIONS
from rollbook_server.store.schema import events
from rollbook_server.tables import Row


class Target(NamedTuple):
    """What is done with some rows. For "delete" they are only keys."""

    action: Literal["insert", "upsert", "delete"]
    table: Table


Rows = dict[Target, list[Row]]

_EVENTS = Target("insert", events)
_SOURCES = [
    *[
        (Target("upsert" if each.removed else "insert", each.table), each.rows)
        for each in PROJECTIONS
    ],
    *[(Target("delete", each.table), each.removed) for each in PROJECTIONS if each.removed],
]


def projected(commit: Commit, session: str) -> Rows:
    rows: Rows = {}
    for target, rows_of in _SOURCES:
        if found := rows_of(commit):
            for row in found:
                row["session_id"] = session
            rows[target] = found
    return rows


def all_rows(commit: Commit, session: str) -> Rows:
    return {**projected(commit, session), _EVENTS: _event_rows(session, commit.records)}


def _event_rows(session: str, records: Sequence[Record]) -> list[Row]:
    return [
        {
            "session_id": session,
            "seq": (entry := record.entry).seq,
            "commit_first": entry.first,
            "commit_last": entry.last,
            "log_id": entry.log,
            "prev": entry.prev,
            "audience": entry.audience,
            "commitment": entry.commitment,
            "hash": entry.hash,
            "salt": entry.salt,
            "type": record.line.event.stored_as,
            "body": entry.body,
        }
        for record in records
    ]


def joined(parts: Iterable[Rows]) -> Rows:
    """The rows of commits that share no key, as those of different sessions do."""
    rows: Rows = defaultdict(list)
    for part in parts:
        for target, values in part.items():
            rows[target] += values
    return rows


def merged(parts: Sequence[Rows]) -> Rows:
    """The rows of several commits, with only the last word on each key."""
    rows: Rows = defaultdict(list)
    latest: dict[object, tuple[Target, Row]] = {}
    for part in parts:
        for target, values in part.items():
            if target.action == "insert":
                rows[target] += values
            else:
                key_of = _key_of(target.table)
                for row in values:
                    latest[target.table, key_of(row)] = target, row
    for target, row in latest.values():
        rows[target].append(row)
    return rows


@cache
def _key_of(table: Table) -> Callable[[Row], object]:
    return itemgetter(*table.primary_key.columns.keys())
