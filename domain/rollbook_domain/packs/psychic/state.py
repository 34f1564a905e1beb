"""A battle as it stands. Lengths are whole millimetres."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec.structs import replace

from rollbook_domain.pack import Id, Member, Stored, Value, id_of
from rollbook_domain.packs.psychic.cards import STANDARD_DECK, Card, Force

Step = Literal["idle", "dispel", "act", "thwart", "counter", "bid", "end"]
# The steps in which no cast and no bid is open.
QUIET: tuple[Step, ...] = ("idle", "dispel", "act", "end")
PowerId = Annotated[Id, id_of("power")]
UnitId = Annotated[Id, id_of("unit")]
ArmyId = Annotated[Id, id_of("army")]
PowerEffect = Literal["none", "destroy"]
DaemonicResult = Literal["nothing", "power_fails", "caster_removed"]


class Power(Stored, frozen=True):
    id: str
    name: str
    target_number: int
    range_mm: int
    constant: bool = False
    physical: bool = False
    effect: PowerEffect = "none"
    description: str | None = None


class Unit(Stored, frozen=True):
    id: str
    side: str
    name: str
    x_mm: int
    y_mm: int
    powers: tuple[str, ...] = ()
    shielded: bool = False
    force_weapon: bool = False
    combat: int = 0
    alive: bool = True
    psyked_out: bool = False
    stored: tuple[str, ...] = ()

    def fresh(self) -> "Unit":
        return replace(self, alive=True, psyked_out=False, stored=())


class ArmyUnit(Stored, frozen=True):
    """A unit in the library. One with no place stands in the ranks when it is deployed."""

    id: str
    name: str
    x_mm: int | None
    y_mm: int | None
    powers: tuple[str, ...] = ()
    shielded: bool = False
    force_weapon: bool = False
    combat: int = 0

    @classmethod
    def of(cls, unit: Unit) -> "ArmyUnit":
        return cls(*[getattr(unit, field) for field in cls.__struct_fields__])

    def deployed(self, side: str, x_mm: int, y_mm: int) -> Unit:
        traits = self.powers, self.shielded, self.force_weapon, self.combat
        return Unit(self.id, side, self.name, x_mm, y_mm, *traits)


class Army(Stored, frozen=True):
    """`owner` is the player who saved it, or null for the GM. One that was loaded at a table for
    two is `shared` by both players."""

    id: str
    name: str
    units: tuple[ArmyUnit, ...]
    owner: str | None = None
    shared: bool = False

    def is_kept_by(self, player: Member) -> bool:
        return self.shared or self.owner == player.id


class Side(Value, frozen=True):
    """The size of a hand is a public fact, so it is kept apart from the secret cards."""

    hand_size: int = 0
    hand: tuple[str, ...] = ()
    # The cards of the hand that were kept from an earlier turn, in plain sight (W21).
    kept: tuple[str, ...] = ()


class Constant(Stored, frozen=True):
    """A power in play. It serves `side`, which is its caster's unless it was reflected."""

    psyker: str
    power: str
    target: str
    side: str


class Cast(Value, frozen=True):
    """A cast that is not settled yet. `thwart` is None until the other side has answered."""

    side: str
    psyker: str
    power: str
    target: str
    force: Force
    thwart: Force | None = None


class Contest(Value, frozen=True):
    """A duel or a Destroy Power that awaits its bids. `side` is the challenger's."""

    card: Literal["psychic_duel", "destroy_power"]
    side: str
    challenger: str
    opponent: str
    # The power at stake in a Destroy Power.
    power: str | None = None
    # By side. They are open in a duel, and sealed otherwise.
    bids: dict[str, Force] = {}


class Settings(Stored, frozen=True):
    warp_dice: str
    deck: dict[Card, int]
    daemonic_table: tuple[DaemonicResult, ...]
    store_cap: int | None
    wait_for_deployment: bool = False


class Battle(Value, frozen=True):
    settings: Settings
    sides: dict[str, Side]
    # In order of deployment.
    units: dict[str, Unit] = {}
    constants: tuple[Constant, ...] = ()
    # How many deals there have been.
    turn: int = 0
    initiative: str | None = None
    step: Step = "idle"
    waiting_for: tuple[str, ...] = ()
    # How many passes in a row this step has had.
    passes: int = 0
    cast: Cast | None = None
    contest: Contest | None = None
    # This turn's: psykers that have acted, psyked-out ones that failed their roll, units that
    # have attacked, and constant powers that have withstood a Nullify.
    acted: tuple[str, ...] = ()
    dazed: tuple[str, ...] = ()
    attacked: tuple[str, ...] = ()
    withstood: tuple[Constant, ...] = ()
    # The sides that the next deal waits for, where the settings ask for that.
    deploying: tuple[str, ...] = ()
    # The ids of the units that each player has deployed.
    deployed_by: dict[str, tuple[str, ...]] = {}
    # Each unit whose deployment is over, as it then was; and those that the battle began with.
    fielded: dict[str, Unit] = {}
    opening: tuple[str, ...] = ()

    def fielding(self, units: Iterable[Unit]) -> "Battle":
        """Ends the deployment of these units."""
        new = {it.id: it.fresh() for it in units if it.alive and it.id not in self.fielded}
        return replace(self, fielded=self.fielded | new) if new else self

    def joined(self) -> "Battle":
        """A deal or a close combat ends the deployment of every unit."""
        battle = self.fielding(self.units.values())
        return battle if battle.opening else replace(battle, opening=tuple(battle.fielded))

    def may_mend(self, unit: Unit) -> bool:
        deploying = unit.side in self.deploying or not self.settings.wait_for_deployment
        return deploying and self.step == "idle" and unit.id not in self.fielded

    def enemy_of(self, side: str) -> str:
        first, second = self.sides
        return second if side == first else first

    def deck(self) -> list[str]:
        """Every card that is in no hand and no weapon, in one fixed order."""
        left: Counter[str] = Counter(
            {card: self.settings.deck.get(card, 0) for card in STANDARD_DECK}
        )
        left.subtract([card for side in self.sides.values() for card in side.hand])
        left.subtract([card for unit in self.units.values() for card in unit.stored])
        return list(left.elements())

    def deck_size(self) -> int:
        """From public facts alone."""
        held = sum([side.hand_size for side in self.sides.values()])
        stored = sum([len(unit.stored) for unit in self.units.values()])
        return sum(self.settings.deck.values()) - held - stored

    def with_side(self, side: str, **changes: object) -> "Battle":
        return replace(self, sides={**self.sides, side: replace(self.sides[side], **changes)})

    def with_unit(self, unit: str, **changes: object) -> "Battle":
        return replace(self, units={**self.units, unit: replace(self.units[unit], **changes)})

    def without_constants(self, psyker: str, power: str | None = None) -> "Battle":
        """Ends one power of this psyker's, or all of them."""
        left = [
            each
            for each in self.constants
            if each.psyker != psyker or power not in (None, each.power)
        ]
        return self if len(left) == len(self.constants) else replace(self, constants=tuple(left))


def sides_of(battle: Battle, member: Member) -> list[str]:
    """The sides that this member may act for, and whose hands they see."""
    if member.role == "gm":
        return list(battle.sides)
    playing = member.role == "player" and member.active
    return [side for side in battle.sides if playing and side == member.side]


class Result(Value, frozen=True):
    """How a battle ended: how many units each side had left and had lost, after how many turns.
    The last two are null for a battle that ended before they were recorded."""

    standing: dict[str, int]
    losses: dict[str, int] | None = None
    turns: int | None = None


class LineUp(Stored, frozen=True):
    """A battle's units, each as it took the field. The `reinforcements` came after it began."""

    sides: tuple[str, ...]
    settings: Settings
    units: tuple[Unit, ...]
    reinforcements: tuple[str, ...]


def awaited(battle: Battle, member: Member) -> list[str]:
    """The sides that must finish deploying before this member may deal."""
    own = sides_of(battle, member)
    return [side for side in battle.deploying if side not in own]


def turn_under_way(battle: Battle) -> bool:
    """Units may fight with no deal, and that is a turn too."""
    return battle.step != "idle" or bool(battle.attacked)
