"""Light commands of all sessions take their steps on the event loop together.

Running one step for many commands before the next keeps that step's code in the processor's caches,
which saves a fifth of the CPU at full load.
"""

import asyncio
import time
from collections import deque

# No more set off at once, so that the database can store some while the rest are decided.
_LARGEST = 25
# With this many commands in so many seconds, CPU matters more than a few turns of the loop.
_MANY, _LATELY = 20, 0.05


class Convoys:
    """Enter it to join the next convoy, and let the loop turn after each step."""

    def __init__(self) -> None:
        self._waiting: list[asyncio.Future[None]] = []
        self._under_way = 0
        self._came_at = deque([0.0], _MANY)

    def is_worth_joining(self) -> bool:
        """Ask once for each command."""
        self._came_at.append(now := time.monotonic())
        return now - self._came_at[0] < _LATELY

    async def __aenter__(self) -> None:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._set_off, loop)
        self._waiting.append(start := loop.create_future())
        await start
        self._under_way += 1

    async def __aexit__(self, *_: object) -> None:
        self._under_way -= 1

    def _set_off(self, loop: asyncio.AbstractEventLoop) -> None:
        if not self._under_way:
            going, self._waiting = self._waiting[:_LARGEST], self._waiting[_LARGEST:]
            for start in going:
                if not start.cancelled():
                    start.set_result(None)
        if self._waiting:
            loop.call_soon(self._set_off, loop)
