"""A character as each member may see it."""

from collections.abc import Hashable
from functools import cache, lru_cache
from typing import Any, Literal, cast

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, replace

from rollbook_domain.pack import Member, TableRules, Value, admits
from rollbook_domain.packs.characters.attributes import Derived, derived
from rollbook_domain.packs.characters.effect import ConditionModifier
from rollbook_domain.packs.characters.features import ATTACKS, POWER_POINTS, SDC, STANDING_MODIFIERS
from rollbook_domain.packs.characters.sheet_rules import OUR_SHEET, sheet_rules
from rollbook_domain.packs.characters.state import (
    Character,
    ConditionEffect,
    Counter,
    Defence,
    Item,
    Psychic,
    SavedAttack,
    Sheets,
    StandingModifier,
    Status,
    Turn,
)

Access = Literal["sheet", "name"]
# "all" is the sheet with its hidden spells.
Reading = Literal[Access, "all"]


class CharacterView(Value, frozen=True):
    """Those who may not see a veiled character's sheet get the fields up to `helpless`, and
    the `borrower`, which is there only while it is on loan. `helpless` names the conditions that
    make it so, and is there only while one does. The parts that the table's game has
    withdrawn are left out. `attribute_bonuses` are there if it turns scores into bonuses."""

    name: str
    owner: str | None
    hidden: bool
    veiled: bool
    object: bool
    status: Status
    conditions: tuple[str, ...]
    helpless: tuple[str, ...] | UnsetType = UNSET
    condition_ends: dict[str, int | None] | UnsetType = UNSET
    wakes_at: int | UnsetType | None = UNSET
    dies_at: int | UnsetType | None = UNSET
    hp: int | UnsetType = UNSET
    max_hp: int | UnsetType = UNSET
    sdc: int | UnsetType = UNSET
    max_sdc: int | UnsetType = UNSET
    power_points: int | UnsetType = UNSET
    max_power_points: int | UnsetType = UNSET
    psychic: Psychic | UnsetType = UNSET
    attributes: dict[str, int] | UnsetType = UNSET
    derived: Derived | UnsetType = UNSET
    skills: dict[str, int] | UnsetType = UNSET
    spells: dict[str, int] | UnsetType = UNSET
    attacks: dict[str, SavedAttack] | UnsetType = UNSET
    modifiers: tuple[StandingModifier, ...] | UnsetType = UNSET
    counters: dict[str, Counter] | UnsetType = UNSET
    items: dict[str, Item] | UnsetType = UNSET
    notes: str | UnsetType | None = UNSET
    actions: int | UnsetType = UNSET
    default_defence: Defence | UnsetType | None = UNSET
    condition_modifiers: dict[str, tuple[ConditionModifier, ...]] | UnsetType = UNSET
    condition_turns: dict[str, Turn] | UnsetType = UNSET
    condition_effects: dict[str, ConditionEffect] | UnsetType = UNSET
    borrower: str | UnsetType = UNSET
    attribute_bonuses: dict[str, int] | UnsetType = UNSET


_PARTS = {
    SDC: ("sdc", "max_sdc"),
    POWER_POINTS: ("power_points", "max_power_points", "psychic", "spells"),
    ATTACKS: ("attacks", "default_defence"),
    STANDING_MODIFIERS: ("modifiers", "condition_modifiers"),
}
_our_scores = lru_cache(maxsize=4096)(asdict)


def access(character: Character, viewer: Member) -> Access | None:
    if admits(character.sheet_known_to, viewer):
        return "sheet"
    return None if character.hidden else "name"


def reading(character: Character, viewer: Member) -> Reading | None:
    if character.hidden_spells and admits(character.gm_and_owner, viewer):
        return "all"
    return access(character, viewer)


@cache
def left_out(rules: TableRules) -> dict[str, Any]:
    """The parts of a sheet's view that the table's game does without."""
    parts = [part for each in _PARTS if rules.withdrawn(each) for part in _PARTS[each]]
    if not {*OUR_SHEET.attributes} <= {*sheet_rules(rules).attributes}:
        parts.append("derived")
    return dict.fromkeys(parts, UNSET)


def character_view(sheet: Character, how: Reading, rules: TableRules | None) -> CharacterView:
    """As the table's game has it. What a sheet holds from an earlier game is kept, unseen."""
    seen = _in_our_game(sheet, how)
    if how == "name" or rules is None:
        return seen
    game, changes = sheet_rules(rules), left_out(cast("Hashable", rules))
    if game is OUR_SHEET and not changes:
        return seen
    if sheet.object:
        changes = {key: part for key, part in changes.items() if key not in _PARTS[SDC]}
    bonuses = {each.key: each.term(sheet) for each in game.attributes if each.bonus}
    return replace(
        seen, attributes=game.scores(sheet), attribute_bonuses=bonuses or UNSET, **changes
    )


def _in_our_game(sheet: Character, how: Reading) -> CharacterView:
    """By position, since every change of a sheet makes two, and names would triple the cost."""
    conditions = tuple(sheet.conditions)
    if how == "name":
        looks = sheet.name, sheet.owner, sheet.hidden, sheet.veiled, sheet.object, sheet.status
        return CharacterView(
            *looks, conditions, sheet.helpless or UNSET, borrower=sheet.borrower or UNSET
        )
    return CharacterView(
        sheet.name,
        sheet.owner,
        sheet.hidden,
        sheet.veiled,
        sheet.object,
        sheet.status,
        conditions,
        sheet.helpless or UNSET,
        sheet.conditions,
        sheet.wakes_at if sheet.status == "unconscious" else None,
        sheet.dies_at,
        sheet.hp,
        sheet.max_hp,
        sheet.sdc,
        sheet.max_sdc,
        sheet.power_points,
        sheet.max_power_points,
        sheet.psychic,
        _our_scores(sheet.attributes),
        derived(sheet.attributes),
        sheet.skills,
        sheet.all_spells if how == "all" else sheet.spells,
        sheet.attacks,
        sheet.modifiers,
        sheet.counters,
        sheet.items,
        sheet.notes,
        sheet.actions,
        sheet.default_defence,
        sheet.condition_modifiers,
        sheet.condition_turns,
        sheet.condition_effects,
        borrower=sheet.borrower or UNSET,
    )


def standing(sheet: Character) -> object:
    """All of a sheet that a fight's view, or the offer of a command, depends on."""
    has = (
        bool(sheet.spells or sheet.hidden_spells),
        bool(sheet.attacks),
        bool(sheet.items),
        sheet.actions,
        sheet.can_act,
    )
    return sheet.name, sheet.players, sheet.hidden, sheet.veiled, sheet.object, sheet.status, has


def sheets_as_known(sheets: Sheets, viewer: Member) -> Sheets:
    return {
        each.id: _as_known(each, how) for each in sheets.values() if (how := reading(each, viewer))
    }


def _as_known(sheet: Character, how: Reading) -> Character:
    if how == "name":
        return _stand_in(sheet)
    return replace(sheet, hidden_spells={}) if how == "sheet" and sheet.hidden_spells else sheet


def _stand_in(veiled: Character) -> Character:
    return Character(
        veiled.id,
        veiled.name,
        veiled.owner,
        veiled=True,
        object=veiled.object,
        status=veiled.status,
        conditions=veiled.conditions,
        off_guard=veiled.off_guard,
        helpless=veiled.helpless,
        borrower=veiled.borrower,
    )


def notes_for(notes: dict[str, str], viewer: Member) -> dict[str, str]:
    return notes if viewer.role == "gm" else {}
