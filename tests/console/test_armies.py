from tests.console.screen import deal


def test_a_player_saves_an_army_and_mends_a_unit_in_the_rematch(visit, battle):
    gm, ana, *_ = battle
    deal(gm, ["force"], ["force"])
    gm.give("RemoveUnit", unit="guard")
    gm.give("EndBattle")
    host, red = visit(gm).go("Battle"), visit(ana, phone=True).go("Battle")
    red.region("How the last battle ended").shows("It lasted 1 turn.", "Units lost")
    red.press("Save the army of Red…")
    red.dialog("Save army").fill({"Name": "The <b>Host"})
    red.dialog("Save army").submit()
    red.region("Saved armies").shows("The <b>Host", "Seer, Guard", "Ana’s")

    host.press("Rematch")
    host.dialog("Rematch").submit()
    red.press("Edit Guard")
    red.dialog("Edit Guard").fill({"Name": "Captain"})
    red.dialog("Edit Guard").submit()
    red.press("Deploy The <b>Host")
    red.dialog("Deploy The <b>Host").shows("already has 2 units out")
    red.dialog("Deploy The <b>Host").submit()
    red.region("Army of Red").shows("Captain", "Seer 2")

    host.press("Load an army")
    library = host.dialog("Library")
    library.drop("Rats & co.csv", b"Name,Copies,Combat\nRat,3,1\n")
    library.shows("Rats & co: 3 units")
    library.press("Import 1 entry")
    host.region("Saved armies").shows("Rat × 3")

    host.go("Timeline").press("Recap")
    host.dialog("Recap").shows("A battle, at", "Side Red has 1 unit left, and lost 1: Guard.")
