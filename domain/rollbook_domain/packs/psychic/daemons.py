"""Daemonic Attack (W17)."""

from rollbook_domain.pack import Play, Roll, SideId, side_name
from rollbook_domain.packs.psychic.battle_rolls import D6
from rollbook_domain.packs.psychic.commands import BattleCommand
from rollbook_domain.packs.psychic.events import BattleEvent, CardsPlayed
from rollbook_domain.packs.psychic.lookups import act_for, held
from rollbook_domain.packs.psychic.settling import remove, settle
from rollbook_domain.packs.psychic.state import DaemonicResult
from rollbook_domain.packs.psychic.steps import cast_to_answer, hand_over

_TOLD: dict[DaemonicResult, str] = {
    "nothing": "The daemon misses {}, and the cast goes on.",
    "power_fails": "The daemon breaks {}’s concentration.",
    "caster_removed": "The daemon drags {} into the warp.",
}


class DaemonicAttackPlayed(CardsPlayed, frozen=True):
    """A side sets a daemon on the caster."""

    psyker: str
    psyker_name: str

    def text(self) -> str:
        return f"Side {side_name(self.side)} plays Daemonic Attack on {self.psyker_name}."


class DaemonStruck(BattleEvent, frozen=True):
    """The row of the battle's daemonic table that was rolled."""

    result: DaemonicResult
    psyker: str
    psyker_name: str

    def text(self) -> str:
        return _TOLD[self.result].format(self.psyker_name)


class DaemonicAttack(BattleCommand, frozen=True):
    """Plays Daemonic Attack in the thwart step: a d6 on the battle's table. After `nothing` the
    side still thwarts or passes. A preview gives the odds of each result."""

    steps = ("thwart",)
    in_turn = True
    card = "daemonic_attack"

    side: SideId

    def decide(self, play: Play) -> None:
        self.foresee(play)

    def foresee(self, play: Play) -> DaemonicResult:
        battle = act_for(play, self.side)
        cast = cast_to_answer(battle, self.side, "thwart", "play Daemonic Attack")
        cards, caster = held(battle, self.side, "daemonic_attack"), battle.units[cast.psyker]
        play.record(DaemonicAttackPlayed(self.side, cards, caster.id, caster.name))
        who, purpose = f"Side {side_name(self.side)}", "on the daemonic table"
        row = play.roll(Roll(D6, "daemonic_attack", who, purpose, total_matters=True)).total
        result = battle.settings.daemonic_table[row - 1]
        play.record(DaemonStruck(result, caster.id, caster.name))
        if result != "nothing":
            settle(play, cast, "failure")
            if result == "caster_removed":
                remove(play, caster)
            hand_over(play, "act", after=cast.side)
        return result
