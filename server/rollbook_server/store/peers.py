"""What servers that share a database pass to each other: notifications, new entries, and
witnesses' answers."""

import asyncio
import secrets
from collections.abc import Callable

import msgspec
import psycopg
from msgspec import Struct
from sqlalchemy import Connection, delete, exists, func, select

from rollbook_server.ledger.entry import Entry, Head
from rollbook_server.ledger.seeds import Pending
from rollbook_server.store.database import Database, Direct, store_errors
from rollbook_server.store.rows import rows_for, write_rows
from rollbook_server.store.schema import answers, sessions
from rollbook_server.telemetry import log

# Notifications. They only wake a server: what was appended is always read from the log.


CHANNEL = "rollbook"
# Every listener holds this advisory lock shared, so one that can also take it whole is alone.
_PRESENCE = int.from_bytes(b"listener")
_TURN = "turn"

Hear = Callable[[list[str]], None]


def announce(connection: Connection, session: str) -> None:
    """Once the transaction commits, every server hears that the session has come or gone."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_notify(CHANNEL, f"- {session}")))


class Listener:
    """A notification is its sender's `name`, and then a space and the sessions that have moved.
    With `turn` before them, it asks for a turn at those. The name by itself says that the sender
    has begun to listen."""

    def __init__(self, database: Database) -> None:
        self._database, self.name = database, secrets.token_hex(8)
        # While no other server is known to listen, appends are spared their notifications.
        self.is_alone = False

    def ask_for_turn(self, session: str) -> None:
        if self._database.is_postgres:
            asking = func.pg_notify(CHANNEL, f"{self.name} {_TURN} {session}")
            with self._database.writing() as connection:
                connection.execute(select(asking))

    async def run(self, moved: Hear, turn_asked: Hear) -> None:
        """Runs until it is cancelled, if it can at all. What it misses, the slow poll finds."""
        while self._database.can_listen:
            try:
                async with await self._database.for_listening() as connection:
                    await self._arrive(connection)
                    async for notice in connection.notifies():
                        sender, *told = notice.payload.split(" ")
                        if sender == self.name:
                            continue
                        if not told:
                            self.is_alone = False
                        elif told[0] == _TURN:
                            turn_asked(told[1:])
                        else:
                            moved(told)
            except psycopg.Error as error:
                self.is_alone = False
                log.warning("listener_cut_off", cause=type(error).__name__)
                await asyncio.sleep(1)

    async def _arrive(self, connection: Direct) -> None:
        """Of two that arrive together, each either finds the other's lock or hears its name."""
        await connection.execute(f"LISTEN {CHANNEL}")
        await connection.execute("SELECT pg_advisory_lock_shared(%s)", [_PRESENCE])
        answer = await connection.execute(
            "SELECT pg_try_advisory_xact_lock(%s), pg_notify(%s, %s)",
            [_PRESENCE, CHANNEL, self.name],
        )
        self.is_alone = (await answer.fetchall())[0][0] is True
        # Once more, so that `pg_stat_activity` shows what this connection is for.
        await connection.execute(f"LISTEN {CHANNEL}")


# News: what other servers have appended to some sessions, in one asynchronous query.


# More than this of a session is left for a thread to read.
_MOST_ENTRIES, _LONGEST_BODY = 64, 4_096

_QUERY = f"""
    SELECT CAST(json_agg(json_build_array(s.id, s.hash, s.open_seed, s.secret_seed, (
        SELECT json_agg(json_build_array(
            seq, commit_first, commit_last, encode(log_id, 'hex'), encode(prev, 'hex'), audience,
            encode(commitment, 'hex'), encode(hash, 'hex'), encode(salt, 'hex'),
            CASE WHEN octet_length(body) <= {_LONGEST_BODY} THEN body END) ORDER BY seq)
        FROM events
        WHERE session_id = s.id AND seq > known.seq AND seq <= known.seq + {_MOST_ENTRIES}
    ))) AS text)
    FROM json_to_recordset(CAST(%s AS json)) AS known(id text, seq bigint)
    CROSS JOIN LATERAL (SELECT * FROM sessions WHERE id = known.id OFFSET 0) AS s
"""
_Entry = tuple[int, int, int, str, str, str, str, str, str, str | None]
_read = msgspec.json.Decoder(list[tuple[str, str, str, str, list[_Entry] | None]]).decode


class News(Struct, frozen=True):
    """The entries that lead from a known head to the stored one, and the seeds that wait there."""

    entries: list[Entry]
    pending: Pending


class NewsReader:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._connection: Direct | None = None

    async def read(self, known: dict[str, Head]) -> dict[str, News]:
        """Leaves out a session whose news is long, or does not carry on from what is known."""
        asked = msgspec.json.encode([{"id": key, "seq": head.seq} for key, head in known.items()])
        with store_errors():
            if self._connection is None or self._connection.closed:
                self._connection = await self._database.direct()
            ((text,),) = await (await self._connection.execute(_QUERY, [asked.decode()])).fetchall()
        found = {}
        for session, stored_hash, *seeds, rows in _read(str(text or "[]")):
            entries = [Entry(*row) for row in rows or ()]
            hashes = [known[session].hash, *[each.hash for each in entries]]
            follows = all(
                each.prev == prev and each.body for each, prev in zip(entries, hashes, strict=False)
            )
            if follows and hashes[-1] == stored_hash:
                found[session] = News(entries, Pending(*seeds))
        return found

    async def close(self) -> None:
        if self._connection is not None:
            await self._connection.close()


# Witnesses' answers on their way between servers. The log gets them with the roll or its void.


_A = answers.c


def exchange_answers(
    database: Database, session: str, declared_at: int, ours: dict[int, str]
) -> dict[int, str]:
    """Leaves these, and gives all that have been left for this declaration, by arrival."""
    key = {"session_id": session, "declared_at": declared_at}
    if ours:
        rows = [{**key, "arrival": arrival, "answer": ours[arrival]} for arrival in sorted(ours)]
        with database.writing() as connection:
            old = delete(answers).where(_A.session_id == session, _A.declared_at < declared_at)
            connection.execute(old)
            write_rows(connection, rows_for("upsert", answers, session, rows))
        with database.writing_once() as connection:
            # A purge that came meanwhile has not seen them.
            gone = ~exists().where(sessions.c.id == session)
            connection.execute(delete(answers).where(_A.session_id == session, gone))
    with database.reading() as connection:
        found = connection.execute(select(_A.arrival, _A.answer).filter_by(**key))
        return {row.arrival: row.answer for row in found}
