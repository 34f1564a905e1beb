"""A refusal is for a person to read."""

import re

import pytest

from rollbook_domain.kernel.decide.submission import read_submission
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.testing import ANA, GM, Table
from tests.support.armies import armies
from tests.support.packs import RULES

JARGON = re.compile(r"`args[.\[]|\$|regex|\[A-Z|Expected|`(str|int|float|bool|array|null)\b")
SPELL = {"spell": "glow", "name": "Glow", "cost": 1}
HURT = {"amount": 1}


@pytest.fixture
def party(table):
    return table.given(
        ("CreateCharacter", {"character": "kenji", "name": "Kenji Sato", "owner": ANA, "hp": 9}),
        ("CreateCharacter", {"character": "oni", "name": "Red Oni", "hp": 9, "hidden": True}),
        ("DefineSpell", {"spell": "bolt", "name": "Fire Bolt", "cost": 1}),
        ("DefineSpell", {"spell": "doom", "name": "Dark Doom", "cost": 1, "hidden": True}),
        ("DefineTemplate", {"template": "gob", "name": "Cave Goblin"}),
        *armies(),
    )


def refusal(table, name, args, by=GM):
    with pytest.raises(Refusal) as caught:
        table.when((name, args), by=by)
    return caught.value


@pytest.mark.parametrize(
    ("name", "args", "meant"),
    [
        ("ApplyDamage", {**HURT, "target": "Kenji Sato"}, "'kenji' (Kenji Sato)"),
        ("ApplyDamage", {**HURT, "targets": ["oni", "Kenji Sato"]}, "'kenji' (Kenji Sato)"),
        ("ApplyDamage", {**HURT, "target": "Sato"}, "'kenji' (Kenji Sato)"),
        ("ApplyDamage", {**HURT, "target": "kneji"}, "'kenji' (Kenji Sato)"),
        ("ApplyDamage", {**HURT, "target": "Red Oni"}, "'oni' (Red Oni)"),
        ("CastSpell", {"caster": "kenji", "spell": "Fire Bolt"}, "'bolt' (Fire Bolt)"),
        ("Spawn", {"template": "Goblin"}, "'gob' (Cave Goblin)"),
        ("RemoveUnit", {"unit": "Seer"}, "'seer'"),
        ("RemovePower", {"power": "blats"}, "'blast'"),
        ("AddNote", {"text": "Psst", "to": ["Ana"]}, f"{ANA!r} (Ana)"),
        (
            "Override",
            {"type": "ApplyDamage", "args": {**HURT, "target": "Kenji Sato"}, "reason": "Test"},
            "'kenji' (Kenji Sato)",
        ),
    ],
)
def test_a_name_or_a_slip_for_an_id_gets_the_id_that_was_meant(party, name, args, meant):
    assert refusal(party, name, args).message.endswith(f" Did you mean {meant}?")


@pytest.mark.parametrize(
    "args",
    [
        *[{"spell": "bolt", "target": each} for each in ("Red Oni", "Oni", "onii", "oni")],
        *[{"spell": each} for each in ("Dark Doom", "Doom", "dooom", "doom")],
    ],
)
def test_nothing_is_suggested_that_the_member_may_not_see(party, args):
    assert "mean" not in refusal(party, "CastSpell", {"caster": "kenji", **args}, ANA).message


@pytest.mark.parametrize(
    ("name", "args", "said"),
    [
        (
            "DefineSpell",
            {**SPELL, "effect": {"fortnights": 5}},
            "`effect` has an unknown field `fortnights`. It takes damage, ",
        ),
        ("DefineSpell", {**SPELL, "cots": 1}, "unknown field `cots`. Did you mean `cost`?"),
        ("DefineSpell", {**SPELL, "cost": "5"}, "`cost` must be a whole number from "),
        ("DefineSpell", {**SPELL, "spell": "a b"}, "`spell` must be an id (up to 64 of A to Z"),
        ("DefineSpell", {**SPELL, "effect": {"direct": True}}, "`direct` needs `damage` or "),
        ("SetUpBattle", {"sides": ["a"]}, "`sides` must be a list of 2, not a list of 1."),
        ("SetUpBattle", {"sides": ["a", "b"], "warp_dice": "9d6"}, "like '1d6' or '4d6'"),
        ("EditCharacter", {"character": "kenji", "skills": {"Swim": "x"}}, "'Swim' in `skills`"),
        ("MoveUnits", {"moves": [{"unit": "a", "x": 1}]}, "Item 1 of `moves` is missing"),
    ],
)
def test_a_malformed_argument_is_named_with_what_belongs_there(party, name, args, said):
    refused = refusal(party, name, args)
    assert (refused.code, said in refused.message) == ("bad_arguments", True), refused.message


@pytest.mark.parametrize("name", RULES.sendable)
def test_no_argument_of_any_command_is_refused_in_the_decoders_words(name):
    scalars = ["", "not an id!", -(10**12), 10**12, 1.5, True, None]
    values = [*scalars, *[[each] for each in scalars], *[{"a b": each} for each in scalars]]
    fields = RULES.sendable[name].__struct_encode_fields__
    said = []
    for args in [{"?": 1}, *[{field: value} for field in fields for value in (*values, [{}])]]:
        try:
            read_submission({"id": "a", "type": name, "args": args}, Limits(), RULES)
        except Refusal as refused:
            said.append(refused.message)
    assert said
    assert [each for each in said if JARGON.search(each) or " must be ," in each] == []


def test_secrets_that_are_asked_for_by_a_name_get_the_id_that_was_meant():
    orc = {"character": "orc", "name": "Grusk", "hp": 9, "veiled": True}
    table = Table().given(("CreateCharacter", orc), ("ApplyDamage", {"target": "orc", "amount": 1}))
    with pytest.raises(Refusal, match=r"Did you mean 'orc' \(Grusk\)\?"):
        table.when(("OpenSecrets", {"after": 0, "character": "Grusk"}))
