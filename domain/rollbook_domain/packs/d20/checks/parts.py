"""The parts that every check is built from."""

from collections.abc import Iterable

from rollbook_domain.pack import (
    EVERYONE,
    Audience,
    DiceRolled,
    Modifier,
    Natural,
    Play,
    Roll,
    Target,
    Verdict,
    narrowed,
)
from rollbook_domain.packs.characters.dice_terms import read_dice
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.d20.options import ROLL_UNDER

FUMBLE = Natural(1, 1, "critical_failure")


def counting(modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
    return tuple([each for each in modifiers if each.value])


def under(play: Play, base: int, modifiers: Iterable[Modifier], who: str | None = None) -> Target:
    """A number to roll under. Whether a tie will do is the table's `roll_under`."""
    strict = play.option(ROLL_UNDER) == "strict"
    return Target("under" if strict else "at_most", base, counting(modifiers), who)


def roll_for(
    play: Play,
    roller: Character,
    die: str,
    kind: str,
    purpose: str,
    *targets: Target,
    modifiers: Iterable[Modifier] = (),
    naturals: tuple[Natural, ...] = (),
    within: Audience = EVERYONE,
    total_matters: bool = False,
    ruled: Verdict | None = None,
) -> DiceRolled:
    """A character's roll. Its working draws on the sheet, so it is no more open than that."""
    return play.roll(
        Roll(
            read_dice(play, die, roller),
            kind,
            roller.name,
            purpose,
            roller.id,
            modifiers=counting(modifiers),
            targets=targets,
            naturals=naturals,
            audience=narrowed(roller.sheet_known_to, within),
            total_matters=total_matters,
            ruled=ruled,
        )
    )
