"""A key, a link or an app that was revoked after a backup stays revoked when that is restored."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from msgspec import Struct
from sqlalchemy import Connection, delete, select

from rollbook_domain.kernel.model.table import Table
from rollbook_domain.kernel.rulebook.rulebook import Rulebook
from rollbook_server.store.database import Source
from rollbook_server.store.log import StoredLog
from rollbook_server.store.rows import target, write_rows
from rollbook_server.store.schema import access_keys, revocations, sessions, tokens
from rollbook_server.store.sessions import hash_at, read_head

_T = tokens.c


class Revoked(Struct):
    """`named` has those that work in the backup, in words. `unread` has the sessions whose logs
    are too damaged to say which of their tokens were revoked."""

    hashes: set[str]
    named: list[str] = []
    unread: list[str] = []


def find_revoked(ours: Source, backup: Source, rules: Rulebook) -> Revoked:
    """All that is revoked, and not only what this backup has, since the next restore may be of a
    later one."""
    with ours.reading() as connection:
        found = Revoked(set(connection.scalars(select(revocations))))
    now, then = _tables(ours, rules), _tables(backup, rules)
    found.unread = sorted(then.keys() & {key for key, table in now.items() if table is None})
    with ours.reading() as connection:
        for token in connection.execute(select(tokens)):
            table = now.get(token.session_id)
            if table and not table.holder(token.member, token.issued_at):
                found.hashes.add(token.sha256)
    with backup.reading() as connection:
        for token in connection.execute(select(tokens).order_by(_T.session_id, _T.issued_at)).all():
            table, later = then.get(token.session_id), now.get(token.session_id)
            if not (table and (holder := table.holder(token.member, token.issued_at))):
                continue
            if _was_shut_out(holder.id, table, later) and _follows(ours, backup, token.session_id):
                found.hashes.add(token.sha256)
            if token.sha256 in found.hashes:
                kind = "The app" if holder.id in table.apps else "A link of"
                found.named.append(f"{kind} “{holder.name}” at “{table.name}”")
        found.named += _keys_among(connection, found.hashes)
    return found


def revoke_again(connection: Connection, hashes: Collection[str]) -> None:
    write_rows(connection, {target("upsert", revocations): [(each,) for each in hashes]})
    for table in (tokens, access_keys):
        connection.execute(delete(table).where(table.c.sha256.in_(select(revocations))))


def _tables(source: Source, rules: Rulebook) -> dict[str, Table | None]:
    """None for a damaged log, which can fail in any way and may be the reason for the restore."""
    with source.reading() as connection:
        heads = connection.execute(select(sessions.c.id, sessions.c.seq)).all()
    found: dict[str, Table | None] = {}
    for session, seq in heads:
        found[session] = None
        with suppress(Exception):
            found[session] = StoredLog(source, session, rules).state_at(seq).table
    return found


def _was_shut_out(app: str, then: Table, now: Table | None) -> bool:
    """The restored log would give it the seat again, so its token has to go."""
    if not (now and app in then.apps and app in now.apps):
        return False
    return not {*then.apps[app].members} <= {*now.apps[app].members}


def _follows(ours: Source, backup: Source, session: str) -> bool:
    """Whether our log goes on from the backup's. If the backup is the later one, a seat that only
    it has was never lost."""
    found = read_head(backup, session)
    return found is not None and hash_at(ours, session, found[0].seq) == found[0].hash


def _keys_among(connection: Connection, hashes: Collection[str]) -> Iterator[str]:
    for key in connection.execute(select(access_keys).order_by(access_keys.c.created_at)):
        if key.sha256 in hashes:
            yield f"The {key.role} key “{key.name}”"
