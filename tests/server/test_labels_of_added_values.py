"""The words for what an added pack keeps, in the curves and the recap."""

import pytest

from rollbook_domain.pack import Aggregate, Pack, public
from rollbook_domain.packs.characters import OUR_GAME
from rollbook_domain.testing import Table
from rollbook_server.builtin.added_values import kept_parts, label_of


def keeping(id, withdraws=()):
    tracks = Aggregate("tracks", dict[str, dict[str, int]], initial={}, view=public)
    return Pack(id, api=1, modules=[], aggregates=[tracks], withdraws=withdraws)


@pytest.mark.parametrize(
    ("packs", "labels"),
    [
        ({"caper": OUR_GAME}, {"stress"}),
        ({"caper": ()}, {"caper stress"}),
        ({"caper": OUR_GAME, "mount": ()}, {"caper stress", "mount stress"}),
    ],
)
def test_a_label_names_its_pack_unless_that_is_the_whole_game(packs, labels):
    state = Table(*[keeping(*each) for each in packs.items()]).state
    assert {label_of(part, ("stress",), state) for part in kept_parts(state)} == labels
