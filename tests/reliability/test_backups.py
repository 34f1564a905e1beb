"""`rollbook backup` and `rollbook restore`, and the backups that a server takes by itself."""

import gzip
import json
import re
import shlex
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing as closed
from hashlib import sha256
from threading import Event

import psycopg
import pytest

from rollbook_server.tables import metadata
from tests.reliability.probes import closing
from tests.support.server import Member, Server, ok, refusal, rollbook, tool, until
from tests.support.stored import Store


def sqlite_in(folder):
    return f"sqlite:///{folder / 'rollbook.db'}"


def mode(file):
    return file.stat().st_mode & 0o777


def rows(url):
    """Every table but the two that say where a database is, and that it has been restored."""
    with Store(url) as store:
        found = store.dump(*metadata.tables.values())
    return {name: found[name] for name in found.keys() - {"database_identity", "due_reseeds"}}


def played(url):
    with Store(url) as store:
        session = store.new_session()
        session.give("CreateCharacter", character="hero", name="Prince d´Orange 龍 🎲", hp=20)
        session.give("ApplyDamage", target="hero", amount="1d6")
        return session


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    played(sqlite_in(folder))
    tool("backup", folder / "sample.backup", data_dir=folder)
    return folder


def test_every_row_goes_to_postgresql_and_back_unchanged(sample, postgres_url, tmp_path):
    done = rollbook("restore", sample / "sample.backup", database_url=postgres_url)
    assert (done.returncode, "Restoring" in done.stderr) == (0, True), done.stderr
    assert rows(postgres_url) == rows(sqlite_in(sample))
    done = rollbook("backup", file := tmp_path / "again", database_url=postgres_url)
    assert (done.returncode, "100%" in done.stderr, mode(file)) == (0, True, 0o600), done.stderr
    tool("restore", file, data_dir=tmp_path / "new")
    assert rows(sqlite_in(tmp_path / "new")) == rows(sqlite_in(sample))


def test_a_backup_taken_during_play_restores_under_a_running_server_with_its_links_and_key(
    database_url, tmp_path
):
    file, stop = tmp_path / "game.backup", Event()
    with Server(database_url, tmp_path, poll_seconds=0.1) as source:
        gm, ana, *_ = source.new_table()
        key, first = ok(source.http.get("/v1/server"))["key"], gm.seq

        def play():
            while not stop.is_set():
                ana.give("RollDice", expression="d20")

        with ThreadPoolExecutor() as threads:
            playing = threads.submit(play)
            until(lambda: gm.seq > first)
            try:
                tool("backup", file, **source.settings)
            finally:
                stop.set()
            playing.result()
        whole = gm.events()
    with Server(sqlite_in(tmp_path / "other"), tmp_path, poll_seconds=0.1) as other:
        with other.new_session().socket() as replaced:
            tool("restore", file, "--yes", **other.settings)
            assert closing(replaced.connection).reason == "session_gone"
        moved = gm.through(other).events()
        end = next(each["seq"] for each in moved if each["data"].get("reason") == "reseed")
        assert first < end
        assert moved[: end - 2] == whole[: end - 2]
        ana.through(other).give("RollDice", expression="d20")
        for member in (ana.through(other), other.new_session()):
            (export := tmp_path / "export.jsonl").write_bytes(member.export())
            tool("verify", export, "--key", key)


def test_keys_apps_archives_and_cursors_outlive_a_restore(database_url, tmp_path):
    with Server(database_url, tmp_path) as server:
        owner, reader = [
            ok(server.as_host("POST", "/keys", json={"name": name, "role": role}), 201)
            for name, role in [("Gil", "gm"), ("Board", "reader")]
        ]

        def read(key, path, **params):
            headers = {"Authorization": f"Bearer {key['key']}"}
            return ok(server.http.get(f"/v1{path}", headers=headers, params=params))

        gm, ana, *_ = server.new_table()
        seat = gm.add_app(ana).seat(ana)
        listing = {"archived": True, "key_id": owner["id"]}
        server.as_host("PATCH", f"/sessions/{gm.session}", json=listing).raise_for_status()
        tool("backup", file := tmp_path / "game.backup", **server.settings)
        seat.give("AddNote", text="Lost")
        cursor = read(reader, "/feed")["cursor"]
        server.as_host("DELETE", f"/sessions/{gm.session}").raise_for_status()

        assert "revoke" not in tool("restore", file, "--yes", **server.settings).lower()
        assert [each["archived"] for each in read(owner, "/sessions")["sessions"]] == [True]
        seq = seat.give("AddNote", text="Back")["seq"]
        assert read(reader, "/feed", after=cursor)["updates"][-1]["seq"] == seq


def works(member):
    return member.request("GET", "/state").status_code == 200


def test_whatever_was_revoked_stays_revoked_through_any_restores(database_url, tmp_path):
    with Server(database_url, tmp_path, poll_seconds=0.1) as server:
        key = ok(server.as_host("POST", "/keys", json={"name": "Lost", "role": "gm"}), 201)
        gm, ana, ben, wim = server.new_table()
        spare = ok(gm.request("POST", f"/members/{gm.id}/token", json={"keep": True}), 201)
        spare = Member(server, gm.session, **spare)
        revoked, shut, grown = [gm.add_app(gm, name=it) for it in ("Old", "Nosy", "Board")]
        tool("backup", early := tmp_path / "early", **server.settings)
        late_comer = gm.invite("Dee")
        gm.request("POST", f"/apps/{grown.id}/members", json={"member": ana.id}).raise_for_status()
        tool("backup", late := tmp_path / "late", **server.settings)

        server.as_host("DELETE", f"/keys/{key['id']}").raise_for_status()
        ok(gm.request("POST", f"/members/{ben.id}/token", json={}), 201)
        for path in (
            f"/members/{wim.id}",
            f"/members/{late_comer.id}",
            "/tokens/others",
            f"/apps/{revoked.id}",
            f"/apps/{shut.id}/members/{gm.id}",
        ):
            gm.request("DELETE", path).raise_for_status()

        for file in (early, early, late):
            told = tool("restore", file, "--yes", **server.settings)
            assert all(map(works, [gm, ana, grown.seat(gm)]))
            dead = [ben, wim, late_comer, spare, revoked.seat(gm), shut.seat(gm)]
            assert not any(map(works, dead))
            as_key = {"Authorization": f"Bearer {key['key']}"}
            assert server.http.get("/v1/sessions", headers=as_key).status_code == 401
        assert re.findall("“([^”]+)”(?: at “Test”)? stays revoked", told) == [
            *("Ben", "Wim", "GM", "Old", "Nosy", "Dee", "Lost")
        ]
        assert works(grown.seat(ana))
        issued = ok(gm.request("POST", f"/members/{ben.id}/token", json={}), 201)
        assert works(Member(server, gm.session, **issued))


def test_a_restore_over_a_log_that_cannot_be_read_says_to_revoke_again(database_url, tmp_path):
    session, settings = played(database_url), {"database_url": database_url, "data_dir": tmp_path}
    tool("backup", file := tmp_path / "whole", **settings)
    whole, text = rows(database_url), gzip.decompress(file.read_bytes())
    (flawed := tmp_path / "flawed").write_bytes(resealed(text.replace(b"Damaged", b"Dented")))
    tool("restore", flawed, "--yes", **settings)
    told = tool("restore", file, "--yes", **settings)
    assert f"The replaced log of {session.id} was damaged. Revoke again" in told
    assert rows(database_url) == whole


def test_a_restore_asks_first_and_keeps_what_it_replaces(sample, database_url, tmp_path):
    played(database_url)
    before, settings = rows(database_url), {"database_url": database_url, "data_dir": tmp_path}
    asked = rollbook("restore", sample / "sample.backup", **settings)
    assert (asked.returncode, "1 session" in asked.stdout) == (1, True)
    assert rows(database_url) == before
    told = tool("restore", sample / "sample.backup", "--yes", **settings)
    assert rows(database_url) == rows(sqlite_in(sample))
    (kept,) = (tmp_path / "backups").iterdir()
    assert (str(kept) in told, mode(kept), mode(kept.parent)) == (True, 0o600, 0o700)
    tool("restore", kept, "--yes", **settings)
    assert rows(database_url) == before


def test_a_restore_leaves_other_programs_tables_and_the_players_views(postgres_url, tmp_path):
    session, settings = played(postgres_url), {"database_url": postgres_url, "data_dir": tmp_path}
    with psycopg.connect(postgres_url, autocommit=True) as database:
        database.execute("CREATE TABLE theirs AS SELECT 'a secret of theirs' AS said")
        database.execute("CREATE VIEW players AS SELECT session_id FROM campaigns")
        database.execute("GRANT SELECT ON players TO PUBLIC")
        tool("backup", file := tmp_path / "game.backup", **settings)
        assert b"theirs" not in gzip.decompress(file.read_bytes())
        database.execute("UPDATE theirs SET said = 'later'")
        played(postgres_url)
        tool("restore", file, "--yes", **settings)
        assert database.execute("TABLE theirs").fetchall() == [("later",)]
        assert database.execute("TABLE players").fetchall() == [(session.id,)]
        granted = "SELECT has_table_privilege('public', 'players', 'SELECT')"
        assert database.execute(granted).fetchone() == (True,)
        with pytest.raises(psycopg.errors.RaiseException, match="events are immutable"):
            database.execute("DELETE FROM events")


def resealed(text):
    """As a release would have written it."""
    body = b"".join(text.splitlines(True)[:-1])
    return body + json.dumps({"is": "end", "sha256": sha256(body).hexdigest()}).encode()


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


BAD = {
    "cut": (lambda packed, text: packed[:-20], "cut short"),
    "flipped": (lambda packed, text: flipped(packed), "is damaged"),
    "no end": (lambda packed, text: b"".join(text.splitlines(True)[:-1]), "cut short"),
    "edited": (lambda packed, text: text.replace(b"Prince", b"Knight"), "has changed since"),
    "twice": (lambda packed, text: packed + packed, "has changed since"),
    "header": (lambda packed, text: text.replace(b"\n", b"\r"), "its first line"),
    "empty": (lambda packed, text: b"", "is empty"),
    "export": (lambda packed, text: b'{"format":1}\n', "rollbook import"),
    "format": (lambda packed, text: text.replace(b'"version":1', b'"version":2', 1), "format 2"),
    "schema": (lambda packed, text: text.replace(b'"schema":"', b'"schema":"9', 1), "newer"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_file_is_refused_by_its_cause_before_anything_is_made(sample, fault, tmp_path):
    spoil, cause = BAD[fault]
    packed = (sample / "sample.backup").read_bytes()
    (file := tmp_path / "bad").write_bytes(spoil(packed, gzip.decompress(packed)))
    done = rollbook("restore", file, "--yes", data_dir=tmp_path / "data")
    assert (done.returncode, cause in done.stderr.splitlines()[-1]) == (1, True), done.stderr
    assert list(tmp_path.iterdir()) == [file]


def test_a_backup_that_was_unpacked_and_saved_on_windows_restores(sample, tmp_path):
    text = gzip.decompress((sample / "sample.backup").read_bytes())
    (file := tmp_path / "saved").write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    tool("restore", file, data_dir=tmp_path)
    assert rows(sqlite_in(tmp_path)) == rows(sqlite_in(sample))


def test_a_broken_log_is_named_and_stops_only_a_file_that_has_no_checksum(sample, tmp_path):
    text = gzip.decompress((sample / "sample.backup").read_bytes())
    (file := tmp_path / "flawed").write_bytes(resealed(text.replace(b"Prince", b"Knight")))
    done = rollbook("restore", file, data_dir=tmp_path)
    assert (done.returncode, "was damaged at line" in done.stderr) == (0, True), done.stderr
    done = rollbook("restore", tmp_path / "rollbook.db", data_dir=tmp_path / "other")
    assert (done.returncode, "is damaged: at line" in done.stderr) == (1, True), done.stderr


def test_a_backup_never_takes_the_place_of_the_database(sample):
    done = rollbook("backup", sample / "rollbook.db", data_dir=sample)
    assert (done.returncode, "is the database itself" in done.stderr) == (1, True)


def test_a_server_on_sqlite_backs_up_what_is_new_and_keeps_a_bounded_number(tmp_path):
    played(url := sqlite_in(tmp_path))
    (folder := tmp_path / "backups").mkdir()
    old = [folder / f"rollbook.db.2020-01-0{day}T20-00-00Z.daily.backup" for day in range(1, 9)]
    for file in (*old, mine := folder / "mine.backup"):
        file.touch()
    with Server(url, tmp_path) as server:
        until(lambda: "backed_up" in server.log)
        told = ok(server.as_host("GET", "/backups"))
        (daily,) = set(folder.iterdir()) - {*old[2:], mine}
        assert (told["automatic"], told["latest_file"], mode(daily)) == (True, str(daily), 0o600)
        assert refusal(server.http.get("/v1/backups")) == (401, "bad_host_key")
        # A day passes with no play.
        assert server.stop() == 0
        daily = daily.rename(folder / "rollbook.db.2020-02-01T20-00-00Z.daily.backup")
        assert server.start().stop() == 0
        assert set(folder.iterdir()) == {*old[2:], mine, daily}

        daily.rename(told["latest_file"])
        gm = server.start().new_session()
        assert server.stop() == 0
    (last,) = folder.glob("*.stop.backup")
    assert len(list(folder.glob("*.daily.backup"))) == 7
    tool("restore", last, data_dir=tmp_path / "new")
    assert gm.session in tool("sessions", data_dir=tmp_path / "new")


def test_the_host_is_told_when_a_backup_fails_and_play_goes_on(tmp_path):
    played(url := sqlite_in(tmp_path))
    (tmp_path / "a file").touch()
    with Server(url, tmp_path, backup_dir=tmp_path / "a file") as server:
        assert "a file" in until(lambda: ok(server.as_host("GET", "/backups"))["failure"])
        server.new_session().give("RollDice", expression="d6")


def tear(file, table):
    with closed(sqlite3.connect(file)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        page, size = database.execute(query, [table]).fetchone()
    with file.open("r+b") as out:
        out.seek((page - 1) * size)
        out.write(bytes(size))


def lag(file):
    """Every page is sound, but the heads are from a later moment than the log."""
    with closed(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE sessions SET seq = seq + 1, hash = 'later'")


TEARS = {
    "page": lambda file: tear(file, "rolls"),
    "half": lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "moments": lag,
}


@pytest.mark.parametrize("how", TEARS)
def test_a_torn_file_does_not_start_and_the_backup_that_is_named_restores(how, tmp_path):
    played(url := sqlite_in(tmp_path))
    (tmp_path / "backups").mkdir()
    backup = tmp_path / "backups/rollbook.db.2020-01-01T20-00-00Z.daily.backup"
    tool("backup", backup, data_dir=tmp_path)
    before = rows(url)
    TEARS[how](file := tmp_path / "rollbook.db")
    torn = file.read_bytes()
    done = rollbook("serve", "--port", 0, data_dir=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    assert f"{file} is damaged: " in done.stderr
    advised = shlex.split(done.stderr.partition("run: rollbook ")[2])
    assert advised[:2] == ["restore", str(backup)]
    tool(*advised, "--yes", data_dir=tmp_path / "the default folder")
    assert rows(url) == before
    assert [each.read_bytes() for each in backup.parent.glob("*.damaged.db")] == [torn]


def test_damage_that_is_met_during_play_is_named_and_the_server_is_not_healthy(tmp_path):
    with Server(sqlite_in(tmp_path), tmp_path) as server:
        gm = server.new_session()
        tear(tmp_path / "rollbook.db", "tokens")
        for answer in (gm.request("GET", "/state"), server.http.get("/healthz")):
            assert refusal(answer) == (503, "store_damaged")
        assert "malformed" in ok(server.as_host("GET", "/backups"))["damage"]


def test_a_lost_token_is_replaced_while_the_servers_run(pair):
    lost = pair[0].new_session()
    with lost.socket() as socket:
        link = tool("token", lost.session, database_url=pair[1].database_url)
        token = link.strip().split("&token=")[1]
        assert closing(socket.connection).code == 4401
    assert refusal(lost.request("GET", "/state")) == (401, "bad_token")
    assert Member(pair[0], lost.session, lost.id, token).get("")["you"]["role"] == "gm"
