"""A second look at arguments that did not decode: a null may only mean "left out"."""

from functools import cache

from msgspec import inspect

type_of = cache(inspect.type_info)


class NotAChoice(ValueError):
    """A word that is none of those allowed. The decoder's own message does not list them."""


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
