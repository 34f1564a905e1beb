"""Two players and no GM: what each does alone, and what takes both."""

import pytest

from rollbook_domain.packs.psychic import PSYCHIC
from rollbook_domain.testing import Table

ANA, BEN, WIM = "m1", "m2", "m3"
BLAST = {"power": "blast", "name": "Blast", "target_number": 4, "range_cm": 30}


@pytest.fixture
def table():
    """Cards have been dealt."""
    table = Table(PSYCHIC, for_two=True)
    table.when(("SetUpBattle", {"sides": ["red", "blue"]}), by=BEN)
    for member, side in ((ANA, "red"), (BEN, "blue")):
        table.when(("FinishDeploying", {"side": side}), by=member)
    return table.when(("DealWarpCards", {}), by=ANA)


def agree(table, command, args):
    table.when(("Propose", {"command": command, "args": args}), by=ANA)
    table.when((command, args), by=BEN)


def sides(table):
    return [table.member(each).side for each in (ANA, BEN)]


@pytest.mark.parametrize("member", [ANA, BEN])
def test_either_player_does_the_housekeeping(table, member):
    for command in [
        ("DefinePower", BLAST),
        ("EditPower", {"power": "blast", "range_cm": 10}),
        ("ImportLibrary", {"definitions": {"DefinePower": [BLAST | {"power": "bolt"}]}}),
        ("RemovePower", {"power": "blast"}),
        ("SetOptions", {"witnesses": "off"}),
        ("RenameSession", {"name": "Friday"}),
        ("EndBattle", {}),
    ]:
        table.refuses(command, "spectator", by=WIM)
        table.when(command, by=member)
    assert ([*table.view(WIM)["powers"]], table.view(WIM)["battle"]) == (["bolt"], None)


def test_a_library_brings_nothing_that_only_a_gm_may_see(table):
    table.when(("EnablePack", {"pack": "magic"}), by=ANA)
    spell = {"spell": "hex", "name": "Hex", "cost": 1, "hidden": True}
    loading = ("ImportLibrary", {"definitions": {"DefineSpell": [spell]}})
    table.refuses(loading, "gm_only", by=ANA)


def test_a_deal_is_taken_back_only_by_both(table):
    table.refuses(("Undo", {}), "needs_agreement", by=ANA)
    assert table.preview(("Undo", {}), by=ANA)["needs_agreement"] is True
    table.when(("Propose", {"command": "Undo"}), by=ANA)
    table.refuses(("Undo", {}), "needs_agreement", by=ANA)
    table.refuses(("Undo", {"to": 9}), "needs_agreement", by=BEN)
    table.when(("Undo", {}), by=BEN)
    assert (table.view(ANA)["battle"]["turn"], "proposal" in table.view(ANA)) == (0, False)
    agree(table, "Redo", {})
    assert table.view(ANA)["battle"]["turn"] == 1


@pytest.mark.parametrize("between", [("DropProposal", {}), ("DefinePower", BLAST)])
def test_a_proposal_ends_when_it_is_dropped_or_the_game_moves_on(table, between):
    table.when(("Propose", {"command": "EndTurn"}), by=ANA).when(between, by=BEN)
    table.refuses(("EndTurn", {}), "needs_agreement", by=BEN)


def test_hands_that_the_end_of_a_battle_has_shown_never_come_back(table):
    table.when(("EndBattle", {}), by=ANA)
    undo = {"command": "Undo", "args": {"anyway": True}}
    table.refuses(("Propose", undo), "hands_opened", by=ANA)


def test_a_dispute_is_settled_by_agreement_and_with_no_remedy(table):
    table.when(("OpenDispute", {"roll": 1, "reason": "Too soon."}), by=BEN)
    ruling = {"roll": 1, "ruling": "overturned"}
    table.refuses(("RuleOnDispute", ruling), "needs_agreement", by=BEN)
    remedied = {"command": "RuleOnDispute", "args": ruling | {"remedy": "reroll"}}
    table.refuses(("Propose", remedied), "table_for_two", by=BEN)
    agree(table, "RuleOnDispute", ruling)
    assert table.view(WIM)["disputes"][0]["ruling"] == "overturned"


def test_sides_are_swapped_by_agreement_once_no_hand_is_secret(table):
    swap = {"member": ANA, "side": "blue"}
    proposal = ("Propose", {"command": "AssignSide", "args": swap})
    table.refuses(proposal, "hands_secret", by=ANA)
    agree(table, "EndTurn", {})
    agree(table, "AssignSide", swap)
    assert sides(table) == ["blue", "red"]


@pytest.mark.parametrize(
    ("named", "seated"),
    [(["Orks", "Eldar"], ["Eldar", "Orks"]), (["Red", "Orks"], ["Red", "Orks"])],
)
def test_a_new_battle_seats_both_and_its_giver_has_first_pick(table, named, seated):
    table.when(("EndBattle", {}), by=ANA).when(("SetUpBattle", {"sides": named}), by=BEN)
    assert sides(table) == seated


def test_each_saves_and_deploys_their_own_army_and_either_starts_a_rematch(table):
    agree(table, "EndTurn", {})
    seer = {"unit": "seer", "name": "Seer", "side": "red", "x": 1, "y": 1}
    host = {"army": "host", "name": "Host", "side": "red"}
    table.when(("DeployUnit", seer), by=ANA).refuses(("SaveArmy", host), "not_yours", by=BEN)
    table.when(("SaveArmy", host), by=ANA)
    table.when(("DeployArmy", {"army": "host", "side": "blue"}), by=BEN)
    table.refuses(("EditUnit", {"unit": "seer", "combat": -1}), "needs_agreement", by=BEN)
    agree(table, "EditUnit", {"unit": "seer", "combat": 2})
    table.when(("EndBattle", {}), by=ANA).when(("Rematch", {}), by=BEN)
    fielded = [unit["side"] for unit in table.view(WIM)["battle"]["units"].values()]
    assert fielded == sides(table) == ["red", "blue"]
