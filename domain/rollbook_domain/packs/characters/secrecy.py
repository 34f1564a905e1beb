"""Who knows of a character: hiding, veiling, revealing, handing over and retiring."""

from collections.abc import Sequence

from msgspec.structs import replace

from rollbook_domain.pack import EVERYONE, GameEvent, MemberId, Play, Refusal
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.creation import owner_of
from rollbook_domain.packs.characters.hidden_spells import record_hidden_spells
from rollbook_domain.packs.characters.notes import GmNotesSet
from rollbook_domain.packs.characters.numbering import NumberSeen, named_for_sight
from rollbook_domain.packs.characters.sheet_events import CharacterEvent, CharacterSeen, SheetEvent
from rollbook_domain.packs.characters.state import Character, Sheets
from rollbook_domain.packs.characters.targets import OnTargets


class CharacterConcealed(CharacterEvent, frozen=True):
    """A character is hidden, or its sheet is veiled. What the log has shown stays shown."""

    hidden: bool
    veiled: bool

    def edit(self, sheet: Character) -> Character:
        return replace(sheet, hidden=self.hidden, veiled=self.veiled)

    def text(self) -> str:
        return f"{self.name} is out of sight." if self.hidden else f"{self.name}’s sheet is veiled."


class SheetShown(SheetEvent, frozen=True):
    """A sheet is shown: to the table when it is revealed, or to the player who takes it over."""

    def shows(self) -> bool:
        return True

    def implies(self) -> Sequence[GameEvent]:
        return () if self.sheet.hidden else [NumberSeen(self.sheet.id, self.sheet.name)]

    def text(self) -> str:
        if self.sheet.hidden or self.sheet.veiled:
            return f"{self.sheet.name}’s sheet is shown to its new player."
        return f"{self.sheet.name} is revealed, sheet and all."


class CharacterRevealed(CharacterSeen, frozen=True):
    """A hidden character comes into sight, with its sheet veiled."""

    def shows(self) -> bool:
        return True

    def implies(self) -> Sequence[GameEvent]:
        return [NumberSeen(self.character, self.name)]

    def text(self) -> str:
        return f"{self.name} is revealed."


class HandedOver(CharacterEvent, frozen=True):
    """A character gets another player, or with no owner goes to the GM. Any loan ends."""

    owner: str | None
    owner_name: str | None

    def edit(self, sheet: Character) -> Character:
        # Any hidden spells follow in an event that the new player can read.
        return replace(sheet, owner=self.owner, borrower=None, hidden_spells={})

    def text(self) -> str:
        return f"{self.name} is now played by {self.owner_name or 'the GM'}."


class CharacterLent(CharacterEvent, frozen=True):
    """Another member plays a character for its owner, who keeps it."""

    borrower: str
    borrower_name: str

    def edit(self, sheet: Character) -> Character:
        # Any hidden spells follow in an event that the borrower can read.
        return replace(sheet, borrower=self.borrower, hidden_spells={})

    def text(self) -> str:
        return f"{self.name} is lent to {self.borrower_name}."


class LoanEnded(CharacterEvent, frozen=True):
    """A character is its owner's alone again."""

    borrower_name: str

    def edit(self, sheet: Character) -> Character:
        return replace(sheet, borrower=None)

    def text(self) -> str:
        return f"{self.name} is no longer lent to {self.borrower_name}."


class CharacterRetired(GameEvent, frozen=True):
    """A character leaves the game. Its sheet stays in the log."""

    aggregate = SHEETS

    character: str
    name: str

    def apply_to(self, sheets: Sheets) -> Sheets:
        return {key: sheet for key, sheet in sheets.items() if key != self.character}

    def implies(self) -> Sequence[GameEvent]:
        return [GmNotesSet(self.character, self.name, None)]

    def text(self) -> str:
        return f"{self.name} leaves the game."


# After any of these, other packs must tell each audience what it now may know.
WHO_KNOWS = (
    *(CharacterConcealed, SheetShown, CharacterRevealed, HandedOver, CharacterRetired),
    *(CharacterLent, LoanEnded),
)


def reveal(play: Play, old: Character, *, veiled: bool) -> None:
    """A hidden copy gets its name by this, so read the sheet again afterwards."""
    _show(play, named_for_sight(play, [old])[old.id] if old.hidden else old, veiled=veiled)


def _show(play: Play, old: Character, *, veiled: bool) -> None:
    looks = CharacterRevealed.of(old)
    play.record(looks if veiled else SheetShown(replace(old, hidden=False, veiled=False)), EVERYONE)


def hand_over(play: Play, old: Character, owner: str | None) -> None:
    owner_name = play.state.table.members[owner].name if owner else None
    play.record(HandedOver(old.id, old.name, owner, owner_name), old.known_to)
    show_to_its_players(play, replace(old, owner=owner, borrower=None))


def show_to_its_players(play: Play, sheet: Character) -> None:
    """What a new one could not read until now."""
    if sheet.owner and (sheet.hidden or sheet.veiled):
        play.record(SheetShown(sheet), sheet.sheet_known_to)
    if sheet.hidden_spells:
        record_hidden_spells(play, sheet)


class OnWhoKnows(OnTargets, frozen=True, kw_only=True):
    """Changes who knows of each target."""

    def change(self, play: Play, character: Character) -> None:
        raise NotImplementedError

    def change_all(self, play: Play) -> None:
        for character in self.found(play):
            self.change(play, character)


class HideCharacter(OnWhoKnows, frozen=True, kw_only=True):
    """Takes a character out of the sight of all but the GM and its owner."""

    def decide(self, play: Play) -> None:
        self.change_all(play)

    def change(self, play: Play, character: Character) -> None:
        name = character.name
        if character.hidden:
            raise Refusal("already_hidden", f"{name} is already hidden.")
        play.record(CharacterConcealed(character.id, name, True, character.veiled), EVERYONE)


class VeilCharacter(OnWhoKnows, frozen=True, kw_only=True):
    """Keeps a sheet to the GM and its owner. The rest know the name, status and conditions."""

    def decide(self, play: Play) -> None:
        self.change_all(play)

    def change(self, play: Play, character: Character) -> None:
        if character.veiled:
            raise Refusal("already_veiled", f"{character.name} is already veiled.")
        event = CharacterConcealed(character.id, character.name, character.hidden, veiled=True)
        play.record(event, character.known_to)


class RevealCharacter(OnWhoKnows, frozen=True, kw_only=True):
    """Lifts one layer: a hidden character comes into sight veiled, and one in sight loses its veil.
    A player's own comes back with the veil that it had, if any. `sheet` says outright whether the
    sheet is shown."""

    sheet: bool | None = None

    def decide(self, play: Play) -> None:
        found = self.found(play)
        named = named_for_sight(play, [each for each in found if each.hidden])
        for each in found:
            self.change(play, named.get(each.id, each))

    def change(self, play: Play, character: Character) -> None:
        owner = play.state.table.members.get(character.owner or "")
        foe = owner is None or owner.role == "gm"
        veiled = character.hidden and (character.veiled or foe)
        if self.sheet is not None:
            veiled = not self.sheet
        if not character.hidden and (veiled or not character.veiled):
            raise Refusal("nothing_to_reveal", f"The table already sees that of {character.name}.")
        _show(play, character, veiled=veiled)


class HandOverCharacter(OnWhoKnows, frozen=True, kw_only=True):
    """Gives a character to another member, or with no `owner` to the GM."""

    owner: MemberId | None = None

    def decide(self, play: Play) -> None:
        self.change_all(play)

    def change(self, play: Play, character: Character) -> None:
        hand_over(play, character, owner_of(play, self.owner))


class RetireCharacter(OnWhoKnows, frozen=True, kw_only=True):
    """Takes a character out of the game and out of any fight. Whatever awaits it lapses.
    CreateCharacter may use its id again, but no copy gets its number."""

    def decide(self, play: Play) -> None:
        self.change_all(play)

    def change(self, play: Play, character: Character) -> None:
        play.record(CharacterRetired(character.id, character.name), character.known_to)
