"""A pack: one set of rules, gathered under an id."""

import re
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from types import ModuleType
from typing import Any

from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.decide.hooks import Guard, ProspectHook, Reaction, SpoilerHook
from rollbook_domain.kernel.decide.needs import Supply
from rollbook_domain.kernel.decide.withdrawals import Feature
from rollbook_domain.kernel.decide.wording import Wording
from rollbook_domain.kernel.model.aggregates import Aggregate, KeyedAggregate
from rollbook_domain.kernel.model.errors import PackError
from rollbook_domain.kernel.model.events import Event
from rollbook_domain.kernel.model.game import Game, Option
from rollbook_domain.kernel.model.table import Member

# The version of what `rollbook_domain.pack` offers. A pack says which it was written for.
API = 1

_WORD = re.compile("[a-z][a-z0-9]*(_[a-z0-9]+)*")

# Takes the game, a member and the commands in play. Gives the commands that each thing which
# the member plays can be the actor of.
Actors = Callable[[Game, Member, Sequence[type[Command]]], dict[str, tuple[str, ...]]]
# Takes the game and a member. Gives the name of each thing that the member knows of, by its id.
Lister = Callable[[Game, Member], Mapping[str, str]]
# Takes the game and a member. Gives the characters that they likeliest act for, of those they know.
Acting = Callable[[Game, Member], Collection[str]]


class Pack:
    """Its commands, events, reactions and guards are those that its `modules` define.

    `skims` promises that its views and offers depend only on the outline of those aggregates'
    items, which spares making them again after any other change. `built_in` is for Rollbook's
    own packs, whose names were stored before any had a prefix. `kinds` lists the things behind
    each `id_of`, so that a refusal can suggest the one that was meant. `spoilers` says which of
    its secrets an entry would show, if it were opened. `version` goes into the log, and is
    that of its distribution unless it gives one. `wordings` are shorter ways to type its commands,
    and `acting` says whom a typed line is for, where its giver plays several characters.
    `withdraws` lists the commands, options and features of other packs that its tables do without.
    """

    def __init__(
        self,
        id: str,
        *,
        api: int,
        modules: Sequence[ModuleType | str],
        title: str = "",
        description: str = "",
        requires: Sequence[str] = (),
        aggregates: Sequence[Aggregate[Any]] = (),
        options: Sequence[Option[Any]] = (),
        actors: Actors | None = None,
        skims: Sequence[KeyedAggregate[Any]] = (),
        built_in: bool = False,
        prospect: ProspectHook | None = None,
        kinds: Mapping[str, Lister] | None = None,
        spoilers: SpoilerHook | None = None,
        version: str = "",
        wordings: Sequence[Wording] = (),
        acting: Acting | None = None,
        withdraws: Sequence[type[Command] | Option[Any] | Feature] = (),
    ) -> None:
        for name in (id, *[each.name for each in (*aggregates, *options)]):
            if len(name) > 32 or not _WORD.fullmatch(name):
                raise PackError(
                    f"In the pack {id!r}, {name!r} is no name: use up to 32 small letters and "
                    "digits, with _ between words."
                )
        if isinstance(requires, str) or not all(isinstance(each, str) for each in requires):
            raise PackError(f'The pack {id!r} must list ids, as in `requires=["characters"]`.')
        self.id, self.api, self.built_in, self.version = id, api, built_in, version
        self.title, self.description = title or id.replace("_", " ").capitalize(), description
        self.requires, self.aggregates, self.options = (*requires,), (*aggregates,), (*options,)
        self.actors, self.skims = actors, (*skims,)
        self.prospect = prospect
        self.wordings, self.acting = (*wordings,), acting
        self.kinds, self.spoilers = dict(kinds or {}), spoilers

        self.withdraws = [_as_feature(each, id) for each in withdraws]

        self._modules = modules
        defined = self._found = [each for module in modules for each in _defined_in(module)]
        classes = [each for each in defined if isinstance(each, type)]
        self.commands = [
            k for k in classes if issubclass(k, Command) and k.decide is not Command.decide
        ]
        self.events = [k for k in classes if issubclass(k, Event) and k.text is not Event.text]
        self.reactions = [each for each in defined if isinstance(each, Reaction)]
        self.guards = [each for each in defined if isinstance(each, Guard)]
        self.supplies = [each for each in defined if isinstance(each, Supply)]
        if not built_in:
            self._prefix_names()

    def latecomers(self) -> list[object]:
        """Commands, events, reactions and guards that its modules defined only after it."""
        defined = [each for module in self._modules for each in _defined_in(module)]
        parts = (Command, Event, Reaction, Guard, Supply)
        return [
            each
            for each in defined
            if each not in self._found
            and issubclass(each if isinstance(each, type) else type(each), parts)
        ]

    def _prefix_names(self) -> None:
        for declared in (*self.aggregates, *self.options):
            declared.prefix(self.id)
        kinds: list[type[Command] | type[Event]] = [*self.commands, *self.events]
        for kind in kinds:
            kind.stored_as = f"{self.id}.{kind.stored_as.rpartition('.')[2]}"

    def __repr__(self) -> str:
        return f"<Pack {self.id}>"


def _as_feature(part: object, pack: str) -> Feature:
    if isinstance(part, Feature):
        return part
    if isinstance(part, Option):
        return Feature("", options=[part.key])
    if isinstance(part, type) and issubclass(part, Command):
        return Feature("", commands=[part.stored_as])
    raise PackError(
        f"The pack {pack!r} cannot withdraw {part!r}. List commands' classes, options and "
        "features, and unpack a group of them with `*`."
    )


def _defined_in(module: ModuleType | str) -> list[object]:
    """What it holds, without what it has only imported."""
    module = sys.modules[module] if isinstance(module, str) else module

    def home(value: object) -> str | None:
        if isinstance(value, Reaction | Guard | Supply):
            return (value.check if isinstance(value, Guard) else value.run).__module__
        return value.__module__ if isinstance(value, type) else None

    return list(
        dict.fromkeys(each for each in vars(module).values() if home(each) == module.__name__)
    )
