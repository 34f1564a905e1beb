"""What a command would do, with nothing stored and no seed touched."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import get_args

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from rollbook_domain.kernel.corrections.commands import CorrectingCommand, UndoKeepingCorrections
from rollbook_domain.kernel.corrections.dice_reuse import old_dice_of
from rollbook_domain.kernel.corrections.past_commands import Corrected
from rollbook_domain.kernel.corrections.redecide import (
    CorrectionPlan,
    Dropped,
    DryRun,
    dry_run,
    spare_faces_refusal,
    try_new_dice,
)
from rollbook_domain.kernel.decide.catalog import in_play, rules_of
from rollbook_domain.kernel.decide.command import Command, Play, draft_of, findings_of
from rollbook_domain.kernel.decide.hooks import Prospect, Tone
from rollbook_domain.kernel.decide.submission import Submission
from rollbook_domain.kernel.dice.aloud import describe_expression
from rollbook_domain.kernel.dice.deal import CardsDrawn
from rollbook_domain.kernel.dice.expression import Expression
from rollbook_domain.kernel.dice.forecast import PathDice, Unforeseeable, every_path
from rollbook_domain.kernel.dice.odds import Distribution, distribution
from rollbook_domain.kernel.dice.roll import DiceRolled, TargetsJudged
from rollbook_domain.kernel.dice.sources import (
    AskedRoll,
    AskingDice,
    BadFaces,
    DiceSource,
    NoMoreFaces,
    unused_faces,
)
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.errors import Forbidden, Refusal
from rollbook_domain.kernel.model.events import EventLine, GameEvent
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.past import Past
from rollbook_domain.kernel.model.ranges import without
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.referee import begin, may_be_agreed
from rollbook_domain.kernel.secrets.commands import Opens, OpenSecrets
from rollbook_domain.kernel.session.disputes import RuleOnDispute
from rollbook_domain.kernel.undo.commands import Redo, Rewound, Undo
from rollbook_domain.kernel.undo.safeguards import (
    Losses,
    OptionsKept,
    corrections_lost,
    opened_deal,
)
from rollbook_domain.kernel.unused_dice import spare_faces_in
from rollbook_domain.kernel.views.changes import Change
from rollbook_domain.kernel.views.history import Named, Seen, already_seen, describe_command
from rollbook_domain.kernel.views.patches import Operation
from rollbook_domain.kernel.views.rewind_text import RewindText
from rollbook_domain.kernel.views.view import as_known, may_tell_a_secret

Odds = dict[str, str]

# Entries, added up over all the ways that a command can go: about a second's work.
_MOST_WORK = 30_000
# Enough of a commit's lines to say what it did.
_NAMING = 20
_NO_CHANGE = "This correction would change nothing."
_NO_REMEDY = "With no remedy the ruling goes on the record, but the game stays as it is."
_MOST_LINES = 100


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
        found = _odds(known, asker, command, partial(begun, known))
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
        found = _correction(state, play, dry_run(play, plan))
        return _with_new_dice(found, begun(state, PathDice()), submission, plan)
    if isinstance(command, OpenSecrets):
        told, opens, warning = command.opens(play)
        return Preview(consequences=[told], opens=opens, warning=warning or UNSET)
    # A preview is how the GM learns what there is to mean.
    going_back = isinstance(command, Undo | Redo | UndoKeepingCorrections)
    play.give(replace(command, anyway=True) if going_back else command)
    if isinstance(command, RuleOnDispute) and command.ruling == "overturned":
        return Preview(unchanged=True, warning=_NO_REMEDY)
    return _undo(state, play, command)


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


def _with_new_dice(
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


def _undo(state: State, play: Play, command: Command) -> Preview:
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


def _correction(state: State, play: Play, dry: DryRun) -> Preview:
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


def _warning(play: Play, told: str) -> str | UnsetType:
    kept = [it.event.text() for it in draft_of(play).lines if isinstance(it.event, OptionsKept)]
    return " ".join([told, *kept]).strip() or UNSET


def _odds(
    state: State, asker: Member, command: Command, begun: Callable[[DiceSource], Play]
) -> Preview:
    work = 0

    def run(dice: PathDice) -> tuple[Play, str | None]:
        nonlocal work
        play = begun(dice)
        outcome = play.foresee(command)
        if (work := work + len(draft_of(play).lines)) > _MOST_WORK:
            raise Refusal("odds_too_large", "That can go too many ways. Preview fewer targets.")
        return play, outcome

    try:
        paths = every_path(run, asker, watching=not _is_built_in(state, command))
    except Unforeseeable:
        # No odds are better than false ones. What comes before the first die is still known.
        paths, play = [], begun(AskingDice((), asker))
        with suppress(NoMoreFaces):
            play.foresee(command)
    odds: dict[str, Fraction] = defaultdict(Fraction)
    targets: dict[str, dict[str, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    prospects: dict[Prospect | None, Fraction] = defaultdict(Fraction)
    assumed = not paths and findings_of(play).assumed
    certain: set[str] | None = None
    for (play, outcome), chance in paths:
        lines = draft_of(play).lines
        assumed = assumed or findings_of(play).assumed
        certain = foretold(play) if certain is None else certain & foretold(play)
        prospects[prospect_of(state, play)] += chance
        settled = [
            (line.event.outcome_target(), str(result))
            for line in lines
            if (result := line.event.stated_outcome())
        ]
        if outcome := outcome or (settled[-1][1] if settled else None):
            odds[outcome] += chance
        for target, result in dict(settled).items():
            if target is not None:
                targets[target][result] += chance
    if not (odds or _is_built_in(state, command)):
        odds = _verdict_odds([(play, chance) for (play, _), chance in paths])
    # From the game as it stands, since the command may change the numbers that its dice name.
    if expression := command.foreseen_dice(begun(PathDice())):
        totals = _totals(expression)
        odds = {str(total): chance for total, chance in sorted(totals.chances.items())}
        odds["beyond"] = totals.beyond
    saves, saves_assumed = _saves(asker, command, begun)
    return Preview(
        odds=_fractions(odds) or UNSET,
        targets={name: _fractions(each) for name, each in targets.items()}
        if len(targets) > 1
        else UNSET,
        saves=saves or UNSET,
        assumed=assumed or saves_assumed or UNSET,
        reading=describe_expression(expression) if expression else UNSET,
        consequences=consequences(play, certain or set(), stopped=not paths) or UNSET,
        prospects=_best_first(prospects) or UNSET,
    )


def _saves(
    asker: Member, command: Command, begun: Callable[[DiceSource], Play]
) -> tuple[Odds, bool]:
    """Each victim's chance, even if it is none, and whether a stand-in went into any."""

    def run(save: Callable[[Play], bool], dice: PathDice) -> tuple[bool, bool]:
        return save(play := begun(dice)), findings_of(play).assumed

    odds, assumed, play = {}, False, begun(PathDice())
    for victim, save in command.respelled(play.game).foreseen_saves(play).items():
        with suppress(Unforeseeable):
            paths = every_path(partial(run, save), asker, watching=True)
            saved = sum([chance for (passed, _), chance in paths if passed], Fraction())
            odds[victim] = f"{saved.numerator}/{saved.denominator}"
            assumed = assumed or any(stood_in for (_, stood_in), _ in paths)
    return odds, assumed


def _verdict_odds(paths: list[tuple[Play, Fraction]]) -> dict[str, Fraction]:
    """For a rule that states no outcome, those of its one check, if the asker will see it."""
    odds: dict[str, Fraction] = defaultdict(Fraction)
    for play, chance in paths:
        checks = [
            check
            for line in draft_of(play).lines
            if isinstance(line.event, DiceRolled | TargetsJudged)
            and admits(line.audience, play.actor)
            for check in line.event.checks
        ]
        if len(checks) != 1 or may_tell_a_secret(play):
            return {}
        odds[checks[0].ruled or checks[0].verdict] += chance
    return odds


def _is_built_in(state: State, command: Command) -> bool:
    """The built-in rules say which totals matter, and their tests hold them to it. That spares
    following each total of their damage."""
    rules = rules_of(state)
    kinds = [type(command), *[rules.command_named(name) for name, _ in command.carried()]]
    return all(rules.pack_of[kind].built_in for kind in kinds)


def _totals(expression: Expression) -> Distribution:
    try:
        return distribution(expression)
    except Refusal as refusal:
        raise Refusal(
            refusal.code, f"Read as {describe_expression(expression)}. {refusal.message}"
        ) from None


def _best_first(prospects: dict[Prospect | None, Fraction]) -> list[Chance]:
    """Nothing, unless they cover every way of going."""
    if None in prospects:
        return []
    return [
        Chance(each.text, tone, f"{chance.numerator}/{chance.denominator}")
        for tone in get_args(Tone)
        for each, chance in prospects.items()
        if each and each.tone == tone and chance
    ]


def _fractions(chances: dict[str, Fraction]) -> Odds:
    return {
        outcome: f"{chance.numerator}/{chance.denominator}"
        for outcome, chance in chances.items()
        if chance
    }


# What a command will do, however the dice fall.


def foretold(play: Play) -> set[str]:
    """What this way of going has to say in advance."""
    return {
        said
        for line in draft_of(play).lines
        if isinstance(line.event, GameEvent)
        and (said := line.event.foretold())
        and admits(line.audience, play.actor)
    }


def prospect_of(before: State, play: Play) -> Prospect | None:
    """How this way of going looks to its giver, if a pack can say."""
    events = [
        line.event
        for line in draft_of(play).lines
        if isinstance(line.event, GameEvent) and admits(line.audience, play.actor)
    ]
    said = (pack.prospect(before.game, events) for pack in in_play(before).packs if pack.prospect)
    return next(filter(None, said), None)


def consequences(play: Play, certain: set[str], *, stopped: bool = False) -> list[str]:
    """The lines up to the first die or card, and then what every way of going has foretold.
    `play` has been decided along any one way, or has `stopped` at its first die."""
    if may_tell_a_secret(play):
        return []
    draft = draft_of(play)
    if not (stopped or draft.rolls or draft.deals):
        play.react()
        certain = foretold(play)
    lines = [] if findings_of(play).assumed else _before_chance(play)
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"And {len(lines) - _MOST_LINES:,} more lines."]
    return lines + sorted(certain)[:_MOST_LINES]


def _before_chance(play: Play) -> list[str]:
    told = []
    for line in draft_of(play).lines:
        event = line.event
        if isinstance(event, DiceRolled | CardsDrawn):
            break
        if isinstance(event, GameEvent) and admits(line.audience, play.actor):
            told.append(event.text())
    return told
