"""What a preview says."""

from msgspec import UNSET, Struct, UnsetType

from rollbook_domain.kernel.corrections.redecide import (
    Dropped,
)
from rollbook_domain.kernel.decide.hooks import Tone
from rollbook_domain.kernel.dice.sources import (
    AskedRoll,
)
from rollbook_domain.kernel.secrets.commands import Opens
from rollbook_domain.kernel.views.history import Named, Seen
from rollbook_domain.kernel.views.patches import Operation

Odds = dict[str, str]


class Chance(Struct, frozen=True):
    """One result, as it is for whoever gives the command."""

    text: str
    tone: Tone
    chance: str


class Preview(Struct, frozen=True):
    """Each part is left out where there is nothing to say."""

    # Each outcome or total, with its chance as a fraction.
    odds: Odds | UnsetType = UNSET
    # The same for each target, where there are several.
    targets: dict[str, Odds] | UnsetType = UNSET
    # For each victim, the chance of saving against the effect of a hit, if that lands.
    saves: Odds | UnsetType = UNSET
    # True if a secret that the asker may not see was replaced by an ordinary value.
    assumed: bool | UnsetType = UNSET
    patch: list[Operation] | UnsetType = UNSET
    dropped: list[Dropped] | UnsetType = UNSET
    seen: list[Seen] | UnsetType = UNSET
    needs_dice: bool | UnsetType = UNSET
    # The command that is corrected, or the latest that is undone or redone.
    command: Named | UnsetType = UNSET
    # Its faces that were entered from real dice, which a correction may change.
    faces: list[int] | UnsetType = UNSET
    # How many later commands a correction would retell and keep, and how many it cannot say of
    # until a new die has fallen.
    retold: int | UnsetType = UNSET
    kept: int | UnsetType = UNSET
    undecided: int | UnsetType = UNSET
    # True if a correction or an overturning would leave the game just as it is.
    unchanged: bool | UnsetType = UNSET
    # The corrections that an undo would take back, although they are of commands that it leaves.
    uncorrects: list[int] | UnsetType = UNSET
    # The position of a deal whose hands would come back into play, although they have been opened.
    opened_deal: int | UnsetType = UNSET
    # Any of those three, in words. Or why a legal command is probably a slip.
    warning: str | UnsetType = UNSET
    # What it will do however the dice fall, as lines of the log.
    consequences: list[str] | UnsetType = UNSET
    # How the dice whose totals are the odds were understood, in words.
    reading: str | UnsetType = UNSET
    # The odds from the giver's side, best first, where an outcome alone would mislead.
    prospects: list[Chance] | UnsetType = UNSET
    # All that OpenSecrets would show.
    opens: Opens | UnsetType = UNSET
    # With `dice`: the rolls that take them, as far as the first that still lacks a face.
    rolls: list[AskedRoll] | UnsetType = UNSET
    # With `dice` that are known to be enough: those left over.
    unused_dice: list[int] | UnsetType = UNSET
    # True if the asker can only propose it, and the other player must agree.
    needs_agreement: bool | UnsetType = UNSET
