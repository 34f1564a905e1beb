"""What an event is: the base classes, and an event in its place in the log."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.kernel.model.aggregates import Aggregate
from rollbook_domain.kernel.model.audience import EVERYONE, GM_ONLY, Audience, admits
from rollbook_domain.kernel.model.game import Game
from rollbook_domain.kernel.model.state import Asked, State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.values import Stored

TimelineMark = Literal["fight", "fight_over", "milestone", "correction"]

_NAMING = ("character", "attacker", "caster", "target")


class Event(Stored, frozen=True):
    """A fact. It records an outcome, so `evolve` never rolls, validates or fails.

    It carries the names that its `text` needs, so the text can give away nothing that the
    event does not. A class with no `text` of its own is only a base, and is never stored.
    """

    # The class's name, unless the class gives another: a renamed class keeps its old one.
    stored_as: ClassVar[str] = "Event"
    version: ClassVar[int] = 1
    # Its heading in the reference, if that is not the name of its folder or its pack.
    listed_under: ClassVar[str | None] = None

    def __init_subclass__(cls) -> None:
        cls.stored_as = cls.__dict__.get("stored_as", cls.__name__)

    @classmethod
    def upcast(cls, data: dict[str, Any], version: int) -> dict[str, Any]:
        """Turns the data of `version` into that of the next. Stored bytes are never rewritten."""
        raise LookupError(f"{cls.stored_as} has no version {version}")

    def audience(self, state: State) -> Audience:
        """Who may read it, given the state just before it. Sealed until it says otherwise."""
        return GM_ONLY

    def evolve(self, state: State, line: "EventLine") -> State:
        return state

    def undoable(self) -> bool:
        """Whether an undo that covers its position puts it out of effect."""
        return False

    def text(self) -> str:
        """One line that a player would read aloud."""
        raise NotImplementedError

    def worth_telling(self, following: "Event | None") -> bool:
        """Whether the story has it, given the next event of its command that the reader may see."""
        return True

    def characters_named(self) -> Sequence[str]:
        """The ids by which a search of the story finds it. By default, those in its fields
        `character`, `attacker`, `caster` and `target`."""
        return [named for field in _NAMING if isinstance(named := getattr(self, field, None), str)]

    def names_by_id(self) -> Mapping[str, str]:
        """The names that it gives, by id, for the words of an undo or a correction. By default
        `target_name` is that of `target`, and so on, and `name` is that of its `character`,
        `attacker` or `caster`."""
        pairs = [(field, "name") for field in _NAMING[:3]]
        pairs += [(field, f"{field}_name") for field in self.__struct_fields__]
        found = [(getattr(self, key, None), getattr(self, name, None)) for key, name in pairs]
        return {key: name for key, name in found if isinstance(key, str) and isinstance(name, str)}

    def damage_dealer(self) -> tuple[str, str | None] | None:
        """The id and the name of whoever deals the damage that follows it in its command. By
        default its `attacker` or `caster`, with its `attacker_name` or `name`."""
        dealer = getattr(self, "attacker", None) or getattr(self, "caster", None)
        if not isinstance(dealer, str):
            return None
        return dealer, getattr(self, "attacker_name", getattr(self, "name", None))

    def main_character(self) -> str | None:
        """The id of the character that it is about, by which OpenSecrets tells who took part. By
        default its `character`."""
        named = getattr(self, "character", None)
        return named if isinstance(named, str) else None

    def stated_outcome(self) -> str | None:
        """How its command came out, which a preview gives the odds of. By default its `outcome`."""
        return getattr(self, "outcome", None)

    def outcome_target(self) -> str | None:
        """Whom that outcome is for, where a command has several. By default its `target`."""
        named = getattr(self, "target", None)
        return named if isinstance(named, str) else None

    def timeline_mark(self) -> TimelineMark | None:
        """What it marks on a timeline, if anything."""
        return None


class PublicEvent(Event, frozen=True):
    def audience(self, state: State) -> Audience:
        return EVERYONE


class GameEvent(Event, frozen=True):
    """An event that an undo takes back. It belongs to the `aggregate` that it changes, if any."""

    aggregate: ClassVar[Aggregate[Any] | None] = None

    def apply_to(self, state: Any, /) -> Any:
        """Takes its aggregate's state, and gives the next.

        It also runs on one member's export, where sealed events are missing. So it must do
        nothing, rather than fail, where what it names is not there.
        """
        return state

    def implies(self) -> Sequence["GameEvent"]:
        """Events of other aggregates that follow from this one. They are folded, not stored."""
        return ()

    def shows(self) -> bool:
        """Whether it shows the table something that was secret, such as a card."""
        return False

    def opened_for(self) -> Sequence[str]:
        """The characters whose damage, healing or edit it is, if OpenSecrets is to open it."""
        return ()

    def makes(self) -> Sequence[tuple[str, str]]:
        """The kind and id of each thing that it makes, if that id may have been another's."""
        return ()

    def foretold(self) -> str | None:
        """What a preview says if it follows however the dice fall, though its numbers do not."""
        return None

    def apply(self, game: Game) -> Game:
        """The kernel's part of the fold: it hands each aggregate its own state, and no other."""
        if (aggregate := self.aggregate) is not None:
            old = game.read(aggregate)
            if (new := self.apply_to(old)) is not old:
                game = game.holding(aggregate, new)
        for implied in self.implies():
            game = implied.apply(game)
        return game

    def evolve(self, state: State, line: "EventLine") -> State:
        if (game := self.apply(state.game)) is not state.game:
            state = replace(state, game=game)
        return mark_seen(state) if self.shows() else state

    def undoable(self) -> bool:
        return True


class PublicGameEvent(GameEvent, frozen=True):
    def audience(self, state: State) -> Audience:
        return EVERYONE


def mark_seen(state: State) -> State:
    """The last command has rolled or shown something, so only a GM may now undo it."""
    latest = state.timeline.latest
    if latest is None or not latest.harmless:
        return state
    return replace(state, timeline=replace(state.timeline, latest=replace(latest, harmless=False)))


class EventLine(Struct, gc=False):
    """An event in its place: its position, the start of its commit, and whose command it was."""

    seq: int
    first: int
    member: str
    command: str
    audience: Audience
    event: Event


class Asking(GameEvent, frozen=True):
    """For those who may read such an event, each question of its aggregate is a new one.
    Where the event stands in the log tells its question from any that looks alike."""

    def asks(self, before: Any, /) -> bool:
        """Takes its aggregate's state, of which it may use only what its readers can see."""
        return True

    def evolve(self, state: State, line: EventLine) -> State:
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
