"""Freezes this release: `python -m tests.frozen.freeze [FOLDER]`. Name a folder for a trial."""

import gzip
import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from importlib.metadata import entry_points
from pathlib import Path

from rollbook_domain import __version__
from rollbook_domain.testing import stored_shapes
from rollbook_server.packs import GROUP
from tests.frozen.campaign import play_whole
from tests.frozen.names import command_lines, js_names, python_names
from tests.frozen.random_games import random_games
from tests.frozen.releases import HERE, told
from tests.frozen.scenes import scenes
from tests.support.packs import RULES, Whole, launcher
from tests.support.postgres import any_postgres, new_database, programs
from tests.support.server import Server, ok, tool


def remembered(member):
    """A seat, and what the server told it at a few points of its log."""
    head = member.get("")["seq"]
    return {
        "seat": {"session": member.session, "member": member.id, "token": member.token},
        "states": [member.get("/state", at=at) for at in (head // 4, head // 2, head)],
        "story": told(member),
    }


def play(store, url, folder):
    """Yields the name and the content of each file."""
    with Server(url, folder) as server:
        evening = play_whole(server)
        seats = {"gm": remembered(evening.gm), "player": remembered(evening.ana)}
        yield f"{store}.json", json.dumps(seats).encode()
        if store == "sqlite":
            yield "gm.jsonl", evening.gm.export()
            yield "player.jsonl", evening.ana.export()
            yield "receipt.json", evening.receipt(evening.ana, "open")
            yield "witnessed-receipt.json", evening.receipt(evening.ana, "witnessed")
            for name in ("head", "library"):
                yield f"{name}.json", json.dumps(evening.gm.get(f"/{name}")).encode()
        server.stop()
        tool("backup", backup := Path(folder, "backup"), **server.settings)
        yield f"{store}.backup", backup.read_bytes()


def stored():
    with tempfile.TemporaryDirectory() as folder:
        file, copy = Path(folder, "rollbook.db"), Path(folder, "copy.db")
        yield from play("sqlite", f"sqlite:///{file}", folder)
        with closing(sqlite3.connect(file)) as database:
            database.execute("VACUUM INTO ?", [str(copy)])
        yield "sqlite.db", copy.read_bytes()
        with any_postgres() as postgres, new_database(postgres) as url:
            yield from play("postgresql", url, folder)
            dump = [programs() / "pg_dump", "--no-owner", "--no-privileges", "--inserts", url]
            lines = subprocess.run(dump, check=True, capture_output=True).stdout.splitlines(True)
            # Without psql's own commands, any driver can load it.
            yield "postgresql.sql", b"".join(it for it in lines if not it.startswith(b"\\"))


def tables():
    yield from scenes()
    yield from random_games()


def games():
    found = {f"games/{table.name}": table.recording() for table in tables()}
    steps = [step for game in found.values() for step in game["steps"]]
    missing = RULES.sendable.keys() - {it["sent"]["type"] for it in steps if "events" in it["came"]}
    assert not missing, f"add a line for each to tests/frozen/campaign.py: {sorted(missing)}"
    return found


def documents():
    built_in = launcher(without=[each.name for each in entry_points(group=GROUP)])
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(f"sqlite:///{Path(folder, 'rollbook.db')}", folder, launcher=built_in) as server,
    ):
        return {name: ok(server.http.get(f"/{name}.json")) for name in ("openapi", "asyncapi")}


def example():
    """Every example pack and its tests, laid out in one folder."""
    folder = HERE.parents[1] / "examples"
    files = sorted([*folder.glob("*/rollbook_*/*.py"), *folder.glob("*/tests/*.py")])
    return {f"{file.parent.name}/{file.name}": file.read_text("utf-8") for file in files}


def recorded():
    catalog = {"commands": sorted(RULES.sendable), "events": sorted(RULES.events)}
    values = games() | {"catalog": catalog, "shapes": stored_shapes(Whole)}
    values |= {"names": python_names(), "exports": js_names(), **documents()}
    values |= {"flags": command_lines(), "example": example()}
    for name, value in values.items():
        yield f"{name}.json", json.dumps(value, separators=(",", ":")).encode()


def main(folder=HERE / __version__):
    if folder.exists():
        sys.exit(f"{folder} exists. A release is frozen only once.")
    files = dict(recorded()) | dict(stored())
    # Written last, so that a failure leaves no folder to block the next try.
    (folder / "games").mkdir(parents=True)
    for name, content in files.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
