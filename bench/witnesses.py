"""What witnesses add to a roll."""

import json
import subprocess
from collections.abc import Sequence
from functools import partial
from statistics import median

from bench import install, report
from bench.contenders import TITLES
from bench.generator import Failed
from bench.lab import Lab
from bench.rounds import Round, in_turn, median_rate, median_ratio, play
from bench.tables import Table

_COUNTS, _TABLES = (0, 1, 3), 10


def run(lab: Lab) -> None:
    plan, rows = lab.plan, []
    for store in plan.stores:
        with lab.rollbook(store) as server:
            roll = partial(_play, server.server.url, plan.seconds / 2)
            tables = lab.shelf(store).tables(len(_COUNTS))
            jobs = {n: partial(roll, table, n) for n, table in zip(_COUNTS, tables, strict=True)}
            rounds = in_turn(plan.rounds, jobs)
        alone = median(map(median, rounds[0]))
        for count, played in rounds.items():
            middle = median(map(median, played))
            against = report.within(middle / alone, 3) if count == 3 else ["", "", ""]
            rows.append([TITLES[store], str(count), f"{middle:.1f}", *against])
    report.table(
        "Witnesses",
        "One table of five JavaScript clients. From the GM's sending of a roll until all five have "
        "it, with a pause after each roll.",
        ["Server", "Witnesses", "p50, ms", "Against none", "Aim", "Met"],
        rows,
    )
    if plan.stores:
        _unwitnessed(lab, plan.stores[0])


def _unwitnessed(lab: Lab, store: str) -> None:
    """Many short rounds, since the difference is far smaller than a machine's moods."""
    plan, rounds = lab.plan, 8 * lab.plan.rounds
    with lab.rollbook(store) as server:
        tables = {option: server.lay(_TABLES) for option in ("off", "when_present")}

        def one_round(option: str) -> Round:
            played = play(lab, server, tables[option], plan.seconds / 8)
            tables[option] = [server.as_it_stands(each) for each in tables[option]]
            return played

        for option, laid in tables.items():
            for table in [each.table for each in laid if each.table]:
                server.gm(table).give("SetOptions", witnesses=option)
            tables[option] = [server.as_it_stands(each) for each in laid]
        off, ready = in_turn(rounds, {each: partial(one_round, each) for each in tables}).values()
    rates = [f"{median_rate(each):,.0f}" for each in (off, ready)]
    report.table(
        "Tables with no witness",
        f"{TITLES[store]}, {_TABLES} tables at full load: the median of {rounds} pairs of rounds.",
        ["`off`, commands/s", "`when_present`, commands/s", "Slowdown", "Aim", "Met"],
        [[*rates, *report.within(median_ratio(off, ready), 1.03)]],
    )


def _play(url: str, seconds: float, table: Table, witnesses: int) -> Sequence[float]:
    seats = {"url": url, "session": table.session, "tokens": table.tokens}
    asked = json.dumps(seats | {"witnesses": witnesses, "seconds": seconds})
    ran = subprocess.run(
        ["node", install.JS / "witnesses.js", asked], capture_output=True, text=True, timeout=120
    )
    if ran.returncode:
        raise Failed(f"The witnessed table failed:\n{ran.stderr}")
    return list(map(float, ran.stdout.split()))
