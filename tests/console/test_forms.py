"""A form never guesses, drops or fails silently."""

import re

from playwright.sync_api import expect

from tests.console.screen import Part, await_witness, deal

SUBMIT = "[type=submit]"


def options(form, label):
    return form.field(label).locator("option")


def refuses(form, words):
    """Pressing its button takes the eye to the flaw, and leaves the form open."""
    form.find(SUBMIT).click()
    expect(form.find(".flaw").first).to_contain_text(words)
    expect(form.find(".flaw").first).to_be_focused()


def test_a_sheet_is_read_as_typed_and_what_cannot_be_is_pointed_at(visit, table):
    gm = table[0]
    screen = visit(gm, phone=True)
    form = screen.open_command("Create character")
    form.fill({"Name": "Kenji", "Hit points": "12/20"})
    more = form.find(
        "summary",
    ).first
    more.click()
    form.shows("Players do not know that it is there", "but none of its numbers")
    form.fill({"Actions a round": 0})
    more.click()
    refuses(form, "Actions a round: the least is 1.")
    form.fill({"Actions a round": 2})

    form.press("Add to Attacks")
    more.click()
    form.find(SUBMIT).click()
    expect(form.role("group", "Attacks").field("Name")).to_be_focused()
    form.press("Remove from Attacks")
    form.submit()
    kenji = gm.state()["characters"]["kenji"]
    assert (kenji["hp"], kenji["max_hp"], kenji["status"]) == (12, 20, "ok")

    form = screen.open_command("Edit character")
    form.choose("Character", "Mira")
    form.fill({"Hit points": "12/20"})
    refuses(form, "“12/20” is not a whole number")
    form.fill({"Hit points": 12})
    skills = Part(form.role("group", "Skills").it.first)
    skills.press("Add to Skills")
    skills.fill({"Name": "Swim"})
    refuses(form, "“Swim” has only a name")
    skills.fill({"Name": "Lore", "Per cent": "55%"})
    refuses(form, "“Lore” is there twice")
    skills.fill({"Name": "Swim"})
    form.submit()
    assert gm.state()["characters"]["mira"]["skills"] == {"Lore": 40, "Swim": 55}


def test_what_was_picked_and_has_gone_is_neither_dropped_nor_replaced(visit, table):
    gm, ana, ben, _ = table
    screen = visit(ana, phone=True)
    form = screen.open_command("Add note")
    form.fill({"Note": "The key is under the mat."})
    expect(form.find(SUBMIT)).to_have_text("Tell everyone")
    form.tick("Ben")
    gm.request("DELETE", f"/members/{ben.id}")
    form.shows("Ben can no longer be picked")
    await_witness(ana)
    seq = gm.seq
    refuses(form, "Ben")
    assert gm.seq == seq
    form.tick("Wim")
    form.field("Ben").click()
    expect(form.find(SUBMIT)).to_have_text("Whisper")
    form.submit()

    form = visit(gm).open_command("Edit character")
    form.choose("Character", "Ogre")
    gm.give("RetireCharacter", target="ogre")
    form.shows("Ogre can no longer be picked")
    expect(form.field("Character")).to_have_value("ogre")


def test_a_damage_spell_with_no_target_is_cast_only_after_its_warning(visit, table):
    gm, ana, *_ = table
    gm.give("EditSpell", spell="spark", effect={"damage": "1d6"})
    gm.give("CreateCharacter", character="big", name="Ogre", hp=44)
    screen, held = visit(ana, phone=True), []
    screen.page.route("**/preview", lambda route: held.append(route))
    form = screen.open_command("Cast spell")
    form.shows("Ogre (30 / 30, ogre)", "Ogre (44 / 44, big)")
    form.find(SUBMIT).click()
    for route in held:
        route.continue_()
    screen.page.unroute("**/preview")
    form.shows("Spark has no target")
    expect(form.find(SUBMIT)).to_have_text("Cast anyway")
    assert gm.state()["characters"]["mira"]["power_points"] == 30
    form.submit()
    assert gm.state()["characters"]["mira"]["power_points"] == 25


def test_real_dice_are_asked_for_by_name_and_spare_ones_are_named(visit, table):
    gm = table[0]
    gm.give("CreateCharacter", character="door", name="Door", object=True, sdc=30)
    screen = visit(gm, phone=True)
    form = screen.open_command("Attack")
    form.choose("Attacker", "Ogre")
    form.fill({"Damage": "2d6"})
    form.tick("Door")
    form.find("summary").first.click()
    form.fill({"Ogre’s d20 to hit Door": 21})
    form.shows("Ogre’s d20 to hit Door shows 1 to 20.")
    form.fill({"Ogre’s d20 to hit Door": 15})
    form.fill({"Ogre’s d6 for damage to Door (1 of 2)": 3})
    form.shows("Still to enter: Ogre’s d6 for damage to Door (2 of 2).")
    form.fill({"Ogre’s d6 for damage to Door (2 of 2)": 4})
    form.fill({"Ogre’s d20 to hit Door": 2})
    form.shows("Real dice that are not needed: 3, 4.")
    form.submit()
    screen.shows("Real dice that were not needed: 3, 4.")


def test_time_care_and_a_fights_absentees_are_put_in_a_gms_words(visit, table):
    gm = table[0]
    gm.give("CreateCharacter", character="spy", name="Spy", hp=5, hidden=True)
    screen = visit(gm, phone=True)
    form = screen.open_command("Pass time")
    form.fill({"Days": 1, "Hours": 8})
    form.submit()
    assert gm.state()["clock"] == 32 * 3600

    screen.go("Party").press("Start a fight")
    form = screen.dialog("Roll initiative")
    form.shows("Left out, being hidden: Spy.")
    form.tick("Spy")
    form.lacks("Left out")
    form.press("Close")

    gm.give("ApplyDamage", target="ogre", amount=30)
    form = screen.open_command("Roll check")
    form.choose("Character", "Ogre")
    form.choose("Check", "Coma")
    form.choose("Medical level", "Major hospital")
    form.shows("Success")
    form.choose("Medical level", "A number…")
    form.fill({"Number": 0})
    form.shows("100% Failure")


def test_sides_keep_their_names_and_players_and_a_deck_its_other_cards(visit, table):
    gm, ana, ben, _ = table
    gm.give("AssignSide", member=ana.id, side="红方")
    gm.give("AssignSide", member=ben.id, side="space-marines")
    screen = visit(gm, phone=True).go("Battle")
    screen.press("Set up a battle")
    form = screen.dialog("Set up battle")
    form.fill({"Side 1": "红方", "Side 2": "Space Marines"})
    form.find("summary").first.click()
    form.fill({"Nullify": 3})
    form.submit()
    screen.region("Army of 红方").shows("Played by Ana")
    screen.region("Army of Space Marines").shows("Played by Ben")
    deck = gm.state()["battle"]["settings"]["deck"]
    assert (deck["nullify"], deck["force"], len(deck)) == (3, 22, 8)

    for member, side in ((ana, "红方"), (ben, "Space Marines")):
        member.give("DeployUnit", unit=member.id, name="Scout", side=side, x=9, y=9)
    red = visit(ana, phone=True).go("Battle")
    red.press("Finish deploying for 红方")
    red.region("The phase").shows("Space Marines still deploying")
    expect(red.button(re.compile("^Deal"))).to_have_count(0)
    ben.give("FinishDeploying", side="Space Marines")
    red.press("Deal the warp cards")
    red.region("The phase").shows("Turn 1")


def test_a_power_is_aimed_at_nobody_until_there_is_an_enemy_or_a_choice(visit, battle):
    gm, ana, *_ = battle
    gm.give("EditPower", power="blast", range_cm=20, effect="destroy")
    gm.give("DeployUnit", unit="twin", name="Guard", side="red", x=20, y=10)
    deal(gm, ["force"], ["force"])
    screen = visit(ana, phone=True).go("Battle")
    screen.press("Seer casts Blast…")
    await_witness(ana)
    moves, seq = screen.region("Your moves"), gm.seq
    moves.shows("No enemy is in range.")
    expect(options(moves, "Target")).to_have_text(
        [
            "Choose…",
            "Seer (Red, itself)",
            "Guard at 20, 10 (Red, 10 cm)",
            "Guard at 20, 35 (Red, 15 cm)",
        ]
    )
    moves.press("Play it")
    moves.choose("Target", "Seer (Red, itself)")
    moves.shows("Blast would destroy its own caster.")
    assert gm.seq == seq


def test_force_is_chosen_anew_for_each_thwart_and_a_battle_ends_with_its_result(visit, battle):
    gm, ana, ben, _ = battle
    gm.give("EditUnit", unit="guard", powers=["blast"])
    deal(gm, ["force"], ["force"])
    blue = visit(ben, phone=True).go("Battle")
    ana.give("CastPower", psyker="seer", power="blast", target="brute")
    blue.tick("1")
    gm.give("Pass", side="blue", dice=[1])
    ben.give("Pass", side="blue")
    ana.give("CastPower", psyker="guard", power="blast", target="brute")
    blue.region("The phase").shows("Guard’s Blast on Brute")
    expect(blue.field("0")).to_be_checked()

    screen = visit(gm, phone=True).go("Battle")
    gm.give("RemoveUnit", unit="witch")
    screen.press("End the battle…")
    screen.dialog("End battle").shows("Guard’s Blast has not been settled")
    screen.dialog("End battle").submit()
    result = blue.region("How the last battle ended")
    expect(result.find("tbody tr").filter(has_text="Blue").locator("td")).to_have_text(
        ["Blue", "1", "1"]
    )


def test_a_refusal_names_commands_and_fields_as_the_console_does(visit, battle):
    form = visit(battle[0], phone=True).open_command("Set up battle")
    form.fill({"Side 1": "Orks", "Side 2": "Eldar"})
    form.shows("End it with “End battle” first.")
    form.find("summary").first.click()
    form.fill({"Warp dice": "9d6"})
    form.shows("“Warp dice” must be written like '1d6' or '4d6'")
