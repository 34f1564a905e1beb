"""Witnesses' answers on their way between servers. The log gets them with the roll or its void."""

from sqlalchemy import delete, select

from rollbook_server.store.database import Database
from rollbook_server.store.rows import rows_for
from rollbook_server.store.schema import answers
from rollbook_server.store.writing import write_rows

_A = answers.c


def exchange_answers(
    database: Database, session: str, declared_at: int, ours: dict[int, str]
) -> dict[int, str]:
    """Leaves these, and gives all that have been left for this declaration, by arrival."""
    key = {"session_id": session, "declared_at": declared_at}
    if ours:
        rows = [{**key, "arrival": arrival, "answer": ours[arrival]} for arrival in sorted(ours)]
        with database.writing() as connection:
            old = delete(answers).where(_A.session_id == session, _A.declared_at < declared_at)
            connection.execute(old)
            write_rows(connection, rows_for("upsert", answers, session, rows))
    with database.reading() as connection:
        found = connection.execute(select(_A.arrival, _A.answer).filter_by(**key))
        return {row.arrival: row.answer for row in found}
