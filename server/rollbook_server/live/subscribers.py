"""The sockets that follow one session."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from msgspec import Struct

from rollbook_domain.kernel.deciding.catalog import in_play
from rollbook_domain.kernel.deciding.envelope import Order
from rollbook_domain.kernel.model.limits import named
from rollbook_server.ledger.commits import Commit
from rollbook_server.live.errors import Uncertain
from rollbook_server.live.frames import ack_of
from rollbook_server.live.subscriber import Close, Subscriber, holder
from rollbook_server.live.updates import Updates, encode


class Listener(Protocol):
    def saw(self, commit: Commit) -> None: ...


class Prepared(Struct, frozen=True):
    """A commit, with its frame for each socket that followed the session when it was decided."""

    commit: Commit
    frames: dict[Subscriber, bytes]


class Subscribers(set[Subscriber]):
    witnesses: Listener | None = None
    # Sockets that have said hello, and are still catching up.
    _arriving = 0

    def check_room(self, most: int) -> None:
        if len(self) + self._arriving >= most:
            limit = named("table_sockets", most)
            raise Uncertain("too_many_sockets", f"This table has too many sockets open: {limit}.")

    @contextmanager
    def arriving(self) -> Iterator[None]:
        self._arriving += 1
        try:
            yield
        finally:
            self._arriving -= 1

    def prepare(self, commit: Commit) -> Prepared:
        """Makes the frames before the commit is stored, so a view that fails stores nothing."""
        frame = Updates(commit).frame
        return Prepared(commit, {each: frame(each.member, each.proofs) for each in [*self]})

    def publish(
        self, prepared: Prepared, sender: Subscriber | None = None, order: Order | None = None
    ) -> None:
        """Sends each its update, and the sender of the order its ack after that."""
        commit, frames = prepared.commit, prepared.frames
        state = commit.change.after
        if commit.change.before.table is not state.table:
            self.drop(lambda each: not holder(state, each.ticket), Close.BAD_TOKEN, "revoked")
            if in_play(state).missing:
                self.drop(lambda _: True, Close.TRY_LATER, "missing_pack")
        for each in self:
            each.outlet.write(frames.get(each) or Updates(commit).frame(each.member, each.proofs))
        if sender and order and not state.witnessing.declared:
            sender.outlet.write(encode(ack_of(order, commit.records)))
        if self.witnesses and commit.change.before.witnessing is not state.witnessing:
            self.witnesses.saw(commit)

    def drop(self, unwanted: Callable[[Subscriber], bool], code: Close, reason: str) -> None:
        for each in [each for each in self if unwanted(each)]:
            self.discard(each)
            each.outlet.hang_up(code, reason)
