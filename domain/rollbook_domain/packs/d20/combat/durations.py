"""How long a condition lasts in a fight: until the place where it began comes round again."""

from collections.abc import Container, Iterator

from rollbook_domain.pack import Game, Play, reaction, spelled
from rollbook_domain.packs.characters.aggregates import CLOCK, SHEETS
from rollbook_domain.packs.characters.conditions import (
    ConditionCleared,
    ConditionSet,
    ConditionTimed,
    FearFaced,
)
from rollbook_domain.packs.characters.effect import AFRAID
from rollbook_domain.packs.characters.state import Character, Turn
from rollbook_domain.packs.d20.combat.aggregates import ENCOUNTER
from rollbook_domain.packs.d20.combat.audiences import in_sight
from rollbook_domain.packs.d20.combat.state import due_by


def _timed(play: Play) -> Iterator[tuple[Character, str, Turn]]:
    for sheet in play.read(SHEETS).values():
        for condition, turn in sheet.condition_turns.items():
            yield sheet, condition, turn


def _in_sight(play: Play, characters: list[str]) -> str | None:
    """The first that the table knows of. Only such a one can be named on a sheet."""
    sheets = play.read(SHEETS)
    return next((each for each in characters if each in sheets and not sheets[each].hidden), None)


def _time(play: Play, bearer: Character, condition: str, turn: Turn) -> None:
    name = play.read(SHEETS)[turn.character].name if turn.character else None
    timed = ConditionTimed(bearer.id, bearer.name, condition, turn, name)
    play.record_aside(timed, bearer.known_to)


@reaction(ConditionSet, FearFaced)
def time_by_the_turn(play: Play, events: list[ConditionSet | FearFaced], before: Game) -> None:
    fight = play.read(ENCOUNTER)
    if fight is None or fight.waiting or (first := _in_sight(play, fight.ids)) is None:
        return
    turn = Turn(_in_sight(play, fight.ids[fight.at :]), fight.action)
    # The round's first turn comes with the clock, which ends the condition by itself.
    if turn == Turn(first):
        return
    for event in events:
        if event.until is not None and (bearer := play.read(SHEETS).get(event.character)):
            condition = event.condition if isinstance(event, ConditionSet) else AFRAID
            _time(play, bearer, spelled(condition, bearer.conditions), turn)


def hand_on_timings(play: Play, order: list[str], staying: Container[str]) -> None:
    """The place of one who leaves the order, or goes out of sight, falls to whoever comes after."""
    sheets = play.read(SHEETS)
    for bearer, condition, turn in _timed(play):
        holder = turn.character or ""
        leaves = holder in order and holder not in staying
        if leaves or (holder in sheets and sheets[holder].hidden):
            later = order[order.index(holder) :] if holder in order else []
            heir = _in_sight(play, [each for each in later if each in staying])
            _time(play, bearer, condition, Turn(heir, turn.action))


def end_what_is_due(play: Play) -> None:
    """Ends each condition whose time is up and whose turn has come."""
    clock, sheets = play.read(CLOCK), play.read(SHEETS).values()
    bearers = [each for each in sheets if each.condition_turns and due_by(None, each, clock)]
    fight = in_sight(play.game) if bearers else None
    for bearer in bearers:
        for condition in due_by(fight, bearer, clock):
            play.record_aside(ConditionCleared(bearer.id, bearer.name, condition), bearer.known_to)
