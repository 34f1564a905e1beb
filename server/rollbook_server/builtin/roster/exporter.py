"""The sheets as a spreadsheet that reads back as the same party."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal

from openpyxl import Workbook

from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.magic.state import Spell
from rollbook_server.builtin.roster.added_columns import AddedColumns
from rollbook_server.builtin.roster.attacks import written_attack
from rollbook_server.builtin.roster.belongings import written_belongings
from rollbook_server.builtin.roster.cells import name_key, quoted, tidy
from rollbook_server.builtin.roster.columns import (
    DEFENCES,
    written,
    written_percentages,
)
from rollbook_server.builtin.roster.layout import OUR_LAYOUT, Layout
from rollbook_server.builtin.roster.sheet_updates import Surroundings
from rollbook_server.plain_text import inert, printable

Format = Literal["csv", "xlsx"]
# A pool and its maximum have a column each, since a spreadsheet would take 12/20 for a date.
_POOLS = ("hp", "max_hp", "sdc", "max_sdc", "power_points", "max_power_points")
_FLAGS = ("hidden", "veiled", "object")
_COLUMNS = (
    *_POOLS,
    "actions",
    "psychic",
    *_FLAGS,
    "skills",
    "attacks",
    "spells",
    *("counters", "items", "conditions", "modifiers", "default_defence", "notes", "gm_notes"),
)
_LONGEST_CELL = 32_767


def write_roster(
    sheets: Iterable[Character],
    members: Mapping[str, Member],
    spells: Mapping[str, Spell],
    format: Format,
    around: Surroundings,
    layout: Layout = OUR_LAYOUT,
    added: AddedColumns | None = None,
) -> bytes:
    names = Counter(name_key(spell.name) for spell in spells.values())
    # A spell goes by its id where its name would be read as another's.
    named = {
        key: it.name
        for key, it in spells.items()
        if names[name_key(it.name)] == 1 and tidy(it.name) not in spells
    }
    labels = layout.headings.labels
    columns = ["name", "owner", *layout.attributes, *filter(labels.__contains__, _COLUMNS)]
    rows: list[list[object]] = [[labels[key] for key in columns]]
    for sheet in sheets:
        cells = _cells(sheet, members, named) | written_belongings(sheet, around.clock)
        cells |= {"notes": sheet.notes or "", "gm_notes": around.gm_notes.get(sheet.id, "")}
        cells |= {field: each.of(sheet) for field, each in layout.attributes.items()}
        cells["skills"] = written_percentages(sheet.skills, layout.skill_unit)
        rows.append([_inert(key, cells[key]) for key in columns])
        if added:
            rows[-1] += [_inert("notes", each) for each in added.written(sheet.id)]
    rows[0] += added.labels.values() if added else ()
    return _xlsx(rows) if format == "xlsx" else _csv(rows)


def _inert(column: str, value: object) -> object:
    if not isinstance(value, str):
        return value
    first, *others = value.strip().split("\n") if column.endswith("notes") else [value]
    return "\n".join([inert(first), *map(printable, others)])


def _cells(
    sheet: Character, members: Mapping[str, Member], spells: Mapping[str, str]
) -> dict[str, object]:
    attacks = [
        f"{written(name)}: {written_attack(attack)}" for name, attack in sheet.attacks.items()
    ]
    owner = members.get(sheet.owner or "")
    return {
        "name": sheet.name,
        "owner": owner.name if owner and owner.role == "player" else "",
        "default_defence": next((k for k, v in DEFENCES.items() if v == sheet.default_defence), ""),
        **{key: "" if sheet.object and "hp" in key else getattr(sheet, key) for key in _POOLS},
        "actions": sheet.actions,
        "psychic": "no" if sheet.psychic == "none" else sheet.psychic,
        **{key: "yes" if getattr(sheet, key) else "no" for key in _FLAGS},
        "attacks": "; ".join(attacks),
        "spells": written_percentages({spells.get(k, k): v for k, v in sheet.all_spells.items()}),
    }


def _csv(rows: list[list[object]]) -> bytes:
    text = io.StringIO()
    # Quoted throughout, for spreadsheets that would split at a semicolon inside a cell.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def _xlsx(rows: list[list[object]]) -> bytes:
    for name, *cells in rows:
        # The writer would cut it short without a word.
        if any(len(str(cell)) > _LONGEST_CELL for cell in cells):
            raise Refusal(
                "too_long", f"A list of {quoted(name)} is too long for a workbook. Export as CSV."
            )
    book, saved = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("Roster")
    for row in rows:
        sheet.append(row)
    book.save(saved)
    return saved.getvalue()
