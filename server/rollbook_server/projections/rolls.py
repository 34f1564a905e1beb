"""Each roll, to find it by its number or by who rolled what, and where a secret one was opened."""

from collections.abc import Iterator
from itertools import product

from sqlalchemy import select

from rollbook_domain.kernel.dice.proof import RollsRevealed
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_server.ledger.commits import Commit
from rollbook_server.projections.projection import (
    Batch,
    LaggingProjection,
    Log,
    Projection,
    latest_blocks,
    topic,
    topic_table,
)
from rollbook_server.projections.tellings import by_telling, place_of
from rollbook_server.tables import Values, table

# `place` is where its command was first given. `sides` and `faces` are lists with a comma on each
# side of each number: ",6,6,". A Fate die has F for its sides, and -1, 0 or 1 for its face. The
# columns from `who` on are for the view `rolls_in_effect`.
_ROLLS = table(
    "rolls",
    {"session_id": str, "roll": int},
    nullable="character_id place who purpose expression outcome secret",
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
    who=str,
    purpose=str,
    expression=str,
    outcome=str,
    secret=bool,
    place=int,
)


def _rolls(commit: Commit, session: str) -> list[Values]:
    return [
        (
            session,
            roll.roll,
            decoded.line.seq,
            roll.member,
            roll.character,
            roll.kind,
            roll.source,
            decoded.line.audience,
            f",{','.join([die[1:] for die in roll.dice])},",
            f",{','.join(map(str, roll.shown))},",
            roll.total,
            bool(roll.reused),
            roll.who,
            roll.purpose,
            roll.expression,
            roll.verdicts[0] if roll.checks else roll.sorted_as or None,
            roll.secret,
            place_of(entries[0]),
        )
        for entries in by_telling(commit.entries)
        for decoded in entries
        if type(roll := decoded.line.event) is DiceRolled
    ]


def _reveals(commit: Commit, session: str) -> list[Values]:
    return [
        (session, roll, decoded.line.seq)
        for decoded in commit.entries
        if type(event := decoded.line.event) is RollsRevealed
        for roll in event.rolls
    ]


ROLLS = Projection(_ROLLS, _rolls)
REVEALS = Projection(table("reveals", {"session_id": str, "roll": int}, seq=int), _reveals)

# A full block of so many rolls is filed under each search that would find something in it.
BLOCK = 1_000
# A member, a character, a kind and a die. None stands for any.
Search = tuple[str | None, str | None, str | None, int | str | None]
# A block with more topics is filed as crowded, and every search goes through it.
MOST_TOPICS = 4_000
_CROWDED, _FILED = topic("crowded"), topic("filed")


def die_named(text: str) -> int | str:
    """What follows the d in a die's name, as a search holds it."""
    return int(text) if text.isdigit() else text.upper()


def _blocks(batch: Batch) -> Iterator[Values]:
    for commit in batch.commits:
        before, after = commit.change.before.dice.rolls, commit.change.after.dice.rolls
        for block in range(before // BLOCK, after // BLOCK):
            # `_FILED` comes last, since it tells a reader that the rest are there.
            for each in [*_topics_of(batch.log, block), _FILED]:
                yield batch.log.session, each, block


def _topics_of(log: Log, block: int) -> set[int]:
    c, topics = _ROLLS.c, set[int]()
    within = c.roll.between(block * BLOCK + 1, (block + 1) * BLOCK)
    sorts = select(c.member, c.character_id, c.kind, c.sides).distinct()
    for *names, sides in log.rows(sorts.where(c.session_id == log.session, within)):
        dice = {die_named(each) for each in sides.split(",") if each}
        searches = product(*[{name, None} for name in names], {*dice, None})
        topics |= {topic(*each) for each in searches}
        if len(topics) > MOST_TOPICS:
            return {_CROWDED}
    return topics


ROLL_BLOCKS = LaggingProjection(topic_table("roll_blocks"), _blocks)


def blocks_to_search(log: Log, search: Search, end: int) -> list[int]:
    """In order, those before block `end` that may hold a match or have not been filed yet."""
    index = ROLL_BLOCKS.table
    filed = max(latest_blocks(log, index, [_FILED], end, 1), default=-1) + 1
    matching = latest_blocks(log, index, [topic(*search), _CROWDED], filed, filed)
    return [*reversed(matching), *range(filed, end)]
