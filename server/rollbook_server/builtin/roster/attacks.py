"""A cell of saved attacks, read and written: `Sword 1d8+2; Bow 1d6 ranged spends Arrows`."""

import re
from typing import Any

import msgspec

from rollbook_domain.kernel.model.errors import Malformed
from rollbook_domain.packs.characters.effect import Effect
from rollbook_domain.packs.characters.state import SavedAttack
from rollbook_server.builtin.roster.cells import Cell, NamedItems, Notes, tidy
from rollbook_server.builtin.roster.columns import ATTACK_FLAG, ListItem, list_items, written
from rollbook_server.builtin.roster.effect_cells import HEADINGS, EffectReader, written_effect

_PLAIN_DICE = re.compile(r"[0-9dD][-+*/0-9dDxX% ]*")
_LAST_FLAG = re.compile(rf"[ ,(]{{1,3}}({ATTACK_FLAG})\)?$", re.IGNORECASE)
_NAME_AND_DAMAGE = (
    re.compile(r"(.+?) ?: ?([-0-9(dD\0][^:]*)"),
    re.compile(r"(.+?) ?[ =(] ?([0-9]*[dD][0-9%][^()]*|[0-9]+)\)?"),
)
# These come after the damage, so an attack's name may hold the same words.
_ON_HIT = re.compile(r"(.+?),? on hit (\x00[0-9]+\x00)", re.IGNORECASE)
_SPENDS = re.compile(r"(.*[0-9%)\x00].*?),? spends ([^:]+)", re.IGNORECASE)
_PLAIN_SUPPLY = re.compile(r"[^\W\d_]+")
_PLAIN_VALUE = re.compile(r"[^\s;\"\\](?:[^\s;\"\\]| (?=\S))*")


def read_attacks(cell: Cell, notes: Notes, listed: NamedItems) -> dict[str, dict[str, Any]]:
    for entry in list_items(cell):
        text, more = _without_the_rest(entry, notes, listed)
        text, traits = _without_flags(text)
        parts = next(filter(None, (form.fullmatch(text) for form in _NAME_AND_DAMAGE)), None)
        try:
            damage = parts and entry.part(parts[2]).amount(listed.limits, terms=notes)
        except Malformed:
            damage = None
        if parts and damage is not None:
            entry.add_to(listed, parts[1], {"damage": damage, **traits, **more})
        else:
            notes.add("Not used, having no damage as in 'Sword 1d8+2'", str(entry.cell))
    return listed.found


def _without_the_rest(
    entry: ListItem, notes: Notes, listed: NamedItems
) -> tuple[str, dict[str, Any]]:
    """What it spends, and its effect."""
    text, more = entry.masked, dict[str, Any]()
    if parts := _ON_HIT.fullmatch(text):
        text, more["effect"] = parts[1], _effect(entry.part(parts[2]), notes, listed)
    if parts := _SPENDS.fullmatch(text):
        supply, flags = _without_flags(parts[2])
        text, more = parts[1], more | flags | {"spends": entry.part(supply).name(listed.limits)}
    return text, more


def _effect(cell: Cell, notes: Notes, listed: NamedItems) -> dict[str, Any]:
    cells = {}
    for entry in list_items(cell, lambda text: text.split(";")):
        heading, _, value = entry.masked.partition(":")
        if (field := HEADINGS.field_of(heading)) is None or not value.strip():
            raise entry.cell.refuse("is no part of an effect, as 'Condition: poisoned' is.")
        cells[field] = entry.part(value.strip())
    effect = EffectReader(notes, listed.limits).read(cells, {})
    try:
        msgspec.convert(effect, Effect)
    except msgspec.ValidationError as error:
        raise cell.refuse(f"is not an effect. {error}.") from None
    return effect


def _without_flags(text: str) -> tuple[str, dict[str, Any]]:
    traits: dict[str, Any] = {}
    while flag := _LAST_FLAG.search(text):
        text, word = text[: flag.start()], flag[1].lower()
        if word == "ranged":
            traits["ranged"] = True
        elif word != "melee":
            traits["modifiers"] = [{"source": "weapon", "value": int(word.split()[0])}]
    return text, traits


def written_attack(attack: SavedAttack) -> str:
    """Its modifiers are summed, as a cell has no room for their sources."""
    to_hit = sum([each.value for each in attack.modifiers])
    damage = written(tidy(attack.damage), _PLAIN_DICE)
    parts = [damage, "ranged" * attack.ranged, f"{to_hit:+} to hit" if to_hit else ""]
    if attack.spends:
        parts.append(f"spends {written(attack.spends, _PLAIN_SUPPLY)}")
    if cells := attack.effect and written_effect(attack.effect):
        effect = "; ".join([f"{key}: {written(it, _PLAIN_VALUE)}" for key, it in cells.items()])
        parts.append(f"on hit {written(effect)}")
    return " ".join(filter(None, parts))
