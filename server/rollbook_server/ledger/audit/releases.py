"""The events that each earlier release had, with the names of all the fields in each.

A release cannot read a log that holds any other event. So it has written nothing after one, and
its rules excuse nothing from there on.
"""

from pathlib import Path
from typing import Any

from msgspec import NODEFAULT, Struct
from msgspec.structs import fields, replace

from rollbook_domain.kernel.model.events import Line
from rollbook_domain.kernel.model.mends import RELEASES, Release, mended


def _listed(release: Release) -> dict[str, set[str]]:
    lines = Path(__file__).with_name(f"{release}.txt").read_text("utf-8").splitlines()
    return {event: set(names) for event, *names in map(str.split, lines)}


# Oldest first.
EVENTS_OF = {release: _listed(release) for release in RELEASES[:-1]}


def as_written_by(release: Release, line: Line) -> Line:
    """With each field that has been added since at its default, as it is read from an old log."""
    name, following = line.event.stored_as, RELEASES[RELEASES.index(release) + 1]
    had = EVENTS_OF[release].get(name)

    def older(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(older, value))
        if isinstance(value, dict):
            return {key: older(item) for key, item in value.items()}
        if had is None or not isinstance(value, Struct):
            return value
        parts = {}
        for field in fields(value):
            made, held = field.default_factory, getattr(value, field.name)
            default = field.default if made is NODEFAULT else made()
            is_new = field.encode_name not in had and not field.required and held != default
            if is_new and not mended(following, f"{name} also records `{field.encode_name}`."):
                parts[field.name] = default
            else:
                parts[field.name] = older(held)
        return replace(value, **parts)

    return replace(line, event=older(line.event))
