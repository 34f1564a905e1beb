import pytest

from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.errors import Forbidden
from rollbook_domain.kernel.session.members import AddMember
from rollbook_domain.kernel.undo.commands import Undo
from rollbook_domain.packs.psychic.bidding import Bid
from rollbook_domain.packs.psychic.casting import CastPower, Thwart
from rollbook_domain.packs.psychic.daemons import DaemonicAttack
from rollbook_domain.packs.psychic.destroying import DestroyPower
from rollbook_domain.packs.psychic.drain import EnergyDrain
from rollbook_domain.packs.psychic.duels import PsychicDuel
from rollbook_domain.packs.psychic.nullifying import Nullify
from rollbook_domain.packs.psychic.reflection import Reflect
from rollbook_domain.packs.psychic.weapons import StoreForce
from rollbook_domain.testing import ANA, BEN, WATCHER, Table, plain
from tests.support.armies import activate, armies, battle, deal, passes


def all_known_to(table, member):
    """Every header, every entry that they can read, and their state."""
    seat = table.member(member)
    log = [
        (line.audience, plain(line.event) if admits(line.audience, seat) else None)
        for line in table.past.log
    ]
    return log, table.view(member)


def twins(play, one, other):
    return [play(Table().given(*armies()), secret) for secret in (one, other)]


def test_a_hand_is_seen_by_its_side_and_the_gm_and_its_size_by_all(table):
    table.serve(AddMember("Fan", "spectator", "red"))
    deal(table, "nullify reflection")
    assert battle(table, ANA)["sides"]["red"]["hand"] == ["nullify", "reflection"]
    for member in (BEN, WATCHER, "m5"):
        assert battle(table, member)["sides"]["red"] == {"hand_size": 2, "kept": []}
    assert table.view("m5")["actions"]["moves"] == []


@pytest.mark.parametrize("member", [ANA, WATCHER])
def test_what_a_hand_holds_changes_nothing_that_others_can_know(member):
    one, other = twins(
        lambda table, cards: activate(deal(table, blue=cards)),
        "force force force",
        "nullify destroy_power daemonic_attack",
    )
    assert all_known_to(one, member) == all_known_to(other, member)
    assert all_known_to(one, BEN) != all_known_to(other, BEN)


@pytest.mark.parametrize("bid", [2, "ultimate"])
def test_a_sealed_bid_changes_nothing_that_others_can_know_or_preview(bid):
    def play(table, force):
        activate(deal(table, blue="destroy_power force force ultimate_force"))
        return table.when(DestroyPower("witch"), by=BEN).when(Bid("blue", force), by=BEN)

    one, other = twins(play, 0, bid)
    assert all_known_to(one, ANA) == all_known_to(other, ANA)
    assert battle(other, BEN)["contest"]["bids"] == {"blue": bid}
    foreseen = {
        "odds": {"failure": "13/18", "success": "5/18"},
        "assumed": True,
        "prospects": [
            {"text": "Seer keeps Blast", "tone": "good", "chance": "13/18"},
            {"text": "Seer loses Blast", "tone": "bad", "chance": "5/18"},
        ],
    }
    assert one.preview(Bid("red", 1), by=ANA) == other.preview(Bid("red", 1), by=ANA) == foreseen
    for force in (0, 4):
        assert one.preview(Bid("red", force), by=ANA) == other.preview(Bid("red", force), by=ANA)
    assert one.odds(Bid("red", 1)) != other.odds(Bid("red", 1))
    assert one.preview(Bid("red", 1))["prospects"] != other.preview(Bid("red", 1))["prospects"]


def test_both_bids_are_shown_once_both_are_in(table):
    activate(deal(table, blue="destroy_power force")).when(DestroyPower("witch"))
    table.when(Bid("blue", 1), by=BEN).when(Bid("red", 2), by=ANA, dice=[1, 1])
    assert [event.text() for event in table.seen_by(WATCHER)][:5] == [
        "Side Blue bids 1 force.",
        "Side Red bids 2 force.",
        "Witch rolls d6 over Blast: 1 + 1 force = 2.",
        "Seer rolls d6 over Blast: 1 + 2 force = 3.",
        "Seer keeps Blast.",
    ]


@pytest.mark.parametrize(
    "probe",
    [
        CastPower("witch", "blast", "guard", 9),
        Thwart("blue", 9),
        Bid("blue", 9),
        Nullify("blue"),
        DaemonicAttack("blue"),
        Reflect("witch"),
        DestroyPower("witch"),
        EnergyDrain("witch"),
        PsychicDuel("witch", "seer"),
        StoreForce("witch", 9),
    ],
)
def test_playing_the_other_sides_cards_is_forbidden_before_any_look_at_them(table, probe):
    activate(deal(table)).refuses(probe, "not_yours", by=ANA)
    with pytest.raises(Forbidden):
        table.preview(probe, by=ANA)


def test_a_player_takes_back_a_cast_only_if_it_showed_no_card(table):
    deal(table).when(CastPower("seer", "blast", "brute"), by=ANA).when(Undo(), by=ANA)
    table.when(CastPower("seer", "blast", "brute", 1), by=ANA)
    table.refuses(Undo(), "not_your_undo", by=ANA)


def test_a_player_cannot_take_back_the_pass_that_opened_the_hands(table):
    passes(passes(deal(table), 3), by=BEN).refuses(Undo(), "not_your_undo", by=BEN)
