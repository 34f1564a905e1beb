"""What a release's games must hold between them."""

from collections import Counter

LEAST_ACCEPTED = 4


def gaps(catalog, games):
    accepted, refused, events = Counter(), set(), set()
    for step in (step for game in games for step in game["steps"]):
        if "refusal" in step["came"]:
            refused.add(step["sent"].get("type"))
        elif "events" in step["came"]:
            accepted[step["sent"]["type"]] += 1
            events.update(event["type"] for event in step["came"]["events"])
    for name in (*catalog["commands"], "AddMember", "RemoveMember", "IssueToken"):
        if accepted[name] < LEAST_ACCEPTED:
            yield f"{name} is accepted {accepted[name]} times, and {LEAST_ACCEPTED} are wanted"
        if name not in refused:
            yield f"{name} is never refused"
    yield from (f"{name} never happens" for name in catalog["events"] if name not in events)
    yield from (f"{name} is not in the catalog" for name in sorted(events - {*catalog["events"]}))
