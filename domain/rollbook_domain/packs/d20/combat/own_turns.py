"""Helpers for another pack's command that takes a character's turn. They read the fight as the
actor knows it, so a refusal gives away no hidden combatant."""

from rollbook_domain.pack import Play
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.d20.combat.aggregates import known_encounter
from rollbook_domain.packs.d20.combat.turns import end_turn, turns_to_end


def whose_turn(play: Play) -> Character | None:
    fight = known_encounter(play.game, play.actor)
    return None if fight is None or fight.waiting else play.read(SHEETS)[fight.at_present().turn]


def _has_turn(play: Play, sheet: Character) -> bool:
    return whose_turn(play) is not None and sheet.id in turns_to_end(play)


def require_turn(play: Play, sheet: Character) -> None:
    """One who is in no fight may act at any time."""
    fight = known_encounter(play.game, play.actor)
    if fight is not None and sheet.id in fight.ids:
        play.require(_has_turn(play, sheet), "not_their_turn", f"It is not {sheet.name}’s turn.")


def finish_turn(play: Play, sheet: Character) -> None:
    """Does nothing unless the turn is theirs."""
    if _has_turn(play, sheet):
        end_turn(play, sheet.id)
