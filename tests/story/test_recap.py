"""A transcript of a part of the log, and the name that it is saved under."""

import csv
import io
import re
from email.message import Message
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from tests.story.asking import story
from tests.support.server import refusal, rollbook


def transcript(member, **params):
    answer = member.request("GET", "/transcript", params=params)
    assert answer.status_code == 200, answer.text
    return answer.text


def test_a_recap_has_dated_headings_the_notes_and_nothing_sealed(camp):
    page, day = transcript(camp.ben, evening=1), story(camp.ben, evening=1)[0]["time"][:10]
    assert f"## Evening 1: The crypt ({day})\n" in page
    assert f"### {day}, from " in page
    assert "We met Éowyn" in page
    assert page.endswith("the sheets\n\n- **Mira**: hit points 50 → 33 (−17)\n")
    assert not re.search("sealed|ghoul|Gristlemaw|tower|takes 3", page)
    assert "- **Ogre**: hit points 400 → 395 (−5)" in transcript(
        camp.gm, evening=1, **{"as": camp.gm.id}
    )
    assert "Mira**: appears, and ends conscious, hit points 50" in transcript(camp.ben, evening=0)
    answer = camp.ben.request("GET", "/transcript", params={"evening": 3})
    assert refusal(answer) == (404, "no_such_evening")


def test_a_gms_recap_is_the_tables_unless_they_ask_for_their_own_which_is_marked(camp):
    gm, own = camp.gm, {"evening": 1, "as": camp.gm.id}
    assert transcript(gm, evening=1) == transcript(camp.wim, evening=1)
    assert gm.get("/story/recap", evening=1) == camp.wim.get("/story/recap", evening=1)
    saved = gm.request("GET", "/transcript", params=own)
    assert re.search("It holds secrets.*ghoul", saved.text, re.DOTALL)
    assert "-evening-1-secrets.md" in saved.headers["content-disposition"]
    assert gm.get("/story/recap", **own)["secrets"]


def test_a_recap_tells_deeds_falls_loot_and_levels_apart_from_the_working(camp):
    gm = camp.gm
    gm.give("DefineSpell", spell="s1", name="Ice Lance", cost=1)
    gm.give("GiveItem", target="mira", item="Rope", count=2)
    gm.give("EditCharacter", character="mira", by={"max_hp": 4}, spells={"s1": 60})
    gm.give("ApplyDamage", target="ogre", amount="1d2+400")
    recap = camp.ben.get("/story/recap")
    told = [(line["kind"], line["text"]) for each in recap["passages"] for line in each["told"]]
    grown = "maximum hit points from 50 to 54; spell Ice Lance set to 60"
    assert told == [
        ("deed", "Mira takes 3 damage."),
        ("loot", "Mira gets Rope × 2."),
        ("level", f"Mira grows stronger: {grown}."),
        ("fall", "Ogre is in a coma."),
    ]
    assert recap["passages"][0]["working"] == [story(camp.ben, evening=2)[1]["text"]]
    assert "spell Ice Lance none → 60" in recap["sheets"][0]["change"]


def test_a_pools_history_has_a_maximum_that_was_raised_by_itself(camp):
    camp.gm.give("EditCharacter", character="mira", max_hp=60)
    latest = camp.ana.get("/characters/mira/history", value="hp")["history"][-1]
    assert [(it["before"], it["after"]) for it in latest["changes"]] == [(50, 60)]


def test_a_recap_follows_a_correction_made_on_a_later_evening(camp):
    camp.gm.give("Correct", command="trap", args={"amount": 7})
    first, second = [transcript(camp.ben, evening=number) for number in (1, 2)]
    assert re.search(r"takes 7 damage.* \*changed\*", first)
    assert "hit points 50 → 43 (−7)" in first
    assert "hit points 43 → 40 (−3)" in second
    assert not re.search("takes 7|takes 17|luck", second)
    rows = csv.DictReader(io.StringIO(transcript(camp.ben, evening=1, format="csv")))
    assert [(row["member"], row["type"]) for row in rows][1:3] == [
        ("GM", "Damaged"),
        ("Ana", "DiceRolled"),
    ]


def test_the_command_line_writes_the_same_recap(camp):
    def export(*flags):
        return rollbook("export", camp.gm.session, *flags, database_url=camp.gm.server.database_url)

    written = export("--evening", 1, "--as", camp.ben.id).stdout
    assert written == camp.ben.request("GET", "/transcript?evening=1").text
    assert export("--evening", 3).stderr.strip().endswith("There is no evening 3: 2 so far.")
    assert "cannot be cut" in export("--evening", 1, "--format", "jsonl").stderr


def test_users_text_stays_text_in_a_recap(camp):
    camp.gm.give("BeginEvening", title="<b>[x](http://a.example)")
    camp.gm.give("EditCharacter", character="mira", name="*<i>", skills={"<u>": 5})
    camp.gm.give("AddNote", text="one\n# two")
    page = transcript(camp.ben, evening=3)
    assert "skill \\<u\\> none → 5" in page
    assert not re.search(r"(?<!\\)[<\[]|\n# two", page)


def test_a_note_keeps_its_paragraphs_and_its_web_links_in_a_recap(camp):
    camp.gm.give("BeginEvening", title="Letters")
    note = "See https://a.example/x_(y).\r\n- b\n\n\n[c](javascript:d) <i> ftp://e.example"
    camp.ana.give("AddNote", text=note, character="mira")
    assert MarkdownIt().render(transcript(camp.ben, evening=3)).partition("</code> ")[2] == (
        '<strong>Mira (Ana) says: See <a href="https://a.example/x_(y)">https://a.example/x_(y)</a>'
        ".</strong><br />\n<strong>- b</strong></p>\n"
        "<p><strong>[c](javascript:d) &lt;i&gt; ftp://e.example</strong></p>\n</li>\n</ul>\n"
    )


def test_after_and_before_cut_a_transcript_at_positions(camp):
    rows = csv.reader(io.StringIO(transcript(camp.ben, after=20, before=25, format="csv")))
    assert [row[0] for row in rows][1:] == ["21", "22", "23", "24"]
    assert transcript(camp.ben, after=10**9) == "# Test\n\n"


@pytest.mark.parametrize(
    ("name", "plain", "whole"),
    [
        ("Friday night", "Friday-night-", None),
        ('../a"; filename="b.exe%0d', "a-filename-b-exe-0d-", None),
        ("Château 龍\u202e", "Chateau-", "Château-龍-"),
        ("?!", "", None),
    ],
)
def test_a_file_is_named_after_its_session(sqlite_server, name, plain, whole):
    gm = sqlite_server.new_session(name)
    for route, ending in [("/export", "-m1.jsonl"), ("/transcript", ".md")]:
        header = gm.request("GET", route).headers["content-disposition"]
        message = Message()
        message["content-disposition"] = header
        assert message.get_filename() == f"rollbook-{plain}{gm.session}{ending}"
        extended = unquote(header.partition("filename*=UTF-8''")[2])
        assert extended == (f"rollbook-{whole}{gm.session}{ending}" if whole else "")


def test_rest_items_and_counters_count_towards_the_net_change_and_the_curve(camp):
    gm = camp.gm
    gm.give("SetOptions", rest_heals_hp=2)
    gm.give("BeginEvening", title="At home")
    gm.give("PassTime", minutes=24 * 60, resting=["mira"])
    gm.give("GiveItem", target="mira", item="Rope", count=2)
    gm.give("SetCounter", target="mira", counter="XP", to=5)
    hp = gm.state()["characters"]["mira"]["hp"]
    told = f"hit points 30 → {hp} (+{hp - 30}); counter XP none → 5; item Rope none → 2\n"
    assert transcript(camp.ben, evening=3).endswith(told)
    assert camp.ben.get("/story/pools/mira")["pools"][-1]["hp"] == hp


def test_a_hit_on_a_veiled_foe_has_the_damage_that_the_table_saw_rolled(camp):
    camp.gm.give("SetDefaultDefence", character="ogre", move="none")
    camp.gm.give("Attack", attacker="mira", target="ogre", damage="1d6", dice=[15, 4])
    passage = camp.ben.get("/story/recap", evening=2)["passages"][-1]
    assert [each["text"] for each in passage["told"]] == [
        "Mira attacks Ogre: a hit.",
        "Mira rolls 4 for damage to Ogre.",
    ]


def test_one_who_succumbs_to_the_rounds_is_told_of_as_fallen(camp):
    camp.gm.give("SetCondition", target="mira", condition="burning", damage_each_round=500)
    camp.gm.give("PassTime", seconds=15)
    [line] = camp.ben.get("/story/recap", evening=2)["passages"][-1]["told"]
    assert (line["kind"], "Mira succumbs." in line["text"]) == ("fall", True)
