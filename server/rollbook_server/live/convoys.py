"""Light commands of all sessions take their steps on the event loop together.

Running one step for many commands before the next keeps that step's code in the processor's caches,
which saves a fifth of the CPU at full load. A lone command waits for nothing.
"""

import asyncio

# No more set off at once, so that the database can store some while the rest are decided.
_LARGEST = 25


class Convoys:
    """Enter it to join the next convoy, and let the loop turn after each step."""

    def __init__(self) -> None:
        self._waiting: list[asyncio.Future[None]] = []
        self._under_way = 0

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
