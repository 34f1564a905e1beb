"""A stretch of the story, as posts for one reader."""

import re
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from rollbook_client import Json
from rollbook_discord.bridge.chat import Post

Get = Callable[[str, Json], Awaitable[Any]]

_HEADINGS = {"undo": "Undo", "redo": "Redo", "correction": "Correction", "dropped": "Correction"}
_MOST_RETOLD, _MOST_LINKS = 10, 5
# A web address that stands as a word. The group is its host.
_ADDRESS = re.compile(
    r"(?<!\S)https?://([a-z0-9.-]*[a-z0-9])(?::\d+)?(?:[/?#][\w%&+,./:;=?@#~-]{0,300}?)?"
    r"(?=[.,:;!?]*(?!\S))",
    re.IGNORECASE,
)


async def items_between(get: Get, after: int, last: int) -> list[Json]:
    items: list[Json] = []
    while after < last:
        page = await get("/story", {"notices": True, "after": after, "before": last + 1})
        items += page["story"]
        if page["seq"] <= after:
            break
        after = page["seq"]
    return items


async def posts_of(get: Get, items: Sequence[Json], case: Callable[[int], str]) -> dict[int, Post]:
    """By position. `case` gives the address of a roll's case."""
    posts = {}
    for item in items:
        changed = await _changed_by(get, item) if item["notice"] == "correction" else []
        told = [item, *changed[:_MOST_RETOLD]]
        lines = [item["text"], *[f"As corrected: {each['text']}" for each in told[1:]]]
        if more := len(changed[_MOST_RETOLD:]):
            lines.append(f"The story in the console has {more} more that changed.")
        rolls = dict.fromkeys(roll for each in told for roll in _rolls(each))
        links = [(f"Roll {roll}", case(roll)) for roll in rolls]
        if notes := [it["data"]["note"] for it in item["events"] if it["type"] == "NoteAdded"]:
            lines, links = _note(item["text"], notes[0])
        if item["text"]:
            posts[item["seq"]] = Post(lines, _HEADINGS.get(item["notice"], ""), links=links)
    return posts


def _note(text: str, note: str) -> tuple[list[str], list[tuple[str, str]]]:
    """Its paragraphs and its links. Each later paragraph is marked, so that none can pass for a
    line of the bot's own."""
    lines = note.splitlines()
    first, *later = re.split(r"\n\s*\n", "\n".join(lines).strip())
    hosts = {each[0]: each[1] for each in _ADDRESS.finditer(note)}
    links = [(f"Link to {host}", address) for address, host in hosts.items() if len(host) < 100]
    opening = text.removesuffix(" ".join(lines)) + first
    return [opening, *[f"¶ {each}" for each in later]], links[:_MOST_LINKS]


async def _changed_by(get: Get, correction: Json) -> list[Json]:
    """What a correction retells lies in its own commit, which leaves out earlier ones' changes."""
    return [
        each
        for each in await items_between(get, correction["revises"] - 1, correction["seq"] - 1)
        if each["changed"] and each["events"][0]["seq"] > correction["seq"]
    ]


def _rolls(item: Json) -> list[int]:
    shown = [each["data"]["roll"] for each in item["events"] if each["type"] == "DiceRolled"]
    return [*shown, *item["sealed_rolls"]]
