"""What a command was decided with that its commit does not record: the host's limits, and the
order of its keys. Each possibility is one that an honest server could have met."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from rollbook_domain.kernel.deciding.record import CommandGiven
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.model.events import Line
from rollbook_domain.kernel.model.limits import Limits

_RAISED_BY = 1000


class Unlogged(Struct, frozen=True):
    sent: dict[str, Any]
    limits: Limits


def possibilities(commit: list[Line], limits: Limits) -> Iterator[Unlogged]:
    """The likeliest first."""
    given = commit[0].event
    assert isinstance(given, CommandGiven), "the verifier has seen to that"
    sent = msgspec.json.decode(given.sent)
    yield Unlogged(sent, limits)
    yield Unlogged(sent, raised := _raised(limits, commit))
    if isinstance(args := sent.get("args"), dict):
        events = msgspec.json.encode([line.event for line in commit[1:]]).decode().casefold()
        ordered = sent | {"args": {key: _as_met(item, events) for key, item in args.items()}}
        if msgspec.json.encode(ordered) != msgspec.json.encode(sent):
            yield from (Unlogged(ordered, each) for each in (limits, raised))


def _raised(limits: Limits, commit: list[Line]) -> Limits:
    faces = sum([len(line.event.faces) for line in commit if isinstance(line.event, DiceRolled)])
    raised = Limits(**{name: most * _RAISED_BY for name, most in asdict(limits).items()})
    # Dice stop exploding at this limit, so it is raised only as far as the commit shows.
    return replace(raised, dice=max(limits.dice, faces))


def _as_met(value: Any, events: str) -> Any:
    """With each table's keys in the order in which the events first name them. The log has them
    sorted, but a rule went through them as they were sent."""

    def place(key: str) -> int:
        found = re.search(rf"(?<!\w){re.escape(key.casefold())}(?!\w)", events)
        return found.start() if found else len(events)

    if isinstance(value, dict):
        return {key: _as_met(value[key], events) for key in sorted(value, key=place)}
    return [_as_met(item, events) for item in value] if isinstance(value, list) else value
