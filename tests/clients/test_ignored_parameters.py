"""A query parameter that a route does not take is accepted, and named."""

import subprocess

import pytest

from rollbook_client import Rollbook
from rollbook_server.api.ignored import HEADER
from tests.support.server import ok


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.new_session()


def test_a_misspelt_parameter_changes_nothing_and_is_named(gm):
    answer = gm.request("GET", "/events?aftr=2&limit=1&limt=1&aftr=3")
    assert answer.headers[HEADER] == "aftr, limt"
    assert ok(answer) == gm.get("/events", limit=1)
    assert gm.request("GET", "/rolls/9?x=1").headers[HEADER] == "x"


def test_no_documented_parameter_is_named(gm):
    paths = ok(gm.server.http.get("/openapi.json"))["paths"]
    tried = 0
    for path, operations in paths.items():
        for method, operation in operations.items():
            names = [it["name"] for it in operation.get("parameters", ()) if it["in"] == "query"]
            if names and path.startswith("/v1/"):
                # With no token, so that nothing is done.
                asked = dict.fromkeys([*names, "stray"], "1")
                answer = gm.server.http.request(
                    method, path.replace("{", "").replace("}", ""), params=asked
                )
                assert answer.headers[HEADER] == "stray", path
                tried += 1
    assert tried > 10


def test_any_name_stays_text_in_a_header_of_bounded_size(gm):
    names = ["a\r\nSet-Cookie: b", "火" * 500, *map(str, range(50))]
    told = gm.request("GET", "/state", params=dict.fromkeys(names, "")).headers[HEADER].split(", ")
    assert told[:3] == ["a%0D%0ASet-Cookie%3A%20b", "%E7%81%AB" * 40, "0"]
    assert len(told) == 10


async def test_the_python_client_warns(gm, caplog):
    table = Rollbook(gm.server.url, gm.session, gm.token)
    await table.get("/events", {"after": 1})
    await table.get("/events", {"aftr": 1})
    (warning,) = [each.message for each in caplog.records if each.name == "rollbook_client"]
    assert warning.endswith("/events ignored these query parameters: aftr")


def test_the_javascript_client_warns(gm, node, pytestconfig):
    program = """
        import { Rollbook } from "./clients/js/src/index.js";
        const [url, session, token] = process.argv.slice(1);
        const table = new Rollbook({ url, session, token });
        await table.get("/events", { after: 1 });
        await table.get("/events", { aftr: 1 });
    """
    command = [
        node,
        "--input-type=module",
        "-e",
        program,
        "--",
        gm.server.url,
        gm.session,
        gm.token,
    ]
    ran = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert ran.stderr == f"/v1/sessions/{gm.session}/events ignored these query parameters: aftr\n"
