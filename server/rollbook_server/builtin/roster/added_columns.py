"""The columns that added packs read and write, each an argument of one of their commands."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from rollbook_domain.kernel.decide.catalog import in_play, read_command, rules_of
from rollbook_domain.kernel.model.errors import Malformed
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.values import MAX_COUNT
from rollbook_domain.packs.characters.roster import AddedChange, FromRoster
from rollbook_server.builtin.roster.cells import (
    YES_OR_NO,
    Cell,
    Headings,
    bad_roster,
    bare,
    is_blank,
    tidy,
)
from rollbook_server.plain_text import printable


class AddedColumns:
    """`headings` are the table's own with these. A heading that is taken has its pack's title in
    front. `changes` gathers the commands that the rows give."""

    def __init__(self, state: State, own: Headings) -> None:
        self._state = state
        self._kinds = [
            (pack, kind)
            for pack in in_play(state).packs
            for kind in pack.commands
            if issubclass(kind, FromRoster) and kind in in_play(state).sendable
        ]
        self.labels: dict[str, str] = {}
        for pack, kind in self._kinds:
            for argument, heading in kind.columns.items():
                taken = own.field_of(heading) or bare(heading) in map(bare, self.labels.values())
                self.labels[_field(kind, argument)] = (
                    f"{pack.title} {heading}" if taken else heading
                )
        self.headings = own.with_more(self.labels)
        self.changes: list[AddedChange] = []

    def written(self, character: str) -> list[object]:
        """One cell for each of the `labels`."""
        return [
            _as_cell(held.get(argument))
            for _, kind in self._kinds
            for held in [self._held(kind, character)]
            for argument in kind.columns
        ]

    def read(self, character: str, row: Mapping[str, Cell], limits: Limits) -> None:
        """A blank cell leaves its value as it is, and a row that changes nothing gives nothing."""
        for _, kind in self._kinds:
            cells = {
                argument: cell
                for argument in kind.columns
                if (cell := row.get(_field(kind, argument))) and not is_blank(cell.value)
            }
            held, types = self._held(kind, character), _types(kind)
            given = {key: _value(cell, types[key], limits) for key, cell in cells.items()}
            if changed := {key: it for key, it in given.items() if not _same(it, held.get(key))}:
                args = held | changed | {"character": character}
                try:
                    read_command(kind.stored_as, args, rules_of(self._state))
                except Malformed as mistake:
                    place = cells[next(iter(changed))].place
                    raise bad_roster(f"{place}: {mistake.message}") from None
                self.changes.append(AddedChange(kind.stored_as, args))

    def _held(self, kind: type[FromRoster], character: str) -> dict[str, Any]:
        held = kind.held(self._state.game, character)
        return dict(msgspec.to_builtins(held)) if held else {}


def _field(kind: type[FromRoster], argument: str) -> str:
    return f"{kind.stored_as}.{argument}"


def _choices(each: inspect.Type) -> Iterator[inspect.Type]:
    if isinstance(each, inspect.Metadata | inspect.UnionType):
        for inner in [each.type] if isinstance(each, inspect.Metadata) else each.types:
            yield from _choices(inner)
    else:
        yield each


@cache
def _types(kind: type[FromRoster]) -> dict[str, list[inspect.Type]]:
    """What each argument may be."""
    info = inspect.type_info(kind)
    assert isinstance(info, inspect.StructType)
    return {each.name: [*_choices(each.type)] for each in info.fields}


def _value(cell: Cell, types: list[inspect.Type], limits: Limits) -> object:
    kinds = {type(each): each for each in types}
    if inspect.BoolType in kinds:
        return cell.choice(YES_OR_NO)
    if isinstance(words := kinds.get(inspect.LiteralType), inspect.LiteralType):
        return cell.choice({str(each).lower(): each for each in words.values})
    if inspect.IntType in kinds:
        return cell.amount(limits, -MAX_COUNT) if inspect.StrType in kinds else cell.number(None)
    if isinstance(items := kinds.get(inspect.VarTupleType), inspect.VarTupleType):
        parts = [Cell(each, cell.place) for each in cell.text().split(";") if each.strip()]
        return tuple([_value(each, [*_choices(items.item_type)], limits) for each in parts])
    return cell.text()


def _as_cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return "; ".join([str(_as_cell(each)) for each in value])
    return "" if value is None else value


def _same(given: object, held: object) -> bool:
    """As far as a cell can tell."""
    return len({tidy(printable(str(_as_cell(each)))) for each in (given, held)}) == 1
