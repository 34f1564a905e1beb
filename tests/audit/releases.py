"""`python -m tests.audit.releases` lists each recorded release's events for the audit."""

from pathlib import Path

from rollbook_server.ledger import audit
from tests.released.files import RELEASES, load


def _names(shape):
    if isinstance(shape, dict):
        yield from (name.removesuffix("?") for name in shape)
    if isinstance(shape, dict | list):
        for each in shape.values() if isinstance(shape, dict) else shape:
            yield from _names(each)


def events_of(release):
    shapes = sorted(load(release, "shapes").items())
    return {key.split()[1]: set(_names(it)) for key, it in shapes if key.startswith("event ")}


if __name__ == "__main__":
    for release in RELEASES:
        lines = [" ".join([event, *sorted(names)]) for event, names in events_of(release).items()]
        file = Path(audit.__file__).with_name(f"{release.name}.txt")
        file.write_text("\n".join(lines) + "\n", "utf-8")
