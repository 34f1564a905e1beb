"""Lending an absent player's character to another member. Its owner keeps it."""

from msgspec.structs import replace

from rollbook_domain.pack import Forbidden, Game, Member, MemberId, Play, Refusal
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.creation import owner_of
from rollbook_domain.packs.characters.secrecy import (
    CharacterLent,
    LoanEnded,
    OnWhoKnows,
    show_to_its_players,
)
from rollbook_domain.packs.characters.state import Character


def end_loan(play: Play, sheet: Character) -> None:
    assert sheet.borrower, "only a character on loan is given back"
    name = play.state.table.members[sheet.borrower].name
    play.record(LoanEnded(sheet.id, sheet.name, name), sheet.known_to)


class LendCharacter(OnWhoKnows, frozen=True, kw_only=True):
    """Lets the member `to` play another player's character until EndLoan. They read its whole
    sheet and are asked its questions. Its owner still sees all of that, and may still play it."""

    to: MemberId

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return any(each.owner for each in game.read(SHEETS).values())

    def decide(self, play: Play) -> None:
        self.change_all(play)

    def change(self, play: Play, character: Character) -> None:
        owner_of(play, self.to)
        name, to = character.name, play.state.table.members[self.to].name
        if character.owner is None:
            raise Refusal("no_owner", f"{name} is the GM’s. Use HandOverCharacter instead.")
        if self.to in character.players:
            raise Refusal("already_theirs", f"{to} plays {name} already.")
        # Ended first, so that one borrower of a hidden character does not learn of the next.
        if character.borrower:
            end_loan(play, character)
        sheet = replace(character, borrower=self.to)
        play.record(CharacterLent(sheet.id, name, self.to, to), sheet.known_to)
        show_to_its_players(play, sheet)


class EndLoan(OnWhoKnows, frozen=True, kw_only=True):
    """Takes a character back from the member that it was lent to. Its owner may give this too."""

    gm_only = False

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        lent = [each for each in game.read(SHEETS).values() if each.borrower]
        return any(member.role == "gm" or each.owner == member.id for each in lent)

    def decide(self, play: Play) -> None:
        self.change_all(play)

    def change(self, play: Play, character: Character) -> None:
        if not play.is_gm and character.owner != play.actor.id:
            raise Forbidden("not_yours", f"Only its owner or the GM takes {character.name} back.")
        if not character.borrower:
            raise Refusal("not_lent", f"{character.name} is not on loan.")
        end_loan(play, character)
