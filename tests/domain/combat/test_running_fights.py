from fractions import Fraction

import pytest

from rollbook_domain.packs.characters.state import StandingModifier
from rollbook_domain.testing import ANA, BEN, GM, Table
from tests.support.party import (
    attack,
    check,
    damage,
    do,
    initiative,
    mods,
    person,
    pools,
    readable,
    told,
)

NEXT = do("NextTurn")


def fight(ana=None, bo=None, orc=None, **options):
    table = Table(**options).given(
        person("ana", owner=ANA, **ana or {}),
        person("bo", owner=BEN, **bo or {}),
        person("orc", **orc or {}),
    )
    return table.when(initiative("ana", "bo", "orc"), dice=[15, 10, 5])


@pytest.fixture
def table():
    return fight()


def now(table, member=GM):
    view = table.view(member)
    return view["encounter"]["round"], view["encounter"]["turn"], view["clock"]


def stun(target="ana", **more):
    return do("SetCondition", target=target, condition="stunned", **{"seconds": 15} | more)


def turns_while_stunned(table, character="ana"):
    turns = []
    while "stunned" in table.when(NEXT).character(character).conditions:
        turns.append(now(table)[1])
    return turns


def armour(value):
    return [StandingModifier("cuirass", value, ("incoming_strike",))]


def tap(table, member, **how):
    [move] = table.view(member)["actions"]["moves"]
    return table.when((move["type"], move["args"]), by=member, **how)


def test_a_round_goes_on_among_those_with_actions_left():
    table = fight(ana={"actions": 3}, orc={"actions": 2, "veiled": True})
    assert table.view(BEN)["encounter"]["actions_left"] == {"ana": 3, "bo": 1}
    turns = [now(table.when(NEXT)) for _ in range(6)]
    assert turns == [*[(1, who, 0) for who in ("bo", "orc", "ana", "orc", "ana")], (2, "ana", 15)]
    assert table.view(GM)["encounter"]["actions_left"] == {"ana": 3, "bo": 1, "orc": 2}


def test_a_player_ends_their_own_turn_and_no_other():
    table = fight(orc={"hidden": True})
    offered = [("NextTurn" in table.view(it)["actions"]["commands"]) for it in (GM, ANA, BEN)]
    assert offered == [True, True, False]
    table.refuses(NEXT, "gm_only", by=BEN)
    table.when(NEXT, by=ANA).refuses(NEXT, "gm_only", by=ANA)
    assert "Orc" not in str(table.preview(NEXT, by=BEN))
    table.when(NEXT, by=BEN).refuses(NEXT, "gm_only", by=BEN)
    assert now(table) == (1, "orc", 15)


@pytest.mark.parametrize("command", ["LeaveEncounter", "RetireCharacter"])
def test_a_leaver_s_turn_passes_on_as_any_turn_does(command):
    table = fight().given(NEXT, NEXT, do(command, target="orc"))
    assert now(table, BEN) == (2, "ana", 15)
    table = fight().given(damage("bo", 25), do(command, target="ana"))
    assert now(table) == (1, "orc", 0)
    table = fight(bo={"actions": 2}).given(NEXT, NEXT, do(command, target="orc"))
    assert now(table) == (1, "bo", 0)


@pytest.mark.parametrize(
    ("turns", "covered"), [(0, ["bo", "orc"]), (1, ["orc", "ana"]), (2, ["ana", "bo"])]
)
def test_a_condition_lasts_until_its_place_in_the_order_comes_round_again(table, turns, covered):
    assert turns_while_stunned(table.given(*[NEXT] * turns, stun())) == covered


def test_fear_and_longer_conditions_keep_their_place_too(table):
    table.given(NEXT, NEXT, stun(seconds=30)).when(check("bo", "fear", horror_factor=19), dice=[2])
    assert "afraid" in table.given(NEXT, NEXT).character("bo").conditions
    assert "afraid" not in table.when(NEXT).character("bo").conditions
    assert turns_while_stunned(table) == ["ana", "bo"]


def test_a_place_is_kept_through_later_actions_a_fall_and_a_leaving():
    table = fight(ana={"actions": 2}).given(NEXT, NEXT, NEXT, stun())
    assert turns_while_stunned(table) == ["ana", "bo", "orc"]
    for gone in (damage("bo", 25), do("RetireCharacter", target="bo")):
        assert turns_while_stunned(fight().given(NEXT, stun(), NEXT, gone)) == ["ana"]


@pytest.mark.parametrize("ended", [[], [do("EndEncounter")]])
def test_no_sheet_goes_on_naming_the_turn_of_one_who_is_hidden(table, ended):
    table.given(NEXT, NEXT, stun(), *ended, do("HideCharacter", target="orc"))
    assert "orc" not in str(table.view(ANA))


def test_a_condition_whose_time_is_up_does_not_outlast_the_fight(table):
    table.given(NEXT, NEXT, stun(), NEXT, do("EndEncounter"))
    assert table.character("ana").conditions == {}


def test_a_condition_s_modifiers_end_with_it(table):
    table.given(stun(modifiers=[{"value": -4, "applies_to": ["strike"]}]))
    assert "10 − 4 stunned = 6" in told(table.when(attack("ana", "orc"), dice=[10]))[0]
    table.given(do("NextRound")).when(attack("ana", "orc"), dice=[10])
    assert (table.rolls[0].total, table.character("ana").condition_modifiers) == (10, {})


def test_armour_is_added_to_the_roll_to_hit_its_wearer():
    table = fight(orc={"modifiers": armour(-3)})
    assert table.odds(attack("ana", "orc"))["hit"] == Fraction(12, 20)
    assert table.when(attack("ana", "orc"), dice=[7]).outcome == "miss"
    table.when(attack("ana", None, targets=["orc", "bo"]), dice=[7])
    table.when(attack("ana", None, targets=["orc", "bo"]), dice=[12])
    totals = [(hit["target"], hit["total"]) for hit in table.view()["pending_attacks"]]
    assert totals == [("bo", 7), ("orc", 9), ("bo", 12)]


def test_a_veiled_target_s_armour_stays_secret():
    table = fight(orc={"modifiers": armour(-3), "veiled": True})
    table.when(attack("ana", "orc"), by=ANA).when(
        attack("ana", None, targets=["bo", "orc"]), by=ANA
    )
    assert "cuirass" not in readable(table, ANA)


def test_a_player_sees_their_own_d20_and_nothing_that_gives_a_veiled_foe_s_armour():
    tables = [fight(orc={"modifiers": armour(value), "veiled": True}) for value in (-3, -6)]
    for table in tables:
        table.when(attack("ana", "orc"), by=ANA, dice=[14])
        assert [event.text() for event in table.seen_by(ANA)][1:3] == [
            "Ana rolls d20 to hit Orc: 14.",
            "Ana attacks Orc: a hit. Orc may defend against 14, before armour.",
        ]
    one, other = [(readable(table, ANA), table.view(ANA)) for table in tables]
    assert one == other


@pytest.mark.parametrize("targets", [["orc"], ["bo", "orc"]])
def test_a_correction_does_not_set_a_bare_roll_beside_a_total_that_had_the_armour_in_it(targets):
    table = fight(orc={"modifiers": armour(-3), "veiled": True})
    args = {"attacker": "ana", "targets": targets, "damage": 1}
    ruled = do("Override", reason="Cover", type="Attack", args=args, verdict="success")
    table.when(ruled, id="strike", dice=[14])
    for change in ({"verdict": None}, {"reason": "No cover"}):
        table.when(do("Correct", command="strike", args=change))
        assert not [line for line in told(table, ANA) if "rolls d20" in line]
        assert table.view(ANA)["pending_attacks"][-1]["total"] == 11


def test_armour_that_a_correction_adds_is_kept_out_of_a_total_that_was_told_without_it():
    table = fight(orc={"veiled": True}, bo={"veiled": True})
    worn = {"source": "cuirass", "value": -3, "applies_to": ["incoming_strike"]}
    table.when(do("SetModifier", target="ana", **worn), id="worn")
    table.when(attack("bo", "orc"), dice=[14])
    table.when(do("Correct", command="worn", args={"target": "orc"}))
    assert [table.view(each)["pending_attacks"][-1]["total"] for each in (ANA, GM)] == [14, 11]


def test_a_veiled_foe_s_armour_still_counts_for_the_hit_and_for_its_defence():
    table = fight(orc={"modifiers": armour(-3), "veiled": True})
    assert table.odds(attack("ana", "orc"))["hit"] == Fraction(12, 20)
    assert table.when(attack("ana", "orc"), by=ANA, dice=[7]).outcome == "miss"
    table.when(attack("ana", None, targets=["orc", "bo"]), by=ANA, dice=[14])
    assert "Against Orc the strike is 14 − 3 cuirass = 11, and needs 5 or more." in told(table)
    assert [hit["total"] for hit in table.view()["pending_attacks"]] == [11, 14]
    assert [hit["total"] for hit in table.view(ANA)["pending_attacks"]] == [14, 14]
    assert table.odds(do("Defend", character="orc", move="dodge"))["success"] == Fraction(1, 2)
    table.when(do("RevealCharacter", target="orc", sheet=True))
    assert [hit["total"] for hit in table.view(ANA)["pending_attacks"]] == [11, 14]


def test_a_default_defence_answers_a_hit_by_itself():
    table = fight(orc={"default_defence": "parry"})
    assert table.odds(attack("ana", "orc"))["hit"] == Fraction(15, 20)
    assert "Orc parries Ana’s hit." in told(table.when(attack("ana", "orc"), dice=[10, 10]))
    table.when(attack("ana", "orc"), by=ANA, dice=[10, 9, 4])
    assert (pools(table, "orc"), table.view()["pending_attacks"]) == ((0, 16, "ok"), [])
    table.when(do("SetDefaultDefence", character="bo", move="none"), by=BEN)
    assert pools(table.when(attack("orc", "bo"), dice=[10, 3]), "bo") == (0, 17, "ok")
    table.when(do("SetDefaultDefence", character="bo"), by=BEN).when(attack("orc", "bo"), dice=[10])
    assert len(table.view()["pending_attacks"]) == 1


def test_a_hidden_foe_that_attacks_comes_into_sight_veiled():
    table = fight(orc={"hidden": True, "skills": {"zz": 1}}).when(attack("orc", "ana"))
    assert table.view(ANA)["characters"]["orc"]["veiled"]
    assert "zz" not in readable(table, ANA)


def test_a_group_goes_together_on_one_roll():
    table = Table().given(person("ana"), person("imp", copies=3))
    imps = [{"character": f"imp-{n}", "group": "Imps" + " " * n} for n in (1, 2, 3)]
    everyone = [imps[0], {"character": "ana"}, *imps[1:]]
    table.when(do("RollInitiative", combatants=everyone), dice=[9, 9, 12, 3])
    assert table.view()["encounter"]["order"] == ["imp-1", "imp-2", "imp-3", "ana"]


def test_a_move_in_the_order_stands_and_a_held_turn_lets_others_by(table):
    table.when(do("MoveInOrder", target="ana", before="orc"))
    assert (table.view()["encounter"]["order"], now(table)[1]) == (["bo", "ana", "orc"], "bo")
    table.given(do("MoveInOrder", target="orc", before="bo"), person("imp"))
    table.refuses(do("MoveInOrder", target="imp"), "not_fighting")
    table.when(initiative("imp", command="JoinEncounter"), dice=[2])
    assert (table.view()["encounter"]["order"], now(table)[1]) == (
        ["orc", "bo", "ana", "imp"],
        "bo",
    )


def test_players_roll_their_own_initiative_when_it_is_called_for(table):
    table.given(do("NextRound")).refuses(do("AnswerCall", character="ana"), "no_such_call", by=ANA)
    table.when(initiative("ana", "bo", "orc", command="CallForInitiative"), dice=[10])
    table.refuses(do("AnswerCall", character="ana"), "not_yours", by=BEN)
    tap(tap(table, ANA, dice=[3]), BEN, dice=[18])
    view = table.view(ANA)
    assert (view["encounter"]["order"], view["calls"]) == (["bo", "orc", "ana"], [])
    assert now(table) == (2, "bo", 15)


def test_no_turn_begins_until_all_have_rolled(table):
    table.when(initiative("ana", "bo", "orc", command="CallForInitiative"), dice=[10])
    tap(table, ANA, dice=[15])
    assert (now(table, ANA), table.questions(ANA)) == ((1, None, 0), [])
    table.refuses(NEXT, "gm_only", by=ANA)
    table.refuses(attack("ana", "orc", end_turn=True), "initiative_awaited", by=ANA)
    for command in (NEXT, do("NextRound")):
        table.refuses(command, "initiative_awaited")
    assert told(tap(table, BEN, dice=[18]), ANA)[-1] == "Round 1: Bo’s turn."


@pytest.mark.parametrize(
    "command",
    [
        do("CancelCall", character="bo"),
        do("RetireCharacter", target="bo"),
        do("HandOverCharacter", target="bo"),
        do("HideCharacter", target="bo"),
    ],
)
def test_the_first_turn_begins_once_nobody_in_sight_is_awaited(table, command):
    table.when(initiative("ana", "bo", "orc", command="CallForInitiative"), dice=[10])
    assert now(tap(table, ANA, dice=[15]).given(command), ANA) == (1, "ana", 0)


def test_a_hidden_character_who_rolls_late_keeps_its_first_turn():
    table = fight(bo={"hidden": True})
    table.when(initiative("bo", "orc", command="CallForInitiative"), dice=[10])
    tap(table, BEN, dice=[15])
    assert (now(table, ANA), now(table, BEN)) == ((1, "orc", 0), (1, "bo", 0))


@pytest.mark.parametrize("how", ["RollInitiative", "CallForInitiative"])
@pytest.mark.parametrize(("other", "face"), [("orc", 19), ("bo", 2)])
def test_a_condition_ends_with_a_new_order_that_its_place_leads_or_is_not_in(how, other, face):
    table = fight().given(NEXT, NEXT, stun(), NEXT, do("HandOverCharacter", target="bo"))
    assert "stunned" in table.character("ana").conditions
    if how == "RollInitiative":
        table.when(initiative(other, "ana"), dice=[face, 10])
    else:
        tap(table.when(initiative(other, "ana", command=how), dice=[face]), ANA, dice=[10])
    assert table.character("ana").conditions == {}


def test_a_condition_from_the_last_fight_does_not_wait_for_one_who_is_not_in_this(table):
    table.given(NEXT, NEXT, stun(), do("EndEncounter"))
    assert turns_while_stunned(table.when(initiative("ana", "bo"), dice=[9, 8])) == ["bo"]


@pytest.mark.parametrize(
    "command",
    [
        do("EndEncounter"),
        initiative("orc"),
        initiative("ana", command="JoinEncounter"),
        do("CancelCall", character="ana"),
        do("HandOverCharacter", target="ana", owner=BEN),
        do("RetireCharacter", target="ana"),
    ],
)
def test_a_call_lapses_once_it_is_no_longer_wanted(table, command):
    table.given(initiative("ana", "orc", command="CallForInitiative"))
    assert [call["what"] for call in table.view(ANA)["calls"]] == ["initiative"]
    assert table.when(command).view(GM)["calls"] == []


def test_a_check_by_several_is_rolled_by_each():
    table = fight()
    fear = do("RollCheck", targets=["ana", "bo"], check="fear", horror_factor=10)
    assert table.preview(fear)["targets"]["bo"]["success"] == "1/2"
    table.when(fear, dice=[15, 4])
    assert [bool(table.character(each).conditions) for each in ("ana", "bo")] == [False, True]
    table.refuses(fear, "not_yours", by=ANA)


def test_a_check_that_is_asked_for_takes_one_tap_and_is_corrected_through_its_call(table):
    ask = do("AskForCheck", targets=["ana", "bo", "orc"], check="poison", strength=12)
    table.when(ask, dice=[5], id="gas")
    assert [move["label"] for move in table.view(ANA)["actions"]["moves"]] == [
        "Ana rolls a poison save"
    ]
    assert tap(table, ANA, dice=[11]).outcome == "failure"
    table.when(do("Correct", command="gas", args={"strength": 10}), dice=[])
    assert "Ana’s poison save: success." in told(table)
    assert [call["character"] for call in table.view()["calls"]] == ["bo"]


def test_a_custom_check_holds_any_dice_to_any_number(table):
    def custom(comparison):
        how = {"expression": "2d6", "target": 7, "label": "morale", "modifiers": mods(banner=1)}
        return check("ana", "custom", comparison=comparison, **how)

    for comparison in ("at_least", "at_most"):
        assert table.odds(custom(comparison))["success"] == Fraction(26, 36)
    assert told(table.when(custom("over"), dice=[3, 3]))[-1] == "Ana’s morale check: failure."
    table.refuses(check("ana", "custom", expression="2d6"), "bad_arguments")


def test_an_option_keeps_surprise_and_medical_care_for_the_gm():
    table = fight().given(damage("bo", 21))
    ambush, care = attack("ana", "orc", surprise=True), {"check": "coma", "medical_level": 99}
    table.refuses(ambush, "gm_only", by=ANA)
    table.refuses(do("RollCheck", character="bo", **care), "gm_only", by=BEN)
    table.given(ambush, do("AskForCheck", character="bo", **care))
    assert tap(table, BEN, dice=[50]).character("bo").status == "ok"
    fight(gm_declares=False).when(ambush, by=ANA)


def test_an_attack_may_end_its_attacker_s_turn():
    table = fight(orc={"default_defence": "none", "hp": 1})
    table.refuses(attack("bo", "orc", end_turn=True), "not_your_turn", by=BEN)
    table.given(NEXT).when(attack("bo", "orc", end_turn=True), by=BEN, dice=[10, 3])
    assert now(table) == (2, "ana", 15)
