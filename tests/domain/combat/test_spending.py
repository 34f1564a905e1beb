import pytest

from rollbook_domain.packs.d20 import Attack
from rollbook_domain.testing import ANA, BEN, Table
from tests.support.party import do, person, readable, told


def archer(**sheet):
    table = Table().given(person("mira", owner=ANA, **sheet), person("orc"), person("imp"))
    bow = {"name": "Bow", "damage": "1d6", "ranged": True, "spends": "arrows"}
    return table.given(do("SaveAttack", character="mira", **bow))


def shot(**more):
    return do("Attack", attacker="mira", using="bow", **more or {"target": "orc"})


def left(table):
    sheet = table.character("mira")
    return sum(
        [it.count for it in sheet.items.values()] + [it.value for it in sheet.counters.values()]
    )


@pytest.mark.parametrize("kept", ["items", "counters"])
def test_each_shot_takes_one_hit_or_miss_until_there_is_none(kept):
    table = archer(**{kept: {"Arrows": 2}})
    assert left(table.when(shot(), by=ANA, dice=[2])) == 1
    assert left(table.when(shot(targets=["orc", "imp"]), by=ANA, dice=[15])) == 0
    refusal = table.refuses(shot(), "none_left", by=ANA)
    assert "Bow spends arrows, and Mira has none" in refusal.message
    assert left(table.when(do("Undo"))) == 1


def test_the_gm_can_override_an_empty_quiver_and_it_stays_empty():
    table = archer(counters={"Arrows": 0})
    table.when(do("Override", reason="One from the floor", type="Attack", args=shot()[1]), dice=[2])
    assert (told(table)[-1], left(table)) == ("Mira attacks Orc: a miss.", 0)


def test_a_player_who_types_the_bows_damage_to_save_an_arrow_is_listed():
    table = archer(items={"Arrows": 2})
    with_bow = Attack("mira", "orc", damage="1d6", using="Bow")
    without = Attack("mira", "orc", damage="1d6", ranged=True)
    assert not with_bow.done_by_hand(table.game, table.member(ANA))
    assert without.done_by_hand(table.game, table.member(ANA)) == ["damage"]


def test_what_a_veiled_archer_spends_is_part_of_their_sheet():
    table = archer(items={"Arrows": 2}, veiled=True).when(shot(), by=ANA, dice=[2])
    assert left(table) == 1
    assert "arrows" not in readable(table, BEN).lower()
