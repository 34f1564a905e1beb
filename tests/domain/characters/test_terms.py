"""Counters, skills and attributes as terms, wherever a character's dice are read."""

import random
from fractions import Fraction

import pytest

from rollbook_domain.pack import Refusal
from rollbook_domain.testing import ANA, BEN
from tests.support.party import do, readable, told

SKILLS = {"Pick Locks": 40, "Lore: Demons": 25, "Lore": 7, "Perception": 55, "Bow": 30}
COUNTERS = {"Level": 3, "Luck": 2, "Bow": 4, "Debt": -5, "2nd wind": 6, "Level 2 slots": 8}


def sheet(id, **more):
    return do("CreateCharacter", character=id, name=id.title(), **{"hp": 90} | more)


@pytest.fixture
def table(table):
    mira = sheet(
        "mira",
        owner=ANA,
        attributes={"pe": 14},
        skills=SKILLS,
        counters=COUNTERS,
        power_points=30,
        spells={"bolt": 100},
    )
    bolt = {"damage": "1d6*Level", "condition": "dazed", "minutes": "Level+1"}
    return table.given(
        do("DefineSpell", spell="bolt", name="Bolt", cost=1, effect=bolt),
        mira,
        sheet("orc", counters={"Level": 5}),
    )


def why(table, command, **more):
    with pytest.raises(Refusal) as refused:
        table.when(command, **more)
    return refused.value.message


def healing(dice):
    return do("Heal", target="mira", hp=dice)


@pytest.mark.parametrize(
    ("term", "value"),
    [
        *[("Level", 3), ("level x 2", 6), ("2xLevel", 6), ("P.E./Level", 4), ("-Debt", 5)],
        *[("Pick Locks", 40), ("pick_locks", 40), ("PickLocks - Lore", 33), ("Lore", 7)],
        *[('"Lore: Demons"', 25), ("Lore Demons", 25), ('"2nd wind"', 6), ("Level 2 slots", 8)],
        *[("Luck", 10), ("counter Luck", 2), ("skill.Perception", 55), ("Perception", 10)],
        *[("skill Bow", 30), ("counter Bow [arrows]", 4), ("Level # per level", 3)],
    ],
)
def test_a_term_is_found_by_its_letters_in_any_dice(table, term, value):
    table.when(do("RollDice", expression=f"d6+{term}", character="mira"), dice=[1])
    assert table.rolls[0].total == 1 + value
    table.when(do("ApplyDamage", target="mira", amount=f"d6+{term}"), dice=[1])
    assert table.character("mira").hp == 89 - value


def test_a_name_that_is_lacking_or_doubtful_is_refused_with_what_to_write(table):
    assert "Write counter Bow or skill Bow." in why(table, healing("d6+Bow"))
    assert "no counter, skill or attribute 'Levle'. It has Level." in why(table, healing("Levle"))
    assert "'Power Level'" in why(table, healing("1d6*Power Level"))
    assert "Divide by a fixed number" in why(table, healing("1d6/(Level-3)"))


def test_stored_dice_are_checked_when_defined_and_need_their_terms_when_used(table):
    def potion(dice):
        return do("DefineItem", item="tonic", name="Tonic", effect={"heal": dice})

    table.refuses(potion("1d6*Rank+"), "bad_dice")
    table.given(potion("2d6/(Caster Rank - 1)"))
    table.given(do("GiveItem", target="mira", item="Tonic"))
    message = why(table, do("UseItem", character="mira", item="Tonic"), by=ANA)
    assert "Mira" in message
    assert "'Caster Rank'" in message


def test_a_spell_takes_its_casters_numbers(table):
    table.when(do("CastSpell", caster="mira", spell="bolt", target="orc"), by=ANA, dice=[1, 4])
    orc = table.character("orc")
    assert (orc.hp, orc.conditions) == (78, {"dazed": 240})


def test_a_hit_keeps_the_numbers_of_the_moment_that_it_was_struck(table):
    table.given(do("SaveAttack", character="mira", name="Axe", damage="1d6xLevel-Debt"))
    table.refuses(do("SaveAttack", character="mira", name="Axe", damage="d6+Rage"), "bad_dice")
    table.when(do("Attack", attacker="mira", target="orc", using="Axe"), by=ANA, dice=[15])
    table.given(do("RemoveCounter", target="mira", counter="Level"))
    table.when(do("Defend", character="orc", move="none"), dice=[2])
    assert table.character("orc").hp == 90 - 11


def test_dice_with_a_term_are_rolled_for_each_target(table):
    both = ["mira", "orc"]
    table.when(do("ApplyDamage", targets=both, amount="1d6*Level"), dice=[2, 4])
    table.when(do("Heal", targets=both, hp="Level"))
    table.when(do("SetCounter", targets=both, counter="Level", by="Level"))
    table.when(do("SetCondition", targets=both, condition="slow", seconds="d4+Level"), dice=[1, 2])
    found = [(it.hp, it.conditions["slow"]) for it in map(table.character, both)]
    assert found == [(87, 7), (75, 12)]


def test_a_new_level_reads_the_sheet_from_before_its_gains(table):
    gains = {"max_hp": "1d6+Level", "attributes": {"pe": 2}, "counters": {"Level": 1, "Ki": "PE"}}
    table.when(do("EditCharacter", character="mira", by=gains), dice=[4])
    mira = table.character("mira")
    assert (mira.max_hp, mira.counters["Level"].value, mira.counters["Ki"].value) == (97, 4, 14)


def test_a_new_sheets_pools_may_name_attributes_that_are_rolled_with_it(table):
    fixed = {key: 10 for key in table.view(ANA)["characters"]["orc"]["attributes"] if key != "pe"}
    rolled = {"attributes": fixed, "roll_attributes": True, "counters": {"Level": 2}}
    table.when(sheet("imp", hp="PE+1d6*Level", **rolled), dice=[1, 2, 3, 5])
    assert table.character("imp").hp == 16
    table.refuses(sheet("elf", hp="60/(PE-6)", **rolled), "bad_dice")


def test_a_check_for_a_group_reads_each_ones_sheet(table):
    check = {"check": "custom", "expression": "d20+Level", "comparison": "at_least", "target": 15}
    assert table.odds(do("RollCheck", character="orc", **check))["success"] == Fraction(11, 20)
    table.when(do("RollCheck", targets=["mira", "orc"], **check), dice=[10, 10])
    assert [each.total for each in table.rolls] == [13, 15]


def test_odds_are_those_of_the_sheet_as_it_stands(table):
    odds = table.odds(do("SetCounter", target="mira", counter="Level", by="1d2*Level"))
    assert odds == {"3": Fraction(1, 2), "6": Fraction(1, 2)}


def test_a_corrected_counter_changes_the_damage_and_not_the_faces(table):
    table.when(do("SetCounter", target="mira", counter="Level", to=2), id="level")
    table.when(do("CastSpell", caster="mira", spell="bolt", target="orc"), dice=[1, 4])
    table.when(do("Correct", command="level", args={"to": 10}))
    assert table.character("orc").hp == 50


@pytest.mark.parametrize(
    "command",
    [
        do("RollDice", expression="d6+Secret", character="lich"),
        do("ApplyDamage", targets=["orc", "lich"], amount="d6+Level"),
        do("Heal", target="lich", hp="d6+Secret"),
        do("SetCounter", target="lich", counter="Rage", by="d6+Secret"),
        do("Attack", attacker="lich", target="orc", damage="d6+Secret/Level"),
        do("Attack", attacker="lich", target="orc", damage="d6+Secret/Level", surprise=True),
        do("CastSpell", caster="lich", spell="drain", target="orc"),
    ],
)
def test_no_roll_shows_the_numbers_of_a_veiled_sheet(table, command):
    drain = {"damage": "d6+Secret/Level"}
    counters = {"Secret": 271828, "Level": 314159}
    table.given(
        do("DefineSpell", spell="drain", name="Drain", cost=1, effect=drain),
        sheet("lich", veiled=True, counters=counters, power_points=9, spells={"drain": 100}),
    )
    faces = {"Attack": [15, 3][: 1 + ("surprise" in command[1])], "ApplyDamage": [3, 3]}
    table.when(command, dice=(faces | {"CastSpell": [1, 3]}).get(command[0], [3]))
    seen, everything = readable(table, BEN), " ".join(told(table))
    if command[0] == "Attack" and "surprise" not in command[1]:
        table.when(do("Defend", character="orc", move="none"), dice=[3])
        seen += readable(table, BEN)
    assert "271828" in everything or "314159" in everything
    assert "271828" not in seen
    assert "314159" not in seen


def test_a_term_rolls_as_its_number_would_now_or_later(table):
    rng = random.Random(7)
    values = {"Level": 3, "Pick Locks": 40, "p.e.": 14, "Debt": -5, '"Lore: Demons"': 25}
    table.given(do("EditCharacter", character="orc", max_hp=10**9, hp=10**9))
    for _ in range(15):
        parts = [(rng.choice(["+", " - ", "*", " x "]), rng.choice([*values])) for _ in range(3)]
        named = "(d6)" + "".join([sign + name for sign, name in parts])
        plain = "(d6)" + "".join([f"{sign}({values[name]})" for sign, name in parts])
        table.when(do("Attack", attacker="mira", target="orc", damage=named), dice=[15])
        later = table.when(do("Defend", character="orc", move="none"), dice=[4]).rolls[0].total
        assert later == table.when(do("RollDice", expression=plain), dice=[4]).rolls[0].total
