"""mypy --strict reports an `ignore` that is not needed, so each of those lines has to fail."""

from typing import assert_type

from rollbook_client.schema import Heal
from rollbook_client.typed import Rollbook, State


async def misspelt(table: Rollbook) -> None:
    await table.send("AplyDamage", {"targit": 1})  # type: ignore[call-overload]
    await table.send("AplyDamage", {"target": "a", "amount": 1})  # type: ignore[call-overload]
    await table.send("ApplyDamage", {"targit": "a", "amount": 1})  # type: ignore[call-overload]
    await table.send("ApplyDamage", {"target": 1, "amount": 1})  # type: ignore[call-overload]
    await table.send("ApplyDamage")  # type: ignore[call-overload]
    await table.send("Undo", expct=3)  # type: ignore[call-overload]
    await table.preview("RollCheck", {"check": "skil"})  # type: ignore[call-overload]
    table.state["encountre"]  # type: ignore[typeddict-item]
    table.state["characters"]["mira"]["hpp"]  # type: ignore[typeddict-item]
    table.on_state(lambda state: state["encountre"])  # type: ignore[typeddict-item]
    async for event in table.events():
        if "type" in event and event["type"] == "Damaged":
            event["data"]["hpp"]  # type: ignore[typeddict-item]


async def played(table: Rollbook) -> list[object]:
    states: list[State] = []
    table.on_state(states.append)
    await table.send("CreateCharacter", {"character": "mira", "name": "Mira", "hp": 12})
    rolled = await table.send("RollDice", {"expression": "d6"}, dice=[4], expect=table.seq)
    heal: Heal = {"target": "mira", "hp": "1d6"}
    await table.preview("Heal", args=heal)
    await table.send("Undo")
    await table.untyped.send("EnablePack", {"pack": "sanity"})
    await table.untyped.send("sanity.SetSanity", {"character": "mira", "sanity": 50})
    assert_type(states[0]["clock"], int)
    totals = [
        assert_type(event["data"]["total"], int)
        for event in rolled.events
        if "type" in event and event["type"] == "DiceRolled"
    ]
    return [*totals, states[0]["characters"]["mira"]["hp"], *table.untyped.state["sanity.minds"]]
