import csv
import io

import pytest
from openpyxl import load_workbook

from tests.roster.samples import as_csv
from tests.support.server import ok, refusal

HEADER = ["Name", "Owner", "HP", "Power Points", "Skills", "Attacks", "Veiled"]
PARTY = [
    HEADER,
    ["Mira", "ana", 20, 10, "Lore 40", "Staff 1d6", ""],
    ["Ogre", "GM", "4d6+10", "", "", "Club 2d6", "yes"],
]


def send(gm, rows, **params):
    content = rows if isinstance(rows, bytes) else as_csv(rows)
    return gm.request("POST", "/roster", content=content, params=params)


@pytest.fixture
def table(sqlite_server):
    members = sqlite_server.new_table()
    ok(send(members[0], PARTY))
    return members


def test_a_roster_seats_owners_rolls_hit_points_and_veils(table):
    gm, ana, *_ = table
    assert 14 <= gm.state()["characters"]["ogre"]["hp"] <= 34
    assert ana.state()["characters"]["mira"]["owner"] == ana.id
    assert "Club" not in ana.request("GET", "/export").text
    ana.give("Attack", attacker="mira", target="ogre", using="Staff")


def test_an_owner_who_has_no_seat_is_noted(table):
    found = ok(send(table[0], [["Name", "Owner"], ["Bo", "Nobody"]], preview=True))
    assert "Owner not used, as no player has the name: 'Nobody'." in found["notes"]


def test_an_update_levels_a_sheet_keeps_its_wounds_and_is_one_undo(table):
    gm, _, ben, _ = table
    gm.give("ApplyDamage", target="mira", amount=8)
    before = gm.state()["characters"]
    mira = ["MIRA", "Ben", 26, 14, "Swim 30", "Staff 1d8", "yes"]
    levelled = [HEADER, mira, [*PARTY[2][:-1], "no"], ["Bo", "", 5, "", "", "", ""]]
    previewed = ok(send(gm, levelled, update=True, preview=True))
    assert gm.state()["characters"] == before
    assert ok(send(gm, levelled, update=True)) == previewed
    after = gm.state()["characters"]
    assert [*after] == previewed["characters"] == ["mira", "ogre", "bo"]
    mira = after["mira"]
    assert (mira["hp"], mira["max_hp"], mira["power_points"], mira["owner"]) == (18, 26, 14, ben.id)
    assert mira["skills"] == {"Lore": 40, "Swim": 30}
    assert mira["attacks"]["Staff"]["damage"] == "1d8"
    assert after["ogre"] == before["ogre"] | {"veiled": False}
    assert "Swim" not in table[3].request("GET", "/export").text
    gm.give("Undo")
    assert gm.state()["characters"] == before


def test_a_name_that_several_sheets_share_needs_a_row_for_each(table):
    gm = table[0]
    ok(send(gm, [["Name", "HP"], ["Ogre", 5]]))
    assert (
        "several sheets" in ok(send(gm, [["Name", "HP"], ["Ogre", 7]], update=True), 422)["message"]
    )
    ok(send(gm, [["Name", "HP"], ["Ogre", 50], ["Ogre", 7]], update=True))
    assert [each["max_hp"] for each in gm.state()["characters"].values()] == [20, 50, 7]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_exported_roster_reads_back_as_the_same_party(table, sqlite_server, format):
    gm, twin = table[0], sqlite_server.new_table()[0]
    for each in (gm, twin):
        each.give("DefineSpell", spell="s1", name="Ember Dart", cost=2)
    bow = {"damage": "1d6", "ranged": True, "modifiers": [{"source": "weapon", "value": -1}]}
    odd = {"skills": {"+Luck, raw": 5}, "attacks": {"@Bow": bow}, "spells": {"s1": 50}}
    gm.give("CreateCharacter", character="zoe", name="=Zoë", hidden=True, psychic="major", **odd)
    gm.give("CreateCharacter", character="door", name="Door", object=True, sdc=30)
    gm.give("EditCharacter", character="ogre", actions=3)
    gm.give("ApplyDamage", targets=["door", "mira"], amount=22)
    file, seq = gm.request("GET", "/roster", params={"format": format}).content, gm.seq

    ok(send(twin, file))
    assert twin.state()["characters"] == gm.state()["characters"]
    assert ok(send(gm, file, update=True))["changes"] == []
    assert gm.seq == seq
    if format == "csv":
        rows = list(csv.reader(io.StringIO(file.decode("utf-8-sig"))))
    else:
        rows = list(load_workbook(io.BytesIO(file)).active.values)
    assert [cell for row in rows for cell in row if str(cell)[:1] in ("=", "+", "@")] == []


def test_only_the_gm_exports_the_roster(table):
    assert table[1].request("GET", "/roster").status_code == 403


ODD = [
    "Lore; Demons",
    'The "Biter" 2',
    "a  b",
    "1d6",
    "(x2), ranged",
    "火|水",
    "50%: -1 to hit",
    "Rope x2",
]
SLOW = [{"value": -4, "applies_to": ["strike", "parry"]}, {"value": 2, "applies_to": ["dodge"]}]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_export_loses_nothing_that_a_sheet_keeps_whatever_its_names(
    table, sqlite_server, format
):
    gm, twin = table[0], sqlite_server.new_table()[0]
    for each in (gm, twin):
        each.give("DefineSpell", spell="doom", name="Doom; 2", cost=2, hidden=True)
    names = [each for each in ODD if "  " not in each]
    kept = {
        "skills": dict.fromkeys(names, 40),
        "spells": {"doom": 5},
        "attacks": {each: {"damage": "1d6[a;b] # x: ranged"} for each in names},
        "counters": {each: {"value": 3, "max": 9} for each in names} | {"Debt": -5},
        "items": {each: {"count": 2, "note": f"{each}\n(2)"} for each in names} | {"Lamp": 1},
        "modifiers": [{"source": each, **SLOW[0]} for each in names],
        "notes": "=Tall\nand grim",
        "gm_notes": "A spy",
    }
    gm.give("CreateCharacter", character="bo", name="Bo", default_defence="none", **kept)
    for each in names:
        gm.give("SetCondition", target="bo", condition=each, minutes=2, modifiers=SLOW)
    gm.give("SetCondition", target="bo", condition="Blind")
    carried = {"helpless": True, "sdc": 5, "damage_each_round": 2, "heal_each_round": 2}
    gm.give("SetCondition", target="bo", condition="Cursed", direct=True, **carried)
    ok(send(twin, gm.request("GET", "/roster", params={"format": format}).content))
    for part in ("characters", "gm_notes"):
        assert twin.state()[part] == gm.state()[part]

    gm.give("EditCharacter", character="bo", skills=dict.fromkeys(ODD, 7))
    gm.give("HandOverCharacter", target="bo", owner=gm.id)
    gm.give("PassTime", seconds=50)
    gm.give("SetStatus", target="mira", status="dead")
    file = gm.request("GET", "/roster", params={"format": format}).content
    assert ok(send(gm, file, update=True))["changes"] == []


def test_an_update_sets_the_belongings_that_it_lists_and_keeps_the_others(table):
    gm, _, ben, _ = table
    header = ["Name", "Counters", "Items", "Conditions", "GM Notes", "Notes"]
    first = [
        "Mira",
        "XP: 100, Arrows 12/20, Gold lots",
        "2 x Rope, Axe, Axe, Lamp (brass, dented), Oil (3), Map",
        "",
        "",
        "",
    ]
    assert "Gold lots" in ok(send(gm, [header, first], update=True))["notes"][0]
    second = ["Mira", "arrows 9", "rope x1; Lamp (lit); Map x0", "Hasted (2 min)", "Spy", "Spy"]
    ok(send(gm, [header, second], update=True))
    mira = gm.state()["characters"]["mira"]
    assert mira["counters"] == {
        "XP": {"value": 100, "max": None},
        "Arrows": {"value": 9, "max": 20},
    }
    assert {name: (it["count"], it["note"]) for name, it in mira["items"].items()} == {
        "Rope": (1, None),
        "Axe": (2, None),
        "Lamp": (1, "lit"),
        "Oil": (3, None),
    }
    assert (mira["condition_ends"], gm.state()["gm_notes"]) == ({"Hasted": 120}, {"mira": "Spy"})
    assert b"Spy" not in ben.export()


def test_an_encoding_that_is_not_detected_can_be_given(table):
    gm, file = table[0], "Name,Cost\nŁucja Żółć,9\n".encode("cp1250")
    for route in ("/roster", "/library"):
        given = gm.request("POST", f"{route}?encoding=windows-1250", content=file)
        assert "Łucja Żółć" in str(ok(given))
        assert "Line 2 is not" in gm.request("POST", f"{route}?encoding=utf8", content=file).text
        for name in ("klingon", "punycode", "hex", "%00"):
            refused = gm.request("POST", f"{route}?encoding={name}", content=file)
            assert refusal(refused) == (422, "bad_parameter")


def test_an_update_matches_every_name_however_it_is_typed(table):
    gm = table[0]
    owner = gm.invite("O’Neil")
    gm.give("DefineSpell", spell="dart", name="Will-o’-Wisp", cost=1)
    header = ["Name", "Owner", "Skills", "Items", "Spells"]
    ok(send(gm, [header, ["D’Arcy", "", "W.P. Staff 40", "Thieves’ Tools", ""]]))
    typed = ["d'arcy", "O'Neil", "W P staff 50", "Thieves' Tools x2", "will o' wisp 60"]
    assert ok(send(gm, [header, typed], update=True))["characters"] == ["darcy"]
    sheet = gm.state()["characters"]["darcy"]
    assert (sheet["name"], sheet["owner"]) == ("D’Arcy", owner.id)
    assert (sheet["skills"], sheet["spells"]) == ({"W.P. Staff": 50}, {"dart": 60})
    assert {name: it["count"] for name, it in sheet["items"].items()} == {"Thieves’ Tools": 2}


def test_of_two_sheets_with_one_name_a_row_updates_the_one_that_is_spelt_as_it_is(table):
    gm = table[0]
    ok(send(gm, [["Name"], ["D’Arcy"], ["D'Arcy"]]))
    assert ok(send(gm, [["Name"], ["D'Arcy"]], update=True))["characters"] == ["darcy-2"]
    assert "several sheets" in send(gm, [["Name"], ["Darcy"]], update=True).text
