"""The SQL that writes rows, for each database."""

from collections.abc import Callable
from functools import cache
from operator import itemgetter
from typing import Any

import msgspec
from sqlalchemy import Column, Connection, Executable, bindparam, delete, insert, text
from sqlalchemy.dialects import sqlite

from rollbook_server.arrays import long_array
from rollbook_server.store.rows import Rows, Target
from rollbook_server.tables import Row

MANY_ROWS = 500
_CASTS = {str: "", int: "::int8", bool: "::bool"}


def write_rows(connection: Connection, rows: Rows) -> None:
    """No key may be in `rows` twice."""
    for target, values in rows.items():
        if connection.dialect.name == "postgresql":
            sql = text(postgres_write(target, ":rows"))
            connection.execute(sql, {"rows": as_json(target, values)})
        else:
            connection.execute(_sqlite_write(target), values)


def as_json(target: Target, rows: list[Row]) -> bytes | bytearray:
    """The parameter of `postgres_write`: an array for each row, since names cost more to read."""
    values = map(_values_of(target), rows)
    if len(rows) < MANY_ROWS:
        return msgspec.json.encode([*values])
    return long_array(values)


def _columns(target: Target) -> list[Column[Any]]:
    return [*(target.table.primary_key if target.action == "delete" else target.table).columns]


@cache
def _values_of(target: Target) -> Callable[[Row], object]:
    return itemgetter(*[each.name for each in _columns(target)])


def postgres_write(target: Target, parameter: str, where: str = "true") -> str:
    """SQL that applies the rows. One parameter is far cheaper to send than a parameter for
    each value."""
    table, key = target.table, ", ".join(target.table.primary_key.columns.keys())
    # Kept short, since psycopg parses a statement of over 4 KiB again each time.
    values = ",".join(
        f'(v->>{place}){_CASTS[each.type.python_type]} "{each.name}"'
        for place, each in enumerate(_columns(target))
    )
    items = f"jsonb_array_elements(CAST(convert_from({parameter}, 'UTF8') AS jsonb))"
    source = f"(SELECT {values} FROM {items} AS v) AS new"
    if target.action == "delete":
        return (
            f"DELETE FROM {table.name} WHERE ({key}) IN (SELECT {key} FROM {source} WHERE {where})"
        )
    names = ", ".join(f'"{each.name}"' for each in table.columns)
    sql = f"INSERT INTO {table.name} ({names}) SELECT * FROM {source} WHERE {where}"
    if target.action == "upsert":
        changes = ", ".join(f"{name} = excluded.{name}" for name in _changing(target))
        sql += f" ON CONFLICT ({key}) DO UPDATE SET {changes}"
    return sql


@cache
def _sqlite_write(target: Target) -> Executable:
    table = target.table
    if target.action == "delete":
        return delete(table).where(*[each == bindparam(each.name) for each in table.primary_key])
    if target.action == "insert":
        return insert(table)
    new = sqlite.insert(table)
    changes = {name: new.excluded[name] for name in _changing(target)}
    return new.on_conflict_do_update(list(table.primary_key), set_=changes)


def _changing(target: Target) -> list[str]:
    return [column.name for column in target.table.columns if not column.primary_key]
