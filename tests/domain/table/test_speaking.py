from rollbook_domain.kernel.session.notes import NoteAdded
from rollbook_domain.testing import ANA, BEN, GM, WATCHER, Table
from tests.support.party import do, person


def scene():
    return Table().given(person("mira", owner=ANA), person("spy", owner=ANA, hidden=True))


def says(character, **more):
    return do("AddNote", character=character, text="Hush.", **more)


def heard(table, member):
    return [each.text() for each in table.seen_by(member) if isinstance(each, NoteAdded)]


def test_a_member_speaks_only_as_a_character_that_they_play():
    table = scene().when(says("mira"), by=ANA)
    assert heard(table, WATCHER) == ["Mira (Ana) says: Hush."]
    table.when(says("mira", to=[BEN]), by=ANA)
    assert (heard(table, BEN), heard(table, WATCHER)) == (["Mira (Ana) whispers to Ben: Hush."], [])
    table.refuses(says("mira"), "not_yours", by=BEN)
    table.given(do("LendCharacter", target="mira", to=BEN)).when(says("mira"), by=BEN)


def test_a_hidden_character_is_heard_only_by_those_who_know_of_it():
    table = scene().when(says("spy"), by=ANA)
    assert heard(table, GM) == ["Spy (Ana) says, unheard while hidden: Hush."]
    assert table.seen_by(BEN) == []
    table.refuses(says("spy", to=[BEN]), "speaker_hidden", by=ANA)
    table.refuses(says("spy"), "no_such_character", by=BEN)
