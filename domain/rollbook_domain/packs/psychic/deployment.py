"""Putting units on the table, and moving them."""

from typing import Annotated

from msgspec import Meta
from msgspec.json import encode
from msgspec.structs import replace

from rollbook_domain.pack import (
    Game,
    Id,
    Malformed,
    Member,
    Name,
    Play,
    Positive,
    Refusal,
    SideId,
    Signed,
    Stored,
    Value,
    check_repeats,
    counted,
    named,
    side_name,
)
from rollbook_domain.packs.psychic.aggregates import BATTLE
from rollbook_domain.packs.psychic.commands import BattleCommand
from rollbook_domain.packs.psychic.distances import (
    FARTHEST_CM,
    Coordinate,
    Length,
    millimetres,
    told_place,
)
from rollbook_domain.packs.psychic.events import BattleEvent
from rollbook_domain.packs.psychic.lookups import act_for, act_with, power_named
from rollbook_domain.packs.psychic.new_units import ID_LENGTH, free_places, last_number
from rollbook_domain.packs.psychic.state import (
    QUIET,
    Battle,
    PowerId,
    Unit,
    UnitId,
    sides_of,
)
from rollbook_domain.packs.psychic.steps import require_step

# Every unit is sent to every member, so what one player deploys is bounded in bytes too.
_SHARE_KIB = 256


class UnitsDeployed(BattleEvent, frozen=True):
    """One unit, or several copies of one, join a side. `player` is null if the GM deployed them."""

    units: tuple[Unit, ...]
    player: str | None = None

    def change(self, battle: Battle) -> Battle:
        if self.player:
            own = (*battle.deployed_by.get(self.player, ()), *[unit.id for unit in self.units])
            battle = replace(battle, deployed_by={**battle.deployed_by, self.player: own})
        if battle.settings.wait_for_deployment and battle.step == "idle":
            sides = dict.fromkeys([*battle.deploying, *[unit.side for unit in self.units]])
            battle = replace(battle, deploying=tuple(sides))
        if battle.step != "idle":
            battle = battle.fielding(self.units)
        return replace(battle, units={**battle.units, **{unit.id: unit for unit in self.units}})

    def text(self) -> str:
        first, last = self.units[0], self.units[-1]
        side, place = side_name(first.side), told_place(first.x_mm, first.y_mm)
        if len(self.units) == 1:
            return f"Side {side} deploys {first.name} at {place}."
        return f"Side {side} deploys {first.name} to {last.name}, starting at {place}."


class ArmyDeployed(UnitsDeployed, frozen=True):
    """A whole army joins a side. `saved_as` has the id of each unit in the library. In a rematch
    that is empty, and there is no `army_name`."""

    army_name: str | None = None
    saved_as: tuple[str, ...] = ()

    def text(self) -> str:
        side, units = side_name(self.units[0].side), counted(len(self.units), "unit")
        return f"Side {side} deploys {self.army_name or 'as before'}, with {units}."


def deployed_by_all(play: Play) -> list[Unit]:
    """The units of every command that a correction gives again."""
    former = play.former.recorded_by_all
    return [it for event in [*former(UnitsDeployed), *former(ArmyDeployed)] for it in event.units]


class DeploymentFinished(BattleEvent, frozen=True):
    """The next deal no longer waits for this side, unless it deploys again."""

    side: str

    def change(self, battle: Battle) -> Battle:
        return replace(battle, deploying=tuple([it for it in battle.deploying if it != self.side]))

    def text(self) -> str:
        return f"Side {side_name(self.side)} has finished deploying."


class Placed(Stored, frozen=True):
    unit: str
    name: str
    x_mm: int
    y_mm: int


class UnitsMoved(BattleEvent, frozen=True):
    """Where each of these units now stands."""

    moves: tuple[Placed, ...]

    def change(self, battle: Battle) -> Battle:
        moved = {
            move.unit: replace(battle.units[move.unit], x_mm=move.x_mm, y_mm=move.y_mm)
            for move in self.moves
        }
        return replace(battle, units={**battle.units, **moved})

    def text(self) -> str:
        told = [f"{move.name} moves to {told_place(move.x_mm, move.y_mm)}" for move in self.moves]
        more = f"; {len(told) - 5} more move too" if len(told) > 6 else ""
        return f"{'; '.join(told[:5] if more else told)}{more}."


class Deploying(BattleCommand, frozen=True):
    def battle_to_join(self, play: Play, side: str) -> Battle:
        battle = act_for(play, side)
        if not play.is_gm:
            require_step(play, ["idle"], "deploy")
        return battle

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        battle = game.read(BATTLE)
        between_turns = battle is not None and battle.step == "idle"
        return (member.role == "gm" or between_turns) and super().offered(game, member)


class DeployUnit(Deploying, frozen=True):
    """Puts a unit on the table at `x`, `y` in centimetres; a player may only between turns. With
    `copies`, they stand in ranks of ten, `spacing_cm` apart, and are numbered `unit-1`, `unit-2`…
    or on from those already there. A unit whose place is taken gets the next free one."""

    unit: Id
    side: SideId
    name: Name
    x: Coordinate
    y: Coordinate
    powers: tuple[PowerId, ...] = ()
    shielded: bool = False
    force_weapon: bool = False
    combat: Signed = 0
    copies: Positive = 1
    spacing_cm: Length = 2

    def decide(self, play: Play) -> None:
        battle = self.battle_to_join(play, self.side)
        require_room(play, battle, self.copies)
        unit = Unit(
            self.unit,
            self.side,
            self.name,
            millimetres(self.x),
            millimetres(self.y),
            known_powers(play, self.powers),
            self.shielded,
            self.force_weapon,
            self.combat,
        )
        check_repeats(unit, self.copies, "copies of that unit")
        units = self._lined_up(play, battle, unit)
        if len(units[-1].id) > ID_LENGTH:
            raise Malformed(
                "bad_arguments", f"Shorten `unit`: {units[-1].id!r} is too long for an id."
            )
        for each in units:
            if max(each.x_mm, each.y_mm) > millimetres(FARTHEST_CM):
                raise Malformed(
                    "bad_arguments", f"Lower `spacing_cm`: {each.name} is off the table."
                )
            if each.id in battle.units:
                raise Refusal("unit_exists", f"There is a unit {each.id!r}. Choose another id.")
        if not play.is_gm:
            require_share(play, battle, units)
        play.record(UnitsDeployed(tuple(units), None if play.actor.role == "gm" else play.actor.id))

    def repeats(self) -> int:
        return self.copies

    def _numbers(self, play: Play, battle: Battle, unit: Unit) -> list[int]:
        """Later commands name the copies, so a correction gives each its old number, and any more
        of them numbers that no other command has had."""
        own = [each for event in play.former.recorded(UnitsDeployed) for each in event.units]
        kept = [last_number([it], unit) for it in own if it.id.rpartition("-")[0] == unit.id]
        first = last_number([*battle.units.values(), *deployed_by_all(play)], unit) + 1
        return [*filter(None, kept), *range(first, first + self.copies)][: self.copies]

    def _lined_up(self, play: Play, battle: Battle, unit: Unit) -> list[Unit]:
        units = [unit]
        if self.copies > 1:
            numbers = self._numbers(play, battle, unit)
            units = [replace(unit, id=f"{unit.id}-{n}", name=f"{unit.name} {n}") for n in numbers]
        places = free_places(battle, unit, millimetres(self.spacing_cm), exact=self.copies == 1)
        return [replace(each, x_mm=x, y_mm=y) for each, (x, y) in zip(units, places, strict=False)]


def require_room(play: Play, battle: Battle, more: int) -> None:
    if len(battle.units) + more > play.limits.units:
        limit = named("units", play.limits.units)
        raise Refusal("too_many_units", f"The battle has {len(battle.units)} units: {limit}.")


def require_share(play: Play, battle: Battle, new: list[Unit]) -> None:
    """Each side has half of the room, and its players share that equally."""
    side, half = new[0].side, play.limits.units // len(battle.sides)
    own = [*[battle.units[each] for each in battle.deployed_by.get(play.actor.id, ())], *new]
    share = half // len(play.state.table.players_of(side))
    fielded = sum([unit.side == side for unit in battle.units.values()])
    if len(own) > share or fielded + len(new) > half:
        raise Refusal(
            "too_many_units",
            f"Your side may have {half:,} units, and you may deploy {share:,} of them: "
            f"{named('units', play.limits.units)} in all. The GM may deploy more.",
        )
    require_few_bytes(own)


def require_few_bytes(own: list[Unit], shares: int = 1) -> None:
    if len(encode(own)) > shares * _SHARE_KIB * 1024:
        raise Refusal(
            "too_long",
            f"The units that you deploy may hold {_SHARE_KIB} KiB in all. Give them shorter names "
            "or fewer powers, or ask the GM.",
        )


class FinishDeploying(BattleCommand, frozen=True):
    """Lets the other side deal. Once both sides have given it, units may fight."""

    side: SideId

    def decide(self, play: Play) -> None:
        if self.side not in act_for(play, self.side).deploying:
            raise Refusal(
                "not_deploying", f"The deal does not wait for side {side_name(self.side)}."
            )
        play.record(DeploymentFinished(self.side))

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        battle = game.read(BATTLE)
        return battle is not None and bool({*battle.deploying} & {*sides_of(battle, member)})


def known_powers(play: Play, powers: tuple[str, ...]) -> tuple[str, ...]:
    return tuple([power_named(play, power).id for power in dict.fromkeys(powers)])


class Destination(Value, frozen=True):
    unit: UnitId
    x: Coordinate
    y: Coordinate


class MoveUnits(BattleCommand, frozen=True):
    """Moves several units at once, or none if one of them may not move."""

    steps = QUIET

    moves: Annotated[tuple[Destination, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if len({move.unit for move in self.moves}) < len(self.moves):
            raise ValueError("Name each unit once in `moves`")

    def decide(self, play: Play) -> None:
        names = [act_with(play, move.unit)[1].name for move in self.moves]
        require_step(play, QUIET, "move a unit")
        placed = [
            Placed(move.unit, name, millimetres(move.x), millimetres(move.y))
            for move, name in zip(self.moves, names, strict=True)
        ]
        play.record(UnitsMoved(tuple(placed)))


class MoveUnit(BattleCommand, frozen=True):
    """Moves a unit to `x`, `y` in centimetres, unless a cast or a bid is open. The players judge
    how far it may go."""

    steps = QUIET

    unit: UnitId
    x: Coordinate
    y: Coordinate

    def decide(self, play: Play) -> None:
        MoveUnits((Destination(self.unit, self.x, self.y),)).decide(play)
