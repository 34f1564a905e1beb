"""What a release decided passes, because each mended rule keeps its old form exactly."""

import gzip
from pathlib import Path

import msgspec
import pytest
from rollbook_domain.catalog import EVENTS

from rollbook_domain.kernel.model.mends import RELEASES as KNOWN
from rollbook_domain.kernel.model.mends import Rollback, rolled_back
from rollbook_domain.pack import Rulebook
from rollbook_domain.packs import BUILT_IN
from rollbook_sanity import SANITY
from rollbook_server.ledger.audit.releases import EVENTS_OF
from tests.audit.auditing import assert_passes, audited
from tests.frozen.test_releases import RELEASES as FROZEN
from tests.released.files import RELEASES, load
from tests.released.replay import Replay
from tests.released.test_games import GAMES
from tests.support.server import Member, ok

MENDED = Path(__file__).with_name("0.1.0.jsonl.gz")
EXPORTS = [
    *[pytest.param(each.name, each / "gm.jsonl.gz", id=each.name) for each in FROZEN],
    pytest.param("0.1.0", MENDED, id="mended"),
]

MET = [
    *("in any case", "number on from those already", "large sheet", "mid-round", "hidden foe"),
    *("may see", "leaver", "in a chat", "upheld", "A correction", "removed member", "side's name"),
    *("free places", "that destroys", "ends with its target", "12/20", "witness", "options"),
]


class Unpreviewed(Replay):
    def _preview(self, actor, order):
        return {}


def stored(events):
    return [(it["audience"], msgspec.convert(it["data"], EVENTS[it["type"]])) for it in events]


@pytest.mark.parametrize(("release", "name"), GAMES)
def test_with_its_mends_rolled_back_each_command_does_just_what_it_did(release, name):
    """If this fails after a rule was mended, keep its old form: see kernel/model/mends.py."""
    game = load(release, f"games/{name}")
    replay = Unpreviewed(name, game["limits"])
    with rolled_back(Rollback(release.name)):
        for step in game["steps"]:
            if events := step["came"].get("events"):
                came = replay.again(step)
                assert "events" in came, (step["sent"], came)
                assert stored(came["events"]) == stored(events), step["sent"]


def test_the_audit_knows_which_events_each_earlier_release_had():
    """The latest needs no list, since its rules are today's."""
    had = {release.name: set(load(release, "catalog")["events"]) for release in RELEASES}
    assert had.keys() <= set(KNOWN)
    assert {name: had[name] for name in KNOWN[:-1]} == EVENTS_OF


@pytest.mark.parametrize(("release", "file"), EXPORTS)
def test_an_old_export_passes_and_so_does_what_is_played_on_from_it(release, file, sqlite_server):
    export = gzip.decompress(file.read_bytes())
    gm = Member(
        sqlite_server, **ok(sqlite_server.as_host("POST", "/sessions/import", content=export), 201)
    )
    gm.give("Undo", to=gm.seq // 2)
    gm.give("CreateCharacter", id="new", character="new", name="New")
    gm.give("RollDice", expression="2d6")
    gm.give("Correct", command="new", args={"name": "Newer"})
    assert_passes(audit := audited(gm.export(), Rulebook([*BUILT_IN, SANITY])))
    # An older release's rules excuse nothing in it. The first one's start always needs its own.
    assert audit.older.keys() <= {release}
    assert release != "0.1.0" or audit.older[release] > 0


def test_each_mended_rule_that_a_game_met_is_named():
    """The release itself made this export, of a game that was played to meet them."""
    audit = audited(gzip.decompress(MENDED.read_bytes()))
    assert_passes(audit)
    for words in MET:
        assert sum(words in mend.rule for mend in audit.mends) == 1, words
