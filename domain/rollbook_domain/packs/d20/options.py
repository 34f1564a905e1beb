"""The table's choices among the d20 rules, and what is the GM's to declare."""

from typing import Literal

from rollbook_domain.pack import Forbidden, Option, Play
from rollbook_domain.packs.characters.state import Character

RollUnder = Literal["strict", "inclusive"]
ComaRolls = Literal[1, 3]

ROLL_UNDER: Option[RollUnder] = Option("roll_under", RollUnder, default="strict")
NATURAL_TWENTY_DEFENCE = Option("natural_twenty_defence", bool, default=False)
COMA_ROLLS: Option[ComaRolls] = Option("coma_rolls", ComaRolls, default=1)
GM_DECLARES = Option(
    "gm_declares",
    bool,
    guards_table=True,
    default=False,
    at_start=True,
    description="Only the GM may declare a surprise, direct damage, an opponent's modifiers, "
    "an attack's effect that is more than a plain harm, or the medical care of someone in a coma.",
)


def require_gm_to_declare(play: Play, argument: str) -> None:
    if play.option(GM_DECLARES) and not play.is_gm:
        raise Forbidden("gm_only", f"At this table only the GM declares `{argument}`. Ask them.")


def player_of(play: Play, sheet: Character) -> str | None:
    """Its owner, or else its borrower, unless it is the GM's alone."""
    members = play.state.table.members
    return next((each for each in sheet.players if members[each].role == "player"), None)
