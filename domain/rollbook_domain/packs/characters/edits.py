"""How an edit of a sheet is stored: it costs what it changes, however large the sheet."""

from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, replace

from rollbook_domain.pack import Play, Stored, listed
from rollbook_domain.packs.characters.attributes import AttributeKey, with_scores
from rollbook_domain.packs.characters.hidden_spells import SPELL_NAME, record_hidden_spells
from rollbook_domain.packs.characters.sheet_events import (
    AccountedFor,
    record_on_sheet,
    with_whole_sheet,
)
from rollbook_domain.packs.characters.sheet_rules import SheetRules, sheet_rules
from rollbook_domain.packs.characters.state import (
    Character,
    Defence,
    Psychic,
    SavedAttack,
    Sheets,
    StandingModifier,
    Status,
)
from rollbook_domain.packs.characters.wording import STATUS_WORDS, because, effect_facts, signed

V = TypeVar("V")

_FIELDS = {
    "name": "name",
    "psychic": "psychic",
    "hp": "hit points",
    "max_hp": "maximum hit points",
    "sdc": "S.D.C.",
    "max_sdc": "maximum S.D.C.",
    "power_points": "power points",
    "max_power_points": "maximum power points",
    "status": "status",
    "wakes_at": "waking time",
    "actions": "actions",
    "default_defence": "default defence",
}
_TABLES = ("skills", "spells", "attacks", "scores")


class Edit(Stored, frozen=True):
    """One line of a sheet, before and after. Null is a line that is not there."""

    what: str
    was: int | str | None
    now: int | str | None

    def __str__(self) -> str:
        if self.now is None:
            return f"{self.what} removed"
        if self.what == _FIELDS["wakes_at"]:
            return f"{self.what} changed"
        how = "set" if self.was is None else f"from {self._spoken(self.was)}"
        return f"{self.what} {how} to {self._spoken(self.now)}"

    def _spoken(self, value: int | str) -> str:
        if self.what == _FIELDS["status"]:
            return {str(key): words for key, words in STATUS_WORDS.items()}.get(str(value), "")
        return str(value).replace("_", " ") if self.what.startswith("modifier ") else str(value)


class SheetChanges(Stored, frozen=True, omit_defaults=True):
    """The parts of a sheet that differ. In a table, null takes an entry out."""

    name: str | UnsetType = UNSET
    psychic: Psychic | UnsetType = UNSET
    attributes: dict[AttributeKey, int] = {}
    hp: int | UnsetType = UNSET
    max_hp: int | UnsetType = UNSET
    sdc: int | UnsetType = UNSET
    max_sdc: int | UnsetType = UNSET
    power_points: int | UnsetType = UNSET
    max_power_points: int | UnsetType = UNSET
    rested: int | UnsetType = UNSET
    status: Status | UnsetType = UNSET
    wakes_at: int | UnsetType | None = UNSET
    coma_since: int | UnsetType | None = UNSET
    actions: int | UnsetType = UNSET
    default_defence: Defence | UnsetType | None = UNSET
    skills: dict[str, int | None] = {}
    spells: dict[str, int | None] = {}
    attacks: dict[str, SavedAttack | None] = {}
    # By source. One that is set goes to the end of the sheet's list.
    modifiers: dict[str, StandingModifier | None] = {}
    scores: dict[str, int | None] = {}

    def applied_to(self, old: Character) -> Character:
        parts = {key: part for key, part in asdict(self).items() if part not in (UNSET, {})}
        for key in parts.keys() & _TABLES:
            parts[key] = merged(getattr(old, key), parts[key])
        if self.attributes:
            parts["attributes"] = with_scores(old.attributes, self.attributes)
        if self.modifiers:
            kept = [each for each in old.modifiers if each.source not in self.modifiers]
            parts["modifiers"] = (*kept, *filter(None, self.modifiers.values()))
        return replace(old, **parts)


class SheetEdited(AccountedFor, frozen=True):
    """A sheet is changed by hand. Only what differs is stored. An entry of version 1 has the whole
    new `sheet` instead of `character`, `name` and `changes`. With `by_rule`, a pack's rule has set
    that status."""

    version = 2

    changes: SheetChanges
    edits: tuple[Edit, ...]
    reason: str | None = None
    sheet: Character | UnsetType = UNSET
    by_rule: Status | UnsetType = UNSET

    @classmethod
    def upcast(cls, data: dict[str, Any], version: int) -> dict[str, Any]:
        sheet = data["sheet"]
        return {**data, "character": sheet["id"], "name": sheet["name"], "changes": {}}

    def edit(self, sheet: Character) -> Character:
        return self.changes.applied_to(sheet)

    def apply_to(self, sheets: Sheets) -> Sheets:
        if self.sheet is UNSET:
            return super().apply_to(sheets)
        return with_whole_sheet(sheets, self.sheet)

    def text(self) -> str:
        if self.by_rule is not UNSET:
            return f"{self.name} is now {STATUS_WORDS[self.by_rule]}."
        told = "; ".join(map(str, self.edits)) or "nothing is different"
        return because(f"{self.name}’s sheet is edited: {told}", self.reason)


class LargeSheetEdited(SheetEdited, frozen=True):
    """A SheetEdited, as release 0.2.0 stored it for a sheet of over 4 KiB."""

    @classmethod
    def upcast(cls, data: dict[str, Any], version: int) -> dict[str, Any]:
        """Its `changes` name all twelve attributes or none, and read as they are."""
        return data


def merged(old: Mapping[str, V], changes: Mapping[str, V | None]) -> dict[str, V]:
    return {key: value for key, value in {**old, **changes}.items() if value is not None}


def _differing(old: Mapping[str, V], new: Mapping[str, V]) -> dict[str, V | None]:
    return {key: new.get(key) for key in {**old, **new} if old.get(key) != new.get(key)}


def _by_source(sheet: Character) -> dict[str, StandingModifier]:
    return {each.source: each for each in sheet.modifiers}


def _changes(old: Character, new: Character) -> SheetChanges:
    was, now = asdict(old), asdict(new)
    parts = {key: now[key] for key in now if was[key] != now[key]}
    for key in parts.keys() & _TABLES:
        parts[key] = _differing(was[key], now[key])
    parts["attributes"] = _differing(asdict(old.attributes), asdict(new.attributes))
    parts["modifiers"] = _differing(_by_source(old), _by_source(new))
    return SheetChanges(**parts)


def _lines(
    sheet: Character, changes: SheetChanges, game: SheetRules
) -> dict[str, int | str | None]:
    """Of the tables, only the entries that the edit touches."""
    lines = {label: getattr(sheet, field) for field, label in _FIELDS.items()}
    lines |= {each.label: each.of(sheet) for each in game.attributes}
    lines |= {f"skill {key}": sheet.skills[key] for key in changes.skills if key in sheet.skills}
    lines |= {f"spell {key}": sheet.spells[key] for key in changes.spells if key in sheet.spells}
    for each in sheet.modifiers:
        if each.source in changes.modifiers:
            lines[f"modifier {each.source}"] = f"{each.value:+} on {', '.join(each.applies_to)}"
    for name in changes.attacks:
        if attack := sheet.attacks.get(name):
            facts = [f"{attack.damage} damage", "ranged" if attack.ranged else "melee"]
            facts += [f"spends {attack.spends}"] if attack.spends else []
            lines[f"attack {name}"] = ", ".join([*facts, *map(signed, attack.modifiers)])
            if attack.effect and (told := listed(effect_facts(attack.effect))):
                lines[f"effect of {name}"] = f"one that {told}"
    return lines


def record_edit(play: Play, old: Character, new: Character, reason: str | None = None) -> None:
    open_old, open_new = replace(old, hidden_spells={}), replace(new, hidden_spells={})
    secretly = old.hidden_spells != new.hidden_spells
    if open_old != open_new or not secretly:
        record_on_sheet(play, open_old, edit_of(play, open_old, open_new, reason))
    if secretly:
        record_hidden_spells(play, new, reason)


def edit_of(play: Play, old: Character, new: Character, reason: str | None = None) -> SheetEdited:
    changes = _changes(old, new)
    was, now = [_lines(each, changes, sheet_rules(play)) for each in (old, new)]
    names = {f"spell {it}": f"spell {play.supplied(SPELL_NAME)(play, it)}" for it in changes.spells}
    edits = [
        Edit(names.get(key, key), was.get(key), it) for key, it in _differing(was, now).items()
    ]
    return SheetEdited(new.id, new.name, changes, tuple(edits), reason)
