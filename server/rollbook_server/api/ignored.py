"""Names the query parameters that a route does not take. A refusal would break old programs."""

from urllib.parse import quote

from fastapi.dependencies.models import Dependant
from starlette.datastructures import MutableHeaders, QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADER = "Rollbook-Ignored-Parameters"
# A proxy refuses a reply whose headers are large.
_MOST_NAMED, _LONGEST_NAME = 10, 40


class NamingIgnoredParameters:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def naming(message: Message) -> None:
            if message["type"] == "http.response.start" and (names := _ignored(scope)):
                MutableHeaders(scope=message)[HEADER] = ", ".join(names)
            await send(message)

        asks = scope.get("query_string") and scope["path"].startswith("/v1/")
        await self._app(scope, receive, naming if asks else send)


def _ignored(scope: Scope) -> list[str]:
    """By now the router has put the route, if there is one, in the scope."""
    if (route := getattr(scope.get("route"), "dependant", None)) is None:
        return []
    taken = _taken_by(route)
    names = [name for name in QueryParams(scope["query_string"]) if name and name not in taken]
    return [quote(name[:_LONGEST_NAME], safe="") for name in names[:_MOST_NAMED]]


def _taken_by(dependant: Dependant) -> set[str]:
    own = {field.alias for field in dependant.query_params}
    return own.union(*map(_taken_by, dependant.dependencies))
