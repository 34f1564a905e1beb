"""The parts of a view that a commit touches. Each is compared once for all who see it alike."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct

from rollbook_domain.kernel import views
from rollbook_domain.kernel.deciding.catalog import in_play
from rollbook_domain.kernel.deciding.pack import Pack
from rollbook_domain.kernel.model.actions import Move
from rollbook_domain.kernel.model.aggregates import Aggregate, KeyedAggregate, Lens
from rollbook_domain.kernel.model.patches import Difference, diff, pointer
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.questions import may_ask

Item = TypeVar("Item")
# An item's id, and the item before and after. None is one that is not there.
Changed = tuple[str, Item | None, Item | None]


class Part:
    """A part of the view that may have changed."""

    def __init__(self, lens: Lens | None, compare: Callable[[Member], list[Difference]]) -> None:
        """With no `lens`, everyone sees the same."""
        self.lens, self._compare = lens, compare
        self._found: dict[Hashable, list[Difference]] = {}

    def differences(self, member: Member) -> list[Difference]:
        key = self.lens and self.lens(member)
        if key not in self._found:
            found, earlier = self._compare(member), [*self._found.values()]
            # Equal findings are made one object, so that those members can share a frame.
            self._found[key] = earlier[earlier.index(found)] if found in earlier else found
        return self._found[key]


def keyed_part(aggregate: KeyedAggregate[Item], items: list[Changed[Item]]) -> Part:
    secret = [
        i for _, old, new in items for i in (old, new) if i is not None and aggregate.secret(i)
    ]

    def lens(member: Member) -> Hashable:
        return tuple([aggregate.access(item, member) for item in secret])

    def compare(member: Member) -> list[Difference]:
        found: list[Difference] = []
        for key, old, new in items:
            path = pointer(f"/{aggregate.key}", key)
            diff(aggregate.seen(old, member), aggregate.seen(new, member), path, found)
        return found

    return Part(lens if secret else None, compare)


class WholeParts(Struct, frozen=True):
    """Those that are made whole, before and after, to be compared."""

    before: State
    after: State

    def touched(self, noticed: set[Aggregate[Any]], *, options: bool) -> Iterator[Part]:
        playing = in_play(self.after)
        stale = [each for each in playing.aggregates if noticed & {each, *each.reads}]
        if options:
            yield self._part("/options", None, lambda state, _: views.options_view(state))
        for each in stale:
            if not isinstance(each, KeyedAggregate):
                make = partial(views.aggregate_view, aggregate=each)
                yield self._part(f"/{each.key}", self._lens([each]), make)
        for name, read in views.TABLE_PARTS.items():
            if read(self.before) is not read(self.after):
                yield self._part(f"/{name}", None, partial(_for_anyone, read))

        packs = [pack for pack, read in playing.readable.items() if options or noticed & read]
        if packs:
            yield Part(lambda member: member.id, partial(self._offers, packs))
        if any(pack.actors for pack in packs):
            yield self._part("/actions/characters", lambda member: member.id, views.actors)
        if any(each.moves for each in stale):
            yield self._moves([each for each in playing.aggregates if each.moves])
        if self._asks(stale):
            yield self._part("/actions/questions", _each_who_answers, views.questions)

    def _asks(self, stale: list[Aggregate[Any]]) -> bool:
        old, new = self.before, self.after
        return old.timeline.asked is not new.timeline.asked or any(
            may_ask(old, each) or may_ask(new, each) for each in stale if each.questions
        )

    def _part(self, path: str, lens: Lens | None, make: Callable[[State, Member], object]) -> Part:
        return Part(lens, lambda m: differences_at(make(self.before, m), make(self.after, m), path))

    def _lens(self, aggregates: list[Aggregate[Any]]) -> Lens:
        lenses = [
            each.lens(game.read(each), *map(game.read, each.reads))
            for each in aggregates
            for game in (self.before.game, self.after.game)
        ]
        return lambda member: tuple([lens(member) for lens in lenses])

    def _offers(self, packs: list[Pack], member: Member) -> list[Difference]:
        among = [kind for pack in packs for kind in pack.commands if kind.scope != "server"]
        if views.offered(self.before, member, among) == views.offered(self.after, member, among):
            return []
        old, new = views.offered(self.before, member), views.offered(self.after, member)
        return differences_at(old, new, "/actions/commands")

    def _moves(self, aggregates: list[Aggregate[Any]]) -> Part:
        lenses = {each: self._lens([each]) for each in aggregates}
        made: dict[Hashable, list[Move]] = {}

        def moves(state: State, member: Member) -> tuple[Move, ...]:
            found: list[Move] = []
            for each, lens in lenses.items():
                key = (state is self.after, each, member.role, lens(member))
                if key not in made:
                    made[key] = list(views.moves_of(state, member, each))
                found += made[key]
            return tuple(found)

        def alike(member: Member) -> Hashable:
            return member.role, *[lens(member) for lens in lenses.values()]

        return self._part("/actions/moves", alike, moves)


def _each_who_answers(member: Member) -> Hashable:
    return member.role != "spectator" and member.id


def _for_anyone(read: Callable[[State], object], state: State, _: Member) -> object:
    return read(state)


def differences_at(old: object, new: object, path: str) -> list[Difference]:
    found: list[Difference] = []
    diff(old, new, path, found)
    return found
