"""At a table with no GM, both players try every command, and agree to whatever is proposed.

Neither may come to read the other's hand. Each try is also made in a twin of the game, in which
the other holds different cards, and must be previewed and refused alike there.
"""

import copy
import random
from collections import Counter

import jsonpatch
from msgspec.structs import replace

from rollbook_domain.kernel.decide.submission import server_submission
from rollbook_domain.kernel.dice.deal import CardsDrawn, Hand
from rollbook_domain.kernel.dice.proof import SeedKept
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.referee import decide
from rollbook_domain.kernel.session.apps import AddApp, LetAppIn
from rollbook_domain.kernel.session.members import AddMember, IssueToken, RemoveMember
from rollbook_domain.kernel.views.view import view
from rollbook_domain.packs.psychic.aggregates import BATTLE
from tests.frozen.arguments import DECK, POWERS, SIDES, UNITS, Dealer
from tests.support.packs import RULES
from tests.support.scale import scaled
from tests.twins.dice import SeedsByCommand
from tests.twins.games import Game, plain

PLAYERS = ["m1", "m2"]
OTHER = dict(zip(PLAYERS, PLAYERS[::-1], strict=True))


class Duel:
    def __init__(self, seed):
        self.dealer = Dealer(random.Random(seed))
        self.one, self.accepted, self.tried = self.dealer.one, Counter(), 0
        players = [{"name": side, "side": side} for side in SIDES]
        self.game = Game(SeedsByCommand, players=players)
        # Who knows a working token for each seat, who added each app, and who was dealt each hand.
        self.knows = {"m1": {"m1"}, "m2": {"m1", "m2"}}
        self.added, self.dealt = {}, {}
        for power in POWERS:
            reach = {"target_number": 3, "range_cm": 99, "constant": power == "ward"}
            self.give("m1", "DefinePower", {"power": power, "name": power, **reach})

    @property
    def state(self):
        return self.game.state

    def step(self):
        by, luck, battle = (
            self.one(*PLAYERS),
            self.dealer.rng.random(),
            self.state.game.read(BATTLE),
        )
        moves = [(each, move) for each in PLAYERS for move in self.game.actions(each)["moves"]]
        if self.state.redo and luck < 0.3:
            self.give(by, "Redo", {"anyway": True})
        elif luck < 0.15:
            self.serve(by)
        elif luck < 0.6:
            self.give(by, *self.one(*self.choices().items(), *self.keenest()))
        elif battle is None or not battle.units:
            self.muster(by)
        elif moves:
            by, move = self.one(*moves)
            chosen = {key: self.one(*values) for key, values in move["choose"].items()}
            self.give(by, move["type"], move["args"] | chosen)

    def muster(self, by):
        names = self.one(SIDES, SIDES[::-1], ["Red", "green"], ["green", "red"], ["Red", "red"])
        self.give(by, "SetUpBattle", {"sides": names, "deck": DECK, "warp_dice": 4})
        for at, unit in enumerate(UNITS[:4]):
            side = self.game.member(player := PLAYERS[at % 2]).side or "none"
            place = {"unit": unit, "name": unit, "side": side, "x": at, "y": 0}
            self.give(player, "DeployUnit", place | {"powers": POWERS})
            self.give(player, "FinishDeploying", {"side": side})

    def choices(self):
        ids = [f"c{self.tried - back}" for back in range(6)]
        override = {"reason": "Fate", "type": "Pass", "args": {"side": self.one(*SIDES)}}
        real = {"cards": ["force"] * 7 + ["nullify"] * 3}
        more = {"Override": override, "DealWarpCards": real, "SetOptions": {"witnesses": "off"}}
        return self.dealer.battle() | self.dealer.table(self.state, ids) | more

    def keenest(self):
        """What comes nearest to the other's hand."""
        anywhere = self.one(*self.game.past.states)
        side = self.one(*[self.game.member(each).side for each in PLAYERS], None)
        return 3 * [
            ("Undo", {"anyway": True} | self.one({}, {"to": anywhere}, {"to": anywhere})),
            ("Undo", {"to": max(1, (self.state.timeline.deal or self.state.seq) - 1)}),
            ("AssignSide", {"member": self.one(*PLAYERS), "side": side}),
            (self.one("EndBattle", "EndTurn", "Rematch", "ShareLog"), {}),
        ]

    def give(self, by, kind, args):
        self.tried += 1
        sent = {"id": f"c{self.tried}", "type": kind, "args": args}
        twin, foreseen = self.twin(by), self.game.preview(by, sent)
        came = self.game.decide(by, sent)
        if twin:
            there = twin.decide(by, sent)
            assert twin.preview(by, sent) == foreseen, sent
            assert came == there or not (isinstance(came, dict) or isinstance(there, dict)), sent
        if "patch" in foreseen:
            seen = jsonpatch.apply_patch(self.seen(by), foreseen["patch"])
            assert _hands_in(seen) <= {self.game.member(by).side}, sent
        if not isinstance(came, dict):
            self.keep(kind, came)
        elif came["code"] == "needs_agreement" and self.give(
            by, "Propose", {"command": kind, "args": args}
        ):
            assert self.give(OTHER[by], kind, args), sent
        return not isinstance(came, dict)

    def twin(self, by):
        """The game with other cards in the other's hand, if they have been dealt any."""
        battle, side = self.state.game.read(BATTLE), self.game.member(OTHER[by]).side
        if battle is None or side not in battle.sides or not self.state.timeline.deal:
            return None
        held, kept = battle.sides[side].hand, battle.sides[side].kept
        hand = (*kept, *self.dealer.rng.sample([*battle.deck(), *held], len(held) - len(kept)))
        twin = copy.copy(self.game)
        other = self.state.game.holding(BATTLE, battle.with_side(side, hand=hand))
        twin.state = replace(self.state, game=other)
        return twin

    def serve(self, by):
        seat, side = self.one(*PLAYERS), self.one(*SIDES)
        command = self.one(
            *[IssueToken(each) for each in PLAYERS if len(self.knows[each]) > 1] * 6,
            IssueToken(seat, keep=self.one(True, False)),
            AddMember("Third", self.one("gm", "player", "spectator"), side),
            RemoveMember(seat),
            AddApp("Bridge", (seat,)),
            LetAppIn(self.one(*self.added, "a1"), seat),
        )
        order = server_submission(f"s{self.state.seq}", command, Limits(), RULES)
        try:
            came = decide(self.state, self.game.member(by), order, None, None, Limits())
        except Refusal:
            return
        if isinstance(command, IssueToken):
            known = self.knows[command.member] if command.keep else set()
            self.knows[command.member] = known | {by, command.member}
        self.added = dict.fromkeys(came.state.table.apps, by) | self.added
        self.keep(command.stored_as, came)

    def seen(self, member):
        return plain(view(self.state, self.game.member(member)))

    def keep(self, kind, decision):
        self.game.keep(decision)
        self.accepted[kind] += 1
        table, deal, secret = self.state.table, self.state.timeline.deal, self.state.dice
        for line in decision.lines:
            readers = [key for key, it in table.members.items() if admits(line.audience, it)]
            if isinstance(line.event, CardsDrawn | SeedKept):
                assert not readers, kind
            if isinstance(line.event, Hand):
                assert len(readers) <= 1, kind
                self.dealt[deal, line.event.side] = readers
        if deal:
            assert deal in secret.unopened_deals, f"{kind} leaves opened hands in play"
            for member in table.members:
                for side in _hands_in(self.seen(member)):
                    assert self.dealt[deal, side] == [member], kind
        if secret.unopened_deals:
            assert self.knows == {each: {each} for each in PLAYERS}, kind
            assert (table.shared or 0) < min(secret.unopened_deals), kind
        assert all({*it.members} <= {self.added[key]} for key, it in table.apps.items()), kind


def _hands_in(seen):
    return {side for side, it in (seen["battle"] or {"sides": {}})["sides"].items() if "hand" in it}


def test_neither_player_comes_to_read_the_others_hand():
    accepted = Counter()
    for seed in range(scaled(4)):
        duel = Duel(seed)
        for _ in range(200):
            duel.step()
        accepted += duel.accepted
    wanted = ["DealWarpCards", "CastPower", "Undo", "Redo", "AssignSide", "IssueToken", "AddApp"]
    assert all(accepted[kind] for kind in wanted), accepted
