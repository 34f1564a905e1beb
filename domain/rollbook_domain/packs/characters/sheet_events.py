"""What the events of the sheets are made from, and how one is told to those who may see it."""

from collections.abc import Sequence
from typing import Self

from msgspec.structs import force_setattr, replace

from rollbook_domain.pack import EVERYONE, GameEvent, Play, listed
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.state import Character, Sheets, Status
from rollbook_domain.packs.characters.wording import affected, status_words


class SheetEvent(GameEvent, frozen=True):
    """Carries a whole sheet as it now stands, but for its hidden spells."""

    aggregate = SHEETS

    sheet: Character

    def __post_init__(self) -> None:
        # Done here, so that no rule can forget it.
        if self.sheet.hidden_spells:
            force_setattr(self, "sheet", replace(self.sheet, hidden_spells={}))

    @property
    def character(self) -> str:
        return self.sheet.id

    def apply_to(self, sheets: Sheets) -> Sheets:
        return with_whole_sheet(sheets, self.sheet)


def with_whole_sheet(sheets: Sheets, new: Character) -> Sheets:
    """Any hidden spells stay, since no event with a whole sheet has them."""
    old = sheets.get(new.id)
    return {**sheets, new.id: replace(new, hidden_spells=old.hidden_spells if old else {})}


class CharacterEvent(GameEvent, frozen=True):
    """Changes a part of one sheet."""

    aggregate = SHEETS

    character: str
    name: str

    def edit(self, sheet: Character) -> Character:
        raise NotImplementedError

    def apply_to(self, sheets: Sheets) -> Sheets:
        old = sheets.get(self.character)
        if old is None or (new := self.edit(old)) is old:
            return sheets
        return {**sheets, self.character: new}


class AccountedFor(CharacterEvent, frozen=True):
    """Damage, healing or an edit: what a player needs to check the GM's side of a fight."""

    def opened_for(self) -> Sequence[str]:
        return (self.character,)


class CharacterSeen(GameEvent, frozen=True):
    """All that the table knows of a veiled character. It follows each change to such a sheet,
    whether or not anything shows, so that its presence gives nothing away."""

    aggregate = SHEETS

    character: str
    name: str
    owner: str | None
    object: bool
    status: Status
    conditions: dict[str, int | None]
    borrower: str | None = None
    helpless: tuple[str, ...] = ()

    @classmethod
    def of(cls, sheet: Character) -> Self:
        looks = sheet.id, sheet.name, sheet.owner, sheet.object, sheet.status, sheet.conditions
        return cls(*looks, borrower=sheet.borrower, helpless=sheet.helpless)

    def apply_to(self, sheets: Sheets) -> Sheets:
        old = sheets.get(self.character) or Character(self.character, self.name)
        new = replace(
            old,
            name=self.name,
            owner=self.owner,
            borrower=self.borrower,
            hidden=False,
            veiled=True,
            object=self.object,
            status=self.status,
            conditions=self.conditions,
            helpless=self.helpless,
        )
        return {**sheets, new.id: new}

    def text(self) -> str:
        if self.status != "ok":
            return f"{self.name} is {status_words(self.status, self.object)}."
        return f"{self.name} is {listed([*map(affected, self.conditions)]) or 'standing'}."


def record_on_sheet(play: Play, character: Character, event: GameEvent) -> None:
    """Records a fact for those who may see the sheet, and for the rest what shows of it."""
    play.record(event, character.sheet_known_to)
    if character.veiled and not character.hidden:
        play.record(CharacterSeen.of(play.read(SHEETS)[character.id]), EVERYONE)
