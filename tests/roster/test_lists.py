import pytest

from rollbook_server.roster.reading import read_roster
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
