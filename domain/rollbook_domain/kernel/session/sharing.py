"""Letting the players have the whole log, which an import and an audit need."""

from msgspec.structs import replace

from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.model.events import EventLine, PublicEvent
from rollbook_domain.kernel.model.game import Game
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.session.members import require_no_secret_hands


class LogShared(PublicEvent, frozen=True):
    """The players may export the log as far as this commit, with nothing sealed."""

    def evolve(self, state: State, line: EventLine) -> State:
        return replace(state, table=replace(state.table, shared=line.first))

    def text(self) -> str:
        return "The players may now save the whole log up to here, with all its secrets."


class ShareLog(Command, frozen=True):
    """Lets every player export the log up to here with nothing sealed: whispers, secret rolls and
    all that is hidden. No undo takes it back, and it is refused while hands are secret."""

    gm_only = True
    housekeeping = "agreed"
    scope = "table"

    def decide(self, play: Play) -> None:
        require_no_secret_hands(play, "The log cannot be shared")
        play.record(LogShared())

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return member.role == "player"
