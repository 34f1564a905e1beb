import re

from playwright.sync_api import expect

from tests.proof.evening import rolled


def with_another_die(file):
    """Where "1d20" is a word: it is also four digits that any hash may hold."""
    return re.sub(rb"\b1d20\b", b"1d21", file)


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
    check.drop("roll.json", with_another_die(receipt.encode()))
    check.shows("the proof FAILS")
    expect(check.find(".line-link")).to_have_count(1)
    export = with_another_die(ana.export())
    check.drop("log.jsonl", export)
    check.shows("Line ")
    expect(check.find(".line-link")).to_have_text([re.compile(r"^entry \d+$")])
    check.drop("other.jsonl", export.replace(ana.session.encode(), b"0" * len(ana.session)))
    expect(check.find(".line-link")).to_have_count(0)
    check.shows("the proof FAILS")
