"""What happens to a mind. Each event carries its outcome, so that folding it decides nothing."""

from typing import Literal

from msgspec.structs import replace

from rollbook_domain.pack import GameEvent
from rollbook_sanity.minds import MINDS, Mind, Minds


class MindEvent(GameEvent, frozen=True):
    aggregate = MINDS

    character: str
    name: str

    def edit(self, mind: Mind) -> Mind:
        return mind

    def apply_to(self, minds: Minds) -> Minds:
        # A player's own replay may lack the event that made the mind.
        mind = minds.get(self.character, Mind(0, 0))
        return {**minds, self.character: self.edit(mind)}


class SanitySet(MindEvent, frozen=True):
    """A mind as it now stands."""

    sanity: int
    most: int

    def edit(self, mind: Mind) -> Mind:
        return replace(mind, sanity=self.sanity, most=self.most)

    def text(self) -> str:
        return f"{self.name} has {self.sanity} of {self.most} sanity."


class SanityLost(MindEvent, frozen=True):
    """A character loses sanity. `sanity` is what is left."""

    amount: int
    sanity: int

    def edit(self, mind: Mind) -> Mind:
        return replace(mind, sanity=self.sanity)

    def timeline_mark(self) -> Literal["milestone"] | None:
        """The moment at which a mind breaks."""
        return "milestone" if self.amount and not self.sanity else None

    def text(self) -> str:
        return f"{self.name} loses {self.amount} sanity, and has {self.sanity} left."


class Haunted(MindEvent, frozen=True):
    """What haunts a character: for the GM alone, until it is `told`."""

    haunting: str
    told: bool

    def edit(self, mind: Mind) -> Mind:
        return replace(mind, haunting=self.haunting, told=self.told)

    def shows(self) -> bool:
        return self.told

    def text(self) -> str:
        return f"{self.name} is {'' if self.told else 'secretly '}haunted: {self.haunting}"


class MindForgotten(MindEvent, frozen=True):
    """A mind leaves the game with its character."""

    def apply_to(self, minds: Minds) -> Minds:
        return {key: mind for key, mind in minds.items() if key != self.character}

    def text(self) -> str:
        return f"{self.name}’s mind is at rest."


class HorrorFaced(GameEvent, frozen=True):
    """How a character stood up to a horror."""

    character: str
    name: str
    outcome: Literal["steady", "shaken"]

    def text(self) -> str:
        return f"{self.name} faces the horror, and is {self.outcome}."
