"""The GM lifts the screen: OpenSecrets from a whole fight or evening, and RevealRoll from one
roll."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.kernel.corrections.past_commands import tellings_in
from rollbook_domain.kernel.decide.catalog import known_ids
from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.decide.framing import CommandGiven
from rollbook_domain.kernel.decide.hooks import Spoiler
from rollbook_domain.kernel.decide.needs import Need
from rollbook_domain.kernel.dice.proof import RollsRevealed, SeedKept
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.model.audience import GM_ONLY
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import EventLine, PublicEvent
from rollbook_domain.kernel.model.game import Game
from rollbook_domain.kernel.model.past import check_position
from rollbook_domain.kernel.model.ranges import holds
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Opened
from rollbook_domain.kernel.model.text import counted, did_you_mean
from rollbook_domain.kernel.model.values import Id, Position, Positive, Value, id_of
from rollbook_domain.kernel.secrets.log_reader import LogReader
from rollbook_domain.kernel.secrets.opener import Opener
from rollbook_domain.kernel.secrets.policy import HAND_IN_PLAY, spoilers_in
from rollbook_domain.kernel.secrets.selection import LogRange, Selection

# The stretch is read while the table waits, and the commit goes to every member whole.
_MOST_READ = 50_000
_MOST_LINES = 5_000
_MOST_MIB = 4

_STILL_HIDDEN = (
    "The lines about characters who are still hidden stay sealed. To open those too, give "
    "`hidden: true`."
)

# The members who play a character, as far as the table knows.
KNOWN_PLAYERS: Need[Callable[[Game, str], Sequence[str]]] = Need(lambda game, character: ())


def _own_up(play: Play, log: LogReader, opener: Opener) -> None:
    """Marks whom the GM has rolled for behind the screen, which was not said at the time."""
    members, players_of = play.state.table.members, play.supplied(KNOWN_PLAYERS)
    for line in opener.lines.values():
        roll = line.event
        if not (isinstance(roll, DiceRolled) and roll.character and line.audience == GM_ONLY):
            continue
        if members[roll.member].role == "gm":
            play.act_for(players_of(log.games_around(line)[0], roll.character), roll.who)


class SecretsOpened(PublicEvent, frozen=True):
    """The RollsRevealed that follow it open so many `rolls` and other `lines`, from between two
    positions. `withheld` counts those that hold another secret, and so stay sealed. It is `whole`
    if no roll that was thrown in the stretch is secret any more."""

    after: int
    before: int
    character: str | None
    rolls: int
    lines: int
    withheld: int
    whole: bool

    def evolve(self, state: State, line: EventLine) -> State:
        opened = (*state.table.opened, Opened(self.after, self.before, line.first, self.whole))
        return replace(state, table=replace(state.table, opened=opened))

    def text(self) -> str:
        whose = " of one character" if self.character else ""
        counts = f"{counted(self.rolls, 'roll')} and {counted(self.lines, 'other line')}"
        text = f"The GM opens the secrets{whose} from line {self.after + 1} to {self.before - 1}"
        text += f": {counts}."
        if self.withheld:
            text += f" It leaves {counted(self.withheld, 'line')} with other secrets sealed."
            text += " A preview tells the GM why."
        left = "No roll there is" if self.whole else "Some rolls there are"
        return f"{text} {left} still secret."


class LineToOpen(Value, frozen=True):
    """`sent` is a command's JSON, all of which is shown."""

    seq: int
    type: str
    text: str
    sent: str | None = None


class Withheld(Value, frozen=True):
    """A line that stays sealed, and the secret that opening it would show."""

    seq: int
    text: str
    holds: str


class Opens(Value, frozen=True):
    """`also_shows` lists the secrets that the opened `lines` give away in passing."""

    rolls: int
    whole: bool
    lines: list[LineToOpen]
    withheld: list[Withheld]
    also_shows: list[str]


class _Plan(Struct, frozen=True):
    log: LogReader
    opener: Opener
    heading: SecretsOpened
    reveals: list[RollsRevealed]


class OpenSecrets(Command, frozen=True):
    """Opens to everyone the secret rolls between two lines of the log, with the sealed damage,
    healing and edits of the characters who took part, or only those of one `character`. It never
    opens a whisper, a hand in play, a template, a hidden ability, notes or items. A character that
    is still hidden stays so, unless it is that `character` or `hidden` is true. No undo seals
    anything again, so preview it first."""

    gm_only = True
    scope = "table"
    reads_past = True
    listed_under = "dice"

    after: Position
    before: Position | None = None
    character: Annotated[Id, id_of("character")] | None = None
    hidden: bool = False

    def __post_init__(self) -> None:
        if self.before is not None and self.before <= self.after:
            raise ValueError("`before` must be a later line than `after`")

    def decide(self, play: Play) -> None:
        plan = self._plan(play)
        for event in (plan.heading, *plan.reveals):
            play.record(event)
        _own_up(play, plan.log, plan.opener)

    def opens(self, play: Play) -> tuple[str, Opens, str | None]:
        """What the table would be told, all that it would be shown, and how to show more."""
        plan = self._plan(play)
        opener, heading = plan.opener, plan.heading
        lines = [_to_open(line, play.state) for _, line in sorted(opener.lines.items())]
        withheld = [
            Withheld(seq, _told(plan.log.line(seq), play.state), secret.what)
            for seq, secret in sorted(opener.withheld.items())
        ]
        shown = Opens(heading.rolls, heading.whole, lines, withheld, [*opener.warnings])
        hidden = any(secret.character for secret in opener.withheld.values())
        return heading.text(), shown, _STILL_HIDDEN if hidden else None

    def _plan(self, play: Play) -> _Plan:
        span, log = self._range(play), LogReader(play.state, play.past)
        selection = Selection(log, span, self.character)
        opener = Opener(log, may_show=lambda character: self.hidden or character == self.character)
        for line in selection.wanted:
            if line.seq not in opener.lines:
                opener.open(line)
            if len(opener.lines) > _MOST_LINES:
                raise _too_much(f"open more than {_MOST_LINES:,} lines")
        whole = all(it.seq in opener.lines or not log.is_secret_roll(it) for it in selection.thrown)
        if not (opener.lines or (whole and self._completes(selection.thrown, play.state))):
            raise self._nothing(play, opener)
        reveals, size = [], 0
        for reveal in _reveals(log, opener):
            reveals.append(reveal)
            if (size := size + sum(len(each.body) for each in reveal.opened)) > _MOST_MIB * 2**20:
                raise _too_much(f"open more than {_MOST_MIB} MiB")
        rolls = sum(len(each.rolls) for each in reveals)
        counts = rolls, sum(len(each.told) for each in reveals) - rolls, len(opener.withheld)
        heading = SecretsOpened(span.after, span.before, self.character, *counts, whole)
        return _Plan(log, opener, heading, reveals)

    def _range(self, play: Play) -> LogRange:
        check_position(self.after, play.before)
        end, inherited = play.before + 1, play.state.dice.inherited
        span = LogRange(max(self.after, inherited), min(self.before or end, end))
        if span.before - span.after > _MOST_READ:
            raise _too_much(f"go through more than {_MOST_READ:,} lines")
        if span.before - span.after > 1:
            return span
        if self.after < inherited:
            raise Refusal(
                "inherited_roll",
                "Those lines are from before this session was forked. Open them there.",
            )
        raise Refusal("nothing_to_open", f"That stretch has no line: it starts after {self.after}.")

    def _completes(self, thrown: list[EventLine], now: State) -> bool:
        """Rolls that were all revealed one by one count as fair once their stretch is opened."""
        counted = [LogRange(each.after, each.before) for each in now.table.opened if each.whole]
        new = any(all(line.seq not in each for each in counted) for line in thrown)
        return new and not self.character

    def _nothing(self, play: Play, opener: Opener) -> Refusal:
        names = known_ids(play.state, play.actor, "character")
        unknown = self.character if self.character not in names else None
        whose = f" of {unknown!r}" if unknown else " of that character" * bool(self.character)
        message = f"That stretch has no secret roll, damage, healing or edit{whose} left to open."
        for seq, secret in [*opener.withheld.items()][:1]:
            message += f" Line {seq} stays sealed, since it would show {secret.what}."
            message += " To show that, give `hidden: true`." * bool(secret.character)
        if unknown:
            message += did_you_mean(unknown, names)
        return Refusal("nothing_to_open", message)


def _too_much(what: str) -> Refusal:
    return Refusal("too_much_at_once", f"That would {what}. Open a shorter stretch at a time.")


def _reveals(log: LogReader, opener: Opener) -> Iterator[RollsRevealed]:
    """One for each command, so that looking up a roll reads no more than its own."""
    for first in sorted({line.first for line in opener.lines.values()}):
        for telling in tellings_in(log.commit(first)):
            if told := [line for line in telling if line.seq in opener.lines and _tells(line)]:
                yield RollsRevealed(
                    tuple([line.event.roll for line in told if isinstance(line.event, DiceRolled)]),
                    opener.openings(told),
                    tuple([_told(line, log.now) for line in told]),
                )


def _tells(line: EventLine) -> bool:
    return not isinstance(line.event, CommandGiven | SeedKept)


def _told(line: EventLine, now: State) -> str:
    event = line.event
    name = f"Roll {event.roll}" if isinstance(event, DiceRolled) else f"Line {line.seq}"
    undone = event.undoable() and holds(now.timeline.undone, line.seq)
    return f"{name}{', out of effect when opened' * undone}: {event.text()}"


def _to_open(line: EventLine, now: State) -> LineToOpen:
    sent = line.event.sent if isinstance(line.event, CommandGiven) else None
    return LineToOpen(line.seq, line.event.stored_as, _told(line, now), sent)


class RevealRoll(Command, frozen=True):
    """Opens a secret roll to everyone, with the other secret rolls that share its seed. It is
    refused if they would show another secret, such as a hidden ability, or a hidden character
    that this roll is not about."""

    gm_only = True
    scope = "table"
    reads_past = True
    listed_under = "dice"

    roll: Positive

    def decide(self, play: Play) -> None:
        position = position_of(play, self.roll)
        if position <= play.state.dice.inherited:
            raise Refusal(
                "inherited_roll",
                f"Roll {self.roll} was made before this session was forked. Reveal it there.",
            )
        log = LogReader(play.state, play.past)
        line = log.line(position)
        if not log.is_secret_roll(line):
            raise Refusal("not_secret", f"Everyone can see roll {self.roll} already.")
        its_own = {each.character for each in spoilers_in(line, log, ())}
        opener = Opener(log, may_show=its_own.__contains__)
        if not opener.open(line):
            raise self._refusal(opener.withheld[position])
        lines = [each for _, each in sorted(opener.lines.items())]
        rolls = [each.event for each in lines if isinstance(each.event, DiceRolled)]
        play.record(
            RollsRevealed(
                tuple([roll.roll for roll in rolls]),
                opener.openings(lines),
                tuple([f"Roll {roll.roll}: {roll.text()}" for roll in rolls]),
            )
        )
        _own_up(play, log, opener)

    def _refusal(self, secret: Spoiler) -> Refusal:
        if secret is HAND_IN_PLAY:
            return Refusal(
                "hand_in_play",
                f"The seed of roll {self.roll} also dealt a hand in play. End the turn first.",
            )
        message = f"Roll {self.roll} cannot be proven without showing {secret.what}."
        if secret.character:
            message += " Reveal that character first, or give OpenSecrets with `hidden: true`."
        return Refusal("still_secret", message)


def position_of(play: Play, roll: int) -> int:
    if roll > play.state.dice.rolls:
        raise Refusal("no_such_roll", f"There is no roll {roll}: {play.state.dice.rolls} so far.")
    return play.past.roll(roll)
