"""Clients play while things break, and then the log is held against what they were told.

The seed fixes the faults, their order and their victims. Timing is the machine's.
"""

import random
import time
from collections import Counter
from contextlib import ExitStack
from functools import partial

from tests.reliability.player import Player
from tests.reliability.proxy import Proxy
from tests.reliability.replicas import Replicas
from tests.reliability.witnesses import WITNESS_FAULTS, Witness, counted
from tests.support.server import Server, refusal, rollbook, until

POSTGRES_FAULTS = (
    *("kill", "kill_after_commit", "restart_fast", "restart_immediate"),
    *("cut_before", "cut_after", "cut_late", "stall", "failover", "failover_late"),
    *WITNESS_FAULTS,
)
SQLITE_FAULTS = ("kill", "stall", *WITNESS_FAULTS)


def fault_run(store, faults, seed, folder, report=lambda fault, seconds: None):
    """Returns what happened, in counts. Raises AssertionError if anything was lost or doubled."""
    with ExitStack() as stack:
        run = _Run(stack, store, random.Random(seed), folder)
        kinds = POSTGRES_FAULTS if store == "postgresql" else SQLITE_FAULTS
        plan = [kinds[number % len(kinds)] for number in range(faults)]
        run.random.shuffle(plan)
        at = "Before the first fault"
        try:
            run.await_play()
            for number, fault in enumerate(plan, 1):
                at, started = f"At fault {number}, {fault}", time.monotonic()
                run.inflict(fault)
                run.await_play()
                report(fault, time.monotonic() - started)
        except Exception as error:
            error.add_note(f"{at}, with seed {seed}.\n{run.last_words()}")
            raise
        return Counter(plan) + run.audit()


def _naming_each(proxies):
    hosts = ",".join(f"127.0.0.1:{proxy.port}" for proxy in proxies)
    return f"postgresql://postgres@{hosts}/postgres?sslmode=disable"


class _Run:
    def __init__(self, stack, store, chance, folder):
        self.random, self.folder, self.counts = chance, folder, Counter()
        if store == "postgresql":
            self.replicas = stack.enter_context(Replicas())
            # The first server names both nodes. The second has one address, which moves.
            named = {node: stack.enter_context(Proxy(node.url)) for node in self.replicas.nodes}
            self.moving = stack.enter_context(Proxy(self.replicas.primary.url))
            self.proxies = [named, dict.fromkeys(named, self.moving)]
            urls = [_naming_each(named.values()), self.moving.url]
        else:
            urls = [f"sqlite:///{folder / 'rollbook.db'}"]
        self.servers = [
            stack.enter_context(Server(url, folder, send_seconds=2, witness_seconds=1).launch())
            for url in urls
        ]
        for server in self.servers:
            server.ready()
        self.tables = [self._table(), self._table()]
        self.bystander = self.servers[-1].new_session()
        self.players = [player for table in self.tables for player in table]
        # The first table has witnesses, on each server, and the second has none.
        self.witnesses = [
            stack.enter_context(Witness(p.member, folder)) for p in self.tables[0][1:]
        ]
        for witness in self.witnesses:
            witness.await_return()
        self.starts = {player: player.socket.seq for player in self.players}
        for player in self.players:
            stack.callback(player.close)
            player.start()

    def _table(self):
        gm = self.servers[0].new_session()
        members = [gm, gm.invite("Ana"), gm.invite("Ben")]
        for member in members:
            sheet = {"character": member.id, "name": member.id, "hp": 20, "sdc": 10**6}
            gm.give("CreateCharacter", owner=member.id, **sheet)
        return [
            Player(
                member.through(self.servers[seat % len(self.servers)]),
                self.servers,
                self.random.random(),
                is_gm=member is gm,
            )
            for seat, member in enumerate(members)
        ]

    def await_play(self):
        """Everyone gets further answers: after a fault, play goes on."""
        wanted = {player: player.answered + 3 for player in self.players}
        until(
            lambda: all(player.answered >= count for player, count in wanted.items()),
            "every player to be answered",
        )

    def last_words(self):
        """The end of each server's log, and of what each player was sent."""
        logs = [server.log[-2000:] for server in self.servers]
        frames = [f"{p.answered}: {str(p.socket.frames[-1])[:200]}" for p in self.players]
        return "\n".join([*logs, *frames])

    def inflict(self, fault):
        kind, _, how = fault.partition("_")
        victim = self.random.randrange(len(self.servers))
        server = self.servers[victim]
        if kind == "stall":
            player = self.random.choice(self.players)
            player.stalling.set()
            until(lambda: player.answered and not player.stalling.is_set(), "a stall")
        elif kind == "witness":
            self.counts["witness_was_away"] += not self.random.choice(self.witnesses).suffer(fault)
        elif kind == "restart":
            self.replicas.primary.stop(how)
            self.replicas.primary.start()
        elif kind == "failover":
            self._fail_over(is_late=bool(how))
        elif kind == "cut":
            cut = self._cut(victim, how)
            if how == "late":
                cut.deliver()
        else:
            if how:
                self._cut(victim, "after", server.process.kill)
            server.kill()
            server.start()

    def _fail_over(self, is_late):
        """If the address moves late, it leads for a while to the old primary, now a standby."""
        knock = partial(self.bystander.attempt, "PassTime", minutes=1)
        if is_late:
            until(lambda: knock().is_success, "the session to be in memory")
        self.replicas.fail_over()
        if is_late:
            # The first finds the old connection dead, and the next ones make another.
            assert {refusal(knock()) for _ in range(3)} == {(503, "store_unavailable")}
            assert self.servers[1].http.get("/healthz").status_code == 503
        self.moving.lead_to(self.replicas.primary.url)
        until(lambda: knock().is_success, "the server to follow its address")

    def _cut(self, victim, *how):
        # Players drift off a server that has died, and one with no players appends nothing.
        player, server = self.random.choice(self.players), self.servers[victim]
        player.move_to(server)
        cut = self.proxies[victim][self.replicas.primary].cut_next_append(*how)
        cut.wait()
        return cut

    def audit(self):
        for witness in self.witnesses:
            witness.await_return()
            witness.dismiss()
        for player in self.players:
            player.stopping.set()
        until(lambda: not any(player.is_alive() for player in self.players), "the last answers")
        counts = Counter(self.counts)
        for table in self.tables:
            counts += self._audit_table(table)
        for server in self.servers:
            assert "Traceback" not in server.log, server.log
        return counts

    def _audit_table(self, players):
        gm = players[0].member
        events = gm.events()
        counts = Counter(entries=len(events)) + counted(events)
        for player in players:
            assert player.answered
            start = self.starts[player]
            own = [event for event in events[start:] if event["member"] == player.member.id]
            given = Counter(event["command"] for event in own if event["type"] == "CommandGiven")
            # So none is there twice, and none that was refused is there at all.
            assert given == Counter(player.acked.keys())
            assert {event["command"]: event["seq"] for event in own} == player.acked
            player.catch_up(len(events))
            assert player.hashes == {event["seq"]: event["hash"] for event in events[start:]}
            for server in self.servers:
                assert player.socket.state == player.member.through(server).state()
            counts += player.counts + Counter(acked=len(player.acked), refused=len(player.refused))
        file = self.folder / f"{gm.session}.jsonl"
        file.write_bytes(gm.export())
        checked = rollbook("verify", file, "--key", players[0].socket.welcome["key"])
        assert checked.returncode == 0, checked.stdout + checked.stderr
        return counts
