"""How a session begins: new, imported or forked, and what it is called."""

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from rollbook_domain.kernel.decide.catalog import rules_of
from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.dice.proof import Commitment, SeedsCommitted
from rollbook_domain.kernel.model.errors import Malformed
from rollbook_domain.kernel.model.events import EventLine, PublicEvent, mark_seen
from rollbook_domain.kernel.model.game import Options
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import ForTwo, Member
from rollbook_domain.kernel.model.text import folded
from rollbook_domain.kernel.model.values import Name, Stored, Value
from rollbook_domain.kernel.session.apps import revoke_all
from rollbook_domain.kernel.session.members import (
    MemberJoined,
    MemberRemoved,
    MemberRenamed,
    TokenIssued,
)
from rollbook_domain.kernel.session.packs import PacksEnabled

# The seats that a session starts with. Only a table for two has the second.
FIRST, SECOND = "m1", "m2"


class SessionStarted(PublicEvent, frozen=True):
    """The session's name, and the options that it starts with. One `for_two` has no GM, and its
    first player holds the invitation of the second."""

    name: str
    options: Options
    for_two: bool | UnsetType = UNSET

    def evolve(self, state: State, line: EventLine) -> State:
        for_two = ForTwo(invited=(SECOND,)) if self.for_two else None
        return replace(
            state,
            game=replace(state.game, options=self.options),
            table=replace(state.table, name=self.name, started_at=line.seq, for_two=for_two),
        )

    def text(self) -> str:
        how = ", for two players and no GM" if self.for_two else ""
        return f"The session “{self.name}” begins{how}."


class Origin(Stored, frozen=True):
    session: str
    name: str
    log: str
    seq: int
    hash: str


class SessionForked(PublicEvent, frozen=True):
    """The log goes its own way from here, under a new log id."""

    name: str
    origin: Origin

    def evolve(self, state: State, line: EventLine) -> State:
        dice = replace(state.dice, unopened_deals=(), inherited=line.first - 1)
        table = replace(state.table, name=self.name)
        return mark_seen(replace(state, dice=dice, table=table, redo=()))

    def text(self) -> str:
        return f"“{self.name}” is forked from “{self.origin.name}” at line {self.origin.seq}."


class SessionRenamed(PublicEvent, frozen=True):
    """The session gets another name."""

    name: str
    was: str

    def evolve(self, state: State, line: EventLine) -> State:
        return replace(state, table=replace(state.table, name=self.name))

    def text(self) -> str:
        return f"The session “{self.was}” is now called “{self.name}”."


class FreshSeeds(Value, frozen=True):
    """Commitments to two new seeds, and the server's public key."""

    open: str
    secret: str
    key: str


def _commitments(play: Play, fresh: FreshSeeds) -> tuple[Commitment, Commitment, str]:
    book = play.state.dice
    return (
        Commitment(book.open_seed + 1, fresh.open),
        Commitment(book.secret_seed + 1, fresh.secret),
        fresh.key,
    )


def _issue(play: Play, member_id: str) -> None:
    """A copy has none of its original's tokens."""
    revoke_all(play)
    play.intervene("token")
    play.record(TokenIssued(member_id, play.state.table.members[member_id].name, keep=False))


class Player(Stored, frozen=True):
    name: Name
    side: Name | None = None


def _check_apart(first: Player, second: Player) -> None:
    if folded(first.name) == folded(second.name):
        raise Malformed("bad_arguments", "Give the two `players` different names.")
    if first.side and second.side and folded(first.side) == folded(second.side):
        raise Malformed("bad_arguments", "Give the two `players` different sides.")


class StartSession(Command, frozen=True):
    """With `players`, they take the place of the GM."""

    scope = "server"

    name: str
    gm: str
    options: Options
    fresh: FreshSeeds
    packs: tuple[str, ...] | UnsetType = UNSET
    players: tuple[Player, Player] | UnsetType = UNSET

    def decide(self, play: Play) -> None:
        rules = rules_of(play.state)
        usual = rules.built_in
        if self.players:
            _check_apart(*self.players)
            usual = tuple([each for each in usual if rules.playing((each,)).has_sides])
        packs = rules.with_required(usual if self.packs is UNSET else self.packs)
        playing = rules.playing(packs)
        playing.require_compatible(packs)
        for option in rules.options:
            if getattr(self.options, option.field) != getattr(play.game.options, option.field):
                rules.require_enabled(option, f"`{option.key}`", playing)
        if self.players:
            for seat, player in zip((FIRST, SECOND), self.players, strict=True):
                play.record(MemberJoined(seat, player.name, "player", player.side))
        else:
            play.record(MemberJoined(FIRST, self.gm, "gm", None))
        play.record(SeedsCommitted("start", *_commitments(play, self.fresh)))
        if set(packs) != set(rules.built_in):
            play.record(PacksEnabled(packs, packs))
        unset = [each for each in playing.options if getattr(self.options, each.field) is UNSET]
        starting = {each.field: each.at_start for each in unset if each.at_start is not None}
        options = playing.filled(replace(self.options, **starting))
        play.record(rules.own(SessionStarted)(self.name, options, bool(self.players) or UNSET))


class ImportSession(Command, frozen=True):
    scope = "server"

    gm: str
    fresh: FreshSeeds

    def decide(self, play: Play) -> None:
        play.record(SeedsCommitted("import", *_commitments(play, self.fresh)))
        _issue(play, self.gm)


class ForkSession(Command, frozen=True):
    """Seats are no part of the game, so a fork has today's rather than those of its position."""

    scope = "server"

    name: str
    origin: Origin
    seats: tuple[Member, ...]
    fresh: FreshSeeds

    def decide(self, play: Play) -> None:
        play.record(SessionForked(self.name, self.origin))
        play.record(SeedsCommitted("fork", *_commitments(play, self.fresh)))
        for now in self.seats:
            if now.id not in play.state.table.members:
                play.record(MemberJoined(now.id, now.name, now.role, now.side))
            then = play.state.table.members[now.id]
            if then.name != now.name:
                play.record(MemberRenamed(now.id, now.name, then.name))
            if then.active and not now.active:
                play.record(MemberRemoved(now.id, now.name))
        _issue(play, play.actor.id)


class RenameSession(Command, frozen=True):
    """Gives the session another name. Its id and links stay, and no undo takes it back."""

    gm_only = True
    housekeeping = "alone"
    scope = "table"

    name: Name

    def decide(self, play: Play) -> None:
        play.record(SessionRenamed(self.name, play.state.table.name))


class Reseed(Command, frozen=True):
    scope = "server"

    fresh: FreshSeeds

    def decide(self, play: Play) -> None:
        play.record(SeedsCommitted("reseed", *_commitments(play, self.fresh)))
