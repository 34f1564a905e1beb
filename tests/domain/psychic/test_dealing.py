import pytest

from rollbook_domain.kernel.dice.proof import DealOpened
from rollbook_domain.packs.psychic.battles import SetUpBattle
from rollbook_domain.packs.psychic.casting import CastPower
from rollbook_domain.packs.psychic.casualties import EditUnit
from rollbook_domain.packs.psychic.dealing import DealWarpCards
from rollbook_domain.packs.psychic.turns import EndTurn, Pass
from rollbook_domain.packs.psychic.weapons import CloseCombat
from rollbook_domain.testing import ANA, BEN, Table
from tests.support.armies import activate, armies, battle, deal, hand, move, passes, told, unit


def sizes(table):
    return [side["hand_size"] for side in battle(table)["sides"].values()]


@pytest.mark.parametrize(
    ("dice", "first", "dealt"),
    [
        ([5, 2, 3, 4], "red", [4, 3]),
        ([2, 5, 3, 4], "blue", [3, 4]),
        ([2, 5, 4, 4], "blue", [4, 4]),
        ([3, 3, 6, 6, 1, 2, 1, 2], "blue", [1, 2]),
    ],
)
def test_the_winner_of_the_roll_off_goes_first_and_gets_the_odd_card(table, dice, first, dealt):
    table.when(DealWarpCards(), by=BEN, dice=dice)
    assert (move(table), sizes(table)) == (("act", first), dealt)
    assert battle(table)["deck_size"] == 36 - sum(dealt)


def test_real_cards_are_dealt_in_turn_from_the_side_named(table):
    cards = ("nullify", "force", "reflection", "energy_drain")
    table.when(DealWarpCards("blue", cards), entered=[1, 2])
    assert (hand(table, "blue"), hand(table, "red")) == (["nullify", "reflection"], ["force"])
    assert "Turn 1: side Blue has the initiative and gets 2 cards; side Red gets 1 card." in told(
        table
    )


def test_no_more_is_dealt_than_the_deck_holds():
    table = Table().given(*armies(deck={"force": 1}, warp_dice=4))
    table.when(DealWarpCards("red"), dice=[6, 6, 6, 6])
    assert (sizes(table), battle(table)["deck_size"]) == ([1, 0], 0)


def test_real_cards_must_be_enough_and_in_the_deck(table):
    table.refuses(DealWarpCards("red", ("force",) * 2), "too_few_cards", entered=[1, 2])
    table.refuses(DealWarpCards("red", ("reflection",) * 2), "not_in_deck", entered=[1, 1])


def test_real_cards_with_the_servers_dice_must_suit_any_roll(table):
    table.refuses(DealWarpCards("red", ("force",) * 11), "too_few_cards")
    table.refuses(DealWarpCards("red", ("force",) * 3 + ("nullify",) * 9), "not_in_deck")
    assert sizes(table.when(DealWarpCards("red", ("force",) * 12), dice=[1, 2])) == [2, 1]


def test_only_the_gm_names_the_initiative_or_the_cards(table):
    table.refuses(DealWarpCards("red"), "gm_only", by=ANA)
    table.refuses(DealWarpCards(cards=("force",) * 12), "gm_only", by=ANA)
    table.refuses(DealWarpCards("green"), "no_such_side")


def test_a_table_that_allows_no_real_dice_allows_no_real_cards():
    table = Table(entered_dice="never").given(*armies())
    table.refuses(DealWarpCards(cards=("force",) * 12), "entered_dice_forbidden")


def test_the_gm_plays_a_side_with_no_player_and_an_onlooker_cannot_deal():
    table = Table().when(SetUpBattle(("red", "daemons")))
    table.refuses(DealWarpCards(), "not_yours", by=BEN)
    table.when(DealWarpCards("daemons")).refuses(Pass("daemons"), "not_yours", by=ANA)
    assert move(table.when(Pass("daemons"))) == ("act", "red")


def test_a_turn_has_one_deal(table):
    deal(table).refuses(DealWarpCards(), "wrong_step")


def test_the_act_step_ends_at_two_passes_in_a_row(table):
    deal(table).refuses(Pass("blue"), "not_your_turn", by=BEN)
    passes(activate(passes(table), "witch", "blast", "guard"))
    assert move(passes(table)) == ("act", "blue")
    assert move(passes(table)) == ("end", "red", "blue")


@pytest.mark.parametrize(("first", "last"), [("red", "blue"), ("blue", "red")])
def test_the_end_step_closes_when_both_sides_have_passed(table, first, last):
    passes(deal(table, "nullify", "force"), 2).when(Pass(first))
    table.refuses(Pass(first), "not_your_turn")
    assert sizes(table) == [1, 1]
    table.when(Pass(last))
    assert (move(table), sizes(table), battle(table)["deck_size"]) == (("idle",), [0, 0], 36)
    assert len(table.events_of(DealOpened)) == 1
    table.refuses(Pass(first), "wrong_step")


def test_an_unplayed_destroy_power_is_kept_in_plain_sight(table):
    deal(table, "force destroy_power").when(EndTurn())
    assert battle(table, BEN)["sides"]["red"] == {"hand_size": 1, "kept": ["destroy_power"]}
    assert battle(table)["deck_size"] == 35
    table.refuses(DealWarpCards("red", ("destroy_power", "force")), "not_in_deck", entered=[1, 1])
    assert hand(deal(table, "nullify"), "red") == ["destroy_power", "nullify"]


def test_the_gm_cuts_a_turn_short_unless_a_cast_is_open(table):
    deal(table).refuses(EndTurn(), "gm_only", by=ANA)
    table.when(CastPower("seer", "blast", "brute")).refuses(EndTurn(), "wrong_step")
    assert move(passes(table, dice=[1]).when(EndTurn())) == ("idle",)


def test_a_turn_with_no_deal_can_be_ended_once_a_unit_has_fought(table):
    table.refuses(EndTurn(), "wrong_step")
    table.when(CloseCombat("guard", "brute"), dice=[1, 1, 1, 1]).when(EndTurn())
    assert battle(table)["attacked"] == []


def test_a_deal_is_previewed_however_many_psykers_are_psyked_out(table):
    table.when(unit("monk", "red", powers=["blast"], copies=13))
    table.given(*[EditUnit(f"monk-{n}", psyked_out=True) for n in range(1, 14)])
    assert table.preview(DealWarpCards(), by=ANA) == {}
