"""`rollbook replay`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from rollbook_domain.kernel.deciding.catalog import in_play
from rollbook_domain.kernel.model.events import Line
from rollbook_domain.kernel.model.past import check_position
from rollbook_domain.kernel.model.ranges import Ranges, holds
from rollbook_domain.kernel.views import view
from rollbook_server.cli.common import plain_failures, reported_packs
from rollbook_server.ledger import replay as playback
from rollbook_server.ledger.codec import Record
from rollbook_server.ledger.trial import naming_nonsense
from rollbook_server.ledger.verify import verify_export
from rollbook_server.plain_text import printable
from rollbook_server.projections.tellings import BOOKKEEPING


def replay(
    file: Annotated[Path, typer.Argument(help="An export.")],
    at: Annotated[int | None, typer.Option(min=0, help="Stop at this position.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the state instead.")] = False,
) -> None:
    """Tell an export as a story, with no server. The file is verified first."""
    with plain_failures(), file.open("rb") as export:
        report = verify_export(export)
        check_position(at or 0, report.head.seq)
        rules = reported_packs().rules
        end = playback.replay(export, rules)
        in_play(end).require_installed()
        state = end if at is None else playback.replay(export, rules, at)
        if as_json:
            with naming_nonsense(lambda: state.seq):
                seen = view(state, end.table.members[report.member])
            typer.echo(msgspec.json.format(msgspec.json.encode(seen)))
            return
        for each in chain.from_iterable(playback.read_commits(export, rules)):
            seq = each.entry.seq if isinstance(each, Record) else each.seq
            if seq > state.seq:
                return
            if not isinstance(each, Record):
                typer.echo(f"{seq:>6}  (sealed)")
            elif each.line.event.stored_as not in BOOKKEEPING:
                typer.echo(f"{seq:>6}  {_told(each.line, state.timeline.undone)}")


def _told(line: Line, undone: Ranges) -> str:
    is_undone = line.event.undoable() and holds(undone, line.seq)
    with naming_nonsense(lambda: line.first):
        return f"{'(undone) ' * is_undone}{printable(line.event.text())}"
