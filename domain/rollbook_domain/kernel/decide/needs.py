"""How a rule learns something from a pack that it cannot import, and that may not be in play."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

from rollbook_domain.kernel.decide.withdrawals import Feature

Function = TypeVar("Function", bound=Callable[..., Any])


class Need(Generic[Function]):
    """A function that a pack may supply. `otherwise` serves where none in play does.

    With `sole`, the words for what it settles, a table cannot play two packs that supply it,
    unless one requires the other.
    """

    def __init__(self, otherwise: Function, *, sole: str = "") -> None:
        self.otherwise, self.sole = otherwise, sole

    def supplied_by(self, function: Function) -> "Supply":
        """Marks the function in a pack's module. Of several, the pack that came last supplies."""
        return Supply(self, function)


class Supply(Struct, frozen=True):
    need: Need[Any]
    run: Callable[..., Any]


class TableRules(Protocol):
    """What the table's packs have settled between them. A Play is one."""

    def supplied(self, need: Need[Function]) -> Function: ...

    def withdrawn(self, feature: Feature) -> bool: ...
