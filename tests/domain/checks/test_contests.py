from fractions import Fraction

import pytest

from tests.support.party import check, do, mods, person, told


def sway(kind, **more):
    return check("tess", kind, opponent="guard", **more)


@pytest.mark.parametrize(
    ("kind", "sheet", "bonus"),
    [
        ("intimidate", {"ma": 16, "pb": 20}, 0),
        ("intimidate", {"ma": 17}, 45),
        ("trust", {"ma": 18}, 50),
        ("charm", {"pb": 17, "iq": 18, "ma": 20}, 35),
        ("charm", {"pb": 17, "iq": 18, "skills": {"seduction": 20}}, 59),
        ("impress", {"skills": {"Seduction": 20}}, 20),
    ],
)
def test_c12_the_actor_must_equal_the_opponents_roll(table, kind, sheet, bonus):
    table.given(person("tess", **sheet), person("guard"))
    command = sway(kind, opponent_modifiers=mods(wary=10))
    assert table.when(command, dice=[30, 20 + bonus]).outcome == "success"
    assert table.when(command, dice=[30, 21 + bonus]).outcome == "failure"


@pytest.fixture
def even(table):
    return table.given(person("tess"), person("guard"))


def test_c12_an_even_contest_goes_to_the_actor_on_a_tie(even):
    assert even.odds(sway("charm"))["success"] == Fraction(5050, 10_000)


def test_c12_no_face_settles_a_contest(even):
    assert told(even.when(sway("trust", modifiers=mods(gift=99)), dice=[1, 100])) == [
        "Tess rolls d100 to win the trust of Guard: 1 + 99 gift = 100.",
        "Guard rolls d100 to resist: 100; needs over 100 against Tess: failure.",
        "Tess’s attempt to win the trust of Guard: success.",
    ]


@pytest.mark.parametrize(("verdict", "dice"), [("success", [1, 100]), ("failure", [100, 1])])
def test_an_overrides_verdict_is_the_actors(even, verdict, dice):
    override = do(
        "Override", reason="Fate", type="RollCheck", args=sway("charm")[1], verdict=verdict
    )
    assert even.when(override, dice=dice).outcome == verdict
