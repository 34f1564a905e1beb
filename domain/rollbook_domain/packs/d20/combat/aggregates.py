"""The order of turns, and the hits that await a defence."""

from rollbook_domain.pack import Aggregate, Game, Member
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.d20.combat.questions import hit_questions, turn_questions
from rollbook_domain.packs.d20.combat.state import Encounter, Hits
from rollbook_domain.packs.d20.combat.view import (
    attacks_view,
    defence_moves,
    encounter_for,
    encounter_lens,
    encounter_view,
    hits_as_known,
    hits_for,
    hits_lens,
)

# Everyone in the order is in the game, and the turn is one of theirs.
ENCOUNTER: Aggregate[Encounter | None] = Aggregate(
    "encounter",
    Encounter | None,
    initial=None,
    view=encounter_view,
    lens=encounter_lens,
    as_known=encounter_for,
    questions=turn_questions,
    by_rules=True,
    reads=[SHEETS],
)

# Both ends of a hit are in the game, and it is answered once.
OPEN_HITS: Aggregate[Hits] = Aggregate(
    "pending_attacks",
    Hits,
    initial=(),
    view=attacks_view,
    lens=hits_lens,
    as_known=hits_as_known,
    moves=defence_moves,
    questions=hit_questions,
    reads=[SHEETS],
)


def known_encounter(game: Game, viewer: Member) -> Encounter | None:
    return game.through(encounter_for, ENCOUNTER, viewer)


def known_attacks(game: Game, viewer: Member) -> Hits:
    return game.through(hits_for, OPEN_HITS, viewer)
