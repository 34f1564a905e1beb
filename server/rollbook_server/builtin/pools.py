"""What each entry in effect says of a character's pools and status: for curves, for falls, and for
the view `damage_in_effect`."""

from collections.abc import Iterator
from typing import Any

from msgspec import UNSET, Struct
from sqlalchemy import ColumnElement, FromClause, Index, literal, or_, select, text, true, tuple_

from rollbook_domain.kernel.model.audience import EVERYONE
from rollbook_domain.kernel.model.events import Event, GameEvent
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.clock import TimeEvent
from rollbook_domain.packs.characters.edits import SheetEdited
from rollbook_domain.packs.characters.health import Damaged
from rollbook_domain.packs.characters.sheet_events import SheetEvent
from rollbook_domain.packs.characters.wording import STATUS_WORDS
from rollbook_server.projections.projection import Batch, LaggingProjection
from rollbook_server.projections.tellings import Telling, command_type
from rollbook_server.queries.marks import Mark
from rollbook_server.queries.story_reader import StoryReader
from rollbook_server.store.paging import PAGE, Span, between
from rollbook_server.tables import Values, table

# A null is a value that the entry does not give. Only a blow has the columns from `amount` on.
TABLE = table(
    "story_pools",
    {"session_id": str, "character_id": str, "place": int, "seq": int},
    nullable="hp sdc power_points status amount direct secret member command dealt_by "
    "dealt_by_name",
    audience=str,
    name=str,
    hp=int,
    sdc=int,
    power_points=int,
    status=str,
    amount=int,
    direct=bool,
    secret=bool,
    member=str,
    command=str,
    dealt_by=str,
    dealt_by_name=str,
)
_C = TABLE.c
_DOWN = text("status <> 'ok'")
Index("story_pools_down", _C.session_id, _C.place, sqlite_where=_DOWN, postgresql_where=_DOWN)

_VALUES = ("hp", "sdc", "power_points", "status")
_NO_VALUES, _NO_BLOW = (None,) * len(_VALUES), (None,) * 7


def _rows(batch: Batch) -> Iterator[Values]:
    for telling in batch.tellings:
        blows = _blows(telling)
        for decoded in telling.entries:
            line = decoded.line
            for character, name, values in _given(line.event):
                if values != _NO_VALUES:
                    key = (batch.log.session, character, telling.place, line.seq)
                    yield (
                        *key,
                        line.audience,
                        name,
                        *values,
                        *blows.get((line.seq, character), _NO_BLOW),
                    )


def _given(event: Event) -> Iterator[tuple[str, str, Values]]:
    """Each character's id and name, and its `_VALUES`."""
    if not isinstance(event, GameEvent) or event.aggregate is not SHEETS:
        return
    if isinstance(event, SheetEvent | SheetEdited) and event.sheet is not UNSET:
        yield event.sheet.id, event.sheet.name, _values(event.sheet)
    elif isinstance(event, TimeEvent):
        for each in event.changes:
            hp, sdc, *_ = _values(each.mending or each.toll)
            power_points = each.rest and each.rest.power_points
            status = each.toll.status if each.toll else each.status
            yield each.character, each.name, (hp, sdc, power_points, status)
    elif character := getattr(event, "character", None):
        values = _values(getattr(event, "changes", event))
        yield character, getattr(event, "name", character), values


def _values(part: object) -> Values:
    return tuple([None if (it := getattr(part, name, None)) is UNSET else it for name in _VALUES])


def _blows(telling: Telling) -> dict[tuple[int, str], Values]:
    """By position and victim. A blow is dealt by whoever its command last named as a dealer, and
    the damage of the rounds by nobody."""
    blows: dict[tuple[int, str], Values] = {}
    opener = telling.entries[0].line
    dealer: tuple[str | None, str | None] = (None, None)
    dealt_openly = True
    for decoded in telling.told:
        event, public = decoded.line.event, decoded.line.audience == EVERYONE
        if named := event.damage_dealer():
            dealt_openly = public or (dealt_openly and named[0] == dealer[0])
            dealer = named
        seq, given = decoded.line.seq, (telling.origin.line.member, command_type(opener.event))
        secret = not (public and opener.audience == EVERYONE)
        if isinstance(event, Damaged):
            how = event.amount, event.direct, secret or not dealt_openly
            blows[seq, event.character] = (*how, *given, *dealer)
        elif isinstance(event, TimeEvent):
            for each in event.changes:
                if each.toll and (lost := each.toll.damage):
                    blows[seq, each.character] = (lost, False, secret, *given, None, None)
    return blows


POOLS = LaggingProjection(TABLE, _rows)


class PoolsAt(Struct, frozen=True, omit_defaults=True):
    """What the command first given at `seq` left. A null is a pool that it did not set. `kept` has
    the numbers of added packs that it changed, by names such as `sanity.minds.sanity`."""

    seq: int
    hp: int | None
    sdc: int | None
    power_points: int | None
    kept: dict[str, int] = {}


def pools_of(story: StoryReader, character: str, span: Span) -> list[PoolsAt]:
    values = [_C[name] for name in PoolsAt.__struct_fields__[1:-1]]
    order = [each.desc() if span.backwards else each for each in (_C.place, _C.seq)]
    mine = select(_C.place, _C.seq, *values).where(
        _C.session_id == story.log.session,
        _C.character_id == character,
        _readable(TABLE, story.member),
        or_(*[each.is_not(None) for each in values]),
    )
    within = _C.place.between(*between(span.after, span.before, story.now))
    rows = [*story.log.rows(mine.where(within).order_by(*order).limit(span.limit))]
    if len(rows) == span.limit:
        # The page may have ended inside a command.
        rows += story.log.rows(mine.where(_C.place == rows[-1].place))
    found: dict[int, list[Any]] = {}
    for place, _, *given in sorted(rows, key=lambda row: (row.place, row.seq)):
        earlier = found.get(place, given)
        found[place] = [a if b is None else b for a, b in zip(earlier, given, strict=True)]
    return [PoolsAt(place, *each) for place, each in found.items()]


def falls(story: StoryReader) -> list[Mark]:
    """The latest times that a character was seen to pass out, sink into a coma or die."""
    earlier = TABLE.alias()
    was = (
        select(earlier.c.status)
        .where(
            earlier.c.session_id == _C.session_id,
            earlier.c.character_id == _C.character_id,
            tuple_(earlier.c.place, earlier.c.seq) < tuple_(_C.place, _C.seq),
            earlier.c.status.is_not(None),
            _readable(earlier, story.member),
        )
        .order_by(earlier.c.place.desc(), earlier.c.seq.desc())
        .limit(1)
        .scalar_subquery()
    )
    query = select(_C.place, _C.name, _C.status).where(
        _C.session_id == story.log.session, _DOWN, _readable(TABLE, story.member), _C.status != was
    )
    found = story.log.rows(query.order_by(_C.place.desc()).limit(PAGE))
    return [Mark(at, "fall", f"{name} is {STATUS_WORDS[status]}.") for at, name, status in found]


def _readable(table: FromClause, member: Member) -> ColumnElement[bool]:
    """`admits`, in SQL."""
    if member.role == "gm":
        return true()
    listed = (table.c.audience + literal(",")).contains(f",{member.id},", autoescape=True)
    return or_(table.c.audience == EVERYONE, listed)
