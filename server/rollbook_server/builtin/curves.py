"""A character's curves: its pools, and each number that an added pack keeps for it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.kernel.decide.catalog import in_play
from rollbook_domain.kernel.model.aggregates import Aggregate, public
from rollbook_domain.kernel.model.events import GameEvent
from rollbook_domain.kernel.model.game import Game
from rollbook_domain.kernel.views.view import as_known
from rollbook_server.builtin.added_values import entry_seen, kept_parts, label_of, values_in
from rollbook_server.builtin.pools import PoolsAt, pools_of
from rollbook_server.queries.story_reader import StoryReader
from rollbook_server.store.paging import Span, between

# How many commands are read at a time.
_STEP = 100

# A command's place, and the numbers that it changed.
_Point = tuple[int, dict[str, int]]


class Pools(Struct, frozen=True, omit_defaults=True):
    """`labels` has words for each name in a `kept`."""

    pools: list[PoolsAt]
    labels: dict[str, str] = {}


def curves_of(story: StoryReader, character: str, span: Span) -> Pools:
    found = {each.seq: each for each in pools_of(story, character, span)}
    first, last = between(span.after, span.before, story.now)
    # If the pools fill a page, look no further than they reach. A later point would move the start
    # of the next page past pools that have not been sent.
    if found and span.backwards:
        first = min(found)
    elif found and pools_of(story, character, Span(max(found), span.before, 1)):
        last = max(found)
    numbers = _KeptNumbers(story, character)
    kept = (numbers.latest if span.backwards else numbers.earliest)(first, last, span.limit)
    for place, changed in kept:
        found[place] = replace(found.get(place) or PoolsAt(place, None, None, None), kept=changed)
    points = [found[place] for place in sorted(found)]
    page = points[-span.limit :] if span.backwards else points[: span.limit]
    return Pools(page, {name: numbers.labels[name] for each in page for name in each.kept})


class _KeptNumbers:
    """The numbers that each command changed. They are folded from the events that the member may
    read, so that one who is shown a sheet later is not shown its past."""

    def __init__(self, story: StoryReader, character: str) -> None:
        self._story, self._character = story, character
        self._parts = [
            each for each in kept_parts(story.now) if character in story.now.game.read(each)
        ]
        self._types = _changing(story, self._parts)
        self.labels: dict[str, str] = {}

    def earliest(self, first: int, last: int, count: int) -> list[_Point]:
        found = self._story.with_events(self._types, first, last, 1)
        return [*islice(self._points(found[0].place, last), count)] if found else []

    def latest(self, first: int, last: int, count: int) -> list[_Point]:
        """Many of the events may be about others, so each look goes further back than the last."""
        points, reach = list[_Point](), max(count, _STEP)
        while len(points) < count and (
            found := self._story.with_events(self._types, first, last, reach, backwards=True)
        ):
            start = min([each.place for each in found])
            points[:0] = self._points(start, last)
            last, reach = start - 1, reach * 4
        return points

    def _points(self, first: int, last: int) -> Iterator[_Point]:
        """`first` is the place of a command that is in effect."""
        story, character = self._story, self._character
        then = story.log.state_at(self._start_before(first))
        shown = self._numbers(then.game, self._parts)
        game, known, after = story.now.game, as_known(then, story.member), then.seq
        for part in self._parts:
            game = game.holding(part, known.read(part) if then.seq else part.initial)
        while page := story.with_events(self._types, after + 1, last, _STEP):
            for found, entries in story.tellings(page):
                before = game
                for each in story.readable(entries):
                    if isinstance(event := each.line.event, GameEvent) and "." in event.stored_as:
                        game = event.apply(game)
                seen: dict[str, int] = {}
                for part in self._parts:
                    if (held := game.read(part)).get(character) != before.read(part).get(character):
                        seen |= self._numbers(story.now.game.holding(part, held), [part])
                changed = {name: it for name, it in seen.items() if shown.get(name) != it}
                shown |= changed
                if changed and found.place >= first:
                    yield found.place, changed
            after = page[-1].place

    def _start_before(self, place: int) -> int:
        """A position whose stored state this member's fold can start from."""
        bare = any(each.as_known is public and each.view is not public for each in self._parts)
        if bare and self._story.member.role != "gm":
            # The pack has no `as_known` to hide its secrets in a stored state, so fold from the
            # start, using only events that this member may read.
            return 0
        start = place - 1
        # Between a command and its correction, the log has the game as it stood uncorrected.
        for each in reversed(self._story.now.timeline.corrections):
            if each.at <= start < each.first:
                start = each.at - 1
        return start

    def _numbers(self, game: Game, parts: list[Aggregate[Any]]) -> dict[str, int]:
        numbers, story = {}, self._story
        for part in parts:
            entry = entry_seen(game, part, story.member, self._character, in_play(story.now))
            for keys, value in values_in(entry).items():
                if type(value) is int:
                    numbers[name := ".".join((part.key, *keys))] = value
                    if name not in self.labels:
                        self.labels[name] = label_of(part, keys, story.now)
        return numbers


def _changing(story: StoryReader, parts: list[Aggregate[Any]]) -> list[str]:
    """The types of event that may change these."""
    return [
        kind.stored_as
        for pack in (in_play(story.now).packs if parts else ())
        if not pack.built_in
        for kind in pack.events
        if issubclass(kind, GameEvent)
        and (kind.aggregate in parts or kind.implies is not GameEvent.implies)
    ]
