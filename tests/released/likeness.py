"""Holds what a command does today to what it did in a release.

An object may gain a key, and a list of offered commands a name. But a key or a name that the
release itself has in that place, at any time or for anyone, is no addition: it is how a leak
would look.
"""

import re

import jsonpatch

from tests.released.mended import OFFERED_TO_MORE, REWORDINGS

_OFFERED = ("view", "actions", "commands")


def _offers(place):
    """Whether it lists commands: a member's, or those of one of their characters."""
    return place == _OFFERED or (place[:3] == ("view", "actions", "characters") and len(place) == 4)


def _place(pointer):
    keys = [key.replace("~1", "/").replace("~0", "~") for key in pointer.split("/")[1:]]
    return ("view", *keys)


def _tellings(events):
    """The audience and the words of each line of each retold command, but for roll numbers."""
    tellings, lines = {}, []
    for event in events:
        if event["type"] in ("CommandRetold", "CommandDropped"):
            lines = tellings[str(event["data"]["at"])] = []
        if event["type"] in ("CommandsKept", "SeedKept", "DiceUsed", "DealOpened", "Intervened"):
            lines = []
        lines.append([event["audience"], re.sub(r"roll \d+", "roll", event["text"])])
    return tellings


class Likeness:
    """A place is a path with no list positions. Each comparison yields the differences."""

    def __init__(self, games):
        self.known = set()
        for step in (step for game in games for step in game["steps"]):
            preview = step["came"].get("preview", {})
            self._learn(preview, ("preview",))
            for event in step["came"].get("events", ()):
                self._learn(event["data"], (event["type"],))
            for view in step.get("views", {}).values():
                self._learn(view, ("view",))
            for patch in [*step["came"].get("patches", {}).values(), preview.get("patch", ())]:
                for operation in patch:
                    self._learn(operation.get("value"), _place(operation["path"]))

    def _learn(self, value, place):
        self.known.add(place)
        if isinstance(value, dict):
            for key, item in value.items():
                self._learn(item, (*place, key))
        elif _offers(place) and isinstance(value, list):
            self.known.update((*_OFFERED, name) for name in value)
        elif isinstance(value, list):
            for item in value:
                self._learn(item, place)

    def values(self, old, new, path, place=None):
        """With no `place`, nothing may be added."""
        if isinstance(old, dict) and isinstance(new, dict):
            for key in old:
                if key in new:
                    yield from self.values(
                        old[key], new[key], f"{path}/{key}", place and (*place, key)
                    )
                else:
                    yield f"{path}/{key} is missing: it was {old[key]!r}"
            for key in sorted(new.keys() - old.keys()):
                if place is None or (*place, key) in self.known:
                    yield f"{path}/{key} was left out, and is now {new[key]!r}"
        elif isinstance(old, list) and isinstance(new, list):
            if place and _offers(place):
                old, new = (self._as_released(names) for names in (old, new))
            if len(old) != len(new):
                yield f"{path} was {old!r}, and is now {new!r}"
            else:
                for at, pair in enumerate(zip(old, new, strict=True)):
                    yield from self.values(*pair, f"{path}/{at}", place)
        elif isinstance(old, str) and isinstance(new, str):
            if old != new and not any(reworded(old, new) for reworded in REWORDINGS):
                yield f"{path} was {old!r}, and is now {new!r}"
        elif old != new or isinstance(old, bool) != isinstance(new, bool):
            yield f"{path} was {old!r}, and is now {new!r}"

    def _as_released(self, names):
        return [it for it in names if (*_OFFERED, it) in self.known and it not in OFFERED_TO_MORE]

    def commands(self, old, new, by, views):
        """`views` are the release's, just before the command."""
        if old.keys() == {"refusal"} and new.get("preview_refusal") == new.get("refusal"):
            # Refused a step later than it was, which a client cannot tell.
            new = {"refusal": new.get("refusal")}
        if old.keys() != new.keys():
            why = [each.get("refusal") or each.get("preview_refusal") for each in (old, new)]
            yield f"/ held {list(old)} ({why[0]}), and now holds {list(new)} ({why[1]})"
            return
        for part in ("refusal", "preview_refusal"):
            yield from self.values(old.get(part), new.get(part), f"/{part}")
        keeps = any(each["type"] == "CommandsKept" for each in new.get("events", ()))
        compare = self._retold if keeps else self._events
        yield from compare(old.get("events", []), new.get("events", []))
        yield from self.values(old.get("rewinds"), new.get("rewinds"), "/rewinds", ("rewinds",))
        for member, patch in old.get("patches", {}).items():
            now = new["patches"].get(member, [])
            yield from self._patches(patch, now, f"/patches/{member}", views.get(member))
        was, now = dict(old.get("preview", {})), dict(new.get("preview", {}))
        if now.get("needs_dice"):
            # The release gave the patch to a half-finished game.
            was["patch"] = []
        if "kept" in now:
            # What is kept is not undone, so nobody is said to have seen it in vain.
            still = {each["seq"] for each in now["seen"]}
            was["seen"] = [each for each in was["seen"] if each["seq"] in still]
        if "patch" in was and "patch" in now:
            yield from self._patches(
                was.pop("patch"), now.pop("patch"), "/preview/patch", views[by]
            )
        yield from self.values(was, now, "/preview", ("preview",))

    def _events(self, old, new):
        types = [[event["type"] for event in events] for events in (old, new)]
        if types[0] != types[1]:
            yield f"/events were {types[0]}, and are now {types[1]}"
            return
        for at, (was, now) in enumerate(zip(old, new, strict=True)):
            for key in was:
                place = (was["type"],) if key == "data" else None
                yield from self.values(
                    was[key], now[key], f"/events/{at}({was['type']})/{key}", place
                )

    def _retold(self, old, new):
        """The release retold every command. Those that are still retold tell the same."""
        was, now = _tellings(old), _tellings(new)
        yield from self.values({at: was.get(at) for at in now}, now, "/events")

    def _patches(self, old, new, path, view):
        if view and any(re.search(r"/\d+(/|$)", each["path"]) for each in new):
            # A long list is now patched item by item, so the two are held to the same effect.
            new = [
                each
                for each in new
                if _place(re.sub(r"/\d+(?=/|$)", "", each["path"])) in self.known
            ]
            was, now = (jsonpatch.apply_patch(view, patch) for patch in (old, new))
            yield from self.values(was, now, path, ("view",))
            return
        paths = {each["path"] for each in old}
        new = [each for each in new if each["path"] in paths or not self._only_adds(each, view)]
        steps = [[f"{each['op']} {each['path']}" for each in patch] for patch in (old, new)]
        if steps[0] != steps[1]:
            yield f"{path} was {steps[0]}, and is now {steps[1]}"
            return
        for was, now in zip(old, new, strict=True):
            where = was["path"]
            yield from self.values(was.get("value"), now.get("value"), path + where, _place(where))

    def _only_adds(self, operation, view):
        place = _place(operation["path"])
        if place not in self.known:
            return True
        # A list is replaced whole, even when only something added to it has changed.
        if operation["op"] != "replace" or not isinstance(operation["value"], list):
            return False
        was = jsonpatch.JsonPointer(operation["path"]).resolve(view, None)
        return not any(self.values(was, operation["value"], "", place))
