"""Notes and bookmarks in the log. Neither is part of the game, so an undo leaves them."""

from msgspec.structs import replace

from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.model.audience import EVERYONE, gm_and
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import Event, EventLine, PublicEvent
from rollbook_domain.kernel.model.past import check_position
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.text import spelled
from rollbook_domain.kernel.model.values import MemberId, Name, Note, Position
from rollbook_domain.kernel.session.members import seat


class NoteAdded(Event, frozen=True):
    """A note to everyone, or a whisper to the members named and the GM."""

    by: str
    note: str
    whispered_to: tuple[str, ...] | None

    def text(self) -> str:
        if self.whispered_to is None:
            return f"{self.by} notes: {self.note}"
        if self.whispered_to in ((), (self.by,)):
            return f"{self.by} notes, for the GM’s eyes only: {self.note}"
        return f"{self.by} whispers to {', '.join(self.whispered_to)}: {self.note}"


class AddNote(Command, frozen=True):
    """Writes a note in the log. With `to` it is a whisper, which the GM can always read."""

    scope = "table"

    text: Note
    to: tuple[MemberId, ...] | None = None

    def decide(self, play: Play) -> None:
        if self.to is None:
            play.record(NoteAdded(play.actor.name, self.text, None), EVERYONE)
            return
        names = tuple([seat(play, member).name for member in dict.fromkeys(self.to)])
        play.record(NoteAdded(play.actor.name, self.text, names), gm_and([play.actor.id, *self.to]))


class BookmarkSet(PublicEvent, frozen=True):
    """A position gets a name. With no position, the name is removed."""

    name: str
    at: int | None

    def evolve(self, state: State, line: EventLine) -> State:
        bookmarks = {name: at for name, at in state.table.bookmarks.items() if name != self.name}
        if self.at is not None:
            bookmarks[self.name] = self.at
        return replace(state, table=replace(state.table, bookmarks=bookmarks))

    def text(self) -> str:
        if self.at is None:
            return f"The bookmark “{self.name}” is removed."
        return f"Line {self.at} is bookmarked as “{self.name}”."


class AddBookmark(Command, frozen=True):
    """Names a position in the log, the present one by default. A name in use is moved."""

    gm_only = True
    housekeeping = "alone"
    scope = "table"

    name: Name
    at: Position | None = None

    def decide(self, play: Play) -> None:
        at = play.before if self.at is None else self.at
        check_position(at, play.before)
        play.record(BookmarkSet(spelled(self.name, play.state.table.bookmarks), at))


class RemoveBookmark(Command, frozen=True):
    """Removes a bookmark."""

    gm_only = True
    housekeeping = "alone"
    scope = "table"

    name: Name

    def decide(self, play: Play) -> None:
        name = spelled(self.name, play.state.table.bookmarks)
        if name not in play.state.table.bookmarks:
            raise Refusal("no_such_bookmark", f"There is no bookmark {self.name!r}.")
        play.record(BookmarkSet(name, None))
