"""Cells of counters, items, conditions and standing modifiers, read and written."""

import re
from collections.abc import Iterable
from typing import Any, get_args

from rollbook_domain.packs.characters.effect import ConditionModifier, Use
from rollbook_domain.packs.characters.state import (
    HOUR,
    MINUTE,
    Character,
    ConditionEffect,
    StandingModifier,
)
from rollbook_server.builtin.roster.cells import Cell, NamedItems, Notes
from rollbook_server.builtin.roster.columns import list_items, written

# By name, the arguments of the command that sets each.
Listed = dict[str, dict[str, Any]]

# Commas part these lists too, but not inside brackets or a number: `1,000` and `1,5` are whole.
_ENTRY = re.compile(
    r"(?:\([^()]*\)|[^;|\r\n,]|(?<=[0-9]),(?=[0-9]{3}(?![0-9])|[0-9]+(?![0-9]| ?[^\W\d])))+"
)
# Nobody counts to three decimal places, so here any mark before three digits sets off thousands.
_WHOLE = r"(?:[1-9][0-9]{0,2}(?:[ ,.'’][0-9]{3}){1,3}|[0-9]{1,10})"
_VALUE = rf"(?P<value>[-−]?{_WHOLE})(?: ?/ ?(?P<max>{_WHOLE}))?"
_COUNTERS = (
    re.compile(rf"(?P<name>.+?)(?: ?[:=] ?| ){_VALUE}"),
    re.compile(rf"{_VALUE} (?P<name>[^\W\d].*)"),
)
_BRACKETS = re.compile(r"(.+?)(?: ?\(([^()]*)\))?")
# A 10 foot pole is one pole.
_UNIT = "ft|foot|feet|inch|in|yard|yd|met(?:er|re)|[cm]?m|lb|pound|oz|k?g|gallon|gauge|handed"
_COUNTS = (
    re.compile(rf"(?P<name>.+?)(?: [xX]| ?[×:=]) ?(?P<count>{_WHOLE})"),
    re.compile(rf"(?P<count>{_WHOLE})(?: ?[xX] | ?× ?)(?P<name>.+)"),
    re.compile(rf"[xX×](?P<count>{_WHOLE}) (?P<name>.+)"),
    re.compile(rf"(?P<count>{_WHOLE}) (?!(?i:{_UNIT})s?\b)(?P<name>(?:[^\W\d]|\x00).*)"),
)
_FRACTION = re.compile(r".+(?: [xX]|×) ?[0-9]+[.,/][0-9]+|[0-9]+[.,/][0-9]+ ?[xX×] .+")
_USE = "|".join(get_args(Use))
_MODIFIER = rf"([-+][0-9]{{1,10}}) (?:to |on )?((?:{_USE})(?:/(?:{_USE}))*)"
_TIME = re.compile(r"([1-9][0-9]{0,9}) ?(s|sec|second|min|minute|h|hour)s?")
_CARRIED = {
    "sdc": re.compile(r"([0-9]{1,9}) extra s\.?d\.?c\.?"),
    "damage_each_round": re.compile(r"([0-9]{1,9}) (?:direct )?damage (?:each|a|per) round"),
    "heal_each_round": re.compile(r"heals ([0-9]{1,9}) (?:each|a|per) round"),
}
_SECONDS = {"s": 1, "m": MINUTE, "h": HOUR}


def read_counters(cell: Cell, notes: Notes, listed: NamedItems) -> Listed:
    for entry in list_items(cell, _ENTRY.findall):
        if parts := _first_match(_COUNTERS, entry.masked):
            name, value = parts["name"], _whole(parts["value"])
            most = {"max": _whole(parts["max"])} if parts["max"] else {}
            if most and value > most["max"] and " " in parts["value"]:
                # As in `Tier 2 100/100`, the first number can only be a part of the name.
                first, rest = parts["value"].split(" ", 1)
                name, value = f"{name} {first}", _whole(rest)
            entry.add_to(listed, name, {"value": value, **most})
        else:
            notes.add("Not used, having no plain number as in 'Gold 1200'", str(entry.cell))
    return listed.found


def read_items(cell: Cell, notes: Notes, listed: NamedItems) -> Listed:
    for entry in list_items(cell, _ENTRY.findall):
        name, note = _bracketed(entry.masked)
        count = 1
        if parts := _first_match(_COUNTS, name):
            name, count = parts["name"], _whole(parts["count"])
        elif re.fullmatch(f"[xX×]? ?{_WHOLE}", note):
            count, note = _whole(note), ""
        elif _FRACTION.fullmatch(name):
            notes.add("Not used, having no whole count as in 'Rope x2'", str(entry.cell))
            continue
        # "Dagger, Dagger" is two of them.
        item = listed.found.setdefault(listed.spelling(entry.part(name)), {"count": 0})
        item["count"] += count
        if note:
            item["note"] = entry.text(note)
    return listed.found


def read_conditions(cell: Cell, notes: Notes, listed: NamedItems) -> Listed:
    for entry in list_items(cell, _ENTRY.findall):
        name, details = _bracketed(entry.masked)
        condition: dict[str, Any] = {}
        for detail in filter(None, re.split(" ?[,;] ?", details.lower())):
            if time := _TIME.fullmatch(detail):
                condition["seconds"] = int(time[1]) * _SECONDS[time[2][0]]
            elif parts := re.fullmatch(_MODIFIER, detail):
                condition.setdefault("modifiers", []).append(_modifier(*parts.groups()))
            elif carried := _carried(detail):
                condition |= carried
            else:
                told = str(entry.part(detail))
                notes.add("Not used, being no time or modifier as in '15 seconds, -4 parry'", told)
        entry.add_to(listed, name, condition)
    return listed.found


def _carried(detail: str) -> dict[str, Any]:
    if detail == "helpless":
        return {"helpless": True}
    found = {key: int(it[1]) for key, form in _CARRIED.items() if (it := form.fullmatch(detail))}
    return found | {"direct": True} if found and "direct" in detail else found


def read_modifiers(cell: Cell, notes: Notes, listed: NamedItems) -> Listed:
    for entry in list_items(cell, _ENTRY.findall):
        if parts := re.fullmatch(f"(.+?):? {_MODIFIER}", entry.masked, re.IGNORECASE):
            entry.add_to(listed, parts[1], _modifier(parts[2], parts[3]))
        else:
            notes.add("Not used, being no modifier as in 'Boxing +2 parry/dodge'", str(entry.cell))
    return listed.found


def _first_match(forms: Iterable[re.Pattern[str]], text: str) -> re.Match[str] | None:
    return next(filter(None, (form.fullmatch(text) for form in forms)), None)


def _whole(text: str) -> int:
    return int(re.sub("[^-0-9]", "", text.replace("−", "-")))


def _bracketed(text: str) -> tuple[str, str]:
    parts = _BRACKETS.fullmatch(text)
    return (parts[1], parts[2] or "") if parts else (text, "")


def _modifier(value: str, uses: str) -> dict[str, Any]:
    return {"value": int(value), "applies_to": uses.lower().split("/")}


def seconds_left(sheet: Character, condition: str, clock: int) -> int | None:
    """One that only waits for its turn in a fight has a second left."""
    until = sheet.conditions[condition]
    return None if until is None else max(until - clock, 1)


def carried_by(sheet: Character, condition: str) -> dict[str, Any]:
    """As the arguments of SetCondition."""
    its = sheet.condition_effects.get(condition, ConditionEffect())
    amounts = {"sdc": its.sdc, "damage_each_round": its.damage, "heal_each_round": its.healing}
    return {"helpless": condition in sheet.helpless, "direct": its.direct, **amounts}


def _written_carried(sheet: Character, condition: str) -> list[str]:
    its = carried_by(sheet, condition)
    forms = {
        "helpless": "helpless",
        "sdc": "{} extra S.D.C.",
        "damage_each_round": f"{{}} {'direct ' * its['direct']}damage each round",
        "heal_each_round": "heals {} each round",
    }
    return [form.format(its[key]) for key, form in forms.items() if its[key]]


def written_belongings(sheet: Character, clock: int) -> dict[str, str]:
    def condition(name: str) -> str:
        left = seconds_left(sheet, name, clock)
        modifiers = map(_written_modifier, sheet.condition_modifiers.get(name, ()))
        time = f"{left} seconds" if left else ""
        return written(name) + _aside([time, *modifiers, *_written_carried(sheet, name)])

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
