"""Who sees what of the log. Every event that leaves the server is made here."""

from collections.abc import Hashable
from typing import TypeVar, cast

import msgspec
from msgspec import UNSET, Raw
from msgspec.structs import asdict, replace

from rollbook_domain.kernel.composing import View
from rollbook_domain.kernel.model.audience import EVERYONE, admits
from rollbook_domain.kernel.model.patches import Operation
from rollbook_domain.kernel.model.ranges import Ranges, holds
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.views import rewinds, view
from rollbook_server.arrays import long_array
from rollbook_server.ledger.codec import Record
from rollbook_server.ledger.commits import Commit
from rollbook_server.live.frames import Sealed, Shown, Update

encode = msgspec.json.Encoder().encode

# No other thread runs during one call of `encode`, so a part with more items takes a call for each.
_MANY_ITEMS = 100

Value = TypeVar("Value")


def _encoded(value: Value) -> Value:
    return cast(Value, Raw(encode(value)))


def view_json(state: State, member: Member) -> View:
    """Encoded already, it stands in for the view in whatever is encoded later."""
    seen = view(state, member)
    large = {
        name: {key: _encoded(item) for key, item in part.items()}
        for name, part in asdict(seen).items()
        if isinstance(part, dict) and len(part) > _MANY_ITEMS
    }
    return _encoded(replace(seen, **large))


def shown(
    record: Record, member: Member, *, proofs: bool = False, undone: Ranges | None = None
) -> Shown | Sealed:
    entry, line = record.entry, record.line
    if not admits(entry.audience, member):
        return Sealed(entry.seq, entry.hash, proof=entry.sealed() if proofs else UNSET)
    event = line.event
    return Shown(
        entry.seq,
        entry.hash,
        record.time,
        line.member,
        line.command,
        event.stored_as,
        event,
        " ".join(event.text().splitlines()),
        entry if proofs else UNSET,
        UNSET if undone is None else event.undoable() and holds(undone, entry.seq),
    )


def events_json(
    records: list[Record], member: Member, *, proofs: bool = False, undone: Ranges | None = None
) -> list[Raw]:
    return [Raw(encode(shown(record, member, proofs=proofs, undone=undone))) for record in records]


def commit_json(records: list[Record], member: Member, *, proofs: bool = False) -> list[Raw]:
    """Stands in for `events_json` in whatever is encoded later, and takes less memory."""
    if len(records) <= _MANY_ITEMS:
        return events_json(records, member, proofs=proofs)
    return cast(list[Raw], Raw(long_array(shown(each, member, proofs=proofs) for each in records)))


def _patch_json(patch: list[Operation]) -> list[Operation]:
    if len(patch) <= _MANY_ITEMS:
        return patch
    return cast(list[Operation], Raw(long_array(patch)))


class Updates:
    """One commit's update for each member. Members who see the same share the work."""

    def __init__(self, commit: Commit) -> None:
        self.commit = commit
        # The frames that have been made for sockets, by socket.
        self.ready: dict[object, bytes] = {}
        self._records, self._change = commit.records, commit.change
        self._private = {r.entry.audience for r in commit.records} - {EVERYONE}
        self._events: dict[Hashable, list[Raw]] = {}
        self._patches: dict[Hashable, list[Operation]] = {}
        self._frames: dict[Hashable, bytes] = {}
        self._alike = not self._private and commit.change.is_same_for_all()

    def frame(self, member: Member, proofs: bool, after: int = 0) -> bytes:
        """`after` leaves out events that a resuming client has already had."""
        change = self._change
        readable = () if self._alike else tuple([admits(each, member) for each in self._private])
        reading, lens = (proofs, after, readable), () if self._alike else change.lens(member)
        may = rewinds(change.after, member)
        if (frame := self._frames.get((reading, lens, may))) is None:
            if reading not in self._events:
                records = [record for record in self._records if record.entry.seq > after]
                self._events[reading] = commit_json(records, member, proofs=proofs)
            if lens not in self._patches:
                # Only the latest is kept, or each member's could be held twice.
                self._patches = {lens: _patch_json(change.patch(member))}
            update = Update(change.after.seq, self._events[reading], self._patches[lens], may)
            frame = self._frames[reading, lens, may] = encode(update)
        return frame

    def forget_parts(self) -> None:
        """Once the frames are made, their events would only be a second copy."""
        self._events.clear()
