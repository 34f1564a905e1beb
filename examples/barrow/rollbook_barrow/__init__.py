"""Barrow: a whole game, on the built-in sheets and order of turns."""

from rollbook_barrow import attacks, candles, dares, dying, game
from rollbook_domain.pack import Pack, Wording
from rollbook_domain.packs.characters import OUR_GAME

BARROW = Pack(
    "barrow",
    api=1,
    description="A whole game of tomb robbers, with its own attributes, attacks and death saves.",
    requires=["characters", "d20"],
    withdraws=OUR_GAME,
    modules=[game, candles, attacks, dares, dying],
    wordings=[
        Wording("attack {target} [for {damage}]", attacks.Attack),
        Wording("dare {attribute} [needing {need}]", dares.Dare),
    ],
)
