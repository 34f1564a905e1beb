"""Apps, which act for the members that they list. Every change to one is public."""

from msgspec.structs import replace

from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.model.errors import Forbidden, Refusal
from rollbook_domain.kernel.model.events import EventLine, PublicEvent
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import App, Member
from rollbook_domain.kernel.model.values import MemberId, Name
from rollbook_domain.kernel.session.members import seat

# Every view lists them all.
MOST_APPS = 20


def _with_app(state: State, app: App) -> State:
    return replace(state, table=replace(state.table, apps={**state.table.apps, app.id: app}))


class AppAdded(PublicEvent, frozen=True):
    """An app gets a token, with which it sees and acts as any of these members."""

    app: str
    name: str
    members: tuple[str, ...]
    member_names: tuple[str, ...]

    def evolve(self, state: State, line: EventLine) -> State:
        counted = replace(state, table=replace(state.table, apps_added=state.table.apps_added + 1))
        return _with_app(counted, App(self.app, self.name, self.members))

    def text(self) -> str:
        if not self.members:
            return f"The app “{self.name}” may watch the table."
        return f"The app “{self.name}” may see and act for {', '.join(self.member_names)}."


class AppRevoked(PublicEvent, frozen=True):
    """An app's token dies. A fork and an import log one for each app."""

    app: str
    name: str

    def evolve(self, state: State, line: EventLine) -> State:
        apps = {key: app for key, app in state.table.apps.items() if key != self.app}
        return replace(state, table=replace(state.table, apps=apps))

    def text(self) -> str:
        return f"The app “{self.name}” is revoked."


class AppLetIn(PublicEvent, frozen=True):
    """An app may see and act as one more member."""

    app: str
    name: str
    member: str
    member_name: str

    def evolve(self, state: State, line: EventLine) -> State:
        app = state.table.apps[self.app].without(self.member)
        return _with_app(state, replace(app, members=(*app.members, self.member)))

    def text(self) -> str:
        return f"The app “{self.name}” may see and act for {self.member_name}."


class AppShutOut(PublicEvent, frozen=True):
    """An app loses a seat. If that was the member's `own` choice, only they can let it in again."""

    app: str
    name: str
    member: str
    member_name: str
    own: bool

    def evolve(self, state: State, line: EventLine) -> State:
        app = state.table.apps[self.app].without(self.member)
        shut_out = (*app.shut_out, self.member) if self.own else app.shut_out
        return _with_app(state, replace(app, shut_out=shut_out))

    def text(self) -> str:
        return f"The app “{self.name}” is shut out of {self.member_name}’s seat."


def app_named(state: State, app_id: str) -> App:
    if app_id not in state.table.apps:
        raise Refusal("no_such_app", f"There is no app {app_id!r} at this table.")
    return state.table.apps[app_id]


def listed_member(state: State, app_id: str, member_id: str) -> Member:
    """The member, if the app may act for them."""
    app = app_named(state, app_id)
    if member_id not in app.members:
        known = state.table.members.get(member_id)
        whom = known.name if known else repr(member_id[:64])
        raise Forbidden(
            "not_listed",
            f"The app “{app.name}” may not act for {whom}. That member or the GM can let it in.",
        )
    return state.table.members[member_id]


def revoke_all(play: Play) -> None:
    for app in play.state.table.apps.values():
        play.record(AppRevoked(app.id, app.name))


def _seat_in_own_hands(play: Play, member_id: str) -> Member:
    member = seat(play, member_id)
    if member.id != play.actor.id and play.actor.role != "gm":
        who = member.name if play.state.table.for_two else f"the GM or {member.name}"
        raise Forbidden("not_yours", f"Only {who} may decide that seat’s apps.")
    return member


class AddApp(Command, frozen=True):
    gm_only = True
    housekeeping = "alone"
    scope = "server"

    name: Name
    members: tuple[MemberId, ...]

    def decide(self, play: Play) -> None:
        table = play.state.table
        if len(table.apps) >= MOST_APPS:
            raise Refusal("too_many_apps", f"A table may have {MOST_APPS} apps. Revoke one.")
        if table.for_two and play.actor.id in table.for_two.invited:
            raise Refusal("seat_not_taken", "Take your seat first, by issuing it a new token.")
        names = {it: _seat_in_own_hands(play, it).name for it in dict.fromkeys(self.members)}
        app_id = f"a{table.apps_added + 1}"
        play.record(AppAdded(app_id, self.name, tuple(names), tuple(names.values())))


class RevokeApp(Command, frozen=True):
    gm_only = True
    housekeeping = "alone"
    scope = "server"

    app: str

    def decide(self, play: Play) -> None:
        play.record(AppRevoked(self.app, app_named(play.state, self.app).name))


class LetAppIn(Command, frozen=True):
    scope = "server"

    app: str
    member: str

    def decide(self, play: Play) -> None:
        app, member = app_named(play.state, self.app), _seat_in_own_hands(play, self.member)
        if member.id in app.members:
            raise Refusal("no_change", f"“{app.name}” acts for {member.name} already.")
        if play.state.table.for_two:
            raise Forbidden(
                "table_for_two",
                f"Whoever holds the token of “{app.name}” would read your hand. Add your own app.",
            )
        if member.id in app.shut_out and member.id != play.actor.id:
            raise Refusal(
                "shut_out", f"{member.name} has shut “{app.name}” out. Only they can let it in."
            )
        play.record(AppLetIn(app.id, app.name, member.id, member.name))


class ShutAppOut(Command, frozen=True):
    scope = "server"

    app: str
    member: str

    def decide(self, play: Play) -> None:
        app, member = app_named(play.state, self.app), _seat_in_own_hands(play, self.member)
        own = member.id == play.actor.id
        # A member may also shut out one that is not in their seat, so that the GM cannot let it in.
        if member.id in app.shut_out or not (own or member.id in app.members):
            raise Refusal("no_change", f"“{app.name}” does not act for {member.name}.")
        play.record(AppShutOut(app.id, app.name, member.id, member.name, own))


def shut_out_after_lost_link(state: State, member_id: str) -> list[ShutAppOut]:
    """Whoever had the link of a seat that keeps house could have added an app, whose token opens
    that seat too."""
    return [
        ShutAppOut(app.id, member_id)
        for app in state.table.apps.values()
        if member_id in app.members and state.table.keeps_house(state.table.members[member_id])
    ]
