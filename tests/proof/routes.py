"""Every way in to the server, and how to ask each for all that it will give."""

from types import SimpleNamespace

from starlette.routing import WebSocketRoute

from rollbook_server.api.app import create_app
from rollbook_server.settings import Settings
from tests.support.server import command

S = "/v1/sessions/{session}"
FEED = ("GET", "/v1/feed")
SOCKET = ("WS", f"{S}/ws")
# Each lists names, or comes near a secret one.
HALF_LINES = [
    *("", "attack ", "cast ", "spawn ", "check ", "dodge", "next", "pass", "thwart "),
    *("attack sha for 1", "attack gri for 1", "attack lu for 1", "cast vip", "cast worm"),
    *("ogre: attack mira with ", "ogre: check ", "sha: check "),
]


def routes_of(app):
    """(method, path). Whatever is mounted counts too, so that it cannot escape."""
    found, waiting = set(), list(app.routes)
    for route in waiting:
        if included := getattr(route, "original_router", None):
            waiting += included.routes
        else:
            methods = (
                ["WS"] if isinstance(route, WebSocketRoute) else getattr(route, "methods", None)
            )
            found |= {(method, route.path) for method in methods or ["ANY"]}
    return found


def the_app():
    return create_app(SimpleNamespace(settings=Settings(), sessions=None), "", None)


def _each(**choices):
    """One request for each value of each parameter."""
    return [{}, *[{"params": {name: v}} for name, values in choices.items() for v in values]]


def requests_for(seq, rolls, probes):
    """For each route, the requests to make. `path` fills in the route's own parameters."""
    eyes, everyone = {"as": ["m1", "m2"]}, ["mira", "lurker", "ogre", "nobody"]
    by_roll = [{"path": {"roll": n}} | r for n in range(1, rolls + 2) for r in _each(**eyes)]
    commands = [{"json": command(type, **args)} for type, args in probes]
    plain = ["/healthz", "/livez", "/metrics", "/v1/server", "/openapi.json", "/asyncapi.json", "/"]
    plain += ["/v1/packs", "/v1/backups"]
    outside = [{"path": {"name": name}} for name in ("index.html", "%2e%2e/settings.py")]
    return {
        **{("GET", path): [{}] for path in (*plain, "/v1/sessions", S, f"{S}/head")},
        ("GET", "/console/{name:path}"): outside,
        ("GET", "/client/{name:path}"): outside,
        ("GET", "/packs/{name:path}"): outside,
        ("POST", "/v1/sessions"): [{"json": {"name": "Mine"}}],
        ("POST", "/v1/sessions/import"): [{"content": b"{}"}],
        ("POST", f"{S}/reopen"): [{}],
        ("PATCH", S): [{"json": {"archived": True}}],
        ("DELETE", S): [{}],
        ("GET", "/v1/keys"): [{}],
        ("POST", "/v1/keys"): [{"json": {"name": "Mine", "role": "reader"}}],
        ("DELETE", "/v1/keys/{key}"): [{"path": {"key": "0"}}],
        FEED: [{}],
        ("POST", f"{S}/qr"): [{"json": {"text": "a link"}}],
        ("POST", f"{S}/ids"): [{"json": {"kind": "character", "name": "Mira"}}],
        ("POST", f"{S}/members"): [{"json": {"name": "Me", "role": "gm"}}],
        ("POST", f"{S}/members/{{member}}/token"): [{"path": {"member": "m2"}}],
        ("DELETE", f"{S}/members/{{member}}"): [{"path": {"member": "m2"}}],
        ("POST", f"{S}/apps"): [{"json": {"name": "Mine", "members": ["m1"]}}],
        ("GET", f"{S}/apps"): [{}],
        ("DELETE", f"{S}/apps/{{app}}"): [{"path": {"app": "a1"}}],
        ("POST", f"{S}/apps/{{app}}/members"): [{"path": {"app": "a1"}, "json": {"member": "m2"}}],
        ("DELETE", f"{S}/apps/{{app}}/members/{{member}}"): [
            {"path": {"app": "a1", "member": "m1"}}
        ],
        ("GET", f"{S}/tokens"): [{}],
        ("DELETE", f"{S}/tokens/others"): [{}],
        ("POST", f"{S}/forks"): [{"json": {"at": seq}}],
        ("POST", f"{S}/forks/preview"): [{"json": {"at": seq}}],
        ("POST", f"{S}/roster"): [
            {"content": b"Name,IQ\nLurker,9\n"} | r for r in _each(update=[True])
        ],
        ("GET", f"{S}/roster"): [{}],
        ("GET", f"{S}/library"): [{}, {"params": {"army": "host"}}],
        ("POST", f"{S}/library"): [{"content": b"Name,Cost\nSpark,9\n"}],
        ("POST", f"{S}/preview"): commands,
        ("POST", f"{S}/commands"): commands,
        ("POST", f"{S}/parse"): [
            {"json": {"text": text, "complete": complete}}
            for text in HALF_LINES
            for complete in (True, False)
        ],
        ("GET", f"{S}/state"): [
            *_each(at=range(0, seq + 2, 2), **eyes),
            {"params": {"at": seq // 2, "corrected": True}},
        ],
        ("GET", f"{S}/events"): _each(proofs=[True], before=[seq], audiences=[True], **eyes),
        ("GET", f"{S}/updates"): _each(limit=[1000], **eyes),
        ("GET", f"{S}/characters/{{character}}/history"): [
            {"path": {"character": name}} | r
            for name in everyone
            for r in _each(value=["hp", "spells"], at=[seq // 2], **eyes)
        ],
        ("GET", f"{S}/export"): _each(**eyes),
        ("GET", f"{S}/transcript"): _each(format=["md", "csv"], evening=[0], after=[9], **eyes),
        ("GET", f"{S}/story"): _each(q=["gristl", "rolls"], character=everyone, **eyes)
        + [{"params": {"notices": True, "limit": 1000, "after": at}} for at in (0, seq // 2)],
        ("GET", f"{S}/story/recap"): _each(evening=[0, 1], **eyes),
        ("GET", f"{S}/story/marks"): _each(**eyes),
        ("GET", f"{S}/story/pools/{{character}}"): [{"path": {"character": c}} for c in everyone],
        ("GET", f"{S}/rolls"): _each(
            character=everyone, member=["m1", "m2"], die=[6], undone=[False], **eyes
        ),
        ("GET", f"{S}/rolls/{{roll}}"): by_roll,
        ("GET", f"{S}/rolls/{{roll}}/receipt"): by_roll,
        ("GET", f"{S}/rolls/{{roll}}/check"): by_roll,
        **{("GET", f"{S}/{n}"): _each(**eyes) for n in ("disputes", "interventions", "fairness")},
    }


def fetch(member, route, request):
    """The headers and the body of the answer, whatever its status."""
    method, template = route
    request = dict(request)
    url = template.replace(":path", "").format(session=member.session, **request.pop("path", {}))
    if (acts_for := getattr(member, "acts_for", None)) and "{session}" in template:
        request["params"] = {"as": acts_for} | request.get("params", {})
    headers = {"Authorization": f"Bearer {member.token}"}
    answer = member.server.http.request(method, url, headers=headers, **request)
    assert answer.status_code < 500, answer.text
    return f"{answer.headers}\n{answer.text}"
