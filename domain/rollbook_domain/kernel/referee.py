"""Decides one command: permit it, run its rule, and close the commit."""

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.kernel.decide.catalog import in_play, rules_of
from rollbook_domain.kernel.decide.command import Command, Play, agreeing, draft_of, findings_of
from rollbook_domain.kernel.decide.draft import Draft
from rollbook_domain.kernel.decide.framing import CommandGiven, Intervened, SecretGlimpsed
from rollbook_domain.kernel.decide.submission import Submission
from rollbook_domain.kernel.dice.deal import EndsTurn
from rollbook_domain.kernel.dice.proof import DiceUsed, OpenSeedUse, SecretSeedUse
from rollbook_domain.kernel.dice.sources import Binding, DiceSource, Seeds
from rollbook_domain.kernel.model.audience import joined_by
from rollbook_domain.kernel.model.errors import Forbidden, Refusal
from rollbook_domain.kernel.model.events import EventLine
from rollbook_domain.kernel.model.game import ENTERED_DICE
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.past import Past
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.rulebook.rulebook import rulebook_of
from rollbook_domain.kernel.rulebook.ruleset import state_ruleset
from rollbook_domain.kernel.secrets.opener import open_finished_deals
from rollbook_domain.kernel.secrets.policy import BoundSeeds
from rollbook_domain.kernel.session.apps import LetAppIn, ShutAppOut, listed_member
from rollbook_domain.kernel.session.proposals import agrees, close_proposal
from rollbook_domain.kernel.session.tokens import EndOtherTokens
from rollbook_domain.kernel.unused_dice import spare_faces_in
from rollbook_domain.kernel.views.questions import check_answer
from rollbook_domain.kernel.witnesses.commands import Answered, dice_for, drop_unseated

# All that a spectator may give.
_ABOUT_OWN_SEAT = (EndOtherTokens, LetAppIn, ShutAppOut)


class Decision(Struct, frozen=True):
    lines: list[EventLine]
    state: State


def decide(
    state: State,
    actor: Member,
    submission: Submission,
    seeds: Seeds,
    past: Past | None,
    limits: Limits,
    answered: Answered | None = None,
) -> Decision:
    """`past` is needed only by a command that says that it reads the past. Where there are
    witnesses it raises FirstFace rather than roll, until it is given what they `answered`."""
    command = submission.command
    seeds = BoundSeeds(seeds, state, submission, actor.name, witnessed=answered is not None)

    def begun(game: State, dice: DiceSource) -> Play:
        return begin(game, actor, submission, dice, past, limits)

    # 1. Check that this member may give it now, and open the commit.
    play = begun(state, dice_for(state, actor, submission, seeds, answered))
    # 2. Refuse entered faces that cannot be meant, before any seed is touched.
    if submission.dice and (refusal := spare_faces_in(state, actor, submission, begun)):
        raise refusal
    # 3. Run the packs' guards, the command's own rule, and the reactions to what it records.
    try:
        play.give(command)
    except Forbidden:
        if not play.is_gm and may_be_agreed(state, actor, command):
            raise _needs_agreement(command) from None
        raise

    # 4. Seal the command if it holds a secret, and put its dice on the record.
    draft, findings = draft_of(play), findings_of(play)
    draft.lines[0].audience = joined_by(findings.audience, actor)
    if draft.rolls or draft.deals:
        _account_for_dice(draft, seeds, findings.binding, answered.answers if answered else ())
    elif findings.assumed and actor.role != "gm" and command.scope == "game":
        draft.add(SecretGlimpsed(actor.name), draft.lines[0].audience)

    # 5. Add what follows for the table: witnesses who lose their seat, deals whose turn is over,
    # the end of a proposal, a new ruleset, and the mark of an intervention.
    if state.witnessing.present:
        drop_unseated(draft)
    if state.dice.unopened_deals and any(isinstance(line.event, EndsTurn) for line in draft.lines):
        open_finished_deals(play)
    if state.table.proposal and draft.state.table.proposal:
        close_proposal(draft, actor, agreed=agrees(state, actor, command))
    state_ruleset(draft, command, limits)
    if draft.interventions:
        draft.add(Intervened(actor.name, tuple(draft.interventions), tuple(draft.acted_for)))

    rulebook_of(state).check_storable(draft.lines, in_play(draft.state))
    return Decision(draft.lines, replace(draft.state, seq=draft.lines[-1].seq))


def begin(
    state: State,
    actor: Member,
    submission: Submission,
    dice: DiceSource,
    past: Past | None,
    limits: Limits,
    *,
    agreed: bool = False,
) -> Play:
    """Permits the command, and gives the play for it, with its first entry recorded. A preview
    may suppose that it has been `agreed`."""
    command = submission.command
    agreed = agreed or agrees(state, actor, command)
    # First, since what has passed may also have been the reason why the command was theirs to give.
    if submission.question is not None:
        check_answer(state, actor, submission)
    _permit(state, actor, submission, agreed=agreed)
    expect = submission.expect
    if expect not in (None, state.seq) and not state.witnessing.overlooks(expect or 0, state.seq):
        raise Refusal(
            "stale_position",
            f"The log stands at {state.seq}, not at {submission.expect}. Look again, then resend.",
        )
    play = rulebook_of(state).Play(state, actor, submission.id, dice, past, limits)
    given = CommandGiven(actor.name, command.stored_as, submission.sent, command.scope == "game")
    if submission.app:
        given = replace(given, app=submission.app, app_name=state.table.apps[submission.app].name)
    play.record(given)
    if command.edits:
        play.intervene("edit")
    return agreeing(play) if agreed else play


def may_be_agreed(state: State, actor: Member, command: Command) -> bool:
    """Whether the other player's agreement would let this one do what is forbidden them."""
    keeping = actor.role == "player" and state.table.for_two is not None
    return keeping and command.housekeeping == "agreed"


def _needs_agreement(command: Command) -> Forbidden:
    return Forbidden(
        "needs_agreement",
        f"That takes both players. Send it in Propose, and the other then gives the same "
        f"{command.stored_as}.",
    )


def _permit(state: State, actor: Member, submission: Submission, *, agreed: bool) -> None:
    command = submission.command
    name, playing = command.stored_as, in_play(state)
    # Seats and tokens need no pack, and the GM needs a token to export.
    if command.scope != "server":
        playing.require_installed()
    rules_of(state).require_enabled(type(command), name, playing)
    if submission.app:
        listed_member(state, submission.app, actor.id)
    if actor.id in state.table.apps:
        raise Forbidden("spectator", "An app gives a command for a member. Name one with `as`.")
    if actor.role == "spectator" and not isinstance(command, _ABOUT_OWN_SEAT):
        raise Forbidden("spectator", "A spectator gives no commands. Ask the GM for a seat.")
    if not command.open_to(state, actor):
        raise state.table.only_the_gm(f"give {name}")
    unagreed = not agreed and may_be_agreed(state, actor, command)
    if unagreed and command.gm_only and not command.lets(state.game, actor):
        raise _needs_agreement(command)
    if submission.dice is not None:
        allowed = state.game.option(ENTERED_DICE)
        if allowed == "never" or (allowed == "gm" and actor.role != "gm"):
            raise Forbidden(
                "entered_dice_forbidden",
                f"This table's `entered_dice` is {allowed!r}. Leave out `dice`.",
            )


def _account_for_dice(
    draft: Draft, seeds: BoundSeeds, binding: Binding, answers: tuple[str, ...]
) -> None:
    book = draft.state.dice
    open_use = secret_use = None
    if draft.seeded(secret=False):
        seed, following = seeds.spend("open")
        open_use = OpenSeedUse(book.open_seed, book.open_at, seed, binding, following)
    if draft.seeded(secret=True) or any(deal.source == "server" for deal in draft.deals):
        seed, following = seeds.spend("secret")
        secret_use = SecretSeedUse(book.secret_seed, book.secret_at, following)
        draft.add(seeds.kept(seed))
    draft.add(DiceUsed(tuple(draft.rolls), tuple(draft.deals), open_use, secret_use, answers))
