"""Where a session's commands are decided: on the event loop if they are light, or in a thread."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Protocol, TypeVar, TypeVarTuple

from rollbook_domain.kernel.deciding.envelope import Order
from rollbook_server.live.convoys import Convoys
from rollbook_server.live.workers import Lane

Given = TypeVarTuple("Given")
Result = TypeVar("Result")

# Past any of these, a command may take long enough for other tables to notice.
_LONG_COMMAND, _MANY_REPEATS, _MANY_SOCKETS = 2_048, 20, 32
_SLOW_SECONDS = 0.005
_REMEMBERED_SECONDS = 60
_CONVOYS = Convoys()


class Runner(Protocol):
    def __call__(
        self, step: Callable[[*Given], Result], /, *given: *Given
    ) -> Awaitable[Result]: ...


class Effort:
    """No rule says what it will cost, so a session that has been slow is taken to stay so."""

    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._slow_until = self._timed_until = 0.0

    def note(self, seconds: float) -> None:
        if seconds > _SLOW_SECONDS:
            self._slow_until = time.monotonic() + _REMEMBERED_SECONDS

    def is_heavy(self, sockets: int) -> bool:
        return sockets > _MANY_SOCKETS or time.monotonic() < self._slow_until

    @asynccontextmanager
    async def runner(self, order: Order, sockets: int) -> AsyncIterator[Runner]:
        """What to run each step of this command with."""
        command = order.command
        if (
            command.reads_past
            or len(order.sent) > _LONG_COMMAND
            or command.repeats() > _MANY_REPEATS
            or self.is_heavy(sockets)
        ):
            yield self._in_a_thread
        elif _CONVOYS.is_worth_joining():
            async with _CONVOYS:
                yield self._in_convoy
        else:
            yield self._on_the_loop

    async def _in_convoy(self, step: Callable[[*Given], Result], /, *given: *Given) -> Result:
        result = await self._on_the_loop(step, *given)
        await asyncio.sleep(0)
        return result

    async def _on_the_loop(self, step: Callable[[*Given], Result], /, *given: *Given) -> Result:
        started = time.monotonic()
        try:
            return self._timed(step, *given) if started < self._timed_until else step(*given)
        finally:
            # The machine may be to blame. CPU time will tell, but is too dear to read always.
            if time.monotonic() - started > _SLOW_SECONDS:
                self._timed_until = started + _REMEMBERED_SECONDS

    async def _in_a_thread(self, step: Callable[[*Given], Result], /, *given: *Given) -> Result:
        return await self._lane.decide(lambda: self._timed(step, *given))

    def _timed(self, step: Callable[[*Given], Result], /, *given: *Given) -> Result:
        started = time.thread_time()
        try:
            return step(*given)
        finally:
            self.note(time.thread_time() - started)
