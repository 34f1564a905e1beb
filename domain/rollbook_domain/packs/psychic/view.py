"""A battle as each member may see it (W3). Positions are in centimetres."""

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from rollbook_domain.pack import Lens, Member, Value
from rollbook_domain.packs.psychic.cards import Force
from rollbook_domain.packs.psychic.state import (
    Battle,
    Cast,
    Constant,
    Contest,
    Settings,
    Step,
    Unit,
    sides_of,
)


class SideView(Value, frozen=True):
    hand_size: int
    # The part of the hand that everyone knows, since it was kept from an earlier turn.
    kept: tuple[str, ...]
    hand: tuple[str, ...] | UnsetType = UNSET


class UnitView(Value, frozen=True):
    name: str
    side: str
    x: float
    y: float
    powers: tuple[str, ...]
    shielded: bool
    force_weapon: bool
    combat: int
    alive: bool
    psyked_out: bool
    stored: tuple[str, ...]


class ConstantView(Value, frozen=True):
    psyker: str
    power: str
    target: str


class BattleView(Value, frozen=True):
    settings: Settings
    turn: int
    initiative: str | None
    step: Step
    waiting_for: tuple[str, ...]
    passes: int
    deck_size: int
    # The two sides in the order of the set-up, which the keys of an object do not promise.
    side_order: tuple[str, ...]
    sides: dict[str, SideView]
    units: dict[str, UnitView]
    constants: tuple[ConstantView, ...]
    cast: Cast | None
    # With only those bids that the viewer may see.
    contest: Contest | None
    acted: tuple[str, ...]
    dazed: tuple[str, ...]
    attacked: tuple[str, ...]
    withstood: tuple[ConstantView, ...]
    deploying: tuple[str, ...] = ()


def battle_view(battle: Battle | None, viewer: Member, *_: object) -> BattleView | None:
    if battle is None:
        return None
    own = sides_of(battle, viewer)
    return BattleView(
        settings=battle.settings,
        turn=battle.turn,
        initiative=battle.initiative,
        step=battle.step,
        waiting_for=battle.waiting_for,
        passes=battle.passes,
        deck_size=battle.deck_size(),
        side_order=tuple(battle.sides),
        sides={
            key: SideView(side.hand_size, side.kept, side.hand if key in own else UNSET)
            for key, side in battle.sides.items()
        },
        units={key: _unit(unit) for key, unit in battle.units.items()},
        constants=_constants(battle.constants),
        cast=battle.cast,
        contest=battle.contest and replace(battle.contest, bids=_bids(battle.contest, own)),
        acted=battle.acted,
        dazed=battle.dazed,
        attacked=battle.attacked,
        withstood=_constants(battle.withstood),
        deploying=battle.deploying,
    )


def _unit(unit: Unit) -> UnitView:
    return UnitView(
        unit.name,
        unit.side,
        unit.x_mm / 10,
        unit.y_mm / 10,
        unit.powers,
        unit.shielded,
        unit.force_weapon,
        unit.combat,
        unit.alive,
        unit.psyked_out,
        unit.stored,
    )


def _constants(constants: tuple[Constant, ...]) -> tuple[ConstantView, ...]:
    return tuple([ConstantView(each.psyker, each.power, each.target) for each in constants])


def _bids(contest: Contest, own: list[str]) -> dict[str, Force]:
    if contest.card == "psychic_duel":
        return contest.bids
    return {side: bid for side, bid in contest.bids.items() if side in own}


def battle_as_known(battle: Battle | None, viewer: Member, *_: object) -> Battle | None:
    """A hand that the viewer cannot see holds only its kept cards, and a sealed bid is 0."""
    if battle is None or viewer.role == "gm":
        return battle
    own = sides_of(battle, viewer)
    for side in battle.sides.keys() - own:
        battle = battle.with_side(side, hand=battle.sides[side].kept)
    if contest := battle.contest:
        bids = {**dict.fromkeys(contest.bids, 0), **_bids(contest, own)}
        battle = replace(battle, contest=replace(contest, bids=bids))
    return battle


def battle_lens(battle: Battle | None, *_: object) -> Lens:
    return lambda viewer: battle and (viewer.role == "gm", *sides_of(battle, viewer))
