"""The powers that units can have. They outlast a battle."""

from collections.abc import Sequence
from typing import Annotated, Self, TypeVar

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from rollbook_domain.pack import (
    Command,
    Definition,
    Game,
    GameEvent,
    Id,
    Member,
    Name,
    Note,
    Play,
    PublicGameEvent,
    Refusal,
    arguments_of,
)
from rollbook_domain.packs.psychic.aggregates import ARMIES, BATTLE, POWERS
from rollbook_domain.packs.psychic.constants import lapse
from rollbook_domain.packs.psychic.distances import Length, millimetres, told_cm
from rollbook_domain.packs.psychic.events import BattleEvent
from rollbook_domain.packs.psychic.lookups import power_named
from rollbook_domain.packs.psychic.state import (
    Army,
    ArmyUnit,
    Battle,
    Power,
    PowerEffect,
    PowerId,
    Unit,
)

TargetNumber = Annotated[int, Meta(ge=0, le=1_000)]
_AnyUnit = TypeVar("_AnyUnit", Unit, ArmyUnit)


def _told(power: Power) -> str:
    traits = [f"{power.target_number}+", f"{told_cm(power.range_mm)} cm"]
    traits += ["constant"] * power.constant + ["physical"] * power.physical
    traits += ["destroys its target"] * (power.effect == "destroy")
    return ", ".join(traits)


class PowerDefined(PublicGameEvent, frozen=True):
    """A new psychic power."""

    aggregate = POWERS

    power: Power

    def apply_to(self, powers: dict[str, Power]) -> dict[str, Power]:
        return {**powers, self.power.id: self.power}

    def text(self) -> str:
        return f"{self.power.name} is a psychic power: {_told(self.power)}."


class PowerEdited(PowerDefined, frozen=True):
    """A power as it now is, and as it was."""

    was: Power

    def text(self) -> str:
        return (
            f"{self.was.name} ({_told(self.was)}) is now {self.power.name} ({_told(self.power)})."
        )


def _without(power: str, unit: _AnyUnit) -> _AnyUnit:
    return replace(unit, powers=tuple([each for each in unit.powers if each != power]))


class _PowerForgotten(BattleEvent, frozen=True):
    power: str

    def change(self, battle: Battle) -> Battle:
        units = {
            key: _without(self.power, unit)
            for key, unit in battle.units.items()
            if self.power in unit.powers
        }
        withstood = tuple([each for each in battle.withstood if each.power != self.power])
        return replace(battle, units=battle.units | units, withstood=withstood)


class _PowerUnlisted(GameEvent, frozen=True):
    aggregate = ARMIES

    power: str

    def apply_to(self, armies: dict[str, Army]) -> dict[str, Army]:
        changed = {
            key: replace(army, units=tuple([_without(self.power, unit) for unit in army.units]))
            for key, army in armies.items()
            if any(self.power in unit.powers for unit in army.units)
        }
        return armies | changed if changed else armies


class PowerRemoved(PublicGameEvent, frozen=True):
    """A power leaves the library, and every unit that had it."""

    aggregate = POWERS

    power: str
    power_name: str

    def apply_to(self, powers: dict[str, Power]) -> dict[str, Power]:
        return {key: power for key, power in powers.items() if key != self.power}

    def implies(self) -> Sequence[GameEvent]:
        return [_PowerForgotten(self.power), _PowerUnlisted(self.power)]

    def text(self) -> str:
        return f"{self.power_name} is removed from the psychic powers."


def _edit(play: Play, was: Power, power: Power) -> None:
    play.record(PowerEdited(power, was))
    if not power.constant:
        lapse(play, lambda constant: constant.power == power.id)


class DefinePower(Definition, frozen=True):
    """Defines a psychic power. Its `effect` is applied at once, and a constant one then stays in
    play on a target that is left standing. Shields do not save against a physical one."""

    housekeeping = "alone"
    shelf = "powers"

    power: Id
    name: Name
    target_number: TargetNumber
    range_cm: Length
    constant: bool = False
    physical: bool = False
    effect: PowerEffect = "none"
    description: Note | None = None

    def decide(self, play: Play) -> None:
        if self.power in play.read(POWERS):
            raise Refusal("power_exists", f"There is a power {self.power!r}. Use EditPower.")
        play.record(PowerDefined(self._power()))

    def redefine(self, play: Play) -> None:
        _edit(play, power_named(play, self.power), self._power())

    @classmethod
    def held(cls, game: Game) -> dict[str, Self]:
        return {key: cls._defining(power) for key, power in game.read(POWERS).items()}

    @classmethod
    def _defining(cls, power: Power) -> Self:
        traits = power.constant, power.physical, power.effect, power.description
        return cls(power.id, power.name, power.target_number, power.range_mm / 10, *traits)

    def _power(self) -> Power:
        traits = self.constant, self.physical, self.effect, self.description
        return Power(self.power, self.name, self.target_number, millimetres(self.range_cm), *traits)


class OnPower(Command, frozen=True):
    gm_only = True
    housekeeping = "alone"
    edits = True

    power: PowerId

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return bool(game.read(POWERS))


class EditPower(OnPower, frozen=True):
    """Changes a power for every unit that has it, and for a cast of it that is still open. A
    `description` of null removes the old one."""

    name: Name | None = None
    target_number: TargetNumber | None = None
    range_cm: Length | None = None
    constant: bool | None = None
    physical: bool | None = None
    effect: PowerEffect | None = None
    description: Note | UnsetType | None = UNSET

    def __post_init__(self) -> None:
        if not changes_in(self, "power"):
            raise ValueError("Name at least one thing to change")

    def decide(self, play: Play) -> None:
        was = power_named(play, self.power)
        changes = changes_in(self, "power", "range_cm")
        if self.range_cm is not None:
            changes["range_mm"] = millimetres(self.range_cm)
        _edit(play, was, replace(was, **changes))


class RemovePower(OnPower, frozen=True):
    """Takes a power out of the library, out of play, and from every unit, even in a saved army."""

    def decide(self, play: Play) -> None:
        power, battle = power_named(play, self.power), play.read(BATTLE)
        if battle and any(
            each and each.power == power.id for each in (battle.cast, battle.contest)
        ):
            raise Refusal(
                "power_in_use", f"{power.name} is being cast or bid for. Settle that first."
            )
        lapse(play, lambda constant: constant.power == power.id)
        play.record(PowerRemoved(power.id, power.name))


def changes_in(edit: Command, *but: str) -> dict[str, object]:
    """The arguments that an edit was given."""
    return {key: getattr(edit, key) for key in arguments_of(edit) if key not in but}
