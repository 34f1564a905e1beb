import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.console.inspection import inspect
from tests.console.screen import Part, link_for, playing
from tests.support.packs import install, launcher
from tests.support.server import Server, rollbook

LOOT = Path(__file__).with_name("loot.py").read_text("utf-8")
CURSED = """from rollbook_domain.pack import Pack
PACK = Pack("cursed", api=1, requires=["characters"], modules=[])"""
MARKUP = "<b>lamp</b>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs")
    install(folder, "loot", LOOT)
    return install(folder, "cursed", CURSED, console="export default {}")


@pytest.fixture(scope="module")
def packed(chromium, folder):
    with Server("", folder, launcher=launcher(folder)) as server:
        yield server
        assert "Traceback" not in server.log, server.log


def party(server, *packs):
    """The GM, and Ana, who plays Mira."""
    gm = playing(server, *packs)
    ana = gm.invite("Ana")
    gm.give("CreateCharacter", character="pc1", name="Mira", owner=ana.id, hp=9)
    return gm, ana


def test_a_pack_with_no_module_gets_a_plain_page_forms_and_moves(visit, packed):
    gm, ana = party(packed, "characters")
    gm.give("CreateCharacter", character="view", name="Ogre", hp=30)
    screen, phone = visit(gm), visit(ana, phone=True)
    before = gm.seq
    gm.give("EnablePack", pack="loot")
    screen.go("Loot").region("Bags").shows("Nothing yet")
    screen.press("Hand out")
    form = screen.dialog("Hand out")
    form.choose("Character", "Mira")
    form.choose("Lender", "Ogre")
    form.fill({"Item": MARKUP})
    form.submit()

    phone.sheet("Mira").press("Search room")
    phone.dialog("Mira: search room").shows("25% Lucky", "75% Fruitless")
    phone.dialog("Mira: search room").submit()
    phone.sheet("Ogre").lacks("Search room")
    expect(phone.button("Loot")).to_have_attribute("aria-description", re.compile("awaits"))
    bag = phone.go("Loot").region("Bags").role("group", "Mira")
    expect(bag.find("dt")).to_have_text(["Gold coins", "Items", "Cursed", "Owed to"])
    expect(bag.find("dd")).to_have_text(["5", f"{MARKUP}, rope", "No", "Ogre"])
    expect(phone.button("Hand out")).to_have_count(0)
    inspect(phone)
    phone.press("Spend some…")
    phone.choose("Coins", "2")
    phone.dialog("Spend some").submit()
    phone.press("Spend it all")
    expect(bag.find("dd").first).to_have_text("0")

    screen.press("Undo")
    screen.dialog("Undo").shows("Bags · Mira · Gold coins 0 → 3")
    screen.keys("Escape")
    past = screen.go("Timeline").region("The table as it was")
    past.role("region", "Bags").shows("Gold coins")
    screen.scrub(before)
    past.lacks("Bags")
    screen.lacks(re.compile(r"loot\.(Hand|Search|Spend|bags)"))


THROWS = "() => { throw new Error('a curse') }"


@pytest.mark.parametrize(
    ("module", "reason"),
    [
        ("export default {", "Unexpected end of input"),
        ("export default { tab: [] }", "“tab” is not one of"),
        ("export default { styles: ['lost.css'] }", "lost.css could not be fetched"),
        (f"export default {{ sections: {{ sheet: {THROWS} }} }}", "a curse"),
        (
            f"export default {{ tabs: [{{ name: 'Hex', page: () => ({{ view: {THROWS} }}) }}] }}",
            "a curse",
        ),
    ],
    ids=["syntax", "shape", "styles", "section", "page"],
)
def test_a_module_that_fails_is_named_and_gives_way_to_the_plain_page(
    visit, packed, folder, module, reason
):
    (folder / "pack_cursed/console/index.js").write_text(module, "utf-8")
    screen = visit(party(packed, "cursed")[0])
    screen.sheet("Mira").shows("9 / 9")
    screen.role("navigation").press(re.compile("Hex|Cursed"))
    screen.role("alert").shows("The console’s part for Cursed has failed", reason)
    expect(screen.find("nav [aria-current]")).to_have_text("Cursed")
    screen.press("Dismiss", "Roll a d6")
    screen.log.shows("GM rolls")
    screen.excuse("pack cursed has failed", "lost.css")


def test_a_form_layout_that_throws_gives_way_to_the_plain_form(visit, packed, folder):
    module = f"export default {{ forms: {{ Heal: {{ when: {{ hp: {THROWS} }} }} }} }}"
    (folder / "pack_cursed/console/index.js").write_text(module, "utf-8")
    screen = visit(party(packed, "cursed")[0])
    screen.sheet("Mira").press("Heal")
    screen.shows("The console’s part for Cursed has failed")
    screen.keys("Escape")
    screen.sheet("Mira").press("Heal")
    expect(screen.field("Hit points")).to_be_visible()
    screen.excuse("pack cursed has failed")


def test_packs_that_require_a_failed_one_go_plain_with_it(visit, packed):
    start = '"/console/packs/characters/index.js"() {'
    script = packed.http.get("/console/linked.js").text.replace(start, f"{start} throw 'a curse';")
    screen = visit("about:blank")
    screen.page.route(
        "**/linked.js", lambda route: route.fulfill(content_type="text/javascript", body=script)
    )
    screen.page.goto(link_for(party(packed, "d20", "sanity")[0]))
    screen.region("Characters").shows("Mira")
    screen.go("Sanity").region("Minds").shows("Nothing yet")
    screen.go("Checks and combat").press("Roll initiative")
    screen.excuse("pack characters has failed")


def test_sanity_is_played_undone_corrected_and_exported(visit, packed):
    gm, ana = party(packed, "sanity")
    screen, phone = visit(gm), visit(ana, phone=True)
    mine, theirs = phone.sheet("Mira"), screen.sheet("Mira")
    for command, values in [("Set sanity", {"Sanity": 40}), ("Haunt", {"Haunting": "The bells"})]:
        theirs.press(command)
        screen.fill(values)
        screen.dialog(f"Mira: {command.lower()}").submit()
    theirs.shows("40 / 40", "The bells")
    mine.shows("Sanity", "40 / 40")
    phone.lacks(re.compile("The bells|Lose sanity|Haunt"))
    phone.has_tabs("Party", "Dice", "Timeline", "Record", "Seats")

    mine.press("Face horror")
    form = phone.dialog("Mira: face horror")
    expect(form.find(".odds li.good")).to_have_text("40% Steady")
    form.fill({"Sanity at stake": 3})
    form.press("Face it")
    screen.log.shows("Mira faces the horror")
    screen.press("Undo")
    screen.dialog("Undo").submit()

    theirs.press("Lose sanity")
    screen.fill({"Amount": 7})
    screen.dialog("Mira: lose sanity").submit()
    mine.shows("33 / 40")
    loss = Part(screen.log.role("listitem").it.filter(has_text="Mira loses 7 sanity"))
    loss.press(re.compile("More about"))
    screen.press("Correct “Lose sanity”…")
    screen.fill({"Amount": 40})
    correction = screen.dialog(re.compile("Correct line"))
    correction.shows("Minds · Mira · Sanity 33 → 0")
    correction.submit()
    mine.shows("0 / 40", "The bells")
    mine.press(re.compile("^Sanity"))
    phone.dialog("Mira: history of Sanity").shows("33 → 0", "Set sanity")
    screen.go("Timeline").choose("Follow", "Mira")
    screen.role("group", "Milestones").button("Mira loses 40 sanity, and has 0 left.").wait_for()
    expect(screen.find(".legend .of-pack")).to_have_text(["Sanity 0", "Sanity most 40"])

    screen.go("Seats").press("Change…")
    screen.field("Wounds shake").uncheck()
    screen.dialog("House rules").submit()
    assert gm.state()["options"]["sanity.wounds_shake"] is False
    export = screen.go("Record").saved_by("Save my export")
    assert b"sanity.SanityLost" in export.read_bytes()
    assert rollbook("verify", export).returncode == 0


def test_a_table_whose_pack_is_missing_says_so_exports_and_keeps_the_seat(visit, tmp_path):
    packs, away = install(tmp_path / "packs", "loot", LOOT), tmp_path / "away"
    with Server("", tmp_path, launcher=launcher(packs)) as server:
        gm, ana = party(server, "loot")
        screen = visit(gm)
        screen.sheet("Mira").shows("9 / 9")
        server.kill()
        packs.rename(away)
        server.start()

        screen.shows("This table needs rules that the server lacks", "loot")
        assert b"Mira" in screen.saved_by("Save my export").read_bytes()
        newcomer = visit(ana, phone=True)
        newcomer.shows("Your seat is kept")
        newcomer.press("Go to the lobby")
        expect(newcomer.region("Your seats").role("listitem").it).to_have_count(1)
        other = visit(server.new_session()).go("Seats")
        other.region("Rules").lacks("Loot")

        server.kill()
        away.rename(packs)
        server.start()
        screen.press("Try again")
        screen.sheet("Mira").shows("9 / 9")
        newcomer.press(re.compile("^Sit down"), "Leave for the lobby")
        expect(newcomer.region("Your seats").find("small")).to_have_text(["Ana · Player"])
        other.role("listitem", "Loot").press("Enable…")
        other.press("Enable", "Loot")


def test_the_manual_shows_the_example_as_it_is(pytestconfig):
    root = pytestconfig.rootpath
    example = (root / "examples/sanity/rollbook_sanity/console/index.js").read_text("utf-8")
    assert f"```js\n{example}```" in (root / "docs/reference/pack-consoles.md").read_text("utf-8")


def test_a_pack_with_no_module_asks_its_questions_like_any_other(visit, packed):
    gm, ana = party(packed, "loot")
    gm.give("loot.HandOut", character="pc1", item="lamp")
    phone = visit(ana, phone=True)
    phone.press("Your move Spend the coins?", "Spend some…")
    gm.give("loot.Spend", character="pc1", coins=1)
    phone.dialog("Spend some").submit()
    phone.shows("What that answers has passed")
    assert gm.state()["loot.bags"]["pc1"]["gold_coins"] == 4
