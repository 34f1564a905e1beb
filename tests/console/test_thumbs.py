"""Nothing is missed or mis-tapped on a phone. These tests tap where a control is on the screen,
since Playwright’s own click would first scroll to it."""

import re
from itertools import combinations
from math import dist

import pytest
from playwright.sync_api import expect

from tests.console.ground import token
from tests.console.inspection import inspect
from tests.console.screen import deal
from tests.support.server import until

SUBMIT = "[type=submit]"
# Its middle, if all of it is on the screen and under nothing else.
_IN_SIGHT = """(element) => {
  const { left, top, width, height } = element.getBoundingClientRect();
  const [x, y] = [left + width / 2, top + height / 2];
  const seen = (y) => element.contains(document.elementFromPoint(x, y));
  return [top + 2, y, top + height - 2].every(seen) && [x, y];
}"""
# A second tap would come now: the first has been answered, and the page is drawn anew.
_TAP_AGAIN = """async (button) => {
  const { left, top, height } = button.getBoundingClientRect();
  const [words, spot] = [button.textContent, [left + 40, top + height / 2]];
  button.click();
  while (button.isConnected && button.textContent === words)
    await new Promise((resolve) => setTimeout(resolve, 5));
  const there = document.elementFromPoint(...spot).closest("button");
  there.click();
  return there.textContent;
}"""


def in_sight(locator):
    return until(lambda: locator.evaluate(_IN_SIGHT))


def tap(locator):
    expect(locator).to_be_enabled()
    locator.page.touchscreen.tap(*in_sight(locator))


def scroll_to(locator):
    locator.evaluate("(element) => element.scrollIntoView({ block: 'center' })")
    return locator


def starting(screen, words):
    return screen.region("Your moves").button(re.compile(f"^{words}"))


def cast(ana, **args):
    ana.give("CastPower", psyker="seer", power="blast", target="brute", **args)


def test_a_buttons_odds_are_of_any_success_critical_or_not(visit, table):
    gm, ana, *_ = table
    check = {"character": "mira", "check": "skill", "skill": "Lore"}
    gm.give("AskForCheck", **check)
    gm.give("AskForCheck", character="mira", check="statistic", statistic="ps")
    screen = visit(ana, phone=True)
    wanted = []
    for call in ana.state()["calls"]:
        asked = {"type": "AnswerCall", "args": {"character": "mira", "call": call["id"]}}
        odds = ana.request("POST", "/preview", json=asked).json()["odds"]
        shares = [odds[key].split("/") for key in odds if key.endswith("success")]
        wanted.append((len(shares), f"{100 * sum(int(a) / int(b) for a, b in shares):g}% success"))
    assert max(wanted)[0] == 2
    expect(screen.find(".call .chance")).to_have_text([words for _, words in wanted])


def test_each_answer_to_a_cast_has_the_chance_that_the_power_is_stopped(visit, battle):
    gm, ana, ben, _ = battle
    gm.give("EditUnit", unit="brute", shielded=True)
    deal(gm, ["force", "force"], ["nullify", "daemonic_attack"])
    cast(ana, force=1)
    blue = visit(ben, phone=True).go("Battle")
    expect(starting(blue, "Pass")).to_contain_text("33.3% Power fails")
    expect(starting(blue, "Daemonic")).to_contain_text("50% in your favour")
    gm.give("Pass", side="blue", dice=[6])
    expect(starting(blue, "Nullify")).to_contain_text("75% in your favour")
    expect(starting(blue, "Pass")).to_contain_text("50% Saved by the shield")
    gm.give("EditUnit", unit="brute", shielded=False)
    expect(starting(blue, "Pass")).to_have_text("Pass for Blue 0% in your favour")


def test_a_first_bid_has_odds_in_a_duel_and_for_a_power(visit, battle):
    gm, ana, ben, _ = battle
    gm.give("MoveUnits", moves=[{"unit": "witch", "x": 45, "y": 30}])
    deal(gm, ["psychic_duel", "force"], ["destroy_power", "force"])
    red = visit(ana, phone=True).go("Battle")
    tap(scroll_to(starting(red, "Psychic Duel")))
    red.region("Your moves").shows("41.7% Witch is psyked out", "count the enemy’s bid as 0")
    cast(ana)
    gm.give("Pass", side="blue", dice=[6])
    ben.give("DestroyPower", psyker="witch")
    red.region("Your moves").shows("58.3% Seer keeps Blast", "count theirs as 0")


def test_a_long_forms_refusal_is_beside_its_button(visit, table):
    screen = visit(table[0], phone=True)
    form = screen.open_command("Create character")
    form.fill({"Name": "Kenji", "Hit points": "30/20"})
    assert form.it.evaluate("(it) => it.scrollTop === 0 && it.scrollHeight > it.clientHeight")
    in_sight(form.it.get_by_text("Give a first number from 0 to 20"))
    tap(form.find(SUBMIT))
    in_sight(form.role("alert").it)
    form.role("alert").shows("Give a first number from 0 to 20")
    inspect(screen)
    form.fill({"Hit points": 20})
    tap(form.find(SUBMIT))
    screen.sheet("Kenji").shows("20 / 20")


@pytest.mark.parametrize("leave", ["Back", "Escape"])
def test_back_keeps_a_half_filled_form_and_only_its_own_close_discards_it(visit, table, leave):
    screen = visit(table[0], phone=True)

    def go_back():
        screen.page.evaluate("history.back()") if leave == "Back" else screen.keys("Escape")
        expect(screen.find("dialog")).to_have_count(0)

    form = screen.open_command("Create character")
    form.fill({"Name": "Kenji"})
    go_back()
    tap(screen.button("Go on with it"))
    expect(form.field("Name").first).to_have_value("Kenji")
    go_back()
    screen.press("New character")
    expect(form.field("Name")).to_have_value("Kenji")
    form.press("Start afresh")
    expect(form.field("Name")).to_have_value("")
    form.fill({"Name": "Bo"})
    form.press("Close")
    screen.press("New character")
    expect(form.field("Name")).to_have_value("")


def test_a_moves_controls_open_in_sight_and_keep_what_was_chosen(visit, battle):
    gm, ana, ben, _ = battle
    deal(gm, ["force"] * 6, ["force"] * 5 + ["daemonic_attack"])
    red, blue = visit(ana, phone=True).go("Battle"), visit(ben, phone=True).go("Battle")
    tap(scroll_to(red.button(re.compile("^Your move"))))
    tap(red.button("Seer casts Blast…"))
    tap(red.field("2"))
    tap(red.button("Seer casts Blast…"))
    expect(red.field("2")).to_be_checked()
    tap(red.button("Play it"))

    tap(blue.field("3"))
    in_sight(starting(blue, "Pass"))
    expect(blue.button("Thwart…")).to_have_count(0)
    inspect(blue)
    tap(scroll_to(blue.region("Hand of Blue").button(re.compile("^Daemonic"))))
    in_sight(blue.button("Play it"))
    tap(scroll_to(blue.button("Thwart…")))
    expect(blue.field("3")).to_be_checked()
    tap(blue.button("Play it"))
    until(lambda: gm.state()["battle"]["step"] != "thwart")
    assert [side["hand_size"] for side in gm.state()["battle"]["sides"].values()] == [4, 3]


def test_the_page_ends_where_it_seems_to_while_it_is_your_move(visit, battle):
    gm, ana, ben, _ = battle
    deal(gm, ["force"], ["force"])
    cast(ana)
    blue = visit(ben, phone=True).go("Battle")
    blue.button(re.compile("^Your move")).wait_for()
    blue.page.evaluate("scrollTo(0, 1e6)")
    bottom = blue.find(".shell").evaluate("(shell) => shell.getBoundingClientRect().bottom")
    assert bottom == pytest.approx(800, abs=1)


def test_a_double_tap_on_daemonic_attack_does_not_pass(visit, battle):
    gm, ana, ben, _ = battle
    units = gm.state()["battle"]["units"]
    gm.give("EndBattle")
    gm.give("SetUpBattle", sides=["red", "blue"], daemonic_table=["nothing"] * 6)
    for unit, it in units.items():
        gm.give("DeployUnit", unit=unit, **{k: it[k] for k in ("name", "side", "x", "y", "powers")})
    deal(gm, ["force"] * 2, ["daemonic_attack", "force"])
    cast(ana)
    blue = visit(ben, phone=True).go("Battle")
    daemon = starting(blue, "Daemonic")
    expect(daemon).to_contain_text("%")
    expect(scroll_to(daemon)).to_be_enabled()
    assert daemon.evaluate(_TAP_AGAIN).startswith("Pass")
    expect(starting(blue, "Pass")).to_be_enabled()
    assert gm.state()["battle"]["step"] == "thwart"
    tap(starting(blue, "Pass"))
    until(lambda: gm.state()["battle"]["step"] != "thwart")


def test_a_player_sees_their_own_d20_against_a_veiled_foes_armour(visit, table):
    gm, ana, *_ = table
    hide = {"source": "scaly hide", "value": -3, "applies_to": ["incoming_strike"]}
    gm.give("CreateCharacter", character="wyrm", name="Wyrm", hp=40, veiled=True, modifiers=[hide])
    ana.give("RollDice", expression="d4")
    screen = visit(ana, phone=True).go("Dice")
    ana.give("Attack", attacker="mira", target="wyrm", damage=3)
    [face] = gm.get("/rolls")["rolls"][-1]["faces"]
    screen.dice.shows("d20 to hit Wyrm")
    expect(screen.dice.role("img", f"d20 showing {face}").it).to_be_visible()
    screen.lacks("scaly hide")


def test_a_card_shows_a_conditions_modifiers_and_spends_an_arrow_at_one_tap(visit, table):
    gm, ana, ben, _ = table
    gm.give("SetOptions", players_keep_sheets=True)
    dazed = [{"value": -4, "applies_to": ["strike", "dodge"]}]
    gm.give("SetCondition", target="mira", condition="stunned", modifiers=dazed)
    gm.give("GiveItem", target="mira", item="Arrow", count=20)
    gm.give("SetCounter", target="mira", counter="Bolts", to=6, max=6)
    screen = visit(ana, phone=True)
    mira = screen.sheet("Mira")
    mira.shows(re.compile(r"stunned \(−4 (strike, dodge|dodge, strike)\)"))
    tap(scroll_to(mira.button("Spend one: Arrow")))
    mira.shows("Arrow × 19")
    tap(scroll_to(mira.button("Spend one: Bolts")))
    mira.shows("5 / 6")
    inspect(screen)
    others = visit(ben, phone=True).sheet("Mira")
    others.shows("Arrow × 19")
    expect(others.button(re.compile("^Spend"))).to_have_count(0)


def test_a_new_level_takes_percentages_and_new_skills(visit, table):
    gm = table[0]
    screen = visit(gm, phone=True)
    screen.press("Whole sheet of Mira", "Level up")
    form = screen.dialog("Level up Mira")
    form.fill({"Lore": "5%", "Spark": "+10 %"})
    form.press("Add to New skills")
    form.fill({"Name": "lore", "Per cent": "30%"})
    in_sight(form.it.get_by_text("To put right first. Lore is on the sheet"))
    form.fill({"Name": "Swim"})
    tap(form.find(SUBMIT))
    expect(form.it).to_have_count(0)
    mira = gm.state()["characters"]["mira"]
    assert (mira["skills"], mira["spells"]) == ({"Lore": 45, "Swim": 30}, {"spark": 70})


def test_roll_real_dice_opens_on_the_field_for_the_face(visit, table):
    gm = table[0]
    gm.give("AskForCheck", character="mira", check="skill", skill="Lore")
    screen = visit(gm, phone=True)
    tap(screen.button("Roll real dice"))
    form = screen.role("dialog")
    face = form.it.get_by_label(re.compile("^Mira’s d100"))
    tap(face)
    screen.page.keyboard.type("17")
    form.lacks("Still to enter")
    tap(form.find(SUBMIT))
    assert until(lambda: gm.get("/rolls")["rolls"])[-1]["faces"] == [17]


def test_a_card_that_cannot_be_played_says_why(visit, battle):
    gm, ana, ben, _ = battle
    gm.give("MoveUnits", moves=[{"unit": "witch", "x": 70, "y": 35}])
    deal(gm, ["ultimate_force", "force", "force"], ["nullify", "reflection", "energy_drain"])
    blue = visit(ben, phone=True).go("Battle")

    def says(card, reason):
        tap(scroll_to(blue.region("Hand of Blue").button(re.compile(f"^{card}"))))
        notice = blue.find(".notice")
        expect(notice).to_contain_text(reason)
        expect(notice).to_be_in_viewport(ratio=1)
        tap(notice.get_by_role("button"))

    says("Nullify", "It is not Blue’s move.")
    cast(ana, force="ultimate")
    gm.give("Pass", side="blue", dice=[6])
    expect(blue.find(".steps [aria-current]")).to_have_text("Counter")
    says("Nullify", "A cast with Ultimate Force cannot be nullified")
    says("Reflection", "Witch is 30 cm from the cast")
    says("Energy drain", "is played in the act step")


def test_ten_copies_of_a_unit_are_ten_tokens(visit, battle):
    gm, ana, *_ = battle
    gm.give("DeployUnit", unit="imp", name="Imp", side="red", x=20, y=48, copies=10)
    screen = visit(ana, phone=True).go("Battle")
    scroll_to(screen.find(".felt"))
    screen.find(".names").get_by_text("Imp 1–10").wait_for()

    def apart():
        boxes = [token(screen, f"imp-{n}").locator(".base").bounding_box() for n in range(1, 11)]
        return all(
            dist((a["x"], a["y"]), (b["x"], b["y"])) >= a["width"] > 6
            for a, b in combinations(boxes, 2)
        )

    until(apart)
    assert token(screen, "seer").locator(".base").bounding_box()["width"] >= 24
