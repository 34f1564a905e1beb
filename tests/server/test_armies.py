"""Armies in library files and in spreadsheets."""

import pytest

from tests.roster.samples import as_csv, as_xlsx
from tests.support.server import ok, refusal

FOG = {"power": "fog", "name": "Fog, Thick", "target_number": 3, "range_cm": 12.5}
BOLT = {"power": "bolt", "name": "Salt Bolt", "target_number": 4, "range_cm": 30}
ROWS = [
    ["Army", "Unit", "Qty", "Powers", "Shield", "Combat", "X (cm)", "Y (cm)", "Points"],
    ["Brine", "Oracle", "", "fog, thick; salt bolt", "yes", "", "12,5", "-4 cm", 90],
    ["", "Crab", 2, "", "", "+1", 20, 0, 10],
    ["", "Crab", "", "", "no", -1, "", "", 10],
    ["Lanterns", "Warden", 1, "bolt, fog", "", "", "", "", 50],
]
BRINE = [
    {"unit": "oracle", "name": "Oracle", "x": 12.5, "y": -4}
    | {"powers": ["fog", "bolt"], "shielded": True},
    {"unit": "crab-1", "name": "Crab 1", "x": 20, "y": 0, "combat": 1},
    {"unit": "crab-2", "name": "Crab 2", "x": 22, "y": 0, "combat": 1},
    {"unit": "crab", "name": "Crab", "combat": -1},
]


def send(member, file, **params):
    return member.request("POST", "/library", content=file, params=params)


@pytest.fixture
def table(sqlite_server):
    gm, *others = sqlite_server.new_table()
    for power in (FOG, BOLT):
        gm.give("DefinePower", **power)
    gm.give("SetUpBattle", sides=["red", "blue"])
    return gm, *others


def test_a_player_takes_an_army_and_its_powers_to_another_table(table, sqlite_server):
    gm, ana, *_ = table
    ana.give("DeployUnit", unit="seer", name="Seer", side="red", x=1.5, y=2, powers=["fog"])
    ana.give("SaveArmy", army="host", name="The Host", side="red")
    own = ana.request("GET", "/library", params={"army": "host"})
    assert ok(own)["powers"] == [FOG]
    assert "no_such_army" in ana.request("GET", "/library", params={"army": "none"}).text
    for file in (own, gm.request("GET", "/library")):
        other, player, *_ = sqlite_server.new_table()
        ok(send(other, file.content))
        other.give("SetUpBattle", sides=["red", "blue"])
        player.give("DeployArmy", army="host", side="red")
        assert player.state()["battle"]["units"] == gm.state()["battle"]["units"]
        assert {it["status"] for it in ok(send(other, file.content))["entries"]} == {"same"}


@pytest.mark.parametrize("saved", [as_csv, as_xlsx])
def test_a_spreadsheet_is_previewed_and_then_loaded(table, saved):
    gm, ana, *_ = table
    previewed = ok(send(gm, saved(ROWS), preview=True))
    assert [it["args"]["units"] for it in previewed["entries"]] == [
        BRINE,
        [{"unit": "warden", "name": "Warden", "powers": ["bolt", "fog"]}],
    ]
    assert previewed["notes"] == ["Columns not used: I ('Points')."]
    assert gm.state()["armies"] == {}
    ok(send(gm, saved(ROWS)))
    ana.give("DeployArmy", army="brine", side="red")
    assert [*ana.state()["battle"]["units"]] == [it["unit"] for it in BRINE]


def test_the_columns_tell_an_army_from_spells(table):
    def read(text, **params):
        (entry,) = ok(send(table[0], text, preview=True, **params))["entries"]
        return entry["shelf"], entry["id"]

    assert read("Name,Combat\nRat,1\n", army_name="The Mob") == ("armies", "the-mob")
    assert read("Name,Powers,Points\nRat,fog,5\n") == ("armies", "army")
    assert read("Name,Cost,Combat\nSpark,1,yes\n") == ("spells", "spark")


def test_a_bad_row_is_refused_with_its_place(table, sqlite_server):
    for row, words in {
        "Rat,1,Salt Bolts,,": "Row 2, column C ('Powers'): 'Salt Bolts' is no power at this table.",
        "Rat,1,,4,": "Give both X and Y.",
        "Rat,1,,4 in,2": "Write it in centimetres",
        "Rat,999999999,,,": "ROLLBOOK_MAX_UNITS",
    }.items():
        answer = send(table[0], f"Name,Copies,Powers,X,Y\n{row}\n")
        assert refusal(answer) == (422, "bad_library")
        assert words in answer.text
    assert "has no Name column" in send(table[0], "Army,Powers,Cost\nMob,fog,1\n").text
    elsewhere = sqlite_server.new_session(packs=["d20"])
    assert "does not play" in send(elsewhere, "Name,Combat\nRat,1\n").text
    assert "no_such_army" in elsewhere.request("GET", "/library", params={"army": "a"}).text
