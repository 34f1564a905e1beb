"""Seats. Every change to one is public."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from rollbook_domain.kernel.decide.catalog import known_ids
from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.model.errors import Forbidden, Refusal
from rollbook_domain.kernel.model.events import EventLine, PublicEvent
from rollbook_domain.kernel.model.limits import named
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import ForTwo, Member, Role
from rollbook_domain.kernel.model.text import did_you_mean, folded, side_name
from rollbook_domain.kernel.model.values import MemberId, Name

# Stands for whoever runs the server, in commits that no member gave.
HOST = Member("host", "The host", "gm")


def _seated(state: State, member: Member) -> State:
    members = {**state.table.members, member.id: member}
    return replace(state, table=replace(state.table, members=members))


class MemberJoined(PublicEvent, frozen=True):
    """Someone takes a seat. A seat's role never changes."""

    member: str
    name: str
    role: Role
    side: str | None

    def evolve(self, state: State, line: EventLine) -> State:
        return _seated(state, Member(self.member, self.name, self.role, self.side))

    def text(self) -> str:
        role = "GM" if self.role == "gm" else f"a {self.role}"
        side = f", on side {side_name(self.side)}" if self.side else ""
        return f"{self.name} joins as {role}{side}."


class MemberRemoved(PublicEvent, frozen=True):
    """A seat is closed, and its tokens die."""

    member: str
    name: str

    def evolve(self, state: State, line: EventLine) -> State:
        state = replace(state, table=state.table.without_apps_in(self.member))
        return _seated(state, replace(state.table.members[self.member], active=False))

    def text(self) -> str:
        return f"{self.name} leaves the table."


class SideAssigned(PublicEvent, frozen=True):
    """A player changes sides."""

    member: str
    name: str
    side: str | None

    def evolve(self, state: State, line: EventLine) -> State:
        return _seated(state, replace(state.table.members[self.member], side=self.side))

    def text(self) -> str:
        return (
            f"{self.name} now plays {f'side {side_name(self.side)}' if self.side else 'no side'}."
        )


class MemberRenamed(PublicEvent, frozen=True):
    """A member goes by another name from here on. Earlier lines keep the one that it `was`."""

    member: str
    name: str
    was: str

    def evolve(self, state: State, line: EventLine) -> State:
        return _seated(state, replace(state.table.members[self.member], name=self.name))

    def text(self) -> str:
        return f"{self.was} is now called {self.name}."


class TokenIssued(PublicEvent, frozen=True):
    """A seat gets a new token. Unless `keep`, its older ones die. One that a player of a table
    for two issues for the other is an invitation, and that seat's apps lose it."""

    member: str
    name: str
    keep: bool

    def evolve(self, state: State, line: EventLine) -> State:
        if self.keep:
            return state
        table = state.table
        if table.for_two and table.members[self.member].role == "player":
            invited = tuple([each for each in table.for_two.invited if each != self.member])
            if line.member not in (self.member, HOST.id):
                # Whoever last held the seat may have left an app in it.
                table, invited = table.without_apps_in(self.member), (*invited, self.member)
            table = replace(table, for_two=ForTwo(invited))
        tokens_from = {**table.tokens_from, self.member: line.first}
        return replace(state, table=replace(table, tokens_from=tokens_from))

    def text(self) -> str:
        older = "older ones still work" if self.keep else "older ones no longer work"
        return f"A new token is issued for {self.name}’s seat; {older}."


def seat(play: Play, member_id: str) -> Member:
    member = play.state.table.members.get(member_id)
    if member is None or not (member.active or play.retelling):
        hint = did_you_mean(
            member_id, {} if member else known_ids(play.state, play.actor, "member")
        )
        raise Refusal("no_such_member", f"There is no member {member_id!r} at this table.{hint}")
    return member


def _respelt(side: str | None, sides: Collection[str]) -> str | None:
    """The one of `sides` that differs from it only in case or punctuation, or else itself."""
    if side is None or side in sides:
        return side
    alike = [each for each in sides if folded(each) == folded(side)]
    return alike[0] if len(alike) == 1 else side


def _side_meant(play: Play, side: str | None) -> str | None:
    return _respelt(side, known_ids(play.state, play.actor, "side"))


def require_no_secret_hands(play: Play, what: str) -> None:
    """An undone deal counts too, since going back could bring its hands into play again."""
    if play.state.dice.unopened_deals:
        raise Refusal(
            "hands_secret",
            f"{what} while hands are secret, even those of an undone deal. "
            "They are shown when a turn or a battle ends.",
        )


def _seat_two(play: Play, sides: Mapping[str, str | None]) -> None:
    """The one way in which the players of a table for two change sides."""
    for member in play.state.table.players():
        if (side := sides.get(member.id, member.side)) != member.side:
            require_no_secret_hands(play, f"{member.name} must stay on side {member.side}")
            play.record(SideAssigned(member.id, member.name, side))


def _shared_out(play: Play, sides: Collection[str]) -> dict[str, str | None]:
    """Each player keeps their side if it is there. The giver has first pick of the rest."""
    players = sorted(play.state.table.players(), key=lambda each: each.id != play.actor.id)
    free, taken = [*sides], dict[str, str | None]()
    for each in sorted(players, key=lambda each: each.side not in sides):
        if (side := _respelt(each.side, free)) in free:
            taken[each.id] = free.pop(free.index(side))
    rest = [each.id for each in players if each.id not in taken]
    return taken | dict(zip(rest, free, strict=False))


def keep_seated(play: Play, sides: Collection[str]) -> None:
    """Whoever played "Orks" plays on when the side is next written "orks". At a table for two,
    each player gets one of the sides."""
    if play.state.table.for_two:
        _seat_two(play, _shared_out(play, sides))
        return
    # A correction gives the command again, but seats are no part of what it corrects.
    for member in () if play.retelling else play.state.table.members.values():
        if member.active and (side := _respelt(member.side, sides)) != member.side:
            play.record(SideAssigned(member.id, member.name, side))


class AddMember(Command, frozen=True):
    gm_only = True
    housekeeping = "alone"
    scope = "server"

    name: Name
    role: Role
    side: Name | None = None

    def decide(self, play: Play) -> None:
        members = play.state.table.members
        if play.state.table.for_two and self.role != "spectator":
            raise Forbidden("table_for_two", "A table for two seats nobody else but spectators.")
        if sum(member.active for member in members.values()) >= play.limits.members:
            limit = named("members", play.limits.members)
            raise Refusal("too_many_members", f"The table is full: {limit}. Remove a member.")
        side = _side_meant(play, self.side)
        play.record(MemberJoined(f"m{len(members) + 1}", self.name, self.role, side))


class RemoveMember(Command, frozen=True):
    gm_only = True
    housekeeping = "alone"
    scope = "server"

    member: str

    def decide(self, play: Play) -> None:
        member = seat(play, self.member)
        table = play.state.table
        if table.for_two and member.role == "player":
            raise Forbidden(
                "table_for_two",
                "A table for two keeps both its seats. To hand one on, issue a new token for it.",
            )
        others = [each for each in table.members.values() if each is not member]
        if not any(each.active and table.keeps_house(each) for each in others):
            raise Refusal("last_gm", "A table needs a GM. Seat another before this one leaves.")
        play.record(MemberRemoved(member.id, member.name))


class IssueToken(Command, frozen=True):
    gm_only = True
    housekeeping = "alone"
    scope = "server"

    member: str
    keep: bool = False

    def decide(self, play: Play) -> None:
        member = seat(play, self.member)
        if not play.is_gm and member.role == "player" and member.id != play.actor.id:
            require_no_secret_hands(play, f"Only the host can make {member.name} a new link")
            if self.keep:
                raise Forbidden(
                    "table_for_two",
                    f"Only {member.name} may have a second token for that seat. Leave out `keep`.",
                )
        play.intervene("token")
        play.record(TokenIssued(member.id, member.name, self.keep))


class RenameMember(Command, frozen=True):
    """Changes the name on a seat, which is the giver's own by default. Only the GM renames another,
    or either player at a table for two. No undo takes it back."""

    scope = "table"

    name: Name
    member: MemberId | None = None

    def decide(self, play: Play) -> None:
        member = seat(play, self.member or play.actor.id)
        if member.id != play.actor.id and not play.state.table.keeps_house(play.actor):
            raise Forbidden("not_yours", f"Only the GM or {member.name} may rename that seat.")
        # The log says who did a thing by name, so nobody may pass for somebody else.
        for other in (HOST, *play.state.table.members.values()):
            if other.active and other.id != member.id and folded(other.name) == folded(self.name):
                raise Refusal("name_taken", f"{other.name} has that name. Choose another.")
        play.record(MemberRenamed(member.id, self.name, member.name))


class AssignSide(Command, frozen=True):
    """Puts a player on a side, or on none. They see that side's hand from then on. At a table for
    two, whoever had that side gets the other's."""

    gm_only = True
    housekeeping = "agreed"
    scope = "table"

    member: MemberId
    side: Name | None = None

    def decide(self, play: Play) -> None:
        member = seat(play, self.member)
        if member.role != "player":
            raise Refusal("not_a_player", f"{member.name} is no player, so has no side.")
        side, table = _side_meant(play, self.side), play.state.table
        if table.for_two:
            swapped = dict.fromkeys(table.players_of(side) if side else (), member.side)
            _seat_two(play, swapped | {member.id: side})
        else:
            play.record(SideAssigned(member.id, member.name, side))
