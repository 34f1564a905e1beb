import pytest

from rollbook_domain.kernel.corrections.commands import Correct
from rollbook_domain.kernel.corrections.past_commands import CommandRetold
from rollbook_domain.testing import ANA, BEN, GM


def retold(table, member):
    return [told.type for told in table.seen_by(member) if isinstance(told, CommandRetold)]


def test_cards_that_the_gm_puts_into_a_players_deal_stay_secret_from_that_player(table):
    table.when(("DealWarpCards", {}), by=ANA, id="deal", dice=[6, 1, 1, 1])
    table.when(Correct("deal", args={"cards": ["force", "energy_drain"]}))
    assert (retold(table, GM), retold(table, ANA)) == (["DealWarpCards"], [])
    assert "energy_drain" not in repr(table.seen_by(ANA))
    table.when(Correct("deal", args={}))
    assert (retold(table, GM), retold(table, ANA)) == (["DealWarpCards"], [])


def test_a_retold_command_is_named_in_words():
    line = CommandRetold("Ana", ANA, "x", "caper.TakeStress", "{}", 7, ())
    assert line.text() == "Again: Ana’s “Take stress” from line 7."


def test_a_hidden_target_that_the_gm_puts_into_a_players_attack_stays_hidden(table):
    table.when(("CreateCharacter", {"character": "wraith", "name": "W", "hp": 9, "hidden": True}))
    attack = {"attacker": "ilse", "target": "ghoul", "damage": "1d6"}
    table.when(("Attack", attack), by=ANA, id="stab", dice=[12])
    table.when(Correct("stab", args={"target": "wraith"}))
    assert "wraith" not in repr(table.seen_by(ANA))


def test_a_player_still_reads_their_own_secret_check_once_it_is_corrected(table):
    table.when(("RollCheck", {"character": "ilse", "check": "psi", "secret": True}), by=ANA, id="x")
    table.when(Correct("x", args={"modifiers": [{"source": "amulet", "value": 2}]}))
    assert (retold(table, ANA), retold(table, BEN)) == (["RollCheck"], [])


@pytest.fixture
def two_foes(table):
    aide = {"unit": "aide", "side": "blue", "name": "Aide", "x": 9, "y": 0, "powers": ["bolt"]}
    return table.when(("DeployUnit", aide))


def test_a_close_combat_against_another_defender_keeps_its_dice(two_foes):
    fight = ("CloseCombat", {"attacker": "red", "defender": "blue"})
    table = two_foes.when(fight, id="fight", dice=[6, 5, 2, 1])
    table.when(Correct("fight", args={"defender": "aide"}), dice=[])
    assert [(r.character, r.faces) for r in table.rolls] == [("red", (6, 5)), ("aide", (2, 1))]


def test_a_duel_against_another_opponent_keeps_its_dice(two_foes):
    deal = {"initiative": "red", "cards": ["psychic_duel", "force"]}
    table = two_foes.when(("DealWarpCards", deal), entered=[1, 1])
    table.when(("PsychicDuel", {"psyker": "red", "opponent": "blue"}), id="duel")
    table.when(("Bid", {"side": "blue"}), dice=[5, 2])
    table.when(Correct("duel", args={"opponent": "aide"}), dice=[])
    assert [unit.id for unit in table.game.battle.units.values() if unit.psyked_out] == ["aide"]
