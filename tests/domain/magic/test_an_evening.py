"""An evening of twelve spells and items. Once they are defined, the GM only plays the foes."""

import pytest

from rollbook_domain.kernel.decide.framing import CommandGiven
from rollbook_domain.testing import ANA, BEN, GM
from tests.support.party import cast, defend, do, initiative, person, pools

MAGIC, POISON = {"check": "magic", "target": 12}, {"check": "poison", "target": 14}


def bonus(value, *uses):
    return {"modifiers": [{"value": value, "applies_to": uses}]}


SPELLS = {
    "ember-lance": ("one", {"damage": "1d6*Level", "save": MAGIC | {"halves": True}}),
    "moth-hush": (
        "many",
        {"condition": "asleep", "helpless": True, "seconds": "1d4*15", "save": MAGIC},
    ),
    "bark-mantle": ("self", {"condition": "barked", "sdc": 20, "seconds": 60}),
    "heron-poise": ("ally", {"condition": "poised", "seconds": 45} | bonus(2, "parry", "dodge")),
    "wasp-cloud": (
        "one",
        {"condition": "stung", "seconds": 45, "damage_each_round": "1d4"} | bonus(-2, "strike"),
    ),
    "mending-hum": ("ally", {"condition": "mending", "seconds": "1d4*15", "heal_each_round": 2}),
    "clear-spring": ("ally", {"heal": "1d6", "cures": ["poisoned", "asleep"]}),
    "dread-bell": (
        "many",
        {"condition": "shaken", "seconds": 30, "save": {"check": "fear", "target": 12}}
        | bonus(-3, "strike"),
    ),
    "leech-kiss": ("one", {"damage": "2d6", "drains": True}),
}
ITEMS = {"cordial": {"heal": "2d6+Level"}, "moonwater": {"power_points": "2d6"}}
NETTLE = {"condition": "poisoned", "seconds": 30, "damage_each_round": "1d4", "save": POISON}


@pytest.fixture
def evening(table):
    for spell, (aim, effect) in SPELLS.items():
        reach = {"aim": aim, "max_targets": 3 if spell == "moth-hush" else None}
        table.given(do("DefineSpell", spell=spell, name=spell, cost=2, effect=effect, **reach))
    for item, effect in ITEMS.items():
        table.given(do("DefineItem", item=item, name=item, effect=effect))
    darts = {"damage": 1, "ranged": True, "spends": "darts", "effect": NETTLE}
    table.given(
        person("mira", owner=ANA, power_points=30, spells=dict.fromkeys(SPELLS, 80)),
        person("bo", owner=BEN),
        person("ogre", hp=60),
        person("imp", attacks={"blowpipe": darts}),
        do("SetCounter", targets=["mira", "bo"], counter="Level", to=3),
        do("GiveItem", target="mira", item="moonwater"),
        do("GiveItem", target="bo", item="cordial"),
        do("GiveItem", target="imp", item="darts"),
    )
    return table.when(initiative("mira", "bo", "ogre", "imp"), dice=[20, 15, 10, 5])


def test_each_does_what_it_says_and_the_gm_gives_nothing_by_hand(evening):
    def mira_casts(spell, *dice, **at):
        evening.when(cast("mira", spell, **at), by=ANA, dice=[10, *dice])

    def strikes(attacker, target, face, **weapon):
        evening.when(do("Attack", attacker=attacker, target=target, **weapon), dice=[face])
        return evening.rolls[0].total

    def hp(*characters):
        return [evening.character(each).hp for each in characters]

    def next_round():
        evening.when(do("NextTurn"), by=ANA).when(do("NextTurn"), by=BEN)
        while evening.view()["encounter"]["turn"] != "mira":
            evening.when(do("NextTurn"))

    start = len(evening.past.log)
    mira_casts("bark-mantle")
    mira_casts("heron-poise", target="bo")
    mira_casts("wasp-cloud", 3, target="ogre")
    mira_casts("dread-bell", 4, 18, targets=["ogre", "imp"])
    assert strikes("ogre", "mira", 17, damage=24) == 17 - 2 - 3
    evening.when(defend("mira", "none"), by=ANA)
    assert pools(evening, "mira") == (0, 16, "ok")
    assert strikes("imp", "bo", 15, using="blowpipe") == 15
    evening.when(defend("bo"), by=BEN, dice=[12, 5, 4])
    assert evening.rolls[0].total == 12 + 2
    evening.refuses(do("Attack", attacker="imp", target="bo", using="blowpipe"), "none_left")
    next_round()
    assert hp("bo", "ogre") == [20 - 1 - 4, 60 - 3]

    mira_casts("clear-spring", 1, target="bo")
    mira_casts("mending-hum", 1, target="bo")
    mira_casts("ember-lance", 12, 5, target="ogre")
    mira_casts("moth-hush", 15, 3, 2, targets=["ogre", "imp"])
    assert hp("bo", "ogre") == [16, 57 - 15 // 2]
    evening.when(do("Attack", attacker="bo", target="imp", damage=5), by=BEN, dice=[10])
    assert hp("imp") == [15]
    next_round()
    assert hp("bo", "ogre") == [16 + 2, 50 - 3]

    mira_casts("leech-kiss", 1, 2, target="ogre")
    assert hp("mira", "ogre") == [16 + 3, 47 - 3]
    strikes("ogre", "bo", 15, damage=12)
    evening.when(defend("bo", "none"), by=BEN)
    evening.when(do("UseItem", character="bo", item="cordial"), by=BEN, dice=[2, 3])
    evening.when(do("UseItem", character="mira", item="moonwater"), by=ANA, dice=[4, 4])
    assert (hp("bo"), evening.character("mira").power_points) == ([18 - 12 + 8], 30 - 18 + 8)
    next_round()
    next_round()

    everyone = [evening.character(each) for each in ("mira", "bo", "ogre", "imp")]
    assert [(it.hp, it.conditions, it.items) for it in everyone] == [
        (left, {}, {}) for left in (19, 14, 41, 15)
    ]
    given = [it.event for it in evening.past.log[start:] if it.member == GM]
    commands = {event.type for event in given if isinstance(event, CommandGiven)}
    assert commands == {"Attack", "NextTurn"}
