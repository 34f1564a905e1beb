"""Where today's rules are meant to differ from those of release 0.1.0, and why.

Each function takes a recorded step and what comes of it today. It is true only of the narrowest
kind of step that its reason covers, and a test elsewhere holds the right value. Where the release
accepted the command, the rule also keeps its old form for audits: see kernel/model/mends.py.
"""

import re

# A player is now offered it on their own turn.
OFFERED_TO_MORE = ("NextTurn",)


def _code(came):
    return came.get("refusal", {}).get("code")


def a_limit_on_text_follows_from_the_type(step, came):
    """An unknown field is no longer taken for a note because of its name."""
    was = step["came"].get("refusal", {}).get("message", "")
    return ("unknown field `" in was or was.startswith("`notes`")) and _code(came) == "too_long"


def a_player_enters_only_the_faces_of_rolls_that_they_may_see(step, came):
    """The server rolls the others, and no refusal names their dice."""
    if "dice" not in step["sent"] or step["by"] == "m1":
        return False
    rolls = [each for each in came.get("events", ()) if each["type"] == "DiceRolled"]
    return any(not {"all", step["by"]} & set(each["audience"].split(",")) for each in rolls)


def _types(came):
    return [event["type"] for event in came.get("events", ())]


def new_units_number_on_and_take_free_places(step, came):
    """They were refused for their numbers, repeated them, or stood on other units."""
    was = step["came"]
    if _code(was) == "unit_exists":
        return "UnitsDeployed" in _types(came) and "-1'" in was["refusal"]["message"]

    def but_for_number_and_place(each):
        units = [u for event in each.get("events", ()) for u in event["data"].get("units", ())]
        return [u | dict.fromkeys(("id", "name", "x_mm", "y_mm")) for u in units]

    same = _types(was) == _types(came) and "UnitsDeployed" in _types(came)
    return same and but_for_number_and_place(was) == but_for_number_and_place(came)


def a_constant_power_ends_with_what_it_rests_on(step, came):
    """It stayed on a removed target, and after its caster had lost it."""
    others = [each for each in _types(came) if each != "ConstantPowerLapsed"]
    return others != _types(came) and others == _types(step["came"])


def what_is_upheld_takes_no_remedy(step, came):
    """A ruling could be "upheld, and undone"."""
    return _code(came) == "upheld_stands"


def only_the_disputed_roll_is_thrown_again(step, came):
    """The command's other rolls keep their faces."""
    rerolls = step["sent"].get("args", {}).get("remedy") == "reroll"
    was, now = (
        sum(e["type"] == "DiceRolled" and not e["data"]["reused"] for e in each.get("events", ()))
        for each in (step["came"], came)
    )
    return rerolls and 0 < now < was


def _kinds(came):
    return [event["type"] for event in came.get("events", ())]


def _was_refused(step, words):
    return words in step["came"].get("refusal", {}).get("message", "")


def a_sheet_has_notes(step, came):
    return _was_refused(step, "unknown field `notes`. CreateCharacter") and "events" in came


def a_skill_matches_in_any_case(step, came):
    subjects = [it["data"]["subject"] for it in came.get("events", ()) if it["type"] == "Checked"]
    return _code(step["came"]) == "skill_not_known" and any(
        _was_refused(step, it) and it.casefold() == step["sent"]["args"]["skill"].casefold()
        for it in subjects
    )


def a_player_may_end_their_own_turn(step, came):
    return _was_refused(step, "Only the GM may give NextTurn") and "events" in came


def a_condition_set_in_mid_round_lasts_until_that_place(step, came):
    """It ended with the round, perhaps having covered nobody's turn."""
    others = [each for each in _kinds(came) if each != "ConditionTimed"]
    return others != _kinds(came) and others == _kinds(step["came"])


def a_hidden_foe_that_attacks_comes_into_sight_veiled(step, came):
    """Its whole sheet went to the table."""
    shown = [it["data"] for it in step["came"].get("events", ()) if it["type"] == "SheetShown"]
    foes = {it["sheet"]["id"] for it in shown if it["sheet"]["owner"] is None}
    data = [it["data"] for it in came.get("events", ()) if it["type"] == "CharacterRevealed"]
    return "Attacked" in _kinds(came) and any(it["character"] in foes for it in data)


def a_round_ends_when_the_last_in_it_leaves(step, came):
    """The turn went back to someone who had had theirs, and the clock stood still."""
    others = [each for each in _kinds(came) if not each.startswith("TimePassed")]
    leaves = step["sent"]["type"] == "LeaveEncounter" or "CharacterRetired" in others
    return leaves and others != _kinds(came) and others == _kinds(step["came"])


def a_side_may_have_any_name(step, came):
    """It had to be an id, so "Space Marines" was refused."""
    return _was_refused(step, "matching regex") and bool(
        re.search(r"`args\.sides?(\[\d\])?`", step["came"]["refusal"]["message"])
    )


REASONS = [value for name, value in [*globals().items()] if callable(value) and name[0] != "_"]


def _a_refusal_is_in_words(was, now):
    """It was the decoder's, with patterns, types and paths. It still names the same field."""
    cause = re.sub(r" ([A-Z]\w+ takes [\w, ]+|A command is \{.*)\.$", "", was)
    if cause == was:
        return False
    decoders = re.match(r"Expected `|Object |Invalid enum|`args\S*` cannot take", cause)
    if not decoders:
        return now == re.sub(r" - at `args.*`", "", cause)
    field = re.search(r"field `(\w+)`", cause) or re.search(r"`(?:args|\$)\.(\w+)", cause)
    return not field or f"`{field[1]}`" in now


def _a_refusal_suggests_what_was_meant(was, now):
    said, hinted, _ = now.partition(" Did you mean ")
    return bool(hinted) and said.startswith("There is no ") and was.startswith(said)


def _no_command_is_used_as_a_verb(was, now):
    return was.replace("can DefineSpell it", "can define it") == now


def _rewritten(*pairs):
    """A rewording by these substitutions, and no other change."""

    def reworded(was, now):
        for pattern, words in pairs:
            was = re.sub(pattern, words, was)
        return was == now

    return reworded


# Lines that could not be read aloud. tests/domain/test_wording.py has them as they are now.
_read_aloud = _rewritten(
    (r"is seen to be conscious", "is standing"),
    (r"is seen to be ", "is "),
    (r"rests and regains 0 power points, for \d+ in all", "rests"),
    (r"gains 0 power points, and has 1\.", "still has 1 power point."),
    (r"gains 0 power points, and has (\d+)\.", r"still has \1 power points."),
    (r"(is|is no longer|leaves its target) (lit|x+)\b", r"\1 affected by \2"),
    (r"^(\w+) whispers to (the GM|\1):", r"\1 notes, for the GM’s eyes only:"),
    (r"stored from [a-z_, ]+ to none", "its stored cards go back to the deck"),
    (r"’s try to ", "’s attempt to "),
    (r"(hit does \S+), before bonuses", r"\1 damage, before bonuses"),
    (r"Now awaiting a defence: 0 hits", "No hit awaits a defence now"),
    (r"force weapon (?=from (no|yes) )", "armed with a force weapon "),
    (r"(?<=[:;] )([a-z ]+) from no to yes", r"now \1"),
    (r"(?<=[:;] )([a-z ]+) from yes to no", r"no longer \1"),
)


def _a_veiled_character_is_seen_with_its_conditions(was, now):
    name, seen, _ = was.partition(" is seen to be ")
    return bool(seen) and re.fullmatch(rf"{re.escape(name)} is .*(afraid|prone|lit)\.", now)


def _options_and_edits_are_told_in_words(was, now):
    """They had the API's spellings, and an edit that adds a line had no verb."""

    def gist(text):
        text = re.sub(r"waking time (from \d+ )?to \d+", "waking time changed", text)
        text = re.sub(r'[“”"]|(?<= )(set|in a) ', "", text.replace("_", " "))
        text = text.replace("to true", "to yes").replace("to false", "to no")
        return re.sub(r"\bok\b", "conscious", text).replace("to gm", "to GM")

    return ("The GM sets " in was or "’s sheet is edited: " in was) and gist(was) == gist(now)


def _time_may_be_given_in_hours_and_days(was, now):
    return was.startswith("Give either `minutes` or `seconds`") and "`days`, `hours`" in now


# Each takes the release's words and today's. All else that came of the step must be as it was.
REWORDINGS = [
    _a_refusal_is_in_words,
    _a_refusal_suggests_what_was_meant,
    _no_command_is_used_as_a_verb,
    _read_aloud,
    _a_veiled_character_is_seen_with_its_conditions,
    _options_and_edits_are_told_in_words,
    _time_may_be_given_in_hours_and_days,
]


def loosened(path):
    """Whether a document may drop this rule for what a client sends: a side is no longer an id,
    and a check's `targets` can stand for its `character`."""
    if path[-3:] == ("RollCheck", "required", "character"):
        return True
    return path[-1] == "pattern" and bool({"side", "sides", "initiative"} & set(path))


def widened(path, old, new):
    """A preview's schema asked for an `id`, which the server never did."""
    names = [str(each).rpartition("/")[2] for each in (old, new)]
    return path[1].endswith("/preview") and names == ["AnyCommand", "AnyPreview"]
