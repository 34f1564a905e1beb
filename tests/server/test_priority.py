"""Work in threads gives way to light commands."""

import asyncio
import itertools
from functools import partial
from types import SimpleNamespace

import pytest

from rollbook_domain.kernel.deciding.envelope import read_order
from rollbook_server import priority
from rollbook_server.arrays import MANY_ITEMS, json_array
from rollbook_server.cli.common import opened
from rollbook_server.live.seats import enter
from rollbook_server.live.updates import view_json
from rollbook_server.projections.packing import packed
from rollbook_server.settings import Settings
from tests.support.server import WAIT, command

# Each is long work of one kind, given a member's seat.
JOBS = {
    "reading entries": lambda seat: seat.log.commit_records(1),
    "packing a snapshot": lambda seat: packed(seat.state),
    "encoding a view": lambda seat: view_json(seat.state, seat.member),
    "encoding an array": lambda _: json_array(range(2 * MANY_ITEMS)),
}


@pytest.fixture
def services(tmp_path, monkeypatch):
    """Every job seems to have worked for hours, so it waits for as long as a test needs."""
    monkeypatch.setattr(priority, "_LONGEST_WAIT", WAIT)
    clock = SimpleNamespace(monotonic=partial(next, itertools.count(0, 3600)))
    monkeypatch.setattr(priority, "time", clock)
    with opened(Settings(data_dir=tmp_path, database_url=f"sqlite:///{tmp_path}/log.db")) as made:
        yield made


async def seat_at_a_new_table(services):
    founded = services.creator.create("Test", "GM")
    return await enter(services.sessions, founded.session, founded.token)


async def ends_before_the_command(services, job, sent, patience):
    """Whether one table's job ends while another's command is kept from being stored."""
    reader, giver = await seat_at_a_new_table(services), await seat_at_a_new_table(services)
    order = read_order(sent, services.limits, services.rules)
    with services.database.writing():
        giving = asyncio.create_task(services.give(giver.session, giver.ticket, order))
        await asyncio.sleep(0)
        reading = asyncio.create_task(reader.in_thread(job, reader))
        ended, _ = await asyncio.wait([reading], timeout=patience)
    await asyncio.wait_for(asyncio.gather(giving, reading), WAIT / 2)
    await services.close()
    return bool(ended)


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_a_job_sleeps_until_another_tables_light_command_is_done(services, job):
    light = command("AddBookmark", name="Here")
    assert not asyncio.run(ends_before_the_command(services, job, light, 0.2))


def test_a_job_does_not_wait_for_a_heavy_command(services):
    long = command("OpenDispute", seq=1, reason="Why? " * 700)
    assert asyncio.run(ends_before_the_command(services, JOBS["reading entries"], long, WAIT / 2))


class Clock:
    """Stands for the time, and for a command that never ends."""

    now = slept = 0.0

    def monotonic(self):
        return self.now

    def clear(self):
        pass

    def wait(self, seconds):
        self.now += seconds
        self.slept += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(priority, "time", clock)
    monkeypatch.setattr(priority, "threading", SimpleNamespace(Event=lambda: clock))
    return clock


@pytest.fixture
def busy(clock):
    """The priority of a server that is never without a command."""
    busy = priority.Priority()
    busy.__enter__()
    return busy


def work(clock, busy, stretches):
    for seconds in stretches:
        clock.now += seconds
        busy.give_way()


@pytest.mark.parametrize(
    ("stretches", "slept"),
    [([0.0002] * 4, 0), ([0.002] * 500, 1), ([0.0004] * 3_000, 1.2), ([5, 5], 0.04)],
)
def test_a_job_sleeps_no_longer_than_it_has_worked(clock, busy, stretches, slept):
    busy.in_background(partial(work, clock, busy, stretches))
    assert clock.slept == pytest.approx(slept)


def test_work_outside_a_job_never_sleeps(clock, busy):
    work(clock, busy, [0.002] * 500)
    busy.in_background(lambda: None)
    work(clock, busy, [0.002] * 500)
    assert clock.slept == 0
