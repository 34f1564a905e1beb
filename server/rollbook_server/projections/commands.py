"""Where each command id was used, so that one which is sent again is not done twice."""

from rollbook_server.ledger.commits import Commit
from rollbook_server.projections.projection import Projection
from rollbook_server.tables import Values, table

TABLE = table("commands", {"session_id": str, "command": str, "member": str}, seq=int)


def _rows(commit: Commit, session: str) -> list[Values]:
    first = commit.records[0].line
    return [(session, first.command, first.member, first.seq)]


COMMANDS = Projection(TABLE, _rows)
