"""Checks, saves and combat on a d20."""

from rollbook_domain.pack import Pack
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.d20 import calls, short_lines
from rollbook_domain.packs.d20.calls import (
    AnswerCall,
    AskForCheck,
    BlindCallKept,
    CallClosed,
    CallForInitiative,
    CallPassedOn,
    CancelCall,
    RollCalledFor,
)
from rollbook_domain.packs.d20.checks import attempt, blind_saves, roll_check, saves
from rollbook_domain.packs.d20.checks.attempt import Checked, CheckSkipped
from rollbook_domain.packs.d20.checks.blind_saves import (
    BlindSaveSettled,
    EffectWithheld,
    SettleBlindSave,
)
from rollbook_domain.packs.d20.checks.roll_check import RollCheck
from rollbook_domain.packs.d20.combat import (
    attack,
    audiences,
    blows,
    declared_effects,
    defence,
    departures,
    durations,
    initiative,
    striking,
    turns,
)
from rollbook_domain.packs.d20.combat.aggregates import ENCOUNTER, OPEN_HITS
from rollbook_domain.packs.d20.combat.attack import Attack, Attacked, BlowKept
from rollbook_domain.packs.d20.combat.audiences import OpenHitsSet, OrderSet
from rollbook_domain.packs.d20.combat.blows import DamageWorkedOut, HitResisted
from rollbook_domain.packs.d20.combat.defence import (
    AttackCancelled,
    CancelAttack,
    Defend,
    Defended,
    SetDefaultDefence,
)
from rollbook_domain.packs.d20.combat.initiative import (
    INITIATIVE,
    Initiative,
    JoinEncounter,
    LeaveEncounter,
    MoveInOrder,
    RollInitiative,
    start_fight,
)
from rollbook_domain.packs.d20.combat.own_turns import finish_turn, require_turn, whose_turn
from rollbook_domain.packs.d20.combat.striking import ArmourCounted
from rollbook_domain.packs.d20.combat.turns import EndEncounter, NextRound, NextTurn, TurnBegan
from rollbook_domain.packs.d20.options import (
    COMA_ROLLS,
    GM_DECLARES,
    NATURAL_TWENTY_DEFENCE,
    ROLL_UNDER,
)

__all__ = [
    "D20",
    "INITIATIVE",
    "AnswerCall",
    "ArmourCounted",
    "AskForCheck",
    "Attack",
    "AttackCancelled",
    "Attacked",
    "BlindCallKept",
    "BlindSaveSettled",
    "BlowKept",
    "CallClosed",
    "CallForInitiative",
    "CallPassedOn",
    "CancelAttack",
    "CancelCall",
    "CheckSkipped",
    "Checked",
    "DamageWorkedOut",
    "Defend",
    "Defended",
    "EffectWithheld",
    "EndEncounter",
    "HitResisted",
    "Initiative",
    "JoinEncounter",
    "LeaveEncounter",
    "MoveInOrder",
    "NextRound",
    "NextTurn",
    "OpenHitsSet",
    "OrderSet",
    "RollCalledFor",
    "RollCheck",
    "RollInitiative",
    "SetDefaultDefence",
    "SettleBlindSave",
    "TurnBegan",
    "finish_turn",
    "require_turn",
    "start_fight",
    "whose_turn",
]

D20 = Pack(
    "d20",
    api=1,
    built_in=True,
    title="Checks and combat",
    description="Initiative and turns, and by default checks, saves, contests and attacks.",
    requires=["characters"],
    aggregates=[ENCOUNTER, OPEN_HITS, calls.CALLS, blind_saves.WITHHELD],
    options=[ROLL_UNDER, NATURAL_TWENTY_DEFENCE, COMA_ROLLS, GM_DECLARES],
    modules=[
        *(attempt, roll_check, initiative, turns, attack, blows, defence, blind_saves),
        *(audiences, departures, durations, calls, striking, saves, declared_effects),
    ],
    skims=[SHEETS],
    wordings=short_lines.WORDINGS,
    acting=short_lines.whose_turn,
)
