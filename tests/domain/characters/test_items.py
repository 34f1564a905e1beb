import random
from fractions import Fraction

import pytest

from rollbook_domain.kernel.decide.framing import Intervened
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.typed_line.lines import read_line
from rollbook_domain.testing import ANA, BEN, GM, WATCHER, Table
from tests.support.party import damage, do, person, pools, readable, told


def define(item="potion", name="Red Draught", **effect):
    return do("DefineItem", item=item, name=name, effect=effect or {"heal": "2d4"})


def give(target="mira", item="Red Draught", **more):
    return do("GiveItem", target=target, item=item, **more)


def use(item="potion", character="mira", **more):
    return do("UseItem", character=character, item=item, **more)


def carried(table, character="mira"):
    return {name: item.count for name, item in table.character(character).items.items()}


@pytest.fixture
def table():
    party = person("mira", owner=ANA), person("brand", owner=BEN), person("orc", veiled=True)
    return Table().given(*party, define(), damage("mira", 10), damage("brand", 10))


@pytest.mark.parametrize("on_sheet", ["Red Draught", "potion", "red  draught"])
@pytest.mark.parametrize("named", ["Red Draught", "potion", "RED DRAUGHT"])
def test_a_player_drinks_a_potion_by_its_name_or_its_id(table, on_sheet, named):
    table.given(give(item=on_sheet)).when(use(named), by=ANA, dice=[3, 4])
    assert "Mira uses Red Draught." in told(table, BEN)
    assert (pools(table, "mira")[1], carried(table)) == (17, {})
    assert not table.events_of(Intervened)
    table.refuses(use(named), "no_such_item", by=ANA)


@pytest.mark.parametrize(
    ("line", "args"),
    [
        ("use potion on brand", {"item": "potion", "target": "brand"}),
        ("drink red", {"item": "Red Draught"}),
    ],
)
def test_a_typed_line_names_what_is_carried(table, line, args):
    read = read_line(table.given(give(item="potion")).state, table.member(ANA), line, table.limits)
    assert (read.command.type, read.command.args) == ("UseItem", {"character": "mira", **args})


def test_only_its_bearers_player_uses_it_and_only_while_the_bearer_can_act(table):
    table.given(give()).refuses(use(), "not_yours", by=BEN)
    assert "UseItem" in table.view(ANA)["actions"]["characters"]["mira"]
    assert "UseItem" not in table.view(BEN)["actions"]["commands"]
    table.given(do("SetCondition", target="mira", condition="asleep", helpless=True))
    table.refuses(use(), "cannot_act", by=ANA)


def test_undo_gives_the_potion_back_and_a_correction_gives_it_to_someone_else(table):
    table.given(give()).when(use(), by=ANA, dice=[3, 4], id="sip").when(do("Undo"))
    assert (pools(table, "mira")[1], carried(table)) == (10, {"Red Draught": 1})
    table.given(do("Redo"), do("Correct", command="sip", args={"target": "brand"}))
    assert (pools(table, "mira")[1], pools(table, "brand")[1], carried(table)) == (10, 17, {})


def test_a_flask_is_spent_though_its_victim_saves_and_a_preview_has_the_odds(table):
    save = {"check": "poison", "target": 15, "halves": True}
    table.given(define("flask", "Flask", damage=9, save=save), give(item="Flask", count=2))
    throw = use("flask", target="brand")
    assert table.odds(throw, by=ANA) == {"success": Fraction(7, 10), "resisted": Fraction(3, 10)}
    assert "on Mira" in table.preview(use("flask"), by=ANA)["warning"]
    table.when(throw, by=ANA, dice=[15])
    assert (pools(table, "brand")[1], carried(table)) == (6, {"Flask": 1})


def test_an_item_that_the_library_lacks_is_only_spent(table):
    table.given(give(item="Torch", count=2))
    assert "no effect" in table.preview(use("torch"), by=ANA)["warning"]
    assert carried(table.when(use("torch"), by=ANA)) == {"Torch": 1}


def test_a_hidden_target_is_not_there_and_the_gms_use_on_one_does_not_name_it(table):
    table.given(give(), person("lurker", hidden=True))
    table.refuses(use(target="lurker"), "no_such_character", by=ANA)
    table.when(use(target="lurker"), dice=[1, 1])
    assert "lurker" not in readable(table, ANA).lower()


def test_a_renamed_item_keeps_its_effect_and_still_feeds_the_attack_that_spends_it(table):
    sling = do("SaveAttack", character="mira", name="Sling", damage=1, spends="red draught")
    table.given(give(count=2, note="Corked"), give(item="Tonic"), sling)
    table.when(define(name="Tonic", heal=5))
    assert table.events_of(Intervened)
    assert carried(table) == {"Tonic": 3}
    assert table.character("mira").items["Tonic"].note == "Corked"
    table.when(use("tonic"), by=ANA).when(
        do("Attack", attacker="mira", target="orc", using="Sling"), by=ANA, dice=[2]
    )
    assert (pools(table, "mira")[1], carried(table)) == (15, {"Tonic": 1})


def test_a_removed_item_stays_on_the_sheet_and_does_nothing(table):
    table.given(give(), do("RemoveItem", item="potion"))
    assert table.view(ANA)["items"] == {}
    assert pools(table.when(use("Red Draught"), by=ANA), "mira")[1] == 10
    table.refuses(do("RemoveItem", item="potion"), "no_such_item")


def test_a_definition_is_refused_for_bad_dice_or_a_name_that_is_taken(table):
    table.refuses(define("other", "red draught"), "item_exists")
    table.refuses(define("other", "Potion"), "item_exists")
    table.refuses(define(heal="2d"), "bad_dice")
    table.refuses(define(), "gm_only", by=ANA)


def test_a_player_who_keeps_their_sheet_gains_nothing_by_guessing_a_name(table):
    table.given(do("SetOptions", players_keep_sheets=True)).when(give(count=2), by=ANA)
    assert table.events_of(Intervened)
    assert pools(table.when(use("Red Draught"), by=ANA), "mira")[1] == 10
    assert "2d4" not in readable(table, ANA)
    assert pools(table.given(give()).when(use(), by=ANA, dice=[1, 1]), "mira")[1] == 12


@pytest.mark.parametrize("seed", range(12))
def test_a_member_knows_of_just_the_items_that_have_been_on_a_sheet_that_they_could_read(seed):
    rng, ids, cast = random.Random(seed), ["a1", "b2", "c3", "d4"], ["mira", "brand", "orc"]
    table = Table().given(
        person("mira", owner=ANA, veiled=True),
        person("brand", owner=BEN, hidden=True),
        person("orc", veiled=True),
    )
    met = {member: set() for member in (ANA, BEN, WATCHER)}
    ever = {member: set() for member in met}
    for _ in range(30):
        item, who = rng.choice(ids), rng.choice(cast)
        command = rng.choice(
            [
                do("DefineItem", item=item, name=f"The {item}", description=f"secret of {item}"),
                give(who, rng.choice([item, f"the {item}"])),
                do("PassItem", target=who, to=rng.choice(cast), item=item),
                use(item, who),
                rng.choice(
                    [
                        do("RemoveItem", item=item),
                        do("RevealCharacter", target=who, sheet=True),
                        do("VeilCharacter", target=who),
                        do("HandOverCharacter", target=who, owner=rng.choice([ANA, BEN, None])),
                    ]
                ),
            ]
        )
        try:
            table.when(command)
        except Refusal:
            continue
        defined = table.view(GM)["items"].keys()
        for member, known in met.items():
            view = table.view(member)
            sheets = view["characters"].values()
            known |= {name[-2:] for sheet in sheets for name in sheet.get("items", ())}
            known.intersection_update(defined)
            ever[member] |= known
            assert view["items"].keys() == known
    for member, known in ever.items():
        log = readable(table, member)
        assert {item for item in ids if f"secret of {item}" in log} == known
