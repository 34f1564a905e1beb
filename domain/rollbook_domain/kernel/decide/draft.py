"""The commit that is being written. It is the referee's: a rule reaches it only through a Play."""

from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.kernel.decide.framing import Intervention
from rollbook_domain.kernel.dice.proof import DealNotice, RollNotice
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.dice.sources import Binding
from rollbook_domain.kernel.model.audience import EVERYONE, Audience
from rollbook_domain.kernel.model.events import Event, EventLine
from rollbook_domain.kernel.model.game import Game
from rollbook_domain.kernel.model.state import State

E = TypeVar("E", bound=Event)
ByKind = Mapping[type[Event], Sequence[Any]]


class Savepoint(Struct, frozen=True):
    state: State
    lines: int
    rolls: int
    deals: int
    interventions: dict[Intervention, None]


class Draft:
    def __init__(self, state: State, member: str, command_id: str) -> None:
        self.state = state
        self.first = state.seq + 1
        self.lines: list[EventLine] = []
        self.rolls: list[RollNotice] = []
        self.deals: list[DealNotice] = []
        self.interventions: dict[Intervention, None] = {}
        self.acted_for: dict[str, None] = {}
        self._seeded = [0, 0]
        self._signed = (member, command_id)

    @property
    def next_seq(self) -> int:
        return self.first + len(self.lines)

    def seeded(self, *, secret: bool) -> int:
        """How many of its open rolls, or of its secret ones, have taken faces from their seed."""
        return self._seeded[secret]

    def add(self, event: Event, audience: Audience | None = None) -> EventLine:
        audience = audience or event.audience(self.state)
        line = EventLine(self.first + len(self.lines), self.first, *self._signed, audience, event)
        self.lines.append(line)
        self.state = event.evolve(self.state, line)
        return line

    def notice(self, roll: DiceRolled, *, seeded: bool) -> None:
        """Notes what everyone will be told of the roll that is about to be added."""
        told = roll.roll, self.next_seq, roll.source, roll.secret, seeded, roll.replaces
        self.rolls.append(RollNotice(*told))
        self._seeded[roll.secret] += seeded
        if roll.source == "entered" and len(roll.reused) < len(roll.faces):
            self.interventions["entered_dice"] = None

    def make_public(self, line: EventLine) -> None:
        """For a secret roll that has taken no face from this commit's seed."""
        assert isinstance(line.event, DiceRolled)
        line.audience, line.event = EVERYONE, replace(line.event, secret=False)
        index = line.event.roll - self.rolls[0].roll
        self.rolls[index] = replace(self.rolls[index], secret=False)

    def savepoint(self) -> Savepoint:
        counts = len(self.lines), len(self.rolls), len(self.deals)
        return Savepoint(self.state, *counts, dict(self.interventions))

    def rolled_since(self, to: Savepoint) -> list[tuple[EventLine, RollNotice]]:
        return [(self.lines[each.seq - self.first], each) for each in self.rolls[to.rolls :]]

    def put_back(self, rolled: list[tuple[EventLine, RollNotice]]) -> None:
        """Keeps rolls on the record, though their command and any override are rolled back."""
        for line, notice in rolled:
            assert isinstance(line.event, DiceRolled)
            checks = tuple([replace(check, ruled=None) for check in line.event.checks])
            self.notice(roll := replace(line.event, checks=checks), seeded=notice.seeded)
            self.add(roll, line.audience)

    def roll_back(self, to: Savepoint) -> None:
        for notice in self.rolls[to.rolls :]:
            self._seeded[notice.secret] -= notice.seeded
        self.state, self.interventions = to.state, dict(to.interventions)
        del self.lines[to.lines :], self.rolls[to.rolls :], self.deals[to.deals :]


class Findings(Struct):
    """What is learned of one command as it is decided. A correction's commit holds many."""

    # Who may read the command. Using the open seed fixes it, as the faces depend on that.
    audience: Audience = EVERYONE
    fixed: bool = False
    # Whether it involves a secret that the actor cannot see, for a preview to say so.
    assumed: bool = False
    # Who may know the targets of all its rolls.
    targets: Audience = EVERYONE
    # How many dice its rules have said that they will throw.
    dice: int = 0
    # The events that reactions have yet to hear of, and the game from before the first.
    unheard: list[Event] = []
    before: Game | None = None

    @property
    def binding(self) -> Binding:
        return "command" if self.audience == EVERYONE else "id"


def by_kind(events: Iterable[Event]) -> ByKind:
    found: dict[type[Event], list[Event]] = {}
    for event in events:
        found.setdefault(type(event), []).append(event)
    return found


class FormerTelling(Struct, frozen=True):
    """It is empty outside a correction. A rule that makes up ids reads it to give the same ones
    again, since later commands name them."""

    args: Mapping[str, Any] = {}
    own: ByKind = {}
    everyones: ByKind = {}
    # What earlier commands once made and no longer do, as `GameEvent.makes` names it.
    unmade: AbstractSet[tuple[str, str]] = frozenset()

    def recorded(self, kind: type[E]) -> Sequence[E]:
        """The events of that very class that this command recorded."""
        return self.own.get(kind, ())

    def recorded_by_all(self, kind: type[E]) -> Sequence[E]:
        """Those of all the commands that the correction gives again."""
        return self.everyones.get(kind, ())
