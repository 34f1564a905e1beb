"""Every page, checked by axe-core and measured for fingers and eyes."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.console.inspection import inspect
from tests.console.reception import Reception
from tests.console.screen import deal
from tests.support.server import HOST_KEY


@pytest.fixture
def evening(battle):
    """Something on every page: a fight, a disputed roll, a bookmark and a cast to answer."""
    gm, ana, *_ = battle
    gm.give("RollInitiative", combatants=[{"character": "mira"}, {"character": "ogre"}])
    gm.give("AddBookmark", name="The gate")
    ana.give("RollDice", expression="4d6kh3+2")
    ana.give("OpenDispute", roll=ana.get("/rolls")["rolls"][-1]["roll"], reason="It was cocked")
    deal(gm, ["force", "reflection"], ["nullify", "force"])
    ana.give("CastPower", psyker="seer", power="blast", target="brute")
    return battle


DEVICES = {
    "a desktop by day": {},
    "a phone by night": {"phone": True, "color_scheme": "dark"},
}


@pytest.mark.parametrize("device", DEVICES.values(), ids=DEVICES)
def test_every_page_can_be_read_and_worked_by_everyone(visit, evening, device):
    screen = visit(evening[0], **device)
    screen.sheet("Mira").shows("20 / 20")
    tabs = [tab.inner_text() for tab in screen.find("nav button:visible").all()]
    assert {"Party", "Battle", "Timeline", "Record", "Seats"} <= set(tabs)
    for tab in tabs:
        inspect(screen.go(tab))
    for part in screen.go("Record").find(".segments button").all()[1:]:
        part.click()
        inspect(screen)

    screen.go("Seats").fill({"Name": "Zoë"})
    screen.press("Invite")
    screen.dialog("Invitation").shows("Zoë")
    inspect(screen)
    screen.press("Close")
    screen.go("Party").press("New character")
    inspect(screen)
    screen.fill({"Power points": "lots"})
    screen.role("dialog").find("summary").first.click()
    inspect(screen)
    screen.press("Close", "Commands")
    inspect(screen)
    screen.press("Close")
    screen.go("Dice" if "Dice" in tabs else "Party").find("button.thrown").click()
    screen.role("dialog").shows("Faces")
    inspect(screen)

    screen.press("Close", "Leave for the lobby")
    inspect(screen)
    screen.fill({"Host key": HOST_KEY})
    screen.press("Unlock")
    expect(screen.button("Start")).to_be_visible()
    inspect(screen)
    screen.page.goto(f"{screen.page.url}#session={evening[0].session}&token=stale")
    screen.shows(re.compile("no longer opens"))
    inspect(screen)


def test_the_notices_can_be_read_and_worked_by_everyone(visit, evening):
    gm, _, ben, _ = evening
    with closing(Reception(ben)) as reception:
        screen = visit(reception.link, phone=True).go("Battle")
        reception.lose()
        screen.role("alert").shows("Offline")
        screen.press("Play it")
        inspect(screen)
        gm.give("Undo")
        reception.regain()
        screen.shows("Not done", "1 new")
        inspect(screen)
        screen.role("status", "News").role("button").it.click()
        inspect(screen)
