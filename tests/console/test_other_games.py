"""A table of another pack's game shows that game, and none of our words."""

import pytest
from playwright.sync_api import expect

from tests.console.inspection import our_words
from tests.console.screen import playing
from tests.support.packs import install, launcher
from tests.support.server import Server
from tests.support.wilds import WILDS


@pytest.fixture(scope="module")
def host(chromium, tmp_path_factory):
    folder = install(tmp_path_factory.mktemp("games"), "wilds", WILDS)
    with Server("", folder, launcher=launcher(folder)) as server:
        yield server
        assert "Traceback" not in server.log, server.log


def test_a_game_takes_over_the_sheets_the_forms_and_the_fight(visit, host):
    gm = playing(host, "magic")
    screen = visit(gm)
    gm.give("EnablePack", pack="wilds")
    screen.press("New character")
    form = screen.dialog("Create character")
    form.fill({"Name": "Ida", "Hit points": "9", "Brawn": "14", "Wits": "-1"})
    assert our_words(screen) == []
    form.submit()
    screen.sheet("Ida").shows("Brawn 14 (+2)", "Wits -1", "Guard 12")

    gm.give("DefineTemplate", template="wolf", name="Wolf", skills={"Track": 2})
    gm.give("Spawn", template="wolf")
    gm.give("RollInitiative", combatants=[{"character": "ida"}, {"character": "wolf"}])
    gm.give("ApplyDamage", target="ida", amount=9)
    screen.sheet("Ida").shows("Dying", "Cling on")
    screen.region("Templates").shows("Brawn + 1d8 hit points")
    assert our_words(screen) == []

    screen.press("Whole sheet of Ida")
    for opener in ("Level up", "Set a condition"):
        screen.dialog("Ida").press(opener)
        expect(screen.find("dialog form.command")).to_be_visible()
        assert our_words(screen) == []
        screen.keys("Escape")
    screen.keys("Escape")
    screen.press("Define an item")
    for part in ("Damage", "Condition"):
        screen.dialog("Define an item").tick(part)
    assert our_words(screen) == []
    screen.keys("Escape")
    for opener in ("Import a roster", "Library", "Commands"):
        screen.button(opener).first.click()
        expect(screen.find("dialog[open]")).to_be_visible()
        assert our_words(screen) == []
        expect(screen.button("Roll check")).to_have_count(0)
        screen.keys("Escape")
    screen.go("Seats").region("Rules").shows("Wilds")
    assert our_words(screen) == []
