"""Light commands of all sessions take their steps on the event loop together.

Running one step for many commands before the next keeps that step's code in the processor's caches,
which saves CPU at full load.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Generator
from typing import Any, TypeVar

from msgspec import Struct

Result = TypeVar("Result")
# Work that waits for nothing. Each `yield` only marks the end of a step.
Steps = Generator[None, None, Result]

# No more set off at once, so that the database can store some while the rest are decided.
_LARGEST = 25
# With this many commands in so many seconds, CPU matters more than two turns of the loop.
_MANY, _LATELY = 20, 0.05


def alone(steps: Steps[Result]) -> Result:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: Result = end.value
        return result


class _Traveller(Struct):
    steps: Steps[Any]
    took: Callable[[float], None]
    done: asyncio.Future[Any]
    seconds: float = 0

    def step(self) -> bool:
        """Whether there are more."""
        started = time.monotonic()
        try:
            next(self.steps)
        except StopIteration as end:
            self.done.set_result(end.value)
        except Exception as error:
            self.done.set_exception(error)
        else:
            self.seconds += time.monotonic() - started
            return True
        self.took(self.seconds + time.monotonic() - started)
        return False


class Convoys:
    def __init__(self) -> None:
        self._waiting: list[_Traveller] = []
        self._came_at = deque([0.0], _MANY)

    def is_worth_joining(self) -> bool:
        """Ask once for each command."""
        self._came_at.append(now := time.monotonic())
        return now - self._came_at[0] < _LATELY

    def join(self, steps: Steps[Result], took: Callable[[float], None]) -> asyncio.Future[Result]:
        """`took` is told the seconds that these steps took."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._set_off, loop)
        self._waiting.append(traveller := _Traveller(steps, took, loop.create_future()))
        return traveller.done

    def _set_off(self, loop: asyncio.AbstractEventLoop) -> None:
        going = [each for each in self._waiting[:_LARGEST] if not each.done.cancelled()]
        del self._waiting[:_LARGEST]
        while going:
            going = [*filter(_Traveller.step, going)]
        if self._waiting:
            loop.call_soon(self._set_off, loop)
