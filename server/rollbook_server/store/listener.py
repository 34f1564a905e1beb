"""Hears of other servers' appends. It only wakes: what was appended is always read from the log."""

import asyncio
from collections.abc import Callable

import psycopg

from rollbook_server.store.append_postgres import CHANNEL
from rollbook_server.store.database import Database
from rollbook_server.telemetry import log


async def listen(database: Database, server: str, wake: Callable[[list[str]], object]) -> None:
    """Runs until it is cancelled, if it can at all. What it misses, the slow poll finds."""
    while database.can_listen:
        try:
            async with await database.for_listening() as connection:
                await connection.execute(f"LISTEN {CHANNEL}")
                async for notice in connection.notifies():
                    sender, _, sessions = notice.payload.partition(" ")
                    if sender != server:
                        wake(sessions.split())
        except psycopg.Error as error:
            log.warning("listener_cut_off", cause=type(error).__name__)
            await asyncio.sleep(1)
