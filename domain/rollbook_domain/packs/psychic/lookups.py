"""What a command names. No override can supply a thing that is not there, or a card."""

from rollbook_domain.pack import Game, Member, Play, Refusal, counted, side_name
from rollbook_domain.packs.psychic.aggregates import ARMIES, BATTLE, POWERS
from rollbook_domain.packs.psychic.cards import Card, Force, card_name, cost
from rollbook_domain.packs.psychic.state import Army, Battle, LineUp, Power, Unit


def list_powers(game: Game, _: Member) -> dict[str, str]:
    return {each.id: each.name for each in game.read(POWERS).values()}


def list_armies(game: Game, _: Member) -> dict[str, str]:
    return {each.id: each.name for each in game.read(ARMIES).values()}


def list_units(game: Game, _: Member) -> dict[str, str]:
    battle = game.read(BATTLE)
    return {each.id: each.name for each in battle.units.values()} if battle else {}


def list_sides(game: Game, _: Member) -> dict[str, str]:
    battle = game.read(BATTLE)
    return {side: side for side in battle.sides} if battle else {}


def battle_of(play: Play) -> Battle:
    if (battle := play.read(BATTLE)) is None:
        raise Refusal("no_battle", "There is no battle. The GM starts one with SetUpBattle.")
    return battle


def power_named(play: Play, power: str) -> Power:
    if power not in play.read(POWERS):
        raise play.unknown("power", power, "The GM can define it.")
    return play.read(POWERS)[power]


def army_named(play: Play, army: str) -> Army:
    if army not in play.read(ARMIES):
        raise play.unknown("army", army, "SaveArmy keeps one.")
    return play.read(ARMIES)[army]


def unit_named(play: Play, unit: str) -> Unit:
    units = battle_of(play).units
    if unit not in units:
        raise play.unknown("unit", unit)
    return units[unit]


def living(unit: Unit) -> Unit:
    if not unit.alive:
        raise Refusal("unit_removed", f"{unit.name} has been removed from the battle.")
    return unit


def check_side(battle: Battle | LineUp, side: str) -> None:
    if side not in battle.sides:
        sides = " and ".join(battle.sides)
        raise Refusal("no_such_side", f"There is no side {side!r}: this battle has {sides}.")


def act_for(play: Play, side: str) -> Battle:
    battle = battle_of(play)
    check_side(battle, side)
    play.act_for_side(side)
    return battle


def act_with(play: Play, unit_id: str) -> tuple[Battle, Unit]:
    unit = unit_named(play, unit_id)
    return act_for(play, unit.side), living(unit)


def held(battle: Battle, side: str, card: Card, count: int = 1) -> tuple[Card, ...]:
    """Call it only once the member is known to play this side: its refusal tells of the hand."""
    has = battle.sides[side].hand.count(card)
    if has < count:
        cards = counted(has, f"{card_name(card)} card", "no")
        raise Refusal(
            "not_in_hand", f"Side {side_name(side)} holds {cards}, and that takes {count}."
        )
    return (card,) * count


def held_force(battle: Battle, side: str, force: Force) -> tuple[Card, ...]:
    return held(battle, side, *cost(force))
