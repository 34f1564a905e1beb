"""The events that each earlier release had. It cannot read a log that holds any other, so it has
written nothing after one, and its rules excuse nothing from there on."""

from rollbook_domain.kernel.model.mends import Release

_FIRST = """
AttackCancelled Attacked BattleEnded BattleSetUp BattleTurnEnded BidSealed BidShown BlowKept
BookmarkSet CardsDrawn CharacterConcealed CharacterCreated CharacterRetired CharacterRevealed
CharacterSeen Checked CloseCombatFought ComaEnded CommandDropped CommandGiven CommandRetold
ConditionCleared ConditionSet ConstantPowerEnded ConstantPowerRaised ContestCalledOff Corrected
DaemonStruck DaemonicAttackPlayed DamageWorkedOut Damaged DealOpened Defended DestroyPowerPlayed
DestructionSettled DiceRolled DiceUsed DispelSettled DisputeOpened DisputeRuled DuelDeclared
DuelSettled EnergyDrained FearFaced ForceStored HandDealt HandedOver Healed Intervened KnockedOut
MemberJoined MemberRemoved NoteAdded NullifyPlayed OpenHitsSet OptionsSet OrderSet Overridden
PowerCast PowerDefined PowerEdited PowerPointsAdjusted PowerPointsSpent PowerSettled PowerThwarted
PsykerDazed Redone ReflectionPlayed RollsRevealed RollsSetAside SeedKept SeedsCommitted
SessionForked SessionStarted SheetEdited SheetShown SideAssigned SidePassed SpellCast SpellDefined
StepReached TimePassed TimePassedUnseen TokenIssued TurnBegan Undone UnitEdited UnitRemoved
UnitsDeployed UnitsMoved WarpCardsDealt
"""

# Oldest first.
EVENTS_OF: dict[Release, frozenset[str]] = {"0.1.0": frozenset(_FIRST.split())}
