import re

from playwright.sync_api import expect

from tests.roster.samples import HEADER, ROWS, ULM, as_csv, as_xlsx


def test_the_gm_makes_and_edits_spells_and_characters(visit, table):
    gm, _, ben, _ = table
    screen = visit(gm)
    screen.press("New spell")
    form = screen.dialog("Define spell")
    form.tick("Damage")
    form.fill({"Name": "Ember Dart", "Cost": 4, "Damage done": "2d6"})
    form.submit()

    screen.press("New character")
    form = screen.dialog("Create character")
    form.fill({"Name": "Zoë", "Hit points": 12, "Power points": 9, "I.Q.": 15})
    form.choose("Played by", "Ben")
    form.press("Add to Spells")
    form.choose("Spell", "Ember Dart")
    form.fill({"Per cent": 55})
    form.submit()
    screen.sheet("Zoë").shows("Played by Ben", "12 / 12", "Ember Dart 55% · 4 pts")

    screen.press("Whole sheet of Zoë", "Edit the sheet")
    form = screen.dialog("Edit Zoë")
    form.fill({"Luck": 3})
    gm.give("ApplyDamage", target="zoe", amount=5)
    form.submit()
    zoe = gm.state()["characters"]["zoe"]
    assert (zoe["owner"], zoe["attributes"]["iq"], zoe["attributes"]["luck"]) == (ben.id, 15, 3)
    assert zoe["hp"] == 7, "the edit must leave alone what changed while it was open"

    screen.keys("Escape")
    screen.press("Edit Ember Dart")
    form = screen.dialog("Edit Ember Dart")
    form.field("Damage").uncheck()
    form.submit()
    assert gm.state()["spells"]["ember-dart"]["effect"] is None


def test_a_player_sees_the_odds_move_and_then_casts_and_checks(visit, table):
    gm, ana, *_ = table
    screen = visit(ana)
    mira = screen.sheet("Mira")
    mira.press(re.compile("Spark"))
    form = screen.dialog("Mira: Spark")
    chances = []
    for extra in (0, 3):
        odds = ana.preview("CastSpell", caster="mira", spell="spark", extra_points=extra)["odds"]
        form.role("slider").it.fill(str(extra))
        expect(form.find(".odds li.good")).to_have_attribute("title", odds["success"])
        chances.append(form.find(".odds li.good b").inner_text())
    assert chances[0] == "59%" != chances[1]
    form.submit()
    left = gm.state()["characters"]["mira"]["power_points"]
    assert left < 30
    mira.shows(f"{left} / 30")

    mira.press("Lore 40%")
    screen.dialog("Mira: Lore").shows("39% Success")
    screen.dialog("Mira: Lore").submit()
    cast, check = ana.get("/rolls")["rolls"]
    screen.log.shows(cast["text"], check["text"])
    expect(screen.sheet("Ogre").button("Attack")).to_have_count(0)


def test_a_fight_runs_from_initiative_through_a_defence_to_the_next_turn(visit, table):
    gm, ana, *_ = table
    screen, phone = visit(gm), visit(ana, phone=True)
    screen.press("Start a fight")
    form = screen.dialog("Roll initiative")
    form.find("summary:text('More options')").click()
    form.fill({"Faces of real dice, in order": "3 18"})
    form.submit()
    turn = phone.role("list", "Turn order").find("[aria-current]")
    expect(turn).to_contain_text("Ogre")

    screen.sheet("Ogre").press("Attack")
    form = screen.dialog("Ogre: attack")
    form.tick("Mira")
    form.shows("75% Hit")
    form.find("summary:text('More options')").click()
    form.fill({"Damage": 4, "Faces of real dice, in order": 15})
    form.submit()
    hit = phone.role("group", "Hit on Mira")
    hit.shows("Ogre hits Mira with 15", "Dodge 30% success")
    hit.press("Take the hit")
    phone.sheet("Mira").shows("6 / 10")
    assert gm.state()["characters"]["mira"]["sdc"] == 6

    screen.press("Next turn")
    expect(turn).to_contain_text("Mira")
    screen.press(re.compile("^Day 1"))
    screen.dialog("Pass time").fill({"Minutes": 90})
    screen.dialog("Pass time").submit()
    phone.role("banner").shows("Day 1, 01:30")


def test_the_dice_box_shows_the_spread_and_names_a_bad_expression(visit, table):
    gm, ana, ben, _ = table
    screen = visit(ana)
    box = screen.role("textbox", "Dice or a command").it
    box.fill("3d")
    screen.dice.shows(ana.attempt("RollDice", expression="3d").json()["message"][:20])
    box.fill("2d6+1")
    screen.dice.shows("8 on average")
    screen.dice.tick("Secret")
    screen.dice.press("Roll")
    screen.log.shows("Ana rolls 2d6+1")
    [roll] = ana.get("/rolls")["rolls"]
    expect(screen.find(".total")).to_have_text(str(roll["total"]))
    assert ben.get("/rolls")["rolls"][0]["sealed"]

    blessed = [{"source": "blessing", "value": 3}]
    gm.give("RollInitiative", combatants=[{"character": "mira", "modifiers": blessed}])
    expect(screen.find(".thrown .added")).to_have_text("+3")


def test_a_dropped_roster_is_previewed_then_imported_and_one_undo_takes_it_back(
    visit, sqlite_server
):
    gm = sqlite_server.new_session()
    screen = visit(gm)
    screen.drop("party.csv", as_csv([HEADER, [ULM[0], "14.5", *ULM[2:]]], delimiter=";"))
    roster = screen.dialog("Import a roster")
    roster.role("alert").shows("Row 2", "not a whole number")
    chosen = {"name": "party.xlsx", "mimeType": "application/zip", "buffer": as_xlsx(ROWS)}
    roster.find("[type=file]").set_input_files(chosen)
    roster.role("table").shows("Zoë d’Arcy", "Ulm, the Elder")
    assert gm.state()["characters"] == {}

    roster.press("Import 2 characters")
    screen.sheet("Ulm, the Elder").shows("25 / 25", "40 / 40")
    screen.press("Undo")
    screen.dialog("Undo").shows("Zoë d’Arcy", "in the game → none")
    screen.dialog("Undo").submit()
    screen.shows("No characters yet")
    assert gm.state()["characters"] == {}
