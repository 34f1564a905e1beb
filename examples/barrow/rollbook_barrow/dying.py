"""At 0 hit points a character is dying, and spends each turn on a death save."""

from typing import Literal

from rollbook_barrow.candles import burn_a_candle, candles_of
from rollbook_barrow.game import bonus
from rollbook_domain.pack import GameEvent, Play, Roll, Target, guard
from rollbook_domain.packs.characters import (
    AT_ZERO,
    GETS_A_TURN,
    ByCharacter,
    Character,
    CharacterId,
    Fate,
    act_as,
    set_status,
)
from rollbook_domain.packs.d20 import NextTurn, finish_turn, require_turn, whose_turn


@AT_ZERO.supplied_by
def falls(play: Play, sheet: Character, hp: int) -> Fate:
    return Fate("dead" if hp <= -sheet.max_hp else "dying", hp=0)


@GETS_A_TURN.supplied_by
def even_the_dying(sheet: Character) -> bool:
    return sheet.can_act or sheet.status == "dying"


class DeathFaced(GameEvent, frozen=True):
    """How a death save came out."""

    name: str
    outcome: Literal["stable", "fading", "dead"]

    def text(self) -> str:
        return f"{self.name} is {self.outcome}."


class DeathSave(ByCharacter, frozen=True):
    """Spends a dying character's turn on d20 + Grit. On 15 or more they are stable. Otherwise a
    candle goes out, and with the last one they die."""

    shown_with_rolls = ("character",)

    character: CharacterId

    @classmethod
    def suits(cls, character: Character) -> bool:
        return character.status == "dying"

    def decide(self, play: Play) -> None:
        sheet = act_as(play, self.character)
        play.require(self.suits(sheet), "not_dying", f"{sheet.name} is not dying.")
        require_turn(play, sheet)
        roll = Roll(
            play.expression("d20"),
            kind="death_save",
            who=sheet.name,
            purpose="to stay alive",
            character=sheet.id,
            modifiers=bonus(sheet, "grit"),
            targets=(Target("at_least", 15),),
            audience=sheet.sheet_known_to,
        )
        if play.roll(roll).passed:
            play.record(DeathFaced(sheet.name, "stable"), sheet.known_to)
            set_status(play, sheet, "unconscious")
        else:
            last = candles_of(sheet) <= 1
            play.record(DeathFaced(sheet.name, "dead" if last else "fading"), sheet.known_to)
            burn_a_candle(play, sheet, "a failed death save")
            if last:
                set_status(play, sheet, "dead")
        finish_turn(play, sheet)


@guard(NextTurn)
def skip_no_save(play: Play, command: NextTurn) -> None:
    if not play.is_gm and (sheet := whose_turn(play)):
        play.require(sheet.status != "dying", "save_due", f"{sheet.name} must make a death save.")
