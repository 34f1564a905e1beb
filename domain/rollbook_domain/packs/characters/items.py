"""What a character carries."""

from msgspec.structs import replace

from rollbook_domain.pack import (
    MAX_COUNT,
    Command,
    Game,
    Member,
    Name,
    Note,
    Play,
    Positive,
    Refusal,
    admits,
    check_repeats,
    folded,
    spelled,
)
from rollbook_domain.packs.characters.edits import merged
from rollbook_domain.packs.characters.keeping import OnKeptSheets, kept, require_room
from rollbook_domain.packs.characters.sheet_events import CharacterEvent
from rollbook_domain.packs.characters.size_limits import gifts_from, own_items, require_share
from rollbook_domain.packs.characters.state import Character, CharacterId, Item
from rollbook_domain.packs.characters.targets import find_character

# The kinds of item that one player may put on a sheet that is not theirs.
_MOST_GIFTS = 50


class ItemGained(CharacterEvent, frozen=True):
    """A character gains `count` of an item, and now has `held`. A null note keeps the old one.
    `other` is the name of whoever passed it, and `giver` the player whose share it takes up, if
    that is not the character’s own."""

    item: str
    count: int
    held: int
    note: str | None
    other: str | None
    giver: str | None = None

    def edit(self, sheet: Character) -> Character:
        note = self.note or sheet.items.get(self.item, Item()).note
        if self.note or self.giver:
            sheet = replace(sheet, gifts=merged(sheet.gifts, {self.item: self.giver}))
        return replace(sheet, items={**sheet.items, self.item: Item(self.held, note)})

    def text(self) -> str:
        source = f" from {self.other}" if self.other else ""
        return f"{self.name} gets {self.item} × {self.count}{source}, and has {self.held}."


class ItemLost(CharacterEvent, frozen=True):
    """A character parts with `count` of an item, and has `held` left. `other` is the name of
    whoever it was passed to."""

    item: str
    count: int
    held: int
    other: str | None

    def edit(self, sheet: Character) -> Character:
        left = replace(sheet.items.get(self.item, Item()), count=self.held)
        if not self.held:
            sheet = replace(sheet, gifts=merged(sheet.gifts, {self.item: None}))
        return replace(sheet, items=merged(sheet.items, {self.item: left if self.held else None}))

    def text(self) -> str:
        what = f"{self.item} × {self.count}"
        did = f"passes {what} to {self.other}" if self.other else f"parts with {what}"
        return f"{self.name} {did}, and has {self.held} left."


class ItemRenamed(CharacterEvent, frozen=True):
    """The library's item has a new name, and a sheet follows: with what it carries, now `held` in
    all, and with those of its `attacks` that spend it."""

    item: str
    to: str
    held: int
    attacks: tuple[str, ...]

    def edit(self, sheet: Character) -> Character:
        old = sheet.items.get(self.item, Item())
        new = Item(self.held, sheet.items.get(self.to, old).note or old.note) if self.held else None
        return replace(
            sheet,
            items=merged(sheet.items, {self.item: None, self.to: new}),
            gifts={self.to if key == self.item else key: it for key, it in sheet.gifts.items()},
            attacks={
                key: replace(it, spends=self.to) if key in self.attacks else it
                for key, it in sheet.attacks.items()
            },
        )

    def text(self) -> str:
        return f"{self.name}’s {self.item} is now called {self.to}."


def rename_item(play: Play, sheet: Character, item: str, to: str) -> None:
    """Does nothing to a sheet that neither carries the item nor spends it."""
    item = spelled(item, sheet.items)
    to = spelled(to, [each for each in sheet.items if each != item])
    attacks = [key for key, it in sheet.attacks.items() if folded(it.spends or "") == folded(item)]
    if spelled(item, sheet.counters) in sheet.counters:
        attacks = []
    if item != to and (item in sheet.items or attacks):
        held = min(sum([sheet.items.get(each, Item(0)).count for each in (item, to)]), MAX_COUNT)
        event = ItemRenamed(sheet.id, sheet.name, item, to, held, tuple(attacks))
        play.record_aside(event, sheet.sheet_known_to)


def _gain(
    play: Play, sheet: Character, item: str, count: int, note: str | None, other: str | None = None
) -> None:
    name = spelled(item, sheet.items)
    if name not in sheet.items:
        require_room(play, sheet, name, own_items(sheet), "items")
    event = ItemGained(sheet.id, sheet.name, name, count, _held(sheet, name, count), note, other)
    if note or name not in sheet.items:
        require_share(play, event.edit(sheet))
    play.record(event, sheet.sheet_known_to)


def _gain_as_gift(
    play: Play, sheet: Character, item: str, count: int, note: str | None, other: str | None
) -> None:
    """It takes up the giver's room and not the receiver's, so a refusal tells nothing of a veiled
    sheet, and no player can fill another's."""
    name, player = spelled(item, sheet.items), play.actor.id
    given = gifts_from(sheet, player)
    play.require(
        name in given or len(given) < _MOST_GIFTS or play.retelling,
        "sheet_full",
        f"{sheet.name} holds {_MOST_GIFTS} kinds of item from you. Ask the GM to pass more.",
    )
    if name not in given or (note and not given[name].note):
        require_share(play, ItemGained("", "", name, count, count, note, other, player).edit(sheet))
    old = sheet.items.get(name, Item(0))
    if admits(sheet.sheet_known_to, play.actor):
        held = _held(sheet, name, count)
    else:
        held = min(old.count + count, MAX_COUNT)
    note = None if old.note else note
    giver = player if note or not old.count else None
    event = ItemGained(sheet.id, sheet.name, name, count, held, note, other, giver)
    play.record(event, sheet.sheet_known_to)


def _held(sheet: Character, name: str, more: int) -> int:
    if (held := sheet.items.get(name, Item(0)).count + more) > MAX_COUNT:
        raise Refusal("amount_too_large", f"{sheet.name} would have over {MAX_COUNT:,} of {name}.")
    return held


def lose_item(play: Play, sheet: Character, item: str, count: int, other: str | None = None) -> str:
    """Gives the item's name as the sheet spelled it."""
    name = spelled(item, sheet.items)
    if name not in sheet.items:
        raise Refusal("no_such_item", f"{sheet.name} has no {item!r}.")
    if (held := sheet.items[name].count) < count:
        raise Refusal("too_few_items", f"{sheet.name} has only {held} of {name}, not {count}.")
    event = ItemLost(sheet.id, sheet.name, name, count, held - count, other)
    play.record(event, sheet.sheet_known_to)
    return name


class GiveItem(OnKeptSheets, frozen=True, kw_only=True):
    """Gives each target `count` of an item, on top of any that it has. A `note` replaces the
    item's old one."""

    item: Name
    count: Positive = 1
    note: Note | None = None

    def decide(self, play: Play) -> None:
        found = self.found(play)
        check_repeats(self.note, len(found), "copies of that note")
        for sheet in found:
            _gain(play, sheet, self.item, self.count, self.note)


class TakeItem(OnKeptSheets, frozen=True, kw_only=True):
    """Takes `count` of an item from each target. With none left, it is off the sheet."""

    item: Name
    count: Positive = 1

    def decide(self, play: Play) -> None:
        for sheet in self.found(play):
            lose_item(play, sheet, self.item, self.count)


class PassItem(Command, frozen=True):
    """Moves `count` of an item from the `target` `to` another character. Its note goes with it,
    unless the receiver has a note on that item already."""

    gm_only = True
    edits = True

    target: CharacterId
    to: CharacterId
    item: Name
    count: Positive = 1

    def __post_init__(self) -> None:
        if self.to == self.target:
            raise ValueError("`to` must be someone else")

    @classmethod
    def lets(cls, game: Game, player: Member) -> bool:
        return OnKeptSheets.lets(game, player)

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return OnKeptSheets.offered(game, member)

    def decide(self, play: Play) -> None:
        [giver] = kept(play, self.target, ())
        taker = find_character(play, self.to)
        name = lose_item(play, giver, self.item, self.count, _in_sight(taker))
        note, source = giver.items[name].note, _in_sight(giver)
        if play.actor.role != "gm" and taker.owner != play.actor.id:
            _gain_as_gift(play, taker, name, self.count, note, source)
        else:
            noted = taker.items.get(spelled(name, taker.items), Item()).note
            _gain(play, taker, name, self.count, None if noted else note, source)


def _in_sight(character: Character) -> str | None:
    return None if character.hidden else character.name
