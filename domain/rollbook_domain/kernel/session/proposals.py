"""Agreement, which stands in for a GM. One member proposes a command, and another gives it."""

from typing import Any

from msgspec.json import encode
from msgspec.structs import replace

from rollbook_domain.kernel.decide.command import Command, Play, Sent, agreeing
from rollbook_domain.kernel.decide.draft import Draft
from rollbook_domain.kernel.model.audience import EVERYONE
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import EventLine, GameEvent, PublicEvent
from rollbook_domain.kernel.model.game import Game
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member, Proposal, ProposalEnd
from rollbook_domain.kernel.model.text import as_words
from rollbook_domain.kernel.session.library import arguments_of
from rollbook_domain.kernel.undo.commands import Rewound


def _proposing(state: State, proposal: Proposal | None) -> State:
    return replace(state, table=replace(state.table, proposal=proposal))


class Proposed(PublicEvent, frozen=True):
    """A member asks for a command that they may not give alone. It replaces any other proposal."""

    by: str
    command: str
    args: dict[str, Any]

    def evolve(self, state: State, line: EventLine) -> State:
        return _proposing(state, Proposal(line.member, self.command, self.args))

    def text(self) -> str:
        told = [f"{key.replace('_', ' ')} {encode(it).decode()}" for key, it in self.args.items()]
        details = f" ({', '.join(told)})" if told else ""
        return f"{self.by} proposes: {as_words(self.command)}{details}."


class ProposalClosed(PublicEvent, frozen=True):
    """The proposal is `agreed` to, is `dropped`, or has `lapsed` because the game has moved on."""

    by: str
    how: ProposalEnd

    def evolve(self, state: State, line: EventLine) -> State:
        return _proposing(state, None)

    def text(self) -> str:
        return {
            "agreed": f"{self.by} agrees to the proposal.",
            "dropped": f"{self.by} drops the proposal.",
            "lapsed": "The game has moved on, so the proposal lapses.",
        }[self.how]


class Propose(Command, frozen=True):
    """Asks for a command that takes a GM, such as an undo of a roll. At a table for two, the other
    player agrees by giving that command with the same `args`. It lapses if the game moves on."""

    scope = "table"
    reads_past = True

    command: str
    args: dict[str, Any] = {}

    def carried(self) -> list[Sent]:
        return [(self.command, self.args)]

    def decide(self, play: Play) -> None:
        wanted = play.command(self.command, self.args)
        if wanted.housekeeping != "agreed":
            raise Refusal(
                "not_for_agreement", f"{self.command} is not a command that players agree on."
            )
        # Try it now, so that a bad proposal is refused at once. At a table with a GM, the trial's
        # refusal could give away one of the GM's secrets, so it is not tried there.
        if play.state.table.for_two:
            agreeing(play.trial()).give(wanted)
        play.record(Proposed(play.actor.name, wanted.stored_as, arguments_of(wanted)))

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return False


class DropProposal(Command, frozen=True):
    """Turns the open proposal down, or withdraws it."""

    scope = "table"

    def decide(self, play: Play) -> None:
        if play.state.table.proposal is None:
            raise Refusal("no_proposal", "No proposal is open.")
        play.record(ProposalClosed(play.actor.name, "dropped"))

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return False


def agrees(state: State, giver: Member, command: Command) -> bool:
    """Whether this is the proposed command, from someone whose word settles it."""
    table, asked = state.table, state.table.proposal
    if asked is None or asked.member == giver.id or not table.keeps_house(giver):
        return False
    return (asked.command, asked.args) == (command.stored_as, arguments_of(command))


def close_proposal(draft: Draft, giver: Member, *, agreed: bool) -> None:
    """Closes the proposal if it was agreed to, or if the game has changed in everyone's sight,
    since the command might then mean something else."""
    moved = (it for it in draft.lines if isinstance(it.event, GameEvent | Rewound))
    if agreed or any(line.audience == EVERYONE for line in moved):
        draft.add(ProposalClosed(giver.name, "agreed" if agreed else "lapsed"))
