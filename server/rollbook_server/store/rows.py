"""The rows that a commit adds to the log and to each projection."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from operator import itemgetter
from typing import Literal

from sqlalchemy import Table

from rollbook_server.ledger.commits import Commit
from rollbook_server.projections import PROJECTIONS
from rollbook_server.store.schema import events
from rollbook_server.tables import Row, Values

Action = Literal["insert", "upsert", "delete"]


class Target:
    """What is done with some rows. For "delete" they are only keys. Get one from `target`."""

    def __init__(self, action: Action, table: Table) -> None:
        self.action, self.table = action, table
        self.key = table.primary_key.columns.keys()
        self.columns = self.key if action == "delete" else table.columns.keys()


target = cache(Target)
Rows = dict[Target, list[Values]]

_EVENTS = target("insert", events)
_SOURCES = [
    *[(target("upsert" if it.removed else "insert", it.table), it.rows) for it in PROJECTIONS],
    *[(target("delete", it.table), it.removed) for it in PROJECTIONS if it.removed],
]


def rows_for(action: Action, table: Table, session: str, rows: Iterable[Row]) -> Rows:
    """From rows by name, which need not name their session."""
    to = target(action, table)
    read = itemgetter(*to.columns)
    values = [read(row | {"session_id": session}) for row in rows]
    return {to: values} if values else {}


def projected(commit: Commit, session: str) -> Rows:
    return {to: found for to, rows_of in _SOURCES if (found := rows_of(commit, session))}


def all_rows(commit: Commit, session: str) -> Rows:
    rows = projected(commit, session)
    rows[_EVENTS] = [
        (
            session,
            (entry := record.entry).seq,
            entry.first,
            entry.last,
            entry.log,
            entry.prev,
            entry.audience,
            entry.commitment,
            entry.hash,
            entry.salt,
            record.line.event.stored_as,
            entry.body,
        )
        for record in commit.records
    ]
    return rows


def joined(parts: Iterable[Rows]) -> Rows:
    """The rows of commits that share no key, as those of different sessions do."""
    rows: Rows = defaultdict(list)
    for part in parts:
        for to, values in part.items():
            rows[to] += values
    return rows


def merged(parts: Sequence[Rows]) -> Rows:
    """The rows of several commits, with only the last word on each key."""
    rows: Rows = defaultdict(list)
    latest: dict[object, tuple[Target, Values]] = {}
    for part in parts:
        for to, values in part.items():
            if to.action == "insert":
                rows[to] += values
            else:
                for row in values:
                    latest[to.table, row[: len(to.key)]] = to, row
    for to, row in latest.values():
        rows[to].append(row)
    return rows
