"""Nullify, against a power just cast or a constant one (W8)."""

from typing import Literal

from msgspec.structs import replace

from rollbook_domain.pack import Game, Member, Play, Refusal, Roll, SideId, side_name
from rollbook_domain.packs.psychic import legality
from rollbook_domain.packs.psychic.aggregates import BATTLE
from rollbook_domain.packs.psychic.battle_rolls import D6, FOUR_UP
from rollbook_domain.packs.psychic.commands import BattleCommand
from rollbook_domain.packs.psychic.events import BattleEvent, CardsPlayed
from rollbook_domain.packs.psychic.lookups import act_for, battle_of, held, power_named, unit_named
from rollbook_domain.packs.psychic.settling import finish, land
from rollbook_domain.packs.psychic.state import Battle, Constant, PowerId, UnitId
from rollbook_domain.packs.psychic.steps import cast_to_answer, hand_over, require_move


class NullifyPlayed(CardsPlayed, frozen=True):
    """A side tries to nullify a power."""

    psyker_name: str
    power_name: str

    def text(self) -> str:
        side = side_name(self.side)
        return f"Side {side} plays Nullify against {self.psyker_name}’s {self.power_name}."


class DispelSettled(BattleEvent, frozen=True):
    """A constant power is nullified, or the attempt is a failure and the power stays."""

    constant: Constant
    outcome: Literal["nullified", "failure"]
    psyker_name: str
    power_name: str

    def change(self, battle: Battle) -> Battle:
        if self.outcome == "nullified":
            return battle.without_constants(self.constant.psyker, self.constant.power)
        return replace(battle, withstood=(*battle.withstood, self.constant))

    def text(self) -> str:
        fate = "is nullified" if self.outcome == "nullified" else "stays in play"
        return f"{self.psyker_name}’s {self.power_name} {fate}."


class ConstantPowerEnded(BattleEvent, frozen=True):
    """The GM takes a constant power out of play."""

    constant: Constant
    psyker_name: str
    power_name: str

    def change(self, battle: Battle) -> Battle:
        return battle.without_constants(self.constant.psyker, self.constant.power)

    def text(self) -> str:
        return f"The GM ends {self.psyker_name}’s {self.power_name}."


def _names(play: Play, psyker: str, power: str) -> tuple[str, str]:
    return unit_named(play, psyker).name, power_named(play, power).name


def _constant(play: Play, psyker: str, power: str) -> Constant:
    for constant in battle_of(play).constants:
        if (constant.psyker, constant.power) == (psyker, power):
            return constant
    raise Refusal("not_in_play", "{} has no {} in play.".format(*_names(play, psyker, power)))


class Nullify(BattleCommand, frozen=True):
    """Plays Nullify, which works on 4+: against the open cast in the counter step, or in the
    dispel step against the constant `power` of an enemy `psyker`."""

    steps = ("dispel", "counter")
    in_turn = True
    card = "nullify"

    side: SideId
    psyker: UnitId | None = None
    power: PowerId | None = None

    def decide(self, play: Play) -> None:
        battle = act_for(play, self.side)
        if battle.step == "counter":
            self._counter(play, battle)
        else:
            self._dispel(play, battle)

    def _counter(self, play: Play, battle: Battle) -> None:
        cast = cast_to_answer(battle, self.side, "counter", "nullify")
        if self.psyker not in (None, cast.psyker) or self.power not in (None, cast.power):
            raise Refusal(
                "not_the_cast",
                "Only the open cast can be nullified now. Leave out `psyker` and `power`.",
            )
        legality.forbid(play, legality.cannot_nullify(cast))
        if self._works(play, *_names(play, cast.psyker, cast.power)):
            finish(play, cast, "nullified")
        else:
            land(play, cast)

    def _dispel(self, play: Play, battle: Battle) -> None:
        require_move(play, self.side, "dispel", "nullify")
        if self.psyker is None or self.power is None:
            raise Refusal("which_power", "Give the `psyker` and `power` of the constant power.")
        constant = _constant(play, self.psyker, self.power)
        legality.forbid(play, legality.cannot_dispel(battle, self.side, constant))
        names = _names(play, self.psyker, self.power)
        works = self._works(play, *names)
        play.record(DispelSettled(constant, "nullified" if works else "failure", *names))
        if battle.step == "dispel":
            hand_over(play, "dispel", after=self.side)

    def _works(self, play: Play, psyker_name: str, power_name: str) -> bool:
        cards = held(battle_of(play), self.side, "nullify")
        play.record(NullifyPlayed(self.side, cards, psyker_name, power_name))
        who, purpose = f"Side {side_name(self.side)}", f"to nullify {power_name}"
        return play.roll(Roll(D6, "nullify", who, purpose, targets=FOUR_UP)).passed


class EndConstantPower(BattleCommand, frozen=True):
    """Takes a constant power out of play, with no card and no roll."""

    gm_only = True
    housekeeping = "agreed"
    edits = True

    psyker: UnitId
    power: PowerId

    def decide(self, play: Play) -> None:
        constant = _constant(play, self.psyker, self.power)
        play.record(ConstantPowerEnded(constant, *_names(play, self.psyker, self.power)))

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        battle = game.read(BATTLE)
        return bool(battle and battle.constants)
