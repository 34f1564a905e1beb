"""Why a move is against the rules, or None. Commands and the list of legal moves both ask here,
and a GM's override lifts every one."""

from typing import NamedTuple

from rollbook_domain.pack import Play, counted, side_name
from rollbook_domain.packs.psychic.cards import Force, cost
from rollbook_domain.packs.psychic.distances import distance_mm, told_cm
from rollbook_domain.packs.psychic.state import Battle, Cast, Constant, Power, Unit

REACTION_MM = 150


class Objection(NamedTuple):
    code: str
    message: str


def forbid(play: Play, objection: Objection | None) -> None:
    if objection:
        play.require(False, *objection)


def no_psyker(unit: Unit) -> Objection | None:
    if unit.powers:
        return None
    return Objection("not_a_psyker", f"{unit.name} has no powers, so is no psyker.")


def cannot_act(battle: Battle, psyker: Unit) -> Objection | None:
    """W4, W13."""
    if psyker.id in battle.acted:
        return Objection("already_acted", f"{psyker.name} has already acted this turn.")
    if psyker.id in battle.dazed:
        return Objection(
            "psyked_out", f"{psyker.name} is psyked out, and can only react this turn."
        )
    return no_psyker(psyker)


def cannot_cast(battle: Battle, psyker: Unit, power: Power) -> Objection | None:
    """W10."""
    if power.id not in psyker.powers:
        return Objection("power_not_known", f"{psyker.name} does not have {power.name}.")
    if any(each.psyker == psyker.id and each.power == power.id for each in battle.constants):
        return Objection("already_in_play", f"{psyker.name}’s {power.name} is already in play.")
    return None


def in_range(psyker: Unit, power: Power, target: Unit) -> bool:
    """W5."""
    return distance_mm(psyker, target) <= power.range_mm


def out_of_range(psyker: Unit, power: Power, target: Unit) -> Objection | None:
    if in_range(psyker, power, target):
        return None
    return Objection(
        "out_of_range",
        f"{target.name} is {told_cm(distance_mm(psyker, target))} cm away, "
        f"and {power.name} reaches {told_cm(power.range_mm)} cm.",
    )


def cannot_nullify(cast: Cast) -> Objection | None:
    """W11."""
    if cast.force != "ultimate":
        return None
    return Objection("ultimate_force", "A cast with Ultimate Force cannot be nullified this turn.")


def cannot_dispel(battle: Battle, side: str, constant: Constant) -> Objection | None:
    """W4, W8."""
    if constant.side == side:
        return Objection(
            "own_power", f"That power serves side {side_name(side)}. Name one of the enemy’s."
        )
    if constant in battle.withstood:
        return Objection("already_tried", "That power has already faced a Nullify this turn.")
    return None


def cannot_react(battle: Battle, psyker: Unit, cast: Cast) -> Objection | None:
    """W14."""
    nearer = min([distance_mm(psyker, battle.units[end]) for end in (cast.psyker, cast.target)])
    if psyker.powers and nearer > REACTION_MM:
        return Objection(
            "too_far",
            f"{psyker.name} is {told_cm(nearer)} cm from the cast, and must be within "
            f"{told_cm(REACTION_MM)} cm of its caster or its target.",
        )
    return no_psyker(psyker)


def cannot_reflect(battle: Battle, cast: Cast) -> Objection | None:
    """W16."""
    if battle.units[cast.target].side != cast.side:
        return None
    return Objection("not_hostile", "A power cast on its caster’s own side cannot be reflected.")


def cannot_store(battle: Battle, psyker: Unit, force: Force) -> Objection | None:
    """W19."""
    cap = battle.settings.store_cap
    if not psyker.force_weapon:
        return Objection("no_force_weapon", f"{psyker.name} has no force weapon.")
    if "ultimate_force" in psyker.stored or (psyker.stored and force == "ultimate"):
        return Objection("ultimate_force", "Ultimate Force shares a weapon with no other card.")
    if cap is not None and len(psyker.stored) + cost(force)[1] > cap:
        return Objection(
            "weapon_full",
            f"A weapon stores {counted(cap, 'card', 'no')} at most in this battle, "
            f"and {psyker.name}’s has {len(psyker.stored)}.",
        )
    return no_psyker(psyker)


def cannot_attack(battle: Battle, unit: Unit) -> Objection | None:
    """W20."""
    if unit.id not in battle.attacked:
        return None
    return Objection("already_attacked", f"{unit.name} has already attacked this turn.")
