"""The armies in the library. Everyone may read and deploy each, as with the powers."""

from typing import Annotated, Self

from msgspec import Meta
from msgspec.json import encode
from msgspec.structs import replace

from rollbook_domain.pack import (
    Command,
    Definition,
    Forbidden,
    Game,
    Id,
    Member,
    Name,
    Play,
    PublicGameEvent,
    Refusal,
    SideId,
    Signed,
    Value,
    counted,
    named,
    side_name,
    spelled,
)
from rollbook_domain.packs.psychic.aggregates import ARMIES
from rollbook_domain.packs.psychic.deployment import known_powers
from rollbook_domain.packs.psychic.distances import Coordinate, check_place, millimetres
from rollbook_domain.packs.psychic.line_ups import latest_line_up
from rollbook_domain.packs.psychic.lookups import army_named, check_side
from rollbook_domain.packs.psychic.state import Army, ArmyId, ArmyUnit, PowerId

# Every army is sent to every member, so what one player keeps is bounded.
_MOST_KEPT, _SHARE_KIB = 20, 512


class ArmySaved(PublicGameEvent, frozen=True):
    """An army as the library now has it."""

    aggregate = ARMIES

    army: Army
    replaced: bool

    def apply_to(self, armies: dict[str, Army]) -> dict[str, Army]:
        return {**armies, self.army.id: self.army}

    def text(self) -> str:
        how = "is saved anew" if self.replaced else "is added to the library"
        return f"The army {self.army.name} {how}, with {counted(len(self.army.units), 'unit')}."


class ArmyRemoved(PublicGameEvent, frozen=True):
    """An army leaves the library."""

    aggregate = ARMIES

    army: str
    army_name: str

    def apply_to(self, armies: dict[str, Army]) -> dict[str, Army]:
        return {key: army for key, army in armies.items() if key != self.army}

    def text(self) -> str:
        return f"The army {self.army_name} is removed from the library."


def _require_own(play: Play, army: Army, advice: str = "") -> None:
    if not (play.is_gm or army.is_kept_by(play.actor)):
        owner = play.state.table.members.get(army.owner or "")
        whose = owner.name if owner else "the GM"
        raise Forbidden("not_yours", f"The army {army.id!r} belongs to {whose}.{advice}")


def _require_share(play: Play, new: Army) -> None:
    others = [it for it in play.read(ARMIES).values() if it.owner == new.owner and it.id != new.id]
    if len(others) >= _MOST_KEPT or len(encode([*others, new])) > _SHARE_KIB * 1024:
        raise Refusal(
            "too_many_armies",
            f"A player may keep {_MOST_KEPT} armies, of {_SHARE_KIB} KiB in all. Save this one in "
            "the place of another, or remove one with RemoveArmy.",
        )


def _keep(play: Play, army: Army) -> None:
    """An army stays with whoever had it first."""
    if old := play.read(ARMIES).get(army.id):
        _require_own(play, old, " Choose another id.")
        army = replace(army, owner=old.owner, shared=old.shared)
    if not play.is_gm:
        _require_share(play, army)
    play.record(ArmySaved(army, old is not None))


class SaveArmy(Command, frozen=True):
    """Keeps a side's units in the library, each as it took the field, so losses are made good.
    Between battles it saves from the last one. It replaces any army of that id, which for a player
    must be one of their own."""

    army: Id
    name: Name
    side: SideId

    def respelled(self, game: Game) -> Self:
        line_up = latest_line_up(game)
        return replace(self, side=spelled(self.side, line_up.sides if line_up else ()))

    def decide(self, play: Play) -> None:
        if (line_up := latest_line_up(play.game)) is None:
            raise Refusal("no_battle", "There is no battle to save an army from.")
        check_side(line_up, self.side)
        play.act_for_side(self.side)
        units = [ArmyUnit.of(unit) for unit in line_up.units if unit.side == self.side]
        if not units:
            raise Refusal("no_units", f"Side {side_name(self.side)} has no units. Deploy some.")
        owner = None if play.actor.role == "gm" else play.actor.id
        _keep(play, Army(self.army, self.name, tuple(units), owner))

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        line_up = latest_line_up(game)
        units = line_up.units if line_up else ()
        return any(member.role == "gm" or unit.side == member.side for unit in units)


class ListedUnit(Value, frozen=True):
    """What DeployUnit takes, but for a side. Without `x` and `y` it stands in the ranks."""

    unit: Id
    name: Name
    x: Coordinate | None = None
    y: Coordinate | None = None
    powers: tuple[PowerId, ...] = ()
    shielded: bool = False
    force_weapon: bool = False
    combat: Signed = 0

    def __post_init__(self) -> None:
        check_place(self.x, self.y)


def _listed(unit: ArmyUnit) -> ListedUnit:
    x, y = [None if mm is None else mm / 10 for mm in (unit.x_mm, unit.y_mm)]
    traits = unit.shielded, unit.force_weapon, unit.combat
    return ListedUnit(unit.id, unit.name, x, y, unit.powers, *traits)


def _kept(play: Play, unit: ListedUnit) -> ArmyUnit:
    x, y = [None if cm is None else millimetres(cm) for cm in (unit.x, unit.y)]
    traits = unit.shielded, unit.force_weapon, unit.combat
    return ArmyUnit(unit.unit, unit.name, x, y, known_powers(play, unit.powers), *traits)


class DefineArmy(Definition, frozen=True):
    """Puts an army in the library from a list of its units, as a library file does. It replaces
    any army of that id. At a table for two, a new one is both players'."""

    shelf = "armies"
    housekeeping = "alone"
    names_others = True

    army: Id
    name: Name
    units: Annotated[tuple[ListedUnit, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if len({unit.unit for unit in self.units}) < len(self.units):
            raise ValueError("Give each of the `units` an id of its own")

    def decide(self, play: Play) -> None:
        if len(self.units) > play.limits.units:
            limit = named("units", play.limits.units)
            raise Refusal("too_many_units", f"The army has {len(self.units):,} units: {limit}.")
        units = tuple([_kept(play, it) for it in self.units])
        _keep(play, Army(self.army, self.name, units, shared=play.state.table.for_two is not None))

    def redefine(self, play: Play) -> None:
        self.decide(play)

    @classmethod
    def held(cls, game: Game) -> dict[str, Self]:
        return {
            key: cls(key, army.name, tuple(map(_listed, army.units)))
            for key, army in game.read(ARMIES).items()
        }


class RemoveArmy(Command, frozen=True):
    """Takes an army out of the library; a player may only one of their own. Units that were
    deployed from it stay."""

    army: ArmyId

    def decide(self, play: Play) -> None:
        _require_own(play, army := army_named(play, self.army))
        play.record(ArmyRemoved(army.id, army.name))

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        armies = game.read(ARMIES).values()
        return any(member.role == "gm" or it.is_kept_by(member) for it in armies)
