"""Applying an effect. A spell, an item and a hit all take the same three steps: `read_effect`
before any roll, `roll_saves`, and `apply_effect`."""

from collections.abc import Callable, Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.pack import EVERYONE, Audience, Need, Play, Refusal, check_repeats, narrowed
from rollbook_domain.packs.characters.aggregates import CLOCK, SHEETS
from rollbook_domain.packs.characters.amounts import Quantity, read_amount, roll_amount
from rollbook_domain.packs.characters.conditions import (
    ConditionCleared,
    ConditionEffectSet,
    ConditionModifiersSet,
    condition_named,
    outlasting,
    set_condition,
)
from rollbook_domain.packs.characters.effect import Effect, Save
from rollbook_domain.packs.characters.health import heal, hurt
from rollbook_domain.packs.characters.keeping import require_room
from rollbook_domain.packs.characters.state import MINUTE, Character, ConditionEffect
from rollbook_domain.packs.characters.targets import nameable

# Each amount, in the order of rolling, with the kind of its roll and its name there.
_AMOUNTS = {
    "damage": ("damage", "the damage"),
    "heal": ("healing", "the healing"),
    "minutes": ("duration", "the minutes"),
    "seconds": ("duration", "the seconds"),
    "sdc": ("extra_sdc", "the extra S.D.C."),
    "damage_each_round": ("damage_each_round", "each round’s damage"),
    "heal_each_round": ("healing_each_round", "each round’s healing"),
}


def _no_saves(play: Play, victim: Character, save: Save, source: str, within: Audience) -> bool:
    raise Refusal("no_saves", f"{source} allows a save, and no pack at this table rolls saves.")


# Saves are another pack's. It rolls the victim's against a source of that name, for no more than
# that audience, and says whether it succeeded.
SAVE: Need[Callable[[Play, Character, Save, str, Audience], bool]] = Need(_no_saves)


class ReadyEffect(Struct, frozen=True):
    """An effect that can no longer be refused. Its rolls name the `source`, and are heard only
    `within` that audience."""

    effect: Effect
    amounts: dict[str, Quantity]
    user: Character
    source: str
    within: Audience


def _read(play: Play, effect: Effect, user: Character | None) -> dict[str, Quantity]:
    given = {part: getattr(effect, part) for part in _AMOUNTS}
    return {part: read_amount(play, it) for part, it in given.items() if it is not None}


def check_effect(play: Play, effect: Effect | None) -> None:
    """For a command that stores an effect: refuses dice that could never be rolled."""
    if effect:
        _read(play, effect, None)


def read_effect(
    play: Play,
    effect: Effect,
    user: Character,
    source: str,
    targets: Sequence[Character],
    within: Audience = EVERYONE,
) -> ReadyEffect:
    """Makes every refusal that the effect could lead to, so it comes before the first roll."""
    check_repeats(effect, len(targets), "targets of that effect")
    if effect.saving and play.supplied(SAVE) is SAVE.otherwise:
        _no_saves(play, user, effect.saving, source, within)
    if effect.condition and not play.is_gm:
        for each in targets:
            name = condition_named(each, effect.condition)
            require_room(play, each, name, each.conditions, "conditions")
    amounts = _read(play, effect, user)
    return ReadyEffect(effect, amounts, user, source, narrowed(user.known_to, within))


def roll_saves(play: Play, ready: ReadyEffect, victims: Sequence[Character]) -> set[str]:
    """Who resists. Objects and the dead make no save; the helpless and the unconscious do."""
    if (save := ready.effect.saving) is None:
        return set()
    living = [each for each in victims if not each.object and each.status != "dead"]
    saves = play.supplied(SAVE)
    return {each.id for each in living if saves(play, each, save, ready.source, ready.within)}


def apply_effect(
    play: Play, ready: ReadyEffect, targets: Sequence[Character], resisted: Collection[str] = ()
) -> None:
    """Each amount is rolled once for all the targets, and only if it reaches one."""
    effect = ready.effect
    halves = effect.save is not None and effect.save.halves
    reached = [each for each in targets if each.id not in resisted]
    wounded = targets if halves else reached
    rolled = {
        part: _rolled(play, ready, part, those)
        for part in ready.amounts
        if (those := wounded if part == "damage" else reached)
    }
    for target in wounded:
        if target.id in resisted:
            hurt(play, target.id, rolled["damage"] // 2, direct=effect.direct)
        else:
            _take_hold(play, effect, rolled, target.id)


def _rolled(play: Play, ready: ReadyEffect, part: str, targets: Sequence[Character]) -> int:
    (kind, what), user = _AMOUNTS[part], ready.user
    audience = narrowed(ready.within, nameable(targets)[1])
    purpose = f"for {what} of {ready.source}"
    return roll_amount(play, ready.amounts[part], kind, user.name, purpose, audience, user.id)


def _take_hold(play: Play, effect: Effect, rolled: dict[str, int], target: str) -> None:
    if "damage" in rolled:
        hurt(play, target, rolled["damage"], direct=effect.direct)
    if "heal" in rolled:
        heal(play, target, rolled["heal"])
    for cured in effect.cures:
        sheet = play.read(SHEETS)[target]
        if (name := condition_named(sheet, cured)) in sheet.conditions:
            play.record(ConditionCleared(sheet.id, sheet.name, name), sheet.known_to)
    if effect.condition:
        sheet = play.read(SHEETS)[target]
        _give_condition(play, effect, rolled, sheet, condition_named(sheet, effect.condition))


def _give_condition(
    play: Play, effect: Effect, rolled: dict[str, int], sheet: Character, name: str
) -> None:
    """A condition never stacks with itself. One that is already there is renewed: it keeps the
    later end and the greater of each amount, and takes any new modifiers in place of its own."""
    until = None
    for unit, size in (("minutes", MINUTE), ("seconds", 1)):
        if unit in rolled:
            until = play.read(CLOCK) + max(rolled[unit], 1) * size
    set_condition(
        play, sheet, name, outlasting(sheet, name, until), helpless=effect.helpless or None
    )
    if effect.modifiers:
        modifiers = ConditionModifiersSet(sheet.id, sheet.name, name, effect.modifiers)
        play.record(modifiers, sheet.sheet_known_to)
    if rolled.keys() & {"sdc", "damage_each_round", "heal_each_round"}:
        old = sheet.condition_effects.get(name, ConditionEffect())
        sdc, healing = rolled.get("sdc", 0), rolled.get("heal_each_round", 0)
        new = replace(old, sdc=max(old.sdc, sdc), healing=max(old.healing, healing))
        if (damage := rolled.get("damage_each_round", 0)) and damage >= old.damage:
            new = replace(new, damage=damage, direct=effect.direct)
        play.record(ConditionEffectSet(sheet.id, sheet.name, name, new), sheet.sheet_known_to)
