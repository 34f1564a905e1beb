"""The kinds of secret that twins may differ in, and how each comes up in play."""

from dataclasses import replace
from typing import ClassVar

from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.item_library import ITEMS
from rollbook_domain.packs.d20.combat.aggregates import ENCOUNTER
from rollbook_domain.packs.d20.combat.audiences import in_sight
from tests.frozen.arguments import CAST, DECK
from tests.twins import differences as may
from tests.twins.steps import (
    ANA,
    BEN,
    GM,
    HIDDEN,
    NOTHING,
    ONLOOKERS,
    Either,
    Step,
    chosen,
    replaced,
)

FOES = ("ogre", "shade")
# What the GM does in the second twin while acting, in the first, for someone who is not there.
_IDLING = Step("DefineTemplate", {"template": "idle", "name": "Idle"})
_WARD = [
    Step("CastPower", {"psyker": "seer", "power": "ward", "target": "witch"}, ANA),
    Step("Pass", {"side": "blue"}, BEN, dice=[6]),
]


class Secret:
    # The entries that may rightly differ, from `differences.py`.
    allowed: ClassVar = {}
    # How often the play is a battle's, and how many steps make a game.
    battles, length = 0.08, 160

    def __init__(self, dealer):
        self.dealer, self.one, self.maybe = dealer, dealer.one, dealer.maybe

    def before(self):
        """The steps before the characters are made."""
        return []

    def after(self):
        """The steps that end the opening, once the cards are dealt. They leave a cast open to a
        thwart or a counter, or else its power in play."""
        return [*_WARD, Step("Pass", {"side": "blue"}, BEN)][: self.one(1, 2, 3)]

    def at_once(self):
        """The steps that follow the opening, so that no game lacks them."""
        return []

    def sheet(self, character):
        """What it adds to a character of the opening."""
        return {}

    def moves(self, state):
        """Steps that deal in the secret, of which one is taken."""
        return []

    def vary(self, step, state):
        """A random step, made to fit the secret."""
        return step

    def allows(self, step, state):
        return self.allowed

    def is_kept(self, first, second):
        """Of two decisions. False if the GM has handed the secret over, or done away with it."""
        return True


def _is_an_onlookers(sheet):
    return not {*ONLOOKERS}.isdisjoint(sheet.players)


def _has_foes(state, foes=FOES):
    sheets = state.game.read(SHEETS)
    return all(each in sheets and not _is_an_onlookers(sheets[each]) for each in foes)


class GmNotes(Secret):
    def _text(self):
        return Either("A changeling", self.one("Fears geese", "Is just what it seems to be"))

    def sheet(self, character):
        return {"gm_notes": self._text()}

    def moves(self, state):
        who, notes = self.one(*CAST), {"gm_notes": self._text()}
        new = self.dealer.sheet() | notes | {"character": self.one("imp", "rat")}
        secretly = {"target": who, "notes": self._text(), "secret": True}
        return [
            Step("SetNotes", secretly),
            Step("EditCharacter", {"character": who, **notes} | self.maybe(by={"max_hp": "d4"})),
            Step("CreateCharacter", new),
            Step("DefineTemplate", new | {"template": "imp"}),
            Step("ImportRoster", {"characters": [new], "changes": [_change("SetNotes", secretly)]}),
        ]


def _change(type, args):
    return {"type": type, "args": args}


class FoesSheets(Secret):
    """What a veiled or a hidden foe has and knows, and never uses."""

    def sheet(self, character):
        venom = Either({"condition": "numb", "helpless": True}, None)
        belongings = {
            "notes": Either("Wears a wig", "Hums"),
            "items": {Either("Crown", "Turnip"): Either(1, 7)},
            "counters": {"Grudges": Either(3, 40)},
            "skills": {Either("bonesetting", "juggling"): Either(40, 9)},
            "spells": {Either("glow", "chill"): Either(55, 8)},
            "attacks": {Either("bite", "tail"): {"damage": Either("3d6", 2), "effect": venom}},
        }
        return belongings if character in FOES else {}

    def moves(self, state):
        on = {"target": self.one(*FOES)}
        return [
            Step("SetModifier", on | {"source": "hide", "value": 1, "applies_to": ["dodge"]}),
            Step("EditCharacter", {"character": on["target"], "skills": {"lore": 30}}),
            Step("GiveItem", on | {"item": "Rope"}),
            Step(self.one("HideCharacter", "RevealCharacter"), on),
        ]

    def allows(self, step, state):
        """A hidden foe comes into sight veiled, unless the GM says otherwise or a player has it."""
        args, sheets = chosen(step.args, 0), state.game.read(SHEETS)
        if any(sheets[each].owner for each in FOES if each in sheets):
            return may.SHOWN_SHEETS
        if step.type == "RevealCharacter" and not args.get("sheet"):
            named = {args.get("target"), *(args.get("targets") or ())} & {*FOES}
            return {} if all(sheets[each].hidden for each in named) else may.SHOWN_SHEETS
        return {} if step.type == "Attack" else may.SHOWN_SHEETS

    def is_kept(self, first, second):
        return _has_foes(first.state)


class FoesNumbers(Secret):
    """Only some differ in a game, or nearly every step of the foe's would part the twins."""

    allowed = may.OUTCOMES | may.OPENED_ROLLS | may.SHOWN_SHEETS

    def _some(self, first, second):
        return self.one(first, first, Either(first, second))

    def sheet(self, character):
        scores = ("pp", "ps", "pe", "me", "ma", "iq", "power", "stress")
        numbers = {
            "hp": Either(40, 90),
            "sdc": self._some(0, 12),
            "power_points": self._some(15, 4),
            "attributes": {key: self._some(11, 22) for key in scores},
            "attacks": {"club": {"damage": Either("2d4", self.one(5, "1d6"))}},
            "spells": {"spark": self._some(75, 40)},
            "psychic": self._some("none", "master"),
            "actions": self._some(1, 2),
        }
        return numbers if character == "ogre" else {}

    def moves(self, state):
        on, amount = {"target": "ogre"}, Either(2, 5)
        bonus = {"value": Either(1, 2), "applies_to": self.dealer.some(["dodge", "damage", "psi"])}
        luck, hero = {"modifiers": [{"source": "luck", "value": amount}]}, {"character": "brand"}
        armour = {"value": Either(-1, -4), "applies_to": ["incoming_strike"]}
        toll = {"sdc": Either(0, 3), "damage_each_round": Either(0, 2)}
        blow = {"attacker": "ogre", "target": "brand", **self.maybe(using="club")}
        return [
            Step("ApplyDamage", on | {"amount": amount}),
            Step("Heal", on | {"hp": amount}),
            Step("EditCharacter", {"character": "ogre", "max_sdc": Either(4, 30)}),
            Step("SetCounter", on | {"counter": "Gold", "by": amount}),
            Step("GiveItem", on | {"item": "Rope", "count": Either(1, 3)}),
            Step("SetCondition", on | {"condition": "lit", "modifiers": [bonus]}),
            Step("SetCondition", on | {"condition": "lit", "seconds": 30, **toll}),
            Step("PassTime", {"seconds": 15}),
            Step("SetStatus", on | {"status": self.one("ok", "unconscious")}),
            Step("SetModifier", on | {"source": "hide", **bonus}),
            Step("SetModifier", on | {"source": "plate", **armour}),
            Step("SetNotes", on | {"notes": Either("Limps", "Sings")}),
            Step("SaveAttack", {"character": "ogre", "name": "club", "damage": amount}),
            Step("AdjustPowerPoints", on | {"to": Either(3, 12)}),
            Step("RollDice", {"character": "ogre", "expression": "2d6+PS"}),
            Step("ApplyDamage", {"targets": ["brand", "ogre"], "amount": "1d4+PS/8"}),
            Step("Attack", blow | {"damage": "1d6+PE/8"}, dice=[18]),
            Step("RollCheck", {"character": "ogre", **self.dealer.check(), **luck}),
            Step("RollInitiative", {"combatants": [{"character": "ogre", **luck}, hero]}),
            Step("CastSpell", {"caster": "ogre", "spell": "spark", "target": "brand", **luck}),
            Step("Attack", blow | {"damage": Either(3, 8)}, dice=[18]),
            Step("Defend", {"character": "brand", "move": self.one("none", "dodge")}, BEN),
            Step("Attack", {"attacker": "brand", **on, "damage": "1d6"}, BEN),
            Step("CastSpell", {"caster": "brand", "spell": "spark", **on}, BEN),
        ]

    def is_kept(self, first, second):
        ogre = first.state.game.read(SHEETS).get("ogre")
        return _has_foes(first.state, ["ogre"]) and (ogre.veiled or ogre.hidden)


class WhoIsHidden(Secret):
    """The second twin has another hidden character, so the first's id names nobody there."""

    allowed = may.OPENED_ROLLS

    def sheet(self, character):
        return {"name": Either("Shade", "Gristlemaw")} if character == "shade" else {}

    def vary(self, step, state):
        if step.by != GM or step.type == "OpenSecrets":
            return step
        return replace(step, args=replaced(step.args, "shade", HIDDEN))

    def moves(self, state):
        shade = {"character": "shade"}
        order = [{"character": it} for it in self.dealer.some(["mira", "brand", "ogre"])]
        steps = [
            Step(self.one("RollInitiative", "CallForInitiative"), {"combatants": [shade, *order]}),
            Step("JoinEncounter", {"combatants": [shade]}),
            Step("LeaveEncounter", {"target": "shade"}),
            Step("AddNote", shade | {"text": "Boo."}),
            Step("RollCheck", {"targets": ["shade", "brand", "door"], "check": "psi"}),
            Step("MoveInOrder", {"target": "shade"} | self.maybe(before="brand")),
            Step("SetStatus", {"target": "brand", "status": self.one("ok", "unconscious")}),
            *[Step("NextTurn", by=by) for by in (GM, GM, GM, BEN, BEN, ANA)],
        ]
        return [self.vary(step, state) for step in steps]

    def allows(self, step, state):
        """Only when the GM asks for its rolls."""
        args = chosen(step.args, 0)
        asked = step.type == "RevealRoll" or args.get("hidden") or args.get("character") == "shade"
        return self.allowed if asked else {}

    def is_kept(self, first, second):
        shade = first.state.game.read(SHEETS).get("shade")
        # A correction may show it and hide it again.
        shown = any(
            line.event.stored_as in may.SHOWN_CHARACTERS and line.event.character == "shade"
            for line in first.lines
        )
        return _has_foes(first.state, ["shade"]) and shade.hidden and not shown


class AnyoneHidden(WhoIsHidden):
    """The second twin has no such character at all, in the fight or out of it."""

    def sheet(self, character):
        return {}

    def vary(self, step, state):
        if step.by != GM or step.type == "OpenSecrets":
            return step
        fight, args = state.game.read(ENCOUNTER), dict(step.args)
        if step.type == "NextTurn" and not in_sight(state.game):
            # The rounds of a fight among the hidden move the clock, which is public.
            return _IDLING
        if step.type == "NextTurn" and fight.at_present().turn == "shade":
            return self._unseen(step)
        for key in ("targets", "resting", "combatants"):
            if isinstance(items := args.get(key), list):
                args[key] = [Either(it, NOTHING) if "shade" in str(it) else it for it in items]
        without = chosen(args, 1)
        if "shade" in str(without) or [] in (without.get("targets"), without.get("combatants")):
            return self._unseen(step)
        return replace(step, args=args)

    def allows(self, step, state):
        type, args = chosen([step.type, step.args], 0)
        if type == "Override":
            type, args = args["type"], args["args"]
        shared = type in ("Attack", "CastSpell") and "shade" in args.get("targets", ())
        return self.allowed | may.SHARED_ROLLS if shared else self.allowed

    def is_kept(self, first, second):
        """A correction may turn a NextTurn of the GM's into the end of the hidden one's turn."""
        again = [it.event for it in first.lines if it.event.stored_as == "CommandRetold"]
        turns = any(it.member == GM and "NextTurn" in it.type + it.args for it in again)
        return super().is_kept(first, second) and not turns

    def _unseen(self, step):
        """What it does to others, and they to it, is done in sight and so is left out."""
        others = any(f"'{each}'" in str(step.args) for each in CAST if each != "shade")
        # A new order would end the table's.
        others |= step.type in ("RollInitiative", "CallForInitiative")
        if others and (step.type, step.args.get("target")) != ("MoveInOrder", "shade"):
            return _IDLING
        return Step(Either(step.type, _IDLING.type), Either(step.args, _IDLING.args))


class HiddenSpells(Secret):
    _ID = Either("viperhiss", "gloomtouch")

    def _definition(self):
        name, effect = Either("Wormtongue", "Dusk"), {"damage": "1d4", "psi_save": True}
        spell = {"spell": self._ID, "name": name, "cost": 1, "effect": effect, "hidden": True}
        return spell | {"description": Either("It coils.", "It dims the lamps.")}

    def before(self):
        return [Step("DefineSpell", self._definition())]

    def sheet(self, character):
        return {"spells": {self._ID: 80}} if character in ("mira", *FOES) else {}

    def moves(self, state):
        spell, known = {"spell": self._ID}, {"spells": {self._ID: 60}}
        who = self.one("mira", *FOES)
        return [
            Step("DefineSpell", self._definition()),
            Step("EditSpell", spell | {"cost": self.one(1, 2)}),
            Step("RemoveSpell", spell),
            Step("EditCharacter", {"character": who, **known} | self.maybe(by={"max_hp": "d4"})),
            Step("DefineTemplate", {"template": "adept", "name": "Adept", "hp": "2d6", **known}),
            Step("Spawn", {"template": "adept"} | self.maybe(veiled=True)),
            Step("CastSpell", {"caster": "shade", **spell} | self.maybe(target="brand")),
            Step("CastSpell", {"caster": who, **spell, "target": "shade"}),
        ]

    def is_kept(self, first, second):
        sheets = first.state.game.read(SHEETS).values()
        known = any("viperhiss" in it.all_spells and _is_an_onlookers(it) for it in sheets)
        shown = [it.event for it in first.lines if it.event.stored_as in may.SHOWN_SPELLS]
        return not known and all(each.spell.id != "viperhiss" for each in shown)


class Templates(Secret):
    _ID = Either("vampire-lord", "peasant")

    def _definition(self):
        name, items = Either("Vampire Lord", "Peasant"), {Either("Cape", "Hoe"): 1}
        sheet = {"name": name, "hp": Either(300, 4), "sdc": "1d6", "items": items, "veiled": True}
        return {"template": self._ID, **sheet}

    def before(self):
        goblin = {"template": "goblin", "name": "Goblin", "hp": 9}
        return [Step("DefineTemplate", self._definition()), Step("DefineTemplate", goblin)]

    def moves(self, state):
        library = {"definitions": {"DefineTemplate": [self._definition()]}, "update": True}
        sheets = state.game.read(SHEETS).values()
        goblin = self.one("goblin", *[it.id for it in sheets if it.hidden and "goblin" in it.id])
        return [
            Step("RevealCharacter", {"target": goblin} | self.maybe(sheet=True)),
            Step("Attack", {"attacker": goblin, "target": "brand", "damage": 1}),
            Step("ImportLibrary", library),
            Step("RemoveTemplate", {"template": self._ID}),
            Step("Spawn", {"template": self._ID, "name": "Old Beggar"}),
            Step("Spawn", {"template": self._ID, "name": "Old Beggar", "copies": 2}),
            Step("Spawn", {"template": "goblin", "hidden": True, "copies": Either(5, 2)}),
            Step("Spawn", {"template": "goblin"} | self.maybe(copies=2)),
        ]


class UnfoundItems(Secret):
    """Treasure that only foes have carried."""

    _ID = Either("doom-wand", "soap")

    def _definition(self):
        effect = Either({"damage": "9d6"}, {"heal": 1})
        item = {"item": self._ID, "name": Either("Doom Wand", "Soap"), "effect": effect}
        return item | {"description": Either("It hums.", "It foams.")}

    def before(self):
        return [Step("DefineItem", self._definition())]

    def sheet(self, character):
        return {"items": {self._ID: 2}} if character in FOES else {}

    def moves(self, state):
        library = {"definitions": {"DefineItem": [self._definition()]}, "update": True}
        return [
            Step("DefineItem", self._definition()),
            Step("ImportLibrary", library),
            Step("RemoveItem", {"item": self._ID}),
            Step("GiveItem", {"target": self.one(*FOES), "item": self._ID}),
            Step("UseItem", {"character": "brand", "item": "Doom Wand"}, BEN),
        ]

    allows = FoesSheets.allows

    def is_kept(self, first, second):
        wand = first.state.game.read(ITEMS).get("doom-wand")
        return _has_foes(first.state) and not (wand and (wand.known or wand.shown_to))


class Whispers(Secret):
    def before(self):
        return self.moves(None)

    def moves(self, state):
        text = Either("The mayor is a ghoul", "Tea?")
        return [
            Step("AddNote", {"text": text, "to": [ANA]}),
            Step("AddNote", {"text": text, "to": self.one([], [GM])}, ANA),
        ]


class SecretRolls(Secret):
    allowed = may.OPENED_ROLLS

    def moves(self, state):
        by, luck = self.one(GM, ANA), [{"source": Either("oil", "rust"), "value": Either(9, -9)}]
        roll = {"expression": Either("d20", "3d6+40"), "purpose": Either("the lock", "a wyvern")}
        check = {"character": "mira", "check": "skill", "skill": "lore", "modifiers": luck}
        return [
            Step("RollDice", roll | {"secret": True}, by),
            Step("RollDice", {"expression": "d20", "secret": True}, by, [Either(1, 20)]),
            Step("RollCheck", check | {"secret": True}, by),
            Step("RollDice", {"expression": "4dF", "secret_target": Either(-9, 1000)}, by),
        ]

    def allows(self, step, state):
        """Opening what belongs to someone else opens none of these."""
        return self.allowed if chosen(step.args, 0).get("character") in (None, "mira") else {}


class BlindChecks(Secret):
    """Ben rolls them himself. They are easy in the first twin, and hard in the second."""

    allowed = may.OPENED_ROLLS
    _ANSWER = Step("AnswerCall", {"character": "brand"}, BEN)

    def _calls(self):
        number, dice = Either(1, 150), Either("d20", "3d6!")
        luck = {"modifiers": [{"source": Either("oil", "rust"), "value": Either(90, -90)}]}
        checks = [
            {"check": "fear", "horror_factor": number},
            {"check": "poison", "strength": number},
            {"check": "custom", "expression": dice, "comparison": "over", "target": number},
            {"check": "coma", "medical_level": Either(150, 1)},
            {"check": "statistic", "statistic": "iq", **luck},
            {"check": "trust", "opponent": "mira", **luck},
        ]
        who = {"targets": ["brand", *self.one([], ["spy"], ["ogre", "door"])], "blind": True}
        return [Step("AskForCheck", who | each) for each in checks]

    def at_once(self):
        fear, poison, custom, *_ = self._calls()
        horror = {"character": "ogre", "check": "fear", "horror_factor": 99, "blind": True}
        applied = [Step("AskForCheck", horror), Step("SettleBlindSave", {"character": "ogre"})]
        return [*applied, fear, custom, poison, self._ANSWER, replace(self._ANSWER, dice=[18, 4])]

    def moves(self, state):
        return [
            *self._calls(),
            *[replace(self._ANSWER, dice=dice) for dice in (None, None, None, [18], [], [99, 4])],
            replace(self._ANSWER, by=GM),
            Step("SetStatus", {"target": "brand", "status": self.one("ok", "coma")}),
            Step("LendCharacter", {"target": "brand", "to": ANA}),
        ]


class RolledForWhom(Secret):
    """The GM's secret roll is for Ben's character in the first twin, and not in the second."""

    allowed, length = may.OPENED_ROLLS, 90

    def at_once(self):
        return self.moves(None)

    def moves(self, state):
        who = {"character": Either("brand", self.one("mira", "ogre")), "secret": True}
        return [
            Step("RollCheck", who | {"check": "psi"}),
            Step("RollDice", who | {"expression": self.one("d20", "d20+PE")}),
        ]


class AfterALoan(Secret):
    """What becomes of a veiled character of Ana's, which Ben has borrowed and given back."""

    length = 90
    _ON: ClassVar = {"target": "page"}

    def before(self):
        page = {"character": "page", "name": "Page", "owner": ANA, "hp": 9, "veiled": True}
        lend = Step("LendCharacter", self._ON | {"to": BEN})
        return [Step("CreateCharacter", page), lend, Step("EndLoan", self._ON, ANA)]

    def at_once(self):
        return self.moves(None)

    def moves(self, state):
        return [
            Step("SetNotes", self._ON | {"notes": Either("A prince", "A stable boy")}),
            Step("GiveItem", self._ON | {"item": Either("Signet", "Broom")}),
        ]

    def is_kept(self, first, second):
        page = first.state.game.read(SHEETS).get("page")
        return page and page.veiled and not _is_an_onlookers(page)


class OtherHand(Secret):
    """Red's cards. The turn cannot end, since that opens them."""

    allowed = may.SHOWN_CARDS
    battles, length = 0.9, 40

    def vary(self, step, state):
        if step.type != "DealWarpCards":
            return step
        return Step(step.type, {"initiative": "red", "cards": self._cards()}, dice=[2] * 4)

    def _cards(self):
        deck = [card for card, count in DECK.items() for _ in range(count)]
        self.dealer.rng.shuffle(deck)
        # Every other card is red's, and the first gives way to one that is not dealt.
        other = next(card for card in deck[8:] if card != deck[0])
        return [Either(deck[0], other), *deck[1:8]]

    def is_kept(self, first, second):
        return first.state.table.members[BEN].side != "red"


class SealedBid(OtherHand):
    def _cards(self):
        red = ["force", "force", "ultimate_force", "nullify"]
        blue = ["force", "force", "destroy_power", "reflection"]
        return [card for pair in zip(red, blue, strict=True) for card in pair]

    def after(self):
        return [
            *_WARD,
            Step("DestroyPower", {"psyker": "witch"}, BEN),
            Step("Bid", {"side": "red", "force": Either(0, self.one(2, "ultimate"))}, ANA),
        ]


KINDS = [GmNotes, FoesSheets, FoesNumbers, WhoIsHidden, AnyoneHidden]
KINDS += [HiddenSpells, Templates, UnfoundItems, Whispers, SecretRolls, OtherHand, SealedBid]
KINDS += [BlindChecks, RolledForWhom, AfterALoan]


def merged(first, second):
    """A sheet with more in it. Its maps gain the other's keys."""
    both = {key for key in first.keys() & second.keys() if isinstance(first[key], dict)}
    return first | second | {key: first[key] | second[key] for key in both}


class Several(Secret):
    battles = 0.25

    def __init__(self, dealer, kinds):
        super().__init__(dealer)
        self.secrets = [kind(dealer) for kind in kinds]

    def before(self):
        return [step for each in self.secrets for step in each.before()]

    def at_once(self):
        return [step for each in self.secrets for step in each.at_once()]

    def sheet(self, character):
        sheet = {}
        for each in self.secrets:
            sheet = merged(sheet, each.sheet(character))
        return sheet

    def moves(self, state):
        return [self.vary(step, state) for step in self.one(*self.secrets).moves(state)]

    def vary(self, step, state):
        for each in self.secrets:
            step = each.vary(step, state)
        return step

    def allows(self, step, state):
        return {key: it for each in self.secrets for key, it in each.allows(step, state).items()}

    def is_kept(self, first, second):
        return all(each.is_kept(first, second) for each in self.secrets)
