"""The rules. Each checks everything first, and only then rolls and records."""

from typing import Annotated, Self

from msgspec import Meta

from rollbook_domain.pack import GM_ONLY, Command, Game, Note, Play, Refusal, Roll, Target
from rollbook_domain.packs.characters import (
    Amount,
    ByCharacter,
    Character,
    CharacterId,
    FromRoster,
    act_as,
    find_character,
    read_amount,
    require_fit,
    roll_amount,
)
from rollbook_sanity.events import Haunted, HorrorFaced, SanityLost, SanitySet
from rollbook_sanity.minds import MINDS, Mind


def mind_of(play: Play, sheet: Character) -> Mind:
    if sheet.id not in play.read(MINDS):
        raise Refusal("no_mind", f"{sheet.name} has no sanity yet. The GM can set it.")
    return play.read(MINDS)[sheet.id]


def lose_sanity(play: Play, sheet: Character, amount: int) -> None:
    mind = play.read(MINDS)[sheet.id]
    lost = min(amount, mind.sanity)
    play.record(SanityLost(sheet.id, sheet.name, lost, mind.sanity - lost), sheet.sheet_known_to)
    if lost == mind.sanity and mind.haunting and not mind.told:
        play.record(Haunted(sheet.id, sheet.name, mind.haunting, told=True), sheet.sheet_known_to)


Sanity = Annotated[int, Meta(ge=0, le=99)]


class SetSanity(FromRoster, frozen=True):
    """Gives a character this much sanity. Without `most`, it is also the most that they can
    have."""

    gm_only = True
    edits = True
    columns = {"sanity": "Sanity", "most": "Max Sanity"}

    sanity: Sanity
    most: Sanity | None = None

    def __post_init__(self) -> None:
        if not max(self.sanity, 1) <= (self.sanity if self.most is None else self.most):
            raise ValueError("A mind's most is at least 1, and at least its `sanity`")

    @classmethod
    def held(cls, game: Game, character: str) -> Self | None:
        mind = game.read(MINDS).get(character)
        return cls(character, mind.sanity, mind.most) if mind else None

    def decide(self, play: Play) -> None:
        sheet, most = find_character(play, self.character), self.most or self.sanity
        play.require(not sheet.object, "an_object", f"{sheet.name} is an object, and has no mind.")
        play.record(SanitySet(sheet.id, sheet.name, self.sanity, most), sheet.sheet_known_to)


class FaceHorror(ByCharacter, frozen=True):
    """Rolls d100 against a character's sanity. Over it they are shaken, and lose `loss`."""

    shown_with_rolls = ("character", "loss")

    character: CharacterId
    loss: Amount = "1d6"

    def decide(self, play: Play) -> None:
        sheet = act_as(play, self.character)
        mind, loss = mind_of(play, sheet), read_amount(play, self.loss, sheet)
        require_fit(play, sheet, "face a horror")

        roll = Roll(
            play.expression("d100"),
            kind="horror",
            who=sheet.name,
            purpose="to face a horror",
            character=sheet.id,
            targets=(Target("at_most", mind.sanity),),
            audience=sheet.sheet_known_to,
        )
        steady = play.roll(roll).passed
        play.record(
            HorrorFaced(sheet.id, sheet.name, "steady" if steady else "shaken"), sheet.known_to
        )
        if not steady:
            who = sheet.name, "for sanity lost", sheet.sheet_known_to, sheet.id
            lose_sanity(play, sheet, roll_amount(play, loss, "sanity_loss", *who))


class LoseSanity(Command, frozen=True):
    """Takes sanity from a character, with no roll to resist. `amount` is a number or dice."""

    gm_only = True
    shown_with_rolls = ("character", "amount")

    character: CharacterId
    amount: Amount

    def decide(self, play: Play) -> None:
        sheet = find_character(play, self.character)
        mind_of(play, sheet)
        amount = read_amount(play, self.amount)
        who = sheet.name, "for sanity lost", sheet.sheet_known_to, sheet.id
        lose_sanity(play, sheet, roll_amount(play, amount, "sanity_loss", *who))

    def foreseen_total(self) -> str | None:
        return self.amount if isinstance(self.amount, str) else None


class Haunt(Command, frozen=True):
    """Notes what haunts a character. Only the GM knows, until their sanity reaches 0."""

    gm_only = True

    character: CharacterId
    haunting: Note

    def decide(self, play: Play) -> None:
        sheet = find_character(play, self.character)
        told = mind_of(play, sheet).told
        play.record(
            Haunted(sheet.id, sheet.name, self.haunting, told),
            sheet.sheet_known_to if told else GM_ONLY,
        )
