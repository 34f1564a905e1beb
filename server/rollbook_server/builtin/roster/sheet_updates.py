"""The commands that bring a sheet into line with what a roster says of it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import msgspec

from rollbook_domain.kernel.session.library import arguments_of
from rollbook_domain.packs.characters.roster import RosterChange
from rollbook_domain.packs.characters.sheet_rules import SheetRules
from rollbook_domain.packs.characters.state import Character, Counter, Item, SavedAttack
from rollbook_server.builtin.roster.attacks import written_attack
from rollbook_server.builtin.roster.belongings import carried_by, seconds_left
from rollbook_server.builtin.roster.cells import Notes, name_key, tidy
from rollbook_server.plain_text import printable


class Pool(NamedTuple):
    """Its maximum, which may be dice, and what is left of it if the file says."""

    most: int | str
    left: int | None = None


class Surroundings(NamedTuple):
    """What a row tells that is kept outside its sheet: the time, and the GM's notes by id."""

    clock: int
    gm_notes: Mapping[str, str]


def afflictions(character: str, given: Mapping[str, Any]) -> Iterator[RosterChange]:
    for name, condition in given.get("conditions", {}).items():
        yield RosterChange("SetCondition", {"target": character, "condition": name, **condition})


def wounds(character: str, pools: Mapping[str, Pool]) -> Iterator[RosterChange]:
    """A new character starts with full pools, so what it has lost is an edit."""
    left = {key: pool.left for key, pool in pools.items() if pool.left not in (None, pool.most)}
    yield from _edits(character, left)


def updates(
    old: Character,
    given: Mapping[str, Any],
    pools: Mapping[str, Pool],
    around: Surroundings,
    notes: Notes,
    game: SheetRules,
) -> Iterator[RosterChange]:
    """`given` has the arguments of a CreateCharacter. What it leaves out stays as it is."""
    target = {"target": old.id}
    hidden, veiled = given.get("hidden", old.hidden), given.get("veiled", old.veiled)
    # Concealing comes first and revealing last, so that the table sees no more than it should.
    if veiled and not old.veiled:
        yield RosterChange("VeilCharacter", target)
    if hidden and not old.hidden:
        yield RosterChange("HideCharacter", target)
    yield from _edits(old.id, _lines(old, given, game) | _pools(old, pools, notes))
    yield from _kit(old, given)
    yield from _belongings(old, given)
    yield from afflictions(old.id, {"conditions": _new_conditions(old, given, around.clock)})
    for key, was in (("notes", old.notes), ("gm_notes", around.gm_notes.get(old.id))):
        if key in given and tidy(printable(given[key])) != tidy(printable(was or "")):
            secret = key == "gm_notes"
            yield RosterChange("SetNotes", {**target, "notes": given[key], "secret": secret})
    if given.get("owner", old.owner) != old.owner:
        yield RosterChange("HandOverCharacter", {**target, "owner": given["owner"]})
    if not hidden and (old.hidden or (old.veiled and not veiled)):
        yield RosterChange("RevealCharacter", {**target, "sheet": not veiled})
    elif old.veiled and not veiled:
        notes.add("The veil stays while the character is hidden, for", old.name)
    if given.get("object", old.object) != old.object:
        notes.add("Object not used, as a sheet cannot change its kind, for", old.name)


def _respelled(given: Mapping[str, Any], part: str, held: Iterable[str]) -> dict[str, Any]:
    """That list of the row, with each name as the sheet has it."""
    exact = {tidy(name): name for name in held}
    alike = {name_key(name): name for name in reversed(exact.values())}
    listed = given.get(part, {}).items()
    return {exact.get(name) or alike.get(name_key(name), name): it for name, it in listed}


def _kit(old: Character, given: Mapping[str, Any]) -> Iterator[RosterChange]:
    saved = {name: written_attack(each) for name, each in old.attacks.items()}
    for name, attack in _respelled(given, "attacks", saved).items():
        if saved.get(name) != written_attack(msgspec.convert(attack, SavedAttack)):
            yield RosterChange("SaveAttack", {"character": old.id, "name": name, **attack})
    standing = {each.source: arguments_of(each) for each in old.modifiers}
    for source, modifier in _respelled(given, "modifiers", standing).items():
        if standing.get(source) != (args := {"source": source, **modifier}):
            yield RosterChange("SetModifier", {"target": old.id, **args})
    if (move := given.get("default_defence", old.default_defence)) != old.default_defence:
        yield RosterChange("SetDefaultDefence", {"character": old.id, "move": move})


def _belongings(old: Character, given: Mapping[str, Any]) -> Iterator[RosterChange]:
    for name, counter in _respelled(given, "counters", old.counters).items():
        was = old.counters.get(name)
        new = Counter(counter["value"], counter.get("max", was and was.max))
        if new != was:
            args = {"target": old.id, "counter": name, "to": new.value, "max": new.max}
            yield RosterChange("SetCounter", args)
    for name, item in _respelled(given, "items", old.items).items():
        held, which = old.items.get(name, Item(0)), {"target": old.id, "item": name}
        # Only GiveItem writes a note, so for a new one they are all given anew.
        kept = min(held.count, item["count"]) if item.get("note", held.note) == held.note else 0
        if held.count > kept:
            yield RosterChange("TakeItem", {**which, "count": held.count - kept})
        if item["count"] > kept:
            yield RosterChange("GiveItem", {**which, **item, "count": item["count"] - kept})


def _new_conditions(old: Character, given: Mapping[str, Any], clock: int) -> dict[str, Any]:
    def is_so(name: str, wanted: Mapping[str, Any]) -> bool:
        modifiers = [*map(arguments_of, old.condition_modifiers.get(name, ()))]
        now = {"seconds": seconds_left(old, name, clock), "modifiers": modifiers}
        now |= carried_by(old, name)
        return all(now[key] == value for key, value in wanted.items())

    listed = _respelled(given, "conditions", old.conditions).items()
    return {name: it for name, it in listed if not (name in old.conditions and is_so(name, it))}


def _edits(character: str, changes: dict[str, Any]) -> Iterator[RosterChange]:
    points = changes.pop("power_points", None)
    if changes:
        yield RosterChange("EditCharacter", {"character": character, **changes})
    if points is not None:
        yield RosterChange("AdjustPowerPoints", {"target": character, "to": points})


def _lines(old: Character, given: Mapping[str, Any], game: SheetRules) -> dict[str, Any]:
    tables = {
        "attributes": game.scores(old),
        "skills": old.skills,
        "spells": old.all_spells,
    }
    changes: dict[str, Any] = {}
    for part, lines in tables.items():
        listed = given.get(part, {}) if part == "spells" else _respelled(given, part, lines)
        if new := {key: value for key, value in listed.items() if lines.get(key) != value}:
            changes[part] = new
    for key in ("psychic", "actions"):
        if key in given and given[key] != getattr(old, key):
            changes[key] = given[key]
    return changes


def _pools(old: Character, pools: Mapping[str, Pool], notes: Notes) -> dict[str, int]:
    changes: dict[str, int] = {}
    for key, (most, left) in pools.items():
        had, old_most = getattr(old, key), getattr(old, f"max_{key}")
        if isinstance(most, str) or (old.object and key == "hp"):
            notes.add("Dice are not rolled again, nor an object given hit points, for", old.name)
            continue
        if left is None:
            # What was lost stays lost, and a new level wakes nobody from a coma.
            grows = key != "hp" or had > 0
            left = min(had + max(most - old_most, 0) * grows, most)
        if most != old_most:
            changes[f"max_{key}"] = most
        if left != min(had, most):
            changes[key] = left
    return changes
