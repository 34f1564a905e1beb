"""Decodes a command's arguments, and says in plain words why a request did not decode."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from rollbook_domain.kernel.model.text import did_you_mean
from rollbook_domain.kernel.model.values import ID_PATTERN

Kind = TypeVar("Kind")

type_of = cache(inspect.type_info)
# Takes a kind of thing, such as "character". Gives the name of each that the asker knows, by id.
Known = Callable[[str], Mapping[str, str]]
_ID_RULE = "up to 64 of A to Z, a to z, digits, - and _, starting with a letter or a digit"
_LONGEST_QUOTED = 60


class NotAChoice(ValueError):
    """A word that is none of those allowed. The decoder's own message does not list them."""


def decoded(args: dict[str, Any], kind: type[Kind]) -> Kind:
    """Arguments that do not decode get a second look, since a null may only mean "left out"."""
    try:
        return msgspec.convert(args, kind)
    except msgspec.ValidationError:
        return msgspec.convert(tidied(args, kind), kind)


def tidied(args: object, kind: type) -> object:
    """Without the null fields that have no meaning of their own. Many languages send an optional
    field that way."""
    return _tidied(args, type_of(kind), "args")


def forms_of(kind: inspect.Type) -> list[inspect.Type]:
    if isinstance(kind, inspect.Metadata):
        return forms_of(kind.type)
    if isinstance(kind, inspect.UnionType):
        return [form for each in kind.types for form in forms_of(each)]
    return [kind]


def takes_null(kind: inspect.Type) -> bool:
    return any(isinstance(form, inspect.NoneType | inspect.AnyType) for form in forms_of(kind))


def _tidied(value: object, kind: inspect.Type, path: str) -> object:
    for form in forms_of(kind):
        if isinstance(form, inspect.LiteralType) and isinstance(value, str):
            _check_choice(value, form, path)
        elif isinstance(form, inspect.VarTupleType) and isinstance(value, list):
            return [_tidied(item, form.item_type, f"{path}[{at}]") for at, item in enumerate(value)]
        elif isinstance(form, inspect.DictType) and isinstance(value, dict):
            for key in value:
                _tidied(key, form.key_type, path)
            return _entries(value, dict.fromkeys(value, form.value_type), path)
        elif isinstance(form, inspect.StructType) and isinstance(value, dict):
            return _entries(value, {each.encode_name: each.type for each in form.fields}, path)
    return value


def _entries(value: dict[str, object], kinds: dict[str, inspect.Type], path: str) -> object:
    """An unknown key stays, null or not, for the decoder to refuse."""
    return {
        key: _tidied(item, kinds[key], f"{path}.{key}") if key in kinds else item
        for key, item in value.items()
        if item is not None or key not in kinds or takes_null(kinds[key])
    }


def _check_choice(word: str, form: inspect.LiteralType, path: str) -> None:
    if word not in form.values:
        choices = ", ".join(map(repr, form.values))
        raise NotAChoice(f"`{path}` cannot take {word!r}. Its words are {choices}")


# Why a request did not decode. The decoder's own messages name patterns, types and paths.


def fault_in(
    value: object,
    kind: object,
    subject: str,
    error: Exception,
    known: Known | None = None,
    *,
    null_omits: bool = False,
    unlisted: Collection[str] = (),
) -> str:
    """`subject` is what the whole of `value` is called. With `null_omits`, a null field counts as
    left out. Fields that are `unlisted` are not suggested."""
    for fault in _Search(subject, known, null_omits, unlisted).faults(value, type_of(kind), ""):
        return fault
    if str(error).startswith(("Expected `", "Invalid ", "Object ")):
        # An installed pack may use a type that is not known here.
        return f"{subject} has a value that is not as its entry in /openapi.json says."
    # Each part is well formed, so the words are a rule's own, from a `__post_init__`.
    return re.sub(r" - at (`key` in )?`\$.*`$", "", str(error)).rstrip(".") + "."


class _Search:
    def __init__(
        self, subject: str, known: Known | None, null_omits: bool, unlisted: Collection[str]
    ) -> None:
        self._unlisted = {path.rpartition(".")[2] for path in unlisted}
        self._subject, self._known, self._null_omits = subject, known, null_omits

    def _omitted(self, value: object, kind: inspect.Type) -> bool:
        return value is None and self._null_omits and not takes_null(kind)

    def faults(self, value: object, kind: inspect.Type, place: str) -> Iterator[str]:
        form = next((each for each in forms_of(kind) if _fits(value, each)), None)
        if form is None:
            yield self._misfit(value, kind, place)
        elif isinstance(form, inspect.StructType) and isinstance(value, dict):
            yield from self._in_struct(value, form, place)
        elif isinstance(form, inspect.DictType) and isinstance(value, dict):
            for key, item in value.items():
                yield from self.faults(key, form.key_type, f"a name in {place}")
                if not self._omitted(item, form.value_type):
                    yield from self.faults(item, form.value_type, f"{_quoted(key)} in {place}")
        elif isinstance(form, inspect.CollectionType) and isinstance(value, list | tuple):
            for number, item in enumerate(value, 1):
                yield from self.faults(item, form.item_type, f"item {number} of {place}")

    def _in_struct(
        self, value: dict[str, object], form: inspect.StructType, place: str
    ) -> Iterator[str]:
        fields = {each.encode_name: each for each in form.fields}
        whole = _opening(place or self._subject)
        listed = {name: name for name in fields if name not in self._unlisted}
        takes = f" It takes {', '.join(listed) or 'none'}."
        for name, item in value.items():
            if name in fields:
                inside = f"`{name}` of {place}" if place else f"`{name}`"
                if not self._omitted(item, fields[name].type):
                    yield from self.faults(item, fields[name].type, inside)
            elif form.forbid_unknown_fields and name != form.tag_field:
                hint = did_you_mean(name, listed).replace("'", "`")
                yield f"{whole} has an unknown field `{name[:_LONGEST_QUOTED]}`.{hint}{takes}"
        for name, field in fields.items():
            if field.required and (name not in value or self._omitted(value[name], field.type)):
                yield f"{whole} is missing required field `{name}`.{takes}"

    def _misfit(self, value: object, kind: inspect.Type, place: str) -> str:
        wanted = " or ".join(filter(None, _wanted(kind, {})))
        fault = f"{_opening(place or self._subject)} must be {wanted}, not {_quoted(value)}."
        if not isinstance(value, str):
            return fault
        names = {
            word: word
            for form in forms_of(kind)
            if isinstance(form, inspect.LiteralType)
            for word in form.values
            if isinstance(word, str)
        }
        for thing in _things(kind):
            names |= self._known(thing) if self._known else {}
        return fault + did_you_mean(value, names)


def _fits(value: object, form: inspect.Type) -> bool:
    """Whether it is of this form, leaving aside what is inside it."""
    match form:
        case inspect.NoneType():
            return value is None
        case inspect.BoolType():
            return isinstance(value, bool)
        case inspect.IntType() | inspect.FloatType():
            whole = isinstance(form, inspect.IntType)
            if isinstance(value, bool) or not isinstance(value, int | float):
                return False
            return (isinstance(value, int) or not whole) and _within(value, form)
        case inspect.StrType():
            if not isinstance(value, str):
                return False
            return _sized(len(value), form) and bool(re.search(form.pattern or "", value))
        case inspect.LiteralType():
            return any(value == each and type(value) is type(each) for each in form.values)
        case inspect.CollectionType():
            return isinstance(value, list | tuple) and _sized(len(value), form)
        case inspect.DictType():
            return isinstance(value, dict) and _sized(len(value), form)
        case inspect.StructType():
            return isinstance(value, dict) and form.tag in (None, value.get(form.tag_field))
    return True


def _within(number: float, form: inspect.IntType | inspect.FloatType) -> bool:
    return (
        (form.ge is None or number >= form.ge)
        and (form.gt is None or number > form.gt)
        and (form.le is None or number <= form.le)
        and (form.lt is None or number < form.lt)
    )


def _sized(size: int, form: inspect.StrType | inspect.CollectionType | inspect.DictType) -> bool:
    return size >= (form.min_length or 0) and (form.max_length is None or size <= form.max_length)


def _things(kind: inspect.Type) -> list[str]:
    """The kinds of thing of which it may be an id."""
    if isinstance(kind, inspect.UnionType):
        return [thing for each in kind.types for thing in _things(each)]
    marks = kind.extra_json_schema or {} if isinstance(kind, inspect.Metadata) else {}
    return [marks["x-kind"]] if "x-kind" in marks else []


def _wanted(kind: inspect.Type, marks: Mapping[str, object]) -> list[str]:
    match kind:
        case inspect.Metadata():
            return _wanted(kind.type, kind.extra_json_schema or {})
        case inspect.UnionType():
            return [words for each in kind.types for words in _wanted(each, marks)]
        case inspect.BoolType():
            return ["true or false"]
        case inspect.IntType():
            return [f"a whole number{_bounds(kind)}"]
        case inspect.FloatType():
            return [f"a number{_bounds(kind)}"]
        case inspect.StrType():
            return [_wanted_text(kind, marks)]
        case inspect.LiteralType():
            return [f"{'one of ' * (len(kind.values) > 1)}{', '.join(map(repr, kind.values))}"]
        case inspect.CollectionType():
            return [f"a list{_size(kind, 'of')}"]
        case inspect.DictType():
            return [f"names with their values{_size(kind, 'for')}"]
        case inspect.StructType():
            return [f"the fields {{{', '.join([each.encode_name for each in kind.fields])}}}"]
    return []


def _wanted_text(form: inspect.StrType, marks: Mapping[str, object]) -> str:
    thing, examples = marks.get("x-kind"), marks.get("examples")
    if thing == "dice":
        return "dice such as '2d6+1'"
    if isinstance(examples, list):
        return f"written like {' or '.join(map(repr, examples))}"
    if form.pattern == ID_PATTERN:
        return f"the {str(thing).replace('_', ' ')}’s id" if thing else f"an id ({_ID_RULE})"
    if form.pattern:
        return "written as its entry in /openapi.json says"
    most = f" of up to {form.max_length:,} characters" if form.max_length else ""
    return f"{'some ' * bool(form.min_length)}text{most}"


def _bounds(form: inspect.IntType | inspect.FloatType) -> str:
    if form.ge is not None and form.le is not None:
        return f" from {form.ge:,} to {form.le:,}"
    bounds = {"at least": form.ge, "over": form.gt, "at most": form.le, "under": form.lt}
    told = [f"{words} {bound:,}" for words, bound in bounds.items() if bound is not None]
    return f" that is {' and '.join(told)}" if told else ""


def _size(form: inspect.CollectionType | inspect.DictType, link: str) -> str:
    least, most = form.min_length, form.max_length
    if least and most:
        return f" {link} {least:,}" if least == most else f" {link} {least:,} to {most:,}"
    if least or most:
        return f" {link} {'at least' if least else 'at most'} {least or most:,}"
    return ""


def _quoted(value: object) -> str:
    if isinstance(value, dict):
        return f"{len(value):,} named value{'s' * (len(value) != 1)}"
    if isinstance(value, list | tuple):
        return f"a list of {len(value):,}"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    told = repr(value)
    return told if len(told) <= _LONGEST_QUOTED else f"{told[:_LONGEST_QUOTED]}…"


def _opening(words: str) -> str:
    return re.sub("^(item|a name) ", lambda found: found[0].capitalize(), words)
