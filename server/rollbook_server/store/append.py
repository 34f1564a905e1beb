"""Appends: each compares and sets its session's head, and its rows are written only if it wins.

The appends of all sessions that are waiting share one transaction, which is a group commit. The
batcher comes first here, and then how each database writes a batch.
"""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain
from typing import Protocol

import msgspec
from msgspec import Struct
from psycopg import AsyncCursor, adapters
from psycopg.adapt import Dumper
from psycopg.errors import ReadOnlySqlTransaction
from psycopg.pq import Format
from sqlalchemy import Connection, exc

from rollbook_domain.kernel.model.table import Declaration
from rollbook_server.ledger.entry import Head
from rollbook_server.ledger.seeds import Pending
from rollbook_server.projections.commands import COMMANDS
from rollbook_server.scheduling.broadcast import Broadcast
from rollbook_server.scheduling.json_arrays import json_array
from rollbook_server.store.database import Database, Direct, StoreDown, store_errors
from rollbook_server.store.peers import CHANNEL, Listener
from rollbook_server.store.rows import (
    ROWS_A_STATEMENT,
    Rows,
    Target,
    joined,
    postgres_write,
    target,
    write_rows,
    write_sql,
)
from rollbook_server.tables import Row, Values, metadata
from rollbook_server.telemetry import BATCH_SIZE

_COMMAND = target("insert", COMMANDS.table)


class Append(Struct, frozen=True):
    """One commit. It loses if the log no longer ends at `after`, or if its command id is taken."""

    session: str
    after: Head
    head: Head
    pending: Pending
    rows: Rows
    # Roughly its bytes.
    weight: int = 0
    # If it declares a roll, the id that must be free is that of the command which is to follow.
    declared: Declaration | None = None
    # The session's new name, if it is renamed.
    name: str | None = None

    def claim(self) -> Row:
        if self.declared:
            command, member = self.declared.command, self.declared.member
        else:
            ((_, command, member, _),) = self.rows[_COMMAND]
        return {
            "session": self.session,
            "old_hash": self.after.hash,
            "new_seq": self.head.seq,
            "new_hash": self.head.hash,
            "new_open": self.pending.open,
            "new_secret": self.pending.secret,
            "by": member,
            "as_id": command,
            "new_name": self.name,
        }


class Writer(Protocol):
    async def write(self, batch: Sequence[Append]) -> set[str]:
        """Commits at most one append a session, and returns the sessions that won."""

    async def close(self) -> None: ...


# That many session ids fit in one notification.
LARGEST_BATCH = 200
_LARGE_BYTES = 2**15
# A batch this large shows that CPU is short.
_BUSY = 8
_TURNS = 2

_Queued = tuple[Append, asyncio.Future[bool]]


def writer_for(database: Database, listener: Listener | None = None) -> Writer:
    """`listener` is this server's. It signs the notifications, so as to pass over its own."""
    if database.is_postgres:
        return PostgresWriter(database, listener or Listener(database))
    return SqliteWriter(database)


async def _gather() -> None:
    """Each batch costs CPU, so commands that are a turn or two of the loop away join the next."""
    for _ in range(_TURNS):
        await asyncio.sleep(0)


class AppendBatcher:
    """A lone append goes at once, and those that come meanwhile form the next batch."""

    def __init__(self, writer: Writer, written: Callable[[], None] = lambda: None) -> None:
        self._writer, self._written = writer, written
        self._waiting: list[_Queued] = []
        self._writing: asyncio.Task[None] | None = None

    def append(self, append: Append) -> asyncio.Future[bool]:
        """Whether it won. If the wait is cancelled, it may still be stored."""
        won: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append((append, won))
        if self._writing is None:
            self._writing = asyncio.create_task(self._write())
        return won

    async def _write(self) -> None:
        while self._waiting:
            batch: dict[str, _Queued] = {}
            later: list[_Queued] = []
            for waiting in self._waiting:
                if len(batch) < LARGEST_BATCH and waiting[0].session not in batch:
                    batch[waiting[0].session] = waiting
                else:
                    later.append(waiting)
            self._waiting = later
            await self._commit(list(batch.values()))
            self._written()
            if len(batch) >= _BUSY:
                await _gather()
        self._writing = None

    async def _commit(self, batch: list[_Queued]) -> None:
        BATCH_SIZE.observe(len(batch))
        try:
            winners = await self._writer.write([append for append, _ in batch])
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, StoreDown):
                # The database refused something. One session's trouble must not fail the rest.
                for waiting in batch:
                    await self._commit([waiting])
                return
            for _, won in batch:
                if not won.cancelled():
                    won.set_exception(error)
            return
        for append, won in batch:
            if not won.cancelled():
                won.set_result(append.session in winners)

    async def close(self) -> None:
        if self._writing is not None:
            await self._writing
        await self._writer.close()


class Batchers:
    """Large commits go by a connection of their own, so that small ones do not wait for them."""

    def __init__(self, database: Database, listener: Listener) -> None:
        self.commits, self.ask_for_turn = Broadcast(), listener.ask_for_turn
        self._small, self._large = (
            AppendBatcher(writer_for(database, listener), self.commits.send) for _ in range(2)
        )

    def append(self, append: Append) -> asyncio.Future[bool]:
        return (self._large if append.weight > _LARGE_BYTES else self._small).append(append)

    async def close(self) -> None:
        await self._small.close()
        await self._large.close()


# PostgreSQL.


# A commit that weighs more is encoded in a thread.
_HEAVY = 2**18
# A plan that is made while the tables are empty must still suit them when they are full.
_PLANNING = {
    "enable_seqscan": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "jit": "off",
    "plan_cache_mode": "force_generic_plan",
}
Parameters = list[str | bytes | bytearray | None]
Result = AsyncCursor[tuple[object, ...]]


class _Uncopied(Dumper):
    """psycopg's own dumper would copy the rows of a large commit once more."""

    format, oid = Format.BINARY, adapters.types["bytea"].oid

    def dump(self, obj: bytearray) -> bytearray:
        return obj


class PostgresWriter:
    """A whole batch is one statement: one round trip, and no lock is held while we are away."""

    def __init__(self, database: Database, listener: Listener) -> None:
        self._database, self._listener = database, listener
        self._connection: Direct | None = None

    async def write(self, batch: Sequence[Append]) -> set[str]:
        large = any(each.weight > _HEAVY for each in batch)
        sql, parameters = (
            await asyncio.to_thread(self._query, batch) if large else self._query(batch)
        )
        with store_errors():
            if self._connection is None or self._connection.closed:
                self._connection = await self._connect()
            send = _send_pooled if self._connection.pooled else _send_prepared
            result = await send(self._connection, sql, parameters)
            return set(str((await result.fetchall())[0][0]).split())

    def _query(self, batch: Sequence[Append]) -> tuple[str, Parameters]:
        rows = joined([each.rows for each in batch])
        targets = tuple(sorted(rows, key=lambda each: (each.table.name, each.action)))
        claims = msgspec.json.encode([each.claim() for each in batch]).decode()
        written = [json_array(rows[each]) for each in targets]
        sender = None if self._listener.is_alone else self._listener.name
        return _statement(targets), [claims, *written, sender]

    async def _connect(self) -> Direct:
        connection = await self._database.direct()
        connection.adapters.register_dumper(bytearray, _Uncopied)
        if not connection.pooled:
            await connection.execute("SET default_transaction_isolation = 'read committed'")
            await connection.execute(_set_planning(local=False))
        return connection

    async def close(self) -> None:
        if self._connection is not None:
            await self._connection.close()


async def _send_prepared(connection: Direct, sql: str, parameters: Parameters) -> Result:
    try:
        return await connection.execute(sql, parameters, prepare=True)
    except ReadOnlySqlTransaction:
        # After a failover, only a new connection would reach the new primary.
        await connection.close()
        raise


async def _send_pooled(connection: Direct, sql: str, parameters: Parameters) -> Result:
    """Still one round trip, but planned each time, under settings that end with the transaction."""
    try:
        async with connection.pipeline():
            await connection.execute("BEGIN ISOLATION LEVEL READ COMMITTED")
            await connection.execute(_set_planning(local=True))
            result = await connection.execute(sql, parameters)
            await connection.execute("COMMIT")
    except BaseException:
        # Left in a failed transaction, it would keep one of the pooler's backends.
        await connection.close()
        raise
    return result


def _set_planning(*, local: bool) -> str:
    calls = [f"set_config('{name}', '{value}', {local})" for name, value in _PLANNING.items()]
    return f"SELECT {', '.join(calls)}"


@cache
def _statement(targets: tuple[Target, ...]) -> str:
    winners = "v->>0 = ANY (ARRAY(SELECT id FROM won))"
    writes = "".join(
        f", write_{n} AS ({postgres_write(each, '%s', winners)})" for n, each in enumerate(targets)
    )
    # Heads are locked in order of session id, so that two batches cannot deadlock.
    return f"""
        WITH claims AS (
            SELECT claim.* FROM json_to_recordset(CAST(%s AS json)) AS claim(
                session text, old_hash text, new_seq bigint, new_hash text,
                new_open text, new_secret text, by text, as_id text, new_name text)
            JOIN sessions ON sessions.id = claim.session AND sessions.hash = claim.old_hash
            WHERE (SELECT seq FROM commands WHERE session_id = claim.session
                   AND command = claim.as_id AND member = claim.by) IS NULL
            ORDER BY sessions.id FOR UPDATE OF sessions
        ), won AS (
            UPDATE sessions
            SET seq = new_seq, hash = new_hash, open_seed = new_open, secret_seed = new_secret,
                name = coalesce(new_name, sessions.name)
            FROM claims WHERE sessions.id = claims.session AND sessions.hash = claims.old_hash
            RETURNING sessions.id
        ){writes}
        SELECT ids, CASE WHEN name IS NOT NULL THEN pg_notify('{CHANNEL}', name || ' ' || ids) END
        FROM (SELECT coalesce(string_agg(id, ' '), '') AS ids FROM won) AS winners,
             CAST(%s AS text) AS name
    """


# SQLite. Each statement lets go of the interpreter, and a busy server is slow to hand it back. So
# a small batch is one statement. It inserts into a temporary view, whose triggers pass each row
# on to its table.


# A row of the view is the name of the trigger that it is for, and then its values, padded.
_WIDTH = max(len(each.columns) for each in metadata.tables.values())
_PLACES = [f"v{place}" for place in range(_WIDTH)]
_VIEW = f"CREATE TEMP VIEW IF NOT EXISTS appends(goal, {', '.join(_PLACES)}) AS "
_ROW = f"(?{',?' * _WIDTH})"

_LOST = "the append has lost"
# It takes the values of `Append.claim`, in their order.
_CLAIM = f"""
    UPDATE sessions SET seq = NEW.v2, hash = NEW.v3, open_seed = NEW.v4, secret_seed = NEW.v5,
        name = coalesce(NEW.v8, name)
    WHERE id = NEW.v0 AND hash = NEW.v1 AND NOT EXISTS (
        SELECT 1 FROM commands WHERE session_id = NEW.v0 AND member = NEW.v6 AND command = NEW.v7);
    SELECT RAISE(ABORT, '{_LOST}') WHERE changes() = 0
"""


class SqliteWriter:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Its own, so that no number of long reads can hold an append up.
        self._thread = ThreadPoolExecutor(1, "writer")

    async def write(self, batch: Sequence[Append]) -> set[str]:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._write, batch)

    def _write(self, batch: Sequence[Append]) -> set[str]:
        won = self._store(batch)
        assert self._database.marks
        self._database.marks.note((it.session, it.head) for it in batch if it.session in won)
        return won

    def _store(self, batch: Sequence[Append]) -> set[str]:
        rows = joined([each.rows for each in batch])
        if sum(map(len, rows.values())) <= ROWS_A_STATEMENT:
            with self._database.writing_once() as connection:
                if _all_win(connection, batch, rows):
                    return {each.session for each in batch}
        with self._database.writing() as connection:
            won = [each for each in batch if _all_win(connection, [each], {})]
            write_rows(connection, joined([each.rows for each in won]))
        return {each.session for each in won}

    async def close(self) -> None:
        self._thread.shutdown(wait=False)


def _all_win(connection: Connection, batch: Sequence[Append], rows: Rows) -> bool:
    """Moves the heads and writes the rows in one statement, which does nothing if any has lost."""
    _route(connection, "claim", _CLAIM)
    sent = [_padded("claim", tuple(each.claim().values())) for each in batch]
    for to, values in rows.items():
        goal, new = f"{to.action}_{to.table.name}", ", NEW.".join(_PLACES[: len(to.columns)])
        _route(connection, goal, write_sql(to, f"VALUES (NEW.{new})"))
        sent += [_padded(goal, each) for each in values]
    try:
        sql = f"INSERT INTO appends VALUES {','.join([_ROW] * len(sent))}"
        connection.exec_driver_sql(sql, tuple(chain.from_iterable(sent)))
    except exc.IntegrityError as error:
        if str(error.orig) != _LOST:
            raise
        return False
    return True


def _padded(goal: str, values: Values) -> Values:
    return goal, *values, *[None] * (_WIDTH - len(values))


def _route(connection: Connection, goal: str, sql: str) -> None:
    """Makes a trigger, the first time that this connection needs it."""
    made = connection.info.setdefault("triggers", set())
    if goal not in made:
        connection.exec_driver_sql(f"{_VIEW} SELECT NULL{', NULL' * _WIDTH}")
        connection.exec_driver_sql(
            f"CREATE TEMP TRIGGER {goal} INSTEAD OF INSERT ON appends WHEN NEW.goal = '{goal}' "
            f"BEGIN {sql}; END"
        )
        made.add(goal)
