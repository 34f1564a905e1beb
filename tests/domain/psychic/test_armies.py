"""Armies that outlast a battle: saving, deploying, mending and the rematch."""

from random import Random

import pytest

from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.packs.psychic import (
    PSYCHIC,
    CloseCombat,
    DeployArmy,
    EditUnit,
    EndBattle,
    EndTurn,
    FinishDeploying,
    MoveUnit,
    Rematch,
    RemoveArmy,
    RemovePower,
    RemoveUnit,
    SaveArmy,
    SetUpBattle,
)
from rollbook_domain.testing import ANA, BEN, WATCHER, Table
from tests.support.armies import battle, deal, power, status, told, unit

SIDES = SetUpBattle(("red", "blue"))
SAVE = SaveArmy("host", "The Host", "red")


def units(table, side):
    return {key: it for key, it in battle(table)["units"].items() if it["side"] == side}


def places(table, side):
    return [(it["x"], it["y"]) for it in units(table, side).values()]


def listing(army, *listed):
    return {"army": army, "name": army.title(), "units": [{"name": "Rat"} | it for it in listed]}


def fight_a_turn(table):
    """Red loses Guard, and the Seer moves, is psyked out and loses two powers."""
    deal(table).given(
        MoveUnit("seer", 9, 9),
        RemoveUnit("guard"),
        EditUnit("seer", powers=("ward",), psyked_out=True),
        EndTurn(),
    )


@pytest.fixture
def deploying():
    return Table().given(SIDES, power("blast"), unit("seer", "red"), unit("witch", "blue", x=30))


@pytest.mark.parametrize("ended", [False, True])
def test_an_army_is_saved_as_it_took_the_field(table, ended):
    began = units(table, "red")
    fight_a_turn(table)
    table.given(*[EndBattle()] * ended).when(SaveArmy("host", "The Host", "RED"), by=ANA)
    table.given(*[EndBattle()] * (not ended), SIDES).when(DeployArmy("host", "red"), by=ANA)
    assert units(table, "red") == began
    assert told(table)[-1] == "Side Red deploys The Host, with 3 units."


def test_a_unit_withdrawn_in_deployment_is_neither_saved_nor_lost(deploying):
    deploying.given(unit("slip", "red", y=5), RemoveUnit("slip"), SAVE, EndBattle())
    assert [it["id"] for it in deploying.view(WATCHER)["armies"]["host"]["units"]] == ["seer"]
    assert deploying.view()["battle_result"]["losses"] == {"red": 0, "blue": 0}


def test_both_sides_deploy_one_army_and_face_each_other(table):
    table.given(SAVE, EndBattle(), SIDES, DeployArmy("host", "red"))
    table.when(DeployArmy("host", "blue"), by=BEN)
    names = {key: it["name"] for key, it in units(table, "blue").items()}
    assert names == {"seer-2": "Seer 2", "adept-2": "Adept 2", "guard-2": "Guard 2"}
    assert places(table, "red") == [(0, 0), (0, 10), (5, 0)]
    assert places(table, "blue") == [(25, 0), (25, 10), (30, 0)]
    table.when(DeployArmy("host", "blue", 100, -50))
    assert places(table, "blue")[3:] == [(100, -50), (100, -40), (105, -50)]


def test_no_deployment_of_an_army_takes_the_id_or_the_place_of_another_unit():
    rng, table = Random(5), Table().given(SIDES)
    ids = ["rat", "rat-1", "rat-2", "rat-2-2", "7", "r" * 64, "r" * 62 + "-2"]
    expected = 0
    for _ in range(12):
        listed = [
            {"unit": key, "name": "R" * rng.choice([1, 200])}
            | rng.choice([{}, {"x": 3 * n, "y": rng.choice([0, 10])}])
            for n, key in enumerate(rng.sample(ids, rng.randint(1, 5)))
        ]
        deploy = DeployArmy("mob", rng.choice(SIDES.sides))
        table.given(("DefineArmy", listing("mob", *listed)), deploy)
        expected += len(listed)
        assert len({*places(table, "red"), *places(table, "blue")}) == expected
    assert all(len(k) <= 64 and len(it["name"]) <= 200 for k, it in battle(table)["units"].items())


def test_a_correction_leaves_each_unit_of_an_army_its_id(table):
    table.given(SAVE, EndBattle(), SIDES).when(DeployArmy("host", "red"), id="first")
    table.given(DeployArmy("host", "blue"), RemoveUnit("guard-2"))
    table.when(("Correct", {"command": "first", "drop": True}))
    alive = {key: it["alive"] for key, it in battle(table)["units"].items()}
    assert alive == {"seer-2": True, "adept-2": True, "guard-2": False}


def test_a_player_keeps_to_their_own_side_and_their_own_armies(table):
    table.when(SAVE, by=ANA).when(SaveArmy("stock", "Stock", "blue"))
    table.refuses(SaveArmy("spy", "Spy", "red"), "not_yours", by=BEN)
    table.refuses(DeployArmy("host", "red"), "not_yours", by=BEN)
    for army in ("host", "stock"):
        table.refuses(SaveArmy(army, "Mine", "blue"), "not_yours", by=BEN)
        table.refuses(RemoveArmy(army), "not_yours", by=BEN)
    deal(table).refuses(DeployArmy("host", "red"), "wrong_step", by=ANA)
    table.when(SAVE).when(SAVE, by=ANA).when(RemoveArmy("host"), by=ANA)
    assert [*table.view(BEN)["armies"]] == ["stock"]


def test_a_player_fills_neither_the_library_nor_the_battle():
    table = Table(limits=Limits(units=8)).given(SIDES, unit("rat", "red", copies=3))
    for n in range(20):
        table.when(SaveArmy(f"a{n}", "Rats", "red"), by=ANA)
    table.refuses(SAVE, "too_many_armies", by=ANA)
    table.when(SaveArmy("a0", "Again", "red"), by=ANA)
    table.refuses(DeployArmy("a0", "red"), "too_many_units", by=ANA)
    table.when(DeployArmy("a0", "red")).refuses(DeployArmy("a0", "blue"), "too_many_units")


def test_an_army_names_only_powers_that_are_defined():
    army = listing("mob", {"unit": "rat", "powers": ["fog"]})
    fog = {"power": "fog", "name": "Fog", "target_number": 3, "range_cm": 9}
    table = Table()
    table.refuses(("DefineArmy", army), "no_such_power")
    table.when(("ImportLibrary", {"definitions": {"DefineArmy": [army], "DefinePower": [fog]}}))
    table.given(SIDES, DeployArmy("mob", "red"), EndBattle(), RemovePower("fog"))
    table.given(Rematch(), DeployArmy("mob", "red"))
    assert [it["powers"] for it in units(table, "red").values()] == [[], []]


def test_the_result_tells_the_losses_and_the_turns(table):
    fight_a_turn(table)
    deal(table, psyked_out=[6]).when(EndBattle())
    assert table.view(BEN)["battle_result"] == {
        "standing": {"red": 2, "blue": 4},
        "losses": {"red": 1, "blue": 0},
        "turns": 2,
    }
    assert told(table)[1] == (
        "The battle ends after 2 turns. Side Blue has 4 units left, and lost none. "
        "Side Red has 2 units left, and lost 1: Guard."
    )


def test_a_rematch_is_the_battle_as_it_began():
    table = Table()
    table.refuses(Rematch(), "no_battle")
    table.given(SetUpBattle(("red", "blue"), store_cap=2), power("ward"), power("blast"))
    table.given(unit("seer", "red", powers=("ward", "blast")), unit("guard", "red"))
    table.given(unit("witch", "blue"), MoveUnit("witch", 40, 4), EditUnit("guard", combat=2))
    began = battle(table)
    fight_a_turn(table)
    table.given(unit("late", "red")).refuses(Rematch(), "battle_under_way")
    table.given(EndBattle(), Rematch())
    assert battle(table) == began
    assert battle(table.when(("Undo", {}))) is None


def test_a_player_mends_their_own_unit_until_its_deployment_is_over(deploying):
    table, mend = deploying, EditUnit("seer", name="Sage", powers=("blast",))
    table.refuses(mend, "not_yours", by=BEN)
    table.when(mend, by=ANA)
    assert "Ana edits Seer: name from Seer to Sage; powers from none to blast." in told(table)
    table.given(FinishDeploying("red")).refuses(mend, "gm_only", by=ANA)
    table.given(FinishDeploying("blue")).when(CloseCombat("seer", "witch"), dice=[1, 1, 6, 6])
    # To deploy again brings no veteran back.
    table.when(unit("late", "red"), by=ANA).when(EditUnit("late", combat=1), by=ANA)
    table.refuses(EditUnit("seer", alive=True), "gm_only", by=ANA)
    assert not status(table, "seer")["alive"]


def test_two_friends_need_no_gm_for_any_of_it():
    table, ana, ben = Table(PSYCHIC, for_two=True), "m1", "m2"
    table.when(SIDES, by=ana).when(unit("seer", "red"), by=ana).when(SAVE, by=ana)
    table.when(DeployArmy("host", "blue"), by=ben).when(EditUnit("seer-2", combat=1), by=ben)
    table.refuses(EditUnit("seer", combat=-9), "needs_agreement", by=ben)
    theirs = {"definitions": {"DefineArmy": [listing("host", {"unit": "rat"})]}, "update": True}
    table.refuses(("ImportLibrary", theirs), "not_yours", by=ben)
    table.when(EndBattle(), by=ben).when(Rematch(), by=ben)
    assert [*battle(table, ana)["units"]] == ["seer", "seer-2"]


def test_armies_that_one_friend_loads_are_for_both_to_keep():
    table, ana, ben = Table(PSYCHIC, for_two=True), "m1", "m2"
    both = [listing("host", {"unit": "seer"}), listing("mob", {"unit": "rat"})]
    table.when(("ImportLibrary", {"definitions": {"DefineArmy": both}}), by=ana).when(SIDES, by=ana)
    table.when(DeployArmy("mob", "blue"), by=ben).when(EditUnit("rat", combat=1), by=ben)
    table.when(SaveArmy("mob", "Mob", "blue"), by=ben).when(RemoveArmy("host"), by=ben)
    armies = table.view(ana)["armies"]
    assert ([*armies], armies["mob"]["units"][0]["combat"]) == (["mob"], 1)


def test_a_sentence_gives_a_side_its_name():
    table = Table().given(SetUpBattle(("night-goblins", "iOrks")))
    assert told(table)[1].startswith("A battle begins between Night goblins and iOrks,")
    assert told(table.when(FinishDeploying("night-goblins")))[1].startswith("Side Night goblins ")
