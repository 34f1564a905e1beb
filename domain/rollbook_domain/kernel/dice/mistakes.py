"""What to tell someone whose dice cannot be read: where it went wrong, and what to type."""

import re

from lark import Token

from rollbook_domain.kernel.model.errors import Malformed
from rollbook_domain.kernel.model.limits import Limits, named

_EXAMPLE = "Write dice like d20, 2d6+3 or 4d6kh3."
_COUNTING = "To count successes, put >= or <= straight after dice, as in 8d10>=8."
_BARE = (
    "Rollers disagree on whether a bare > or < includes the number. "
    "To count successes write >= or <=, as in 8d10>=8."
)
# By the token before, and the one that may not follow it.
_PAIRS = {
    ("BANG", "COMPARE"): f"Dice explode on their top face alone. {_BARE}",
    ("REROLL", "REACH"): "Rerolls take a face or a strict < or >, as in ro<3.",
}
# Tried in order against the text from the first character that is no part of the notation.
_STRAY_HINTS = {
    r"f(?![a-z])": "Fate dice are written 4dF. Failures are not taken from a count of successes.",
    r"r(?![a-z])": "Write ro to reroll once or rr to reroll until clear, as in 2d6ro1.",
    r"k(?![a-z])": "Write kh to keep the highest or kl to keep the lowest, as in 4d6kh3.",
    r"=|cs(?![a-z])": f"{_COUNTING} Rerolls take a face or a strict < or >.",
    r"[\[\]]": "A label is one pair of square brackets after a term, as in 2d6[fire].",
    r"[.,][0-9]": "Use whole numbers with no separators. For a half, write / 2.",
    r",": "Roll one expression at a time, or join the parts with +.",
    r"[{}]": "Group with round brackets, as in (1d6+2) x 10.",
    r"[–—÷]": "The signs are +, -, x and /.",
}
_WORDS = "Words go in a [label], or at the end after a space, as in 2d6[fire] sword."
_AFTER_DICE = "This goes straight after dice, as in 4d6kh3, 3d6! or 2d6ro1."
WANTED_AFTER = {
    "D": "Give the number of sides after the d, as in d20, d% or dF.",
    "REROLL": "Say which faces to reroll, as in 2d6ro1 or 2d6rr<3.",
    "COMPARE": "Give a face after < or >, as in 2d6ro<3.",
    "REACH": "Give the face that makes a success, as in 8d10>=8.",
    **dict.fromkeys(
        ("PLUS", "MINUS", "TIMES", "DIVIDE", "_OPEN"), "A number or dice must come here."
    ),
}
_MISPLACED = {
    "D": "Put +, -, x or / between terms. To drop dice write dl or dh, as in 4d6dl1.",
    "COMPARE": _BARE,
    "REACH": f"{_COUNTING} A total cannot be tested.",
    "PERCENT": "% goes only after d, as in d%.",
    "_CLOSE": "This bracket was never opened.",
    **dict.fromkeys(("KEEP", "BANG", "REROLL"), _AFTER_DICE),
}


class Mistake(Exception):
    """A mistake at an offset, found by code that does not have the whole text."""

    def __init__(self, offset: int, hint: str) -> None:
        super().__init__(hint)
        self.offset = offset
        self.hint = hint

    def within(self, text: str) -> Malformed:
        rest = text[self.offset :].strip()
        place = f"character {self.offset + 1} ({shorten(rest, 12)!r})" if rest else "the end"
        return Malformed("bad_dice", f"Cannot roll {shorten(text)!r}, at {place}. {self.hint}")


def at(token: Token | None, hint: str) -> Mistake:
    return Mistake(0 if token is None else token.start_pos or 0, hint)


def stray_text(text: str, offset: int, previous: Token | None) -> Mistake:
    for pattern, hint in _STRAY_HINTS.items():
        if re.match(pattern, text[offset:], re.IGNORECASE | re.ASCII):
            return Mistake(offset, hint)
    if text[offset].isdigit():
        return Mistake(offset, "Use the digits 0 to 9.")
    if previous is None:
        return Mistake(offset, f"{_EXAMPLE} {_WORDS}")
    return Mistake(offset, WANTED_AFTER.get(previous.type, _WORDS))


def out_of_place(token: Token, previous: Token | None, depth: int, text: str) -> Mistake:
    if previous is None:
        hint = _EXAMPLE
    elif (previous.type, token.type) in _PAIRS:
        hint = _PAIRS[previous.type, token.type]
    elif previous.type in WANTED_AFTER:
        hint = WANTED_AFTER[previous.type]
    elif token.type in ("$END", "COMMENT") and depth > 0:
        hint = "A bracket is still open. Close it with )."
    else:
        hint = _MISPLACED.get(token.type, "Put +, -, x or / between terms.")
    return Mistake(len(text), hint) if token.type == "$END" else at(token, hint)


def too_much(what: str, limit: str, limits: Limits) -> Malformed:
    bound = named(limit, getattr(limits, limit))
    return Malformed("dice_limit", f"The dice expression {what}; {bound}.")


def shorten(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[:length] + "…"
