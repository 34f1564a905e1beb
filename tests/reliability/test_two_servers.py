import threading
from functools import partial

import psycopg
import pytest

from tests.reliability.probes import at_once, closing, given, metric
from tests.support.postgres import new_database
from tests.support.server import Member, Server, ok, refusal, rollbook, until
from tests.support.witnesses import Puppet, PythonWitness


def hero(gm, **sheet):
    gm.give("CreateCharacter", character="hero", name="Hero", **{"hp": 20, "sdc": 10} | sheet)


def battle(gm):
    gm.give("SetUpBattle", sides=["red", "blue"])
    gm.give("DefinePower", power="blast", name="Blast", target_number=4, range_cm=30)
    for side, x in [("red", 0), ("blue", 10)]:
        gm.give("DeployUnit", unit=side, side=side, name=side, x=x, y=0, powers=["blast"])


def test_members_spread_over_both_servers_play_one_game(pair):
    gm, ana, ben, wim = pair[0].new_table()
    hero(gm, sdc=500)
    members = [gm, ana.through(pair[1]), ben, wim.through(pair[1])]
    sockets = [member.socket() for member in members]

    def play(socket, type, **args):
        return [socket.give(type, **args) for _ in range(25)]

    answers = at_once(
        partial(play, sockets[0], "ApplyDamage", target="hero", amount=2),
        partial(play, sockets[1], "RollDice", expression="d20"),
        partial(play, sockets[2], "RollDice", expression="d20", secret=True),
    )
    acks = [answer for each in answers for answer in each]
    assert {ack["op"] for ack in acks} == {"ack"}
    assert given(gm)[-75:] == [ack["id"] for ack in sorted(acks, key=lambda ack: ack["seq"])]
    for socket, member in zip(sockets, members, strict=True):
        with socket:
            assert socket.reach(gm.seq).state == member.state()
            assert socket.state["characters"]["hero"]["sdc"] == 450


def test_a_slow_server_gets_its_turn_at_a_table_that_a_fast_one_keeps_busy(pair):
    gm, ana, *_ = pair[0].new_table()
    lost_before = metric(pair[0], "conflicts_total")
    busy, done = threading.Event(), threading.Event()

    def keep_rolling():
        with gm.through(pair[1]).socket() as socket:
            while not done.is_set():
                assert socket.give("RollDice", expression="d6")["op"] == "ack"
                busy.set()

    def roll_from_afar():
        try:
            until(busy.is_set)
            pair[0].proxy.delay_appends(0.1)
            return [ana.attempt("RollDice", expression="d20").status_code for _ in range(2)]
        finally:
            pair[0].proxy.mend()
            done.set()

    assert at_once(keep_rolling, roll_from_afar)[1] == [200, 200]
    assert metric(pair[0], "conflicts_total") - lost_before < 30


def test_hits_of_7_and_8_sent_at_once_leave_0_sdc_and_15_hit_points(pair):
    for servers in [pair[:1] * 2, *[pair] * 5]:
        gm = pair[0].new_session()
        hero(gm)
        at_once(
            partial(gm.through(servers[0]).give, "ApplyDamage", target="hero", amount=7),
            partial(gm.through(servers[1]).give, "ApplyDamage", target="hero", amount=8),
        )
        for server in pair:
            sheet = gm.through(server).state()["characters"]["hero"]
            assert (sheet["sdc"], sheet["hp"]) == (0, 15)


@pytest.mark.parametrize("blues_server", [0, 1], ids=["one server", "two servers"])
def test_bids_made_at_the_same_instant_both_count_and_get_one_answer_each(pair, blues_server):
    gm, ana, ben, _ = pair[0].new_table()
    battle(gm)
    cards = ["force", "destroy_power", *["force"] * 6]
    gm.give("DealWarpCards", initiative="red", cards=cards, dice=[4, 4])
    ana.give("CastPower", psyker="red", power="blast", target="blue")
    gm.give("Thwart", side="blue", force=0, dice=[6])
    ben.give("DestroyPower", psyker="blue")
    with ana.socket() as red, ben.through(pair[blues_server]).socket() as blue:
        answers = at_once(
            partial(red.give, "Bid", side="red", force=2),
            partial(blue.give, "Bid", side="blue", force=1),
        )
        assert [answer["op"] for answer in answers] == ["ack", "ack"], answers
        for socket in (red, blue):
            socket.send({"op": "ping"})
            assert socket.answer()["op"] == "pong"
    sides = gm.state()["battle"]["sides"]
    assert (sides["red"]["hand_size"], sides["blue"]["hand_size"]) == (2, 2)


def test_a_deal_sent_to_both_servers_under_one_id_deals_once_and_under_two_is_refused(pair):
    gm = pair[0].new_table()[0]
    battle(gm)
    first, second = at_once(*[partial(gm.through(s).give, "DealWarpCards", id="d") for s in pair])
    assert first == second
    assert (given(gm).count("d"), gm.seq) == (1, first["seq"])
    assert gm.through(pair[1]).attempt("DealWarpCards").status_code == 409


def test_one_id_with_two_meanings_sent_to_both_servers_is_accepted_once(pair):
    gm = pair[0].new_session()
    answers = at_once(
        partial(gm.attempt, "RollDice", id="r", expression="d6"),
        partial(gm.through(pair[1]).attempt, "RollDice", id="r", expression="d8"),
    )
    won, lost = sorted(answers, key=lambda answer: answer.status_code)
    assert (ok(won)["seq"], refusal(lost)) == (gm.seq, (409, "id_reused"))


@pytest.mark.parametrize("route", [("DELETE", ""), ("POST", "/token")], ids=["removed", "reissued"])
def test_revoking_a_token_closes_its_sockets_on_both_servers(pair, route):
    gm, ana, *_ = pair[0].new_table()
    sockets = [ana.through(server).socket() for server in pair]
    assert gm.request(route[0], f"/members/{ana.id}{route[1]}").is_success
    for server, socket in zip(pair, sockets, strict=True):
        assert refusal(ana.through(server).request("GET", "/state")) == (401, "bad_token")
        assert closing(socket.connection).code == 4401


def test_servers_that_start_together_share_one_signing_key(pair):
    assert len({ok(server.http.get("/v1/server"))["key"] for server in pair}) == 1


def test_a_watcher_whose_listening_connection_was_cut_catches_up(pair):
    gm, ana, *_ = pair[0].new_table()
    listeners = "FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'"
    with ana.socket() as watcher, psycopg.connect(pair[1].database_url, autocommit=True) as admin:

        def both_listen():
            return admin.execute(f"SELECT count(*) {listeners}").fetchone() == (2,)

        until(both_listen)
        admin.execute(f"SELECT pg_terminate_backend(pid, 5000) {listeners}")
        hero(gm.through(pair[1]))
        # Nothing is asked of the watcher's server, for any request would bring it up to date.
        assert "hero" in watcher.reach(gm.through(pair[1]).seq).state["characters"]
        until(both_listen)


def test_a_lone_server_notifies_nobody_until_another_arrives(postgres, tmp_path):
    with (
        new_database(postgres) as url,
        Server(url, tmp_path, poll_seconds=3600) as first,
        psycopg.connect(url, autocommit=True) as admin,
    ):
        gm, ana, *_ = first.new_table()
        admin.execute("LISTEN rollbook")

        def is_notified():
            gm.give("RollDice", expression="d6")
            # Notifications come in the order of their commits, so ours is the last.
            admin.execute("NOTIFY rollbook, 'test '")
            heard = []
            while "test " not in heard:
                heard += [each.payload for each in admin.notifies(timeout=30, stop_after=1)]
            return any(gm.session in each for each in heard)

        until(lambda: not is_notified())
        with Server(url, tmp_path, poll_seconds=3600) as second:
            until(is_notified)
            with ana.through(second).socket() as there, ana.socket() as here:
                hero(gm)
                assert "hero" in there.reach(gm.seq).state["characters"]
                ack = gm.through(second).give("ApplyDamage", target="hero", amount=3)
                assert here.reach(ack["seq"]).state["characters"]["hero"]["sdc"] == 7


def test_an_idle_session_leaves_memory_and_comes_back_as_it_was(pair):
    watched, idle = pair[0].new_session(), pair[0].new_session()
    hero(idle)
    first = idle.give("ApplyDamage", id="hit", target="hero", amount="2d6")
    before = idle.get("/state")
    with watched.socket() as socket:
        until(lambda: metric(pair[0], "live_sessions") == 1)
        assert socket.give("RollDice", expression="d6")["op"] == "ack"
    assert idle.get("/state") == before
    assert idle.give("ApplyDamage", id="hit", target="hero", amount="2d6") == first


def test_a_purge_under_a_live_socket_closes_it_and_nothing_comes_back(pair):
    gm = pair[0].new_session()
    with gm.socket() as watching, gm.through(pair[1]).socket() as playing:
        purged = rollbook("purge", gm.session, "--yes", database_url=pair[1].database_url)
        assert purged.returncode == 0, purged.stderr
        assert [closing(each.connection).code for each in (watching, playing)] == [4401, 4401]
    with psycopg.connect(pair[1].database_url) as admin:
        left = admin.execute("SELECT count(*) FROM events WHERE session_id = %s", [gm.session])
        assert left.fetchone() == (0,)
    assert refusal(gm.request("GET", "/state")) == (401, "bad_token")


def test_ending_a_seats_other_tokens_closes_them_and_drops_their_witness_on_the_other_server(pair):
    gm, ana, *_ = pair[0].new_table()
    made = ok(gm.request("POST", f"/members/{ana.id}/token", json={"keep": True}), 201)
    other = Member(pair[1], gm.session, **made)
    with PythonWitness(ana), Puppet(other), other.socket() as socket:
        own = gm.state()["witnesses"][:1]
        assert ana.request("DELETE", "/tokens/others").status_code == 204
        assert closing(socket.connection).code == 4401
        until(lambda: gm.state()["witnesses"] == own)
    assert refusal(other.request("GET", "/state")) == (401, "bad_token")
