"""The SQL views and the read-only role, as the manual gives them."""

import re
import uuid
from pathlib import Path

import psycopg
import pytest

from rollbook_server.tables import metadata
from tests.frozen.test_releases import RELEASES, restore
from tests.proof.evening import stored
from tests.story.asking import story
from tests.support.forked import Script
from tests.support.server import Member, Server, until

PAGE = (Path(__file__).parents[2] / "docs/sql.md").read_text(encoding="utf-8")
SQL = dict(re.findall(r'```sql title="(\w+)"\n(.*?)```', PAGE, re.DOTALL))
VIEWS = ("campaigns", "evenings", "rolls_in_effect", "damage_in_effect")
# A server rests for seconds between two steps of the story, and the longer the slower its machine.
TIRELESS = Script("""from rollbook_server.__main__ import main
from rollbook_server.live import trailing
trailing._REST, trailing._IDLE_SECONDS = 0, 0.1
main()""")


def caught_up(gm):
    asked = f"SELECT up_to_date FROM campaigns WHERE session_id = '{gm.session}'"
    until(lambda: stored(gm.server, asked)[0][0], "the story, which nobody has asked for")


def test_the_views_have_what_is_in_effect_with_its_outcome_and_dealer(database_url, tmp_path):
    with Server(database_url, tmp_path, launcher=TIRELESS) as server:
        gm = server.new_session("Friday night")
        gm.give("DefineSpell", spell="zap", name="Zap", cost=1, effect={"damage": 2})
        mage = {"power_points": 9, "spells": {"zap": 60}}
        gm.give("CreateCharacter", character="mira", name="Mira", hp=30, **mage)
        gm.give("CreateCharacter", character="orc", name="Orc", hp=6)
        gm.give("BeginEvening", title="The crypt")
        gm.give("Attack", id="hit", attacker="orc", target="mira", damage=17, dice=[15])
        gm.give("Defend", character="mira", move="none")
        gm.give("CastSpell", caster="mira", spell="zap", target="orc", dice=[5])
        gm.give("ApplyDamage", target="orc", amount=4)
        gm.give("RollDice", expression="d6")
        gm.give("Undo")
        gm.give("Correct", command="hit", args={"damage": 7})
        caught_up(gm)
        assert stored(server, SQL["example"]) == [(1, "Orc", 7), (1, "Mira", 2)]
        blows = "SELECT command, dealt_by, name, hp, outcome FROM damage_in_effect ORDER BY seq"
        assert stored(server, blows) == [
            ("Defend", "orc", "Mira", 23, "ok"),
            ("CastSpell", "mira", "Orc", 4, "ok"),
            ("ApplyDamage", None, "Orc", 0, "coma"),
        ]
        rolls = "SELECT who, faces, outcome, evening FROM rolls_in_effect ORDER BY seq"
        assert stored(server, rolls) == [("Orc", "15", "success", 1), ("Mira", "5", "success", 1)]
        times = "SELECT count(*) FROM rolls_in_effect r, evenings e WHERE r.time >= e.time"
        assert stored(server, times) == [(2,)]


def test_an_old_database_gets_its_story_by_itself(database_url, tmp_path):
    seats = restore(RELEASES[0], database_url)
    with Server(database_url, tmp_path, launcher=TIRELESS) as server:
        gm = Member(server, **seats["gm"]["seat"])
        caught_up(gm)
        items = story(gm, limit=1000)
        told = [event["seq"] for item in items for event in item["events"]]
        rolls = [each["seq"] for each in gm.get("/rolls")["rolls"] if not each["undone"]]
        asked = f"SELECT line FROM rolls_in_effect WHERE session_id = '{gm.session}' ORDER BY line"
        assert [line for (line,) in stored(server, asked)] == rolls != []
        assert set(rolls) < set(told)
        assert any(item["changed"] for item in items)


def test_the_read_only_role_reads_the_views_and_reaches_no_table(postgres_server):
    gm, name = postgres_server.new_session(), f"reader_{uuid.uuid4().hex}"
    gm.give("RollDice", expression="d6")
    story(gm)
    url = postgres_server.database_url
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(SQL["role"].replace("rollbook_reader", name))
        try:
            with psycopg.connect(url, user=name, password="choose one", autocommit=True) as reader:
                assert reader.execute("TABLE rolls_in_effect").fetchall()
                for view in VIEWS:
                    for column in reader.execute(f"TABLE {view}").description:
                        assert f"`{column.name}`" in PAGE
                writes = ["DELETE FROM evenings", "UPDATE rolls_in_effect SET total = 20"]
                for statement in [*writes, *[f"TABLE {table}" for table in metadata.tables]]:
                    with pytest.raises(psycopg.errors.InsufficientPrivilege):
                        reader.execute(statement)
        finally:
            admin.execute(f"DROP OWNED BY {name}; DROP ROLE {name}")
