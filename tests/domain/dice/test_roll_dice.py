import pytest

from rollbook_domain.testing import ANA, BEN
from tests.support.party import do, person, readable, told


def roll(expression, **more):
    return do("RollDice", expression=expression, **more)


@pytest.fixture
def table(table):
    return table.given(person("mira", owner=ANA, ps=17, per=12))


def test_a_number_and_a_hash_repeat_the_roll(table):
    table.when(roll("/r 2#2d6kh1", purpose="luck"), by=ANA, dice=[1, 5, 3, 2])
    assert told(table) == [
        "Ana rolls 2d6kh1 for luck (1 of 2): [5, dropped 1] = 5.",
        "Ana rolls 2d6kh1 for luck (2 of 2): [3, dropped 2] = 3.",
    ]


@pytest.mark.parametrize("expression", ["0#d6", "101#d6", "2#2#d6+", "2#d6+", "2#PS+d6", "2#4dF!"])
def test_repeats_are_bounded_and_their_dice_must_be_sound(table, expression):
    table.refuses(roll(expression), "bad_dice")


def test_repeats_count_against_the_dice_of_one_command(table):
    table.refuses(roll("100#1000d6"), "too_many_dice")


@pytest.mark.parametrize("term", ["PS", "p.s.", "@ps"])
def test_with_a_character_an_attribute_is_a_term(table, term):
    table.when(roll(f"2d6+{term} x 2 - Per lift", character="mira"), by=ANA, dice=[3, 4])
    assert told(table, BEN) == [f"Mira rolls 2d6+{term} x 2 - Per lift: [3, 4] + 17 × 2 − 12 = 29."]


def test_a_term_needs_a_character_that_the_roller_plays_and_a_name_that_it_has(table):
    table.refuses(roll("2d6+PS"), "bad_dice", by=ANA)
    table.refuses(roll("2d6+STR", character="mira"), "bad_dice", by=ANA)
    table.refuses(roll("2d6+PS", character="mira"), "not_yours", by=BEN)


def test_a_roll_that_uses_a_veiled_sheet_is_as_secret_as_the_sheet(table):
    table.given(person("ogre", veiled=True, ps=271828), person("imp", hidden=True))
    table.when(roll("d6+PS", character="ogre")).when(roll("d6", character="imp"))
    assert not any(word in readable(table, BEN) for word in ("271828", "Imp"))
    assert told(table.when(roll("d1", character="ogre")), BEN) == ["Ogre rolls d1: 1."]


def test_a_corrected_attribute_changes_the_total_and_not_the_faces(table):
    table.when(do("EditCharacter", character="mira", attributes={"ps": 20}), id="edit")
    table.when(roll("2#d6+PS", character="mira"), dice=[2, 5])
    table.when(do("Correct", command="edit", args={"attributes": {"ps": 30}}))
    assert [it.total for it in table.seen_by(BEN) if hasattr(it, "faces")][-2:] == [32, 35]
