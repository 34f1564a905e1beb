def test_a_cast_follows_its_aim_and_the_sheets_show_what_it_left(visit, table):
    gm, ana, *_ = table
    ward = {"condition": "warded", "sdc": 8, "minutes": 2, "heal_each_round": 1}
    gm.give("EditSpell", spell="spark", effect=ward, aim="ally")
    gm.give("EditCharacter", character="mira", spells={"spark": 200})
    gm.give("RollInitiative", combatants=[{"character": "mira"}, {"character": "ogre"}])
    screen, phone = visit(gm), visit(ana, phone=True)
    phone.sheet("Mira").find(".spell").click()
    form = phone.dialog("Mira: Spark")
    form.choose("Ally", "Mira")
    form.submit()
    phone.sheet("Mira").shows("(8 extra S.D.C.; heals 1 a round)", "+8")

    screen.press("Whole sheet of Ogre", "Set a condition")
    form = screen.dialog("Set condition")
    form.fill({"Condition": "asleep", "Seconds": "15*1d4"})
    form.choose("Helpless", "Yes")
    form.find("summary").first.click()
    form.fill({"Damage each round": 3})
    form.submit()
    phone.sheet("Ogre").shows("(helpless; 3 damage a round)")
    phone.role("list", "Turn order").shows("helpless", "−3 a round")

    gm.give("ApplyDamage", target="mira", amount=3)
    gm.give("NextRound")
    screen.keys("Escape")
    phone.sheet("Mira").find(".extra").click()
    phone.dialog("Mira: history of Extra S.D.C.").shows("takes 3 damage", "has 8 extra S.D.C.")
