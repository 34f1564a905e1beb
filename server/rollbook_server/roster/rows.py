"""One row of a spreadsheet, read as a character."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rollbook_domain.kernel.model.errors import Malformed
from rollbook_server.roster import belongings
from rollbook_server.roster.cells import YES_OR_NO, Cell, is_blank
from rollbook_server.roster.fields import ATTRIBUTES, DEFENCES, HEADINGS, POOLS
from rollbook_server.roster.lists import read_attacks, read_percentages
from rollbook_server.roster.party import Party
from rollbook_server.roster.updating import Pool

_GRADES = {"no": "none", "minor": "minor", "major": "major", "master": "master"}
_LISTS = {"skills": read_percentages, "attacks": read_attacks}
_BELONGINGS = {
    "counters": belongings.read_counters,
    "items": belongings.read_items,
    "conditions": belongings.read_conditions,
    "modifiers": belongings.read_modifiers,
}
_ROLLED = ("hp", "sdc")


def add_row(party: Party, row: Mapping[str, Cell]) -> None:
    notes, limits = party.notes, party.limits
    cells = {key: cell for key, cell in row.items() if not is_blank(cell.value)}
    numeric = {
        key: figure
        for key, cell in cells.items()
        if (field := key.removeprefix("max_").removeprefix("current_")) in ATTRIBUTES | POOLS
        and (figure := cell.figure(notes, HEADINGS, field))
    }
    more: dict[str, Any] = {
        key: cells[key].choice(YES_OR_NO) for key in ("hidden", "veiled", "object") if key in cells
    }
    if "psychic" in cells:
        more["psychic"] = cells["psychic"].choice(_GRADES)
    if "actions" in cells:
        more |= _actions(party, cells["actions"])
    if "owner" in cells:
        more |= party.owner_named(cells["owner"])
    if "default_defence" in cells:
        more["default_defence"] = cells["default_defence"].choice(DEFENCES)
    more |= {key: read(cells[key], notes, limits) for key, read in _LISTS.items() if key in cells}
    for key in [each for each in _BELONGINGS if each in cells]:
        try:
            more[key] = _BELONGINGS[key](cells[key], notes, limits)
        except Malformed as mistake:
            # Other sheets hold prose under these headings, which must not refuse the file.
            notes.add("Not used", mistake.message.removesuffix("."))
    more |= {key: cells[key].text() for key in ("notes", "gm_notes") if key in cells}
    if "spells" in cells:
        more["spells"] = party.known_spells(read_percentages(cells["spells"], notes, limits))
    scores = {key: numeric[key].number() for key in ATTRIBUTES if key in numeric}
    pools = {key: pool for key in POOLS if (pool := _pool(party, numeric, key))}
    party.add(row["name"], {key: n for key, n in scores.items() if n is not None}, pools, **more)


def _actions(party: Party, cell: Cell) -> dict[str, int]:
    """Other games list a monster's moves under this heading, which must not refuse the file."""
    with suppress(Malformed):
        if count := cell.number(1):
            return {"actions": count}
    party.notes.add("Not used, being no number of actions a round", str(cell))
    return {}


def _pool(party: Party, cells: Mapping[str, Cell], key: str) -> Pool | None:
    """From `20`, `2d8+6` or `12/20`, or from two columns."""
    given = [cells[each] for each in (f"current_{key}", key, f"max_{key}") if each in cells]
    if not given:
        return None
    *others, most = [half for cell in given for half in cell.halves()]
    least = 1 if key == "hp" else 0
    size = most.amount(party.limits, least) if key in _ROLLED else most.number(least)
    left = others[0].number(None if key == "hp" else 0) if others else None
    if size is None:
        return None
    if left is not None and (isinstance(size, str) or left > size):
        raise others[0].refuse(f"is what is left of {size}. Give a maximum of {left} or more.")
    if any(each.number(None) != size for each in others[1:]):
        raise most.refuse("is not the maximum that another column gives. Delete one of them.")
    return Pool(size, left)
