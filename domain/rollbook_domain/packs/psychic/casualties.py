"""Removing and editing units by hand, at any step."""

from msgspec.json import encode
from msgspec.structs import asdict, replace

from rollbook_domain.pack import Game, Member, Name, Play, Signed
from rollbook_domain.packs.psychic.aggregates import BATTLE
from rollbook_domain.packs.psychic.commands import BattleCommand
from rollbook_domain.packs.psychic.constants import lapse
from rollbook_domain.packs.psychic.deployment import known_powers, require_few_bytes
from rollbook_domain.packs.psychic.events import BattleEvent
from rollbook_domain.packs.psychic.lookups import act_with, battle_of, unit_named
from rollbook_domain.packs.psychic.powers import changes_in
from rollbook_domain.packs.psychic.settling import finish, remove
from rollbook_domain.packs.psychic.state import QUIET, Battle, PowerId, Unit, UnitId, sides_of
from rollbook_domain.packs.psychic.steps import hand_over, require_step


class ContestCalledOff(BattleEvent, frozen=True):
    """A duel or a Destroy Power has lost one of its two psykers. Sealed bids are not spent."""

    def change(self, battle: Battle) -> Battle:
        return replace(battle, contest=None)

    def text(self) -> str:
        return "With one of its psykers gone, the bidding is called off."


class UnitEdited(BattleEvent, frozen=True):
    """A unit as it now is, and as it was. `by` is the name of the player who edited it, or null for
    the GM."""

    unit: Unit
    was: Unit
    by: str | None = None

    def change(self, battle: Battle) -> Battle:
        battle = replace(battle, units={**battle.units, self.unit.id: self.unit})
        if self.unit.psyked_out:
            return battle
        return replace(battle, dazed=tuple([one for one in battle.dazed if one != self.unit.id]))

    def text(self) -> str:
        old = asdict(self.was)
        told = [
            _change(key, old[key], new) for key, new in asdict(self.unit).items() if new != old[key]
        ]
        return f"{self.by or 'The GM'} edits {self.was.name}: {'; '.join(told) or 'no change'}."


def _change(key: str, old: object, new: object) -> str:
    what = "armed with a force weapon" if key == "force_weapon" else key.replace("_", " ")
    if isinstance(new, bool):
        return f"{'now' if new else 'no longer'} {what}"
    if key == "stored":
        return "its stored cards go back to the deck"
    return f"{what} from {_told(old)} to {_told(new)}"


def _told(value: object) -> str:
    return ", ".join(value) or "none" if isinstance(value, tuple) else str(value)


def take_out(play: Play, unit: Unit) -> None:
    """Removes a unit, and closes any cast or bid that would otherwise wait for it."""
    battle = battle_of(play)
    cast, contest = battle.cast, battle.contest
    remove(play, unit)
    if cast and unit.id in (cast.psyker, cast.target):
        finish(play, cast, "failure")
    if contest and unit.id in (contest.challenger, contest.opponent):
        play.record(ContestCalledOff())
        duel = contest.card == "psychic_duel"
        hand_over(play, "act", after=contest.side if duel else battle.enemy_of(contest.side))


class RemoveUnit(BattleCommand, frozen=True):
    """Takes a unit out of the battle, for a loss that the players have worked out themselves. Only
    the GM may while a cast or a bid is open, which ends it if the unit was part of it."""

    edits = True

    unit: UnitId

    def decide(self, play: Play) -> None:
        _, unit = act_with(play, self.unit)
        if not play.is_gm:
            require_step(play, QUIET, "remove a unit")
        take_out(play, unit)

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        battle = game.read(BATTLE)
        quiet = battle is not None and battle.step in QUIET
        return (member.role == "gm" or quiet) and super().offered(game, member)


class EditUnit(BattleCommand, frozen=True):
    """Changes a unit. `alive: true` brings a removed one back, and taking a force weapon away
    returns its cards to the deck. A player may mend a unit of their own side during its
    deployment."""

    gm_only = True
    housekeeping = "agreed"
    edits = True

    unit: UnitId
    name: Name | None = None
    powers: tuple[PowerId, ...] | None = None
    shielded: bool | None = None
    force_weapon: bool | None = None
    combat: Signed | None = None
    psyked_out: bool | None = None
    alive: bool | None = None

    def __post_init__(self) -> None:
        if not changes_in(self, "unit"):
            raise ValueError("Name at least one thing to change")

    def decide(self, play: Play) -> None:
        was = unit_named(play, self.unit)
        if not play.is_gm:
            _require_deploying(play, was)
        changes = changes_in(self, "unit", "alive")
        if self.powers is not None:
            changes["powers"] = known_powers(play, self.powers)
        if self.force_weapon is False:
            changes["stored"] = ()
        unit = replace(was, alive=was.alive or bool(self.alive), **changes)
        removing = was.alive and self.alive is False
        if not play.is_gm and len(encode(unit)) > len(encode(was)):
            _require_share(play, unit)
        if changes or not removing:
            play.record(UnitEdited(unit, was, None if play.actor.role == "gm" else play.actor.name))
        if removing:
            take_out(play, unit)
        lost = {*was.powers} - {*unit.powers}
        lapse(play, lambda constant: constant.psyker == unit.id and constant.power in lost)

    @classmethod
    def lets(cls, game: Game, player: Member) -> bool:
        battle = game.read(BATTLE)
        if battle is None or battle.step != "idle":
            return False
        own = sides_of(battle, player)
        return any(unit.side in own and battle.may_mend(unit) for unit in battle.units.values())


def _require_deploying(play: Play, unit: Unit) -> None:
    play.act_for_side(unit.side)
    if not battle_of(play).may_mend(unit):
        raise play.state.table.only_the_gm(f"edit {unit.name}, whose deployment is over")


def _require_share(play: Play, unit: Unit) -> None:
    """A player may mend what others deployed, so the side's units count, a part for each player."""
    units = {**battle_of(play).units, unit.id: unit}.values()
    players = len(play.state.table.players_of(unit.side))
    require_few_bytes([each for each in units if each.side == unit.side], shares=players)
