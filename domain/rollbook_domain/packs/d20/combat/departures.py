"""The fight goes on when someone leaves it, or when who knows of whom has changed."""

from collections.abc import Container

from msgspec.structs import replace

from rollbook_domain.pack import Game, GameEvent, Play, reaction
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.secrecy import WHO_KNOWS
from rollbook_domain.packs.d20.combat.aggregates import ENCOUNTER, OPEN_HITS
from rollbook_domain.packs.d20.combat.audiences import OrderNews, set_open_hits, set_order
from rollbook_domain.packs.d20.combat.durations import end_what_is_due, hand_on_timings
from rollbook_domain.packs.d20.combat.order import (
    from_the_top,
    leader,
    next_in_round,
    noting,
    pacers,
)
from rollbook_domain.packs.d20.combat.state import Encounter
from rollbook_domain.packs.d20.combat.turns import passed_on


def go_on_with(
    play: Play,
    before: Game,
    fight: Encounter,
    staying: Container[str],
    if_nobody: OrderNews = "changed",
) -> None:
    """States the order as it is with only those `staying`."""
    left = fight.among(staying, pass_on=True)
    hand_on_timings(play, fight.ids if left else [], staying)
    set_order(play, before, left and _settled(play, fight, left), "changed", if_nobody)
    end_what_is_due(play)


def _settled(play: Play, fight: Encounter, left: Encounter) -> Encounter:
    """The turn of one who has left, or is out of sight, passes on as NextTurn would pass it."""
    if fight.waiting:
        return replace(from_the_top(play, left.order, fight.round), waiting=True)
    paced, sheets = pacers(play.game, left.ids), play.read(SHEETS)
    if fight.turn in paced:
        return left
    if sheets[paced[0]].hidden:
        # To the table the fight is over, so the clock must not move.
        turn = next_in_round(play, fight, paced) or (leader(play, fight, paced), 1)
        after = fight.turning(fight.round, *turn)
    else:
        after = passed_on(play, fight, paced)
    # From just before the turn, since one who has only gone out of sight still has it.
    since = fight.round, fight.action, fight.at - 1
    after = noting(play, after, since, {*left.ids} - {*paced}, fight.unseen)
    return after.among({*left.ids}) or left


@reaction(*WHO_KNOWS)
def restate_fight(play: Play, _: list[GameEvent], before: Game) -> None:
    """Follows a change in who is there, or in who knows of whom."""
    there = play.read(SHEETS)
    if fight := before.read(ENCOUNTER):
        go_on_with(play, before, fight, there)
    else:
        hand_on_timings(play, [], there)
    if hits := before.read(OPEN_HITS):
        left = [hit for hit in hits if hit.attacker in there and hit.target in there]
        set_open_hits(play, before, tuple(left))
