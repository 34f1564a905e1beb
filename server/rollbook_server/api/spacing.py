"""Spreads out the requests that one table makes at once.

Each costs the server a few milliseconds before its token is even known, so forty together would
hold up every other table.
"""

import asyncio
import re
from collections.abc import Callable
from weakref import WeakValueDictionary

from starlette.types import ASGIApp, Receive, Scope, Send

# While the table has work in a thread, its next request would wait for that anyway.
_GAP_SECONDS, _BUSY_GAP_SECONDS = 0.003, 0.03
_SESSION = re.compile(r"/v1/sessions/([^/]+)/")


class Spaced:
    def __init__(self, app: ASGIApp, is_busy: Callable[[str], bool]) -> None:
        self._app, self._is_busy = app, is_busy
        # One for each method, so that no command waits behind its table's reads.
        self._gates: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if found := _SESSION.match(scope.get("path", "")):
            gate = self._gates.setdefault((found[1], scope.get("method", "")), asyncio.Lock())
            await gate.acquire()
            gap = _BUSY_GAP_SECONDS if self._is_busy(found[1]) else _GAP_SECONDS
            asyncio.get_running_loop().call_later(gap, gate.release)
        await self._app(scope, receive, send)
