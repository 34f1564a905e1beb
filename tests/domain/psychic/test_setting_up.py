import pytest

from rollbook_domain.kernel.decide.catalog import read_command
from rollbook_domain.kernel.dice.proof import DealOpened
from rollbook_domain.kernel.model.errors import Forbidden, Malformed
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.packs.psychic.battles import EndBattle, SetUpBattle
from rollbook_domain.packs.psychic.casting import CastPower
from rollbook_domain.packs.psychic.dealing import DealWarpCards
from rollbook_domain.packs.psychic.deployment import DeployUnit, Destination, MoveUnit, MoveUnits
from rollbook_domain.packs.psychic.powers import EditPower
from rollbook_domain.testing import ANA, BEN, Table
from tests.support.armies import activate, armies, battle, deal, move, power, status, told, unit
from tests.support.packs import RULES

SIDES = ["red", "blue"]


def test_the_standard_deck_has_22_force_8_nullify_and_one_of_each_special_card(table):
    deck = table.game.battle.deck()
    assert (deck.count("force"), deck.count("nullify"), len(set(deck))) == (22, 8, 8)
    assert battle(table)["deck_size"] == len(deck) == 36


def test_a_deck_of_ones_own_replaces_the_standard_one():
    table = Table().when(SetUpBattle(SIDES, deck={"nullify": 1, "force": 2, "reflection": 0}))
    assert table.game.battle.deck() == ["force", "force", "nullify"]


@pytest.mark.parametrize(("given", "kept"), [(1, "1d6"), (4, "4d6"), ("3D6", "3d6"), ("d6", "1d6")])
def test_warp_dice_are_a_number_or_notation(given, kept):
    table = Table().when(SetUpBattle(SIDES, warp_dice=given))
    assert battle(table)["settings"]["warp_dice"] == kept


@pytest.mark.parametrize(
    "args",
    [
        {"sides": ["red"]},
        {"sides": ["red", "red"]},
        {"sides": ["red", "blue", "green"]},
        {"warp_dice": 0},
        {"warp_dice": "5d6"},
        {"warp_dice": "2d6\n"},
        {"deck": {}},
        {"deck": {"joker": 1}},
        {"deck": {"force": 1001}},
        {"daemonic_table": ["nothing"] * 5},
        {"daemonic_table": ["explodes"] * 6},
    ],
)
def test_settings_that_make_no_battle_are_malformed(args):
    Table().refuses(("SetUpBattle", {"sides": SIDES, **args}), "bad_arguments")


@pytest.mark.parametrize("x", [float("nan"), float("inf"), -1e7, 10**400, "3", True])
def test_a_position_is_a_finite_number_on_the_table(x):
    with pytest.raises(Malformed):
        read_command("MoveUnit", {"unit": "seer", "x": x, "y": 0}, RULES)


def test_there_is_one_battle_at_a_time_and_powers_outlast_it(table):
    table.refuses(SetUpBattle(SIDES), "battle_under_way")
    activate(deal(table)).when(EndBattle())
    assert "Side Blue has 4 units left, and lost none. Side Red has 3" in told(table)[1]
    assert len(table.events_of(DealOpened)) == 1
    assert battle(table) is None
    table.refuses(DealWarpCards(), "no_battle")
    table.given(SetUpBattle(SIDES), unit("seer", "red", powers=["blast"]))
    assert (move(table), battle(table)["turn"], battle(table)["deck_size"]) == (("idle",), 0, 36)


def test_a_power_can_be_defined_before_any_battle_and_only_once():
    table = Table().when(power("lash", 5, 12.5, physical=True, effect="destroy"))
    assert "Lash is a psychic power: 5+, 12.5 cm, physical, destroys its target." in told(table)
    table.refuses(power("lash"), "power_exists")


def test_editing_a_power_changes_only_what_is_named(table):
    table.when(EditPower("ward", range_cm=0, constant=False))
    assert "Ward (4+, 30 cm, constant) is now Ward (4+, 0 cm)." in told(table)
    table.refuses(EditPower("lash", name="Lash"), "no_such_power")
    table.refuses(("EditPower", {"power": "ward"}), "bad_arguments")


def test_positions_are_kept_to_the_millimetre(table):
    table.when(unit("scout", "red", 1.26, -0.3), by=ANA)
    assert (status(table, "scout")["x"], status(table, "scout")["y"]) == (1.3, -0.3)
    assert told(table)[-1] == "Side Red deploys Scout at (1.3, -0.3)."


def test_a_player_deploys_only_for_their_side_and_between_turns(table):
    assert isinstance(table.refuses(unit("spy", "blue"), "not_yours", by=ANA), Forbidden)
    deal(table).refuses(unit("scout", "red"), "wrong_step", by=ANA)
    assert status(table.when(unit("scout", "red")), "scout")["alive"]


def test_a_unit_needs_a_side_defined_powers_and_an_id_of_its_own(table):
    table.refuses(unit("scout", "green"), "no_such_side")
    table.refuses(unit("scout", "red", powers=["lash"]), "no_such_power")
    table.refuses(unit("witch", "red"), "unit_exists")


def test_copies_are_numbered_and_stand_in_ranks_of_ten(table):
    table.when(unit("rat", "blue", 40, 0, copies=12, spacing_cm=1.5), by=BEN)
    places = [(status(table, f"rat-{n}")["x"], status(table, f"rat-{n}")["y"]) for n in (1, 10, 12)]
    assert places == [(40, 0), (53.5, 0), (41.5, 1.5)]
    assert told(table)[-1] == "Side Blue deploys Rat 1 to Rat 12, starting at (40, 0)."
    table.refuses(unit("r" * 63, "blue", copies=2), "bad_arguments")
    table.refuses(unit("giant", "blue", x=1, copies=2, spacing_cm=1e6), "bad_arguments")


def test_a_second_batch_numbers_on_by_id_or_by_name_and_takes_the_free_places(table):
    table.given(unit("rat", "blue", 40, 0, copies=3), ("RemoveUnit", {"unit": "rat-3"}))
    table.given(unit("rat", "blue", 40, 0, copies=2))
    table.given(DeployUnit("vermin", "red", "rat", 40.5, 0, copies=2))
    standing = [(id, it["name"], it["x"]) for id, it in battle(table)["units"].items()]
    assert standing[-4:] == [
        ("rat-4", "Rat 4", 44),
        ("rat-5", "Rat 5", 46),
        ("vermin-6", "rat 6", 48.5),
        ("vermin-7", "rat 7", 50.5),
    ]


def test_a_single_unit_steps_aside_only_from_the_very_point_where_another_stands(table):
    table.given(unit("a", "red"), unit("b", "red", x=0.1), unit("c", "red", spacing_cm=0))
    assert [status(table, each)["x"] for each in "abc"] == [2, 0.1, 0]


def test_a_battle_holds_as_many_units_as_the_limit():
    table = Table(limits=Limits(units=9)).given(*armies())
    refusal = table.refuses(unit("rat", "red", copies=3), "too_many_units")
    assert "ROLLBOOK_MAX_UNITS" in refusal.message
    assert len(battle(table.when(unit("rat", "red", copies=2)))["units"]) == 9


def test_several_units_move_together_or_not_at_all(table):
    own = (Destination("seer", 1, 2), Destination("guard", 3, 4.5))
    table.refuses(MoveUnits((*own, Destination("brute", 0, 0))), "not_yours", by=ANA)
    table.when(MoveUnits(own), by=ANA)
    assert told(table)[-1] == "Seer moves to (1, 2); Guard moves to (3, 4.5)."
    assert status(table, "guard")["y"] == 4.5


def test_no_unit_moves_while_a_cast_is_open(table):
    deal(table).when(MoveUnit("brute", 26, 0), by=BEN).when(CastPower("seer", "blast", "brute"))
    table.refuses(MoveUnit("brute", 99, 0), "wrong_step", by=BEN)


def test_copies_cannot_multiply_a_long_list_of_powers_into_a_huge_commit():
    powers = [f"{n:064}" for n in range(42)]
    table = Table().given(SetUpBattle(tuple(SIDES)))
    for each in powers:
        table.when(("DefinePower", {"power": each, "name": "P", "target_number": 2, "range_cm": 1}))
    choir = {"unit": "choir", "side": "red", "name": "Choir", "x": 0, "y": 0, "powers": powers}
    table.refuses(("DeployUnit", {**choir, "copies": 2000}), "too_much_at_once", by=ANA)
    assert len(table.when(("DeployUnit", {**choir, "copies": 2}), by=ANA).game.battle.units) == 2
