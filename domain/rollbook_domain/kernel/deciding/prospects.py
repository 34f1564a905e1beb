"""How a way that a command can go looks to whoever gives it."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from rollbook_domain.kernel.model.events import GameEvent
from rollbook_domain.kernel.model.game import Game

Tone = Literal["good", "even", "bad"]


class Prospect(Struct, frozen=True):
    """A few words for the result, and whether the giver would be glad of it."""

    text: str
    tone: Tone


# Takes the game before a command, and the events of one way of going that its giver may read.
Prospecting = Callable[[Game, Sequence[GameEvent]], Prospect | None]
