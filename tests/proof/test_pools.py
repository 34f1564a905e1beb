"""Fate dice, counted successes and secret targets, in the record and before both verifiers."""

from io import BytesIO

import pytest

from rollbook_server.ledger.export import Unsound
from rollbook_server.verify import verify_export
from tests.proof.forger import Forger, real_key
from tests.proof.second_verifier import agree_on_export, agree_on_receipt
from tests.support.server import ok
from tests.support.witnesses import NodeWitness, PythonWitness

ROLLS = {"fate": 1, "count": 2, "d3": 3}


@pytest.fixture(scope="module")
def table(sqlite_server, second):
    gm, ana, ben, wim = members = sqlite_server.new_table()
    gm.give("RollDice", id="leap", expression="4dF", dice=["+", "-", 0, 1])
    gm.give("RollDice", id="hunt", expression="4d10>=8", dice=[9, 8, 7, 1])
    gm.give("RollDice", expression="d3", dice=[3])
    gm.give("RollDice", expression="d20", secret_target=7654321)
    with PythonWitness(wim) as first, NodeWitness(ben) as other:
        for line in ("4dFkh3 + 1", "roll 8d10 >= 8 to hunt", "/r 6d6!<=2", "d10>=8"):
            read = ok(ana.request("POST", "/parse", json={"text": line}))["command"]
            ana.give(read["type"], **read["args"])
        assert first.amiss == other.amiss == []
    return members


def test_both_verifiers_accept_pools(table, second):
    gm, ana, *_ = table
    for member in (gm, ana):
        agree_on_export(second, member.export())
    told = []
    for roll in range(1, 9):
        receipt = ana.request("GET", f"/rolls/{roll}/receipt").content
        agree_on_receipt(second, receipt)
        told += second.accepted(receipt)["lines"]
    assert any(line.endswith("[+, −, 0, +] makes 1.") for line in told)
    assert any(line.endswith("[9, 8, 7, 1] makes 2 successes.") for line in told)


@pytest.mark.parametrize(
    ("name", "pool", "roll", "says"),
    [
        ("count", {}, {"total": 3}, "its working makes 2"),
        ("count", {"at_least": 7}, {}, "its working makes 3"),
        ("count", {"at_most": 7}, {}, "in two ways"),
        ("fate", {}, {"total": 9}, "its working makes 1"),
        ("fate", {}, {"sides": [3, 3, 3, 6]}, "three sides"),
    ],
)
def test_both_verifiers_catch_a_forged_pool(table, second, name, pool, roll, says):
    forger = Forger(table[0].export(), real_key(table[0].server), ROLLS)
    second.accepted(forger.export("m1"))
    data = forger.data(forger.roll(name))
    data.update(roll)
    data["working"][0].update(pool)
    with pytest.raises(Unsound, match=says):
        verify_export(BytesIO(forger.export("m1")))
    assert says in second.refusal(forger.export("m1"))


def test_fate_dice_are_found_and_tested_apart_from_a_d3(table):
    gm = table[0]
    found = {
        die: [each["roll"] for each in gm.get("/rolls", die=die)["rolls"]] for die in ("dF", "3")
    }
    assert found == {"dF": [1, 5], "3": [3]}
    tested = {
        each["fate"]: {it["low"]: it["count"] for it in each["bins"]}
        for each in gm.get("/fairness")["entered"]
        if each["sides"] == 3
    }
    assert tested == {True: {-1: 1, 0: 1, 1: 2}, False: {1: 0, 2: 0, 3: 1}}


def test_the_record_has_a_secret_target_only_for_those_who_may_know_it(table):
    gm, ana, *_ = table
    assert gm.get("/rolls/4")["record"]["checks"][0]["target"]["base"] == 7654321
    seen = ana.get("/rolls/4")["record"]
    assert (len(seen["faces"]), seen["checks"], seen["outcome"]) == (1, [], None)
    for path in ("/rolls/4", "/rolls/4/receipt", "/story", "/events", "/export"):
        answer = ana.request("GET", path)
        assert (answer.status_code, "7654321" in answer.text) == (200, False)
