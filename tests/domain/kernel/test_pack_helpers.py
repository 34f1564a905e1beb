"""What a pack does to sheets, the clock and the order of turns, by the published helpers."""

import pytest

from rollbook_domain.pack import Command, Pack, PackError, Play
from rollbook_domain.packs.characters import (
    CLOCK,
    CharacterId,
    find_character,
    pass_time,
    set_counter,
    set_status,
)
from rollbook_domain.packs.d20 import start_fight
from rollbook_domain.testing import BEN, Table
from tests.support.party import person, readable


class Ambush(Command, frozen=True):
    """The sleeper is robbed, and wakes in time to fight."""

    sleeper: CharacterId
    thief: CharacterId
    seconds: int = 60

    def decide(self, play: Play) -> None:
        sheet = find_character(play, self.sleeper)
        set_status(play, sheet, "unconscious", 60)
        set_counter(play, sheet, "gold", 271828)
        set_counter(play, sheet, "Grudges", 1)
        pass_time(play, self.seconds)
        start_fight(play, [self.sleeper, self.thief])


AMBUSH = Pack("ambush", api=1, requires=["d20"], modules=[__name__])


@pytest.fixture
def camp():
    gold = {"Gold": {"value": 5, "max": 31415}}
    return Table(AMBUSH).given(person("mira", veiled=True, counters=gold), person("imp"))


def test_a_pack_sets_counters_and_statuses_passes_time_and_starts_a_fight(camp):
    mira = camp.when(Ambush("mira", "imp"), dice=[3, 17]).character("mira")
    assert {name: it.value for name, it in mira.counters.items()} == {"Gold": 31415, "Grudges": 1}
    assert (mira.status, camp.read(CLOCK)) == ("ok", 60)
    assert camp.view(BEN)["encounter"]["turn"] == "imp"
    assert "31415" not in readable(camp, BEN)


def test_a_pack_cannot_turn_the_clock_back(camp):
    with pytest.raises(PackError, match="only goes forward"):
        camp.when(Ambush("mira", "imp", -1))
