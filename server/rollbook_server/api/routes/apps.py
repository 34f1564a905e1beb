"""Apps: their tokens, and the seats that they act for."""

from fastapi import APIRouter, Request, Response
from msgspec import Struct

from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.table import App
from rollbook_domain.kernel.model.values import MemberId, Value
from rollbook_domain.kernel.session.apps import AddApp, LetAppIn, RevokeApp, ShutAppOut
from rollbook_server.api.access import Admitted, Seated, services_of
from rollbook_server.api.bodies import read_json, reply, shaped
from rollbook_server.live.registry import Seat
from rollbook_server.live.session import Extras, seated
from rollbook_server.store.sessions import new_token

router = APIRouter(prefix="/v1/sessions/{session}/apps", tags=["apps"])


class AppToken(Struct, frozen=True):
    app: str
    token: str


class Apps(Struct, frozen=True):
    apps: list[App]


class AppSeat(Value, frozen=True):
    member: MemberId


@router.post("", status_code=201)
@shaped(AddApp, AppToken)
async def add_app(request: Request, seat: Seated) -> Response:
    """Gives an app a token that acts for these members. The token is shown this once."""
    seat.require_housekeeper("add an app")
    wanted, token = await read_json(request, AddApp), new_token()
    entries = await services_of(request).serve(seat.session, seat.ticket, wanted, Extras(token))
    return reply(AppToken(seated(entries), token), 201)


@router.get("")
@shaped(gives=Apps)
async def read_apps(seat: Admitted) -> Response:
    """The apps whose tokens work, oldest first. No token itself is shown."""
    return reply(Apps([*seat.state.table.apps.values()]))


@router.delete("/{app}", status_code=204)
@shaped()
async def revoke_app(request: Request, seat: Admitted, app: str) -> Response:
    """The app's token dies, and its sockets close."""
    seat.require_housekeeper("revoke an app")
    return await _change(request, seat, RevokeApp(app))


@router.post("/{app}/members", status_code=204)
@shaped(AppSeat)
async def let_app_in(request: Request, seat: Seated, app: str) -> Response:
    """Lets an app act for one more member: yourself, or for the GM anyone who has not shut it
    out."""
    return await _change(request, seat, LetAppIn(app, (await read_json(request, AppSeat)).member))


@router.delete("/{app}/members/{member}", status_code=204)
@shaped()
async def shut_app_out(request: Request, seat: Admitted, app: str, member: str) -> Response:
    """Shuts an app out of your own seat, or for the GM out of anyone's."""
    return await _change(request, seat, ShutAppOut(app, member))


async def _change(request: Request, seat: Seat, command: Command) -> Response:
    """What is so already is logged no second time."""
    seat.session.rate_limits.count_command(seat.member)
    try:
        await services_of(request).serve(seat.session, seat.ticket, command)
    except Refusal as refusal:
        if refusal.code != "no_change":
            raise
    return Response(status_code=204)
