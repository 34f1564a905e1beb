"""What a commit changes in each member's view. Only the parts that it touched are made again,
each once for all who see it alike."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import compress
from operator import attrgetter, is_not
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import astuple

from rollbook_domain.kernel.decide.catalog import InPlay, in_play, rules_of
from rollbook_domain.kernel.decide.pack import Pack
from rollbook_domain.kernel.model.aggregates import Aggregate, KeyedAggregate, Lens, Move
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.views import view
from rollbook_domain.kernel.views.patches import Difference, Operation, diff, pointer
from rollbook_domain.kernel.views.questions import may_ask

Item = TypeVar("Item")
# An item's id, and the item before and after. None is one that is not there.
Changed = tuple[str, Item | None, Item | None]
_lens = attrgetter("lens")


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


def keyed_part(aggregate: KeyedAggregate[Item], items: list[Changed[Item]], rules: InPlay) -> Part:
    secret = [
        i for _, old, new in items for i in (old, new) if i is not None and aggregate.secret(i)
    ]

    def lens(member: Member) -> Hashable:
        return tuple([aggregate.access(item, member) for item in secret])

    def compare(member: Member) -> list[Difference]:
        found: list[Difference] = []
        for key, old, new in items:
            path = pointer(f"/{aggregate.key}", key)
            diff(
                aggregate.seen(old, member, rules), aggregate.seen(new, member, rules), path, found
            )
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
            yield self._part("/options", None, lambda state, _: view.options_view(state))
        for each in stale:
            if not isinstance(each, KeyedAggregate):
                make = partial(view.aggregate_view, aggregate=each)
                yield self._part(f"/{each.key}", self._lens([each]), make)
        for name, read in view.TABLE_PARTS.items():
            if read(self.before) is not read(self.after):
                yield self._part(f"/{name}", None, partial(_for_anyone, read))

        packs = [pack for pack, read in playing.readable.items() if options or noticed & read]
        if packs:
            yield Part(lambda member: member.id, partial(self._offers, packs))
        if any(pack.actors for pack in packs):
            yield self._part("/actions/characters", lambda member: member.id, view.actors)
        if any(each.moves for each in stale):
            yield self._moves([each for each in playing.aggregates if each.moves])
        if self._asks(stale):
            yield self._part("/actions/questions", _each_who_answers, view.questions)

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
        if view.offered(self.before, member, among) == view.offered(self.after, member, among):
            return []
        old, new = view.offered(self.before, member), view.offered(self.after, member)
        return differences_at(old, new, "/actions/commands")

    def _moves(self, aggregates: list[Aggregate[Any]]) -> Part:
        lenses = {each: self._lens([each]) for each in aggregates}
        made: dict[Hashable, list[Move]] = {}

        def moves(state: State, member: Member) -> tuple[Move, ...]:
            found: list[Move] = []
            for each, lens in lenses.items():
                key = (state is self.after, each, member.role, lens(member))
                if key not in made:
                    made[key] = list(view.moves_of(state, member, each))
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


class Change:
    """What lies between two states. It is worked out once, and then seen through any eyes."""

    def __init__(self, before: State, after: State) -> None:
        self.before, self.after = before, after
        self._items: dict[KeyedAggregate[Any], list[Changed[Any]]] = {}
        self._changed: list[Aggregate[Any]] = []
        self._parts: list[Part] | None = None
        if (old := before.game) is not (new := after.game):
            differ = map(is_not, astuple(old)[1:], astuple(new)[1:])
            self._changed = list(compress(rules_of(after).aggregates, differ))
            for each in self._changed:
                if isinstance(each, KeyedAggregate):
                    self._items[each] = _changed_items(old.read(each), new.read(each))

    def items(self, aggregate: KeyedAggregate[Item]) -> list[Changed[Item]]:
        return self._items.get(aggregate, [])

    @property
    def count(self) -> int:
        """How many items it changes."""
        return sum(map(len, self._items.values()))

    def patch(self, member: Member) -> list[Operation]:
        return [difference.operation() for difference in self.differences(member)]

    def differences(self, member: Member) -> list[Difference]:
        if self._reseats(member):
            return differences_at(view.view(self.before, member), view.view(self.after, member), "")
        viewer = view.seat_at(self.after, member)
        return [each for part in self._touched() for each in part.differences(viewer)]

    def lens(self, member: Member) -> Hashable:
        """Members with equal lenses get equal patches."""
        if self._reseats(member):
            return member.id
        viewer = view.seat_at(self.after, member)
        return tuple(
            [id(found) if (found := part.differences(viewer)) else 0 for part in self._touched()]
        )

    def is_same_for_all(self) -> bool:
        return self.before.table is self.after.table and not any(map(_lens, self._touched()))

    def _reseats(self, member: Member) -> bool:
        """Whether the member's own seat has changed, or the packs, which any part may hang on."""
        old, new = self.before.table, self.after.table
        return old is not new and (
            old.packs is not new.packs or old.members.get(member.id) != new.members.get(member.id)
        )

    def _touched(self) -> list[Part]:
        if self._parts is None:
            playing = in_play(self.after)
            self._parts = [keyed_part(each, items, playing) for each, items in self._items.items()]
            skimmed = playing.skimmed
            # The rest of a view is left alone by a change that all who read it only skim.
            noticed = {a for a in self._changed if not (a in skimmed and self._keeps_outline(a))}
            options = self.before.game.options is not self.after.game.options
            asked = self.before.timeline.asked is not self.after.timeline.asked
            if noticed or options or asked or self.before.table is not self.after.table:
                self._parts += WholeParts(self.before, self.after).touched(noticed, options=options)
        return self._parts

    def _keeps_outline(self, aggregate: Any) -> bool:
        for _, old, new in self._items[aggregate]:
            if old is None or new is None or aggregate.outline(old) != aggregate.outline(new):
                return False
        return True


def _changed_items(old: dict[str, Item], new: dict[str, Item]) -> list[Changed[Item]]:
    # Done without a Python loop, so that a command costs the same however many items there are.
    keys = compress(new, map(is_not, new.values(), map(old.get, new)))
    changed: list[Changed[Item]] = [(key, old.get(key), new[key]) for key in keys]
    if len(old) + sum([before is None for _, before, _ in changed]) != len(new):
        changed += [(key, item, None) for key, item in old.items() if key not in new]
    return changed
