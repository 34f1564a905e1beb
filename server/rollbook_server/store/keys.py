"""The keys that the host gives out, and the quota of sessions that each may have."""

import secrets
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection, delete, func, insert, select

from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.limits import named
from rollbook_server.store.database import Database, Source
from rollbook_server.store.rows import target, write_rows
from rollbook_server.store.schema import access_keys, revocations, sessions
from rollbook_server.store.sessions import timestamp, token_hash

KeyRole = Literal["gm", "reader"]
_PREFIX = "rbk_"
_K = access_keys.c


class Keyholder(Struct, frozen=True):
    """Whose key a request came with. The host's has no id."""

    id: str | None
    name: str
    role: Literal["host", "gm", "reader"]


class IssuedKey(Struct, frozen=True):
    id: str
    key: str


class ListedKey(Struct, frozen=True):
    """`sessions` counts those that belong to it."""

    id: str
    name: str
    role: KeyRole
    created_at: str
    sessions: int


def issue_key(database: Database, name: str, role: KeyRole) -> IssuedKey:
    issued = IssuedKey(secrets.token_hex(8), _PREFIX + secrets.token_urlsafe(24))
    row = {"name": name, "role": role, "created_at": timestamp(), "sha256": token_hash(issued.key)}
    with database.writing_once() as connection:
        connection.execute(insert(access_keys).values(id=issued.id, **row))
    return issued


def find_key(source: Source, key: str) -> Keyholder | None:
    if not key.startswith(_PREFIX):
        return None
    query = select(_K.id, _K.name, _K.role).filter_by(sha256=token_hash(key))
    with source.reading() as connection:
        row = connection.execute(query).first()
    return row and Keyholder(*row)


def list_keys(source: Source) -> list[ListedKey]:
    owned = select(func.count()).where(sessions.c.key_id == _K.id).scalar_subquery()
    query = select(_K.id, _K.name, _K.role, _K.created_at, owned).order_by(_K.created_at, _K.id)
    with source.reading() as connection:
        return [ListedKey(*row) for row in connection.execute(query)]


def delete_key(database: Database, key_id: str) -> None:
    """Its sessions keep its id, so that their forks still count against one quota."""
    with database.writing_once() as connection:
        if revoked := connection.scalar(select(_K.sha256).filter_by(id=key_id)):
            write_rows(connection, {target("upsert", revocations): [(revoked,)]})
            connection.execute(delete(access_keys).filter_by(id=key_id))


def check_quota(connection: Connection, key_id: str | None, most: int) -> None:
    """In a transaction, it keeps others from adding to this key's sessions until that ends."""
    if key_id is None:
        return
    if connection.dialect.name == "postgresql":
        lock = int(token_hash(key_id)[:15], 16)
        connection.execute(select(func.pg_advisory_xact_lock(lock)))
    owned = connection.scalar(select(func.count()).where(sessions.c.key_id == key_id)) or 0
    if owned >= most:
        raise Refusal(
            "too_many_sessions",
            f"This GM's key has no room for another session: {named('key_sessions', most)}. "
            "Forks and archived sessions count. Erase one first.",
        )
