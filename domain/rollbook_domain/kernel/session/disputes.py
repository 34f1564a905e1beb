"""Disputes. Everyone sees them, and no undo removes one."""

from msgspec.json import encode
from msgspec.structs import replace

from rollbook_domain.kernel.corrections.commands import CorrectingCommand
from rollbook_domain.kernel.corrections.past_commands import given_at
from rollbook_domain.kernel.corrections.redecide import CorrectionPlan, correct
from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.dice.proof import DiceUsed
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import EventLine, PublicEvent
from rollbook_domain.kernel.model.limits import named
from rollbook_domain.kernel.model.past import check_position
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Dispute, Remedy, Ruling
from rollbook_domain.kernel.model.values import Note, Positive
from rollbook_domain.kernel.secrets.commands import position_of

# Every dispute is sent to every member, so the reasons of one member's open ones are bounded.
_REASONS_KIB = 32


def _subject(seq: int, roll: int | None) -> str:
    return f"roll {roll}" if roll else f"line {seq}"


class DisputeOpened(PublicEvent, frozen=True):
    """A member doubts the entry at `seq`, which is roll number `roll` if it is a roll."""

    by: str
    seq: int
    roll: int | None
    reason: str

    def evolve(self, state: State, line: EventLine) -> State:
        dispute = Dispute(self.seq, self.roll, line.member, self.reason, line.seq)
        return replace(state, table=replace(state.table, disputes=(*state.table.disputes, dispute)))

    def text(self) -> str:
        return f"{self.by} disputes {_subject(self.seq, self.roll)}: {self.reason}"


class DisputeRuled(PublicEvent, frozen=True):
    """The GM settles the open dispute about the entry at `seq`."""

    by: str
    seq: int
    roll: int | None
    ruling: Ruling
    note: str | None
    remedy: Remedy | None

    def evolve(self, state: State, line: EventLine) -> State:
        disputes = tuple(
            [
                replace(
                    dispute,
                    ruling=self.ruling,
                    note=self.note,
                    remedy=self.remedy,
                    ruled_at=line.seq,
                )
                if dispute.seq == self.seq and dispute.ruling is None
                else dispute
                for dispute in state.table.disputes
            ]
        )
        return replace(state, table=replace(state.table, disputes=disputes))

    def text(self) -> str:
        remedy = {None: "", "undo": ", and undone", "reroll": ", and rolled again"}[self.remedy]
        verdict = "stands" if self.ruling == "upheld" else f"is overturned{remedy}"
        ruled = f"{self.by} rules on {_subject(self.seq, self.roll)}."
        ruled += f" {'The roll' if self.roll else 'It'} {verdict}."
        return f"{ruled} {self.note}" if self.note else ruled


def _one_of(roll: int | None, seq: int | None) -> None:
    if (roll is None) == (seq is None):
        raise ValueError("Give either `roll` or `seq`")


def _find(play: Play, roll: int | None, seq: int | None) -> tuple[int, int | None]:
    """Positions and roll numbers are public, so a sealed entry can be disputed too."""
    if seq is None:
        return position_of(play, roll or 0), roll
    check_position(seq, play.before)
    for line in play.past.commit(seq):
        if isinstance(line.event, DiceUsed):
            return seq, next((each.roll for each in line.event.rolls if each.seq == seq), None)
    return seq, None


def _is_open(play: Play, seq: int) -> bool:
    return any(each.seq == seq and each.ruling is None for each in play.state.table.disputes)


class OpenDispute(Command, frozen=True):
    """Disputes a roll, or any other line of the log."""

    scope = "table"
    reads_past = True

    reason: Note
    roll: Positive | None = None
    seq: Positive | None = None

    def __post_init__(self) -> None:
        _one_of(self.roll, self.seq)

    def decide(self, play: Play) -> None:
        seq, roll = _find(play, self.roll, self.seq)
        if _is_open(play, seq):
            subject = _subject(seq, roll)
            raise Refusal("already_disputed", f"A dispute about {subject} awaits its ruling.")
        own = [d for d in play.state.table.disputes if d.member == play.actor.id and not d.ruling]
        if len(own) >= play.limits.open_disputes:
            limit = named("open_disputes", play.limits.open_disputes)
            raise Refusal("too_many_disputes", f"Your disputes await their rulings: {limit}.")
        reasons = [self.reason, *[each.reason for each in own]]
        if own and not play.is_gm and len(encode(reasons)) > _REASONS_KIB * 1024:
            raise Refusal(
                "too_many_disputes",
                f"The reasons of your open disputes may hold {_REASONS_KIB} KiB in all. Give a "
                "shorter one, or wait for a ruling.",
            )
        play.record(DisputeOpened(play.actor.name, seq, roll, self.reason))


class RuleOnDispute(CorrectingCommand, frozen=True):
    """Upholds or overturns what was disputed. To overturn changes the game only with a `remedy`,
    which takes the command out or throws the disputed roll again. The later commands are then
    decided anew, as in a correction. At a table for two, the players agree on a ruling, and on an
    undo in place of a remedy."""

    housekeeping = "agreed"
    shown_with_rolls = ("ruling", "roll", "seq", "note", "remedy", "accept_dropped")

    ruling: Ruling
    roll: Positive | None = None
    seq: Positive | None = None
    note: Note | None = None
    remedy: Remedy | None = None
    accept_dropped: bool = False

    def __post_init__(self) -> None:
        _one_of(self.roll, self.seq)

    def _disputed(self, play: Play) -> tuple[int, int | None]:
        seq, roll = _find(play, self.roll, self.seq)
        if not _is_open(play, seq):
            raise Refusal("no_such_dispute", f"No dispute about {_subject(seq, roll)} is open.")
        return seq, roll

    def plan(self, play: Play) -> CorrectionPlan | None:
        if self.remedy is None:
            return None
        # To decide the other's commands anew would tell what they hold.
        if play.state.table.for_two:
            raise Refusal(
                "table_for_two", "A table for two has no `remedy`. Rule, and then agree on an undo."
            )
        seq, roll = self._disputed(play)
        if self.ruling == "upheld":
            raise Refusal(
                "upheld_stands",
                "What is upheld stands, so it takes no remedy. Overturn it, or leave out `remedy`.",
            )
        at = given_at(play, seq)
        if self.remedy == "undo":
            return CorrectionPlan(at, "drops")
        return CorrectionPlan(at, "rerolls", roll_at=seq if roll else None)

    def decide(self, play: Play) -> None:
        plan = self.plan(play)
        seq, roll = self._disputed(play)
        play.record(DisputeRuled(play.actor.name, seq, roll, self.ruling, self.note, self.remedy))
        if plan is not None:
            correct(play, plan, accept_dropped=self.accept_dropped)
