"""Force weapons and close combat (W19, W20)."""

from typing import Literal

from msgspec.structs import replace

from rollbook_domain.pack import Game, Member, Play, Positive, Refusal, side_name
from rollbook_domain.packs.psychic import legality
from rollbook_domain.packs.psychic.aggregates import BATTLE
from rollbook_domain.packs.psychic.battle_rolls import Contender, ContestOutcome, bonus, roll_off
from rollbook_domain.packs.psychic.cards import Force, told_force
from rollbook_domain.packs.psychic.casualties import take_out
from rollbook_domain.packs.psychic.commands import BattleCommand
from rollbook_domain.packs.psychic.events import BattleEvent, CardsPlayed
from rollbook_domain.packs.psychic.lookups import act_with, held_force, living, unit_named
from rollbook_domain.packs.psychic.state import QUIET, Battle, Unit, UnitId
from rollbook_domain.packs.psychic.steps import require_move, require_step


class ForceStored(CardsPlayed, frozen=True):
    """Cards go from a hand into a force weapon, where everyone sees them."""

    psyker: str
    force: Force
    psyker_name: str

    def change(self, battle: Battle) -> Battle:
        return battle.with_unit(self.psyker, stored=battle.units[self.psyker].stored + self.cards)

    def text(self) -> str:
        return f"{self.psyker_name} stores {told_force(self.force)} in a force weapon."


class CloseCombatFought(BattleEvent, frozen=True):
    """`outcome` is the attacker's. The loser is removed by the next event."""

    attacker: str
    defender: str
    outcome: ContestOutcome
    attacker_name: str
    defender_name: str

    def change(self, battle: Battle) -> Battle:
        return replace(battle.joined(), attacked=(*battle.attacked, self.attacker))

    def text(self) -> str:
        how = {"success": "wins", "failure": "loses", "tie": "neither is harmed"}[self.outcome]
        return f"{self.attacker_name} attacks {self.defender_name} in close combat, and {how}."


class StoreForce(BattleCommand, frozen=True):
    """In the end step, stores force cards in a psyker's force weapon for +1 each in close combat,
    or "ultimate" alone for an extra d6."""

    steps = ("end",)
    in_turn = True

    psyker: UnitId
    force: Positive | Literal["ultimate"] = 1

    def decide(self, play: Play) -> None:
        battle, psyker = act_with(play, self.psyker)
        require_move(play, psyker.side, "end", "store force")
        legality.forbid(play, legality.cannot_store(battle, psyker, self.force))
        cards = held_force(battle, psyker.side, self.force)
        play.record(ForceStored(psyker.side, cards, psyker.id, self.force, psyker.name))


def _fighter(unit: Unit) -> Contender:
    modifiers = bonus("combat", unit.combat) + bonus("force weapon", unit.stored.count("force"))
    return Contender(unit, modifiers, "3d6" if "ultimate_force" in unit.stored else "2d6")


class CloseCombat(BattleCommand, frozen=True):
    """Two units roll 2d6 + combat + stored force, and the lower is removed. A unit attacks once a
    turn, and not during deployment or while a cast or a bid is open. The players judge contact."""

    steps = QUIET

    attacker: UnitId
    defender: UnitId

    def decide(self, play: Play) -> None:
        battle, attacker = act_with(play, self.attacker)
        defender = living(unit_named(play, self.defender))
        if defender is attacker:
            raise Refusal("not_an_enemy", f"{attacker.name} cannot fight itself. Name an enemy.")
        enemies = defender.side != attacker.side
        play.require(enemies, "not_an_enemy", f"{defender.name} is a friend. Name an enemy.")
        require_step(play, QUIET, "fight")
        # A correction leaves standing a fight that was legal when it was fought.
        for side in () if play.retelling else battle.deploying:
            play.require(
                False, "still_deploying", f"Side {side_name(side)} has not finished deploying."
            )
        legality.forbid(play, legality.cannot_attack(battle, attacker))
        fighters = (_fighter(attacker), _fighter(defender))
        outcome = roll_off(play, "close_combat", "in close combat", *fighters)
        names = (attacker.name, defender.name)
        play.record(CloseCombatFought(attacker.id, defender.id, outcome, *names))
        if outcome != "tie":
            take_out(play, defender if outcome == "success" else attacker)

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        battle = game.read(BATTLE)
        return battle is not None and not battle.deploying and super().offered(game, member)
