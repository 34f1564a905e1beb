"""One row for each command in effect, with the terms that it is found by."""

from sqlalchemy import Index, text

from rollbook_domain.kernel.model.audience import EVERYONE
from rollbook_server.projections.story.reading import (
    characters_in,
    command_type,
    text_of,
    turning_of,
)
from rollbook_server.projections.story.terms import (
    GAME,
    MARKED,
    TOLD,
    Fact,
    block_term,
    terms_for,
    words_of,
)
from rollbook_server.projections.tellings import Telling
from rollbook_server.tables import Row, table

# `place` is where the command was first given. The telling in effect runs from `seq` to `last`.
# The text index on `terms` differs by database, and only the migration and store/search.py know it.
TABLE = table("story", {"session_id": str, "place": int}, seq=int, last=int, time=str, terms=str)
Index("story_by_seq", TABLE.c.session_id, TABLE.c.seq)
Index("story_by_time", TABLE.c.session_id, TABLE.c.time, TABLE.c.place)
RETOLD = text("seq <> place")
Index(
    "story_retold", TABLE.c.session_id, TABLE.c.place, sqlite_where=RETOLD, postgresql_where=RETOLD
)

# PostgreSQL takes a megabyte of terms for one row.
_MOST_TERMS = 50_000


def rows(telling: Telling) -> list[Row]:
    opener, told = telling.records[0], telling.told
    marked = [each for each in telling.records if turning_of(each.line.event)]
    if not (told or marked):
        return []
    terms = terms_for(opener.entry.audience, [("type", command_type(opener.line.event))])
    terms.append(block_term(telling.place))
    if opener.line.event.undoable():
        terms += terms_for(opener.entry.audience, [GAME])
    for record in marked:
        terms += terms_for(record.entry.audience, [MARKED])
    words: list[str] = []
    # Public words come first, so that no secret can crowd one out.
    for record in sorted(told, key=lambda each: each.entry.audience != EVERYONE):
        event, audience = record.line.event, record.entry.audience
        facts: list[Fact] = [
            TOLD,
            ("member", telling.origin.line.member),
            ("type", event.stored_as),
        ]
        facts += [("character", each) for each in characters_in(event)]
        terms += terms_for(audience, facts)
        words += terms_for(audience, words_of(text_of(event)))
    return [
        {
            "place": telling.place,
            "seq": opener.entry.seq,
            "last": max(each.entry.seq for each in told + marked),
            "time": telling.origin.time,
            "terms": " ".join([*dict.fromkeys(terms + words)][:_MOST_TERMS]),
        }
    ]
