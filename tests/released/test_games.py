"""The games of each release. Each command is given again, after the log that the release wrote."""

import json
from functools import cache

import jsonpatch
import msgspec
import pytest
from rollbook_domain.catalog import EVENTS, SENDABLE

from tests.released.coverage import gaps
from tests.released.files import RELEASES, games_of, load
from tests.released.first import likeness_to
from tests.released.replay import Replay, plain

GAMES = [pytest.param(r, game, id=f"{r.name}-{game}") for r in RELEASES for game in games_of(r)]
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def games(release):
    return (load(release, f"games/{name}") for name in games_of(release))


@cache
def likeness(release):
    return likeness_to(release.name)(games(release))


def same(old, new):
    """Unlike `==`, it tells 1 from true."""
    return msgspec.json.encode(old) == msgspec.json.encode(new)


@pytest.mark.parametrize(("release", "name"), GAMES)
def test_every_command_does_what_it_did_in_the_release(release, name):
    game, views = load(release, f"games/{name}"), {}
    replay = Replay(name, game["limits"])
    for number, step in enumerate(game["steps"]):
        where = f"{release.name}, game {name}, step {number}, by {step['by']}: "
        where += json.dumps(step["sent"])[:400]
        try:
            before = replay.state
            came = replay.again(step)
            wrong = [] if same(step["came"], came) else likeness(release).step(step, came, views)
            replay.adopt(before, step["came"].get("events", []))
            for member, view in step.get("views", {}).items():
                if not same(view, now := replay.view(member)):
                    wrong += likeness(release).values(view, now, f"/views/{member}", ("view",))
        except Exception as error:
            error.add_note(where)
            raise
        if wrong:
            pytest.fail("\n".join([where, *(each[:800] for each in wrong[:20])]), pytrace=False)
        for member, patch in step["came"].get("patches", {}).items():
            if patch and member in views:
                jsonpatch.apply_patch(views[member], plain(patch), in_place=True)
        views |= step.get("views", {})


@each_release
def test_the_recording_covers_every_command_and_every_event(release):
    assert list(gaps(load(release, "catalog"), games(release))) == []


@each_release
def test_no_released_command_or_event_is_gone(release):
    catalog = load(release, "catalog")
    assert set(catalog["commands"]) - SENDABLE.keys() == set()
    assert set(catalog["events"]) - EVENTS.keys() == set()


def test_the_first_release_is_recorded():
    assert "0.1.0" in [release.name for release in RELEASES]


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("Mira is seen to be dead.", "Mira is dead."),
        ("Only the GM may give NextTurn.", None),
    ],
)
def test_what_is_excused_in_the_first_release_is_a_difference_in_any_other(was, now):
    step = {"by": "m2", "sent": {"type": "NextTurn"}, "came": {"refusal": {"message": was}}}
    came = {"refusal": {"message": now}} if now else {"events": []}
    assert likeness_to("0.1.0")([]).step(step, came, {}) == []
    assert likeness_to("0.2.0")([]).step(step, came, {}) != []
