"""How a table is declared. Every key starts with the session id, so the data shards by session."""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, MetaData, Table, Text
from sqlalchemy.types import TypeEngine

Row = dict[str, Any]
# A row without its names, in the order of its table's columns.
Values = tuple[Any, ...]

metadata = MetaData()


_TEXT = Text().with_variant(Text(collation="C"), "postgresql")


def table(name: str, key: dict[str, type], /, nullable: str = "", **columns: type) -> Table:
    kinds: dict[type, TypeEngine[Any]] = {str: _TEXT, int: BigInteger(), bool: Boolean()}
    return Table(
        name,
        metadata,
        *[
            Column(each, kinds[kind], primary_key=True, autoincrement=False)
            for each, kind in key.items()
        ],
        *[
            Column(each, kinds[kind], nullable=each in nullable.split())
            for each, kind in columns.items()
        ],
    )
