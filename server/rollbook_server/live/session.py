"""A session in memory. It takes its commands in order, and tells its subscribers of each commit.

A command's way from socket to socket:

1. `api/sockets/conversation.py` decodes the frame.
2. `live/services.py` counts the command in, and `live/witnessing.py` holds it back while a
   declared roll is open.
3. `LiveSession.give`, below, takes the session's turn and runs the steps that follow.
4. `ledger/commits.py` has the referee decide it, and hashes its events onto the chain.
5. `store/append.py` stores the commit, if the log still ends where it did.
6. `live/subscribers.py` sends each socket its update, and the sender its ack.
"""

import asyncio
import time
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.kernel.decide.catalog import rules_of
from rollbook_domain.kernel.decide.framing import CommandGiven
from rollbook_domain.kernel.decide.submission import Submission
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.session.apps import AppAdded
from rollbook_domain.kernel.session.members import HOST, MemberJoined, TokenIssued
from rollbook_server.ledger.codec import DecodedEntry
from rollbook_server.ledger.commits import HeadState, a_page_of
from rollbook_server.ledger.entry import Head
from rollbook_server.ledger.seeds import Pending
from rollbook_server.live.errors import Uncertain
from rollbook_server.live.frames import Reject, ack_of
from rollbook_server.live.right_of_way import RightOfWay
from rollbook_server.live.subscribers import Close, Prepared, Subscriber, Subscribers
from rollbook_server.live.tickets import require_holder
from rollbook_server.live.updates import encode
from rollbook_server.scheduling.convoys import Steps
from rollbook_server.scheduling.effort import Effort
from rollbook_server.scheduling.rate_limits import RateLimits
from rollbook_server.scheduling.thread_pools import DECIDING, Lane
from rollbook_server.settings import Settings
from rollbook_server.store.append import Append, Batchers
from rollbook_server.store.database import StoreDown, StoreFull
from rollbook_server.store.erasure import SessionGone, unless_gone
from rollbook_server.store.log import StoredLog
from rollbook_server.store.paging import PAGE
from rollbook_server.store.rows import all_rows
from rollbook_server.store.sessions import Ticket, read_head, token_rows
from rollbook_server.telemetry import CONFLICTS

_MOST_TRIES = 200


class Extras(Struct, frozen=True):
    """Secrets that are stored in the same transaction as a command, outside the log."""

    token: str | None = None
    pending: Pending | None = None


NO_EXTRAS = Extras()


class LiveSession:
    def __init__(
        self,
        log: StoredLog,
        current: HeadState,
        batchers: Batchers,
        settings: Settings,
        limits: Limits,
    ) -> None:
        self.id, self.log, self.current = log.session, log, current
        log.remember(current.state)
        self.subscribers = Subscribers()
        self.rate_limits = RateLimits(settings.rate_limit, settings.burst)
        # By the hash of each token that has been let in. `holder` says whether it still counts.
        self.admitted: dict[str, Ticket] = {}
        self.lane = Lane()
        self.effort = Effort(self.lane)
        self.used_at = time.monotonic()
        # Set once it has left memory. Whoever still holds it must ask for the session again.
        self.retired = False
        # One at a time of each: its commands, and its forks.
        self.turn, self.copying = asyncio.Lock(), asyncio.Lock()
        self.right_of_way = RightOfWay(partial(batchers.ask_for_turn, self.id))
        self._batchers, self.limits = batchers, limits

    @property
    def state(self) -> State:
        return self.current.state

    async def give(
        self,
        ticket: Ticket | None,
        submission: Submission,
        extras: Extras = NO_EXTRAS,
        sender: Subscriber | None = None,
    ) -> list[DecodedEntry]:
        """Takes the turn, and then decides, stores and publishes a command.

        Returns its commit, which it has acknowledged to `sender`. With no ticket, the command is
        the host's. Where there are witnesses the commit may only declare it: see `witnessing.py`.
        """
        async with self.turn:
            self.used_at = time.monotonic()
            # No server can have a turn until a declared roll is finished.
            if not self.state.witnessing.declared:
                await self.right_of_way.give_way()
            setbacks: list[Exception | None] = []
            while len(setbacks) < _MOST_TRIES:
                try:
                    # A light command is cheaper to decide again than to look up.
                    heavy = not (setbacks or self.effort.is_light(submission, sockets=0))
                    if heavy and (earlier := await self._earlier(ticket, submission)):
                        return _acknowledged(submission, earlier, sender, self.current.state)
                    if entries := await self._try(self._actor(ticket), submission, extras, sender):
                        return entries
                    setbacks.append(None)
                except (Refusal, StoreDown, StoreFull) as error:
                    setbacks.append(error)
                if earlier := await self._recover(ticket, submission, setbacks):
                    return _acknowledged(submission, earlier, sender, self.current.state)
        raise Uncertain("contended", "Other servers kept getting in first. Send it again.")

    async def _try(
        self, actor: Member, submission: Submission, extras: Extras, sender: Subscriber | None
    ) -> list[DecodedEntry] | None:
        """Its commit, or None if its append has lost."""
        light = self.effort.is_light(submission, len(self.subscribers))
        steps = self._decide(actor, submission, extras)
        after, append, prepared = await self.effort.run(steps, light=light)
        if not await self._batchers.append(append):
            CONFLICTS.inc()
            await self.right_of_way.lost()
            return None
        self.right_of_way.won()
        self.advance(after, prepared, sender, submission)
        return prepared.commit.entries

    def _actor(self, ticket: Ticket | None) -> Member:
        return HOST if ticket is None else require_holder(self.state, ticket)

    def _decide(
        self, actor: Member, submission: Submission, extras: Extras
    ) -> Steps[tuple[HeadState, Append, Prepared]]:
        """All of a command's work. It changes nothing, so it may run in a thread."""
        current, past = self.current, self.log if submission.command.reads_past else None
        decided = current.run_rules(actor, submission, past, self.limits)
        yield
        commit, after = current.chained(decided)
        if past:
            past.word_rewind(commit.entries)
        after = replace(after, pending=extras.pending) if extras.pending else after
        yield
        head, rows = current.head, all_rows(commit, self.log)
        if extras.token:
            rows |= token_rows(self.id, extras.token, seated(commit.entries), head.seq + 1)
        declared = after.state.witnessing.declared
        name = (
            None if after.state.table.name == current.state.table.name else after.state.table.name
        )
        append = Append(
            self.id, head, after.head, after.pending, rows, commit.weight, declared, name
        )
        yield
        return after, append, self.subscribers.prepare(commit)

    def advance(
        self,
        to: HeadState,
        prepared: Prepared,
        sender: Subscriber | None = None,
        submission: Submission | None = None,
    ) -> None:
        """Moves on by a commit that is stored. The turn must be held, or free."""
        self.current = to
        self.log.remember(to.state)
        self.subscribers.publish(prepared, sender, submission)

    async def _recover(
        self, ticket: Ticket | None, submission: Submission, setbacks: list[Exception | None]
    ) -> list[DecodedEntry] | None:
        """After a refusal, a failure, or a lost race (None). Gives the command's commit if it is
        in the log already, raises if the setback is final, and otherwise lets it be tried again."""
        *before, setback = setbacks
        # StoreDown is often only an idle connection that has died, so it is worth one more try.
        was_down = any(isinstance(each, StoreDown) for each in before)
        if was_down and isinstance(setback, StoreDown | StoreFull):
            # Even if this try stored nothing, the one before it may yet land.
            raise StoreDown(str(setback))
        if isinstance(setback, StoreFull):
            raise setback
        tried_at = self.current.head
        await self._catch_up()
        was_behind = self.current.head != tried_at
        if (setback or not was_behind) and (earlier := await self._earlier(ticket, submission)):
            return earlier
        if isinstance(setback, Refusal) and (before or not was_behind):
            raise setback
        return None

    async def _earlier(
        self, ticket: Ticket | None, submission: Submission
    ) -> list[DecodedEntry] | None:
        member = HOST.id if ticket is None else ticket.member
        for line in await DECIDING.run(partial(self.log.commands, submission.id)):
            if line.member != member:
                continue
            if not (isinstance(line.event, CommandGiven) and line.event.sent == submission.sent):
                self._actor(ticket)
                raise Refusal(
                    "id_reused",
                    f"You have already used the id {submission.id!r} for another command, at line "
                    f"{line.seq}. Give each command an id of its own.",
                )
            if line.seq > self.current.head.seq:
                await self._catch_up()
            if submission.command.scope != "server":
                self._actor(ticket)
            return await DECIDING.run(partial(self.log.commit_entries, line.seq))
        return None

    def retire(self, code: Close, reason: str) -> None:
        self.retired = True
        self.subscribers.drop(lambda _: True, code, reason)

    def retire_as_erased(self) -> SessionGone:
        """Tells its sockets, as a hello would be told."""
        gone = SessionGone()
        for each in self.subscribers:
            each.outlet.write(encode(Reject(None, gone.code, gone.message)))
        self.retire(Close.BAD_TOKEN, gone.code)
        return gone

    async def catch_up(self) -> None:
        """Takes in what other servers have appended."""
        async with self.turn:
            await self._catch_up()

    async def _catch_up(self) -> None:
        while True:
            read_on = unless_gone(self.log.source, self.id)(self._read_on)
            try:
                found = await DECIDING.run(partial(read_on, self.current))
            except SessionGone:
                raise self.retire_as_erased() from None
            if found is None:
                self.retire(Close.TRY_LATER, "the log was restored")
                raise Uncertain("log_changed", "The log was restored. Send it again.")
            page, head, pending = found
            for prepared in page:
                commit = prepared.commit
                # Short of the head these are the wrong seeds, but no append from there can win.
                self.advance(HeadState(commit.change.after, commit.head, pending), prepared)
            if self.current.head == head:
                return

    def _read_on(self, ours: HeadState) -> tuple[list[Prepared], Head, Pending] | None:
        """The next page of commits, or None if the stored log does not carry on from ours."""
        found = read_head(self.log.source, self.id)
        if found is None:
            raise SessionGone
        head, pending = found
        if head.seq <= ours.head.seq:
            return ([], head, pending) if head == ours.head else None
        if self.log.entry(ours.head.seq).hash != ours.head.hash:
            return None
        last = min(head.seq, ours.head.seq + PAGE)
        page = a_page_of(self.log.commits_after(ours.state, last))
        for commit in page:
            self.log.word_rewind(commit.entries)
        return [self.subscribers.prepare(commit) for commit in page], head, pending


def _acknowledged(
    submission: Submission, entries: list[DecodedEntry], sender: Subscriber | None, state: State
) -> list[DecodedEntry]:
    if sender:
        sender.outlet.write(encode(ack_of(submission, entries, rules_of(state))))
    return entries


def seated(entries: list[DecodedEntry]) -> str:
    """The member whom a commit has seated, or the member or app that it has issued a token to."""
    events = [decoded.line.event for decoded in entries]
    event = next(it for it in events if isinstance(it, MemberJoined | TokenIssued | AppAdded))
    return event.app if isinstance(event, AppAdded) else event.member
