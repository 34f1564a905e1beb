import json

import pytest

from tests.console.screen import playing
from tests.roster.samples import as_csv, as_xlsx
from tests.support.server import ok

GOBLIN = {"template": "goblin", "name": "Gôblin", "hp": "2d6", "attacks": {"Axe": {"damage": 3}}}
DOOM = {"spell": "doom", "name": "Doom", "cost": 9, "effect": {"damage": "3d6"}, "hidden": True}
FOG = {"power": "fog", "name": "Fog", "target_number": 3, "range_cm": 12.5, "description": "Wet."}
TONIC = {"item": "tonic", "name": "Tonic", "effect": {"heal": "1d6", "cures": ["drowsy"]}}
LIBRARY = {"templates": [GOBLIN], "items": [TONIC], "spells": [DOOM], "powers": [FOG], "armies": []}
EMPTY = {shelf: [] for shelf in LIBRARY}


def send(gm, file, **params):
    content = file if isinstance(file, bytes) else json.dumps(file)
    return gm.request("POST", "/library", content=content, params=params)


def held(gm):
    file = gm.get("/library")
    assert (file.pop("format"), file.pop("version")) == ("rollbook-library", 1)
    return file


@pytest.fixture
def table(sqlite_server):
    return sqlite_server.new_table()


@pytest.fixture
def gm(table):
    return table[0]


def test_a_library_is_saved_as_it_was_defined_and_taken_in_by_another_table(table, sqlite_server):
    gm, ana, *_ = table
    gm.give("DefineTemplate", **GOBLIN, owner=ana.id)
    gm.give("DefineSpell", **DOOM)
    gm.give("DefinePower", **FOG)
    gm.give("DefineItem", **TONIC)
    assert held(gm) == LIBRARY
    file, (other, player, *_) = gm.request("GET", "/library").content, sqlite_server.new_table()

    previewed = ok(send(other, file, preview=True))
    assert sorted([(each["id"], each["status"]) for each in previewed["entries"]]) == [
        ("doom", "new"),
        ("fog", "new"),
        ("goblin", "new"),
        ("tonic", "new"),
    ]
    assert held(other) == EMPTY
    assert ok(send(other, file)) == previewed
    assert held(other) == LIBRARY
    seen = player.request("GET", "/export").text
    assert ("Fog" in seen, "oom" in seen, "blin" in seen) == (True, False, False)
    assert "Tonic" not in seen
    other.give("Undo")
    assert held(other) == EMPTY


def test_only_the_gm_reads_or_adds_to_the_library(table):
    ana = table[1]
    assert (ana.request("GET", "/library").status_code, send(ana, LIBRARY).status_code) == (
        403,
        403,
    )


def test_an_entry_that_differs_is_refused_unless_it_is_to_be_kept_or_replaced(gm):
    ok(send(gm, LIBRARY))
    seq = gm.seq
    ok(send(gm, LIBRARY))
    changed = {shelf: [each | {"name": "New"} for each in it] for shelf, it in LIBRARY.items()}
    assert send(gm, changed).json()["code"] == "already_defined"
    ok(send(gm, changed, keep=True))
    assert gm.seq == seq
    ok(send(gm, changed, update=True))
    assert held(gm) == changed


@pytest.mark.parametrize("preview", [True, False])
@pytest.mark.parametrize(
    ("file", "words"),
    [
        (LIBRARY | {"powers": [FOG | {"range_cm": -1}]}, "Entry 1 of 'powers'"),
        (LIBRARY | {"spells": [DOOM | {"effect": {"heal": "2d"}}]}, "'doom', among the spells"),
        (LIBRARY | {"spells": [DOOM | {"name": "\ud800"}]}, "half of a character"),
        (LIBRARY | {"spells": [DOOM | {"name": "D" * 201}]}, "ROLLBOOK_MAX_NAME_LENGTH"),
        (LIBRARY | {"spells": [DOOM, DOOM]}, "repeats the id 'doom'"),
        (LIBRARY | {"spels": []}, "has no 'spels'"),
        (LIBRARY | {"spells": {"doom": DOOM}}, "is not a list"),
        (LIBRARY | {"version": 2}, "this Rollbook reads 1"),
        (EMPTY, "no entries"),
        (b'{"spells": [\n{', "line 2"),
        (b"Name,HP\nOgre,20\n", "'Ogre' has no cost"),
        (b"Name,Cost\nGlow,1\nglow,2\n", "is listed twice"),
        (b"Name,Cost,Minutes\nGlow,1,5\n", "Row 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_one_mistake_adds_nothing_and_says_where(gm, file, words, preview):
    assert words in ok(send(gm, file, preview=preview), 422)["message"]
    assert held(gm) == EMPTY


def test_the_command_carries_nothing_but_definitions(gm):
    answer = gm.attempt("ImportLibrary", definitions={"AddNote": [{"text": "Hello"}]})
    assert answer.json()["code"] == "not_a_definition"


def test_a_table_takes_the_entries_of_the_packs_that_it_plays(sqlite_server):
    gm = playing(sqlite_server, "psychic")
    assert "'templates'" in ok(send(gm, LIBRARY))["notes"][0]
    assert held(gm) == {"powers": [FOG], "armies": []}


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
def test_a_spell_list_loads_from_a_spreadsheet(gm, save):
    rows = [
        ["Spell", "P.P.E.", "I.S.P.", "Damage", "Condition", "Minutes", "Psi save", "Description"],
        ["Ember Dart", "4 PPE", "", "2d6", "", "", "", "Hot.\nSmall."],
        ["Lull", "", 5, "see text", "drowsy", 10, "yes", ""],
    ]
    assert "Row 3, column D ('Damage'): 'see text'" in ok(send(gm, save(rows)))["notes"][0]
    ember, lull = held(gm)["spells"]
    assert ember == {
        **{"spell": "ember-dart", "name": "Ember Dart", "cost": 4},
        **{"effect": {"damage": "2d6"}, "description": "Hot.\nSmall."},
    }
    assert (lull["cost"], lull["kind"]) == (5, "psy_power")
    assert lull["effect"] == {"condition": "drowsy", "minutes": 10, "psi_save": True}


def test_a_spell_list_leaves_a_spell_what_its_row_does_not_give(gm):
    gm.give("DefineSpell", **DOOM)
    ok(send(gm, b"Name,Cost\nDOOM,12\n", update=True))
    assert held(gm)["spells"] == [DOOM | {"cost": 12}]


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
def test_a_list_of_items_has_a_column_for_each_part_of_an_effect(gm, save):
    cells = {
        "Item": ["Fang", "Salve", "Rope"],
        "Cost": ["50 gp", "", "2 gp"],
        "Damage": ["1d6*Level", "", ""],
        "Heal": ["", "Level*2", ""],
        "Cures": ["", "poisoned, Sea sick", ""],
        "Condition": ["poisoned", "salved", ""],
        "Duration": ["1d4 minutes", "30 sec", ""],
        "Modifiers": ["-2 to parry and dodge, −1 melee strike", "", ""],
        "Extra S.D.C.": ["", 5, ""],
        "Helpless": ["yes", "no", ""],
        "Damage each round": ["1d4", "", ""],
        "Heal each round": ["", 1, ""],
        "Save": ["Poison 14", "none", ""],
        "Save modifier": [-1, "", ""],
        "Halves": ["yes", "", ""],
    }
    notes = ok(send(gm, save([[*cells], *map(list, zip(*cells.values(), strict=True))])))["notes"]
    assert [each.rpartition(": ")[2] for each in notes] == ["'Cost'.", "'Level'."]
    fang, salve, rope = held(gm)["items"]
    assert fang["effect"] == {
        **{"damage": "1d6*Level", "condition": "poisoned", "minutes": "1d4", "helpless": True},
        "modifiers": [
            {"value": -2, "applies_to": ["parry", "dodge"]},
            {"value": -1, "applies_to": ["melee_strike"]},
        ],
        "damage_each_round": "1d4",
        "save": {"check": "poison", "target": 14, "modifier": -1, "halves": True},
    }
    assert salve["effect"] == {
        **{"heal": "Level*2", "cures": ["poisoned", "Sea sick"], "condition": "salved"},
        **{"seconds": 30, "sdc": 5, "heal_each_round": 1},
    }
    assert rope == {"item": "rope", "name": "Rope"}


def test_a_row_replaces_the_other_form_of_a_save_or_a_duration(gm):
    lull = {"condition": "drowsy", "minutes": 9, "psi_save": True, "save_modifier": -2}
    gm.give("DefineSpell", spell="lull", name="Lull", cost=1, effect=lull)
    rows = b"Name,Kind,Aim,Max targets,Seconds,Save,Save target\nLull,,many,3,2d6,magic,12\n"
    ok(send(gm, rows + b"Rope,item,,,,,\n", update=True))
    save = {"check": "magic", "target": 12, "modifier": -2}
    effect = {"condition": "drowsy", "seconds": "2d6", "save": save}
    assert held(gm)["spells"] == [
        {"spell": "lull", "name": "Lull", "cost": 1, "effect": effect, "max_targets": 3}
    ]
    assert held(gm)["items"] == [{"item": "rope", "name": "Rope"}]


@pytest.mark.parametrize("style", ["csv", "xlsx"])
def test_a_roster_carries_what_an_attack_spends_and_its_effect(gm, sqlite_server, style):
    effect = {
        **{"heal": 1, "cures": ['a, "b"', "c"], "condition": "sick; sore", "seconds": "2d6"},
        **{"modifiers": [{"value": -2, "applies_to": ["parry", "melee_strike"]}], "damage": 2},
        **{"helpless": True, "save": {"check": "poison", "target": 14, "halves": True}},
        **{"drains": True, "power_points": "1d4"},
    }
    attacks = {
        "Bow": {"damage": "1d6+PE", "ranged": True, "spends": "Arrows"},
        "He spends 2": {"damage": 3, "spends": "Darts; ranged", "effect": effect},
    }
    gm.give("CreateCharacter", character="imp", name="Imp", hp=5, attacks=attacks)
    file, other = (
        gm.request("GET", "/roster", params={"format": style}),
        sqlite_server.new_table()[0],
    )
    ok(other.request("POST", "/roster", content=file.content))
    saved = [each.get("/state")["state"]["characters"]["imp"]["attacks"] for each in (gm, other)]
    assert saved[0] == saved[1]
