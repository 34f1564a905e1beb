"""Spreads out the requests that one table makes at once.

Each costs the event loop about a millisecond before its token is even known, so forty together
would hold up every other table.
"""

import asyncio
import re

from starlette.types import ASGIApp, Receive, Scope, Send

_GAP_SECONDS = 0.004
_SESSION = re.compile(r"/v1/sessions/([^/]+)/")


class Spaced:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        # For each session with requests just now: when the next may start.
        self._free_at: dict[str, float] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if found := _SESSION.match(scope.get("path", "")):
            loop, session = asyncio.get_running_loop(), found[1]
            wait = max(0, self._free_at.get(session, 0) - loop.time())
            self._free_at[session] = free_at = loop.time() + wait + _GAP_SECONDS
            loop.call_at(free_at, self._forget, session, free_at)
            await asyncio.sleep(wait)
        await self._app(scope, receive, send)

    def _forget(self, session: str, free_at: float) -> None:
        if self._free_at.get(session) == free_at:
            del self._free_at[session]
