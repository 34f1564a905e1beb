"""A hit lands (C9)."""

from collections.abc import Sequence

from msgspec.structs import replace

from rollbook_domain.pack import MAX_COUNT, GameEvent, Modifier, Play, Roll, narrowed
from rollbook_domain.packs.characters.amounts import Quantity
from rollbook_domain.packs.characters.applying_effects import (
    ReadyEffect,
    apply_effect,
    read_effect,
    roll_saves,
)
from rollbook_domain.packs.characters.effect import Amount
from rollbook_domain.packs.characters.health import hurt
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.characters.targets import nameable
from rollbook_domain.packs.characters.wording import signed
from rollbook_domain.packs.d20.checks.parts import counting
from rollbook_domain.packs.d20.combat.state import Blow, BlowEffect


class DamageWorkedOut(GameEvent, frozen=True):
    """The working that no roll shows: a fixed damage with its bonuses, or a critical's doubling."""

    attacker: str
    name: str
    base: int
    modifiers: tuple[Modifier, ...]
    critical: bool
    amount: int

    def opened_for(self) -> Sequence[str]:
        return (self.attacker,)

    def text(self) -> str:
        working = " ".join([str(self.base), *map(signed, self.modifiers)])
        if self.critical:
            working += ", doubled for a critical hit"
        result = "" if working == str(self.amount) else f" ({working})"
        return f"{self.name}’s hit does {self.amount} damage{result}."


class HitResisted(GameEvent, frozen=True):
    """The victim of a hit saves against its effect. The hit's own damage is not lessened."""

    attacker: str
    attacker_name: str
    character: str
    name: str

    def text(self) -> str:
        return f"{self.name} resists the effect of {self.attacker_name}’s hit."


def _resisting(play: Play, ready: ReadyEffect, victims: Sequence[Character]) -> set[str]:
    attacker, resisted = ready.user, roll_saves(play, ready, victims)
    for each in victims:
        if each.id in resisted:
            event = HitResisted(attacker.id, attacker.name, each.id, each.name)
            play.record(event, narrowed(attacker.known_to, each.known_to))
    return resisted


def _ready(play: Play, attacker: Character, carried: BlowEffect) -> ReadyEffect:
    """It was checked against its targets when the attack was made."""
    ready = read_effect(play, carried.effect, attacker, carried.attack, (), attacker.sheet_known_to)
    return replace(ready, declared=carried.declared)


def blow_of(attacker: Character, damage: Amount, *, ranged: bool, direct: bool) -> Blow:
    strength = Modifier("P.S.", 0 if ranged else attacker.bonuses.melee_damage)
    standing = attacker.standing_modifiers("damage", "ranged_damage" if ranged else "melee_damage")
    return Blow(damage, counting([strength, *standing]), direct)


def land(
    play: Play,
    attacker: Character,
    victims: Sequence[Character],
    blow: Blow,
    damage: Quantity,
    *,
    critical: bool,
) -> None:
    """`damage` is the blow's, already read. It is rolled once for all the victims, after their
    saves against any effect and before that is applied."""
    ready = blow.effect and _ready(play, attacker, blow.effect)
    resisted = _resisting(play, ready, victims) if ready else ()
    names, heard = nameable(victims)
    audience = narrowed(attacker.sheet_known_to, heard)
    if isinstance(damage, int):
        base, modifiers = damage, blow.modifiers
    else:
        who = attacker.name, f"for damage to {names}", attacker.id
        roll = Roll(damage, "damage", *who, modifiers=blow.modifiers, audience=audience)
        base, modifiers = play.roll(roll).total, ()
    total = base + sum([each.value for each in modifiers])
    amount = min(max(total, 0), MAX_COUNT) * (2 if critical else 1)
    if critical or isinstance(damage, int):
        working = DamageWorkedOut(attacker.id, attacker.name, base, modifiers, critical, amount)
        play.record(working, audience)
    for victim in victims:
        hurt(play, victim.id, amount, direct=blow.direct)
    if ready:
        apply_effect(play, ready, victims, resisted)
