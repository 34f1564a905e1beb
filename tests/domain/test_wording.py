"""Each line of the log can be read aloud."""

import pytest

from rollbook_domain.testing import ANA, GM
from tests.support.armies import armies, told

MIRA = {"target": "mira"}
WARD = {"spell": "ward", "name": "Ward", "cost": 1, "effect": {"condition": "armor of ithan"}}


@pytest.mark.parametrize(
    ("name", "args", "line"),
    [
        (
            "SetCondition",
            {**MIRA, "condition": "armor of ithan", "minutes": 3},
            "Mira is affected by armor of ithan for 3 minutes.",
        ),
        ("SetCondition", {**MIRA, "condition": "speed"}, "Mira is affected by speed."),
        ("SetCondition", {**MIRA, "condition": "stunned"}, "Mira is stunned."),
        ("SetCondition", {"target": "ogre", "condition": "prone"}, "Ogre is prone."),
        (
            "DefineSpell",
            WARD,
            "The spell Ward costs 1 power point; leaves its target affected by armor of ithan.",
        ),
        (
            "PassTime",
            {"days": 1, "hours": 2, "minutes": 30, "resting": ["mira"]},
            "The clock moves on 1 day, 2 hours and 30 minutes. Mira rests.",
        ),
        ("AddNote", {"text": "Trap.", "to": []}, "GM notes, for the GM’s eyes only: Trap."),
        ("AddNote", {"text": "Trap.", "to": [GM]}, "GM notes, for the GM’s eyes only: Trap."),
        ("AddNote", {"text": "Trap.", "to": [ANA]}, "GM whispers to Ana: Trap."),
        ("ApplyDamage", {"target": "ogre", "amount": 1}, "Ogre is standing."),
        ("ApplyDamage", {"target": "ogre", "amount": 9}, "Ogre is in a coma."),
        ("AdjustPowerPoints", {**MIRA, "by": 1}, "Mira still has 0 power points."),
        ("SetOptions", {"entered_dice": "gm"}, "The GM sets “entered dice” to GM."),
        (
            "SetModifier",
            {**MIRA, "source": "mud", "value": -2, "applies_to": ["melee_strike"]},
            "Mira’s sheet is edited: modifier mud set to -2 on melee strike.",
        ),
        ("EditUnit", {"unit": "seer", "shielded": True}, "The GM edits Seer: now shielded."),
        (
            "CreateCharacter",
            {"character": "ann", "name": "Ann", "hp": 0},
            "Ann enters the game: 0 hit points, 0 S.D.C., in a coma.",
        ),
    ],
)
def test_a_line_reads_as_a_person_would_say_it(table, name, args, line):
    table.given(
        ("CreateCharacter", {"character": "mira", "name": "Mira", "hp": 9}),
        ("CreateCharacter", {"character": "ogre", "name": "Ogre", "hp": 9, "veiled": True}),
        *armies(),
    )
    assert line in told(table.when((name, args)))
