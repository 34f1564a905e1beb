"""Finds rolls, reveals and interventions through their projections."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from sqlalchemy import Column, ColumnElement, or_, select

from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.ranges import holds, touches
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_server.projections.commands import INTERVENTIONS
from rollbook_server.projections.rolls import BLOCK, REVEALS, ROLLS, blocks_to_search
from rollbook_server.store.log import StoredLog
from rollbook_server.store.paging import PAGE, Query, Span

_R, _REVEALS = ROLLS.table.c, REVEALS.table.c


class RollFilter(Struct, frozen=True):
    member: str | None = None
    character: str | None = None
    kind: str | None = None
    die: int | str | None = None
    undone: bool | None = None


def find_rolls(
    log: StoredLog, now: State, reader: Member, span: Span, wanted: RollFilter
) -> list[int]:
    """The positions of the rolls. Only a roll that the reader may see can match a filter."""
    named = [
        (_R.member, wanted.member),
        (_R.character_id, wanted.character),
        (_R.kind, wanted.kind),
    ]
    only: list[ColumnElement[bool]] = [column == value for column, value in named if value]
    if wanted.die is not None:
        only.append(_R.sides.contains(f",{wanted.die},"))
    if not only and wanted.undone is None:
        return _page(log, now, _R.roll, span)
    found: list[int] = []
    limit = min(span.limit, PAGE)
    for first, last in _worth_searching(log, now, span, wanted):
        readable = _readable(log, now, reader, first, last)
        rows = _rows(log, now, _R.roll, Span(first - 1, last + 1, BLOCK), readable, *only)
        for _, seq in reversed(rows) if span.backwards else rows:
            # What is undone is no column, since every undo would have to rewrite it.
            if wanted.undone in (None, holds(now.timeline.undone, seq)):
                found.append(seq)
        if len(found) >= limit:
            break
    return sorted(found[:limit])


def _worth_searching(
    log: StoredLog, now: State, span: Span, wanted: RollFilter
) -> list[tuple[int, int]]:
    """The first and last roll of each block that may hold a match, in the order of reading."""
    first, last = (span.after or 0) + 1, now.dice.rolls
    if span.before is not None:
        last = min(last, span.before - 1)
    if first > last:
        return []
    search = (wanted.member or None, wanted.character or None, wanted.kind or None, wanted.die)
    found = [
        (max(first, block * BLOCK + 1), min(last, (block + 1) * BLOCK))
        for block in blocks_to_search(log, search, (last - 1) // BLOCK + 1)
        if (block + 1) * BLOCK >= first
    ]
    if wanted.undone:
        ends = _R.roll.in_([roll for each in found for roll in each])
        query = select(_R.roll, _R.seq).where(_R.session_id == log.session, ends)
        at = {row.roll: row.seq for row in log.rows(query)}
        found = [each for each in found if touches(now.timeline.undone, at[each[0]], at[each[1]])]
    return found[::-1] if span.backwards else found


def _readable(
    log: StoredLog, now: State, reader: Member, first: int, last: int
) -> ColumnElement[bool]:
    """Holds for the rolls between these two numbers that the reader may see."""
    labels = select(_R.audience).where(_R.session_id == log.session, _R.roll.between(first, last))
    audiences = [each for (each,) in log.rows(labels.distinct()) if admits(each, reader)]
    revealed = _reveals(log, now, first, last).with_only_columns(_REVEALS.roll)
    return or_(_R.audience.in_(audiences), _R.roll.in_(revealed))


def find_interventions(log: StoredLog, now: State, span: Span) -> list[int]:
    return _page(log, now, INTERVENTIONS.table.c.seq, span)


def _page(
    log: StoredLog, now: State, key: Column[Any], span: Span, *only: ColumnElement[bool]
) -> list[int]:
    return sorted(seq for _, seq in _rows(log, now, key, span, *only))


def _rows(
    log: StoredLog, now: State, key: Column[Any], span: Span, *only: ColumnElement[bool]
) -> Sequence[Sequence[int]]:
    """The key and the position of each, in the direction that the page is read."""
    columns = key.table.c
    query = select(key.label("key"), columns.seq).where(
        columns.session_id == log.session, columns.seq <= now.seq, key > (span.after or 0), *only
    )
    if span.before is not None:
        query = query.where(key < span.before)
    query = query.order_by(key.desc() if span.backwards else key).limit(min(span.limit, PAGE))
    return log.rows(query)


def _reveals(log: StoredLog, now: State, first: int, last: int) -> Query:
    return select(_REVEALS.roll, _REVEALS.seq).where(
        _REVEALS.session_id == log.session,
        _REVEALS.roll.between(first, last),
        _REVEALS.seq <= now.seq,
    )


def reveals_of(log: StoredLog, now: State, first: int, last: int) -> dict[int, int]:
    """Where each revealed roll between these two numbers was revealed."""
    return {row.roll: row.seq for row in log.rows(_reveals(log, now, first, last))}
