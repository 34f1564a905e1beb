"""Saves against an effect, what a spell may be cast on, and the effect of a hit."""

from fractions import Fraction

import pytest

from rollbook_domain.testing import ANA, BEN
from tests.support.party import cast, check, defend, do, mage, person, pools, readable, told

VENOM = {
    "damage": "1d4",
    "condition": "poisoned",
    "modifiers": [{"value": -2, "applies_to": ["strike"]}],
    "save": {"check": "poison", "target": 14},
}


def define(effect=None, **more):
    return do("DefineSpell", spell="spark", name="Spark", cost=1, effect=effect, **more)


def bite(**more):
    return do("Attack", attacker="adder", using="fangs", **{"target": "mira"} | more)


def adder(effect=VENOM, **sheet):
    return person("adder", attacks={"fangs": {"damage": "1d6", "effect": effect}}, **sheet)


@pytest.fixture
def party(table):
    return table.given(mage("mira", owner=ANA), person("imp", pe=20, stress=22), person("rat"))


@pytest.mark.parametrize(
    ("save", "faces"),
    [
        ({"check": "psi"}, 5),
        ({"check": "psi", "target": 10, "modifier": 1}, 11),
        ({"check": "fear", "target": 12}, 8),
        ({"check": "poison", "target": 12}, 12),
        ({"check": "magic", "target": 12, "modifier": -2}, 10),
    ],
)
def test_a_preview_gives_the_exact_odds_of_each_save(party, save, faces):
    assert party.character("imp").bonuses.poison == 3
    odds = party.given(define({"damage": "1d6", "save": save})).odds(cast(target="imp"))
    assert odds["resisted"] == Fraction(49, 100) * Fraction(faces, 20)


def test_the_magic_save_is_also_a_check_and_has_modifiers_of_its_own(party):
    party.given(do("SetModifier", target="imp", source="charm", value=2, applies_to=["magic"]))
    saves = [party.when(check("imp", "magic", target=12), dice=[face]).outcome for face in (6, 7)]
    assert saves == ["failure", "success"]


def test_a_save_that_halves_leaves_half_the_damage_and_nothing_else(party):
    save = {"check": "magic", "target": 12, "halves": True}
    party.given(define({"damage": "2d6", "condition": "lit", "seconds": "1d6", "save": save}))
    party.when(cast(targets=["imp", "rat"]), dice=[1, 9, 11, 3, 4, 6])
    assert [party.character(it).hp for it in ("imp", "rat")] == [17, 13]
    assert [party.character(it).conditions for it in ("imp", "rat")] == [{}, {"lit": 6}]
    assert party.when(cast(target="imp"), dice=[1, 20, 1, 2]).outcome == "resisted"
    assert party.character("imp").hp == 16


@pytest.mark.parametrize(
    ("spell", "why"),
    [
        (define({"helpless": True}), "`helpless` comes and goes with a `condition`"),
        (define({"condition": "a", "minutes": 1, "seconds": 1}), "not both"),
        (define({"save": {"check": "magic"}}), "needs a `target`"),
        (define({"save": {"check": "psi", "halves": True}}), "needs `damage`"),
        (define({"save": {"check": "psi"}, "psi_save": True}), "not both"),
        (define(aim="one", max_targets=2), "has one target"),
    ],
)
def test_a_spell_that_contradicts_itself_is_refused(table, spell, why):
    assert why in table.refuses(spell, "bad_arguments").message


def test_a_spell_for_oneself_needs_no_target_and_takes_no_other(party):
    party.given(define({"condition": "lit"}, aim="self"))
    assert "warning" not in party.preview(cast(), by=ANA)
    party.refuses(cast(target="imp"), "bad_aim", by=ANA)
    assert party.when(cast(), by=ANA, dice=[1]).character("mira").conditions == {"lit": None}


def test_an_ally_adds_no_stress_and_makes_no_save(party):
    party.given(define({"condition": "lit", "psi_save": True}, aim="ally"))
    assert party.odds(cast(target="imp"))["success"] == Fraction(59, 100)


@pytest.mark.parametrize(
    ("aim", "most"),
    [({"aim": "one"}, 1), ({"aim": "ally"}, 1), ({"aim": "ally", "max_targets": 2}, 2)],
)
def test_a_cast_at_too_many_is_refused_until_the_spell_is_edited(party, aim, most):
    everyone = ["imp", "rat", "mira"]
    party.given(define(**aim), cast(targets=everyone[:most]))
    party.refuses(cast(targets=everyone[: most + 1]), "too_many_targets")
    party.given(
        do("EditSpell", spell="spark", aim="many", max_targets=None), cast(targets=everyone)
    )


def test_a_player_cannot_declare_anothers_character_willing_to_be_helpless(party):
    party.given(person("brand", owner=BEN), define({"condition": "asleep", "helpless": True}))
    party.refuses(cast(target="brand", willing=True), "gm_only", by=ANA)


def test_a_hits_effect_comes_only_when_it_lands_and_the_save_comes_first(party):
    party.given(adder()).when(bite(), dice=[12]).when(defend("mira"), dice=[19])
    party.when(bite(), dice=[12]).when(defend("mira"), dice=[2, 14, 5])
    assert "Mira resists the effect of Adder’s hit." in told(party)
    assert (pools(party, "mira"), party.character("mira").conditions) == ((0, 15, "ok"), {})
    party.when(bite(surprise=True), dice=[20, 13, 1, 3])
    assert pools(party, "mira") == (0, 10, "ok")
    assert party.character("mira").conditions == {"poisoned": None}


def test_an_open_hit_keeps_the_effect_and_the_numbers_that_it_was_struck_with(party):
    party.given(adder({"damage": "2*Level"}, counters={"Level": 3})).when(bite(), dice=[12])
    party.given(do("RemoveCounter", target="adder", counter="Level"))
    party.given(do("ForgetAttack", character="adder", name="fangs"))
    assert party.when(defend("mira", "none"), dice=[1]).character("mira").hp == 13


def test_a_veiled_attackers_effect_is_known_only_by_what_it_does(party):
    party.given(adder(veiled=True)).when(bite(), dice=[12])
    assert "poisoned" not in readable(party, ANA) + str(party.preview(defend("mira"), by=ANA))
    party.when(defend("mira", "none"), by=ANA, dice=[1, 2, 3])
    assert "Mira is poisoned." in told(party, ANA)
    assert "fangs" not in readable(party, ANA)


def test_a_players_own_effect_is_marked(party):
    saving = do("SaveAttack", character="mira", name="dart", damage=1, effect=VENOM)
    party.when(saving, by=ANA)
    party.when(do("Attack", attacker="mira", target="rat", using="dart"), by=ANA, dice=[12])
    party.when(defend("rat", "none"), dice=[1, 1])
    assert party.character("rat").standing_modifiers("strike")[0].source == "poisoned (declared)"


@pytest.mark.parametrize(
    "effect",
    [
        {"heal": 9},
        {"damage": 1, "direct": True},
        {"condition": "held", "helpless": True},
        {"condition": "keen", "modifiers": [{"value": 9, "applies_to": ["strike"]}]},
    ],
)
def test_a_player_saves_more_than_a_plain_harm_only_if_the_table_allows(party, effect):
    saving = do("SaveAttack", character="mira", name="dart", damage=1, effect=effect)
    party.refuses(saving, "gm_only", by=ANA)
    party.given(do("SetOptions", gm_declares=False)).when(saving, by=ANA)


def test_a_preview_of_an_attack_or_a_defence_has_the_odds_of_the_save(party):
    party.given(adder(), do("CreateCharacter", character="door", name="Door", object=True, sdc=9))
    preview = party.preview(bite(target=None, targets=["mira", "imp", "door"]))
    assert preview["saves"] == {"mira": "7/20", "imp": "1/2"}
    assert "saves" not in party.preview(do("Attack", attacker="adder", target="mira", damage=1))
    party.when(bite(), dice=[15])
    for move in ("dodge", "none"):
        assert party.preview(defend("mira", move), by=ANA)["saves"] == {"mira": "7/20"}


def test_the_odds_of_a_save_tell_nothing_of_a_veiled_sheet(party):
    party.given(adder(veiled=True, pe=20)).when(bite(), dice=[15])
    assert "saves" not in party.preview(defend("mira"), by=ANA)
    party.given(do("SaveAttack", character="mira", name="dart", damage=1, effect=VENOM))
    dart = do("Attack", attacker="mira", target="adder", using="dart")
    assert party.preview(dart)["saves"] == {"adder": "1/2"}
    guessed = party.preview(dart, by=ANA)
    assert (guessed["saves"], guessed["assumed"]) == ({"adder": "7/20"}, True)


def test_a_drain_heals_by_what_it_takes_from_other_living_creatures(party):
    save = {"check": "magic", "target": 12, "halves": True}
    party.given(
        do("CreateCharacter", character="door", name="Door", object=True, sdc=9),
        do("ApplyDamage", target="mira", amount=14),
        define({"damage": 5, "drains": True, "save": save}),
    )
    party.when(cast(targets=["imp", "rat", "door", "mira"]), dice=[1, 20, 1])
    assert party.character("mira").hp == 6 - 5 + (2 + 5)


def test_power_points_are_restored_up_to_the_maximum_and_not_to_the_dead(party):
    party.given(
        *[mage(each) for each in ("lich", "seer")],
        do("AdjustPowerPoints", targets=["lich", "seer"], to=17),
        do("ApplyDamage", target="lich", amount=99),
        define({"power_points": 5}),
    )
    party.when(cast(targets=["lich", "seer"]), dice=[1])
    assert [party.character(each).power_points for each in ("lich", "seer")] == [17, 20]
