"""One session that holds an event of every type. A new command or event is a line in `additions`.

A step is a command's type and its arguments. The GM gives it, unless Ana's id follows.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from tests.proof.evening import Evening, play_battle, play_characters
from tests.schemas.evening import adventure, armies
from tests.support.packs import RULES
from tests.support.server import ok
from tests.support.witnesses import Puppet

# Old logs hold these, and no command writes them.
ONLY_READ = {"LargeSheetEdited"}


def intrigue(ana):
    spy, thug = {"target": "spy"}, {"target": "thug"}
    stab = {"attacker": "spy", "target": "thug", "damage": 3, "dice": [20]}
    yield "CreateCharacter", {"character": "spy", "name": "Spy", "hp": 20, "hidden": True}
    yield "RevealCharacter", {**spy, "sheet": False}
    body = {"hp": 5, "power_points": 3, "spells": {"spark": 60}}
    yield "CreateCharacter", {"character": "thug", "name": "Thug", **body}
    yield "Attack", stab
    yield "CancelAttack", {"character": "thug"}
    yield "Attack", stab
    yield "VeilCharacter", thug
    yield "HandOverCharacter", {**thug, "owner": ana.id}
    yield "CastSpell", {"caster": "thug", "spell": "spark", "dice": [99, 12, 9]}
    yield "Defend", {"character": "thug", "move": "none"}
    coma = {"character": "thug", "check": "coma", "medical_level": 5}
    yield "RollCheck", coma
    yield "Attack", {**stab, "target": "orc"}
    yield "RetireCharacter", spy
    yield "CreateCharacter", {"character": "extra", "name": "Extra", "id": "extra"}
    yield "Heal", {"target": "extra", "hp": 1}
    yield "RollDice", {"expression": "d6"}
    yield "Correct", {"command": "extra", "drop": True, "accept_dropped": True}


def turn(red, blue, *moves, psyked_out=0):
    """Each side holds that card and a force card, and red goes first."""
    cards = [red, blue, "force", "force"]
    yield "DealWarpCards", {"initiative": "red", "cards": cards, "dice": [1] * (4 + psyked_out)}
    yield from moves
    yield "EndTurn", {}


def every_card():
    red, blue, seer = {"side": "red"}, {"side": "blue"}, {"psyker": "u0"}
    blast = "CastPower", {**seer, "power": "blast", "target": "u1"}
    activates, passes = ("Pass", {**blue, "dice": [6]}), ("Pass", blue)
    duel = "PsychicDuel", {**seer, "opponent": "u7"}
    yield "EditPower", {"power": "blast", "effect": "none"}
    yield from turn("psychic_duel", "force", duel, ("Bid", {**blue, "force": 0, "dice": [6, 1]}))
    yield from turn("psychic_duel", "force", duel, ("RemoveUnit", {"unit": "u7"}), psyked_out=1)
    yield "EditUnit", {"unit": "u2", "combat": 2}
    yield from turn("force", "force", blast, ("Thwart", {**blue, "force": 1, "dice": [1]}))
    yield from turn("force", "nullify", blast, activates, ("Nullify", {**blue, "dice": [6]}))
    reflect = "Reflect", {"psyker": "u1", "dice": [1, 1]}
    yield from turn("force", "reflection", blast, activates, reflect)
    daemon = "DaemonicAttack", {**blue, "dice": [4]}
    yield from turn("force", "daemonic_attack", blast, daemon)
    store = "StoreForce", {"psyker": "u2", "force": 1}
    yield from turn("force", "force", ("Pass", red), passes, store)
    yield from turn("energy_drain", "force", ("EnergyDrain", {"psyker": "u2"}))
    ward = {"psyker": "u2", "power": "ward"}
    yield from turn("force", "force", ("CastPower", {**ward, "target": "u2"}), activates, passes)
    yield from turn("force", "nullify", ("Pass", red), ("Nullify", {**blue, **ward, "dice": [1]}))
    yield "EndConstantPower", ward
    yield "CloseCombat", {"attacker": "u6", "defender": "u5"}


def library(ana):
    """Templates, hidden spells and removals. It follows a battle's set-up."""
    yield "DefineTemplate", {"template": "rat", "name": "Rat", "hp": "1d4"}
    yield "RemoveTemplate", {"template": "rat"}
    hag = {"character": "hag", "name": "Hag", "owner": ana.id, "spells": {"hex": 9}}
    yield "CreateCharacter", hag
    yield "DefineSpell", {"spell": "hex", "name": "Hex", "cost": 1}
    yield "EditSpell", {"spell": "hex", "hidden": True}
    yield "EditCharacter", {"character": "hag", "spells": {"hex": 10}}
    yield "EditSpell", {"spell": "hex", "hidden": False}
    yield "RemoveSpell", {"spell": "hex"}
    yield "DealWarpCards", {"initiative": "red", "cards": ["force"] * 4, "dice": [1] * 4}
    yield "CastPower", {"psyker": "u2", "power": "ward", "target": "u2"}
    yield "Pass", {"side": "blue", "dice": [6]}
    yield "Pass", {"side": "blue"}
    yield "RemovePower", {"power": "ward"}
    yield "EndTurn", {}


def living_sheets(ana):
    lore = {f"lore {number}": 30 for number in range(400)}
    yield "CreateCharacter", {"character": "sage", "name": "Sage", "hp": 9, "skills": lore}
    yield "SaveAttack", {"character": "sage", "name": "Staff", "damage": "1d6"}
    tess, rope = {"target": "tess"}, {"item": "Rope"}
    hers = {"owner": ana.id, "hp": 30, "actions": 2, "notes": "Tall", "gm_notes": "A spy"}
    yield "CreateCharacter", {"character": "tess", "name": "Tess", **hers}
    yield "SetCounter", {**tess, "counter": "Gold", "by": "2d6", "max": 50, "reason": "Loot"}
    yield "RemoveCounter", {**tess, "counter": "gold"}
    yield "EditCharacter", {"character": "tess", "by": {"max_hp": "1d6"}, "reason": "Level 2"}
    yield "GiveItem", {**tess, **rope, "count": 2, "note": "50 feet"}
    yield "PassItem", {**tess, **rope, "to": "sage"}
    yield "SetNotes", {**tess, "notes": "Very tall"}
    yield "CallForInitiative", {"combatants": [{"character": "tess"}, {"character": "sage"}]}
    yield "AnswerCall", {"character": "tess"}
    yield "NextTurn", {}
    slow = [{"value": 2, "applies_to": ["incoming_strike"]}]
    yield "SetCondition", {**tess, "condition": "Slow", "seconds": 15, "modifiers": slow}
    yield "EndEncounter", {}


def additions(ana):
    """Ana plays `mira` and `tess`, and the GM runs `orc` and `sage`. A battle is between turns."""
    yield "Propose", {"command": "Undo"}, ana.id
    yield "DropProposal", {}
    yield "ShareLog", {}
    yield "SetOptions", {"entered_dice": "never"}
    yield "Undo", {}
    yield "SetOptions", {"entered_dice": "anyone"}
    yield "CreateCharacter", {"character": "wight", "name": "Wight", "hp": 9, "veiled": True}
    yield "Attack", {"attacker": "wight", "target": "tess", "damage": 2, "dice": [15]}
    yield "Defend", {"character": "tess", "move": "none"}, ana.id
    armour = {"source": "Mail", "value": -2, "applies_to": ["incoming_strike"]}
    yield "SetModifier", {"target": "wight", **armour}
    yield "Attack", {"attacker": "tess", "target": "wight", "damage": 2, "dice": [15]}
    yield "CancelAttack", {"character": "wight"}
    yield "RollDice", {"expression": "4dF + 3d10!>=8", "secret_target": 2}
    yield "DefineItem", {"item": "tonic", "name": "Bitters", "effect": {"heal": "1d4"}}
    yield "GiveItem", {"target": "tess", "item": "Bitters", "count": 2}
    yield "DefineItem", {"item": "tonic", "name": "Tonic", "effect": {"heal": "1d6"}}
    yield "UseItem", {"character": "tess", "item": "tonic"}, ana.id
    yield "RemoveItem", {"item": "tonic"}
    burning = {"condition": "burning", "seconds": 30, "sdc": 1, "damage_each_round": 1}
    yield "SetCondition", {"target": "wight", **burning, "helpless": True}
    venom = {"condition": "poisoned", "save": {"check": "poison", "target": 2}}
    yield "SaveAttack", {"character": "tess", "name": "dart", "damage": 0, "effect": venom}
    yield "Attack", {"attacker": "tess", "target": "wight", "using": "dart", "dice": [15, 19]}
    yield "PassTime", {"seconds": 30}
    yield "AskForCheck", {"targets": ["tess"], "check": "fear", "horror_factor": 99, "blind": True}
    yield "LendCharacter", {"target": "tess", "to": "m3"}
    yield "EndLoan", {"target": "tess"}, ana.id
    yield "AnswerCall", {"character": "tess"}, ana.id
    yield "SettleBlindSave", {"character": "tess"}
    yield "AddNote", {"character": "tess", "text": "Who goes there?"}, ana.id
    yield "CreateCharacter", {"character": "gate", "name": "Gate", "object": True}
    yield "RollCheck", {"targets": ["tess", "gate"], "check": "psi"}
    yield "SaveArmy", {"army": "host", "name": "The Host", "side": "red"}
    yield "DeployArmy", {"army": "host", "side": "blue"}
    yield "DefineArmy", {"army": "mob", "name": "Mob", "units": [{"unit": "rat", "name": "Rat"}]}
    yield "RemoveArmy", {"army": "mob"}
    yield "EndBattle", {}
    yield "Rematch", {}


def script(ana):
    """Played both on a server, for the frozen databases, and as one of the recorded games."""
    yield from chain(adventure(ana), intrigue(ana), armies(), every_card())
    yield from chain(library(ana), living_sheets(ana), additions(ana))


def open_secrets(gm):
    start = gm.seq
    gm.give("ApplyDamage", id="shown", target="lurker", amount="1d4")
    gm.give("OpenSecrets", after=start, hidden=True)
    gm.give("Correct", command="shown", args={"amount": "1d4 + 1"})
    gm.request("POST", f"/members/{gm.id}/token", json={"keep": True})
    gm.request("DELETE", "/tokens/others")


def use_an_app(gm, player):
    app = gm.add_app(player)
    app.seat(player).give("RollDice", expression="1d20")
    gm.request("POST", f"/apps/{app.id}/members", json={"member": gm.id})
    player.request("DELETE", f"/apps/{app.id}/members/{player.id}")
    gm.request("DELETE", f"/apps/{gm.add_app().id}")


def play_witnessed(gm, player):
    """A witnessed roll, and one that is voided because a witness is silent."""
    with Puppet(player) as witness, ThreadPoolExecutor(1) as pool:
        rolling = pool.submit(gm.give, "RollDice", expression="1d20")
        witness.answer()
        rolling.result()
        with Puppet(gm):
            rolling = pool.submit(gm.give, "RollDice", expression="1d20")
            witness.answer()
            witness.answer()
            rolling.result()
        witness.leave()


def play_campaign(server):
    """Returns the seats of a fork, whose log begins with its parent's."""
    evening = Evening(*server.new_table(packs=["d20", "magic"]))
    gm, ana = evening.gm, evening.ana
    gm.give("EnablePack", pack="psychic")
    guest = gm.invite("Guest")
    gm.give("AssignSide", member=guest.id, side="red")
    gm.request("DELETE", f"/members/{guest.id}")
    start = gm.seq
    for name, args, *by in script(ana):
        answer = (ana if by else gm).attempt(name, **args)
        assert answer.status_code == 200, (name, answer.text)
    # What follows wants an empty table.
    gm.give("Undo", to=start)
    play_characters(evening)
    play_battle(evening)
    gm.give("EndBattle")
    gm.give("SetUpBattle", sides=["红方", "Space Marines"], wait_for_deployment=True)
    gm.give("FinishDeploying", side="红方")
    use_an_app(gm, ana)
    play_witnessed(gm, ana)
    open_secrets(gm)
    return evening.carried_to(server, gm.request("POST", "/forks", json={"at": gm.seq}))


LIBRARY = {
    "format": "rollbook-library",
    "version": 1,
    "powers": [{"power": "fog", "name": "Fog", "target_number": 3, "range_cm": 60}],
    "spells": [{"spell": "lull", "name": "Lull", "cost": 5, "hidden": True}],
    "templates": [{"template": "goblin", "name": "Göblin 火", "hp": "2d6", "veiled": True}],
}


def play_sequel(evening):
    """A last stretch, which leaves in effect what the campaign has undone."""
    gm, ana = evening.gm, evening.ana
    gm.give("BeginEvening", title="The Ford")
    ok(gm.request("POST", "/library", content=json.dumps(LIBRARY)))
    gm.give("Spawn", template="goblin", copies=2)
    for name, args in living_sheets(ana):
        gm.give(name, **args)

    gm.give("BeginEvening", title="The Crypt")
    gm.give("RenameSession", name="The Crypt, and after")
    ana.give("RenameMember", name="Anna")
    gm.give("EnablePack", pack="sanity")
    gm.give("sanity.SetSanity", id="sane", character="tess", sanity=50)
    gm.give("sanity.Haunt", character="tess", haunting="The bell")
    with Puppet(ana) as witness, ThreadPoolExecutor(1) as pool:
        facing = pool.submit(evening.roll, "witnessed", ana, "sanity.FaceHorror", character="tess")
        witness.answer()
        facing.result()
        witness.leave()
    gm.give("SetCounter", target="mira", counter="XP", to=120)
    gm.give("Correct", command="sane", args={"sanity": 60})
    gm.give("AskForCheck", character="tess", check="psi")


def play_whole(server):
    """The campaign and its sequel, which between them must hold every event."""
    play_sequel(evening := play_campaign(server))
    missing = RULES.events.keys() - ONLY_READ - {event["type"] for event in evening.gm.events()}
    assert not missing, f"add a line for each to tests/frozen/campaign.py: {sorted(missing)}"
    return evening
