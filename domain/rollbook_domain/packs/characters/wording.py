"""Phrases that the lines of several events share."""

from rollbook_domain.pack import Modifier, counted, listed
from rollbook_domain.packs.characters.state import DAY, HOUR, MINUTE, Status

STATUS_WORDS: dict[Status, str] = {
    "ok": "conscious",
    "unconscious": "unconscious",
    "coma": "in a coma",
    "dead": "dead",
}
_ADJECTIVES = {
    *("afraid", "airborne", "asleep", "blind", "bleeding", "bound", "burning", "deaf", "drunk"),
    *("dying", "flying", "frozen", "helpless", "hidden", "hungry", "immobile", "insane"),
    *("invisible", "mute", "off guard", "on fire", "prone", "shaken", "sick", "sleeping"),
    *("sleepy", "slow", "stuck", "unconscious", "weak", "wet"),
}
_UNITS = ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second"))


def status_words(status: Status, is_object: bool) -> str:
    if is_object:
        return "destroyed" if status == "dead" else "standing"
    return STATUS_WORDS[status]


def affected(condition: str) -> str:
    """Follows "is". A condition may be an adjective ("prone") or any name ("armor of ithan")."""
    word = condition.casefold()
    adjective = word in _ADJECTIVES or (
        word.isalpha() and word.endswith("ed") and word[-3:] != "eed"
    )
    return condition if adjective else f"affected by {condition}"


def duration(seconds: int) -> str:
    parts = []
    for size, unit in _UNITS:
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(counted(count, unit))
    return listed(parts) or "0 seconds"


def signed(modifier: Modifier) -> str:
    return f"{'−' if modifier.value < 0 else '+'} {abs(modifier.value)} {modifier.source}"


def because(sentence: str, reason: str | None) -> str:
    return f"{sentence} ({reason})." if reason else f"{sentence}."
