"""The game as it now stands, in the order of play: without what was undone, and as corrected."""

from rollbook_server.projections.projection import LaggingProjection
from rollbook_server.projections.story import damage, evenings, items, pools, rolls

STORY = LaggingProjection(
    "story",
    version=3,
    tables={each.TABLE: each.rows for each in (items, evenings, rolls, damage, pools)},
)
