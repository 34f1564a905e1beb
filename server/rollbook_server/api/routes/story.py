"""The story: the game as it now stands, to read, to search and to draw."""

from datetime import UTC, date, datetime, time
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from msgspec import Struct

from rollbook_domain.kernel.decide.text_limits import check_text
from rollbook_domain.kernel.model.errors import Malformed
from rollbook_server.api.access import (
    EveningNumber,
    Eyes,
    Limit,
    MaybePosition,
    Position,
    Seated,
    services_of,
    story_for,
)
from rollbook_server.api.bodies import reply, shaped
from rollbook_server.builtin.curves import Pools, curves_of
from rollbook_server.builtin.pools import falls
from rollbook_server.builtin.recap import Recap, recap_of
from rollbook_server.queries.marks import Mark, marks_of
from rollbook_server.queries.story import Story, StoryFilter, story_page
from rollbook_server.queries.transcript import recap_reader
from rollbook_server.store.paging import PAGE, Span

router = APIRouter(prefix="/v1/sessions/{session}", tags=["story"])

_Moment = Annotated[
    str | None, Query(description="An ISO 8601 day or time, in UTC unless it says otherwise.")
]


class Marks(Struct, frozen=True):
    marks: list[Mark]


async def _filter(
    request: Request,
    q: Annotated[str | None, Query(description="Words, in any case or accent.")] = None,
    character: str | None = None,
    member: str | None = None,
    kind: Annotated[str | None, Query(alias="type", description="A command or an event.")] = None,
    evening: EveningNumber = None,
    since: _Moment = None,
    until: _Moment = None,
    game: Annotated[bool, Query(description="Only the commands that can be corrected.")] = False,
    notices: Annotated[
        bool, Query(description="Also the undos, corrections, voids and secret rolls.")
    ] = False,
) -> StoryFilter:
    texts = {"q": q, "character": character, "member": member, "type": kind}
    check_text(texts, services_of(request).limits, dict[str, str])
    times = _moment("since", since, time.min), _moment("until", until, time.max)
    return StoryFilter(q, character, member, kind, evening, *times, game, notices)


def _moment(name: str, text: str | None, time_of_day: time) -> str | None:
    """As the log writes its times."""
    if not text:
        return None
    try:
        if len(text) <= len("2026-12-25"):
            moment = datetime.combine(date.fromisoformat(text), time_of_day)
        else:
            moment = datetime.fromisoformat(text)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise Malformed(
            "bad_parameter",
            f"`{name}`: give a day such as 2026-12-25, or a time such as 2026-12-25T19:30:00Z.",
        ) from None
    return f"{moment.replace(tzinfo=None).isoformat(timespec='milliseconds')}Z"


@router.get("/story")
@shaped(gives=Story)
async def read_story(
    request: Request,
    seat: Seated,
    eyes: Eyes,
    wanted: Annotated[StoryFilter, Depends(_filter)],
    after: MaybePosition = None,
    before: MaybePosition = None,
    limit: Limit = 100,
) -> Response:
    """Each command in effect between two positions, in the order of play. With `before` alone, the
    page ends there. A filter matches only what this member may read."""
    story, span = await story_for(request, seat, eyes), Span(after, before, min(limit, PAGE))
    return reply(await seat.in_thread(story_page, story, span, wanted))


@router.get("/story/recap")
@shaped(gives=Recap)
async def read_recap(
    request: Request, seat: Seated, eyes: Eyes, evening: EveningNumber = None, after: Position = 0
) -> Response:
    """An evening told for someone who was away: the latest, unless `evening` names another. A GM's
    recap is the table's, unless `as` names the GM."""
    story = await story_for(request, seat, recap_reader(eyes, named="as" in request.query_params))
    number = len(seat.state.table.evenings) if evening is None else evening
    return reply(await seat.in_thread(recap_of, story, number, after))


@router.get("/story/marks")
@shaped(gives=Marks)
async def read_marks(request: Request, seat: Seated, eyes: Eyes) -> Response:
    """The evenings, fights, bookmarks, falls, milestones, disputes and corrections."""
    story = await story_for(request, seat, eyes)
    return reply(Marks(await seat.in_thread(lambda: marks_of(story, falls(story)))))


@router.get("/story/pools/{character}")
@shaped(gives=Pools)
async def read_pools(
    request: Request,
    seat: Seated,
    eyes: Eyes,
    character: str,
    after: MaybePosition = None,
    before: MaybePosition = None,
    limit: Limit = PAGE,
) -> Response:
    """A character's pools along the story, and the numbers that added packs keep for it. With
    `before` alone, the page ends there."""
    check_text({"character": character}, services_of(request).limits, dict[str, str])
    story, span = await story_for(request, seat, eyes), Span(after, before, min(limit, PAGE))
    return reply(await seat.in_thread(curves_of, story, character, span))
