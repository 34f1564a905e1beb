"""Each sheet's net change over a stretch of the story."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec import UNSET
from msgspec.structs import replace
from sqlalchemy import func, select

from rollbook_domain.kernel.decide.catalog import in_play, known_ids
from rollbook_domain.kernel.model.events import GameEvent
from rollbook_domain.kernel.model.game import Game
from rollbook_domain.kernel.model.ranges import without
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.text import as_words
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.sheet_rules import SheetRules, sheet_rules
from rollbook_domain.packs.characters.wording import status_words
from rollbook_server.builtin.added_values import entries_seen, kept_parts, label_of, values_in
from rollbook_server.projections.story import RETOLD, STORY
from rollbook_server.queries.story_reader import ALL_SEEING, StoryReader
from rollbook_server.store.lagging import differing

_C = STORY.table.c
_POOLS = {"hp": "hit points", "sdc": "S.D.C.", "power_points": "power points"}
_VALUES = {
    **{key: key for key in ("name", "psychic", "actions")},
    **_POOLS,
    **{f"max_{key}": f"maximum {label}" for key, label in _POOLS.items()},
}


def net_changes(story: StoryReader, first: int, last: int) -> Iterator[tuple[str, str]]:
    """Each name, with what the member can see to differ between the two ends."""
    before, after = _game_at(story, first - 1), _game_at(story, last)
    spells, rules = known_ids(story.now, story.member, "spell"), in_play(story.now)
    kept_before, kept_after = _kept_lines(story, before), _kept_lines(story, after)
    for key in before.read(SHEETS) | after.read(SHEETS):
        old, new = [
            SHEETS.seen(it.read(SHEETS).get(key), story.member, rules) for it in (before, after)
        ]
        if (old, kept_before.get(key)) == (new, kept_after.get(key)):
            continue
        was, now = (
            _lines(old, spells, sheet_rules(rules), kept_before.get(key)),
            _lines(new, spells, sheet_rules(rules), kept_after.get(key)),
        )
        if not now:
            yield was["name"], "is gone"
        elif not was:
            pools = [f"{label} {now[label]}" for label in _POOLS.values() if now.get(label)]
            pools += [f"{label} {value}" for label, value in kept_after.get(key, {}).items()]
            yield now["name"], ", ".join(["appears", f"and ends {now['status']}", *pools])
        elif told := [*_differences(was, now)]:
            yield now["name"], "; ".join(told)


def _differences(was: dict[str, Any], now: dict[str, Any]) -> Iterator[str]:
    # A veil that came or went changes what is known, and not what is so.
    both_whole = _POOLS["hp"] in was and _POOLS["hp"] in now
    for label in was | now if both_whole else [each for each in was if each in now]:
        old, new = was.get(label, "none"), now.get(label, "none")
        if old != new:
            step = f" ({new - old:+})" if isinstance(old, int) and isinstance(new, int) else ""
            yield f"{label.rstrip()} {old} → {new}{step.replace('-', '−')}"


def _kept_lines(story: StoryReader, game: Game) -> dict[str, dict[str, object]]:
    """What the member sees added packs keep for each character, by the label of each line."""
    found: dict[str, dict[str, object]] = defaultdict(dict)
    for part in kept_parts(story.now):
        for character, entry in entries_seen(game, part, story.member, in_play(story.now)).items():
            for keys, value in values_in(entry).items():
                if (told := _in_words(value)) != "":
                    found[character][label_of(part, keys, story.now)] = told
    return found


def _in_words(value: object) -> object:
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return (" " if isinstance(value, dict) else ", ").join(map(str, map(_in_words, parts)))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else value


def _lines(
    view: object, spells: Mapping[str, str], game: SheetRules, kept: dict[str, object] | None
) -> dict[str, Any]:
    """A sheet as a member sees it, by the label of each line."""
    if view is UNSET:
        return {}
    sheet = msgspec.to_builtins(view)
    lines = {
        **{label: sheet[key] for key, label in _VALUES.items() if key in sheet},
        "status": status_words(sheet["status"], sheet["object"]),
        "conditions": ", ".join(sheet["conditions"]) or "none",
        **{game.by_key[key].label: each for key, each in sheet.get("attributes", {}).items()},
        **{f"counter {key}": each["value"] for key, each in sheet.get("counters", {}).items()},
        **{f"item {key}": each["count"] for key, each in sheet.get("items", {}).items()},
        **{f"skill {key}": each for key, each in sheet.get("skills", {}).items()},
        **{
            f"spell {spells.get(key, as_words(key))}": each
            for key, each in sheet.get("spells", {}).items()
        },
        **{f"attack {key}": str(each["damage"]) for key, each in sheet.get("attacks", {}).items()},
        **{f"modifier {each['source']}": each["value"] for each in sheet.get("modifiers", ())},
    }
    # A pack's label may be one of ours.
    return lines | {f"{key} " if key in lines else key: it for key, it in (kept or {}).items()}


def _game_at(story: StoryReader, place: int) -> Game:
    """As the story now has it. The state at that position may since have been corrected."""
    base, whole = _last_unrevised(story, place), replace(story, member=ALL_SEEING)
    game = base.game
    for page in whole.pages(base.seq + 1, place):
        for _, entries in whole.tellings(page):
            for each in entries:
                if isinstance(event := each.line.event, GameEvent):
                    game = event.apply(game)
    return game


def _last_unrevised(story: StoryReader, place: int) -> State:
    """The latest state up to this place that nothing since has undone or corrected."""
    log, now = story.log, story.now
    while True:
        then = log.state_at(place)
        later = ((then.seq + 1, now.seq),)
        shifted = without(differing(then.timeline.undone, now.timeline.undone), later)
        retold = select(func.min(_C.place)).where(
            _C.session_id == log.session, RETOLD, _C.seq > then.seq, _C.place <= then.seq
        )
        revised = [*[first for first, _ in shifted[:1]], *filter(None, log.rows(retold)[0])]
        if not revised:
            return then
        place = min(revised) - 1
