"""What an audit found, in plain words."""

from collections.abc import Iterator

from rollbook_server.ledger.audit.auditor import Audit, Bent

_MOST_LISTED = 5


def explained(audit: Audit) -> Iterator[str]:
    report = audit.verified
    if audit.bent:
        yield from _bent(audit.bent)
        yield f"Commands before it that came out as the rules give: {audit.commands:,}."
    else:
        yield (
            f"By the rules. Every command of session {report.session} was decided again with its "
            f"own dice, and gives the events in the log: {audit.commands:,} in all."
        )
    for release, count in audit.older.items():
        yield (
            f"Of those, {count:,} came out exactly as release {release} decided them, by rules "
            "that have been mended since. Nobody is at fault for that."
        )
    for mend, positions in audit.mends.items():
        yield f"  Mended in {mend.release}: {mend.rule} ({_listed(positions)})"
    if not audit.bent:
        yield "The GM's overrides and edits are within the rules, and are listed as interventions."
    yield f"Head: {report.head.seq}:{report.head.hash}"


def _bent(bent: Bent) -> Iterator[str]:
    yield (
        f"NOT BY THE RULES. The {bent.type} at entry {bent.seq}, given by {bent.by} "
        f"({bent.member}) with the id {bent.id}, is the first command that does not give the "
        "events in the log."
    )
    yield f"Its arguments: {bent.args}"
    yield from bent.difference
    if bent.packs:
        yield (
            f"The table also plays {', '.join(bent.packs)}. A log does not record a pack's "
            "version, so make sure that you have the one that it was played with."
        )


def _listed(positions: list[int]) -> str:
    more = len(positions) - _MOST_LISTED
    listed = ", ".join(map(str, positions[:_MOST_LISTED])) + f" and {more:,} more" * (more > 0)
    return f"{'entry' if len(positions) == 1 else 'entries'} {listed}"
