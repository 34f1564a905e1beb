"""What people type around dice in a chat: `/r 6#1d20+5 adv stealth`."""

import re

from lark import Token
from msgspec.structs import replace

from rollbook_domain.kernel.dice.expression import Dice, Keep, Step
from rollbook_domain.kernel.dice.mistakes import Mistake, at

MOST_REPEATS = 100

_FLAGS = re.IGNORECASE | re.ASCII
_COMMAND = re.compile(r"\s*[/!]r(?:oll)?(?=d[0-9%f]|[^a-z]|$)", _FLAGS)
# `6#4d6`, and not `6 # a comment`.
_REPEATS = re.compile(r"\s*([0-9]+)(\s*)#(?=[-+(\s0-9x*/]*d[0-9%f]|\S*[^a-z\s]d[0-9%])", _FLAGS)
EDGE = re.compile(r"(?:with\s+)?(adv|dis(?:adv)?)(?:antage)?\b\.?", _FLAGS)
_SUM_LIKE = re.compile(
    r"""
      (?<![a-z])[0-9]*d(?:[0-9%]|f\b)                   # more dice
    | \+ | \s[-−–*×x/÷]\s | [-−–*×/÷<>=≤≥]\s*[0-9(]     # a sign
    | \bx\s*[0-9]
    | \b(?:plus|minus|times|keep|drop|reroll|min|max)\s*(?:[0-9]|high|low|one\b|two\b)
    | ^(?:plus|minus|times|divided|per|halved?|doubled|explod\w+|k|r|e)\b
    | ^(?:k|r|e|t|f|cs|cf|mi|ma)[0-9]                   # another roller's suffix
    | \b(?:adv|dis|(?:dis)?adv(?:antage)?)\b
    """,
    _FLAGS | re.VERBOSE,
)


def opening(text: str, *, repeating: bool) -> tuple[int, int]:
    """How many times the dice are rolled, and where they start."""
    start = command.end() if (command := _COMMAND.match(text)) else 0
    repeats = _REPEATS.match(text, start)
    # Where one number is wanted, `7 # 2d6 on average` is a 7.
    if repeats is None or (repeats[2] and not repeating):
        return 1, start
    if not repeating:
        raise Mistake(repeats.start(1), "Only RollDice repeats a roll. Here, give the dice alone.")
    count = repeats[1].lstrip("0")
    if not count or len(count) > 3 or int(count) > MOST_REPEATS:
        raise Mistake(repeats.start(1), f"Repeat a roll from 1 to {MOST_REPEATS} times.")
    return int(count), repeats.end()


def trailing_words(text: str, start: int) -> str:
    """They are a comment, unless they could be meant to change the total."""
    if found := _SUM_LIKE.search(text[start:]):
        raise Mistake(
            start + found.start(),
            "That could be part of the sum, so it is not taken for a comment. Finish the sum "
            "before any words, or put them in a [label] or after a #.",
        )
    return text[start:].strip()


def with_edge(steps: list[Step], edge: Token) -> list[Step]:
    """Advantage or disadvantage: the one d20 is rolled twice, and the better or worse is kept."""
    twenties = [step for step in steps if isinstance(step, Dice) and step.sides == 20]
    if twenties != [Dice(1, 20)]:
        raise at(edge, "adv and dis go with one plain d20. For other dice write kh or kl.")
    keep = Keep("keep", "lowest" if edge.lower().startswith("dis") else "highest", 1)
    return [replace(twenties[0], count=2, keep=keep) if s in twenties else s for s in steps]
