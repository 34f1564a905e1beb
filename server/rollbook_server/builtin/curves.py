"""A character's curves: its pools, and each number that an added pack keeps for it."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.kernel.decide.catalog import in_play
from rollbook_domain.kernel.model.aggregates import Aggregate
from rollbook_domain.kernel.model.events import GameEvent
from rollbook_server.builtin.kept import entry_seen, kept_parts, label_of, values_in
from rollbook_server.builtin.pools import PoolsAt, pools_of
from rollbook_server.queries.story_reader import StoryReader
from rollbook_server.store.paging import Span, between


class Pools(Struct, frozen=True, omit_defaults=True):
    """`labels` has words for each name in a `kept`."""

    pools: list[PoolsAt]
    labels: dict[str, str] = {}


def curves_of(story: StoryReader, character: str, span: Span) -> Pools:
    found = {each.seq: each for each in pools_of(story, character, span)}
    first, last = between(span.after, span.before, story.now)
    # A page that is cut short has nothing beyond its end, or the next would skip some pools.
    if found and span.backwards:
        first = min(found)
    elif found and pools_of(story, character, Span(max(found), span.before, 1)):
        last = max(found)
    labels: dict[str, str] = {}
    kept = [each for each in _kept(story, character, last, labels) if each[0] >= first]
    for place, numbers in kept:
        found[place] = replace(found.get(place) or PoolsAt(place, None, None, None), kept=numbers)
    points = [found[place] for place in sorted(found)]
    page = points[-span.limit :] if span.backwards else points[: span.limit]
    return Pools(page, {name: labels[name] for each in page for name in each.kept})


def _kept(
    story: StoryReader, character: str, last: int, labels: dict[str, str]
) -> Iterator[tuple[int, dict[str, int]]]:
    """The numbers that each command changed. They are folded from the events that the member may
    read, so that one who is shown a sheet later is not shown its past."""
    now, every = story.now.game, kept_parts(story.now)
    parts = [each for each in every if character in now.read(each)]
    game, shown = now, dict[str, int]()
    for part in parts:
        game = game.holding(part, part.initial)
    for page in story.pages_with(_changing(story, parts), last):
        for found, entries in story.tellings(page):
            before = game
            for each in story.readable(entries):
                if isinstance(event := each.line.event, GameEvent) and "." in event.stored_as:
                    game = event.apply(game)
            numbers = {}
            for part in parts:
                if (held := game.read(part)).get(character) != before.read(part).get(character):
                    entry = entry_seen(
                        now.holding(part, held), part, story.member, character, in_play(story.now)
                    )
                    for keys, value in values_in(entry).items():
                        if (
                            type(value) is int
                            and shown.get(name := ".".join((part.key, *keys))) != value
                        ):
                            numbers[name], labels[name] = value, label_of(part, keys, every)
            if numbers:
                shown |= numbers
                yield found.place, numbers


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
