"""Notes and bookmarks in the log. Neither is part of the game, so an undo leaves them."""

from typing import Annotated

from msgspec.structs import replace

from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.model.audience import EVERYONE, admits, gm_and
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import Event, EventLine, PublicEvent
from rollbook_domain.kernel.model.past import check_position
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.text import listed, spelled
from rollbook_domain.kernel.model.values import Id, MemberId, Name, Note, Position, id_of
from rollbook_domain.kernel.session.members import seat
from rollbook_domain.kernel.session.roll_dice import ROLLER


class NoteAdded(Event, frozen=True):
    """A note to everyone, or a whisper to the members named and the GM. If it is spoken as a
    `character`, that one's `name` is given, and whether it is `hidden`."""

    by: str
    note: str
    whispered_to: tuple[str, ...] | None
    character: str | None = None
    name: str | None = None
    hidden: bool = False

    def text(self) -> str:
        who, says = (f"{self.name} ({self.by})", "says") if self.character else (self.by, "notes")
        if self.whispered_to is None:
            return f"{who} {says}{', unheard while hidden' if self.hidden else ''}: {self.note}"
        if self.whispered_to in ((), (self.by,)):
            return f"{who} {says}, for the GM’s eyes only: {self.note}"
        return f"{who} whispers to {', '.join(self.whispered_to)}: {self.note}"


class AddNote(Command, frozen=True):
    """Writes a note in the log. With `to` it is a whisper, which the GM can always read. With
    a `character` that the giver plays, it is spoken in character. Only those who know of a hidden
    one hear it."""

    scope = "table"

    text: Note
    to: tuple[MemberId, ...] | None = None
    character: Annotated[Id, id_of("character")] | None = None

    def decide(self, play: Play) -> None:
        hearers = [seat(play, member) for member in dict.fromkeys(self.to or ())]
        names = None if self.to is None else tuple([each.name for each in hearers])
        note, known_to = NoteAdded(play.actor.name, self.text, names), EVERYONE
        if self.character:
            speaker = play.supplied(ROLLER)(play, self.character)
            name, known_to = speaker.name, speaker.known_to
            note = replace(note, character=self.character, name=name, hidden=known_to != EVERYONE)
        if strangers := [each.name for each in hearers if not admits(known_to, each)]:
            raise Refusal(
                "speaker_hidden",
                f"{note.name} is hidden from {listed(strangers)}. Leave out `character`.",
            )
        play.record(note, known_to if self.to is None else gm_and([play.actor.id, *self.to]))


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
