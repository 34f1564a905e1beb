import resource

import pytest

from tests.reliability.probes import CPU_SECONDS_CAP, MEMORY_CAP
from tests.reliability.proxy import Proxy
from tests.support.postgres import new_database
from tests.support.seeded import seeded_server
from tests.support.server import Server


@pytest.fixture(scope="session")
def pair(postgres, tmp_path_factory):
    """Two servers, started together on an empty database. The first reaches it through
    `proxy` and polls often. The second hardly polls, so it hears by notification or not at all."""
    folder = tmp_path_factory.mktemp("pair")
    with (
        new_database(postgres) as url,
        Proxy(url) as proxy,
        Server(proxy.url, folder, poll_seconds=0.1, idle_seconds=0.5).launch() as first,
        Server(url, folder, poll_seconds=3600).launch() as second,
    ):
        first.proxy = proxy
        yield first.ready(), second.ready()
        assert "Traceback" not in first.log + second.log, first.log + second.log


def _cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_CAP, CPU_SECONDS_CAP))


def _on_sqlite(folder, **settings):
    return Server(f"sqlite:///{folder / 'rollbook.db'}", folder, **settings)


@pytest.fixture(scope="session")
def strict(tmp_path_factory):
    """Capped too, with the default rate limit, and with limits lowered where the default would
    take long to reach."""
    lowered = {"hello_seconds": 1, "send_seconds": 1, "max_import_bytes": 100_000}
    # So that it is time, and not size, which drops a slow reader here.
    raised = {"max_waiting_bytes": 2**30}
    server = _on_sqlite(tmp_path_factory.mktemp("strict"), rate_limit="", **lowered, **raised)
    with server.launch(preexec_fn=_cap):
        yield server.ready()
        assert "Traceback" not in server.log, server.log


@pytest.fixture(scope="session")
def _capped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("capped")
    with _on_sqlite(folder).launch(preexec_fn=_cap) as server:
        yield server.ready()


@pytest.fixture
def capped_and_seeded(request, tmp_path):
    """For a fuzzer whose course hangs on the dice."""
    with seeded_server(tmp_path, request.node.name, preexec_fn=_cap) as server:
        yield server
        assert server.http.get("/healthz").status_code == 200


@pytest.fixture
def capped(_capped):
    """A server with the default limits, but for the rate, under a cap on memory and CPU time.
    Whatever a test does, it must live on and log no fault."""
    logged = len(_capped.log)
    yield _capped
    assert _capped.http.get("/healthz").status_code == 200
    assert "Traceback" not in _capped.log[logged:], _capped.log[logged:]
