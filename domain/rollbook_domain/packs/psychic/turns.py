"""Passing, and the end of a turn (W4, W21)."""

from rollbook_domain.pack import Asking, EndsTurn, Game, Member, Play, SideId, side_name
from rollbook_domain.packs.psychic.aggregates import BATTLE
from rollbook_domain.packs.psychic.casting import Thwart
from rollbook_domain.packs.psychic.commands import BattleCommand
from rollbook_domain.packs.psychic.events import BattleEvent
from rollbook_domain.packs.psychic.lookups import act_for, battle_of
from rollbook_domain.packs.psychic.settling import land
from rollbook_domain.packs.psychic.state import QUIET, Battle, Side, turn_under_way
from rollbook_domain.packs.psychic.steps import (
    StepReached,
    cast_to_answer,
    check_answer,
    hand_over,
    require_move,
    require_step,
    wrong_step,
)


class SidePassed(BattleEvent, frozen=True):
    """A side lets its move go."""

    side: str

    def text(self) -> str:
        return f"Side {side_name(self.side)} passes."


class BattleTurnEnded(Asking, EndsTurn, BattleEvent, frozen=True):
    """Every card in a hand returns to the deck, but for those `kept` in plain sight."""

    kept: dict[str, tuple[str, ...]]

    def change(self, battle: Battle) -> Battle:
        kept = self.kept
        sides = {side: Side(len(kept[side]), kept[side], kept[side]) for side in battle.sides}
        return Battle(
            battle.settings,
            sides,
            battle.units,
            battle.constants,
            battle.turn,
            deploying=battle.deploying,
            fielded=battle.fielded,
            opening=battle.opening,
        )

    def shows(self) -> bool:
        return True

    def text(self) -> str:
        kept = [
            f" Side {side_name(side)} keeps Destroy Power."
            for side in sorted(self.kept)
            if self.kept[side]
        ]
        return f"The turn ends, and the cards go back to the deck.{''.join(kept)}"


def _end_turn(play: Play) -> None:
    sides = battle_of(play).sides
    kept = {key: ("destroy_power",) * sides[key].hand.count("destroy_power") for key in sides}
    play.record(BattleTurnEnded(kept))


class Pass(BattleCommand, frozen=True):
    """Lets a side's move go. Two passes in a row close the dispel step and the act step, and one
    from each side closes the turn. Against a cast, it declines to thwart or to counter."""

    steps = ("dispel", "act", "thwart", "counter", "end")
    in_turn = True
    reads_past = True

    side: SideId

    def decide(self, play: Play) -> None:
        battle = act_for(play, self.side)
        if battle.step == "thwart":
            Thwart(self.side).decide(play)
        elif battle.step == "counter":
            cast = cast_to_answer(battle, self.side, "counter", "pass")
            play.record(SidePassed(self.side))
            land(play, cast)
        elif battle.step == "end":
            self._leave_the_turn(play, battle)
        else:
            self._yield_the_move(play, battle)

    def foresee(self, play: Play) -> str | None:
        if battle_of(play).step == "thwart":
            return Thwart(self.side).foresee(play)
        return super().foresee(play)

    def _yield_the_move(self, play: Play, battle: Battle) -> None:
        require_move(play, self.side, battle.step, "pass")
        play.record(SidePassed(self.side))
        if not battle.passes:
            hand_over(play, battle.step, after=self.side, passes=1)
        elif battle.step == "dispel":
            assert battle.initiative is not None
            play.record(StepReached("act", (battle.initiative,)))
        else:
            play.record(StepReached("end", tuple(battle.sides)))

    def _leave_the_turn(self, play: Play, battle: Battle) -> None:
        check_answer(battle, self.side, "end", "pass")
        play.record(SidePassed(self.side))
        if battle.passes:
            _end_turn(play)
        else:
            hand_over(play, "end", after=self.side, passes=1)


class EndTurn(BattleCommand, frozen=True):
    """Ends the turn without waiting for passes, unless a cast or a bid is open."""

    gm_only = True
    housekeeping = "agreed"
    steps = QUIET
    reads_past = True

    def decide(self, play: Play) -> None:
        battle = battle_of(play)
        if not turn_under_way(battle):
            raise wrong_step(battle, "end the turn")
        require_step(play, QUIET, "end the turn")
        _end_turn(play)

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        battle = game.read(BATTLE)
        return bool(battle and turn_under_way(battle)) and super().offered(game, member)
