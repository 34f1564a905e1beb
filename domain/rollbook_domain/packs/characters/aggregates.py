"""The sheets and the clock."""

from rollbook_domain.pack import Aggregate, KeyedAggregate, public
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.characters.view import (
    character_view,
    notes_for,
    reading,
    sheets_as_known,
    standing,
)

# A pool stays between its floor and its maximum, and a status agrees with the hit points.
SHEETS = KeyedAggregate(
    "characters",
    Character,
    access=reading,
    item_view=character_view,
    as_known=sheets_as_known,
    outline=standing,
    by_rules=True,
    secret=lambda sheet: sheet.hidden or sheet.veiled or bool(sheet.hidden_spells),
)

# Seconds of game time. It only goes forward, and no sheet has a deadline behind it.
CLOCK = Aggregate("clock", int, initial=0, view=public)

# By character. Each is for the GM alone, and goes when its character does.
GM_NOTES: Aggregate[dict[str, str]] = Aggregate(
    "gm_notes",
    dict[str, str],
    initial={},
    view=notes_for,
    as_known=notes_for,
    lens=lambda _: lambda viewer: viewer.role,
)
