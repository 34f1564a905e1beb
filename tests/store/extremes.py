"""A game in which each command's arguments are pushed as far as the rules will take them. They are
made from its own types, so a new command or argument is tried with no edit here."""

from contextlib import suppress
from functools import partial

import msgspec.inspect as types

from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.views.view import view
from tests.support.packs import RULES

# Which cards can be played hangs on the deals, and every pack is in play from the start.
MAY_BE_MISSED = {
    *("Bid", "DaemonicAttack", "DestroyPower", "EndConstantPower", "EnergyDrain", "Nullify"),
    *("PsychicDuel", "Reflect", "StoreForce", "Thwart", "EnablePack"),
}
_MOST = 2**53 - 1
_IDS = {
    "character": ["a", "b", "c"],
    "unit": ["a", "b"],
    "side": ["red", "blue"],
    "member": ["m2", "m3"],
    "dice": ["1d20", "2d6"],
}
_DICE = [f"{_MOST - 20}+1d20", f"1d20-{_MOST}", "1d1000000x1000", "-1d1000000x1000", "99d6!kh", "7"]
_TEXT = ["龍" * 200, '"\\\u2028🎲', "9" * 200, " a "]


def _value(kind, rng, *, extreme, hint=None):
    def inner(part, hint=None):
        return _value(part, rng, extreme=extreme, hint=hint)

    match kind:
        case types.Metadata():
            return inner(kind.type, (kind.extra_json_schema or {}).get("x-kind", hint))
        case types.StructType():
            fields = [each for each in kind.fields if each.required or rng.random() < 0.25]
            return {each.encode_name: inner(each.type) for each in fields}
        case types.UnionType():
            return inner(rng.choice([t for t in kind.types if t != types.NoneType()]), hint)
        case types.VarTupleType() | types.ListType():
            return [inner(kind.item_type) for _ in range(kind.min_length or rng.randint(1, 2))]
        case types.TupleType():
            return [inner(each) for each in kind.item_types]
        case types.DictType():
            return {inner(kind.key_type): inner(kind.value_type)}
        case types.LiteralType():
            return rng.choice(kind.values)
        case types.IntType() | types.FloatType():
            low, high = -(2**63) if kind.ge is None else kind.ge, kind.le or 2**63
            return (
                rng.choice([low, high, high]) if extreme else min(max(rng.randint(1, 3), low), high)
            )
        case types.BoolType():
            return rng.random() < 0.5
        case types.StrType() if extreme and hint in (None, "dice", "note"):
            return rng.choice(_DICE if hint == "dice" else _TEXT)
        case types.StrType():
            return rng.choice(_IDS.get(hint, ["a", "a", "new"]))
    return {}


def _story(size):
    """Sets the table, with `size` for each number on a sheet. It also gives the commands that
    arguments made at random would seldom get past the rules."""
    attributes = dict.fromkeys(("iq", "me", "ps", "pp", "pe", "power"), size)
    sheet = {"attributes": attributes, "hp": size, "sdc": size, "power_points": size}
    sheet |= {key: {"a": size} for key in ("spells", "skills", "items", "counters")}
    yield "DefineSpell", {"spell": "a", "name": "A", "cost": 1, "effect": {"damage": "1d6"}}
    for name, more in {"a": {"owner": "m2"}, "b": {"owner": "m3"}, "c": {}}.items():
        yield "CreateCharacter", {"character": name, "name": name} | sheet | more
    yield "ImportRoster", {"characters": [{"character": "d", "name": "d"}]}
    yield (
        "ImportLibrary",
        {"definitions": {"DefineSpell": [{"spell": "b", "name": "B", "cost": 1}]}},
    )
    yield "DefineTemplate", {"template": "a", "name": "Rat", "hp": "1d4"}
    yield "Spawn", {"template": "a"}
    yield "LendCharacter", {"target": "a", "to": "m3"}
    yield "EndLoan", {"target": "a"}
    yield "HideCharacter", {"target": "c"}
    yield "RevealCharacter", {"target": "c", "sheet": True}
    yield "VeilCharacter", {"target": "c"}
    yield "SetModifier", {"target": "a", "source": "a", "value": size, "applies_to": ["damage"]}
    yield "SetModifier", {"target": "b", "source": "a", "value": 1, "applies_to": ["fear"]}
    yield "RemoveModifier", {"target": "b", "source": "a"}
    yield "GiveItem", {"target": "d", "item": "b"}
    yield "DefineItem", {"item": "a", "name": "a", "effect": {"heal": "1d6"}}
    yield "UseItem", {"character": "b", "item": "a"}
    yield "RemoveItem", {"item": "a"}
    yield "PassItem", {"target": "a", "to": "d", "item": "a"}
    yield "RemoveCounter", {"target": "b", "counter": "a"}
    venom = {"condition": "a", "save": {"check": "poison", "target": 0, "modifier": 1000}}
    yield "SaveAttack", {"character": "b", "name": "b", "damage": 0, "effect": venom}
    sure = {"surprise": True, "using": "b"}
    yield "Attack", {"attacker": "b", "target": "d", **sure, "dice": [15, 15]}
    yield "SetCondition", {"target": "b", "condition": "a", "sdc": size, "heal_each_round": size}
    yield "ClearCondition", {"target": "b", "condition": "a"}
    yield "SaveAttack", {"character": "a", "name": "a", "damage": "1d6"}
    yield "ForgetAttack", {"character": "a", "name": "a"}
    yield "RollDice", {"expression": "4dF + 3d10!>=8", "secret_target": size}
    yield "AddBookmark", {"name": "a"}
    yield "RemoveBookmark", {"name": "a"}
    custom = {"check": "custom", "expression": "1d20", "comparison": "over", "target": 9}
    for check in (
        custom | {"modifiers": [{"source": "a", "value": 1000}]},
        {"check": "skill", "skill": "a"},
        {"check": "statistic", "statistic": "iq"},
        {"check": "poison", "strength": 9},
        {"check": "charm", "opponent": "b"},
        {"check": "fear", "horror_factor": 0},
    ):
        yield "RollCheck", {"character": "a"} | check
    for answer in ("AnswerCall", "CancelCall"):
        yield "AskForCheck", {"targets": ["a"]} | custom
        yield answer, {"character": "a"}
    yield "AskForCheck", {"character": "b", "check": "fear", "horror_factor": 99, "blind": True}
    yield "SettleBlindSave", {"character": "b", "apply": False}
    yield "Attack", (blow := {"attacker": "a", "target": "b", "damage": "1d6"})
    yield "CancelAttack", {"character": "b"}
    yield "RollInitiative", {"combatants": [{"character": "a"}, {"character": "b"}]}
    yield "JoinEncounter", {"combatants": [{"character": "d"}]}
    yield "MoveInOrder", {"target": "d", "before": "a"}
    yield "LeaveEncounter", {"target": "d"}
    yield "NextTurn", {}
    yield "NextRound", {}
    for answer, more in (("CancelAttack", {}), ("Defend", {"move": "dodge"})):
        yield "Override", {"reason": "a", "type": "Attack", "args": blow, "verdict": "success"}
        yield answer, {"character": "b"} | more
    yield "EndEncounter", {}
    # No undo takes these back, and a table that requires a witness would roll nothing here.
    yield "SetOptions", {"witnesses": "off"}
    yield "SetUpBattle", {"sides": ["red", "blue"], "warp_dice": "4d6", "wait_for_deployment": True}
    power = {"target_number": 2, "range_cm": 99, "constant": True}
    yield "DefinePower", {"power": "a", "name": "A"} | power
    psyker = {"x": 0, "y": 0, "powers": ["a"], "force_weapon": True}
    for name, side in [("a", "red"), ("b", "blue"), ("c", "blue")]:
        yield "DeployUnit", {"unit": name, "side": side, "name": name} | psyker
    yield "MoveUnit", {"unit": "a", "x": 1, "y": 1}
    yield "MoveUnits", {"moves": [{"unit": "a", "x": 2, "y": 2}]}
    yield "RemoveUnit", {"unit": "c"}
    yield "SaveArmy", {"army": "a", "name": "A", "side": "red"}
    yield "DeployArmy", {"army": "a", "side": "blue"}
    yield "EndBattle", {}
    yield "Rematch", {}
    for side in ("red", "blue"):
        yield "FinishDeploying", {"side": side}
    yield "DealWarpCards", {"initiative": "red"}
    yield "Pass", {"side": "red"}
    yield "EndTurn", {}


def _is_taken(session, name, args):
    try:
        session.decide(name, **args)
    except Refusal:
        return False
    return True


def play(session, rng, size):
    """Returns the names of the commands that were committed."""
    committed = set()

    def give(name, args):
        with suppress(Refusal):
            session.give(name, **args)
            committed.add(name)

    def give_pushed(name, args):
        """One field after another is made extreme, if the rules take that. It is then undone."""
        fields, before = types.type_info(RULES.sendable[name]).fields, session.current.head.seq
        session.log.remember(session.current.state)
        # 2,000 copies are tried elsewhere, and would only slow this down.
        for field in [each for each in rng.sample(fields, len(fields)) if each.name != "copies"]:
            tries = (
                args | {field.encode_name: _value(field.type, rng, extreme=True)} for _ in "123"
            )
            args = next(filter(partial(_is_taken, session, name), tries), args)
        give(name, args)
        give("Undo", {"to": before, "anyway": True})

    for name, side in [("Ana", "red"), ("Ben", "blue")]:
        session.give("AddMember", name=name, role="player", side=side)
    for name, args in _story(size):
        give_pushed(name, args)
        give(name, args)
    for name in [each for each in RULES.sendable if each not in committed]:
        kind = types.type_info(RULES.sendable[name])
        tries = (_value(kind, rng, extreme=False) for _ in range(20))
        if (args := next(filter(partial(_is_taken, session, name), tries), None)) is not None:
            give_pushed(name, args)
    for _ in range(60):
        moves = view(session.current.state, session.gm).actions.moves
        if not (moves := [each for each in moves if each.type not in committed] or moves):
            break
        move = rng.choice(moves)
        args = move.args | {key: rng.choice(choices) for key, choices in move.choose.items()}
        if move.type not in committed:
            give_pushed(move.type, args)
        give(move.type, args)
    give("RollDice", {"expression": "1d20", "secret": True, "id": "last"})
    give("Correct", {"command": "last", "args": {"expression": _DICE[1]}})
    give("OpenDispute", {"roll": (roll := session.current.state.dice.rolls), "reason": _TEXT[1]})
    give("RuleOnDispute", {"roll": roll, "ruling": "overturned", "remedy": "reroll"})
    give("RevealRoll", {"roll": session.current.state.dice.rolls})
    give("Propose", {"command": "Undo", "args": {"to": 2**53 - 1}})
    give("DropProposal", {})
    give("Undo", {"anyway": True})
    give("Redo", {})
    give("UndoKeepingCorrections", {"to": session.current.head.seq - 40, "anyway": True})
    return committed
