"""A spreadsheet with a unit in each row, read as armies."""

from collections.abc import Collection, Mapping
from itertools import count
from typing import Any

from rollbook_domain.kernel.model.game import Game
from rollbook_domain.kernel.model.limits import Limits, named
from rollbook_domain.kernel.model.text import did_you_mean, id_from
from rollbook_domain.packs.psychic.aggregates import ARMIES, POWERS
from rollbook_server.builtin.roster.cells import (
    YES_OR_NO,
    Cell,
    Headings,
    Notes,
    by_name,
    closest,
    is_blank,
    name_key,
    tidy,
)
from rollbook_server.builtin.roster.columns import list_items
from rollbook_server.builtin.roster.formats import fields_in
from rollbook_server.builtin.roster.tables import Listing

_SPELLINGS = {
    "name": ("Name", "unit name"),
    "army": ("Army", "army name"),
    "copies": ("Copies", "count", "quantity", "qty"),
    "x": ("X", "x cm", "across", "across cm"),
    "y": ("Y", "y cm", "down", "down cm"),
    "powers": ("Powers", "psychic powers"),
    "shielded": ("Shielded", "shield"),
    "force_weapon": ("Force weapon",),
    "combat": ("Combat", "close combat", "CAF"),
}
_STAND_INS = {
    "name": ("unit", "units", "model", "names"),
    "army": ("side", "faction"),
    "copies": ("models",),
    "powers": ("power",),
}
_EXAMPLE = "Name, Copies, Powers, Combat, X, Y"
HEADINGS = Headings("unit", _EXAMPLE, _SPELLINGS, _STAND_INS)
# What tells an army from a list of spells or items, in which a Power or a Side may be anything.
# An Army column with no names beside it is an army's too, and is refused as one.
_TELLING = Headings(
    "unit",
    _EXAMPLE,
    _SPELLINGS | {"cost": ("Cost", "P.P.E.", "points", "pts"), "isp": ("I.S.P.",)},
    {"name": (*_STAND_INS["name"], "army")},
)
_OF_UNITS = {"x", "y", "powers", "shielded", "force_weapon", "combat"}


def lists_units(data: bytes, encoding: str | None) -> bool:
    """Whether its columns are an army's. A list of spells may have one such beside its costs."""
    fields = fields_in(data, _TELLING, encoding)
    own, priced = fields & _OF_UNITS, fields & {"cost", "isp"}
    if fields & {"army", "powers"}:
        return True
    return len(own) + ("copies" in fields) > 1 or bool(own and not priced)


class ArmyList:
    """`army` names the army of any row that stands under no name in an Army column."""

    def __init__(self, game: Game, army: str | None, notes: Notes, limits: Limits) -> None:
        self._army, self._notes, self._limits = army, notes, limits
        self._held, self._ids = by_name(game.read(ARMIES).values()), set(game.read(ARMIES))
        self._powers, self._named = game.read(POWERS), by_name(game.read(POWERS).values())
        # By the name of each army, its units by id.
        self._units: dict[str, dict[str, dict[str, Any]]] = {}
        self._armies: dict[str, tuple[str, dict[str, Any]]] = {}

    @property
    def listing(self) -> Listing:
        return Listing(HEADINGS, self._notes, self.add)

    @property
    def found(self) -> list[tuple[str, dict[str, Any]]]:
        """Where each army starts in the file, and the arguments that define it."""
        return [
            (place, args | {"units": [*self._units[key].values()]})
            for key, (place, args) in self._armies.items()
            if self._units[key]
        ]

    def add(self, row: Mapping[str, Cell]) -> None:
        name = row["name"].name(self._limits)
        cells = {key: cell for key, cell in row.items() if not is_blank(cell.value)}
        units, copies = self._army_of(row["name"], cells.get("army")), self._copies(row, cells)
        traits, place = self._traits(cells), self._place(cells)
        numbered = (f"{name} {n}" for n in count(1 if copies > 1 else 2))
        free = (each for each in numbered if id_from(each, "unit") not in units)
        for n in range(copies):
            own = name if copies == 1 and id_from(name, "unit") not in units else next(free)
            # In ranks of ten, as DeployUnit stands its copies.
            at = {"x": place[0] + n % 10 * 2, "y": place[1] + n // 10 * 2} if place else {}
            key = id_from(own, "unit")
            units[key] = {"unit": key, "name": own} | traits | at

    def _army_of(self, row: Cell, cell: Cell | None) -> dict[str, dict[str, Any]]:
        """A blank goes with the row above, as under a merged cell."""
        if cell:
            self._army = cell.name(self._limits)
        elif self._army is None:
            self._army = "Army"
            self._notes.add("The army is called Army. To name it, add a column headed Army.")
        if (key := name_key(self._army)) not in self._armies:
            held = closest(self._army, self._held[key]) if key in self._held else None
            army = held.id if held else id_from(self._army, "army", self._ids)
            self._ids.add(army)
            args = {"army": army, "name": held.name if held else self._army}
            self._armies[key] = (f"The army that starts at {row.place}", args)
        return self._units.setdefault(key, {})

    def _copies(self, row: Mapping[str, Cell], cells: Mapping[str, Cell]) -> int:
        copies = cells["copies"].number() if "copies" in cells else None
        if copies == 0:
            self._notes.add("Not used, having no copies", str(row["name"]))
        copies = 1 if copies is None else copies
        if sum(map(len, self._units.values())) + copies > self._limits.units:
            limit = named("units", self._limits.units)
            raise row["name"].refuse(f"makes too many units for one file: {limit}.")
        return copies

    def _traits(self, cells: Mapping[str, Cell]) -> dict[str, Any]:
        traits: dict[str, Any] = {
            key: cells[key].choice(YES_OR_NO)
            for key in ("shielded", "force_weapon")
            if key in cells
        }
        if "combat" in cells:
            traits["combat"] = cells["combat"].number(None)
        if "powers" in cells:
            listed = [it for each in list_items(cells["powers"]) for it in self._known(each.cell)]
            traits["powers"] = [*dict.fromkeys(listed)]
        return {key: value for key, value in traits.items() if value}

    def _known(self, cell: Cell) -> Collection[str]:
        """A power is given by its name or its id. Commas part two, unless a name has one."""
        name = tidy(cell.value)
        if name_key(name) in self._named:
            return [closest(name, self._named[name_key(name)]).id]
        if name in self._powers:
            return [name]
        if "," in name:
            parts = [Cell(part, cell.place) for part in name.split(",") if part.strip()]
            return [power for part in parts for power in self._known(part)]
        hint = did_you_mean(name, {key: power.name for key, power in self._powers.items()})
        raise cell.refuse(f"is no power at this table.{hint or ' Define it first.'}")

    def _place(self, cells: Mapping[str, Cell]) -> tuple[float, float] | None:
        x, y = [cells[key].centimetres() if key in cells else None for key in "xy"]
        if x is not None and y is not None:
            return x, y
        if x is not None or y is not None:
            raise cells["y" if x is None else "x"].refuse("is half a place. Give both X and Y.")
        return None
