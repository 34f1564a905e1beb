from fractions import Fraction

import pytest

from rollbook_domain.pack import DiceRolled
from rollbook_domain.packs.characters import CharacterRetired, Damaged, SheetShown
from rollbook_domain.testing import ANA, BEN, GM, Table
from rollbook_sanity import SANITY
from rollbook_sanity.commands import FaceHorror, Haunt, LoseSanity, SetSanity
from rollbook_sanity.events import Haunted, HorrorFaced, MindForgotten, SanityLost, SanitySet

MIRA = ("CreateCharacter", {"character": "mira", "name": "Mira", "owner": ANA, "hp": 10})
WOUND = ("ApplyDamage", {"target": "mira", "amount": 10})


@pytest.fixture
def table():
    return Table(SANITY).given(MIRA, SetSanity("mira", 60))


def minds(table, member):
    return table.view(member)["sanity.minds"]


def test_a_roll_at_most_the_sanity_is_steady(table):
    table.when(FaceHorror("mira"), by=ANA, dice=[60])
    table.then(DiceRolled, HorrorFaced("mira", "Mira", "steady"))


def test_the_shaken_lose_sanity(table):
    table.when(FaceHorror("mira", loss="1d6"), by=ANA, dice=[61, 4])
    table.then(DiceRolled, HorrorFaced, DiceRolled, SanityLost("mira", "Mira", 4, 56))


def test_a_preview_gives_the_odds(table):
    odds = table.odds(FaceHorror("mira"), by=ANA)
    assert odds == {"steady": Fraction(3, 5), "shaken": Fraction(2, 5)}


def test_only_its_player_or_the_gm_makes_a_character_face_a_horror(table):
    table.refuses(FaceHorror("mira"), "not_yours", by=BEN)


def test_a_haunting_is_the_gms_secret_until_the_mind_breaks(table):
    table.when(Haunt("mira", "The bell."))
    assert table.seen_by(ANA) == []
    assert ["haunting" in minds(table, each)["mira"] for each in (GM, ANA)] == [True, False]
    table.when(LoseSanity("mira", 99)).then(SanityLost("mira", "Mira", 60, 0), Haunted)
    assert minds(table, BEN) == {"mira": {"sanity": 0, "most": 60, "haunting": "The bell."}}


def test_falling_into_a_coma_shakes_the_mind_once(table):
    table.when(WOUND, dice=[3]).then(Damaged, DiceRolled, SanityLost("mira", "Mira", 3, 57))
    table.when(("ApplyDamage", {"target": "mira", "amount": 1})).then(Damaged)


def test_so_does_a_coma_that_comes_of_poison(table):
    table.given(("SetCondition", {"target": "mira", "condition": "venom", "damage_each_round": 5}))
    table.when(("PassTime", {"seconds": 30}), dice=[3])
    assert (table.character("mira").status, minds(table, ANA)["mira"]["sanity"]) == ("coma", 57)


def test_the_table_may_spare_the_wounded():
    table = Table(SANITY, wounds_shake=False).given(MIRA, SetSanity("mira", 60))
    table.when(WOUND).then(Damaged)


def test_a_mind_is_as_secret_as_its_sheet(table):
    table.given(("VeilCharacter", {"target": "mira"}), LoseSanity("mira", 5))
    assert (minds(table, ANA)["mira"]["sanity"], minds(table, BEN)) == (55, {})
    table.when(("RevealCharacter", {"target": "mira"})).then(SheetShown, SanitySet)
    assert minds(table, BEN)["mira"]["sanity"] == 55


def test_a_mind_leaves_with_its_character(table):
    table.when(("RetireCharacter", {"target": "mira"})).then(CharacterRetired, MindForgotten)
    table.given(MIRA).refuses(FaceHorror("mira"), "no_mind")
