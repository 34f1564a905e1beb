"""Every page, checked by axe-core and measured for fingers and eyes."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.console.reception import Reception
from tests.console.screen import deal
from tests.support.server import HOST_KEY

_VIOLATIONS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html}`));
}"""
# A link or a roll inside a sentence, and a mark on the timeline, are as large as their line.
_TOO_SMALL = """(touch) => {
  const top = [...document.querySelectorAll("dialog")].at(-1) ?? document.body;
  const shown = (selector) =>
    [...top.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const written = (each) => [...each.childNodes].some((node) => node.data?.trim());
  const controls = "button:not(.link, .roll, .pin, .span), select, summary, .tick, .chip";
  const small = (each) => {
    const { width, height } = each.getBoundingClientRect();
    return height < 43.5 || (each.matches(".icon-only") && width < 43.5);
  };
  const fine = (each) => written(each) && parseFloat(getComputedStyle(each).fontSize) < 12;
  const wide = document.documentElement.scrollWidth > document.documentElement.clientWidth;
  return [
    ...shown(":not(svg *)").filter(fine).map((each) => `small text: ${each.outerHTML}`),
    ...(touch ? shown(controls) : []).filter(small).map((each) => `small: ${each.outerHTML}`),
    ...(wide ? ["the page scrolls sideways"] : []),
  ];
}"""


@pytest.fixture
def inspect(pytestconfig):
    file = pytestconfig.rootpath / "node_modules/axe-core/axe.min.js"
    if not file.exists():
        pytest.skip("NO NODE: install Node 20 or later, and run `npm install`")
    found = {}

    def look(screen, name):
        page = screen.page
        screen.lacks("Fetching…")
        if not page.evaluate("'axe' in window"):
            page.evaluate(file.read_text())
        touch = page.evaluate("matchMedia('(pointer: coarse)').matches")
        found[name] = page.evaluate(_VIOLATIONS) + page.evaluate(_TOO_SMALL, touch)

    look.faults = lambda: [f"{name}: {fault}" for name in found for fault in found[name]]
    return look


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
def test_every_page_can_be_read_and_worked_by_everyone(visit, evening, inspect, device):
    screen = visit(evening[0], **device)
    screen.sheet("Mira").shows("20 / 20")
    tabs = [tab.inner_text() for tab in screen.find("nav button:visible").all()]
    assert {"Party", "Battle", "Timeline", "Record", "Seats"} <= set(tabs)
    for tab in tabs:
        inspect(screen.go(tab), tab)
    for part in screen.go("Record").find(".segments button").all()[1:]:
        part.click()
        inspect(screen, part.inner_text())

    screen.go("Party").press("New character")
    inspect(screen, "a form")
    screen.press("Close", "Commands")
    inspect(screen, "the commands")
    screen.press("Close")
    screen.go("Dice" if "Dice" in tabs else "Party").find("button.thrown").click()
    screen.role("dialog").shows("Faces")
    inspect(screen, "a roll's case")

    screen.press("Close", "Leave for the lobby")
    inspect(screen, "the lobby")
    screen.fill({"Host key": HOST_KEY})
    screen.press("Unlock")
    expect(screen.button("Start")).to_be_visible()
    inspect(screen, "the host's desk")
    screen.page.goto(f"{screen.page.url}#session={evening[0].session}&token=stale")
    screen.shows(re.compile("no longer opens"))
    inspect(screen, "the doorway")
    assert not inspect.faults(), "\n".join(inspect.faults())


def test_the_notices_can_be_read_and_worked_by_everyone(visit, evening, inspect):
    gm, _, ben, _ = evening
    with closing(Reception(ben)) as reception:
        screen = visit(reception.link, phone=True).go("Battle")
        reception.lose()
        screen.role("alert").shows("Offline")
        screen.press("Play it")
        inspect(screen, "an answer that waits")
        gm.give("Undo")
        reception.regain()
        screen.shows("Not done", "1 new")
        inspect(screen, "a refusal, and unread news")
        screen.role("status", "News").role("button").it.click()
        inspect(screen, "the news")
    assert not inspect.faults(), "\n".join(inspect.faults())
