"""What the GM does by hand within the rules: damage, healing, and modifiers on a roll.

It is read from the command as it was sent, so it holds for a log of any release.
"""

from typing import Any

import msgspec

from rollbook_domain.kernel.deciding.catalog import rules_of
from rollbook_domain.kernel.deciding.commands import ByHand
from rollbook_domain.kernel.deciding.record import CommandGiven
from rollbook_domain.kernel.model.events import Line
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.table.override import Override


def by_hand(opener: Line, state: State) -> ByHand | None:
    """`opener` is the first line of a commit."""
    giver, given = state.table.members.get(opener.member), opener.event
    if giver is None or giver.role != "gm" or not isinstance(given, CommandGiven):
        return None
    name = _args(given)["type"] if given.type == Override.stored_as else given.type
    kind = rules_of(state).commands.get(name)
    if kind is None or kind.by_hand != "modifier":
        return kind.by_hand if kind else None
    return "modifier" if "modifier" in given.sent and _modifies(_args(given)) else None


def _args(given: CommandGiven) -> dict[str, Any]:
    args: dict[str, Any] = msgspec.json.decode(given.sent).get("args", {})
    return args


def _modifies(value: object, *, within: bool = False) -> bool:
    """Whether it has a number other than 0, `within` an argument that is named for modifiers."""
    if isinstance(value, dict):
        return any(_modifies(it, within=within or "modifier" in key) for key, it in value.items())
    if isinstance(value, list):
        return any(_modifies(each, within=within) for each in value)
    return within and isinstance(value, int | float) and value != 0
