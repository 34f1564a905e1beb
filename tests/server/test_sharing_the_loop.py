"""The parts that keep one table's work from holding up another's."""

import asyncio
import threading

import msgspec
import pytest

from rollbook_domain.kernel.views import view
from rollbook_domain.testing import Table
from rollbook_server.api.spacing import Spaced
from rollbook_server.live.convoys import Convoys
from rollbook_server.live.updates import encode, view_json
from rollbook_server.live.workers import Lane


async def until_started(started):
    assert await asyncio.to_thread(started.wait, 30)


def test_a_read_whose_caller_has_gone_keeps_its_turn_until_it_ends():
    async def scene():
        lane, started, may_end, order = Lane(), threading.Event(), threading.Event(), []

        def long_read():
            started.set()
            may_end.wait(30)
            order.append("abandoned")

        abandoned = asyncio.create_task(lane.read(long_read))
        await until_started(started)
        abandoned.cancel()
        following = asyncio.create_task(lane.read(lambda: order.append("next")))
        await asyncio.wait([following], timeout=0.05)
        may_end.set()
        await following
        return order

    assert asyncio.run(scene()) == ["abandoned", "next"]


def test_a_command_goes_before_its_tables_waiting_reads_and_no_other_table_waits():
    async def scene():
        lane, started, may_end, order = Lane(), threading.Event(), threading.Event(), []
        jobs = [asyncio.create_task(lane.read(lambda: (started.set(), may_end.wait(30))))]
        await until_started(started)
        jobs.append(asyncio.create_task(lane.read(lambda: order.append("read"))))
        jobs.append(asyncio.create_task(lane.decide(lambda: order.append("command"))))
        await Lane().read(lambda: order.append("another table"))
        may_end.set()
        await asyncio.gather(*jobs)
        return order

    assert asyncio.run(scene()) == ["another table", "command", "read"]


def test_a_convoy_keeps_step_whoever_fails_or_has_gone():
    taken, timed = [], []

    def travel(name):
        for step in range(3):
            taken.append(f"{name}{step}")
            yield
            if name == "f":
                raise LookupError
        return name

    async def scene():
        convoys = Convoys()
        first, gone, failing, last = [convoys.join(travel(name), timed.append) for name in "agfz"]
        gone.cancel()
        with pytest.raises(LookupError):
            await failing
        return await first, await last

    assert asyncio.run(scene()) == ("a", "z")
    assert (taken, len(timed)) == (["a0", "f0", "z0", "a1", "z1", "a2", "z2"], 3)


def test_another_tables_request_does_not_wait_behind_a_burst():
    async def scene():
        order = []

        async def app(scope, *_):
            order.append(scope["path"].split("/")[3])

        spaced = Spaced(app, lambda _: False)
        paths = [f"/v1/sessions/{name}/state" for name in ["busy"] * 5 + ["quiet"]]
        await asyncio.gather(*[spaced({"path": path}, None, None) for path in paths])
        return order

    assert asyncio.run(scene()) == ["busy", "quiet", *["busy"] * 4]


def test_a_large_view_is_the_same_when_it_is_encoded_in_pieces():
    table = Table().given(("CreateCharacter", {"character": "rat", "name": "Rat", "copies": 150}))
    state, member = table.state, table.state.table.members["m1"]
    assert len(msgspec.json.decode(encode(view(state, member)))["characters"]) == 150
    assert encode(view_json(state, member)) == encode(view(state, member))
