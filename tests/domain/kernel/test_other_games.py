"""A pack's own game, on the built-in sheets and order of turns."""

import json
import random
from contextlib import suppress

import pytest

from rollbook_domain.kernel.typed_line.lines import complete_line, read_line
from rollbook_domain.kernel.typed_line.scan import UnreadLine
from rollbook_domain.pack import PackError, Refusal
from rollbook_domain.packs.characters import CLOCK, OUR_GAME, Attribute, SheetRules
from rollbook_domain.testing import ANA, BEN, GM, Table
from tests.domain.kernel.scratch import counter_with, scratch
from tests.support.party import do
from tests.support.wilds import OUR_WORDS, WILDS

GAME = scratch(WILDS).PACK
LONG_ROUNDS = "@ROUND_LENGTH.supplied_by\ndef a_minute(play): return 60"


def tally(more="", pack=""):
    return scratch(counter_with(more, pack)).PACK


def camp(*packs):
    return Table(GAME, *packs).given(
        do("CreateCharacter", character="ida", name="Ida", owner=ANA, hp=9, attributes={"wits": 2}),
        do("CreateCharacter", character="wolf", name="Wolf", hp=20, veiled=True),
    )


def fight(table, dice=(6, 6, 1, 1)):
    combatants = [{"character": "ida"}, {"character": "wolf"}]
    return table.when(do("RollInitiative", combatants=combatants), dice=dice)


def sheet(table, character="ida"):
    return table.view()["characters"][character]


def test_a_new_sheet_has_the_games_attributes_and_hit_points():
    new = do("CreateCharacter", character="ida", name="Ida", roll_attributes=True)
    table = Table(GAME).when(new, dice=[6, 5, 5, 1, 4])
    assert sheet(table)["attributes"] == {"brawn": 16, "wits": -1, "guard": 12}
    assert (sheet(table)["attribute_bonuses"], sheet(table)["hp"]) == ({"brawn": 3}, 7)
    assert table.view()["sheet_rules"]["hit_points"] == "Brawn + 1d8"
    table.when(do("RollDice", expression="d20+Brawn+wits", character="ida"), dice=[10])
    assert table.rolls[0].total == 12


def test_an_edit_keeps_to_the_games_attributes_and_their_bounds():
    table = camp()
    table.when(do("EditCharacter", character="ida", by={"attributes": {"wits": 5, "guard": -2}}))
    assert "Wits from 2 to 3; Guard from 12 to 10" in table.events[1].text()
    too_high = table.refuses(
        do("EditCharacter", character="ida", attributes={"wits": 4}), "bad_arguments"
    )
    assert too_high.message == "Wits must be from -1 to 3, not 4."
    for args in ({"attributes": {"pe": 9}}, {"by": {"attributes": {"pe": 1}}}):
        refused = table.refuses(do("EditCharacter", character="ida", **args), "bad_arguments")
        assert "no attribute 'pe'. It has 'brawn', 'wits' and 'guard'." in refused.message


def test_the_dying_get_a_turn_to_save_and_no_timer_kills_them():
    table = fight(camp()).when(do("NextTurn"), by=ANA)
    table.when(do("ApplyDamage", target="ida", amount=12))
    assert table.events[1].text() == "Ida takes 12 damage: now 0 hit points, dying."
    table.given(do("PassTime", days=1, resting=["ida"]), do("NextTurn"))
    seen = table.view(ANA)
    assert (seen["encounter"]["turn"], seen["encounter"]["actions_left"]) == ("ida", {"ida": 1})
    assert [each["yours"] for each in seen["actions"]["questions"]] == [True]
    assert table.read(CLOCK) == 86_400 + 10
    table.when(do("wilds.ClingOn", character="ida"), by=ANA, dice=[4, 5])
    assert (sheet(table)["status"], sheet(table)["hp"]) == ("ok", 1)
    table.when(do("ApplyDamage", target="ida", amount=10))
    assert sheet(table)["status"] == "dead"


@pytest.mark.parametrize("status", ["unconscious", "taken_out"])
def test_one_who_lies_at_0_is_woken_by_rest_and_not_by_a_knockouts_end(status):
    faints = f"@AT_ZERO.supplied_by\ndef faints(play, sheet, hp): return Fate({status!r}, 0)"
    table = Table(tally(faints, "requires=['characters']"), rest_heals_hp=2).given(
        do("CreateCharacter", character="ida", name="Ida", hp=5),
        do("SetStatus", target="ida", status="unconscious", minutes=1),
        do("ApplyDamage", target="ida", amount=99),
        do("PassTime", hours=1),
    )
    assert (sheet(table)["status"], sheet(table)["hp"]) == (status, 0)
    table.when(do("PassTime", days=1, resting=["ida"]))
    assert (sheet(table)["status"], sheet(table)["hp"]) == ("ok", 2)


def test_one_who_is_made_stable_stays_so_until_hurt():
    tend = "class Tend(Command, frozen=True):\n 'Tends.'\n def decide(self, play):\n"
    tend += "  set_status(play, play.read(SHEETS)['ida'], 'unconscious')"
    table = camp(tally(tend, "requires=['wilds']")).given(
        do("ApplyDamage", target="ida", amount=9),
        do("tally.Tend"),
        do("EditCharacter", character="ida", name="Ida Bell", attributes={"wits": 0}),
        do("ApplyDamage", target="ida", amount=0),
    )
    assert (sheet(table)["status"], sheet(table)["hp"]) == ("unconscious", 0)
    assert sheet(table.when(do("ApplyDamage", target="ida", amount=1)))["status"] == "dying"


def test_with_no_initiative_the_order_is_as_listed_and_shows_no_totals():
    listed = "from rollbook_domain.packs.d20 import INITIATIVE, Initiative\n"
    listed += "@INITIATIVE.supplied_by\ndef as_listed(play, sheet): return Initiative(None)"
    table = fight(camp(tally(listed, "requires=['wilds', 'd20']")), dice=[])
    assert table.events[-1].text() == "Initiative: Ida, Wolf. It is Ida’s turn in round 1."
    seen = table.view(ANA)["encounter"]
    assert (seen["initiative"], seen["actions_left"]) == ({}, {"ida": 1})


def test_initiative_is_the_games_and_a_tie_may_stand():
    order = fight(camp(), dice=[1, 2, 2, 3]).view()["encounter"]
    assert (order["order"], order["initiative"]) == (["ida", "wolf"], {"ida": 5, "wolf": 5})


def test_initiative_may_need_no_dice():
    rule = "from rollbook_domain.packs.d20 import *\n@INITIATIVE.supplied_by\n"
    rule += "def quickest(play, sheet): return Initiative('-Wits')"
    table = fight(camp(tally(rule, "requires=['wilds']")), dice=[])
    assert table.view()["encounter"]["order"] == ["wolf", "ida"]


@pytest.mark.parametrize(
    "command",
    [
        do("Attack", attacker="ida", target="wolf", damage=1),
        do(
            "Override",
            reason="Why not",
            type="RollCheck",
            args={"character": "ida", "check": "psi"},
        ),
        do("Heal", target="ida", sdc=1),
        do("EditCharacter", character="ida", by={"max_sdc": 1}),
        do("DefineTemplate", template="imp", name="Imp", power_points=3),
        do("ImportRoster", characters=[{"character": "imp", "name": "Imp", "sdc": 3}]),
        do("DefineItem", item="tea", name="Tea", effect={"heal": 1, "psi_save": True}),
        do("SetOptions", coma_rolls=3),
        do("EnablePack", pack="magic"),
        do("DefineSpell", spell="spark", name="Spark", cost=1),
    ],
    ids=lambda command: command[0],
)
def test_what_is_withdrawn_is_refused(command):
    camp().refuses(command, "withdrawn")


def test_one_command_or_option_can_be_withdrawn_and_is_then_not_offered_or_typed():
    table = Table(tally(pack="requires=['characters'], withdraws=[PassTime, Heal]"))
    table.given(do("CreateCharacter", character="ida", name="Ida"))
    assert table.view()["withdrawn"]["commands"] == ["Heal", "PassTime"]
    assert {"Heal", "ApplyDamage"} & {*table.view()["actions"]["commands"]} == {"ApplyDamage"}
    with pytest.raises(UnreadLine, match="There is no command"):
        read_line(table.state, table.member(GM), "heal ida 3", table.limits)


def test_our_features_name_only_what_exists():
    rules = Table().rules
    for feature in OUR_GAME:
        assert {*feature.packs} <= {*rules.packs}
        assert {*feature.commands} <= {*rules.sendable}
        assert {*feature.options} <= {each.key for each in rules.options}
        for name, paths in feature.arguments.items():
            assert {it.split(".")[0] for it in paths} <= {*rules.sendable[name].__struct_fields__}


def test_two_games_clash_unless_one_builds_on_the_other():
    with pytest.raises(Refusal, match="'wilds' and 'tally' each say how long a round is"):
        Table(GAME, tally(LONG_ROUNDS, "requires=['characters']"))
    table = fight(camp(tally(LONG_ROUNDS, "requires=['wilds']"))).when(do("NextRound"))
    assert table.read(CLOCK) == 60


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda: Attribute("Might", "Might"), "is no key"),
        (lambda: Attribute("edge", "Edge", most=3), "`default` of Edge"),
        (lambda: SheetRules([Attribute("a", "Grit"), Attribute("grit", "B")]), "called 'grit'"),
        (lambda: tally(pack="withdraws=[OUR_GAME]"), "unpack a group"),
        (lambda: Table(tally(pack="withdraws=[ENTERED_DICE]")), "Every table has it"),
    ],
)
def test_an_authors_mistake_is_named(mistake, said):
    with pytest.raises(PackError, match=said):
        mistake()


def test_none_of_our_words_reach_the_table():
    table, rng, heard = fight(camp()), random.Random(26), []
    for turn in range(60):
        who = rng.choice(["ida", "wolf"])
        commands = [
            do("ApplyDamage", target=who, amount="2d6"),
            do("Heal", target=who, hp="1d6"),
            do("NextTurn"),
            do("PassTime", days=1, resting=[who]),
            do("SetStatus", target=who, status="ok"),
            do("SetCondition", target=who, condition="prone", seconds=10),
            do("EditCharacter", character=who, by={"max_hp": "1d4", "attributes": {"brawn": 1}}),
            do("CreateCharacter", character=f"c{turn}", name="Cub", roll_attributes=True),
            do("CreateCharacter", character="cub", name="Cub", colour="grey"),
            do("RollDice", expression="d20+Grace", character=who),
            do("wilds.ClingOn", character=who),
        ]
        try:
            heard += [each.text() for each in table.when(rng.choice(commands)).events]
        except Refusal as refusal:
            heard.append(refusal.message)
    for start in ("", "heal ida ", "create character x X ", "edit character ida "):
        with suppress(UnreadLine):
            found = complete_line(table.state, table.member(GM), start, table.limits)
            heard += [each.label for each in found.completions]
    parts = ("characters", "actions", "sheet_rules", "encounter")
    heard += [json.dumps(table.view(each)[part]) for each in (GM, BEN) for part in parts]
    # The dialog of a roster has words of its own.
    forms = {*table.view()["actions"]["commands"]} - {"ImportRoster"}
    heard += [table.rules.sendable[name].__doc__ for name in forms]
    assert [each for each in heard if OUR_WORDS.search(each)] == []
