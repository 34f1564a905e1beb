"""Phrases that the lines of several events share."""

from collections.abc import Iterable

from rollbook_domain.pack import Modifier, counted, listed
from rollbook_domain.packs.characters.effect import ConditionModifier, Effect, Save
from rollbook_domain.packs.characters.state import DAY, HOUR, MINUTE, Status

STATUS_WORDS: dict[Status, str] = {
    "ok": "conscious",
    "unconscious": "unconscious",
    "coma": "in a coma",
    "dead": "dead",
    "dying": "dying",
    "taken_out": "taken out",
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


def modifiers_in_words(modifiers: Iterable[ConditionModifier]) -> str:
    told = [f"{it.value:+} on {', '.join(it.applies_to).replace('_', ' ')}" for it in modifiers]
    return "; ".join(told)


def effect_facts(effect: Effect) -> list[str]:
    """Each follows the name of the spell, item or attack."""
    how = " direct" if effect.direct else ""
    condition = affected(effect.condition or "") + " and helpless" * effect.helpless
    facts = {
        f"does {effect.damage}{how} damage": effect.damage,
        "heals its user by as much": effect.drains,
        f"heals {effect.heal}": effect.heal,
        f"restores power points by {effect.power_points}": effect.power_points,
        f"cures {listed(effect.cures)}": effect.cures,
        f"leaves its target {condition}{_lasting(effect)}": effect.condition,
        f"gives {modifiers_in_words(effect.modifiers)}": effect.modifiers,
        f"gives {effect.sdc} extra S.D.C.": effect.sdc,
        f"does {effect.damage_each_round}{how} damage each round": effect.damage_each_round,
        f"heals {effect.heal_each_round} each round": effect.heal_each_round,
    }
    saves = [_save_fact(save)] if (save := effect.saving) else []
    return [fact for fact, present in facts.items() if present] + saves


def _lasting(effect: Effect) -> str:
    for time, unit, size in ((effect.minutes, "minutes", MINUTE), (effect.seconds, "seconds", 1)):
        if time:
            return f" for {duration(time * size) if isinstance(time, int) else f'{time} {unit}'}"
    return ""


def _save_fact(save: Save) -> str:
    against = "" if save.target is None else f" against {save.target}"
    modifier = f" at {save.modifier:+}" if save.modifier else ""
    return f"allows a {save.check} save{against}{modifier}{' for half damage' * save.halves}"


def because(sentence: str, reason: str | None) -> str:
    return f"{sentence} ({reason})." if reason else f"{sentence}."
