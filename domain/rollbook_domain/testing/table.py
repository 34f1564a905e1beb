"""The test table: given these commands, when this one, then these events."""

import itertools
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from random import Random
from typing import Any, Self, TypeVar

import msgspec
from msgspec import UNSET

from rollbook_domain.kernel.decide.command import Command, Sent
from rollbook_domain.kernel.decide.framing import CommandGiven, Intervened, SecretGlimpsed
from rollbook_domain.kernel.decide.pack import Pack
from rollbook_domain.kernel.decide.submission import Submission, read_submission, server_submission
from rollbook_domain.kernel.dice.proof import DiceUsed, SeedKept
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.model.aggregates import Aggregate
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import Event, EventLine
from rollbook_domain.kernel.model.game import Game
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.preview.preview import preview
from rollbook_domain.kernel.referee import decide
from rollbook_domain.kernel.rulebook.rulebook import Rulebook
from rollbook_domain.kernel.session.lifecycle import FreshSeeds, Player, StartSession
from rollbook_domain.kernel.session.members import HOST, AddMember, IssueToken
from rollbook_domain.packs import BUILT_IN
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.testing.memory import LoadedSeeds, MemoryPast
from rollbook_domain.testing.promises import Eyes, check_folds, check_storage, plain

GM, ANA, BEN, WATCHER = "m1", "m2", "m3", "m4"

E = TypeVar("E", bound=Event)
S = TypeVar("S")

# Every commit has these around what its rule records.
_FRAMING = (CommandGiven, SeedKept, DiceUsed, SecretGlimpsed, Intervened)


@cache
def _rulebook(added: tuple[Pack, ...]) -> Rulebook:
    return Rulebook([*BUILT_IN, *added])


class Table:
    """The GM, Ana on side `red`, Ben on side `blue`, and a spectator, playing these packs with
    what they require, or else the built-in ones. Other keywords are options, with no prefix.
    A table `for_two` has no GM, so Ana is "m1", Ben "m2" and the spectator "m3".

    A command is a Command, or a `(type, args)` pair as a client would send it.
    """

    # Turn off only where a player joins a side in mid-turn: its hand was sealed without them.
    replays_agree = True

    def __init__(
        self,
        *packs: Pack,
        limits: Limits | None = None,
        seed: int = 1,
        for_two: bool = False,
        **options: object,
    ) -> None:
        self.rules = rules = _rulebook(tuple([pack for pack in packs if pack not in BUILT_IN]))
        self.limits, self.rng = limits or Limits(), Random(seed)
        self.state = rules.State()
        self.past = MemoryPast(self.state)
        self.lines: list[EventLine] = []
        self._ids = itertools.count(1)
        self._eyes: dict[str, Eyes] = {}
        keys = {each.name: each.key for each in rules.options}
        chosen = {keys.get(name, name): value for name, value in options.items()}
        start = rules.own(StartSession)(
            "Test",
            "GM",
            msgspec.convert(chosen, rules.Options),
            FreshSeeds("00", "00", "00"),
            tuple([pack.id for pack in packs]) or UNSET,
            (Player("Ana", "red"), Player("Ben", "blue")) if for_two else UNSET,
        )
        self.serve(start, HOST)
        if for_two:
            self.serve(IssueToken("m2"), self.member("m2"))
        else:
            self.serve(AddMember("Ana", "player", "red"))
            self.serve(AddMember("Ben", "player", "blue"))
        self.serve(AddMember("Wim", "spectator"))

    # Playing

    def given(self, *commands: Command | Sent) -> Self:
        for command in commands:
            self.when(command)
        return self

    def when(
        self,
        command: Command | Sent,
        *,
        by: str = GM,
        dice: Sequence[int] | None = None,
        entered: Sequence[int] | None = None,
        id: str | None = None,
        question: str | None = None,
    ) -> Self:
        """`dice` loads the server's dice, which must all be used. `entered` are real ones."""
        submission = self._submission(command, by, dice=entered, id=id, question=question)
        self._commit(submission, self.member(by), LoadedSeeds(self.rng, dice or ()))
        if dice is not None:
            rolled = [face for roll in self.rolls for face in roll.faces]
            fresh = len(rolled) - sum(len(roll.reused) for roll in self.rolls)
            assert fresh == len(dice), f"The rules rolled {rolled}, not {dice}."
        return self

    def then(self, *expected: Event | type[Event]) -> Self:
        """The last command recorded just these, in this order. A class matches that very class,
        and an event an equal one. The entries that frame every command are left out."""
        found = [event for event in self.events if not isinstance(event, _FRAMING)]
        same = len(found) == len(expected) and all(
            type(event) is self.rules.own(wanted) if isinstance(wanted, type) else event == wanted
            for event, wanted in zip(found, expected, strict=True)
        )
        wanted = [each.__name__ if isinstance(each, type) else repr(each) for each in expected]
        assert same, "\n  ".join(["Expected:", *wanted]) + "\n  ".join(
            ["\nRecorded:", *map(repr, found)]
        )
        return self

    def refuses(self, command: Command | Sent, code: str, **how: Any) -> Refusal:
        try:
            self.when(command, **how)
        except Refusal as refusal:
            if refusal.code != code:
                raise AssertionError(f"Refused as {refusal.code}, not as {code}.") from refusal
            return refusal
        raise AssertionError(f"Accepted, and not refused as {code}: {self.events}")

    def preview(self, command: Command | Sent, *, by: str = GM) -> Any:
        submission = self._submission(command, by)
        return plain(preview(self.state, self.member(by), submission, self.past, self.limits))

    def odds(self, command: Command | Sent, *, by: str = GM) -> dict[str, Fraction]:
        odds = self.preview(command, by=by).get("odds", {})
        return {outcome: Fraction(chance) for outcome, chance in odds.items()}

    def serve(self, command: Command, actor: Member | None = None) -> None:
        """Gives one of the server's own commands, such as AddMember."""
        submission = server_submission(f"s{next(self._ids)}", command, self.limits, self.rules)
        self._commit(submission, actor or self.member(GM), LoadedSeeds(self.rng))

    def _submission(self, command: Command | Sent, by: str, **envelope: object) -> Submission:
        name, args = command if isinstance(command, tuple) else (command.stored_as, command)
        sent = {"id": f"c{next(self._ids)}", "type": name, "args": plain(args)}
        sent |= {key: value for key, value in envelope.items() if value is not None}
        return read_submission(sent, self.limits, self.rules, self.state, self.member(by))

    def _commit(self, submission: Submission, actor: Member, seeds: LoadedSeeds) -> None:
        before, past = self.state, self.past if submission.command.reads_past else None
        as_it_was = msgspec.json.encode(before)
        try:
            decision = decide(before, actor, submission, seeds, past, self.limits)
        except Refusal as refusal:
            assert not seeds.touched, "Refused after rolling. Check everything first."
            if refusal.code == "pack_not_enabled":
                refusal.add_note("Name that pack in `Table(…)`, or in your own pack's `requires`.")
            raise
        assert msgspec.json.encode(before) == as_it_was, (
            f"A state was changed in place, by {submission.command.stored_as} or one of its "
            "events' `apply_to`. Return a new value, as in `{**old, key: item}`."
        )
        check_folds(before, decision.lines)
        self.state, self.lines = decision.state, decision.lines
        self.past.log += self.lines
        self.past.states[self.state.seq] = self.state
        check_storage(before, self.lines, self.state, self.past)
        for member in self.state.table.members.values():
            eyes = self._eyes.setdefault(member.id, Eyes(self.past.states[0]))
            eyes.check_patch(before, self.state, member)
            if self.replays_agree:
                eyes.check_replay(self.past.log, member)

    # Looking

    def member(self, member: str) -> Member:
        return self.state.table.members[member]

    def view(self, member: str = GM) -> Any:
        """The state as that member's client has it."""
        return self._eyes[member].view

    def questions(self, member: str = GM) -> list[str]:
        """The ids of those that are open to that member."""
        return [each["id"] for each in self.view(member)["actions"].get("questions", ())]

    @property
    def game(self) -> Game:
        return self.state.game

    def read(self, aggregate: Aggregate[S]) -> S:
        return self.game.read(aggregate)

    def character(self, character: str) -> Character:
        return self.read(SHEETS)[character]

    @property
    def events(self) -> list[Event]:
        """Those of the last command, as are all that follow."""
        return [line.event for line in self.lines]

    def events_of(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    def seen_by(self, member: str) -> list[Event]:
        return [line.event for line in self.lines if admits(line.audience, self.member(member))]

    @property
    def rolls(self) -> list[DiceRolled]:
        return self.events_of(DiceRolled)

    @property
    def outcome(self) -> str | None:
        outcomes = [event.stated_outcome() for event in self.events]
        return next((outcome for outcome in reversed(outcomes) if outcome), None)
