"""A table at every limit: a long log, all the members, characters and units, and a socket each."""

import json
import os
import selectors
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from bench.contenders import Rollbook
from bench.generator import Failed
from bench.tables import SEATS
from rollbook_domain.kernel.model.limits import Limits
from tests.support.server import Member

LIMITS = Limits()


def in_background(job: Callable[[], None]) -> threading.Thread:
    """At a low priority: the crowd's own work is not the server's, but shares its cores."""

    def humbly() -> None:
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)
        job()

    thread = threading.Thread(target=humbly, daemon=True)
    thread.start()
    return thread


def dial(member: Any, first: str) -> tuple[socket.socket, ClientProtocol]:
    """A bare socket that has sent one frame. The JSON that comes back is never parsed."""
    url = f"ws://127.0.0.1:{member.server.port}/v1/sessions/{member.session}/ws"
    protocol = ClientProtocol(parse_uri(url), max_size=None)
    connection = socket.create_connection(("127.0.0.1", member.server.port), timeout=60)
    protocol.send_request(protocol.connect())
    connection.sendall(b"".join(protocol.data_to_send()))
    protocol.receive_data(connection.recv(4096))
    protocol.send_text(first.encode())
    connection.sendall(b"".join(protocol.data_to_send()))
    return connection, protocol


class Crowd:
    def __init__(self, server: Rollbook, events: int) -> None:
        (table,) = server.shelf.tables(1, characters=LIMITS.characters, events=events)
        self.server, self.gm, self.end = server, server.gm(table), table.state.seq
        seated = [
            Member(server.server, table.session, f"m{number}", token)
            for number, token in enumerate(table.tokens[1:], 2)
        ]
        sides = ("red", "blue")
        invited = [
            self.gm.invite("Guest", side=sides[n % 2]) for n in range(LIMITS.members - SEATS)
        ]
        self.players = seated + invited
        self.gm.give("SetUpBattle", sides=sides)
        self.gm.give("DefinePower", power="hex", name="Hex", target_number=4, range_cm=30)
        for x, side in enumerate(sides):
            army = {"unit": side, "side": side, "name": "Psyker", "powers": ["hex"]}
            self.gm.give("DeployUnit", **army, x=25 * x, y=0, copies=LIMITS.units // 2)
        self.gm.give("DealWarpCards", initiative="red")
        self._sockets = selectors.DefaultSelector()
        self._reader: threading.Thread | None = None
        self._open = False

    def sit_down(self) -> None:
        while self.server.gauge("sockets"):
            time.sleep(0.1)
        self._open = True
        self._reader = in_background(self._read)
        for member in [self.gm, *self.players]:
            hello = json.dumps({"op": "hello", "token": member.token})
            connection, protocol = dial(member, hello)
            if not connection.recv(1, socket.MSG_PEEK):
                raise Failed("A socket was not welcomed.")
            self._sockets.register(connection, selectors.EVENT_READ, (connection, protocol))

    def leave(self) -> None:
        lost = LIMITS.members - self.server.gauge("sockets")
        self._open = False
        assert self._reader
        self._reader.join()
        for key in list(self._sockets.get_map().values()):
            self._sockets.unregister(key.fileobj)
            key.data[0].close()
        if lost > 0:
            raise Failed(f"{lost:g} of the crowd's sockets were dropped.")

    def _read(self) -> None:
        while self._open:
            for key, _ in self._sockets.select(0.05):
                connection, protocol = key.data
                with suppress(OSError):
                    protocol.receive_data(connection.recv(2**18))
                    protocol.events_received()
                    if pongs := b"".join(protocol.data_to_send()):
                        connection.sendall(pongs)
