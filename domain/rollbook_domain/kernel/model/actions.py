"""What a member may do now, so that a client can draw its buttons with no knowledge of rules."""

from typing import Any

from msgspec import UNSET, UnsetType

from rollbook_domain.kernel.model.values import Value


class Move(Value, frozen=True):
    """A legal command. Send `type` with `args`, plus one value for each key of `choose`."""

    type: str
    label: str
    args: dict[str, Any]
    choose: dict[str, tuple[str | int, ...]] = {}


class Question(Value, frozen=True):
    """Something that the game waits for a member to answer, as a pack puts it.

    `commands` are the types that answer it, and `args` what such a command must say if it has that
    argument. `about` holds whatever else makes it this question and no other. `yours` is false
    for a member who merely may answer, as a GM may for a player.
    """

    text: str
    commands: tuple[str, ...]
    args: dict[str, Any] = {}
    about: object = None
    yours: bool = True


class OpenQuestion(Value, frozen=True):
    """Send `id` as a command's `question`, and the command is refused once this has passed.

    It is answered by one of `commands`, with those of `args` that the command takes. `yours` says
    that the table waits for this member, who does not merely stand in for another.
    """

    id: str
    text: str
    commands: tuple[str, ...]
    args: dict[str, Any]
    yours: bool


class Actions(Value, frozen=True):
    # The command types that are worth offering.
    commands: tuple[str, ...]
    # For each character that this member plays, the command types that it can be the actor of.
    characters: dict[str, tuple[str, ...]]
    # The answers that the game is waiting for.
    moves: tuple[Move, ...]
    # What those, and the end of a turn, are answers to. Left out while none is open.
    questions: tuple[OpenQuestion, ...] | UnsetType = UNSET
