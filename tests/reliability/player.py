"""A client that plays on through anything: it resumes, and resends until it has a final answer."""

import random
import threading
import time
from collections import Counter

from websockets.exceptions import ConnectionClosed, InvalidMessage

from tests.support.server import Socket, command


class _Closed(Exception):
    pass


class _Resuming(Socket):
    def receive(self):
        frame = super().receive()
        if frame["op"] == "reject" and len(self.frames) == 1 and frame.get("retry"):
            raise _Closed
        return frame


def _dial(member):
    return member.dial(max_queue=4, close_timeout=0, ping_interval=None)


class Player(threading.Thread):
    """`acked` maps ids to positions, and `refused` to codes. A failure is kept in `error`."""

    def __init__(self, member, servers, seed, *, is_gm):
        super().__init__(daemon=True)
        self.member, self._servers, self._is_gm = member, servers, is_gm
        self._random = random.Random(seed)
        self.acked, self.refused, self.hashes, self.counts = {}, {}, {}, Counter()
        self.socket = _Resuming(_dial(member), {"token": member.token})
        self.stopping, self.stalling = threading.Event(), threading.Event()
        self.error, self._stalled, self._moving = None, [], []

    @property
    def answered(self):
        if self.error:
            raise self.error
        return len(self.acked) + len(self.refused)

    def run(self):
        try:
            while not self.stopping.wait(self._random.uniform(0, 0.06)):
                if self._moving:
                    self.socket.connection.close()
                self._settle(self._next_command())
        except BaseException as error:
            self.error = error

    def move_to(self, server):
        self._moving.append(server)

    def _next_command(self):
        named = {"id": f"{self.member.id}-{self.answered}"}
        mine = {"character": self.member.id, "check": "statistic", "statistic": "luck"}
        choices = [
            command("RollDice", expression="2d6!", **named),
            command("RollDice", expression="d20", secret=True, **named),
            command("RollCheck", **mine, **named),
            # Accepted or refused, by whether anyone gets in first.
            command("RollDice", expression="d4", expect=self.socket.seq, **named),
            command("ApplyDamage", target=self.member.id, amount="1d6", **named),
        ]
        if self._is_gm:
            choices += [command("Undo", **named), command("PassTime", minutes=1, **named)]
        return self._random.choice(choices)

    def _settle(self, sent):
        while True:
            try:
                self.socket.send({"op": "command", "command": sent})
                if self.stalling.is_set():
                    self._stall()
                answer = self.socket.answer()
            except (ConnectionClosed, _Closed):
                self.reconnect()
            else:
                assert answer["id"] == sent["id"], answer
                assert answer.get("code") not in ("server_fault", "id_reused"), answer
                if answer["op"] == "ack":
                    assert answer["seq"] <= self.socket.seq, "an ack came before its update"
                    self.acked[sent["id"]] = answer["seq"]
                    return
                if not answer.get("retry"):
                    self.refused[sent["id"]] = answer["code"]
                    return
                time.sleep(0.05)
            self.counts["resent"] += 1

    def _stall(self):
        """Leaves the socket open and unread with a command on its way, like a sleeping phone."""
        self._stalled.append(self.socket.connection)
        self.stalling.clear()
        raise _Closed

    def reconnect(self):
        old = self.socket
        self.hashes |= {event["seq"]: event["hash"] for event in old.events}
        hello = {"token": self.member.token, "after": old.position}
        while self.socket is old:
            wanted = self._moving.pop() if self._moving else self._random.choice(self._servers)
            try:
                self.socket = _Resuming(_dial(self.member.through(wanted)), hello)
            except (ConnectionError, ConnectionClosed, InvalidMessage, _Closed):
                assert self.error is None
                time.sleep(0.05)
        self.counts["resumed"] += 1
        assert self.socket.welcome["resumed"], "the log has lost what this client was sent"
        assert self.socket.state == old.state, old.position

    def catch_up(self, seq):
        while self.socket.seq < seq:
            try:
                self.socket.reach(seq)
            except ConnectionClosed:
                self.reconnect()
        self.hashes |= {event["seq"]: event["hash"] for event in self.socket.events}

    def close(self):
        self.stopping.set()
        self.error = self.error or _Closed()
        for connection in [self.socket.connection, *self._stalled]:
            connection.close()
