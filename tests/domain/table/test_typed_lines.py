"""A typed line, read as a command."""

import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollbook_domain.kernel.decide.catalog import read_command
from rollbook_domain.kernel.decide.submission import check_arguments
from rollbook_domain.kernel.typed_line.lines import complete_line, read_line
from rollbook_domain.kernel.typed_line.scan import UnreadLine
from rollbook_domain.pack import Malformed, Pack, PackError, Wording
from rollbook_domain.packs import BUILT_IN
from rollbook_domain.packs.d20 import Attack
from rollbook_domain.testing import ANA, BEN, GM, WATCHER, Table
from rollbook_sanity import SANITY
from tests.reliability.strategies import arguments, examples
from tests.support.armies import armies, deal
from tests.support.party import attack, do, initiative, person

IDS = [*"abcd", "2d6", "force", "red", "blue", " ", "~/", "龍" * 200]
SWORD, BOW = {"damage": "1d8"}, {"damage": "1d6", "ranged": True}


def camp(*more):
    mira = {"attacks": {"Long Sword": SWORD, "Bow": BOW}, "spells": {"fireball": 60}}
    return Table(*BUILT_IN, entered_dice="anyone").given(
        do("DefineSpell", spell="fireball", name="Fire Ball", cost=1),
        do("DefineSpell", spell="firewall", name="Fire Wall", cost=1),
        person("mira", owner=ANA, skills={"Pick Locks": 50, "Perform": 9}, power_points=9, **mira),
        person("brand", owner=BEN, attacks={"Axe": SWORD}),
        person("goblin", name="Goblin 1"),
        person("g2", name="Goblin 2"),
        person("orc", name="Orc Chief", veiled=True, attacks={"Cleaver": SWORD}),
        *more,
    )


shared_camp = cache(camp)


def read(table, text, by=ANA):
    return read_line(table.state, table.member(by), text, table.limits)


def sent(table, text, by=ANA):
    command = read(table, text, by).command
    return command.type, command.args


def refusal(table, text, by=ANA):
    with pytest.raises(UnreadLine) as caught:
        read(table, text, by)
    return caught.value


def offers(table, text, by=ANA):
    found = complete_line(table.state, table.member(by), text, table.limits)
    return [each.text for each in found.completions]


def play(table, text, by=ANA, **how):
    parsed = read(table, text, by)
    return table.when(sent(table, text, by), by=by, question=parsed.question or None, **how)


@pytest.mark.parametrize("dice", ["1d6*Level", "1d6xLevel", "Level*2", "d4 + Pick Locks"])
def test_typed_dice_may_have_terms(dice):
    line = f"attack goblin 1 with bow for {dice}"
    assert sent(shared_camp(), line) == hit(target="goblin", damage=dice, using="Bow")


def hit(**more):
    return do("Attack", attacker="mira", **more)


def mira(command, **more):
    return do(command, character="mira", **more)


PLUS_FIVE = [{"source": "Bonus", "value": 5}]
LINES = {
    "attack goblin 2 with sword": hit(target="g2", using="Long Sword"),
    "/Attack GOB 2 with long": hit(target="g2", using="Long Sword"),
    "attack the goblin 2 with my sword": hit(target="g2", using="Long Sword"),
    "attack The orc and the goblin 1 for 3": hit(targets=["orc", "goblin"], damage=3),
    "attack orc damage=3 +5": hit(target="orc", damage=3, modifiers=PLUS_FIVE),
    "attack orc for 3 +5": hit(target="orc", damage=3, modifiers=PLUS_FIVE),
    "damage orc 3 +5": do("ApplyDamage", target="orc", amount="3 +5"),
    "attack chief with 2d6": hit(target="orc", damage="2d6"),
    "attack orc 2d6 + 1 ranged": hit(target="orc", damage="2d6 + 1", ranged=True),
    "attack orc +5 with bow end turn": hit(
        target="orc", using="Bow", modifiers=PLUS_FIVE, end_turn=True
    ),
    "attack goblin 1, goblin 2 and orc for 3": hit(targets=["goblin", "g2", "orc"], damage=3),
    "attack orc using=bow location=left arm": hit(target="orc", using="Bow", location="left arm"),
    "brand: attack orc": do("Attack", attacker="brand", target="orc", using="Axe"),
    "attack orc with ax attacker=brand": do("Attack", attacker="brand", target="orc", using="Axe"),
    "cast fire ball on orc +5": do(
        "CastSpell", caster="mira", spell="fireball", target="orc", modifiers=PLUS_FIVE
    ),
    "cast fireball spending 2": do("CastSpell", caster="mira", spell="fireball", extra_points=2),
    "check pick": mira("RollCheck", check="skill", skill="Pick Locks"),
    "check per secret": mira("RollCheck", check="statistic", statistic="per", secret=True),
    "check P.E.": mira("RollCheck", check="statistic", statistic="pe"),
    "check fear horror_factor=12": mira("RollCheck", check="fear", horror_factor=12),
    "roll check psi targets=orc, brand": do("RollCheck", check="psi", targets=["orc", "brand"]),
    "ask mira for pick": mira("AskForCheck", check="skill", skill="Pick Locks"),
    "dodge": mira("Defend", move="dodge"),
    "damage mira 2d6": do("ApplyDamage", target="mira", amount="2d6"),
    "damage goblin 2 2 direct": do("ApplyDamage", target="g2", amount=2, direct=True),
    "heal mira 5": do("Heal", target="mira", hp=5),
    "give 3 arrows to mira": do("GiveItem", count=3, item="arrows", target="mira"),
    "d20 # keep it secret": do("RollDice", expression="d20 # keep it secret"),
    "next": do("NextTurn"),
    "next round": do("NextRound"),
    "undo": do("Undo"),
    "pass": do("Pass", side="red"),
    "pass time minutes=10": do("PassTime", minutes=10),
    "2d6+3": do("RollDice", expression="2d6+3"),
    "/r 6#1d20+5 adv stealth": do("RollDice", expression="6#1d20+5 adv stealth"),
    "4d6 kh3 # stats: mine": do("RollDice", expression="4d6 kh3 # stats: mine"),
    "roll d20 secret": do("RollDice", expression="d20", secret=True),
    "PS + d6": mira("RollDice", expression="PS + d6"),
    "d20+PE": mira("RollDice", expression="d20+PE"),
    "note Mira: go to Ben, +5 x=1": do("AddNote", text="Mira: go to Ben, +5 x=1"),
    "whisper ben Run!": do("AddNote", to=[BEN], text="Run!"),
    "set_condition orc chief on fire": do("SetCondition", target="orc", condition="on fire"),
    "define spell zap Big Zap 3 effect.damage=2d6": do(
        "DefineSpell", spell="zap", name="Big Zap", cost=3, effect={"damage": "2d6"}
    ),
    "initiative mira, orc": initiative("mira", "orc"),
}


@pytest.mark.parametrize("text", LINES)
def test_a_line_gives_its_command(text):
    assert sent(shared_camp(), text) == LINES[text]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("attack gob 2 with sw +5", "Mira attacks Goblin 2 with Long Sword: modifiers +5"),
        ("damage mira and orc 2d6 direct", "2d6 damage to Mira and Orc Chief: direct"),
        ("SetCondition orc prone", "Set condition: target Orc Chief, condition prone"),
    ],
)
def test_the_reading_says_all_of_the_command_in_names(text, reading):
    assert read(shared_camp(), text).reading == reading


@pytest.mark.parametrize(
    ("text", "by", "labels"),
    [
        ("attack goblin with sword", ANA, ["Goblin 1", "Goblin 2"]),
        ("cast fire on orc", ANA, ["Fire Ball", "Fire Wall"]),
        ("attack orc", ANA, ["Bow", "Long Sword"]),
        ("gob: check psi", GM, ["Goblin 1", "Goblin 2"]),
        ("check pick", GM, ["Mira"]),
        ("check psi", GM, ["Mira", "Brand", "Goblin 1", "Goblin 2", "Orc Chief"]),
    ],
)
def test_a_doubtful_line_is_refused_with_lines_that_are_not(text, by, labels):
    refused = refusal(shared_camp(), text, by)
    assert (refused.code, [each.label for each in refused.candidates]) == ("ambiguous", labels)
    assert len({str(sent(shared_camp(), it.text, by)) for it in refused.candidates}) == len(labels)


def test_two_of_one_name_are_told_apart_by_their_ids():
    table = camp(person("guard"), person("other", name="Guard"))
    candidates = refusal(table, "damage guard 1", GM).candidates
    assert [sent(table, it.text, GM)[1]["target"] for it in candidates] == ["guard", "other"]


def test_a_filler_that_starts_a_name_is_never_guessed_at():
    table = camp(person("theo", name="Theo Orcslayer"), person("beast", name="The Goblin 2"))
    assert read(table, "damage the mira 1", GM).reading == "1 damage to Mira"
    assert read(table, "damage the goblin 2 1", GM).reading == "1 damage to The Goblin 2"
    candidates = refusal(table, "damage the orc 1", GM).candidates
    assert {sent(table, it.text, GM)[1]["target"] for it in candidates} == {"theo", "orc"}
    assert refusal(table, "whisper the Ben is a spy").code == "unknown_name"


def test_a_number_in_a_name_is_matched_whole():
    table = camp(person("rat", copies=12))
    assert read(table, "damage rat 1 2", GM).reading == "2 damage to Rat 1"
    assert refusal(table, "damage rat 12", GM).code == "incomplete"


def test_a_note_may_fill_the_line():
    assert sent(shared_camp(), "note" + " a" * 1995) == do("AddNote", text="a" + " a" * 1994)


def test_a_line_that_splits_in_two_ways_is_doubtful():
    candidates = refusal(shared_camp(), "attack orc for 2d6 +5").candidates
    assert {sent(shared_camp(), it.text)[1]["damage"] for it in candidates} == {"2d6", "2d6 +5"}


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("atack orc", "unknown_command", "Did you mean attack"),
        ("attack goblin 3 with sword", "unknown_name", "no character “goblin 3”"),
        ("attack the dragon", "unknown_name", "no character “dragon”"),
        ("attack orc 3", "unknown_name", "no character “orc 3”"),
        ("attack orc with spoon", "unknown_name", "“spoon”"),
        ("damage goblin 2", "incomplete", "`amount`"),
        ("check fear", "incomplete", "needs `horror_factor`"),
        ("set condition orc prone minuts=5", "unreadable", "no `minuts`"),
        ("2d6+", "unreadable", ""),
        ("attack orc " + "+1 " * 1300, "unreadable", "too many ways"),
        ("8d10>7", "unreadable", "Rollers disagree"),
        ("", "incomplete", "Type a command"),
        ("damage " + "orc, " * 700, "incomplete", "`target`"),
        ("deploy unit a red " + "1 " * 150, "incomplete", "the limit is 200"),
    ],
    ids=lambda each: each[:30],
)
def test_a_line_that_gives_no_command_is_told_why(text, code, words):
    refused = refusal(shared_camp(), text)
    assert (refused.code, words in refused.message) == (code, True), refused.message


def test_the_actor_is_the_one_whose_turn_or_question_it_is():
    table = camp().when(initiative("g2", "mira"), entered=[20, 1])
    play(table, "attack mira for 3", GM, entered=[15])
    assert read(table, "dodge", GM).reading == "Mira dodges"
    table.when(attack("mira", "orc"), entered=[15])
    assert read(table, "parry", GM).reading == "Orc Chief parries"
    assert read(table, "dodge").question == table.questions(ANA)[0]
    play(table, "dodge", entered=[20])
    play(table, "take hit", GM)
    play(table, "next", GM)
    assert sent(table, "check psi", GM)[1]["character"] == "mira"
    assert sent(table, "check psi", BEN)[1]["character"] == "brand"
    assert refusal(table, "check psi", WATCHER).code == "incomplete"


def test_a_psychic_phase_can_be_typed():
    table = deal(camp(*armies()), red="force force", blue="force force")
    assert len(refusal(table, "cast blast on brute").candidates) == 2
    play(table, "seer: cast blast on brute with 1")
    assert sent(table, "thwart 2", GM) == do("Thwart", side="blue", force=2)
    assert sent(table, "thwart ultimate", BEN) == do("Thwart", side="blue", force="ultimate")
    play(table, "thwart 2", BEN, entered=[6])
    assert read(table, "pass", GM).reading == "blue passes"


def test_half_a_line_is_completed():
    table = shared_camp()
    assert offers(table, "att") == ["attack"]
    assert offers(table, "attack gob") == ["attack Goblin 1", "attack Goblin 2"]
    assert offers(table, "attack orc w") == ["attack orc with"]
    assert offers(table, "attack orc with ") == [
        "attack orc with Bow",
        "attack orc with Long Sword",
    ]
    assert offers(table, "cast fire b") == ["cast Fire Ball"]
    assert "heal orc sdc=" in offers(table, "heal orc s", GM)
    assert (offers(table, "dama"), offers(table, "dama", GM)) == ([], ["damage"])
    assert len(offers(table, "", GM)) == 25


_PIECES = "attack cast check damage spawn orc orc: shade shade: sh gob goblin 3 fire hex with on"
_PIECES += (
    ' for cl , and +5 2d6 " [ { = target= using= attacker= null \\ud800 whisper pass dodge the'
)


@cache
def haunted_camp():
    return camp(
        do("DefineSpell", spell="hex", name="Fire Hex", cost=1, hidden=True),
        do("DefineTemplate", template="shade", name="Shade"),
        do("SaveAttack", character="orc", name="Claw", damage=1),
        person("shade", hidden=True),
        person("g3", name="Goblin 3", hidden=True),
    )


@examples(80)
@given(
    st.sampled_from(["", "attack ", "cast ", "damage ", "orc: attack mira with ", "spawn "]),
    st.lists(st.sampled_from(_PIECES.split()), max_size=4).map(" ".join),
)
def test_a_hidden_name_reads_like_one_that_is_not_there(start, rest):
    def answers(table):
        found = [offers(table, start + rest), offers(table, f"{start}{rest} ")]
        try:
            return found, read(table, start + rest)
        except UnreadLine as refused:
            return found, refused.code, refused.message, refused.candidates

    assert answers(haunted_camp()) == answers(shared_camp())


def test_the_gm_can_name_what_is_hidden():
    assert sent(haunted_camp(), "sha: cast hex on goblin 3", GM) == do(
        "CastSpell", caster="shade", spell="hex", target="g3"
    )


def everything(game, member):
    return {each: each for each in IDS}


# It makes whatever `arguments` names exist, of any kind that a pack has or will have.
STOCK = Pack(
    "stock",
    api=1,
    modules=[],
    kinds={kind: everything for pack in BUILT_IN for kind in pack.kinds},
)


@cache
def stocked():
    return Table(*BUILT_IN, SANITY, STOCK)


def accepted(table, name, args, needed):
    """Random arguments often contradict each other, so fewer of them are tried too."""
    least = {key: args[key] for key in needed}
    for tried in (args, *[least | {key: it} for key, it in args.items()], least):
        with suppress(Malformed):
            check_arguments(name, tried, table.limits, table.rules)
            return tried, read_command(name, tried, table.rules)
    return None, None


@pytest.mark.parametrize("name", stocked().rules.sendable)
def test_every_command_can_be_typed_from_its_schema(name):
    table, kind, typed = stocked(), stocked().rules.sendable[name], []
    needed = [each.encode_name for each in msgspec.structs.fields(kind) if each.required]

    @examples(15)
    @given(arguments(kind), st.booleans())
    def check(drawn, in_order):
        text = json.dumps(drawn).replace('"host"', '"m1"')
        # NaN and Infinity are no JSON.
        args, meant = accepted(table, name, json.loads(text, parse_constant=len), needed)
        if meant:
            in_order &= all(type(args[key]) in (str, int) for key in needed)
            bare = needed if in_order else []
            words = [json.dumps(args[key]) for key in bare]
            words += [f"{key}={json.dumps(it)}" for key, it in args.items() if key not in bare]
            typed.append(" ".join([name, *words]))
            assert read_command(*sent(table, typed[-1], GM), table.rules) == meant

    check()
    assert typed


def test_an_added_pack_is_typed_by_its_schema_and_by_its_wordings():
    table = stocked()
    assert sent(table, "set sanity a 50", GM) == do("sanity.SetSanity", character="a", sanity=50)
    assert sent(table, "b: horror 1d4", GM) == do("sanity.FaceHorror", character="b", loss="1d4")
    assert refusal(shared_camp(), "horror").code == "unknown_command"


@pytest.mark.parametrize(
    "pattern", ["{target}", "hit {victim}", "hit [with {using}", "hit {target} now"]
)
def test_a_wording_that_could_not_be_typed_is_refused_to_its_author(pattern):
    with pytest.raises(PackError, match="The wording"):
        Wording(pattern, Attack)


def test_each_example_in_the_manual_gives_its_command():
    page = (Path(__file__).parents[3] / "docs/reference/typed-lines.md").read_text("utf-8")
    table = camp(*armies(), do("DefineTemplate", template="rat", name="Rat"))
    table.given(do("GiveItem", target="mira", item="Potion"))
    short = re.findall(r"\| `([^`]+)` \| `([A-Z]\w+)` \|$", page, re.M)
    others = re.findall(r"\| `([a-z]+ [^`]+)` \|$", page, re.M)
    assert len(short) > 20
    assert len(others) > 5
    for text, command in short:
        assert sent(table, text, GM if command in ("Spawn", "LendCharacter") else ANA)[0] == command
    for text in others:
        assert read(table, text).reading
