"""Finds the story's tellings for one member, and reads their entries from the log."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from msgspec import Struct

from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_server.ledger.codec import DecodedEntry
from rollbook_server.projections.search_terms import (
    NOTICE,
    TOLD,
    Fact,
    terms_sought,
)
from rollbook_server.store.log import StoredLog, entries_at
from rollbook_server.store.paging import PAGE
from rollbook_server.store.story_search import Found, Sought, search


def batched(found: Sequence[Found]) -> Iterator[Sequence[Found]]:
    """About a page of entries at a time."""
    start = entries = 0
    for end, each in enumerate(found, 1):
        entries += len(each.positions)
        if entries >= PAGE or end == len(found):
            yield found[start:end]
            start, entries = end, 0


# For what is public by other means, or is only folded.
ALL_SEEING = Member("", "", "gm")


class StoryReader(Struct, frozen=True):
    log: StoredLog
    now: State
    member: Member

    def find(
        self,
        facts: Sequence[Fact],
        first: int,
        last: int,
        limit: int,
        *,
        backwards: bool = False,
        notices: bool = False,
    ) -> list[Found]:
        """The tellings of which this member may know all of these facts. With `notices`, a notice
        counts as told."""
        also = terms_sought(self.member, NOTICE) if notices else ()
        choices = [
            terms_sought(self.member, fact) + (also if fact == TOLD else ())
            for fact in dict.fromkeys(facts)
        ]
        return search(self.log, Sought(choices, first, last, limit, backwards))

    def pages(self, first: int, last: int) -> Iterator[list[Found]]:
        while page := self.find([TOLD], first, last, PAGE):
            yield page
            first = page[-1].place + 1

    def with_events(
        self, types: Sequence[str], first: int, last: int, limit: int, *, backwards: bool = False
    ) -> list[Found]:
        """The tellings in which this member may read an event of any of these types."""
        terms = tuple([it for each in types for it in terms_sought(self.member, ("type", each))])
        return search(self.log, Sought([terms], first, last, limit, backwards)) if terms else []

    def tellings(self, found: Sequence[Found]) -> Iterator[tuple[Found, list[DecodedEntry]]]:
        """Each with its entries, sealed or not."""
        for batch in batched(found):
            stored = entries_at(self.log, [seq for each in batch for seq in each.positions])
            entries = {entry.seq: self.log.read(entry) for entry in stored}
            yield from [(each, [entries[seq] for seq in each.positions]) for each in batch]

    def readable(self, entries: Sequence[DecodedEntry]) -> list[DecodedEntry]:
        return [each for each in entries if admits(each.entry.audience, self.member)]

    def evening_at(self, position: int) -> int:
        return bisect_right(self.now.table.evenings, position, key=lambda evening: evening.at)

    def evening(self, number: int) -> tuple[int, int]:
        """Its first and last position. One that has not begun has none between them."""
        starts = [1, *[each.at for each in self.now.table.evenings], self.now.seq + 1]
        return (starts[number], starts[number + 1] - 1) if number + 1 < len(starts) else (1, 0)
