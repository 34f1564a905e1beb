from tests.roster.samples import as_csv


def test_the_gm_fills_in_an_item_and_a_player_throws_it(visit, table):
    gm, ana, *_ = table
    screen, phone = visit(gm), visit(ana, phone=True)
    screen.press("Define an item")
    form = screen.dialog("Define an item")
    form.fill({"Name": "Tar <b>Flask"})
    for part in ("Damage", "Condition", "Save"):
        form.tick(part)
    form.shows("Fill in “Damage done”, or untick Damage.")
    form.fill(
        {
            "Damage done": 6,
            "Name of the condition": "tarred",
            "Damage each round (rolled once)": "1d4",
        }
    )
    form.fill({"Lasts (if empty, until cleared)": "2d6", "Number to reach": 99})
    form.choose("Counted in", "seconds")
    form.choose("Saves against", "Poison")
    form.tick("A save leaves half the damage")
    form.submit()
    told = "Leaves its target tarred for 2d6 seconds: 1d4 damage each round; one roll serves"
    screen.region("Item book").shows("Not found yet", "Does 6 damage.", told, "half the damage")
    phone.lacks("Flask")

    gm.give("GiveItem", target="mira", item="Tar <b>Flask", count=2)
    phone.sheet("Mira").press("Use Tar <b>Flask × 2")
    form = phone.dialog("Mira: Tar <b>Flask")
    form.shows(told)
    form.choose("On", "Ogre")
    form.submit()
    assert gm.state()["characters"]["ogre"]["hp"] in (24, 27)
    assert gm.state()["characters"]["mira"]["items"]["Tar <b>Flask"]["count"] == 1

    screen.region("Item book").press("Library")
    screen.dialog("Library").drop("items.csv", as_csv([["Item", "Heal"], ["Tonic", "2d4"]]))
    screen.dialog("Library").press("Import 1 entry")
    screen.region("Item book").shows("Tonic", "Heals 2d4.")


def test_an_effect_comes_whole_through_the_form_of_a_spell_an_item_and_an_attack(visit, table):
    gm = table[0]
    effect = {
        **{"damage": 0, "direct": True, "heal": "1d4", "cures": ["sick", "sore"], "sdc": 5},
        **{"condition": "odd", "seconds": "2d6", "helpless": True, "heal_each_round": 1},
        **{"modifiers": [{"value": -2, "applies_to": ["parry"]}], "damage_each_round": "1d4"},
        **{"drains": True, "power_points": "1d6"},
        "save": {"check": "magic", "target": 12, "modifier": -1, "halves": True},
    }
    gm.give("EditSpell", spell="spark", effect=effect, aim="ally", max_targets=2)
    gm.give("DefineItem", item="tonic", name="Tonic", effect=effect)
    gm.give("SaveAttack", character="mira", name="Bow", damage=1, spends="Darts", effect=effect)
    before, screen = gm.state(), visit(gm)
    screen.region("Spell book").shows("On up to 2 allies.", "Cures sick and sore.")
    screen.sheet("Mira").shows("0 left")
    for opening, title in [
        (["Edit Spark"], "Edit Spark"),
        (["Edit the item Tonic"], "Edit the item Tonic"),
        (["Whole sheet of Mira", "Change"], "Bow"),
    ]:
        screen.press(*opening)
        screen.dialog(title).fill({"Extra S.D.C.": 6})
        screen.dialog(title).submit()

    def holders(state):
        attack = state["characters"]["mira"]["attacks"]["Bow"]
        return [state["spells"]["spark"], state["items"]["tonic"], attack]

    changed = [each | {"effect": each["effect"] | {"sdc": 6}} for each in holders(before)]
    assert holders(gm.state()) == changed


def test_an_attacks_form_gives_the_odds_of_the_save_against_its_effect(visit, table):
    effect = {"condition": "sick", "save": {"check": "poison", "target": 14}}
    table[0].give("SaveAttack", character="mira", name="Bow", damage=1, effect=effect)
    screen = visit(table[0])
    screen.sheet("Mira").press("Bow 1 + sick")
    screen.dialog("Mira: Bow").tick("Ogre")
    screen.dialog("Mira: Bow").shows("If the hit lands, Ogre resists its effect 35% of the time.")
