"""A command as it is sent. One decoder serves HTTP, the socket and corrections."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from rollbook_domain.kernel.decide.catalog import Catalog, read_command
from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.decide.decoding import fault_in
from rollbook_domain.kernel.decide.text_limits import check_text, is_plain, longest_text
from rollbook_domain.kernel.dice.fate import EnteredFace, as_numbers
from rollbook_domain.kernel.model.errors import Malformed
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.values import Position, Value

CommandId = Annotated[str, Meta(min_length=1, max_length=200)]
QuestionId = Annotated[str, Meta(min_length=1, max_length=200)]

_canonical = msgspec.json.Encoder(order="sorted").encode


class Envelope(Value, frozen=True):
    id: CommandId
    type: str
    args: dict[str, Any] = {}
    expect: Position | None = None
    dice: tuple[EnteredFace, ...] | None = None
    question: QuestionId | None = None


class Submission(Struct, frozen=True):
    """A command that has been understood. `sent` is its JSON with sorted keys and no spaces, and
    without its `question`, which is never stored. `app` is the one that it came through."""

    id: str
    command: Command
    sent: str
    expect: int | None = None
    dice: tuple[int, ...] | None = None
    question: str | None = None
    app: str | None = None


def read_submission(
    sent: object,
    limits: Limits,
    rules: Catalog,
    state: State | None = None,
    sender: Member | None = None,
) -> Submission:
    """Takes the decoded JSON of a command, from a member. With `state` and `sender`, a refusal
    suggests the id that was meant."""
    canonical = _canonical_text(sent)
    has_long_text = (
        not is_plain(canonical, limits) and longest_text(sent, limits) > limits.name_length
    )
    if has_long_text:
        check_text(sent, limits, Envelope)
    try:
        # The rules meet the keys in the log's order, as a correction or an audit will.
        envelope = msgspec.convert(msgspec.json.decode(canonical) if canonical else sent, Envelope)
    except msgspec.ValidationError as error:
        raise Malformed("bad_command", fault_in(sent, Envelope, "A command", error)) from None
    if has_long_text:
        check_arguments(envelope.type, envelope.args, limits, rules)
    command = read_command(envelope.type, envelope.args, rules, state=state, sender=sender)
    if envelope.question is not None and isinstance(sent, dict):
        # The name is a hash of what its giver sees, from which others could guess a secret.
        canonical = _canonical_text({key: sent[key] for key in sent.keys() - {"question"}})
    dice = as_numbers(envelope.dice)
    return Submission(envelope.id, command, canonical, envelope.expect, dice, envelope.question)


def _canonical_text(sent: object) -> str:
    """Empty if it holds what JSON in UTF-8 cannot, which the check of its text then names."""
    try:
        return _canonical(sent).decode()
    except (UnicodeError, RecursionError):
        return ""


def server_submission(
    command_id: str, command: Command, limits: Limits, rules: Catalog
) -> Submission:
    """A command that the server gives for a route or a tool, held to the same bounds."""
    args = msgspec.to_builtins(command)
    check_text(args, limits, type(command))
    for name, inner in command.carried():
        check_arguments(name, inner, limits, rules)
    sent = {"id": command_id, "type": command.stored_as, "args": args}
    return Submission(command_id, command, _canonical(sent).decode())


def check_arguments(name: str, args: dict[str, Any], limits: Limits, rules: Catalog) -> None:
    """Holds the text of a command, and of those that it carries, to their types."""
    if kind := rules.sendable.get(name):
        check_text(kind.upcast(args), limits, kind)
    try:
        carried = read_command(name, args, rules).carried()
    except Malformed:
        # It is refused for that when it is given.
        return
    for inner in carried:
        check_arguments(*inner, limits, rules)
