"""The library's items, who knows of each, and which of them a name on a sheet stands for."""

from functools import lru_cache
from typing import Annotated

from msgspec.structs import replace

from rollbook_domain.pack import (
    Aggregate,
    Game,
    Id,
    Lens,
    Member,
    Play,
    Stored,
    folded,
    id_of,
    spelled,
)
from rollbook_domain.packs.characters.effect import Effect
from rollbook_domain.packs.characters.state import Character

ItemId = Annotated[Id, id_of("item")]
# Cached, since an import compares each of thousands of items with all the others.
spelling = lru_cache(maxsize=16_384)(folded)


class DefinedItem(Stored, frozen=True):
    id: str
    name: str
    effect: Effect | None = None
    description: str | None = None
    # Until the whole table knows of it, it is the secret of the GM and those it is `shown_to`.
    known: bool = False
    shown_to: tuple[str, ...] = ()

    @property
    def spellings(self) -> set[str]:
        """A sheet may carry it under its name or its id."""
        return {spelling(self.name), spelling(self.id)}

    def is_known_to(self, member: Member) -> bool:
        return self.known or member.role == "gm" or member.id in self.shown_to

    def on(self, sheet: Character) -> list[str]:
        spellings = self.spellings
        return [name for name in sheet.items if spelling(name) in spellings]


Items = dict[str, DefinedItem]


def items_as_seen(items: Items, viewer: Member) -> Items:
    """A player is not told who else has been shown one."""
    if viewer.role == "gm":
        return items
    return {
        key: item if item.known else replace(item, shown_to=(viewer.id,))
        for key, item in items.items()
        if item.is_known_to(viewer)
    }


def _lens(items: Items) -> Lens:
    shown = {member for item in items.values() for member in item.shown_to}
    return lambda member: member.id if member.id in shown else member.role == "gm"


# No two share a name or an id, so a name on a sheet stands for one at most.
ITEMS: Aggregate[Items] = Aggregate(
    "items", Items, initial={}, view=items_as_seen, as_known=items_as_seen, lens=_lens
)


def known_items(game: Game, member: Member) -> dict[str, str]:
    return {key: item.name for key, item in game.read(ITEMS).items() if item.is_known_to(member)}


def defined_item(play: Play, name: str) -> DefinedItem | None:
    """The item of that name or id, among those that the actor knows of. A player who keeps their
    own sheet therefore gains nothing by guessing the name of a secret one."""
    wanted = folded(name)
    known = (each for each in play.read(ITEMS).values() if each.is_known_to(play.actor))
    return next((each for each in known if wanted in each.spellings), None)


def carried(play: Play, sheet: Character, item: str) -> str | None:
    """The name under which the sheet carries that item, if it does. `item` is a name or an id."""
    if (name := spelled(item, sheet.items)) in sheet.items:
        return name
    defined = defined_item(play, item)
    return next(iter(defined.on(sheet)), None) if defined else None
