"""Reads a roster: the rows of a spreadsheet, or the JSON export of Roll20's Palladium Rifts
sheet."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from rollbook_domain.kernel.model.errors import Malformed
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.text import id_from
from rollbook_domain.packs.characters.attributes import Attributes, derived
from rollbook_domain.packs.characters.sheet_rules import Attribute
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.magic.state import Spell, SpellKind
from rollbook_server.builtin.roster.added_columns import AddedColumns
from rollbook_server.builtin.roster.attacks import read_attacks
from rollbook_server.builtin.roster.belongings import (
    read_conditions,
    read_counters,
    read_items,
    read_modifiers,
)
from rollbook_server.builtin.roster.cells import (
    YES_OR_NO,
    Cell,
    NamedItems,
    bad_roster,
    is_blank,
    quoted,
    tidy,
)
from rollbook_server.builtin.roster.columns import (
    DEFENCES,
    POOLS,
    read_percentages,
)
from rollbook_server.builtin.roster.formats import read_file, read_json
from rollbook_server.builtin.roster.layout import OUR_LAYOUT, Layout
from rollbook_server.builtin.roster.party import Party, Roster
from rollbook_server.builtin.roster.sheet_updates import Pool, Surroundings
from rollbook_server.builtin.roster.tables import Listing

_DEFAULT_LIMITS = Limits()
_NOTHING_AROUND = Surroundings(0, {})


def read_roster(
    data: bytes,
    taken: Collection[str] = (),
    limits: Limits = _DEFAULT_LIMITS,
    spells: Iterable[Spell] = (),
    members: Iterable[Member] = (),
    updating: Iterable[Character] = (),
    around: Surroundings = _NOTHING_AROUND,
    encoding: str | None = None,
    layout: Layout = OUR_LAYOUT,
    added: AddedColumns | None = None,
) -> Roster:
    """Raises only `Malformed("bad_roster")`.

    `taken` holds the ids of the session's characters, and `spells` those that it has defined. A
    character with the name of one in `updating` changes that sheet, and is not added.
    """
    party = Party(taken, limits, spells, members, updating, around, layout)

    def add(row: Mapping[str, Cell]) -> None:
        add_row(party, row)
        if added:
            added.read(party.latest, row, limits)

    listing = Listing((added or layout).headings, party.notes, add)
    read_file(data, listing, partial(read_roll20, party=party), encoding)
    return party.roster()


# One row of a spreadsheet, read as a character.


_GRADES = {"no": "none", "minor": "minor", "major": "major", "master": "master"}
_LISTS = {"skills": read_percentages, "attacks": read_attacks}
_BELONGINGS = {
    "counters": read_counters,
    "items": read_items,
    "conditions": read_conditions,
    "modifiers": read_modifiers,
}
_ROLLED = ("hp", "sdc")
# Words that stand alone in a sum, as in `P.E. + 1D6` and `PEx2`.
_TERM = re.compile(r"(?<![\w.])[A-Za-z][A-Za-z. ]{0,30}?(?= ?(?:[-+*×/)]|[xX] ?[0-9]|$))")


def add_row(party: Party, row: Mapping[str, Cell]) -> None:
    notes, limits, layout = party.notes, party.limits, party.layout
    cells = {key: cell for key, cell in row.items() if not is_blank(cell.value)}
    numeric = {
        key: figure
        for key, cell in cells.items()
        if (field := key.removeprefix("max_").removeprefix("current_"))
        in {*layout.attributes, *POOLS}
        and (figure := cell.figure(notes, layout.headings, field))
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
    held = party.spellings_held(row["name"])
    for key in [each for each in _LISTS if each in cells]:
        more[key] = _LISTS[key](cells[key], notes, NamedItems(limits, held))
    for key in [each for each in _BELONGINGS if each in cells]:
        try:
            more[key] = _BELONGINGS[key](cells[key], notes, NamedItems(limits, held))
        except Malformed as mistake:
            # Other sheets hold prose under these headings, which must not refuse the file.
            notes.add("Not used", mistake.message.removesuffix("."))
    more |= {key: cells[key].text() for key in ("notes", "gm_notes") if key in cells}
    if "spells" in cells:
        chances = read_percentages(cells["spells"], notes, NamedItems(limits, party.spell_ids))
        more["spells"] = party.known_spells(chances)
    read = {
        it.key: _score(numeric[key], it) for key, it in layout.attributes.items() if key in numeric
    }
    scores = {key: score for key, score in read.items() if score is not None}
    pools = {key: pool for key in POOLS if (pool := _pool(party, numeric, key, scores))}
    party.add(row["name"], scores, pools, **more)


def _score(cell: Cell, attribute: Attribute) -> int | None:
    score = cell.number(attribute.least)
    if score is not None and score > attribute.most:
        raise cell.refuse(f"is too high. {attribute.label} goes up to {attribute.most:,}.")
    return score


def _actions(party: Party, cell: Cell) -> dict[str, int]:
    """Other games list a monster's moves under this heading, which must not refuse the file."""
    with suppress(Malformed):
        if count := cell.number(1):
            return {"actions": count}
    party.notes.add("Not used, being no number of actions a round", str(cell))
    return {}


def _size(party: Party, cell: Cell, least: int, scores: Mapping[str, int]) -> int | str | None:
    """An attribute stands for its score in this row."""

    def score(term: re.Match[str]) -> str:
        named = party.layout.attributes.get(party.layout.headings.field_of(term[0]) or "")
        if named is None:
            return term[0]
        given = scores.get(named.key, named.default)
        value = named.bonus(given) if named.bonus else given
        return str(value) if value >= 0 else f"(0{value})"

    typed = tidy(cell.value)
    if (text := _TERM.sub(score, typed)) == typed:
        return cell.amount(party.limits, least)
    # Kept as a sum even without dice, so that an update leaves the pool as it is.
    return Cell(text, cell.place).expression(party.limits)


def _pool(
    party: Party, cells: Mapping[str, Cell], key: str, scores: Mapping[str, int]
) -> Pool | None:
    """From `20`, `2d8+6`, `P.E.+1d6` or `12/20`, or from two columns."""
    given = [cells[each] for each in (f"current_{key}", key, f"max_{key}") if each in cells]
    if not given:
        return None
    *others, most = [half for cell in given for half in cell.halves()]
    least = 1 if key == "hp" else 0
    size = _size(party, most, least, scores) if key in _ROLLED else most.number(least)
    left = others[0].number(None if key == "hp" else 0) if others else None
    if size is None:
        return None
    if left is not None and (isinstance(size, str) or left > size):
        raise others[0].refuse(f"is what is left of {size}. Give a maximum of {left} or more.")
    if any(each.number(None) != size for each in others[1:]):
        raise most.refuse("is not the maximum that another column gives. Delete one of them.")
    return Pool(size, left)


# A Roll20 export: one character, or a list of them.


# The sheet's `perception` is added to a d20, so it is not the score of that name.
_SCORES = ("iq", "me", "ma", "ps", "pp", "pe", "pb", "spd")
_POOLS = {
    "character_hp": "hp",
    "character_sdc": "sdc",
    "character_ppe": "power_points",
    "character_isp": "isp",
}
_CORE = ("character_name", "perception", *_SCORES, *_POOLS)
_SPELLS: dict[str, tuple[SpellKind, str]] = {
    "magic": ("spell", "ppecost"),
    "psionics": ("psy_power", "ispcost"),
}
_MOST_ENTRIES = 5_000
_FIX = "Export the character from Roll20 again."


def read_roll20(text: str, party: Party) -> None:
    if not party.layout.is_ours:
        raise bad_roster("A Roll20 export is for another game than this table’s. Use CSV or xlsx.")
    export = read_json(text, _FIX, lambda key: tidy(key).lower())
    reader = _Reader(party)
    if isinstance(export, list):
        for number, sheet in enumerate(export, 1):
            reader.read(sheet, f"Character {number}")
    else:
        reader.read(export, "The export")


def _cell(value: object, place: str) -> Cell:
    if isinstance(value, list | dict):
        raise bad_roster(f"{place} holds several values where one belongs. {_FIX}")
    return Cell(value, place)


class _Reader:
    def __init__(self, party: Party) -> None:
        self._party = party
        self._entries_left = _MOST_ENTRIES

    def read(self, sheet: object, place: str) -> None:
        if not isinstance(sheet, dict) or not isinstance(core := sheet.get("core"), dict):
            raise bad_roster(
                f"{place} has no 'core' section, so it is not from Roll20's Palladium Rifts "
                "sheet. Use that sheet's Export, or a CSV or xlsx file."
            )
        cells = {key: _cell(core.get(key), f"{place}, core.{key}") for key in _CORE}
        name, notes = cells["character_name"].name(self._party.limits), self._party.notes
        # The sheet leaves 0 in what was never filled in.
        scores = {key: score for key in _SCORES if (score := cells[key].number())}
        pools = {to: Pool(most) for key, to in _POOLS.items() if (most := cells[key].number())}
        iq_bonus = derived(Attributes(iq=scores.get("iq", 10))).bonuses.skills
        skills = self._skills(sheet, place, iq_bonus)
        magic, psionics = (self._spells(sheet, section, place) for section in _SPELLS)
        if psionics:
            notes.add("Assumed the psi save of a non-psychic for", name)
        if psionics and not magic and "isp" in pools and "power_points" in pools:
            del pools["power_points"]
            notes.add("P.P.E. not used, as there are psionics and no magic, for", name)
        if cells["perception"].number(None):
            notes.add("Perception not used, being a bonus and not a score, for", name)
        if skills and iq_bonus:
            notes.add("Skills are kept without the I.Q. bonus, which each check adds, for", name)
        known = {"skills": skills, "spells": magic | psionics}
        self._party.add(cells["character_name"], scores, pools, **known)
        self._note_unused(core, {*_CORE}, "core.")
        self._note_unused(sheet, {"core", "skills", *_SPELLS}, "")

    def _skills(self, sheet: Mapping[str, Any], place: str, iq_bonus: int) -> dict[str, int]:
        """A `total` already holds the I.Q. bonus."""
        skills: dict[str, int] = {}
        for name, (total,) in self._entries(sheet, "skills", place, "total"):
            percent = total.number(percent=True)
            if not percent:
                self._party.notes.add("Skills not used, having no total", name)
            else:
                _learn(skills, _skill(name), percent, total)
        return {skill: max(total - iq_bonus, 0) for skill, total in skills.items()}

    def _spells(self, sheet: Mapping[str, Any], section: str, place: str) -> dict[str, int]:
        kind, cost_key = _SPELLS[section]
        known: dict[str, int] = {}
        for name, (cost, chance) in self._entries(sheet, section, place, cost_key, "percentage"):
            points, percent = cost.number(), chance.number(percent=True)
            if not points:
                self._party.notes.add("Assumed a cost of 1 for", name)
            if not percent:
                self._party.notes.add("Assumed a proficiency of 100% in", name)
            _learn(known, self._party.define(name, kind, points or 1), percent or 100, chance)
        return known

    def _entries(
        self, sheet: Mapping[str, Any], section: str, place: str, *keys: str
    ) -> Iterator[tuple[str, list[Cell]]]:
        """The name and the cells of each row in a repeating section that is not blank."""
        entries = sheet.get(section) or []
        if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
            raise bad_roster(f"{place}: {section!r} is not a list of entries. {_FIX}")
        self._entries_left -= len(entries)
        if self._entries_left < 0:
            raise bad_roster(f"There are over {_MOST_ENTRIES:,} skills and spells. Split the file.")
        for number, entry in enumerate(entries, 1):
            where = f"{place}, {section} row {number}"
            name, *cells = (_cell(entry.get(key), f"{where}, {key}") for key in ("name", *keys))
            self._note_unused(entry, {"name", *keys}, f"{section}.")
            if tidy(name.value):
                yield name.name(self._party.limits), cells
            elif any(cell.number(percent=True) for cell in cells):
                self._party.notes.add("Entries not used, having no name", f"{section} row {number}")

    def _note_unused(self, fields: Mapping[str, Any], used: set[str], prefix: str) -> None:
        for key, value in fields.items():
            if key not in used and value and value != "0":
                self._party.notes.add("Fields not used", quoted(prefix + key))


def _skill(name: str) -> str:
    """A sheet shows its skills as they are given, so a checksum must not stand for a name."""
    made = id_from(name, "skill")
    return name if re.search("-[0-9a-f]{8}$", made) else made


def _learn(known: dict[str, int], key: str, percent: int, cell: Cell) -> None:
    if known.setdefault(key, percent) != percent:
        raise cell.refuse(
            f"differs from {known[key]}, given before for {key}. Rename or delete one."
        )
