"""What the client hands to an app. State and events stay JSON: schema.py has their shapes."""

from dataclasses import dataclass
from typing import Any, Literal

Json = dict[str, Any]
Status = Literal["connecting", "online", "offline", "closed"]


@dataclass(frozen=True)
class Head:
    seq: int
    hash: str


@dataclass(frozen=True)
class Founded:
    """The GM's seat at a session."""

    session: str
    member: str
    token: str


@dataclass(frozen=True)
class Accepted:
    """A command that is in the log. `seq` is its last event's. `unused_dice` are the entered faces
    that no roll needed, and `unused_cards` the real cards that a deal did not."""

    id: str
    seq: int
    events: list[Json]
    unused_dice: tuple[int, ...] = ()
    unused_cards: tuple[str, ...] = ()

    @property
    def outcome(self) -> str | None:
        told = (event.get("data", {}) for event in reversed(self.events))
        outcomes = (data.get("outcome") or data.get("sorted_as") for data in told)
        return next(filter(None, outcomes), None)


@dataclass(frozen=True)
class KeyChange:
    pinned: str
    presented: str


@dataclass(frozen=True)
class Rewrite:
    """What the server now presents does not follow from the head that it showed before."""

    reason: Literal["not_resumed", "broken_chain"]
    remembered: Head
    presented: Head


@dataclass(frozen=True)
class Witnessed:
    """A commit whose dice this device has witnessed and checked. `voids` came just before it."""

    seq: int
    rolls: list[int]
    voids: int
    lines: list[str]


@dataclass(frozen=True)
class Amiss:
    """What a witness says aloud. `head` is the server's signature on the declaration, if any."""

    code: str
    message: str
    seq: int
    head: Json | None = None


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    # How long `connect` tries for a first welcome. None is for ever.
    connect: float | None = 15
    # The silence before a ping, and then before the socket counts as dead.
    ping: float = 10
    first_retry: float = 0.25
    longest_retry: float = 10
