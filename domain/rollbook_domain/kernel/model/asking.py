"""The events that ask. Where one stands in the log tells its question from any that looks alike."""

from typing import Any

from msgspec.structs import replace

from rollbook_domain.kernel.model.audience import EVERYONE, admits
from rollbook_domain.kernel.model.events import GameEvent, Line
from rollbook_domain.kernel.model.state import Asked, State
from rollbook_domain.kernel.model.table import Member


class Asking(GameEvent, frozen=True):
    """For those who may read such an event, each question of its aggregate is a new one."""

    def asks(self, before: Any, /) -> bool:
        """Takes its aggregate's state, of which it may use only what its readers can see."""
        return True

    def evolve(self, state: State, line: Line) -> State:
        after, aggregate = super().evolve(state, line), self.aggregate
        retold = line.first <= state.timeline.retold_until
        if retold or aggregate is None or not self.asks(state.game.read(aggregate)):
            return after
        kept = [
            each
            for each in after.timeline.asked
            if each.aggregate != aggregate.key or line.audience not in (EVERYONE, each.audience)
        ]
        asked = (*kept, Asked(aggregate.key, line.audience, line.first))
        return replace(after, timeline=replace(after.timeline, asked=asked))


def asked_at(state: State, aggregate: str, viewer: Member) -> int:
    """Where it last asked, as far as this member knows."""
    for each in reversed(state.timeline.asked):
        if each.aggregate == aggregate and admits(each.audience, viewer):
            return each.first
    return 0
