"""All that may differ between twins. `docs/reference/secrecy.md` gives the same list in words."""

import json
import re

# An event that may differ is listed with the fields that may, or else with this.
ANY = None

# 1. Hashes, salts, seeds, signatures, times, and the ids that the server makes up.
_BY_CHANCE = re.compile(r"[0-9a-f]{24,}|\d{4}-\d\d-\d\d[T ][\d:.]+Z?")

# 2. How many entries and rolls are sealed. Once that differs, so do the positions and the roll
# numbers, the ids of questions, which are made from positions, and the entries around a command.
_POSITIONS = {"seq", "at", "to", "out", "back", "after", "before", "opened_at", "ruled_at", "deal"}
_POSITIONS |= {
    "roll",
    "replaces",
    "reused",
    "retold_as",
    "bookmarks",
    "first",
    "number",
    "shared_log",
}
_NUMBERED = re.compile(r"\b(lines?|rolls?) \d+( to \d+)?\b", re.IGNORECASE)
FRAMING = {"CommandGiven", "DiceUsed", "Intervened"}
FRAMING |= {"CommandRetold", "CommandsKept", "CommandDropped", "StillShown"}

# A roll at several targets is sealed if it shows what it needed against a hidden one.
SHARED_ROLLS = {"DiceRolled": ANY}

# 3. What a secret decides in the open.
OUTCOMES = {
    "Attacked": {"outcome", "pending", "helpless"},
    "Defended": {"outcome"},
    "Checked": {"outcome"},
    "CharacterSeen": {"status"},
    "SpellCast": {"outcome"},
    "Damaged": {"amount", "hp", "sdc", "status", "coma_since"},
    "OrderSet": {"encounter", "names"},
    "TurnBegan": ANY,
}

# 4. What the GM or the rules show on purpose.
OPENED_ROLLS = {"SecretsOpened": ANY, "RollsRevealed": ANY}
SHOWN_SHEETS = {"SheetShown": {"sheet"}}
SHOWN_CHARACTERS = {"SheetShown": ANY, "CharacterRevealed": ANY}
SHOWN_SPELLS = {"SpellRevealed": ANY}
SHOWN_CARDS = {"BattleTurnEnded": {"kept"}, "DealOpened": ANY, "BidShown": ANY}

# 5. That an id is taken, to a player who makes a character with it.
TAKEN = "character_exists"


def without_chance(text):
    """Lengths are kept, since they may not differ."""
    return _BY_CHANCE.sub(lambda found: "#" * len(found[0]), text)


def without_positions(value):
    if isinstance(value, str):
        return _NUMBERED.sub(r"\1 #", value)
    if isinstance(value, list | tuple):
        return [without_positions(each) for each in value]
    if not isinstance(value, dict):
        return value
    texts = [key for key in ("body", "sent") if isinstance(value.get(key), str)]
    value = value | {key: json.loads(value[key]) for key in texts}
    left_out = _POSITIONS | {"id"} if "commands" in value and "yours" in value else _POSITIONS
    return {key: without_positions(it) for key, it in value.items() if key not in left_out}


def may_differ(allowed, first, second):
    """Of what a member reads of two commits, from the first entry at which they part."""
    a, b = [each[0] if each else {"type": None} for each in (first, second)]
    if any(allowed.get(entry["type"], ()) is ANY for entry in (a, b)):
        return True
    if a["type"] == b["type"]:
        fields = {key for key, it in a["data"].items() if it != b["data"].get(key)}
        return bool(fields) and fields <= allowed.get(a["type"], set())
    # One has reached its outcome, while the other rolls on towards a different one.
    reached = not {a["type"], b["type"]}.isdisjoint(allowed)
    return reached and _outcomes(allowed, first) != _outcomes(allowed, second)


def _outcomes(allowed, entries):
    found = [[it["data"][key] for key in allowed.get(it["type"]) or ()] for it in entries]
    # That a veiled character still stands is said whether or not anything has happened to it.
    return [each for each in found if each not in ([], ["ok"])]


def first_difference(first, second, path=""):
    """Where two values part, in words, or None. The order of keys counts, as a reader sees it."""
    if isinstance(first, dict) and isinstance(second, dict):
        if list(first) != list(second):
            return f"{path}: the keys {list(first)} against {list(second)}"
        parts = [(first[key], second[key], f"{path}/{key}") for key in first]
    elif isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        parts = [(a, second[at], f"{path}/{at}") for at, a in enumerate(first)]
    elif first == second:
        return None
    else:
        a, b = str(first), str(second)
        at = next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), 0)
        start = max(at - 150, 0)
        return f"{path}:\n  {a[start : at + 250]}\nagainst\n  {b[start : at + 250]}"
    return next(filter(None, (first_difference(*part) for part in parts)), None)
