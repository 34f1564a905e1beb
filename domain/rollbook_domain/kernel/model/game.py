"""The game: the state of every aggregate, and the options. This is what an undo takes back."""

from collections.abc import Callable
from typing import Any, Generic, Literal, Self, TypeVar

from msgspec import UNSET, UnsetType
from msgspec.structs import astuple, replace

from rollbook_domain.kernel.model.aggregates import Aggregate, NamedPart
from rollbook_domain.kernel.model.errors import PackError
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.values import Stored, Value

S = TypeVar("S")

EnteredDice = Literal["never", "gm", "anyone"]
Witnesses = Literal["off", "when_present", "required"]


class Option(NamedPart, Generic[S]):
    """A choice among the rules, which the GM makes with SetOptions. One that `guards_table` says
    who is trusted with what, so no undo, redo or correction changes it. `at_start` is what a new
    session gets, where that is not the `default`, which holds for logs from before the option."""

    def __init__(
        self,
        name: str,
        shape: object,
        *,
        default: S,
        description: str = "",
        guards_table: bool = False,
        at_start: S | None = None,
    ) -> None:
        super().__init__(name)
        self.shape, self.default, self.description = shape, default, description
        self.guards_table, self.at_start = guards_table, at_start


ENTERED_DICE: Option[EnteredDice] = Option(
    "entered_dice", EnteredDice, default="gm", guards_table=True
)
WITNESSES: Option[Witnesses] = Option(
    "witnesses", Witnesses, default="off", at_start="when_present", guards_table=True
)


class Options(Stored, frozen=True):
    """A rulebook gives its own kind a field for each option of its packs."""


class Game(Value, frozen=True):
    """A rulebook gives its own kind a field for each aggregate of its packs.

    Nothing in here is changed in place, so a part that is the same object is unchanged.
    """

    options: Options = Options()

    def read(self, aggregate: Aggregate[S]) -> S:
        try:
            state: S = getattr(self, aggregate.field)
        except AttributeError:
            raise PackError(f"{aggregate} is not among its pack's `aggregates`.") from None
        return state

    def option(self, option: Option[S]) -> S:
        try:
            chosen: S | UnsetType = getattr(self.options, option.field)
        except AttributeError:
            raise PackError(f"{option} is not among its pack's `options`.") from None
        return option.default if chosen is UNSET else chosen

    def holding(self, aggregate: Aggregate[S], state: S) -> Self:
        """A game like this one, but for one aggregate."""
        return replace(self, **{aggregate.field: state})

    def sharing(self, other: "Game") -> Self:
        """The same game, made of the other's objects wherever they are equal. One that has been
        read from storage then costs memory, and the work of a patch, only where it differs."""
        return type(self)(*map(_shared, astuple(self), astuple(other)))

    def witnessed_as(self, other: "Game") -> Self:
        """With the other's `witnesses`, which no undo or correction may change."""
        if (chosen := other.option(WITNESSES)) == self.option(WITNESSES):
            return self
        return replace(self, options=replace(self.options, **{WITNESSES.field: chosen}))

    def through(
        self, look: Callable[..., S], aggregate: Aggregate[Any], viewer: Member, *more: object
    ) -> S:
        """Calls the aggregate's `view`, `as_known` or `moves`."""
        return look(self.read(aggregate), viewer, *map(self.read, aggregate.reads), *more)


def _shared(part: Any, other: Any) -> Any:
    if isinstance(part, dict) and isinstance(other, dict):
        # The order of keys is part of the state, and `==` overlooks it.
        return (
            other
            if [*part.items()] == [*other.items()]
            else {key: other[key] if other.get(key) == item else item for key, item in part.items()}
        )
    return other if part == other else part
