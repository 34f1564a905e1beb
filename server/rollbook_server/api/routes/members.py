"""Seats and their tokens."""

from fastapi import APIRouter, Request, Response
from msgspec import Struct

from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.model.errors import Forbidden
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.values import Value
from rollbook_domain.kernel.session.members import AddMember, IssueToken, RemoveMember
from rollbook_domain.kernel.session.tokens import EndOtherTokens
from rollbook_server.api.access import Admitted, Seated, services_of
from rollbook_server.api.bodies import read_json, reply, shaped
from rollbook_server.live.frames import Session
from rollbook_server.live.registry import Seat
from rollbook_server.live.session import Extras, seated
from rollbook_server.live.tickets import app_of
from rollbook_server.queries.tokens import TokenShown, working_tokens
from rollbook_server.store.creation import Invitation
from rollbook_server.store.sessions import new_token

router = APIRouter(prefix="/v1/sessions/{session}", tags=["members"])


class NewToken(Value, frozen=True):
    # Leave the seat's older tokens working.
    keep: bool = False


class Tokens(Struct, frozen=True):
    tokens: list[TokenShown]


class About(Struct, frozen=True):
    session: Session
    you: Member
    key: str
    seq: int


@router.get("")
@shaped(gives=About)
async def about_session(request: Request, seat: Seated) -> Response:
    """The session's name, and whose token this is."""
    session = Session(seat.session.id, seat.state.table.name, seat.head.log)
    return reply(About(session, seat.member, services_of(request).signer.key, seat.head.seq))


@router.post("/members", status_code=201)
@shaped(AddMember, Invitation)
async def add_member(request: Request, seat: Seated) -> Response:
    """Seats someone. The token is shown this once."""
    seat.require_housekeeper("seat a member")
    return await _invite(request, seat, await read_json(request, AddMember))


@router.post("/members/{member}/token", status_code=201)
@shaped(NewToken, Invitation)
async def issue_token(request: Request, seat: Seated, member: str) -> Response:
    """Issues a new token for a seat. Unless `keep`, the older ones die and their sockets close.
    At a table for two, an invited player takes their seat by doing this for it."""
    seat.require_housekeeper("issue a token")
    wanted = await read_json(request, NewToken)
    return await _invite(request, seat, IssueToken(member, wanted.keep))


@router.delete("/members/{member}", status_code=204)
@shaped()
async def remove_member(request: Request, seat: Seated, member: str) -> Response:
    """Closes a seat: its tokens die and its sockets close."""
    seat.require_housekeeper("remove a member")
    await services_of(request).serve(seat.session, seat.ticket, RemoveMember(member))
    return Response(status_code=204)


@router.get("/tokens")
@shaped(gives=Tokens)
async def read_tokens(seat: Admitted) -> Response:
    """The tokens that work for your own seat, oldest first. No token itself is shown."""
    return reply(Tokens(await seat.in_thread(working_tokens, seat.log, seat.state, seat.ticket)))


@router.delete("/tokens/others", status_code=204)
@shaped()
async def end_other_tokens(request: Request, seat: Admitted) -> Response:
    """Ends your seat's tokens, but for this one. Their sockets close, and the table is told."""
    if app_of(seat.state, seat.ticket):
        # It would end them all, and leave the member no way to shut the app out.
        raise Forbidden("not_for_apps", "Only one of a seat's own tokens can end the others.")
    seat.session.rate_limits.count_command(seat.member)
    if len(await seat.in_thread(working_tokens, seat.log, seat.state, seat.ticket)) > 1:
        ending = EndOtherTokens(seat.ticket.issued_at)
        await services_of(request).serve(seat.session, seat.ticket, ending)
    return Response(status_code=204)


async def _invite(request: Request, seat: Seat, command: Command) -> Response:
    token = new_token()
    entries = await services_of(request).serve(seat.session, seat.ticket, command, Extras(token))
    return reply(Invitation(seated(entries), token), 201)
