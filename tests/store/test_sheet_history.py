"""A value's history comes from an index, and must be what a replay of the whole log would give."""

import random
from contextlib import suppress

import msgspec
import pytest
from sqlalchemy import delete

from rollbook_domain.kernel.model.errors import Refusal
from rollbook_server.builtin import sheet_history as history
from rollbook_server.builtin.sheet_history import SHEET_CHANGES
from rollbook_server.projection_list import PROJECTIONS
from rollbook_server.projections import snapshots
from rollbook_server.store import lagging
from rollbook_server.store.lagging import LaggingProjector, behind
from rollbook_server.store.schema import checkpoints
from tests.store.random_play import CAST, any_command, set_up
from tests.support.packs import RULES
from tests.support.stored import Store

NAMES = ["Gold", "gold", "I.S.P.", "a/b~c", "Straße"]
VALUES = [
    *(None, "hp", "SDC", "status", "owner", "gm_notes", "notes", "counters", "items", "nothing"),
    *("counters.GOLD", "counters.gold.value", "counters.i.s.p..value", "counters.I", "counters."),
    *("items.a/b~c", "items.STRASSE.count", "attributes.pe", "derived", "hp.more"),
]


@pytest.fixture
def store(database_url, monkeypatch):
    monkeypatch.setattr(lagging, "STEP", 9)
    monkeypatch.setattr(lagging, "ROWS_A_WRITE", 20)
    monkeypatch.setattr(snapshots, "SNAPSHOT_EVERY", 40)
    monkeypatch.setattr(history, "BLOCK", 15)
    with Store(database_url) as store:
        yield store


def indexer(session):
    return LaggingProjector(session.store.database, session.log)


def any_edit(rng):
    name = rng.choice(NAMES)
    kind, args = rng.choice(
        [
            *[("SetCounter", {"counter": name, "by": "1d6"})] * 3,
            *[("GiveItem", {"item": name})] * 3,
            ("RemoveCounter", {"counter": name}),
            ("SetNotes", {"notes": name}),
            ("SetNotes", {"notes": name, "secret": True}),
            ("EditCharacter", {"attributes": {"pe": rng.randint(3, 25)}}),
            ("HandOverCharacter", {"owner": rng.choice(["m2", "m3"])}),
            ("VeilCharacter", {}),
        ]
    )
    return kind, args | {"target": rng.choice(sorted(CAST))}


def played(store, rng):
    session, given = store.new_session(), []
    set_up(session)
    for _ in range(160):
        edit = rng.random() < 0.4
        kind, args = any_edit(rng) if edit else any_command(rng, session.current.state, given)
        with suppress(Refusal):
            given.append((session.give(kind, **args)[0].command, kind))
        if rng.random() < 0.3:
            indexer(session).step(session.current.state)
    assert {"Correct", "Undo", "SetCounter", "GiveItem", "SetNotes"} <= {kind for _, kind in given}
    session.give("RemoveMember", member="m3")
    session.give("RetireCharacter", target="d")
    indexer(session).catch_up(session.current.state)
    return session


def touches(difference, character, value):
    """Whether one of the two dotted names lies within the other, in any case."""
    _, part, *keys = [k.replace("~1", "/").replace("~0", "~") for k in difference.path.split("/")]
    if part not in ("characters", "gm_notes") or keys[:1] != [character]:
        return False
    changed = ".".join(keys[1:] if part == "characters" else [part]).casefold()
    if not (changed and value):
        return True
    pairs = zip(changed.split("."), value.casefold().split("."), strict=False)
    return all(one == other for one, other in pairs)


def holds(difference, character, value):
    """Whether the value is there before or after, and not only what would hold it."""

    def names(part, path):
        yield path
        for key, each in part.items() if isinstance(part, dict) else ():
            yield from names(each, f"{path}.{key}")

    place = difference.path.replace("/", ".").replace("~1", "/").replace("~0", "~")
    sides = [msgspec.to_builtins(it) for it in (difference.before, difference.after) if it]
    wanted = f".characters.{character}.{value}.".casefold()
    return any(f"{it}.".casefold().startswith(wanted) for s in sides for it in names(s, place))


def changes_of(differences, character, value):
    own = [it for it in differences if touches(it, character, value)]
    if own or value not in ("hp", "SDC"):
        return own
    return [it for it in differences if touches(it, character, f"max_{value}")]


@pytest.mark.usefixtures("seeded")
def test_every_members_history_of_any_value_is_that_of_a_plain_replay(store):
    rng = random.Random(store.database.is_postgres)  # A game for each database.
    session = played(store, rng)
    log, now = session.log, session.current.state
    commits = list(log.commits_after(RULES.State(), now.seq))
    for member in now.table.members.values():
        seen = [(commit, commit.change.differences(member)) for commit in commits]
        for value in VALUES:
            for character in rng.sample([*CAST, "nobody"], 2):
                before = rng.choice([now.seq + 1, rng.randint(1, now.seq)])
                limit = rng.choice([1, 3, 100])
                plain = [
                    (commit.head.seq, changes)
                    for commit, differences in seen
                    if commit.head.seq < before
                    and (changes := changes_of(differences, character, value))
                ]
                asked = log, now, member, character, value, before, limit
                try:
                    found = history.sheet_history(*asked)
                except Refusal:
                    assert not any(holds(it, character, value) for _, some in plain for it in some)
                    continue
                assert [(each.seq, each.changes) for each in found.history] == plain[-limit:]
                assert found.earlier == (plain[-limit][0] if len(plain) > limit else None)


def test_nothing_is_replayed_for_what_never_changed_or_is_kept_from_the_reader(store, monkeypatch):
    monkeypatch.setattr(history, "BLOCK", 1)
    session = store.new_session()
    set_up(session)
    for target in "cd" * 5:
        session.give("ApplyDamage", target=target, amount=1)
    now, replayed = session.current.state, []
    indexer(session).catch_up(now)
    monkeypatch.setattr(session.log, "commits_after", lambda _, last: replayed.append(last) or [])

    def replays(member, character, value):
        replayed.clear()
        eyes = now.table.members[member]
        history.sheet_history(session.log, now, eyes, character, value, now.seq + 1, 100)
        return len(replayed)

    assert replays("m1", "c", "sdc") == 6
    assert replays("m1", "c", "hp") == replays("m2", "c", "sdc") == 1
    assert replays("m1", "nobody", None) == replays("m2", "d", None) == 0


def test_rows_that_are_ahead_of_their_checkpoint_are_written_again(store):
    session, tables = store.new_session(), [each.table for each in PROJECTIONS.lagging]
    set_up(session)
    indexer(session).catch_up(session.current.state)
    right = store.dump(*tables)
    with store.database.writing() as connection:
        connection.execute(delete(checkpoints))
    indexer(session).catch_up(session.current.state)
    assert store.dump(*tables) == right
    assert right["sheet_changes"]
    assert behind(store.database) == {}


def test_a_commit_that_changes_many_sheets_is_indexed_in_small_writes(store, monkeypatch):
    monkeypatch.setattr(history, "BLOCK", 1)
    session, sizes, write_rows = store.new_session(), [], lagging.write_rows
    session.give("CreateCharacter", character="rat", name="Rat", copies=45)
    session.give("Undo")

    def counting(connection, rows):
        sizes.append(sum(map(len, rows.values())))
        write_rows(connection, rows)

    monkeypatch.setattr(lagging, "write_rows", counting)
    indexer(session).catch_up(session.current.state)
    assert max(sizes) == 20
    # Each rat comes and goes, and each of those is filed under two topics.
    assert len(store.dump(SHEET_CHANGES.table)["sheet_changes"]) == 45 * 2 * 2


@pytest.mark.parametrize("secrecy", [{}, {"veiled": True}, {"hidden": True}])
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_character_with_a_used_id_has_a_history_of_its_own(store, secrecy):
    session = store.new_session()
    set_up(session)

    def commands(member="m1", limit=100, before=None):
        now = session.current.state
        indexer(session).catch_up(now)
        eyes, before = now.table.members[member], before or now.seq + 1
        found = history.sheet_history(session.log, now, eyes, "imp", None, before, limit)
        return [each.command for each in found.history], found.earlier

    session.give("CreateCharacter", character="imp", name="Imp", hp=9)
    session.give("ApplyDamage", target="imp", amount=4)
    session.give("RetireCharacter", target="imp")
    old = (["CreateCharacter", "ApplyDamage", "RetireCharacter"], None)
    assert commands() == commands("m2") == old
    then = session.current.state.seq + 1
    session.give("CreateCharacter", character="imp", name="Imp", hp=9, **secrecy)
    assert commands() == commands(limit=1) == (["CreateCharacter"], None)
    assert commands(before=then) == old
    if secrecy:
        session.give("RevealCharacter", target="imp")
    assert "ApplyDamage" not in commands("m2")[0]
