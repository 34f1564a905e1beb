"""Bids: open in a duel, and sealed for Destroy Power (W12, W15)."""

from msgspec.structs import replace

from rollbook_domain.pack import Audience, Play, SideId, State, gm_and, side_name
from rollbook_domain.packs.psychic.aggregates import POWERS
from rollbook_domain.packs.psychic.battle_rolls import (
    Contender,
    ContestOutcome,
    force_bonus,
    roll_off,
)
from rollbook_domain.packs.psychic.cards import Force, cost, told_force
from rollbook_domain.packs.psychic.commands import BattleCommand
from rollbook_domain.packs.psychic.destroying import settle_destruction
from rollbook_domain.packs.psychic.duels import settle_duel
from rollbook_domain.packs.psychic.events import CardsPlayed, SealedBattleEvent
from rollbook_domain.packs.psychic.lookups import act_for, battle_of, held_force
from rollbook_domain.packs.psychic.state import Battle, Contest
from rollbook_domain.packs.psychic.steps import StepReached, check_answer, hand_over


class BidSealed(SealedBattleEvent, frozen=True):
    """A secret bid. Its cards stay in the hand until both are in, or their number would show."""

    side: str
    force: Force

    def audience(self, state: State) -> Audience:
        return gm_and(state.table.players_of(self.side))

    def change(self, battle: Battle) -> Battle:
        if battle.contest is None:
            return battle
        bids = {**battle.contest.bids, self.side: self.force}
        return replace(battle, contest=replace(battle.contest, bids=bids))

    def text(self) -> str:
        return f"Side {side_name(self.side)} bids {told_force(self.force)} in secret."


class BidShown(CardsPlayed, frozen=True):
    """A bid is laid on the table, and its cards are spent."""

    force: Force

    def text(self) -> str:
        return f"Side {side_name(self.side)} bids {told_force(self.force)}."


class Bid(BattleCommand, frozen=True):
    """Bids a number of force cards, or "ultimate": openly in answer to a duel, and in secret after
    Destroy Power, where the two sides bid in either order. The last bid rolls the dice, and its
    outcome is that of the challenger or the destroyer. A preview counts a bid that its asker
    cannot know as 0."""

    steps = ("bid",)
    in_turn = True

    side: SideId
    force: Force = 0

    def decide(self, play: Play) -> None:
        battle = act_for(play, self.side)
        check_answer(battle, self.side, "bid", "bid")
        held_force(battle, self.side, self.force)
        contest = battle.contest
        assert contest is not None
        bids = {**contest.bids, self.side: self.force}
        challenger, opponent = battle.units[contest.challenger], battle.units[contest.opponent]
        if contest.power is None:
            _show(play, self.side, self.force)
            settle_duel(play, challenger, opponent, _roll(play, contest, bids, "in the duel"))
            hand_over(play, "act", after=challenger.side)
            return
        play.record(BidSealed(self.side, self.force))
        if len(battle.waiting_for) > 1:
            play.record(StepReached("bid", (battle.enemy_of(self.side),)))
            return
        if not play.is_gm:
            play.assume()
        for side in (challenger.side, opponent.side):
            _show(play, side, bids[side])
        outcome = _roll(play, contest, bids, f"over {play.read(POWERS)[contest.power].name}")
        settle_destruction(play, opponent, contest.power, outcome)
        hand_over(play, "act", after=opponent.side)

    def foresee(self, play: Play) -> None:
        self.decide(play)
        battle = battle_of(play)
        if (contest := battle.contest) and contest.power:
            play.assume()
            bids = dict.fromkeys(battle.sides, 0) | contest.bids
            outcome = _roll(play, contest, bids, "over the power")
            settle_destruction(play, battle.units[contest.opponent], contest.power, outcome)


def _show(play: Play, side: str, force: Force) -> None:
    card, count = cost(force)
    play.record(BidShown(side, (card,) * count, force))


def _roll(play: Play, contest: Contest, bids: dict[str, Force], purpose: str) -> ContestOutcome:
    units = [battle_of(play).units[unit] for unit in (contest.challenger, contest.opponent)]
    first, second = [Contender(unit, force_bonus(bids[unit.side])) for unit in units]
    return roll_off(play, contest.card, purpose, first, second)
