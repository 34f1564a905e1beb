"""Whom a token stands for. An app's ticket has the app's id where a member's has theirs."""

from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.session.apps import listed_member
from rollbook_server.live.errors import bad_token
from rollbook_server.store.sessions import Ticket


class ThroughApp(Ticket, frozen=True):
    """An app's token, used as `member`."""

    app: str


def app_of(state: State, ticket: Ticket) -> str | None:
    """The id of the app whose token it is, whether or not it acts for a member."""
    if isinstance(ticket, ThroughApp):
        return ticket.app
    return ticket.member if ticket.member in state.table.apps else None


def holder(state: State, ticket: Ticket) -> Member | None:
    """The member that a token stands for, unless it has been revoked, replaced or ended."""
    table = state.table
    if isinstance(ticket, ThroughApp):
        app = table.apps.get(ticket.app)
        return table.members[ticket.member] if app and ticket.member in app.members else None
    return table.holder(ticket.member, ticket.issued_at)


def require_holder(state: State, ticket: Ticket) -> Member:
    if isinstance(ticket, ThroughApp) and ticket.app in state.table.apps:
        return listed_member(state, ticket.app, ticket.member)
    if (member := holder(state, ticket)) is None:
        raise bad_token()
    return member


def acting_as(state: State, ticket: Ticket, member_id: str) -> tuple[Ticket, Member]:
    """`ticket` is an app's own."""
    through = ThroughApp(member_id, ticket.issued_at, ticket.member)
    return through, require_holder(state, through)


def seats_of(state: State, reader: Member) -> tuple[Member, ...] | None:
    """The members whose events an app gets. None if the reader is no app."""
    if (app := state.table.apps.get(reader.id)) is None:
        return None
    return tuple([state.table.members[each] for each in app.members])
