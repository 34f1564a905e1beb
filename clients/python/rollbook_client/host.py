"""What the holder of the host key can do, and with a GM's key to its own sessions."""

from collections.abc import Sequence
from typing import Literal
from urllib.parse import quote

from rollbook_client.routes import Routes, server_address
from rollbook_client.values import Founded, Json


class Host:
    def __init__(self, url: str, key: str) -> None:
        self._routes = Routes(f"{server_address(url)}/v1/sessions", key)
        self._packs = Routes(f"{server_address(url)}/v1/packs", key)
        self._keys = Routes(f"{server_address(url)}/v1/keys", key)
        self._backups = Routes(f"{server_address(url)}/v1/backups", key)

    async def backups(self) -> Json:
        """When the server last backed itself up, and where to."""
        return dict(await self._backups.json("GET", ""))

    async def packs(self) -> list[Json]:
        """The sets of rules that are installed, each after those that it requires."""
        return list((await self._packs.json("GET", ""))["packs"])

    async def overview(self) -> Json:
        """The `sessions`, whose key this is as `you`, and its `quota`."""
        return dict(await self._routes.json("GET", ""))

    async def sessions(self) -> list[Json]:
        """Each has `session`, `name`, `created_at`, `seq`, `archived` and `key_id`."""
        return list((await self.overview())["sessions"])

    async def create(
        self, name: str, options: Json | None = None, packs: Sequence[str] | None = None
    ) -> Founded:
        """`packs` are the rules that it plays: the built-in ones, by default."""
        chosen = {} if packs is None else {"packs": list(packs)}
        return await self._found("", {"name": name, "options": options, **chosen})

    async def create_for_two(self, name: str, players: Sequence[Json]) -> tuple[Founded, Founded]:
        """A table with no GM, for players who each have a `name` and may have a `side`. The
        second takes their seat by issuing it a new token."""
        made = await self._routes.json("POST", "", body={"name": name, "players": list(players)})
        session, friend = made["session"], made["friend"]
        return Founded(session, made["member"], made["token"]), Founded(session, **friend)

    async def import_(self, export: bytes) -> Founded:
        """Stores a GM's export under a new id."""
        return await self._found("/import", export)

    async def reopen(self, session: str, *, keep: bool = True) -> Founded:
        """One more token for the GM's seat. Without `keep`, its older ones die."""
        return await self._found(f"{_path(session)}/reopen", {"keep": keep})

    async def archive(self, session: str, archived: bool = True) -> None:
        await self._routes.json("PATCH", _path(session), body={"archived": archived})

    async def hand_over(self, session: str, id: str | None) -> None:
        """To the GM's key with this id, or with None to the host."""
        await self._routes.json("PATCH", _path(session), body={"key_id": id})

    async def delete(self, session: str) -> None:
        """Erases it for good."""
        await self._routes.json("DELETE", _path(session))

    async def keys(self) -> list[Json]:
        """Each has `id`, `name`, `role`, `created_at` and its count of `sessions`."""
        return list((await self._keys.json("GET", ""))["keys"])

    async def create_key(self, name: str, role: Literal["gm", "reader"]) -> Json:
        """Its `id`, and the `key`, which is shown this once."""
        return dict(await self._keys.json("POST", "", body={"name": name, "role": role}))

    async def revoke_key(self, id: str) -> None:
        await self._keys.json("DELETE", _path(id))

    async def _found(self, path: str, body: object) -> Founded:
        seat = await self._routes.json("POST", path, body=body)
        return Founded(seat["session"], seat["member"], seat["token"])


def _path(id: str) -> str:
    return f"/{quote(id, safe='')}"
