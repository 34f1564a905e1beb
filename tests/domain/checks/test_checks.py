from fractions import Fraction

import pytest

from rollbook_domain.testing import ANA, BEN, Table
from tests.support.party import check, damage, do, mods, person, told, wait

WON, LOST, TRIUMPH, FUMBLE = "success", "failure", "critical_success", "critical_failure"
CLIMB, LUCK = {"check": "skill", "skill": "climb"}, {"check": "statistic", "statistic": "luck"}
FEAR, POISON = {"check": "fear", "horror_factor": 12}, {"check": "poison", "strength": 14}
PSI = {"check": "psi"}
BLESSED, CURSED = {"modifiers": mods(blessing=200)}, {"modifiers": mods(curse=-200)}


def scene(sheet=(), **options):
    return Table(**options).given(person("tess", owner=ANA, skills={"climb": 40}, **dict(sheet)))


@pytest.mark.parametrize(
    ("sheet", "args", "outcomes"),
    [
        pytest.param({}, CLIMB, {39: WON, 40: LOST}, id="C3 strictly under"),
        pytest.param({"iq": 18}, CLIMB, {43: WON, 44: LOST}, id="C3 I.Q."),
        pytest.param(
            {}, CLIMB | BLESSED, {95: WON, 96: LOST, 99: LOST, 100: FUMBLE}, id="C3 naturals"
        ),
        pytest.param({}, CLIMB | CURSED, {1: LOST}, id="C3 no natural success"),
        pytest.param({"luck": 12}, LUCK, {11: WON, 12: LOST}, id="C4 strictly under"),
        pytest.param({}, LUCK | BLESSED, {19: WON, 20: FUMBLE}, id="C4 natural 20"),
        pytest.param({}, LUCK | CURSED, {1: TRIUMPH, 2: LOST}, id="C4 natural 1"),
        pytest.param({}, FEAR, {12: LOST, 13: WON}, id="C10 exceeds"),
        pytest.param({"me": 16}, FEAR, {11: LOST, 12: WON}, id="C10 M.E."),
        pytest.param({}, FEAR | BLESSED, {1: FUMBLE, 2: WON}, id="C10 natural 1"),
        pytest.param({}, PSI, {15: LOST, 16: WON}, id="C11 exceeds 15"),
        pytest.param({"psychic": "minor"}, PSI, {12: LOST, 13: WON}, id="C11 minor"),
        pytest.param({"psychic": "major"}, PSI, {12: LOST, 13: WON}, id="C11 major"),
        pytest.param({"psychic": "master", "me": 18}, PSI, {8: LOST, 9: WON}, id="C11 master"),
        pytest.param({}, PSI | BLESSED, {1: FUMBLE, 2: WON}, id="C11 natural 1"),
        pytest.param({}, PSI | CURSED, {20: LOST}, id="C11 no natural 20"),
        pytest.param({}, POISON, {13: LOST, 14: WON}, id="C13 equals"),
        pytest.param({"pe": 18}, POISON, {11: LOST, 12: WON}, id="C13 P.E."),
        pytest.param({}, POISON | BLESSED, {1: WON}, id="C13 no naturals"),
    ],
)
def test_each_check_turns_at_its_boundary(sheet, args, outcomes):
    table = scene(sheet)
    got = {
        face: table.when(check("tess", **args), by=ANA, dice=[face]).outcome for face in outcomes
    }
    assert got == outcomes


@pytest.mark.parametrize(
    ("args", "outcomes"),
    [
        (CLIMB, {40: WON, 41: LOST}),
        (LUCK, {10: WON, 11: LOST}),
        (FEAR, {12: LOST}),
        (PSI, {15: LOST}),
    ],
)
def test_inclusive_gives_ties_to_rolls_under_and_to_no_others(args, outcomes):
    table = scene(roll_under="inclusive")
    assert {
        face: table.when(check("tess", **args), dice=[face]).outcome for face in outcomes
    } == outcomes


@pytest.mark.parametrize(
    ("args", "sides", "ways"),
    [
        (CLIMB, 100, {WON: 39, LOST: 60, FUMBLE: 1}),
        (LUCK, 20, {TRIUMPH: 1, WON: 8, LOST: 10, FUMBLE: 1}),
        (FEAR, 20, {WON: 8, LOST: 11, FUMBLE: 1}),
        (PSI, 20, {WON: 5, LOST: 14, FUMBLE: 1}),
        (POISON, 20, {WON: 7, LOST: 13}),
    ],
)
def test_checks_have_exact_odds(args, sides, ways):
    odds = scene().odds(check("tess", **args), by=ANA)
    assert odds == {outcome: Fraction(count, sides) for outcome, count in ways.items()}


def test_the_lines_of_a_check_give_its_working():
    table = scene({"me": 18}).when(check("tess", **FEAR, modifiers=mods(dark=-3)), dice=[13])
    assert told(table, BEN) == [
        "Tess rolls d20 against fear: 13 + 2 M.E. − 3 dark = 12; needs over 12: failure.",
        "Tess’s fear save: failure.",
        "Tess is afraid, and cannot defend against the next attack this round.",
    ]


def test_c10_fear_lasts_one_melee_round():
    table = scene().when(check("tess", **FEAR), dice=[13])
    assert table.character("tess").conditions == {}
    table.when(check("tess", **FEAR), dice=[1]).when(wait(14))
    assert list(table.character("tess").conditions) == ["afraid"]
    assert table.when(wait(1)).character("tess").conditions == {}


def test_the_comatose_make_saves_and_pe_checks_and_the_dead_make_none():
    table = scene().given(damage("tess", 20))
    for save in (FEAR, PSI, POISON, {"check": "statistic", "statistic": "pe"}):
        assert table.when(check("tess", **save)).outcome
    for action in (CLIMB, LUCK):
        table.refuses(check("tess", **action), "cannot_act")
    table.given(damage("tess", 20)).refuses(check("tess", **PSI), "cannot_act")


def test_a_skill_that_is_lacking_is_refused_unless_the_gm_overrides():
    swim = check("tess", "skill", skill="swim", modifiers=mods(untrained=25))
    table = scene()
    assert "climb" in table.refuses(swim, "skill_not_known").message
    override = do("Override", reason="Anyone can paddle", type=swim[0], args=swim[1])
    assert table.when(override, dice=[24]).outcome == WON


@pytest.mark.parametrize(
    "args",
    [
        {"check": "skill"},
        PSI | {"strength": 3},
        LUCK | {"statistic": "power"},
        {"check": "charm", "opponent": "tess"},
        PSI | {"opponent_modifiers": mods(wary=1)},
    ],
)
def test_a_check_takes_its_own_arguments_and_no_others(args):
    scene().refuses(check("tess", **args), "bad_arguments")


def test_a_secret_check_is_for_the_gm_and_whoever_gave_it():
    table, secret = scene(), check("tess", **CLIMB, secret=True)
    assert told(table.when(secret), ANA) == []
    assert len(told(table.when(secret, by=ANA), ANA)) == 2
    assert told(table, BEN) == []


def test_a_secret_check_records_the_same_entries_whichever_way_it_goes():
    def entries(face):
        table = scene().when(check("tess", **FEAR, secret=True), by=ANA, dice=[face])
        return [(type(line.event), line.audience) for line in table.lines]

    assert entries(1) == entries(20)
