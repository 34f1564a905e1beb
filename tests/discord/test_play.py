"""Whole games through the bot. The dice are truly random, so bonuses settle what must happen."""

from tests.discord.mock_discord import eventually


def party(group):
    give, sword = group.gm.seat.give, {"Sword": {"damage": "1d4+20"}}
    club = {"Club": {"damage": 3}}
    sheet = {"hp": 30, "attacks": sword, "skills": {"Pick locks": 40}}
    give("CreateCharacter", character="mira", name="Mira", owner=group.ana.seat.id, **sheet)
    give("CreateCharacter", character="goblin", name="Goblin", hp=5, copies=2, attacks=club)


async def hit(group, user, line):
    """A natural 1 misses whatever the bonus."""
    while not group.gm.seat.state()["pending_attacks"]:
        await user.does(line)


async def test_a_whole_fight_is_played_and_told_as_the_story_tells_it(group):
    gm, ana, ben = group.gm, group.ana, group.ben
    party(group)
    order = [{"character": each} for each in ("goblin-1", "mira")]
    gm.seat.give("RollInitiative", combatants=order, dice=[19, 2])
    turn = await group.reads("It is Goblin 1’s turn.")
    assert turn.pings == [gm.id]

    await hit(group, gm, "/attack mira with club +30")
    asked = await eventually(lambda: [it for it in group.channel if len(it.buttons) == 3])
    dodge, parry, take = asked[0].buttons
    assert (asked[0].pings, "dodge" in dodge, "parr" in parry) == ([ana.id], True, True)
    assert "another’s move" in (await ben.presses(asked[0], take)).text
    await ana.presses(asked[0], take)
    assert "has passed" in (await ana.presses(asked[0], dodge)).text
    assert ana.seat.state()["characters"]["mira"]["hp"] < 30

    await gm.presses(turn, "Next turn")
    assert (await group.reads("It is Mira’s turn.")).pings == [ana.id]
    assert await ana.is_offered("/attack gob") == ["Goblin 1", "Goblin 2"]
    assert "Try: attack Goblin 2 with sword" in (await ana.types("/attack gob with sword")).text
    await hit(group, ana, "/attack goblin 1 with sword +30")
    await gm.does("/play take hit")
    assert gm.seat.state()["characters"]["goblin-1"]["status"] == "dead"
    await gm.does("/play end encounter")

    await group.settles()
    story = [each["text"] for each in ben.seat.get("/story")["story"]]
    posted = [each.text.partition("\n")[0] for each in group.channel]
    since = next(at for at, text in enumerate(story) if "Mira" in text)
    assert [each for each in posted if each in story[since:]] == story[since:]
    assert group.count("It is Mira’s turn.") - sum("It is Mira’s turn." in it for it in story) == 1


async def test_a_borrower_speaks_in_character_and_rolls_a_blind_check(group):
    gm, ben = group.gm, group.ben
    party(group)
    await gm.does("/play lend mira to ben")
    assert "Lent to: Ben" in (await ben.types("/sheet")).text
    await ben.does("/play mira: note Hello")
    await group.reads("Mira (Ben) says: Hello")
    ben.seat.give("AddNote", character="mira", text="See https://a.example/map.\n\nRun!")
    assert (await group.reads("Run!")).text.splitlines()[1:] == [
        "¶ Run!",
        "[Link to a.example](<https://a.example/map>)",
    ]
    await gm.does("/play ask mira for poison strength=14 blind")
    asked = await eventually(lambda: [each for each in ben.messages if each.buttons])
    answer = await ben.presses(asked[0], "Mira rolls a poison save")
    await group.settles(ben)
    assert gm.seat.get("/rolls")["rolls"][-1]["member"] == ben.seat.id
    for each in (answer, *ben.messages, *group.channel):
        assert "14 or more" not in each.text


async def test_a_psychic_phase_is_played_with_no_hand_in_the_channel(group):
    gm, ana, ben = group.gm, group.ana, group.ben
    give = gm.seat.give
    give("SetUpBattle", sides=["red", "blue"])
    give("DefinePower", power="blast", name="Blast", target_number=2, range_cm=30, effect="destroy")
    for name, side, x, powers in [("Seer", "red", 0, ["blast"]), ("Brute", "blue", 9, [])]:
        give("DeployUnit", unit=name.lower(), name=name, side=side, x=x, y=0, powers=powers)
    cards = ["force", "force", "force", "nullify", "force", "energy_drain"]
    give("DealWarpCards", initiative="red", cards=cards, dice=[3, 3])

    act = await group.reads("Act with a psyker, or pass.")
    assert (act.pings, [*act.buttons]) == ([ana.id], ["My cards and moves", "Pass for Red"])
    moves = await ana.presses(act, "My cards and moves")
    await eventually(lambda: moves.answers[1:])
    assert moves.answers[0].text == "The hand of red: force, force, force."
    targets = await ana.presses(moves.answers[1], "Seer casts Blast")
    force = await ana.presses(targets.answers[0], "Brute")
    assert [*force.answers[0].buttons] == ["0", "1", "2", "3"]
    await ana.presses(force.answers[0], "3")

    assert (await group.reads("Thwart Seer’s Blast, or pass.")).pings == [ben.id]
    await ben.does("/thwart 1")
    counter = await group.reads("Counter Seer’s Blast, or pass.")
    assert [*counter.buttons] == ["My cards and moves", "Pass for Blue"]
    await ben.presses(counter, "Pass for Blue")
    await group.reads("Brute is removed.")
    for player in (ben, ana, ana):
        await player.does("/pass")

    await group.settles(ana, ben)
    places = {"channel": group.channel, "Ana": ana.messages, "Ben": ben.messages}
    assert [at for at, got in places.items() if any("drain" in it.text.lower() for it in got)] == [
        "Ben"
    ]
    await ben.does("/pass")
    assert gm.seat.state()["battle"]["step"] == "idle"


async def test_whispers_secret_rolls_and_hidden_turns_reach_only_their_readers(group):
    gm, ana, ben = group.gm, group.ana, group.ben
    party(group)
    await gm.does("/whisper ana the door is trapped")
    await ana.does("/roll 1d2+4710 secret")
    gm.seat.give("CreateCharacter", character="lurker", name="Lurker", hidden=True)
    order = [{"character": each} for each in ("lurker", "mira")]
    gm.seat.give("RollInitiative", combatants=order, dice=[19, 2])
    turn = await eventually(lambda: [each for each in gm.messages if each.buttons])
    assert turn[0].text.endswith("It is Lurker’s turn.")

    await group.settles(gm, ana, ben)
    places = {"all": group.channel, "GM": gm.messages, "Ana": ana.messages, "Ben": ben.messages}

    def readers(text):
        return [name for name, got in places.items() if any(text in it.text for it in got)]

    assert readers("door is trapped") == readers("+4710") == ["GM", "Ana"]
    assert readers("Lurker") == ["GM"]
    assert group.count("Roll 1 was made in secret.") == 1
    assert not any(gm.id in each.pings for each in group.channel)
    assert await ben.is_offered("/sheet lur") == []
    assert (await ben.types("/sheet Lurker")).text == "There is no character “Lurker”."
    await gm.presses(turn[0], "Next turn")
    await group.reads("It is Mira’s turn.")


async def test_a_sheet_shows_what_its_reader_may_see(group):
    party(group)
    own = (await group.ana.types("/sheet")).text
    assert own.startswith("**Mira**\nStatus: ok\nHit points: 30/30\n")
    assert "Pick locks 40%\nAttacks: Sword 1d4+20" in own
    await group.gm.does("/damage mira 4")
    assert "26/30" in (await group.gm.types("/sheet mi")).text
    assert "could be Goblin 1, Goblin 2" in (await group.gm.types("/sheet gob")).text
    assert await group.ana.is_offered("/sheet gob 2") == ["Goblin 2"]


async def test_a_roll_links_to_its_case(group):
    await group.ana.does("/roll 2d6")
    case = f"{group.server.url}/#session={group.ana.seat.session}&roll=1"
    assert (await group.reads("Ana rolls 2d6")).content.endswith(f"\n[Roll 1](<{case}>)")
    assert "finds the proof sound" in (await group.ben.types("/case 1")).text


async def test_a_correction_and_an_undo_are_posted_as_such(group):
    gm = group.gm
    party(group)
    for target, amount in [("mira", 17), ("goblin-1", 3)]:
        gm.seat.give("ApplyDamage", id=target, target=target, amount=amount)
    await group.reads("Goblin 1 takes 3 damage")
    gm.seat.give("Correct", command="goblin-1", args={"amount": 2})
    await group.reads("3 → 2")
    gm.seat.give("Correct", command="mira", args={"amount": 7})
    heading, _, *changed = (await group.reads("17 → 7")).text.splitlines()
    assert heading == "**Correction**"
    assert [each.partition(" damage")[0] for each in changed] == ["As corrected: Mira takes 7"]

    await gm.does("/heal mira 1")
    await gm.does("/undo")
    assert (await group.reads("GM undoes")).text.startswith("**Undo**\n")


async def test_pools_are_typed_and_told_with_their_faces(group):
    await group.ana.does("/roll 3d1>=1 to hunt")
    await group.reads("Ana rolls 3d1>=1 to hunt: [1, 1, 1] = 3 successes.")
    await group.ana.does("/roll 4dF+2")
    await group.reads("Ana rolls 4dF+2: [")
    assert "Rollers disagree" in (await group.ana.types("/roll 8d10>7")).text
