"""Commands a second at full load, for Rollbook and its peers side by side."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from statistics import median

from bench import report
from bench.contenders import STORES, TITLES
from bench.lab import Lab
from bench.rounds import Round, in_turn, median_rate, median_ratio, play

# How many times each peer's rate Rollbook on PostgreSQL should reach.
REACH = {"boardgame-postgres": 8, "boardgame-memory": 1, "colyseus": 1.4}


def run(lab: Lab) -> None:
    plan = lab.plan
    with ExitStack() as stack:
        servers = {name: stack.enter_context(lab.contender(name)) for name in plan.contenders}

        def one_round(name: str, seconds: float, what: str = "round") -> Round:
            played = play(lab, servers[name], servers[name].lay(plan.tables), seconds)
            report.note(f"{TITLES[name]}, {what}: {played.rate:,.0f} commands/s")
            return played

        for name in servers if plan.warm_up else ():
            one_round(name, plan.warm_up, "warm-up")
        rounds = in_turn(plan.rounds, {n: partial(one_round, n, plan.seconds) for n in servers})
    lab.full_load |= {name: median_rate(each) for name, each in rounds.items()}
    report.table(
        "Throughput",
        f"{plan.tables} tables of 5 sockets, fresh for each round. After {plan.warm_up:g} s of "
        f"warm-up, the median of {plan.rounds} rounds of {plan.seconds:g} s, taken in turn.",
        ["Server", "Commands/s", "Range", "Rollbook on PostgreSQL against it", "Reach", "Met"],
        [
            [TITLES[name], f"{median_rate(each):,.0f}", _range(each), *_verdict(rounds, name)]
            for name, each in rounds.items()
        ],
    )
    report.table(
        "CPU",
        "In the same rounds. A generator near 100% of a core has held its server back.",
        ["Server", "Server, µs a command", "PostgreSQL, µs", "Generator, µs", "Generator's load"],
        [_cpu_row(name, each) for name, each in rounds.items()],
    )


def _range(rounds: Sequence[Round]) -> str:
    rates = [each.rate for each in rounds]
    return f"{min(rates):,.0f} to {max(rates):,.0f}"


def _verdict(rounds: Mapping[str, Sequence[Round]], name: str) -> list[str]:
    if name in STORES or "postgres" not in rounds:
        return ["", "", ""]
    ratio = median_ratio(rounds["postgres"], rounds[name])
    return report.at_least(ratio, REACH[name]) if name in REACH else [f"{ratio:.2f}×", "none", ""]


def _cpu_row(name: str, rounds: Sequence[Round]) -> list[str]:
    def micros(of: str) -> str:
        return f"{median(each.cpu_a_command(of) for each in rounds):,.0f}"

    load = median(each.cpu["generator"] / each.seconds for each in rounds)
    database = micros("postgres") if name.endswith(("postgres", "release")) else ""
    return [TITLES[name], micros("server"), database, micros("generator"), f"{load:.0%}"]
