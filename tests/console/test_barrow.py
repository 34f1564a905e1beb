"""The example of a whole game is played in the console, which shows none of our words."""

import pytest

from tests.console.inspection import our_words
from tests.console.screen import playing

pytest.importorskip("rollbook_barrow", reason="NO EXAMPLE PACK: pip install ./examples/barrow")


def test_a_player_dares_attacks_falls_and_saves(visit, sqlite_server):
    gm = playing(sqlite_server, "barrow")
    ana = gm.invite("Ana")
    gm.give("CreateCharacter", character="ida", name="Ida", owner=ana.id)
    gm.give("CreateCharacter", character="wight", name="Wight", hp=30, attributes={"ac": 18})
    screen, phone = visit(gm), visit(ana, phone=True)
    screen.press("Start a fight")
    form = screen.dialog("Start a fight")
    form.shows("Start the fight")
    form.lacks("Roll initiative")
    screen.keys("Escape")
    order = [{"character": "ida"}, {"character": "wight"}]
    gm.give("RollInitiative", combatants=order, dice=[9, 1])
    mine = phone.sheet("Ida")
    mine.shows("Nerve 2", "Armour class 12")

    mine.press("Dare")
    form = phone.dialog("Ida: dare")
    form.choose("Attribute", "Wits")
    form.tick("Burn a candle")
    form.shows("80.2%")
    assert our_words(phone) == []
    form.submit()
    mine.shows("2 / 3")

    mine.press("Attack")
    form = phone.dialog("Ida: attack")
    form.choose("Target", "Wight")
    form.shows("Hit", "25%")
    assert our_words(phone) == []
    form.submit()

    screen.sheet("Ida").press("Damage")
    form = screen.role("dialog")
    form.fill({"Amount": 10})
    form.submit()
    mine.shows("Dying")
    mine.lacks("Attack")
    mine.press("Death save")
    form = phone.dialog("Ida: death save")
    form.shows("Stable", "40%")
    form.submit()
    screen.sheet("Wight").shows("To act")
    screen.log.shows("Ida rolls d20 to stay alive")

    for each in (screen, phone):
        each.press("Whole sheet of Ida")
        each.dialog("Ida").shows("Candlelight")
        assert our_words(each) == []
        each.keys("Escape")
        for tab, words in [("Timeline", "Line"), ("Record", "Ida"), ("Seats", "Barrow")]:
            each.go(tab).role("main").shows(words)
            assert our_words(each) == []
