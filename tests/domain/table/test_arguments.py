import pytest

from rollbook_domain.kernel.decide.catalog import read_command
from rollbook_domain.kernel.model.errors import Malformed
from tests.support.packs import RULES

CAST = {"caster": "mira", "spell": "spark"}
MIRA = {"character": "mira", "name": "Mira"}
SPELL = {"spell": "spark", "name": "Spark", "cost": 1}
BATTLE = {"sides": ["red", "blue"]}


@pytest.mark.parametrize(
    ("name", "with_nulls", "without"),
    [
        ("CastSpell", {**CAST, "targets": None, "willing": None, "extra_points": None}, CAST),
        ("CreateCharacter", {**MIRA, "attributes": {"iq": None}, "psychic": None}, MIRA),
        ("DefineSpell", {**SPELL, "effect": {"psi_save": None}}, {**SPELL, "effect": {}}),
        ("SetUpBattle", {**BATTLE, "deck": None, "warp_dice": None}, BATTLE),
        (
            "RollInitiative",
            {"combatants": [{"character": "mira", "modifiers": None}]},
            {"combatants": [{"character": "mira"}]},
        ),
    ],
)
def test_an_optional_argument_that_is_null_counts_as_left_out(name, with_nulls, without):
    assert read_command(name, with_nulls, RULES) == read_command(name, without, RULES)


def test_a_null_with_a_meaning_of_its_own_keeps_it():
    args = {"character": "mira", "attributes": None, "skills": {"swim": None}}
    assert read_command("EditCharacter", args, RULES).skills == {"swim": None}


@pytest.mark.parametrize(
    ("name", "args", "hint"),
    [
        ("CastSpell", {**CAST, "spell": None}, "missing required field `spell`"),
        ("CastSpell", {**CAST, "wiling": None}, "unknown field `wiling`"),
        ("CreateCharacter", {**MIRA, "psychic": "Major"}, "'major', 'master', 'minor', 'none'"),
        ("SetUpBattle", {**BATTLE, "daemonic_table": ["fizzle"] * 6}, "'power_fails'"),
        ("Bid", {"side": "red", "force": "ultimate_force"}, "'ultimate'"),
    ],
)
def test_a_refused_argument_is_named_with_what_would_do(name, args, hint):
    with pytest.raises(Malformed) as caught:
        read_command(name, args, RULES)
    assert (caught.value.code, hint in caught.value.message) == ("bad_arguments", True)
