"""What added packs keep for a character: its entry in each aggregate that is a dict by id.

All of it is read from the aggregate's own view, so it is as secret as its pack makes it.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec import UNSET

from rollbook_domain.kernel.decide.catalog import InPlay, in_play
from rollbook_domain.kernel.model.aggregates import Aggregate, KeyedAggregate, unseen
from rollbook_domain.kernel.model.game import Game
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member

Keys = tuple[str, ...]


def kept_parts(state: State) -> list[Aggregate[dict[str, Any]]]:
    return [
        each
        for pack in in_play(state).packs
        if not pack.built_in
        for each in pack.aggregates
        if isinstance(each.initial, dict) and each.view is not unseen
    ]


def entries_seen(
    game: Game, part: Aggregate[Any], member: Member, rules: InPlay
) -> Mapping[str, object]:
    seen = game.through(part.view, part, member, *rules.given_to(part))
    return seen if isinstance(seen, dict) else {}


def entry_seen(
    game: Game, part: Aggregate[Any], member: Member, character: str, rules: InPlay
) -> object:
    if isinstance(part, KeyedAggregate):
        return part.seen(game.read(part).get(character), member, rules)
    return entries_seen(game, part, member, rules).get(character, UNSET)


def values_in(entry: object) -> dict[Keys, object]:
    """Each value that has no named parts, by the names that lead to it."""

    def walk(value: object, keys: Keys) -> Iterator[tuple[Keys, object]]:
        if value and isinstance(value, dict):
            for key, each in value.items():
                yield from walk(each, (*keys, key))
        else:
            yield keys, value

    return {} if entry is UNSET else dict(walk(msgspec.to_builtins(entry, str_keys=True), ()))


def label_of(part: Aggregate[Any], keys: Keys, state: State) -> str:
    """Such as "luck points" for the pack `luck`, or just "stress" if the pack is the table's whole
    game. The aggregate is named only where nothing else would tell."""
    pack = part.key.partition(".")[0]
    keepers = [each.key.partition(".")[0] for each in kept_parts(state)]
    replaces_our_game = any(each.id == pack and each.withdraws for each in in_play(state).packs)
    words = [] if replaces_our_game and {*keepers} == {pack} else [pack]
    if not keys or keepers.count(pack) > 1:
        words.append(part.name)
    return " ".join(dict.fromkeys([*words, *keys])).replace("_", " ")
