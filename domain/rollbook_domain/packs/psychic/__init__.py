"""The card-driven psychic phase."""

from rollbook_domain.pack import Pack
from rollbook_domain.packs.psychic import (
    battles,
    bidding,
    casting,
    casualties,
    constants,
    daemons,
    dealing,
    deployment,
    destroying,
    drain,
    duels,
    nullifying,
    powers,
    reflection,
    settling,
    steps,
    turns,
    weapons,
)
from rollbook_domain.packs.psychic.aggregates import BATTLE, POWERS, RESULT
from rollbook_domain.packs.psychic.lookups import list_powers, list_sides, list_units
from rollbook_domain.packs.psychic.prospects import prospect

PSYCHIC = Pack(
    "psychic",
    api=1,
    built_in=True,
    title="The psychic phase",
    description="A wargame's duel of psykers: two sides, a map, and hands of warp cards.",
    prospect=prospect,
    aggregates=[POWERS, BATTLE, RESULT],
    kinds={"power": list_powers, "unit": list_units, "side": list_sides},
    modules=[
        *(powers, battles, deployment, casualties, dealing, steps, turns),
        *(casting, settling, constants, nullifying, reflection, daemons),
        *(duels, destroying, bidding, drain, weapons),
    ],
)
