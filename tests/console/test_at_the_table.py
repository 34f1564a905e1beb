from playwright.sync_api import expect

NOTE = "Read https://a.example/map_(2).\n\n<b>Then</b> javascript:alert(1) ftp://b.example"


def test_a_borrower_rolls_blind_and_speaks_in_character_until_the_owner_is_back(table, visit):
    gm, ana, ben, _ = table
    gm.give("BeginEvening", title="The Ford")
    screen, phone = visit(gm).go("Party"), visit(ben, phone=True).go("Party")
    screen.press("Whole sheet of Mira")
    screen.dialog("Mira").press("Lend")
    form = screen.dialog("Lend character")
    form.choose("Lend to", "Ben")
    form.submit()
    screen.keys("Escape")
    phone.sheet("Mira").shows("Played by Ben for Ana")

    screen.press("Ask for a check")
    form = screen.dialog("Ask for check")
    form.choose("Check", "Fear")
    form.fill({"Horror factor": 99})
    form.tick("Blind")
    form.submit()
    call = phone.role("group", "Roll by Mira")
    call.shows("It is blind")
    call.press("Roll")
    waiting = screen.role("group", "Blind save by Mira")
    waiting.shows("Mira is afraid")
    phone.lacks("fraid")
    waiting.press("Apply it")
    phone.sheet("Mira").shows("fraid")

    form = phone.open_command("Add note")
    form.fill({"Note": NOTE})
    form.choose("In character, as", "Mira")
    form.submit()
    screen.log.shows("Mira (Ben) says")
    screen.go("Timeline").press("Recap of evening 1")
    for note in (screen.log.find(".note"), screen.dialog("Recap").find("blockquote")):
        expect(note.locator("p")).to_have_text(f"Mira (Ben) says: {NOTE}".split("\n\n"))
        expect(note.locator("a")).to_have_attribute("href", "https://a.example/map_(2)")

    owner = visit(ana).go("Party")
    owner.sheet("Mira").press("End loan")
    owner.dialog("End loan").submit()
    phone.sheet("Mira").shows("Played by Ana")
