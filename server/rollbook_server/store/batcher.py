"""Group commit: the appends of all sessions that are waiting share one transaction."""

import asyncio

from rollbook_server.store.append import Append, Writer
from rollbook_server.store.append_postgres import PostgresWriter
from rollbook_server.store.append_sqlite import SqliteWriter
from rollbook_server.store.database import Database, StoreDown
from rollbook_server.store.listener import Listener
from rollbook_server.telemetry import BATCH_SIZE

# That many session ids fit in one notification.
LARGEST_BATCH = 200
_LARGE_BYTES = 2**15
# A batch this large shows that CPU is short.
_BUSY = 8
_TURNS = 2

Waiting = tuple[Append, asyncio.Future[bool]]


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

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._waiting: list[Waiting] = []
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
            batch: dict[str, Waiting] = {}
            later: list[Waiting] = []
            for waiting in self._waiting:
                if len(batch) < LARGEST_BATCH and waiting[0].session not in batch:
                    batch[waiting[0].session] = waiting
                else:
                    later.append(waiting)
            self._waiting = later
            await self._commit(list(batch.values()))
            if len(batch) >= _BUSY:
                await _gather()
        self._writing = None

    async def _commit(self, batch: list[Waiting]) -> None:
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
        self._small, self._large = (AppendBatcher(writer_for(database, listener)) for _ in range(2))

    def append(self, append: Append) -> asyncio.Future[bool]:
        return (self._large if append.weight > _LARGE_BYTES else self._small).append(append)

    async def close(self) -> None:
        await self._small.close()
        await self._large.close()
