"""What has changed on purpose since release 0.1.0. None of it excuses a later release's games."""

import re

import jsonpatch

from tests.released.likeness import Likeness, place_of
from tests.released.mended import OFFERED_TO_MORE, REASONS, REWORDINGS

FIRST = "0.1.0"


def likeness_to(release):
    return LikenessToFirst if release == FIRST else Likeness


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


class LikenessToFirst(Likeness):
    def step(self, step, came, views):
        wrong = super().step(step, came, views)
        return [] if wrong and any(reason(step, came) for reason in REASONS) else wrong

    def _reworded(self, old, new):
        return any(reworded(old, new) for reworded in REWORDINGS)

    def _as_released(self, names):
        return [it for it in super()._as_released(names) if it not in OFFERED_TO_MORE]

    def _commands(self, old, new, by, views):
        if old.keys() == {"refusal"} and new.get("preview_refusal") == new.get("refusal"):
            # Refused a step later than it was, which a client cannot tell.
            new = {"refusal": new.get("refusal")}
        return super()._commands(old, new, by, views)

    def _previews(self, was, now, view):
        if now.get("needs_dice"):
            # The release gave the patch to a half-finished game.
            was["patch"] = []
        if "kept" in now:
            # What is kept is not undone, so nobody is said to have seen it in vain.
            still = {each["seq"] for each in now["seen"]}
            was["seen"] = [each for each in was["seen"] if each["seq"] in still]
        return super()._previews(was, now, view)

    def _events(self, old, new):
        if not any(each["type"] == "CommandsKept" for each in new):
            return super()._events(old, new)
        # The release retold every command. Those that are still retold tell the same.
        was, now = _tellings(old), _tellings(new)
        return self.values({at: was.get(at) for at in now}, now, "/events")

    def _patches(self, old, new, path, view):
        if view and any(re.search(r"/\d+(/|$)", each["path"]) for each in new):
            # A long list is now patched item by item, so the two are held to the same effect.
            new = [
                each
                for each in new
                if place_of(re.sub(r"/\d+(?=/|$)", "", each["path"])) in self.known
            ]
            was, now = (jsonpatch.apply_patch(view, patch) for patch in (old, new))
            return self.values(was, now, path, ("view",))
        return super()._patches(old, new, path, view)
