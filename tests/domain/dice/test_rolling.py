import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollbook_domain.kernel.dice.aloud import describe_working
from rollbook_domain.kernel.dice.expression import Pool, evaluate, throw
from rollbook_domain.kernel.dice.notation import parse
from rollbook_domain.kernel.model.limits import Limits
from tests.domain.dice.strategies import expressions, seeded


def thrown(text, faces, **limits):
    waiting = iter(faces)
    return throw(parse(text, Limits(**limits)), lambda sides: next(waiting))


@pytest.mark.parametrize(
    ("text", "faces", "value", "aloud"),
    [
        ("d20", [17], 17, "17"),
        ("5", [], 5, "5"),
        ("2d6+3", [4, 2], 9, "[4, 2] + 3"),
        ("4d6kh3x10", [6, 1, 5, 3], 140, "[6, 5, 3, dropped 1] × 10"),
        ("2d20kl", [15, 4], 4, "[4, dropped 15]"),
        ("4d6dh2", [3, 3, 1, 3], 4, "[3, 1, dropped 3 and 3]"),
        ("1d20+-2", [9], 7, "9 − 2"),
        ("1d20--2", [9], 11, "9 − −2"),
        ("-(1d4+1)*2", [3], -8, "−(3 + 1) × 2"),
        ("9-(1d4-1)", [3], 7, "9 − (3 − 1)"),
        ("3*(1d6/2)", [5], 6, "3 × (5 / 2)"),
        ("(1d4-4)/2", [1], -2, "(1 − 4) / 2"),
        ("2d6!", [6, 6, 2, 3], 17, "[6, 6, 2, 3]"),
        ("2d6ro1", [1, 1, 4], 5, "[1, 4, rerolled 1]"),
        ("1d6rr<3", [2, 1, 3], 3, "[3, rerolled 2 and 1]"),
        ("1d8+1d6ro>4", [8, 5, 4], 12, "8 + [4, rerolled 5]"),
        ("1d6!ro6", [6, 2], 2, "[2, rerolled 6]"),
        ("2d6kh2!ro1", [1, 6, 1, 3, 5], 11, "[6, 5, dropped 3, rerolled 1 and 1]"),
        ("2d6!dl1", [6, 2, 3], 9, "[6, 3, dropped 2]"),
        ("1000d6kh999", [2] * 1000, 1998, "[999 dice making 1998, dropped 2]"),
    ],
)
def test_a_roll_uses_its_faces_in_order_and_shows_its_working(text, faces, value, aloud):
    roll = thrown(text, faces)
    assert (roll.faces, roll.value) == (tuple(faces), value)
    assert describe_working(roll.working, roll.faces) == aloud


def test_the_working_names_the_faces_that_stand_and_leaves_keeping_to_be_checked():
    roll = thrown("d% + 3d6ro1dl1", [100, 1, 4, 2, 5])
    assert roll.sides == (100, 6, 6, 6, 6)
    assert roll.working == (Pool((0,)), Pool((2, 3, 4), highest=2), "+")


def test_explosions_stop_at_the_limit_and_leave_room_for_the_dice_still_to_come():
    roll = thrown("1d6! + 2d6!", [6] * 20, dice=5)
    assert roll.working == (Pool((0, 1, 2)), Pool((3, 4)), "+")


def test_at_the_limit_a_face_that_would_be_rerolled_stands():
    roll = thrown("1d6rr1", [1] * 2000)
    assert (len(roll.faces), roll.value) == (1000, 1)
    assert describe_working(roll.working, roll.faces) == "[1, rerolled 999 dice]"


def test_the_working_of_a_long_expression_is_cut_short():
    roll = thrown("+".join(["10d6"] * 100), [3] * 1000)
    aloud = describe_working(roll.working, roll.faces)
    assert len(aloud) < 250
    assert aloud.endswith(" …")


@seeded
@given(expressions, st.integers(), st.sampled_from(["fair", "top", "bottom"]))
def test_every_roll_stays_within_its_bounds_and_the_dice_limit(text, seed, luck):
    source = random.Random(seed)
    asked = []

    def face(sides):
        asked.append(sides)
        return {"fair": source.randint(1, sides), "top": sides, "bottom": 1}[luck]

    expression = parse(text, Limits(dice=20))
    roll = throw(expression, face)
    assert expression.low <= roll.value <= expression.high
    assert roll.sides == tuple(asked)
    assert len(roll.faces) == len(asked) <= 20


@seeded
@given(expressions)
def test_the_working_read_aloud_comes_to_the_same_total(text):
    roll = throw(parse(text), lambda sides: 2 if sides > 2 else 1)
    pools = [term for term in roll.working if isinstance(term, Pool)]
    lone_dice = [Pool((index,)) for index in range(len(pools))]
    sums = [evaluate([pool], roll.faces) for pool in pools]
    working = [lone_dice.pop(0) if isinstance(term, Pool) else term for term in roll.working]
    assert parse(describe_working(working, sums)).low == roll.value
