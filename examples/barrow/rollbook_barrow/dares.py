"""Anything else that is risky is a pool of d6."""

from typing import Annotated, Literal

from msgspec import Meta

from rollbook_barrow.candles import burn_a_candle, candles_of
from rollbook_barrow.game import ATTRIBUTES
from rollbook_domain.pack import Play, Roll, RolledPool
from rollbook_domain.packs.characters import (
    ByCharacter,
    Character,
    CharacterId,
    act_as,
    require_fit,
)


class Dare(ByCharacter, frozen=True):
    """Rolls a d6 for each point of an attribute, or two more for a candle. Each 5 or 6 is a
    success. To fall short with more ones than successes is a disaster."""

    shown_with_rolls = ("character", "attribute", "need", "candle")

    character: CharacterId
    attribute: Literal["might", "grace", "grit", "wits", "lore", "nerve"]
    need: Annotated[int, Meta(ge=1, le=8)] = 1
    candle: bool = False

    @classmethod
    def suits(cls, character: Character) -> bool:
        return character.can_act

    def judge(self, pool: RolledPool) -> str:
        if pool.total >= self.need:
            return "done"
        return "disaster" if pool.count(1) > pool.total else "foiled"

    def decide(self, play: Play) -> None:
        sheet, attribute = act_as(play, self.character), ATTRIBUTES[self.attribute]
        require_fit(play, sheet, "dare")
        dice = play.expression(f"{attribute.of(sheet) + 2 * self.candle}d6>=5")
        if self.candle:
            play.require(candles_of(sheet) > 0, "no_candle", f"{sheet.name} has no candle left.")
            burn_a_candle(play, sheet, "a dare")
        who = sheet.name, f"to dare with {attribute.label}, needing {self.need}", sheet.id
        play.roll(Roll(dice, "dare", *who, audience=sheet.sheet_known_to, sort=self.judge))
