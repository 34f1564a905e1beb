"""What can happen to the pool of power points on a sheet. Other packs say when it does."""

from msgspec.structs import replace

from rollbook_domain.pack import Play, counted
from rollbook_domain.packs.characters.sheet_events import AccountedFor, CharacterEvent
from rollbook_domain.packs.characters.state import Character, Status


class PowerPointsSpent(CharacterEvent, frozen=True):
    """A caster pays, before the roll. `paid` is less than is due if the pool ran dry."""

    listed_under = "magic"

    spell_name: str
    cost: int
    extra_points: int
    paid: int
    power_points: int

    def edit(self, sheet: Character) -> Character:
        return replace(sheet, power_points=self.power_points)

    def text(self) -> str:
        due = f"cost {self.cost}" + (f", extra {self.extra_points}" if self.extra_points else "")
        paid = f"{counted(self.paid, 'power point')} on {self.spell_name}"
        return f"{self.name} spends {paid} ({due}), and has {self.power_points} left."


class PowerPointsAdjusted(AccountedFor, frozen=True):
    """The GM or an effect changes a character's power points."""

    listed_under = "magic"

    change: int
    power_points: int
    rested: int

    def edit(self, sheet: Character) -> Character:
        return replace(sheet, power_points=self.power_points, rested=self.rested)

    def text(self) -> str:
        if not self.change:
            return f"{self.name} still has {counted(self.power_points, 'power point')}."
        points = counted(abs(self.change), "power point")
        verb = "loses" if self.change < 0 else "gains"
        return f"{self.name} {verb} {points}, and has {self.power_points}."


def set_power_points(play: Play, old: Character, wanted: int) -> int:
    """As near to that as the pool allows. Gives what it then holds."""
    points = min(max(wanted, 0), old.max_power_points)
    rested = 0 if points == old.max_power_points else old.rested
    event = PowerPointsAdjusted(old.id, old.name, points - old.power_points, points, rested)
    play.record(event, old.sheet_known_to)
    return points


class KnockedOut(CharacterEvent, frozen=True):
    """A character is out of power points, and unconscious until the clock reaches `wakes_at`.
    One who is in a coma stays in it."""

    listed_under = "magic"

    minutes: int
    wakes_at: int
    status: Status

    def edit(self, sheet: Character) -> Character:
        return replace(sheet, wakes_at=self.wakes_at, status=self.status)

    def text(self) -> str:
        lasting = counted(self.minutes, "minute")
        return f"{self.name} has no power points left, and is knocked out for {lasting}."

    def foretold(self) -> str:
        return f"{self.name} will have no power points left, and will be knocked out."
