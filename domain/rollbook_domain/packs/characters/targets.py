"""Naming characters in a command, and what a character must be fit for."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import ClassVar

from rollbook_domain.pack import (
    EVERYONE,
    Audience,
    Command,
    Game,
    Member,
    Play,
    Refusal,
    admits,
    listed,
    narrowed,
)
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.state import Character, CharacterId, is_alive
from rollbook_domain.packs.characters.wording import STATUS_WORDS


def find_character(play: Play, character_id: str) -> Character:
    """To those who do not know of it, a hidden character is one that is not there."""
    character = play.read(SHEETS).get(character_id)
    if character is None or not (play.retelling or admits(character.known_to, play.actor)):
        raise play.unknown("character", character_id)
    if ("character", character_id) in play.former.unmade:
        raise Refusal(
            "no_such_character",
            f"The {character_id!r} that it named is no longer made, and {character.name} is an "
            "earlier character with that id.",
        )
    if character.hidden:
        play.conceal(character.known_to)
    elif character.veiled and not admits(character.sheet_known_to, play.actor):
        play.assume()
    return character


def known_characters(game: Game, member: Member) -> dict[str, str]:
    sheets = game.read(SHEETS).values()
    return {each.id: each.name for each in sheets if admits(each.known_to, member)}


def act_as(play: Play, character_id: str) -> Character:
    """Finds a character that the actor plays, or acts for as the GM."""
    character = find_character(play, character_id)
    # To name the owner in public would tell the table that they have a hidden character.
    play.act_for(character.players, character.name, named=not character.hidden)
    return character


def check_targets(target: str | None, targets: Sequence[str], *, needed: bool = True) -> None:
    if (target and targets) or (needed and not target and not targets):
        raise ValueError("Give either `target` or `targets`")
    if len(set(targets)) < len(targets):
        raise ValueError("`targets` names a character twice")


def find_targets(play: Play, target: str | None, targets: Sequence[str]) -> list[Character]:
    return [find_character(play, each) for each in ([target] if target else targets)]


class ByCharacter(Command, frozen=True):
    """A command whose actor is a character. It is offered to whoever plays one that it suits."""

    # It comes after the others in a character's list.
    minor: ClassVar[bool] = False

    @classmethod
    def suits(cls, character: Character) -> bool:
        return is_alive(character)

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return any(map(cls.suits, played_by(game, member)))


def played_by(game: Game, member: Member) -> Iterator[Character]:
    sheets = game.read(SHEETS).values()
    return (each for each in sheets if member.role == "gm" or member.id in each.players)


def actors(
    game: Game, member: Member, commands: Sequence[type[Command]]
) -> dict[str, tuple[str, ...]]:
    kinds = [kind for kind in commands if issubclass(kind, ByCharacter)]
    kinds.sort(key=lambda kind: kind.minor)
    return {
        each.id: tuple([kind.stored_as for kind in kinds if kind.suits(each)])
        for each in played_by(game, member)
    }


class OnCharacters(Command, frozen=True):
    """A command of the GM's that has no use until there is a character."""

    gm_only = True

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return bool(game.read(SHEETS))


class OnTargets(OnCharacters, frozen=True, kw_only=True):
    target: CharacterId | None = None
    targets: tuple[CharacterId, ...] = ()

    def __post_init__(self) -> None:
        check_targets(self.target, self.targets)

    def found(self, play: Play) -> list[Character]:
        return find_targets(play, self.target, self.targets)


def require_fit(play: Play, character: Character, to: str) -> None:
    """M9, C15: only a conscious creature acts, and none that is helpless."""
    state = "an object" if character.object else STATUS_WORDS[character.status]
    if character.helpless and character.status == "ok" and not character.object:
        state = "helpless"
    play.require(character.can_act, "cannot_act", f"{character.name} is {state}, so cannot {to}.")


def shared(audiences: Iterable[Audience]) -> Audience:
    """Those who are in every one."""
    return reduce(narrowed, audiences, EVERYONE)


def nameable(characters: Sequence[Character]) -> tuple[str, Audience]:
    """The names for a roll that concerns all of these, and who may hear it. Where some are in
    plain sight the roll names those alone, and so stays open."""
    named = [each for each in characters if not each.hidden] or characters
    return listed([each.name for each in named]), shared([each.known_to for each in named])
