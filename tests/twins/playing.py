"""Random play over every command, for a pair of twins."""

import random
from dataclasses import replace

from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.packs.psychic.aggregates import BATTLE, LAST_LINE_UP
from tests.frozen.arguments import DECK, POWERS, SIDES, UNITS, Dealer
from tests.frozen.scenes import EFFECTS, SHEETS
from tests.support.packs import RULES
from tests.twins.games import Twins
from tests.twins.kinds import Secret, merged
from tests.twins.steps import ANA, BEN, GM, WIM, Either, Step, differs, replaced

_OFTEN = ["Attack"] * 6 + ["CastSpell", "RollCheck", "NextTurn"] * 3
_OFTEN_AT_THE_TABLE = ["Undo", "Correct", "RevealRoll", "OpenSecrets"] * 3
_PLAYERS_OWN = {"Attack": "attacker", "CastSpell": "caster", "RollCheck": "character"}
# Commands that chance would seldom let through, each after one that makes room for it.
_SEQUELS = {
    "AddBookmark": "RemoveBookmark",
    "AskForCheck": "CancelCall",
    "Attack": "CancelAttack",
    "DefinePower": "RemovePower",
    "DefineTemplate": "Spawn",
    "GiveItem": "TakeItem",
    "Propose": "DropProposal",
    "LendCharacter": "EndLoan",
    "SaveAttack": "ForgetAttack",
    "SetCondition": "ClearCondition",
    "SetCounter": "RemoveCounter",
    "SetModifier": "RemoveModifier",
    "Undo": "Redo",
}
_OWNERS = {"mira": ANA, "brand": BEN, "spy": BEN}


class Play:
    """`secret` makes the secret from a dealer of random arguments. The `wanted` commands are tried
    most of all."""

    def __init__(self, secret, name, *, in_step=False, wanted=()):
        self.rng, self._wanted = random.Random(name), wanted
        self.dealer = Dealer(self.rng)
        self.one, self.maybe = self.dealer.one, self.dealer.maybe
        self.secret: Secret = secret(self.dealer)
        self.twins = Twins(self.secret, name, in_step=in_step)
        self._battles = self.secret.battles
        if wanted:
            battle = self.arguments(battling=True)
            self._battles = 0.1 + 0.8 * sum(kind in battle for kind in wanted) / len(wanted)
        self._open()

    @property
    def state(self):
        return self.twins.games[0].state

    @property
    def played(self):
        """How many steps both twins have taken since the opening."""
        return len(self.twins.kept) - self._opened

    @property
    def differences(self):
        return sum(differs([step.args, step.dice]) for _, step in self.twins.kept)

    def go_on(self, steps):
        for _ in range(steps):
            step = self._next()
            self.twins.probe(self.one(step, self._guess()))
            if self.twins.give(step) and (sequel := self._sequel(step)):
                self.twins.give(sequel)
        return self

    def _sequel(self, step):
        kind = _SEQUELS.get(step.type)
        if kind is None or differs(step.args) or self.rng.random() > self._keenness(kind) / 8:
            return None
        args = {"character": step.args.get("target")} | step.args
        takes = RULES.sendable[kind].__struct_encode_fields__
        return Step(kind, {key: it for key, it in args.items() if key in takes})

    def _guess(self):
        """A command that may be Ben's to give, and that names a secret, or nearly does."""
        spell, whom = self.one("spark", "viperhiss", "viperhis"), self.one("ogre", "shade", "shad")
        own, other = self.one("brand", "brand", "spy"), self.one("brand", whom)
        choices = self.arguments(battling=False)
        # A contest's preview follows hundreds of ways, so it is asked for seldom.
        kind, contest = self.one(*choices), {"check": "intimidate", "opponent": whom}
        step = self.one(
            Step(kind, replaced(choices[kind], self.one(*SHEETS), own)),
            Step("Attack", {"attacker": own, "target": whom, "damage": "d6", "end_turn": False}),
            Step("Attack", {"attacker": own, "target": whom, "damage": 50, "end_turn": True}),
            Step("CastSpell", {"caster": own, "spell": spell, "target": other}),
            Step("RollCheck", {"character": own, **self.one(contest, *[{"check": "psi"}] * 5)}),
            Step("RollDice", {"character": other, "expression": "d6+PS"}),
            Step("Defend", {"character": own, "move": self.one("dodge", "none")}),
            Step("CreateCharacter", {"character": "pal", "name": "Shade", "spells": {spell: 5}}),
            Step("EditCharacter", {"character": own, "spells": {spell: 5}}),
            Step("PassItem", {"target": own, "to": whom, "item": "Rope"}),
            Step("NextTurn"),
        )
        return replace(step, dice=self.one(None, None, [18], [18, 4, 4, 4]))

    def _open(self):
        """A fight among the seen, the veiled and the hidden, and a battle beside it."""
        spells = EFFECTS | {"glow": None, "chill": None}
        steps = [
            Step("DefineSpell", {"spell": key, "name": key.title(), "cost": 3, "effect": effect})
            for key, effect in spells.items()
        ]
        steps += self.secret.before()
        magic = {"hp": "2d6+30", "power_points": 15, "spells": {"spark": 75, "mend": 75}}
        for key, sheet in SHEETS.items():
            made = {"character": key, "name": key.title(), **magic, **sheet}
            steps.append(Step("CreateCharacter", merged(made, self.secret.sheet(key))))
        steps += [
            Step("CreateCharacter", {"character": "door", "name": "Door", "object": True}),
            Step("RollInitiative", {"combatants": [{"character": key} for key in SHEETS]}),
            Step("EnablePack", {"pack": "psychic"}),
        ]
        for step in steps:
            kept = self.twins.give(self.secret.vary(step, self.state))
            assert kept or step.type == "RollInitiative", step
        self.twins.opening = False
        self._muster()
        for step in [*self.secret.after(), *self.secret.at_once()]:
            self.twins.give(step)
        self._opened = len(self.twins.kept)

    def _muster(self):
        # A rematch follows a battle's end, which few of the random steps reach.
        if "Rematch" in self._wanted and not self.twins.accepted["Rematch"]:
            for step in (Step("SetUpBattle", {"sides": SIDES}), Step("EndBattle", {})):
                self.twins.give(step)
        if self.state.game.read(LAST_LINE_UP) and self.rng.random() < self._keenness("Rematch") / 8:
            self.twins.give(Step("Rematch", {}))
        steps = [Step("SetUpBattle", {"sides": SIDES, "deck": DECK, "warp_dice": 4})]
        traits = [{"effect": "destroy"}, {"constant": True}, {"constant": True, "physical": True}]
        for power, more in zip(POWERS, traits, strict=True):
            reach = {"target_number": 3, "range_cm": 30}
            steps.append(Step("DefinePower", {"power": power, "name": power, **reach, **more}))
        for at, unit in enumerate(UNITS):
            place = {"unit": unit, "name": unit, "side": SIDES[at % 2], "x": at, "y": 0}
            steps.append(Step("DeployUnit", place | {"powers": POWERS, "force_weapon": at < 3}))
        steps.append(Step("FinishDeploying", {"side": "blue"}, BEN))
        for step in [*steps, Step("DealWarpCards", {"initiative": "red"})]:
            self.twins.give(self.secret.vary(step, self.state))

    def _next(self):
        luck, state = self.rng.random(), self.state
        if luck < 0.2 and (moves := self.secret.moves(state)):
            return self.one(*moves)
        if luck < 0.42 - 0.3 * self._battles:
            return self._at_the_table()
        battling = self.rng.random() < self._battles
        if battling and state.game.read(BATTLE) is None:
            self._muster()
        step = self.rng.random() < (0.7 if battling else 0.15) and self._offered(battling)
        step = self.secret.vary(step or self._in_the_game(battling), self.state)
        if step.by == GM and self.rng.random() < 0.06:
            verdict = self.one(None, "success", "critical_failure")
            args = {"reason": "Fate", "type": step.type, "args": step.args, "verdict": verdict}
            return replace(step, type="Override", args=args)
        return step

    def _keenness(self, kind):
        """Those that have yet to be accepted are tried more often."""
        return 1 if self.twins.accepted[kind] else 40 if kind in self._wanted else 4

    def _rarest(self, kinds):
        return self.rng.choices(kinds, [*map(self._keenness, kinds)])[0]

    def arguments(self, battling):
        dealer = self.dealer
        if battling:
            power = {"power": self.one("bolt", "veil")}
            choices = dealer.battle() | {"EndBattle": {}, "RemovePower": power}
            battle = self.state.game.read(BATTLE)
            for it in battle.constants if battle else ():
                choices["EndConstantPower"] = {"psyker": it.psyker, "power": it.power}
            return choices
        fighting, upkeep = dealer.adventure(), dealer.upkeep()
        choices = self.one(fighting | upkeep, upkeep | fighting)
        # Copies in sight that are made with the hidden one's id would show it.
        makers = ("CreateCharacter", "DefineTemplate")
        return choices | {kind: replaced(choices[kind], "shade", "rat") for kind in makers}

    def _in_the_game(self, battling):
        choices = self.arguments(battling)
        kind = self._rarest([*choices, *([] if battling else _OFTEN)])
        args, by = choices[kind], self.one(*[GM] * 9, ANA, BEN, BEN, WIM)
        if kind in _PLAYERS_OWN:
            by = self.one(by, _OWNERS.get(args[_PLAYERS_OWN[kind]], GM))
        faces = [self.one(20, 1, 4), *[self.rng.randint(1, 4) for _ in range(self.one(0, 1, 9))]]
        return Step(kind, args, by, faces if self.rng.random() < 0.08 else None)

    def _offered(self, battling):
        """A move that a member's own view offers, at times as the answer to its question."""
        battle, by = self.dealer.battle(), self.one(ANA, BEN, GM)
        actions = [game.actions(by) for game in self.twins.games]
        moves = [it for it in actions[0]["moves"] if (it["type"] in battle) == battling]
        if not moves:
            return None
        kind = self._rarest(sorted({move["type"] for move in moves}))
        move = self.one(*[move for move in moves if move["type"] == kind])
        args = move["args"] | {key: self.one(*values) for key, values in move["choose"].items()}
        asked = [
            next((it["id"] for it in each.get("questions", ()) if kind in it["commands"]), None)
            for each in actions
        ]
        return Step(kind, args, by, question=self.one(None, Either(*asked) if all(asked) else None))

    def _at_the_table(self):
        """Commands about the log. Each names the same thing in both twins, wherever it stands."""
        twins, one = self.twins, self.one
        at = max(len(twins.kept) - self.rng.randint(1, 6), self._opened - 1)
        recent, roll = Either(*twins.positions[at]), {"roll": self._roll()}
        start = Either(*one(twins.positions[0], twins.positions[max(at - 15, 0)]))
        ruling = {"ruling": "overturned", "remedy": one("undo", "reroll"), "accept_dropped": True}
        disputes = zip(*[game.state.table.disputes for game in twins.games], strict=True)
        cases = [{"seq": Either(a.seq, b.seq)} for a, b in disputes if not a.ruling]
        choices = self.dealer.table(self.state, []) | {
            "AddBookmark": {"name": "Camp"} | self.maybe(at=recent),
            "Correct": self._correction(),
            "OpenDispute": {"reason": "Cocked."} | roll,
            "OpenSecrets": {"after": start} | self.maybe(character=one(*SHEETS), hidden=True),
            "RevealRoll": roll,
            "RuleOnDispute": one(*cases or [roll]) | one(ruling, {"ruling": "upheld"}),
            "Undo": self.maybe(to=recent),
            "UndoKeepingCorrections": {"to": recent},
        }
        kind = self._rarest([*choices, *_OFTEN_AT_THE_TABLE])
        anyones = kind in ("OpenDispute", "Undo", "AddNote", "Propose")
        return Step(kind, choices[kind], one(GM, GM, ANA, BEN) if anyones else GM)

    def _roll(self):
        """A roll that both twins have made, mostly a secret one."""
        first, second = [_rolls(game) for game in self.twins.games]
        both = [key for key in first if key in second]
        key = self.one(*[key for key in both if first[key].secret] * 2, *both[-5:])
        return Either(first[key].roll, second[key].roll)

    def _correction(self):
        id, step = self.one(*self.twins.kept[-8:] * 6, *self.twins.kept[: self._opened])
        changes = [{"drop": True}, {"args": {}}, {"faces": [2]}]
        # Other arguments could make a secret public, as the GM is free to do.
        if not differs([step.type, step.args]) and step.by == GM:
            args = self.arguments(battling=False).get(step.type, {})
            other = self.secret.vary(Step(step.type, args), self.state)
            changes += [{"args": other.args}] * 3 * (other.type == step.type)
        return {"command": id, "accept_dropped": self.one(True, True, False)} | self.one(*changes)


def _rolls(game):
    lines = [line for line in game.past.log if isinstance(line.event, DiceRolled)]
    return {(it.command, it.event.kind, it.event.character): it.event for it in lines}
