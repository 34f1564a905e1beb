"""The import paths of earlier releases, which keep working. Rollbook itself uses none of them."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each old module: the one that it became, and then "module: names" for what went elsewhere.
# `released` holds the old form of whatever now takes other arguments.
MOVED: dict[str, tuple[str, ...]] = {
    "actions": ("kernel.model.actions",),
    "arguments": ("kernel.deciding.arguments",),
    "audience": ("kernel.model.audience",),
    "catalog": ("kernel.deciding.catalog", "released: COMMANDS EVENTS SENDABLE"),
    "characters": ("packs.characters",),
    "characters.amounts": ("packs.characters.amounts",),
    "characters.attributes": ("packs.characters.attributes",),
    "characters.clock": ("packs.characters.clock",),
    "characters.conditions": (
        "packs.characters.conditions",
        "released: with_condition without_conditions",
    ),
    "characters.creation": ("packs.characters.creation",),
    "characters.editing": ("packs.characters.editing", "packs.characters.edits: Edit SheetEdited"),
    "characters.health": ("packs.characters.health",),
    "characters.kit": ("packs.characters.kit",),
    "characters.secrecy": ("packs.characters.secrecy",),
    "characters.sheet_events": ("packs.characters.sheet_events", "released: changed with_sheet"),
    "characters.state": ("packs.characters.state",),
    "characters.targets": ("packs.characters.targets", "kernel.model.limits: check_repeats"),
    "characters.view": ("packs.characters.view", "released: character_actions characters_as_known"),
    "characters.wording": ("packs.characters.wording",),
    "checks": ("packs.d20.checks",),
    "checks.attempt": ("packs.d20.checks.attempt",),
    "checks.coma": ("packs.d20.checks.coma", "packs.characters.health: ComaEnded"),
    "checks.contests": ("packs.d20.checks.contests",),
    "checks.fear": ("packs.d20.checks.fear", "packs.characters.conditions: FearFaced"),
    "checks.roll_check": ("packs.d20.checks.roll_check",),
    "checks.rolls": ("packs.d20.checks.rolls",),
    "combat": ("packs.d20.combat",),
    "combat.attack": ("packs.d20.combat.attack",),
    "combat.blows": ("packs.d20.combat.blows",),
    "combat.defence": ("packs.d20.combat.defence",),
    "combat.initiative": ("packs.d20.combat.initiative",),
    "combat.restating": ("packs.d20.combat.audiences", "released: restate_fight"),
    "combat.state": ("packs.d20.combat.state",),
    "combat.turns": ("packs.d20.combat.turns",),
    "combat.view": (
        "packs.d20.combat.view",
        "released: attacks_view defence_moves encounter_view",
        "packs.d20.combat.aggregates: known_attacks known_encounter",
    ),
    "commands": ("kernel.deciding.commands", "released: COMMANDS"),
    "dice": ("kernel.dice",),
    "dice.counting": ("kernel.dice.counting",),
    "dice.deal": ("kernel.dice.deal",),
    "dice.expression": ("kernel.dice.expression",),
    "dice.forecast": ("kernel.dice.forecast",),
    "dice.mistakes": ("kernel.dice.mistakes",),
    "dice.notation": ("kernel.dice.notation",),
    "dice.odds": ("kernel.dice.odds",),
    "dice.pools": ("kernel.dice.pools",),
    "dice.proof": ("kernel.dice.proof",),
    "dice.reveal": ("kernel.history.reveal",),
    "dice.roll": ("kernel.dice.roll",),
    "dice.roll_dice": ("kernel.table.roll_dice",),
    "dice.rolling": ("kernel.dice.rolling",),
    "dice.showing": ("kernel.dice.showing",),
    "dice.sources": ("kernel.dice.sources",),
    "dice.working": ("kernel.dice.working",),
    "envelope": (
        "kernel.deciding.envelope",
        "released: check_text read_command read_order server_order",
    ),
    "errors": ("kernel.model.errors",),
    "events": ("kernel.model.events", "released: EVENTS"),
    "game": (
        "kernel.model.game",
        "released: Game Options",
        "packs.magic.power_points: KnockoutDice",
        "packs.d20.options: ComaRolls RollUnder",
    ),
    "history": ("kernel.history",),
    "history.correction": (
        "kernel.history.correction",
        "kernel.history.retelling: Dropped Rehearsal rehearse",
    ),
    "history.fold": ("kernel.history.fold",),
    "history.ranges": ("kernel.model.ranges",),
    "history.reuse": ("kernel.history.reuse",),
    "history.script": ("kernel.history.script",),
    "history.undo": ("kernel.history.undo",),
    "history.witnesses": ("kernel.history.exposure",),
    "limits": ("kernel.model.limits",),
    "magic": ("packs.magic",),
    "magic.casting": ("packs.magic.casting", "packs.characters.power_points: PowerPointsSpent"),
    "magic.power_points": (
        "packs.magic.power_points",
        "packs.characters.power_points: KnockedOut PowerPointsAdjusted",
    ),
    "magic.spells": ("packs.magic.spells",),
    "magic.state": ("packs.magic.state",),
    "past": ("kernel.model.past",),
    "patches": ("kernel.model.patches",),
    "play": ("kernel.deciding.play", "released: Play", "kernel.deciding.record: Intervention"),
    "preview": ("kernel.preview",),
    "psychic": ("packs.psychic",),
    "psychic.bases": (
        "packs.psychic.events",
        "packs.psychic.commands: BattleCommand",
        "packs.psychic.state: QUIET sides_of",
    ),
    "psychic.battles": ("packs.psychic.battles",),
    "psychic.bidding": ("packs.psychic.bidding",),
    "psychic.cards": ("packs.psychic.cards", "released: counted"),
    "psychic.casting": ("packs.psychic.casting",),
    "psychic.casualties": ("packs.psychic.casualties",),
    "psychic.daemons": ("packs.psychic.daemons",),
    "psychic.dealing": ("packs.psychic.dealing",),
    "psychic.deployment": ("packs.psychic.deployment", "packs.psychic.ranks: RANK"),
    "psychic.destroying": ("packs.psychic.destroying",),
    "psychic.drain": ("packs.psychic.drain",),
    "psychic.duels": ("packs.psychic.duels",),
    "psychic.faults": ("packs.psychic.legality", "released: Fault forbid"),
    "psychic.ground": ("packs.psychic.ground",),
    "psychic.lookups": ("packs.psychic.lookups",),
    "psychic.moves": ("packs.psychic.moves", "released: battle_moves"),
    "psychic.nullifying": ("packs.psychic.nullifying",),
    "psychic.powers": ("packs.psychic.powers",),
    "psychic.reflection": ("packs.psychic.reflection",),
    "psychic.rolls": ("packs.psychic.rolls",),
    "psychic.settling": ("packs.psychic.settling",),
    "psychic.state": ("packs.psychic.state",),
    "psychic.steps": ("packs.psychic.steps",),
    "psychic.turns": ("packs.psychic.turns", "packs.psychic.state: turn_under_way"),
    "psychic.view": ("packs.psychic.view", "released: battle_as_known battle_moves battle_view"),
    "psychic.weapons": ("packs.psychic.weapons",),
    "referee": ("kernel.referee",),
    "state": ("kernel.model.state", "released: State"),
    "table": ("kernel.table",),
    "table.disputes": ("kernel.table.disputes",),
    "table.members": ("kernel.table.members",),
    "table.notes": ("kernel.table.notes", "kernel.model.past: check_position"),
    "table.options": ("kernel.table.options", "released: OptionsSet SetOptions"),
    "table.override": ("kernel.table.override",),
    "table.record": ("kernel.deciding.record",),
    "table.roster": ("packs.characters.roster",),
    "table.session": ("kernel.table.session", "released: SessionStarted StartSession"),
    "table.state": ("kernel.model.table",),
    "values": (
        "kernel.model.values",
        "packs.characters.state: CharacterId",
        "packs.magic.state: SpellId",
        "packs.psychic.state: PowerId UnitId",
    ),
    "views": ("kernel.views", "released: Change View as_known"),
}

_ROOT = "rollbook_domain."


class _OldPaths(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        old = name.removeprefix(_ROOT)
        if old == name or old not in MOVED:
            return None
        return ModuleSpec(name, self, is_package=any(each.startswith(f"{old}.") for each in MOVED))

    def exec_module(self, module: ModuleType) -> None:
        became, *elsewhere = MOVED[module.__name__.removeprefix(_ROOT)]
        for name, value in vars(import_module(_ROOT + became)).items():
            # A submodule is left to be imported by its own old path.
            if not (name.startswith("_") or isinstance(value, ModuleType)):
                setattr(module, name, value)
        for each in elsewhere:
            home, _, names = each.partition(": ")
            for name in names.split():
                setattr(module, name, getattr(import_module(_ROOT + home), name))


def keep_old_paths() -> None:
    sys.meta_path.insert(0, _OldPaths())
