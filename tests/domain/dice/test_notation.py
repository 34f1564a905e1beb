import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollbook_domain.kernel.dice.expression import throw
from rollbook_domain.kernel.dice.notation import parse
from rollbook_domain.kernel.model.errors import Malformed
from rollbook_domain.kernel.model.limits import MAX_INTEGER, Limits
from tests.domain.dice.strategies import seeded


def refusal(text, **limits):
    with pytest.raises(Malformed) as caught:
        parse(text, Limits(**limits))
    return caught.value


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("d20", 1, 20),
        ("2D30", 2, 60),
        ("d%", 1, 100),
        ("d100", 1, 100),
        ("1D4x10", 10, 40),
        ("2d6 X 5", 10, 60),
        ("2d6×5+1", 11, 61),
        ("1+2d6*5", 11, 61),
        ("1d20+-2", -1, 18),
        ("1d20 − 2", -1, 18),
        ("+1d4", 1, 4),
        ("-1d4", -4, -1),
        ("10-1d4-1", 5, 8),
        ("(1d4-2)*(1d6-4)", -6, 4),
        ("3d6/2", 1, 9),
        ("-7/2", -4, -4),
        ("1d6/(1-3)", -3, -1),
        ("4d6KH3", 3, 18),
        ("4d6 dl", 3, 18),
        ("2d20kl", 1, 20),
        ("1d6!", 1, 6000),
        ("2d6!kh3", 2, 18),
        ("\t2 d 6\u00a0+ 1\n", 3, 13),
        ("007", 7, 7),
        ("1000d1000000", 1000, 10**9),
    ],
)
def test_dice_are_read_as_people_type_them(text, low, high):
    assert (parse(text).low, parse(text).high) == (low, high)


def test_labels_and_comments_are_kept_and_never_rolled():
    expression = parse("  2d6[fire #1 (2d4] + 3 [力] # axe [1d8] + 2 ")
    assert expression.text == "2d6[fire #1 (2d4] + 3 [力] # axe [1d8] + 2"
    assert expression.comment == "axe [1d8] + 2"
    assert expression.steps == parse("2d6+3").steps


@pytest.mark.parametrize(
    ("text", "means", "comment"),
    [
        ("/r 1d20+5", "1d20+5", ""),
        ("/ROLL d20", "1d20", ""),
        ("!r2d6", "2d6", ""),
        ("1d20+5 stealth", "1d20+5", "stealth"),
        ("1D4x10 M.D.", "1d4*10", "M.D."),
        ("4d6 dl damage", "4d6dl1", "damage"),
        ("2d6 xp for goblin 2", "2d6", "xp for goblin 2"),
        ("1d20 D.C. 15, hand-to-hand", "1d20", "D.C. 15, hand-to-hand"),
        ("1d8[fire] 火の玉", "1d8", "火の玉"),
        ("1d20 disarm", "1d20", "disarm"),
        ("d20adv", "2d20kh1", ""),
        ("1d20 dis + 5", "2d20kl1+5", ""),
        ("/r 1d20+1d4+5 with Advantage to hit", "2d20kh1+1d4+5", "to hit"),
        ("1d20+5 disadvantage # dark", "2d20kl1+5", "dark"),
        ("2d6 x -1", "2d6*-1", ""),
        ("2 xd6", "2*1d6", ""),
        ("7 # 2d6 on average", "7", "2d6 on average"),
    ],
)
def test_what_is_typed_around_dice_in_a_chat_is_understood(text, means, comment):
    assert (parse(text).steps, parse(text).comment) == (parse(means).steps, comment)


def test_an_expression_can_be_a_key():
    assert {parse("4d6!ro1kh3"): "found"}[parse(" 4d6!ro1kh3 ")] == "found"


@pytest.mark.parametrize(
    ("text", "place", "hint"),
    [
        ("", "the end", "like d20"),
        ("# only words", "character 1", "like d20"),
        ("1d6 2", "character 5", "between terms"),
        ("2(1d6)", "character 2", "between terms"),
        ("2d6r1", "character 4", "ro to reroll once"),
        ("4d6k3", "character 4", "kh to keep"),
        ("4d6\u212ah3", "character 4", "[label]"),
        ("4d6d1", "character 4", "dl or dh"),
        ("1d6fire", "character 4", "[label]"),
        ("(1d6 fire)", "character 6", "[label]"),
        ("/gmroll 1d6", "character 1", "like d20"),
        ("/r 1d6 2", "character 8", "between terms"),
        ("1d6 fire + 1d4 cold", "character 10", "part of the sum"),
        ("1d6 fire and 2d4", "character 14", "part of the sum"),
        ("1d20 stealth -2", "character 14", "part of the sum"),
        ("1d20 plus five", "character 6", "part of the sum"),
        ("1d6 per level", "character 5", "part of the sum"),
        ("4d6 drop lowest", "character 5", "part of the sum"),
        ("4d6 k3", "character 5", "part of the sum"),
        ("1d20 stealth adv", "character 14", "part of the sum"),
        ("1d20 adv dis", "character 10", "part of the sum"),
        ("2d20 adv", "character 6", "one plain d20"),
        ("1d20+1d20 dis", "character 11", "one plain d20"),
        ("3d6 adv", "character 5", "one plain d20"),
        ("2d6x+3", "character 4", "explode"),
        ("2d6X - 1", "character 4", "explode"),
        ("2d6x", "character 4", "explode"),
        ("6d10>7", "character 5", "Rollers disagree"),
        ("6d10 < 7", "character 6", "Rollers disagree"),
        ("6d10!>7", "character 6", "Rollers disagree"),
        ("6d10=7", "character 5", "put >= or <= straight after dice"),
        ("6d10>=", "the end", "the face that makes a success"),
        ("6d10>=7<=9", "character 8", "only one >= or <="),
        ("1d20+5>=15", "character 7", "A total cannot be tested"),
        ("3d6<=10", "character 6", "never tests a total"),
        ("6#4d6kh3", "character 1", "Only RollDice repeats"),
        ("2d6+PS", "character 5", "with a character"),
        ("1d6+", "the end", "must come here"),
        ("2d6+[1d4]+3", "character 5", "must come here"),
        ("2d", "the end", "number of sides"),
        ("4dF!", "character 4", "never exploded"),
        ("4dF>=1", "character 4", "never exploded, rerolled or counted"),
        ("1d6 and 4dF", "character 9", "part of the sum"),
        ("(1d6", "the end", "still open"),
        ("1d6)", "character 4", "never opened"),
        ("1d6[fire", "character 4", "one pair"),
        ("1d6*1.5", "character 6", "whole numbers"),
        ("1d\u0666", "character 3", "digits 0 to 9"),
        ("2d6ro<=2", "character 6", "strict"),
        ("2d6ro<1", "character 4", "strict"),
        ("2d6ro7", "character 4", "no such face"),
        ("2d6ro1ro2", "character 7", "one reroll"),
        ("3d6!!", "character 5", "One !"),
        ("3d6!>4", "character 5", "top face"),
        ("4d6dl1dh1", "character 7", "only one"),
        ("(2d6)kh1", "character 6", "straight after dice"),
        ("2d6kh3", "character 4", "cannot keep 3 of 2"),
        ("2d6kh0", "character 4", "at least one"),
        ("2d6dl2", "character 4", "leaves no dice"),
        ("0d6", "character 1", "at least one die"),
        ("d00", "character 2", "d%"),
        ("d1!", "character 3", "for ever"),
        ("d6!rr<6", "character 3", "for ever"),
        ("d6rr<7", "character 3", "for ever"),
        ("d1rr1", "character 3", "for ever"),
        ("1d6/0", "character 4", "other than 0"),
        ("1d6/(1/2)", "character 4", "other than 0"),
        ("6/1d1", "character 2", "fixed number"),
    ],
)
def test_a_mistake_is_refused_with_its_place_and_a_hint(text, place, hint):
    error = refusal(text)
    assert error.code == "bad_dice"
    assert f"at {place}" in error.message
    assert hint in error.message


@pytest.mark.parametrize(
    ("text", "limits", "setting"),
    [
        ("999999999d6", {}, "DICE"),
        ("500d6+501d6", {}, "DICE"),
        ("d1000001", {}, "SIDES"),
        ("d%", {"sides": 20}, "SIDES"),
        ("(" * 5000, {}, "EXPRESSION_LENGTH"),
        ("9" * 5000, {}, "EXPRESSION_LENGTH"),
        ("9" * 5000, {"expression_length": 9000}, "TOTAL"),
        ("(" * 21 + "1" + ")" * 21, {}, "EXPRESSION_DEPTH"),
        (f"{MAX_INTEGER}+1-1", {}, "TOTAL"),
        (f"0-{MAX_INTEGER}-1", {}, "TOTAL"),
        (f"{MAX_INTEGER}+1", {"total": 2**60}, "TOTAL"),
        ("d1000000!*d1000000!*0", {}, "TOTAL"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_limit_is_refused_by_the_name_of_its_setting(text, limits, setting):
    error = refusal(text, **limits)
    assert error.code == "dice_limit"
    assert f"(ROLLBOOK_MAX_{setting})" in error.message
    assert len(error.message) < 200


@pytest.mark.parametrize(
    ("text", "value"),
    [("(" * 20 + "1" + ")" * 20, 1), ("1+" * 2000 + "1", 2001), ("-" * 2001 + "1", -1)],
    ids=["deep", "long", "signs"],
)
def test_what_the_limits_allow_can_be_rolled(text, value):
    assert throw(parse(text, Limits(expression_length=5000)), max).value == value


PIECES = [*"0126dD%!+-−x*/()[]#<> kr\0\ud800", "ro", "rr", "kh", "dl", "d6", "2d4", "99999999"]
PIECES += ["dF", "f", ">=", "<=", "="]
PIECES += ["d20", " adv", " fire", "/r", "."]


@settings(seeded, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=12))
def test_any_text_is_either_refused_in_printable_words_or_rolls(text):
    try:
        expression = parse(text)
    except Malformed as error:
        printable = error.message.isprintable()
        assert printable
    else:
        assert expression.low <= throw(expression, lambda sides: sides).value <= expression.high
