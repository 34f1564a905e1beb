"""JSON Schemas of the real types, for both the OpenAPI and the AsyncAPI document."""

import inspect
import operator
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache, reduce
from types import GenericAlias, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import NODEFAULT, Meta, Struct, UnsetType
from msgspec.inspect import Field

from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.decide.submission import Envelope
from rollbook_domain.kernel.model.events import Event
from rollbook_domain.kernel.model.game import Options
from rollbook_domain.kernel.rulebook.rulebook import Rulebook
from rollbook_domain.kernel.rulebook.types import View
from rollbook_domain.kernel.rulebook.validation import structs_in
from rollbook_server.live.frames import Sealed, Shown

Schema = dict[str, Any]
PREFIX = "#/components/schemas/"
_OUR_MODULES = ("rollbook_domain.", "rollbook_server.")
Kind = TypeVar("Kind")
_MARK = "x-union"
_CONTAINERS = (list, tuple, dict)


def ref(name: str) -> Schema:
    return {"$ref": PREFIX + name}


def prose(text: str | None) -> str:
    """A docstring with each paragraph on one line."""
    paragraphs = inspect.cleandoc(text or "").split("\n\n")
    return "\n\n".join(" ".join(each.split()) for each in paragraphs)


class Previewed:
    """Stands for an `Envelope` whose `id` may be left out."""


class Schemas:
    """Every command and event, and the other types that the server takes or sends.

    What it takes is closed, since it refuses unknown fields. What it sends is open, since a later
    release may add some. So a type that goes both ways has two schemas: `Modifier` and
    `SentModifier`.
    """

    def __init__(
        self, rules: Rulebook, taken: Iterable[object] = (), sent: Iterable[object] = ()
    ) -> None:
        self._rules = rules
        commands, events = rules.sendable, rules.events
        taken = [*map(self._own, taken)]
        previews = Previewed in taken
        taken, sent = [each for each in taken if each is not Previewed], map(self._own, sent)
        wrappers = {f"{name}Command" for name in commands} | {f"{name}Event" for name in events}
        reserved = {"AnyCommand", "AnyPreview", "AnyEvent", *wrappers}
        self._taken = _Family([*commands.values(), Envelope, *taken], reserved, "Taken")
        reserved |= self._taken.components.keys()
        self._sent = _Family([*events.values(), Shown, Sealed, *sent], reserved, "Sent")
        self._sent.open_up()
        self.components = self._taken.components | self._sent.components
        self._add_commands(envelope := self.components.pop(self._taken.names[Envelope]))
        if previews:
            self._add_previews(envelope)
        self._add_events(self.components.pop(self._sent.names[Shown]))
        del self.components[self._sent.names[Event]]
        self.components = dict(sorted(self.components.items()))

    def taken(self, kind: object) -> Schema:
        if kind is Previewed:
            return ref("AnyPreview")
        return ref("AnyCommand") if kind is Envelope else self._taken.schemas[self._own(kind)]

    def sent(self, kind: object) -> Schema:
        return self._sent.schemas[self._own(kind)]

    def _own(self, kind: object) -> object:
        return for_rulebook(kind, self._rules)

    def _add_commands(self, envelope: Schema) -> None:
        for name, kind in self._rules.sendable.items():
            needs_args = any(field.required for field in msgspec.structs.fields(kind))
            args = self.components[self._taken.names[kind]]
            args["required"] = [each for each in args["required"] if each not in kind.inferred]
            self.components[f"{name}Command"] = {
                **self._narrowed(envelope, name, kind, args=self.taken(kind)),
                "required": envelope["required"] + ["args"] * needs_args,
                "x-gm-only": kind.gm_only,
                **({"x-housekeeping": kind.housekeeping} if kind.housekeeping else {}),
                "x-scope": kind.scope,
            }
        self.components["AnyCommand"] = {
            "description": "A command. `id` is the sender's own, and makes it safe to send again. "
            "`expect` refuses it unless the log stands there, and `question` once that question "
            "has passed. `dice` are faces from real dice.",
            "oneOf": [ref(f"{name}Command") for name in self._rules.sendable],
        }

    def _add_previews(self, envelope: Schema) -> None:
        """The envelope is given once, which keeps the document small."""
        commands = [self.components[f"{name}Command"] for name in self._rules.sendable]
        self.components["AnyPreview"] = {
            **envelope,
            "title": "AnyPreview",
            "description": "A command as in AnyCommand, whose `id` may be left out.",
            "required": ["type"],
            "oneOf": [
                {
                    "properties": {key: each["properties"][key] for key in ("type", "args")},
                    "required": [key for key in each["required"] if key != "id"],
                }
                for each in commands
            ],
        }

    def _add_events(self, shown: Schema) -> None:
        for name, kind in self._rules.events.items():
            self.components[f"{name}Event"] = self._narrowed(
                shown, name, kind, data=self.sent(kind)
            )
        self.components["AnyEvent"] = {
            "description": "A line of the log. `proof` comes to those who ask for proofs, and "
            "`undone` in pages of past events. Ignore a `type` that is not listed here.",
            "oneOf": [
                *(ref(f"{name}Event") for name in sorted(self._rules.events)),
                self.sent(Sealed),
            ],
        }

    def _narrowed(
        self, wrapper: Schema, name: str, kind: type[Command] | type[Event], **payload: Schema
    ) -> Schema:
        """The wrapper of any command or event, held to one type of them."""
        tag, pack = {"type": "string", "const": name}, self._rules.pack_of[kind]
        return {
            **wrapper,
            "title": name,
            "description": prose(kind.__doc__),
            "properties": {**wrapper["properties"], "type": tag, **payload},
            "x-area": self._rules.area_of(kind),
            **({} if pack is self._rules.kernel else {"x-pack": pack.id}),
        }


class _Family:
    """The schemas of some types and of all their parts, under names that are not `reserved`."""

    def __init__(self, kinds: list[object], reserved: Collection[str], mark: str) -> None:
        self._structs = structs_in(*kinds)
        kinds = [*kinds, *self._structs]
        schemas, components = msgspec.json.schema_components(kinds, ref_template="{name}")
        given = dict(zip(kinds, schemas, strict=True))
        self.names = _names(self._structs, reserved, mark)
        self._renamed = {given[kind]["$ref"]: name for kind, name in self.names.items()}
        self.schemas: dict[object, Schema] = {kind: self._tidy(given[kind]) for kind in given}
        self.components: dict[str, Schema] = {
            self._renamed.get(name, name): self._tidy(schema) for name, schema in components.items()
        }

    def open_up(self) -> None:
        """Allows unknown fields, and promises those that are sent even at their default."""
        for kind, info in self._structs.items():
            schema = self.components[self.names[kind]]
            schema.pop("additionalProperties", None)
            if issubclass(kind, Struct) and not kind.__struct_config__.omit_defaults:
                schema["required"] += [each.encode_name for each in info.fields if _defaults(each)]

    def _tidy(self, node: Any, key: str = "") -> Any:
        if isinstance(node, dict):
            return {name: self._tidy(value, name) for name, value in undisguised(node).items()}
        if isinstance(node, list | tuple):
            return [self._tidy(value) for value in node]
        if isinstance(node, str):
            if key == "$ref" and not node.startswith(PREFIX):
                return PREFIX + self._renamed.get(node, node)
            if key == "description":
                return prose(node)
            if key == "pattern":
                # Only Python's `$` needs this lookahead, and some languages cannot read one.
                return node.removesuffix(r"(?!\n)")
        return node


def _defaults(field: Field) -> bool:
    return field.default is not NODEFAULT or field.default_factory is not NODEFAULT


def _names(kinds: Collection[type], reserved: Collection[str], mark: str) -> dict[type, str]:
    """A command or an event has its stored name. Another type that shares one says where it
    lives, as does every type of an added pack, so that installing one renames nothing."""
    stored = {kind: kind.stored_as for kind in kinds if issubclass(kind, Command | Event)}
    ours = [kind for kind in kinds if kind.__module__.startswith(_OUR_MODULES)]
    uses = Counter(kind.__name__ for kind in ours)
    names = {}
    for kind in kinds:
        if kind in stored:
            name = stored[kind]
        elif kind not in ours:
            name = f"{kind.__module__}.{kind.__name__}"
        elif uses[name := kind.__name__] > 1:
            name = "".join(kind.__module__.title().split(".")[-2:]).replace("_", "") + name
        names[kind] = mark + name if name in reserved else name
    return names


# Rewrites the types that requests and replies are declared with, wherever they lie within one.


def for_rulebook(kind: Kind, rules: Rulebook) -> Kind:
    """With this rulebook's own options and view, in place of the kernel's empty ones."""
    retyped: Kind = _retyped(kind, rules)
    return retyped


def _retyped(hint: Any, rules: Rulebook) -> Any:
    if _is_struct(hint):
        return {Options: rules.Options, View: rules.View}.get(hint) or _retyped_struct(hint, rules)
    origin, given = get_origin(hint), get_args(hint)
    if origin not in (Union, UnionType, *_CONTAINERS):
        return hint
    parts = tuple([_retyped(each, rules) for each in given])
    if origin in _CONTAINERS:
        return hint if parts == given else GenericAlias(origin, parts)
    if sum(map(_is_struct, parts)) < 2:
        return hint if parts == given else reduce(operator.or_, parts)
    # msgspec can send a union of untagged structs but not describe one, since it could not read
    # it. So for the schemas it is disguised as a marked tuple.
    choices = GenericAlias(tuple, tuple(part for part in parts if part is not UnsetType))
    return Annotated[choices, Meta(extra_json_schema={_MARK: True})]


def undisguised(schema: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": schema["prefixItems"]} if _MARK in schema else schema


def _is_struct(hint: object) -> bool:
    return isinstance(hint, type) and issubclass(hint, Struct)


@cache
def _retyped_struct(kind: type[Struct], rules: Rulebook) -> type:
    changed = [
        (field.name, hint, field.default)
        for field in msgspec.structs.fields(kind)
        if (hint := _retyped(field.type, rules)) is not field.type
    ]
    if not changed:
        return kind
    about = {"__doc__": kind.__doc__}
    return msgspec.defstruct(
        kind.__name__, changed, bases=(kind,), module=kind.__module__, namespace=about
    )
