"""A command, and the Play in which it is decided: all that a rule may read, roll and record.
Each calls the other, so they share a module."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Literal, Protocol, Self, TypeVar

import msgspec

from rollbook_domain.kernel.decide.draft import Draft, Findings, FormerTelling
from rollbook_domain.kernel.decide.framing import ByHand, Intervention
from rollbook_domain.kernel.decide.needs import Function, Need, TableRules
from rollbook_domain.kernel.decide.withdrawals import Feature
from rollbook_domain.kernel.dice.deal import CardsDrawn
from rollbook_domain.kernel.dice.expression import Expression
from rollbook_domain.kernel.dice.forecast import PathDice, TrialDice
from rollbook_domain.kernel.dice.notation import parse
from rollbook_domain.kernel.dice.proof import DealNotice
from rollbook_domain.kernel.dice.roll import DiceRolled, Roll, Verdict, without_checks
from rollbook_domain.kernel.dice.sources import DiceSource, TableDice
from rollbook_domain.kernel.model.aggregates import Aggregate
from rollbook_domain.kernel.model.audience import EVERYONE, Audience, admits, narrowed
from rollbook_domain.kernel.model.errors import Forbidden, PackError, Refusal
from rollbook_domain.kernel.model.events import Event
from rollbook_domain.kernel.model.game import Game, Option
from rollbook_domain.kernel.model.limits import Limits, named
from rollbook_domain.kernel.model.past import Past
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.text import as_words, did_you_mean, listed
from rollbook_domain.kernel.model.values import Value

# game: undone and corrected with the game. table: stays through an undo.
# server: given by the server for a route or a tool, never sent by a member.
Scope = Literal["game", "table", "server"]
# How the players of a table for two give a command that takes a GM elsewhere.
# alone: either gives it, and is decided as a player. agreed: one proposes it and the other gives
# it, and is decided as a GM.
Housekeeping = Literal["alone", "agreed"]
# A command as it is sent and stored: its name and its arguments.
Sent = tuple[str, dict[str, Any]]
S = TypeVar("S")
_LONGEST_CHAIN = 20
_LINKS = {"attacker": "by", "caster": "by", "character": "for", "target": "on", "targets": "on"}
_NEW = FormerTelling()


class Command(Value, frozen=True):
    """Its fields are its arguments, and its docstring is its entry in the reference.

    `__post_init__` may raise ValueError for arguments that contradict each other. A class with no
    `decide` of its own is only a base.
    """

    # Its name on the wire and in the log, from which a correction reads it again. That is the
    # class's name, unless the class gives another: a renamed class keeps its old one.
    stored_as: ClassVar[str]
    gm_only: ClassVar[bool] = False
    # Declare it only if no event, refusal or preview of the command can tell a player a secret.
    housekeeping: ClassVar[Housekeeping | None] = None
    scope: ClassVar[Scope] = "game"
    # It sets by hand what the rules would otherwise decide, so it is listed as an intervention.
    edits: ClassVar[bool] = False
    # What `done_by_hand` lists it as. A command without it is not asked.
    by_hand: ClassVar[ByHand | None] = None
    # It may read the log, as ending a turn does to open its deal. It is then decided in a thread.
    reads_past: ClassVar[bool] = False
    # Its heading in the reference, if that is not the name of its folder or its pack.
    listed_under: ClassVar[str | None] = None
    # Arguments with no default that may still be left out, since `upcast` finds them in others.
    inferred: ClassVar[tuple[str, ...]] = ()
    # The arguments that may be opened with its secret rolls or its deal. It stays sealed if it was
    # given any other, and always if this is None.
    shown_with_rolls: ClassVar[tuple[str, ...] | None] = None
    # The argument that takes real cards for its deal. The answer names any that are spare.
    cards_argument: ClassVar[str] = "cards"
    # The argument whose change needs no label, as in "Damage to Mira: 17 → 7".
    main_argument: ClassVar[str | None] = None

    def __init_subclass__(cls) -> None:
        cls.stored_as = cls.__dict__.get("stored_as", cls.__name__)

    @classmethod
    def upcast(cls, args: dict[str, Any]) -> dict[str, Any]:
        """Turns arguments of any earlier form into today's, and leaves today's as they are.

        There is no version to go by, since old clients go on sending the old form. A correction
        may give only some of the arguments.
        """
        return args

    def spoken_title(self, names: Mapping[str, str]) -> str:
        """What an undo or a correction calls it, given the `names` that the reader knows, by id.
        By default it is like "Attack by Mira on Ogre"."""
        named = [(link, self.names_in(names, key)) for key, link in _LINKS.items()]
        return " ".join([as_words(self.stored_as), *[f"{link} {it}" for link, it in named if it]])

    def names_in(self, names: Mapping[str, str], *arguments: str) -> str:
        """The known names of what these arguments hold, as a list in words."""
        values = [getattr(self, each, None) for each in arguments]
        ids = [it for each in values for it in (each if isinstance(each, tuple) else [each])]
        known = [names[each] for each in ids if isinstance(each, str) and each in names]
        return listed(known) if known else ""

    def respelled(self, game: Game) -> Self:
        """With the names in its arguments as the game spells them. That is what gets decided."""
        return self

    def decide(self, play: "Play") -> None:
        """Checks everything first, then rolls and records. It never refuses after a roll."""
        raise NotImplementedError

    def foresee(self, play: "Play") -> str | None:
        """What a preview runs. It may name the outcome, where a later command would settle it."""
        self.decide(play)
        return None

    def warning(self, play: "Play") -> str | None:
        """What a preview says of a command that is legal, but probably a slip. It is given the
        game as it stands, once the command is known to be accepted."""
        return None

    def foreseen_total(self) -> str | None:
        """The dice expression whose totals are this command's odds, if it has no outcome."""
        return None

    def foreseen_dice(self, play: "Play") -> Expression | None:
        """Those dice as it reads them."""
        return play.expression(text) if (text := self.foreseen_total()) else None

    def foreseen_saves(self, play: "Play") -> Mapping[str, Callable[["Play"], bool]]:
        """Saves that are no part of its outcome, and may even be a later command's. For each
        victim's id, a function that rolls theirs and says whether it succeeds."""
        return {}

    def done_by_hand(self, game: Game, giver: Member) -> Sequence[ByHand]:
        """What it is listed as among the interventions, given the game from before it. Everyone
        reads that list. By default it is `by_hand`: for "modifier" whenever it `modifies`, and for
        the others when the GM gives it."""
        listed = self.modifies() if self.by_hand == "modifier" else giver.role == "gm"
        return [self.by_hand] if self.by_hand and listed else []

    def modifies(self) -> bool:
        """Whether its giver adds something to a roll. By default: whether an argument with
        `modifier` in its name holds a number other than 0."""
        return _holds_modifier(msgspec.to_builtins(self, str_keys=True))

    def repeats(self) -> int:
        """How many times over it does its work, where a short command can ask for many."""
        return 1

    def answers_as(self) -> str:
        """The type of command whose questions it answers, where it does another's work too."""
        return self.stored_as

    def carried(self) -> Sequence[Sent]:
        """The commands that its arguments hold."""
        return ()

    @classmethod
    def lets(cls, game: Game, player: Member) -> bool:
        """Whether this player may give it now, though it is `gm_only`. It may use only what they
        can see."""
        return False

    @classmethod
    def open_to(cls, state: State, member: Member) -> bool:
        """Whether `gm_only` leaves it to this member, if only by agreement."""
        if not cls.gm_only or member.role == "gm":
            return True
        keeping = cls.housekeeping is not None and state.table.keeps_house(member)
        return keeping or cls.lets(state.game, member)

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        """Whether it is worth a button now. It may use only what this member can see."""
        return True


def _holds_modifier(value: object, *, within: bool = False) -> bool:
    if isinstance(value, dict):
        return any(
            _holds_modifier(it, within=within or "modifier" in key) for key, it in value.items()
        )
    if isinstance(value, list | tuple):
        return any(_holds_modifier(each, within=within) for each in value)
    return within and isinstance(value, int | float) and value != 0


class Rules(TableRules, Protocol):
    """What a Play asks of the session's packs. They are made of commands, so `catalog.InPlay`,
    which provides this, stands above this module."""

    reacted_to: set[type[Event]]

    def run_guards(self, play: "Play", command: Command) -> None: ...

    def run_reactions(self, play: "Play", events: list[Event], before: Game) -> None: ...

    def carried_command(
        self, name: str, args: dict[str, Any], state: State, sender: Member | None
    ) -> Command: ...

    def known_ids(self, state: State, member: Member, kind: str) -> Mapping[str, str]: ...


def _rules_of(state: State, at: int | None = None) -> Rules:
    rules: Rules = state.rules.in_play(state.table, at)
    return rules


class Play:
    """`past` is None for a command that does not say that it reads the past."""

    def __init__(
        self,
        state: State,
        actor: Member,
        command_id: str,
        dice: DiceSource,
        past: Past | None,
        limits: Limits,
    ) -> None:
        self._draft, self._findings = Draft(state, actor.id, command_id), Findings()
        self._actor, self._command_id, self._dice = actor, command_id, dice
        self._past, self._limits, self._rules = past, limits, _rules_of(state)
        self._retelling = self._overriding = self._agreed = False
        self._ruled: Verdict | None = None
        self._former = _NEW

    # Reading

    @property
    def actor(self) -> Member:
        return self._actor

    @property
    def command_id(self) -> str:
        return self._command_id

    @property
    def limits(self) -> Limits:
        return self._limits

    @property
    def state(self) -> State:
        return self._draft.state

    @property
    def game(self) -> Game:
        return self._draft.state.game

    @property
    def retelling(self) -> bool:
        """A correction gives old commands again, without checking permissions anew."""
        return self._retelling

    @property
    def former(self) -> FormerTelling:
        """What the command did before, if a correction is giving it again."""
        return self._former

    @property
    def is_gm(self) -> bool:
        """Whether the command has a GM's authority, which two players who agree also have."""
        return self._retelling or self._agreed or self._actor.role == "gm"

    @property
    def before(self) -> int:
        """Where the log stood when the command came."""
        return self._draft.first - 1

    @property
    def past(self) -> Past:
        if self._past is None:
            raise PackError(
                "A command that reads the log or ends a turn needs `reads_past = True`."
            )
        return self._past

    def read(self, aggregate: Aggregate[S]) -> S:
        return self._draft.state.game.read(aggregate)

    def option(self, option: Option[S]) -> S:
        return self._draft.state.game.option(option)

    def supplied(self, need: Need[Function]) -> Function:
        return self._rules.supplied(need)

    def withdrawn(self, feature: Feature) -> bool:
        return self._rules.withdrawn(feature)

    # Requiring

    def require(self, holds: object, code: str, message: str) -> None:
        """A rule that the GM may override. Raise Refusal for what no override could mend."""
        if not holds and not self._overriding:
            raise Refusal(code, message)

    def unknown(self, kind: str, given: str, advice: str = "") -> Refusal:
        """The refusal of an id that names nothing. It suggests one that the actor knows of."""
        # A correction shows why it drops a command to others than its actor.
        names = {} if self._retelling else self._rules.known_ids(self.state, self._actor, kind)
        hint = did_you_mean(given, names) or (advice and f" {advice}")
        return Refusal(f"no_such_{kind}", f"There is no {kind} {given!r}.{hint}")

    def act_for(self, players: Sequence[str], what: str, *, named: bool = True) -> None:
        """Only these members may act for `what`, or the GM in plain sight. Without `named`, the
        table is not told for whom."""
        if self._retelling or self._actor.id in players:
            return
        if not self.is_gm:
            whom = "its player" if self.state.table.for_two else "its player or the GM"
            raise Forbidden("not_yours", f"You do not play {what}. Ask {whom}.")
        for player in players:
            self.intervene("for_another")
            if named:
                self._draft.acted_for[player] = None

    def act_for_side(self, side: str) -> None:
        self.act_for(self.state.table.players_of(side), f"side {side!r}")

    def require_seats_taken(self) -> None:
        """No hand is dealt to a seat while the other player knows its token. `draw` asks this, so
        a rule that rolls before it draws must ask first."""
        table = self.state.table
        for member in table.for_two.invited if table.for_two else ():
            raise Refusal(
                "seat_not_taken",
                f"{table.members[member].name} must open their invitation before cards are dealt. "
                f"A program does so with `POST …/members/{member}/token`, sent with that token.",
            )

    def expression(self, text: str) -> Expression:
        """Read every expression before the first roll: this is what refuses a bad one."""
        return parse(text, self._limits)

    def allow_dice(self, count: int) -> None:
        """For a rule that rolls many times over: it says how many dice, before the first."""
        self._findings.dice += count
        if self._findings.dice > self._limits.command_dice:
            limit = named("command_dice", self._limits.command_dice)
            raise Refusal(
                "too_many_dice",
                f"That would roll {self._findings.dice:,} dice; {limit}. Do fewer at a time.",
            )

    # Rolling

    @property
    def ruled(self) -> Verdict | None:
        """The verdict that an override puts on the next check."""
        return self._ruled

    @property
    def dice_are_seeded(self) -> bool:
        return isinstance(self._dice, TableDice) and self._dice.source == "server"

    def take_verdict(self) -> Verdict | None:
        """For a rule that puts the verdict on its rolls itself, with `Roll.ruled`."""
        verdict, self._ruled = self._ruled, None
        return verdict

    def roll(self, roll: Roll) -> DiceRolled:
        roll.check_provable()
        draft, secret = self._draft, roll.secret
        if readers := roll.judged_for:
            self._keep_targets_to(roll.targets_known_to)
        thrown = self._dice.throw(roll, self._findings.binding, draft.seeded(secret=secret))
        if thrown.seeded and not secret:
            self._findings.fixed = True
        ruled = (roll.ruled or self.take_verdict()) if roll.targets else None
        replaces = None if thrown.reused else thrown.replaces or self._replaced(roll)
        number = draft.state.dice.rolls + len(draft.rolls) + 1
        event = thrown.as_event(roll, number, self._actor.id, ruled, replaces)
        draft.notice(event, seeded=thrown.seeded)
        if readers:
            bare, judged = without_checks(event)
            self.record(bare, roll.audience)
            self.record_aside(judged, readers)
        else:
            self.record(event, roll.audience)
        return self._dice.watched(roll, event) if isinstance(self._dice, PathDice) else event

    def _keep_targets_to(self, known_to: Audience) -> None:
        """Whoever knows a secret target may have given it among the command's arguments."""
        self._findings.targets = narrowed(self._findings.targets, known_to)
        if admits(known_to, self._actor):
            self.conceal(known_to)
        else:
            self.assume()

    def _replaced(self, roll: Roll) -> int | None:
        """The earliest undone roll that was made for the same thing."""
        for old in self._draft.state.dice.set_aside:
            if (
                (old.kind, old.character, old.secret) == (roll.kind, roll.character, roll.secret)
                and (roll.character or old.expression == roll.expression.text)
                and (roll.character or self.is_gm or old.member == self._actor.id)
                and all(notice.replaces != old.roll for notice in self._draft.rolls)
            ):
                return old.roll
        return None

    def draw(
        self, deck: Sequence[str], to: Sequence[str], entered: Sequence[str] | None
    ) -> tuple[str, ...]:
        """Draws a card for each side in `to`. Record each side's `Hand` straight after."""
        self.require_seats_taken()
        drawn = self._dice.draw(deck, len(to), entered)
        if drawn.reused is None:
            self._draft.deals.append(DealNotice(self._draft.next_seq, drawn.source))
            if drawn.source == "entered":
                self._draft.interventions["entered_dice"] = None
        self.record(CardsDrawn(tuple(deck), drawn.cards, tuple(to), drawn.source, drawn.reused))
        return drawn.cards

    # Recording

    def record(self, event: Event, audience: Audience | None = None) -> None:
        """Adds an event, and moves the game on by it. The command is as secret as its events."""
        if (readers := self.record_aside(event, audience)) != EVERYONE:
            self.conceal(readers)

    def record_aside(self, event: Event, audience: Audience | None = None) -> Audience:
        """For an event whose secret is not in the command's arguments. To seal the command too
        would show that there is a secret. Gives who may read the event."""
        self.announce(event)
        return self._draft.add(event, audience).audience

    def announce(self, event: Event) -> None:
        """Lets reactions hear of an event without recording it. It is for what the next event that
        is recorded will hold as one of its parts."""
        if type(event) in self._rules.reacted_to:
            self._findings.before = self._findings.before or self.game
            self._findings.unheard.append(event)

    def conceal(self, audience: Audience) -> None:
        """Keeps the command's arguments to this audience. Do it before any open roll."""
        if not self._findings.fixed:
            self._findings.audience = narrowed(self._findings.audience, audience)

    def assume(self) -> None:
        """Says that the result rests on a secret which the actor may not see. A preview then says
        that it used a stand-in, and only the GM can undo the command."""
        self._findings.assumed = True

    def intervene(self, how: Intervention) -> None:
        if not self._retelling:
            self._draft.interventions[how] = None

    # Other commands

    def command(self, name: str, args: dict[str, Any]) -> Command:
        """Reads a command that this one carries."""
        sender = None if self._retelling else self._actor
        return self._rules.carried_command(name, args, self.state, sender)

    def give(self, command: Command) -> None:
        """Runs a command's guards, its rule, and the reactions to what it records."""
        command = command.respelled(self.game)
        self._rules.run_guards(self, command)
        command.decide(self)
        self.react()

    def foresee(self, command: Command) -> str | None:
        """As far as its outcome, which no reaction can change."""
        command = command.respelled(self.game)
        self._rules.run_guards(self, command)
        return command.foresee(self)

    def react(self) -> None:
        """Runs the reactions that are due. A rule calls it only if they cannot wait for its end."""
        findings = self._findings
        for _ in range(_LONGEST_CHAIN):
            events, before = findings.unheard, findings.before
            if before is None:
                return
            findings.unheard, findings.before = [], None
            # A reaction's roll is not the check that an override rules on.
            play = copy.copy(self)
            play._overriding, play._ruled = False, None
            self._rules.run_reactions(play, events, before)
        raise PackError(f"Reactions keep setting each other off, last with {events[0].stored_as}.")

    def trial(self) -> "Play":
        """A play from here on with no real dice, to learn whether a rule would refuse."""
        trial = copy.copy(self)
        trial._draft, trial._findings = (
            Draft(self.state, self._actor.id, self._command_id),
            Findings(),
        )
        trial._dice, trial._ruled = TrialDice(), None
        return trial


def overriding(play: Play, verdict: Verdict | None) -> Play:
    """A child that lifts every `require`, and may rule on the first check."""
    child = copy.copy(play)
    child._overriding, child._ruled = True, verdict
    return child


def agreeing(play: Play) -> Play:
    """A child for a command that both players want."""
    child = copy.copy(play)
    child._agreed = True
    return child


def retelling(
    play: Play, actor: Member, command_id: str, at: int, dice: DiceSource, former: FormerTelling
) -> Play:
    """A child that gives the command from position `at` again, under the packs of that time."""
    child = copy.copy(play)
    child._actor, child._command_id, child._dice = actor, command_id, dice
    child._findings, child._retelling, child._former = Findings(), True, former
    child._rules = _rules_of(play.state, at)
    return child


# The kernel's own commands need more than a rule does. `pack.py` offers none of these.


def draft_of(play: Play) -> Draft:
    return play._draft


def findings_of(play: Play) -> Findings:
    return play._findings


def dice_of(play: Play) -> DiceSource:
    return play._dice
