"""`rollbook backup` and `rollbook restore`."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import TaskID

from rollbook_server.backups.file import BadBackup, Progress, back_up, count_log
from rollbook_server.backups.folder import BackupFolder
from rollbook_server.backups.restore import checked, replace_all, set_aside
from rollbook_server.cli.common import (
    DatabaseUrl,
    DataDir,
    connected,
    database_in_use,
    fail,
    plain_failures,
    progress_bar,
    reported_packs,
    require_tables,
    settings_from,
    upgrade,
)
from rollbook_server.plain_text import printable
from rollbook_server.projection_list import PROJECTIONS
from rollbook_server.settings import Settings
from rollbook_server.store.database import Damaged, Database, NoDatabase, sqlite_files
from rollbook_server.store.integrity import check_sqlite_file
from rollbook_server.store.migrate import revision_of

_CHECK_ACCESS = "Revoke again whatever was revoked after the backup."


@contextmanager
def _shown() -> Iterator[Progress]:
    """A bar for each step, from when there is something to show."""
    bar = progress_bar()
    steps: dict[str, TaskID] = {}

    def show(step: str, done: int, total: int) -> None:
        if step not in steps:
            steps[step] = bar.add_task(step)
            bar.start()
        bar.update(steps[step], completed=done if total else 1, total=total or 1)

    try:
        yield show
    finally:
        if steps:
            bar.stop()


def _counted(sessions: int, entries: int) -> str:
    return f"{sessions:,} session{'' if sessions == 1 else 's'} ({entries:,} entries)"


def backup(
    file: Annotated[Path, typer.Argument(help="Where to write it.")],
    database_url: DatabaseUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Write every session, token and key to one file. Play can go on meanwhile."""
    with connected(settings_from(database_url=database_url, data_dir=data_dir)) as database:
        require_tables(database)
        if database.file and file.resolve() in sqlite_files(database.file.resolve()):
            fail(f"{file} is the database itself. Give the backup another name.")
        with _shown() as progress:
            made = back_up(database, file, progress)
        typer.echo(printable(f"Backed up {_counted(made.sessions, made.entries)} to {file}."))


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or a copy of a SQLite database.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    database_url: DatabaseUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Check a backup, and put it in the place of all that the database holds, which is kept."""
    settings = settings_from(database_url=database_url, data_dir=data_dir)
    with plain_failures(), ExitStack() as stack:
        try:
            with _shown() as progress:
                rules = reported_packs().rules
                found = stack.enter_context(checked(file, PROJECTIONS, rules, progress))
        except BadBackup as error:
            fail(f"{file} {error} Nothing has been changed.")
        for session, line in found.broken.items():
            flaw = f"The session {session} was damaged at line {line} before this backup was made."
            typer.echo(printable(flaw), err=True)
        holds = _counted(found.sessions, found.entries)
        has_tables = _make_way(settings, None if yes else f"The backup holds {holds}.")
        with connected(settings, create=True) as database, _shown() as progress:
            upgrade(settings, database)
            folder = BackupFolder(settings, database.file)
            kept = folder.new_file("replaced") if has_tables else None
            revoked = replace_all(database, found, rules, kept, progress)
    typer.echo(f"Restored {holds}. Each gets new seeds when it is next opened.")
    if kept:
        typer.echo(printable(f"What it replaced is kept in {kept}"))
    for each in revoked.named:
        typer.echo(printable(f"{each} stays revoked. Issue a new one if it is needed."))
    for session in revoked.unread:
        typer.echo(printable(f"The replaced log of {session} was damaged. {_CHECK_ACCESS}"))


def _make_way(settings: Settings, asking: str | None) -> bool:
    """Asks before anything changes. Returns whether there are tables whose rows must be kept."""

    def confirm(what: str) -> None:
        if asking:
            typer.confirm(f"{asking} Replace {what}? A copy is kept.", abort=True)

    try:
        database = Database(database_in_use(settings), projections=PROJECTIONS, create=False)
    except NoDatabase:
        return False
    try:
        with closing(database):
            if database.file:
                check_sqlite_file(database)
            with database.reading() as connection:
                if revision_of(connection) is None:
                    return False
                sessions, entries = count_log(connection)
    except Damaged:
        assert database.file
        confirm(f"the damaged file {printable(str(database.file))}")
        set_aside(database.file, kept := BackupFolder(settings, database.file).new_file("damaged"))
        typer.echo(printable(f"The damaged file is kept as {kept}"))
        typer.echo(_CHECK_ACCESS)
        return False
    if sessions:
        confirm(f"the database's {_counted(sessions, entries)}")
    return True
