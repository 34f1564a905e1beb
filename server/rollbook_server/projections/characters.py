"""Each character as it now stands, for whoever reads the database with SQL."""

from operator import attrgetter

from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_server.ledger.commits import Commit
from rollbook_server.projections.projection import Projection
from rollbook_server.tables import Row, table

TABLE = table(
    "characters",
    {"session_id": str, "id": str},
    nullable="owner",
    seq=int,
    name=str,
    owner=str,
    hidden=bool,
    status=str,
    hp=int,
    max_hp=int,
    sdc=int,
    max_sdc=int,
    power_points=int,
    max_power_points=int,
)


_FROM_THE_SHEET = [each.name for each in TABLE.columns if each.name not in ("session_id", "seq")]
_read = attrgetter(*_FROM_THE_SHEET)


def _rows(commit: Commit) -> list[Row]:
    return [
        dict(zip(_FROM_THE_SHEET, _read(new), strict=True), seq=commit.change.after.seq)
        for _, old, new in commit.change.items(SHEETS)
        if new is not None and new != old
    ]


def _removed(commit: Commit) -> list[Row]:
    return [{"id": character} for character, _, new in commit.change.items(SHEETS) if new is None]


CHARACTERS = Projection(TABLE, _rows, _removed)
