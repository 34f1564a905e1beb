"""Which of some things a person meant, who wrote its name for its id or misspelt it."""

import difflib
import re
from collections.abc import Mapping
from itertools import islice

_WORD = re.compile(r"[^\W_]+")
# Comparing spellings is slow, and a battle may have thousands of units.
_MOST_COMPARED, _LONGEST_COMPARED = 400, 40
_MOST_SUGGESTED = 3


def folded(text: str) -> str:
    """The same for "Space Marines" and "space-marines"."""
    return " ".join(_WORD.findall(text.casefold())) or text


def meant(given: str, names: Mapping[str, str]) -> list[str]:
    """The likeliest ids. `names` gives the name of each."""
    wanted = folded(given)
    spellings = [(folded(each), key) for key, name in names.items() for each in (key, name)]
    found = [key for text, key in spellings if text == wanted]
    found = found or [key for text, key in spellings if f" {wanted} " in f" {text} "]
    if not found:
        alike = (each for each in spellings if set(each[0][:2]) & set(wanted[:2]))
        near = {text[:_LONGEST_COMPARED]: key for text, key in islice(alike, _MOST_COMPARED)}
        close = difflib.get_close_matches(wanted[:_LONGEST_COMPARED], near, 1, 0.7)
        found = [near[text] for text in close]
    return list(dict.fromkeys(found))[:_MOST_SUGGESTED]


def did_you_mean(given: str, names: Mapping[str, str]) -> str:
    """A sentence to follow another, or nothing."""
    told = [
        repr(key) if folded(key) == folded(names[key]) else f"{key!r} ({names[key]})"
        for key in meant(given, names)
    ]
    return f" Did you mean {' or '.join(told)}?" if told else ""
