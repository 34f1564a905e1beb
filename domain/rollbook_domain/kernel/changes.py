"""What a commit changes in each member's view. Only the parts that it touched are made again."""

from collections.abc import Hashable
from itertools import compress, starmap
from operator import attrgetter, is_not
from typing import Any

from msgspec.structs import astuple

from rollbook_domain.kernel import views
from rollbook_domain.kernel.deciding.catalog import in_play, rules_of
from rollbook_domain.kernel.model.aggregates import Aggregate, KeyedAggregate
from rollbook_domain.kernel.model.patches import Difference, Operation
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.parts import Changed, Item, Part, WholeParts, differences_at, keyed_part

_lens = attrgetter("lens")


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
            return differences_at(
                views.view(self.before, member), views.view(self.after, member), ""
            )
        viewer = views.seat_at(self.after, member)
        return [each for part in self._touched() for each in part.differences(viewer)]

    def lens(self, member: Member) -> Hashable:
        """Members with equal lenses get equal patches."""
        if self._reseats(member):
            return member.id
        viewer = views.seat_at(self.after, member)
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
            self._parts = list(starmap(keyed_part, self._items.items()))
            skimmed = in_play(self.after).skimmed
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
