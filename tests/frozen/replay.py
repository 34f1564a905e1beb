"""Gives commands to the domain and notes all that comes of them."""

import hashlib
import itertools
import json

import msgspec

from rollbook_domain.kernel.decide.catalog import read_command
from rollbook_domain.kernel.decide.submission import Submission, read_submission, server_submission
from rollbook_domain.kernel.dice.proof import RollsRevealed
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.dice.sources import FirstFace
from rollbook_domain.kernel.fold import fold
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import EventLine
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.past import Opening
from rollbook_domain.kernel.preview.preview import preview
from rollbook_domain.kernel.referee import decide
from rollbook_domain.kernel.session.members import HOST
from rollbook_domain.kernel.views.changes import Change
from rollbook_domain.kernel.views.view import rewinds, view
from rollbook_domain.kernel.witnesses.commands import Answered
from tests.support.packs import RULES


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


class Seeds:
    """A face depends on all that a real one does, so a roll from the wrong seed shows."""

    def __init__(self, seed):
        self.seed = seed

    def _hash(self, *parts):
        return hashlib.sha256("/".join(map(str, (self.seed, *parts))).encode()).hexdigest()

    def faces(self, run, binding, index):
        count = itertools.count()
        return lambda sides: int(self._hash(run, binding, index, next(count)), 16) % sides + 1

    def spend(self, run):
        # Short, because random digits do not compress.
        return self._hash(run)[:4], self._hash(run, "next")[:4]


class Past:
    def __init__(self):
        self.log, self.states = [], {0: RULES.State()}

    def state_at(self, position):
        return next(self.states[at] for at in range(position, -1, -1) if at in self.states)

    def lines(self, first, last, of=None):
        return (x for x in self.log[first - 1 : last] if of is None or type(x.event) in of)

    def commit(self, position):
        first = self.log[position - 1].first
        return list(itertools.takewhile(lambda x: x.first == first, self.log[first - 1 :]))

    def commands(self, command):
        return [x for x in self.log if x.seq == x.first and x.command == command]

    def roll(self, number):
        return next(x.seq for x in self.lines(1, None, [DiceRolled]) if x.event.roll == number)

    def revealed(self, number):
        return any(number in x.event.rolls for x in self.lines(1, None, [RollsRevealed]))

    def opening(self, position):
        # Not the event's bytes, which would change with a key that it may gain.
        return Opening(position, "00", self.log[position - 1].event.stored_as)


def _refused(refusal):
    return {"class": type(refusal).__name__, "code": refusal.code, "message": refusal.message}


def _told(line):
    return {
        "type": line.event.stored_as,
        "place": [line.seq, line.first, line.member, line.command],
        "audience": line.audience,
        "text": line.event.text(),
        "data": line.event,
        "version": line.event.version,
    }


def _read(told):
    kind, data = RULES.events[told["type"]], told["data"]
    for version in range(told.get("version", 1), kind.version):
        data = kind.upcast(data, version)
    return msgspec.convert(data, kind)


class Replay:
    def __init__(self, name, limits):
        self.name, self.limits = name, Limits(**limits)
        self.state, self.past = RULES.State(), Past()

    def give(self, by, sent, server=False, answers=None):
        """`answers` are the witnesses', to the declaration that the log ends with."""
        actor = HOST if by == "host" else self.state.table.members[by]
        try:
            order = self._server_order(sent) if server else self._order(sent)
        except Refusal as refusal:
            return {"refusal": _refused(refusal)}
        came = {} if server else self._preview(actor, order)
        seeds = Seeds(f"{self.name}/{self.state.seq}")
        answered = answers and Answered(self.state.seq, tuple(answers))
        try:
            decision = decide(self.state, actor, order, seeds, self.past, self.limits, answered)
        except FirstFace as stop:
            return came | {"to_declare": plain(stop.draw)}
        except Refusal as refusal:
            return came | {"refusal": _refused(refusal)}
        change, self.state = Change(self.state, decision.state), decision.state
        self.past.log += decision.lines
        self.past.states[self.state.seq] = self.state
        members = self.state.table.members.values()
        came["events"] = [_told(line) for line in decision.lines]
        came["patches"] = {member.id: change.patch(member) for member in members}
        came["rewinds"] = {member.id: rewinds(self.state, member) for member in members}
        return plain(came)

    def adopt(self, events):
        """Folds a commit that a release recorded."""
        lines = [EventLine(*each["place"], each["audience"], _read(each)) for each in events]
        self.past.log += lines
        self.state = fold(self.state, lines, lines[-1].seq, self.past.state_at, self.past.lines)
        self.past.states[self.state.seq] = self.state

    def view(self, member):
        return plain(view(self.state, self.state.table.members[member]))

    def views(self):
        return {member: self.view(member) for member in self.state.table.members}

    def _order(self, sent):
        return read_submission(plain(sent), self.limits, RULES)

    def _server_order(self, sent):
        command = read_command(sent["type"], sent["args"], RULES, stored=True)
        order = server_submission(sent["id"], command, self.limits, RULES)
        if sent["type"] != "StartSession":
            return order
        # The server spells out every option, and a later release may have more.
        return Submission(
            order.id, command, json.dumps(sent, sort_keys=True, separators=(",", ":"))
        )

    def _preview(self, actor, order):
        try:
            return {"preview": plain(preview(self.state, actor, order, self.past, self.limits))}
        except Refusal as refusal:
            return {"preview_refusal": _refused(refusal)}
