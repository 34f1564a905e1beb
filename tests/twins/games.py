"""Two games on the domain alone, which are given the same steps and compared after each."""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import zip_longest

import msgspec

from rollbook_domain.kernel.decide.catalog import read_command
from rollbook_domain.kernel.decide.submission import read_submission, server_submission
from rollbook_domain.kernel.dice.proof import DiceUsed
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.preview.preview import preview
from rollbook_domain.kernel.referee import decide
from rollbook_domain.kernel.session.members import HOST
from rollbook_domain.kernel.views.view import rewinds, view
from rollbook_domain.testing.memory import MemoryPast
from tests.support.packs import RULES
from tests.twins.dice import SeedsByCommand, SeedsByNumber
from tests.twins.differences import (
    FRAMING,
    TAKEN,
    first_difference,
    may_differ,
    without_positions,
)
from tests.twins.steps import BEN, GM, ONLOOKERS

OPTIONS = {"entered_dice": "anyone", "players_keep_sheets": True}
# The psychic phase is enabled in play.
PACKS = ["magic"]
GUESTS = [("Ana", "player", "red"), ("Ben", "player", "blue"), ("Wim", "spectator", None)]
_LIMITS = Limits()


class Leak(AssertionError):
    pass


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def _refused(refusal):
    return {"refused": type(refusal).__name__, "code": refusal.code, "message": refusal.message}


class Game:
    def __init__(self, seeds, players=None):
        """With `players`, it is a table for two."""
        self.seeds, self.state = seeds, RULES.State()
        self.past = MemoryPast(self.state)
        fresh = {"open": "00", "secret": "00", "key": "00"}
        new = {"name": "Twins", "gm": "GM", "options": OPTIONS, "packs": PACKS, "fresh": fresh}
        if players:
            two = {"players": players, "packs": ["psychic"], "options": {"entered_dice": "anyone"}}
            self._serve(HOST, "StartSession", new | two)
            return
        self._serve(HOST, "StartSession", new)
        for name, role, side in GUESTS:
            self._serve(self.member(GM), "AddMember", {"name": name, "role": role, "side": side})
        self._serve(self.member(GM), "AddApp", {"name": "Bridge", "members": [*ONLOOKERS]})

    def _serve(self, actor, type, args):
        command = read_command(type, args, RULES, stored=True)
        order = server_submission(f"s{self.state.seq}", command, _LIMITS, RULES)
        self.keep(decide(self.state, actor, order, None, None, _LIMITS))

    def member(self, member):
        return self.state.table.members[member]

    def keep(self, decision):
        self.past.log += decision.lines
        self.state = self.past.states[decision.state.seq] = decision.state

    def decide(self, by, sent):
        """A decision, which is not kept yet, or else the refusal."""
        actor, seeds = self.member(by), self.seeds(self.state, by, sent["id"])
        try:
            order = read_submission(sent, _LIMITS, RULES, self.state, actor)
            return decide(self.state, actor, order, seeds, self.past, _LIMITS)
        except Refusal as refusal:
            return _refused(refusal)

    def preview(self, by, sent):
        actor = self.member(by)
        try:
            order = read_submission(sent, _LIMITS, RULES, self.state, actor)
            return plain(preview(self.state, actor, order, self.past, _LIMITS))
        except Refusal as refusal:
            return _refused(refusal)

    def actions(self, member):
        return plain(view(self.state, self.member(member)).actions)


def _entries(decision, member):
    viewer = decision.state.table.members[member]
    return [
        {"type": line.event.stored_as, "data": plain(line.event), "text": line.event.text()}
        for line in decision.lines
        if admits(line.audience, viewer)
    ]


def _gist(entry):
    """A retold roll's text adds where its faces come from."""
    return json.dumps([entry["type"], entry["data"]])


def _shape(decision):
    """What everyone knows of a commit's sealed entries."""
    used = [line.event for line in decision.lines if isinstance(line.event, DiceUsed)]
    return [line.audience for line in decision.lines], used


class Twins:
    """A step is kept by both or by neither. One that rightly parts them is left out, so that they
    can go on. With `in_step`, so is one that would seal more entries in one than in the other."""

    def __init__(self, secret, name, *, in_step=False):
        self.secret, self.name, self.stays_in_step = secret, name, in_step
        self.games = [Game(SeedsByNumber if in_step else SeedsByCommand) for _ in range(2)]
        self.in_step = self.opening = True
        # Each kept step with its id, and where each twin's log then stood.
        self.kept, self.positions = [], []
        # What Ben was refused, by the number of steps that had been kept.
        self.refused = defaultdict(list)
        self.accepted, self.tried = Counter(), 0
        self._read = {member: set() for member in ONLOOKERS}

    def give(self, step):
        """Says whether the step was kept."""
        self.tried += 1
        id = f"{self.name}-{self.tried}"
        self._sent = [step.sent(id, twin) for twin in range(2)]
        self._by = step.by
        came = self._decide(step.by, self._sent)
        if came is None or not (self.opening or self.secret.is_kept(*came)):
            return False
        in_step = self.in_step and _shape(came[0]) == _shape(came[1])
        # Dice that go by number fall alike only in step.
        if (self.stays_in_step and not in_step) or not self._reads_alike(step, came, in_step):
            return False
        for game, decision in zip(self.games, came, strict=True):
            game.keep(decision)
        self.in_step = in_step
        self.kept.append((id, step))
        self.positions.append([game.state.seq for game in self.games])
        self.accepted[self._sent[0]["type"]] += 1
        for member in ONLOOKERS:
            seats = [(game.state, game.member(member)) for game in self.games]
            self._alike(f"{member}’s state", [[view(*it), rewinds(*it)] for it in seats])
        return True

    def probe(self, step):
        """Ben previews and tries a step, as if he had guessed the first twin's secret."""
        self._by, self._sent = BEN, [replace(step, question=None).sent(f"p{self.tried}", 0)] * 2
        # Out of step, one position is not the same line in both.
        if not self.in_step and self._sent[0] != without_positions(self._sent[0]):
            return
        previews = [game.preview(BEN, self._sent[0]) for game in self.games]
        if all(each.get("code") != TAKEN for each in previews):
            self._alike("the preview", previews)
        self._decide(BEN, self._sent)

    def _decide(self, by, sent):
        came = [game.decide(by, each) for game, each in zip(self.games, sent, strict=True)]
        refusals = [each if isinstance(each, dict) else {} for each in came]
        if by in ONLOOKERS and all(each.get("code") != TAKEN for each in refusals):
            self._alike("the refusal", refusals)
            if by == BEN and refusals[0] and sent[0] == sent[1]:
                self.refused[len(self.kept)].append(sent[0])
        return None if any(refusals) else came

    def _reads_alike(self, step, came, in_step):
        read = {}
        for member in ONLOOKERS:
            entries = [_entries(decision, member) for decision in came]
            if not in_step:
                entries = self._news(member, entries)
            if entries[0] != entries[1]:
                self._judge(step, member, came, entries)
                return False
            read[member] = {_gist(each) for each in without_positions(entries[0])}
        for member, entries in read.items():
            self._read[member] |= entries
        return True

    def _judge(self, step, member, came, entries):
        at, pair = next(it for it in enumerate(zip_longest(*entries)) if it[1][0] != it[1][1])
        allowed = self.secret.allows(step, self.games[0].state)
        if not may_differ(allowed, *[each[at:] for each in entries]):
            self._fail(f"{member}’s entries", f"{first_difference(*pair)}\nin {pair[0]}")
        seats = [(each.state, each.state.table.members[member]) for each in came]
        if step.by == member and any(rewinds(*seat).undo for seat in seats):
            self._fail(f"{member} may undo what has told them a secret", pair[0])

    def _news(self, member, entries):
        """A command is compared where both twins show it. A correction tells again what holds a
        sealed entry and keeps the rest, so there only what was not read before is compared."""
        shown = all(each and each[0]["type"] == "CommandGiven" for each in entries)
        retold = any(entry["type"] == "Corrected" for entry in entries[0])
        old = self._read[member] if retold else ()
        return [
            [
                entry
                for at, entry in enumerate(without_positions(each))
                if entry["type"] not in FRAMING or (at == 0 and shown)
                if _gist(entry) not in old
            ]
            for each in entries
        ]

    def _alike(self, what, values):
        first, second = map(msgspec.json.encode, values)
        if first != second:
            pair = [json.loads(first), json.loads(second)]
            if found := first_difference(*(pair if self.in_step else without_positions(pair))):
                self._fail(what, found)

    def _fail(self, what, found):
        sent = "\n".join(dict.fromkeys(map(json.dumps, self._sent)))
        raise Leak(f"In {self.name}, when {self._by} gives\n{sent}\n{what}: {found}")
