"""A restore. The backup first becomes a SQLite database of its own, where it is checked, migrated
and projected. Only then do its rows take the place of ours, in one transaction."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, Table, column, delete, insert, select, table

from rollbook_domain.kernel.rulebook.rulebook import Rulebook
from rollbook_server.backups.file import (
    BackupReader,
    BadBackup,
    Progress,
    count_log,
    pages,
    write_backup,
)
from rollbook_server.backups.revocations import Revoked, find_revoked, revoke_again
from rollbook_server.ledger.codec import UnknownEvent
from rollbook_server.private_files import make_private
from rollbook_server.projections.projection import Projections
from rollbook_server.projections.snapshots import SNAPSHOTS
from rollbook_server.store.database import Database, StoreDown, Unusable, Within, sqlite_files
from rollbook_server.store.integrity import check_sqlite_file, first_broken_line
from rollbook_server.store.migrate import NewerSchema, migrate, revision_of, upgrade_to
from rollbook_server.store.projector import rebuild
from rollbook_server.store.reseeding import make_all_due
from rollbook_server.store.rows import target, write_rows
from rollbook_server.store.schema import database_identity, events, sessions
from rollbook_server.store.urls import sqlite_url
from rollbook_server.tables import metadata


class Checked(Struct, frozen=True):
    """`broken` has the first bad line of each log that was damaged before it was backed up."""

    database: Database
    sessions: int
    entries: int
    broken: dict[str, int]


@contextmanager
def checked(
    file: Path, projections: Projections, rules: Rulebook, progress: Progress
) -> Iterator[Checked]:
    """`file` is a backup, or a copy of a SQLite database of any release."""
    with file.open("rb") as start:
        is_copy = start.read(16) == b"SQLite format 3\0"
    with tempfile.TemporaryDirectory(prefix="rollbook-restore-") as folder:
        scratch = Path(folder, "checked.db")
        with closing(Database(sqlite_url(scratch), projections=projections)) as database:
            try:
                if is_copy:
                    _copy(file, database)
                else:
                    _load(file, database, progress)
                migrate(database)
                found = _check_logs(database, rules, progress, has_checksum=not is_copy)
            except NewerSchema as error:
                raise BadBackup(
                    f"is from a newer release of Rollbook (schema {error.revision}). "
                    "Upgrade Rollbook."
                ) from None
            except (StoreDown, Unusable, OverflowError) as error:
                raise BadBackup(f"is damaged: {error}.") from None
            yield found


def _copy(file: Path, scratch: Database) -> None:
    assert scratch.file
    for source, copy in zip(sqlite_files(file)[:2], sqlite_files(scratch.file), strict=False):
        if source.exists():
            shutil.copyfile(source, copy)
    check_sqlite_file(scratch)
    with scratch.reading() as connection:
        if revision_of(connection) is None:
            raise BadBackup("is a SQLite database, but not one of Rollbook's.")


def _load(file: Path, scratch: Database, progress: Progress) -> None:
    size = file.stat().st_size
    with file.open("rb") as raw, scratch.writing() as connection:
        reader = BackupReader(raw)
        upgrade_to(connection, reader.header.schema)
        for start, rows in groupby(reader.rows(), itemgetter(0)):
            into = insert(table(start.name, *map(column, start.columns)))
            sql = str(into.compile(connection))
            for page in pages(tuple(values) for _, values in rows):
                connection.exec_driver_sql(sql, page)
                progress("Reading", raw.tell(), size)
    progress("Reading", size, size)


def _check_logs(
    scratch: Database, rules: Rulebook, progress: Progress, *, has_checksum: bool
) -> Checked:
    """A checksum proves that a broken log was broken already. The other sessions are then worth
    more than a refusal, since every backup from then on has the same flaw."""
    with scratch.reading() as connection:
        count, entries = count_log(connection)
        heads = connection.execute(select(sessions.c.id, sessions.c.seq)).all()
    broken, done = {}, 0
    for session, last in heads:
        progress("Checking", done, entries)
        if line := first_broken_line(scratch, session):
            if not has_checksum:
                raise BadBackup(f"is damaged: at line {line} of the session {session}.")
            broken[session] = line
            with suppress(Exception):
                rebuild(scratch, session, rules)
        else:
            _project(scratch, session, rules)
        done += last
    progress("Checking", entries, entries)
    return Checked(scratch, count, entries, broken)


def _project(scratch: Database, session: str, rules: Rulebook) -> None:
    try:
        rebuild(scratch, session, rules)
    except (UnknownEvent, msgspec.ValidationError):
        # Each start rebuilds a session that has such a snapshot, until its code can read the log.
        with scratch.writing() as connection:
            outdated = [(session, -1, "outdated", "")]
            write_rows(connection, {target("upsert", SNAPSHOTS.table): outdated})


def replace_all(
    database: Database, backup: Checked, rules: Rulebook, keep: Path | None, progress: Progress
) -> Revoked:
    """Deletes and inserts rows, so views, grants and other programs' tables stay as they are."""
    # An append locks `sessions` first too, and a log can be deleted only after its head.
    others = [
        each for each in metadata.tables.values() if each not in (sessions, database_identity)
    ]
    tables = [sessions, *others]
    with database.writing() as connection, backup.database.reading() as source:
        if database.is_postgres:
            names = ", ".join(each.name for each in tables)
            connection.exec_driver_sql(f"LOCK TABLE {names} IN EXCLUSIVE MODE")
        # Under the lock, so that no commit falls between the copy and the deletion.
        if keep:
            write_backup(connection, database.projections, keep, progress)
        revoked = find_revoked(Within(connection, database.projections), backup.database, rules)
        for each in tables:
            connection.execute(delete(each))
        _copy_rows(source, connection, tables, backup.entries, progress)
        revoke_again(connection, revoked.hashes)
        make_all_due(connection)
    progress("Restoring", backup.entries, backup.entries)
    return revoked


def _copy_rows(
    source: Connection, to: Connection, tables: list[Table], entries: int, progress: Progress
) -> None:
    done = 0
    for each in tables:
        for page in pages(map(tuple, source.execute(select(each)))):
            write_rows(to, {target("insert", each): page})
            done += len(page) if each is events else 0
            progress("Restoring", min(done, entries), entries)


def set_aside(damaged: Path, to: Path) -> None:
    """A damaged SQLite file cannot be backed up, so it is kept as it is."""
    for file, kept in zip(sqlite_files(damaged), sqlite_files(to), strict=True):
        if file.exists():
            make_private(file)
            shutil.move(file, kept)
