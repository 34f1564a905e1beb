"""Real dice and cards that a command was given and does not need.

Entered faces that no fall of the dice could use are a slip, such as a 97 given as 9 and 7, and are
refused. That is judged before any seed is touched, on the game as its giver knows it, so a refusal
tells them nothing. Wherever it cannot be sure, the faces are accepted.
"""

from collections.abc import Callable, Iterable, Sequence
from math import inf

from msgspec.structs import replace

from rollbook_domain.kernel.corrections.commands import Correct, CorrectingCommand
from rollbook_domain.kernel.corrections.past_commands import CommandRetold, tellings_in
from rollbook_domain.kernel.decide.catalog import Catalog
from rollbook_domain.kernel.decide.command import Command, Play, draft_of, findings_of
from rollbook_domain.kernel.decide.submission import Submission
from rollbook_domain.kernel.dice.deal import CardsDrawn
from rollbook_domain.kernel.dice.expression import Dice
from rollbook_domain.kernel.dice.fate import as_entered, face_of
from rollbook_domain.kernel.dice.forecast import PathDice, Unforeseeable, every_path
from rollbook_domain.kernel.dice.sources import (
    AskingDice,
    BadFaces,
    DiceSource,
    NoMoreFaces,
    unused_faces,
)
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import EventLine
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.views.view import as_known, may_tell_a_secret

# Entries, added up over all the falls that are tried.
_MOST_WORK = 6_000


class _MayServe(Exception):
    """Some fall could use the faces, or there is no telling."""


def spare_faces_in(
    state: State, actor: Member, submission: Submission, begin: Callable[[State, DiceSource], Play]
) -> BadFaces | None:
    """The refusal, if one is due. `begin` starts the command on a state with some dice."""
    entered, command = submission.dice, submission.command
    if not entered:
        return None
    if command.scope != "game":
        # A correction sees to its own.
        corrects = isinstance(command, CorrectingCommand) and command.plan(begin(state, PathDice()))
        return None if corrects else _refusal(entered, [])
    known, work = replace(state, game=as_known(state, actor)), 0

    def given(dice: DiceSource) -> Play:
        nonlocal work
        play = begin(known, dice)
        play.give(command)
        work += len(draft_of(play).lines)
        if findings_of(play).assumed or may_tell_a_secret(play) or work > _MOST_WORK:
            raise _MayServe
        return play

    def fall(dice: PathDice) -> None:
        given(dice)
        unseen = not all(admits(roll.audience, actor) for roll in dice.rolls)
        pools = [pool for roll in dice.rolls for pool in roll.expression.pools]
        if unseen or dice.rolled_after_draw or _could_take(pools, entered, len(spare)):
            raise _MayServe

    asking = AskingDice(entered, actor)
    try:
        if not (spare := unused_faces(entered, draft_of(given(asking)).lines)):
            return None
        every_path(fall, actor, watching=True)
    except (_MayServe, NoMoreFaces, Unforeseeable, Refusal):
        return None
    return _refusal(entered, [sides for roll in asking.asked for sides in roll.sides])


def _could_take(pools: Sequence[Dice], entered: Sequence[int], spare: int) -> bool:
    """Whether these dice reach the last face, and each that meets a spare one can show it."""
    if any(pool.explodes or pool.reroll for pool in pools):
        largest = max(pool.sides for pool in pools)
        return sum(map(_most_faces, pools)) >= len(entered) and max(entered[-spare:]) <= largest
    sides = [pool.die for pool in pools for _ in range(pool.count)]
    met = [*zip(entered, sides, strict=False)][-spare:]
    return len(sides) >= len(entered) and all(face_of(face, die) for face, die in met)


def _most_faces(pool: Dice) -> float:
    if pool.explodes or (pool.reroll and not pool.reroll.once):
        return inf
    return pool.count * (2 if pool.reroll else 1)


def _refusal(entered: Sequence[int], taken: Sequence[int]) -> BadFaces:
    if not taken:
        return BadFaces("too_many_dice", "This command rolls no dice. Leave out `dice`.")
    spare = ", ".join(map(as_entered, entered[len(taken) :][:10]))
    advice = "A d100 is one face from 1 to 100, such as 97." if 100 in taken else "Check the faces."
    return BadFaces(
        "too_many_dice",
        f"`dice` has {len(entered)} faces, and the rolls take {len(taken)}. No fall of the dice "
        f"could use the rest: {spare}. {advice}",
    )


def unused_cards(command: Command, lines: Iterable[EventLine], rules: Catalog) -> list[str]:
    """The real cards that its deal did not need. They are drawn from the front."""
    kinds = rules.commands
    if isinstance(command, Correct):
        told, lines = _retold_by(command, lines)
        cards = told and (command.args or {}).get(kinds[told.type].cards_argument)
    elif carried := command.carried():
        name, args = carried[0]
        cards = args.get(kinds[name].cards_argument) if name in kinds else None
    else:
        cards = getattr(command, command.cards_argument, None)
    if not isinstance(cards, list | tuple):
        return []
    draws = (line.event for line in lines if isinstance(line.event, CardsDrawn))
    draw = next(draws, None)
    return list(cards[len(draw.cards) :]) if draw and draw.source == "entered" else []


def _retold_by(
    command: Correct, lines: Iterable[EventLine]
) -> tuple[CommandRetold | None, list[EventLine]]:
    """The corrected command as this commit gives it again, and its lines."""
    for telling in tellings_in(lines):
        told = telling[0].event
        if (
            isinstance(told, CommandRetold)
            and told.id == command.command
            and command.member in (None, told.member)
        ):
            return told, telling
    return None, []
