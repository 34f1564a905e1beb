"""A session's library: what the GM defines once, and carries from one table to the next."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import msgspec
from msgspec import Struct
from msgspec.structs import fields

from rollbook_domain.kernel.decide.command import Command, Play, Sent
from rollbook_domain.kernel.model.audience import GM_ONLY
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.game import Game

MOST_DEFINITIONS = 5_000


class Definition(Command, frozen=True):
    """A command that puts an entry in the library. Its first argument is the entry's id, and it
    rolls nothing."""

    gm_only = True
    # The name of the list that holds such entries in a library file.
    shelf: ClassVar[str]
    # Its entries name those of other shelves, so an import takes them last.
    names_others: ClassVar[bool] = False

    @property
    def entry(self) -> str:
        return str(getattr(self, self.__struct_fields__[0]))

    @classmethod
    def held(cls, game: Game) -> Mapping[str, Self]:
        """For each entry that the game has, the command that would define it at another table."""
        raise NotImplementedError

    def redefine(self, play: Play) -> None:
        """Puts it in the place of the entry that has its id."""
        raise NotImplementedError


def arguments_of(value: Struct) -> dict[str, Any]:
    """As a person would write them: plain JSON, with every default left out."""
    arguments: dict[str, Any] = _written(value)
    return arguments


def _written(value: object) -> Any:
    if isinstance(value, Struct):
        given = {}
        for field in fields(value):
            made = field.default_factory
            default = field.default if made is msgspec.NODEFAULT else made()
            if (item := getattr(value, field.name)) != default:
                given[field.encode_name] = _written(item)
        return given
    if isinstance(value, dict):
        return {key: _written(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_written(item) for item in value]
    return value


class ImportLibrary(Command, frozen=True):
    """Adds every definition or none. `definitions` lists the `args` of each under its command,
    such as DefineSpell. An entry that the table already has is skipped if it is the same. If it
    differs it is replaced with `update`, and refused without."""

    gm_only = True
    housekeeping = "alone"

    definitions: dict[str, tuple[dict[str, Any], ...]]
    update: bool = False

    def __post_init__(self) -> None:
        if sum(map(len, self.definitions.values())) > MOST_DEFINITIONS:
            raise ValueError(f"Import {MOST_DEFINITIONS:,} definitions at most at a time")

    def carried(self) -> Sequence[Sent]:
        # In order of name, since the log keeps a command's keys sorted.
        return [
            (name, args) for name in sorted(self.definitions) for args in self.definitions[name]
        ]

    def decide(self, play: Play) -> None:
        # Even a definition that is skipped may be a secret.
        play.conceal(GM_ONLY)
        held: dict[str, dict[str, Definition]] = {}
        read = [(name, play.command(name, args)) for name, args in self.carried()]
        for name, new in sorted(read, key=lambda each: getattr(each[1], "names_others", False)):
            if not isinstance(new, Definition):
                raise Refusal("not_a_definition", f"{name} defines nothing that a library holds.")
            if not (play.is_gm or new.open_to(play.state, play.actor)):
                raise play.state.table.only_the_gm(f"define {new.shelf}")
            if name not in held:
                held[name] = dict(new.held(play.game))
            try:
                self._take(play, new, held[name].get(new.entry))
            except Refusal as refusal:
                where = f"{new.entry!r}, among the {new.shelf}"
                raise type(refusal)(refusal.code, f"{where}: {refusal.message}") from None
            held[name][new.entry] = new

    def _take(self, play: Play, new: Definition, old: Definition | None) -> None:
        if old is None:
            play.give(new)
        elif new != old and self.update:
            play.intervene("edit")
            new.redefine(play)
        elif new != old:
            raise Refusal(
                "already_defined",
                "This table has a different one with that id. Import with `update` to replace it.",
            )
