"""Where each secret roll was opened to everyone."""

from rollbook_domain.kernel.dice.proof import RollsRevealed
from rollbook_server.ledger.commits import Commit
from rollbook_server.projections.projection import Projection
from rollbook_server.tables import Values, table

TABLE = table("reveals", {"session_id": str, "roll": int}, seq=int)


def _rows(commit: Commit, session: str) -> list[Values]:
    return [
        (session, roll, record.line.seq)
        for record in commit.records
        if type(event := record.line.event) is RollsRevealed
        for roll in event.rolls
    ]


REVEALS = Projection(TABLE, _rows)
