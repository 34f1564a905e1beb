"""Gives commands to the domain and notes all that comes of them. But for witnesses, which 0.1.0
lacked, it goes by that release's import paths."""

import hashlib
import itertools
import json

import msgspec
from rollbook_domain.catalog import EVENTS
from rollbook_domain.dice.proof import RollsRevealed
from rollbook_domain.dice.roll import DiceRolled
from rollbook_domain.envelope import Order, read_command, read_order, server_order
from rollbook_domain.errors import Refusal
from rollbook_domain.events import Line
from rollbook_domain.history.fold import fold
from rollbook_domain.limits import Limits
from rollbook_domain.past import Opening
from rollbook_domain.preview import preview
from rollbook_domain.referee import decide
from rollbook_domain.state import State
from rollbook_domain.table.members import HOST
from rollbook_domain.views import Change, rewinds, view

from rollbook_domain.kernel.dice.declaring import FirstFace
from rollbook_domain.kernel.table.witnessing import Answered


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
        self.log, self.states = [], {0: State()}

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
    }


class Replay:
    def __init__(self, name, limits):
        self.name, self.limits = name, Limits(**limits)
        self.state, self.past = State(), Past()

    def again(self, step):
        return self.give(step["by"], step["sent"], step["server"], step.get("answers"))

    def give(self, by, sent, server=False, answers=None):
        """`answers` are the witnesses', to the declaration that the log ends with."""
        actor = HOST if by == "host" else self.state.table.members[by]
        try:
            order = self._server_order(sent) if server else read_order(plain(sent), self.limits)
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

    def adopt(self, before, events):
        """Goes on from what the release stored after `before`, whatever came of it today."""
        lines = [
            Line(
                *each["place"],
                each["audience"],
                msgspec.convert(each["data"], EVENTS[each["type"]]),
            )
            for each in events
        ]
        self.past.states.pop(self.state.seq)
        self.past.log[before.seq :] = lines
        self.past.states[before.seq] = before
        self.state = fold(before, lines, len(self.past.log), self.past.state_at, self.past.lines)
        self.past.states[self.state.seq] = self.state

    def view(self, member):
        return plain(view(self.state, self.state.table.members[member]))

    def views(self):
        return {member: self.view(member) for member in self.state.table.members}

    def _server_order(self, sent):
        command = read_command(sent["type"], sent["args"], stored=True)
        order = server_order(sent["id"], command, self.limits)
        if sent["type"] != "StartSession":
            return order
        # The server spells out every option, and a later release may have more.
        return Order(order.id, command, json.dumps(sent, sort_keys=True, separators=(",", ":")))

    def _preview(self, actor, order):
        try:
            return {"preview": plain(preview(self.state, actor, order, self.past, self.limits))}
        except Refusal as refusal:
            return {"preview_refusal": _refused(refusal)}
