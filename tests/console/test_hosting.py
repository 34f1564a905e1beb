import re
from urllib.parse import parse_qsl

import segno
from playwright.sync_api import expect

from tests.console.screen import deal
from tests.support.server import HOST_KEY, Member, Server, ok, until


def seat_behind(link, server):
    return Member(server, member=None, **dict(parse_qsl(link.split("#")[1])))


def dark_squares(path):
    runs = [map(int, run) for run in re.findall(r"M(\d+) (\d+)h(\d+)", path)]
    return {(x + step, y) for x, y, length in runs for step in range(length)}


def test_a_new_gm_goes_from_the_printed_link_to_a_roll_and_a_player_at_the_table(visit, tmp_path):
    with Server("", tmp_path, host_key="") as server:
        host = visit(until(lambda: re.search(r"http\S+#host=\S+", server.log))[0])
        host.fill({"Name of the session": "Friday"})
        host.press("Start", "Roll a d20")
        host.log.shows("GM rolls")
        assert "#" not in host.page.url

        host.press("Invite your players")
        host.region("House rules").shows("opposition and careYes")
        host.fill({"Name": "Ana"})
        host.press("Invite")
        invitation = host.dialog("Invitation")
        invitation.shows("A phone cannot reach this address")
        link = invitation.find(".ticket code").inner_text()
        matrix = segno.make_qr(link, error="m").matrix
        assert dark_squares(invitation.find(".qr path").get_attribute("d")) == {
            (x, y) for y, row in enumerate(matrix) for x, dark in enumerate(row) if dark
        }

        [roll] = seat_behind(link, server).get("/rolls")["rolls"]
        phone = visit(link, phone=True).go("Dice")
        phone.role("banner").shows("Friday", "Ana · Player")
        expect(phone.find(".total")).to_have_text(str(roll["total"]))


def test_the_host_lists_imports_and_reopens_sessions(visit, sqlite_server):
    gm = sqlite_server.new_session("The Salt Road")
    gm.give("CreateCharacter", character="mira", name="Mira", hp=9)
    host = visit(f"{sqlite_server.url}/#host=wrong")
    host.shows("That is not this server’s host key.")
    host.fill({"Host key": HOST_KEY})
    host.press("Unlock")
    host.region("Sessions on this server").role("listitem", "The Salt Road").press("Open as GM")
    host.sheet("Mira").shows("9 / 9")

    host.press("Leave for the lobby")
    host.drop("notes.txt", b"not an export")
    expect(host.role("alert").it).to_be_visible()
    host.drop("export.jsonl", gm.export())
    host.sheet("Mira").shows("9 / 9")
    listed = ok(sqlite_server.as_host("GET", "/sessions"))["sessions"]
    assert [each["name"] for each in listed].count("The Salt Road") == 2


def test_a_gm_with_a_key_renames_archives_and_erases_a_session_of_their_own(visit, tmp_path):
    with Server("", tmp_path) as server:
        server.new_session("The host’s own")
        host = visit(f"{server.url}/#host={HOST_KEY}")
        host.fill({"Whose key": "Gus"})
        host.press("Make a key")
        gus = visit(host.dialog("A key for Gus").find("code").inner_text())
        host.press("Close")
        gus.region("Gus’s sessions").shows("0 of the 50")
        gus.lacks("The host’s own")
        gus.lacks("Make a key")
        gus.press("Start", "Invite your players")
        gus.fill({"Name": "Ana"})
        gus.press("Invite")
        ana = visit(gus.dialog("Invitation").find(".ticket code").inner_text(), phone=True)
        gus.press("Close", "Rename the session")
        gus.dialog("Rename the session").fill({"Name": "Salt"})
        gus.dialog("Rename the session").submit()
        gus.role("listitem", "Ana").press("Rename")
        gus.dialog("Rename Ana").fill({"Name": "Anna"})
        gus.dialog("Rename Ana").submit()
        ana.role("banner").shows("Salt", "Anna · Player")

        gus.press("Leave for the lobby", "More…", "The GM’s link is lost…", "End them and open")
        gus.log.shows("older ones no longer work")
        gus.press("Leave for the lobby", "More…", "Archive")
        gus.find("summary").filter(has_text="Archive (1)").click()
        gus.press("More…", "Erase…")
        assert "Anna" in gus.saved_by("Save its export").read_text()
        gus.press("Erase for good")
        gus.region("Gus’s sessions").shows("0 of the 50")
        gus.lacks("Your seats")
        ana.shows("This session is gone")
        ana.page.reload()
        ana.press("Forget this seat")
        ana.shows("Come to play?")
        ana.lacks("Salt")

        host.region("Keys").press("Revoke")
        host.dialog("Revoke Gus’s key").press("Revoke")
        host.region("Keys").lacks("Gus")
        gus.page.reload()
        gus.shows("it has been revoked")


def test_fresh_codes_and_revoking_turn_the_old_links_away(visit, table):
    gm, ana, ben, wim = table
    screen, anas = visit(gm).go("Seats"), visit(ana)
    anas.sheet("Mira").shows("Played by Ana")
    screen.role("listitem", "Wim").press("Revoke")
    screen.dialog("Revoke Wim’s seat").press("Revoke")
    screen.region("At the table").lacks("Wim")

    screen.press("Fresh codes for next week", "Make the codes")
    codes = screen.dialog("Codes for the next session")
    expect(codes.find(".qr")).to_have_count(2)
    fresh = [seat_behind(link, gm.server) for link in codes.find(".ticket code").all_inner_texts()]
    assert [each.get("")["you"]["id"] for each in fresh] == [ana.id, ben.id]
    assert [each.request("GET", "").status_code for each in (ana, ben, wim)] == [401] * 3
    anas.shows("This link no longer opens a seat")

    screen.page.emulate_media(media="print")
    expect(screen.find(".shell")).to_be_hidden()
    expect(codes.find(".qr").last).to_be_visible()


def test_a_gm_in_a_players_seat_does_not_see_the_other_sides_cards(visit, battle):
    gm, _, ben, _ = battle
    deal(gm, ["reflection"], ["nullify"])
    screen = visit(gm).go("Seats")
    screen.role("listitem", "Ben").press("Take this seat")
    screen.press("Take the seat")
    screen.role("banner").shows("Ben · Player")
    screen.go("Battle").region("Hand of Blue").shows("Nullify")
    screen.log.shows("Side Blue is dealt Nullify")
    screen.lacks("Reflection")
    assert ben.get("")["you"]["side"] == "blue"

    screen.press("Back to the GM’s seat")
    screen.region("Hand of Red").shows("Reflection")


def test_the_lobby_tells_the_host_when_the_server_last_backed_itself_up(visit, tmp_path):
    with Server("", tmp_path) as server:
        visit(f"{server.url}/#host={HOST_KEY}").region("Backups").shows("No backup yet")
        server.new_session()
        server.stop()
        server.start()
        file = ok(server.as_host("GET", "/backups"))["latest_file"]
        visit(f"{server.url}/#host={HOST_KEY}").region("Backups").shows("Last backed up", file)
