"""The units of a battle as they took the field, which a saved army and a rematch are made from."""

from msgspec.structs import replace

from rollbook_domain.pack import Game
from rollbook_domain.packs.psychic.aggregates import BATTLE, LAST_LINE_UP, POWERS
from rollbook_domain.packs.psychic.state import Battle, LineUp


def line_up_of(battle: Battle) -> LineUp:
    """A unit that was removed during its deployment is no part of it."""
    units = [
        battle.fielded.get(key) or unit.fresh()
        for key, unit in battle.units.items()
        if unit.alive or key in battle.fielded
    ]
    # A side that had nothing out when play began starts with all that it deployed.
    opening = {*battle.opening}
    ready = {unit.side for unit in units if unit.id in opening}
    late = [unit.id for unit in units if unit.side in ready and unit.id not in opening]
    return LineUp(tuple(battle.sides), battle.settings, tuple(units), tuple(late))


def latest_line_up(game: Game) -> LineUp | None:
    """That of the battle under way, or else of the last, without powers that have been removed."""
    battle, defined = game.read(BATTLE), game.read(POWERS)
    if (line_up := line_up_of(battle) if battle else game.read(LAST_LINE_UP)) is None:
        return None
    units = [
        replace(unit, powers=tuple([each for each in unit.powers if each in defined]))
        for unit in line_up.units
    ]
    return replace(line_up, units=tuple(units))
