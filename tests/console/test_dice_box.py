def type_dice(screen, expression):
    screen.dice.role("textbox", "Dice or a command").it.fill(expression)


def test_the_box_says_how_it_has_read_the_dice_before_they_are_rolled(visit, table):
    screen = visit(table[1])
    type_dice(screen, "/r 1d20+5 adv stealth")
    screen.dice.shows("Read as 2d20 (keep the highest) + 5, with the comment “stealth”")
    type_dice(screen, "8d10>7")
    screen.dice.shows("Rollers disagree")
    type_dice(screen, "1000d6 rocks")
    screen.dice.shows("Read as 1000d6, with the comment “rocks”")
    type_dice(screen, "2#1d1+PS")
    screen.dice.shows("where P.S. is 10, rolled 2 times")
    screen.dice.press("Roll")
    screen.log.shows("Mira rolls 1d1+PS (2 of 2): 1 + 10 = 11")


def test_one_who_plays_several_is_asked_whose_attribute_is_meant(visit, table):
    table[0].give("EditCharacter", character="ogre", attributes={"ps": 24})
    screen = visit(table[0])
    type_dice(screen, "2d6+PS")
    screen.dice.press("Ogre")
    screen.dice.shows("Read as 2d6 + 24, where P.S. is 24")


def test_a_typed_command_shows_its_reading_and_odds_before_it_is_sent(visit, table):
    screen = visit(table[1])
    type_dice(screen, "check lo")
    screen.dice.press("Lore")
    screen.dice.shows("Mira rolls for Lore")
    screen.dice.shows("% Success")
    assert table[1].get("/rolls")["rolls"] == []
    screen.dice.press("Send")
    screen.log.shows("Lore")
    assert [roll["character"] for roll in table[1].get("/rolls")["rolls"]] == ["mira"]


def test_a_line_is_not_sent_in_the_open_while_secret_is_ticked(visit, table):
    screen = visit(table[1])
    screen.dice.tick("Secret")
    type_dice(screen, "note I have the key")
    screen.dice.shows("That cannot be secret")
    screen.dice.press("Send")
    type_dice(screen, "check lore")
    screen.dice.shows("Mira rolls for Lore")
    screen.dice.press("Send")
    screen.log.shows("Lore")
    assert "the key" not in str(table[0].get("/events"))
    assert [roll["secret"] for roll in table[0].get("/rolls")["rolls"]] == [True]


def test_pools_show_their_faces_and_real_fate_dice_are_entered_as_signs(visit, table):
    gm = table[0]
    screen = visit(gm)
    gm.give("RollDice", expression="3d10>=8", dice=[9, 2, 8])
    screen.dice.shows("2 successes")
    assert screen.dice.find("[aria-label$='a success']").count() == 2
    type_dice(screen, "4dF")
    screen.dice.shows("Read as 4dF")
    screen.dice.press("Purpose, real dice…")
    form = screen.dialog("Roll dice")
    form.fill({"Faces of real dice, in order": "+-0"})
    form.choose("GM’s dF (4 of 4)", "+")
    form.submit()
    screen.log.shows("[+, −, 0, +] = 1")
    screen.dice.find(".thrown").click()
    screen.dialog("Roll 2").shows("+, −, 0, +")
    screen.page.keyboard.press("Escape")
    screen.go("Record").choose("Die", "dF")
    screen.role("main").lacks("3d10")
    screen.role("main").shows("4dF")
