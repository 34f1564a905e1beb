"""Whichever way a mistake comes in, its refusal is for a person to read."""

import json

import pytest

HURT = {"target": "Kenji Sato", "amount": 1}


@pytest.fixture
def gm(sqlite_server):
    gm = sqlite_server.new_session()
    gm.give("CreateCharacter", character="kenji", name="Kenji Sato", hp=9)
    return gm


@pytest.mark.parametrize("route", ["/commands", "/preview"])
def test_a_name_in_an_ids_place_keeps_its_code_and_gets_the_id(gm, route):
    sent = {"id": "a", "type": "ApplyDamage", "args": HURT}
    problem = gm.request("POST", route, json=sent).json()
    assert (problem["status"], problem["code"], problem["message"]) == (
        422,
        "bad_arguments",
        "`target` must be the character’s id, not 'Kenji Sato'. Did you mean 'kenji' (Kenji Sato)?",
    )


@pytest.mark.parametrize(
    ("method", "route", "body", "message"),
    [
        ("GET", "/rolls?die=x", None, "`die`: Write it as its entry in /openapi.json shows."),
        ("GET", "/state?at=x", None, "`at`: Give a whole number."),
        ("POST", "/commands", {"id": "a", "type": 5}, "`type` must be text, not 5."),
        ("POST", "/members", {"name": 5, "role": "gm"}, "`name` must be some text, not 5."),
    ],
)
def test_a_bad_parameter_or_body_is_refused_in_words(gm, method, route, body, message):
    assert gm.request(method, route, json=body).json()["message"] == message


def test_an_altered_export_is_refused_in_words(gm, sqlite_server):
    title, first, *rest = gm.request("GET", "/export").text.splitlines()
    altered = json.dumps(json.loads(first) | {"seq": "one"})
    answer = sqlite_server.as_host(
        "POST", "/sessions/import", content="\n".join([title, altered, *rest])
    )
    assert "`seq` is not as Rollbook writes it" in answer.json()["message"]
