"""The pool of power points, and the knockout that comes of emptying it (M7)."""

from typing import Literal

from rollbook_domain.pack import Count, Game, Option, Play, Signed, reaction
from rollbook_domain.packs.characters.aggregates import CLOCK, SHEETS
from rollbook_domain.packs.characters.edits import SheetEdited
from rollbook_domain.packs.characters.power_points import KnockedOut, set_power_points
from rollbook_domain.packs.characters.sheet_events import record_on_sheet
from rollbook_domain.packs.characters.state import MINUTE, Status, is_alive
from rollbook_domain.packs.characters.targets import OnTargets
from rollbook_domain.packs.d20.checks.parts import roll_for

KnockoutDice = Literal["2d30", "3d20"]
KNOCKOUT_DICE: Option[KnockoutDice] = Option("knockout_dice", KnockoutDice, default="2d30")


def knock_out(play: Play, character_id: str) -> None:
    drained = play.read(SHEETS)[character_id]
    if not is_alive(drained):
        return
    dice = play.option(KNOCKOUT_DICE)
    minutes = roll_for(play, drained, dice, "knockout", "for minutes unconscious").total
    wakes_at = max(play.read(CLOCK) + minutes * MINUTE, drained.wakes_at or 0)
    down = drained.status in ("coma", "dying", "taken_out")
    status: Status = drained.status if down else "unconscious"
    record_on_sheet(play, drained, KnockedOut(drained.id, drained.name, minutes, wakes_at, status))


@reaction(SheetEdited)
def knock_out_the_emptied(play: Play, edits: list[SheetEdited], before: Game) -> None:
    for each in [edit.character for edit in edits]:
        if before.read(SHEETS)[each].power_points and not play.read(SHEETS)[each].power_points:
            knock_out(play, each)


class AdjustPowerPoints(OnTargets, frozen=True, kw_only=True):
    """Changes power points `by` an amount, or sets them `to` one, between 0 and the maximum.
    Whoever falls to 0 is knocked out."""

    shown_with_rolls = ("target", "targets", "by")
    edits = True

    by: Signed | None = None
    to: Count | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.by is None) == (self.to is None):
            raise ValueError("Give either `by` or `to`")

    def decide(self, play: Play) -> None:
        found = self.found(play)
        # `to` would tell the table what a veiled pool now holds.
        for old in found:
            play.conceal(old.sheet_known_to)
        for old in found:
            wanted = old.power_points + (self.by or 0) if self.to is None else self.to
            points = set_power_points(play, old, wanted)
            if old.power_points and not points:
                knock_out(play, old.id)
