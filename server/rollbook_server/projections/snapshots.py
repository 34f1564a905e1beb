"""The whole state every so often, so that no read replays much of the log."""

from rollbook_domain.kernel.deciding.catalog import in_play
from rollbook_domain.kernel.history.script import Corrected
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.rulebook import Rulebook, rulebook_of
from rollbook_server.ledger.commits import Commit
from rollbook_server.projections.packing import packed
from rollbook_server.projections.projection import Projection
from rollbook_server.tables import Values, table

SNAPSHOT_EVERY = 500

TABLE = table("snapshots", {"session_id": str, "seq": int}, shape=str, state=str)


def _rows(commit: Commit, session: str) -> list[Values]:
    before, after = commit.change.before, commit.change.after
    long = len(commit.records) > SNAPSHOT_EVERY // 4
    if long or Corrected in [type(each.line.event) for each in commit.records]:
        return [_row(after, session)]
    # Of the state before the commit, since that is what an undo of it goes back to.
    due = before.seq // SNAPSHOT_EVERY != after.seq // SNAPSHOT_EVERY
    return [_row(before, session)] if due else []


def _row(state: State, session: str) -> Values:
    return session, state.seq, _shape(in_play(state).ids, rulebook_of(state)), packed(state)


def _shape(packs: tuple[str, ...], rules: Rulebook) -> str:
    return " ".join([f"zlib:{rules.fingerprint(rules.playing(packs))}", *packs])


def is_current(shape: str, rules: Rulebook) -> bool:
    """A snapshot is used only by code that would have made the same. Other code replays the log."""
    return shape == _shape(tuple(shape.split()[1:]), rules)


# Two commits may each write the snapshot between them, so the later row takes the place.
SNAPSHOTS = Projection(TABLE, _rows, removed=lambda *_: [])
