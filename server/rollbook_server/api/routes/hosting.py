"""For the host and for GMs with a key: list, create, import, reopen, archive and erase sessions."""

import asyncio
import tempfile
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from msgspec import UNSET, Meta, Struct, UnsetType

from rollbook_domain.kernel.model.errors import Forbidden, Refusal
from rollbook_domain.kernel.model.game import Options
from rollbook_domain.kernel.model.values import Name, Value
from rollbook_domain.kernel.session.apps import shut_out_after_lost_link
from rollbook_domain.kernel.session.lifecycle import Player
from rollbook_domain.kernel.session.members import IssueToken
from rollbook_domain.kernel.session.packs import PackId
from rollbook_server.api.access import services_of
from rollbook_server.api.bodies import chunks, read_json, reply, shaped
from rollbook_server.api.keyholders import Running
from rollbook_server.api.schemas.json_schema import for_rulebook
from rollbook_server.live.errors import NotFound
from rollbook_server.live.session import Extras
from rollbook_server.scheduling.thread_pools import COPYING
from rollbook_server.store.creation import Founded, first_keeper
from rollbook_server.store.database import StoreFull
from rollbook_server.store.erasure import remove_head, remove_rows
from rollbook_server.store.keys import Keyholder, list_keys
from rollbook_server.store.sessions import (
    Listed,
    change_listing,
    find_session,
    list_sessions,
    new_token,
    timestamp,
)
from rollbook_server.telemetry import log

router = APIRouter(prefix="/v1/sessions", tags=["host"])


class NewSession(Value, frozen=True):
    name: Name
    options: Options | None = None
    # The name on the GM's seat.
    gm: Name = "GM"
    # The rules that it plays, with what they require. The built-in packs by default, or at a table
    # for two those that have sides.
    packs: tuple[PackId, ...] | None = None
    # Makes it a table for two, with no GM. The first is whoever starts it.
    players: Annotated[tuple[Player, ...], Meta(min_length=2, max_length=2)] | None = None


class Sessions(Struct, frozen=True):
    """`quota` is the most sessions that this key may have. The host has none."""

    sessions: list[Listed]
    you: Keyholder
    quota: int | None


class Reopening(Value, frozen=True):
    # Leave the older tokens of the GM's seat working.
    keep: bool = True


class Relisting(Value, frozen=True):
    archived: bool | UnsetType = UNSET
    # The GM's key that it is to belong to, or null for the host. Only the host gives this.
    key_id: str | UnsetType | None = UNSET


async def _owned(request: Request, holder: Running, session: str) -> Listed:
    """Another key's session looks like one that is not there."""
    found = await asyncio.to_thread(find_session, services_of(request).database, session)
    if found is None or holder.id not in (None, found.key_id):
        raise NotFound("no_such_session", f"There is no session {session!r}.")
    return found


Owned = Annotated[Listed, Depends(_owned)]


@router.get("")
@shaped(gives=Sessions)
async def sessions(request: Request, holder: Running) -> Response:
    """Every session on this server, or those of a GM's key, oldest first."""
    services = services_of(request)
    listed = await asyncio.to_thread(list_sessions, services.database, holder.id)
    quota = services.settings.max_key_sessions if holder.id else None
    return reply(Sessions(listed, holder, quota))


@router.post("", status_code=201)
@shaped(NewSession, Founded)
async def create_session(request: Request, holder: Running) -> Response:
    """Starts a session, and gives the GM's token. With `players` it has no GM, and this gives the
    first player's token and the second's invitation."""
    services = services_of(request)
    new = await read_json(request, for_rulebook(NewSession, services.rules))
    asked = (new.name, new.gm, new.options, UNSET if new.packs is None else new.packs)
    players = (new.players[0], new.players[1]) if new.players else UNSET
    founded = await asyncio.to_thread(services.creator.create, *asked, holder.id, players)
    services.sessions.commits.send()
    log.info("session_created", session=founded.session)
    return reply(founded, 201)


@router.post("/import", status_code=201)
@shaped(("application/x-ndjson",), Founded)
async def import_session(request: Request, holder: Running) -> Response:
    """Verifies a GM's export, and stores it under a new id. A bad file stores nothing."""
    services = services_of(request)
    await asyncio.to_thread(services.creator.check_room, holder.id)
    try:
        with tempfile.TemporaryFile() as file:
            async for chunk in chunks(request, "import_bytes"):
                file.write(chunk)
            founded = await COPYING.run(
                partial(services.creator.import_file, file, key_id=holder.id)
            )
    except OSError as error:
        # Making the file can fail too, and a buffered write fails only when it is flushed.
        raise StoreFull(str(error)) from None
    services.sessions.commits.send()
    log.info("session_imported", session=founded.session)
    return reply(founded, 201)


@router.post("/{session}/reopen", status_code=201)
@shaped(Reopening, Founded)
async def reopen_session(request: Request, owned: Owned) -> Response:
    """Gives one more token for the GM's seat, or at a table for two the first player's. With
    `keep: false`, its older ones die, their sockets close, and apps lose that seat. The table sees
    that it was issued."""
    services, wanted = services_of(request), await read_json(request, Reopening)
    live, token = await services.sessions.get(owned.session), new_token()
    await live.catch_up()
    gm = first_keeper(live.state)
    await services.serve(live, None, IssueToken(gm, wanted.keep), Extras(token))
    if not wanted.keep:
        for shutting in shut_out_after_lost_link(live.state, gm):
            await services.serve(live, None, shutting)
    return reply(Founded(owned.session, gm, token), 201)


@router.patch("/{session}", status_code=204)
@shaped(Relisting)
async def relist_session(request: Request, holder: Running, owned: Owned) -> Response:
    """Archives a session or brings it back, or hands it to another key. Its table is not told."""
    database, wanted = services_of(request).database, await read_json(request, Relisting)
    columns: dict[str, str | None] = {}
    if wanted.archived is not UNSET:
        columns["archived_at"] = timestamp() if wanted.archived else None
    if wanted.key_id is not UNSET:
        if holder.role != "host":
            raise Forbidden("wrong_key", "Only the host hands a session to another key.")
        gms = [it.id for it in await asyncio.to_thread(list_keys, database) if it.role == "gm"]
        if wanted.key_id not in (None, *gms):
            raise Refusal("no_such_key", "No GM's key has that id. `GET /v1/keys` lists them.")
        columns["key_id"] = wanted.key_id
    if columns:
        await asyncio.to_thread(change_listing, database, owned.session, **columns)
    return Response(status_code=204)


@router.delete("/{session}", status_code=204)
@shaped()
async def erase_session(request: Request, owned: Owned) -> Response:
    """Erases a session for good, and tells its sockets that it is gone. Its forks stay."""
    services = services_of(request)
    await asyncio.to_thread(remove_head, services.database, owned.session)
    if live := services.sessions.loaded.get(owned.session):
        live.retire_as_erased()
    log.info("session_erased", session=owned.session)
    await asyncio.to_thread(remove_rows, services.database, owned.session)
    return Response(status_code=204)
