"""What the story reads from an event. It goes by the names of fields, so it serves any pack."""

from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from rollbook_domain.kernel.deciding.record import CommandGiven
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.history.script import CommandRetold, Corrected
from rollbook_domain.kernel.model.events import Event

Turning = Literal["fight", "fight_over", "correction"]

_NAMING = ("character", "attacker", "caster", "target")
_FIGHTS: dict[tuple[str, str | None], Turning] = {
    ("OrderSet", "rolled"): "fight",
    ("OrderSet", "ended"): "fight_over",
    ("BattleSetUp", None): "fight",
    ("BattleEnded", None): "fight_over",
}


def text_of(event: Event) -> str:
    """One line. A retold roll reads as it did at first."""
    if isinstance(event, DiceRolled) and event.reused:
        event = replace(event, reused=())
    return " ".join(event.text().splitlines())


def command_type(opener: Event) -> str:
    return opener.type if isinstance(opener, CommandGiven | CommandRetold) else opener.stored_as


def command_args(opener: Event) -> dict[str, Any] | None:
    """The host's own commits open with no command."""
    if isinstance(opener, CommandRetold):
        return dict(msgspec.json.decode(opener.args))
    if isinstance(opener, CommandGiven):
        return dict(msgspec.json.decode(opener.sent).get("args", {}))
    return None


def characters_in(event: Event) -> list[str]:
    order = getattr(getattr(event, "encounter", None), "order", ())
    changes = getattr(event, "changes", ())
    parts = [
        event,
        getattr(event, "call", None),
        *order,
        *(changes if isinstance(changes, tuple) else ()),
    ]
    named = [getattr(part, field, None) for part in parts for field in _NAMING]
    named.append(getattr(getattr(event, "sheet", None), "id", None))
    return [each for each in named if isinstance(each, str)]


def turning_of(event: Event) -> Turning | None:
    """What it marks on a timeline."""
    if isinstance(event, Corrected):
        return "correction"
    return _FIGHTS.get((event.stored_as, getattr(event, "news", None)))
