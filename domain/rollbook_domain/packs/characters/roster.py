"""Many characters and their spells in one commit, which one undo takes back."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, Self

from rollbook_domain.pack import GM_ONLY, Command, Game, Malformed, Play, Refusal, Sent, Value
from rollbook_domain.packs.characters.creation import CreateCharacter
from rollbook_domain.packs.characters.hidden_spells import hidden_among
from rollbook_domain.packs.characters.state import CharacterId

_NAMING = ("name", "character", "target", "stored_as")
_SECRET = ("hidden", "veiled", "gm_notes")


class RosterChange(Value, frozen=True):
    """A command that changes a sheet, and its arguments."""

    type: Literal[
        "EditCharacter",
        "AdjustPowerPoints",
        "SaveAttack",
        "HandOverCharacter",
        "HideCharacter",
        "VeilCharacter",
        "RevealCharacter",
        "SetCounter",
        "GiveItem",
        "TakeItem",
        "SetCondition",
        "SetModifier",
        "SetDefaultDefence",
        "SetNotes",
    ]
    args: dict[str, Any]


class FromRoster(Command, frozen=True):
    """A command that a roster's row gives for its character, if it fills any of the `columns`."""

    # The heading of each argument that has a column.
    columns: ClassVar[Mapping[str, str]] = {}

    character: CharacterId

    @classmethod
    def held(cls, game: Game, character: str) -> Self | None:
        """The command that would give a new character what this one has, if it has anything."""
        return None


class AddedChange(Value, frozen=True):
    """A command of an added pack's that reads a roster's columns, and its arguments."""

    type: str
    args: dict[str, Any]


class ImportRoster(Command, frozen=True):
    """Creates every character or none. Each item is the `args` of a CreateCharacter or a
    DefineSpell; a spell whose id is already defined is left as it is. The `changes` follow, and
    may be to any sheet. Last come those of `added` packs."""

    gm_only = True
    listed_under = "table"

    characters: tuple[dict[str, Any], ...]
    spells: tuple[dict[str, Any], ...] = ()
    changes: tuple[RosterChange, ...] = ()
    added: tuple[AddedChange, ...] = ()

    def carried(self) -> Sequence[Sent]:
        spells = [("DefineSpell", args) for args in self.spells]
        characters = [("CreateCharacter", args) for args in self.characters]
        changes: list[RosterChange | AddedChange] = [*self.changes, *self.added]
        return [*spells, *characters, *[(each.type, each.args) for each in changes]]

    def decide(self, play: Play) -> None:
        commands = [play.command(*each) for each in self.carried()]
        for each in commands[len(commands) - len(self.added) :]:
            if not isinstance(each, FromRoster):
                raise Malformed("bad_arguments", f"A roster's columns give no {each.stored_as}.")
        spells, others = commands[: len(self.spells)], commands[len(self.spells) :]
        commands = [each for each in spells if not _is_defined(play, each)] + others
        listed = (*self.characters, *self.spells)
        known = [it for each in others if isinstance(each, CreateCharacter) for it in each.spells]
        secret = any(args.get(key) for args in listed for key in _SECRET)
        # A spell that is skipped may still be a hidden one.
        named = [*known, *[args["spell"] for args in self.spells]]
        if self.changes or self.added or secret or hidden_among(play, named):
            play.conceal(GM_ONLY)
        if any(command.edits for command in commands):
            play.intervene("edit")
        # A later row must not be refused once an earlier one has rolled its hit points.
        trial = play.trial()
        for command in commands:
            try:
                trial.give(command)
            except Refusal as refusal:
                name = next(filter(None, [getattr(command, key, "") for key in _NAMING]))
                raise type(refusal)(refusal.code, f"{name}: {refusal.message}") from None
        for command in commands:
            play.give(command)


def _is_defined(play: Play, definition: Command) -> bool:
    """Spells are another pack's, so this asks as a client would."""
    try:
        play.trial().give(definition)
    except Refusal as refusal:
        return refusal.code == "spell_exists"
    return False
