"""The part of a session that no undo touches: seats, apps, packs, disputes, bookmarks, evenings
and witnesses."""

from collections.abc import Iterable
from typing import Any, Literal, Self

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from rollbook_domain.kernel.model.errors import Forbidden
from rollbook_domain.kernel.model.values import Stored, Value

Role = Literal["gm", "player", "spectator"]
Ruling = Literal["upheld", "overturned"]
Remedy = Literal["undo", "reroll"]
ProposalEnd = Literal["agreed", "dropped", "lapsed"]
# A witness's nonce, its next pledge and its signature, in hex, with a colon between each two.
Answer = str


class Member(Value, frozen=True):
    id: str
    name: str
    role: Role
    side: str | None = None
    active: bool = True


class App(Value, frozen=True):
    """A program that may see and act as any of its `members`. Those in `shut_out` have barred it
    from their seats."""

    id: str
    name: str
    members: tuple[str, ...]
    shut_out: tuple[str, ...] = ()

    @property
    def spectator(self) -> Member:
        """What it is while it acts for nobody."""
        return Member(self.id, self.name, "spectator")

    def without(self, member: str) -> Self:
        members = tuple([each for each in self.members if each != member])
        shut_out = tuple([each for each in self.shut_out if each != member])
        return replace(self, members=members, shut_out=shut_out)


class Witness(Value, frozen=True):
    """A member's device that witnesses the dice, since the position `arrival`."""

    arrival: int
    member: str
    key: str


class Dispute(Value, frozen=True):
    seq: int
    roll: int | None
    member: str
    reason: str
    opened_at: int
    ruling: Ruling | None = None
    note: str | None = None
    remedy: Remedy | None = None
    ruled_at: int | None = None


class Evening(Value, frozen=True):
    """It lasts from position `at` until the next one begins."""

    number: int
    title: str
    at: int


class Opened(Value, frozen=True):
    """The secrets between two positions were opened by the commit that starts `at`."""

    after: int
    before: int
    at: int
    whole: bool


class Ruleset(Stored, frozen=True):
    """A release, the version of each added pack in play, and each limit by its name."""

    release: str
    packs: dict[str, str]
    limits: dict[str, int]


class Proposal(Value, frozen=True):
    """A command that `member` asks for, and may not give alone."""

    member: str
    command: str
    args: dict[str, Any]


class ForTwo(Value, frozen=True):
    """A table of two players and no GM. An `invited` player has yet to take their seat, by
    replacing the token that the other has seen."""

    invited: tuple[str, ...] = ()


class Table(Value, frozen=True):
    name: str = ""
    members: dict[str, Member] = {}
    # A member's tokens from before this position are dead.
    tokens_from: dict[str, int] = {}
    disputes: tuple[Dispute, ...] = ()
    bookmarks: dict[str, int] = {}
    # Where the session's first commit ends: no undo goes back further.
    started_at: int = 0
    # The position at which each pack was enabled. A log that names none has the built-in ones.
    packs: dict[str, int] | None = None
    evenings: tuple[Evening, ...] = ()
    witnesses: tuple[Witness, ...] = ()
    opened: tuple[Opened, ...] = ()
    # Where a member last ended their seat's tokens, and where the one that they kept was issued.
    tokens_ended: dict[str, tuple[int, int]] = {}
    # None until a release that states it has written to the log.
    ruleset: Ruleset | None = None
    # Those whose tokens work, and how many there have ever been.
    apps: dict[str, App] = {}
    apps_added: int = 0
    for_two: ForTwo | None = None
    proposal: Proposal | None = None
    # The position of the latest ShareLog.
    shared: int | None = None

    def holder(self, issued_to: str, issued_at: int) -> Member | None:
        """Whom the token of a member or an app stands for, unless it has been revoked, replaced or
        ended."""
        if issued_to in self.apps:
            return self.apps[issued_to].spectator
        member = self.members.get(issued_to)
        if member and member.active and issued_at >= self.tokens_from.get(member.id, 0):
            ended = self.tokens_ended.get(member.id)
            if ended is None or issued_at > ended[0] or issued_at == ended[1]:
                return member
        return None

    def keeps_house(self, member: Member) -> bool:
        """Whether they run the table: a GM does, and so does each player at a table for two."""
        return member.role == "gm" or (member.role == "player" and self.for_two is not None)

    def only_the_gm(self, what: str) -> Forbidden:
        lacking = ", and a table for two has none" if self.for_two else ""
        return Forbidden("gm_only", f"Only the GM may {what}{lacking}.")

    def without_apps_in(self, member: str) -> Self:
        apps = {key: app.without(member) for key, app in self.apps.items()}
        return replace(self, apps=apps) if apps else self

    def players(self) -> list[Member]:
        return [each for each in self.members.values() if each.role == "player" and each.active]

    def players_of(self, side: str) -> list[str]:
        return [member.id for member in self.players() if member.side == side]


# Who witnesses the dice, and the roll that waits for them.


def next_pledge(answer: Answer) -> str:
    return answer.split(":")[1]


class Pledged(Stored, frozen=True):
    """A witness, known by the position of its arrival, with the hash of its next nonce."""

    arrival: int
    member: str
    name: str
    role: Role
    key: str
    pledge: str


def has_player(witnesses: Iterable[Pledged]) -> bool:
    """A GM can seat spectators at will, so only a player's device makes a roll witnessed."""
    return any(each.role == "player" for each in witnesses)


class Declaration(Stored, frozen=True):
    """All that the faces hang on but the nonces. `open` and `secret` are the hashes of the pending
    seeds. `sent` and `draw` are salted hashes of the command and of its first draw."""

    member: str
    command: str
    sent: str
    run: Literal["open", "secret"]
    draw: str
    open: str
    secret: str


class Waiting(Stored, frozen=True):
    """The declared command, and the salts that its entry and its first draw's will have."""

    sent: str
    sent_salt: str
    draw_salt: str
    app: str | UnsetType = UNSET


class WitnessState(Value, frozen=True):
    present: tuple[Pledged, ...] = ()
    # While a declaration is open, it is the log's last entry.
    declared: Declaration | None = None
    waiting: Waiting | None = None
    # Since a seed was last used.
    voids: int = 0
    # The position of each member's latest arrival.
    arrivals: dict[str, int] = {}
    # After the first of these positions and up to the second, the log holds only witnessing.
    aside: tuple[int, int] = (0, 0)
    # Where the options were last set.
    options_at: int = 0

    def overlooks(self, expected: int, seq: int) -> bool:
        since, until = self.aside
        return since <= expected <= until == seq

    def answered(self, answers: Iterable[Answer | None], voids: int) -> Self:
        """Closes the declaration. Those who gave no answer are gone."""
        present = [
            replace(each, pledge=next_pledge(answer))
            for each, answer in zip(self.present, answers, strict=False)
            if answer
        ]
        return replace(self, present=tuple(present), declared=None, waiting=None, voids=voids)
