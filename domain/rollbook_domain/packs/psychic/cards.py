"""The warp cards, and what an amount of force costs and is worth (W1, W11)."""

from collections.abc import Iterable, Sequence
from typing import Literal

from rollbook_domain.pack import Count

Card = Literal[
    "force",
    "nullify",
    "psychic_duel",
    "destroy_power",
    "reflection",
    "ultimate_force",
    "daemonic_attack",
    "energy_drain",
]
# A number of force cards, or the Ultimate Force card alone.
Force = Count | Literal["ultimate"]

ULTIMATE_WORTH = 3
STANDARD_DECK: dict[Card, int] = {
    "force": 22,
    "nullify": 8,
    "psychic_duel": 1,
    "destroy_power": 1,
    "reflection": 1,
    "ultimate_force": 1,
    "daemonic_attack": 1,
    "energy_drain": 1,
}


def worth(force: Force) -> int:
    return ULTIMATE_WORTH if force == "ultimate" else force


def cost(force: Force) -> tuple[Card, int]:
    return ("ultimate_force", 1) if force == "ultimate" else ("force", force)


def affordable(hand: Sequence[str]) -> tuple[Force, ...]:
    counts = range(hand.count("force") + 1)
    return (*counts, "ultimate") if "ultimate_force" in hand else tuple(counts)


def without(hand: Sequence[str], cards: Iterable[str]) -> tuple[str, ...]:
    """A card that is not there is passed over: whoever replays the log may not know the hand."""
    left = list(hand)
    for card in cards:
        if card in left:
            left.remove(card)
    return tuple(left)


def card_name(card: str) -> str:
    return card.replace("_", " ").title()


def told_force(force: Force) -> str:
    return "Ultimate Force" if force == "ultimate" else f"{force or 'no'} force"
