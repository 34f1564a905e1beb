"""What a sheet holds, and how a fight goes round."""

from rollbook_domain.pack import Modifier, Play
from rollbook_domain.packs.characters import (
    ROUND_LENGTH,
    SHEET_RULES,
    Attribute,
    Character,
    SheetRules,
)
from rollbook_domain.packs.d20 import INITIATIVE, Initiative

# A score is both a bonus on a d20 and the size of a pool.
ATTRIBUTES = {
    key: Attribute(key, key.title(), default=2, least=1, most=6, dice="1d4")
    for key in ("might", "grace", "grit", "wits", "lore", "nerve")
}
ARMOUR_CLASS = Attribute("ac", "Armour class", default=12, most=30)
SHEET = SheetRules([*ATTRIBUTES.values(), ARMOUR_CLASS], hit_points=8, plus=ATTRIBUTES["grit"])


def bonus(sheet: Character, key: str) -> tuple[Modifier]:
    return (Modifier(ATTRIBUTES[key].label, ATTRIBUTES[key].of(sheet)),)


@SHEET_RULES.supplied_by
def six_attributes_and_armour() -> SheetRules:
    return SHEET


@ROUND_LENGTH.supplied_by
def six_seconds(play: Play) -> int:
    return 6


@INITIATIVE.supplied_by
def by_grace(play: Play, sheet: Character) -> Initiative:
    return Initiative("d10", bonus(sheet, "grace"), roll_off=False)
