"""Goes back to before an old command, changes it, and decides the later ones again."""

import itertools
from collections.abc import Sequence
from typing import Any, Literal, cast

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.kernel.corrections.dice_reuse import NeedsDice, OldDice, old_dice_of
from rollbook_domain.kernel.corrections.kept_commands import (
    KeptMarkers,
    comes_out_the_same,
    holds_no_secret,
    leave_in_effect,
)
from rollbook_domain.kernel.corrections.past_commands import (
    CommandDropped,
    CommandRetold,
    CommandsInEffect,
    Corrected,
    PastCommand,
    commands_from,
    retold_bytes,
    too_heavy,
)
from rollbook_domain.kernel.corrections.shown_secrets import ShownSecrets
from rollbook_domain.kernel.decide.catalog import read_command, rules_of
from rollbook_domain.kernel.decide.command import (
    Command,
    Play,
    dice_of,
    draft_of,
    findings_of,
    retelling,
)
from rollbook_domain.kernel.decide.draft import FormerTelling, by_kind
from rollbook_domain.kernel.decide.submission import check_arguments
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.dice.sources import (
    BadFaces,
    Binding,
    Faces,
    Run,
    Seeds,
    TableDice,
    WitnessedDice,
)
from rollbook_domain.kernel.model.audience import EVERYONE, GM_ONLY, joined_by, narrowed
from rollbook_domain.kernel.model.errors import Malformed, Refusal
from rollbook_domain.kernel.model.events import EventLine, GameEvent
from rollbook_domain.kernel.model.limits import Limits, named
from rollbook_domain.kernel.model.ranges import Ranges
from rollbook_domain.kernel.model.values import Value
from rollbook_domain.kernel.undo.commands import rewind, rewind_fields
from rollbook_domain.kernel.undo.safeguards import Losses, keep_guards, opened_deal

# A correction is one commit, which is held in memory and sent to every member whole. It may write
# so many entries for each command that it may reach back, and never fewer in all.
_WRITTEN_EACH, WRITTEN_ANYWAY = 6, 60_000


class CorrectionPlan(Struct, frozen=True):
    """What to do with the command that was first given at `at`."""

    at: int
    how: Literal["corrects", "drops", "rerolls"]
    args: dict[str, Any] = {}
    faces: tuple[int, ...] | None = None
    # The position of the one roll that gets new dice, where not all of them do.
    roll_at: int | None = None


class Dropped(Value, frozen=True):
    """A later command that would no longer be legal, and why."""

    seq: int
    member: str
    command: str
    type: str
    code: str
    message: str


class DryRun(Struct):
    """What playing a correction out has shown."""

    dropped: list[Dropped] = []
    needs_dice: bool = False
    # The corrected command as it stood, and how many are retold and kept after it.
    step: PastCommand | None = None
    retold: int = 0
    kept: int = 0
    # The positions that the dry run did not reach, since it stopped for a new die.
    unreached: Ranges = ()
    changes: bool = True


class _NoSeeds:
    """Faces that touch no seed, to learn how much a correction with new dice would write."""

    def __init__(self) -> None:
        self._count = itertools.count()

    def faces(self, run: Run, binding: Binding, index: str) -> Faces:
        return lambda sides: next(self._count) % sides + 1


def dry_run(play: Play, plan: CorrectionPlan) -> DryRun:
    """Plays the correction out with old dice alone, and stops where a new one is needed."""
    return _retell(play, plan, commands_from(play, plan.at), None)


def try_new_dice(play: Play, plan: CorrectionPlan, entered: Sequence[int] | None) -> list[int]:
    """Plays it to its end with no seed, and gives those of the `entered` faces that are spare."""
    start, fresh = draft_of(play).savepoint(), TableDice(cast(Seeds, _NoSeeds()), entered)
    _retell(play, plan, commands_from(play, plan.at), fresh)
    draft_of(play).roll_back(start)
    return fresh.spare


def spare_faces_refusal(spare: Sequence[int], *, needs_dice: bool) -> BadFaces:
    fault = f"the new dice leave {list(spare)} over" if needs_dice else "this correction has none"
    return BadFaces(
        "too_many_dice",
        f"`dice` serves only for dice that were never rolled, and {fault}. To change faces that "
        "were entered, give `faces` among the arguments of Correct.",
    )


def correct(play: Play, plan: CorrectionPlan, *, accept_dropped: bool) -> None:
    in_effect, fresh = commands_from(play, plan.at), dice_of(play)
    assert isinstance(fresh, TableDice)
    now, start = play.state, draft_of(play).savepoint()
    dry = _retell(play, plan, in_effect, None)
    # New dice for the last command can put nothing after it at risk.
    safe = plan.how == "rerolls" and in_effect.steps[-1].at == plan.at
    if not accept_dropped and dry.dropped:
        first = dry.dropped[0]
        raise Refusal(
            "would_drop",
            f"That would drop {len(dry.dropped)} later command(s), first the {first.type} "
            f"at line {first.seq}: {first.message} Send `accept_dropped: true` to go ahead.",
        )
    if dry.needs_dice:
        if not (accept_dropped or safe):
            raise Refusal(
                "needs_dice",
                "That calls for a new roll, which may make later commands illegal. "
                "Send `accept_dropped: true` to go ahead.",
            )
        draft_of(play).roll_back(start)
        if seeded := fresh.source == "server":
            _retell(play, plan, in_effect, TableDice(cast(Seeds, _NoSeeds()), None))
            draft_of(play).roll_back(start)
        _retell(play, plan, in_effect, fresh, seeded=seeded)
    elif not accept_dropped:
        Losses(in_effect.base, [], opened_deal(now, play.state, play.past)).refuse("accept_dropped")
    if fresh.spare:
        raise spare_faces_refusal(fresh.spare, needs_dice=dry.needs_dice)
    play.intervene("correction")


def _retell(
    play: Play,
    plan: CorrectionPlan,
    in_effect: CommandsInEffect,
    fresh: TableDice | None,
    *,
    seeded: bool = False,
) -> DryRun:
    """With `seeded`, the `fresh` faces are the seeds' own."""
    place = [step.at for step in in_effect.steps].index(plan.at)
    target, later = in_effect.steps[place], in_effect.steps[place + 1 :]
    steps = later if plan.how == "drops" else [target, *later]
    for step in steps:
        if (step.at, "corrects") != (plan.at, plan.how):
            _check_readable(play, step, step.type, step.args)
    now, then, draft = play.state, play.past.state_at(in_effect.base), draft_of(play)
    rewind(
        play,
        Corrected(*rewind_fields(play, then), play.actor.name, plan.at, plan.how),
        then,
    )
    corrected, markers = draft.lines[-1], KeptMarkers(draft)
    shown = ShownSecrets(play.past, in_effect.base + 1, play.before)
    play.conceal(GM_ONLY)
    for step in in_effect.steps[:place]:
        markers.keep(step)
    dry = DryRun(step=target, changes=plan.how != "corrects")
    written = 0
    everyones = by_kind([line.event for step in steps for line in step.events])
    unmade: set[tuple[str, str]] = set()
    context = FormerTelling(everyones=everyones, unmade=unmade)
    for index, step in enumerate(steps):
        savepoint = draft.savepoint()
        try:
            # The real dice may lead to far more than the dry run's did, too late for a refusal.
            if written > 2 * play.limits.corrected_bytes:
                raise too_heavy(play.limits)
            as_given = _retell_step(play, step, plan if step is target else None, fresh, context)
        except NeedsDice:
            draft.roll_back(savepoint)
            dry.needs_dice = dry.changes = True
            dry.retold += step is not target
            dry.unreached = tuple(sorted(each.span for each in steps[index + 1 :]))
            break
        except Refusal as refusal:
            # Once seeds are in use nothing may be refused: the dry run has had its say.
            if isinstance(refusal, BadFaces) or (step is target and fresh is None):
                raise
            rolled = draft.rolled_since(savepoint)
            draft.roll_back(savepoint)
            draft.add(CommandDropped(step.at))
            # Faces that witnesses have helped to make may not be thrown away unseen.
            if isinstance(fresh, WitnessedDice) and any(notice.seeded for _, notice in rolled):
                draft.put_back(rolled)
            why = (refusal.code, refusal.message)
            dry.dropped.append(Dropped(step.at, step.member, step.id, step.type, *why))
            dry.changes = True
            unmade |= _made_in(step.events)
            continue
        unmade |= _made_in(step.events)
        unmade -= _made_in(draft.lines[savepoint.lines :])
        same = comes_out_the_same(step, draft.lines[savepoint.lines :], shown.in_the_open(step))
        dry.changes |= not (same and as_given)
        if same and step is not target and holds_no_secret(step, play.past):
            draft.roll_back(savepoint)
            markers.keep(step)
            dry.kept += 1
        else:
            shown.carry_on(step, draft, savepoint.lines, same_args=as_given)
            dry.retold += step is not target
        written += sum(map(retold_bytes, draft.lines[savepoint.lines :]))
        if not seeded:
            _check_size(play.limits, len(draft.lines), written)
    leave_in_effect(corrected, markers.close())
    keep_guards(play, now)
    return dry


def _made_in(lines: Sequence[EventLine]) -> set[tuple[str, str]]:
    return {it for line in lines if isinstance(line.event, GameEvent) for it in line.event.makes()}


def _check_size(limits: Limits, entries: int, written: int) -> None:
    reach = limits.corrected_commands
    if entries > (most := max(_WRITTEN_EACH * reach, WRITTEN_ANYWAY)):
        raise Refusal(
            "too_far_back",
            f"That would tell more than {most:,} entries again. Edit the sheet instead, or ask "
            f"the host for more: {named('corrected_commands', reach)} commands, and a "
            f"correction may write {_WRITTEN_EACH} entries for each.",
        )
    if written > limits.corrected_bytes:
        raise too_heavy(limits)


def _check_readable(play: Play, step: PastCommand, name: str, args: dict[str, Any]) -> None:
    """A command that cannot be read may well be legal, so to drop it would lose part of a game."""
    try:
        carried = read_command(name, args, rules_of(play.state)).carried()
    except Malformed as error:
        raise Refusal(
            "unreadable_command",
            f"The {step.type} at line {step.at} would have to be given again, but this release "
            f"cannot read it: {error.message} Drop or correct that command first.",
        ) from None
    for inner in carried:
        _check_readable(play, step, *inner)


def _retell_step(
    play: Play,
    step: PastCommand,
    plan: CorrectionPlan | None,
    fresh: TableDice | None,
    context: FormerTelling,
) -> bool:
    """Says whether the command is the one that was given, whatever comes of it."""
    args = _corrected_args(play, step, plan.args) if plan and plan.args else step.args
    dice = _planned_dice(play, step, plan, fresh) if plan else old_dice_of(step, play.past, fresh)
    command = give_again(play, step, args, dice, context)
    if dice.spare:
        raise BadFaces("too_many_dice", f"`faces` has {len(dice.spare)} more than were rolled.")
    return args == step.args or _reads_as(play, step, command)


def _reads_as(play: Play, step: PastCommand, command: Command) -> bool:
    """Arguments that spell out a default differ from the old ones only on paper."""
    try:
        return play.command(step.type, step.args) == command
    except Malformed:
        return False


def _planned_dice(
    play: Play, step: PastCommand, plan: CorrectionPlan, fresh: TableDice | None
) -> OldDice:
    again = plan.how == "rerolls"
    dice = old_dice_of(step, play.past, fresh, again=again)
    if again and not dice.may_be_rerolled:
        raise Refusal("nothing_to_reroll", "That command rolled nothing, or is a deal. Undo it.")
    if plan.roll_at is not None:
        (line,) = play.past.lines(plan.roll_at, plan.roll_at)
        assert isinstance(line.event, DiceRolled)
        dice.reroll(line.event)
    if plan.faces is not None:
        dice.enter(plan.faces)
    return dice


def _corrected_args(play: Play, step: PastCommand, changes: dict[str, Any]) -> dict[str, Any]:
    rules = rules_of(play.state)
    kind = rules.command_named(step.type)
    args = {**kind.upcast(step.args), **kind.upcast(changes)}
    check_arguments(step.type, args, play.limits, rules)
    return args


def give_again(
    play: Play, step: PastCommand, args: dict[str, Any], dice: OldDice, context: FormerTelling
) -> Command:
    """Gives one old command again, as the member who first gave it."""
    actor = play.state.table.members[step.member]
    former = replace(context, args=step.args, own=by_kind([line.event for line in step.events]))
    child = retelling(play, actor, step.id, step.at, dice, former)
    command = child.command(step.type, args)
    sent = msgspec.json.encode(args, order="sorted").decode()
    told = CommandRetold(actor.name, step.member, step.id, step.type, sent, step.at, dice.positions)
    line = draft_of(play).add(told, EVERYONE)
    child.give(command)
    # Arguments that the GM has changed may hold a secret from whoever first gave the command.
    found = findings_of(child)
    readers = joined_by(found.audience, actor)
    if args != step.args:
        readers = narrowed(found.audience, found.targets)
    line.audience = narrowed(step.audience, readers)
    return command
