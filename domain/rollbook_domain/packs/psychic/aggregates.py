"""The powers, the armies, and the battle."""

from rollbook_domain.pack import Aggregate, public, unseen
from rollbook_domain.packs.psychic.moves import battle_moves, battle_questions
from rollbook_domain.packs.psychic.state import Army, Battle, LineUp, Power, Result
from rollbook_domain.packs.psychic.view import battle_as_known, battle_lens, battle_view

# An id is defined once, and outlasts every battle.
POWERS: Aggregate[dict[str, Power]] = Aggregate("powers", dict[str, Power], initial={}, view=public)

# Each power that an army names is defined.
ARMIES: Aggregate[dict[str, Army]] = Aggregate("armies", dict[str, Army], initial={}, view=public)

# Every card is in one place: the deck, a hand or a weapon. Every step waits for a side that has a
# move, and a cast or a contest is open only in the steps that answer it.
BATTLE: Aggregate[Battle | None] = Aggregate(
    "battle",
    Battle | None,
    initial=None,
    view=battle_view,
    as_known=battle_as_known,
    moves=battle_moves,
    questions=battle_questions,
    reads=[POWERS],
    lens=battle_lens,
    version=2,
)

# Those of the latest battle to have ended.
RESULT: Aggregate[Result | None] = Aggregate(
    "battle_result", Result | None, initial=None, view=public, version=2
)
LAST_LINE_UP: Aggregate[LineUp | None] = Aggregate(
    "last_line_up", LineUp | None, initial=None, view=unseen, as_known=lambda it, _: it
)
