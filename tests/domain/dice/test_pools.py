"""Fate dice and counted successes, as they are rolled, read, entered and corrected."""

import pytest

from rollbook_domain.testing import Table


def rolling(expression):
    return "RollDice", {"expression": expression}


@pytest.mark.parametrize(
    ("expression", "faces", "total", "told"),
    [
        ("4dF", [1, -1, 0, 1], 1, "[+, −, 0, +] = 1"),
        ("/r 4df+2 fight", [-1, -1, -1, 0], -1, "[−, −, −, 0] + 2 = -1"),
        ("dF", [0], 0, "[0] = 0"),
        ("3dFkh2 + d3", [1, -1, 0, 3], 4, "[+, 0, dropped −] + 3 = 4"),
        ("4d10>=8", [8, 7, 10, 1], 2, "[8, 7, 10, 1] = 2 successes"),
        ("3d6 ≤ 2", [2, 3, 6], 1, "[2, 3, 6] = 1 success"),
        ("d20>=15", [14], 0, "[14] = 0 successes"),
        ("2d10!>=8", [10, 8, 3], 2, "[10, 8, 3] = 2 successes"),
        ("2d10>=8!", [9, 10, 10, 3], 3, "[9, 10, 10, 3] = 3 successes"),
        ("2d6ro1>=5 + 1", [1, 5, 6], 3, "[5, 6, rerolled 1] + 1 = 3 successes"),
        ("3d6>=5kl2", [6, 5, 1], 1, "[5, 1, dropped 6] = 1 success"),
        ("2d6>=5 + d4", [6, 1, 4], 5, "[6, 1] + 4 = 5"),
        ("20d6>=5", [5, 1] * 10, 10, f"{[5, 1] * 10} = 10 successes"),
        ("50d6>=5", [5, 1] * 25, 25, "[50 dice] = 25 successes"),
        ("50d6>=5 + 1", [5, 1] * 25, 26, "[50 dice with 25 successes] + 1 = 26 successes"),
    ],
)
def test_a_pool_shows_its_faces_and_what_they_come_to(expression, faces, total, told):
    table = Table()
    (rolled,) = table.when(rolling(expression), dice=faces).rolls
    (entered,) = table.when(rolling(expression), entered=faces).rolls
    assert rolled.total == entered.total == total
    assert list(rolled.shown) == list(entered.shown) == faces
    assert rolled.text().endswith(f": {told}.")


def test_a_preview_says_that_the_comparison_counts_and_does_not_explode():
    reading = Table().preview(rolling("8d10!>=8"))["reading"]
    assert reading == "8d10 (explode on 10, count each 8 or more)"


def test_fate_dice_can_be_entered_as_signs_which_fit_no_other_die():
    table = Table()
    assert table.when(rolling("4dF"), entered=["+", "-", "−", "0"]).rolls[0].shown == (1, -1, -1, 0)
    assert "is +, but" in table.refuses(rolling("d6"), "no_such_face", entered=["+"]).message
    assert "give -1, 0 or 1" in table.refuses(rolling("dF"), "no_such_face", entered=[3]).message
    assert "add a dF" in table.refuses(rolling("2dF"), "too_few_dice", entered=[0]).message
    table.refuses(rolling("dF"), "too_many_dice", entered=[0, 0])


def test_a_correction_counts_the_same_faces_against_another_number():
    table = Table().when(rolling("3d10>=8"), dice=[7, 8, 2], id="hunt")
    table.when(("Correct", {"command": "hunt", "args": {"expression": "3d10>=7"}}), dice=[])
    assert table.rolls[0].total == 2


def test_a_correction_keeps_fate_dice_but_makes_none_of_a_d3():
    table = Table().when(rolling("dF + d3"), dice=[-1, 3], id="leap")
    change = {"command": "leap", "args": {"expression": "2dF"}, "accept_dropped": True}
    assert table.when(("Correct", change), dice=[0]).rolls[0].shown == (-1, 0)


def test_entered_fate_dice_are_corrected_as_they_were_entered():
    table = Table().when(rolling("3dF"), entered=[-1, 0, 1], id="leap")
    same = table.preview(("Correct", {"command": "leap", "faces": [-1, 0, 1]}))
    assert (same["faces"], same["unchanged"]) == ([-1, 0, 1], True)
    table.refuses(("Correct", {"command": "leap", "faces": [2]}), "no_such_face")
    table.when(("Correct", {"command": "leap", "faces": ["+"]}))
    assert table.rolls[0].shown == (1, 0, 1)
    undo = table.preview(("Undo", {}))
    assert undo["command"]["told"] == ["GM corrects “Roll dice: faces − 0 + → + 0 +”."]


@pytest.mark.parametrize(
    ("expression", "face"), [("d6", 0), ("d6", -1), ("d6", 7), ("d6", 2.5), ("dF", 2)]
)
def test_the_test_table_refuses_a_face_that_the_die_lacks(expression, face):
    with pytest.raises(AssertionError, match=f"A {expression} cannot show {face}"):
        Table().when(rolling(expression), dice=[face])
