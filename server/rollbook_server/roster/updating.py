"""The commands that bring a sheet into line with what a roster says of it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec

from rollbook_domain.packs.characters.roster import RosterChange
from rollbook_domain.packs.characters.state import Character, SavedAttack
from rollbook_server.roster.lists import written_attack
from rollbook_server.roster.notes import Notes


class Pool(NamedTuple):
    """Its maximum, which may be dice, and what is left of it if the file says."""

    most: int | str
    left: int | None = None


def wounds(character: str, pools: Mapping[str, Pool]) -> Iterator[RosterChange]:
    """A new character starts with full pools, so what it has lost is an edit."""
    left = {key: pool.left for key, pool in pools.items() if pool.left not in (None, pool.most)}
    yield from _edits(character, left)


def updates(
    old: Character, given: Mapping[str, Any], pools: Mapping[str, Pool], notes: Notes
) -> Iterator[RosterChange]:
    """`given` has the arguments of a CreateCharacter. What it leaves out stays as it is."""
    target = {"target": old.id}
    hidden, veiled = given.get("hidden", old.hidden), given.get("veiled", old.veiled)
    # Concealing comes first and revealing last, so that the table sees no more than it should.
    if veiled and not old.veiled:
        yield RosterChange("VeilCharacter", target)
    if hidden and not old.hidden:
        yield RosterChange("HideCharacter", target)
    yield from _edits(old.id, _lines(old, given) | _pools(old, pools, notes))
    saved = {name.casefold(): written_attack(each) for name, each in old.attacks.items()}
    for name, attack in given.get("attacks", {}).items():
        if saved.get(name.casefold()) != written_attack(msgspec.convert(attack, SavedAttack)):
            yield RosterChange("SaveAttack", {"character": old.id, "name": name, **attack})
    if given.get("owner", old.owner) != old.owner:
        yield RosterChange("HandOverCharacter", {**target, "owner": given["owner"]})
    if not hidden and (old.hidden or (old.veiled and not veiled)):
        yield RosterChange("RevealCharacter", {**target, "sheet": not veiled})
    elif old.veiled and not veiled:
        notes.add("The veil stays while the character is hidden, for", old.name)
    if given.get("object", old.object) != old.object:
        notes.add("Object not used, as a sheet cannot change its kind, for", old.name)


def _edits(character: str, changes: dict[str, Any]) -> Iterator[RosterChange]:
    points = changes.pop("power_points", None)
    if changes:
        yield RosterChange("EditCharacter", {"character": character, **changes})
    if points is not None:
        yield RosterChange("AdjustPowerPoints", {"target": character, "to": points})


def _lines(old: Character, given: Mapping[str, Any]) -> dict[str, Any]:
    tables = {
        "attributes": msgspec.structs.asdict(old.attributes),
        "skills": old.skills,
        "spells": old.all_spells,
    }
    changes: dict[str, Any] = {}
    for part, lines in tables.items():
        was = {key.casefold(): value for key, value in lines.items()}
        if new := {k: v for k, v in given.get(part, {}).items() if was.get(k.casefold()) != v}:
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
