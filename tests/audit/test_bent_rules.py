"""Each bent log verifies, and an audit names its first bent command."""

from contextlib import nullcontext

import pytest

from tests.audit import bending
from tests.audit.auditing import assert_passes, audited, said

STRIKE = {"attacker": "orc", "target": "mira", "damage": 3, "surprise": True}
HIT = {**STRIKE, "dice": [15]}
BENDS = [
    ("modifier", "Attack", STRIKE, 'modifiers is [{"source":"P.P.","value":2}], and should be []'),
    ("target", "Attack", STRIKE, "checks[0].target.base is 4, and should be 5"),
    ("die", "Attack", STRIKE, "sides[0] is 30, and should be 20"),
    ("consequence", "Attack", HIT, "hp is 18, and should be 17"),
    ("omission", "Attack", HIT, "The rules give: Mira takes 3"),
    ("addition", "Attack", HIT, "The log has:    Mira takes 3"),
    ("secrecy", "Attack", HIT, 'Its audience is "gm", and should be "all"'),
    ("unmarked", "EditCharacter", {"character": "orc", "hp": 1}, "GM’s hand: an edit"),
    ("lawless", "Attack", {**STRIKE, "attacker": "door"}, "The rules refuse it: Door"),
    ("unpermitted", "Heal", {"target": "mira", "hp": 1, "by_member": "m2"}, "Only the GM may"),
]
each_bend = pytest.mark.parametrize(
    ("bend", "kind", "args", "word"), BENDS, ids=[each[0] for each in BENDS]
)


def gathered(session):
    session.give("AddMember", name="Ana", role="player")
    session.give("CreateCharacter", id="mira", character="mira", name="Mira", hp=20)
    session.give("CreateCharacter", character="orc", name="Orc", hp=9, hidden=True)
    session.give("CreateCharacter", character="door", name="Door", object=True, sdc=5)
    return session


@pytest.fixture
def old_session(store):
    """A log that fits the first release so far, so that all its rules are still open to it."""
    with bending.as_first_released():
        return gathered(store.new_session())


@each_bend
def test_the_first_bent_command_is_named_with_what_is_wrong(store, bend, kind, args, word):
    session = gathered(store.new_session())
    with getattr(bending, bend)():
        first = session.give(kind, id="bent", **args)[0].seq
        session.give(kind, **args)
    audit = audited(session.export())
    assert (audit.bent.seq, audit.bent.type, audit.bent.id) == (first, kind, "bent")
    assert word in said(audit)
    assert audit.commands == 5


@each_bend
def test_a_mended_rule_excuses_no_bend_in_the_same_command(old_session, bend, kind, args, word):
    """The orc is hidden, so each of its attacks meets a rule that has been mended."""
    with bending.as_first_released(), getattr(bending, bend)():
        old_session.give(kind, id="bent", **args)
    audit = audited(old_session.export())
    assert audit.bent.id == "bent"
    assert word in said(audit)


def test_an_old_rule_is_said_to_be_mended(old_session):
    with bending.as_first_released():
        at = old_session.give("Attack", **HIT)[0].seq
    assert_passes(audit := audited(old_session.export()))
    assert f"0.2.0: A hidden foe that attacks comes into sight veiled. (entry {at})" in said(audit)
    assert "cheat" not in said(audit)


def test_a_session_that_this_release_started_may_use_no_old_rule(store):
    session = gathered(store.new_session())
    with bending.as_first_released():
        session.give("Attack", id="old", **HIT)
    assert audited(session.export()).bent.id == "old"


@pytest.mark.parametrize(
    ("kind", "args"), [("BeginEvening", {"title": "Later"}), ("SetOptions", {"coma_rolls": 1})]
)
def test_no_old_rule_holds_once_this_release_has_written_to_a_log(old_session, kind, args):
    old_session.give(kind, **args)
    assert_passes(audited(old_session.export()))
    with bending.as_first_released():
        old_session.give("Attack", id="old", **HIT)
    assert audited(old_session.export()).bent.id == "old"


@pytest.mark.parametrize("rules", [nullcontext, bending.as_first_released], ids=["new", "old"])
def test_a_bend_inside_a_correction_is_found(store, rules):
    with rules():
        session = gathered(store.new_session())
        session.give("Attack", **HIT)
        with bending.consequence():
            session.give("Correct", id="bent", command="mira", args={"hp": 30})
    assert "hp is 28, and should be 27" in said(audit := audited(session.export()))
    assert audit.bent.id == "bent"


def test_a_bend_is_found_though_it_was_undone_and_forked_from(store):
    session = gathered(store.new_session())
    with bending.modifier():
        session.give("Attack", id="bent", **STRIKE)
    at = session.give("Undo")[-1].seq
    assert audited(session.fork(at).export()).bent.id == "bent"


def test_a_field_that_the_first_release_had_may_not_be_left_at_its_default(old_session):
    with bending.as_first_released(), bending.forgetful():
        old_session.give("CreateCharacter", id="bent", character="a", name="A", skills={"lore": 5})
    assert "sheet.skills.lore is null, and should be 5" in said(audited(old_session.export()))
