"""Evidence about the dice and the GM: the roll record, receipts, disputes and fairness."""

from typing import Annotated

import msgspec
from fastapi import APIRouter, Depends, Path, Query, Request, Response
from msgspec import Struct

from rollbook_domain.kernel.decide.text_limits import check_text
from rollbook_domain.kernel.model.state import State
from rollbook_server.api.access import (
    Admitted,
    Eyes,
    Limit,
    MaybePosition,
    Position,
    Seated,
    Then,
    catch_up,
    services_of,
)
from rollbook_server.api.bodies import attachment, reply, shaped
from rollbook_server.ledger.receipt import Receipt, SignedHead, sign_head
from rollbook_server.live.errors import NotFound
from rollbook_server.live.updates import encode
from rollbook_server.projections.rolls import die_named
from rollbook_server.queries.disputes import (
    MOST_DISPUTES,
    DisputeCase,
    RollCase,
    dispute_cases,
    roll_case,
)
from rollbook_server.queries.fairness import Fairness, fairness
from rollbook_server.queries.interventions import HandShown, interventions_at
from rollbook_server.queries.receipts import OwnCheck, own_check, receipt_for
from rollbook_server.queries.rolls import SealedRoll, ShownRoll, roll_records
from rollbook_server.store.paging import PAGE, Span
from rollbook_server.store.roll_search import RollFilter, find_interventions, find_rolls

router = APIRouter(prefix="/v1/sessions/{session}", tags=["evidence"])

# A search or a count of rolls does without its projection for this many of the latest entries.
_SLACK = 5_000


class Rolls(Struct, frozen=True):
    rolls: list[ShownRoll | SealedRoll]


class Disputes(Struct, frozen=True):
    disputes: list[DisputeCase]


class Interventions(Struct, frozen=True, omit_defaults=True):
    """`cut_short` says that the page ended before its `limit` because of its size."""

    interventions: list[HandShown]
    cut_short: bool = False


async def _filter(
    request: Request,
    member: str | None = None,
    character: str | None = None,
    kind: Annotated[str | None, Query(description="Such as `cast` or `damage`.")] = None,
    die: Annotated[
        str | None,
        Query(
            pattern="^([dD]?[0-9]{1,15})?$|^[dD]?[fF]$", description="Such as `20`, `d20` or `dF`."
        ),
    ] = None,
    undone: Annotated[bool | None, Query(description="Only those undone, or in effect.")] = None,
) -> RollFilter:
    check_text(
        {"member": member, "character": character, "kind": kind},
        services_of(request).limits,
        dict[str, str],
    )
    return RollFilter(member, character, kind, die_named(die.lstrip("dD")) if die else None, undone)


def _check_made(roll: int, state: State) -> None:
    count = state.dice.rolls
    if not 1 <= roll <= count:
        raise NotFound("no_such_roll", f"There is no roll {roll}: {count} so far.")


async def _made(seat: Admitted, roll: Annotated[int, Path(description="A roll's number.")]) -> int:
    _check_made(roll, seat.state)
    return roll


Made = Annotated[int, Depends(_made)]


@router.get("/rolls")
@shaped(gives=Rolls)
async def read_rolls(
    request: Request,
    seat: Seated,
    eyes: Eyes,
    wanted: Annotated[RollFilter, Depends(_filter)],
    after: MaybePosition = None,
    before: MaybePosition = None,
    limit: Limit = PAGE,
) -> Response:
    """Rolls between two roll numbers, oldest first. With `before` alone, the page ends there.
    A sealed roll matches no filter."""
    if wanted != RollFilter():
        await catch_up(request, seat, _SLACK)
    reading = (seat.log, seat.state, eyes)
    positions = await seat.in_thread(find_rolls, *reading, Span(after, before, limit), wanted)
    return reply(Rolls(await seat.in_thread(roll_records, *reading, positions)))


@router.get("/rolls/{roll}")
@shaped(gives=RollCase)
async def read_roll(seat: Seated, eyes: Eyes, number: Made, then: Then) -> Response:
    """One roll, with the events of its command and the disputes about it."""
    _check_made(number, then)
    return reply(await seat.in_thread(roll_case, seat.log, then, eyes, number))


@router.get("/rolls/{roll}/receipt")
@shaped(gives=Receipt)
async def read_receipt(request: Request, seat: Admitted, eyes: Eyes, number: Made) -> Response:
    """A signed file about one roll, for `rollbook verify`."""
    session, signer = seat.session.id, services_of(request).signer
    receipt = await seat.in_thread(receipt_for, seat.log, seat.state, eyes, number, signer)
    return _file(receipt, f"rollbook-{session}-roll-{number}.json")


@router.get("/rolls/{roll}/check")
@shaped(gives=OwnCheck)
async def check_roll(request: Request, seat: Admitted, eyes: Eyes, number: Made) -> Response:
    """What `rollbook verify` says of the roll's receipt, on the server's own word."""
    signer = services_of(request).signer
    receipt = await seat.in_thread(receipt_for, seat.log, seat.state, eyes, number, signer)
    return reply(await seat.in_thread(own_check, receipt))


@router.get("/head")
@shaped(gives=SignedHead)
async def read_signed_head(request: Request, seat: Admitted) -> Response:
    """Where the log stands, signed. Saved, it exposes any later rewriting of what came before."""
    session, head = seat.session.id, seat.head
    signed = sign_head(session, head, services_of(request).signer)
    return _file(signed, f"rollbook-{session}-head-{head.seq}.json")


@router.get("/disputes")
@shaped(gives=Disputes)
async def read_disputes(
    seat: Seated, eyes: Eyes, after: Position = 0, limit: Limit = MOST_DISPUTES
) -> Response:
    """The disputes opened after a position, oldest first, each with its evidence."""
    later = [each for each in seat.state.table.disputes if each.opened_at > after]
    page = later[: min(limit, MOST_DISPUTES)]
    return reply(Disputes(await seat.in_thread(dispute_cases, seat.log, seat.state, eyes, page)))


@router.get("/interventions")
@shaped(gives=Interventions)
async def read_interventions(
    seat: Seated,
    eyes: Eyes,
    after: MaybePosition = None,
    before: MaybePosition = None,
    limit: Limit = 100,
) -> Response:
    """The GM's hand between two positions, oldest first. With `before` alone, the page ends
    there."""
    log, now, span = seat.log, seat.state, Span(after, before, limit)
    positions = await seat.in_thread(find_interventions, log, now, span)
    page = await seat.in_thread(interventions_at, log, now, eyes, positions, span.backwards)
    return reply(Interventions(page, len(page) < len(positions)))


@router.get("/fairness")
@shaped(gives=Fairness)
async def read_fairness(request: Request, seat: Seated, eyes: Eyes) -> Response:
    """For each member and die, how the faces fell and whether chance explains it."""
    await catch_up(request, seat, _SLACK)
    return reply(await seat.in_thread(fairness, seat.log, seat.state, eyes))


def _file(value: Struct, name: str) -> Response:
    text = msgspec.json.format(encode(value)) + b"\n"
    return Response(text, media_type="application/json", headers=attachment(name))
