from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given

from rollbook_domain.kernel.dice.notation import parse
from rollbook_domain.kernel.dice.odds import distribution
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.limits import Limits
from tests.domain.dice.strategies import expressions, seeded, small_pools, throws_of


def every_throw(text, most_faces):
    """The chance of each total, over every way the dice can fall in at most so many faces."""
    chances = Counter()
    for roll, chance in throws_of(parse(text), most_faces):
        chances[roll.value] += chance
    return dict(chances)


@pytest.mark.parametrize(
    "text",
    [
        *("7", "d%", "3d6", "1d4x10", "(1d6-3)*(1d4-2)", "(2d6-9)/2", "1d6/-4", "-1d4+1d3"),
        *("4d6kh3", "4d4kl2", "5d3dh2", "3d4dl1", "2d20kh", "3d1kh2", "2d4kh2"),
        *("2d6ro1", "2d4ro<5", "3d4ro>2kh2", "3d3ro<3dh1 * 1d2"),
    ],
)
def test_the_odds_are_those_of_throwing_every_possible_face(text):
    odds = distribution(parse(text))
    assert odds.chances == every_throw(text, 8)
    assert odds.beyond == 0


@pytest.mark.parametrize(
    "text",
    ["2d3!", "3d3!kh2", "2d3!kh3", "2d3!kl1", "2d3!kl3", "2d3!dl1", "3d3!dh2", "1d4-2d2!"],
)
def test_explosions_are_exact_as_far_as_they_are_followed(text):
    odds = distribution(parse(text, Limits(dice=7)))
    assert odds.chances == every_throw(text, 7)
    assert odds.beyond == 1 - sum(odds.chances.values()) > 0


@pytest.mark.parametrize("text", ["2d3rr1kh", "1d4rr2", "1d3!rr1", "1d3!ro3", "1d3!rr3", "1d3!ro1"])
def test_endless_rerolls_and_explosions_agree_with_every_short_throw(text):
    odds, short = distribution(parse(text)), every_throw(text, 12)
    unseen = 1 - sum(short.values())
    assert unseen < Fraction(1, 100)
    for total in odds.chances.keys() | short.keys():
        assert -odds.beyond <= odds.chances.get(total, 0) - short.get(total, 0) <= unseen


@seeded
@given(small_pools)
def test_fate_dice_and_successes_have_the_odds_of_throwing_every_possible_face(text):
    room = parse(text).pools[0].count + 3
    expression = parse(text, Limits(dice=room) if "!" in text else Limits())
    assert distribution(expression).chances == every_throw(text, room if "!" in text else 6)


def test_the_best_known_pools_have_their_known_odds():
    ways = [1, 4, 10, 16, 19, 16, 10, 4, 1]
    fate = {total: Fraction(ways[total + 4], 81) for total in range(-4, 5)}
    assert distribution(parse("4dF")).chances == fate
    assert distribution(parse("8d10>=8")).chances[0] == Fraction(7, 10) ** 8
    assert distribution(parse("1d10!>=8")).chances[2] == Fraction(1, 10) * Fraction(27, 100)


def test_rerolling_until_clear_shares_the_chance_among_the_faces_that_stand():
    assert distribution(parse("1d6rr<3")).chances == dict.fromkeys(range(3, 7), Fraction(1, 4))


def test_explosions_are_followed_to_less_than_one_chance_in_a_billion():
    odds = distribution(parse("1d6!"))
    assert odds.chances[13] == Fraction(1, 216)
    assert 6 not in odds.chances
    assert odds.beyond == Fraction(1, 6**12)


@pytest.mark.parametrize(
    "text", ["100d6", "10d100", "20d20kh10", "10d10!kh5", "1000d6kh1", "50d10!>=8"]
)
def test_the_largest_rolls_of_real_play_have_odds_that_can_be_printed(text):
    odds = distribution(parse(text))
    assert sum(Fraction(str(chance)) for chance in odds.chances.values()) + odds.beyond == 1


@pytest.mark.parametrize(
    "text", ["1000d6", "d1000000", "d1000*d1000", "1000d100000kh1", "500d6!kh250"]
)
def test_odds_that_would_take_too_long_are_refused(text):
    with pytest.raises(Refusal, match="too many outcomes") as caught:
        distribution(parse(text))
    assert caught.value.code == "odds_too_large"


@pytest.mark.parametrize("text", ["1d1000rr<1000", "501d2ro1kh"])
def test_odds_are_refused_where_the_dice_limit_would_make_them_wrong(text):
    with pytest.raises(Refusal, match="cut these rerolls short"):
        distribution(parse(text))


@seeded
@given(expressions.filter(lambda text: text.count("!") < 2))
def test_the_chances_are_in_order_within_bounds_and_all_but_complete(text):
    expression = parse(text)
    odds = distribution(expression)
    totals = list(odds.chances)
    assert totals == sorted(totals)
    assert expression.low <= totals[0] <= totals[-1] <= expression.high
    assert min(odds.chances.values()) > 0
    assert 0 <= odds.beyond < Fraction(1, 10**9)
