import pytest

from rollbook_domain.kernel.session.members import AddMember, RemoveMember
from rollbook_domain.testing import ANA, BEN, GM, WATCHER, Table
from tests.support.party import (
    attack,
    cast,
    check,
    damage,
    defend,
    do,
    initiative,
    mage,
    person,
    readable,
    told,
)

LEND, END = do("LendCharacter", target="mira", to=BEN), do("EndLoan", target="mira")
PSI = check("mira", "psi")
SECRECY = [{}, {"veiled": True}, {"hidden": True}]


def scene(**sheet):
    spell = do("DefineSpell", spell="spark", name="Wormtongue", cost=1, hidden=True)
    return Table().given(spell, mage("mira", owner=ANA, **sheet), person("orc"))


def asked(table, member):
    return [each["yours"] for each in table.view(member)["actions"].get("questions", ())]


@pytest.mark.parametrize("secrecy", SECRECY)
def test_a_borrower_sees_and_plays_just_as_the_owner_does_until_the_loan_ends(secrecy):
    table = scene(**secrecy).given(initiative("mira", "orc"))
    before = table.view(BEN)
    table.given(LEND)
    for part in ("characters", "spells", "encounter"):
        assert table.view(BEN)[part] == table.view(ANA)[part]
    mira = table.view(ANA)["characters"]["mira"]
    assert (mira["owner"], mira["borrower"], mira["spells"]) == (ANA, BEN, {"spark": 60})
    assert "Wormtongue" not in readable(table, WATCHER)
    table.when(PSI, by=BEN).when(PSI, by=ANA)
    assert table.preview(cast(), by=BEN) == table.preview(cast(), by=ANA)
    table.when(END, by=ANA)
    assert table.view(BEN) == before
    table.refuses(PSI, "no_such_character" if "hidden" in secrecy else "not_yours", by=BEN)


def test_a_borrower_reads_nothing_from_before_the_loan_or_after_it():
    def note(text):
        return do("SetNotes", target="mira", notes=text)

    table = scene(veiled=True).given(note("Earlier"), note("During"), LEND, END, note("Later"))
    assert [it in readable(table, BEN) for it in ("Earlier", "During", "Later")] == [0, 1, 0]


def test_hits_turns_and_calls_are_put_to_the_borrower_and_come_back():
    table = scene().when(initiative("mira", "orc"), dice=[15, 3])
    table.when(attack("orc", "mira", 1), dice=[15])
    table.given(do("AskForCheck", character="mira", check="poison", strength=777, blind=True), LEND)
    assert (asked(table, BEN), asked(table, ANA)) == ([True] * 3, [False] * 3)
    table.given(END)
    assert (asked(table, BEN), asked(table, ANA)) == ([], [True] * 3)
    table.given(LEND).when(do("AnswerCall", character="mira"), by=BEN)
    assert table.rolls[0].checks[0].target.base == 777
    table.when(defend("mira"), by=BEN).when(do("NextTurn"), by=BEN)
    assert asked(table, ANA) == asked(table, BEN) == []


def test_a_fight_still_waits_for_the_initiative_of_one_who_is_lent_meanwhile():
    table = scene().given(initiative("mira", "orc", command="CallForInitiative"), LEND)
    assert table.view()["encounter"]["turn"] is None
    assert table.when(do("AnswerCall", character="mira"), by=BEN).view()["encounter"]["turn"]


def test_one_borrower_of_a_hidden_character_does_not_hear_of_the_next():
    table = scene(hidden=True).given(LEND, do("AskForCheck", character="mira", check="psi"))
    table.serve(AddMember("Cy", "player"))
    cy = list(table.state.table.members)[-1]
    table.when(do("LendCharacter", target="mira", to=cy))
    assert "Cy" not in str(told(table, BEN))
    assert (asked(table, BEN), asked(table, cy)) == ([], [True])


def test_the_gm_lends_a_players_character_and_only_the_gm_or_the_owner_takes_it_back():
    table = scene()
    table.refuses(LEND, "gm_only", by=ANA)
    table.refuses(END, "not_lent")
    table.refuses(do("LendCharacter", target="orc", to=BEN), "no_owner")
    table.refuses(do("LendCharacter", target="mira", to=ANA), "already_theirs")
    table.refuses(do("LendCharacter", target="mira", to=WATCHER), "not_a_player")
    table.given(LEND).refuses(END, "not_yours", by=BEN)
    offered = [it for it in (GM, ANA, BEN) if "EndLoan" in table.view(it)["actions"]["commands"]]
    assert offered == [GM, ANA]


@pytest.mark.parametrize(("gone", "left"), [(BEN, (ANA,)), (ANA, ())])
def test_a_loan_ends_with_either_seat_and_no_undo_brings_it_back(gone, left):
    table = scene(veiled=True).given(LEND)
    lent = table.state.seq
    table.given(damage("mira", 1)).serve(RemoveMember(gone))
    assert table.character("mira").players == left
    assert table.when(do("Undo", to=lent)).character("mira").players == left
    assert table.character("mira").borrower is None


def test_what_a_borrower_did_stands_through_a_correction_after_the_loan():
    table = scene(veiled=True).when(damage("mira", 3), id="cut")
    table.given(LEND).when(attack("mira", "orc", 4), by=BEN, dice=[15]).given(END)
    table.when(do("Correct", command="cut", args={"amount": 5}))
    assert (table.character("mira").hp, len(table.view()["pending_attacks"])) == (15, 1)
    assert "hp" not in table.view(BEN)["characters"]["mira"]
