import pytest

from tests.support.server import refusal

PUBLIC = {"witnesses", "roll", "seq", "source", "secret", "undone", "replaces", "sealed"}


@pytest.fixture(params=["evening", "sequel"])
def played(request):
    """The same rolls on each database."""
    return request.getfixturevalue(request.param)


def numbers(reader, /, **query):
    return [roll["roll"] for roll in reader.get("/rolls", **query)["rolls"]]


def record(played, member, name):
    return member.get(f"/rolls/{played.rolls[name]}")["record"]


def test_a_roll_is_listed_with_its_working_and_what_was_declared(played):
    roll = played.wim.get("/rolls", limit=1)["rolls"][0]
    event = played.wim.get("/events", after=roll["seq"] - 1, limit=1)["events"][0]
    assert (event["type"], event["text"], event["time"]) == (
        "DiceRolled",
        roll["text"],
        roll["time"],
    )
    shared = event["data"].keys() & roll.keys()
    assert {key: roll[key] for key in shared} == {key: event["data"][key] for key in shared}
    assert {"faces", "sides", "total", "modifiers", "checks", "purpose", "member"} <= shared
    assert roll["outcome"] == roll["command_outcome"] == roll["checks"][0]["verdict"]
    assert roll["declared"]["type"] == "RollCheck"
    assert roll["declared"]["args"]["modifiers"] == [{"source": "darkness", "value": 10}]


def test_the_record_says_what_became_of_each_roll(played):
    seen = {name: record(played, played.wim, name) for name in played.rolls}
    assert {name for name in seen if seen[name]["undone"]} == {
        "undone",
        "corrected",
        "whispered",
        "disputed",
    }
    assert {name for name in seen if seen[name].get("overridden")} == {"overridden"}
    assert {name for name in seen if seen[name]["source"] == "entered"} == {"entered"}
    assert seen["overridden"]["outcome"] == "critical_success"
    assert seen["replacing"]["replaces"] == played.rolls["undone"]
    assert seen["rerolled"]["replaces"] == played.rolls["disputed"]
    assert seen["partly reused"]["faces"][:2] == seen["corrected"]["faces"]
    assert seen["partly reused"]["declared"]["args"] == {"target": "mira", "amount": "3d6"}


def test_a_secret_roll_is_sealed_to_others_until_it_is_revealed(played):
    assert record(played, played.ben, "secret").keys() == PUBLIC
    assert record(played, played.ana, "secret")["declared"]["args"]["purpose"] == "a lie"
    revealed = record(played, played.ben, "revealed")
    assert revealed == record(played, played.gm, "revealed")
    assert (revealed["secret"], revealed["revealed_at"] > revealed["seq"]) == (True, True)
    assert played.gm.get("/rolls", **{"as": played.ben.id}) == played.ben.get("/rolls")


def test_the_command_behind_an_open_roll_is_shown_only_to_who_may_read_it(played):
    gms, bens = [each.get("/rolls", kind="warp")["rolls"][0] for each in (played.gm, played.ben)]
    assert "cards" in gms["declared"]["args"]
    assert bens == gms | {"declared": None}


def test_a_filter_matches_only_what_the_reader_may_see(played):
    gm, ana, ben, rolls = played.gm, played.ana, played.ben, played.rolls
    assert numbers(ben, character="mira") == [rolls[n] for n in ("open", "entered", "overridden")]
    assert (numbers(gm, die=4), numbers(ben, die=4)) == ([rolls["hidden"]], [])
    assert numbers(ben, die=12) == [rolls["whispered"], rolls["reused in secret"]]
    assert numbers(ana, die=12) == []
    assert rolls["secret"] in numbers(ana, member=ana.id, kind="dice")
    assert rolls["secret"] not in numbers(ben, member=ana.id, kind="dice")
    assert numbers(ana, die="d20") == [rolls["pool"], rolls["revealed"]]
    assert numbers(ana, die=10) == [rolls["disputed"], rolls["rerolled"]]
    assert numbers(ana, kind="%") == numbers(ana, member="' OR 1=1 --") == []


def test_rolls_are_paged_by_their_numbers(played):
    everything = numbers(played.wim)
    assert everything == list(range(1, len(everything) + 1))
    assert (
        numbers(played.wim, after=2, limit=3) == numbers(played.wim, before=6, limit=3) == [3, 4, 5]
    )
    assert numbers(played.wim, after=2, before=5) == [3, 4]
    assert numbers(played.wim, after=len(everything)) == []


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/rolls/0", (404, "no_such_roll")),
        (f"/rolls/{10**30}/receipt", (404, "no_such_roll")),
        ("/rolls/one", (422, "bad_parameter")),
        ("/rolls?die=six", (422, "bad_parameter")),
        ("/rolls?limit=0", (422, "bad_parameter")),
        ("/rolls?kind=%00", (422, "bad_text")),
        (f"/interventions?after={10**30}", (422, "bad_parameter")),
        ("/rolls?as=m1", (403, "gm_only")),
    ],
)
def test_a_bad_question_gets_a_stable_code(played, path, expected):
    assert refusal(played.ana.request("GET", path)) == expected


def test_everyone_sees_a_dispute_with_its_evidence_and_ruling(played):
    (dispute,) = played.wim.get("/disputes")["disputes"]
    case = played.wim.get(f"/rolls/{played.rolls['disputed']}")
    assert dispute == case["remedies"][0] | {"record": case["record"], "events": case["events"]}
    assert [dispute[key] for key in ("member", "reason", "ruling", "note", "remedy")] == [
        *("m2", "It was cocked", "overturned", "Again", "reroll")
    ]
    assert [event["type"] for event in case["events"]] == ["CommandGiven", "DiceRolled", "DiceUsed"]
    assert played.wim.get("/disputes", after=dispute["opened_at"]) == {"disputes": []}


def test_a_sealed_line_can_be_disputed_and_stays_sealed(server):
    gm, ana, *_ = server.new_table()
    seq = gm.give("AddNote", text="The ogre cheats", to=[])["seq"]
    ana.give("OpenDispute", seq=seq, reason="What was that?")
    hers, his = [each.get("/disputes")["disputes"][0] for each in (ana, gm)]
    assert (hers["record"], [event["sealed"] for event in hers["events"]]) == (None, [True, True])
    assert his["events"][-1]["data"]["note"] == "The ogre cheats"


def test_the_gms_hand_lists_every_kind_with_its_before_and_after(server):
    gm, ana, *_ = server.new_table()
    gm.give("CreateCharacter", character="mira", name="Mira", owner=ana.id, hp=20)
    gm.give("CreateCharacter", character="spy", name="Spy", hp=20, hidden=True)
    start, check = gm.seq, {"character": "mira", "check": "psi"}
    gm.give("ApplyDamage", id="hit", target="mira", amount=17)
    gm.give("Correct", command="hit", args={"amount": 7})
    gm.give("EditCharacter", character="mira", hp=5)
    gm.give("Undo")
    gm.give("Redo")
    gm.give("EditCharacter", character="spy", hp=9)
    gm.give("RollCheck", **check)
    gm.give("RollDice", expression="d6", dice=[6])
    gm.give("Override", reason="Fate", type="RollCheck", args=check, verdict="failure")
    gm.request("POST", f"/members/{ana.id}/token", json={"keep": True})
    hers, his = [each.get("/interventions", after=start)["interventions"] for each in (ana, gm)]

    def hp(listed):
        return [(c["before"], c["after"]) for c in listed["changes"] if c["path"].endswith("/hp")]

    assert [(each["kinds"], each["command"], hp(each)) for each in hers] == [
        (["damage"], "ApplyDamage", [(20, 3)]),
        (["correction"], None, [(3, 13)]),
        (["edit"], "EditCharacter", [(13, 5)]),
        (["undo"], "Undo", [(5, 13)]),
        (["redo"], "Redo", [(13, 5)]),
        (["edit"], None, []),
        (["for_another"], "RollCheck", []),
        (["entered_dice"], "RollDice", []),
        (["override", "for_another"], "Override", []),
        (["token"], "IssueToken", []),
    ]
    assert (hp(his[5]), hers[6]["acted_for"], hers[6]["member"]) == ([(20, 9)], [ana.id], gm.id)
    assert ana.get("/interventions", before=hers[3]["seq"], limit=2)["interventions"] == hers[1:3]


def test_interventions_far_apart_are_each_listed_once(sqlite_server):
    gm = sqlite_server.new_session()
    gm.give("CreateCharacter", character="imp", name="Imp", copies=600)
    imps = list(gm.state()["characters"])
    for hp in (3, 4):
        gm.give("EditCharacter", character=imps[0], hp=hp)
        gm.give("ApplyDamage", targets=imps[1:], amount=1)
    first, _, second, _ = gm.get("/interventions", limit=4)["interventions"]
    assert second["seq"] - first["seq"] > 500
    assert second["changes"] == [{"path": f"/characters/{imps[0]}/hp", "before": 3, "after": 4}]


def test_a_dispute_in_a_long_commit_comes_with_its_neighbours_only(sqlite_server):
    gm = sqlite_server.new_session()
    gm.give("CreateCharacter", character="imp", name="Imp", hp=9, copies=100)
    seq = gm.give("ApplyDamage", targets=list(gm.state()["characters"]), amount=1)["seq"] - 40
    gm.give("OpenDispute", seq=seq, reason="Not that one")
    (dispute,) = gm.get("/disputes")["disputes"]
    assert [event["seq"] for event in dispute["events"]] == list(range(seq - 25, seq + 26))
