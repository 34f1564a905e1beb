"""A member sees the other tokens of their seat, and ends them."""

import pytest

from tests.reliability.probes import closing
from tests.support.server import Member, ok, refusal


def twin(gm, member, keep=True):
    made = gm.request("POST", f"/members/{member.id}/token", json={"keep": keep})
    return Member(gm.server, gm.session, **ok(made, 201))


def tokens(member):
    return [(each["member"], each["current"]) for each in member.get("/tokens")["tokens"]]


def end_others(member):
    assert member.request("DELETE", "/tokens/others").status_code == 204


@pytest.mark.parametrize("seat", [0, 1, 3], ids=["gm", "player", "spectator"])
def test_ending_a_seats_other_tokens_shuts_out_older_and_newer_ones_alike(server, seat):
    table = server.new_table()
    gm, older, ben = table[0], table[seat], table[2]
    mine, newer = twin(gm, older), twin(gm, older)
    assert [current for _, current in tokens(mine)] == [False, True, False]
    with mine.socket() as kept, older.socket() as first, newer.socket() as second:
        end_others(mine)
        assert (closing(first.connection).code, closing(second.connection).code) == (4401, 4401)
        assert kept.reach(mine.seq).events[-1]["type"] == "TokensEnded"
    for each in (older, newer):
        assert refusal(each.request("GET", "/tokens")) == (401, "bad_token")
    assert tokens(mine) == tokens(ben) == [(gm.id, True)]


def test_a_token_that_is_issued_later_works_and_a_renewal_ends_the_one_that_was_kept(sqlite_server):
    gm, ana, *_ = sqlite_server.new_table()
    twin(gm, ana)
    end_others(ana)
    later = twin(gm, ana)
    assert tokens(later) == [(gm.id, False), (gm.id, True)]
    fresh = twin(gm, ana, keep=False)
    assert refusal(ana.request("DELETE", "/tokens/others")) == (401, "bad_token")
    assert tokens(fresh) == [(gm.id, True)]


def test_no_undo_brings_an_ended_token_back(sqlite_server):
    gm, ana, *_ = sqlite_server.new_table()
    other, start = twin(gm, ana), gm.seq
    gm.give("RollDice", expression="d6")
    end_others(ana)
    gm.give("Undo", to=start)
    assert refusal(other.request("GET", ""))[0] == 401


def test_with_no_other_token_nothing_is_logged(sqlite_server):
    gm, ana, *_ = sqlite_server.new_table()
    start = gm.seq
    end_others(ana)
    assert gm.seq == start
