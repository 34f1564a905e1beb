"""Code written against a release still imports its names, and its calls still bind."""

import importlib
import shutil

import pytest

from tests.frozen.names import command_lines, describe, js_names, member
from tests.frozen.releases import LATEST, holding, load

POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
# Breaks since the latest release. The changelog gives the upgrade step for each.
CHANGED = ()
NAMED = ("POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY")


def each_module(file):
    modules = [pytest.param(*each, id=each[0]) for each in load(LATEST, file).items()]
    return pytest.mark.parametrize(("module", "names"), modules)


def unbound(old, new):
    """Why a call that fitted the `old` parameters may not fit the `new`."""
    in_order = [each for each in new if each[1] in POSITIONAL]
    by_name = {each[0]: each for each in new if each[1] in NAMED}
    matched = set()
    for at, (name, kind, optional) in enumerate(old):
        if kind.startswith("VAR_"):
            if kind not in [each[1] for each in new]:
                yield f"no longer takes any number of `{name}`"
            elif kind == "VAR_POSITIONAL" and len(in_order) != at:
                yield f"`{name}` no longer starts at position {at}"
            continue
        now = by_name.get(name) if kind in NAMED else next(iter(in_order[at:]), None)
        if now is None:
            yield f"no longer takes `{name}`"
            continue
        matched.add(now[0])
        if kind in POSITIONAL and in_order[at : at + 1] != [now]:
            yield f"`{name}` is no longer at position {at}"
        if optional and not now[2]:
            yield f"`{name}` has lost its default"
    for name, kind, optional in new:
        if not (name in matched or optional or kind.startswith("VAR_")):
            yield f"now requires `{name}`"


def holds(old, new):
    if old is None:
        return True
    if new is None or old.keys() != new.keys():
        return False
    [(shape, was)], [now] = old.items(), new.values()
    if shape == "dict":
        return all(key in now and holds(value, now[key]) for key, value in was.items())
    if shape == "set":
        return all(each in now for each in was)
    if shape == "tuple":
        rest = iter(now)
        return all(any(holds(each, other) for other in rest) for each in was)
    return was == now and isinstance(was, bool) == isinstance(now, bool)


def breaks(name, old, new, value=None):
    if old["kind"] != new["kind"]:
        # Both are read the same way.
        if (old["kind"], new["kind"]) != ("property", "value"):
            yield f"{name} was a {old['kind']}, and is now a {new['kind']}"
        return
    if old.get("parameters") is not None:
        yield from (f"{name}: {why}" for why in unbound(old["parameters"], new["parameters"] or []))
    # An event's version goes up when it gains a field.
    raised = name.endswith(".version") and new.get("data") and new["data"]["is"] > old["data"]["is"]
    if not (raised or holds(old.get("data"), new.get("data"))):
        yield f"{name} was {old['data']}, and is now {new['data']}"
    fields = old.get("fields", [])
    if [each for each in new.get("fields", []) if each in fields] != fields:
        yield f"{name} had the fields {fields}, and now has {new['fields']}"
    for each, was in old.get("members", {}).items():
        if hasattr(value, each):
            yield from breaks(f"{name}.{each}", was, member(value, each))
        else:
            yield f"{name}.{each} is gone"


def report(module, wrong):
    if wrong:
        pytest.fail("\n".join([f"In {module}:", *wrong]), pytrace=False)


@each_module("names")
def test_a_python_module_keeps_its_released_names(module, names):
    found, wrong = importlib.import_module(module), []
    for name, old in names.items():
        if name in CHANGED:
            continue
        if hasattr(found, name):
            value = getattr(found, name)
            wrong += breaks(name, old, describe(value, members=False), value)
        else:
            wrong.append(f"{name} is gone")
    report(module, wrong)


@each_module("exports")
def test_a_javascript_module_keeps_its_released_exports(module, names):
    if not shutil.which("node"):
        pytest.skip("NO NODE: install Node 20 or later, and run `npm install`")
    found, wrong = js_names()[module], []
    for name, old in names.items():
        new = found.get(name)
        if new is None:
            wrong.append(f"{name} is gone")
        elif new["kind"] != old["kind"] or new.get("takes", 0) > old.get("takes", 0):
            wrong.append(f"{name} was {old}, and is now {new}")
    report(module, wrong)


def test_the_command_lines_keep_their_released_flags_and_settings():
    found = command_lines()
    assert ["--format csv", "KEYWORD_ONLY", True] in found["rollbook export"]
    for release in holding("flags"):
        for command, old in load(release, "flags").items():
            report(command, list(unbound(old, found[command])) if command in found else ["gone"])
