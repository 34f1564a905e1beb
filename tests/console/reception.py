"""A phone’s reception: a relay on loopback between one browser and its server."""

import socket
from contextlib import suppress

from tests.clients.stage import Relay


class Reception(Relay):
    def __init__(self, member):
        self._open, self._lost = set(), False
        super().__init__(member.server.port)
        self.link = f"{self.url}/#session={member.session}&token={member.token}"

    def _carry(self, client):
        if self._lost:
            return client.close()
        self._open.add(client)
        return super()._carry(client)

    def lose(self):
        self._lost = True
        for each in [*self._open]:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def fade(self):
        """Nothing more comes back on the open sockets, and nothing says so."""
        self.muted.update(self.sockets)

    def regain(self):
        self._lost = False
