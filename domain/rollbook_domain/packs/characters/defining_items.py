"""Defining and removing the library's items, and showing each to those who see it on a sheet."""

from collections.abc import Iterable
from itertools import chain
from operator import attrgetter
from typing import Self

from msgspec.structs import replace

from rollbook_domain.pack import (
    EVERYONE,
    GM_ONLY,
    Audience,
    Command,
    Definition,
    Game,
    GameEvent,
    Id,
    Member,
    Name,
    Note,
    Play,
    Refusal,
    admits,
    folded,
    gm_and,
    reaction,
)
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.applying_effects import check_effect
from rollbook_domain.packs.characters.effect import Effect
from rollbook_domain.packs.characters.item_library import (
    ITEMS,
    DefinedItem,
    ItemId,
    Items,
    spelling,
)
from rollbook_domain.packs.characters.items import ItemGained, rename_item
from rollbook_domain.packs.characters.sheet_events import SheetEvent
from rollbook_domain.packs.characters.wording import effect_facts


def _told(item: DefinedItem) -> str:
    facts = effect_facts(item.effect) if item.effect else []
    return "; ".join(facts) or "has its effect left to the table"


class ItemDefined(GameEvent, frozen=True):
    """An item of the library as it now stands, whether new or written anew. It is sealed unless
    the table knows of it."""

    aggregate = ITEMS

    item: DefinedItem
    replaced: bool

    def apply_to(self, items: Items) -> Items:
        return {**items, self.item.id: self.item}

    def text(self) -> str:
        return f"The item {self.item.name}{' now' * self.replaced} {_told(self.item)}."


class ItemShown(GameEvent, frozen=True):
    """An item is on a sheet, so its definition is shown: to the table, or to one `member` who may
    read that sheet."""

    aggregate = ITEMS

    item: DefinedItem
    member: str | None

    def apply_to(self, items: Items) -> Items:
        if self.member is None:
            return {**items, self.item.id: self.item}
        shown_to = tuple(sorted({*items.get(self.item.id, self.item).shown_to, self.member}))
        return {**items, self.item.id: replace(self.item, shown_to=shown_to)}

    def shows(self) -> bool:
        return self.member is None

    def text(self) -> str:
        return f"{self.item.name} {_told(self.item)}."


class ItemRemoved(GameEvent, frozen=True):
    """An item leaves the library. Those that are carried stay, and do nothing."""

    aggregate = ITEMS

    item: str
    item_name: str

    def apply_to(self, items: Items) -> Items:
        return {key: item for key, item in items.items() if key != self.item}

    def text(self) -> str:
        return f"{self.item_name} is removed from the library’s items."


def _show_to(play: Play, item: DefinedItem, members: Iterable[str]) -> None:
    """Each is told alone, so that none learns who else knows."""
    for member in sorted(members):
        play.record_aside(ItemShown(replace(item, shown_to=()), member), gm_and([member]))


def _readers(play: Play, audiences: Iterable[Audience]) -> set[str]:
    players = [each for each in play.state.table.members.values() if each.role != "gm"]
    return {each.id for audience in {*audiences} for each in players if admits(audience, each)}


@reaction(ItemGained, SheetEvent)
def show_what_is_carried(play: Play, events: list[ItemGained | SheetEvent], before: Game) -> None:
    """Shows a secret item to whoever may read a sheet that carries it. Only items that the actor
    knows of are shown, so a player learns nothing by adding a guessed name to their sheet."""
    items = play.read(ITEMS).values()
    if not (secrets := [it for it in items if not it.known and it.is_known_to(play.actor)]):
        return
    seen: dict[str, set[Audience]] = {}
    for event in events:
        if sheet := play.read(SHEETS).get(event.character):
            for name in [event.item] if isinstance(event, ItemGained) else sheet.items:
                seen.setdefault(folded(name), set()).add(sheet.sheet_known_to)
    for item in secrets:
        audiences = {each for name in item.spellings for each in seen.get(name, ())}
        if EVERYONE in audiences:
            play.record_aside(ItemShown(replace(item, known=True, shown_to=()), None), EVERYONE)
        else:
            _show_to(play, item, _readers(play, audiences) - {*item.shown_to})


class DefineItem(Definition, frozen=True):
    """Says what an item does when it is used, and replaces any definition of that id. A sheet
    carries it under its `name` or its id. Only the GM can read it until it is on a sheet, and then
    whoever may read that sheet can."""

    shelf = "items"

    item: Id
    name: Name
    effect: Effect | None = None
    description: Note | None = None

    def decide(self, play: Play) -> None:
        new = DefinedItem(self.item, self.name, self.effect, self.description)
        self._check(play, new)
        old = play.read(ITEMS).get(self.item)
        if old and old.known:
            play.intervene("edit")
        if old:
            _follow_the_name(play, old, new)
        sheets = play.read(SHEETS).values()
        audiences = {each.sheet_known_to for each in sheets if each.items and new.on(each)}
        known = EVERYONE in audiences or bool(old and old.known)
        defined = ItemDefined(replace(new, known=known), replaced=old is not None)
        play.record(defined, EVERYONE if known else GM_ONLY)
        if not known:
            _show_to(play, new, _readers(play, audiences) | {*(old.shown_to if old else ())})

    def redefine(self, play: Play) -> None:
        self.decide(play)

    def _check(self, play: Play, new: DefinedItem) -> None:
        check_effect(play, new.effect)
        others = dict(play.read(ITEMS))
        others.pop(new.id, None)
        names = chain(others, map(attrgetter("name"), others.values()))
        if not new.spellings.isdisjoint(map(spelling, names)):
            other = next(each for each in others.values() if new.spellings & each.spellings)
            raise Refusal(
                "item_exists",
                f"A sheet could not tell it from {other.name} ({other.id!r}). Give it another name "
                "and id, or use that id to replace that one.",
            )

    @classmethod
    def held(cls, game: Game) -> dict[str, Self]:
        items = game.read(ITEMS).items()
        return {key: cls(key, it.name, it.effect, it.description) for key, it in items}


def _follow_the_name(play: Play, old: DefinedItem, new: DefinedItem) -> None:
    """What is carried under the old name must not lose its effect."""
    if old.name == new.name:
        return
    for sheet in play.read(SHEETS).values():
        if old.known or old.on(sheet):
            rename_item(play, sheet, old.name, new.name)


class RemoveItem(Command, frozen=True):
    """Takes an item out of the library. Those that are carried stay on their sheets, and have no
    effect when they are used."""

    gm_only = True

    item: ItemId

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return bool(game.read(ITEMS))

    def decide(self, play: Play) -> None:
        if (item := play.read(ITEMS).get(self.item)) is None:
            raise play.unknown("item", self.item, "DefineItem adds one.")
        if item.known:
            play.intervene("edit")
        alone = [gm_and([member]) for member in item.shown_to] or [GM_ONLY]
        for audience in [EVERYONE] if item.known else alone:
            play.record(ItemRemoved(item.id, item.name), audience)
