"""An effect as the cells of a row, read and written."""

import re
from collections.abc import Callable, Mapping
from typing import Any, get_args

from rollbook_domain.kernel.model.errors import Malformed
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.session.library import arguments_of
from rollbook_domain.packs.characters.effect import Effect, SaveCheck, Use
from rollbook_server.builtin.roster.cells import YES_OR_NO, Cell, Headings, Notes, bare, tidy
from rollbook_server.builtin.roster.columns import list_items, written

EFFECT_HEADINGS = {
    "damage": ("Damage", "dmg"),
    "direct": ("Direct",),
    "drains": ("Drains",),
    "heal": ("Heal", "heals", "healing"),
    "power_points": ("Power restored", "power points restored", "P.P.E. restored"),
    "cures": ("Cures", "cure"),
    "condition": ("Condition",),
    "minutes": ("Minutes",),
    "seconds": ("Seconds",),
    "duration": ("Duration", "lasts"),
    "modifiers": ("Modifiers",),
    "sdc": ("Extra S.D.C.", "S.D.C."),
    "helpless": ("Helpless",),
    "damage_each_round": ("Damage each round", "damage per round", "damage/round"),
    "heal_each_round": ("Heal each round", "healing each round", "heal per round", "heal/round"),
    "save": ("Save", "save check", "saving throw"),
    "save_target": ("Save target",),
    "save_modifier": ("Save modifier",),
    "halves": ("Halves", "save halves"),
    "psi_save": ("Psi save",),
}
HEADINGS = Headings("effect", "Damage, Condition, Minutes", EFFECT_HEADINGS, {})

_AMOUNTS = ("damage", "heal", "power_points", "sdc", "damage_each_round", "heal_each_round")
_FLAGS = ("direct", "drains", "helpless", "psi_save")
# A word by itself, such as "varies", is not taken for a counter.
_SUM = re.compile(r"(?:[^\W\d]|\)) ?[-+*×] ?[0-9]|[0-9] ?[+*×] ?[^\W\d]|[^\W\d] ?[+*×] ?[^\W\d]")
_TIME = re.compile(r"(.*?[0-9)]|.+? ) ?(min|minute|s|sec|second)s?\.?", re.IGNORECASE)
_CHECKS = {check: check for check in get_args(SaveCheck)} | {"psionic": "psi", "horror": "fear"}
_SAVE = re.compile(rf"(?:vs\.? )?({'|'.join(_CHECKS)}),?(?: ([0-9]{{1,9}}))?")
_USES = {bare(use): use for use in get_args(Use)}
_MODIFIER = re.compile(r"([-+][0-9]{1,9}) (?:to |on )?(.+)")
_BETWEEN_MODIFIERS = re.compile(r"[;|\r\n]|(?:,| and) ?(?=[-+−][0-9])")
_BETWEEN_NAMES = re.compile(r"[;,|\r\n]")


class EffectReader:
    """What is not understood in a column where lists keep prose is left out, with a note."""

    def __init__(self, notes: Notes, limits: Limits) -> None:
        self._notes, self._limits = notes, limits

    def read(self, cells: Mapping[str, Cell], old: Mapping[str, Any]) -> dict[str, Any]:
        """The `old` effect's arguments, changed by these cells, of which none is blank."""
        readers: dict[str, Callable[[Cell], object]] = {
            **dict.fromkeys(_AMOUNTS, self._amount),
            **dict.fromkeys(_FLAGS, lambda cell: cell.choice(YES_OR_NO)),
            "condition": lambda cell: cell.name(self._limits),
            "cures": self._names,
            "modifiers": self._modifiers,
        }
        given = {key: read(cells[key]) for key, read in readers.items() if key in cells}
        effect = dict(old) | {key: it for key, it in given.items() if it is not None}
        if lasting := self._lasting(cells, has_condition="condition" in effect):
            effect |= {"minutes": None, "seconds": None} | lasting
        return {key: it for key, it in (effect | self._saving(cells, effect)).items() if it}

    def _leave(self, cell: Cell, why: str) -> None:
        self._notes.add(f"Left to the table, being {why}", str(cell))

    def _amount(self, cell: Cell) -> int | str | None:
        try:
            if _SUM.search(tidy(cell.value)):
                return cell.expression(self._limits, self._notes)
            return cell.amount(self._limits, terms=self._notes)
        except Malformed:
            self._leave(cell, "no plain number or dice")
            return None

    def _names(self, cell: Cell) -> list[str]:
        return [each.cell.name(self._limits) for each in list_items(cell, _BETWEEN_NAMES.split)]

    def _modifiers(self, cell: Cell) -> list[dict[str, Any]] | None:
        found = []
        for entry in list_items(cell, _BETWEEN_MODIFIERS.split):
            parts = _MODIFIER.fullmatch(entry.masked.replace("−", "-").lower())
            words = re.split(r",? and |[/,&]", parts[2]) if parts else []
            uses = [_USES.get(bare(each)) for each in words]
            if parts and all(uses):
                found.append({"value": int(parts[1]), "applies_to": uses})
            else:
                self._leave(entry.cell, "no modifier as in '-4 parry/dodge'")
        return found or None

    def _lasting(self, cells: Mapping[str, Cell], *, has_condition: bool) -> dict[str, Any]:
        given = {
            unit: self._time(cells[unit], unit) for unit in ("minutes", "seconds") if unit in cells
        }
        lasting = {unit: it for unit, it in given.items() if it}
        if lasting or "duration" not in cells:
            return lasting
        cell = cells["duration"]
        if has_condition and (parts := _TIME.fullmatch(tidy(cell.value))):
            unit = "minutes" if parts[2].lower().startswith("m") else "seconds"
            time = self._amount(Cell(parts[1], cell.place))
            return {unit: time} if time else {}
        self._leave(cell, "no duration of a condition as in '1d4 minutes' or '30 seconds'")
        return {}

    def _time(self, cell: Cell, unit: str) -> int | str | None:
        text = tidy(cell.value)
        if re.search("(?i)d[0-9%]", text) or _SUM.search(text):
            return cell.expression(self._limits, self._notes)
        figure = cell.figure(self._notes, HEADINGS, unit)
        return figure.number() if figure else None

    def _saving(self, cells: Mapping[str, Cell], effect: Mapping[str, Any]) -> dict[str, Any]:
        """The short form stays, unless the row says more than it can hold."""
        save = dict(effect.get("save", {}))
        if "save" in cells and (word := tidy(cells["save"].value).lower()) not in ("no", "false"):
            if parts := _SAVE.fullmatch(word):
                save |= {"check": _CHECKS[parts[1]]}
                save |= {"target": int(parts[2])} if parts[2] else {}
            else:
                self._leave(cells["save"], "no save as in 'psi', 'poison 14', 'fear' or 'magic'")
        for key, least in (("target", 0), ("modifier", None)):
            cell = cells.get(f"save_{key}")
            if cell and (figure := cell.figure(self._notes, HEADINGS, f"save_{key}")):
                save[key] = figure.number(least)
        if "halves" in cells:
            save["halves"] = cells["halves"].choice(YES_OR_NO)
        if "psi_save" in cells and effect["psi_save"] and save.get("check", "psi") != "psi":
            raise cells["psi_save"].refuse(f"is a second save, beside {save['check']}. Keep one.")
        modifier = save.get("modifier", effect.get("save_modifier", 0))
        if not ("check" in save or "target" in save or save.get("halves")):
            return {"save_modifier": modifier}
        if "check" not in save and not effect.get("psi_save"):
            cell = cells.get("save_target") or cells["halves"]
            raise cell.refuse("needs a Save: psi, poison, fear or magic.")
        whole = {"check": "psi"} | save | {"modifier": modifier}
        return {"save": whole, "psi_save": False, "save_modifier": 0}


def written_effect(effect: Effect) -> dict[str, str]:
    """The text under each heading, which reads back as the same effect."""
    parts = arguments_of(effect)
    for key, it in parts.pop("save", {}).items():
        parts[{"check": "save", "halves": "halves"}.get(key, f"save_{key}")] = it
    if effect.cures:
        parts["cures"] = ", ".join(map(written, effect.cures))
    if effect.modifiers:
        each = [f"{it.value:+} {'/'.join(it.applies_to)}" for it in effect.modifiers]
        parts["modifiers"] = ", ".join(each)
    for key in (*_AMOUNTS, "minutes", "seconds"):
        if re.fullmatch(r"[^0-9%]+", str(parts.get(key, ""))):
            parts[key] = f"({parts[key]})*1"
    return {
        heading: "yes" if parts[key] is True else str(parts[key])
        for key, heading in HEADINGS.labels.items()
        if key in parts
    }
