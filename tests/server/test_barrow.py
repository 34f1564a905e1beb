"""The example of a whole game, as installed, over the socket and by typed lines."""

import json

import pytest

from tests.support.server import Member, ok
from tests.support.wilds import OUR_WORDS

pytest.importorskip("rollbook_barrow", reason="NO EXAMPLE PACK: pip install ./examples/barrow")

ORDER = [{"character": "ida"}, {"character": "wight"}]


def new_table(server):
    table = {"name": "Tomb", "packs": ["barrow"], "options": {"entered_dice": "anyone"}}
    return Member(server, **ok(server.as_host("POST", "/sessions", json=table), 201))


@pytest.fixture
def party(sqlite_server):
    gm = new_table(sqlite_server)
    ana = gm.invite("Ana")
    gm.give("CreateCharacter", character="ida", name="Ida", owner=ana.id, attributes={"might": 3})
    gm.give(
        "CreateCharacter", character="wight", name="Wight", hp=9, attributes={"ac": 17}, veiled=True
    )
    return gm, ana


def ida(state):
    sheet = state["characters"]["ida"]
    return sheet["status"], sheet["hp"], sheet["counters"]["Candlelight"]["value"]


def test_a_fight_is_played_over_the_socket_with_odds_undo_and_correction(party):
    gm, ana = party
    attack = {"character": "ida", "target": "wight"}
    assert gm.preview("barrow.Attack", **attack)["odds"] == {"hit": "7/20", "miss": "13/20"}
    assert not ana.preview("barrow.Attack", **attack).get("odds")
    with ana.socket() as hers, gm.socket() as his:
        his.give("RollInitiative", combatants=ORDER, dice=[9, 1])
        assert hers.give("barrow.Attack", **attack, dice=[18, 2])["op"] == "ack"
        hers.give("NextTurn")
        his.give("barrow.Attack", id="claw", character="wight", target="ida", damage=10, dice=[19])
        assert hers.give("barrow.DeathSave", character="ida")["code"] == "not_their_turn"
        his.give("NextTurn")
        assert hers.give("NextTurn")["code"] == "save_due"
        odds = ana.preview("barrow.DeathSave", character="ida")["odds"]
        assert odds == {"stable": "2/5", "fading": "3/5"}
        hers.give("barrow.DeathSave", character="ida", dice=[3])
        state = hers.reach(gm.seq).state
        assert ida(state) == ("dying", 0, 2)
        assert (state["clock"], state["encounter"]["turn"]) == (6, "wight")
        history = ana.get("/characters/ida/history", value="counters.Candlelight")["history"]
        assert history[-1]["command"] == "barrow.DeathSave"

        his.give("Undo")
        assert ida(ana.state()) == ("dying", 0, 3)
        his.give("Correct", command="claw", args={"damage": 4})
        assert ida(hers.reach(gm.seq).state) == ("ok", 6, 3)
        assert hers.state == ana.state()
        told = [each.get("text", "") for each in his.reach(gm.seq).events]
        assert any("17 or more" in each for each in told)
        assert "17 or more" not in json.dumps(hers.frames)
        assert "attributes" not in hers.state["characters"]["wight"]
    assert [each for each in told if OUR_WORDS.search(each)] == []


def test_a_fight_is_played_by_typed_lines(party):
    gm, ana = party

    def typed(member, text, *dice):
        read = ok(member.request("POST", "/parse", json={"text": text}))
        assert not OUR_WORDS.search(read["reading"])
        member.give(read["command"]["type"], dice=[*dice] or None, **read["command"]["args"])
        return [each.get("text") for each in member.events()]

    typed(gm, "initiative ida, wight", 9, 1)
    assert "Ida hits Wight." in typed(ana, "attack wight for 1d8+Might", 14, 1)
    assert gm.state()["characters"]["wight"]["hp"] == 5
    typed(ana, "dare wits needing 2 candle", 5, 6, 1, 1)
    typed(ana, "next")
    typed(gm, "attack ida for 10", 20)
    typed(gm, "next")
    assert "Ida is stable." in typed(ana, "death save", 13)
    assert ida(ana.state()) == ("unconscious", 0, 2)
    for member in party:
        verbs = ok(member.request("POST", "/parse", json={"text": "", "complete": True}))
        assert verbs["completions"]
        assert not OUR_WORDS.search(json.dumps(verbs))


def test_its_roster_reads_back_with_armour_class_and_candles(party, sqlite_server):
    gm, other = party[0], new_table(sqlite_server)
    gm.give("barrow.Dare", character="wight", attribute="lore", candle=True)
    gm.give("HandOverCharacter", target="ida")
    saved = gm.request("GET", "/roster", params={"format": "csv"})
    assert not OUR_WORDS.search(saved.text)
    ok(other.request("POST", "/roster", content=saved.content))
    assert other.state()["characters"] == gm.state()["characters"]
