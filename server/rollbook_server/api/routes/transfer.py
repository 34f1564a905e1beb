"""Carrying a game away: exports, transcripts and forks."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from msgspec import UNSET, Struct, UnsetType

from rollbook_domain.kernel.corrections.commands import corrections_missing
from rollbook_domain.kernel.model.errors import Forbidden
from rollbook_domain.kernel.model.past import check_position
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.values import Name, Position, Value
from rollbook_domain.kernel.session.members import HOST
from rollbook_domain.kernel.views.history import Seen, exposed_by_fork
from rollbook_server.api.access import (
    Admitted,
    EveningNumber,
    Eyes,
    MaybePosition,
    Seated,
    services_of,
    story_for,
)
from rollbook_server.api.bodies import named_after, read_json, reply, shaped
from rollbook_server.builtin.net_changes import net_changes
from rollbook_server.ledger.export import write_export
from rollbook_server.live.registry import Seat
from rollbook_server.queries.transcript import Style, recap, recap_reader, transcript
from rollbook_server.scheduling.thread_pools import COPYING
from rollbook_server.store.creation import Founded
from rollbook_server.store.paging import between
from rollbook_server.telemetry import log

router = APIRouter(prefix="/v1/sessions/{session}", tags=["transfer"])
_MEDIA = {"md": "text/markdown", "csv": "text/csv"}


class NewFork(Value, frozen=True):
    at: Position
    name: Name | None = None


class ForkPreview(Struct, frozen=True):
    """`exposes` lists the hands that are still secret here, and that the fork's play would show.
    `uncorrects` lists the later corrections of its game, which the fork would be without."""

    at: int
    exposes: list[Seen]
    uncorrects: list[int] | UnsetType = UNSET


@router.get("/export")
@shaped(gives=("application/x-ndjson",))
async def export_session(
    request: Request, seat: Admitted, eyes: Eyes, before: MaybePosition = None, whole: bool = False
) -> Response:
    """The log as this member may see it, signed, for `rollbook verify` or an import. With
    `before`, only the commits that end before that position. With `whole`, a player gets it with
    nothing sealed, as far as the latest ShareLog."""
    signer = services_of(request).signer
    if whole and eyes.role != "gm":
        shared = await seat.in_thread(_end_of_shared, seat, eyes)
        eyes, before = HOST, shared if before is None else min(before, shared)
    end = await seat.in_thread(seat.log.export_end, before, seat.state, signer.key)
    session, pages = seat.session.id, seat.log.pages(1, end.seq)
    return StreamingResponse(
        seat.streamed(write_export(session, eyes, pages, signer, end)),
        media_type="application/x-ndjson",
        headers=named_after(seat, f"-{eyes.id}.jsonl"),
    )


def _end_of_shared(seat: Seat, reader: Member) -> int:
    """The position that follows the commit of the latest ShareLog."""
    if reader.role != "player" or (at := seat.state.table.shared) is None:
        raise Forbidden("not_shared", "The whole log is for the players, after a ShareLog.")
    return seat.log.entry(at).last + 1


@router.get("/transcript")
@shaped(gives=tuple(_MEDIA.values()))
async def read_transcript(
    request: Request,
    seat: Seated,
    eyes: Eyes,
    style: Annotated[Style, Query(alias="format")] = "md",
    evening: EveningNumber = None,
    after: MaybePosition = None,
    before: MaybePosition = None,
) -> Response:
    """The log between two positions as this member may see it, to read or to put in a spreadsheet.
    With `evening`, a recap of that evening as the game now stands. A GM's recap is the table's,
    unless `as` names the GM."""
    first, last = between(after, before, seat.state)
    if evening is None:
        pages = seat.log.pages(first, last)
        parts, ending = transcript(seat.log, pages, seat.state, eyes, style), ""
    else:
        reader = recap_reader(eyes, named="as" in request.query_params)
        story = await story_for(request, seat, reader)
        parts = iter([await seat.in_thread(recap, story, evening, first, last, style, net_changes)])
        ending = f"-evening-{evening}{'-secrets' if reader.role == 'gm' else ''}"
    headers = named_after(seat, f"{ending}.{style}")
    return StreamingResponse(seat.streamed(parts), media_type=_MEDIA[style], headers=headers)


@router.post("/forks", status_code=201)
@shaped(NewFork, Founded)
async def fork_session(request: Request, seat: Seated) -> Response:
    """A new session with this one's log up to `at`, and seeds of its own."""
    wanted = await _wanted(request, seat)
    fork = services_of(request).creator.fork
    async with seat.session.copying:
        founded = await COPYING.run(
            partial(fork, seat.log, seat.state, seat.member, wanted.at, wanted.name)
        )
    services_of(request).sessions.commits.send()
    log.info("session_forked", session=founded.session, origin=seat.session.id)
    return reply(founded, 201)


@router.post("/forks/preview")
@shaped(NewFork, ForkPreview)
async def preview_fork(request: Request, seat: Seated) -> Response:
    """Where a fork would start, and the hands that it would expose."""
    at = max((await _wanted(request, seat)).at, seat.state.table.started_at)
    then = await seat.in_thread(seat.log.state_at, at)
    exposes = await seat.in_thread(exposed_by_fork, seat.state, then, seat.log)
    return reply(ForkPreview(then.seq, exposes, corrections_missing(seat.state, then.seq) or UNSET))


async def _wanted(request: Request, seat: Seat) -> NewFork:
    seat.require_gm("fork a session")
    seat.session.rate_limits.count_command(seat.member)
    wanted = await read_json(request, NewFork)
    check_position(wanted.at, seat.head.seq)
    return wanted
