"""The sessions in a database: their heads, their tokens, and whose they are."""

import re
import secrets
from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any

from msgspec import UNSET, Struct, UnsetType
from sqlalchemy import Connection, delete, exists, select, update

from rollbook_server.ledger.entry import Head
from rollbook_server.ledger.seeds import Pending
from rollbook_server.store.database import Database, Source
from rollbook_server.store.paging import PAGE
from rollbook_server.store.rows import Rows, rows_for
from rollbook_server.store.schema import (
    checkpoints,
    events,
    sessions,
    tokens,
)

_S = sessions.c
SESSION_ID = re.compile(r"[0-9a-f]{20}")
# Only a table for two starts by seating a second member.
_FOR_TWO = exists().where(
    events.c.session_id == _S.id, events.c.seq == 3, events.c.type == "MemberJoined"
)
_LISTED = select(
    _S.id, _S.name, _S.created_at, _S.seq, _S.archived_at.is_not(None), _S.key_id, _FOR_TWO
)


class Listed(Struct, frozen=True):
    """`key_id` is that of the GM's key that it belongs to, and null for the host's own."""

    session: str
    name: str
    created_at: str
    seq: int
    archived: bool
    key_id: str | None
    for_two: bool | UnsetType = UNSET


def _listed(row: Sequence[Any]) -> Listed:
    session, name, created_at, seq, archived, key_id, for_two = row
    return Listed(session, name, created_at, seq, archived, key_id, bool(for_two) or UNSET)


class Ticket(Struct, frozen=True):
    """What a token stands for. The log says whether it still counts."""

    member: str
    issued_at: int


def timestamp(shift: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) + shift).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def new_session_id() -> str:
    return secrets.token_hex(10)


def new_token() -> str:
    return f"rb_{secrets.token_urlsafe(24)}"


def token_hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def token_rows(session: str, token: str, member: str, issued_at: int) -> Rows:
    row = {"sha256": token_hash(token), "member": member, "issued_at": issued_at}
    return rows_for("insert", tokens, session, [row])


def find_ticket(source: Source, session: str, token: str) -> tuple[Ticket, Head] | None:
    """With the session's head, so that one query also tells whether a server is behind."""
    if not SESSION_ID.fullmatch(session):
        return None
    query = (
        select(tokens.c.member, tokens.c.issued_at, _S.log_id, _S.seq, _S.hash)
        .join_from(tokens, sessions, tokens.c.session_id == _S.id)
        .where(tokens.c.session_id == session, tokens.c.sha256 == token_hash(token))
    )
    with source.reading() as connection:
        row = connection.execute(query).first()
    return row and (Ticket(row.member, row.issued_at), Head(row.log_id, row.seq, row.hash))


def latest_tickets(source: Source, session: str, member: str, at: int) -> list[Ticket]:
    """A page of those that a seat had been issued by this position, dead ones too."""
    query = select(tokens.c.issued_at).filter_by(session_id=session, member=member)
    query = query.where(tokens.c.issued_at <= at).order_by(tokens.c.issued_at.desc()).limit(PAGE)
    with source.reading() as connection:
        return [Ticket(member, issued_at) for issued_at in connection.scalars(query)]


def read_head(source: Source, session: str) -> tuple[Head, Pending] | None:
    if not SESSION_ID.fullmatch(session):
        return None
    with source.reading() as connection:
        row = connection.execute(select(sessions).where(_S.id == session)).first()
    return row and (Head(row.log_id, row.seq, row.hash), Pending(row.open_seed, row.secret_seed))


def hash_at(source: Source, session: str, seq: int) -> str | None:
    query = select(events.c.hash).filter_by(session_id=session, seq=seq)
    with source.reading() as connection:
        found: str | None = connection.scalar(query)
    return found


def read_hashes(source: Source, wanted: Collection[str]) -> dict[str, str]:
    ids, found = list(wanted), {}
    with source.reading() as connection:
        for start in range(0, len(ids), 500):
            query = select(_S.id, _S.hash).where(_S.id.in_(ids[start : start + 500]))
            found.update({row.id: row.hash for row in connection.execute(query)})
    return found


def list_sessions(source: Source, key_id: str | None = None) -> list[Listed]:
    """All of them, or one key's."""
    query = _LISTED if key_id is None else _LISTED.filter_by(key_id=key_id)
    with source.reading() as connection:
        return [_listed(row) for row in connection.execute(query.order_by(_S.created_at, _S.id))]


def find_session(source: Source, session: str) -> Listed | None:
    if not SESSION_ID.fullmatch(session):
        return None
    with source.reading() as connection:
        row = connection.execute(_LISTED.filter_by(id=session)).first()
    return row and _listed(row)


def change_listing(database: Database, session: str, **columns: str | None) -> None:
    with database.writing() as connection:
        connection.execute(update(sessions).filter_by(id=session).values(columns))


def delete_projections(connection: Connection, database: Database, session: str) -> None:
    """The checkpoint goes first, which waits for a step that is being written."""
    for table in (checkpoints, *database.projections.tables):
        connection.execute(delete(table).where(table.c.session_id == session))
