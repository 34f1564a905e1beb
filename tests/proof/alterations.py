"""Sound files, changed in one place by somebody without the key. Each comes with a label, and
every verifier must refuse every one."""

import json
import re

_encode = json.JSONEncoder(ensure_ascii=False).encode


class Written(str):
    """JSON text that goes into the file as it is."""


class Pairs(list):
    """An object that may give a key twice."""


def dumps(value):
    if isinstance(value, Written):
        return value
    if isinstance(value, dict | Pairs):
        pairs = value.items() if isinstance(value, dict) else value
        return "{" + ",".join(f"{dumps(key)}:{dumps(item)}" for key, item in pairs) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(dumps, value))}]"
    return _encode(value)


def as_read(data):
    """What a receipt or a head says. A code fence round it, as from a chat, is no part of that."""
    return json.loads(re.sub(rb"\A\s*(`{3,}|~{3,})[ \t]*\w*|(`{3,}|~{3,})\s*\Z", b"", data))


def _changed(value):
    """The nearest other value that still looks right."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + 1
    return value[:-1] + ("2" if value.endswith("1") else "1") if value else "1"


def _respelled(value):
    """Other ways to write what a careless reader would take for the same value."""
    if isinstance(value, int):
        yield from [("as text", str(value)), ("as a fraction", Written(f"{value}.0"))]
        yield ("as a number", int(value)) if isinstance(value, bool) else ("as true", True)
    elif isinstance(value, str):
        yield from [("with a newline", f"{value}\n"), ("in a list", [value])]
        yield "with half a character", Written(dumps(value)[:-1] + '\\ud800"')
        if value.upper() != value:
            yield "in capitals", value.upper()


def variants(value, thorough):
    """Each field changed in turn. If `thorough`, also respelled, removed, nulled and doubled."""
    if isinstance(value, dict):
        for key, item in value.items():
            for label, other in variants(item, thorough):
                yield f"{key} {label}", value | {key: other}
            if thorough:
                yield f"{key} removed", {k: v for k, v in value.items() if k != key}
                yield from [] if item is None else [(f"{key} null", value | {key: None})]
                yield f"{key} twice", Pairs([(key, item), *value.items()])
        if thorough:
            yield "with an unknown key", value | {"note": "trust me"}
        if "commitment" in value:
            yield from _entry_variants(value, thorough)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            for label, other in variants(item, thorough):
                yield f"[{index}] {label}", [*value[:index], other, *value[index + 1 :]]
        yield from _reordered(value) if thorough else ()
    else:
        yield "changed", _changed(value)
        yield from _respelled(value) if thorough else ()


def _entry_variants(entry, thorough):
    if "body" in entry:
        salt, body = entry["salt"], entry["body"]
        yield "sealed", {k: v for k, v in entry.items() if k not in ("salt", "body")}
        if thorough:
            yield "salt run into the body", entry | {"salt": salt[:-1], "body": salt[-1] + body}
            for label, other in variants(json.loads(body), thorough=False):
                yield f"body {label}", entry | {"body": dumps(other)}
    elif thorough:
        yield "with nulls for absent", entry | {"salt": None, "body": None}
        yield "given a body", entry | {"salt": "0" * 32, "body": "{}"}


def _reordered(items, only=None):
    for index in range(len(items)) if only is None else only:
        yield f"[{index}] left out", [*items[:index], *items[index + 1 :]]
        yield f"[{index}] repeated", [*items[: index + 1], *items[index:]]
        if index and items[index] != items[index - 1]:
            swapped = [items[index], items[index - 1]]
            yield f"[{index}] moved up", [*items[: index - 1], *swapped, *items[index + 1 :]]


def altered_files(data):
    """For a receipt or a head: (label, bytes)."""
    for label, value in variants(json.loads(data), thorough=True):
        yield label, dumps(value).encode()
    yield "cut short", data.rstrip()[:-1]
    yield "with more after it", data + b"{}"


def altered_exports(data):
    """(label, bytes, the number of the altered line or None). Every field of every line is changed.
    The first line of each shape, and the first roll with its accounts, get all the variants."""
    lines, shapes = data.splitlines(keepends=True), {}
    for index, line in enumerate(lines):
        value = json.loads(line)
        kind = json.loads(value["body"])["type"] if "body" in value else None
        shape = (tuple(value), kind if kind in ("DiceRolled", "DiceUsed") else None)
        for label, other in variants(value, thorough=shapes.setdefault(shape, index) == index):
            changed = [*lines[:index], dumps(other).encode() + b"\n", *lines[index + 1 :]]
            yield f"line {index + 1}: {label}", b"".join(changed), index + 1
    for label, other in _reordered(lines, [*shapes.values(), len(lines) - 2]):
        yield f"line {label}", b"".join(other), None
    yield "cut inside a line", data[: len(data) // 2].rstrip()[:-1], None
