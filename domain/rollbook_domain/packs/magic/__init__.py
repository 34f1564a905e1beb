"""Spells and psy-powers: percentile casting and power points."""

from rollbook_domain.pack import Pack
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.magic import casting, power_points, secrecy, spells
from rollbook_domain.packs.magic.power_points import KNOCKOUT_DICE
from rollbook_domain.packs.magic.state import SPELLS

MAGIC = Pack(
    "magic",
    api=1,
    built_in=True,
    description="Spells and psy-powers, cast on percentile dice and paid for in power points.",
    requires=["characters", "d20"],
    aggregates=[SPELLS],
    options=[KNOCKOUT_DICE],
    modules=[spells, secrecy, casting, power_points],
    kinds={"spell": spells.known_spells},
    skims=[SHEETS],
    spoilers=secrecy.spoilers,
)
