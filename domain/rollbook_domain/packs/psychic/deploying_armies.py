"""Setting out whole armies: one from the library, or both of the last battle's."""

from collections.abc import Sequence

from rollbook_domain.pack import (
    MAX_COUNT,
    Command,
    Game,
    Member,
    Play,
    Refusal,
    SideId,
    counted,
    keep_seated,
    side_name,
)
from rollbook_domain.packs.psychic.aggregates import ARMIES, BATTLE, LAST_LINE_UP
from rollbook_domain.packs.psychic.battles import BattleSetUp, require_no_battle
from rollbook_domain.packs.psychic.deployment import (
    ArmyDeployed,
    Deploying,
    deployed_by_all,
    require_room,
    require_share,
)
from rollbook_domain.packs.psychic.distances import (
    FARTHEST_CM,
    Coordinate,
    check_place,
    millimetres,
)
from rollbook_domain.packs.psychic.line_ups import latest_line_up
from rollbook_domain.packs.psychic.lookups import army_named
from rollbook_domain.packs.psychic.new_units import (
    clear_of_others,
    formation,
    moved_to,
    named_apart,
)
from rollbook_domain.packs.psychic.state import ArmyId, Battle, Unit


class DeployArmy(Deploying, frozen=True):
    """Sets out an army of the library for a side; a player may only between turns. It stands where
    it was saved, or clear of any units that are in its way. With `x` and `y`, its top left corner
    is there. A unit whose id is taken gets a number."""

    army: ArmyId
    side: SideId
    x: Coordinate | None = None
    y: Coordinate | None = None

    def __post_init__(self) -> None:
        check_place(self.x, self.y)

    def decide(self, play: Play) -> None:
        battle, army = self.battle_to_join(play, self.side), army_named(play, self.army)
        require_room(play, battle, len(army.units))
        units = formation(army, self.side, [*battle.sides].index(self.side))
        if self.x is None or self.y is None:
            units = clear_of_others(battle, units)
        else:
            units = moved_to(units, millimetres(self.x), millimetres(self.y))
        if any(max(unit.x_mm, unit.y_mm) > millimetres(FARTHEST_CM) for unit in units):
            raise Refusal("off_the_table", f"{army.name} would be off the table. Give `x` and `y`.")
        units = _named_apart(play, battle, units)
        if not play.is_gm:
            require_share(play, battle, units)
        player = None if play.actor.role == "gm" else play.actor.id
        saved_as = tuple([unit.id for unit in army.units])
        play.record(ArmyDeployed(tuple(units), player, army.name, saved_as))

    def repeats(self) -> int:
        # However short the command, the army may fill a battle.
        return MAX_COUNT

    def warning(self, play: Play) -> str | None:
        battle = play.read(BATTLE)
        units = battle.units.values() if battle else ()
        if out := sum([unit.alive and unit.side == self.side for unit in units]):
            side, has = side_name(self.side), counted(out, "unit")
            return f"Side {side} already has {has} out, which this army will join."
        return None

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return bool(game.read(ARMIES)) and super().offered(game, member)


def _named_apart(play: Play, battle: Battle, units: Sequence[Unit]) -> list[Unit]:
    """Gives each unit a free id. Later commands refer to units by id, so when a correction replays
    this command, each unit keeps its old id, and none takes an id that another command gave out."""
    former = {
        saved_as: unit.id
        for event in play.former.recorded(ArmyDeployed)
        for saved_as, unit in zip(event.saved_as, event.units, strict=True)
        if unit.id not in battle.units
    }
    others = [*battle.units.values(), *deployed_by_all(play)]
    return named_apart(units, others, former, play.limits.name_length)


class Rematch(Command, frozen=True):
    """Sets the last battle up again, with its sides, its settings and its units as they began.
    Both sides are then deploying, so either may change its army before the first deal."""

    gm_only = True
    housekeeping = "alone"

    def decide(self, play: Play) -> None:
        require_no_battle(play)
        if (line_up := latest_line_up(play.game)) is None:
            raise Refusal("no_battle", "There is no battle to play again. Give SetUpBattle.")
        play.record(BattleSetUp(line_up.sides, line_up.settings))
        keep_seated(play, line_up.sides)
        late = {*line_up.reinforcements}
        for side in line_up.sides:
            if units := [it for it in line_up.units if it.side == side and it.id not in late]:
                play.record(ArmyDeployed(tuple(units)))

    def repeats(self) -> int:
        return MAX_COUNT

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return game.read(BATTLE) is None and game.read(LAST_LINE_UP) is not None
