"""Shorter ways to type this pack's commands, and the names on a sheet that a line may use."""

from collections.abc import Callable, Collection

from rollbook_domain.pack import Game, Member, OwnNames, Wording, admits, folded
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.health import ApplyDamage, Heal
from rollbook_domain.packs.characters.item_library import ITEMS
from rollbook_domain.packs.characters.items import GiveItem
from rollbook_domain.packs.characters.loans import EndLoan, LendCharacter
from rollbook_domain.packs.characters.secrecy import HideCharacter, RevealCharacter
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.characters.templates import Spawn
from rollbook_domain.packs.characters.using_items import UseItem


def on_sheet(part: Callable[[Character], Collection[str]]) -> OwnNames:
    """For a wording's `names`. A sheet that the member may not read has none."""

    def names(game: Game, member: Member, character: str) -> Collection[str]:
        sheet = game.read(SHEETS).get(character)
        return part(sheet) if sheet and admits(sheet.sheet_known_to, member) else ()

    return names


def _usable(game: Game, member: Member, character: str) -> Collection[str]:
    """What it carries, also by the library's name for what the sheet has under an id."""
    known = [each for each in game.read(ITEMS).values() if each.is_known_to(member)]
    names = {folded(it.id): it.name for it in known if folded(it.id) != folded(it.name)}
    carried = on_sheet(lambda sheet: sheet.items)(game, member, character)
    return [*carried, *[names[key] for key in map(folded, carried) if key in names]]


def own_characters(game: Game, member: Member) -> list[str]:
    return [each.id for each in game.read(SHEETS).values() if member.id in each.players]


WORDINGS = [
    Wording("damage {target} {amount}", ApplyDamage, reading="{amount} damage to {target}"),
    Wording("heal {target} {hp}", Heal, reading="Heal {target} by {hp}"),
    Wording("give {item} to {target}", GiveItem, reading="Give {item} to {target}"),
    Wording("give {count} {item} to {target}", GiveItem, reading="Give {item} to {target}"),
    *[
        Wording(
            f"{verb} {{item}} [on {{target}}]",
            UseItem,
            names={"item": _usable},
            reading="{character} uses {item} [on {target}]",
        )
        for verb in ("use", "drink")
    ],
    Wording("hide {target}", HideCharacter, reading="Hide {target}"),
    Wording("reveal {target}", RevealCharacter, reading="Reveal {target}"),
    Wording("lend {target} to {to}", LendCharacter, reading="Lend {target} to {to}"),
    Wording("end loan {target}", EndLoan, reading="End the loan of {target}"),
    Wording("spawn {template} {copies}", Spawn, reading="Spawn {copies} of {template}"),
]
