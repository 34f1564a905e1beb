"""A side goes by the name that it was given."""

import pytest

from rollbook_domain.packs.psychic.battles import EndBattle, SetUpBattle
from rollbook_domain.testing import ANA, BEN, Table
from tests.support.armies import battle, told, unit


@pytest.fixture
def table():
    return Table()


def side_of(table, member):
    return table.view(member)["members"][member]["side"]


def test_a_side_may_be_named_in_any_script_and_with_spaces(table):
    table.given(SetUpBattle(("红方", "Space Marines")))
    table.given(("AssignSide", {"member": ANA, "side": "红方"}))
    table.when(unit("scout", "Space Marines"))
    assert told(table)[1].startswith("Side Space Marines deploys Scout")
    table.when(
        ("DealWarpCards", {"initiative": "红方", "cards": ["nullify", "force"]}), entered=[1, 1]
    )
    assert battle(table, ANA)["sides"]["红方"]["hand"] == ["nullify"]
    assert "hand" not in battle(table, ANA)["sides"]["Space Marines"]


def test_a_player_keeps_a_side_that_is_written_another_way_in_the_next_battle(table):
    table.given(
        SetUpBattle(("Orks", "space-marines")),
        ("AssignSide", {"member": ANA, "side": "Orks"}),
        ("AssignSide", {"member": BEN, "side": "space-marines"}),
        EndBattle(),
    )
    table.when(SetUpBattle(("orks", "Space Marines")))
    assert (side_of(table, ANA), side_of(table, BEN)) == ("orks", "Space Marines")
    table.when(unit("boy", "orks"), by=ANA)


def test_a_player_is_put_on_the_side_that_was_meant(table):
    table.given(SetUpBattle(("Orks", "Eldar")))
    table.when(("AssignSide", {"member": ANA, "side": "orks"}))
    assert side_of(table, ANA) == "Orks"


def test_sides_that_differ_only_in_case_keep_their_own_players(table):
    table.given(SetUpBattle(("red", "Red")))
    assert side_of(table, ANA) == "red"
    table.when(("AssignSide", {"member": BEN, "side": "RED"}))
    assert side_of(table, BEN) == "RED"
