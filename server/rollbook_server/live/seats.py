"""Letting a member in by their token."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import partial
from typing import ParamSpec, TypeVar

from msgspec import Struct

from rollbook_domain.kernel.model.errors import Forbidden
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_server.ledger.entry import Head
from rollbook_server.live.errors import Uncertain, bad_token
from rollbook_server.live.session import LiveSession
from rollbook_server.live.sessions import Sessions
from rollbook_server.live.subscriber import holder
from rollbook_server.store.log import StoredLog
from rollbook_server.store.sessions import Ticket, find_ticket, token_hash

Given = ParamSpec("Given")


Result = TypeVar("Result")


class Seat(Struct, frozen=True):
    """A member who has been let in, and the session as it stood then."""

    session: LiveSession
    ticket: Ticket
    member: Member
    state: State
    head: Head
    # Raises if whoever asked has gone, so that a read which waited its turn is not done for nobody.
    check_waiting: Callable[[], Awaitable[None]] | None = None

    @property
    def log(self) -> StoredLog:
        return self.session.log

    async def in_thread(
        self, read: Callable[Given, Result], *args: Given.args, **kwargs: Given.kwargs
    ) -> Result:
        return await self.session.lane.read(partial(read, *args, **kwargs), self.check_waiting)

    async def streamed(self, parts: Iterator[bytes]) -> AsyncIterator[bytes]:
        """A long answer, made a part at a time between the session's other reads."""
        while (part := await self.session.lane.read(partial(next, parts, None))) is not None:
            yield part

    def require_gm(self, what: str) -> None:
        if self.member.role != "gm":
            raise Forbidden("gm_only", f"Only the GM may {what}.")


async def enter(sessions: Sessions, session_id: str, token: str) -> Seat:
    """Catches up first, so that a token revoked through another server is seen to be dead."""
    found = await asyncio.to_thread(find_ticket, sessions.database, session_id, token)
    if found is None:
        raise bad_token()
    ticket, head = found
    session = await sessions.get(session_id)
    if session.current.head != head:
        try:
            await session.catch_up()
        except Uncertain:
            session = await sessions.get(session_id)
    member = holder(session.state, ticket)
    if member is None:
        raise bad_token()
    session.admitted[token_hash(token)] = ticket
    return Seat(session, ticket, member, session.state, session.current.head)
