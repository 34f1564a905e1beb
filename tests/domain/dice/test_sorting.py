"""A rule sorts a pool's faces into named outcomes, in one roll and with exact odds."""

from collections import Counter
from fractions import Fraction
from math import factorial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollbook_domain.kernel.dice.expression import kept
from rollbook_domain.kernel.dice.notation import parse
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.pack import PackError, Refusal
from rollbook_domain.testing import Table
from tests.domain.dice.strategies import seeded, small_pools, throws_of
from tests.domain.kernel.scratch import counter_with, scratch

RULE = """
class Noted(PublicGameEvent, frozen=True):
    "What the rule made of the roll."
    outcome: str
    def text(self):
        return self.outcome

class Try(Command, frozen=True):
    "Sorts a roll in some way, and may read more of it."
    dice: str
    sort: str
    reads: str | None = None
    def decide(self, play):
        roll = play.roll(Roll(play.expression(self.dice), "try", "Ana", "", sort=eval(self.sort)))
        if self.reads:
            play.record(Noted(str(eval(self.reads))))
"""
PACK = scratch(counter_with(RULE)).PACK
HEIST = """lambda pool: (
    "critical" if pool.count(6) > 1 else "clean" if pool.highest == 6
    else "at_a_cost" if pool.highest > 3 else "bad")"""
# Each question that a rule can ask, and its answer from a plain list of faces.
QUESTIONS = {
    "pool.size": len,
    "pool.highest": max,
    "pool.lowest": min,
    "pool.faces": lambda faces: tuple(sorted(faces)),
    "pool.sets": lambda faces: tuple(sorted(Counter(faces).values(), reverse=True)),
    "pool.count(1)": lambda faces: faces.count(1),
    "pool.at_least(3)": lambda faces: sum(face >= 3 for face in faces),
    "pool.at_most(0)": lambda faces: sum(face <= 0 for face in faces),
    "pool.between(2, 3)": lambda faces: sum(2 <= face <= 3 for face in faces),
}


def trying(dice, sort=HEIST, reads=None):
    return "tally.Try", {"dice": dice, "sort": sort, "reads": reads}


@pytest.mark.parametrize(
    ("dice", "faces", "outcome", "told"),
    [
        ("3d6", [6, 2, 6], "critical", "[6, 2, 6]: critical"),
        ("d6", [4], "at_a_cost", "[4]: at a cost"),
        ("2d6kl1", [6, 6], "clean", "[6, dropped 6]: clean"),
        ("20d6", [1, 3] * 10, "bad", f"{[1, 3] * 10}: bad"),
        ("2d6>=4", [6, 4], "clean", "[6, 4] = 2 successes: clean"),
    ],
)
def test_a_sorted_pool_is_one_roll_and_one_line(dice, faces, outcome, told):
    table = Table(PACK).when(trying(dice), dice=faces)
    (roll,) = table.rolls
    assert table.then(type(roll)).outcome == roll.sorted_as == outcome
    assert roll.text() == f"Ana rolls {dice}: {told}."


@seeded
@given(small_pools, st.lists(st.sampled_from([*QUESTIONS]), min_size=1, max_size=3))
def test_the_odds_are_those_of_sorting_every_fall(dice, questions):
    room = parse(dice).pools[0].count + 3
    expected = Counter()
    for roll, chance in throws_of(parse(dice), room if "!" in dice else 6):
        counted = kept(roll.working[0], roll.faces)
        faces = [roll.faces[at] - 2 * ("f" in dice.lower()) for at in counted]
        expected[str([*[QUESTIONS[each](faces) for each in questions], roll.value])] += chance
    table = Table(PACK, limits=Limits(dice=room) if "!" in dice else None)
    command = trying(dice, f"lambda pool: str([{', '.join(questions)}, pool.total])")
    assert table.odds(command) == expected
    if "!" not in dice:
        assert table.when(command).outcome in expected


@pytest.mark.parametrize("sides", [6, 10, 100])
def test_twenty_dice_have_exact_odds(sides):
    sort = f"lambda pool: 'critical' if pool.count({sides}) > 1 else f'top {{pool.highest}}'"
    odds = Table(PACK).odds(trying(f"20d{sides}", sort))
    miss = Fraction(sides - 1, sides)
    assert odds["critical"] == 1 - miss**20 - 20 * miss**19 / sides
    assert odds["top 3"] == Fraction(3**20 - 2**20, sides**20)
    assert sum(odds.values()) == 1


@pytest.mark.parametrize("question", QUESTIONS)
def test_sets_and_any_other_question_agree_with_the_faces_in_either_order(question):
    table = Table(PACK)
    for asked in (f"pool.sets, {question}", f"{question}, pool.sets"):
        from_faces = trying("5d5", f"lambda pool: pool.faces and str(({asked}))")
        assert table.odds(trying("5d5", f"lambda pool: str(({asked}))")) == table.odds(from_faces)


def test_the_sets_of_twenty_dice_have_exact_odds():
    odds = Table(PACK).odds(trying("20d10", "lambda pool: f'{pool.sets[0]} alike'"))
    assert odds["2 alike"] == Fraction(factorial(20), 2**10 * 10**20)
    assert sum(odds.values()) == 1


def test_each_pool_of_a_roll_is_an_argument():
    command = trying("2d6 + d4", "lambda own, dark: str(dark.highest > own.highest)")
    table = Table(PACK)
    assert table.odds(command)["True"] == Fraction(1 + 4 + 9, 4 * 36)
    assert table.when(command, dice=[1, 2, 3]).rolls[0].text().endswith("[1, 2] and [3]: True.")


def test_a_rule_may_read_the_total_beside_the_outcome():
    command = trying("2d6>=5", reads="roll.sorted_as, roll.total")
    assert Table(PACK).odds(command)["('clean', 2)"] == Fraction(2, 36)


def test_a_rule_that_tells_too_many_falls_apart_has_no_odds_but_can_be_rolled():
    table, command = Table(PACK), trying("20d10", "lambda pool: str(len({*pool.faces}))")
    with pytest.raises(Refusal, match="too many outcomes") as caught:
        table.odds(command)
    assert caught.value.code == "odds_too_large"
    assert table.when(command, dice=[1, 2] * 10).outcome == "2"


def test_a_correction_sorts_the_old_faces_again():
    table = Table(PACK).when(trying("3d6"), dice=[6, 1, 6], id="job")
    assert table.when(("Correct", {"command": "job", "args": {"dice": "2d6"}})).outcome == "clean"


def test_a_sort_that_names_no_outcome_is_the_packs_fault():
    with pytest.raises(PackError, match="name of an outcome"):
        Table(PACK).when(trying("2d6", "lambda pool: None"))
