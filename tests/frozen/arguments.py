"""Random arguments for every command, most of them plausible."""

from tests.frozen.scenes import EFFECTS, SHEETS
from tests.frozen.scribe import ANA, BEN, GM, WATCHER

CAST = [*SHEETS, "door"]
POOLS = ["4dF+1", "5d10!>=8"]
SIDES = ["red", "blue"]
POWERS = ["blast", "ward", "crush"]
UNITS = ["seer", "witch", "adept", "hexer", "guard", "brute"]
# Rich in special cards, so that short games meet them.
DECK = {"force": 7, "nullify": 3, "energy_drain": 1, "ultimate_force": 1} | dict.fromkeys(
    ["psychic_duel", "destroy_power", "reflection", "daemonic_attack"], 2
)
LASTING = [
    {"condition": "lit", "seconds": 30, "helpless": True, "save": {"check": "fear", "target": 9}},
    {"condition": "lit", "seconds": "10*1d4", "damage_each_round": 1, "sdc": 2},
    {"damage": 3, "cures": ["lit"], "save": {"check": "magic", "target": 9, "halves": True}},
    {"damage": "1d4", "drains": True, "power_points": 2},
]


class Dealer:
    def __init__(self, rng):
        self.rng = rng

    def one(self, *values):
        return self.rng.choice(values)

    def some(self, values, most=3):
        return self.rng.sample(values, self.rng.randint(1, most))

    def maybe(self, **args):
        return {key: value for key, value in args.items() if self.rng.random() < 0.3}

    def amount(self):
        return self.one(0, 3, 12, 30, "1d6", "2d4+1", "3d6-4", "2d6kh1")

    def modifiers(self):
        return self.maybe(modifiers=[{"source": "luck", "value": self.one(-4, 2, 15)}])

    def sheet(self):
        one = self.one
        return {"character": one(*CAST, "imp", "rat"), "name": one("Imp", "Rät 火")} | self.maybe(
            owner=one(ANA, BEN, WATCHER),
            hp=one(9, "3d6"),
            sdc=one(4, "1d6"),
            power_points=8,
            spells={"spark": 60},
            **one({"actions": 2}, {"notes": "Tall", "gm_notes": "A spy"}),
            attributes={one("iq", "me", "pe", "pp", "pb"): one(3, 17, 28)},
            **one({"hidden": True}, {"veiled": True}, {"copies": 2}, {"roll_attributes": True}),
        )

    def check(self):
        one = self.one
        return one(
            {"check": "skill", "skill": one("lore", "Lore", "swim")},
            {"check": "statistic", "statistic": one("iq", "pe", "luck")},
            {"check": "fear", "horror_factor": one(5, 18)},
            {"check": "psi"},
            {"check": "custom", "expression": "2d6", "comparison": "at_least", "target": 7},
            {"check": "poison", "strength": 14},
            {"check": "coma", "medical_level": one("nurse", 90)},
            {"check": one("intimidate", "trust", "charm", "impress"), "opponent": one(*CAST)},
        )

    def adventure(self):
        one, maybe, amount = self.one, self.maybe, self.amount
        who, spell = {"character": one(*CAST)}, {"spell": one("spark", "spark", "mend", "hex")}
        on = one({"target": one(*CAST)}, {"targets": self.some(CAST)})
        few = one({"target": one(*CAST)}, {"targets": self.some(CAST, 2)})
        entrants = [{"character": each, **self.modifiers()} for each in self.some(CAST)]
        condition = {"condition": one("afraid", "afraid", "lit")}
        effect = one(*EFFECTS.values(), {"damage": 4, "direct": True}, None, *LASTING)
        uses = self.some(["initiative", "strike", "damage", "melee_strike", "ranged_damage"])
        return {
            "AdjustPowerPoints": on | one({"by": -9}, {"by": 4}, {"to": 0}, {"to": 5}),
            "ApplyDamage": on | {"amount": amount()} | maybe(direct=True),
            "Attack": {"attacker": one(*CAST), **few, **self.modifiers()}
            | one(*[{"damage": amount()}] * 4, {"using": "club"})
            | maybe(**one({"surprise": True}, {"ranged": True}, {"direct": True}))
            | maybe(end_turn=True)
            | one({}, {}, {"location": "head", "location_modifier": -3}),
            "CancelAttack": who,
            "CastSpell": {"caster": one(*CAST), **spell, **few, **self.modifiers()}
            | maybe(willing=True, extra_points=3),
            "ClearCondition": on | condition,
            "CreateCharacter": self.sheet(),
            "Defend": who | {"move": one("dodge", "parry", "none")} | self.modifiers(),
            "DefineSpell": {"spell": one("hex", "fog", "ice"), "name": "Hex", "cost": 2}
            | maybe(kind="psy_power", effect=effect, hidden=True, description="It stings.")
            | maybe(aim=one("self", "ally", "one")),
            "EditCharacter": who
            | one({"hp": one(-3, 4)}, {"max_hp": one(4, 30)}, {"max_power_points": one(0, 9)})
            | maybe(name="Other", max_sdc=6, skills={"lore": one(None, 80)}, attributes={"pe": 7}),
            "EditSpell": spell
            | {"cost": one(1, 4)}
            | maybe(effect=effect, name="Flare", hidden=one(True, False)),
            "EndEncounter": {},
            "ForgetAttack": {"character": one("ogre", "mira"), "name": "club"},
            "HandOverCharacter": on | {"owner": one(None, GM, ANA, BEN, WATCHER)},
            "Heal": on | one({"hp": amount()}, {"sdc": amount()}, {"hp": 40, "sdc": 9}),
            "HideCharacter": on,
            "ImportRoster": {"characters": [self.sheet() | {"character": one("a", "b", "c")}]}
            | maybe(spells=[{**spell, "name": "Listed", "cost": 2}]),
            "JoinEncounter": {"combatants": entrants[: one(1, 2)]},
            "LeaveEncounter": few,
            "NextRound": {},
            "NextTurn": {},
            "PassTime": one({"minutes": one(0, 1, 45, 700)}, {"seconds": 20}, {"days": 1})
            | maybe(resting=self.some(CAST)),
            "RemoveModifier": on | {"source": "armour"},
            "RetireCharacter": one(few, {"target": "imp"}, {"target": "rat"}),
            "RevealCharacter": on | maybe(sheet=one(True, False)),
            "RollCheck": who | self.check() | self.modifiers() | maybe(secret=True),
            "RollDice": {
                "expression": one("d20", "4d6kh3+2", "1d4!", "(2d6-9)/2", "d%", "7", *POOLS)
            }
            | maybe(secret=True, purpose="luck", **who),
            "RollInitiative": {"combatants": entrants},
            "SaveAttack": {"character": one("ogre", "mira"), "name": "club", "damage": amount()}
            | maybe(ranged=True, spends=one("Rope", "Gold"), effect=effect)
            | self.modifiers(),
            "SetCondition": on
            | condition
            | maybe(
                **one({"minutes": 2}, {"seconds": 15}),
                modifiers=[{"value": -2, "applies_to": uses}],
                **one({"helpless": True}, {"sdc": "2d4"}, {"heal_each_round": 1}),
            ),
            "SetModifier": on | {"source": "armour", "value": one(-2, 3), "applies_to": uses},
            "SetOptions": one(
                {"knockout_dice": one("2d30", "3d20")},
                {"roll_under": one("strict", "inclusive")},
                {"natural_twenty_defence": one(True, False)},
                {"coma_rolls": one(1, 3)},
                {"players_keep_sheets": one(True, False)},
                {"entered_dice": one("never", "gm", "anyone")},
            ),
            "SetStatus": on
            | one(*[{"status": "ok"}] * 3, {"status": "dead"}, {"status": "unconscious"}),
            "VeilCharacter": on,
        }

    def upkeep(self):
        """What a long campaign keeps on its sheets and in its library, and the aids to a fight."""
        one, maybe = self.one, self.maybe
        who, whose = {"character": one(*CAST)}, {"target": one(*CAST)}
        on = one(whose, {"targets": self.some(CAST)})
        counter, template = {"counter": one("Gold", "gold", "XP")}, {"template": one("imp", "orc")}
        item = {"item": one("Rope", "rope", "Key")} | maybe(count=2)
        fog = {"spell": "fog", "name": "Fog", "cost": one(1, 2)}
        return {
            "AnswerCall": who,
            "AskForCheck": one(who, {"targets": self.some(CAST)})
            | self.check()
            | maybe(blind=True),
            "CallForInitiative": {"combatants": [{"character": it} for it in self.some(CAST)]},
            "CancelCall": who,
            "SettleBlindSave": who | maybe(apply=False),
            "DefineItem": {"item": one("rope", "key"), "name": one("Rope", "Key", "Cord")}
            | maybe(effect=one(*EFFECTS.values()), description="It hums."),
            "DefineTemplate": template | self.sheet() | {"character": template["template"]},
            "EditCharacter": who | {"by": {"max_hp": one(2, "1d6")}} | maybe(reason="A level"),
            "EndLoan": whose,
            "GiveItem": on | item | maybe(note="Worn"),
            "ImportLibrary": {"definitions": {"DefineSpell": [fog]}} | maybe(update=True),
            "LendCharacter": whose | {"to": one(ANA, BEN)},
            "MoveInOrder": whose | maybe(before=one(*CAST)),
            "PassItem": whose | item | {"to": one(*CAST)},
            "RemoveCounter": on | counter,
            "RemoveItem": {"item": one("rope", "key")},
            "RemoveSpell": {"spell": one("hex", "fog", "mend")},
            "RemoveTemplate": template,
            "SetCounter": on | counter | one({"to": 5}, {"by": -3}, {"by": "2d6"}) | maybe(max=9),
            "SetDefaultDefence": who | {"move": one("dodge", "parry", "none", None)},
            "SetNotes": on | {"notes": one("Owes Brand.", None)} | maybe(secret=True),
            "Spawn": template | maybe(copies=2, hidden=True),
            "TakeItem": on | item,
            "UseItem": who | {"item": item["item"]} | maybe(**whose),
        }

    def battle(self):
        one, maybe = self.one, self.maybe
        side, unit, psyker = {"side": one(*SIDES)}, {"unit": one(*UNITS)}, {"psyker": one(*UNITS)}
        power, force = {"power": one(*POWERS)}, {"force": one(0, 1, 2, "ultimate")}
        spot = {"x": one(0, 2.5, 18, 60), "y": one(0, 1, 10)}
        army = {"army": one("host", "host", "mob")}
        reach = {"target_number": one(2, 4, 6), "range_cm": one(12.5, 40)}
        return {
            "Bid": side | force,
            "CastPower": psyker | power | force | {"target": one(*UNITS)},
            "CloseCombat": {"attacker": one(*UNITS), "defender": one(*UNITS)},
            "DaemonicAttack": side,
            "DealWarpCards": maybe(initiative=one(*SIDES)),
            "DefineArmy": army | {"name": "Mob", "units": [{"unit": "mob", "name": "Mob"}]},
            "DeployArmy": army | side | one({}, spot),
            "Rematch": {},
            "RemoveArmy": army,
            "SaveArmy": army | side | {"name": "Host"},
            "DefinePower": {"power": one("bolt", "veil"), "name": "Bolt"} | reach,
            "DeployUnit": {"unit": one("scout", "mob"), "name": "Scout", **side, **spot}
            | maybe(copies=2, shielded=True, powers=["ward"], combat=2),
            "DestroyPower": psyker,
            "EditPower": power | reach | maybe(physical=True, name="Other"),
            "EditUnit": unit
            | {one("alive", "alive", "shielded", "force_weapon", "psyked_out"): one(True, False)},
            "EndConstantPower": psyker | {"power": "ward"},
            "EndTurn": {},
            "EnergyDrain": psyker,
            "FinishDeploying": side,
            "MoveUnit": unit | spot,
            "MoveUnits": {"moves": [{"unit": each, **spot} for each in self.some(UNITS)]},
            "Nullify": side | one({}, psyker | power),
            "Pass": side,
            "PsychicDuel": psyker | force | {"opponent": one(*UNITS)},
            "Reflect": psyker,
            "RemoveUnit": {"unit": one("scout", "mob", *UNITS[2:])},
            "SetUpBattle": {"sides": SIDES},
            "StoreForce": psyker | force,
            "Thwart": side | force,
        }

    def table(self, state, ids):
        """`ids` are those of the commands accepted so far."""
        one, maybe, rng = self.one, self.maybe, self.rng
        roll = {"roll": max(1, state.dice.rolls + 1 - rng.randint(0, 6))}
        recent = max(1, state.seq - rng.randint(0, 20))
        cases = [{"seq": each.seq} for each in state.table.disputes if not each.ruling]
        return {
            "AddBookmark": {"name": one("Camp", "a/b~c")} | maybe(at=recent),
            "AddNote": {"text": "Psst."}
            | maybe(to=self.some([ANA, BEN, WATCHER, "m99"], 2), character=one(*CAST)),
            "AssignSide": {"member": one(ANA, BEN, WATCHER), "side": one(*SIDES, None)},
            "BeginEvening": {"title": "The Ford"},
            "Correct": {"command": one(*ids[-6:], "none"), "accept_dropped": one(True, True, False)}
            | one({"drop": True}, {"drop": True}, {"args": {}}, {"args": {}}, {"faces": [2]}),
            "DropProposal": {},
            "OpenDispute": {"reason": "Cocked."} | one(roll, roll, {"seq": recent}),
            "OpenSecrets": {"after": max(1, recent - 40)} | maybe(character=one(*CAST)),
            "Propose": {"command": one("Undo", "Redo", "EndTurn", "Heal")},
            "Redo": {},
            "RemoveBookmark": {"name": one("Camp", "a/b~c")},
            "RenameMember": {"name": one("Ana", "Ben", "Łucja")} | maybe(member=one(ANA, BEN)),
            "RenameSession": {"name": one("The Ford", "The Crypt")},
            "RevealRoll": roll,
            "RuleOnDispute": one(*cases[-2:] * 3, roll)
            | one(
                {"ruling": "upheld", "note": "It stands."},
                {"ruling": "overturned", "remedy": one("undo", "reroll")},
                {"ruling": "overturned", "remedy": one("undo", "reroll"), "accept_dropped": True},
            ),
            "ShareLog": {},
            "Undo": maybe(to=recent),
            "UndoKeepingCorrections": {"to": recent},
        }

    def spoiled(self, args):
        key = self.one(*args, "colour")
        if key in args and self.rng.random() < 0.3:
            return {name: value for name, value in args.items() if name != key}
        return args | {key: self.one(None, -1, 1.5, "", "no body", "x" * 201, [], {}, 10**10)}
