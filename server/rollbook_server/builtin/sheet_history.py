"""The history of a sheet, or of one of its values.

An index says which blocks of the log changed which values, and in whose sight. A reader replays
only those.
"""

from collections.abc import Hashable, Iterable, Iterator
from itertools import islice, pairwise
from typing import Any, cast

from msgspec import Struct

from rollbook_domain.kernel.decide.catalog import InPlay, in_play
from rollbook_domain.kernel.decide.framing import CommandGiven
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.model.aggregates import Aggregate
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.errors import Malformed
from rollbook_domain.kernel.model.state import State, Timeline
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.text import did_you_mean
from rollbook_domain.kernel.views.changes import Change, differences_at
from rollbook_domain.kernel.views.patches import Difference
from rollbook_domain.packs.characters.aggregates import GM_NOTES, SHEETS
from rollbook_domain.packs.characters.creation import CharacterCreated
from rollbook_domain.packs.characters.secrecy import CharacterRetired
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.characters.view import CharacterView, left_out
from rollbook_server.builtin.added_values import entry_seen, kept_parts, values_in
from rollbook_server.ledger.commits import Commit
from rollbook_server.live.frames import EventJson
from rollbook_server.live.updates import events_json
from rollbook_server.projections.projection import (
    Batch,
    LaggingProjection,
    latest_blocks,
    topic,
    topic_table,
)
from rollbook_server.projections.snapshots import SNAPSHOT_EVERY
from rollbook_server.queries.interventions import correction_in, revised_lines
from rollbook_server.store.log import StoredLog
from rollbook_server.tables import Values

# A block has the commits that end within so many positions, so its replay starts at a snapshot.
BLOCK = SNAPSHOT_EVERY
_BLOCKS_A_QUERY = 20
# Values are told apart to this many names, as in `counters.arrows.value`.
_DEPTH = 3
# Neither id can be a member's.
_ANYONE, _GM = Member("", "", "spectator"), Member(" gm", "", "gm")

Names = tuple[str, ...]


def _rows(batch: Batch) -> Iterator[Values]:
    changed = {
        (commit.change.after.seq // BLOCK, *each)
        for commit in batch.commits
        for each in _changed(commit.change)
    }
    for block, character, reader, names in changed:
        yield batch.log.session, topic(character, reader, "at", names), block
        for depth in range(len(names) + 1):
            yield batch.log.session, topic(character, reader, "within", names[:depth]), block


SHEET_CHANGES = LaggingProjection(topic_table("sheet_changes"), _rows, version=2)


def _with_maximum(value: str | None) -> list[str]:
    """A pool is read as so many out of its maximum, so its history has a change of either."""
    if value and value.casefold() in ("hp", "sdc", "power_points"):
        return [value, f"max_{value}"]
    return [value] if value else []


def _topics_asked(character: str, value: str | None, member: Member) -> list[int]:
    """Of the changes at the value or inside it, and of those that replace what holds it."""
    readers = [_ANYONE.id, member.id, *([_GM.id] if member.role == "gm" else [])]
    places = [
        place
        for names in [_names(each) for each in _with_maximum(value)] or [()]
        for place in [("within", names), *[("at", names[:depth]) for depth in range(len(names))]]
    ]
    return [topic(character, reader, *place) for reader in readers for place in places]


def _changed(change: Change) -> Iterator[tuple[str, str, Names]]:
    """Each character, reader and value. What anyone sees is not said again of other readers."""
    rules = in_play(change.after)
    for character, old, new in change.items(SHEETS):
        public = _seen(old, new, _ANYONE, rules)
        yield from [(character, _ANYONE.id, names) for names in public]
        if any(each and SHEETS.secret(each) for each in (old, new)):
            owners = {player for each in (old, new) if each for player in each.players}
            for reader in [_GM, *[Member(owner, "", "player") for owner in owners]]:
                private = _seen(old, new, reader, rules) - public
                yield from [(character, reader.id, names) for names in private]
    was, now = change.before.game.read(GM_NOTES), change.after.game.read(GM_NOTES)
    if was is not now:
        noted = {character for character, _ in was.items() ^ now.items()}
        yield from [(character, _GM.id, _names(GM_NOTES.key)) for character in noted]
    # Only a pack's view says who sees what, so a reader looks at each such change for themselves.
    for part in kept_parts(change.after):
        yield from [(each, _ANYONE.id, _names(part.key)) for each in _kept_changes(change, part)]


def _kept_changes(change: Change, part: Aggregate[dict[str, Any]]) -> set[str]:
    """The ids whose entry has changed, or may have come into someone's sight or left it."""
    was, now = change.before.game.read(part), change.after.game.read(part)
    changed = () if was is now else [key for key in was | now if was.get(key) is not now.get(key)]
    shown = [
        character
        for character, old, new in change.items(SHEETS)
        if character in now and _readers(old) != _readers(new)
    ]
    return {key for key in (*changed, *shown) if isinstance(key, str)}


def _readers(sheet: Character | None) -> object:
    return sheet and (sheet.known_to, sheet.sheet_known_to, sheet.gm_and_owner)


def _seen(
    old: Character | None, new: Character | None, reader: Member, rules: InPlay
) -> set[Names]:
    found = differences_at(SHEETS.seen(old, reader, rules), SHEETS.seen(new, reader, rules), "")
    return {_names(".".join(_keys_of(each.path))) if each.path else () for each in found}


def _keys_of(pointer: str) -> list[str]:
    return [key.replace("~1", "/").replace("~0", "~") for key in pointer.split("/")[1:]]


def _names(dotted: str) -> Names:
    return tuple(dotted.casefold().split(".")[:_DEPTH])


class SheetChange(Struct, frozen=True):
    """One commit that changed a sheet. `command` is its type, if the reader may see it, and
    `rolls` are the numbers of the rolls among its `events`. Of a correction, those are only what
    it says of the corrected command, and `correction` puts that in a line."""

    seq: int
    time: str
    command: str | None
    changes: list[Difference]
    rolls: list[int]
    events: list[EventJson]
    undone: bool
    correction: str | None = None


class SheetHistory(Struct, frozen=True):
    """Oldest first. If `earlier` is set, ask again with that as `before` for older changes."""

    history: list[SheetChange]
    earlier: int | None


def sheet_history(
    log: StoredLog,
    now: State,
    member: Member,
    character: str,
    value: str | None,
    before: int,
    limit: int,
) -> SheetHistory:
    """`SHEET_CHANGES` must have reached `now`."""
    kept = [each.key for each in kept_parts(now)]
    holder = _holder(value, kept, now, member, character) if value else None
    latest_first = _changes_back(log, member, character, value, kept, log.settled(before - 1))
    # One more than is wanted tells whether there are earlier ones.
    marked = [
        (_sheet_change(commit, now, member, changes), _kinds_about(commit, member, character))
        for commit, changes in islice(latest_first, limit + 1)
    ]
    found = _latest_life(marked[::-1])
    if value and holder and before > now.seq and len(found) <= limit:
        absent = holder in left_out(cast("Hashable", in_play(now)))
        _check_held(value, holder, _values_seen(now, member, character, found), absent=absent)
    return SheetHistory(found[-limit:], found[-limit].seq if len(found) > limit else None)


def _holder(value: str, kept: list[str], now: State, member: Member, character: str) -> str:
    """The part of a sheet that is this value, or that holds it."""
    parts = [*CharacterView.__struct_fields__, GM_NOTES.key, *kept]
    for part in parts:
        if f"{value}.".casefold().startswith(f"{part}."):
            return part
    seen = sorted([each[:-1] for each in _values_seen(now, member, character, [])])
    meant = [each for each in seen if each.endswith(f".{value.casefold()}")]
    hint = f" Did you mean {meant[0]!r}?" if meant else ""
    hint = hint or did_you_mean(value, {each: each for each in parts})
    raise _unknown(value, hint or " Ask for one such as `hp` or `counters.Gold`.")


def _values_seen(now: State, member: Member, character: str, found: list[SheetChange]) -> set[str]:
    """The dotted name of each that the member sees now, or in these changes."""
    game, parts, rules = now.game, kept_parts(now), in_play(now)
    held: list[tuple[list[str] | None, object]] = [
        ([], SHEETS.seen(game.read(SHEETS).get(character), member, rules)),
        *[([each.key], entry_seen(game, each, member, character, rules)) for each in parts],
    ]
    for each in [it for change in found for it in change.changes]:
        within = _within(each.path, character, [part.key for part in parts])
        held += [(within, each.before), (within, each.after)]
    return {_dotted([*(at or ()), *keys]) for at, it in held for keys in values_in(it)}


def _check_held(value: str, holder: str, seen: set[str], *, absent: bool) -> None:
    """Refuses a name, such as a counter's, that the reader has never seen in what holds it. Of a
    part that they cannot see at all, nothing is said, unless it is `absent` from the game."""
    inside = sorted([each for each in seen if each.startswith(_dotted([holder]))])
    if (inside or absent) and not any(each.startswith(_dotted([value])) for each in inside):
        raise _unknown(value, did_you_mean(value, {each[:-1]: each[:-1] for each in inside}))


def _unknown(value: str, hint: str) -> Malformed:
    return Malformed("no_such_value", f"The sheet has no value {value!r}.{hint}")


def _kinds_about(commit: Commit, member: Member, character: str) -> set[type]:
    """Of the events that this member reads. A correction only tells old ones again."""
    lines = [decoded.line for decoded in commit.entries]
    return {
        type(line.event)
        for line in (lines if revised_lines(lines, member) is None else ())
        if admits(line.audience, member) and getattr(line.event, "character", None) == character
    }


def _latest_life(marked: list[tuple[SheetChange, set[type]]]) -> list[SheetChange]:
    """An id may be used again, and then an earlier character's changes are left out. Those that an
    undo has taken back stay, marked as undone."""
    start = 0
    for at, ((earlier, was), (later, now)) in enumerate(pairwise(marked), 1):
        retired = CharacterRetired in was and not earlier.undone
        made = CharacterCreated in now and not later.undone and earlier.command != "Undo"
        if retired or made:
            start = at
    return [change for change, _ in marked[start:]]


def _changes_back(
    log: StoredLog, member: Member, character: str, value: str | None, kept: list[str], last: int
) -> Iterator[tuple[Commit, list[Difference]]]:
    """Each commit up to position `last` that this member sees change the value, latest first."""
    topics, end = _topics_asked(character, value, member), last // BLOCK + 1
    while blocks := latest_blocks(log, SHEET_CHANGES.table, topics, end, _BLOCKS_A_QUERY):
        for block in blocks:
            found = [
                (commit, changes)
                for commit in _commits_in(log, block, last)
                if _is_about(commit.change, character)
                and (
                    changes := _touching(commit.change.differences(member), character, value, kept)
                )
            ]
            yield from reversed(found)
        end = blocks[-1]


def _commits_in(log: StoredLog, block: int, last: int) -> Iterator[Commit]:
    start = log.state_at(max(block * BLOCK - 1, 0))
    end = log.settled(min((block + 1) * BLOCK - 1, last))
    return log.commits_after(start, end) if end > start.seq else iter(())


def _is_about(change: Change, character: str) -> bool:
    was, now = change.before.game, change.after.game
    parts: list[Aggregate[dict[str, Any]]] = [SHEETS, GM_NOTES]
    parts += kept_parts(change.after)
    return any(was.read(each).get(character) != now.read(each).get(character) for each in parts)


def _within(path: str, character: str, kept: list[str]) -> list[str] | None:
    """The names that lead to this place in the view, if it is part of the character's sheet."""
    part, *keys = _keys_of(path)
    if keys[:1] != [character] or part not in (SHEETS.key, GM_NOTES.key, *kept):
        return None
    return keys[1:] if part == SHEETS.key else [part, *keys[1:]]


def _dotted(keys: Iterable[str]) -> str:
    return "".join([f"{key}." for key in keys]).casefold()


def _touching(
    differences: list[Difference], character: str, value: str | None, kept: list[str]
) -> list[Difference]:
    """Those at the value or inside it, and those that add or remove what holds it. Names match in
    any case and may hold dots, as in `skills.W.P. Staff`, so paths are compared as dotted text."""

    def touches(path: str, name: str) -> bool:
        if (within := _within(path, character, kept)) is None:
            return False
        dotted, wanted = _dotted(within), _dotted([name] if name else [])
        # What a pack keeps does not come with the rest of the sheet.
        if not within and wanted.startswith(tuple([_dotted([each]) for each in kept])):
            return False
        return dotted.startswith(wanted) or wanted.startswith(dotted)

    # A maximum is listed only where it has changed by itself.
    names = _with_maximum(value) or [""]
    found = ([each for each in differences if touches(each.path, name)] for name in names)
    return next(filter(None, found), [])


def _sheet_change(
    commit: Commit, now: State, member: Member, changes: list[Difference]
) -> SheetChange:
    revised = revised_lines([decoded.line for decoded in commit.entries], member)
    entries = [r for r in commit.entries if revised is None or r.entry.seq in revised]
    readable = [r.line.event for r in entries if admits(r.entry.audience, member)]
    stands = now.timeline.stands_as_given(entries[0].entry.first)
    correction = correction_in(commit, member)
    return SheetChange(
        commit.head.seq,
        entries[0].time,
        next((each.type for each in readable if isinstance(each, CommandGiven)), None),
        changes,
        [event.roll for event in readable if isinstance(event, DiceRolled)],
        events_json(entries, member, now=Timeline() if stands else now.timeline),
        not stands and any(event.undoable() for event in readable),
        correction.title if correction else None,
    )
