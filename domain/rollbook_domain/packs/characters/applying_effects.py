"""Applying an effect. A spell, an item and a hit all take the same three steps: `read_effect`
before any roll, `roll_saves`, and `apply_effect`."""

from collections.abc import Callable, Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.pack import EVERYONE, Audience, Need, Play, Refusal, check_repeats, narrowed
from rollbook_domain.packs.characters.aggregates import CLOCK, SHEETS
from rollbook_domain.packs.characters.amounts import (
    Quantity,
    check_amount,
    read_amount,
    roll_amount,
    settled_amount,
)
from rollbook_domain.packs.characters.conditions import (
    LASTING,
    ON_POOLS,
    ConditionCleared,
    ConditionEffectSet,
    ConditionModifiersSet,
    condition_named,
    outlasting,
    seconds_in,
    set_condition,
)
from rollbook_domain.packs.characters.effect import Amount, Effect, Save
from rollbook_domain.packs.characters.health import heal, hurt
from rollbook_domain.packs.characters.keeping import require_room
from rollbook_domain.packs.characters.power_points import set_power_points
from rollbook_domain.packs.characters.state import Character, ConditionEffect, is_alive
from rollbook_domain.packs.characters.targets import nameable

_AMOUNTS = {
    "damage": ("damage", "the damage"),
    "heal": ("healing", "the healing"),
    "power_points": ("power_restored", "the power points"),
    **LASTING,
}


def _no_saves(play: Play, victim: Character, save: Save, source: str, within: Audience) -> bool:
    raise Refusal("no_saves", f"{source} allows a save, and no pack at this table rolls saves.")


# Another pack rolls saves. It is given the victim, the save, the name of what is being resisted
# and the widest audience that may see the roll, and says whether the save succeeded.
SAVE: Need[Callable[[Play, Character, Save, str, Audience], bool]] = Need(_no_saves)


class ReadyEffect(Struct, frozen=True):
    """An effect that has been checked, with its dice parsed, so applying it cannot be refused. Its
    rolls name the `source`, and are seen only `within` that audience. It is `declared` if a player
    wrote it."""

    effect: Effect
    amounts: dict[str, Quantity]
    user: Character
    source: str
    within: Audience
    declared: bool = False


def _amounts(effect: Effect) -> dict[str, Amount]:
    return {part: it for part in _AMOUNTS if (it := getattr(effect, part)) is not None}


def check_effect(play: Play, effect: Effect | None) -> None:
    """For a command that stores an effect: refuses dice that nobody could roll."""
    for amount in _amounts(effect).values() if effect else ():
        check_amount(play, amount)


def settled_effect(play: Play, effect: Effect, user: Character) -> Effect:
    """The effect with the user's present numbers written into its dice, to be applied later. It
    shows those numbers, so it must be kept as secret as the user's sheet."""
    amounts = _amounts(effect).items()
    return replace(effect, **{part: settled_amount(play, it, user) for part, it in amounts})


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
    amounts = {part: read_amount(play, it, user) for part, it in _amounts(effect).items()}
    return ReadyEffect(effect, amounts, user, source, narrowed(user.known_to, within))


def roll_saves(play: Play, ready: ReadyEffect, victims: Sequence[Character]) -> set[str]:
    """Who resists. Objects and the dead make no save; the helpless and the unconscious do."""
    if (save := ready.effect.saving) is None:
        return set()
    living = filter(is_alive, victims)
    saves = play.supplied(SAVE)
    return {each.id for each in living if saves(play, each, save, ready.source, ready.within)}


def saves_to_foresee(
    effect: Effect | None, victims: Sequence[Character]
) -> dict[str, Callable[[Play], bool]]:
    """A way to roll each victim's save, so that a preview can give its odds. A command returns
    this from `foreseen_saves`."""
    if effect is None or (save := effect.saving) is None:
        return {}

    def saving(victim: Character) -> Callable[[Play], bool]:
        return lambda play: play.supplied(SAVE)(play, victim, save, "the effect", EVERYONE)

    return {each.id: saving(each) for each in victims if is_alive(each)}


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
    drained = 0
    for target in wounded:
        if "damage" in rolled:
            damage = rolled["damage"] // (2 if target.id in resisted else 1)
            hurt(play, target.id, damage, direct=effect.direct)
            drained += damage if is_alive(target) and target.id != ready.user.id else 0
        if target.id not in resisted:
            _apply_all_but_damage(play, ready, rolled, target.id)
    if effect.drains and drained:
        heal(play, ready.user.id, drained)


def _rolled(play: Play, ready: ReadyEffect, part: str, targets: Sequence[Character]) -> int:
    (kind, what), user = _AMOUNTS[part], ready.user
    audience = narrowed(ready.within, nameable(targets)[1])
    purpose = f"for {what} of {ready.source}"
    return roll_amount(play, ready.amounts[part], kind, user.name, purpose, audience, user.id)


def _apply_all_but_damage(
    play: Play, ready: ReadyEffect, rolled: dict[str, int], target: str
) -> None:
    """Applies every part but the damage. A successful save cancels all of these."""
    effect = ready.effect
    if "heal" in rolled:
        heal(play, target, rolled["heal"])
    if "power_points" in rolled and is_alive(sheet := play.read(SHEETS)[target]):
        set_power_points(play, sheet, sheet.power_points + rolled["power_points"])
    for cured in effect.cures:
        sheet = play.read(SHEETS)[target]
        if (name := condition_named(sheet, cured)) in sheet.conditions:
            play.record(ConditionCleared(sheet.id, sheet.name, name), sheet.known_to)
    if effect.condition:
        sheet = play.read(SHEETS)[target]
        _give_condition(play, ready, rolled, sheet, condition_named(sheet, effect.condition))


def _give_condition(
    play: Play, ready: ReadyEffect, rolled: dict[str, int], sheet: Character, name: str
) -> None:
    """A condition never stacks with itself. One that is already there is renewed: it keeps the
    later end and the greater of each amount, and takes any new modifiers in place of its own."""
    effect, seconds = ready.effect, seconds_in(rolled)
    until = seconds and play.read(CLOCK) + seconds
    set_condition(
        play, sheet, name, outlasting(sheet, name, until), helpless=effect.helpless or None
    )
    if effect.modifiers:
        modifiers = ConditionModifiersSet(
            sheet.id, sheet.name, name, effect.modifiers, ready.declared
        )
        play.record(modifiers, sheet.sheet_known_to)
    if rolled.keys() & ON_POOLS:
        old = sheet.condition_effects.get(name, ConditionEffect())
        sdc, healing = rolled.get("sdc", 0), rolled.get("heal_each_round", 0)
        new = replace(old, sdc=max(old.sdc, sdc), healing=max(old.healing, healing))
        if (damage := rolled.get("damage_each_round", 0)) and damage >= old.damage:
            new = replace(new, damage=damage, direct=effect.direct)
        play.record(ConditionEffectSet(sheet.id, sheet.name, name, new), sheet.sheet_known_to)
