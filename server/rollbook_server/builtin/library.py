"""Library files, which carry templates, spells, items, powers and armies from one session to
another, and spreadsheets of them."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from msgspec import Struct

from rollbook_domain.kernel.decide.catalog import in_play, read_command, rules_of
from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.decide.submission import check_arguments
from rollbook_domain.kernel.decide.text_limits import check_text
from rollbook_domain.kernel.model.errors import Malformed, Refusal
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.session.library import MOST_DEFINITIONS, Definition, arguments_of
from rollbook_domain.packs.psychic.armies import DefineArmy
from rollbook_domain.packs.psychic.powers import DefinePower
from rollbook_server.builtin.army_list import ArmyList, lists_units
from rollbook_server.builtin.roster.cells import (
    Notes,
    name_key,
    quoted,
)
from rollbook_server.builtin.roster.formats import read_file, read_json
from rollbook_server.builtin.roster.tables import Listing
from rollbook_server.builtin.spell_list import HEADINGS, SpellsAndItems

FORMAT = {"format": "rollbook-library", "version": 1}


def shelf_of(kind: type[Definition]) -> str:
    """An added pack's has the pack's id in front, as its commands do."""
    pack, dot, _ = kind.stored_as.rpartition(".")
    return f"{pack}{dot}{kind.shelf}"


def shelves(commands: Iterable[type[Command]]) -> dict[str, type[Definition]]:
    return {shelf_of(kind): kind for kind in commands if issubclass(kind, Definition)}


def write_library(state: State, reader: Member) -> bytes:
    """The shelves that the reader may define entries for."""
    lists = {
        shelf: [arguments_of(each) for each in kind.held(state.game).values()]
        for shelf, kind in shelves(in_play(state).commands).items()
        if kind.open_to(state, reader)
    }
    return _written(lists)


def write_army(state: State, army: str) -> bytes:
    """A library file of one army, and of the powers that its units have."""
    if (found := DefineArmy.held(state.game).get(army)) is None:
        raise Refusal("no_such_army", f"There is no army {army!r}.")
    needed = {power for unit in found.units for power in unit.powers}
    powers = [arguments_of(it) for key, it in DefinePower.held(state.game).items() if key in needed]
    return _written({DefinePower.shelf: powers, DefineArmy.shelf: [arguments_of(found)]})


def _written(lists: Mapping[str, object]) -> bytes:
    return f"{json.dumps({**FORMAT, **lists}, ensure_ascii=False, indent=2)}\n".encode()


# Reads a library file or a spreadsheet, and works out what it would change in a session.


# By shelf: where each entry stands in the file, and its arguments.
_ByShelf = dict[str, list[tuple[str, dict[str, Any]]]]


class LibraryEntry(Struct, frozen=True):
    """`args` are those of its `command`. `status` compares it with what the session has.
    `displaces` is the name of the session's entry of that id, if that is another name."""

    shelf: str
    id: str
    command: str
    args: dict[str, Any]
    status: Literal["new", "same", "different"]
    displaces: str | None = None


def read_library(
    data: bytes, state: State, limits: Limits, encoding: str | None = None, army: str | None = None
) -> tuple[list[LibraryEntry], list[str]]:
    """The entries, and notes on what was not used. Raises only `Malformed("bad_library")`.
    `army` is the name for a spreadsheet of units that gives none."""
    notes = Notes()
    try:
        if lists_units(data, encoding):
            listed = _armies(data, encoding, state, ArmyList(state.game, army, notes, limits))
        else:
            listed = _listed(data, encoding, state, notes, limits)
        return _entries(listed, state, notes, limits), notes.lines()
    except Malformed as mistake:
        raise _bad(mistake.message) from None


def _bad(message: str) -> Malformed:
    return Malformed("bad_library", message)


def _listed(
    data: bytes, encoding: str | None, state: State, notes: Notes, limits: Limits
) -> _ByShelf:
    rows = SpellsAndItems(state.game, notes, limits)
    listed: _ByShelf = dict(rows.found)
    listing = Listing(HEADINGS, notes, rows.add)
    read_file(data, listing, lambda text: listed.update(_json(text)), encoding)
    if sum(map(len, listed.values())) > MOST_DEFINITIONS:
        raise _bad(f"There are over {MOST_DEFINITIONS:,} entries. Split the file.")
    return listed


def _armies(data: bytes, encoding: str | None, state: State, armies: ArmyList) -> _ByShelf:
    if DefineArmy not in in_play(state).sendable:
        raise _bad("The file lists units, and this table does not play the psychic phase.")
    read_file(data, armies.listing, lambda _: None, encoding)
    return {DefineArmy.shelf: armies.found}


def _json(text: str) -> _ByShelf:
    file = read_json(text, "Mend it, or save the library again.")
    if not isinstance(file, dict) or "core" in file:
        raise _bad('That JSON is not a library, which is like {"templates": […], "spells": […]}.')
    for key, ours in FORMAT.items():
        if (theirs := file.pop(key, ours)) not in (ours, str(ours)):
            raise _bad(f"Its `{key}` is {quoted(theirs)}, and this Rollbook reads {ours!r}.")
    listed: _ByShelf = {}
    for shelf, entries in file.items():
        if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
            raise _bad(f"{quoted(shelf)} is not a list of entries, each in {{ }}.")
        listed[shelf] = [(f"Entry {n} of {quoted(shelf)}", it) for n, it in enumerate(entries, 1)]
    return listed


def _entries(listed: _ByShelf, state: State, notes: Notes, limits: Limits) -> list[LibraryEntry]:
    installed, playing = shelves(rules_of(state).sendable.values()), in_play(state).sendable
    entries: dict[tuple[str, str], LibraryEntry] = {}
    for shelf, found in listed.items():
        kind = installed.get(shelf)
        if kind is None and "." not in shelf:
            raise _bad(f"A library has no {quoted(shelf)}. It holds {', '.join(installed)}.")
        if kind is None or kind not in playing:
            if found:
                notes.add("Not used, as this table does not play their pack", quoted(shelf))
            continue
        held = kind.held(state.game)
        for place, args in found:
            new = _definition(kind, args, place, state, limits)
            if (shelf, new.entry) in entries:
                raise _bad(f"{place} repeats the id {new.entry!r}. Change or delete one.")
            if displaced := _displaced(held.get(new.entry), new):
                notes.add(
                    "Has the id of an entry with another name, which `update` replaces. To have "
                    "both, change the id in the file",
                    f"{new.entry}, which is {quoted(displaced)} here",
                )
            entries[shelf, new.entry] = LibraryEntry(
                shelf,
                new.entry,
                kind.stored_as,
                arguments_of(new),
                "new"
                if new.entry not in held
                else "same"
                if held[new.entry] == new
                else "different",
                displaced,
            )
    if not entries and not notes.lines():
        raise _bad("The file has no entries. Add one, and save it again.")
    return list(entries.values())


def _displaced(old: Definition | None, new: Definition) -> str | None:
    """A pack's definitions need not have names."""
    theirs, ours = (str(getattr(each, "name", "")) for each in (old, new))
    return theirs if theirs and name_key(theirs) != name_key(ours) else None


def _definition(
    kind: type[Definition], args: dict[str, Any], place: str, state: State, limits: Limits
) -> Definition:
    try:
        check_text(args, limits)
        check_arguments(kind.stored_as, args, limits, rules_of(state))
        definition = read_command(kind.stored_as, args, rules_of(state))
    except Malformed as mistake:
        raise _bad(f"{place}: {mistake.message}") from None
    assert isinstance(definition, kind)
    return definition
