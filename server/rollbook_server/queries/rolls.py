"""The roll record: every roll, with as much of it as the reader may see."""

from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from rollbook_domain.kernel.corrections.past_commands import CommandRetold
from rollbook_domain.kernel.corrections.shown_secrets import ShownBefore, StillShown
from rollbook_domain.kernel.decide.framing import CommandGiven
from rollbook_domain.kernel.dice.expression import Term
from rollbook_domain.kernel.dice.proof import DiceUsed, RollsRevealed
from rollbook_domain.kernel.dice.roll import (
    DiceRolled,
    Judged,
    Reused,
    Source,
    TargetsJudged,
    Verdict,
)
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.ranges import holds
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member, Pledged, has_player
from rollbook_domain.kernel.model.values import Modifier
from rollbook_domain.kernel.session.interventions import Overridden
from rollbook_domain.kernel.witnesses.events import RollDeclared
from rollbook_server.ledger.codec import DecodedEntry
from rollbook_server.store.log import StoredLog, commits_holding, entries_at
from rollbook_server.store.roll_search import reveals_of

# True if a roll is `undone` only because a correction has played its command again.
Retold = bool | UnsetType


class Declared(Struct, frozen=True):
    """The command that was given before the dice fell."""

    seq: int
    id: str
    type: str
    args: dict[str, Any]


class KnownToAll(Struct, frozen=True):
    roll: int
    seq: int
    source: Source
    secret: bool
    undone: bool
    replaces: int | None
    # The members whose devices witnessed all of its faces.
    witnesses: tuple[str, ...]


class SealedRoll(KnownToAll, frozen=True):
    """A roll that this member may not see. `shown` is the revealed roll whose faces it has kept."""

    sealed: Literal[True] = True
    shown: ShownBefore | UnsetType = UNSET
    retold: Retold = UNSET


class ShownRoll(KnownToAll, frozen=True):
    """`outcome` is the verdict of the roll's first check, and `command_outcome` what became of
    the whole action. `revealed_at` is the position that opened a secret roll to everyone.
    `checks` has secret targets only for those who may know them."""

    time: str
    member: str
    character: str | None
    kind: str
    who: str
    purpose: str
    expression: str
    sides: tuple[int, ...]
    faces: tuple[int, ...]
    modifiers: tuple[Modifier, ...]
    total: int
    checks: tuple[Judged, ...]
    outcome: Verdict | None
    command_outcome: str | None
    overridden: bool
    reused: tuple[Reused, ...]
    revealed_at: int | None
    text: str
    declared: Declared | None
    working: tuple[Term, ...]
    retold: Retold = UNSET
    sorted_as: str | UnsetType = UNSET


class Sight:
    """What one member may read of some commits: their own entries, and what reveals have opened."""

    def __init__(
        self, log: StoredLog, now: State, reader: Member, numbers: Collection[int]
    ) -> None:
        self._reader = reader
        found = reveals_of(log, now, min(numbers, default=0), max(numbers, default=0))
        self.revealed = {number: found[number] for number in numbers if number in found}
        self._opened = {
            opening.seq
            for entry in entries_at(log, self.revealed.values())
            if isinstance(reveal := log.read(entry).line.event, RollsRevealed)
            for opening in reveal.opened
        }

    def is_opened(self, decoded: DecodedEntry) -> bool:
        return decoded.entry.seq in self._opened

    def reads(self, decoded: DecodedEntry) -> bool:
        return admits(decoded.entry.audience, self._reader) or self.is_opened(decoded)


def account_of(commit: list[DecodedEntry]) -> DiceUsed:
    return next(r.line.event for r in reversed(commit) if isinstance(r.line.event, DiceUsed))


class Witnessings:
    """The witnesses of the rolls in some commits."""

    def __init__(self, log: StoredLog, commits: list[list[DecodedEntry]]) -> None:
        self._log = log
        self._own: dict[int, tuple[Pledged, ...]] = {}
        self._rolls: dict[int, DecodedEntry] = {}
        self._learn(commits)

    def _learn(self, commits: list[list[DecodedEntry]]) -> None:
        accounts = {commit[0].entry.seq - 1: account_of(commit) for commit in commits}
        declared = {
            entry.seq: event.witnesses
            for entry in entries_at(self._log, [at for at in accounts if accounts[at].witnesses])
            if isinstance(event := self._log.read(entry).line.event, RollDeclared)
        }
        for commit, (at, used) in zip(commits, accounts.items(), strict=True):
            for notice in used.rolls:
                self._rolls[notice.roll] = commit[notice.seq - at - 1]
                if notice.seeded:
                    self._own[notice.roll] = declared.get(at, ())

    def members(self, number: int, reads: Callable[[DecodedEntry], bool]) -> tuple[str, ...]:
        """Those who witnessed every face, if a player is among them. What a sealed roll cites is
        not the reader's to know."""
        found: list[tuple[Pledged, ...]] = []
        waiting = {number}
        while waiting and all(found):
            waiting.remove(number := max(waiting))
            if number not in self._rolls:
                self._learn([self._log.commit_entries(self._log.roll(number))])
            decoded = self._rolls[number]
            roll = decoded.line.event
            assert isinstance(roll, DiceRolled)
            if number in self._own or roll.source == "entered":
                found.append(self._own.get(number, ()))
            if reads(decoded):
                waiting |= {reused.roll for reused in roll.reused}
        saw_all = [{each.key for each in part} for part in found]
        devices = [w for part in found[:1] for w in part if all(w.key in s for s in saw_all)]
        return tuple(dict.fromkeys([w.member for w in devices])) if has_player(devices) else ()


class _Step(Struct):
    """What the rolls of one command share. A correction's commit holds many commands."""

    declared: Declared | None = None
    overridden: bool = False
    outcome: str | None = None
    shown: dict[int | None, ShownBefore] = {}


def roll_records(
    log: StoredLog, now: State, reader: Member, positions: Collection[int]
) -> list[ShownRoll | SealedRoll]:
    commits, wanted = list(commits_holding(log, positions)), set(positions)
    numbers = [
        event.roll
        for commit in commits
        for decoded in commit
        if isinstance(event := decoded.line.event, DiceRolled) and event.secret
    ]
    sight, seen_by = Sight(log, now, reader, numbers), Witnessings(log, commits)
    return [
        _listed(decoded, roll, step, now, sight, seen_by.members(roll.roll, sight.reads))
        for commit in commits
        for decoded, roll, step in list(_rolls_in(commit, sight.reads))
        if decoded.entry.seq in wanted
    ]


def _rolls_in(
    commit: list[DecodedEntry], reads: Callable[[DecodedEntry], bool]
) -> Iterator[tuple[DecodedEntry, DiceRolled, _Step]]:
    """A step is complete only once the whole commit has been gone through. Its last entry is
    never of a step, since it accounts for the dice or marks an intervention."""
    step = _Step()
    for decoded, following in pairwise(commit):
        event = decoded.line.event
        if isinstance(event, CommandGiven | CommandRetold):
            step = _Step(_declared(decoded, event) if reads(decoded) else None)
        elif isinstance(event, DiceRolled):
            if event.sorted_as and reads(decoded):
                step.outcome = event.sorted_as
            if isinstance(judged := following.line.event, TargetsJudged) and reads(following):
                natural = judged.natural or UNSET
                event = replace(
                    event, checks=judged.checks, naturals=judged.naturals, natural=natural
                )
            yield decoded, event, step
        elif isinstance(event, Overridden):
            step.overridden = True
        elif isinstance(event, StillShown):
            step.shown = {each.retold_as: each for each in event.lines}
        elif reads(decoded):
            step.outcome = getattr(event, "outcome", None) or step.outcome


def _declared(decoded: DecodedEntry, event: CommandGiven | CommandRetold) -> Declared:
    if isinstance(event, CommandRetold):
        return Declared(decoded.entry.seq, event.id, event.type, msgspec.json.decode(event.args))
    args = msgspec.json.decode(event.sent).get("args", {})
    return Declared(decoded.entry.seq, decoded.line.command, event.type, args)


def _listed(
    decoded: DecodedEntry,
    roll: DiceRolled,
    step: _Step,
    now: State,
    sight: Sight,
    seen_by: tuple[str, ...],
) -> ShownRoll | SealedRoll:
    seq = decoded.entry.seq
    undone = holds(now.timeline.undone, seq)
    retold: Retold = True if undone and now.timeline.stands(decoded.entry.first) else UNSET
    public = (roll.roll, seq, roll.source, roll.secret, undone, roll.replaces, seen_by)
    if not sight.reads(decoded):
        return SealedRoll(*public, shown=step.shown.get(roll.roll, UNSET), retold=retold)
    return ShownRoll(
        *public,
        time=decoded.time,
        member=roll.member,
        character=roll.character,
        kind=roll.kind,
        who=roll.who,
        purpose=roll.purpose,
        expression=roll.expression,
        sides=roll.sides,
        faces=roll.faces,
        modifiers=roll.modifiers,
        total=roll.total,
        checks=roll.checks,
        outcome=roll.verdicts[0] if roll.checks else None,
        command_outcome=step.outcome,
        overridden=step.overridden,
        reused=roll.reused,
        revealed_at=sight.revealed.get(roll.roll),
        text=" ".join(roll.text().splitlines()),
        declared=step.declared,
        working=roll.working,
        retold=retold,
        sorted_as=roll.sorted_as or UNSET,
    )
