"""The types whose fields depend on the packs. They are flat, so their JSON is too."""

import operator
from collections.abc import Iterable, Sequence
from functools import partial, reduce
from typing import Annotated, Any, TypeVar, cast

from msgspec import UNSET, Meta, UnsetType, defstruct, field

from rollbook_domain.kernel.decide.pack import Pack
from rollbook_domain.kernel.decide.withdrawals import Withdrawn
from rollbook_domain.kernel.model.aggregates import Actions, Aggregate, NamedPart, unseen
from rollbook_domain.kernel.model.game import Game, Option, Options
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import (
    App,
    Dispute,
    Evening,
    ForTwo,
    Member,
    Proposal,
    Witness,
)
from rollbook_domain.kernel.model.values import Value
from rollbook_domain.kernel.session.lifecycle import SessionStarted, StartSession
from rollbook_domain.kernel.session.options import OptionsSet, SetOptions

Base = TypeVar("Base")
Field = tuple[str, Any] | tuple[str, Any, Any]


class View(Value, frozen=True):
    """The state of a session as one member may see it."""


def options_type(packs: Sequence[Pack], kernel: Pack) -> type[Options]:
    """An added pack's option is left out until a session plays it, and so is never in the log of
    one that does not. So is one with `at_start`, to tell a choice from its two defaults."""
    fields: list[Field] = [
        (each.field, _described(each.shape, each, pack, kernel), _named(each, each.default))
        if pack.built_in and each.at_start is None
        else (
            each.field,
            _described(_or(each.shape, UnsetType), each, pack, kernel),
            _named(each, UNSET),
        )
        for pack in (*packs, kernel)
        for each in pack.options
    ]
    return _extended(Options, fields, __doc__=None)


def holding_options(
    options: type[Options], packs: Sequence[Pack], kernel: Pack
) -> dict[type, type]:
    """The kernel's commands and events that hold options, made for these."""
    settable: list[Field] = [
        (each.field, _described(_or(each.shape, None), each, pack, kernel), _named(each, None))
        for pack in (*packs, kernel)
        for each in pack.options
    ]
    holders: list[type] = [OptionsSet, SessionStarted, StartSession]
    return {
        SetOptions: _extended(SetOptions, settable),
        **{kind: _extended(kind, [("options", options)]) for kind in holders},
    }


def game_type(options: type[Options], aggregates: Iterable[Aggregate[Any]]) -> type[Game]:
    fields: list[Field] = [
        (
            each.field,
            each.shape,
            field(name=each.key, default_factory=partial(getattr, each, "initial")),
        )
        for each in aggregates
    ]
    return _extended(Game, [("options", options, options()), *fields])


def state_type(game: type[Game], rules: object) -> type[State]:
    return _extended(State, [("game", game, field(default_factory=game))], rules=rules)


def view_type(options: type[Options], packs: Sequence[Pack]) -> type[View]:
    seen = [(pack, each) for pack in packs for each in pack.aggregates if each.view is not unseen]
    built_in = [each for pack, each in seen if pack.built_in]
    added = [each for pack, each in seen if not pack.built_in]
    return _extended(
        View,
        [
            ("options", options),
            *[(each.field, each.view_shape) for each in built_in],
            ("members", dict[str, Member]),
            ("disputes", tuple[Dispute, ...]),
            ("bookmarks", dict[str, int]),
            ("actions", Actions),
            ("packs", tuple[str, ...], ()),
            ("evenings", tuple[Evening, ...], ()),
            ("witnesses", tuple[Witness, ...], ()),
            ("apps", dict[str, App], field(default_factory=dict)),
            ("for_two", _or(ForTwo, UnsetType), UNSET),
            ("proposal", _or(Proposal, UnsetType), UNSET),
            ("shared_log", _or(int, UnsetType), UNSET),
            ("withdrawn", Withdrawn | UnsetType, UNSET),
            *[(each.field, _or(each.view_shape, UnsetType), _named(each, UNSET)) for each in added],
        ],
    )


def _extended(base: type[Base], fields: list[Field], **attributes: object) -> type[Base]:
    namespace = {"__doc__": base.__doc__, **attributes}
    made = defstruct(
        base.__name__, fields, bases=(base,), module=base.__module__, namespace=namespace
    )
    return cast("type[Base]", made)


def _named(declared: NamedPart, default: object) -> object:
    return field(name=declared.key, default=default)


def _or(*shapes: Any) -> Any:
    return reduce(operator.or_, shapes)


def _described(shape: Any, option: Option[Any], pack: Pack, kernel: Pack) -> Any:
    if pack is kernel:
        return shape
    about = Meta(description=option.description or None, extra_json_schema={"x-pack": pack.id})
    return Annotated[shape, about]
