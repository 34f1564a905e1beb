from fractions import Fraction

import pytest

from rollbook_barrow import BARROW
from rollbook_barrow.attacks import Attack, Attacked
from rollbook_barrow.dares import Dare
from rollbook_barrow.dying import DeathSave
from rollbook_domain.pack import DiceRolled, GameEvent
from rollbook_domain.packs.characters import CLOCK, Damaged
from rollbook_domain.testing import ANA, BEN, Table

IDA = {"character": "ida", "name": "Ida", "owner": ANA, "attributes": {"might": 3, "grit": 4}}
WIGHT = {"character": "wight", "name": "Wight", "hp": 20, "attributes": {"ac": 17}}
FIGHT = ("RollInitiative", {"combatants": [{"character": "ida"}, {"character": "wight"}]})
NEXT = ("NextTurn", {})


def wound(amount):
    return "ApplyDamage", {"target": "ida", "amount": amount}


def candles(table):
    return table.character("ida").counters["Candlelight"].value


def heard(table):
    return [it.text() for it in table.seen_by(ANA) if isinstance(it, GameEvent | DiceRolled)]


@pytest.fixture
def table():
    return Table(BARROW).given(("CreateCharacter", IDA), ("CreateCharacter", WIGHT))


def test_an_attack_that_reaches_the_armour_class_hits(table):
    assert table.odds(Attack("ida", "wight"), by=ANA)["hit"] == Fraction(7, 20)
    table.when(Attack("ida", "wight"), by=ANA, dice=[13])
    table.then(DiceRolled, Attacked("Ida", "Wight", "miss"))
    table.when(Attack("ida", "wight"), by=ANA, dice=[14, 5])
    table.then(DiceRolled, Attacked("Ida", "Wight", "hit"), DiceRolled, Damaged)
    assert table.character("wight").hp == 12


def test_a_veiled_foe_keeps_its_armour_class_and_its_might(table):
    table.given(("VeilCharacter", {"target": "wight"}))
    table.when(Attack("ida", "wight"), by=ANA, dice=[2])
    assert heard(table) == ["Ida rolls d20 to hit Wight: 2 + 3 Might = 5.", "Ida misses Wight."]
    table.when(Attack("wight", "ida"), dice=[10, 1])
    assert heard(table) == ["Wight hits Ida.", "Ida takes 3 damage: now 9 hit points."]


def test_nobody_hears_of_an_attack_on_a_hidden_foe(table):
    table.given(("HideCharacter", {"target": "wight"})).when(Attack("ida", "wight"), dice=[20, 1])
    assert heard(table) == []


@pytest.mark.parametrize(
    ("dice", "outcome"), [([5, 1, 6], "done"), ([5, 1, 4], "foiled"), ([5, 1, 1], "disaster")]
)
def test_a_dare_counts_fives_and_sixes(table, dice, outcome):
    assert table.when(Dare("ida", "might", need=2), by=ANA, dice=dice).outcome == outcome


def test_a_candle_buys_two_dice_while_there_is_one(table):
    dare = Dare("ida", "wits", candle=True)
    assert table.odds(dare, by=ANA)["done"] == 1 - Fraction(2, 3) ** 4
    table.given(dare, dare, dare).refuses(dare, "no_candle", by=ANA)


def test_the_dying_spend_their_own_turn_on_a_save(table):
    table.when(FIGHT, dice=[1, 9]).given(wound(15))
    assert (table.character("ida").status, table.character("ida").hp) == ("dying", 0)
    table.refuses(DeathSave("ida"), "not_their_turn", by=ANA)
    table.given(NEXT).refuses(NEXT, "save_due", by=ANA)
    table.refuses(Attack("ida", "wight"), "cannot_act", by=ANA)
    table.refuses(DeathSave("ida"), "not_yours", by=BEN)
    odds = table.odds(DeathSave("ida"), by=ANA)
    assert odds == {"stable": Fraction(1, 2), "fading": Fraction(1, 2)}
    table.when(DeathSave("ida"), by=ANA, dice=[10])
    assert (candles(table), table.read(CLOCK)) == (2, 6)
    table.refuses(DeathSave("ida"), "not_their_turn", by=ANA)


def test_a_hidden_foes_turn_does_not_hold_up_a_save(table):
    table.given(("HideCharacter", {"target": "wight"})).when(FIGHT, dice=[1, 9]).given(wound(12))
    assert table.when(DeathSave("ida"), by=ANA, dice=[11]).outcome == "stable"


def test_the_stable_lie_still_until_they_are_hurt_again(table):
    table.given(wound(12)).when(DeathSave("ida"), by=ANA, dice=[11])
    assert heard(table)[1:] == ["Ida is stable.", "Ida is now unconscious."]
    table.refuses(DeathSave("ida"), "not_dying", by=ANA)
    assert table.given(wound(1)).character("ida").status == "dying"


def test_death_comes_with_the_last_candle(table):
    table.given(wound(12))
    outcomes = [table.when(DeathSave("ida"), by=ANA, dice=[1]).outcome for _ in range(3)]
    assert outcomes == ["fading", "fading", "dead"]
    assert (table.character("ida").status, candles(table)) == ("dead", 0)


def test_or_with_a_blow_that_would_fell_them_twice(table):
    assert table.given(wound(24)).character("ida").status == "dead"
