"""Holds what a pack writes into logs to the shapes that it had when it was released."""

from typing import Any

from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.decide.pack import Pack
from rollbook_domain.kernel.model.events import Event
from rollbook_domain.kernel.rulebook.validation import shape_of


def stored_shapes(pack: Pack) -> dict[str, Any]:
    """Plain data, to save as JSON at a release."""
    return {
        **{f"event {kind.stored_as} {kind.version}": shape_of(kind) for kind in pack.events},
        **{f"command {kind.stored_as}": shape_of(kind) for kind in pack.commands},
        **{f"option {each.key}": shape_of(each.shape) for each in pack.options},
    }


def broken_shapes(saved: dict[str, Any], *packs: Pack) -> list[str]:
    """Where these packs could no longer read what was stored with the saved shapes."""
    now = {name: shape for pack in packs for name, shape in stored_shapes(pack).items()}
    upcast = {
        *[
            f"event {k.stored_as} {old}"
            for p in packs
            for k in p.events
            if _upcasts(k, Event)
            for old in range(1, k.version)
        ],
        *[f"command {k.stored_as}" for p in packs for k in p.commands if _upcasts(k, Command)],
    }
    return [
        broken
        for name, shape in saved.items()
        if name not in upcast
        for broken in _unreadable(shape, now.get(name), name)
    ]


def _upcasts(kind: Any, base: Any) -> bool:
    return kind.upcast.__func__ is not base.upcast.__func__


def _unreadable(old: Any, new: Any, where: str) -> list[str]:
    """A shape may gain optional fields and further choices, and nothing else."""
    match old, new:
        case _, None:
            return [f"{where} is gone"]
        case ["any of", *forms], _:
            return [each for form in forms for each in _unreadable(form, new, where)]
        case _, ["any of", *forms]:
            return min([_unreadable(old, form, where) for form in forms], key=len)
        case ["one of", *was], ["one of", *now]:
            return [f"{where} no longer takes {each!r}" for each in was if each not in now]
        case ["one of", *was], "str" if all(isinstance(each, str) for each in was):
            return []
        case [kind, *was], [other, *now] if (kind, len(was)) == (other, len(now)):
            return [
                each for pair in zip(was, now, strict=True) for each in _unreadable(*pair, where)
            ]
        case dict(), dict():
            fields = {name.rstrip("?"): shape for name, shape in new.items()}
            needed = [name for name in new if not name.endswith("?") and name not in old]
            return [f"{where}.{name} is now required" for name in needed] + [
                each
                for name, shape in old.items()
                for each in _unreadable(
                    shape, fields.get(name.rstrip("?")), f"{where}.{name.rstrip('?')}"
                )
            ]
    return [] if old == new else [f"{where} has another type"]
