"""A roll that all may see, against a target that they may not."""

from fractions import Fraction

import pytest

from rollbook_domain.kernel.decide.submission import read_submission
from rollbook_domain.kernel.preview.preview import preview
from rollbook_domain.pack import DiceRolled, TargetsJudged
from rollbook_domain.testing import ANA, BEN, GM, Table, plain
from tests.domain.kernel.scratch import counter_with, scratch

# The count is the armour. It is in no stand-in's care, so only the kernel keeps it.
RULE = """
class Struck(PublicGameEvent, frozen=True):
    "How it went."
    outcome: str
    def text(self):
        return self.outcome

class Strike(Command, frozen=True):
    "Hits on the armour or more, and then rolls for damage."
    armour: int | None = None
    def decide(self, play):
        needs = (Target("at_least", self.armour or play.read(COUNT)),)
        naturals = (Natural(20, 20, "critical_success"),)
        roll = Roll(play.expression("d20"), "strike", "Mira", "to hit", targets=needs,
                    naturals=naturals, targets_known_to=GM_ONLY)
        if hit := play.roll(roll).passed:
            play.roll(Roll(play.expression("d6"), "damage", "Mira", "for damage"))
        play.record(Struck("hit" if hit else "miss"))
"""
SOURCE = counter_with(RULE).replace("Counted(PublicGameEvent", "Counted(GameEvent")
PACK = scratch(SOURCE.replace("view=public", "view=unseen, as_known=lambda it, _: it")).PACK
HIT = """
class Hit(Command, frozen=True):
    "Needs a number from its foe's sheet."
    foe: CharacterId
    def decide(self, play):
        foe = find_character(play, self.foe)
        play.roll(Roll(play.expression("d20"), "hit", "Mira", "", targets=(Target("over", foe.hp),),
                       targets_known_to=foe.sheet_known_to))
"""
VEILED = scratch(counter_with(HIT, 'requires=["characters"]')).PACK
STRIKE = "tally.Strike", {}


def armoured(armour):
    return Table(PACK, entered_dice="anyone").given(("tally.Add", {"by": armour}))


def all_that_is_seen(table, member):
    return plain(table.seen_by(member)), len(table.events), table.view(member)


def test_the_table_sees_the_roll_and_only_the_gm_what_it_needed():
    table = armoured(13).when(STRIKE, by=ANA, dice=[14, 3])
    told = [each.text() for each in table.events]
    assert "Mira’s 14 to hit secretly needs 13 or more: success." in told
    seen = [each.text() for each in table.seen_by(BEN)]
    assert {"Mira rolls d20 to hit: 14.", "hit"} <= {*seen}
    assert not any("needs" in line for line in seen)
    assert table.odds(STRIKE)["hit"] == Fraction(8, 20)


@pytest.mark.parametrize("dice", [[2], [19, 4], [20, 1]])
@pytest.mark.parametrize("by", [ANA, GM])
def test_two_armours_that_give_one_outcome_look_alike(dice, by):
    one, other = (armoured(each).when(STRIKE, by=by, dice=dice) for each in (5, 17))
    for member in (ANA, BEN):
        assert all_that_is_seen(one, member) == all_that_is_seen(other, member)


@pytest.mark.parametrize("dice", [None, [], [12], [12, 3], [12, 3, 3]])
def test_a_preview_is_the_same_whatever_the_armour(dice):
    def foreseen(table):
        sent = {"id": "p", "type": "tally.Strike", "dice": dice}
        submission = read_submission(sent, table.limits, table.rules)
        return plain(preview(table.state, table.member(ANA), submission, table.past, table.limits))

    assert foreseen(armoured(5)) == foreseen(armoured(17))


@pytest.mark.parametrize("entered", [[12], [12, 9]])
@pytest.mark.parametrize(("armour", "outcome"), [(5, "hit"), (17, "miss")])
def test_real_dice_cannot_try_the_armour_by_being_refused(entered, armour, outcome):
    assert armoured(armour).when(STRIKE, by=ANA, entered=entered).outcome == outcome


def test_a_target_among_the_arguments_stays_sealed_in_a_correction_too():
    table = armoured(5).when(("tally.Strike", {"armour": 7654321}), dice=[2])
    assert "7654321" not in str(table.seen_by(ANA))
    table.when(STRIKE, by=ANA, dice=[9, 3], id="blow")
    table.when(("Correct", {"command": "blow", "args": {"armour": 7654321}}))
    assert table.outcome == "miss"
    assert "7654321" not in str(table.seen_by(ANA))


def test_to_reveal_a_secret_roll_does_not_reveal_its_target():
    dice = {"expression": "d20", "secret": True, "secret_target": 7654321}
    table = Table().when(("RollDice", dice)).when(("RevealRoll", {"roll": 1}))
    assert "rolls d20" in str(table.seen_by(ANA))
    assert "7654321" not in str(table.seen_by(ANA))


def test_a_roll_against_a_veiled_foe_is_whole_once_the_veil_is_lifted():
    table = Table(VEILED).given(
        ("CreateCharacter", {"character": "wight", "name": "Wight", "hp": 13, "veiled": True})
    )
    blow = "tally.Hit", {"foe": "wight"}
    assert table.preview(blow, by=ANA) == {"assumed": True}
    table.when(blow, by=ANA, dice=[14]).then(DiceRolled, TargetsJudged)
    table.given(("RevealCharacter", {"target": "wight"}))
    assert table.when(blow, by=ANA, dice=[14]).then(DiceRolled).rolls[0].passed


def test_a_rule_that_states_no_outcome_has_the_odds_of_its_check_for_those_who_will_see_it():
    table = Table(VEILED).given(
        ("CreateCharacter", {"character": "rat", "name": "Rat", "hp": 5}),
        ("CreateCharacter", {"character": "orc", "name": "Orc", "hp": 15, "veiled": True}),
    )
    rat, orc = [("tally.Hit", {"foe": foe}) for foe in ("rat", "orc")]
    assert table.odds(rat, by=ANA) == {"success": Fraction(3, 4), "failure": Fraction(1, 4)}
    assert (table.odds(orc)["success"], table.odds(orc, by=ANA)) == (Fraction(1, 4), {})
