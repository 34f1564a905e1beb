"""Follows what other servers append to the sessions that this one has in memory."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby

from rollbook_domain.kernel.undo.commands import Rewound
from rollbook_server.ledger.commits import HeadState, folded
from rollbook_server.live.errors import Uncertain
from rollbook_server.live.registry import SessionRegistry
from rollbook_server.live.session import LiveSession
from rollbook_server.scheduling.stopwatch import Stopwatch
from rollbook_server.settings import Settings
from rollbook_server.store.database import StoreDown
from rollbook_server.store.erasure import SessionGone
from rollbook_server.store.peers import Listener, News, NewsReader
from rollbook_server.store.sessions import read_hashes
from rollbook_server.telemetry import log


class Replicator:
    def __init__(self, sessions: SessionRegistry, settings: Settings, listener: Listener) -> None:
        self._sessions, self._settings, self._listener = sessions, settings, listener
        self._tasks: list[asyncio.Task[None]] = []
        self._catching_up: dict[str, asyncio.Task[None]] = {}
        self._woken: set[str] = set()
        self._behind: set[str] = set()
        self._has_woken = asyncio.Event()
        self._news = NewsReader(sessions.database) if sessions.database.is_postgres else None

    def start(self) -> None:
        jobs = [self._poll(), self._read_news(), self._listener.run(self._wake, self._give_way)]
        self._tasks += map(asyncio.create_task, jobs)

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._news:
            await self._news.close()

    def _wake(self, session_ids: Iterable[str]) -> None:
        self._sessions.commits.send()
        for session in self._loaded(session_ids):
            session.right_of_way.another_has_appended()
            self._woken.add(session.id)
            self._has_woken.set()

    def _give_way(self, session_ids: Iterable[str]) -> None:
        for session in self._loaded(session_ids):
            session.right_of_way.another_has_asked()

    def _loaded(self, session_ids: Iterable[str]) -> list[LiveSession]:
        return [each for key in session_ids if (each := self._sessions.loaded.get(key))]

    async def _read_news(self) -> None:
        """Sessions that are woken while one query is out share the next."""
        while await self._has_woken.wait():
            self._has_woken.clear()
            woken = self._loaded(self._woken)
            self._woken.clear()
            light = [each for each in woken if not each.effort.is_heavy(len(each.subscribers))]
            known, news = {each.id: each.current.head for each in light}, {}
            if known and self._news:
                # On any failure each session tries by itself, and says why.
                with suppress(Exception):
                    news = await self._news.read(known)
            for session in woken:
                as_asked = session.id in news and session.current.head == known[session.id]
                if not (session.retired or (as_asked and _take_in(session, news[session.id]))):
                    self._catch_up(session)

    def _catch_up(self, session: LiveSession) -> None:
        self._behind.add(session.id)
        if session.id not in self._catching_up:
            self._catching_up[session.id] = asyncio.create_task(self._follow_up(session))

    async def _follow_up(self, session: LiveSession) -> None:
        try:
            while session.id in self._behind:
                self._behind.discard(session.id)
                await session.catch_up()
        except SessionGone:
            pass
        except (StoreDown, Uncertain) as error:
            log.warning("catch_up_failed", session=session.id, cause=str(error))
        except Exception:
            log.exception("catch_up_failed", session=session.id)
        finally:
            del self._catching_up[session.id]

    async def _poll(self) -> None:
        """Backs up the notifications, and lets idle sessions leave memory."""
        sessions = self._sessions
        while True:
            await asyncio.sleep(self._settings.poll_seconds)
            sessions.evict(self._settings.idle_seconds)
            watched = [each for each in sessions.loaded.values() if each.subscribers]
            before = {each.id: each.current.head.hash for each in watched}
            try:
                stored = before and await asyncio.to_thread(read_hashes, sessions.database, before)
            except Exception as error:
                log.warning("poll_failed", cause=str(error))
                continue
            # One that has moved meanwhile was at the head a moment ago, and one with a command
            # under way finds out by itself. The next poll will tell.
            self._wake(
                each.id
                for each in watched
                if each.current.head.hash == before[each.id] != stored.get(each.id)
                and not each.turn.locked()
            )


def _take_in(session: LiveSession, news: News) -> bool:
    """On the spot, unless a command of our own is under way or the log would have to be read."""
    if session.turn.locked():
        return False
    stopwatch = Stopwatch()
    try:
        entries = [session.log.read(entry) for entry in news.entries]
        if any(isinstance(each.line.event, Rewound) for each in entries):
            return False
        commits = [list(commit) for _, commit in groupby(entries, lambda each: each.entry.first)]
        log = session.log
        for commit in folded(session.state, commits, log.state_at, log.lines, stored=True):
            to = HeadState(commit.change.after, commit.head, news.pending)
            session.advance(to, session.subscribers.prepare(commit))
    except Exception:
        # Catching up by itself meets the same trouble, and logs it.
        return False
    session.effort.note(stopwatch.cpu_seconds())
    return True
