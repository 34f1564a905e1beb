"""A client written from a release's API documents is still right about this server."""

import pytest

from tests.frozen.releases import LATEST, load
from tests.support.server import ok

PROSE = {"description", "summary"}
GROWING = {"oneOf", "anyOf", "enum", "parameters"}
# Their keys are names, so a `description` among them is no prose.
NAMING = {"properties", "schemas", "mapping"}
# Breaks since the latest release. The changelog gives the upgrade step for each.
CHANGED = ()


def taken(document):
    """The paths of what a client sends, with all that it refers to."""
    found = set()

    def follow(node):
        if isinstance(node, dict) and isinstance(ref := node.get("$ref"), str):
            path, target = tuple(ref.split("/")[1:]), document
            if path not in found:
                found.add(path)
                for key in path:
                    target = target[key]
                follow(target)
        if isinstance(node, dict | list):
            for each in node.values() if isinstance(node, dict) else node:
                follow(each)

    for route, operations in document.get("paths", {}).items():
        for method, operation in operations.items():
            for part in ("requestBody", "parameters"):
                found.add(("paths", route, method, part))
                follow(operation.get(part))
    for operation in document.get("operations", {}).values():
        if operation["action"] == "receive":
            follow(operation["messages"])
    return found


def losses(old, new, inputs, path=()):
    where, last = "/".join(map(str, path)), path[-1] if path else None
    is_input = any(path[:length] in inputs for length in range(len(path) + 1))
    if is_input and isinstance(old, dict) and isinstance(new, dict) and "anyOf" not in old:
        # The server may take more than it did: other kinds of value, lower numbers, other texts.
        new = next((it for it in new.get("anyOf", ()) if it.get("type") == old.get("type")), new)
    if is_input and last == "minimum" and new <= old:
        return
    if is_input and last == "pattern" and str(new).startswith(f"{old}|"):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        names = last in NAMING and path[-2:-1] != ("properties",)
        for key in old:
            if (key in PROSE and not names) or (*path, key) == ("info", "version"):
                continue
            if key in new:
                yield from losses(old[key], new[key], inputs, (*path, key))
            else:
                yield f"{where}/{key} is missing"
        if is_input and not names and "required" not in old and new.get("required"):
            yield f"{where} now has required: {new['required']}"
        if "requestBody" not in old and not names and new.get("requestBody", {}).get("required"):
            yield f"{where} now requires a body"
        if "operationId" in old and "parameters" not in old:
            yield from losses([], new.get("parameters", []), inputs, (*path, "parameters"))
    elif isinstance(old, list) and isinstance(new, list) and last == "required":
        yield from (f"{where} has lost {name!r}" for name in old if name not in new)
        yield from (f"{where} has gained {name!r}" for name in new if is_input and name not in old)
    elif isinstance(old, list) and isinstance(new, list) and last in GROWING:
        for at, member in enumerate(old):
            # The likeliest first, since a union of every event is long.
            likely = [member] if member in new else new
            tries = [list(losses(member, each, inputs, (*path, at))) for each in likely]
            if all(tries):
                nearest = min(tries, key=len, default=[]) if isinstance(member, dict) else []
                yield f"{where} has lost {str(member)[:120]} {nearest or ''}"
        if last == "parameters":
            had = {(each["in"], each["name"]) for each in old}
            for each in new:
                if each.get("required") and (each["in"], each["name"]) not in had:
                    yield f"{where} now requires {each['name']!r}"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from losses(*pair, inputs, (*path, at))
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield f"{where} was {old!r}, and is now {new!r}"


@pytest.mark.parametrize("name", ["openapi", "asyncapi"])
def test_the_served_document_holds_all_of_the_released_one(name, sqlite_server):
    old, new = load(LATEST, name), ok(sqlite_server.http.get(f"/{name}.json"))
    found = losses(old, new, taken(old))
    if lost := [each for each in found if not any(meant in each for meant in CHANGED)]:
        pytest.fail("\n".join([f"/{name}.json of {LATEST.name}:", *lost]), pytrace=False)
