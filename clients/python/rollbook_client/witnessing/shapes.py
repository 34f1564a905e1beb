"""The events that a witness reads, as docs/reference/proofs.md gives them.

A shape is a dict of exactly its keys, a list of one kind of item, a tuple of alternatives, a range
of integers, a pattern, a type, or the one value that will do. A key that ends in `?` may be absent.
"""

import re

MAX_INTEGER = 2**53 - 1

_INTEGER = range(-MAX_INTEGER, MAX_INTEGER + 1)
_HASH = re.compile("[0-9a-f]{64}")
_SOURCE = ("server", "entered")
_VERDICT = ("success", "failure", "critical_success", "critical_failure")
_NAMED = re.compile(".+", re.S)
_MODIFIERS = [{"source": _NAMED, "value": range(-(10**9), 10**9 + 1)}]
_POOLS = [
    {"use": [_INTEGER], keep: _INTEGER, **reading}
    for keep in ("highest?", "lowest")
    for reading in ({"at_least?": _INTEGER}, {"at_most": _INTEGER}, {"fate": True})
]
_TARGET = {
    "comparison": ("under", "at_most", "at_least", "over"),
    "base": _INTEGER,
    "modifiers": _MODIFIERS,
    "against": (str, None),
}
_NOTICE = {
    "roll": range(1, MAX_INTEGER + 1),
    "seq": _INTEGER,
    "source": _SOURCE,
    "secret": bool,
    "seeded": bool,
    "replaces": (_INTEGER, None),
}
_USE = {"number": _INTEGER, "committed_at": _INTEGER, "next": _HASH}
_WITNESS = {
    "arrival": _INTEGER,
    "member": str,
    "name": str,
    "role": ("gm", "player", "spectator"),
    "key": _HASH,
    "pledge": _HASH,
}
_DECLARATION = {
    **dict.fromkeys(("member", "command", "sent", "draw", "open", "secret"), str),
    "run": ("open", "secret"),
}
_RANGES = [[_INTEGER]]

BODY = {
    "type": str,
    "version": _INTEGER,
    "time": str,
    "member": str,
    "command": str,
    "data": object,
}
EVENTS: dict[str, object] = {
    "CommandGiven": {
        "by": str,
        "type": str,
        "sent": str,
        "game": bool,
        "app?": str,
        "app_name?": str,
    },
    "Corrected": {
        "to": _INTEGER,
        "out": _RANGES,
        "back": _RANGES,
        "by": str,
        "at": _INTEGER,
        "how": str,
    },
    "DiceUsed": {
        "rolls": [_NOTICE],
        "deals": [{"seq": _INTEGER, "source": _SOURCE}],
        "open": (_USE | {"seed": _HASH, "binding": ("command", "id")}, None),
        "secret": (_USE, None),
        "witnesses": [str],
    },
    "SeedKept": {"number": _INTEGER, "seed": _HASH, "binding?": "id"},
    "DiceRolled": {
        **dict.fromkeys(("member", "kind", "who", "purpose", "expression"), str),
        "roll": _INTEGER,
        "character": (str, None),
        "source": _SOURCE,
        "secret": bool,
        "sides": [_INTEGER],
        "faces": [_INTEGER],
        "working": [(_INTEGER, "+", "-", "*", "/", *_POOLS)],
        "modifiers": _MODIFIERS,
        "total": _INTEGER,
        "natural?": _INTEGER,
        "sorted_as?": _NAMED,
        "naturals": [{"low": _INTEGER, "high": _INTEGER, "verdict": _VERDICT}],
        "checks": [{"target": _TARGET, "verdict": _VERDICT, "ruled": (*_VERDICT, None)}],
        "reused": [{"face": _INTEGER, "roll": _INTEGER, "was": _INTEGER}],
        "replaces": (_INTEGER, None),
    },
    "CardsDrawn": {
        "deck": [str],
        "cards": [str],
        "to": [str],
        "source": _SOURCE,
        "reused": (_INTEGER, None),
    },
    "HandDealt": {"side": str, "cards": [str]},
    "WitnessArrived": {
        "witness": _WITNESS,
        "head_seq": _INTEGER,
        "head_hash": str,
        "signature": str,
    },
    "WitnessLeft": {
        "witness": _WITNESS,
        "reason": ("chose", "lost", "stopping", "revoked", "reseeded", "off"),
        "signature": (str, None),
    },
    "RollDeclared": {
        "by": str,
        "declaration": _DECLARATION,
        "witnesses": [_WITNESS],
        "voids": _INTEGER,
    },
    "RollVoided": {
        "by": str,
        "member": str,
        "reason": ("unanswered", "failed", "reseeded"),
        "answers": [(str, None)],
        "silent": [_WITNESS],
    },
}
ALWAYS_PUBLIC = frozenset(
    {
        *("SeedsCommitted", "DiceUsed", "RollsRevealed", "SecretsOpened", "DealOpened"),
        *("Undone", "Redone", "Corrected", "CommandsKept", "Overridden", "Intervened"),
        *("MemberJoined", "MemberRemoved", "SideAssigned", "TokenIssued", "TokensEnded"),
        *("SessionStarted", "SessionForked", "PacksEnabled", "DisputeOpened", "DisputeRuled"),
        *("WitnessArrived", "WitnessLeft", "RollDeclared", "RollVoided", "MemberRenamed"),
        *("AppAdded", "AppRevoked", "AppLetIn", "AppShutOut"),
    }
)


def fits(value: object, shape: object) -> bool:
    match shape:
        case dict():
            parts = {key.removesuffix("?"): part for key, part in shape.items()}
            needed = shape.keys() & parts.keys()
            if not (isinstance(value, dict) and needed <= value.keys() <= parts.keys()):
                return False
            return all(fits(value[key], parts[key]) for key in value)
        case list():
            return isinstance(value, list) and all(fits(each, shape[0]) for each in value)
        case tuple():
            return any(fits(value, each) for each in shape)
        case range():
            return type(value) is int and value in shape
        case re.Pattern():
            return isinstance(value, str) and shape.fullmatch(value) is not None
        case type():
            return isinstance(value, shape)
    return type(value) is type(shape) and value == shape
