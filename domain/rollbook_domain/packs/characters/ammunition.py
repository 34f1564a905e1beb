"""What a saved attack uses up: arrows among the items, or charges on a counter."""

from rollbook_domain.pack import Play, spelled
from rollbook_domain.packs.characters.counters import set_counter
from rollbook_domain.packs.characters.item_library import carried
from rollbook_domain.packs.characters.items import lose_item
from rollbook_domain.packs.characters.state import Character


def _counter(sheet: Character, supply: str) -> str | None:
    name = spelled(supply, sheet.counters)
    return name if name in sheet.counters and sheet.counters[name].value > 0 else None


def require_supply(play: Play, sheet: Character, supply: str, attack: str) -> None:
    play.require(
        carried(play, sheet, supply) or _counter(sheet, supply),
        "none_left",
        f"{attack} spends {supply}, and {sheet.name} has none, as an item or on a counter.",
    )


def spend(play: Play, sheet: Character, supply: str, attack: str) -> None:
    """An item goes before a counter of the same name. An override may leave nothing to take."""
    if item := carried(play, sheet, supply):
        lose_item(play, sheet, item, 1)
    elif name := _counter(sheet, supply):
        old = sheet.counters[name]
        set_counter(play, sheet, name, old.value - 1, old.max, attack)
