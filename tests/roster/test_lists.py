import pytest
from msgspec.structs import replace

from rollbook_domain.packs.characters.creation import CreateCharacter
from rollbook_domain.packs.characters.state import Item
from rollbook_domain.testing import Table
from rollbook_server.builtin.roster.exporter import write_roster
from rollbook_server.builtin.roster.importer import read_roster
from rollbook_server.builtin.roster.sheet_updates import Surroundings
from tests.roster.samples import as_csv


def read(heading, cell):
    return read_roster(as_csv([["Name", "HP", heading], ["Ria", 9, cell]]))


@pytest.mark.parametrize(
    "cell",
    [
        "W.P. Staff 40%; Lore, Demons 55%",
        "W.P. Staff 40, Lore, Demons 55",
        "W.P. Staff: 40\nLore, Demons: 55\n",
        "W.P. Staff (40%), Lore, Demons (55 %)",
        "W.P. Staff=40|Lore, Demons - 55",
    ],
)
def test_skills_may_be_listed_in_many_ways_and_keep_their_names(cell):
    assert read("Skills", cell).characters[0]["skills"] == {"W.P. Staff": 40, "Lore, Demons": 55}


def test_an_attacks_dice_may_have_terms_which_the_notes_list():
    found = read("Attacks", 'Axe 1d6*Level; Fist: "PS+2"; Bow: 1d4 x Bow Rank ranged')
    damages = [each["damage"] for each in found.characters[0]["attacks"].values()]
    assert damages == ["1d6*Level", "PS+2", "1d4 x Bow Rank"]
    assert any(each.endswith("'Level'; 'PS'; 'Bow Rank'.") for each in found.notes)


@pytest.mark.parametrize(
    "cell",
    [
        "Sword 1d8+2; Wilk 320 2d6 ranged +1 to hit; Bite 3",
        "Sword: 1d8+2 melee, Wilk 320: 2d6, ranged, +1 to hit, Bite: 3",
        "Sword (1d8+2)\nWilk 320 (2d6, +1 to strike, Ranged)\nBite (3)",
        "Sword=1d8+2, Wilk 320 2d6 +1 to hit (ranged), Bite=3",
    ],
)
def test_attacks_may_be_listed_in_many_ways(cell):
    aim = [{"source": "weapon", "value": 1}]
    assert read("Attacks", cell).characters[0]["attacks"] == {
        "Sword": {"damage": "1d8+2"},
        "Wilk 320": {"damage": "2d6", "ranged": True, "modifiers": aim},
        "Bite": {"damage": 3},
    }


@pytest.mark.parametrize(
    ("heading", "cell", "kept"),
    [("Skills", "Swim 5; Juggling", "Swim"), ("Attacks", "Axe d6; Juggling", "Axe")],
)
def test_an_item_with_no_number_is_left_out_with_a_note(heading, cell, kept):
    roster = read(heading, cell)
    assert [*roster.characters[0][heading.lower()]] == [kept]
    assert f"Row 2, column C ('{heading}'): 'Juggling'" in roster.notes[0]


def test_prose_under_a_heading_for_belongings_is_left_out_with_a_note():
    roster = read("Items", "whatever fits " * 20)
    assert "items" not in roster.characters[0]
    assert "column C ('Items')" in roster.notes[0]


@pytest.mark.parametrize(
    "cell", ["Climb 40% (+5%)", "Climb: 40 (+5)", "Climb 40%+5% per level", "Climb 40%/30%"]
)
def test_what_follows_a_skills_percentage_is_left_out_with_a_note(cell):
    roster = read("Skills", f"{cell}, Wilk 320 (55%)")
    assert roster.characters[0]["skills"] == {"Climb": 40, "Wilk 320": 55}
    assert roster.notes[0].startswith("Only the first percentage is used")


@pytest.mark.parametrize(
    ("cell", "counters"),
    [
        *((f"XP 1{mark}200", {"XP": {"value": 1200}}) for mark in " \u202f,.'"),
        ("XP: 1 200 / 2 000, 30 gold", {"XP": {"value": 1200, "max": 2000}, "gold": {"value": 30}}),
        ("Slot 1 3; Slot 2: 200", {"Slot 1": {"value": 3}, "Slot 2": {"value": 200}}),
        ("Tier 2 100/100", {"Tier 2": {"value": 100, "max": 100}}),
    ],
)
def test_a_counters_number_is_read_whole(cell, counters):
    assert read("Counters", cell).characters[0]["counters"] == counters


@pytest.mark.parametrize(
    ("cell", "counts"),
    [
        *((f"Gold {it}", {"Gold": 1000}) for it in ("x1,000", "× 1 000", "(1.000)", "(x1000)")),
        ("1,000 Gold, Nails: 12", {"Gold": 1000, "Nails": 12}),
        ("Rope x2,5 torches,3 Torches", {"Rope": 2, "torches": 8}),
        ("10 foot pole; 50' rope; Wilk 320", {"10 foot pole": 1, "50' rope": 1, "Wilk 320": 1}),
        ("Thieves’ Tools; thieves' tools", {"Thieves’ Tools": 2}),
        ("Flour x1,5; Lamp", {"Lamp": 1}),
    ],
)
def test_an_items_count_may_stand_before_or_after_it(cell, counts):
    items = read("Items", cell).characters[0]["items"]
    assert {name: it["count"] for name, it in items.items()} == counts


def test_two_spellings_that_an_old_sheet_holds_come_back_as_they_are():
    table = Table().given(CreateCharacter("ria", "Ria", hp=9))
    items = {"Thieves’ Tools": Item(1), "Thieves' Tools": Item(2)}
    sheet = replace(table.character("ria"), items=items, skills={"Boxing": 40, "boxing": 50})
    file = write_roster([sheet], {}, {}, "csv", Surroundings(0, {}))
    assert read_roster(file, updating=[sheet]).changes == []
