"""Holds what a command does today to what it did in a release.

An object may gain a key, and a list of offered commands a name. But a key or a name that the
release itself has in that place, at any time or for anyone, is no addition: it is how a leak
would look.
"""

import jsonpatch

_OFFERED = ("view", "actions", "commands")


def _offers(place):
    """Whether it lists commands: a member's, or those of one of their characters."""
    return place == _OFFERED or (place[:3] == ("view", "actions", "characters") and len(place) == 4)


def place_of(pointer):
    keys = [key.replace("~1", "/").replace("~0", "~") for key in pointer.split("/")[1:]]
    return ("view", *keys)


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
                    self._learn(operation.get("value"), place_of(operation["path"]))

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
            if old != new and not self._reworded(old, new):
                yield f"{path} was {old!r}, and is now {new!r}"
        elif old != new or isinstance(old, bool) != isinstance(new, bool):
            yield f"{path} was {old!r}, and is now {new!r}"

    def _as_released(self, names):
        return [it for it in names if (*_OFFERED, it) in self.known]

    def _reworded(self, old, new):
        return False

    def step(self, step, came, views):
        """`views` are the release's, just before the command."""
        return list(self._commands(step["came"], came, step["by"], views))

    def _commands(self, old, new, by, views):
        if old.keys() != new.keys():
            why = [each.get("refusal") or each.get("preview_refusal") for each in (old, new)]
            yield f"/ held {list(old)} ({why[0]}), and now holds {list(new)} ({why[1]})"
            return
        for part in ("refusal", "preview_refusal", "to_declare"):
            yield from self.values(old.get(part), new.get(part), f"/{part}")
        yield from self._events(old.get("events", []), new.get("events", []))
        yield from self.values(old.get("rewinds"), new.get("rewinds"), "/rewinds", ("rewinds",))
        for member, patch in old.get("patches", {}).items():
            now = new["patches"].get(member, [])
            yield from self._patches(patch, now, f"/patches/{member}", views.get(member))
        was, now = dict(old.get("preview", {})), dict(new.get("preview", {}))
        yield from self._previews(was, now, views.get(by))

    def _previews(self, was, now, view):
        if "patch" in was and "patch" in now:
            yield from self._patches(was.pop("patch"), now.pop("patch"), "/preview/patch", view)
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

    def _patches(self, old, new, path, view):
        paths = {each["path"] for each in old}
        new = [each for each in new if each["path"] in paths or not self._only_adds(each, view)]
        steps = [[f"{each['op']} {each['path']}" for each in patch] for patch in (old, new)]
        if steps[0] != steps[1]:
            yield f"{path} was {steps[0]}, and is now {steps[1]}"
            return
        for was, now in zip(old, new, strict=True):
            where = was["path"]
            yield from self.values(
                was.get("value"), now.get("value"), path + where, place_of(where)
            )

    def _only_adds(self, operation, view):
        place = place_of(operation["path"])
        if place not in self.known:
            return True
        # A list is replaced whole, even when only something added to it has changed.
        if operation["op"] != "replace" or not isinstance(operation["value"], list):
            return False
        was = jsonpatch.JsonPointer(operation["path"]).resolve(view, None)
        return not any(self.values(was, operation["value"], "", place))
