"""Scenes of a long campaign: its packs, library and sheets, and the rolls that the GM calls for."""

from itertools import chain
from types import SimpleNamespace

from tests.frozen.library import library
from tests.frozen.sheets import living_sheets
from tests.released.scenes import gather
from tests.released.scribe import ANA, BEN, Scribe
from tests.schemas.evening import armies


def packs(first, *later):
    table = Scribe(f"packs-{first}", packs=[first])
    for pack in later:
        table.attempt("DefineSpell", spell=pack, name="Early", cost=1)
        table.attempt("SetUpBattle", sides=["red", "blue"])
        table.refuse("EnablePack", ANA, pack=pack)
        table.give("EnablePack", pack=pack)
        table.look()
        table.refuse("EnablePack", pack=pack)
    table.refuse("EnablePack", pack="chess")
    return table


def shelves():
    table, ana = Scribe("shelves"), SimpleNamespace(id=ANA)
    for kind, args in chain(armies(), library(ana), living_sheets(ana)):
        table.give(kind, **args)
    for number in range(4):
        power = {"power": "fog", "name": "Fog", "target_number": 3, "range_cm": 60}
        definitions = {
            "DefinePower": [power | {"description": "Grey."}],
            "DefineSpell": [{"spell": "lull", "name": "Lull", "cost": 5, "hidden": number < 2}],
            "DefineTemplate": [{"template": "rat", "name": "Rat", "hp": "1d4", "veiled": True}],
        }
        table.give("ImportLibrary", definitions=definitions)
        table.give("EditSpell", spell="lull", cost=6)
        table.refuse("ImportLibrary", definitions=definitions)
        table.give("ImportLibrary", definitions=definitions, update=True)
        table.give("Spawn", template="rat", copies=number or None)
        for kind, entry in [("Power", "fog"), ("Spell", "lull"), ("Template", "rat")]:
            table.give(f"Remove{kind}", **{kind.lower(): entry})
            table.refuse(f"Remove{kind}", **{kind.lower(): entry})
    for sides in (["red", "blue"], ["Red", "Space Marines"]):
        table.give("EndBattle")
        table.give("SetUpBattle", sides=sides, wait_for_deployment=True)
        table.refuse("FinishDeploying", BEN, side=sides[0])
        table.give("FinishDeploying", ANA, side=sides[0])
        table.refuse("DealWarpCards", ANA)
        table.give("FinishDeploying", side=sides[1])
    return table


def kept_sheets():
    table = Scribe("kept-sheets", players_keep_sheets=True, rest_heals_hp=2, rest_heals_sdc=4)
    gather(table)
    for name, by in [("mira", ANA), ("brand", BEN), ("spy", BEN), ("ogre", "m1")]:
        whose = {"target": name}
        table.give("GiveItem", by, **whose, item="Rope", count=3)
        table.give("PassItem", by, **whose, item="rope", to="door")
        table.give("TakeItem", by, **whose, item="ROPE")
        table.refuse("TakeItem", by, **whose, item="Rope", count=2)
        table.give("SetCounter", by, **whose, counter="Gold", by="2d6")
        table.give("RemoveCounter", by, **whose, counter="gold")
        slow = {"value": -2, "applies_to": ["strike"]}
        table.give("SetCondition", **whose, condition="Slow", modifiers=[slow])
        table.give("SetModifier", **whose, source="Mud", **slow)
        table.give("ClearCondition", **whose, condition="slow")
        table.give("RemoveModifier", **whose, source="Mud")
        table.give("ApplyDamage", **whose, amount=12)
        table.give("PassTime", days=1, hours=2, resting=[name])
    gift = {"type": "GiveItem", "args": {"target": "mira", "item": "Key"}}
    table.give("ImportRoster", characters=[], changes=[gift])
    table.give("RollDice", ANA, character="mira", expression="4d6kh3")
    return table


def calls():
    table = Scribe("calls")
    gather(table)
    for check in ({"check": "psi"}, {"check": "skill", "skill": "lore"}) * 2:
        table.give("AskForCheck", targets=["mira", "spy"], **check)
        [question] = table.replay.view(ANA)["actions"]["questions"]
        answer = question["args"] | {"question": question["id"]}
        table.refuse("AnswerCall", BEN, character="mira")
        table.give("AnswerCall", ANA, **answer)
        table.refuse("AnswerCall", ANA, **answer)
        table.give("CancelCall", character="spy")
    table.give("EndEncounter")
    foes = [{"character": name, "group": "foes"} for name in ("ogre", "shade")]
    table.give("CallForInitiative", combatants=[{"character": "mira"}, *foes])
    table.give("AnswerCall", ANA, character="mira")
    for name in ("mira", "ogre", "shade"):
        table.give("MoveInOrder", target=name)
        table.give("NextTurn")
    return table
