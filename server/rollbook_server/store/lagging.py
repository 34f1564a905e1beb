"""Brings a lagging projection up to the log, in short steps that any server may take.

Its checkpoint lists the stale ranges of the log: new entries, and old ones that have gone out of
effect or come back. A step writes the rows of a few of them anew. It is optimistic concurrency, as
an append is: a step counts only if the checkpoint has not moved since it was read.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import bindparam, delete, literal, or_, select, update
from sqlalchemy.dialects import postgresql, sqlite

from rollbook_domain.kernel.deciding.catalog import in_play
from rollbook_domain.kernel.model.ranges import Ranges, holds, without
from rollbook_domain.kernel.model.state import State
from rollbook_server.ledger.codec import Record
from rollbook_server.priority import give_way
from rollbook_server.projections.projection import (
    CHECKPOINTS,
    Lagging,
    LaggingIndex,
    LaggingProjection,
)
from rollbook_server.projections.tellings import Telling, by_telling, place_of
from rollbook_server.store.database import Database
from rollbook_server.store.log import StoredLog
from rollbook_server.store.rows import Rows, joined, merged, rows_for
from rollbook_server.store.schema import sessions
from rollbook_server.store.writing import write_rows
from rollbook_server.tables import Row

# Entries to a step: few enough that, on SQLite, the tables in play hardly wait for its write.
STEP = 400
_ROWS_A_WRITE = 1_000
# A range takes queries of its own, which cost about as much as this many entries.
_RANGE_COST = 20

_C = CHECKPOINTS.c

Kept = TypeVar("Kept", bound=Lagging)


class Checkpoint(Struct, frozen=True):
    version: int
    seq: int = 0
    undone: Ranges = ()
    stale: Ranges = ()

    def reaches(self, position: int, version: int) -> bool:
        return self.seq >= position and not self.stale and self.version >= version

    def aimed_at(self, now: State, version: int) -> "Checkpoint":
        if self.version < version:
            return Checkpoint(version, now.seq, now.timeline.undone, ((1, max(self.seq, now.seq)),))
        if self.stale:
            return self
        new, undone = ((self.seq + 1, now.seq),), now.timeline.undone
        shifted = without(differing(self.undone, undone), new)
        return Checkpoint(self.version, now.seq, undone, (*shifted, *new))

    def row(self) -> Row:
        undone, stale = [msgspec.json.encode(each).decode() for each in (self.undone, self.stale)]
        return {"version": self.version, "seq": self.seq, "undone": undone, "stale": stale}


def differing(one: Ranges, other: Ranges) -> Ranges:
    """The positions that only one of the two holds."""
    return tuple(sorted(without(one, other) + without(other, one)))


class _Stepper(ABC, Generic[Kept]):
    """One lagging projection of one session."""

    def __init__(self, projection: Kept, database: Database, log: StoredLog) -> None:
        self._projection, self._database, self._log = projection, database, log
        self._key = {"session_id": log.session, "name": projection.name}

    def catch_up(self, now: State) -> None:
        while self.step(now):
            pass

    def step(self, now: State) -> bool:
        """False if there was nothing to do: it has reached `now`, or the session is gone."""
        in_play(now).require_installed()
        old = self._checkpoint() or self._begin()
        if old is None or old.reaches(now.seq, self._projection.version):
            return False
        self._advance(old, now)
        return True

    @abstractmethod
    def _advance(self, old: Checkpoint, now: State) -> None: ...

    def _checkpoint(self) -> Checkpoint | None:
        query = select(_C.version, _C.seq, _C.undone, _C.stale).filter_by(**self._key)
        for version, seq, *ranges in self._log.rows(query):
            undone, stale = [msgspec.json.decode(each, type=Ranges) for each in ranges]
            return Checkpoint(version, seq, undone, stale)
        return None

    def _begin(self) -> Checkpoint | None:
        """Locks the session's key while it does, so that a purge leaves no checkpoint behind."""
        row = self._key | Checkpoint(self._projection.version).row()
        values = select(*map(literal, row.values())).where(sessions.c.id == self._log.session)
        insert = postgresql.insert if self._database.is_postgres else sqlite.insert
        held = values.with_for_update(read=True, key_share=True)
        with self._database.writing() as connection:
            connection.execute(
                insert(CHECKPOINTS).from_select(list(row), held).on_conflict_do_nothing()
            )
        return self._checkpoint()

    def _write(self, old: Checkpoint, new: Checkpoint, done: Ranges, rows: Rows) -> None:
        move = update(CHECKPOINTS).filter_by(**self._key, **old.row()).values(new.row())
        spans = [{"low": first, "high": last} for first, last in done]
        with self._database.writing() as connection:
            if self._database.is_postgres:
                # A server that freezes here must not keep the others from the checkpoint.
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '20s'")
            if not connection.execute(move).rowcount:
                return
            for table in self._projection.tables if spans else ():
                within = table.c.seq.between(bindparam("low"), bindparam("high"))
                mine = table.c.session_id == self._log.session
                connection.execute(delete(table).where(mine, within), spans)
            write_rows(connection, rows)


class Follower(_Stepper[LaggingProjection]):
    def _advance(self, old: Checkpoint, now: State) -> None:
        aim = old.aimed_at(now, self._projection.version)
        done, found = self._take(aim.stale)
        in_effect = [
            records
            for records in found
            if not (records[0].line.event.undoable() and holds(aim.undone, records[0].entry.seq))
        ]
        rows = merged([self._rows(telling) for telling in self._with_origins(in_effect)])
        self._write(old, replace(aim, stale=without(aim.stale, done)), done, rows)

    def _take(self, stale: Ranges) -> tuple[Ranges, list[list[Record]]]:
        """A step's worth of whole tellings, with the ranges that they cover."""
        done: list[tuple[int, int]] = []
        found: list[list[Record]] = []
        left = STEP
        for first, last in stale:
            end = last
            for records in by_telling(self._records(first, last)):
                found.append(records)
                if (left := left - len(records)) <= 0:
                    end = records[-1].entry.seq
                    break
            done.append((first, end))
            if (left := left - _RANGE_COST) <= 0:
                break
        return tuple(done), found

    def _records(self, first: int, last: int) -> Iterator[Record]:
        size = STEP + _RANGE_COST
        for start in range(first, last + 1, size):
            yield from map(self._log.read, self._log.entries(start, min(start + size - 1, last)))

    def _with_origins(self, found: list[list[Record]]) -> list[Telling]:
        origins = {records[0].entry.seq: records[0] for records in found}
        if earlier := {place_of(records[0]) for records in found} - origins.keys():
            entries = self._log.entries_at(earlier)
            origins |= {seq: self._log.read(entry) for seq, entry in entries.items()}
        return [Telling(origins[place_of(records[0])], records) for records in found]

    def _rows(self, telling: Telling) -> Rows:
        return joined(
            rows_for("upsert", table, self._log.session, rows_of(telling))
            for table, rows_of in self._projection.tables.items()
        )


class Indexer(_Stepper[LaggingIndex]):
    """Nothing that it has written goes stale, so it only moves forward."""

    def _advance(self, old: Checkpoint, now: State) -> None:
        index, log = self._projection, self._log
        if old.version < index.version:
            self._write(old, Checkpoint(index.version), ((1, old.seq),), {})
            return
        last = log.entry(min(old.seq + STEP, now.seq)).last
        commits = log.commits_after(log.state_at(old.seq), last)
        found = (row for each in commits for row in index.rows(each))
        # One short undo can give thousands of rows. Those that do not fit in one write go ahead of
        # the checkpoint, and are written again if the step is cut short.
        as_rows = partial(rows_for, "upsert", index.table, log.session)
        while len(some := [*islice(found, _ROWS_A_WRITE)]) == _ROWS_A_WRITE:
            self._write(old, old, (), as_rows(some))
            give_way()
        self._write(old, replace(old, seq=last), (), as_rows(some))


def follower_of(projection: Lagging, database: Database, log: StoredLog) -> Follower | Indexer:
    if isinstance(projection, LaggingIndex):
        return Indexer(projection, database, log)
    return Follower(projection, database, log)


def behind(database: Database, projection: Lagging) -> dict[str, int]:
    """The sessions that it has not caught up with, and the head of each."""
    own = (_C.session_id == sessions.c.id) & (_C.name == projection.name)
    lags = or_(
        _C.seq.is_(None), _C.seq < sessions.c.seq, _C.stale != "[]", _C.version < projection.version
    )
    query = select(sessions.c.id, sessions.c.seq).outerjoin(CHECKPOINTS, own).where(lags)
    with database.reading() as connection:
        return {row.id: row.seq for row in connection.execute(query)}
