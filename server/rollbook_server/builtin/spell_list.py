"""A spreadsheet with a spell or an item in each row."""

from collections.abc import Mapping
from typing import Any, get_args

from rollbook_domain.kernel.model.game import Game
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.text import id_from
from rollbook_domain.kernel.session.library import arguments_of
from rollbook_domain.packs.characters.defining_items import DefineItem
from rollbook_domain.packs.magic.spells import DefineSpell
from rollbook_domain.packs.magic.state import Aim
from rollbook_server.builtin.roster.cells import (
    YES_OR_NO,
    Cell,
    Headings,
    Notes,
    bare,
    by_name,
    closest,
    is_blank,
    name_key,
    tidy,
)
from rollbook_server.builtin.roster.effect_cells import EFFECT_HEADINGS, EffectReader

_OF_ITEMS = ("item", "items", "item name", "potion", "potions")
_OF_SPELLS = {
    "cost": ("Cost", "P.P.E.", "P.P.E. cost", "power points", "points", "pts"),
    "isp": ("I.S.P.", "I.S.P. cost"),
    "hidden": ("Hidden", "secret"),
    "aim": ("Aim",),
    "max_targets": ("Max targets", "most targets", "maximum targets"),
}
HEADINGS = Headings(
    "spell or item",
    "Name, Cost, Damage, Description",
    {
        "name": ("Name", "spell", "spell name", "psionic", "psy-power"),
        "kind": ("Kind",),
        "description": ("Description", "desc", "text"),
        **_OF_SPELLS,
        **EFFECT_HEADINGS,
    },
    {
        "name": ("names", "spells", "psionics", *_OF_ITEMS, "power", "powers", "ability", "title"),
        "cost": ("mana", "mana cost", "MP"),
    },
)
_KINDS = {"spell": "spell", "magic": "spell", "item": "item"} | dict.fromkeys(
    ("psy-power", "psy power", "psy_power", "psionic"), "psy_power"
)
_AIMS = {aim: aim for aim in get_args(Aim)} | {"allies": "ally"}


class _Shelf:
    """One that the session has under the same name keeps whatever its row leaves blank."""

    def __init__(self, noun: str, held: Mapping[str, DefineSpell | DefineItem]) -> None:
        self._noun, self._held, self._ids = noun, by_name(held.values()), set(held)
        self._names: set[str] = set()
        # Where each entry stands in the file, and the arguments that define it.
        self.found: list[tuple[str, dict[str, Any]]] = []

    def holds(self, name: str) -> bool:
        return name_key(name) in self._held

    def start(self, name: str, cell: Cell) -> dict[str, Any]:
        """The arguments of a further entry, to be filled in."""
        if name_key(name) in self._names:
            raise cell.refuse("is listed twice. Rename or delete one.")
        self._names.add(name_key(name))
        if self.holds(name):
            args = arguments_of(closest(name, self._held[name_key(name)]))
        else:
            args = {self._noun: id_from(name, self._noun, self._ids), "name": name}
            self._ids.add(args[self._noun])
        self.found.append((str(cell), args))
        return args


class SpellsAndItems:
    def __init__(self, game: Game, notes: Notes, limits: Limits) -> None:
        self._notes, self._limits, self._effects = notes, limits, EffectReader(notes, limits)
        self._spells = _Shelf("spell", DefineSpell.held(game))
        self._items = _Shelf("item", DefineItem.held(game))
        self.found = {DefineSpell.shelf: self._spells.found, DefineItem.shelf: self._items.found}

    def add(self, row: Mapping[str, Cell]) -> None:
        name = row["name"].name(self._limits)
        cells = {key: cell for key, cell in row.items() if not is_blank(cell.value)}
        if self._is_item(row["name"], cells):
            args = self._items.start(name, row["name"])
            if unused := [repr(cells[key].heading) for key in _OF_SPELLS if key in cells]:
                self._notes.add("Not used for items, being a spell’s columns", *unused)
        else:
            args = self._spells.start(name, row["name"])
            args |= self._price(cells) | self._aim(cells)
            if "cost" not in args:
                raise row["name"].refuse(
                    "has no cost. Give it 1 or more, in a column headed Cost. If these are items, "
                    "head the column of names with Item."
                )
            if "hidden" in cells:
                args["hidden"] = cells["hidden"].choice(YES_OR_NO)
        if "description" in cells:
            args["description"] = "\n".join(map(tidy, cells["description"].text().splitlines()))
        args["effect"] = self._effects.read(cells, args.get("effect", {})) or None

    def _is_item(self, name: Cell, cells: Mapping[str, Cell]) -> bool:
        """Under the heading Item, a Kind may be anything, such as "potion"."""
        if bare(name.heading) in map(bare, _OF_ITEMS):
            return True
        if "kind" in cells:
            return cells["kind"].choice(_KINDS) == "item"
        text, priced = name.name(self._limits), cells.keys() & {"cost", "isp"}
        return not priced and self._items.holds(text) and not self._spells.holds(text)

    def _price(self, cells: Mapping[str, Cell]) -> dict[str, Any]:
        """A cost in I.S.P. marks a psy-power."""
        price: dict[str, Any] = {}
        for key in ("isp", "cost"):
            figure = cells[key].figure(self._notes, HEADINGS, key) if key in cells else None
            if figure and (cost := figure.number()):
                price = {"cost": cost} | ({"kind": "psy_power"} if key == "isp" else {})
        return price | ({"kind": cells["kind"].choice(_KINDS)} if "kind" in cells else {})

    def _aim(self, cells: Mapping[str, Cell]) -> dict[str, Any]:
        aim: dict[str, Any] = {"aim": cells["aim"].choice(_AIMS)} if "aim" in cells else {}
        if aim.get("aim") in ("self", "one"):
            aim["max_targets"] = None
        return aim | (
            {"max_targets": cells["max_targets"].number(1)} if "max_targets" in cells else {}
        )
