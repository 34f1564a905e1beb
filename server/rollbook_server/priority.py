"""Light commands go before the work in threads.

Python has no priorities. While a thread is busy, the event loop waits for the interpreter after
each system call, and a command makes many. So long work calls `give_way` every so often, which
puts its thread to sleep while a light command is under way.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

# A shorter wait is not worth falling asleep for. A light command is over well within the longer.
_SHORTEST_WAIT, _LONGEST_WAIT = 0.001, 0.02


class _Job(threading.local):
    # How far this lies in the past is how long it may wait. None in a thread that never gives way.
    patient_since: float | None = None


class Priority:
    """Enter it on the event loop, for as long as a light command takes."""

    def __init__(self) -> None:
        self._under_way = 0
        self._all_done = threading.Event()
        self._job = _Job()

    def __enter__(self) -> None:
        if not self._under_way:
            self._all_done.clear()
        self._under_way += 1

    def __exit__(self, *_: object) -> None:
        # Its frames are not sent until the loop next turns.
        asyncio.get_running_loop().call_soon(self._leave)

    def _leave(self) -> None:
        self._under_way -= 1
        if not self._under_way:
            self._all_done.set()

    def in_background(self, job: Callable[[], Result]) -> Result:
        """Runs a job that gives way. It waits no longer than it has worked, so that a server which
        always has a command under way still gets it done."""
        self._job.patient_since = time.monotonic()
        try:
            return job()
        finally:
            self._job.patient_since = None

    def give_way(self) -> None:
        if self._under_way and (since := self._job.patient_since) is not None:
            started = time.monotonic()
            if (patience := min(started - since, _LONGEST_WAIT)) >= _SHORTEST_WAIT:
                self._all_done.wait(patience)
                now = time.monotonic()
                self._job.patient_since = now - max(0, patience - (now - started))


PRIORITY = Priority()
give_way = PRIORITY.give_way
