"""The host's tools. Each works on the database itself, whether or not a server is running."""

import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rollbook_domain.kernel.decide.catalog import in_play
from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.session.apps import shut_out_after_lost_link
from rollbook_domain.kernel.session.lifecycle import Reseed
from rollbook_domain.kernel.session.members import HOST, IssueToken
from rollbook_server.builtin.net_changes import net_changes
from rollbook_server.cli.common import (
    DatabaseUrl,
    DataDir,
    PublicUrl,
    fail,
    link,
    opened,
    opened_to_read,
    progress_bar,
    run_briefly,
    seats_address,
    settings_from,
)
from rollbook_server.ledger.entry import Entry
from rollbook_server.ledger.export import write_export
from rollbook_server.live.services import Services
from rollbook_server.live.session import Extras
from rollbook_server.plain_text import printable
from rollbook_server.private_files import private_draft
from rollbook_server.queries.story_reader import StoryReader
from rollbook_server.queries.transcript import Style, recap, recap_reader, transcript
from rollbook_server.store import erasure, projector
from rollbook_server.store import sessions as stored
from rollbook_server.store.creation import first_keeper, fresh_seeds
from rollbook_server.store.lagging import LaggingProjector
from rollbook_server.store.log import StoredLog

Session = Annotated[str, typer.Argument(help="A session id, as `rollbook sessions` lists it.")]
AnySession = Annotated[str | None, typer.Argument(help="One session. All of them by default.")]


class Format(StrEnum):
    jsonl = "jsonl"
    md = "md"
    csv = "csv"


def _chosen(services: Services, session: str | None) -> list[stored.Listed]:
    found = [
        each for each in stored.list_sessions(services.database) if session in (None, each.session)
    ]
    if session is not None and not found:
        fail(f"There is no session {session!r}. `rollbook sessions` lists them.")
    return found


def _present(services: Services, session: str) -> tuple[StoredLog, State]:
    log = StoredLog(services.database, session, services.rules)
    return log, log.state_at(_chosen(services, session)[0].seq)


def _give(services: Services, commands: list[tuple[str, Command, Extras]]) -> None:
    async def give() -> None:
        for session, command, extras in commands:
            await services.serve(await services.sessions.get(session), None, command, extras)
        await services.close()

    run_briefly(give())


def migrate(database_url: DatabaseUrl = None, data_dir: DataDir = None) -> None:
    """Bring the database up to this release."""
    with opened(settings_from(database_url=database_url, data_dir=data_dir)) as services:
        typer.echo(f"The database is up to date. Its signing key is {services.signer.key}")


def sessions(database_url: DatabaseUrl = None, data_dir: DataDir = None) -> None:
    """List the sessions: id, first day, entries and name."""
    with opened_to_read(settings_from(database_url=database_url, data_dir=data_dir)) as services:
        for each in _chosen(services, None):
            name = printable(each.name)
            typer.echo(f"{each.session}  {each.created_at[:10]}  {each.seq:>8}  {name}")


def rebuild(
    session: AnySession = None, database_url: DatabaseUrl = None, data_dir: DataDir = None
) -> None:
    """Throw away the snapshots and the other projections, and make them again from the log."""
    settings = settings_from(database_url=database_url, data_dir=data_dir)
    with opened(settings, create=False) as services:
        for each in _chosen(services, session):
            projector.rebuild(services.database, each.session, services.rules)
            log, now = _present(services, each.session)
            if not in_play(now).missing:
                LaggingProjector(services.database, log).catch_up(now)
            typer.echo(f"Rebuilt {each.session} from {each.seq:,} entries.")


def export(
    session: Session,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file. Standard output by default.")
    ] = None,
    member: Annotated[
        str | None, typer.Option("--as", help="See it as this member. The GM by default.")
    ] = None,
    style: Annotated[
        Format | None,
        typer.Option("--format", help="The signed log, which is the default, or a transcript."),
    ] = None,
    database_url: DatabaseUrl = None,
    data_dir: DataDir = None,
    evening: Annotated[
        int | None, typer.Option(min=0, help="A recap of this evening, in Markdown by default.")
    ] = None,
    before: Annotated[
        int | None, typer.Option(min=0, metavar="SEQ", help="Only the commits before this line.")
    ] = None,
) -> None:
    """Write a session out, for an import, for `rollbook verify`, or to read."""
    if before is not None and (evening is not None or style not in (None, Format.jsonl)):
        fail("--before cuts the signed log, so it goes with neither a transcript nor a recap.")
    if evening is not None and style is Format.jsonl:
        fail("The signed log cannot be cut to one evening. Give --format md or csv.")
    written: Style = "csv" if style is Format.csv else "md"
    settings = settings_from(database_url=database_url, data_dir=data_dir)
    with opened_to_read(settings) as services, progress_bar() as bar:
        log, now = _present(services, session)
        seat = now.table.members.get(member or first_keeper(now))
        eyes = seat or fail(f"No member is {member!r}.")
        if now.table.for_two and member is None:
            eyes = HOST
        end = log.export_end(before, now, services.signer.key)
        task = bar.add_task("Exporting", total=end.seq)

        def pages() -> Iterator[list[Entry]]:
            for page in log.pages(1, end.seq):
                yield page
                bar.advance(task, len(page))

        if evening is not None:
            LaggingProjector(services.database, log).catch_up(now)
            story = StoryReader(log, now, recap_reader(eyes, named=member is not None))
            parts = iter([recap(story, evening, 1, now.seq, written, net_changes)])
            bar.advance(task, now.seq)
        elif style in (None, Format.jsonl):
            parts = write_export(session, eyes, pages(), services.signer, end)
        else:
            in_play(now).require_installed()
            parts = transcript(log, pages(), now, eyes, written)
        if output is None:
            sys.stdout.buffer.writelines(parts)
        else:
            with private_draft(output) as draft, draft.open("wb") as out:
                out.writelines(parts)


def import_(
    file: Annotated[Path, typer.Argument(help="A GM's export.")],
    database_url: DatabaseUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Verify an export and store it under a new id. Prints the id and the GM's token."""
    with opened(settings_from(database_url=database_url, data_dir=data_dir)) as services:
        with progress_bar() as bar, bar.open(file, "rb", description="Verifying") as checked:
            founded = services.creator.import_file(
                checked, lambda: bar.update(bar.task_ids[0], description="Importing")
            )
        typer.echo(f"session {founded.session}\nmember  {founded.member}\ntoken   {founded.token}")


def token(
    session: Session,
    member: Annotated[str | None, typer.Argument(help="The GM by default.")] = None,
    port: Annotated[int | None, typer.Option(help="The server's port. 8000 by default.")] = None,
    lan: Annotated[bool, typer.Option("--lan", help="Link to the local network address.")] = False,
    public_url: PublicUrl = None,
    database_url: DatabaseUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Print a new link for a seat. Its older tokens die, and the table sees that."""
    settings = settings_from(
        port=port,
        lan=lan or None,
        public_url=public_url,
        database_url=database_url,
        data_dir=data_dir,
    )
    address = seats_address(settings, settings.port)
    with opened(settings, create=False) as services:
        now = _present(services, session)[1]
        issued, seat = stored.new_token(), member or first_keeper(now)
        shutting = [(session, each, Extras()) for each in shut_out_after_lost_link(now, seat)]
        _give(services, [(session, IssueToken(seat), Extras(issued)), *shutting])
        typer.echo(link(address, session=session, token=issued))


def reseed(
    session: AnySession = None, database_url: DatabaseUrl = None, data_dir: DataDir = None
) -> None:
    """Replace the pending seeds, in public. A restore does so by itself."""
    settings = settings_from(database_url=database_url, data_dir=data_dir)
    with opened(settings, create=False) as services:
        commands: list[tuple[str, Command, Extras]] = []
        for each in _chosen(services, session):
            pending, fresh = fresh_seeds(services.signer.key)
            commands.append((each.session, Reseed(fresh), Extras(pending=pending)))
        _give(services, commands)
        typer.echo(f"Reseeded {len(commands)} session(s).")


def purge(
    session: Session,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    database_url: DatabaseUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Erase one whole session for good."""
    settings = settings_from(database_url=database_url, data_dir=data_dir)
    with opened(settings, create=False) as services:
        (found,) = _chosen(services, session)
        if not yes:
            typer.confirm(f"Erase “{printable(found.name)}” ({found.seq:,} entries)?", abort=True)
        erasure.purge(services.database, session)
        typer.echo(f"Purged {session}.")
