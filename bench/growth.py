"""Rollbook against itself: whether a long log or a large party slows it."""

from functools import partial

from bench import report
from bench.contenders import TITLES, Laid
from bench.lab import Lab
from bench.rounds import Round, in_turn, median_rate, median_ratio, play

REACH = 1.2
# A long log takes seconds to copy, so that comparison has few tables, on both of its sides.
LONG_TABLES = 5


def run(lab: Lab) -> None:
    if not lab.plan.stores:
        return
    plan, store = lab.plan, lab.plan.stores[0]
    # Many short rounds, so that a table which starts at event 100 stays near it.
    rounds, seconds, few = 2 * plan.rounds, plan.seconds / 8, min(LONG_TABLES, plan.tables)
    with lab.rollbook(store) as server:
        long = server.lay(few, events=plan.long_log)

        def fresh(count: int, **kind: int) -> Round:
            return play(lab, server, server.lay(count, **kind), seconds)

        def carried_on(tables: list[Laid]) -> Round:
            played = play(lab, server, tables, seconds)
            tables[:] = [server.as_it_stands(each) for each in tables]
            return played

        play(lab, server, server.lay(plan.tables), plan.seconds / 2)
        by_length = in_turn(
            rounds, {"small": partial(fresh, few, events=100), "large": partial(carried_on, long)}
        )
        by_party = in_turn(
            rounds,
            {
                "small": partial(fresh, plan.tables, characters=10),
                "large": partial(fresh, plan.tables, characters=100),
            },
        )
    rows = []
    for what, tables, found in [
        (f"From event {plan.events:,}, against from event 100", few, by_length),
        ("100 characters, against 10", plan.tables, by_party),
    ]:
        small, large = found["small"], found["large"]
        figures = [f"{tables}", f"{median_rate(small):,.0f}", f"{median_rate(large):,.0f}"]
        rows.append([what, *figures, *report.within(median_ratio(small, large), REACH)])
    report.table(
        "Growth",
        f"{TITLES[store]}: the median of {rounds} rounds of {seconds:g} s, taken in turn.",
        ["Case", "Tables", "Small, commands/s", "Large, commands/s", "Slowdown", "Reach", "Met"],
        rows,
    )
