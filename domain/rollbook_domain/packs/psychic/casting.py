"""Casting a power, thwarting it, and its activation roll (W5, W6, W7)."""

from msgspec.structs import replace

from rollbook_domain.pack import Natural, Play, Roll, SideId, Target, side_name
from rollbook_domain.packs.psychic import legality
from rollbook_domain.packs.psychic.aggregates import POWERS
from rollbook_domain.packs.psychic.battle_rolls import D6, bonus, force_bonus
from rollbook_domain.packs.psychic.cards import Force, told_force, worth
from rollbook_domain.packs.psychic.commands import BattleCommand
from rollbook_domain.packs.psychic.events import CardsPlayed
from rollbook_domain.packs.psychic.lookups import (
    act_for,
    act_with,
    battle_of,
    held_force,
    living,
    power_named,
    unit_named,
)
from rollbook_domain.packs.psychic.settling import finish
from rollbook_domain.packs.psychic.state import Battle, Cast, PowerId, UnitId
from rollbook_domain.packs.psychic.steps import cast_to_answer, hand_over, require_move

# What the second die needs, after a 6, to reach a number that one die cannot.
SECOND_DIE = {7: 4, 8: 5, 9: 6}
OUT_OF_REACH = 10


class PowerCast(CardsPlayed, frozen=True):
    """A psyker names a power and its target, and commits force."""

    psyker: str
    power: str
    target: str
    force: Force
    psyker_name: str
    power_name: str
    target_name: str

    def change(self, battle: Battle) -> Battle:
        cast = Cast(self.side, self.psyker, self.power, self.target, self.force)
        return replace(battle, cast=cast, acted=(*battle.acted, self.psyker))

    def text(self) -> str:
        return (
            f"{self.psyker_name} casts {self.power_name} at {self.target_name} "
            f"with {told_force(self.force)}."
        )


class PowerThwarted(CardsPlayed, frozen=True):
    """The other side's answer to a cast, which may be no force, and what the die now needs."""

    force: Force
    needed: int
    power_name: str

    def change(self, battle: Battle) -> Battle:
        return replace(battle, cast=battle.cast and replace(battle.cast, thwart=self.force))

    def text(self) -> str:
        answer = f"thwarts with {told_force(self.force)}" if self.force else "does not thwart"
        return f"Side {side_name(self.side)} {answer}: {self.power_name} {_told_need(self.needed)}."


def _told_need(needed: int) -> str:
    if needed >= OUT_OF_REACH:
        return f"needs {needed}, which no roll reaches"
    if needed in SECOND_DIE:
        return f"needs {needed}, which is a 6 and then {SECOND_DIE[needed]}+"
    return f"needs {needed}+" if needed > 1 else "works on any roll"


def _needed(play: Play, cast: Cast, thwart: Force) -> int:
    return play.read(POWERS)[cast.power].target_number - worth(cast.force) + worth(thwart)


def _activates(play: Play, cast: Cast, thwart: Force) -> bool:
    psyker, power = battle_of(play).units[cast.psyker], play.read(POWERS)[cast.power]
    needed = _needed(play, cast, thwart)
    # A GM's verdict is recorded on a roll, so it gets one even where none could succeed.
    ruled = play.ruled is not None
    if needed >= OUT_OF_REACH and not ruled:
        return False
    first = Roll(
        D6,
        "activation",
        psyker.name,
        f"to activate {power.name}",
        psyker.id,
        force_bonus(cast.force) + bonus("thwart", -worth(thwart)),
        (Target("at_least", power.target_number),),
        (Natural(6, 6, "success"),) if needed in SECOND_DIE else (),
    )
    passed = play.roll(first).passed
    if ruled or not passed or needed not in SECOND_DIE:
        return passed
    again = f"again, for {power.name} to reach {needed}"
    target = Target("at_least", SECOND_DIE[needed])
    second = Roll(D6, "activation_again", psyker.name, again, psyker.id, targets=(target,))
    return play.roll(second).passed


class CastPower(BattleCommand, frozen=True):
    """Casts a power at a unit in its range, with a number of force cards or "ultimate". The other
    side then thwarts or passes. A preview gives the odds of activation if it passes."""

    steps = ("act",)
    in_turn = True

    psyker: UnitId
    power: PowerId
    target: UnitId
    force: Force = 0

    def decide(self, play: Play) -> None:
        battle, psyker = act_with(play, self.psyker)
        power, target = power_named(play, self.power), living(unit_named(play, self.target))
        require_move(play, psyker.side, "act", "cast")
        legality.forbid(play, legality.cannot_act(battle, psyker))
        legality.forbid(play, legality.cannot_cast(battle, psyker, power))
        legality.forbid(play, legality.out_of_range(psyker, power, target))
        cards = held_force(battle, psyker.side, self.force)
        cast = (psyker.id, power.id, target.id, self.force)
        play.record(PowerCast(psyker.side, cards, *cast, psyker.name, power.name, target.name))
        hand_over(play, "thwart", after=psyker.side)

    def warning(self, play: Play) -> str | None:
        psyker, target = unit_named(play, self.psyker), unit_named(play, self.target)
        power = power_named(play, self.power)
        if power.effect != "destroy" or target.side != psyker.side:
            return None
        victim = (
            "its own caster" if target is psyker else f"{target.name}, of its caster’s own side"
        )
        return f"{power.name} would destroy {victim}."

    def foresee(self, play: Play) -> str:
        self.decide(play)
        cast = battle_of(play).cast
        assert cast is not None
        return "success" if _activates(play, cast, 0) else "failure"


class Thwart(BattleCommand, frozen=True):
    """Commits force against the open cast, and its activation is rolled. A preview gives the odds
    of that roll."""

    steps = ("thwart",)
    in_turn = True

    side: SideId
    force: Force = 0

    def decide(self, play: Play) -> None:
        battle = act_for(play, self.side)
        cast = cast_to_answer(battle, self.side, "thwart", "thwart")
        cards = held_force(battle, self.side, self.force)
        needed, power = _needed(play, cast, self.force), play.read(POWERS)[cast.power]
        play.record(PowerThwarted(self.side, cards, self.force, needed, power.name))
        if _activates(play, cast, self.force):
            hand_over(play, "counter", after=cast.side)
        else:
            finish(play, cast, "failure")

    def foresee(self, play: Play) -> str:
        self.decide(play)
        return "success" if battle_of(play).step == "counter" else "failure"
