"""Gathers what a file says into the arguments of commands, with notes on what it left open."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import Any

from msgspec import Struct

from rollbook_domain.kernel.model.limits import Limits, named
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.text import id_from
from rollbook_domain.packs.characters.roster import RosterChange
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.magic.state import Spell, SpellKind
from rollbook_server.builtin.roster.cells import (
    Cell,
    Notes,
    bad_roster,
    by_name,
    closest,
    name_key,
    quoted,
    tidy,
)
from rollbook_server.builtin.roster.layout import Layout
from rollbook_server.builtin.roster.sheet_updates import (
    Pool,
    Surroundings,
    afflictions,
    updates,
    wounds,
)


class Roster(Struct):
    """The `args` of each `DefineSpell` and `CreateCharacter`. The spells must be defined first,
    and the `changes` come last. `ids` are those of every character in the file, new or not."""

    characters: list[dict[str, Any]]
    spells: list[dict[str, Any]]
    notes: list[str]
    changes: list[RosterChange]
    ids: list[str]


def _at_creation(given: Mapping[str, Any]) -> dict[str, Any]:
    args = {**given, "conditions": None}
    args["items"] = {name: it for name, it in given.get("items", {}).items() if it["count"]}
    args["modifiers"] = [{"source": name, **it} for name, it in given.get("modifiers", {}).items()]
    return {key: it for key, it in args.items() if it and (key, it) != ("psychic", "none")}


class Party:
    def __init__(
        self,
        taken: Collection[str],
        limits: Limits,
        spells: Iterable[Spell],
        members: Iterable[Member],
        updating: Iterable[Character],
        around: Surroundings,
        layout: Layout,
    ) -> None:
        self._around, self.layout = around, layout
        self.limits, self.notes = limits, Notes()
        self._ids = set(taken)
        self._book = {spell.id: spell for spell in spells}
        self._spells_named = by_name(self._book.values())
        self._players = by_name([m for m in members if m.active and m.role != "spectator"])
        self._unmatched = by_name(updating)
        self._matched: list[tuple[Cell, Character]] = []
        self._roster = Roster([], [], [], [], [])

    def add(
        self, name_cell: Cell, scores: Mapping[str, int], pools: Mapping[str, Pool], **more: Any
    ) -> None:
        """`more` holds other arguments of CreateCharacter, where the file gives them."""
        name = name_cell.name(self.limits)
        pools, given = self._one_pool(name, dict(pools)), {"attributes": scores, **more}
        if namesakes := self._unmatched.get(name_key(name)):
            namesakes.remove(old := closest(name, namesakes))
            self._matched.append((name_cell, old))
            self._roster.ids.append(old.id)
            self._roster.changes += updates(
                old, given, pools, self._around, self.notes, self.layout.game
            )
            return
        if len(self._ids) >= self.limits.characters:
            limit = named("characters", self.limits.characters)
            raise name_cell.refuse(f"is one character too many for this session; {limit}.")
        if more.get("object"):
            pools.pop("hp", None)
        elif assumed := self.layout.assumed(scores, pools):
            self.notes.add(f"Assumed {', '.join(assumed)} for", name)
        character = self._fresh_id(name)
        self._roster.ids.append(character)
        self._roster.characters.append(
            {"character": character, "name": name, "attributes": scores}
            | {key: pool.most for key, pool in pools.items()}
            | _at_creation(more)
        )
        self._roster.changes += [*wounds(character, pools), *afflictions(character, more)]

    @property
    def latest(self) -> str:
        """The id of the character that was added last."""
        return self._roster.ids[-1]

    @property
    def spell_ids(self) -> Collection[str]:
        return self._book.keys()

    def spellings_held(self, name_cell: Cell) -> set[str]:
        """The names in the lists of the sheet that this row will update."""
        name = name_cell.name(self.limits)
        if not (namesakes := self._unmatched.get(name_key(name))):
            return set()
        old = closest(name, namesakes)
        lists = (old.skills, old.attacks, old.counters, old.items, old.conditions)
        return {tidy(each) for each in chain(*lists, [it.source for it in old.modifiers])}

    def owner_named(self, cell: Cell) -> dict[str, str | None]:
        """The `owner` argument, or nothing where the name is not that of one member."""
        name = name_key(cell.text())
        found = self._players.get(name, [])
        if len(found) == 1 or (name == "gm" and not found):
            return {"owner": found[0].id if found and found[0].role == "player" else None}
        why = "several members have" if found else "no player has"
        self.notes.add(f"Owner not used, as {why} the name", quoted(cell.value))
        return {}

    def known_spells(self, chances: Mapping[str, int]) -> dict[str, int]:
        """By id, from the names or ids of the session's spells."""
        known = {}
        for name, chance in chances.items():
            found = [each.id for each in self._spells_named.get(name_key(name), [])]
            if name in self._book or len(found) == 1:
                known[name if name in self._book else found[0]] = chance
            else:
                self.notes.add(
                    "Not used, as the library has no one spell of that name", quoted(name)
                )
        return known

    def define(self, name: str, kind: SpellKind, cost: int) -> str:
        """The id of this spell. One that is known is shared if its name, kind and cost agree."""
        namesakes = self._spells_named.setdefault(name_key(name), [])
        if alike := next((it for it in namesakes if (it.cost, it.kind) == (cost, kind)), None):
            return alike.id
        spell = id_from(name, "spell", self._book)
        if namesakes or spell != id_from(name, "spell"):
            self.notes.add("Kept apart from another spell of that name", f"{name} (as {spell})")
        self._book[spell] = Spell(spell, name, cost, kind)
        namesakes.append(self._book[spell])
        self._roster.spells.append({"spell": spell, "name": name, "cost": cost, "kind": kind})
        return spell

    def roster(self) -> Roster:
        if not self._roster.ids:
            raise bad_roster("The file has no characters. Add one, and save it again.")
        for cell, sheet in self._matched:
            name = cell.name(self.limits)
            others = {tidy(each.name) for each in self._unmatched[name_key(name)]}
            if others and (name in others or name != tidy(sheet.name)):
                raise cell.refuse(
                    "is the name of several sheets. Give each a row, in order, or rename them."
                )
        self._roster.notes = self.notes.lines()
        return self._roster

    def _one_pool(self, name: str, pools: dict[str, Pool]) -> dict[str, Pool]:
        """Sheets keep P.P.E. and I.S.P. apart, and the rules have one pool of power points."""
        isp = pools.pop("isp", Pool(0))
        if isp.most and pools.get("power_points", Pool(0)).most:
            self.notes.add("I.S.P. not used, as P.P.E. gives the power points of", name)
        elif isp.most:
            pools["power_points"] = isp
            self.notes.add("I.S.P. gives the power points of", name)
        return pools

    def _fresh_id(self, name: str) -> str:
        fresh = id_from(name, "character", self._ids)
        if fresh != id_from(name, "character"):
            self.notes.add(
                "Added beside a character of a like name", f"{quoted(name)} (as {fresh})"
            )
        self._ids.add(fresh)
        return fresh
