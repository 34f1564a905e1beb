"""A socket that follows a session."""

from enum import IntEnum
from typing import Protocol

from msgspec import Struct

from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_server.store.sessions import Ticket


class Close(IntEnum):
    """Why a socket was closed. After 4401 there is no use in reconnecting."""

    NOT_TEXT = 1007
    TOO_BIG = 1009
    TRY_LATER = 1013
    BAD_TOKEN = 4401
    NO_HELLO = 4408
    TOO_SLOW = 4429


class Outlet(Protocol):
    """None of these blocks on the client, except `drained`."""

    @property
    def is_open(self) -> bool: ...

    def write(self, frame: bytes) -> None: ...

    async def drained(self) -> None: ...

    def hang_up(self, code: Close, reason: str) -> None: ...


class Subscriber(Struct, eq=False):
    outlet: Outlet
    ticket: Ticket
    member: Member
    proofs: bool


def holder(state: State, ticket: Ticket) -> Member | None:
    """The member that a token stands for, unless it has been revoked, replaced or ended."""
    member = state.table.members.get(ticket.member)
    if member and member.active and ticket.issued_at >= state.table.tokens_from.get(member.id, 0):
        ended = state.table.tokens_ended.get(member.id)
        if ended is None or ticket.issued_at > ended[0] or ticket.issued_at == ended[1]:
            return member
    return None
