"""What the projections that lag behind the log tell a member, but for words that may improve."""

from tests.story.asking import story

KEPT = ("seq", "evening", "command", "type", "changed")


def told(member):
    changes = member.get("/characters/mira/history", value="hp")["history"]
    return {
        "items": [[item[key] for key in KEPT] for item in story(member, limit=1000)],
        "wounds": [change["seq"] for change in changes],
    }
