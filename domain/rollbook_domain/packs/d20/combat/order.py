"""Who is next (C5).

The turn goes round those in sight just as it would if nobody were hidden, so no player waits for a
foe that they do not know of. A hidden combatant's turn is noted as the table's turn passes it.
"""

from collections.abc import Container, Iterable, Sequence

from msgspec.structs import replace

from rollbook_domain.pack import Game, Play
from rollbook_domain.packs.characters.aggregates import CLOCK, SHEETS
from rollbook_domain.packs.characters.conditions import relieved
from rollbook_domain.packs.characters.rounds import GETS_A_TURN
from rollbook_domain.packs.d20.combat.state import Combatant, Encounter, UnseenTurn, due_by

# A round, an action and a place in the order. Later moments compare as greater.
Moment = tuple[int, int, int]


def moment_of(fight: Encounter) -> Moment:
    return fight.round, fight.action, fight.at


def top_of(round: int) -> Moment:
    """Just before its first turn."""
    return round, 1, -1


def pacers(game: Game, ids: Sequence[str]) -> list[str]:
    """Those whom the turn goes round. With nobody in sight they are the players', or else all."""
    sheets = [game.read(SHEETS)[each] for each in ids]
    seen = [each.id for each in sheets if not each.hidden]
    return seen or [each.id for each in sheets if each.owner] or [*ids]


def gets_a_turn(play: Play, character: str) -> bool:
    return play.supplied(GETS_A_TURN)(play.read(SHEETS)[character])


def _wakes_for(play: Play, fight: Encounter, character: str, action: int) -> bool:
    """Whether one who is helpless stops being so as that turn comes round, and so has it."""
    sheet = play.read(SHEETS)[character]
    if not sheet.helpless:
        return False
    due = due_by(fight.turning(fight.round, character, action), sheet, play.read(CLOCK))
    return play.supplied(GETS_A_TURN)(relieved(sheet, due))


def first_fit(play: Play, fight: Encounter, order: Iterable[str], action: int = 1) -> str | None:
    fit = (it for it in order if gets_a_turn(play, it) or _wakes_for(play, fight, it, action))
    return next(fit, None)


def leader(play: Play, fight: Encounter, order: Sequence[str]) -> str:
    """Who has a round's first turn. Rounds go on though nobody can act."""
    return first_fit(play, fight, order) or order[0]


def next_in_round(play: Play, fight: Encounter, among: Container[str]) -> tuple[str, int] | None:
    """Who is next of those who get a turn and have an action left, and which action that is."""
    sheets, ids = play.read(SHEETS), fight.ids
    for action, order in ((fight.action, ids[fight.at + 1 :]), (fight.action + 1, ids)):
        ready = [each for each in order if each in among and sheets[each].actions >= action]
        if turn := first_fit(play, fight, ready, action):
            return turn, action
    return None


def from_the_top(play: Play, order: tuple[Combatant, ...], round: int) -> Encounter:
    fight = Encounter(order, round, order[0].character)
    paced = pacers(play.game, fight.ids)
    fight = fight.turning(round, leader(play, fight, paced))
    return noting(play, fight, top_of(round), {*fight.ids} - {*paced})


def noting(
    play: Play,
    fight: Encounter,
    since: Moment,
    passed: Container[str],
    kept: Iterable[UnseenTurn] = (),
) -> Encounter:
    """Notes the first turn that each of those `passed` over has had `since` that moment. Anyone
    with a turn among those `kept` is still at that one."""
    places, now = {each: at for at, each in enumerate(fight.ids)}, moment_of(fight)
    due = {it.character: (it.round, it.action) for it in kept if it.character in places}
    round, action, at = since
    for character, place in places.items():
        if character in passed and gets_a_turn(play, character):
            its = action + (place <= at)
            turn = (round, its) if its <= play.read(SHEETS)[character].actions else (round + 1, 1)
            if (*turn, place) < now:
                due.setdefault(character, turn)
    earliest_first = sorted(due, key=lambda each: (due[each], places[each]))
    return replace(fight, unseen=tuple([UnseenTurn(each, *due[each]) for each in earliest_first]))
