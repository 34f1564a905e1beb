"""What one pack takes out of play from the others."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import fields

from rollbook_domain.kernel.model.values import Value


class Feature:
    """A part of a game, which another pack can withdraw as one. Its parts are given by their
    stored names, since it may span packs that are not installed. `arguments` maps a command to
    those of its arguments that go, and a dotted one such as `by.hp` is a field inside another."""

    def __init__(
        self,
        name: str,
        *,
        packs: Sequence[str] = (),
        commands: Sequence[str] = (),
        arguments: Mapping[str, Sequence[str]] | None = None,
        options: Sequence[str] = (),
    ) -> None:
        self.name, self.packs, self.commands = name, (*packs,), (*commands,)
        self.arguments, self.options = dict(arguments or {}), (*options,)

    def __repr__(self) -> str:
        return f"<Feature {self.name}>"


class Withdrawn(Value, frozen=True):
    """What the table's packs have taken out of play. It is refused, so offer none of it. The
    `commands` and `options` include those of the `packs`."""

    features: tuple[str, ...] = ()
    packs: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    arguments: dict[str, tuple[str, ...]] = {}
    options: tuple[str, ...] = ()


def all_of(features: Sequence[Feature]) -> Withdrawn:
    def once(lists: Iterable[Iterable[str]]) -> tuple[str, ...]:
        return tuple(sorted({name for names in lists for name in names if name}))

    return Withdrawn(
        once([each.name] for each in features),
        once(each.packs for each in features),
        once(each.commands for each in features),
        {
            command: once(each.arguments.get(command, ()) for each in features)
            for command in once(each.arguments for each in features)
        },
        once(each.options for each in features),
    )


def is_given(value: object, path: str) -> bool:
    """Whether that argument is other than its default."""
    name, _, inside = path.partition(".")
    for field in fields(value) if isinstance(value, Struct) else ():
        if field.encode_name == name:
            held, made = getattr(value, field.name), field.default_factory
            if inside:
                return is_given(held, inside)
            return bool(held != (field.default if made is msgspec.NODEFAULT else made()))
    return False
