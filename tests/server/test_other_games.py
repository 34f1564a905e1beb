"""Files, and a change of game in mid-campaign, at a table of another pack's game."""

import pytest

from tests.roster.samples import as_csv
from tests.support.packs import install, launcher
from tests.support.server import Member, Server, ok, refusal, tool
from tests.support.wilds import OUR_WORDS, WILDS

RIVAL = WILDS.replace('"wilds"', '"rival"')


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return install(install(tmp_path_factory.mktemp("games"), "wilds", WILDS), "rival", RIVAL)


@pytest.fixture(scope="module")
def host(folder):
    with Server(f"sqlite:///{folder}/log.db", folder, launcher=launcher(folder)) as server:
        yield server
        assert "Traceback" not in server.log, server.log


def table_of(host, *packs):
    made = host.as_host("POST", "/sessions", json={"name": "Hunt", "packs": packs})
    return Member(host, **ok(made, 201))


@pytest.mark.parametrize("value", ["sdc", "max_power_points", "derived"])
def test_a_value_that_the_game_does_without_has_no_history(host, value):
    gm = table_of(host, "wilds")
    gm.give("CreateCharacter", character="ida", name="Ida", hp=5)
    answer = gm.request("GET", "/characters/ida/history", params={"value": value})
    assert refusal(answer) == (422, "no_such_value")


def test_a_roster_has_the_games_columns_and_reads_back(host):
    gm = table_of(host, "wilds")
    rows = [["Name", "BRAWN", "wits", "HP", "S.D.C."], ["Ida", 6, -1, "Brawn + 12", 5]]
    found = ok(gm.request("POST", "/roster", content=as_csv(rows)))
    assert "Assumed Guard 12 for: Ida." in found["notes"]
    assert any("not used" in note and "S.D.C." in note for note in found["notes"])
    ida = gm.state()["characters"]["ida"]
    assert (ida["attributes"], ida["hp"]) == ({"brawn": 6, "wits": -1, "guard": 12}, 10)

    gm.give("EditCharacter", character="ida", skills={"Track": 2})
    saved = gm.request("GET", "/roster", params={"format": "csv"})
    assert '"Brawn","Wits","Guard"' in saved.text
    assert not OUR_WORDS.search(saved.text)
    assert '"Track 2"' in saved.text
    again = gm.request("POST", "/roster", content=saved.content, params={"update": True})
    assert ok(again)["changes"] == []
    too_high = gm.request("POST", "/roster", content=as_csv([["Name", "Wits"], ["Bo", 4]]))
    assert "Wits goes up to 3" in too_high.text


def test_a_library_brings_no_template_of_another_game(host):
    ours, theirs = table_of(host, "magic"), table_of(host, "wilds")
    theirs.give("DefineTemplate", template="wolf", name="Wolf", attributes={"brawn": 14})
    refused = ours.request("POST", "/library", content=theirs.request("GET", "/library").content)
    assert "no attribute 'brawn'" in refused.text
    assert "wolf" in refused.text
    assert ours.state()["templates"] == {}


def test_a_game_enabled_in_mid_campaign_leaves_the_past_as_it_was(host, folder):
    gm = table_of(host, "magic")
    gm.give("CreateCharacter", character="ida", name="Ida", hp=5, sdc=9, attributes={"pe": 12})
    gm.give("CreateCharacter", character="bo", name="Bo", hp=5, sdc=9)
    gm.give("DefineSpell", spell="spark", name="Spark", cost=1)
    gm.give("Attack", attacker="bo", target="ida", damage=1, dice=[15])
    gm.give("ApplyDamage", target="ida", amount=15, id="blow")
    before, at = gm.state(), gm.seq
    gm.give("EnablePack", pack="wilds")
    assert refusal(gm.attempt("EnablePack", pack="rival")) == (409, "packs_clash")
    assert (
        ok(gm.request("GET", "/state", params={"at": at}))["state"]["characters"]
        == before["characters"]
    )
    assert before["actions"]["moves"]
    assert not gm.state()["actions"]["moves"]
    assert "Spark" in gm.request("GET", "/library").text

    gm.give("ApplyDamage", target="bo", amount=2)
    gm.give("PassTime", days=1)
    ida, bo = gm.state()["characters"].values()
    assert (ida["status"], ida["attributes"]["guard"], "sdc" in ida) == ("dying", 12, False)
    assert bo["hp"] == 3
    assert gm.get("/characters/bo/history", value="sdc")["history"]
    gm.give("Correct", command="blow", args={"amount": 10})
    assert gm.state()["characters"]["ida"]["hp"] == 4
    (export := folder / "hunt.jsonl").write_bytes(gm.export())
    assert "By the rules" in tool("audit", export, launcher=launcher(folder))
