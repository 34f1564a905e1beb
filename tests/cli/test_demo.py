import pytest

from rollbook_domain.packs.characters.effect import Effect
from rollbook_domain.testing import GM, Table
from rollbook_server.cli.demo import OSRIC, WREN, play_up_to_tonight


class DemoTable(Table):
    """Its players have the demo's sides."""

    def play(self):
        for member, side in ((WREN, "lanterns"), (OSRIC, "brine")):
            self.when(("AssignSide", {"member": member, "side": side}))
        for member, sent in play_up_to_tonight(lambda: self.state):
            self.when((sent["type"], sent["args"]), by=member, id=sent["id"])
        return self


def test_the_demos_library_shows_every_part_of_an_effect():
    seen = DemoTable().play().view(GM)
    attacks = [it for each in seen["characters"].values() for it in each["attacks"].values()]
    effects = [
        it["effect"] or {} for it in (*seen["spells"].values(), *seen["items"].values(), *attacks)
    ]
    shown = {part for effect in effects for part, value in effect.items() if value}
    assert {*Effect.__struct_fields__} - shown == {"save_modifier"}


@pytest.mark.parametrize("seed", range(4))
def test_however_the_dice_fall_the_demo_leaves_its_party_fit_and_its_secrets_kept(seed):
    seen = DemoTable(seed=seed).play().view(WREN)
    assert [each["title"] for each in seen["evenings"]] == ["The Causeway", "The Stairs"]
    assert {each["status"] for each in seen["characters"].values()} == {"ok"}
    assert seen["characters"]["dov-tarn"]["counters"]["Experience"]["value"] == 2250
    assert [*seen["items"]] == ["kelp-tonic", "squid-ink"]
    assert (seen["templates"], "snuff" in seen["spells"], seen["encounter"]) == ({}, False, None)
