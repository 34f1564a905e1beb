"""What an undo, a redo or a correction has changed, in words, as far as each reader may see.

These events store only positions, since what they touch may be secret. So their words are made
when they are read, from the lines that they point to.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import Any

import msgspec

from rollbook_domain.kernel.corrections.dice_reuse import origins_of
from rollbook_domain.kernel.corrections.past_commands import (
    UNDOES,
    CommandDropped,
    CommandRetold,
    Corrected,
    commands_in,
)
from rollbook_domain.kernel.decide.catalog import Catalog, read_command
from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.decide.framing import CommandGiven
from rollbook_domain.kernel.dice.proof import DiceUsed
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import EventLine
from rollbook_domain.kernel.model.past import Past, lines_in
from rollbook_domain.kernel.model.ranges import Ranges, without
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.text import as_words
from rollbook_domain.kernel.model.values import Value
from rollbook_domain.kernel.undo.commands import Redone, Rewound
from rollbook_domain.kernel.views.history import Named, describe_command, outcomes_of

# The events whose words are made here.
REWINDS = (Rewound, CommandDropped)

# An undo names what lies in its first so many lines. A bound in commands would count sealed ones.
_LINES_NAMED = 300
_MOST_NAMED = 3
_LONGEST_VALUE, _LONGEST_OUTCOME = 40, 120

Lines = Sequence[EventLine]


class DroppedCommand(Value, frozen=True):
    seq: int
    title: str


class CorrectionShown(Value, frozen=True):
    """`title` reads like "Damage to Mira: 17 → 7". `was` and `now` are the command that was first
    given at `at`, before and after; each is null if the reader may not see it, or there is none.
    `dropped` are the later commands that became illegal."""

    at: int
    how: str
    title: str
    was: Named | None
    now: Named | None
    dropped: list[DroppedCommand]


class CorrectionText:
    """Reads all that it needs at once, and then serves any reader."""

    def __init__(self, event: Corrected, commit: Lines, past: Past, rules: Catalog) -> None:
        self.event, self._rules = event, rules
        self._dropped = [it.event.at for it in commit if isinstance(it.event, CommandDropped)]
        wanted = {*self._dropped} if event.how == UNDOES else {event.at, *self._dropped}
        self._old = commands_at(lines_in(past, event.out), wanted) if wanted else {}
        self._new = commands_at(commit, {event.at}).get(event.at, [])

    def shown(self, reader: Member) -> CorrectionShown:
        at, how = self.event.at, self.event.how
        if how == UNDOES:
            return CorrectionShown(at, how, f"Undo to line {at - 1}, corrected", None, None, [])

        def title(position: int) -> str:
            return self._title(position, reader) or f"The sealed command at line {position}"

        changes = self._changes(reader)
        done = {"drops": ["dropped"], "rerolls": ["rolled again", *changes]}.get(how, changes)
        was, now = [describe_command(each, reader) if each else None for each in self._both()]
        dropped = [DroppedCommand(seq, title(seq)) for seq in self._dropped]
        whole = f"{title(at)}: {', '.join(done) or 'corrected'}"
        return CorrectionShown(at, how, whole, was, now, dropped)

    def subject(self, reader: Member) -> str:
        """As in “Damage to Mira: 17 → 7”."""
        title, changes = self._title(self.event.at, reader), self._changes(reader)
        if title and changes:
            return f"“{title}: {', '.join(changes)}”"
        return self.command(self.event.at, reader)

    def command(self, at: int, reader: Member) -> str:
        """As it stood before the correction."""
        return _phrase(self._old.get(at, []), reader, self._rules) or "a secret command"

    def _both(self) -> tuple[Lines, Lines]:
        return self._old.get(self.event.at, []), self._new

    def _title(self, at: int, reader: Member) -> str | None:
        tellings = self._both() if at == self.event.at else [self._old.get(at, [])]
        return next(filter(None, [_title(each, reader, self._rules) for each in tellings]), None)

    def _changes(self, reader: Member) -> list[str]:
        if self.event.how == "drops":
            return []
        was, now = [describe_command(each, reader) if each else None for each in self._both()]
        names = _names(chain(*self._both()), reader)
        changes = [*_changed_arguments(was, now, names, self._rules)] if was and now else []
        old, new = _faces(self._both(), reader)
        return [*changes, f"faces {old} → {new}"] if old and new and old != new else changes


class PlayText:
    """The first few commands and corrections within some ranges of the log."""

    def __init__(self, ranges: Ranges, past: Past, rules: Catalog) -> None:
        self._rules = rules
        self._parts: list[Lines | CorrectionText] = []
        named, corrections, last = _first_lines(ranges), 0, 0
        for last, group in groupby(lines_in(past, named), lambda line: line.first):
            lines = [*group]
            opener = lines[0].event
            if corrected := next((e.event for e in lines if isinstance(e.event, Corrected)), None):
                if (corrections := corrections + 1) <= _MOST_NAMED + 1:
                    self._parts.append(CorrectionText(corrected, past.commit(last), past, rules))
            elif isinstance(opener, CommandGiven) and opener.game:
                self._parts.append(lines)
        end = ranges[-1][1] if ranges else 0
        self._goes_on = named != ranges and next(past.lines(end, end)).first != last

    def told(self, reader: Member, *, corrections: bool = True) -> str:
        told = [
            _correction_phrase(each, reader)
            if isinstance(each, CorrectionText)
            else _phrase(each, reader, self._rules)
            for each in self._parts
            if corrections or not isinstance(each, CorrectionText)
        ]
        known = [each for each in told if each]
        more = self._goes_on or len(known) > _MOST_NAMED
        listed = "; ".join(known[:_MOST_NAMED]) or "something secret"
        return f"{listed}, and the play that followed" if more else listed


class RewindText:
    """The words of the one undo, redo or correction in a commit."""

    def __init__(self, commit: Lines, past: Past, rules: Catalog) -> None:
        event = next(each.event for each in commit if isinstance(each.event, Rewound))
        self._event, self.correction, ranges = event, None, event.out
        if isinstance(event, Corrected):
            self.correction = CorrectionText(event, commit, past, rules)
            ranges = without(ranges, ((0, event.at - 1),)) if event.how == UNDOES else ()
        self._play = PlayText(event.back if isinstance(event, Redone) else ranges, past, rules)

    def as_play(self, reader: Member) -> str:
        """A correction, as an undo of it would name it."""
        assert self.correction
        return _correction_phrase(self.correction, reader)

    def of(self, line: EventLine, reader: Member) -> str:
        """Takes a line of the commit whose event is one of `REWINDS`."""
        event, by = self._event, self._event.by
        if self.correction is None:
            verb = "redoes" if isinstance(event, Redone) else "undoes"
            return f"{by} {verb} {self._play.told(reader)}."
        if isinstance(line.event, CommandDropped):
            dropped = self.correction.command(line.event.at, reader)
            return f"The correction leaves no room for {dropped}, so that is dropped."
        how = self.correction.event.how
        if how == UNDOES:
            told = self._play.told(reader, corrections=False)
            return f"{by} undoes {told}, and keeps earlier corrections."
        verb = "rolls again for" if how == "rerolls" else how
        return f"{by} {verb} {self.correction.subject(reader)}."


def commands_at(lines: Iterable[EventLine], wanted: set[int]) -> dict[int, list[EventLine]]:
    """The lines of the commands that were first given at these positions."""
    found = {}
    for command in commands_in(lines):
        opener = command[0]
        at = opener.event.at if isinstance(opener.event, CommandRetold) else opener.seq
        if at in wanted:
            found[at] = command
            if len(found) == len(wanted):
                break
    return found


def _first_lines(ranges: Ranges) -> Ranges:
    left = _LINES_NAMED
    for index, (first, last) in enumerate(ranges):
        if last - first + 1 >= left:
            return (*ranges[:index], (first, first + left - 1))
        left -= last - first + 1
    return ranges


def _correction_phrase(correction: CorrectionText, reader: Member) -> str:
    event = correction.event
    if event.how == UNDOES:
        return f"the undo to line {event.at - 1}"
    what = {"drops": "the dropping of", "rerolls": "the new roll for"}
    return f"{what.get(event.how, 'the correction of')} {correction.subject(reader)}"


def _phrase(lines: Lines, reader: Member, rules: Catalog) -> str | None:
    """A command and what came of it. None if the reader cannot know that there was one."""
    title, outcomes = _title(lines, reader, rules), outcomes_of(lines, reader)
    main = next((each for each in outcomes if getattr(each, "outcome", None)), None)
    if outcomes:
        outcome = _clipped((main or outcomes[0]).text().removesuffix("."), _LONGEST_OUTCOME)
        return f"“{title}” ({outcome})" if title else f"a secret command ({outcome})"
    if title:
        return f"“{title}”"
    # Inside a correction, nothing says in public whose a secret roll is.
    rolled = any(isinstance(each.event, DiceUsed) and each.event.rolls for each in lines)
    return "a secret roll" if rolled else None


def _title(lines: Lines, reader: Member, rules: Catalog) -> str | None:
    if not lines or (given := describe_command(lines, reader)) is None:
        return None
    command = _read(given, rules)
    return command.spoken_title(_names(lines, reader)) if command else as_words(given.type)


def _read(given: Named, rules: Catalog) -> Command | None:
    try:
        return read_command(given.type, given.args, rules)
    except Refusal:
        return None


def _names(lines: Iterable[EventLine], reader: Member) -> dict[str, str]:
    readable = [each.event for each in lines if admits(each.audience, reader)]
    return {key: name for event in readable for key, name in event.names_by_id().items()}


def _changed_arguments(
    was: Named, now: Named, names: Mapping[str, str], rules: Catalog
) -> Iterator[str]:
    """With their defaults, so that one which a form has filled in is no change."""
    before, after = _read(was, rules), _read(now, rules)
    old: dict[str, Any] = msgspec.to_builtins(before) if before else was.args
    new: dict[str, Any] = msgspec.to_builtins(after) if after else now.args
    for key in dict.fromkeys([*old, *new]):
        if _spoken(old.get(key), {}) != _spoken(new.get(key), {}):
            label = "" if after and key == after.main_argument else f"{key.replace('_', ' ')} "
            one, other = [_clipped(_spoken(each.get(key), names)) for each in (old, new)]
            yield f"{label}{one} → {other}"


def _spoken(value: object, names: Mapping[str, str]) -> str:
    if isinstance(value, list | tuple):
        return ", ".join([_spoken(each, names) for each in value]) or "none"
    if isinstance(value, dict):
        given = {key: it for key, it in value.items() if it not in (None, {}, [], ())}
        parts = [f"{names.get(key, key)} {_spoken(it, names)}" for key, it in given.items()]
        return ", ".join(parts) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return names.get(value, value)
    return "none" if value is None else str(value)


def _clipped(text: str, longest: int = _LONGEST_VALUE) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


def _faces(tellings: Sequence[Lines], reader: Member) -> list[str]:
    """Of each telling. A revealed roll may be sealed in one and open in the next: no change."""
    rolls = [
        [(it.event, it.audience) for it in lines if isinstance(it.event, DiceRolled)]
        for lines in tellings
    ]
    sealed = {
        origin
        for each in rolls
        for roll, audience in each
        if not admits(audience, reader)
        for origin in origins_of(roll)
    }
    seen = [[roll for roll, _ in each if sealed.isdisjoint(origins_of(roll))] for each in rolls]
    return [_clipped(" ".join([face for it in each for face in it.written])) for each in seen]
