"""Rosters and libraries, as files to save and to import, and ids for new things."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from msgspec import Meta, Struct

from rollbook_domain.kernel.decide.catalog import known_ids
from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.decide.submission import server_submission
from rollbook_domain.kernel.model.errors import Malformed
from rollbook_domain.kernel.model.text import id_from
from rollbook_domain.kernel.model.values import Name, Value
from rollbook_domain.kernel.preview.preview import preview as foresee
from rollbook_domain.kernel.session.library import ImportLibrary
from rollbook_server.api.access import Seated, services_of
from rollbook_server.api.bodies import attachment, read_bytes, read_json, reply, shaped
from rollbook_server.builtin.library import LibraryEntry, read_library, write_army, write_library
from rollbook_server.builtin.roster.exporter import Format
from rollbook_server.builtin.roster.formats import is_encoding
from rollbook_server.builtin.roster.session import (
    Imported,
    plan_import,
    require_rosters,
    roster_file,
)
from rollbook_server.live.registry import Seat
from rollbook_server.store.creation import new_command_id

SPREADSHEETS = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
FILES = (*SPREADSHEETS.values(), "application/json")


async def _encoding(
    encoding: Annotated[
        str | None,
        Query(max_length=40, description="Of a text file, such as `windows-1250`. Else detected."),
    ] = None,
) -> str | None:
    if encoding and not is_encoding(encoding):
        raise Malformed(
            "bad_parameter",
            f"`encoding`: {encoding!r} is not known. Give one such as utf-8 or windows-1250.",
        )
    return encoding


Encoding = Annotated[str | None, Depends(_encoding)]


router = APIRouter(prefix="/v1/sessions/{session}")


@router.get("/roster", tags=["rosters"])
@shaped(gives=tuple(SPREADSHEETS.values()))
async def export_roster(
    seat: Seated, style: Annotated[Format, Query(alias="format")] = "csv"
) -> Response:
    """Every sheet, as a spreadsheet that can be edited and imported again."""
    seat.require_gm("export the roster")
    require_rosters(seat.state)
    return Response(
        await seat.in_thread(roster_file, seat.state, style),
        media_type=SPREADSHEETS[style],
        headers=attachment(f"rollbook-{seat.session.id}-roster.{style}"),
    )


@router.post("/roster", tags=["rosters"])
@shaped(FILES, Imported)
async def import_roster(
    request: Request, seat: Seated, encoding: Encoding, preview: bool = False, update: bool = False
) -> Response:
    """Creates every character in the file or none, in one commit. With `update`, a row changes the
    sheet of the same name, if there is one. `preview` stores nothing."""
    seat.require_gm("import a roster")
    require_rosters(seat.state)
    data, limits = await _read_upload(request, seat), services_of(request).limits
    command, report = await seat.in_thread(
        plan_import, data, seat.state, limits, encoding, update=update
    )
    if command:
        await _give_import(request, seat, command, preview=preview)
    return reply(report)


class LibraryImported(Struct, frozen=True):
    entries: list[LibraryEntry]
    notes: list[str]


@router.get("/library", tags=["library"])
@shaped(gives=("application/json",))
async def export_library(
    seat: Seated,
    army: Annotated[
        str | None,
        Query(max_length=64, description="Only this army, with its powers. Any member may ask."),
    ] = None,
) -> Response:
    """Every entry of the library, as the arguments of the command that defines it."""
    if army is None:
        seat.require_housekeeper("read the whole library")
        file = await seat.in_thread(write_library, seat.state, seat.member)
    else:
        file = await seat.in_thread(write_army, seat.state, army)
    return Response(
        file,
        media_type="application/json",
        headers=attachment(f"rollbook-{seat.session.id}-library.json"),
    )


@router.post("/library", tags=["library"])
@shaped(FILES, LibraryImported)
async def import_library(
    request: Request,
    seat: Seated,
    encoding: Encoding,
    preview: bool = False,
    update: bool = False,
    keep: bool = False,
    army_name: Annotated[
        str, Query(max_length=200, description="For a spreadsheet with no Army column.")
    ] = "",
) -> Response:
    """Takes in a library file or a spreadsheet of spells, items or units: all of it or none, in
    one commit. `preview` stores nothing. An entry that differs from the session's own of that id
    refuses the file, unless `update` replaces the session's or `keep` leaves it."""
    seat.require_housekeeper("import a library")
    if update and keep:
        raise Malformed("bad_request", "Give `update` or `keep`, and not both.")
    data, limits = await _read_upload(request, seat), services_of(request).limits
    army = army_name.strip() or None
    entries, notes = await seat.in_thread(read_library, data, seat.state, limits, encoding, army)
    definitions: dict[str, list[dict[str, Any]]] = {}
    for each in entries:
        if each.status == "new" or (each.status == "different" and not keep):
            definitions.setdefault(each.command, []).append(each.args)
    if definitions:
        command = ImportLibrary({name: tuple(it) for name, it in definitions.items()}, update)
        await _give_import(request, seat, command, preview=preview)
    return reply(LibraryImported(entries, notes))


class NewThing(Value, frozen=True):
    """`kind` is the argument that the id is for, such as `character` or `spell`."""

    kind: Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,31}$(?!\n)")]
    name: Name


class FreeId(Struct, frozen=True):
    id: str


@router.post("/ids", tags=["library"])
@shaped(NewThing, FreeId)
async def suggest_id(request: Request, seat: Seated) -> Response:
    """An id made from the name, which nothing of that kind that you know of has. It stores and
    reserves nothing."""
    await seat.session.rate_limits.pace_read(seat.member)
    new = await read_json(request, NewThing)
    taken = await seat.in_thread(known_ids, seat.state, seat.member, new.kind)
    return reply(FreeId(id_from(new.name, new.kind, taken)))


async def _read_upload(request: Request, seat: Seat) -> bytes:
    seat.session.rate_limits.count_command(seat.member)
    return await read_bytes(request, "roster_bytes")


async def _give_import(request: Request, seat: Seat, command: Command, *, preview: bool) -> None:
    """A preview is refused for whatever the import would be, and stores nothing."""
    services = services_of(request)
    submission = await seat.in_thread(
        server_submission, new_command_id(), command, services.limits, services.rules
    )
    if preview:
        await seat.in_thread(
            foresee, seat.state, seat.member, submission, seat.log, services.limits
        )
    else:
        await services.give(seat.session, seat.ticket, submission)
