"""What a condition carries: helplessness, extra S.D.C., modifiers, and each round's toll."""

from random import Random

import pytest

from rollbook_domain.pack import Pack
from rollbook_domain.packs.characters import CHARACTERS
from rollbook_domain.packs.characters.aggregates import CLOCK, SHEETS
from rollbook_domain.packs.characters.rounds import ROUND_LENGTH
from rollbook_domain.testing import ANA, BEN, Table
from tests.support.party import (
    attack,
    cast,
    check,
    damage,
    defend,
    do,
    initiative,
    mage,
    person,
    pools,
    readable,
    spell,
    told,
    wait,
)

WEAK = [{"value": -2, "applies_to": ["strike"]}]
NEXT = do("NextTurn")


def condition(target, name, **carried):
    return do("SetCondition", target=target, condition=name, **carried)


def extra(table, character):
    effects = table.view()["characters"][character]["condition_effects"]
    return {name: each["sdc"] for name, each in effects.items()}


def turns(table, count):
    return [table.when(NEXT).view()["encounter"]["turn"] for _ in range(count)]


@pytest.fixture
def fight(table):
    """In the order Mira, Brand, Imp."""
    table.given(mage("mira", owner=ANA), person("brand", owner=BEN), person("imp", sdc=4))
    return table.when(initiative("mira", "brand", "imp"), dice=[15, 10, 5])


def test_the_helpless_neither_act_nor_defend_but_still_save(fight):
    fight.given(spell(), do("DefineItem", item="tea", name="Tea"))
    fight.given(do("GiveItem", target="mira", item="Tea"), condition("mira", "held", helpless=True))
    for act in (cast(), attack("mira", "imp"), do("UseItem", character="mira", item="tea")):
        assert "Mira is helpless" in fight.refuses(act, "cannot_act", by=ANA).message
    assert "Attack" not in fight.view(ANA)["actions"]["commands"]
    assert fight.when(check("mira", "psi"), by=ANA, dice=[19]).outcome == "success"
    fight.when(attack("imp", "mira", 3), dice=[12])
    assert pools(fight, "mira") == (0, 17, "ok")
    assert fight.view()["pending_attacks"] == []


def test_an_open_hit_on_one_who_becomes_helpless_can_only_be_taken(fight):
    fight.when(attack("imp", "mira", 3), dice=[12]).given(condition("mira", "held", helpless=True))
    assert [each["args"]["move"] for each in fight.view(ANA)["actions"]["moves"]] == ["none"]
    fight.refuses(defend("mira"), "cannot_act", by=ANA)
    assert pools(fight.when(defend("mira", "none"), by=ANA), "mira") == (0, 17, "ok")


def test_a_round_of_sleep_costs_one_turn(fight):
    fight.given(spell(condition="asleep", helpless=True, seconds=15))
    fight.when(cast(target="imp"), dice=[1])
    assert turns(fight, 4) == ["brand", "mira", "brand", "imp"]


def test_one_whose_helplessness_ends_on_their_own_turn_has_that_turn(fight):
    fight.given(NEXT, condition("brand", "dazed", helpless=True, seconds=15))
    assert turns(fight, 3) == ["imp", "mira", "brand"]
    assert fight.character("brand").can_act


def test_rounds_go_on_while_everyone_is_helpless(fight):
    everyone = {"targets": ["mira", "brand", "imp"], "helpless": True, "seconds": 30}
    fight.given(do("SetCondition", condition="asleep", **everyone))
    assert turns(fight, 3) == ["mira", "mira", "brand"]
    assert fight.read(CLOCK) == 30


def test_extra_sdc_goes_first_and_the_soonest_to_end_first_of_all(fight):
    fight.given(condition("imp", "ward", sdc=5), condition("imp", "bark", sdc=3, minutes=1))
    fight.given(damage("imp", 4), damage("imp", 2, direct=True))
    assert (extra(fight, "imp"), pools(fight, "imp")) == ({"ward": 4, "bark": 0}, (4, 18, "ok"))
    fight.given(do("Heal", target="imp", sdc=9), damage("imp", 5))
    assert (extra(fight, "imp"), pools(fight, "imp")) == ({"ward": 0, "bark": 0}, (3, 18, "ok"))


def test_a_recast_renews_and_never_stacks(fight):
    ward = {"condition": "ward", "sdc": "2d6", "minutes": "1d4", "modifiers": WEAK}
    fight.given(do("DefineSpell", spell="spark", name="Ward", cost=1, effect=ward, aim="self"))
    fight.when(cast(), dice=[1, 4, 5, 5]).given(damage("mira", 3))
    fight.when(cast(), dice=[1, 1, 2, 2])
    assert (extra(fight, "mira"), fight.character("mira").conditions) == (
        {"ward": 7},
        {"ward": 240},
    )
    fight.when(cast(), dice=[1, 1, 6, 6])
    assert extra(fight, "mira") == {"ward": 12}
    assert [each.value for each in fight.character("mira").standing_modifiers("strike")] == [-2]


@pytest.mark.parametrize(
    "ending",
    [cast(target="imp"), do("ClearCondition", target="imp", condition="Hex"), wait(10)],
    ids=["cure", "by hand", "expiry"],
)
def test_all_that_a_condition_carried_ends_with_it(fight, ending):
    before = fight.given(spell(cures=("HEX", "gout"))).character("imp")
    carried = {"sdc": 5, "helpless": True, "modifiers": WEAK, "damage_each_round": 9}
    fight.given(condition("imp", "hex", seconds=10, **carried))
    fight.when(ending, dice=[1] if ending[0] == "CastSpell" else []).given(wait(60))
    assert fight.character("imp") == before


def test_damage_comes_as_each_round_ends_and_as_often_as_the_condition_has_rounds(fight):
    fight.given(NEXT).when(
        condition("imp", "burning", damage_each_round="1d6", seconds=30), dice=[3]
    )
    fight.given(NEXT, NEXT)
    assert told(fight)[0].endswith("Imp takes 3 damage as the rounds go by.")
    turns(fight, 9)
    assert (pools(fight, "imp"), fight.character("imp").conditions) == ((0, 18, "ok"), {})


def test_poison_runs_its_course_over_any_length_of_time(table):
    table.given(person("imp", sdc=4), condition("imp", "venom", damage_each_round=3, direct=True))
    table.given(wait(120))
    assert (pools(table, "imp"), table.character("imp").coma_since) == ((4, -4, "coma"), 105)
    table.given(do("PassTime", days=10**6))
    assert pools(table, "imp") == (4, -13, "dead")
    assert told(table)[0].endswith("Imp takes 9 damage as the rounds go by. Imp succumbs.")


def test_healing_each_round_ends_a_coma_unless_death_comes_first(table):
    table.given(person("troll"), person("imp", pe=1), damage("troll", 25), damage("imp", 21))
    table.given(wait(3590), condition("imp", "mending", heal_each_round=1))
    table.given(condition("troll", "mending", heal_each_round=1), do("PassTime", days=10**6))
    assert [pools(table, each) for each in ("troll", "imp")] == [(0, 20, "ok"), (0, -1, "dead")]


@ROUND_LENGTH.supplied_by
def six_seconds(play):
    return 6


def test_each_round_is_as_long_as_the_tables_game_says():
    table = Table(Pack("quick", api=1, requires=["characters"], modules=[__name__]))
    table.given(person("imp"), condition("imp", "burning", damage_each_round=1), wait(60))
    assert table.character("imp").hp == 10


@pytest.mark.parametrize("secrecy", ["veiled", "hidden"])
def test_a_secret_sheets_toll_shows_neither_in_the_entries_nor_in_their_number(secrecy):
    def as_ana_sees_it(**carried):
        table = Table().given(person("ogre", hp=90, **{secrecy: True}))
        table.given(condition("ogre", "lit", **carried), wait(30), damage("ogre", 2))
        return readable(table, ANA), len(table.past.log)

    assert as_ana_sees_it(sdc=0) == as_ana_sees_it(sdc=7, damage_each_round=5)


def test_the_table_sees_that_a_veiled_foe_is_helpless_or_has_fallen(table):
    table.given(person("ogre", hidden=True))
    table.given(condition("ogre", "webbed", helpless=True, damage_each_round=21))
    table.given(do("RevealCharacter", target="ogre"), wait(15))
    assert told(table, ANA) == ["The clock moves on 15 seconds. Ogre is in a coma."]
    seen = table.view(ANA)["characters"]["ogre"]
    assert (seen["helpless"], "condition_effects" in seen) == (["webbed"], False)


def _some_condition(rng):
    parts = {
        "sdc": rng.randint(1, 12),
        "helpless": True,
        "modifiers": WEAK,
        "heal_each_round": rng.randint(1, 4),
        "damage_each_round": rng.randint(1, 5),
        "seconds": rng.randint(1, 200),
    }
    parts = {key: value for key, value in parts.items() if rng.random() < 0.5}
    parts["direct"] = "damage_each_round" in parts and rng.random() < 0.4
    return condition(rng.choice(["imp", "ogre", "door"]), rng.choice("abc"), **parts)


@pytest.mark.parametrize("seed", range(5))
def test_one_long_wait_does_what_many_short_ones_do_and_no_sheet_goes_wrong(seed):
    rng, whole, by_parts = Random(seed), Table(CHARACTERS), Table(CHARACTERS)
    steps = [person("imp", hp=40, sdc=9), person("ogre", hp=70, veiled=True)]
    steps += [do("CreateCharacter", character="door", name="Door", object=True, sdc=80)]
    for _ in range(6):
        steps += [_some_condition(rng) for _ in range(3)] + [damage("imp", rng.randint(0, 9))]
        waits = [rng.randint(1, 20) for _ in range(rng.randint(2, 9))]
        whole.given(*steps, wait(sum(waits)))
        by_parts.given(*steps, *map(wait, waits))
        steps = []
        assert whole.read(SHEETS) == by_parts.read(SHEETS)
        for it in whole.read(SHEETS).values():
            carried = {*it.helpless, *it.condition_effects, *it.condition_modifiers}
            assert carried <= it.conditions.keys()
            assert 0 <= it.sdc <= it.max_sdc
            assert it.hp <= it.max_hp
            assert all(each.sdc >= 0 for each in it.condition_effects.values())
            assert (it.status == "coma") == (it.coma_since is not None)
            assert it.object or (it.status == "ok") == (it.hp > 0)


def test_a_correction_and_an_undo_take_the_toll_with_them(table):
    table.given(person("imp"))
    table.when(condition("imp", "burning", damage_each_round=2, seconds=45), id="fire")
    burning = table.character("imp")
    assert table.given(wait(60)).character("imp").hp == 14
    assert table.given(do("Undo")).character("imp") == burning
    table.given(wait(60), do("Correct", command="fire", args={"damage_each_round": 1}))
    assert table.character("imp").hp == 17
