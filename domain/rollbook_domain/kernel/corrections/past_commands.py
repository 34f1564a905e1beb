"""The events that frame a correction, and the old commands that it reads from the log to give
again."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.kernel.decide.command import Play
from rollbook_domain.kernel.decide.framing import CommandGiven
from rollbook_domain.kernel.dice.deal import CardsDrawn
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.model.audience import Audience
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import EventLine, GameEvent, PublicGameEvent
from rollbook_domain.kernel.model.limits import Limits, named
from rollbook_domain.kernel.model.past import Past, lines_in
from rollbook_domain.kernel.model.ranges import joined, without
from rollbook_domain.kernel.model.state import Correction, LatestCommand, State
from rollbook_domain.kernel.model.text import as_words
from rollbook_domain.kernel.undo.commands import Rewound

# A correction holds all that it reads in memory, so entries are bounded as well as commands.
_ENTRIES_EACH = 50
# About what a retold roll takes to cite one old face.
_CITATION_BYTES = 32
# The `how` of a correction that takes out every command from `at` on.
UNDOES = "undoes"


class Corrected(Rewound, frozen=True):
    """The game goes back to `to`, and the rest of this commit decides the later commands again.
    `at` is where the corrected command was first given."""

    at: int
    how: str

    def restore(self, state: State, then: State, first: int) -> State:
        """Unlike an undo, it builds on all that has been done since `to`."""
        old, state = state.timeline, super().restore(state, then, first)
        timeline = replace(state.timeline, withdrawn=old.withdrawn, corrections=old.corrections)
        timeline = replace(timeline, asked=old.asked, retold_until=first)
        return replace(state, timeline=timeline)

    def evolve(self, state: State, line: EventLine) -> State:
        timeline = replace(
            state.timeline, latest=LatestCommand(line.first, line.member, harmless=False)
        )
        if self.how == UNDOES:
            standing = tuple([each for each in timeline.corrections if each.at < self.at])
        else:
            standing = (*timeline.corrections, Correction(line.first, self.at))
        state = replace(state, timeline=replace(timeline, corrections=standing), redo=())
        last = {"drops": self.at, UNDOES: line.first - 1}.get(self.how)
        return _withdraw(state, self.at, last) if last else state

    def undoable(self) -> bool:
        return True

    def timeline_mark(self) -> Literal["correction"]:
        return "correction"

    def text(self) -> str:
        if self.how == UNDOES:
            return f"{self.by} undoes all after line {self.at - 1}, and keeps earlier corrections."
        return f"{self.by} {self.how} the command at line {self.at}; what followed is played again."


def _withdraw(state: State, first: int, last: int) -> State:
    withdrawn = joined(state.timeline.withdrawn, first, last)
    return replace(state, timeline=replace(state.timeline, withdrawn=withdrawn))


class CommandRetold(GameEvent, frozen=True):
    """A command as a correction gives it again. `args` is JSON, `at` is where it was first given,
    and `dice_at` lists the entries that hold its faces and cards."""

    by: str
    member: str
    id: str
    type: str
    args: str
    at: int
    dice_at: tuple[int, ...]

    def text(self) -> str:
        return f"Again: {self.by}’s “{as_words(self.type)}” from line {self.at}."


class CommandDropped(PublicGameEvent, frozen=True):
    """A later command that a correction has made illegal. The cause may be secret, so it is
    left to the GM's preview."""

    at: int

    def evolve(self, state: State, line: EventLine) -> State:
        return _withdraw(state, self.at, self.at)

    def text(self) -> str:
        return f"The command at line {self.at} is no longer legal, and is dropped."


class PastCommand(Struct, frozen=True):
    """A game command in effect, which was first given at position `at`."""

    at: int
    member: str
    id: str
    type: str
    args: dict[str, Any]
    audience: Audience
    # The lines that hold its own faces and cards, and the positions of those from earlier on.
    dice: tuple[EventLine, ...]
    earlier: tuple[int, ...] = ()
    # All its lines as it now stands, and the game events among them, after the first.
    lines: tuple[EventLine, ...] = ()
    events: tuple[EventLine, ...] = ()

    @property
    def span(self) -> tuple[int, int]:
        return self.lines[0].seq, self.lines[-1].seq


class CommandsInEffect(Struct, frozen=True):
    """From the game at `base`, these steps lead to the game as it stands."""

    base: int
    steps: list[PastCommand]


def commands_from(play: Play, at: int) -> CommandsInEffect:
    """Holds the command that was first given at `at`, and all that follow it."""
    in_effect = commands_after(play.state, play.past, play.limits, at - 1)
    if all(step.at != at for step in in_effect.steps):
        raise Refusal(
            "not_in_effect", f"The command at line {at} has been undone or dropped already."
        )
    return in_effect


def commands_after(now: State, past: Past, limits: Limits, position: int) -> CommandsInEffect:
    """Holds every command that was first given after this position.

    Where a later correction went further back, the state at the position is the uncorrected one.
    They then start where that correction did.
    """
    most = limits.corrected_commands
    base, steps, entries, size, later = now.seq, [], 0, 0, 0

    def in_effect(first: int, last: int) -> Iterator[EventLine]:
        nonlocal base, entries, size
        spans = without(((first, last),), now.timeline.undone) if first <= last else ()
        for line in lines_in(past, spans):
            if (entries := entries + 1) > _ENTRIES_EACH * (most + 1):
                raise _too_far_back(most)
            if (size := size + retold_bytes(line)) > limits.corrected_bytes:
                raise too_heavy(limits)
            if isinstance(line.event, Corrected):
                base = min(base, line.event.to)
            yield line

    for step in map(past_command, commands_in(in_effect(position + 1, now.seq))):
        steps.append(step)
        base = min(base, step.at - 1) if step.at > position else base
        if (later := later + (step.at > position + 1)) > most:
            raise _too_far_back(most)
    steps += map(past_command, commands_in(in_effect(base + 1, position)))
    return CommandsInEffect(base, sorted(steps, key=lambda step: step.at))


def retold_bytes(line: EventLine) -> int:
    """Its bytes, as they would be if it were retold."""
    event = line.event
    uncited = len(event.faces) - len(event.reused) if isinstance(event, DiceRolled) else 0
    return len(msgspec.json.encode(event)) + _CITATION_BYTES * uncited


def too_heavy(limits: Limits) -> Refusal:
    return Refusal(
        "too_far_back",
        "That would take too many bytes to play again: "
        f"{named('corrected_bytes', limits.corrected_bytes)}. Edit the sheet instead.",
    )


def _too_far_back(most: int) -> Refusal:
    return Refusal(
        "too_far_back",
        f"Too much follows that command: {named('corrected_commands', most)} commands, of "
        f"{_ENTRIES_EACH} entries on average. Edit the sheet instead.",
    )


def commands_in(lines: Iterable[EventLine]) -> Iterator[list[EventLine]]:
    """The lines of each game command: its whole commit, or its part of a correction's."""
    command: list[EventLine] = []
    for line in lines:
        if command and not _belongs(line, command[0]):
            yield command
            command = []
        event = line.event
        if (
            command
            or isinstance(event, CommandRetold)
            or (isinstance(event, CommandGiven) and event.game)
        ):
            command.append(line)
    if command:
        yield command


def tellings_in(commit: Iterable[EventLine]) -> list[list[EventLine]]:
    """Its own command's lines, and then those of each command that it retells."""
    tellings: list[list[EventLine]] = []
    for line in commit:
        if not tellings or isinstance(line.event, CommandRetold):
            tellings.append([])
        tellings[-1].append(line)
    return tellings


def _belongs(line: EventLine, opener: EventLine) -> bool:
    if opener.seq == opener.first:
        return line.first == opener.first
    event = line.event
    return isinstance(event, GameEvent) and not isinstance(event, CommandRetold | CommandDropped)


def past_command(lines: list[EventLine]) -> PastCommand:
    opener, told = lines[0], lines[0].event
    events = tuple([line for line in lines[1:] if isinstance(line.event, GameEvent)])
    if isinstance(told, CommandRetold):
        given = (told.at, told.member, told.id, told.type, msgspec.json.decode(told.args))
        return PastCommand(
            *given, opener.audience, _dice(lines), told.dice_at, tuple(lines), events
        )
    assert isinstance(told, CommandGiven)
    args = msgspec.json.decode(told.sent).get("args", {})
    given = (opener.seq, opener.member, opener.command, told.type, args)
    return PastCommand(*given, opener.audience, _dice(lines), (), tuple(lines), events)


def _dice(lines: list[EventLine]) -> tuple[EventLine, ...]:
    """The rolls and draws that brought a face or a card of their own."""
    return tuple(
        [
            line
            for line in lines
            if (
                isinstance(event := line.event, DiceRolled) and len(event.reused) < len(event.faces)
            )
            or (isinstance(event, CardsDrawn) and event.reused is None)
        ]
    )


def given_at(play: Play, position: int) -> int:
    """Where the game command behind this line was first given."""
    commit = play.past.commit(position)
    for line in reversed(commit[: position - commit[0].seq + 1]):
        if isinstance(line.event, CommandRetold):
            return line.event.at
    given = commit[0].event
    if not (isinstance(given, CommandGiven) and given.game):
        raise Refusal(
            "not_a_game_command",
            f"Line {position} is not part of a game command. To take back an undo or a "
            "correction, use Redo or Undo.",
        )
    return commit[0].seq
