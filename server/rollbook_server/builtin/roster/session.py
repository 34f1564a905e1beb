"""A session's sheets as a roster file, and a roster file as the command that imports it."""

from typing import Any

from msgspec import Struct

from rollbook_domain.kernel.decide.catalog import in_play
from rollbook_domain.kernel.model.game import Game
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.rulebook.rulebook import rulebook_of
from rollbook_domain.packs.characters.aggregates import CLOCK, GM_NOTES, SHEETS
from rollbook_domain.packs.characters.roster import AddedChange, ImportRoster, RosterChange
from rollbook_domain.packs.d20 import D20
from rollbook_domain.packs.magic import MAGIC
from rollbook_domain.packs.magic.state import SPELLS
from rollbook_server.builtin.roster.added_columns import AddedColumns
from rollbook_server.builtin.roster.exporter import Format, write_roster
from rollbook_server.builtin.roster.importer import read_roster
from rollbook_server.builtin.roster.layout import layout_of
from rollbook_server.builtin.roster.party import Roster
from rollbook_server.builtin.roster.sheet_updates import Surroundings


class Imported(Struct, frozen=True):
    """`characters` has the id of everyone in the file. `sheets` and `spells` are the `args` of each
    CreateCharacter and DefineSpell, and `changes` are the commands that follow them. Then come
    those of `added` packs."""

    characters: list[str]
    notes: list[str]
    sheets: list[dict[str, Any]]
    spells: list[dict[str, Any]]
    changes: list[RosterChange]
    added: list[AddedChange] = []


def require_rosters(state: State) -> None:
    rulebook_of(state).require_enabled(ImportRoster, "A roster", in_play(state))


def roster_file(state: State, style: Format) -> bytes:
    game = state.game
    sheets, spells = game.read(SHEETS).values(), game.read(SPELLS)
    layout = layout_of(in_play(state))
    members, added = state.table.members, AddedColumns(state, layout.headings)
    return write_roster(sheets, members, spells, style, _around(game), layout, added)


def plan_import(
    data: bytes, state: State, limits: Limits, encoding: str | None, *, update: bool
) -> tuple[ImportRoster | None, Imported]:
    """The command, unless the file changes nothing, and the report on it. With `update`, a row
    changes the sheet of the same name."""
    game, packs = state.game, in_play(state).packs
    layout = layout_of(in_play(state))
    added = AddedColumns(state, layout.headings)
    roster = read_roster(
        data,
        game.read(SHEETS),
        limits,
        spells=game.read(SPELLS).values(),
        members=state.table.members.values(),
        updating=game.read(SHEETS).values() if update else (),
        around=_around(game),
        encoding=encoding,
        layout=layout,
        added=added,
    )
    if D20 not in packs:
        roster.changes = [each for each in roster.changes if each.type != "SetDefaultDefence"]
    if MAGIC not in packs:
        _leave_out_magic(roster)
    given = roster.characters, roster.spells, roster.changes, added.changes
    report = Imported(roster.ids, roster.notes, *given)
    parts: list[Any] = [tuple(each) for each in given]
    return ImportRoster(*parts) if any(parts) else None, report


def _around(game: Game) -> Surroundings:
    return Surroundings(game.read(CLOCK), game.read(GM_NOTES))


def _leave_out_magic(roster: Roster) -> None:
    if roster.spells:
        roster.notes.append("This table does not play magic, so no spell is defined.")
    others = [each for each in roster.changes if each.type != "AdjustPowerPoints"]
    if others != roster.changes:
        roster.notes.append("This table does not play magic, so only maximum power points are set.")
    roster.spells, roster.changes = [], others
