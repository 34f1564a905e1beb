"""What an added pack keeps for a character, in the history, the curves, the recap and the marks."""

import json
import re

import pytest

from rollbook_server.packs import installed_packs
from tests.support.server import ok, refusal

pytest.importorskip("rollbook_sanity", reason="NO EXAMPLE PACK: pip install ./examples/sanity")

SANITY = "sanity.minds.sanity"


@pytest.fixture
def party(sqlite_server):
    gm = sqlite_server.new_session(packs=["sanity"])
    ana, ben = gm.invite("Ana"), gm.invite("Ben")
    gm.give("CreateCharacter", character="mira", name="Mira", owner=ana.id, hp=10)
    gm.give("sanity.SetSanity", character="mira", sanity=60)
    return gm, ana, ben


def history(member, value, character="mira"):
    found = member.get(f"/characters/{character}/history", value=value)["history"]
    return [(each["command"], each["changes"][0].get("after")) for each in found]


def curve(member, **page):
    pools = member.get("/story/pools/mira", **page)["pools"]
    return [each["kept"][SANITY] for each in pools if SANITY in each.get("kept", {})]


def milestones(member):
    return [it["text"] for it in member.get("/story/marks")["marks"] if it["kind"] == "milestone"]


def test_a_packs_number_has_a_history_a_curve_and_a_place_in_the_recap(party):
    gm, ana, _ = party
    gm.give("BeginEvening", title="The crypt")
    gm.give("sanity.LoseSanity", id="fright", character="mira", amount=7)
    gm.give("ApplyDamage", target="mira", amount=2)
    gm.give("sanity.LoseSanity", character="mira", amount=99)
    assert history(ana, SANITY) == [
        ("sanity.SetSanity", {"sanity": 60, "most": 60}),
        *[("sanity.LoseSanity", left) for left in (53, 0)],
    ]
    assert len(ana.get("/characters/mira/history")["history"]) == 5
    assert milestones(ana) == ["Mira loses 53 sanity, and has 0 left."]

    gm.give("Undo")
    gm.give("Correct", command="fright", args={"amount": 10})
    assert (curve(ana), milestones(ana)) == ([60, 50], [])
    assert ana.get("/story/pools/mira")["labels"][SANITY] == "sanity"
    assert ana.get("/story/recap")["sheets"] == [
        {"name": "Mira", "change": "hit points 10 → 8 (−2); sanity 60 → 50 (−10)"}
    ]


@pytest.mark.parametrize("limit", [1, 2])
def test_pages_of_the_curves_miss_nothing_in_either_direction(party, limit):
    gm, *_ = party
    for kind in "llddldl":
        if kind == "l":
            gm.give("sanity.LoseSanity", character="mira", amount=1)
        else:
            gm.give("ApplyDamage", target="mira", amount=1)
    whole, forth, back = gm.get("/story/pools/mira")["pools"], [], []
    after, before = 0, gm.seq + 1
    while page := gm.get("/story/pools/mira", after=after, limit=limit)["pools"]:
        forth, after = forth + page, page[-1]["seq"]
    while page := gm.get("/story/pools/mira", before=before, limit=limit)["pools"]:
        back, before = page + back, page[0]["seq"]
    assert forth == back == whole
    assert len(whole) == 9


def test_a_page_of_a_curve_starts_from_the_game_as_corrected(party):
    gm, ana, _ = party
    for number in range(6):
        gm.give("sanity.LoseSanity", id=f"loss{number}", character="mira", amount=1)
        if number == 3:
            gm.give("Correct", command="loss2", args={"amount": 5})
    gm.give("Correct", command="loss1", args={"amount": 0})
    gm.give("Correct", command="loss0", args={"amount": 30})
    gm.give("Undo")
    whole = ana.get("/story/pools/mira")["pools"]
    assert curve(ana) == [60, 59, 54, 53, 52, 51]
    for at, point in enumerate(whole, 1):
        assert ana.get("/story/pools/mira", after=point["seq"])["pools"] == whole[at:]


def test_a_late_page_of_a_curve_tells_nothing_of_a_veiled_past(party):
    gm, _, ben = party
    gm.give("VeilCharacter", target="mira")
    for amount in (23, 7):
        gm.give("sanity.LoseSanity", character="mira", amount=amount)
    gm.give("RevealCharacter", target="mira")
    gm.give("sanity.LoseSanity", character="mira", amount=1)
    pages = {tuple(curve(ben, after=after)) for after in range(gm.seq + 1)}
    assert pages == {(60, 30, 29), (30, 29), (29,), ()}


def test_none_of_them_tells_a_secret(party):
    gm, ana, ben = party

    def everything(member):
        paths = ["/characters/mira/history", "/story/pools/mira", "/story/recap", "/story/marks"]
        asked = [(it, {}) for it in paths] + [(paths[0], {"value": "sanity.minds.haunting"})]
        return [member.request("GET", path, params=params).text for path, params in asked]

    before = everything(ana)
    gm.give("sanity.Haunt", character="mira", haunting="The drowned bell")
    assert everything(ana) == before
    assert history(gm, "sanity.minds.haunting")[-1] == ("sanity.Haunt", "The drowned bell")
    assert "drowned" in json.dumps(gm.get("/story/recap", **{"as": gm.id})["sheets"])

    gm.give("VeilCharacter", target="mira")
    before = everything(ben)
    gm.give("sanity.LoseSanity", character="mira", amount=23)
    gm.give("sanity.LoseSanity", character="mira", amount=37)
    assert everything(ben) == before
    assert (curve(ana), len(milestones(ana))) == ([60, 37, 0], 1)

    gm.give("RevealCharacter", target="mira")
    assert (curve(ben), milestones(ben)) == ([60, 0], [])
    assert history(ben, SANITY)[-1][1]["sanity"] == 0


@pytest.mark.parametrize(
    ("value", "hint"),
    [
        *[("hpp", "hp"), ("nonsense", "counters.Gold"), ("attributes.pee", "attributes.pe")],
        *[("counters.Gold", "no value"), ("sanity.minds.sanety", SANITY), ("luck.x", "no value")],
        ("most", "sanity.minds.most"),
    ],
)
def test_a_value_that_the_sheet_never_had_is_refused(party, value, hint):
    answer = party[1].request("GET", "/characters/mira/history", params={"value": value})
    assert refusal(answer)[1] == "no_such_value"
    assert hint in answer.text


def test_a_counter_that_is_gone_keeps_its_history(party):
    gm, *_ = party
    gm.give("SetCounter", target="mira", counter="Gold", to=3)
    gm.give("RemoveCounter", target="mira", counter="Gold")
    asked = gm.request("GET", "/characters/mira/history", params={"value": "counters.gold"})
    assert ok(asked)["history"][-1]["command"] == "RemoveCounter"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"two/index.js": ""}, {"two": "two"}),
        ({"index.js": 'state["two.left"]'}, {"two": "console"}),
        ({"index.js": 'import "two.js"'}, {"one": "console"}),
        ({"index.js": "", "one/index.js": '"one.left"'}, {"one": "one", "two": "console"}),
    ],
)
def test_each_pack_of_a_package_has_its_own_console_module(tmp_path, monkeypatch, files, expected):
    name = tmp_path.name.lower()
    written = {f"{name}/console/{path}": text for path, text in files.items()}
    for id in ("one", "two"):
        written[f"{name}/{id}.py"] = (
            f"from rollbook_domain.pack import Pack\nPACK = Pack({id!r}, api=1, modules=[])"
        )
    written["both-1.0.dist-info/METADATA"] = "Metadata-Version: 2.1\nName: both\nVersion: 1.0\n"
    written["both-1.0.dist-info/entry_points.txt"] = (
        f"[rollbook.packs]\none = {name}.one:PACK\ntwo = {name}.two:PACK\n"
    )
    for path, text in written.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text, "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    consoles = installed_packs().consoles
    assert {id: consoles[id].name for id in ("one", "two") if id in consoles} == expected


def imported(gm, data, **params):
    return gm.request("POST", "/roster", content=data, params=params)


@pytest.mark.parametrize("style", ["csv", "xlsx"])
def test_a_packs_columns_are_read_written_and_updated(party, sqlite_server, style):
    gm, ana, _ = party
    rows = "Name,HP,Veiled,sanity,Max. Sanity\nMira,,,41,\nGhoul,9,yes,73,87\nRat,2,,,\n"
    assert not any("anity" in it for it in ok(imported(gm, rows, update=True))["notes"])
    minds = {"mira": {"sanity": 41, "most": 60}, "ghoul": {"sanity": 73, "most": 87}}
    assert gm.state()["sanity.minds"] == minds
    # Once in the command and once in its event.
    assert [len(re.findall(rb'most\\+":87', it.export())) for it in (gm, ana)] == [2, 0]

    saved, seq = gm.request("GET", "/roster", params={"format": style}).content, gm.seq
    assert (ok(imported(gm, saved, update=True))["added"], gm.seq) == ([], seq)
    other = sqlite_server.new_session(packs=["sanity"])
    ok(imported(other, saved))
    assert other.state()["sanity.minds"] == minds


@pytest.mark.parametrize("cells", ["lots,", "120,", ",50", "60,50"])
def test_a_bad_cell_of_a_packs_is_refused_with_its_place(party, cells):
    answer = imported(party[0], f"Name,HP,Sanity,Max Sanity\nRat,2,{cells}\n")
    assert refusal(answer)[1] == "bad_roster"
    assert "Row 2, column" in answer.text


def test_a_roster_carries_no_other_command_of_a_packs(party):
    haunt = {"type": "sanity.Haunt", "args": {"character": "mira", "haunting": "Bells"}}
    answer = party[0].attempt("ImportRoster", characters=[], added=[haunt])
    assert refusal(answer)[1] == "bad_arguments"
