"""An answer goes to the question that was on show, and nothing that was given is lost unsaid."""

import re

import pytest
from playwright.sync_api import expect

from tests.console.ground import drag, places
from tests.console.reception import Reception
from tests.console.screen import deal


@pytest.fixture
def phone(visit):
    """Opens a seat on a phone whose reception can be lost."""
    made = []

    def open_phone(member, tab, phone=True):
        made.append(reception := Reception(member))
        screen = visit(reception.link, phone=phone).go(tab)
        screen.reception, screen.post = reception, screen.role("list", "Your commands")
        return screen

    yield open_phone
    for each in made:
        each.close()


def go_offline(screen):
    screen.reception.lose()
    screen.role("alert").shows("Offline")


def come_back(screen):
    screen.reception.regain()
    screen.role("alert").lacks("Offline")
    screen.post.lacks(re.compile("Sending|Waiting"))


def tap_twice(screen, button):
    """The second tap comes 150 ms after the first has been answered, on whatever is then there."""
    button.click(trial=True)
    box = button.bounding_box()
    screen.page.evaluate(_TAP_TWICE, [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
    expect(screen.find("button.locked")).to_have_count(0)


# The pause starts with the socket's answer, as the lock does, so a slow machine cannot part them.
_TAP_TWICE = """([x, y]) => new Promise((done) => {
  const tap = () => document.elementFromPoint(x, y).closest("button").click();
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (frame) {
    const { command } = JSON.parse(frame);
    if (command) {
      WebSocket.prototype.send = send;
      const heard = ({ data }) => {
        if (!data.includes(command.id)) return;
        this.removeEventListener("message", heard);
        setTimeout(() => done(tap()), 150);
      };
      this.addEventListener("message", heard);
    }
    send.call(this, frame);
  };
  tap();
})"""


def given(member, kind):
    events = member.get("/events", limit=1000)["events"]
    return [it for it in events if it.get("type") == "CommandGiven" and it["data"]["type"] == kind]


def cast(member, **args):
    member.give("CastPower", **{"psyker": "seer", "power": "blast", "target": "brute"} | args)


def test_while_an_answer_waits_its_twins_are_locked_and_it_can_be_taken_back(phone, battle):
    gm, ana, ben, _ = battle
    deal(gm, ["ultimate_force", "force"], ["nullify", "force"])
    cast(ana, force="ultimate")
    blue = phone(ben, "Battle")
    go_offline(blue)
    blue.tick("1")
    blue.press("Play it")
    blue.post.shows("Waiting to send: Thwart: force 1")
    passing = blue.button(re.compile("^Pass"))
    expect(passing).to_be_disabled()
    blue.post.press("Take back")
    expect(passing).to_be_enabled()
    blue.tick("0")
    blue.press("Play it")
    passing.click(force=True)
    expect(blue.post.find("li")).to_have_count(1)
    come_back(blue)
    expect(blue.find(".steps [aria-current]")).to_have_text(["Counter"])
    assert (len(given(gm, "Thwart")), given(gm, "Pass")) == (1, [])
    assert gm.state()["battle"]["sides"]["blue"]["hand_size"] == 2


def test_a_thwart_of_a_cast_that_was_undone_spends_nothing_on_the_next(phone, battle):
    gm, ana, ben, _ = battle
    deal(gm, ["force"] * 3, ["force"] * 3)
    cast(ana)
    blue = phone(ben, "Battle")
    go_offline(blue)
    blue.tick("3")
    blue.press("Play it")
    gm.give("Undo")
    cast(ana, target="witch")
    come_back(blue)
    blue.post.shows("Not done: Thwart: force 3", "has passed")
    blue.region("The phase").shows("Your move", "Blast on Witch")
    expect(blue.field("0")).to_be_checked()
    assert gm.state()["battle"]["sides"]["blue"]["hand_size"] == 3


def test_a_pass_given_out_of_turn_does_not_answer_a_cast_that_was_never_shown(phone, battle):
    gm, ana, ben, _ = battle
    deal(gm, ["force"], ["force"])
    blue = phone(ben, "Battle")
    form = blue.open_command("Pass")
    form.choose("Side", "Blue")
    go_offline(blue)
    form.find("[type=submit]").click()
    form.press("Close")
    cast(ana)
    come_back(blue)
    blue.post.shows("Not done: Pass")
    assert gm.state()["battle"]["step"] == "thwart"


def test_two_taps_on_pass_leave_the_end_step(phone, battle):
    gm, ana, ben, _ = battle
    deal(gm, ["force"], ["force"])
    gm.give("EditUnit", unit="witch", powers=[])
    ana.give("Pass", side="red")
    blue = phone(ben, "Battle")
    tap_twice(blue, blue.button(re.compile("^Pass")))
    now = gm.state()["battle"]
    assert (now["step"], now["waiting_for"]) == ("end", ["red", "blue"])


def hit(gm, target):
    gm.give("Attack", attacker="ogre", target=target, damage=3, dice=[15])


def test_two_taps_take_one_hit(phone, table):
    gm, ana, *_ = table
    gm.give("CreateCharacter", character="mina", name="Mina", owner=ana.id, hp=9)
    hit(gm, "mira")
    hit(gm, "mina")
    screen = phone(ana, "Party")
    expect(screen.find(".chance")).to_have_count(4)
    tap_twice(screen, screen.button("Take the hit").first)
    assert [each["target"] for each in gm.state()["pending_attacks"]] == ["mina"]


def test_two_taps_end_one_turn(phone, table):
    gm = table[0]
    gm.give(
        "RollInitiative", combatants=[{"character": "mira"}, {"character": "ogre"}], dice=[9, 2]
    )
    screen = phone(gm, "Party")
    tap_twice(screen, screen.button("Next turn"))
    assert len(given(gm, "NextTurn")) == 1


def test_a_form_answers_the_question_that_it_was_opened_for(phone, table):
    gm, ana, *_ = table
    gm.give(
        "RollInitiative", combatants=[{"character": "mira"}, {"character": "ogre"}], dice=[9, 2]
    )
    screen = phone(ana, "Party")
    form = screen.open_command("Next turn")
    gm.give("NextRound")
    form.shows("What this answers has passed")
    form.find("[type=submit]").click()
    form.press("Close")
    screen.post.lacks("Sending")
    screen.press("End my turn")
    screen.role("list", "Turn order").find("[aria-current]:has-text('Ogre')").wait_for()
    assert (gm.state()["encounter"]["round"], len(given(gm, "NextTurn"))) == (2, 1)


def test_an_attack_that_ends_the_turn_is_not_played_in_a_later_one(phone, table):
    gm, ana, *_ = table
    gm.give(
        "RollInitiative", combatants=[{"character": "mira"}, {"character": "ogre"}], dice=[9, 2]
    )
    screen = phone(ana, "Party")

    def attack():
        screen.sheet("Mira").press("Attack")
        form = screen.role("dialog")
        form.tick("Ogre")
        form.tick("End the turn")
        return form

    form = attack()
    go_offline(screen)
    form.find("[type=submit]").click()
    form.press("Close")
    gm.give("NextRound")
    come_back(screen)
    screen.post.shows("Not done: Attack", "has passed")
    assert given(gm, "Attack") == []
    attack().submit()
    assert gm.state()["encounter"]["turn"] == "ogre"


def test_a_form_that_was_sent_offline_and_closed_is_not_refused_in_silence(phone, table):
    gm, ana, ben, _ = table
    screen = phone(ana, "Dice")
    screen.press("Note")
    form = screen.role("dialog")
    form.find("textarea").fill("Meet me at the well")
    form.tick("Ben")
    go_offline(screen)
    form.find("[type=submit]").click()
    form.shows("You are offline")
    form.press("Close")
    screen.post.shows("Waiting to send", "Meet me at the well")
    gm.request("DELETE", f"/members/{ben.id}")
    come_back(screen)
    screen.post.shows("Not done", "Meet me at the well")
    screen.page.reload()
    screen.post.shows("Not done", "Meet me at the well")
    screen.post.press("Edit…")
    expect(form.find("textarea")).to_have_value("Meet me at the well")
    form.find("[type=submit]").click(force=True)
    screen.page.reload()
    screen.log.shows("Ben")
    assert given(gm, "AddNote") == []


def test_a_form_that_is_closed_while_it_waits_for_its_preview_says_so(phone, table):
    screen = phone(table[1], "Party")
    screen.page.route("**/preview", lambda route: None)
    screen.sheet("Mira").press(re.compile("^Spark"))
    screen.role("dialog").find("[type=submit]").click()
    screen.role("dialog").press("Close")
    screen.post.shows("Not done: Cast spell", "closed while it was being checked")


def test_every_drag_that_is_made_offline_is_shown_and_sent(phone, battle):
    ana = battle[1]
    screen = phone(ana, "Battle", phone=False)
    go_offline(screen)
    for start, end in [((20, 20), (26, 20)), ((20, 35), (24, 32)), ((26, 20), (30, 24))]:
        drag(screen, start, end)
    expect(screen.post.find("li")).to_have_count(3)
    come_back(screen)
    now = places(ana)
    assert [*now["seer"], *now["guard"]] == pytest.approx([30, 24, 24, 32], abs=0.6)


def test_what_was_queued_before_a_reload_is_sent_once_and_in_order(phone, table):
    ana = table[1]
    screen = phone(ana, "Dice")
    screen.reception.fade()
    screen.press("Roll a d6", "Roll a d8")
    screen.post.shows("d6", "d8")
    screen.page.reload()
    screen.log.shows("d8")
    expect(screen.post.it).to_be_empty()
    screen.page.reload()
    screen.press("Roll a d4")
    screen.log.shows("d4")
    assert [roll["sides"] for roll in ana.get("/rolls")["rolls"]] == [[6], [8], [4]]


def test_what_was_queued_long_ago_is_sent_only_when_asked(phone, table):
    ana = table[1]
    screen = phone(ana, "Dice")
    go_offline(screen)
    screen.press("Roll a d6", "Roll a d8")
    screen.page.goto("about:blank")
    screen.reception.regain()
    screen.page.clock.set_fixed_time(screen.page.evaluate("Date.now()") / 1000 + 3600)
    screen.page.goto(screen.reception.link)
    screen.post.shows("Never answered")
    screen.post.button("Drop it").first.click()
    screen.post.press("Send it")
    screen.log.shows("d8")
    assert [roll["sides"] for roll in ana.get("/rolls")["rolls"]] == [[8]]


def test_a_silent_drop_is_shown_before_the_socket_is_given_up(phone, table):
    screen = phone(table[1], "Dice")
    screen.reception.fade()
    screen.press("Roll a d6")
    screen.post.shows("d6")
    screen.role("alert").shows("The server is not answering")
    assert len(screen.reception.sockets) == 1
