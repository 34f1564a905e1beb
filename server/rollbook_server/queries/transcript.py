"""The log, or a recap of one evening, in Markdown or CSV. Whatever a member wrote stays plain
text in both."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Literal

from msgspec.structs import replace

from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.session.evenings import EveningBegan
from rollbook_domain.kernel.session.notes import NoteAdded
from rollbook_server.ledger.entry import Entry
from rollbook_server.live.errors import NotFound
from rollbook_server.live.frames import Sealed, Shown
from rollbook_server.live.updates import shown
from rollbook_server.plain_text import inert, printable
from rollbook_server.projections.tellings import BOOKKEEPING, text_of
from rollbook_server.queries.story import Passage, is_opening, names_at, passages, texts_of
from rollbook_server.queries.story_reader import StoryReader
from rollbook_server.store.log import StoredLog

Style = Literal["md", "csv"]

# With ":", "@" and the dot of "www." escaped, nothing turns into a link either.
_MARKUP = re.compile(r"[\\`*_{}\[\]<>#!|~&$:@]|(?<=www)\.", re.IGNORECASE)
# A web address takes brackets only in pairs, and no stop at its end.
_ADDRESS = re.compile(
    r"""(\bhttps?://(?:[.,:;!?'’…*]*(?:[^\s<>"“”«»()\[\].,:;!?'’…*]|\([^\s<>"()]*\)))+)""",
    re.IGNORECASE,
)
SECRETS = "This is the GM’s own recap. It holds secrets."
_TABLE = Member("", "", "spectator")


def recap_reader(member: Member, *, named: bool) -> Member:
    """A GM's recap is for handing round, so it is the table's unless they have `named` a reader."""
    return _TABLE if member.role == "gm" and not named else member


def evening_title(now: State, evening: int) -> str:
    evenings = now.table.evenings
    if evening > len(evenings):
        raise NotFound("no_such_evening", f"There is no evening {evening}: {len(evenings)} so far.")
    if not evening:
        return "Before the first evening"
    return f"Evening {evening}: {evenings[evening - 1].title}"


# Each name, with what became of its sheet from one place of the story to another.
NetChanges = Callable[[StoryReader, int, int], Iterable[tuple[str, str]]]


def transcript(
    log: StoredLog, pages: Iterable[list[Entry]], now: State, member: Member, style: Style
) -> Iterator[bytes]:
    yield heading(now, style).encode()
    for page in pages:
        events = [shown(log.read(entry), member, now=now.timeline) for entry in page]
        yield (_list(events) if style == "md" else sheet(events, now)).encode()


def heading(now: State, style: Style) -> str:
    if style == "md":
        return f"# {markdown(now.table.name)}\n\n"
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    return "\ufeffseq,time,member,type,text,undone\r\n"


def _list(events: Iterable[Shown | Sealed]) -> str:
    lines = []
    for event in events:
        if isinstance(event, Sealed):
            lines.append(f"- `{event.seq}` *sealed*\n")
        elif event.type not in BOOKKEEPING:
            text = markdown(event.text)
            if event.undone:
                text = f"{text} *played again later*" if event.retold else f"~~{text}~~ *undone*"
            lines.append(f"- `{event.seq}` {text}\n")
    return "".join(lines)


def markdown(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text).strip())


def sheet(events: Iterable[Shown | Sealed], now: State) -> str:
    names = names_at(now)
    out = io.StringIO()
    # Quoted throughout, for spreadsheets that would split at a semicolon inside a cell.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    for event in events:
        if isinstance(event, Sealed):
            writer.writerow([event.seq, "", "", "sealed", "", ""])
        else:
            who, text = inert(names.get(event.member, event.member)), inert(event.text)
            undone = "undone" if event.undone else ""
            writer.writerow([event.seq, event.time, who, event.type, text, undone])
    return out.getvalue()


# A recap is an evening as the game now stands, for a member who missed it.


def recap(
    story: StoryReader, evening: int, first: int, last: int, style: Style, net_changes: NetChanges
) -> bytes:
    """Of the part of the evening that lies from `first` to `last`."""
    title = evening_title(story.now, evening)
    start, end = story.evening(evening)
    first, last = max(first, start), min(last, end)
    told = (each for page in story.pages(first, last) for each in passages(story, page))
    if style == "csv":
        parts: Iterable[str] = [sheet(_rows(story, told), story.now)]
    else:
        number, colon, name = title.partition(": ")
        secrets = f"\n**{SECRETS}**\n" if story.member.role == "gm" else ""
        day = story.log.read(story.log.entry(start)).time[:10]
        changes = [*net_changes(story, first, last)] if first <= last else []
        parts = [
            f"## {number}{colon}{markdown(name)} ({day})\n",
            secrets,
            *_days(told),
            *_sheets(changes),
        ]
    return "".join([heading(story.now, style), *parts]).encode()


def _rows(story: StoryReader, told: Iterable[Passage]) -> Iterator[Shown]:
    for passage in told:
        origin = passage.telling.origin
        for decoded in passage.lines:
            if isinstance(event := shown(decoded, story.member), Shown):
                text = text_of(decoded.line.event)
                yield replace(event, time=origin.time, member=origin.line.member, text=text)


def _days(told: Iterable[Passage]) -> Iterator[str]:
    """A heading for each day on which the evening was played, and a line for each command."""
    for day, of_the_day in groupby(told, key=lambda each: each.telling.origin.time[:10]):
        for index, passage in enumerate(of_the_day):
            if not index:
                yield f"\n### {day}, from {passage.telling.origin.time[11:16]} UTC\n\n"
            events = [each.line.event for each in passage.lines]
            if isinstance(events[0], EveningBegan):
                continue
            between = "\n  - " if is_opening(passage.lines) else " "
            text = between.join(map(markdown, texts_of(passage.lines)))
            text = _note(events[0]) if isinstance(events[0], NoteAdded) else text
            yield f"- `{passage.telling.place}` {text}{' *changed*' if passage.changed else ''}\n"


def _note(note: NoteAdded) -> str:
    """In bold, with its paragraphs and its links, as the rest of an item in a list."""
    lines = [printable(each).strip() for each in note.text().splitlines()]
    paragraphs = (each for filled, each in groupby(lines, key=bool) if filled)
    return "\n\n  ".join(["\\\n  ".join(map(_in_bold, each)) for each in paragraphs])


def _in_bold(line: str) -> str:
    parts = enumerate(_ADDRESS.split(line))
    marked = [f"<{it}>" if at % 2 else _MARKUP.sub(r"\\\g<0>", it) for at, it in parts]
    return f"**{''.join(marked)}**"


def _sheets(changes: list[tuple[str, str]]) -> Iterator[str]:
    if changes:
        yield "\n### What changed on the sheets\n\n"
    for name, change in changes:
        yield f"- **{markdown(name)}**: {markdown(change)}\n"
