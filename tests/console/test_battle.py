import re

import pytest
from playwright.sync_api import expect

from tests.console.ground import drag, places, token
from tests.console.screen import deal


def test_two_players_play_a_cast_and_each_sees_only_their_own_cards_and_moves(visit, battle):
    gm, ana, ben, _ = battle
    deal(gm, ["ultimate_force", "force"], ["nullify", "force"])
    red, blue = visit(ana).go("Battle"), visit(ben, phone=True).go("Battle")
    red.region("The phase").shows("Your move")
    blue.region("The phase").shows("Red to move")
    expect(blue.find(".steps [aria-current]")).to_have_text(["Act"])
    expect(blue.region("Hand of Red").role("img", "A card, face down").it).to_have_count(2)
    blue.lacks(re.compile("ultimate", re.IGNORECASE))
    for screen, member in ((red, ana), (blue, ben)):
        offered = screen.region("Your moves").role("button").it.all_inner_texts()
        legal = [move["label"] for move in member.state()["actions"]["moves"]]
        assert sorted(words.rstrip("… ") for words in offered) == sorted(legal)

    red.press("Seer casts Blast…")
    expect(red.find("circle.range")).to_have_attribute("r", "30")
    expect(red.find("circle.ring[r='15']")).to_have_count(2)
    red.region("Your moves").shows("50% Success")
    token(red, "brute").click()
    red.tick("Ultimate")
    red.region("Your moves").shows("100% Success")
    red.press("Play it")

    blue.region("The phase").shows("Your move", "Seer’s Blast on Brute")
    blue.tick("1")
    blue.region("Your moves").shows("16.7% Power fails", "83.3% Power gets through")
    blue.press("Play it")
    red.log.shows("to activate Blast")
    assert gm.state()["battle"]["sides"]["blue"]["hand"] == ["nullify"]


def test_a_card_that_can_be_played_is_picked_up_from_the_hand(visit, battle):
    gm, ana, ben, _ = battle
    deal(gm, ["force"], ["nullify"])
    ana.give("CastPower", psyker="seer", power="blast", target="brute")
    gm.give("Pass", side="blue", dice=[6])
    blue = visit(ben).go("Battle")
    blue.region("Hand of Blue").press(re.compile("^Nullify"))
    blue.region("Your moves").shows("50% Nullified", "50% Power gets through")
    blue.press("Play it")
    blue.region("Hand of Blue").shows("0 cards")
    assert gm.state()["battle"]["cast"] is None


def test_own_units_move_alone_or_in_groups_by_pointer_and_by_keyboard(visit, battle):
    _, ana, *_ = battle
    screen = visit(ana).go("Battle")
    moved = screen.log.find("li").filter(has_text=re.compile("moves?", re.IGNORECASE))

    def lands(count):
        expect(moved).to_have_count(count)
        expect(screen.find(".distance")).to_be_empty()
        return places(ana)

    token(screen, "seer").focus()
    screen.keys("ArrowDown", "Escape", "ArrowRight", "Shift+ArrowRight", "ArrowUp")
    expect(screen.find(".distance")).to_have_text("6.1 cm")
    screen.keys("Enter")
    assert lands(1)["seer"] == (26, 19)
    screen.keys("Tab", "Space", "ArrowLeft", "Enter")
    assert lands(2) == {"seer": (25, 19), "guard": (19, 35), "witch": (45, 20), "brute": (40, 35)}

    drag(screen, (45, 20), (50, 25))
    drag(screen, (32, 28), (33, 29))
    drag(screen, (19, 35), (23, 33))
    now = lands(3)
    assert (now["seer"], now["witch"]) == ((25, 19), (45, 20))
    assert now["guard"] == pytest.approx((23, 33), abs=0.3)

    drag(screen, (12, 12), (50, 40))
    drag(screen, (25, 19), (20, 19))
    now = lands(4)
    assert [*now["seer"], *now["guard"]] == pytest.approx([20, 19, 18, 33], abs=0.5)
    assert now["brute"] == (40, 35)


def test_the_gm_sets_up_a_battle_and_deploys_a_unit_many_times_over(visit, sqlite_server):
    gm = sqlite_server.new_session()
    ana = gm.invite("Ana")
    screen = visit(gm).go("Battle")
    screen.press("Set up a battle")
    screen.fill({"Side 1": "Red Hand", "Side 2": "blue"})
    screen.dialog("Set up battle").submit()
    screen.press("New power")
    screen.fill({"Name": "Blast", "Target number": 4, "Range (cm)": 30})
    screen.dialog("Define power").submit()

    army = screen.region("Army of Red Hand")
    army.press("Give it to a player…")
    screen.dialog("Who plays Red Hand?").submit()
    army.press("Deploy")
    form = screen.dialog("Deploy unit")
    form.fill({"Name": "Imp", "Copies": 12})
    form.tick("Blast")
    form.submit()
    expect(screen.find("[data-unit]")).to_have_count(12)
    army.shows("Played by Ana", "Imp 12")
    assert len(set(places(gm).values())) == 12

    screen.press("Deal the warp cards…")
    screen.dialog("Deal warp cards").shows("Side Red Hand has not finished deploying.")
    screen.dialog("Deal warp cards").submit()
    screen.region("The phase").shows("Turn 1")
    assert "hand" in ana.state()["battle"]["sides"]["Red Hand"]


def test_a_spectator_follows_the_game_with_nothing_to_press_and_no_cards_to_read(visit, battle):
    gm, ana, _, wim = battle
    screen = visit(wim).go("Battle")
    deal(gm, ["reflection"], ["nullify"])
    ana.give("RollDice", expression="d20", purpose="picking the lock", secret=True)
    screen.log.shows("was made in secret")
    expect(screen.role("img", "A card, face down").it).to_have_count(2)
    screen.lacks(re.compile("Reflection|Nullify|picking the lock"))
    expect(screen.find(".moves, .movable, .rack")).to_have_count(0)
    screen.go("Party").sheet("Mira").shows("20 / 20")
    expect(screen.button(re.compile("Commands|Undo|Attack|Spark"))).to_have_count(0)
