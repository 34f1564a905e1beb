"""What the table's game says of rounds: how long one is, and who has a turn in it."""

from collections.abc import Callable

from rollbook_domain.pack import Need, PackError, Play
from rollbook_domain.packs.characters.state import MELEE_ROUND, Character

# In seconds.
ROUND_LENGTH: Need[Callable[[Play], int]] = Need(lambda _: MELEE_ROUND, sole="how long a round is")
GETS_A_TURN: Need[Callable[[Character], bool]] = Need(
    lambda sheet: sheet.can_act, sole="who gets a turn"
)


def round_length(play: Play) -> int:
    seconds = play.supplied(ROUND_LENGTH)(play)
    if not isinstance(seconds, int) or seconds < 1:
        raise PackError(f"ROUND_LENGTH must give 1 or more whole seconds, and not {seconds!r}.")
    return seconds
