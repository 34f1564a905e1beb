"""How a cast ends, and what a power does when it lands (W9, W10)."""

from typing import Literal

from msgspec.structs import replace

from rollbook_domain.pack import Play, counted
from rollbook_domain.packs.psychic.aggregates import POWERS
from rollbook_domain.packs.psychic.battle_rolls import four_up
from rollbook_domain.packs.psychic.constants import lapse
from rollbook_domain.packs.psychic.events import BattleEvent
from rollbook_domain.packs.psychic.lookups import battle_of
from rollbook_domain.packs.psychic.state import Battle, Cast, Constant, Unit
from rollbook_domain.packs.psychic.steps import hand_over

CastOutcome = Literal["success", "failure", "nullified", "saved", "reflected"]


class PowerSettled(BattleEvent, frozen=True):
    """The end of a cast. `struck` is the unit that it took effect on, which is its own caster
    when a reflection reaches that far and no shield stops it."""

    psyker: str
    power: str
    target: str
    outcome: CastOutcome
    struck: str | None
    psyker_name: str
    power_name: str
    target_name: str

    def change(self, battle: Battle) -> Battle:
        return replace(battle, cast=None)

    def text(self) -> str:
        back = f"strikes {self.psyker_name}" if self.struck else "harms nobody"
        endings: dict[CastOutcome, str] = {
            "success": f"takes effect on {self.target_name}",
            "failure": "fails",
            "nullified": "is nullified",
            "saved": f"is stopped by {self.target_name}’s shield",
            "reflected": f"is reflected from {self.target_name}, and {back}",
        }
        return f"{self.psyker_name}’s {self.power_name} {endings[self.outcome]}."


class ConstantPowerRaised(BattleEvent, frozen=True):
    """A constant power comes into play."""

    constant: Constant
    power_name: str
    target_name: str

    def change(self, battle: Battle) -> Battle:
        others = battle.without_constants(self.constant.psyker, self.constant.power).constants
        return replace(battle, constants=(*others, self.constant))

    def text(self) -> str:
        return f"{self.power_name} stays in play on {self.target_name}."


class UnitRemoved(BattleEvent, frozen=True):
    """A unit leaves the battle. Its constant powers end, and the deck gets its stored cards."""

    unit: str
    unit_name: str
    ended: tuple[str, ...]
    returned: tuple[str, ...]

    def change(self, battle: Battle) -> Battle:
        # While its side is deploying, a new unit is only withdrawn, and is no loss.
        if (unit := battle.units[self.unit]).side not in battle.deploying or battle.step != "idle":
            battle = battle.fielding([unit])
        return battle.with_unit(self.unit, alive=False, stored=()).without_constants(self.unit)

    def text(self) -> str:
        cards = (
            f" The deck gets back {counted(len(self.returned), 'card')}." if self.returned else ""
        )
        return f"{self.unit_name} is removed.{told_ended(self.ended)}{cards}"


def told_ended(powers: tuple[str, ...]) -> str:
    return f" That ends {', '.join(powers)}." if powers else ""


def constants_of(play: Play, unit: Unit) -> tuple[str, ...]:
    """The names of the powers that this unit keeps in play."""
    constants = battle_of(play).constants
    return tuple([play.read(POWERS)[one.power].name for one in constants if one.psyker == unit.id])


def remove(play: Play, unit: Unit) -> None:
    play.record(UnitRemoved(unit.id, unit.name, constants_of(play, unit), unit.stored))
    lapse(play, lambda constant: constant.target == unit.id)


def settle(play: Play, cast: Cast, outcome: CastOutcome, struck: Unit | None = None) -> None:
    """Closes the cast. Whoever calls it says what step comes next."""
    battle, power = battle_of(play), play.read(POWERS)[cast.power]
    names = (battle.units[cast.psyker].name, power.name, battle.units[cast.target].name)
    hit = struck.id if struck else None
    play.record(PowerSettled(cast.psyker, cast.power, cast.target, outcome, hit, *names))
    if struck and power.effect == "destroy":
        remove(play, struck)
    elif struck and power.constant:
        serves = battle.enemy_of(cast.side) if outcome == "reflected" else cast.side
        constant = Constant(cast.psyker, cast.power, struck.id, serves)
        play.record(ConstantPowerRaised(constant, power.name, struck.name))


def finish(play: Play, cast: Cast, outcome: CastOutcome, struck: Unit | None = None) -> None:
    settle(play, cast, outcome, struck)
    hand_over(play, "act", after=cast.side)


def shield_saves(play: Play, cast: Cast, unit: Unit) -> bool:
    power = play.read(POWERS)[cast.power]
    if not unit.shielded or power.physical:
        return False
    return four_up(play, unit, "shield", f"to save against {power.name}")


def land(play: Play, cast: Cast) -> None:
    """Nothing has countered the power, so only a shield is left to stop it."""
    target = battle_of(play).units[cast.target]
    if target.side != cast.side and shield_saves(play, cast, target):
        finish(play, cast, "saved")
    else:
        finish(play, cast, "success", target)
