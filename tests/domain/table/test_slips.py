"""What is legal but probably a slip is read as it was meant, or warned of."""

import pytest

from rollbook_domain.packs.psychic.battles import EndBattle
from rollbook_domain.packs.psychic.casting import CastPower
from rollbook_domain.testing import ANA
from tests.support.armies import armies, deal

MIRA = {"character": "mira", "name": "Mira", "owner": ANA}


def test_a_pool_written_as_on_a_sheet_is_so_many_out_of_so_many(table):
    table.given(("CreateCharacter", {**MIRA, "hp": "12/20", "sdc": " 0 / 8"}))
    mira = table.character("mira")
    assert (mira.hp, mira.max_hp, mira.sdc, mira.max_sdc, mira.status) == (12, 20, 0, 8, "ok")


def test_a_pool_over_its_maximum_is_refused(table):
    table.refuses(("CreateCharacter", {**MIRA, "hp": "22/20"}), "bad_arguments")


@pytest.mark.parametrize(
    ("effect", "aim", "warned"),
    [
        ({"damage": "1d6"}, {}, True),
        ({"heal": 2}, {}, True),
        ({"condition": "prone"}, {}, True),
        ({"damage": "1d6"}, {"target": "mira"}, False),
        (None, {}, False),
    ],
)
def test_a_spell_that_needs_a_target_warns_when_it_has_none(table, effect, aim, warned):
    table.given(
        ("DefineSpell", {"spell": "zap", "name": "Zap", "cost": 1, "effect": effect}),
        ("CreateCharacter", {**MIRA, "hp": 9, "power_points": 9, "spells": {"zap": 50}}),
    )
    found = table.preview(("CastSpell", {"caster": "mira", "spell": "zap", **aim}), by=ANA)
    assert ("Zap has no target" in found.get("warning", ""), "odds" in found) == (warned, True)


@pytest.mark.parametrize(
    ("power", "target", "warning"),
    [
        ("blast", "seer", "Blast would destroy its own caster."),
        ("blast", "guard", "Blast would destroy Guard, of its caster’s own side."),
        ("blast", "brute", None),
        ("ward", "seer", None),
    ],
)
def test_a_destroying_power_warns_when_it_is_aimed_at_a_friend(table, power, target, warning):
    deal(table.given(*armies()))
    assert table.preview(CastPower("seer", power, target)).get("warning") == warning


def test_ending_a_battle_warns_only_in_mid_cast_and_leaves_its_result(table):
    deal(table.given(*armies(), ("RemoveUnit", {"unit": "golem"})))
    assert "warning" not in table.preview(EndBattle())
    table.when(CastPower("seer", "blast", "brute"))
    assert table.preview(EndBattle())["warning"].startswith("Seer’s Blast has not been settled")
    result = table.when(EndBattle()).view(ANA)["battle_result"]
    assert result == {
        "standing": {"red": 3, "blue": 3},
        "losses": {"red": 0, "blue": 1},
        "turns": 1,
    }
    assert table.when(("Undo", {"anyway": True})).view(ANA)["battle_result"] is None
