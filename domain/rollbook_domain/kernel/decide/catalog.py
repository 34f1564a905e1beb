"""Finds commands and events by name, and says which of them a session plays."""

import difflib
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import combinations
from typing import Any, TypeVar, cast, get_args

import msgspec
from msgspec import UNSET
from msgspec.structs import fields, replace

from rollbook_domain.kernel.decide.command import Command, Play, Rules
from rollbook_domain.kernel.decide.decoding import NotAChoice, decoded, fault_in
from rollbook_domain.kernel.decide.needs import Function, Need
from rollbook_domain.kernel.decide.pack import Pack
from rollbook_domain.kernel.decide.withdrawals import Feature, Withdrawn, all_of, is_given
from rollbook_domain.kernel.model.aggregates import Aggregate
from rollbook_domain.kernel.model.errors import Malformed, Refusal
from rollbook_domain.kernel.model.events import Event
from rollbook_domain.kernel.model.game import Game, Option, Options
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member, Table
from rollbook_domain.kernel.model.values import SideId

Kind = TypeVar("Kind")


class InPlay(Rules):
    """The rules of one session: the kernel's own, and those of its packs."""

    def __init__(self, ids: tuple[str, ...], packs: Sequence[Pack], catalog: "Catalog") -> None:
        self.ids, self.packs, self._catalog = ids, packs, catalog
        # The session names these, but they are not installed.
        self.missing = [each for each in ids if each not in catalog.packs]
        self.aggregates = [each for each in catalog.aggregates if catalog.pack_of[each] in packs]
        self.options = [each for each in catalog.options if catalog.pack_of[each] in packs]
        self.left_out = _left_out(packs, catalog)
        # With those that are withdrawn.
        self.commands = [
            each for each in catalog.sendable.values() if catalog.pack_of[each] in packs
        ]
        self.sendable = [it for it in self.commands if it.stored_as not in self.left_out.commands]
        self.events = {each for each in catalog.events.values() if catalog.pack_of[each] in packs}
        # The aggregates that each pack can read: its own, and those of the packs that it requires.
        self.readable = {
            pack: {
                a
                for each in catalog.with_required([pack.id])
                for a in catalog.packs[each].aggregates
            }
            for pack in packs[1:]
        }
        # Those that no pack which can read them does more than skim.
        self.skimmed = {
            each
            for each in self.aggregates
            if all(each in pack.skims for pack, read in self.readable.items() if each in read)
        }
        self.has_sides = any(_has_sides(it) for it in packs[1:] if it.id not in self.left_out.packs)
        self.guards = [each for pack in packs for each in pack.guards]
        self._supplies = {each.need: each.run for pack in packs for each in pack.supplies}
        self.reactions = [each for pack in packs for each in pack.reactions]
        self.reacted_to = {
            kind for each in self.reactions for kind in self.events if issubclass(kind, each.to)
        }

    def supplied(self, need: Need[Function]) -> Function:
        return cast(Function, self._supplies.get(need, need.otherwise))

    def withdrawn(self, feature: Feature) -> bool:
        return feature.name in self.left_out.features

    def given_to(self, aggregate: Aggregate[Any]) -> tuple["InPlay", ...]:
        """The last arguments of its view and its questions."""
        return (self,) if aggregate.by_rules else ()

    def run_guards(self, play: Play, command: Command) -> None:
        for path in self.left_out.arguments.get(command.stored_as, ()):
            if is_given(command, path):
                raise Refusal("withdrawn", f"This table’s game has no `{path}`. Leave it out.")
        for guard in self.guards:
            if isinstance(command, guard.command):
                guard.check(play, command)

    def run_reactions(self, play: Play, events: list[Event], before: Game) -> None:
        for reaction in self.reactions:
            reaction.answer(play, events, before)

    def carried_command(
        self, name: str, args: dict[str, Any], state: State, sender: Member | None
    ) -> Command:
        command = read_command(name, args, self._catalog, state=state, sender=sender)
        self._catalog.require_enabled(type(command), name, self)
        return command

    def known_ids(self, state: State, member: Member, kind: str) -> Mapping[str, str]:
        return known_ids(state, member, kind)

    def require_installed(self) -> None:
        if self.missing:
            raise missing_pack(self.missing)

    def require_compatible(self, added: Collection[str]) -> None:
        """For packs that are being added. None can be taken out again."""
        for first, last in combinations(self.packs[1:], 2):
            if last.id not in added or first.id in self._catalog.with_required([last.id]):
                continue
            both = {each.need for each in first.supplies}
            for need in [it.need for it in last.supplies if it.need.sole and it.need in both]:
                raise Refusal(
                    "packs_clash",
                    f"The packs {first.id!r} and {last.id!r} each say {need.sole}, so a table can "
                    "play only one of them. Start another session for the other.",
                )

    def filled(self, options: Options) -> Options:
        """With the default of each option in play that has not been set."""
        unset = [each for each in self.options if getattr(options, each.field) is UNSET]
        return (
            replace(options, **{each.field: each.default for each in unset}) if unset else options
        )


def _left_out(packs: Sequence[Pack], catalog: "Catalog") -> Withdrawn:
    features = [each for pack in packs for each in pack.withdraws]
    named = {it for each in features for it in each.packs}
    whole = [
        Feature(
            "",
            commands=[each.stored_as for each in pack.commands],
            options=[each.key for each in pack.options],
        )
        for pack in catalog.packs.values()
        if pack.id in named
    ]
    return all_of([*features, *whole])


def _has_sides(pack: Pack) -> bool:
    arguments = (each.type for command in pack.commands for each in fields(command))
    return "side" in pack.kinds or any(SideId in (each, *get_args(each)) for each in arguments)


class Catalog:
    """The part of a `Rulebook` that deciding needs."""

    def __init__(self, kernel: Pack, packs: Sequence[Pack], own: Mapping[type, type]) -> None:
        """`own` gives this rulebook's version of each kernel class that holds the options."""
        self.kernel, self._own = kernel, own
        self.packs = {pack.id: pack for pack in packs}
        self.built_in = self.with_required([pack.id for pack in packs if pack.built_in])
        self.aggregates = [each for pack in packs for each in pack.aggregates]
        self.options = [each for pack in (*packs, kernel) for each in pack.options]
        self.commands: dict[str, type[Command]] = {}
        self.events: dict[str, type[Event]] = {}
        self.pack_of: dict[object, Pack] = {}
        for pack in (kernel, *packs):
            commands, events = [*map(self.own, pack.commands)], [*map(self.own, pack.events)]
            self.commands |= {kind.stored_as: kind for kind in commands}
            self.events |= {kind.stored_as: kind for kind in events}
            parts = (*commands, *pack.commands, *events, *pack.aggregates, *pack.options)
            self.pack_of |= dict.fromkeys(parts, pack)
        self.sendable = {
            name: kind for name, kind in sorted(self.commands.items()) if kind.scope != "server"
        }
        self.playing = cache(self._playing)

    def own(self, kind: type[Kind]) -> type[Kind]:
        return self._own.get(kind, kind)

    def with_required(self, ids: Iterable[str]) -> tuple[str, ...]:
        """These packs and all that they require, each after what it requires."""
        found: dict[str, None] = {}
        for each in ids:
            if each not in self.packs:
                raise Refusal(
                    "no_such_pack",
                    f"No pack {each!r} is installed. This server has {', '.join(self.packs)}.",
                )
            found |= dict.fromkeys([*self.with_required(self.packs[each].requires), each])
        return tuple(found)

    def in_play(self, table: Table, at: int | None = None) -> InPlay:
        """The session's rules now, or as they were at a position."""
        if table.packs is None:
            return self.playing(self.built_in)
        return self.playing(
            tuple([p for p, since in table.packs.items() if at is None or since < at])
        )

    def _playing(self, ids: tuple[str, ...]) -> InPlay:
        packs = [self.kernel, *[self.packs[each] for each in ids if each in self.packs]]
        return InPlay(ids, packs, self)

    def command_named(self, name: str, *, stored: bool = False) -> type[Command]:
        """The server's own commands are found only with `stored`."""
        if kind := (self.commands if stored else self.sendable).get(name):
            return kind
        near = [each for each in self.sendable if each.endswith(f".{name}")]
        near += difflib.get_close_matches(name, self.sendable, 1)
        hint = f"Did you mean {near[0]}?" if near else "They are listed at /openapi.json."
        raise Malformed("unknown_command", f"There is no command {name!r}. {hint}")

    def require_enabled(
        self, part: type[Command] | Option[Any], name: str, in_play: InPlay
    ) -> None:
        """`part` is a command's class or an option."""
        pack, out = self.pack_of.get(part, self.kernel), in_play.left_out
        if part.key in out.options if isinstance(part, Option) else name in out.commands:
            raise Refusal("withdrawn", f"This table’s game does without {name}.")
        if pack not in in_play.packs:
            raise Refusal(
                "pack_not_enabled",
                f"{name} belongs to the pack {pack.id!r}, which this table does not play. "
                "The GM can add it with EnablePack.",
            )


def rules_of(state: State) -> Catalog:
    rules: Catalog = state.rules
    return rules


def in_play(state: State) -> InPlay:
    rules: Catalog = state.rules
    packs = state.table.packs
    return rules.playing(rules.built_in if packs is None else tuple(packs))


def known_ids(state: State, member: Member, kind: str) -> Mapping[str, str]:
    """The name of each thing of that kind which this member knows of, by its id."""
    if kind == "member":
        return {each.id: each.name for each in state.table.members.values() if each.active}
    listers = [pack.kinds[kind] for pack in in_play(state).packs if kind in pack.kinds]
    return {key: name for each in listers for key, name in each(state.game, member).items()}


def missing_pack(ids: Sequence[str]) -> Refusal:
    packs, verb = ("packs", "are") if len(ids) > 1 else ("pack", "is")
    return Refusal(
        "missing_pack",
        f"This session plays the {packs} {', '.join(map(repr, ids))}, which {verb} not installed "
        "here. Ask the host to install it. Until then the session can only be exported.",
    )


def read_command(
    name: str,
    args: dict[str, Any],
    rules: Catalog,
    *,
    stored: bool = False,
    state: State | None = None,
    sender: Member | None = None,
) -> Command:
    kind = rules.command_named(name, stored=stored)
    try:
        return decoded(kind.upcast(args), kind)
    except (msgspec.ValidationError, NotAChoice) as error:
        known = partial(known_ids, state, sender) if state and sender else None
        out = in_play(state).left_out.arguments.get(name, ()) if state else ()
        fault = fault_in(kind.upcast(args), kind, name, error, known, null_omits=True, unlisted=out)
        raise Malformed("bad_arguments", fault) from None
