"""What the console shows is true, and is told from the reader's side."""

import re

from playwright.sync_api import expect

from tests.console.ground import token
from tests.console.screen import deal

_SPILLS = """(tray) => {
  const { left, right, top, bottom } = tray.getBoundingClientRect();
  return [...tray.querySelectorAll(".die, .added, .total, button, .badge")]
    .map((each) => each.getBoundingClientRect())
    .some((box) => box.left < left || box.right > right || box.top < top || box.bottom > bottom);
}"""
_READ = """(sum) => [...sum.children].map((each) =>
  each.getAttribute("aria-label")?.split("showing ")[1] ?? each.textContent).join(" | ")"""


def chances(screen, good, bad):
    expect(screen.find(".odds li.good")).to_have_text(good)
    expect(screen.find(".odds li.bad")).to_have_text(bad)


def test_a_duels_defender_sees_their_own_chance_and_then_who_may_still_act(visit, battle):
    gm, ana, ben, _ = battle
    deal(gm, ["psychic_duel", *["force"] * 3], ["force"] * 4)
    ana.give("PsychicDuel", psyker="seer", opponent="witch")
    blue = visit(ben, phone=True).go("Battle")
    blue.tick("4")
    chances(blue, ["91.7% Seer is psyked out"], ["2.8% Witch is psyked out"])
    blue.region("Your moves").shows("is psyked out for the battle", "Your bid is open.")
    gm.give("Bid", side="blue", force=4, dice=[1, 6])
    expect(blue.find(".log .line.good")).to_have_text(re.compile("^Seer loses the duel"))

    gm.give("EditUnit", unit="witch", psyked_out=True)
    gm.give("EndTurn")
    gm.give("DealWarpCards", initiative="red", dice=[1, 1, 3, 4])
    blue.region("Army of Red").shows("Psyked out: can only react this turn")
    blue.region("Army of Blue").shows("Psyked out: may act this turn")
    expect(token(blue, "seer")).to_have_accessible_name(re.compile("can only react"))
    expect(token(blue, "seer").locator(".dazed")).to_have_count(1)
    expect(token(blue, "witch").locator(".dazed")).to_have_count(0)


def test_a_counter_and_its_bid_say_what_is_at_stake_for_each_side(visit, battle):
    gm, ana, ben, _ = battle
    deal(gm, ["force", "force"], ["reflection", "destroy_power"])
    ana.give("CastPower", psyker="seer", power="blast", target="witch")
    gm.give("Pass", side="blue", dice=[6])
    red, blue = visit(ana).go("Battle"), visit(ben, phone=True).go("Battle")
    blue.press("Reflection…")
    chances(blue, ["83.3% Strikes Seer"], [])
    ben.give("DestroyPower", psyker="witch")
    stake = "If Witch rolls higher, Seer loses Blast for the battle."
    blue.region("Your moves").shows(stake, "Your bid is secret until both are in")
    blue.press("Play it")
    blue.region("The phase").shows(stake, "Blue bid 0 in secret.")
    red.region("The phase").lacks("Blue bid")
    red.tick("2")
    red.region("Your moves").shows("The odds count theirs as 0.")
    chances(red, ["83.3% Seer keeps Blast"], ["16.7% Seer loses Blast"])
    expect(red.log.find(".line.bad")).to_have_text("Seer’s Blast is nullified.")
    expect(blue.find(".log .line.good")).to_have_text("Seer’s Blast is nullified.")


def test_the_tray_shows_a_sum_that_adds_up_and_fits(visit, table):
    gm = table[0]
    screen = visit(gm, phone=True).go("Dice")
    screen.page.set_viewport_size({"width": 320, "height": 640})
    tray = screen.find(".tray")
    height = tray.bounding_box()["height"]
    for expression, dice, read in [
        ("2d6+4", [6, 1], "6 | 1 | +4 | 11"),
        ("4d6kh3", [3, 1, 5, 1], "3 | 1 | 5 | 1, dropped | 9"),
        ("2d20kl1-1d4", [17, 9, 2], "17, dropped | 9 | − | 2 | 7"),
        ("(1d4+1)*10", [3], "( | 3 | +1)×10 | 40"),
        ("2d6ro1", [1, 4, 2], "1, rerolled | 4 | 2 | 6"),
        ("-1d6-2", [5], "− | 5 | −2 | -7"),
        ("12d6+10", [2] * 12, "2 | " * 12 + "+10 | 34"),
        ("40d6kh30+1d8", [2] * 40 + [7], "[60 on 30 of 40 dice] | + | 7 | 67"),
    ]:
        gm.give("RollDice", expression=expression, dice=dice, purpose="at great length " * 4)
        expect(tray.locator(".total")).to_have_text(read.split()[-1])
        assert tray.locator(".sum").evaluate(_READ) == read
        assert (tray.evaluate(_SPILLS), tray.bounding_box()["height"]) == (False, height), read
    expect(screen.log.find(".spurned")).not_to_have_count(0)
    expect(tray).not_to_contain_text("Secret")

    gm.give("RollDice", expression="1d6/2", dice=[5], secret=True)
    expect(tray.locator(".badge")).to_have_text(["Secret", "Rounded down"])
    gm.give("RevealRoll", roll=gm.get("/rolls")["rolls"][-1]["roll"])
    expect(tray.locator(".badge").first).to_have_text("Revealed")
    gm.give("RollDice", expression="6#4d6kh3", dice=[n for n in range(1, 7) for _ in range(4)])
    expect(tray.get_by_role("button")).to_have_text(["3", "6", "9", "12", "15", "18"])
    assert not tray.evaluate(_SPILLS)


def test_a_blow_on_ones_own_character_is_not_shown_as_good_news(visit, table):
    gm, ana, *_ = table
    gm.give("Attack", attacker="ogre", targets=["mira"], damage="1d6", dice=[15])
    expect(visit(ana).log.find(".line.bad")).to_contain_text("Ogre attacks Mira: a hit")
