import re

from playwright.sync_api import expect

from tests.support.server import HOST_KEY


def deploy(screen, side, name):
    screen.region(f"Army of {side}").press("Deploy")
    form = screen.dialog("Deploy unit")
    form.fill({"Name": name})
    form.submit()
    screen.press(re.compile("^Finish deploying"))


def test_two_friends_play_a_battle_from_the_lobby_on_their_phones(visit, sqlite_server):
    ana = visit(f"{sqlite_server.url}/#host={HOST_KEY}", phone=True)
    ana.fill({"Your name": "Ana", "Your friend’s name": "Ben"})
    ana.press("Lay the table for two")
    link = ana.dialog("Invitation").find(".ticket code").inner_text()
    ana.keys("Escape")
    ana.shows("Ben has not opened the invitation yet")

    ana.page.goto(link)
    ana.shows("This invitation is for Ben")
    ana.press("Back to my seat")
    ben = visit(link, phone=True)
    ben.press("Set up a battle")
    ana.lacks("has not opened")
    form = ben.dialog("Set up battle")
    for field, side in zip(form.find("input:visible").all(), ["Orks", "Eldar"], strict=True):
        field.fill(side)
    form.submit()
    ana.press("New power")
    form = ana.dialog("Define power")
    form.fill({"Name": "Blast", "Target number": 4, "Range (cm)": 90})
    form.submit()
    deploy(ana, "Eldar", "Seer")
    deploy(ben, "Orks", "Brute")

    ben.press(re.compile("^Deal the warp cards"))
    for screen, own, other in ((ana, "Eldar", "Orks"), (ben, "Orks", "Eldar")):
        hidden = screen.region(f"Hand of {other}").role("img", "A card, face down").it
        expect(hidden.first).to_be_attached()
        expect(screen.region(f"Hand of {own}").role("img", "A card, face down").it).to_have_count(0)

    ana.press("Undo")
    ana.dialog("Undo").button("Ask Ben to agree").wait_for()
    ana.dialog("Undo").submit()
    ben.press("Look at it…")
    ben.dialog("Ana proposes").shows("What would change")
    ben.press("Agree")
    ana.region("The phase").shows("Before the first turn")

    ana.press("End the battle…")
    ana.dialog("End battle").submit()
    ben.shows("No battle is under way")

    # The invitation is used up, but still leads its own browser to the seat.
    ben.page.goto(link)
    ben.go("Seats").region("At the table").shows("Ben You")
    ana.page.goto(link)
    ana.shows("This link no longer opens a seat")
