"""What each release stored opens whole in this one."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text

from rollbook_server.projection_list import PROJECTIONS
from rollbook_server.store.database import Database
from rollbook_server.store.migrate import is_earlier, revision_of
from tests.frozen.releases import as_far_as, each_release, restore, thawed, told
from tests.support.postgres import new_database
from tests.support.server import Member, Server, ok, rollbook, tool

pytestmark = each_release


def saved(folder, content):
    (file := folder / "file").write_bytes(content)
    return file


def is_due_a_migration(url):
    with closing(Database(url, projections=PROJECTIONS)) as database, database.reading() as it:
        return is_earlier(revision_of(it))


def assert_same_game(then, now):
    # What a member may do next is for today's rules to say.
    then = {part: value for part, value in then.items() if part != "actions"}
    assert as_far_as(then, now) == then
    assert now["characters"].keys() == then["characters"].keys()


def assert_as_remembered(member, answers):
    for then in answers:
        now = member.get("/state", at=then["seq"])
        assert (now["seq"], now["hash"]) == (then["seq"], then["hash"])
        assert_same_game(then["state"], now["state"])


def assert_same_story(member, remembered):
    # Release 0.1.0 told none.
    if "story" in remembered:
        assert told(member) == remembered["story"]


def assert_corrects_an_early_command(gm, folder):
    """Mira's creation is the first game command in effect, and a whole evening follows it."""
    given = [event for event in gm.events() if event["type"] == "CommandGiven"]
    *_, created = (
        event
        for event in given
        if event["data"]["type"] == "CreateCharacter"
        and json.loads(event["data"]["sent"])["args"]["character"] == "mira"
    )
    before, head = gm.state(), gm.get("/state")
    mira = before["characters"]["mira"]
    assert mira["hp"] < mira["max_hp"]
    change = {"command": created["command"], "args": {"hp": mira["max_hp"] + 100}}
    assert gm.preview("Correct", **change)["dropped"] == []
    types = [event["type"] for event in gm.give("Correct", **change)["events"]]
    assert "CommandDropped" not in types
    assert {"CommandRetold", "CommandsKept"} <= set(types)
    mira |= {"hp": mira["hp"] + 100, "max_hp": mira["max_hp"] + 100}
    assert gm.state() == before
    file = saved(folder, gm.export())
    checked = rollbook("verify", file, "--head", f"{head['seq']}:{head['hash']}")
    assert checked.returncode == 0, checked.stdout


def assert_loads_library(empty, source, library):
    """Every entry is new to an empty table, and the same at the one that it was saved from."""
    count = sum(len(shelf) for shelf in json.loads(library).values() if isinstance(shelf, list))
    for gm, status in ((empty, "new"), (source, "same")):
        entries = ok(gm.request("POST", "/library", content=library))["entries"]
        assert [entry["status"] for entry in entries] == [status] * count != []


def test_a_frozen_database_serves_its_old_tokens_and_play_goes_on(release, database_url, tmp_path):
    seats = restore(release, database_url)
    with Server(database_url, tmp_path) as server:
        gm, player = (Member(server, **seats[role]["seat"]) for role in ("gm", "player"))
        assert_as_remembered(gm, seats["gm"]["states"])
        assert_same_story(gm, seats["gm"])
        assert rollbook("rebuild", **server.settings).returncode == 0
        assert_same_story(player, seats["player"])
        assert_as_remembered(player, seats["player"]["states"])
        early, *_, last = seats["gm"]["states"]
        player.give("RollDice", expression="2d6")
        gm.give("Undo", to=early["seq"], anyway=True)
        assert_same_game({"characters": early["state"]["characters"]}, gm.state())
        file = saved(tmp_path, player.export())
    checked = rollbook("verify", file, "--head", f"{last['seq']}:{last['hash']}")
    assert checked.returncode == 0, checked.stdout


def test_a_frozen_databases_backup_restores_into_the_other_kind(
    release, database_url, postgres, tmp_path
):
    seats, store = restore(release, database_url), database_url.partition(":")[0]
    due = is_due_a_migration(database_url)
    tool("backup", file := tmp_path / "game.backup", database_url=database_url)
    # Neither of the two has migrated it.
    for _ in range(2):
        assert ("earlier release" in rollbook("sessions", database_url=database_url).stderr) == due
    # From 0.3.0 on, a release has left the backups that it wrote itself.
    if (release / f"{store}.backup.gz").exists():
        file.write_bytes(thawed(release, f"{store}.backup"))
    with new_database(postgres) as empty:
        url = empty if store == "sqlite" else f"sqlite:///{tmp_path}/new.db"
        tool("restore", file, database_url=url)
        with Server(url, tmp_path) as server:
            gm = Member(server, **seats["gm"]["seat"])
            assert_as_remembered(gm, seats["gm"]["states"])
            gm.give("RollDice", expression="2d6")


def test_a_sqlite_file_is_copied_before_it_is_migrated_and_only_then(release, tmp_path):
    seats = restore(release, f"sqlite:///{tmp_path}/rollbook.db")
    (old := tmp_path / "old.db").write_bytes(thawed(release, "sqlite.db"))
    due = is_due_a_migration(f"sqlite:///{old}")
    assert tool("migrate", data_dir=tmp_path) == tool("migrate", data_dir=tmp_path)
    copies = [*tmp_path.glob("backups/*")]
    assert len(copies) == due
    for copy in copies:
        assert (contents(copy), copy.stat().st_mode & 0o777) == (contents(old), 0o600)
        tool("restore", copy, "--yes", data_dir=tmp_path)
    assert seats["gm"]["seat"]["session"] in tool("sessions", data_dir=tmp_path)


def contents(file):
    with closing(sqlite3.connect(file)) as database:
        queries = ["SELECT sql FROM sqlite_master ORDER BY name", "SELECT * FROM sessions"]
        return [database.execute(query).fetchall() for query in queries]


@pytest.mark.parametrize("role", ["gm", "player"])
def test_a_frozen_export_verifies_and_replays_to_the_same_state(release, role, tmp_path):
    last = json.loads(thawed(release, "sqlite.json"))[role]["states"][-1]
    replayed = rollbook("replay", saved(tmp_path, thawed(release, f"{role}.jsonl")), "--json")
    assert replayed.returncode == 0, replayed.stderr
    assert_same_game(last["state"], json.loads(replayed.stdout))


def test_a_frozen_database_lists_the_gms_damage_and_healing(release, database_url, tmp_path):
    seats = restore(release, database_url)
    # As in a log that is too short to have one.
    database = Database(database_url, projections=PROJECTIONS)
    with database.writing() as connection:
        connection.execute(text("DELETE FROM snapshots"))
    database.close()
    with Server(database_url, tmp_path) as server:
        gm = Member(server, **seats["gm"]["seat"])
        given = [each["data"]["type"] for each in gm.events() if each["type"] == "CommandGiven"]
        listed = gm.get("/interventions", limit=1000)["interventions"]
    for type, kind in (("ApplyDamage", "damage"), ("Heal", "healing")):
        found = [each for each in listed if each["command"] == type and kind in each["kinds"]]
        assert len(found) == given.count(type) > 0


def test_a_frozen_export_is_imported_whole_and_can_be_corrected(release, server, tmp_path):
    made = server.as_host("POST", "/sessions/import", content=thawed(release, "gm.jsonl"))
    answers = json.loads(thawed(release, "sqlite.json"))["gm"]["states"]
    assert_as_remembered(gm := Member(server, **ok(made, 201)), answers)
    assert_corrects_an_early_command(gm, tmp_path)
    for file in release.glob("library.json.gz"):
        assert_loads_library(server.new_session(), gm, gzip.decompress(file.read_bytes()))


def test_an_early_command_in_a_frozen_database_can_be_corrected(release, database_url, tmp_path):
    seats = restore(release, database_url)
    with Server(database_url, tmp_path) as server:
        assert_corrects_an_early_command(Member(server, **seats["gm"]["seat"]), tmp_path)


def test_frozen_receipts_and_heads_verify(release, tmp_path):
    for file in (*release.glob("*receipt.json.gz"), *release.glob("head.json.gz")):
        checked = rollbook("verify", saved(tmp_path, gzip.decompress(file.read_bytes())))
        assert checked.returncode == 0, (file.name, checked.stdout)


def test_the_javascript_verifier_accepts_every_frozen_proof(release, second):
    for pattern in ("*.jsonl.gz", "*receipt.json.gz", "head.json.gz"):
        for file in release.glob(pattern):
            second.accepted(gzip.decompress(file.read_bytes()))
