"""Everyone has three candles. As a counter they get a bar, a history and the sheet's secrecy."""

from rollbook_domain.pack import Game, Play, reaction, spelled
from rollbook_domain.packs.characters import SHEETS, Character, CharacterCreated, set_counter

CANDLES, FULL = "Candlelight", 3


def candles_of(sheet: Character) -> int:
    counter = sheet.counters.get(spelled(CANDLES, sheet.counters))
    return counter.value if counter else FULL


def burn_a_candle(play: Play, sheet: Character, reason: str) -> None:
    set_counter(play, sheet, CANDLES, candles_of(sheet) - 1, reason=reason)


@reaction(CharacterCreated)
def hand_out_candles(play: Play, created: list[CharacterCreated], before: Game) -> None:
    for sheet in [play.read(SHEETS)[each.sheet.id] for each in created]:
        if spelled(CANDLES, sheet.counters) not in sheet.counters:
            set_counter(play, sheet, CANDLES, FULL, most=FULL)
