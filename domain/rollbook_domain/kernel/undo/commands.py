"""Undo and redo. Nothing is erased and no inverse is computed: an event says where the game
now stands."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from rollbook_domain.kernel.decide.command import Command, Play, draft_of, findings_of
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.model.errors import Forbidden, Refusal
from rollbook_domain.kernel.model.events import Event, EventLine, PublicEvent, mark_seen
from rollbook_domain.kernel.model.past import check_position, lines_in
from rollbook_domain.kernel.model.ranges import Ranges, extended, holds, without
from rollbook_domain.kernel.model.state import SetAside, State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.values import Position
from rollbook_domain.kernel.undo.safeguards import (
    Losses,
    corrections_lost,
    keep_guards,
    opened_deal,
)

# A roll counts as replacing an undone one only within this many rolls of the undo.
REPLACED_WITHIN = 100


class Rewound(PublicEvent, frozen=True):
    """The game stands as it did at position `to`. `out` and `back` are the ranges of the log
    that this puts out of effect and back in."""

    to: int
    out: Ranges
    back: Ranges
    by: str

    def restore(self, state: State, then: State, first: int) -> State:
        """Runs before `evolve`, with the state at `to` and the start of this commit."""
        withdrawn = extended(then.timeline.withdrawn, then.seq + 1, first - 1)
        timeline = replace(then.timeline, undone=_undone(then, first - 1), withdrawn=withdrawn)
        return mark_seen(replace(state, game=then.game.witnessed_as(state.game), timeline=timeline))


def _undone(then: State, last: int) -> Ranges:
    return extended(then.timeline.undone, then.seq + 1, last)


class Undone(Rewound, frozen=True):
    """The game stands as it did at position `to`; the ranges `out` are out of effect."""

    def evolve(self, state: State, line: EventLine) -> State:
        return replace(state, redo=(*state.redo, line.first - 1))

    def text(self) -> str:
        return f"{self.by} undoes: the game stands as it did at line {self.to}."


class Redone(Rewound, frozen=True):
    """An undo is taken back: the ranges `back` are in effect again, with the same dice."""

    def evolve(self, state: State, line: EventLine) -> State:
        return replace(state, redo=state.redo[:-1])

    def text(self) -> str:
        return f"{self.by} redoes: the game stands as it did at line {self.to}."


class RollsSetAside(Event, frozen=True):
    """The undone rolls that a new one may replace. Some may be secret, so this is sealed."""

    rolls: tuple[SetAside, ...]

    def evolve(self, state: State, line: EventLine) -> State:
        return replace(state, dice=replace(state.dice, set_aside=self.rolls))

    def text(self) -> str:
        numbers = ", ".join([str(old.roll) for old in self.rolls])
        return f"Undone rolls that stay on the record: {numbers or 'none'}."


def rewind_fields(play: Play, then: State) -> tuple[int, Ranges, Ranges]:
    """The `to`, `out` and `back` of a rewind to `then`."""
    old, new = play.state.timeline.undone, _undone(then, play.before)
    return then.seq, without(new, old), without(old, new)


def rewind(play: Play, event: Rewound, then: State) -> None:
    draft = draft_of(play)
    draft.state = event.restore(draft.state, then, draft.first)
    draft.add(event)
    # The packs may react, since the seats have not gone back with the game.
    findings = findings_of(play)
    findings.unheard, findings.before = [event], play.game


def set_rolls_aside(play: Play, event: Rewound) -> None:
    book = play.state.dice
    rolls = [old for old in book.set_aside if not holds(event.back, play.past.roll(old.roll))]
    until = book.rolls + REPLACED_WITHIN
    fresh = [
        SetAside(r.roll, r.member, r.kind, r.character, r.expression, r.secret, until)
        for r in islice(_rolls_in(play, event.out), REPLACED_WITHIN)
    ]
    # Whether this entry is written hangs only on roll numbers, which are public.
    if fresh or len(rolls) != len(book.set_aside):
        # Added to the draft itself, since the command holds no secret whatever this entry does.
        draft_of(play).add(RollsSetAside(tuple([*fresh, *rolls][:REPLACED_WITHIN])))


def _rolls_in(play: Play, ranges: Ranges) -> Iterator[DiceRolled]:
    for line in lines_in(play.past, ranges, [DiceRolled]):
        if isinstance(line.event, DiceRolled):
            yield line.event


def may_undo(state: State, member: Member) -> bool:
    latest = state.timeline.latest
    if latest is None or member.role == "spectator":
        return False
    return member.role == "gm" or (latest.member == member.id and latest.harmless)


class Undo(Command, frozen=True):
    """Puts the game back to position `to`, or to before the last game command or correction.
    A player may undo only their own last command, if it rolled and showed nothing. Unless it says
    `anyway`, it is refused if it would lose a correction of a command that it leaves, or bring
    opened hands back into play. The players of a table for two may agree on any undo but that."""

    housekeeping = "agreed"
    scope = "table"
    reads_past = True

    to: Position | None = None
    anyway: bool = False

    def decide(self, play: Play) -> None:
        latest = play.state.timeline.latest
        if not play.is_gm and not may_undo(play.state, play.actor):
            raise Forbidden(
                "not_your_undo",
                "A player may undo only their own last command, if nothing followed it and it "
                "rolled or showed nothing. Ask the GM.",
            )
        if self.to is not None:
            check_position(self.to, play.before)
            then = play.past.state_at(max(self.to, play.state.table.started_at))
        elif latest is not None:
            then = play.past.state_at(latest.first - 1)
        else:
            raise Refusal("nothing_to_undo", "No game command is in effect.")
        if not play.is_gm and (latest is None or then.seq != latest.first - 1):
            raise Forbidden("not_your_undo", "A player undoes one command only: leave out `to`.")
        if (then.timeline.latest and then.timeline.latest.first) == (latest and latest.first):
            raise Refusal("nothing_to_undo", f"The game already stands as at line {then.seq}.")
        if not (self.anyway or play.state.table.for_two):
            lost = [] if self.to is None else corrections_lost(play.state, then)
            Losses(then.seq, lost, opened_deal(play.state, then, play.past)).refuse()
        _shift(play, Undone(*rewind_fields(play, then), play.actor.name), then)
        play.intervene("undo")


class Redo(Command, frozen=True):
    """Takes back the last undo, with the same dice, unless a game command has come since. Unless it
    says `anyway`, it is refused if it would bring opened hands back into play."""

    gm_only = True
    housekeeping = "agreed"
    scope = "table"
    reads_past = True

    anyway: bool = False

    def decide(self, play: Play) -> None:
        if not play.state.redo:
            raise Refusal("nothing_to_redo", "There has been no undo since the last game command.")
        then = play.past.state_at(play.state.redo[-1])
        if not (self.anyway or play.state.table.for_two):
            Losses(then.seq, [], opened_deal(play.state, then, play.past)).refuse()
        _shift(play, Redone(*rewind_fields(play, then), play.actor.name), then)
        play.intervene("redo")


def _shift(play: Play, event: Rewound, then: State) -> None:
    now = play.state
    if now.table.for_two and (deal := opened_deal(now, then, play.past)):
        raise Refusal(
            "hands_opened",
            f"Both players have seen the hands that were dealt at line {deal}. Go back to before "
            "that line, and deal again.",
        )
    rewind(play, event, then)
    keep_guards(play, now)
    if play.state.dice.rolls:
        set_rolls_aside(play, event)
