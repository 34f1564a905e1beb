"""What the routes let each player of a table with no GM do."""

import pytest

from tests.support.server import Member, ok, refusal, tool

PLAYERS = [{"name": "Ana", "side": "red"}, {"name": "Ben", "side": "blue"}]


def start(server, players=PLAYERS):
    return server.as_host("POST", "/sessions", json={"name": "Duel", "players": players})


def invited(server):
    made = ok(start(server), 201)
    friend = made.pop("friend")
    return Member(server, **made), Member(server, made["session"], **friend)


def new_token(issuer, seat, **wanted):
    return issuer.request("POST", f"/members/{seat.id}/token", json=wanted)


def relinked(issuer, seat):
    return Member(issuer.server, issuer.session, **ok(new_token(issuer, seat), 201))


def muster(ana, ben):
    ben.give("SetUpBattle", sides=["red", "blue"])
    ana.give("FinishDeploying", side="red")
    ben.give("FinishDeploying", side="blue")


def hands(member):
    return [side for side, it in member.state()["battle"]["sides"].items() if "hand" in it]


@pytest.fixture
def pair(sqlite_server):
    """A turn is under way."""
    ana, ben = invited(sqlite_server)
    muster(ana, ben := relinked(ben, ben))
    ana.give("DealWarpCards")
    return ana, ben


def test_no_card_is_dealt_while_the_invitation_opens_the_friends_seat(server):
    ana, invitation = invited(server)
    muster(ana, invitation)
    assert refusal(ana.attempt("DealWarpCards")) == (409, "seat_not_taken")
    spare = Member(server, ana.session, **ok(new_token(invitation, invitation, keep=True), 201))
    assert refusal(ana.attempt("DealWarpCards")) == (409, "seat_not_taken")

    ben = relinked(invitation, invitation)
    ana.give("DealWarpCards")
    assert (hands(ana), hands(ben)) == (["red"], ["blue"])
    for old in (invitation, spare):
        assert refusal(old.request("GET", "/state")) == (401, "bad_token")
    listed = {it["session"]: it for it in ok(server.as_host("GET", "/sessions"))["sessions"]}
    assert listed[ana.session]["for_two"] is True


def test_no_route_leads_to_the_others_hand(pair):
    ana, ben = pair
    own_app = ben.add_app(ben)
    tries = [
        ("POST", "/members", {"name": "Me again", "role": "gm"}, "table_for_two"),
        ("POST", "/members", {"name": "Me", "role": "player", "side": "blue"}, "table_for_two"),
        ("DELETE", f"/members/{ben.id}", None, "table_for_two"),
        ("POST", f"/members/{ben.id}/token", {}, "hands_secret"),
        ("POST", f"/members/{ben.id}/token", {"keep": True}, "hands_secret"),
        ("POST", "/apps", {"name": "Spy", "members": [ben.id]}, "not_yours"),
        ("POST", f"/apps/{own_app.id}/members", {"member": ana.id}, "table_for_two"),
        ("POST", "/forks", {"at": ana.seq}, "gm_only"),
        ("POST", "/forks/preview", {"at": ana.seq}, "gm_only"),
        ("GET", "/export?whole=true", None, "not_shared"),
    ]
    for method, path, body, code in tries:
        assert refusal(ana.request(method, path, json=body))[1] == code, path
    for path in ("/state", "/events", "/export", "/transcript", "/story"):
        assert refusal(ana.request("GET", path, params={"as": ben.id})) == (403, "gm_only")

    assert hands(ben.invite("Wim", "spectator")) == []
    reopened = ok(ana.server.as_host("POST", f"/sessions/{ana.session}/reopen", json={}), 201)
    assert hands(Member(ana.server, **reopened)) == ["red"]


def test_a_friend_who_lost_their_link_is_invited_again_and_the_turn_is_dealt_anew(pair):
    ana, ben = pair
    app, deal = ben.add_app(ben), next(it for it in ana.events() if it.get("type") == "DiceRolled")
    ana.give("EndBattle")
    assert refusal(new_token(ana, ben, keep=True)) == (403, "table_for_two")
    invitation = relinked(ana, ben)
    assert refusal(app.seat(ben).request("GET", "/state")) == (403, "not_listed")
    ben = relinked(invitation, invitation)

    ana.give("Propose", command="Undo", args={"to": deal["seq"]})
    ben.give("Undo", to=deal["seq"])
    ben.give("DealWarpCards")
    assert (hands(ana), hands(ben)) == (["red"], ["blue"])


def test_the_library_and_the_shared_log_move_to_another_table(pair, tmp_path):
    ana, ben = pair
    ana.give("DefinePower", power="blast", name="Blast", target_number=4, range_cm=30)
    other, _ = invited(ana.server)
    ok(other.request("POST", "/library", content=ben.request("GET", "/library").content))
    assert [*other.state()["powers"]] == ["blast"]

    assert refusal(ana.attempt("Propose", command="ShareLog")) == (409, "hands_secret")
    ben.give("EndBattle")
    ana.give("Propose", command="ShareLog")
    ben.give("ShareLog")
    shared = ana.request("GET", "/export?whole=true").content
    muster(ana, ben)
    ben.give("DealWarpCards")
    assert ana.request("GET", "/export?whole=true").content == shared
    watcher = ana.invite("Wim", "spectator")
    assert refusal(watcher.request("GET", "/export?whole=true")) == (403, "not_shared")

    (file := tmp_path / "whole.jsonl").write_bytes(shared)
    tool("audit", file)
    made = ok(ana.server.as_host("POST", "/sessions/import", content=shared), 201)
    assert Member(ana.server, **made).state()["for_two"] == {"invited": []}


@pytest.mark.parametrize(
    ("players", "said"),
    [
        (PLAYERS[:1], "players"),
        ([{"name": "Ana"}, {"name": "ana"}], "different names"),
        ([{"name": "Ana", "side": "Orks"}, {"name": "Ben", "side": "orks"}], "different sides"),
    ],
)
def test_a_table_for_two_needs_two_players_who_can_be_told_apart(sqlite_server, players, said):
    answer = start(sqlite_server, players)
    assert (answer.status_code, said in answer.json()["message"]) == (422, True), answer.text
