"""Many characters and their spells in one commit, which one undo takes back."""

from collections.abc import Sequence
from typing import Any, Literal

from rollbook_domain.pack import GM_ONLY, Command, Play, Refusal, Sent, Value
from rollbook_domain.packs.characters.creation import CreateCharacter
from rollbook_domain.packs.characters.hidden_spells import hidden_among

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


class ImportRoster(Command, frozen=True):
    """Creates every character or none. Each item is the `args` of a CreateCharacter or a
    DefineSpell; a spell whose id is already defined is left as it is. The `changes` follow, and
    may be to any sheet."""

    gm_only = True
    listed_under = "table"

    characters: tuple[dict[str, Any], ...]
    spells: tuple[dict[str, Any], ...] = ()
    changes: tuple[RosterChange, ...] = ()

    def carried(self) -> Sequence[Sent]:
        spells = [("DefineSpell", args) for args in self.spells]
        characters = [("CreateCharacter", args) for args in self.characters]
        return [*spells, *characters, *[(each.type, each.args) for each in self.changes]]

    def decide(self, play: Play) -> None:
        commands = [play.command(*each) for each in self.carried()]
        spells, others = commands[: len(self.spells)], commands[len(self.spells) :]
        commands = [each for each in spells if not _is_defined(play, each)] + others
        listed = (*self.characters, *self.spells)
        known = [it for each in others if isinstance(each, CreateCharacter) for it in each.spells]
        secret = any(args.get(key) for args in listed for key in _SECRET)
        # A spell that is skipped may still be a hidden one.
        named = [*known, *[args["spell"] for args in self.spells]]
        if self.changes or secret or hidden_among(play, named):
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
