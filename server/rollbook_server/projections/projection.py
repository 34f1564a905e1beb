"""What a projection is."""

from collections.abc import Callable, Mapping

from msgspec import Struct
from sqlalchemy import Table

from rollbook_server.ledger.commits import Commit
from rollbook_server.projections.tellings import Telling
from rollbook_server.tables import Row, Values, table


class Projection(Struct, frozen=True):
    """A table that follows from the log alone. Each function takes one commit and its session's
    id. Every command pays for them, so they give bare values.

    With `removed`, which gives the keys to delete, it holds the latest row for each key. Without,
    rows are only added.
    """

    table: Table
    rows: Callable[[Commit, str], list[Values]]
    removed: Callable[[Commit, str], list[Values]] | None = None


class LaggingProjection(Struct, frozen=True):
    """Tables about the commands in effect. They are written behind the log, so that no append
    waits for them, and `store/lagging.py` keeps them.

    Each function takes one telling. A row's `seq` is a position within that telling, by which the
    row is removed when the telling goes out of effect. Raise `version` when the rows change.
    """

    name: str
    version: int
    tables: Mapping[Table, Callable[[Telling], list[Row]]]


class LaggingIndex(Struct, frozen=True):
    """A table about every commit, undone or not, that is also written behind the log. Its rows
    have a `seq` within their commit, and are only added. Raise `version` when the rows change."""

    name: str
    version: int
    table: Table
    rows: Callable[[Commit], list[Row]]

    @property
    def tables(self) -> tuple[Table]:
        return (self.table,)


Lagging = LaggingProjection | LaggingIndex


# How far a lagging projection has come. Its rows are right for the log up to `seq`, of which the
# ranges `undone` were then out of effect, except within the ranges `stale`. Ranges are JSON.
CHECKPOINTS = table(
    "checkpoints", {"session_id": str, "name": str}, version=int, seq=int, undone=str, stale=str
)
