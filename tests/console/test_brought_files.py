from tests.proof.evening import rolled


def test_a_pasted_receipt_is_checked_fence_and_all_and_a_broken_one_accuses_nobody(visit, table):
    _, ana, ben, _ = table
    roll = rolled(ana.give("RollDice", expression="1d20"))
    receipt = ana.request("GET", f"/rolls/{roll}/receipt").text
    screen = visit(ben).go("Record")
    screen.press("Check a receipt")
    check = screen.dialog("Check a receipt")
    check.fill({"Paste it here": f"```json\n{receipt}\n```"})
    check.shows("the proof holds")
    check.lacks("not signed with this server")
    check.fill({"Paste it here": receipt[:200]})
    check.shows("unreadable, which is no sign of cheating")
    check.drop("roll.json", receipt.replace("1d20", "1d21").encode())
    check.shows("the proof FAILS")
