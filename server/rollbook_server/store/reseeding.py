"""Notices that a database has been restored, and keeps the list of sessions that need new seeds.

A restored session's next seeds may since have been used and shown, which would give a roll away.
"""

from sqlalchemy import Connection, delete, select, text

from rollbook_server.store.database import Database
from rollbook_server.store.rows import target, write_rows
from rollbook_server.store.schema import database_identity, due_reseeds
from rollbook_server.store.sessions import hash_at

# A restored dump has new tables, a recovery or a promotion has a new timeline, and a copy is in
# another database or cluster. A WAL file's name starts with the timeline.
_POSTGRES_IDENTITY = text("""
    SELECT concat_ws(' ', system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8),
        (SELECT oid FROM pg_database WHERE datname = current_database()),
        CAST(to_regclass('sessions') AS oid))
    FROM pg_control_system()
""")
_ADOPT = text("""
    INSERT INTO database_identity (id, identity) VALUES (1, :identity) ON CONFLICT (id)
    DO UPDATE SET identity = excluded.identity WHERE database_identity.identity <> excluded.identity
""")
_ALL_DUE = text(
    "INSERT INTO due_reseeds (session_id) SELECT id FROM sessions WHERE true ON CONFLICT DO NOTHING"
)


def _identities(database: Database, connection: Connection) -> tuple[str | None, str | None]:
    """What the database remembers of where it is, and where it is."""
    stored = connection.scalar(select(database_identity.c.identity))
    if database.marks:
        return stored, database.marks.identity()
    return stored, connection.scalar(_POSTGRES_IDENTITY)


def notice_restore(database: Database) -> None:
    """If the database is not where it was last served, every session is due new seeds."""
    with database.reading() as connection:
        stored, actual = _identities(database, connection)
    if actual is not None and stored == actual:
        return
    with database.writing() as connection:
        stored, actual = _identities(database, connection)
        # An earlier release stored none. Marks beside its file show that the file was put back.
        was_served = stored is not None or (database.marks is not None and actual is not None)
        if database.marks and actual is None:
            database.marks.make()
            actual = database.marks.identity()
        if connection.execute(_ADOPT, {"identity": actual}).rowcount and was_served:
            make_all_due(connection)


def make_all_due(connection: Connection) -> None:
    connection.execute(_ALL_DUE)


def is_due(database: Database, session: str) -> bool:
    """Asked whenever a session is loaded, since a restore can happen under a running server."""
    notice_restore(database)
    reached = database.marks.reached(session) if database.marks else None
    with database.reading() as connection:
        if connection.scalar(select(due_reseeds).filter_by(session_id=session)):
            return True
    if reached is None or (hash_at(database, session, reached[0]) or "").startswith(reached[1]):
        return False
    with database.writing_once() as connection:
        write_rows(connection, {target("upsert", due_reseeds): [(session,)]})
    return True


def note_reseeded(database: Database, session: str) -> None:
    with database.writing_once() as connection:
        connection.execute(delete(due_reseeds).filter_by(session_id=session))
