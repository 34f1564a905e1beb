"""Hidden spells: who knows of one, and how the table comes to (M12)."""

from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from rollbook_domain.pack import (
    Game,
    GameEvent,
    Play,
    PublicGameEvent,
    Spoiler,
    Unsealing,
    as_words,
    gm_and,
    reaction,
)
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.edits import SheetEdited
from rollbook_domain.packs.characters.hidden_spells import (
    IS_HIDDEN,
    SPELL_NAME,
    TRUE_SPELL_NAME,
    HiddenSpellsSet,
    ProficiencyHidden,
    ProficiencyShown,
)
from rollbook_domain.packs.characters.secrecy import CharacterRetired, HandedOver, LoanEnded
from rollbook_domain.packs.characters.sheet_events import CharacterEvent, SheetEvent
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.magic.state import SPELLS, Spell, Spells


class SpellHidden(PublicGameEvent, frozen=True):
    """A spell leaves the table's sight. What the log has shown stays shown."""

    aggregate = SPELLS

    spell: str
    spell_name: str

    def apply_to(self, spells: Spells) -> Spells:
        old = spells.get(self.spell)
        return {**spells, old.id: replace(old, hidden=True)} if old else spells

    def text(self) -> str:
        return f"{self.spell_name} is now a hidden spell."


class SpellRevealed(PublicGameEvent, frozen=True):
    """A hidden spell becomes known to the whole table."""

    aggregate = SPELLS

    spell: Spell

    def apply_to(self, spells: Spells) -> Spells:
        return {**spells, self.spell.id: self.spell}

    def shows(self) -> bool:
        return True

    def text(self) -> str:
        return f"The table now knows of {self.spell.name}."


class SpellShared(GameEvent, frozen=True):
    """A hidden spell as it now stands, for the player of a character who knows it. With `shown`
    false, they no longer play one."""

    aggregate = SPELLS

    spell: Spell
    member: str
    member_name: str
    shown: bool

    def apply_to(self, spells: Spells) -> Spells:
        players = {*spells.get(self.spell.id, self.spell).shown_to} - {self.member}
        shown_to = tuple(sorted(players | {self.member} if self.shown else players))
        return {**spells, self.spell.id: replace(self.spell, shown_to=shown_to)}

    def text(self) -> str:
        shown = "shown" if self.shown else "no longer shown"
        return f"The hidden spell {self.spell.name} is {shown} to {self.member_name}."


@IS_HIDDEN.supplied_by
def is_hidden(play: Play, spell: str) -> bool:
    """An id that names no spell may be that of a hidden one: yet to be defined, or removed."""
    found = play.read(SPELLS).get(spell)
    return found is None or found.hidden


@SPELL_NAME.supplied_by
def spell_name(play: Play, spell: str) -> str:
    found = play.read(SPELLS).get(spell)
    return found.name if found and not found.hidden else as_words(spell)


@TRUE_SPELL_NAME.supplied_by
def true_spell_name(play: Play, spell: str) -> str | None:
    found = play.read(SPELLS).get(spell)
    return found.name if found else None


def hide_on_sheets(play: Play, spell: Spell) -> None:
    for sheet in play.read(SHEETS).values():
        if spell.id in sheet.spells:
            play.record(ProficiencyHidden(sheet.id, sheet.name, spell.id), sheet.sheet_known_to)


def reveal(play: Play, spell: Spell) -> None:
    play.record(SpellRevealed(replace(spell, hidden=False, shown_to=())))
    show_on_sheets(play, spell)


def show_on_sheets(play: Play, spell: Spell) -> None:
    for sheet in play.read(SHEETS).values():
        if (chance := sheet.hidden_spells.get(spell.id)) is not None:
            shown = ProficiencyShown(sheet.id, sheet.name, spell.id, spell.name, chance)
            play.record_aside(shown, sheet.sheet_known_to)


def share(play: Play, spell: Spell, *, changed: bool = False) -> None:
    """Shows a hidden spell to just the players of those who know it. Each is told alone, so that
    none learns who else knows."""
    members, sheets = play.state.table.members, play.read(SHEETS).values()
    owners = {player for each in sheets if spell.id in each.all_spells for player in each.players}
    players, before = {each for each in owners if members[each].role != "gm"}, {*spell.shown_to}
    for member in sorted(players | before if changed else players ^ before):
        told = replace(spell, shown_to=()), member, members[member].name, member in players
        play.record(SpellShared(*told), gm_and([member]))


@reaction(SheetEvent, SheetEdited, HiddenSpellsSet, HandedOver, LoanEnded, CharacterRetired)
def follow_those_who_know(
    play: Play, events: list[SheetEvent | CharacterEvent | CharacterRetired], before: Game
) -> None:
    changed: set[tuple[str, str]] = set()
    for event in events:
        key = event.sheet.id if isinstance(event, SheetEvent) else event.character
        changed |= _known(before.read(SHEETS).get(key)) ^ _known(play.read(SHEETS).get(key))
    for key in sorted({spell for spell, _ in changed}):
        if (spell := play.read(SPELLS).get(key)) and spell.hidden:
            share(play, spell)


def _known(sheet: Character | None) -> set[tuple[str, str]]:
    """Each spell on a sheet, with each player who knows of it thereby."""
    return {*product(sheet.all_spells, sheet.players)} if sheet else set()


def spoilers(entry: Unsealing) -> Iterator[Spoiler]:
    """A spell is secret unless the table knows of it. So one that was removed while hidden is
    secret still, and so is one that is on a sheet but has not been defined."""
    games, now = (*entry.earlier, entry.then), entry.now.read(SPELLS)
    versions = [spell for game in (*games, entry.now) for spell in game.read(SPELLS).values()]
    for spell in {(each.id, each.name): each for each in versions if each.hidden}.values():
        if entry.mentions(spell.id) or entry.mentions(spell.name):
            known = not now[spell.id].hidden if spell.id in now else entry.shown_since(spell.id)
            if not known:
                yield Spoiler(f"the hidden spell {spell.name}")
    sheets = [game.read(SHEETS).get(text) for game in games for text in entry.texts]
    on_sheets = {key for sheet in sheets if sheet for key in sheet.all_spells}
    for key in sorted(on_sheets - {each.id for each in versions}):
        if entry.mentions(key):
            yield Spoiler(f"the undefined spell {key}")
