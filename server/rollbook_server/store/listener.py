"""Hears of other servers' appends. It only wakes: what was appended is always read from the log."""

import asyncio
import secrets
from collections.abc import Callable

import psycopg

from rollbook_server.store.database import Database, Direct
from rollbook_server.telemetry import log

CHANNEL = "rollbook"
# Every listener holds this advisory lock shared, so one that can also take it whole is alone.
_PRESENCE = int.from_bytes(b"listener")


class Listener:
    """A notification is its sender's `name`, and then a space and the sessions that have moved.
    The name by itself says that the sender has begun to listen."""

    def __init__(self, database: Database) -> None:
        self._database, self.name = database, secrets.token_hex(8)
        # While no other server is known to listen, appends are spared their notifications.
        self.is_alone = False

    async def run(self, wake: Callable[[list[str]], object]) -> None:
        """Runs until it is cancelled, if it can at all. What it misses, the slow poll finds."""
        while self._database.can_listen:
            try:
                async with await self._database.for_listening() as connection:
                    await self._arrive(connection)
                    async for notice in connection.notifies():
                        sender, space, sessions = notice.payload.partition(" ")
                        if sender != self.name and space:
                            wake(sessions.split())
                        elif sender != self.name:
                            self.is_alone = False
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
