import pytest

from tests.reliability.fault_run import POSTGRES_FAULTS, SQLITE_FAULTS, fault_run
from tests.support.postgres import programs


@pytest.mark.skipif(not programs(), reason="NO initdb: restarting PostgreSQL needs its programs")
def test_two_servers_lose_and_double_nothing_through_every_kind_of_fault(tmp_path):
    counts = fault_run("postgresql", len(POSTGRES_FAULTS), seed=1, folder=tmp_path)
    assert all(counts[each] for each in (*POSTGRES_FAULTS, "acked", "refused", "resent", "resumed"))
    assert counts["witnessed"] > counts["voided"] > 0


def test_a_sqlite_server_that_is_killed_loses_and_doubles_nothing(tmp_path):
    counts = fault_run("sqlite", 4, seed=1, folder=tmp_path)
    assert all(
        counts[each]
        for each in (*SQLITE_FAULTS, "witnessed", "voided", "acked", "resent", "resumed")
    )
