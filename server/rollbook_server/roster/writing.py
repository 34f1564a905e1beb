"""The sheets as a spreadsheet that reads back as the same party."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal

from openpyxl import Workbook

from rollbook_domain.kernel.model.table import Member
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.magic.state import Spell
from rollbook_server.plain_text import inert
from rollbook_server.roster.fields import ATTRIBUTES, HEADINGS
from rollbook_server.roster.lists import written_attack, written_percentages

Format = Literal["csv", "xlsx"]
# A pool and its maximum have a column each, since a spreadsheet would take 12/20 for a date.
_POOLS = ("hp", "max_hp", "sdc", "max_sdc", "power_points", "max_power_points")
_FLAGS = ("hidden", "veiled", "object")
_COLUMNS = (
    "name",
    "owner",
    *ATTRIBUTES,
    *_POOLS,
    "actions",
    "psychic",
    *_FLAGS,
    "skills",
    "attacks",
    "spells",
)


def write_roster(
    sheets: Iterable[Character],
    members: Mapping[str, Member],
    spells: Mapping[str, Spell],
    format: Format,
) -> bytes:
    names = Counter(spell.name.casefold() for spell in spells.values())
    named = {key: it.name for key, it in spells.items() if names[it.name.casefold()] == 1}
    rows: list[list[object]] = [[HEADINGS.labels[key] for key in _COLUMNS]]
    for sheet in sheets:
        cells = _cells(sheet, members, named)
        rows.append([inert(v) if isinstance(v := cells[key], str) else v for key in _COLUMNS])
    return _xlsx(rows) if format == "xlsx" else _csv(rows)


def _cells(
    sheet: Character, members: Mapping[str, Member], spells: Mapping[str, str]
) -> dict[str, object]:
    attacks = [f"{name}: {written_attack(attack)}" for name, attack in sheet.attacks.items()]
    return {
        "name": sheet.name,
        "owner": members[sheet.owner].name if sheet.owner else "",
        **{key: getattr(sheet.attributes, key) for key in ATTRIBUTES},
        **{key: "" if sheet.object and "hp" in key else getattr(sheet, key) for key in _POOLS},
        "actions": sheet.actions,
        "psychic": "no" if sheet.psychic == "none" else sheet.psychic,
        **{key: "yes" if getattr(sheet, key) else "no" for key in _FLAGS},
        "skills": written_percentages(sheet.skills),
        "attacks": "; ".join(attacks),
        "spells": written_percentages({spells.get(k, k): v for k, v in sheet.all_spells.items()}),
    }


def _csv(rows: list[list[object]]) -> bytes:
    text = io.StringIO()
    # Quoted throughout, for spreadsheets that would split at a semicolon inside a cell.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def _xlsx(rows: list[list[object]]) -> bytes:
    book, saved = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("Roster")
    for row in rows:
        sheet.append(row)
    book.save(saved)
    return saved.getvalue()
