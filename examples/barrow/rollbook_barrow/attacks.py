"""A d20 against armour class."""

from typing import Literal

from rollbook_barrow.game import ARMOUR_CLASS, bonus
from rollbook_domain.pack import GameEvent, Play, Roll, Target, narrowed
from rollbook_domain.packs.characters import (
    Amount,
    ByCharacter,
    Character,
    CharacterId,
    act_as,
    find_character,
    hurt,
    read_amount,
    require_fit,
    roll_amount,
)


class Attacked(GameEvent, frozen=True):
    """Whether an attack hit, for all who see both sides of it."""

    name: str
    foe: str
    outcome: Literal["hit", "miss"]

    def text(self) -> str:
        return f"{self.name} {'hits' if self.outcome == 'hit' else 'misses'} {self.foe}."


class Attack(ByCharacter, frozen=True):
    """Rolls d20 + Might, and deals the damage if that reaches the target's armour class."""

    shown_with_rolls = ("character", "target", "damage")

    character: CharacterId
    target: CharacterId
    damage: Amount = "1d6+Might"

    @classmethod
    def suits(cls, character: Character) -> bool:
        return character.can_act

    def decide(self, play: Play) -> None:
        sheet, foe = act_as(play, self.character), find_character(play, self.target)
        require_fit(play, sheet, "attack")
        damage = read_amount(play, self.damage, sheet)
        # The rolls show the attacker's Might, and name the foe.
        audience = narrowed(sheet.sheet_known_to, foe.known_to)
        roll = Roll(
            play.expression("d20"),
            kind="attack",
            who=sheet.name,
            purpose=f"to hit {foe.name}",
            character=sheet.id,
            modifiers=bonus(sheet, "might"),
            targets=(Target("at_least", ARMOUR_CLASS.of(foe)),),
            audience=audience,
            targets_known_to=foe.sheet_known_to,
        )
        hit = play.roll(roll).passed
        told = Attacked(sheet.name, foe.name, "hit" if hit else "miss")
        play.record(told, narrowed(sheet.known_to, foe.known_to))
        if hit:
            who = sheet.name, f"for damage to {foe.name}", audience, sheet.id
            hurt(play, foe.id, roll_amount(play, damage, "damage", *who))
