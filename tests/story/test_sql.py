"""The SQL views and the read-only role, as the manual gives them."""

import re
import uuid
from collections import Counter
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from rollbook_server.projection_list import PROJECTIONS
from rollbook_server.store.database import Database
from rollbook_server.store.schema import events
from rollbook_server.tables import metadata
from tests.frozen.releases import RELEASES, restore
from tests.proof.evening import stored
from tests.story.asking import story
from tests.support.forked import Script
from tests.support.server import Member, Server, until

PAGE = (Path(__file__).parents[2] / "docs/reference/sql.md").read_text(encoding="utf-8")
SQL = dict(re.findall(r'```sql title="(\w+)"\n(.*?)```', PAGE, re.DOTALL))
VIEWS = ("campaigns", "evenings", "rolls_in_effect", "damage_in_effect", "characters_in_effect")
# A server rests for seconds between two steps of the story, and the longer the slower its machine.
TIRELESS = Script("""from rollbook_server.__main__ import main
from rollbook_server.live import projection_worker
projection_worker._REST, projection_worker._IDLE_SECONDS = 0, 0.1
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


def test_the_damage_of_the_rounds_is_dealt_by_nobody(server):
    gm = server.new_table()[0]
    gm.give("CreateCharacter", character="ogre", name="Ogre", hp=40, veiled=True)
    gm.give("SetCondition", target="ogre", condition="burning", damage_each_round=3)
    gm.give("PassTime", minutes=1)
    story(gm)
    asked = f"""SELECT command, dealt_by, amount, hp, outcome, secret FROM damage_in_effect
        WHERE session_id = '{gm.session}'"""
    assert stored(server, asked) == [("PassTime", None, 12, 28, "ok", True)]


def test_the_view_of_characters_has_each_as_it_stands(server):
    gm, ana, *_ = server.new_table()
    gm.give("CreateCharacter", character="mira", name="Mira", owner=ana.id, hp=30, sdc=5)
    gm.give("CreateCharacter", character="ogre", name="Ogre", hp=40, veiled=True)
    gm.give("CreateCharacter", character="gone", name="Gone")
    gm.give("Undo")
    gm.give("ApplyDamage", id="trap", target="mira", amount=17)
    gm.give("Correct", command="trap", args={"amount": 7})
    asked = f"""SELECT character_id, owner, hp, max_hp, sdc, secret FROM characters_in_effect
        WHERE session_id = '{gm.session}' ORDER BY name"""
    due = [("mira", ana.id, 28, 30, 0, False), ("ogre", None, 40, 40, 0, True)]
    assert stored(server, asked) == due


def test_an_upgrade_keeps_the_log_the_views_and_a_users_own_view(database_url, tmp_path):
    seats = restore(RELEASES[1], database_url)
    with closing(Database(database_url, projections=PROJECTIONS)) as database:

        def contents():
            with database.reading() as connection:
                views = [connection.exec_driver_sql(f"SELECT * FROM {it}") for it in VIEWS[1:4]]
                return [Counter(row for row in each if row.session_id in told) for each in views]

        with database.writing() as connection:
            connection.exec_driver_sql("CREATE VIEW mine AS SELECT * FROM rolls_in_effect")
            whole = "SELECT session_id FROM campaigns WHERE up_to_date"
            told = connection.exec_driver_sql(whole).scalars().all()
            hashed = (
                "SELECT log_id, prev, commitment, hash, salt FROM events ORDER BY session_id, seq"
            )
            log = connection.exec_driver_sql(hashed).all()
        before = contents()
        with Server(database_url, tmp_path, launcher=TIRELESS) as server:
            lagging = "SELECT count(*) FROM campaigns WHERE NOT up_to_date"
            until(lambda: stored(server, lagging) == [(0,)], "every session's story")
            assert contents() == before
            assert all(before)
            assert stored(server, "SELECT count(*) FROM mine") >= [(len(before[1]),)]
            gm = Member(server, **seats["gm"]["seat"])
            named = "SELECT session_id, character_id FROM characters_in_effect"
            ours = {each for session, each in stored(server, named) if session == gm.session}
            assert ours == gm.state()["characters"].keys()
            entries = stored_events(database)
        assert [(e.log_id, e.prev, e.commitment, e.hash, e.salt) for e in entries] == log


def stored_events(database):
    with database.reading() as connection:
        return connection.execute(events.select().order_by(*events.primary_key)).all()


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
                writes = ["DELETE FROM evenings", "UPDATE characters_in_effect SET hp = 20"]
                for statement in [*writes, *[f"TABLE {table}" for table in metadata.tables]]:
                    with pytest.raises(psycopg.errors.InsufficientPrivilege):
                        reader.execute(statement)
        finally:
            admin.execute(f"DROP OWNED BY {name}; DROP ROLE {name}")


def test_the_players_view_shows_no_other_row_even_in_an_error(postgres_server):
    ours, theirs = postgres_server.new_session(), postgres_server.new_session()
    ours.give("RollDice", expression="d6", purpose="the open door")
    ours.give("RollDice", expression="d6", purpose="kept back", secret=True)
    theirs.give("RollDice", expression="d6", purpose="kept back")
    story(ours), story(theirs)
    name = f"players_{uuid.uuid4().hex}"
    made = SQL["players"].replace("your session id", ours.session).replace("friday_players", name)
    # A cheap condition is tried first. This one fails on any row that is kept back, and quotes it.
    check = """CREATE FUNCTION pg_temp.is_open(text) RETURNS boolean LANGUAGE plpgsql COST 0.01
        AS $$ BEGIN IF $1 !~ 'the open' THEN RAISE '%', $1; END IF; RETURN true; END $$"""
    asked = "SELECT purpose FROM friday_rolls WHERE pg_temp.is_open(purpose)"
    with psycopg.connect(postgres_server.database_url) as database:
        database.execute(f"CREATE ROLE {name}; {made}; SET LOCAL ROLE {name}; {check}")
        database.execute("SET LOCAL enable_indexscan = off; SET LOCAL enable_bitmapscan = off")
        assert database.execute(asked).fetchall() == [("for the open door",)]
        database.execute("RESET ROLE; ALTER VIEW friday_rolls RESET (security_barrier)")
        with pytest.raises(psycopg.errors.RaiseException):
            database.execute(asked)
        database.rollback()


def test_the_views_are_up_to_date_after_a_clean_stop(database_url, tmp_path):
    with Server(database_url, tmp_path) as server:
        for gm in (server.new_session(), server.new_session()):
            for _ in range(3):
                gm.give("RollDice", expression="d6")
        assert server.stop() == 0
        assert stored(server, "SELECT count(*) FROM campaigns WHERE up_to_date") == [(2,)]
        assert stored(server, "SELECT count(*) FROM rolls_in_effect") == [(6,)]
