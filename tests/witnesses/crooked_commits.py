"""Ways for a host to write a witnessed commit otherwise than it was decided. Each edits the list
of its bodies, and is named by the id of the command that it is tried on."""


def _data(bodies, type):
    return next(each["data"] for each in bodies if each["type"] == type)


def _put(type, *path, **changes):
    def edit(bodies):
        part = _data(bodies, type)
        for key in path:
            part = part[key]
        part.update({k: v(part[k]) if callable(v) else v for k, v in changes.items()})

    return edit


def _roll(**changes):
    return _put("DiceRolled", **changes)


def _body(type, **changes):
    return lambda bodies: next(b for b in bodies if b["type"] == type).update(changes)


def _more(type, data=None):
    """One more entry at the end: a copy of the first of this type, unless it has `data`."""
    return lambda b: b.append(b[0] | {"type": type, "data": data or _data(b, type)})


def _check(verdict, ruled=None):
    target = {"comparison": "over", "base": 5000, "modifiers": [], "against": None}
    return [{"target": target, "verdict": verdict, "ruled": ruled}]


def _reuse(bodies):
    """The first die is honest, so that it is still the declared draw."""
    roll = _data(bodies, "DiceRolled")
    roll["faces"][1:] = [1000, 1000]
    roll["reused"] = [{"face": face, "roll": 1, "was": 0} for face in (1, 2)]
    roll["total"] = sum(roll["faces"])


def _unsign(bodies):
    """The host's own seat answers last."""
    answers = _data(bodies, "DiceUsed")["witnesses"]
    answers[-1] = answers[-1][:-128] + answers[0][-128:]


def _count_twice(bodies):
    roll = _data(bodies, "DiceRolled")
    roll.update(working=[{"use": [0, 0, 0]}], total=3 * roll["faces"][0])


def _pass_for_fate(bodies):
    roll = _data(bodies, "DiceRolled")
    roll["working"][0]["fate"] = True
    roll["total"] -= 2 * len(roll["faces"])


def _overflow(bodies):
    _data(bodies, "DiceRolled")["working"] += [2**53 - 1, "+", 2**53 - 1, "-"]


_ZEROS = "0" * 64

# A witness can read these, so it stays at the table.
UNSOUND = {
    "wrong_total": _roll(total=lambda total: total + 19),
    "unadded_modifier": _roll(modifiers=[{"source": "luck", "value": 5}]),
    "face_counted_twice": _count_twice,
    "too_many_kept": _put("DiceRolled", "working", 0, highest=4),
    "sum_for_a_count": _put("DiceRolled", "working", 0, at_least=1001),
    "sum_for_a_low_count": _put("DiceRolled", "working", 0, at_most=0),
    "no_fate_dice": _pass_for_fate,
    "working_overflows": _overflow,
    "working_left_over": _roll(working=lambda working: [7, *working]),
    "wrong_verdict": _roll(checks=_check("success")),
    "ruled_without_override": _roll(checks=_check("failure", "success")),
    "natural_ignored": _roll(
        checks=_check("failure"), naturals=[{"low": 1, "high": 1000, "verdict": "success"}]
    ),
    "natural_that_did_not_fall": _roll(natural=1001),
    "reused_outside_a_correction": _reuse,
    "another_roller": _roll(member="m2"),
    "another_number": _roll(roll=999),
    "replaces_a_later_roll": _put("DiceUsed", "rolls", 0, replaces=999),
    "called_secret": _put("DiceUsed", "rolls", 0, secret=True),
    "wrong_binding": _put("DiceUsed", "open", binding="id"),
    "another_seed": _put("DiceUsed", "open", seed=_ZEROS),
    "idle_seed": _put("DiceUsed", secret={"number": 1, "committed_at": 1, "next": _ZEROS}),
    "answer_not_signed": _unsign,
    "another_time": _body("DiceRolled", time="yesterday"),
    "second_account": _more("DiceUsed"),
    "untold_roll": _more("DiceRolled"),
    "stray_seed": _more("SeedKept", {"number": 1, "seed": _ZEROS}),
    "stray_hand": _more("tarot.HandDealt", {"side": "red", "cards": ["sun"]}),
    "reused_deal": _more(
        "CardsDrawn", {"deck": ["a"], "cards": ["a"], "to": ["x"], "source": "server", "reused": 1}
    ),
}
# After one of these, a witness starts afresh.
UNREADABLE = {
    "total_as_text": _roll(total=str),
    "unknown_key": _roll(note="trust me"),
    "later_version": _body("DiceRolled", version=2),
    "second_command": _more("CommandGiven"),
}
