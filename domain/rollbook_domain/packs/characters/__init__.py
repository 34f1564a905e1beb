"""Character sheets, damage, healing and the game clock.

A pack that requires this one finds what it needs here.
"""

from rollbook_domain.pack import Pack
from rollbook_domain.packs.characters import (
    clock,
    conditions,
    counters,
    creation,
    defining_items,
    dice_terms,
    editing,
    edits,
    health,
    hidden_spells,
    items,
    kit,
    loans,
    notes,
    power_points,
    roster,
    seats,
    secrecy,
    sheet_events,
    short_lines,
    templates,
    using_items,
)
from rollbook_domain.packs.characters.aggregates import CLOCK, GM_NOTES, SHEETS
from rollbook_domain.packs.characters.amounts import (
    check_amount,
    read_amount,
    roll_amount,
    settled_amount,
)
from rollbook_domain.packs.characters.applying_effects import (
    SAVE,
    apply_effect,
    check_effect,
    read_effect,
    roll_saves,
)
from rollbook_domain.packs.characters.clock import PassTime, TimePassed, TimePassedUnseen, pass_time
from rollbook_domain.packs.characters.conditions import (
    ClearCondition,
    ConditionCleared,
    ConditionEffectSet,
    ConditionModifiersSet,
    ConditionSet,
    ConditionTimed,
    FearFaced,
    SetCondition,
    set_condition,
)
from rollbook_domain.packs.characters.counters import (
    CounterRemoved,
    CounterSet,
    RemoveCounter,
    SetCounter,
    set_counter,
)
from rollbook_domain.packs.characters.creation import CharacterCreated, CreateCharacter
from rollbook_domain.packs.characters.defining_items import (
    DefineItem,
    ItemDefined,
    ItemRemoved,
    ItemShown,
    RemoveItem,
)
from rollbook_domain.packs.characters.dice_terms import read_dice
from rollbook_domain.packs.characters.editing import EditCharacter, SetStatus, set_status
from rollbook_domain.packs.characters.edits import LargeSheetEdited, SheetEdited
from rollbook_domain.packs.characters.effect import Amount, Effect, Save
from rollbook_domain.packs.characters.features import (
    ATTACKS,
    CHECKS,
    OUR_GAME,
    POWER_POINTS,
    SDC,
    STANDING_MODIFIERS,
)
from rollbook_domain.packs.characters.health import (
    AT_ZERO,
    ApplyDamage,
    ComaEnded,
    Damaged,
    Fate,
    Heal,
    Healed,
    heal,
    hurt,
)
from rollbook_domain.packs.characters.hidden_spells import (
    HiddenSpellsSet,
    ProficiencyHidden,
    ProficiencyShown,
)
from rollbook_domain.packs.characters.item_library import ITEMS, known_items
from rollbook_domain.packs.characters.items import (
    GiveItem,
    ItemGained,
    ItemLost,
    ItemRenamed,
    PassItem,
    TakeItem,
)
from rollbook_domain.packs.characters.kit import (
    ForgetAttack,
    RemoveModifier,
    SaveAttack,
    SetModifier,
)
from rollbook_domain.packs.characters.loans import EndLoan, LendCharacter
from rollbook_domain.packs.characters.notes import GmNotesSet, NotesSet, SetNotes
from rollbook_domain.packs.characters.numbering import NUMBERS
from rollbook_domain.packs.characters.opening_policy import spoilers
from rollbook_domain.packs.characters.options import (
    PLAYERS_KEEP_SHEETS,
    REST_HEALS_HP,
    REST_HEALS_SDC,
)
from rollbook_domain.packs.characters.power_points import (
    KnockedOut,
    PowerPointsAdjusted,
    PowerPointsSpent,
)
from rollbook_domain.packs.characters.roster import FromRoster, ImportRoster
from rollbook_domain.packs.characters.rounds import GETS_A_TURN, ROUND_LENGTH, round_length
from rollbook_domain.packs.characters.secrecy import (
    WHO_KNOWS,
    CharacterConcealed,
    CharacterLent,
    CharacterRetired,
    CharacterRevealed,
    HandedOver,
    HandOverCharacter,
    HideCharacter,
    LoanEnded,
    RetireCharacter,
    RevealCharacter,
    SheetShown,
    VeilCharacter,
)
from rollbook_domain.packs.characters.sheet_events import CharacterSeen
from rollbook_domain.packs.characters.sheet_rules import (
    OUR_SHEET,
    SHEET_LAYOUT,
    SHEET_RULES,
    Attribute,
    SheetRules,
    sheet_rules,
)
from rollbook_domain.packs.characters.short_lines import on_sheet
from rollbook_domain.packs.characters.state import Character, CharacterId, Sheets
from rollbook_domain.packs.characters.targets import (
    ByCharacter,
    act_as,
    actors,
    find_character,
    known_characters,
    require_fit,
)
from rollbook_domain.packs.characters.templates import (
    DefineTemplate,
    RemoveTemplate,
    Spawn,
    TemplateDefined,
    TemplateRemoved,
)
from rollbook_domain.packs.characters.using_items import ItemUsed, UseItem

__all__ = [
    "ATTACKS",
    "AT_ZERO",
    "CHARACTERS",
    "CHECKS",
    "CLOCK",
    "GETS_A_TURN",
    "OUR_GAME",
    "OUR_SHEET",
    "POWER_POINTS",
    "ROUND_LENGTH",
    "SAVE",
    "SDC",
    "SHEETS",
    "SHEET_RULES",
    "STANDING_MODIFIERS",
    "WHO_KNOWS",
    "Amount",
    "ApplyDamage",
    "Attribute",
    "ByCharacter",
    "Character",
    "CharacterConcealed",
    "CharacterCreated",
    "CharacterId",
    "CharacterLent",
    "CharacterRetired",
    "CharacterRevealed",
    "CharacterSeen",
    "ClearCondition",
    "ComaEnded",
    "ConditionCleared",
    "ConditionEffectSet",
    "ConditionModifiersSet",
    "ConditionSet",
    "ConditionTimed",
    "CounterRemoved",
    "CounterSet",
    "CreateCharacter",
    "Damaged",
    "DefineItem",
    "DefineTemplate",
    "EditCharacter",
    "Effect",
    "EndLoan",
    "Fate",
    "FearFaced",
    "ForgetAttack",
    "FromRoster",
    "GiveItem",
    "GmNotesSet",
    "HandOverCharacter",
    "HandedOver",
    "Heal",
    "Healed",
    "HiddenSpellsSet",
    "HideCharacter",
    "ImportRoster",
    "ItemDefined",
    "ItemGained",
    "ItemLost",
    "ItemRemoved",
    "ItemRenamed",
    "ItemShown",
    "ItemUsed",
    "KnockedOut",
    "LargeSheetEdited",
    "LendCharacter",
    "LoanEnded",
    "NotesSet",
    "PassItem",
    "PassTime",
    "PowerPointsAdjusted",
    "PowerPointsSpent",
    "ProficiencyHidden",
    "ProficiencyShown",
    "RemoveCounter",
    "RemoveItem",
    "RemoveModifier",
    "RemoveTemplate",
    "RetireCharacter",
    "RevealCharacter",
    "Save",
    "SaveAttack",
    "SetCondition",
    "SetCounter",
    "SetModifier",
    "SetNotes",
    "SetStatus",
    "SheetEdited",
    "SheetRules",
    "SheetShown",
    "Sheets",
    "Spawn",
    "TakeItem",
    "TemplateDefined",
    "TemplateRemoved",
    "TimePassed",
    "TimePassedUnseen",
    "UseItem",
    "VeilCharacter",
    "act_as",
    "apply_effect",
    "check_amount",
    "check_effect",
    "find_character",
    "heal",
    "hurt",
    "on_sheet",
    "pass_time",
    "read_amount",
    "read_dice",
    "read_effect",
    "require_fit",
    "roll_amount",
    "roll_saves",
    "round_length",
    "set_condition",
    "set_counter",
    "set_status",
    "settled_amount",
    "sheet_rules",
]

CHARACTERS = Pack(
    "characters",
    api=1,
    built_in=True,
    description="Character sheets, damage and healing, conditions, and the game clock.",
    aggregates=[CLOCK, SHEETS, templates.TEMPLATES, GM_NOTES, NUMBERS, SHEET_LAYOUT, ITEMS],
    options=[PLAYERS_KEEP_SHEETS, REST_HEALS_HP, REST_HEALS_SDC],
    modules=[
        *(sheet_events, creation, edits, editing, kit, roster, templates),
        *(health, power_points, conditions, clock, secrecy, loans),
        *(defining_items, using_items),
        *(counters, items, notes, seats, hidden_spells, dice_terms),
    ],
    actors=actors,
    kinds={
        "character": known_characters,
        "template": templates.known_templates,
        "item": known_items,
    },
    skims=[SHEETS],
    spoilers=spoilers,
    wordings=short_lines.WORDINGS,
    acting=short_lines.own_characters,
)
