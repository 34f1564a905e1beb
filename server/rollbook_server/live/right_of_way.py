"""Keeps a slow server from losing every race for a table that it shares with a fast one.

One that keeps losing asks for a turn, and the others hold that table's commands until it has had
one. No lock is taken, so a server that asks and then dies costs the table a second.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from rollbook_server.scheduling.broadcast import Broadcast
from rollbook_server.scheduling.thread_pools import DECIDING
from rollbook_server.store.database import StoreDown

_LOSSES_TO_ASK = 3
_LONGEST_WAIT_SECONDS = 1.0


class RightOfWay:
    def __init__(self, ask_for_turn: Callable[[], None]) -> None:
        self._ask_for_turn = ask_for_turn
        self._losses_in_a_row = 0
        self._give_way_until = 0.0
        self._passed = Broadcast()

    async def lost(self) -> None:
        self._losses_in_a_row += 1
        if self._losses_in_a_row >= _LOSSES_TO_ASK:
            # Catching up comes next, and reports a database that is away.
            with suppress(StoreDown):
                await DECIDING.run(self._ask_for_turn)

    def won(self) -> None:
        self._losses_in_a_row = 0

    def another_has_asked(self) -> None:
        self._give_way_until = time.monotonic() + _LONGEST_WAIT_SECONDS

    def another_has_appended(self) -> None:
        self._give_way_until = 0.0
        self._passed.send()

    async def give_way(self) -> None:
        """Two that have both asked race on, or each would wait for the other."""
        seconds = self._give_way_until - time.monotonic()
        if seconds > 0 and self._losses_in_a_row < _LOSSES_TO_ASK:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._passed.next().wait(), seconds)
