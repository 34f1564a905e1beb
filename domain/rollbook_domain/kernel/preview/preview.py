"""Chooses the preview that suits a command, and adds what its entered dice would do."""

from collections.abc import Callable
from functools import partial

from msgspec import UNSET
from msgspec.structs import replace

from rollbook_domain.kernel.corrections.commands import CorrectingCommand, UndoKeepingCorrections
from rollbook_domain.kernel.corrections.redecide import (
    dry_run,
)
from rollbook_domain.kernel.decide.command import Play, draft_of, findings_of
from rollbook_domain.kernel.decide.submission import Submission
from rollbook_domain.kernel.dice.forecast import PathDice
from rollbook_domain.kernel.dice.sources import (
    AskingDice,
    DiceSource,
    NoMoreFaces,
    unused_faces,
)
from rollbook_domain.kernel.model.errors import Forbidden
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.past import Past
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.preview.going_back import (
    preview_correction,
    preview_undo,
    with_new_dice,
)
from rollbook_domain.kernel.preview.odds import odds_of
from rollbook_domain.kernel.preview.result import Preview
from rollbook_domain.kernel.referee import begin, may_be_agreed
from rollbook_domain.kernel.secrets.commands import OpenSecrets
from rollbook_domain.kernel.session.disputes import RuleOnDispute
from rollbook_domain.kernel.undo.commands import Redo, Undo
from rollbook_domain.kernel.unused_dice import spare_faces_in
from rollbook_domain.kernel.views.view import as_known, may_tell_a_secret

_NO_REMEDY = "With no remedy the ruling goes on the record, but the game stays as it is."


def preview(
    state: State, asker: Member, submission: Submission, past: Past, limits: Limits
) -> Preview:
    begun = partial(begin, actor=asker, submission=submission, past=past, limits=limits)
    try:
        return _preview(state, asker, submission, lambda game, dice: begun(game, dice=dice))
    except Forbidden:
        if not may_be_agreed(state, asker, submission.command):
            raise
    found = _preview(state, asker, submission, lambda it, dice: begun(it, dice=dice, agreed=True))
    return replace(found, needs_agreement=True)


def _preview(
    state: State, asker: Member, submission: Submission, begun: Callable[[State, DiceSource], Play]
) -> Preview:
    command = submission.command
    if command.scope == "game":
        known = replace(state, game=as_known(state, asker))
        found = odds_of(known, asker, command, partial(begun, known))
        warning = command.warning(begun(known, PathDice()))
        if submission.dice is None:
            return replace(found, warning=warning or UNSET)
        dice = AskingDice(submission.dice, asker)
        found = _with_rolls(found, begun(known, dice), submission, dice)
        if found.unused_dice and (refusal := spare_faces_in(state, asker, submission, begun)):
            warning = refusal.message
        return replace(found, warning=warning or UNSET)
    play = begun(state, PathDice())
    if isinstance(command, CorrectingCommand) and (plan := command.plan(play)):
        found = preview_correction(state, play, dry_run(play, plan))
        return with_new_dice(found, begun(state, PathDice()), submission, plan)
    if isinstance(command, OpenSecrets):
        told, opens, warning = command.opens(play)
        return Preview(consequences=[told], opens=opens, warning=warning or UNSET)
    # A preview is how the GM learns what there is to mean.
    going_back = isinstance(command, Undo | Redo | UndoKeepingCorrections)
    play.give(replace(command, anyway=True) if going_back else command)
    if isinstance(command, RuleOnDispute) and command.ruling == "overturned":
        return Preview(unchanged=True, warning=_NO_REMEDY)
    return preview_undo(state, play, command)


def _with_rolls(found: Preview, play: Play, submission: Submission, dice: AskingDice) -> Preview:
    if may_tell_a_secret(play):
        return found
    try:
        play.give(submission.command)
    except NoMoreFaces:
        return replace(found, rolls=dice.asked)
    if findings_of(play).assumed:
        return replace(found, rolls=dice.asked)
    unused = unused_faces(submission.dice or (), draft_of(play).lines)
    return replace(found, rolls=dice.asked, unused_dice=unused)
