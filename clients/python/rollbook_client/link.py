"""A socket that is dialled again whenever it closes or falls silent."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from rollbook_client.backoff import backoff
from rollbook_client.tls import ssl_context
from rollbook_client.values import Json, Timing

PING = json.dumps({"op": "ping"})


class OutOfStep(Exception):
    """Raised for a frame that does not fit. Resuming brings a fresh state and what was missed."""


class Link:
    def __init__(self, url: str, timing: Timing) -> None:
        self._url, self._timing = url, timing
        self._socket: ClientConnection | None = None
        self.trouble = "no answer"
        self.works()

    def works(self) -> None:
        """This socket has proved itself, so the next wait is a short one again."""
        self._waits = backoff(self._timing.first_retry, self._timing.longest_retry)

    async def send(self, text: str) -> None:
        """A frame that cannot be sent is lost with its socket, which `run` reports."""
        if self._socket:
            with suppress(ConnectionClosed):
                await self._socket.send(text)

    async def run(
        self,
        hello: Callable[[], Json],
        received: Callable[[Json], None],
        lost: Callable[[int | None], None],
    ) -> None:
        """Until it is cancelled, or a callback raises."""
        while True:
            code = None
            try:
                await self._converse(hello, received)
            except ConnectionClosed as closed:
                self.trouble, code = str(closed), closed.rcvd.code if closed.rcvd else None
            except (OSError, EOFError, WebSocketException, OutOfStep) as error:
                self.trouble = str(error) or "no answer"
            lost(code)
            await asyncio.sleep(next(self._waits))

    async def _converse(self, hello: Callable[[], Json], received: Callable[[Json], None]) -> None:
        patience = 2 * self._timing.ping
        ssl = ssl_context() if self._url.startswith("wss:") else None
        # A welcome holds the whole state, which has no set size.
        socket = await connect(
            self._url, ssl=ssl, max_size=None, ping_interval=None, open_timeout=patience
        )
        self._socket = socket
        try:
            await socket.send(json.dumps(hello()))
            while True:
                frame = _parsed(await self._next(socket))
                received(frame)
                if frame.get("op") == "welcome":
                    # The server answers this only when it has sent every update that was missed.
                    await socket.send(PING)
        finally:
            self._socket = None
            # A goodbye would wait on a server that may be dead.
            socket.transport.abort()

    async def _next(self, socket: ClientConnection) -> str | bytes:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._timing.ping):
                return await socket.recv()
        async with asyncio.timeout(self._timing.ping):
            await socket.send(PING)
            return await socket.recv()


def _parsed(text: str | bytes) -> Json:
    try:
        frame = json.loads(text)
    except ValueError:
        return {}
    return frame if isinstance(frame, dict) else {}
