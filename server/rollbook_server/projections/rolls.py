"""Each roll, to find it by its number or by who rolled what."""

from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_server.ledger.commits import Commit
from rollbook_server.projections.projection import Projection
from rollbook_server.tables import Values, table

# `sides` and `faces` are lists with a comma on each side of each number: ",6,6,".
TABLE = table(
    "rolls",
    {"session_id": str, "roll": int},
    nullable="character_id",
    seq=int,
    member=str,
    character_id=str,
    kind=str,
    source=str,
    audience=str,
    sides=str,
    faces=str,
    total=int,
    reused=bool,
)


def _rows(commit: Commit, session: str) -> list[Values]:
    return [
        (
            session,
            roll.roll,
            record.line.seq,
            roll.member,
            roll.character,
            roll.kind,
            roll.source,
            record.line.audience,
            f",{','.join(map(str, roll.sides))},",
            f",{','.join(map(str, roll.faces))},",
            roll.total,
            bool(roll.reused),
        )
        for record in commit.records
        if type(roll := record.line.event) is DiceRolled
    ]


ROLLS = Projection(TABLE, _rows)
