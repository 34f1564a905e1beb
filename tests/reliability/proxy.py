"""A loopback relay between one server and its PostgreSQL, which can fail at a chosen moment."""

import socket
import threading
import time
from contextlib import suppress

from sqlalchemy import make_url

from tests.support.server import WAIT

# A key of the JSON that only an append sends, and the message that ends PostgreSQL's answer.
_APPEND = b'"old_hash"'
_READY = b"Z\x00\x00\x00\x05I"
_SYNC = b"S\x00\x00\x00\x04"


class Cut:
    """`before`: the append never arrives. `after`: it commits, and the answer is lost.
    `late`: the server is cut off first, and the append arrives only on `deliver`."""

    def __init__(self, when, then):
        self.when, self.then = when, then
        self.made, self.released, self.answered = (threading.Event() for _ in range(3))

    def wait(self):
        assert self.made.wait(WAIT), "no append came by"

    def deliver(self):
        self.released.set()
        assert self.answered.wait(WAIT), "the late append got no answer"


class Proxy:
    def __init__(self, database_url):
        url = make_url(database_url)
        self.lead_to(database_url)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        through = url.set(host="127.0.0.1", port=self.port)
        self.url = through.update_query_dict({"sslmode": "disable"}).render_as_string(False)
        self._cuts, self._open, self._delay = [], set(), 0
        self._refusing = self._freezing = False
        self._flowing, self.holds_an_append = threading.Event(), threading.Event()
        self._flowing.set()

    def __enter__(self):
        _in_thread(self._accept)
        return self

    def __exit__(self, *_):
        self.refuse()
        self._flowing.set()
        _hang_up(self._listener)
        self._listener.close()

    def lead_to(self, database_url):
        """As a change in DNS: connections that are open stay where they are."""
        url = make_url(database_url)
        self._database = (url.host, url.port or 5432)

    def cut_next_append(self, when, then=lambda: None):
        self._cuts.append(cut := Cut(when, then))
        return cut

    def refuse(self):
        """As a database that has stopped."""
        self._refusing = True
        _hang_up(*self._open)

    def freeze(self):
        """As a database that hangs: its connections stay open, and nothing comes back."""
        self._flowing.clear()

    def freeze_at_next_append(self):
        """The reads that a command makes first still go through."""
        self._freezing = True

    def delay_appends(self, seconds):
        """As a server that is further from the database than another."""
        self._delay = seconds

    def mend(self):
        self._refusing = self._freezing = False
        self._delay = 0
        self._flowing.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                _in_thread(self._relay, self._listener.accept()[0])

    def _relay(self, server):
        with server, suppress(OSError), socket.create_connection(self._database) as database:
            self._open.add(server)
            for end in (server, database):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if not self._refusing:
                doomed = []
                questions = _in_thread(self._questions, server, database, doomed)
                self._answers(server, database, doomed)
                questions.join()
        self._open.discard(server)

    def _questions(self, server, database, doomed):
        with suppress(OSError):
            while data := server.recv(2**16):
                if _APPEND in data and self._freezing:
                    self.freeze()
                    self.holds_an_append.set()
                self._flowing.wait()
                if _APPEND in data:
                    time.sleep(self._delay)
                if _APPEND in data and self._cuts:
                    data = _whole(data, server)
                    doomed.append(cut := self._cuts.pop(0))
                    if cut.when != "after":
                        _make(cut, server)
                    if cut.when == "before":
                        break
                    if cut.when == "late":
                        cut.released.wait(WAIT)
                        database.sendall(data)
                        cut.answered.wait(WAIT)
                        break
                database.sendall(data)
        _hang_up(server, database)

    def _answers(self, server, database, doomed):
        with suppress(OSError):
            while data := database.recv(2**16):
                if not doomed:
                    server.sendall(data)
                elif data.endswith(_READY):
                    break
        for cut in doomed:
            cut.answered.set()
            if cut.when == "after":
                _make(cut, server)
        _hang_up(server, database)


def _whole(append, server):
    """libpq sends a long append in pieces, and PostgreSQL answers none but the last."""
    while not append.endswith(_SYNC) and (more := server.recv(2**16)):
        append += more
    return append


def _make(cut, server):
    cut.then()
    _hang_up(server)
    cut.made.set()


def _hang_up(*ends):
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)


def _in_thread(work, *arguments):
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread
