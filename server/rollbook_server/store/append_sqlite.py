"""How a batch of appends is written to SQLite.

Each statement lets go of the interpreter, and a busy server is slow to hand it back. So a small
batch is one statement. It inserts into a temporary view, whose triggers pass each row on to its
table.
"""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from sqlalchemy import Connection, exc

from rollbook_server.store.append import Append
from rollbook_server.store.database import Database
from rollbook_server.store.rows import Rows, joined
from rollbook_server.store.writing import ROWS_A_STATEMENT, write_rows, write_sql
from rollbook_server.tables import Values, metadata

# A row of the view is the name of the trigger that it is for, and then its values, padded.
_WIDTH = max(len(each.columns) for each in metadata.tables.values())
_PLACES = [f"v{place}" for place in range(_WIDTH)]
_VIEW = f"CREATE TEMP VIEW IF NOT EXISTS appends(goal, {', '.join(_PLACES)}) AS "
_ROW = f"(?{',?' * _WIDTH})"

_LOST = "the append has lost"
# It takes the values of `Append.claim`, in their order.
_CLAIM = f"""
    UPDATE sessions SET seq = NEW.v2, hash = NEW.v3, open_seed = NEW.v4, secret_seed = NEW.v5
    WHERE id = NEW.v0 AND hash = NEW.v1 AND NOT EXISTS (
        SELECT 1 FROM commands WHERE session_id = NEW.v0 AND member = NEW.v6 AND command = NEW.v7);
    SELECT RAISE(ABORT, '{_LOST}') WHERE changes() = 0
"""


class SqliteWriter:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Its own, so that no number of long reads can hold an append up.
        self._thread = ThreadPoolExecutor(1, "writer")

    async def write(self, batch: Sequence[Append]) -> set[str]:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._write, batch)

    def _write(self, batch: Sequence[Append]) -> set[str]:
        rows = joined([each.rows for each in batch])
        if sum(map(len, rows.values())) <= ROWS_A_STATEMENT:
            with self._database.writing_once() as connection:
                if _all_win(connection, batch, rows):
                    return {each.session for each in batch}
        with self._database.writing() as connection:
            won = [each for each in batch if _all_win(connection, [each], {})]
            write_rows(connection, joined([each.rows for each in won]))
        return {each.session for each in won}

    async def close(self) -> None:
        self._thread.shutdown(wait=False)


def _all_win(connection: Connection, batch: Sequence[Append], rows: Rows) -> bool:
    """Moves the heads and writes the rows in one statement, which does nothing if any has lost."""
    _route(connection, "claim", _CLAIM)
    sent = [_padded("claim", tuple(each.claim().values())) for each in batch]
    for to, values in rows.items():
        goal, new = f"{to.action}_{to.table.name}", ", NEW.".join(_PLACES[: len(to.columns)])
        _route(connection, goal, write_sql(to, f"VALUES (NEW.{new})"))
        sent += [_padded(goal, each) for each in values]
    try:
        sql = f"INSERT INTO appends VALUES {','.join([_ROW] * len(sent))}"
        connection.exec_driver_sql(sql, tuple(chain.from_iterable(sent)))
    except exc.IntegrityError as error:
        if str(error.orig) != _LOST:
            raise
        return False
    return True


def _padded(goal: str, values: Values) -> Values:
    return goal, *values, *[None] * (_WIDTH - len(values))


def _route(connection: Connection, goal: str, sql: str) -> None:
    """Makes a trigger, the first time that this connection needs it."""
    made = connection.info.setdefault("triggers", set())
    if goal not in made:
        connection.exec_driver_sql(f"{_VIEW} SELECT NULL{', NULL' * _WIDTH}")
        connection.exec_driver_sql(
            f"CREATE TEMP TRIGGER {goal} INSTEAD OF INSERT ON appends WHEN NEW.goal = '{goal}' "
            f"BEGIN {sql}; END"
        )
        made.add(goal)
