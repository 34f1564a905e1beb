"""The example pack, as installed, through a real server."""

import json
import subprocess

import jsonpatch
import pytest

from tests.domain.kernel.scratch import COUNTER, counter_with
from tests.support.packs import install, launcher
from tests.support.server import Member, Server, environment, ok, refusal, rollbook

pytest.importorskip("rollbook_sanity", reason="NO EXAMPLE PACK: pip install ./examples/sanity")


def create(server, **body):
    return server.as_host("POST", "/sessions", json={"name": "Test", **body})


def haunted_table(server):
    gm = Member(server, **ok(create(server, packs=["sanity"]), 201))
    ana = gm.invite("Ana")
    gm.give("CreateCharacter", character="mira", name="Mira", owner=ana.id, hp=10)
    gm.give("sanity.SetSanity", id="mind", character="mira", sanity=60)
    gm.give("sanity.Haunt", character="mira", haunting="The drowned bell")
    return gm, ana


def sanity(member):
    return member.state()["sanity.minds"]["mira"]["sanity"]


def run(start, *arguments, **settings):
    command = [*start, *map(str, arguments)]
    return subprocess.run(command, env=environment(**settings), capture_output=True, text=True)


def test_a_pack_is_played_over_the_socket_with_odds_undo_and_correction(server, tmp_path):
    gm, ana = haunted_table(server)
    assert ana.preview("sanity.FaceHorror", character="mira")["odds"] == {
        "steady": "3/5",
        "shaken": "2/5",
    }
    with ana.socket() as hers, gm.socket() as his:
        assert "sanity.FaceHorror" in hers.state["actions"]["characters"]["mira"]
        assert (
            his.give("sanity.FaceHorror", character="mira", loss="1d6", dice=[70, 4])["op"] == "ack"
        )
        assert his.give("ApplyDamage", target="mira", amount=10, dice=[3])["op"] == "ack"
        assert sanity(ana) == 53
        his.give("Undo")
        assert sanity(ana) == 56
        # With 75 sanity, the same 70 is steady.
        his.give("Correct", command="mind", args={"sanity": 75})
        assert hers.give("sanity.Haunt", character="mira", haunting="No")["code"] == "gm_only"
        assert hers.reach(gm.seq).state == ana.state()
        assert hers.state["sanity.minds"] == {"mira": {"sanity": 75, "most": 75}}
        assert "drowned" not in json.dumps(hers.frames) + ana.export().decode()
        assert his.state["sanity.minds"]["mira"]["haunting"] == "The drowned bell"

    (file := tmp_path / "ana.jsonl").write_bytes(ana.export())
    assert json.loads(rollbook("replay", file, "--json").stdout) == ana.state()
    copy = Member(
        server, **ok(server.as_host("POST", "/sessions/import", content=gm.export()), 201)
    )
    assert copy.state() == gm.state()


def test_a_session_that_names_no_packs_has_the_built_in_four_and_no_trace_of_another(server):
    gm = server.new_session()
    assert gm.state()["packs"] == ["characters", "d20", "magic", "psychic"]
    assert b"sanity" not in gm.export() + json.dumps(gm.state()).encode()
    assert refusal(gm.attempt("sanity.SetSanity", character="a", sanity=5)) == (
        409,
        "pack_not_enabled",
    )
    with gm.socket() as socket:
        socket.give("EnablePack", pack="sanity")
        assert socket.state == gm.state()
        assert (socket.state["sanity.minds"], socket.state["options"]["sanity.wounds_shake"]) == (
            {},
            True,
        )


def test_a_new_sessions_packs_and_options_must_be_there(sqlite_server):
    assert refusal(create(sqlite_server, packs=["dragons"])) == (409, "no_such_pack")
    calm = {"options": {"sanity.wounds_shake": False}}
    assert refusal(create(sqlite_server, **calm)) == (409, "pack_not_enabled")
    gm = Member(sqlite_server, **ok(create(sqlite_server, packs=["sanity"], **calm), 201))
    assert gm.state()["options"]["sanity.wounds_shake"] is False


def test_a_roster_needs_characters_and_leaves_spells_to_magic(sqlite_server):
    gm = Member(sqlite_server, **ok(create(sqlite_server, packs=[]), 201))
    roster = {"content": b"Name,HP\nMira,9\n"}
    assert refusal(gm.request("POST", "/roster", **roster)) == (409, "pack_not_enabled")
    gm.give("EnablePack", pack="characters")
    assert ok(gm.request("POST", "/roster", **roster))["characters"] == ["mira"]


def test_without_its_pack_a_session_says_so_still_exports_and_later_plays_on(
    database_url, tmp_path
):
    with Server(database_url, tmp_path) as server:
        gm, ana = haunted_table(server)
        gm.give("SetOptions", **{"sanity.wounds_shake": False})
        gm.give("sanity.LoseSanity", character="mira", amount="1d4")
        gm.give("sanity.LoseSanity", character="mira", amount=9)
        gm.give("Undo")
        other, before = server.new_session(), gm.state()

    without = launcher(without=["sanity"])
    with Server(database_url, tmp_path, launcher=without) as server:
        other.through(server).give("RollDice", expression="d6")
        gm, ana = gm.through(server), ana.through(server)
        for answer in [gm.request("GET", "/state"), gm.attempt("Redo"), gm.attempt("sanity.Haunt")]:
            assert refusal(answer) == (409, "missing_pack")
            assert "'sanity'" in answer.json()["message"]
        with gm.dial() as socket:
            socket.send(json.dumps({"op": "hello", "token": gm.token}))
            assert json.loads(socket.recv(30))["code"] == "missing_pack"
        assert refusal(server.as_host("POST", "/sessions/import", content=gm.export())) == (
            409,
            "missing_pack",
        )
        reopened = Member(
            server, **ok(server.as_host("POST", f"/sessions/{gm.session}/reopen"), 201)
        )
        receipt = ana.request("GET", "/rolls/1/receipt").content
        for content in (receipt, ana.export(), reopened.export()):
            (file := tmp_path / "saved").write_bytes(content)
            assert run(without, "verify", file).returncode == 0
        assert "'sanity'" in run(without, "replay", file).stderr
        assert "Traceback" not in server.log

    with Server(database_url, tmp_path) as server:
        gm = gm.through(server)
        assert gm.state() == before
        gm.give("Redo")
        assert sanity(gm) == before["sanity.minds"]["mira"]["sanity"] - 9


def test_a_broken_pack_is_named_and_left_out_with_those_that_require_it(tmp_path):
    install(tmp_path, "tally", COUNTER.replace("api=1", "api=9"))
    install(
        tmp_path,
        "above",
        counter_with("", 'requires=["tally"]').replace('Pack("tally"', 'Pack("above"'),
    )
    install(tmp_path, "typo", "import no_such_module")
    install(tmp_path, "score", COUNTER.replace('"tally",', '"score",'))
    start = launcher(tmp_path, without=["barrow"])
    listed = run(start, "packs")
    ids = [line.split()[0] for line in listed.stdout.splitlines()]
    assert (listed.returncode, ids) == (
        1,
        ["characters", "d20", "magic", "psychic", "sanity", "score"],
    )
    assert "(pack-score 1.0)" in listed.stdout
    for told in ("written for api 9", "requires 'tally', which is not", "no_such_module"):
        assert told in listed.stderr
    with Server(f"sqlite:///{tmp_path}/log.db", tmp_path, launcher=start) as server:
        assert [each["id"] for each in ok(server.http.get("/v1/packs"))["packs"]] == ids


def test_both_documents_describe_an_installed_pack(sqlite_server):
    for name in ("openapi", "asyncapi"):
        schemas = ok(sqlite_server.http.get(f"/{name}.json"))["components"]["schemas"]
        assert schemas["sanity.HauntCommand"]["x-pack"] == "sanity"
        assert schemas["sanity.Haunt"]["properties"]["haunting"]["x-kind"] == "note"
        assert "sanity.minds" in schemas["View"]["properties"].keys() - set(
            schemas["View"]["required"]
        )
        assert "sanity.HauntedEvent" in schemas


def test_the_state_before_the_first_entry_has_the_packs_that_the_session_starts_with(server):
    gm = Member(server, **ok(create(server, packs=["characters"]), 201))
    gm.give("EnablePack", pack="sanity")
    state = gm.state(at=0)
    assert state["packs"] == ["characters"]
    for update in gm.get("/updates", after=0)["updates"]:
        state = jsonpatch.apply_patch(state, update["patch"])
    assert state == gm.state()


def test_sides_are_offered_once_a_pack_has_a_use_for_them(server):
    gm = Member(server, **ok(create(server, packs=["d20"]), 201))
    assert "AssignSide" not in gm.state()["actions"]["commands"]
    gm.give("EnablePack", pack="psychic")
    assert "AssignSide" in gm.state()["actions"]["commands"]
