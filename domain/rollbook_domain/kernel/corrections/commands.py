"""Correct, which changes or drops an old command, and the undo that keeps corrections."""

from typing import Any

from msgspec.structs import replace

from rollbook_domain.kernel.corrections.kept_commands import KeptMarkers, leave_in_effect, reapply
from rollbook_domain.kernel.corrections.past_commands import (
    UNDOES,
    Corrected,
    commands_after,
    given_at,
)
from rollbook_domain.kernel.corrections.redecide import CorrectionPlan, correct
from rollbook_domain.kernel.decide.command import Command, Play, draft_of
from rollbook_domain.kernel.decide.submission import CommandId
from rollbook_domain.kernel.dice.fate import EnteredFace, as_numbers
from rollbook_domain.kernel.model.errors import Forbidden, Refusal
from rollbook_domain.kernel.model.game import ENTERED_DICE
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.past import Past, check_position
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.values import MemberId, Position
from rollbook_domain.kernel.undo.commands import rewind, rewind_fields, set_rolls_aside
from rollbook_domain.kernel.undo.safeguards import Losses, guarded_as, keep_guards, opened_deal


class CorrectingCommand(Command, frozen=True):
    """A command that may correct an old one, and whose preview is a dry run."""

    gm_only = True
    scope = "table"
    reads_past = True

    def plan(self, play: Play) -> CorrectionPlan | None:
        raise NotImplementedError


class Correct(CorrectingCommand, frozen=True):
    """Gives an old command again with `args` merged over its own, or with other `faces` for those
    that were entered from real dice, or drops it. Every later command is decided again with the
    dice and cards that it had."""

    command: CommandId
    member: MemberId | None = None
    args: dict[str, Any] | None = None
    drop: bool = False
    accept_dropped: bool = False
    faces: tuple[EnteredFace, ...] | None = None

    def __post_init__(self) -> None:
        if self.faces is not None:
            if self.drop or not self.faces:
                raise ValueError("Give at least one of `faces`, and leave out `drop`")
        elif self.drop == (self.args is not None):
            raise ValueError("Give either `args` or `drop: true`, or new `faces`")

    def plan(self, play: Play) -> CorrectionPlan:
        found = [
            line for line in play.past.commands(self.command) if self.member in (None, line.member)
        ]
        if not found:
            raise Refusal("no_such_command", f"No command has the id {self.command!r}.")
        if len(found) > 1:
            members = ", ".join([line.member for line in found])
            raise Refusal("which_member", f"Members {members} all used that id: give `member`.")
        at = given_at(play, found[0].seq)
        if self.faces and play.option(ENTERED_DICE) == "never":
            raise Forbidden(
                "entered_dice_forbidden",
                "This table's `entered_dice` is 'never'. Leave out `faces`.",
            )
        faces = as_numbers(self.faces)
        return CorrectionPlan(at, "drops" if self.drop else "corrects", self.args or {}, faces)

    def decide(self, play: Play) -> None:
        correct(play, self.plan(play), accept_dropped=self.accept_dropped)


# The corrected game, as far as some position. The state at a position is the game as it stood
# then, without the corrections that came later.


def corrections_missing(now: State, position: int) -> list[int]:
    """Where the corrections start that changed the game up to this position, but came after it."""
    return [each.first for each in now.timeline.corrections if each.at <= position < each.first]


def as_corrected(now: State, then: State, past: Past, limits: Limits) -> State:
    """An earlier state, with the game that the commands up to it now give."""
    if not corrections_missing(now, then.seq):
        return then
    in_effect = commands_after(now, past, limits, then.seq)
    lines = (line for step in in_effect.steps if step.at <= then.seq for line in step.events)
    return replace(then, game=guarded_as(reapply(past.state_at(in_effect.base), lines), then).game)


class UndoKeepingCorrections(Command, frozen=True):
    """Undoes every game command that was given after position `to`, but keeps the corrections
    that have since been made to earlier ones. Undo takes it back, as it does a correction. Unless
    it says `anyway`, it is refused if it would bring opened hands back into play."""

    gm_only = True
    scope = "table"
    reads_past = True

    to: Position
    anyway: bool = False

    def decide(self, play: Play) -> None:
        check_position(self.to, play.before)
        to = play.past.state_at(max(self.to, play.state.table.started_at)).seq
        in_effect = commands_after(play.state, play.past, play.limits, to)
        kept = [step for step in in_effect.steps if step.at <= to]
        if len(kept) == len(in_effect.steps):
            raise Refusal("nothing_to_undo", f"No game command after line {to} is in effect.")
        now, then, draft = play.state, play.past.state_at(in_effect.base), draft_of(play)
        rewind(play, Corrected(*rewind_fields(play, then), play.actor.name, to + 1, UNDOES), then)
        line, markers = draft.lines[-1], KeptMarkers(draft)
        for step in kept:
            markers.keep(step)
        if not self.anyway:
            Losses(to, [], opened_deal(now, play.state, play.past)).refuse()
        corrected = leave_in_effect(line, markers.close())
        keep_guards(play, now)
        set_rolls_aside(play, corrected)
        play.intervene("undo")
