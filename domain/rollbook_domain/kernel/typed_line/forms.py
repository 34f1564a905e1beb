"""The forms that a line can take: one from each command's schema, and the packs' wordings."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from msgspec import Struct, inspect

from rollbook_domain.kernel.decide.catalog import InPlay
from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.decide.decoding import forms_of, type_of
from rollbook_domain.kernel.decide.wording import OwnNames, Part, Wording
from rollbook_domain.kernel.model.values import Modifier
from rollbook_domain.kernel.session.notes import AddNote
from rollbook_domain.kernel.session.roll_dice import RollDice

_ANY = inspect.AnyType()
_KERNELS_WORDINGS = [
    Wording("roll {expression...}", RollDice, reading="Roll {expression} [for {character}]"),
    Wording("note {text}", AddNote, reading="Note “{text}” [as {character}]"),
    Wording("whisper {to} {text}", AddNote, reading="Whisper “{text}” to {to} [as {character}]"),
]


class Form(Struct, frozen=True):
    command: type[Command]
    fields: Mapping[str, inspect.Field]
    verb: str
    # Its verb when squeezed, and any full name, which tells two packs' commands apart.
    spellings: set[str]
    parts: tuple[Part, ...]
    args: Mapping[str, Any] = {}
    names: Mapping[str, OwnNames] = {}
    reading: str = ""
    is_short: bool = False

    @property
    def actor(self) -> str | None:
        """The argument that says who acts: the first, if it must name a thing."""
        first = next(iter(self.fields.values()), None)
        if first and first.required and kind_of(first.type):
            return first.encode_name
        return "character" if self.kind("character") == "character" else None

    @property
    def flags(self) -> list[str]:
        """The arguments that are set by typing their names."""
        return [
            name
            for name, field in self.fields.items()
            if any(isinstance(each, inspect.BoolType) for each in forms_of(field.type))
        ]

    @property
    def takes_modifiers(self) -> bool:
        item = item_of(self.fields["modifiers"].type) if "modifiers" in self.fields else None
        return isinstance(item, inspect.StructType) and item.cls is Modifier

    def kind(self, argument: str) -> str | None:
        return kind_of(self.fields[argument].type) if argument in self.fields else None

    def plural(self, argument: str) -> str | None:
        """The argument that takes several of what this one takes, as `targets` does."""
        field, kind = self.fields.get(f"{argument}s"), self.kind(argument)
        item = item_of(field.type) if field else None
        return f"{argument}s" if kind and item and kind_of(item) == kind else None

    def place(self, key: str) -> tuple[tuple[str, ...], inspect.Type] | None:
        """Where `key=` puts its value, and of what type. `effect.damage` is inside `effect`."""
        name, *inside = [key] if key in self.fields else key.split(".")
        if (name := name.lower() if name not in self.fields else name) not in self.fields:
            return None
        kind: inspect.Type | None = self.fields[name].type
        for each in inside:
            kind = kind and _inside(kind, each)
        return ((name, *inside), kind) if kind else None


def _inside(kind: inspect.Type, name: str) -> inspect.Type | None:
    for form in forms_of(kind):
        if isinstance(form, inspect.StructType):
            return field.type if (field := fields_of(form).get(name)) else None
        if isinstance(form, inspect.DictType | inspect.AnyType):
            return getattr(form, "value_type", _ANY)
    return None


def fields_of(struct: inspect.Type) -> dict[str, inspect.Field]:
    return {each.encode_name: each for each in getattr(struct, "fields", ())}


def marked(
    kind: inspect.Type, mark: str | None = None
) -> Iterator[tuple[inspect.Type, str | None]]:
    """Each form of a type, with its `x-kind`."""
    if isinstance(kind, inspect.Metadata):
        yield from marked(kind.type, (kind.extra_json_schema or {}).get("x-kind", mark))
    elif isinstance(kind, inspect.UnionType):
        for each in kind.types:
            yield from marked(each, mark)
    else:
        yield kind, mark


def kind_of(kind: inspect.Type) -> str | None:
    """The kind of thing of which it is an id."""
    marks = [mark for form, mark in marked(kind) if isinstance(form, inspect.StrType)]
    return next((each for each in marks if each not in (None, "dice", "note")), None)


def item_of(kind: inspect.Type) -> inspect.Type | None:
    lists = [each for each in forms_of(kind) if isinstance(each, inspect.CollectionType)]
    return lists[0].item_type if lists else None


def spoken(name: str) -> str:
    """`sanity.FaceHorror` is "face horror", and `end_turn` is "end turn"."""
    return re.sub("(?<=[a-z0-9])(?=[A-Z])|_", " ", name.rpartition(".")[2]).lower()


def squeezed(verb: str) -> str:
    """`SetCondition`, `set_condition` and `set condition` are one verb."""
    return re.sub(r"[\s_-]", "", verb).lower()


@cache
def forms_in(playing: InPlay) -> list[Form]:
    plain = {kind.stored_as: _from_schema(kind, playing) for kind in playing.sendable}
    short = [
        Form(
            *(form.command, form.fields, each.verb, {squeezed(each.verb)}, each.parts),
            *(each.args, each.names, each.reading, True),
        )
        for each in (*[it for pack in playing.packs for it in pack.wordings], *_KERNELS_WORDINGS)
        if (form := plain.get(each.command.stored_as))
        if form.fields.keys() >= {*each.args, *[part.argument for part in each.parts]}
    ]
    return [*short, *plain.values()]


def _from_schema(command: type[Command], playing: InPlay) -> Form:
    """Its name, and then the arguments that it needs, in order, and whom it is aimed at."""
    out = playing.left_out.arguments.get(command.stored_as, ())
    fields = {name: it for name, it in fields_of(type_of(command)).items() if name not in out}
    bare, parts, aim = Form(command, fields, "", set(), ()), [], []
    for at, (name, field) in enumerate(fields.items()):
        if field.required:
            is_implied = (name == bare.actor and not command.gm_only) or bare.kind(name) == "side"
            parts.append(Part(name, optional=is_implied))
        elif at == 0 and bare.kind(name):
            parts.append(Part(name, optional=not bare.plural(name)))
        elif name == "target" and bare.kind(name):
            aim.append(Part(name, ("on",), optional=True))
    verb = spoken(command.stored_as)
    return Form(
        command, fields, verb, {squeezed(verb), squeezed(command.stored_as)}, (*parts, *aim)
    )
