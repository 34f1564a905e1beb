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


def offered(table, member):
    return [move["type"] for move in table.view(member)["actions"]["moves"]]


def test_a_player_cannot_deal_while_the_other_side_is_deploying(table):
    deal, finish = ("DealWarpCards", {}), ("FinishDeploying", {"side": "blue"})
    table.given(SetUpBattle(("red", "blue")), unit("a", "red"))
    table.when(unit("b", "blue"), by=BEN)
    table.refuses(deal, "still_deploying", by=ANA)
    table.refuses(finish, "not_yours", by=ANA)
    assert "DealWarpCards" not in offered(table, ANA)
    assert table.preview(deal)["warning"] == "Side Red has not finished deploying."

    table.when(finish, by=BEN).when(unit("c", "blue", x=5), by=BEN)
    table.refuses(deal, "still_deploying", by=ANA)
    table.when(finish, by=BEN).refuses(finish, "not_deploying", by=BEN)
    assert "DealWarpCards" in offered(table, ANA)
    assert "warning" not in table.preview(deal, by=ANA)
    assert battle(table.when(deal, by=ANA))["deploying"] == []


def test_a_deal_against_a_side_with_no_units_is_warned_of(table):
    table.given(SetUpBattle(("red", "blue"), wait_for_deployment=False), unit("a", "red"))
    found = table.preview(("DealWarpCards", {}), by=ANA)
    assert found["warning"] == "Side Blue has deployed no units yet."
