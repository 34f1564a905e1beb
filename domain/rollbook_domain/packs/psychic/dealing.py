"""The deal that opens a turn (W2, W3, W13)."""

from itertools import cycle, islice

from msgspec.structs import replace

from rollbook_domain.pack import (
    ENTERED_DICE,
    GM_ONLY,
    Forbidden,
    Hand,
    Play,
    Refusal,
    Roll,
    SideId,
    counted,
    entered_cards,
    parse,
    side_name,
)
from rollbook_domain.packs.psychic.battle_rolls import D6, four_up
from rollbook_domain.packs.psychic.cards import Card, card_name
from rollbook_domain.packs.psychic.commands import BattleCommand
from rollbook_domain.packs.psychic.events import BattleEvent, SealedBattleEvent
from rollbook_domain.packs.psychic.lookups import battle_of, check_side
from rollbook_domain.packs.psychic.state import Battle, awaited, sides_of
from rollbook_domain.packs.psychic.steps import StepReached, wrong_step


class HandDealt(Hand, SealedBattleEvent, frozen=True):
    """One side's new cards. Only that side and the GM read it, until the turn ends."""

    def change(self, battle: Battle) -> Battle:
        return battle.with_side(self.side, hand=battle.sides[self.side].hand + self.cards)

    def text(self) -> str:
        cards = ", ".join([card_name(card) for card in self.cards])
        return f"Side {side_name(self.side)} is dealt {cards or 'nothing'}."


class WarpCardsDealt(BattleEvent, frozen=True):
    """A turn begins. `dealt` is how many cards each side got."""

    turn: int
    initiative: str
    dealt: dict[str, int]

    def change(self, battle: Battle) -> Battle:
        battle = battle.joined()
        for side, count in self.dealt.items():
            battle = battle.with_side(side, hand_size=battle.sides[side].hand_size + count)
        return replace(battle, turn=self.turn, initiative=self.initiative, deploying=())

    def text(self) -> str:
        other = next((side for side in self.dealt if side != self.initiative), "")
        return (
            f"Turn {self.turn}: side {side_name(self.initiative)} has the initiative and gets "
            f"{counted(self.dealt.get(self.initiative, 0), 'card', 'no')}; "
            f"side {side_name(other)} gets {counted(self.dealt.get(other, 0), 'card', 'no')}."
        )


class PsykerDazed(BattleEvent, frozen=True):
    """A psyked-out psyker has failed its roll, and can only react this turn."""

    psyker: str
    psyker_name: str

    def change(self, battle: Battle) -> Battle:
        return replace(battle, dazed=(*battle.dazed, self.psyker))

    def text(self) -> str:
        return f"{self.psyker_name} is psyked out, and can only react this turn."


class DealWarpCards(BattleCommand, frozen=True):
    """Starts a turn: rolls for initiative and warp energy, and deals. Either side may, unless the
    other is still deploying. Only the GM may name who has the `initiative`, or give `cards`
    from a real deck in dealing order."""

    shown_with_rolls = ("initiative",)
    steps = ("idle",)

    initiative: SideId | None = None
    cards: tuple[Card, ...] | None = None

    def decide(self, play: Play) -> None:
        battle = self._check(play)
        deck = battle.deck()
        first = self.initiative or _roll_for_initiative(play, battle)
        warp = Roll(parse(battle.settings.warp_dice), "warp", play.actor.name, "for warp energy")
        energy = min(play.roll(warp).total, len(deck))
        dazed = [
            unit
            for unit in battle.units.values()
            if unit.psyked_out and unit.alive and unit.powers
            if not four_up(play, unit, "psyked_out", "to act while psyked out")
        ]
        to = list(islice(cycle([first, battle.enemy_of(first)]), energy))
        cards = play.draw(deck, to, self.cards)
        for side in battle.sides:
            share = [card for card, owner in zip(cards, to, strict=True) if owner == side]
            play.record(HandDealt(side, tuple(share)))
        dealt = {side: to.count(side) for side in battle.sides}
        play.record(WarpCardsDealt(battle.turn + 1, first, dealt))
        for unit in dazed:
            play.record(PsykerDazed(unit.id, unit.name))
        play.record(StepReached("dispel" if battle.constants else "act", (first,)))

    def foresee(self, play: Play) -> None:
        """A deal has no outcome, so there is no call to follow every psyked-out roll."""
        self._check(play)

    def warning(self, play: Play) -> str | None:
        battle, table = battle_of(play), play.state.table
        fielded = {unit.side for unit in battle.units.values()}
        for side in battle.sides:
            players = table.players_of(side)
            if side not in fielded:
                return f"Side {side_name(side)} has deployed no units yet."
            if side in battle.deploying and players and play.actor.id not in players:
                return f"Side {side_name(side)} has not finished deploying."
        return None

    def _check(self, play: Play) -> Battle:
        if not play.is_gm and (self.initiative is not None or self.cards is not None):
            raise play.state.table.only_the_gm("give `initiative` or `cards`")
        battle = battle_of(play)
        if not (play.is_gm or sides_of(battle, play.actor)):
            raise Forbidden("not_yours", "You play neither side. Ask their players or the GM.")
        if self.cards is not None:
            _permit_real_cards(play)
        if battle.step != "idle":
            raise wrong_step(battle, "deal")
        # In a correction, the dealer may since have changed sides.
        for side in () if play.retelling else awaited(battle, play.actor):
            raise Refusal("still_deploying", f"Side {side_name(side)} has not finished deploying.")
        play.require_seats_taken()
        if self.initiative is not None:
            check_side(battle, self.initiative)
        if self.cards is not None and play.dice_are_seeded:
            _check_enough_for_any_roll(battle, self.cards)
        return battle


def _permit_real_cards(play: Play) -> None:
    if play.option(ENTERED_DICE) == "never" and not play.retelling:
        raise Forbidden(
            "entered_dice_forbidden", "This table's `entered_dice` is 'never'. Leave out `cards`."
        )
    play.conceal(GM_ONLY)


def _check_enough_for_any_roll(battle: Battle, cards: tuple[Card, ...]) -> None:
    """A refusal after the server's roll would tell what it had rolled."""
    deck = battle.deck()
    most = min(parse(battle.settings.warp_dice).high, len(deck))
    if len(cards) < most:
        raise Refusal(
            "too_few_cards",
            f"Give the warp roll in `dice`, or else {most} `cards`, enough for any roll.",
        )
    entered_cards(deck, most, cards)


def _roll_for_initiative(play: Play, battle: Battle) -> str:
    while True:
        totals = {
            play.roll(
                Roll(D6, "warp_initiative", f"Side {side_name(side)}", "for initiative")
            ).total: side
            for side in battle.sides
        }
        if len(totals) > 1:
            return totals[max(totals)]
