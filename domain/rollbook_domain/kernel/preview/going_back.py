"""The preview of an undo, a redo or a correction."""

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from rollbook_domain.kernel.corrections.commands import UndoKeepingCorrections
from rollbook_domain.kernel.corrections.dice_reuse import old_dice_of
from rollbook_domain.kernel.corrections.past_commands import Corrected
from rollbook_domain.kernel.corrections.redecide import (
    CorrectionPlan,
    DryRun,
    spare_faces_refusal,
    try_new_dice,
)
from rollbook_domain.kernel.decide.catalog import rules_of
from rollbook_domain.kernel.decide.command import Command, Play, draft_of
from rollbook_domain.kernel.decide.submission import Submission
from rollbook_domain.kernel.dice.sources import (
    BadFaces,
)
from rollbook_domain.kernel.model.events import EventLine
from rollbook_domain.kernel.model.ranges import without
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.preview.result import Preview
from rollbook_domain.kernel.undo.commands import Rewound, Undo
from rollbook_domain.kernel.undo.safeguards import (
    Losses,
    OptionsKept,
    corrections_lost,
    opened_deal,
)
from rollbook_domain.kernel.views.changes import Change
from rollbook_domain.kernel.views.history import Named, already_seen, describe_command
from rollbook_domain.kernel.views.rewind_text import RewindText

# Enough of a commit's lines to say what it did.
_NAMING = 20
_NO_CHANGE = "This correction would change nothing."


def preview_undo(state: State, play: Play, command: Command) -> Preview:
    if (rewound := _rewound(play)) is None:
        return Preview()
    latest, after = state.timeline.latest, play.state.timeline
    if isinstance(command, UndoKeepingCorrections):
        latest = None
    elif latest is None or after.stands(latest.first):
        latest = after.latest
    lines = list(play.past.lines(latest.first, latest.first + _NAMING)) if latest else []
    lines = [line for line in lines if line.first == lines[0].first]
    far = isinstance(command, Undo) and command.to is not None
    lost = corrections_lost(state, play.past.state_at(rewound.to)) if far else []
    losses = Losses(rewound.to, lost, opened_deal(state, play.state, play.past))
    return Preview(
        patch=Change(state, play.state).patch(play.actor),
        dropped=[],
        seen=already_seen(state, play.state, rewound.out, play.past, play.actor),
        needs_dice=False,
        command=_described(lines, play) or UNSET,
        uncorrects=lost or UNSET,
        opened_deal=losses.deal or UNSET,
        warning=_warning(play, losses.text()),
    )


def preview_correction(state: State, play: Play, dry: DryRun) -> Preview:
    rewound, step = _rewound(play), dry.step
    assert rewound is not None
    assert step is not None
    out = without(rewound.out, dry.unreached)
    deal = None if dry.needs_dice else opened_deal(state, play.state, play.past)
    told = Losses(rewound.to, [], deal).text()
    return Preview(
        # Where the dry run stopped for a new die, its state is no game that anyone will see.
        patch=[] if dry.needs_dice else Change(state, play.state).patch(play.actor),
        dropped=dry.dropped,
        seen=already_seen(state, play.state, out, play.past, play.actor),
        needs_dice=dry.needs_dice,
        command=describe_command(step.lines, play.actor) or UNSET,
        faces=old_dice_of(step, play.past, None).entered or UNSET,
        retold=dry.retold,
        kept=dry.kept,
        undecided=len(dry.unreached) or UNSET,
        unchanged=not dry.changes,
        opened_deal=deal or UNSET,
        warning=_warning(play, told if dry.changes else _NO_CHANGE),
    )


def with_new_dice(
    found: Preview, play: Play, submission: Submission, plan: CorrectionPlan
) -> Preview:
    try:
        spare = try_new_dice(play, plan, submission.dice) if found.needs_dice else submission.dice
    except BadFaces:
        return found
    if submission.dice is None:
        return found
    if spare:
        refusal = spare_faces_refusal(spare, needs_dice=bool(found.needs_dice))
        found = replace(found, warning=f"{found.warning or ''} {refusal.message}".strip())
    return replace(found, rolls=UNSET if found.needs_dice else [], unused_dice=[*(spare or ())])


def _described(lines: list[EventLine], play: Play) -> Named | None:
    command = describe_command(lines, play.actor) if lines else None
    for line in lines:
        if command and isinstance(line.event, Corrected):
            text = RewindText(play.past.commit(line.seq), play.past, rules_of(play.state))
            return replace(command, told=(text.of(line, play.actor),))
    return command


def _rewound(play: Play) -> Rewound | None:
    events = (line.event for line in draft_of(play).lines)
    return next((event for event in events if isinstance(event, Rewound)), None)


def _warning(play: Play, told: str) -> str | UnsetType:
    kept = [it.event.text() for it in draft_of(play).lines if isinstance(it.event, OptionsKept)]
    return " ".join([told, *kept]).strip() or UNSET
