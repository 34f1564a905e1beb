"""The saves, for a check of their own and against an effect (C10, C11, C13)."""

from collections.abc import Iterable

from rollbook_domain.pack import Audience, DiceRolled, Modifier, Play, Target
from rollbook_domain.packs.characters.applying_effects import SAVE
from rollbook_domain.packs.characters.effect import Save, SaveCheck
from rollbook_domain.packs.characters.state import Character, Psychic
from rollbook_domain.packs.d20.checks.parts import FUMBLE, roll_for

_PSI_SAVES: dict[Psychic, int] = {"none": 15, "minor": 12, "major": 12, "master": 10}


def roll_save(
    play: Play,
    victim: Character,
    check: SaveCheck,
    number: int | None,
    purpose: str,
    modifiers: Iterable[Modifier],
    within: Audience,
) -> DiceRolled:
    """The mind's saves must beat their number, and fail on a 1. The body's need only reach it."""
    number = _PSI_SAVES[victim.psychic] if number is None else number
    if mental := check in ("psi", "fear"):
        bonus, needed = Modifier("M.E.", victim.bonuses.fear_and_psi), Target("over", number)
    else:
        bonus, needed = Modifier("P.E.", victim.bonuses.poison), Target("at_least", number)
    return roll_for(
        play,
        victim,
        "d20",
        check,
        purpose,
        needed,
        modifiers=[bonus, *victim.standing_modifiers(check), *modifiers],
        naturals=(FUMBLE,) if mental else (),
        within=within,
    )


@SAVE.supplied_by
def resists(play: Play, victim: Character, save: Save, source: str, within: Audience) -> bool:
    purpose, modifier = f"to resist {source}", Modifier(source, save.modifier)
    return roll_save(play, victim, save.check, save.target, purpose, [modifier], within).passed
