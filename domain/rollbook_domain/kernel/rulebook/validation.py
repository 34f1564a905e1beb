"""What every pack promises, checked when a rulebook is built, and the shapes of the types that
it stores. Each message is for the pack's author."""

from collections import Counter
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

import msgspec
from msgspec import Struct, inspect

from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.decide.pack import API, Pack
from rollbook_domain.kernel.dice.deal import Hand
from rollbook_domain.kernel.model.aggregates import Aggregate
from rollbook_domain.kernel.model.errors import PackError
from rollbook_domain.kernel.model.events import Event, GameEvent
from rollbook_domain.kernel.model.values import Stored


def check_packs(packs: Sequence[Pack], kernel: Pack) -> None:
    _check_unique("Two packs have the id", [pack.id for pack in (kernel, *packs)])
    by_id = {pack.id: pack for pack in packs}
    for pack in packs:
        if pack.api != API:
            raise PackError(
                f"The pack {pack.id!r} was written for api {pack.api}, and this Rollbook offers "
                f"api {API}. Upgrade whichever is older."
            )
        for each in set(pack.requires) - by_id.keys():
            raise PackError(f"The pack {pack.id!r} requires {each!r}, which is not installed.")
    try:
        TopologicalSorter({pack.id: pack.requires for pack in packs}).prepare()
    except CycleError as error:
        raise PackError(f"Packs require each other: {' → '.join(error.args[1])}.") from None

    every = (kernel, *packs)
    _check_unique("Two commands are named", [k.stored_as for p in every for k in p.commands])
    _check_unique("Two events are stored as", [k.stored_as for p in every for k in p.events])
    _check_unique("Two options are named", [each.key for p in every for each in p.options])
    _check_unique("Two aggregates are named", [each.key for p in every for each in p.aggregates])
    for pack in packs:
        if pack.latecomers():
            raise PackError(
                f"The pack {pack.id!r} misses what is defined below it. Put `Pack(…)` last."
            )
        _check_reads(pack, by_id)
        _check_withdrawals(pack, kernel)
        for command in pack.commands:
            _check_fields(command, Command)
        for event in pack.events:
            _check_event(event, pack)


def _check_unique(clash: str, names: list[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise PackError(f"{clash} {name!r}. Rename one of them.")


def _check_reads(pack: Pack, by_id: dict[str, Pack]) -> None:
    def readable(pack: Pack) -> list[Aggregate[Any]]:
        return [*pack.aggregates, *[a for each in pack.requires for a in readable(by_id[each])]]

    for aggregate in pack.aggregates:
        for other in set(aggregate.reads) - set(readable(pack)):
            raise PackError(
                f"The aggregate {aggregate.key!r} reads {other.key!r}. Add that one's pack to "
                "`requires`."
            )


def _check_withdrawals(pack: Pack, kernel: Pack) -> None:
    kept = {kernel.id, *[k.stored_as for k in kernel.commands], *[it.key for it in kernel.options]}
    for each in pack.withdraws:
        for name in kept & {*each.packs, *each.commands, *each.arguments, *each.options}:
            raise PackError(
                f"The pack {pack.id!r} withdraws {name}, which is no pack's. Every table has it."
            )


def _check_fields(kind: type[Struct], base: type) -> None:
    for name in kind.__struct_fields__:
        if hasattr(base, name):
            raise PackError(
                f"{kind.__name__} has a field `{name}`, which every {base.__name__} needs for "
                "itself. Rename the field or, to set the class attribute, leave out its type."
            )


def _check_event(kind: type[Event], pack: Pack) -> None:
    name = kind.__name__
    if not issubclass(kind, GameEvent):
        raise PackError(f"{name} must be a GameEvent or a PublicGameEvent.")
    _check_fields(kind, GameEvent)
    for method in (kind.apply, kind.evolve):
        if not method.__module__.startswith("rollbook_domain.kernel."):
            raise PackError(
                f"{name} defines `{method.__name__}`, which is the kernel's. Set `aggregate`, and "
                "change that one's state in `apply_to`."
            )
    if kind.aggregate is None and kind.apply_to is not GameEvent.apply_to:
        raise PackError(f"{name} has an `apply_to`, so it needs `aggregate = …` too.")
    if kind.aggregate is not None and kind.aggregate not in pack.aggregates:
        raise PackError(
            f"{name} changes {kind.aggregate.key!r}, which is not among the `aggregates` of the "
            f"pack {pack.id!r}. List it there. To change another pack's, record its events."
        )
    if issubclass(kind, Hand):
        own_name = kind.stored_as.rpartition(".")[2]
        if (own_name, kind.__struct_fields__) != ("HandDealt", Hand.__struct_fields__):
            raise PackError(
                f"Verifiers read hands, so {name} must be `HandDealt`, with no new field."
            )
    for part in structs_in(kind):
        if not issubclass(part, Stored):
            raise PackError(
                f"{name} is written into the log with a {part.__name__} in it. Derive that from "
                "`Stored`, which marks the shapes that old logs depend on."
            )


# The shape of a type as plain data, with all that decoding depends on and no description.


def shape_of(kind: object) -> Any:
    """A struct is a dict of its fields, in which `?` ends the name of one that has a default."""
    return _shape(inspect.type_info(kind), ())


def _shape(info: inspect.Type, within: tuple[type, ...]) -> Any:
    match info:
        case inspect.Metadata(type=inner):
            return _shape(inner, within)
        case inspect.StructType(cls=cls, fields=fields) if cls not in within:
            return {
                each.encode_name + "?" * (not each.required): _shape(each.type, (*within, cls))
                for each in fields
            }
        case inspect.UnionType(types=forms):
            return ["any of", *sorted([_shape(form, within) for form in forms], key=str)]
        case inspect.LiteralType(values=values):
            return ["one of", *sorted(values, key=str)]
        case inspect.CollectionType(item_type=item):
            return ["list of", _shape(item, within)]
        case inspect.TupleType(item_types=items):
            return ["tuple of", *[_shape(item, within) for item in items]]
        case inspect.DictType(key_type=key, value_type=value):
            return ["map of", _shape(key, within), _shape(value, within)]
    return type(info).__name__.removesuffix("Type").lower()


def structs_in(*shapes: object) -> dict[type, inspect.StructType]:
    """Every struct that a value of these types can be or contain."""
    found: dict[type, inspect.StructType] = {}
    waiting: list[object] = [*inspect.multi_type_info(shapes)]
    while waiting:
        info = waiting.pop()
        if isinstance(info, inspect.StructType):
            if info.cls in found:
                continue
            found[info.cls] = info
        if isinstance(info, inspect.Type | inspect.Field):
            info = msgspec.structs.astuple(info)
        if isinstance(info, tuple):
            waiting += info
    return found
