"""What stands out in a campaign, for a timeline."""

from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from msgspec import Struct

from rollbook_domain.kernel.model.events import TimelineMark
from rollbook_server.live.updates import text_for
from rollbook_server.projections.search_terms import (
    MARKED,
)
from rollbook_server.queries.story_reader import StoryReader
from rollbook_server.store.paging import PAGE


class Mark(Struct, frozen=True):
    seq: int
    kind: Literal[
        "evening", "fight", "fight_over", "bookmark", "fall", "milestone", "dispute", "correction"
    ]
    text: str


def marks_of(story: StoryReader, falls: Iterable[Mark]) -> list[Mark]:
    """In the order of play. Of fights, milestones and corrections, it gives the latest page."""
    table = story.now.table
    marks = [
        *[Mark(e.at, "evening", f"Evening {e.number}: {e.title}") for e in table.evenings],
        *[Mark(at, "bookmark", name) for name, at in table.bookmarks.items()],
        *[Mark(each.seq, "dispute", f"Disputed: {each.reason}") for each in table.disputes],
        *falls,
        *_turnings(story),
    ]
    return sorted(marks, key=lambda mark: mark.seq)


def _turnings(story: StoryReader) -> Iterator[Mark]:
    found = story.find([MARKED], 1, story.now.seq, PAGE, backwards=True)
    for each, entries in story.tellings(found):
        # A fight is stated once for each audience, and the last that a member reads is theirs.
        latest = {
            (kind, e.line.seq if kind == "milestone" else 0): e
            for e in story.readable(entries)
            if (kind := _kind(e.line.event.timeline_mark()))
        }
        for (kind, _), entry in latest.items():
            yield Mark(each.place, kind, text_for(entry, story.member))


def _kind(mark: TimelineMark | None) -> TimelineMark | None:
    """A word of a pack's own is a milestone."""
    return "milestone" if mark and mark not in get_args(TimelineMark) else mark
