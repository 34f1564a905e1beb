"""The card-driven psychic phase."""

from rollbook_domain.pack import Pack
from rollbook_domain.packs.psychic import (
    armies,
    battles,
    bidding,
    casting,
    casualties,
    constants,
    daemons,
    dealing,
    deploying_armies,
    deployment,
    destroying,
    drain,
    duels,
    nullifying,
    powers,
    reflection,
    settling,
    short_lines,
    steps,
    turns,
    weapons,
)
from rollbook_domain.packs.psychic.aggregates import ARMIES, BATTLE, LAST_LINE_UP, POWERS, RESULT
from rollbook_domain.packs.psychic.armies import (
    ArmyRemoved,
    ArmySaved,
    DefineArmy,
    RemoveArmy,
    SaveArmy,
)
from rollbook_domain.packs.psychic.battles import BattleEnded, BattleSetUp, EndBattle, SetUpBattle
from rollbook_domain.packs.psychic.bidding import Bid, BidSealed, BidShown
from rollbook_domain.packs.psychic.casting import CastPower, PowerCast, PowerThwarted, Thwart
from rollbook_domain.packs.psychic.casualties import (
    ContestCalledOff,
    EditUnit,
    RemoveUnit,
    UnitEdited,
)
from rollbook_domain.packs.psychic.constants import ConstantPowerLapsed
from rollbook_domain.packs.psychic.daemons import DaemonicAttack, DaemonicAttackPlayed, DaemonStruck
from rollbook_domain.packs.psychic.dealing import (
    DealWarpCards,
    HandDealt,
    PsykerDazed,
    WarpCardsDealt,
)
from rollbook_domain.packs.psychic.deploying_armies import DeployArmy, Rematch
from rollbook_domain.packs.psychic.deployment import (
    ArmyDeployed,
    DeploymentFinished,
    DeployUnit,
    FinishDeploying,
    MoveUnit,
    MoveUnits,
    UnitsDeployed,
    UnitsMoved,
)
from rollbook_domain.packs.psychic.destroying import (
    DestroyPower,
    DestroyPowerPlayed,
    DestructionSettled,
)
from rollbook_domain.packs.psychic.drain import EnergyDrain, EnergyDrained
from rollbook_domain.packs.psychic.duels import DuelDeclared, DuelSettled, PsychicDuel
from rollbook_domain.packs.psychic.lookups import list_armies, list_powers, list_sides, list_units
from rollbook_domain.packs.psychic.nullifying import (
    ConstantPowerEnded,
    DispelSettled,
    EndConstantPower,
    Nullify,
    NullifyPlayed,
)
from rollbook_domain.packs.psychic.powers import (
    DefinePower,
    EditPower,
    PowerDefined,
    PowerEdited,
    PowerRemoved,
    RemovePower,
)
from rollbook_domain.packs.psychic.prospects import prospect
from rollbook_domain.packs.psychic.reflection import Reflect, ReflectionPlayed
from rollbook_domain.packs.psychic.settling import ConstantPowerRaised, PowerSettled, UnitRemoved
from rollbook_domain.packs.psychic.steps import StepReached
from rollbook_domain.packs.psychic.turns import BattleTurnEnded, EndTurn, Pass, SidePassed
from rollbook_domain.packs.psychic.weapons import (
    CloseCombat,
    CloseCombatFought,
    ForceStored,
    StoreForce,
)

__all__ = [
    "PSYCHIC",
    "ArmyDeployed",
    "ArmyRemoved",
    "ArmySaved",
    "BattleEnded",
    "BattleSetUp",
    "BattleTurnEnded",
    "Bid",
    "BidSealed",
    "BidShown",
    "CastPower",
    "CloseCombat",
    "CloseCombatFought",
    "ConstantPowerEnded",
    "ConstantPowerLapsed",
    "ConstantPowerRaised",
    "ContestCalledOff",
    "DaemonStruck",
    "DaemonicAttack",
    "DaemonicAttackPlayed",
    "DealWarpCards",
    "DefineArmy",
    "DefinePower",
    "DeployArmy",
    "DeployUnit",
    "DeploymentFinished",
    "DestroyPower",
    "DestroyPowerPlayed",
    "DestructionSettled",
    "DispelSettled",
    "DuelDeclared",
    "DuelSettled",
    "EditPower",
    "EditUnit",
    "EndBattle",
    "EndConstantPower",
    "EndTurn",
    "EnergyDrain",
    "EnergyDrained",
    "FinishDeploying",
    "ForceStored",
    "HandDealt",
    "MoveUnit",
    "MoveUnits",
    "Nullify",
    "NullifyPlayed",
    "Pass",
    "PowerCast",
    "PowerDefined",
    "PowerEdited",
    "PowerRemoved",
    "PowerSettled",
    "PowerThwarted",
    "PsychicDuel",
    "PsykerDazed",
    "Reflect",
    "ReflectionPlayed",
    "Rematch",
    "RemoveArmy",
    "RemovePower",
    "RemoveUnit",
    "SaveArmy",
    "SetUpBattle",
    "SidePassed",
    "StepReached",
    "StoreForce",
    "Thwart",
    "UnitEdited",
    "UnitRemoved",
    "UnitsDeployed",
    "UnitsMoved",
    "WarpCardsDealt",
]

PSYCHIC = Pack(
    "psychic",
    api=1,
    built_in=True,
    title="The psychic phase",
    description="A wargame's duel of psykers: two sides, a map, and hands of warp cards.",
    prospect=prospect,
    aggregates=[POWERS, ARMIES, BATTLE, RESULT, LAST_LINE_UP],
    kinds={"power": list_powers, "unit": list_units, "side": list_sides, "army": list_armies},
    modules=[
        *(powers, battles, deployment, casualties, dealing, steps, turns),
        *(casting, settling, constants, nullifying, reflection, daemons),
        *(duels, destroying, bidding, drain, weapons, armies, deploying_armies),
    ],
    wordings=short_lines.WORDINGS,
)
