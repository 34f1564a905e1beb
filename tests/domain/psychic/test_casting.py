from fractions import Fraction

import pytest

from rollbook_domain.packs.psychic.casting import CastPower, Thwart
from rollbook_domain.packs.psychic.casualties import EditUnit
from rollbook_domain.packs.psychic.deployment import MoveUnit
from rollbook_domain.packs.psychic.powers import EditPower
from rollbook_domain.packs.psychic.turns import EndTurn, Pass
from rollbook_domain.testing import ANA, BEN
from tests.support.armies import activate, battle, deal, hand, move, passes, status, told

BLAST = CastPower("seer", "blast", "brute")


def test_a_cast_is_told_with_its_working(table):
    deal(table, "force force", "force force")
    table.when(CastPower("seer", "blast", "brute", 2), by=ANA)
    assert told(table)[1:] == [
        "Seer casts Blast at Brute with 2 force.",
        "Side Blue may thwart, or pass.",
    ]
    table.when(Thwart("blue", 1), by=BEN, dice=[3])
    assert told(table)[1:4] == [
        "Side Blue thwarts with 1 force: Blast needs 3+.",
        "Seer rolls d6 to activate Blast: 3 + 2 force − 1 thwart = 4; needs 4 or more: success.",
        "Side Blue may counter, or pass.",
    ]
    assert table.outcome is None
    table.when(Pass("blue"), by=BEN, dice=[])
    assert told(table)[1:] == [
        "Side Blue passes.",
        "Seer’s Blast takes effect on Brute.",
        "Brute is removed.",
        "Side Blue may act, or pass.",
    ]
    assert (table.outcome, status(table, "brute")["alive"]) == ("success", False)


@pytest.mark.parametrize(
    ("needed", "dice", "works"),
    [
        (0, [1], True),
        (1, [1], True),
        (2, [1], False),
        (2, [2], True),
        (6, [5], False),
        (6, [6], True),
        (7, [5], False),
        (7, [6, 3], False),
        (7, [6, 4], True),
        (8, [6, 4], False),
        (8, [6, 5], True),
        (9, [6, 5], False),
        (9, [6, 6], True),
        (10, [], False),
    ],
)
def test_activation_must_reach_the_target_number_less_force_plus_thwart(table, needed, dice, works):
    deal(table, "force force", "force force").when(EditPower("blast", target_number=needed + 1))
    table.when(CastPower("seer", "blast", "brute", 2)).when(Thwart("blue", 1), dice=dice)
    assert (move(table)[0], table.outcome) == (("counter", None) if works else ("act", "failure"))
    assert (hand(table, "red"), hand(table, "blue")) == ([], ["force"])


@pytest.mark.parametrize(
    ("needed", "chance"),
    [(1, "1"), (2, "5/6"), (6, "1/6"), (7, "1/12"), (8, "1/18"), (9, "1/36"), (10, "0")],
)
def test_a_preview_gives_the_exact_odds_of_activation(table, needed, chance):
    odds = {"success": Fraction(chance), "failure": 1 - Fraction(chance)}
    odds = {outcome: each for outcome, each in odds.items() if each}
    deal(table).when(EditPower("blast", target_number=needed))
    assert table.odds(BLAST, by=ANA) == odds
    assert table.when(BLAST).odds(Pass("blue"), by=BEN) == odds


def test_the_odds_move_with_force_and_thwart(table):
    cast = CastPower("seer", "blast", "golem", "ultimate")
    assert deal(table, "ultimate_force").odds(cast, by=ANA) == {"success": 1}
    assert table.when(cast).odds(Thwart("blue", 1), by=BEN)["success"] == Fraction(5, 6)
    half = Fraction(1, 2)
    assert passes(table).odds(Pass("blue"), by=BEN) == {"success": half, "saved": half}


def test_ultimate_force_thwarts_as_three(table):
    deal(table, blue="ultimate_force").when(BLAST).when(Thwart("blue", "ultimate"), dice=[6, 4])
    assert told(table)[1] == (
        "Side Blue thwarts with Ultimate Force: Blast needs 7, which is a 6 and then 4+."
    )
    assert move(table) == ("counter", "blue")


def test_range_is_inclusive_and_exact(table):
    deal(table).when(MoveUnit("brute", 30, 0.1))
    refusal = table.refuses(BLAST, "out_of_range")
    assert refusal.message == "Brute is 30.1 cm away, and Blast reaches 30 cm."
    assert move(table.when(MoveUnit("brute", 18, -24)).when(BLAST)) == ("thwart", "blue")


def test_only_cards_in_the_hand_can_be_committed(table):
    deal(table, "ultimate_force force", "force nullify")
    table.refuses(CastPower("seer", "blast", "brute", 2), "not_in_hand")
    table.when(CastPower("seer", "blast", "brute", 1)).refuses(Thwart("blue", 2), "not_in_hand")
    table.refuses(Thwart("blue", "ultimate"), "not_in_hand")
    table.refuses(Thwart("blue", 1_000_000_000), "not_in_hand")


def test_a_cast_needs_a_psyker_with_the_power_in_its_sides_turn(table):
    table.refuses(BLAST, "wrong_step")
    deal(table).refuses(CastPower("witch", "blast", "guard"), "not_your_turn")
    table.refuses(CastPower("guard", "blast", "brute"), "not_a_psyker")
    table.refuses(CastPower("seer", "blast", "nobody"), "no_such_unit")
    table.when(EditUnit("seer", powers=("ward",))).refuses(BLAST, "power_not_known")


def test_only_the_other_side_answers_a_cast_and_only_once(table):
    deal(table).when(BLAST).refuses(Thwart("red"), "not_your_turn")
    table.refuses(CastPower("witch", "blast", "guard"), "wrong_step")
    table.when(Thwart("blue"), dice=[6]).refuses(Thwart("blue"), "wrong_step")


def test_a_psyker_acts_once_a_turn(table):
    passes(passes(deal(table).when(BLAST), dice=[1])).refuses(BLAST, "already_acted")
    assert move(deal(table.when(EndTurn())).when(BLAST)) == ("thwart", "blue")


def test_a_removed_unit_neither_casts_nor_is_a_target(table):
    passes(activate(deal(table), target="witch"))
    table.refuses(CastPower("witch", "blast", "guard"), "unit_removed")
    passes(table).refuses(CastPower("adept", "blast", "witch"), "unit_removed")


@pytest.mark.parametrize(
    ("power", "dice", "outcome"),
    [("blast", [3], "success"), ("blast", [4], "saved"), ("crush", [], "success")],
)
def test_a_shield_saves_on_four_against_what_is_not_physical(table, power, dice, outcome):
    passes(activate(deal(table), "seer", power, "golem"), dice=dice)
    assert (table.outcome, status(table, "golem")["alive"]) == (outcome, outcome == "saved")


def test_a_shield_does_not_stop_a_friend(table):
    passes(activate(deal(table, initiative="blue"), "witch", "ward", "golem"), dice=[])
    assert battle(table)["constants"] == [{"psyker": "witch", "power": "ward", "target": "golem"}]


def test_a_constant_power_that_is_saved_never_comes_into_play(table):
    passes(activate(deal(table), "seer", "ward", "golem"), dice=[4])
    assert battle(table)["constants"] == []


def test_a_power_with_no_effect_is_left_to_the_players(table):
    passes(activate(deal(table).when(EditPower("blast", effect="none"))))
    assert (table.outcome, status(table, "brute")["alive"]) == ("success", True)


def test_a_caster_keeps_one_copy_of_a_constant_power_in_play(table):
    passes(activate(deal(table), "seer", "ward", "guard")).when(EndTurn())
    passes(deal(table), 2).refuses(CastPower("seer", "ward", "adept"), "already_in_play")
    passes(activate(table, "adept", "ward", "guard"))
    assert [each["psyker"] for each in battle(table)["constants"]] == ["seer", "adept"]
