"""What the sample session is laid with, as the arguments of commands. All of it is invented."""

from typing import Any

Args = dict[str, Any]


def _named(key: str, name: str, **more: object) -> Args:
    return {key: name.lower().replace(" ", "-"), "name": name, **more}


TEMPLATES = [
    _named(
        "template",
        "Mud Crab",
        hp="1d6+2",
        sdc=2,
        veiled=True,
        attacks={"Pincer": {"damage": "1d4"}},
        default_defence="none",
    ),
    _named(
        "template",
        "Reef Ghoul",
        attributes={"iq": 5, "ps": 18, "pe": 12, "pb": 3, "spd": 16},
        hp="2d6+8",
        sdc=10,
        skills={"swim": 90, "prowl": 55},
        attacks={
            "Claws": {"damage": "2d6"},
            "Bite": {
                "damage": "1d4",
                "effect": {
                    **{"condition": "poisoned", "seconds": "1d4*15", "damage_each_round": "1d4"},
                    **{"direct": True, "save": {"check": "poison", "target": 14}},
                },
            },
        },
    ),
    _named(
        "template",
        "Drowned Pilot",
        hp="3d6+10",
        hidden=True,
        veiled=True,
        actions=2,
        attacks={"Lead line": {"damage": "1d8", "ranged": True}},
        items={"Brass whistle": 1},
        gm_notes="He will not strike anyone who carries a light.",
    ),
]

SPELLS = [
    _named(
        "spell",
        "Ember Dart",
        cost=4,
        aim="one",
        effect={"damage": "2d6"},
        description="A coal the size of a thumb, thrown as hard as a gull dives.",
    ),
    _named(
        "spell",
        "Knit Flesh",
        cost=6,
        aim="ally",
        effect={"heal": "1d8+Level"},
        description="It leaves a scar like a row of sailmaker’s stitches.",
    ),
    _named(
        "spell",
        "Call the Tide",
        cost=18,
        max_targets=4,
        effect={"damage": "1d4x10", "save": {"check": "magic", "target": 12, "halves": True}},
    ),
    _named(
        "spell",
        "Limpet Skin",
        cost=5,
        aim="self",
        effect={"condition": "shelled", "minutes": "1d4", "sdc": "5*Level"},
    ),
    _named(
        "spell",
        "Lull",
        cost=5,
        kind="psy_power",
        aim="one",
        effect={"condition": "asleep", "minutes": "1d4", "helpless": True, "psi_save": True},
    ),
    _named(
        "spell",
        "Snuff",
        cost=8,
        effect={"condition": "afraid", "minutes": 1, "save": {"check": "fear", "target": 13}},
        description="Every flame in the room leans toward the caster, and goes out.",
        hidden=True,
    ),
]

ITEMS = [
    _named(
        "item",
        "Kelp Tonic",
        effect={"heal": "2d4", "cures": ["poisoned"]},
        description="It tastes of the underside of a pier.",
    ),
    _named(
        "item",
        "Squid Ink",
        effect={
            "condition": "blinded",
            "seconds": 30,
            "modifiers": [{"value": -4, "applies_to": ["strike", "parry", "dodge"]}],
        },
        description="A bladder of it, for throwing.",
    ),
    _named(
        "item",
        "Starfish Poultice",
        effect={"condition": "mending", "minutes": 1, "heal_each_round": 2},
    ),
    _named("item", "Moonwater", effect={"power_points": "2d6"}),
    _named("item", "Jar of Lampreys", effect={"damage": "1d6", "drains": True}),
]

POWERS = [
    _named("power", "Searing Beam", target_number=4, range_cm=50, effect="destroy", physical=True),
    _named("power", "Undertow", target_number=5, range_cm=45, effect="destroy"),
    _named(
        "power",
        "Fog Bank",
        target_number=3,
        range_cm=60,
        constant=True,
        description="Nobody may shoot at the unit, and it may not shoot.",
    ),
]

ILSE_SHEET = _named(
    "character",
    "Ilse Marrow",
    attributes={"iq": 19, "me": 17, "ps": 8, "pp": 12, "pe": 10, "power": 17},
    hp=13,
    sdc=14,
    power_points=28,
    skills={"lore": 62, "first-aid": 45},
    spells={"ember-dart": 68, "knit-flesh": 55, "call-the-tide": 30, "limpet-skin": 60},
    counters={"Level": 2, "Experience": 2100},
    items={"Storm lantern": 1, "Kelp Tonic": 3},
    notes="Her aunt kept this light, until the letters stopped.",
)
DOV_SHEET = _named(
    "character",
    "Dov Tarn",
    attributes={"iq": 11, "ma": 18, "ps": 22, "pp": 18, "pe": 20, "stress": 14},
    hp=25,
    sdc=40,
    power_points=10,
    psychic="minor",
    skills={"climb": 70, "sail": 58},
    spells={"lull": 50},
    attacks={
        "Boat hook": {"damage": "2d4"},
        "Sling": {"damage": "1d6", "ranged": True, "spends": "Sling stones"},
    },
    items={"Squid Ink": 2},
    counters={"Level": 2, "Experience": 2100, "Sling stones": {"value": 9, "max": 12}},
    default_defence="parry",
)
DOOR = _named("character", "Lamp Room Door", object=True, sdc=30)
KEEPER = _named(
    "character",
    "The Keeper",
    hidden=True,
    veiled=True,
    attributes={"power": 20},
    hp=30,
    sdc=25,
    power_points=40,
    spells={"snuff": 75},
)

ARMIES = {
    "lanterns": [
        _named("unit", "Lamplighter", x=15, y=25, powers=["searing-beam"], force_weapon=True),
        _named("unit", "Wick Warden", x=20, y=45, powers=["fog-bank"], shielded=True),
        _named("unit", "Harbour Guard", x=30, y=34, combat=2),
    ],
    "brine": [
        _named("unit", "Salt Oracle", x=58, y=28, powers=["undertow", "fog-bank"], shielded=True),
        _named("unit", "Kelp Witch", x=54, y=48, powers=["undertow"], force_weapon=True),
        _named("unit", "Barnacle Host", x=44, y=36, combat=1),
    ],
}
