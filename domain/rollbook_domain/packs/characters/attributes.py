"""The twelve attributes, their bonuses, and the figures that follow from them (C1, C2)."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, get_args

from msgspec.structs import replace

from rollbook_domain.pack import Count, Stored, Value

Statistic = Literal["iq", "me", "ma", "ps", "pp", "pe", "pb", "spd", "per", "luck"]
AttributeKey = Literal[Statistic, "power", "stress"]
STATISTICS: tuple[Statistic, ...] = get_args(Statistic)

LABELS: dict[AttributeKey, str] = {
    "iq": "I.Q.",
    "me": "M.E.",
    "ma": "M.A.",
    "ps": "P.S.",
    "pp": "P.P.",
    "pe": "P.E.",
    "pb": "P.B.",
    "spd": "Spd.",
    "per": "Perception",
    "luck": "Luck",
    "power": "Power",
    "stress": "Stress",
}

# Each row runs from a score of 16 to one of 30.
_SKILLS = (0, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)
_SAVES = (1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8)
_TRUST = (0, 45, 50, 55, 60, 65, 70, 75, 80, 84, 88, 92, 94, 96, 97)
_DAMAGE = (0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
_COMBAT = _POISON = (0, *_SAVES[1:])
_COMA = (0, 5, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30)
_CHARM = (0, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80, 83, 86, 90, 92)

# From this P.S. up: pounds carried and pounds lifted for each point.
_LOADS = ((24, 50, 100), (20, 30, 60), (15, 20, 40), (0, 10, 30))


class Attributes(Stored, frozen=True):
    iq: Count = 10
    me: Count = 10
    ma: Count = 10
    ps: Count = 10
    pp: Count = 10
    pe: Count = 10
    pb: Count = 10
    spd: Count = 10
    per: Count = 10
    luck: Count = 10
    power: Count = 10
    stress: Count = 10


def with_scores(attributes: Attributes, scores: Mapping[AttributeKey, int]) -> Attributes:
    return replace(attributes, **{str(key): score for key, score in scores.items()})


class Bonuses(Value, frozen=True):
    skills: int
    fear_and_psi: int
    intimidate: int
    melee_damage: int
    combat: int
    coma: int
    poison: int
    charm: int


class Derived(Value, frozen=True):
    iq: int
    carry_lb: int
    lift_lb: int
    carry_minutes: int
    carry_minutes_running: int
    lift_melee_rounds: int
    run_yards_per_minute: int
    run_minutes: int
    bonuses: Bonuses


def _bonus(row: tuple[int, ...], score: int, *, grows: bool = False) -> int:
    if score > 30:
        return row[-1] + (score - 30 if grows else 0)
    return row[score - 16] if score >= 16 else 0


@lru_cache(maxsize=4096)
def derived(scores: Attributes) -> Derived:
    carry, lift = next((carry, lift) for least, carry, lift in _LOADS if scores.ps >= least)
    return Derived(
        iq=scores.iq * 10,
        carry_lb=scores.ps * carry,
        lift_lb=scores.ps * lift,
        carry_minutes=scores.pe * 4,
        carry_minutes_running=scores.pe * 2,
        lift_melee_rounds=scores.pe,
        run_yards_per_minute=scores.spd * 20,
        run_minutes=scores.pe,
        bonuses=Bonuses(
            skills=_bonus(_SKILLS, scores.iq),
            fear_and_psi=_bonus(_SAVES, scores.me),
            intimidate=_bonus(_TRUST, scores.ma),
            melee_damage=_bonus(_DAMAGE, scores.ps, grows=True),
            combat=_bonus(_COMBAT, scores.pp),
            coma=_bonus(_COMA, scores.pe, grows=True),
            poison=_bonus(_POISON, scores.pe),
            charm=_bonus(_CHARM, scores.pb),
        ),
    )
