"""Cells of counters, items, conditions and standing modifiers, read and written."""

import re
from collections.abc import Iterable
from typing import Any, get_args

from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.packs.characters.state import (
    HOUR,
    MINUTE,
    Character,
    ConditionModifier,
    StandingModifier,
    Use,
)
from rollbook_server.roster.cells import Cell
from rollbook_server.roster.lists import entries
from rollbook_server.roster.notes import Notes
from rollbook_server.roster.quoting import written

# By name, the arguments of the command that sets each.
Listed = dict[str, dict[str, Any]]

# Commas part these lists too. Nothing does inside brackets or a number.
_ENTRY = re.compile(r"(?:\([^()]*\)|[^;|\r\n,]|,(?=[0-9]))+")
_COUNTER = re.compile(r"(.+?)(?: ?[:=] ?| )([-−]?[0-9]{1,10})(?: ?/ ?([0-9]{1,10}))?")
_BRACKETS = re.compile(r"(.+?)(?: ?\(([^()]*)\))?")
_COUNTS = (
    re.compile(r"(?P<name>.+?)(?: [xX]| ?×) ?(?P<count>[0-9]{1,10})"),
    re.compile(r"(?P<count>[0-9]{1,10}) ?[xX×] (?P<name>.+)"),
)
_USE = "|".join(get_args(Use))
_MODIFIER = rf"([-+][0-9]{{1,10}}) (?:to |on )?((?:{_USE})(?:/(?:{_USE}))*)"
_TIME = re.compile(r"([1-9][0-9]{0,9}) ?(s|sec|second|min|minute|h|hour)s?")
_SECONDS = {"s": 1, "m": MINUTE, "h": HOUR}


def read_counters(cell: Cell, notes: Notes, limits: Limits) -> Listed:
    found: Listed = {}
    for entry in entries(cell, _ENTRY.findall):
        if parts := _COUNTER.fullmatch(entry.masked):
            most = {"max": int(parts[3])} if parts[3] else {}
            entry.add_to(
                found, parts[1], {"value": int(parts[2].replace("−", "-")), **most}, limits
            )
        else:
            notes.add("Not used, having no plain number as in 'Gold 1200'", str(entry.cell))
    return found


def read_items(cell: Cell, notes: Notes, limits: Limits) -> Listed:
    found: Listed = {}
    for entry in entries(cell, _ENTRY.findall):
        name, note = _bracketed(entry.masked)
        count = 1
        if parts := next(filter(None, (form.fullmatch(name) for form in _COUNTS)), None):
            name, count = parts["name"], int(parts["count"])
        elif re.fullmatch("[0-9]{1,10}", note):
            count, note = int(note), ""
        # "Dagger, Dagger" is two of them.
        count += found.pop(entry.text(name), {}).get("count", 0)
        noted = {"note": entry.text(note)} if note else {}
        entry.add_to(found, name, {"count": count, **noted}, limits)
    return found


def read_conditions(cell: Cell, notes: Notes, limits: Limits) -> Listed:
    found: Listed = {}
    for entry in entries(cell, _ENTRY.findall):
        name, details = _bracketed(entry.masked)
        condition: dict[str, Any] = {}
        for detail in filter(None, re.split(" ?[,;] ?", details.lower())):
            if time := _TIME.fullmatch(detail):
                condition["seconds"] = int(time[1]) * _SECONDS[time[2][0]]
            elif parts := re.fullmatch(_MODIFIER, detail):
                condition.setdefault("modifiers", []).append(_modifier(*parts.groups()))
            else:
                told = str(Cell(entry.text(detail), entry.place))
                notes.add("Not used, being no time or modifier as in '15 seconds, -4 parry'", told)
        entry.add_to(found, name, condition, limits)
    return found


def read_modifiers(cell: Cell, notes: Notes, limits: Limits) -> Listed:
    found: Listed = {}
    for entry in entries(cell, _ENTRY.findall):
        if parts := re.fullmatch(f"(.+?):? {_MODIFIER}", entry.masked, re.IGNORECASE):
            entry.add_to(found, parts[1], _modifier(parts[2], parts[3]), limits)
        else:
            notes.add("Not used, being no modifier as in 'Boxing +2 parry/dodge'", str(entry.cell))
    return found


def _bracketed(text: str) -> tuple[str, str]:
    parts = _BRACKETS.fullmatch(text)
    return (parts[1], parts[2] or "") if parts else (text, "")


def _modifier(value: str, uses: str) -> dict[str, Any]:
    return {"value": int(value), "applies_to": uses.lower().split("/")}


def seconds_left(sheet: Character, condition: str, clock: int) -> int | None:
    """One that only waits for its turn in a fight has a second left."""
    until = sheet.conditions[condition]
    return None if until is None else max(until - clock, 1)


def written_belongings(sheet: Character, clock: int) -> dict[str, str]:
    def condition(name: str) -> str:
        left = seconds_left(sheet, name, clock)
        modifiers = map(_written_modifier, sheet.condition_modifiers.get(name, ()))
        return written(name) + _aside([f"{left} seconds" if left else "", *modifiers])

    lists = {
        "counters": [
            f"{written(name)} {it.value}{'' if it.max is None else f'/{it.max}'}"
            for name, it in sheet.counters.items()
        ],
        "items": [
            f"{written(name)} x{it.count}{_aside([written(it.note)] if it.note else [])}"
            for name, it in sheet.items.items()
        ],
        "conditions": [*map(condition, sheet.conditions)],
        "modifiers": [f"{written(it.source)} {_written_modifier(it)}" for it in sheet.modifiers],
    }
    return {key: "; ".join(each) for key, each in lists.items()}


def _aside(details: Iterable[str]) -> str:
    return f" ({text})" if (text := ", ".join(filter(None, details))) else ""


def _written_modifier(modifier: ConditionModifier | StandingModifier) -> str:
    return f"{modifier.value:+} {'/'.join(modifier.applies_to)}"
