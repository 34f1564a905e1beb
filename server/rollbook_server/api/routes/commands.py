"""Commands, previews and typed lines over HTTP."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Request, Response
from msgspec import UNSET, Meta, Struct, UnsetType

from rollbook_domain.kernel.decide.submission import Envelope, Submission, read_submission
from rollbook_domain.kernel.model.values import Value
from rollbook_domain.kernel.preview.preview import preview
from rollbook_domain.kernel.preview.result import Preview
from rollbook_domain.kernel.typed_line.lines import ParsedLine, complete_line, read_line
from rollbook_server.api.access import Seated, services_of
from rollbook_server.api.bodies import parse_json, read_bytes, read_json, reply, shaped
from rollbook_server.api.schemas.json_schema import Previewed
from rollbook_server.live.frames import EventJson, ack_of
from rollbook_server.live.registry import Seat
from rollbook_server.live.updates import commit_json

router = APIRouter(prefix="/v1/sessions/{session}", tags=["commands"])


_MANY_EVENTS = 100


class Accepted(Struct, frozen=True):
    id: str
    seq: int
    events: list[EventJson]
    # The faces at the end of `dice` that no roll needed.
    unused_dice: list[int] | UnsetType = UNSET
    # The real cards at the end of `cards` that the deal did not need.
    unused_cards: list[str] | UnsetType = UNSET


@router.post("/commands")
@shaped(Envelope, Accepted)
async def give_command(request: Request, seat: Seated) -> Response:
    """Decides a command and stores its events. Sent again, it gets the same answer."""
    submission = await _submission(request, seat)
    entries = await services_of(request).give(seat.session, seat.ticket, submission)
    show = partial(commit_json, entries, seat.member)
    heavy = len(entries) > _MANY_EVENTS or any(each.rewind for each in entries)
    events = await seat.in_thread(show) if heavy else show()
    ack = ack_of(submission, entries, services_of(request).rules)
    return reply(Accepted(ack.id, ack.seq, events, ack.unused_dice, ack.unused_cards))


@router.post("/preview")
@shaped(Previewed, Preview)
async def preview_command(request: Request, seat: Seated) -> Response:
    """What a command would do. Nothing is stored or rolled, and its `id` may be left out."""
    submission, limits = await _submission(request, seat, id="preview"), services_of(request).limits
    return reply(
        await seat.in_thread(preview, seat.state, seat.member, submission, seat.log, limits)
    )


class TypedLine(Value, frozen=True):
    # As long as a note, and it may be empty.
    text: Annotated[str, Meta(extra_json_schema={"x-kind": "note"})]
    complete: bool = False


@router.post("/parse")
@shaped(TypedLine, ParsedLine)
async def parse_line(request: Request, seat: Seated) -> Response:
    """The command that a line such as `attack goblin 2 with sword` means. Nothing is stored. A
    doubtful line is refused with its `candidates`. With `complete`, half a line gets its
    `completions` instead."""
    await seat.session.rate_limits.pace_read(seat.member)
    line = await read_json(request, TypedLine)
    read, limits = complete_line if line.complete else read_line, services_of(request).limits
    return reply(await seat.in_thread(read, seat.state, seat.member, line.text, limits))


async def _submission(request: Request, seat: Seat, **defaults: str) -> Submission:
    services = services_of(request)
    seat.session.rate_limits.count_command(seat.member)
    sent = parse_json(await read_bytes(request), services.limits)
    return read_submission(
        {**defaults, **sent} if isinstance(sent, dict) else sent,
        services.limits,
        services.rules,
        seat.state,
        seat.member,
    )
