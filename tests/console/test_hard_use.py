import json
import re

import pytest
from playwright.sync_api import expect

from tests.console.screen import deal
from tests.support.server import Server

MARKUP = '<img src=x onerror="alert(1)"><b>&amp;'
TABS = ["Party", "Battle", "Dice", "Timeline", "Record", "Seats"]


def test_it_shows_when_it_is_offline_and_sends_what_waited_once_the_server_is_back(visit, tmp_path):
    with Server("", tmp_path) as server:
        gm = server.new_session()
        gm.give("CreateCharacter", character="mira", name="Mira", hp=9)
        screen = visit(gm)
        screen.log.shows("begins")
        server.kill()
        screen.role("alert").shows("Offline")
        screen.go("Timeline").press("Roll a d8", "Undo")
        undo = screen.dialog("Undo")
        undo.shows("did not answer")
        expect(undo.button("Undo")).to_be_disabled()
        undo.press("Close")
        server.start()
        gm.give("AddNote", text="Back again")
        screen.log.shows("Back again", "GM rolls")
        screen.region("The table as it was").shows("Mira")
        expect(screen.role("alert").it).to_have_text([""])
        assert [roll["sides"] for roll in gm.get("/rolls")["rolls"]] == [[8]]


def test_a_changed_key_and_a_changed_log_are_announced(visit, table):
    ana = table[1]
    url, other = ana.server.url, "0" * 64
    remembered = {
        f"rollbook key {url}": other,
        f"rollbook head {url} {ana.session}": json.dumps({"seq": 3, "hash": other}),
    }
    stored = [{"name": name, "value": value} for name, value in remembered.items()]
    screen = visit(ana, storage_state={"origins": [{"origin": url, "localStorage": stored}]})
    screen.role("alert").shows("a different key", "not the one that you were shown", f"3:{other}")
    screen.role("alert").role("link", "line 3").shows("line 3")
    screen.press("Roll a d6")
    screen.shows("key has changed")
    screen.press("Accept the new key", "I have noted it", "Roll a d4")
    screen.log.shows("Ana rolls")
    assert [roll["sides"] for roll in ana.get("/rolls")["rolls"]] == [[4]]


def test_users_text_stays_text_and_within_a_phones_width_on_every_page(visit, sqlite_server):
    name = f"{MARKUP}{'W' * 40}"
    gm = sqlite_server.new_session(name)
    ana = gm.invite(name, side="red")
    gm.give("DefineSpell", spell="constructor", name=name, cost=1, effect={"condition": name})
    sheet = {"spells": {"constructor": 50}, "attacks": {name: {"damage": 1}}, "power_points": 5}
    gm.give("CreateCharacter", character="constructor", name=name, owner=ana.id, hp=5, **sheet)
    gm.give("SetUpBattle", sides=["red", "constructor"])
    gm.give("DefinePower", power="blast", name=name, target_number=4, range_cm=30)
    gm.give("DeployUnit", unit="seer", side="red", name=name, x=0, y=0, powers=["blast"])
    deal(gm, ["force"] * 6, ["nullify"] * 6)
    gm.give("AddBookmark", name=name)
    ana.give("RollDice", expression="20d6", purpose=name)
    ana.give("OpenDispute", roll=2, reason=name)
    screen = visit(gm, phone=True)

    def holds(part):
        expect(part.filter(visible=True).last).to_contain_text(name)
        assert screen.find("img:not([src='/console/icon.svg'])").count() == 0
        spare = "(each) => each.scrollWidth - each.clientWidth"
        assert [each.evaluate(spare) for each in screen.find("dialog").all()] in ([], [0])
        assert screen.page.evaluate("document.documentElement.scrollWidth") == 390

    for tab in TABS:
        holds(screen.go(tab).find("main, aside"))
        expect(screen.find("nav [aria-current]")).to_have_text([tab])
    screen.go("Record").press("Disputes")
    holds(screen.find("main"))
    screen.press("Case of roll 2")
    holds(screen.find("dialog"))
    screen.keys("Escape")
    screen.press("Leave for the lobby")
    holds(screen.find("main"))


def test_the_theme_follows_the_device_until_one_is_chosen(visit, sqlite_server):
    screen = visit(sqlite_server.url, color_scheme="dark")
    dark, light = "rgb(23, 18, 14)", "rgb(239, 228, 205)"
    expect(screen.it).to_have_css("background-color", dark)
    screen.press("Switch to light")
    screen.page.reload()
    expect(screen.it).to_have_css("background-color", light)


def test_the_policy_stops_markup_and_inline_script_and_these_tests_would_notice(
    visit, sqlite_server
):
    screen = visit(sqlite_server.url)
    screen.shows("Come to play?")
    attempts = [
        "document.body.innerHTML = '<b>'",
        "document.body.setAttribute('style', 'color: red')",
        "setTimeout(() => { throw new Error('a fault of the page') })",
    ]
    for attempt, event, words in zip(
        attempts,
        ["console", "console", "pageerror"],
        ["CSP violation: require-trusted-types-for", "CSP violation: style-src", "a fault of"],
        strict=True,
    ):
        with screen.page.expect_event(event, lambda heard, words=words: words in str(heard)):
            screen.page.evaluate(f"() => {{ try {{ {attempt} }} catch {{}} }}")
        assert any(words in fault for fault in screen.faults)
    screen.shows("Come to play?")
    screen.faults.clear()


@pytest.mark.parametrize("path", ["/", "/console/main.js", "/client/index.js"])
def test_every_file_comes_with_the_policy_and_is_not_sent_twice(sqlite_server, path):
    first = sqlite_server.http.get(path)
    policy = first.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert not re.search(r"unsafe|\*|http", policy)
    again = sqlite_server.http.get(path, headers={"If-None-Match": first.headers["etag"]})
    assert (again.status_code, again.content) == (304, b"")
