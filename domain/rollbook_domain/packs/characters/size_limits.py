"""Every sheet in sight is sent to every member, so each player has a share of the room on them."""

from collections.abc import Iterable

from msgspec.json import encode
from msgspec.structs import replace

from rollbook_domain.pack import Play, Refusal
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.state import Character, Item

_SHARE_KIB = 128


def own_items(sheet: Character) -> dict[str, Item]:
    """Those that no other player has put there."""
    return {name: item for name, item in sheet.items.items() if name not in sheet.gifts}


def gifts_from(sheet: Character, player: str) -> dict[str, Item]:
    return {name: sheet.items[name] for name, giver in sheet.gifts.items() if giver == player}


def _bytes(sheets: Iterable[Character], player: str) -> int:
    """Of the sheets that the player plays, and of what they have passed to others."""
    total = 0
    for sheet in sheets:
        if player in sheet.players:
            total += len(encode(replace(sheet, items=own_items(sheet), gifts={})))
        if sheet.gifts and (given := gifts_from(sheet, player)):
            total += len(encode(given))
    return total


def require_share(play: Play, new: Character) -> None:
    """Refuses a player's change that would make the sheet into `new`, if that takes them past their
    share. They may always make a sheet smaller."""
    if play.is_gm:
        return
    sheets, player = play.read(SHEETS), play.actor.id
    more = _bytes([new], player) - _bytes([sheets[new.id]] if new.id in sheets else [], player)
    if more > 0 and _bytes(sheets.values(), player) + more > _SHARE_KIB * 1024:
        raise Refusal(
            "too_long",
            f"Your sheets, with the items that you have passed to others, may hold {_SHARE_KIB} "
            "KiB in all. Shorten or remove something, or ask the GM to add this.",
        )
