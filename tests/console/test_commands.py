import re

from playwright.sync_api import expect

from tests.support.server import ok

# One trip to the page for each form: clicking through them all would take half a minute.
OPEN_AND_READ = """async (name) => {
  const drawn = () => new Promise((resolve) => setTimeout(resolve));
  const press = (within, words) => {
    [...document.querySelectorAll(`${within} button`)].find((b) => b.textContent === words).click();
    return drawn();
  };
  await press("header", "Commands");
  await press("dialog", name);
  const dialog = document.querySelector("dialog");
  while (dialog.textContent.endsWith("Fetching…")) await drawn();
  const form = {
    text: dialog.textContent,
    fields: [...dialog.querySelectorAll(".fields > .slot:not(fieldset *)")].map((slot) => ({
      controls: slot.querySelectorAll("input, select, textarea, button, .chips").length,
      free: slot.querySelector("textarea")?.labels[0].textContent,
    })),
    labels: [...dialog.querySelectorAll("label > span")].map((span) => span.textContent),
    sends: Boolean(dialog.querySelector("[type=submit], [type=file]")),
  };
  dialog.querySelector("[aria-label=Close]").click();
  await drawn();
  return form;
}"""
BY_CHECK = {
    *("skill", "statistic", "horror_factor", "strength", "medical_level"),
    *("opponent", "opponent_modifiers", "expression", "comparison", "label"),
}
# Those that show only once another field calls for them, or that are filled from a file.
LATER = {
    "AskForCheck": {"character", *BY_CHECK},
    "Attack": {"using", "end_turn"},
    "Correct": {"args", "faces", "member"},
    "ImportLibrary": {"definitions", "update"},
    "ImportRoster": {"characters", "spells", "changes", "added"},
    "Override": {"args"},
    "Propose": {"args"},
    "RollCheck": BY_CHECK,
    "SetCondition": {"direct"},
}
# The sheet has its own buttons for these.
ELSEWHERE = {"EditCharacter": {"notes", "gm_notes", "default_defence"}}
# A dialog that is not made from the schema, and the label there of each argument.
LABELS = {
    "OpenSecrets": {
        "after": "After line",
        "before": "Before line",
        "character": "Whose",
        "hidden": "Also those still hidden",
    }
}


def arguments_by_command(gm):
    """Of the packs that this table plays."""
    packs = {None, *gm.state()["packs"]}
    schemas = ok(gm.server.http.get("/openapi.json"))["components"]["schemas"]

    def named(schema):
        return schemas[schema["$ref"].split("/")[-1]] if "$ref" in schema else schema

    def properties(schema):
        every = named(schema).get("properties", {})
        return {name: each for name, each in every.items() if each.get("x-pack") in packs}

    union = schemas["AnyCommand"]
    listed = union.get("oneOf") or union["anyOf"]
    commands = [properties(each) for each in listed if named(each).get("x-pack") in packs]
    return {
        each["type"].get("const") or each["type"]["enum"][0]: set(properties(each["args"]))
        for each in commands
    }


def spaced(type):
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", type).capitalize()


def test_every_command_is_offered_as_a_form_with_a_field_for_each_argument(visit, battle):
    gm = battle[0]
    commands = arguments_by_command(gm)
    assert len(commands) > 60
    screen = visit(gm)
    screen.press("Commands")
    offered = screen.dialog("All commands").find("section button").all_inner_texts()
    assert sorted(offered) == sorted(map(spaced, commands))
    screen.dialog("All commands").press("Close")

    for type, names in commands.items():
        form = screen.page.evaluate(OPEN_AND_READ, spaced(type))
        # One picker gives `target` or `targets`, and the preview asks for the consents.
        spared = {"accept_dropped", "anyway", *LATER.get(type, ())}
        spared |= {"target"} if "targets" in names else set()
        spared |= ELSEWHERE.get(type, set())
        spared |= {name for name, label in LABELS.get(type, {}).items() if label in form["labels"]}
        assert sum(field["controls"] > 0 for field in form["fields"]) == len(names - spared), type
        assert {field.get("free") for field in form["fields"]} <= {
            None,
            "Note",
            "Notes",
            "Notes for the GM alone",
            "Reason",
            "Description",
        }, type
        assert form["sends"], type
        assert not re.search(r'\{"|kept as it is|undefined|\[object', form["text"]), type


def test_an_override_holds_the_form_of_the_command_that_it_wraps(visit, table):
    gm = table[0]
    screen = visit(gm)
    screen.sheet("Mira").press("Lore 40%")
    screen.press("Override…")
    form = screen.dialog("Override")
    expect(form.field("Skill")).to_have_value("Lore")
    form.choose("Rule its first check a", "Success")
    form.fill({"Reason": "She wrote the book."})
    form.submit()
    screen.log.shows("She wrote the book.", "Override")
    [roll] = gm.get("/rolls")["rolls"]
    assert roll["checks"][0]["ruled"] == "success"


def test_a_proposal_holds_the_form_of_the_command_that_it_asks_for(visit, battle):
    gm, ana, *_ = battle
    screen = visit(ana)
    screen.press("Commands")
    screen.dialog("All commands").press("Propose")
    form = screen.dialog("Propose")
    form.choose("Command", "Assign side")
    form.choose("Player", "Ana")
    form.submit()
    screen.shows("You propose")
    proposal = gm.state()["proposal"]
    assert (proposal["command"], proposal["args"]["member"]) == ("AssignSide", ana.id)


def test_a_form_says_what_it_lacks_in_its_own_words_and_works_by_keyboard(visit, table):
    gm = table[0]
    gm.give("ApplyDamage", target="ogre", amount=9)
    screen = visit(gm)
    screen.button("Commands").focus()
    screen.keys("Enter", *"heal", "Enter")
    form = screen.dialog("Heal")
    form.shows("Still to fill in: Targets.")
    screen.keys("Tab", "Space")
    expect(form.find(".verdict")).to_have_text("Say how much to heal, as with “Hit points”.")
    screen.keys("Tab", "4", "Enter")
    screen.sheet("Ogre").shows("25 / 30")
    expect(screen.button("Commands")).to_be_focused()
