"""Every screen shows the server's story, and no account of its own."""

import random
import re

from playwright.sync_api import expect

from tests.console.screen import await_witness, deal
from tests.support.seeded import seeded_server
from tests.support.veiled_play import play_at_random, set_the_scene
from tests.support.witnesses import Puppet

_STANDING = """(log) => [...log.querySelectorAll(".commits > li")].reverse()
  .flatMap((row) => [...row.querySelectorAll(".item:not(.undone)")])
  .map((item) => [Number(item.dataset.seq),
    [...item.querySelectorAll(":scope > .line:not(.undone) .words")].map((e) => e.textContent)])"""


def lines_of(item):
    if item["notice"] not in (None, "secret_roll"):
        return [item["text"]]
    # What an OpenSecrets opened is folded away under its heading.
    opening = item["type"] == "OpenSecrets"
    lines = [each["text"] for each in item["events"][: 1 if opening else None]]
    if rolls := [f"Roll {each}" for each in item["sealed_rolls"]]:
        lines.append(f" {', '.join(rolls)} {'were' if rolls[1:] else 'was'} made in secret.")
    return lines


def assert_shows_the_story(screen, member):
    items = member.get("/story", notices=True, limit=1000)["story"]
    expect(screen.find(f".log [data-seq='{items[-1]['seq']}']")).to_be_attached()
    expect(screen.find(".log [aria-busy]")).to_have_count(0)
    shown = screen.find(".log").evaluate(_STANDING)
    told = [[each["seq"], lines_of(each)] for each in items if not each["undone"]]
    assert len(shown) >= min(len(told), 30)
    assert shown == told[-len(shown) :]


def test_after_random_play_what_each_seat_shows_as_standing_is_its_story(visit, tmp_path):
    with seeded_server(tmp_path, "one account") as server:
        gm, ana, ben, wim = table = set_the_scene(server)
        screens = {gm: visit(gm), ana: visit(ana, phone=True).go("Dice"), wim: visit(wim)}
        for step, _ in enumerate(play_at_random(table, random.Random(2), 90), 1):
            if step % 10 == 0:
                for member, screen in screens.items():
                    assert_shows_the_story(screen, member)
        assert_shows_the_story(visit(ben), ben)
        kinds = {each["notice"] for each in ana.get("/story", notices=True, limit=1000)["story"]}
        assert kinds >= {"undo", "redo", "correction", "secret_roll"}


def test_a_correction_leaves_a_veiled_fight_standing_and_opened_rolls_lose_their_lock(visit, table):
    gm, ana, *_ = table
    gm.give("CreateCharacter", character="troll", name="Troll", hp=90, veiled=True)
    gm.give("SetDefaultDefence", character="troll", move="none")
    gm.give("ApplyDamage", id="trap", target="mira", amount=17)
    gm.give("Attack", attacker="mira", target="troll", damage="1d6", dice=[15, 4])
    gm.give("RollDice", expression="d20", purpose="an ambush", secret=True)
    screen = visit(ana)
    screen.log.shows("Mira takes 17", "was made in secret")
    gm.give("Correct", command="trap", args={"amount": 7})
    screen.log.shows("Damage to Mira: 17 → 7", "Mira takes 7", "for damage to Troll: 4")
    screen.log.lacks("Mira takes 17")
    gm.give("Correct", command="trap", args={"amount": 8})
    gm.give("OpenSecrets", after=0)
    screen.log.shows("Damage to Mira: 7 → 8")
    screen.log.lacks("made in secret.")
    screen.log.tick("Every line")
    screen.log.shows("Mira takes 17", "played again later", "was opened at line")
    expect(screen.log.find(".undone")).to_have_count(0)


def test_the_undo_button_names_what_it_will_undo_and_the_timeline_keeps_up(visit, table):
    gm, ana, *_ = table
    screen = visit(gm).go("Timeline")
    past = screen.region("The table as it was")
    past.shows("30 / 30")
    gm.give("ApplyDamage", target="ogre", amount=7)
    past.shows("23 / 30", "Ogre takes 7")
    expect(screen.find("label.undo")).to_contain_text("Undo “Damage to Ogre”")
    screen.press("Correct…")
    expect(screen.field("Amount")).to_have_value("7")
    ana.give("RollDice", expression="d6", purpose="idly")
    expect(screen.field("Command")).to_contain_text("idly")
    screen.keys("Escape")
    expect(screen.find("label.undo")).to_contain_text("Ana rolls")

    gm.give("BeginEvening", title="The tower")
    gm.give("RollInitiative", combatants=[{"character": each} for each in ("mira", "ogre")])
    undo = screen.open_command("Undo")
    undo.shows("Encounter")
    undo.lacks(re.compile(r"\(order|ogre"))
    screen.keys("Escape")
    gm.give("ApplyDamage", target="ogre", amount=3)
    past.shows("20 / 30")
    screen.choose("Evening", "Before the first")
    past.shows("23 / 30")


def test_a_recap_reads_as_a_story_and_is_the_tables_unless_the_gm_asks(visit, table):
    gm, ana, *_ = table
    gm.give("BeginEvening", title="The crypt")
    gm.give("AddNote", text="The <b>door</b> *creaks*.")
    gm.give("AddNote", text="The mayor is a ghoul", to=[ana.id])
    gm.give("ApplyDamage", id="rocks", target="ogre", amount="1d6+30", dice=[1])
    screen = visit(gm, timezone_id="Asia/Kathmandu", locale="en-GB").go("Timeline")
    screen.press("Recap of evening 1")
    recap = screen.dialog("Recap")
    recap.shows("The <b>door</b> *creaks*.", "Ogre takes 31 damage, and is in a coma.")
    recap.lacks(re.compile("ghoul|holds secrets"))
    time = gm.get("/story/recap")["passages"][0]["time"]
    minutes = (int(time[11:13]) * 60 + int(time[14:16]) + 345) % 1440
    recap.shows(f"from {minutes // 60:02}:{minutes % 60:02}")
    expect(
        recap.find(
            "li",
        ).filter(has_text="1d6")
    ).to_be_hidden()
    gm.give("Correct", command="rocks", args={"amount": 5})
    recap.shows("Ogre takes 5 damage.")
    recap.lacks("coma")
    recap.tick("With my secrets")
    recap.shows("It holds secrets", "ghoul")
    screen.page.emulate_media(media="print")
    expect(screen.find("nav")).to_be_hidden()
    expect(recap.find(".recap")).to_be_visible()


def test_a_witness_that_drops_out_is_named_calmly_and_only_a_run_of_them_alarms(visit, table):
    gm, ana, ben, wim = table
    screen = visit(ana)
    await_witness(ana)
    with Puppet(ben):
        gm.give("RollDice", expression="d20")
    screen.log.shows("Ben dropped out, so GM’s roll was made again. The new roll stands.")
    screen.press("Case of roll 1")
    case = screen.dialog("Roll 1")
    case.shows("Ben dropped out, so the roll was made again. It stands.", "the proof holds")
    assert not re.search("seed|head|[0-9a-f]{16}|void", case.it.inner_text())
    expect(screen.find(".warning, .callout.warn")).to_have_count(0)
    for member in (wim, gm):
        with Puppet(member):
            gm.give("RollDice", expression="d20")
    screen.shows("Witnesses keep dropping out")


def test_news_on_a_phone_is_read_by_seeing_it_and_cleared_by_playing_on(visit, table):
    gm, ana, *_ = table
    screen = visit(ana, phone=True).go("Dice")
    screen.page.set_viewport_size({"width": 390, "height": 560})
    ticker = screen.role("status", "News")
    gm.give("AddNote", text="The well is poisoned", to=[ana.id])
    for _ in range(3):
        gm.give("ApplyDamage", target="mira", amount=1)
    ticker.shows("4 new")
    screen.press("Roll a d20")
    ticker.shows("1 new", "poisoned")
    screen.log.find("li").filter(has_text="poisoned").evaluate(
        "(row) => row.scrollIntoView({block: 'center'})"
    )
    ticker.lacks(" new")

    screen.go("Party")
    gm.give("CallForInitiative", id="call", combatants=[{"character": "mira"}])
    ticker.shows("is asked to roll")
    gm.give("CancelCall", call="call", character="mira")
    ticker.lacks(re.compile("is asked to roll| new"))


def test_the_enemys_pass_is_announced(visit, battle):
    gm, ana, ben, _ = battle
    deal(gm, ["force"], ["force"])
    blue = visit(ben, phone=True).go("Party")
    ana.give("Pass", side="red")
    blue.role("status", "News").shows("Side Red passes.", "1 new")


def test_a_case_and_a_drops_preview_say_commands_in_words(visit, table):
    gm = table[0]
    gm.give("RollInitiative", combatants=[{"character": each} for each in ("mira", "ogre")])
    gm.give("NextTurn")
    gm.give("RollDice", expression="1d20", secret=False)
    screen = visit(gm)
    screen.log.button(re.compile("^Case of roll")).first.click()
    expect(screen.role("dialog").find("dd").filter(has_text="Roll dice")).to_have_text(
        "Roll dice: 1d20"
    )
    screen.keys("Escape")
    form = screen.open_command("Correct")
    commands = form.field("Command")
    commands.select_option(label=commands.get_by_text("Roll initiative").inner_text())
    form.tick("Drop it altogether")
    form.shows("“Roll initiative” starts one.")
