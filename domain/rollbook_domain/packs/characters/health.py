"""Damage, healing, coma and death (C14, C15, C17)."""

from collections.abc import Callable, Mapping
from math import inf
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from rollbook_domain.pack import MAX_COUNT, Expression, Need, PackError, Play, Value, counted
from rollbook_domain.packs.characters.aggregates import CLOCK, SHEETS
from rollbook_domain.packs.characters.amounts import (
    foreseen_for_targets,
    read_for_targets,
    roll_amount,
)
from rollbook_domain.packs.characters.effect import Amount
from rollbook_domain.packs.characters.features import SDC
from rollbook_domain.packs.characters.sheet_events import (
    AccountedFor,
    record_on_sheet,
)
from rollbook_domain.packs.characters.state import Character, Status
from rollbook_domain.packs.characters.targets import OnTargets, nameable
from rollbook_domain.packs.characters.wording import STATUS_WORDS, status_words


class HealthEvent(AccountedFor, frozen=True):
    """Carries the pools and the status that a change has left. An object's `hp` is null."""

    hp: int | None
    sdc: int
    status: Status
    coma_since: int | None

    def edit(self, sheet: Character) -> Character:
        return replace(
            sheet, hp=self.hp or 0, sdc=self.sdc, status=self.status, coma_since=self.coma_since
        )

    def left(self, *, hp_only: object = False) -> str:
        pools = [] if hp_only else [f"{self.sdc} S.D.C."]
        left = " and ".join(pools if self.hp is None else [*pools, counted(self.hp, "hit point")])
        if self.status != "ok":
            left += f", {status_words(self.status, self.hp is None)}"
        return left.removesuffix(".") + "."


class Damaged(HealthEvent, frozen=True):
    """A character takes damage. The pools and the status are what is left. So is `extra_sdc`,
    for each condition that took a part of it."""

    amount: int
    direct: bool
    extra_sdc: dict[str, int] = {}
    hp_only: bool | UnsetType = UNSET

    def edit(self, sheet: Character) -> Character:
        return with_extra_sdc(super().edit(sheet), self.extra_sdc)

    def text(self) -> str:
        how = " direct" if self.direct else ""
        extra = "".join([f"{left} extra from {name}, " for name, left in self.extra_sdc.items()])
        left = self.left(hp_only=self.hp_only)
        return f"{self.name} takes {self.amount}{how} damage: now {extra}{left}"


class Healed(HealthEvent, frozen=True):
    """A character is healed. The gains are what fitted under the maxima."""

    hp_gained: int
    sdc_gained: int
    hp_only: bool | UnsetType = UNSET

    def text(self) -> str:
        gains = [counted(self.hp_gained, "hit point")] if self.hp_gained else []
        gains += [f"{self.sdc_gained} S.D.C."] if self.sdc_gained else []
        left = self.left(hp_only=self.hp_only)
        return f"{self.name} regains {' and '.join(gains) or 'nothing'}: now {left}"


class ComaEnded(HealthEvent, frozen=True):
    """A coma roll leaves a character alive or dead."""

    listed_under = "checks"

    def text(self) -> str:
        if self.status == "dead":
            return f"{self.name} dies."
        return f"{self.name} pulls through: now {self.left()}"


class Fate(Value, frozen=True):
    """What becomes of a creature with no hit points left. With `hp`, it has that many instead."""

    status: Status
    hp: int | None = None


_UNHARMED = Fate("ok")


def _coma_or_death(play: Play, sheet: Character, hp: int) -> Fate:
    return Fate("dead" if hp < -sheet.attributes.pe else "coma")


# It takes the sheet as it was, and the hit points that it would now have.
AT_ZERO: Need[Callable[[Play, Character, int], Fate]] = Need(
    _coma_or_death, sole="what happens at 0 hit points"
)


def at_hit_points(play: Play, sheet: Character, hp: int, clock: int) -> Character:
    """A creature's sheet with these hit points, and the status that goes with them."""
    if sheet.status == "dead":
        return replace(sheet, hp=hp, coma_since=None)
    fate = _UNHARMED if hp > 0 else play.supplied(AT_ZERO)(play, sheet, hp)
    if not isinstance(fate, Fate) or fate.status not in STATUS_WORDS:
        raise PackError(f"AT_ZERO must give a Fate of one of {[*STATUS_WORDS]}, not {fate!r}.")
    status = "unconscious" if fate.status == "ok" and sheet.wakes_at is not None else fate.status
    since = sheet.coma_since if sheet.status == "coma" else clock
    hp = hp if fate.hp is None else min(fate.hp, sheet.max_hp)
    return replace(sheet, hp=hp, status=status, coma_since=since if status == "coma" else None)


def _moved(play: Play, sheet: Character, hp: int, clock: int) -> Character:
    return sheet if hp == sheet.hp else at_hit_points(play, sheet, hp, clock)


def has_hp_only(play: Play, sheet: Character) -> bool | UnsetType:
    """Stored with an event, whose line then names no S.D.C."""
    return (play.withdrawn(SDC) and not sheet.object) or UNSET


def with_extra_sdc(sheet: Character, left: Mapping[str, int]) -> Character:
    if not left:
        return sheet
    effects = sheet.condition_effects.items()
    now = {name: replace(each, sdc=left.get(name, each.sdc)) for name, each in effects}
    return replace(sheet, condition_effects=now)


def extra_sdc_left(old: Character, new: Character) -> dict[str, int]:
    """Of each condition whose extra S.D.C. differs."""
    was, now = old.condition_effects, new.condition_effects
    return {name: each.sdc for name, each in now.items() if each.sdc != was[name].sdc}


def _absorbed(sheet: Character, amount: int) -> tuple[Character, int]:
    """Extra S.D.C. goes first, starting with what would end soonest. Gives what gets through."""
    left = {}
    for name in sorted(sheet.condition_effects, key=lambda it: sheet.conditions[it] or inf):
        taken = min(amount, extra := sheet.condition_effects[name].sdc)
        left[name], amount = extra - taken, amount - taken
    return with_extra_sdc(sheet, left), amount


def wounded(play: Play, victim: Character, amount: int, clock: int, *, direct: bool) -> Character:
    """The sheet after this damage, taken at that time."""
    direct = direct or bool(has_hp_only(play, victim))
    if not direct:
        victim, amount = _absorbed(victim, amount)
    absorbed = 0 if direct and not victim.object else min(amount, victim.sdc)
    sdc = victim.sdc - absorbed
    if victim.object:
        return replace(victim, sdc=sdc, status="dead" if amount and not sdc else victim.status)
    hp = max(victim.hp - (amount - absorbed), -2 * MAX_COUNT)
    return _moved(play, replace(victim, sdc=sdc), hp, clock)


def mended(play: Play, old: Character, hp: int, sdc: int, clock: int) -> Character:
    """The sheet after this healing, given at that time."""
    if old.status == "dead":
        return old
    hp, sdc = min(old.hp + hp, old.max_hp), min(old.sdc + sdc, old.max_sdc)
    if old.object:
        return replace(old, sdc=sdc)
    return _moved(play, replace(old, sdc=sdc), hp, clock)


def _health(sheet: Character) -> tuple[str, str, int | None, int, Status, int | None]:
    hp = None if sheet.object else sheet.hp
    return sheet.id, sheet.name, hp, sheet.sdc, sheet.status, sheet.coma_since


def hurt(play: Play, character_id: str, amount: int, *, direct: bool = False) -> None:
    old = play.read(SHEETS)[character_id]
    new = wounded(play, old, amount, play.read(CLOCK), direct=direct)
    pools = extra_sdc_left(old, new), has_hp_only(play, old)
    record_on_sheet(play, old, Damaged(*_health(new), amount, direct, *pools))


def heal(play: Play, character_id: str, hp: int, sdc: int = 0) -> None:
    old = play.read(SHEETS)[character_id]
    new = mended(play, old, hp, sdc, play.read(CLOCK))
    gains = new.hp - old.hp, new.sdc - old.sdc
    record_on_sheet(play, old, Healed(*_health(new), *gains, has_hp_only(play, old)))


class ApplyDamage(OnTargets, frozen=True, kw_only=True):
    """Takes damage off hit points, once any protection that the game gives is used up.
    `amount` is a number or dice, which are rolled once for all the targets. Dice with a term,
    as in `1d6*Level`, are rolled for each."""

    shown_with_rolls = ("target", "targets", "amount", "direct")
    by_hand = "damage"
    main_argument = "amount"

    amount: Amount
    direct: Annotated[bool, Meta(description="Skips S.D.C.")] = False

    def spoken_title(self, names: Mapping[str, str]) -> str:
        victims = self.names_in(names, "target", "targets")
        return f"Damage to {victims}" if victims else "Damage"

    def decide(self, play: Play) -> None:
        for victims, (amount,) in read_for_targets(play, self.found(play), self.amount):
            names, audience = nameable(victims)
            purpose = f"for damage to {names}"
            damage = roll_amount(play, amount, "damage", play.actor.name, purpose, audience)
            for victim in victims:
                hurt(play, victim.id, damage, direct=self.direct)

    def foreseen_dice(self, play: Play) -> Expression | None:
        return foreseen_for_targets(play, self.found(play), self.amount)


class Heal(OnTargets, frozen=True, kw_only=True):
    """Restores what damage took, by a number or by dice, up to the maximum. One who has fallen
    gets up once hit points are above 0. It does nothing for the dead."""

    shown_with_rolls = ("target", "targets", "hp", "sdc")
    by_hand = "healing"

    hp: Amount | None = None
    sdc: Amount | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.hp is None and self.sdc is None:
            raise ValueError("Say how much to heal, as with `hp`")

    def decide(self, play: Play) -> None:
        for patients, dice in read_for_targets(play, self.found(play), self.hp, self.sdc):
            (names, audience), who = nameable(patients), play.actor.name
            hp = roll_amount(play, dice[0], "healing", who, f"to heal {names}", audience)
            purpose = f"for the S.D.C. of {names}"
            sdc = roll_amount(play, dice[1], "sdc_healing", who, purpose, audience)
            for patient in patients:
                heal(play, patient.id, hp, sdc)

    def foreseen_dice(self, play: Play) -> Expression | None:
        amount = self.hp if isinstance(self.hp, str) else self.sdc
        return foreseen_for_targets(play, self.found(play), amount)
