"""The sessions in one server's memory, and how a token lets a member into one. Each is loaded
when asked for, and leaves when idle."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import partial
from typing import ParamSpec, TypeVar

from msgspec import Struct

from rollbook_domain.kernel.decide.catalog import in_play
from rollbook_domain.kernel.decide.submission import server_submission
from rollbook_domain.kernel.model.errors import Forbidden
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.rulebook.rulebook import Rulebook
from rollbook_domain.kernel.session.lifecycle import Reseed
from rollbook_server.ledger.commits import HeadState
from rollbook_server.ledger.entry import Head
from rollbook_server.ledger.signing import Signer
from rollbook_server.live.errors import Uncertain, bad_token
from rollbook_server.live.session import Extras, LiveSession
from rollbook_server.live.tickets import holder
from rollbook_server.scheduling.stopwatch import Stopwatch
from rollbook_server.settings import Settings
from rollbook_server.store.append import Batchers
from rollbook_server.store.creation import fresh_seeds, new_command_id
from rollbook_server.store.database import Database
from rollbook_server.store.erasure import SessionGone, unless_gone
from rollbook_server.store.log import StoredLog
from rollbook_server.store.migrate import stored_private_key
from rollbook_server.store.reseeding import is_due, note_reseeded
from rollbook_server.store.sessions import SESSION_ID, Ticket, find_ticket, read_head, token_hash
from rollbook_server.telemetry import log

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
        job = unless_gone(self.log.source, self.session.id)(partial(read, *args, **kwargs))
        return await self.session.lane.read(job, self.check_waiting)

    async def streamed(self, parts: Iterator[bytes]) -> AsyncIterator[bytes]:
        """A long answer, made a part at a time between the session's other reads."""
        while (part := await self.session.lane.read(partial(next, parts, None))) is not None:
            yield part

    def require_gm(self, what: str) -> None:
        if self.member.role != "gm":
            raise self.state.table.only_the_gm(what)

    def require_housekeeper(self, what: str) -> None:
        """The GM, or either player at a table for two."""
        if not self.state.table.keeps_house(self.member):
            raise Forbidden("gm_only", f"Only the GM may {what}.")


class SessionRegistry:
    def __init__(
        self,
        database: Database,
        batchers: Batchers,
        rules: Rulebook,
        settings: Settings,
        signer: Signer,
    ) -> None:
        self.database = database
        # Sent when any log may have grown, here or through another server.
        self.commits = batchers.commits
        self.loaded: dict[str, LiveSession] = {}
        self._batchers, self._rules, self._settings = batchers, rules, settings
        self._limits, self._signer = settings.limits, signer
        self._loading: dict[str, asyncio.Task[LiveSession]] = {}

    async def get(self, session_id: str) -> LiveSession:
        session = self.loaded.get(session_id)
        if session is None or session.retired:
            if session_id not in self._loading:
                self._loading[session_id] = asyncio.create_task(self._load(session_id))
            session = await asyncio.shield(self._loading[session_id])
        session.used_at = time.monotonic()
        return session

    async def _load(self, session_id: str) -> LiveSession:
        try:
            read = unless_gone(self.database, session_id)(self._read)
            session = await asyncio.to_thread(read, session_id)
            # Nothing is rolled while a pack is missing, so the new seeds can wait for it.
            due = await asyncio.to_thread(is_due, self.database, session_id)
            if due and not in_play(session.state).missing:
                await self._reseed(session)
            self.loaded[session_id] = session
            return session
        finally:
            del self._loading[session_id]

    async def _reseed(self, session: LiveSession) -> None:
        """After a restore, before anyone else can give it a command."""
        pending, fresh = fresh_seeds(self._signer.key)
        given = server_submission(new_command_id(), Reseed(fresh), self._limits, self._rules)
        await session.give(None, given, Extras(pending=pending))
        await asyncio.to_thread(note_reseeded, self.database, session.id)
        log.warning("reseeded_after_restore", session=session.id)

    def _read(self, session_id: str) -> LiveSession:
        found = read_head(self.database, session_id)
        if found is None:
            raise SessionGone
        # A restore under a running server may have brought another key.
        self._signer.use(stored_private_key(self.database))
        stored, stopwatch = StoredLog(self.database, session_id, self._rules), Stopwatch()
        current = HeadState(stored.state_at(found[0].seq), *found)
        session = LiveSession(stored, current, self._batchers, self._settings, self._limits)
        # A game that is slow to load is large. A load is about four commands' worth of slowness.
        session.effort.note(stopwatch.cpu_seconds() / 4)
        return session

    def is_busy(self, session_id: str) -> bool:
        """Whether it has work in a thread."""
        return session_id in self.loaded and self.loaded[session_id].lane.is_busy

    def has_admitted(self, session_id: str, token: str) -> bool:
        """Whether it has let this token in, and knows of no end to it. It asks no database."""
        session = self.loaded.get(session_id)
        ticket = session.admitted.get(token_hash(token)) if session else None
        return bool(session and ticket and holder(session.state, ticket))

    def evict(self, idle_seconds: float) -> None:
        long_ago = time.monotonic() - idle_seconds
        for session in list(self.loaded.values()):
            busy = session.subscribers or session.turn.locked() or session.used_at > long_ago
            if session.retired or not busy:
                session.retired = True
                del self.loaded[session.id]


async def enter(sessions: SessionRegistry, session_id: str, token: str) -> Seat:
    """Catches up first, so that a token revoked through another server is seen to be dead."""
    found = await asyncio.to_thread(find_ticket, sessions.database, session_id, token)
    if found is None:
        is_there = await asyncio.to_thread(read_head, sessions.database, session_id)
        raise SessionGone if SESSION_ID.fullmatch(session_id) and not is_there else bad_token()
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
