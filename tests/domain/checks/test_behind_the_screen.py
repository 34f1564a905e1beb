"""Blind calls, the GM's secret rolls for a player, and checks for a group."""

import pytest

from rollbook_domain.kernel.decide.framing import Intervened
from rollbook_domain.testing import ANA, BEN, GM, Table
from tests.support.party import check, damage, do, person, readable, told

ANSWER = do("AnswerCall", character="tess")


def scene():
    tess = person("tess", owner=ANA, skills={"Climb": 40})
    return Table(entered_dice="anyone").given(tess, person("bo", owner=BEN))


def blind(**args):
    return do("AskForCheck", character="tess", blind=True, **args)


def test_a_blind_check_is_the_players_to_roll_and_the_gms_to_read_until_it_is_opened():
    table = scene().when(blind(check="poison", strength=7654321))
    assert told(table, ANA) == ["Tess is asked to roll a poison save, blind."]
    assert table.preview(ANSWER, by=ANA) == {"assumed": True}
    assert table.odds(ANSWER) == {"failure": 1}
    table.when(ANSWER, by=ANA, entered=[20])
    assert (table.rolls[0].member, table.rolls[0].source) == (ANA, "server")
    assert told(table, ANA) == ["Tess has rolled as asked."]
    assert "Tess’s poison save: failure." in told(table)
    assert "7654321" not in readable(table, ANA)
    assert "7654321" in readable(table.when(do("RevealRoll", roll=1)), ANA)


@pytest.mark.parametrize(
    ("wound", "args", "face", "effect"),
    [
        (0, {"check": "fear", "horror_factor": 12}, 2, "is afraid"),
        (20, {"check": "coma", "medical_level": 50}, 99, "dies"),
        (20, {"check": "coma", "medical_level": 50}, 2, "comes out of the coma"),
    ],
)
def test_a_blind_save_changes_the_sheet_as_an_open_one_but_at_the_gms_word(
    wound, args, face, effect
):
    table = scene().given(damage("tess", wound), blind(**args))
    before = table.character("tess")
    table.when(ANSWER, by=ANA, dice=[face])
    assert table.character("tess") == before
    [question] = table.view()["actions"]["questions"]
    assert (question["yours"], f"Tess {effect}" in question["text"]) == (True, True)
    assert f"Tess {effect}" not in readable(table, ANA)
    assert table.view(ANA)["withheld"] == []

    table.when(do("SettleBlindSave", character="tess", apply=False))
    assert (table.character("tess"), told(table, ANA)) == (before, [])
    table.refuses(do("SettleBlindSave", character="tess"), "nothing_withheld")
    table.given(do("Undo")).when(do("SettleBlindSave", character="tess"))
    in_sight = scene().given(damage("tess", wound))
    in_sight.when(do("RollCheck", character="tess", **args), dice=[face])
    assert table.character("tess") == in_sight.character("tess") != before
    assert table.view()["withheld"] == []


def test_the_end_of_a_coma_outwaits_a_fright_but_not_a_cure():
    table = scene().given(damage("tess", 20), blind(check="coma", medical_level=50))
    table.when(ANSWER, by=ANA, dice=[99])
    for face in (2, 20):
        table.given(blind(check="fear", horror_factor=12)).when(ANSWER, by=ANA, dice=[face])
    assert [each["fate"] for each in table.view()["withheld"]] == ["dies"]
    table.given(do("SetStatus", target="tess", status="ok"))
    table.refuses(do("SettleBlindSave", character="tess"), "not_in_coma")


@pytest.mark.parametrize("command", ["RollCheck", "AskForCheck"])
def test_a_group_may_roll_dice_whose_odds_are_too_many_to_work_out(command):
    vast = {"check": "custom", "expression": "d1000*d1000*d1000", "comparison": "over", "target": 4}
    table = scene().when(do(command, targets=["tess", "bo"], **vast))
    assert len(table.rolls) + len(table.view()["calls"]) == 2


@pytest.mark.parametrize("opening", [do("RevealRoll", roll=1), do("OpenSecrets", after=0)])
@pytest.mark.parametrize(
    "roll",
    [
        check("tess", "skill", skill="climb", secret=True),
        check("tess", "fear", horror_factor=3, secret=True),
        do("RollDice", character="tess", expression="d20", secret=True),
    ],
)
def test_a_player_learns_of_the_gms_secret_roll_for_them_only_when_it_is_opened(roll, opening):
    table = scene().when(roll, dice=[15])
    assert [each.stored_as for each in table.seen_by(ANA)] == ["DiceUsed"]
    assert table.when(opening).events_of(Intervened) == [Intervened("GM", ("for_another",), (ANA,))]


@pytest.mark.parametrize("command", ["RollCheck", "AskForCheck"])
def test_a_group_goes_on_without_those_who_cannot_and_gives_no_secret_away(command):
    def climb(*targets):
        return do(command, targets=targets, check="skill", skill="climb")

    def skipped(member):
        return [text.split()[0] for text in told(table, member) if "is skipped" in text]

    spy = person("spy", hidden=True, skills={"Climb": 9})
    table = scene().given(person("ogre", veiled=True), person("shade", hidden=True), spy)
    table.when(climb("bo", "ogre", "shade", "tess"))
    assert (skipped(GM), skipped(BEN)) == (["Bo", "Ogre", "Shade"], ["Bo"])
    assert "Bo is skipped: Bo lacks the skill 'climb', and has: none." in told(table, BEN)
    assert len(table.rolls) + len(table.view()["calls"]) == 1
    assert told(table.when(climb("bo", "spy")), BEN) == []
    table.refuses(climb("bo", "ogre"), "skill_not_known")
