"""An export holds every entry that its member may read, and no other."""

from rollbook_server.ledger.entry import Entry
from rollbook_server.verify.forms import EVERYONE, BadEntry, need
from rollbook_server.verify.shapes import AppAdded, MemberJoined

# The reader of an export that is whole without being a GM's.
_HOST = MemberJoined("host", "The host", "gm", None)


def admits(audience: str, member: str) -> bool:
    """Whether a member who is no GM may read the entry."""
    return audience == EVERYONE or member in audience.split(",")[1:]


class Reader:
    """Until the member joins, it is not known whether they are a GM. So the first entry that
    would be wrong is noted for each case."""

    def __init__(self, member: str) -> None:
        self._wrong: dict[bool, BadEntry] = {}
        self._member = member
        self.seats: dict[str, MemberJoined] = {}
        self._apps: dict[str, MemberJoined] = {}

    @property
    def joined(self) -> MemberJoined | None:
        """The reader, once the log has named them. An app reads as a spectator."""
        if self._member == _HOST.member:
            return _HOST
        return self.seats.get(self._member) or self._apps.get(self._member)

    def add(self, entry: Entry) -> None:
        for is_gm in (True, False):
            due = is_gm or admits(entry.audience, self._member)
            if due == (entry.body is None) and is_gm not in self._wrong:
                how = "is withheld from {}, who may read it" if due else "is not for {} to read"
                self._wrong[is_gm] = BadEntry(entry.seq, how.format(self._member))
        self._judge()

    def seat(self, seq: int, joined: MemberJoined) -> None:
        self._enter(self.seats, seq, joined)

    def add_app(self, seq: int, added: AppAdded) -> None:
        self._enter(self._apps, seq, MemberJoined(added.app, added.name, "spectator", None))

    def _enter(self, among: dict[str, MemberJoined], seq: int, joined: MemberJoined) -> None:
        is_new = joined.member not in self.seats and joined.member not in self._apps
        need(is_new, seq, f"seats {joined.member} a second time")
        among[joined.member] = joined
        self._judge()

    def _judge(self) -> None:
        if not self._wrong:
            return
        if (joined := self.joined) is not None:
            if error := self._wrong.get(joined.role == "gm"):
                raise error
        elif len({error.seq for error in self._wrong.values()}) < len(self._wrong):
            raise self._wrong[True]
