"""An aggregate: one part of the game, with its own state, events and view, and the moves and
questions that it puts to members."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from types import GenericAlias
from typing import Any, Generic, TypeVar, get_type_hints

from msgspec import UNSET, UnsetType

from rollbook_domain.kernel.model.errors import PackError
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.values import Value

S = TypeVar("S")
Item = TypeVar("Item")


# What a member may do now, so that a client can draw its buttons with no knowledge of rules.


class Move(Value, frozen=True):
    """A legal command. Send `type` with `args`, plus one value for each key of `choose`."""

    type: str
    label: str
    args: dict[str, Any]
    choose: dict[str, tuple[str | int, ...]] = {}


class Question(Value, frozen=True):
    """Something that the game waits for a member to answer, as a pack puts it.

    `commands` are the types that answer it, and `args` what such a command must say if it has that
    argument. `about` holds whatever else makes it this question and no other. `yours` is false
    for a member who merely may answer, as a GM may for a player.
    """

    text: str
    commands: tuple[str, ...]
    args: dict[str, Any] = {}
    about: object = None
    yours: bool = True


class OpenQuestion(Value, frozen=True):
    """Send `id` as a command's `question`, and the command is refused once this has passed.

    It is answered by one of `commands`, with those of `args` that the command takes. `yours` says
    that the table waits for this member, who does not merely stand in for another.
    """

    id: str
    text: str
    commands: tuple[str, ...]
    args: dict[str, Any]
    yours: bool


class Actions(Value, frozen=True):
    # The command types that are worth offering.
    commands: tuple[str, ...]
    # For each character that this member plays, the command types that it can be the actor of.
    characters: dict[str, tuple[str, ...]]
    # The answers that the game is waiting for.
    moves: tuple[Move, ...]
    # What those, and the end of a turn, are answers to. Left out while none is open.
    questions: tuple[OpenQuestion, ...] | UnsetType = UNSET


# Aggregates.


def public(state: S, viewer: Member, *_: object) -> S:
    """The view of an aggregate that holds no secret."""
    return state


def unseen(*_: object) -> UnsetType:
    """The view of an aggregate that only the rules read. It is no part of what members get."""
    return UNSET


# Members to whom it gives equal values get equal views and moves.
Lens = Callable[[Member], Hashable]


class NamedPart:
    """Something that a pack declares by name."""

    def __init__(self, name: str) -> None:
        # `key` is its name in JSON, and `field` in Python. An added pack prefixes both.
        self.name = self.key = self.field = name

    def prefix(self, pack: str) -> None:
        self.key, self.field = f"{pack}.{self.name}", f"{pack}__{self.name}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.key}>"


class Aggregate(NamedPart, Generic[S]):
    """Its state is a value of the type `shape`, which only its own events replace.

    Each of the three functions takes the state, a member, and then the states of `reads`:
    `view` gives what that member may see, `as_known` the state with a stand-in for each secret
    (a preview is decided on that), and `moves` the answers that it awaits from them. `questions`
    takes the same, and gives what those answer. It is not called while the state is None or empty.

    `lens` takes the same states, and says which members see alike, so that a view is made once for
    all of them. Without it, each member's is made by itself.

    With `by_rules`, `view` and `questions` are given the `TableRules` last.

    Raise `version` when an event's `apply_to` changes, so that old snapshots are made again.
    """

    def __init__(
        self,
        name: str,
        shape: object,
        *,
        initial: S,
        view: Callable[..., object],
        as_known: Callable[..., S] | None = None,
        moves: Callable[..., Iterable[Move]] | None = None,
        reads: Sequence["Aggregate[Any]"] = (),
        lens: Callable[..., Lens] | None = None,
        version: int = 1,
        questions: Callable[..., Iterable[Question]] | None = None,
        by_rules: bool = False,
    ) -> None:
        if as_known is None and view is not public:
            raise PackError(
                f"The aggregate {name!r} has a view of its own, so it needs `as_known` too, or a "
                "preview could tell its secrets. If no odds or refusal hangs on them, give "
                "`as_known=public`."
            )
        super().__init__(name)
        self.shape, self.initial, self.version = shape, initial, version
        self.view, self.moves, self.reads = view, moves, tuple(reads)
        self.questions, self.by_rules = questions, by_rules
        self.lens = lens or (_all_alike if view is public and not moves else _each_alone)
        self.as_known: Callable[..., S] = as_known or public

    @property
    def view_shape(self) -> object:
        """The type that the schemas give for its view."""
        return self.shape if self.view is public else _returned_by(self.view)


class KeyedAggregate(Aggregate[dict[str, Item]]):
    """Many items by id, each seen by itself, so that a command costs only those that it changes.

    `access` says how much of an item a member may see (None for nothing), by the member's id and
    role alone, and `item_view` shows it that far. `outline` is the part of an item that packs
    which skim it depend on. An item that is not `secret` looks the same to everyone.
    """

    def __init__(
        self,
        name: str,
        item: type[Item],
        *,
        access: Callable[[Item, Member], Hashable | None],
        item_view: Callable[..., object],
        as_known: Callable[[dict[str, Item], Member], dict[str, Item]],
        outline: Callable[[Item], object] = lambda item: item,
        secret: Callable[[Item], bool] = lambda _: True,
        version: int = 1,
        by_rules: bool = False,
    ) -> None:
        shape = GenericAlias(dict, (str, item))
        super().__init__(
            name,
            shape,
            initial={},
            view=self._all,
            as_known=as_known,
            version=version,
            by_rules=by_rules,
        )
        self.access, self.item_view, self.outline = access, item_view, outline
        self.secret = secret

    @property
    def view_shape(self) -> object:
        return GenericAlias(dict, (str, _returned_by(self.item_view)))

    def seen(self, item: Item | None, viewer: Member, rules: object = None) -> object:
        """UNSET for an item that is not there, or not to this member."""
        how = None if item is None else self.access(item, viewer)
        if how is None:
            return UNSET
        return self.item_view(item, how, rules) if self.by_rules else self.item_view(item, how)

    def _all(
        self, items: dict[str, Item], viewer: Member, rules: object = None
    ) -> dict[str, object]:
        return {
            key: seen
            for key, item in items.items()
            if (seen := self.seen(item, viewer, rules)) is not UNSET
        }


def _all_alike(*_: object) -> Lens:
    return lambda member: None


def _each_alone(*_: object) -> Lens:
    return lambda member: member.id


def _returned_by(function: Callable[..., object]) -> object:
    return get_type_hints(function, include_extras=True).get("return", Any)
