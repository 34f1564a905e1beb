"""The evenings of a campaign. They are no part of the game, so an undo leaves them."""

from msgspec.structs import replace

from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.model.events import EventLine, PublicEvent
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Evening
from rollbook_domain.kernel.model.values import Name


class EveningBegan(PublicEvent, frozen=True):
    """An evening of play begins, and the one before it is over."""

    number: int
    title: str

    def evolve(self, state: State, line: EventLine) -> State:
        evenings = (*state.table.evenings, Evening(self.number, self.title, line.first))
        return replace(state, table=replace(state.table, evenings=evenings))

    def text(self) -> str:
        return f"Evening {self.number} begins: {self.title}"


class BeginEvening(Command, frozen=True):
    """Starts the next evening of the campaign. They are numbered from 1."""

    gm_only = True
    housekeeping = "alone"
    scope = "table"

    title: Name

    def decide(self, play: Play) -> None:
        play.record(EveningBegan(len(play.state.table.evenings) + 1, self.title))
