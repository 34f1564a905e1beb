"""New sessions: empty, imported or forked. Each appears whole or not at all."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import IO

from msgspec import UNSET, Struct, UnsetType
from sqlalchemy import delete, insert, select

from rollbook_domain.kernel.decide.catalog import in_play
from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.decide.submission import server_submission
from rollbook_domain.kernel.model.game import Options
from rollbook_domain.kernel.model.limits import MAX_INTEGER, Limits
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.rulebook.rulebook import Rulebook
from rollbook_domain.kernel.session.lifecycle import (
    FIRST,
    SECOND,
    ForkSession,
    FreshSeeds,
    ImportSession,
    Origin,
    Player,
    StartSession,
)
from rollbook_domain.kernel.session.members import HOST
from rollbook_server.ledger.codec import DecodedEntry
from rollbook_server.ledger.commits import Commit, HeadState
from rollbook_server.ledger.entry import GENESIS, Head
from rollbook_server.ledger.replay import (
    check_readable,
    check_views,
    read_commits,
    unplayable_as_unsound,
)
from rollbook_server.ledger.seeds import Pending, seed_commitment
from rollbook_server.ledger.signing import Signer
from rollbook_server.store.database import Database, StoreDown, StoreFull
from rollbook_server.store.erasure import SessionGone, purge, unless_gone
from rollbook_server.store.keys import check_quota
from rollbook_server.store.log import StoredLog
from rollbook_server.store.migrate import stored_private_key
from rollbook_server.store.peers import announce
from rollbook_server.store.projector import project
from rollbook_server.store.rows import Rows, all_rows, rows_for, write_rows
from rollbook_server.store.schema import arrivals, sessions
from rollbook_server.store.sessions import (
    find_session,
    new_session_id,
    new_token,
    read_head,
    timestamp,
    token_rows,
)
from rollbook_server.verify import verify_export

# Given the state so far and the new seeds: who gives the closing command, it, and the GM's seat.
Closing = Callable[[State, FreshSeeds], tuple[Member, Command, str]]


class Invitation(Struct, frozen=True):
    member: str
    token: str


class Founded(Struct, frozen=True):
    """A new table for two also has the invitation of the `friend`, its second player."""

    session: str
    member: str
    token: str
    friend: Invitation | UnsetType = UNSET


def new_command_id() -> str:
    return secrets.token_hex(12)


def fresh_seeds(key: str) -> tuple[Pending, FreshSeeds]:
    pending = Pending.fresh()
    return pending, FreshSeeds(seed_commitment(pending.open), seed_commitment(pending.secret), key)


def first_keeper(state: State, preferred: str | None = None) -> str:
    """The first GM's seat, or at a table for two that of the player who started it."""
    table = state.table
    seats = [each.id for each in table.members.values() if table.keeps_house(each) and each.active]
    return preferred if preferred is not None and preferred in seats else seats[0]


def _tried_rows(commit: Commit, log: StoredLog) -> Rows:
    check_readable(commit)
    return all_rows(commit, log)


class SessionCreator:
    def __init__(
        self, database: Database, limits: Limits, rules: Rulebook, quota: int = MAX_INTEGER
    ) -> None:
        """`quota` is the most sessions that may belong to one GM's key."""
        self._quota = quota
        self._database, self._limits, self._rules = database, limits, rules

    def create(
        self,
        name: str,
        gm: str,
        options: Options | None = None,
        packs: tuple[str, ...] | UnsetType = UNSET,
        key_id: str | None = None,
        players: tuple[Player, Player] | UnsetType = UNSET,
    ) -> Founded:
        start, chosen = self._rules.own(StartSession), options or self._rules.Options()
        return self._found(
            None, lambda _, new: (HOST, start(name, gm, chosen, new, packs, players), FIRST), key_id
        )

    def check_room(self, key_id: str | None) -> None:
        """Spares a long copy that would be refused at its end."""
        with self._database.reading() as connection:
            check_quota(connection, key_id, self._quota)

    def import_file(
        self,
        file: IO[bytes],
        verified: Callable[[], None] = lambda: None,
        key_id: str | None = None,
    ) -> Founded:
        """Reads the file twice: nothing is written until all of it has verified."""
        file.seek(0)
        exported_by = verify_export(file, whole=True).member
        verified()

        def closing(state: State, fresh: FreshSeeds) -> tuple[Member, Command, str]:
            in_play(state).require_installed()
            check_views(state)
            gm = first_keeper(state, exported_by)
            return HOST, ImportSession(gm, fresh), gm

        reached = 0

        def commits() -> Iterator[list[DecodedEntry]]:
            nonlocal reached
            for commit in read_commits(file, self._rules):
                entries = [each for each in commit if isinstance(each, DecodedEntry)]
                reached = entries[0].entry.seq
                yield entries

        with unplayable_as_unsound(lambda: reached):
            return self._found(commits(), closing, key_id, imported=True)

    def fork(self, log: StoredLog, now: State, gm: Member, at: int, name: str | None) -> Founded:
        """It belongs to its parent's key."""
        if (parent := find_session(self._database, log.session)) is None:
            raise SessionGone
        self.check_room(parent.key_id)
        with unless_gone(self._database, log.session):
            at = log.settled(max(at, now.table.started_at))
            entry = log.entry(at)
            origin = Origin(log.session, now.table.name, entry.log, at, entry.hash)
            title = name or f"{now.table.name} (fork)"[-self._limits.name_length :]
            seats = tuple(now.table.members.values())
            return self._found(
                log.commits(1, at),
                lambda _, new: (gm, ForkSession(title, origin, seats, new), gm.id),
                parent.key_id,
                parent=log.session,
            )

    def _found(
        self,
        history: Iterable[list[DecodedEntry]] | None,
        closing: Closing,
        key_id: str | None,
        *,
        imported: bool = False,
        parent: str | None = None,
    ) -> Founded:
        log = StoredLog(self._database, new_session_id(), self._rules)
        if history is None:
            return self._close(
                log, self._rules.State(), Head(secrets.token_hex(16), 0, GENESIS), closing, key_id
            )
        self._write(rows_for("insert", arrivals, log.session, [{"started_at": timestamp()}]))
        try:
            last = project(log, history, _tried_rows if imported else all_rows, self._write)
            assert last is not None
            log_id = last.head.log if imported else secrets.token_hex(16)
            head = Head(log_id, last.head.seq, last.head.hash)
            return self._close(log, last.change.after, head, closing, key_id, parent)
        except BaseException:
            # What cannot be cleared away now, `sweep` will find.
            with suppress(StoreDown, StoreFull):
                if read_head(self._database, log.session) is None:
                    purge(self._database, log.session)
            raise

    def _close(
        self,
        log: StoredLog,
        state: State,
        head: Head,
        closing: Closing,
        key_id: str | None,
        parent: str | None = None,
    ) -> Founded:
        # Read each time, since a restore may have brought another key.
        pending, fresh = fresh_seeds(Signer(stored_private_key(self._database)).key)
        actor, command, gm = closing(state, fresh)
        submission = server_submission(new_command_id(), command, self._limits, self._rules)
        commit, after = HeadState(state, head, pending).decide(actor, submission, log, self._limits)
        token, is_new_pair = new_token(), after.state.table.for_two and not head.seq
        rows = all_rows(commit, log) | token_rows(log.session, token, gm, head.seq + 1)
        friend = Invitation(SECOND, new_token()) if is_new_pair else UNSET
        row = insert(sessions).values(
            id=log.session,
            name=after.state.table.name,
            created_at=timestamp(),
            log_id=after.head.log,
            seq=after.head.seq,
            hash=after.head.hash,
            open_seed=pending.open,
            secret_seed=pending.secret,
            key_id=key_id,
        )
        with self._database.writing() as connection:
            # If the parent is being erased, what was read of it may have had holes.
            if parent and not connection.scalar(select(sessions.c.id).filter_by(id=parent)):
                raise SessionGone
            check_quota(connection, key_id, self._quota)
            write_rows(connection, rows)
            if friend:
                write_rows(connection, token_rows(log.session, friend.token, SECOND, head.seq + 1))
            connection.execute(row)
            connection.execute(delete(arrivals).filter_by(session_id=log.session))
            announce(connection, log.session)
        return Founded(log.session, gm, token, friend)

    def _write(self, rows: Rows) -> None:
        with self._database.writing() as connection:
            write_rows(connection, rows)
