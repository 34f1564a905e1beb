"""The questions that are open to a member, and the check that an answer belongs to its own."""

from hashlib import sha256
from typing import Any

import msgspec

from rollbook_domain.kernel.decide.catalog import in_play, read_command, rules_of
from rollbook_domain.kernel.decide.command import Command
from rollbook_domain.kernel.decide.submission import Submission
from rollbook_domain.kernel.model.aggregates import Aggregate, OpenQuestion, Question
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import asked_at
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.text import listed

_canonical = msgspec.json.Encoder(order="sorted").encode


def may_ask(state: State, aggregate: Aggregate[Any]) -> bool:
    return aggregate.questions is not None and state.game.read(aggregate) not in (None, (), {})


def open_questions(state: State, viewer: Member) -> tuple[OpenQuestion, ...]:
    if viewer.role == "spectator":
        return ()
    playing = in_play(state)
    return tuple(
        [
            _named(question, each.key, asked_at(state, each.key, viewer))
            for each in playing.aggregates
            if each.questions and may_ask(state, each)
            for question in state.game.through(
                each.questions, each, viewer, *playing.given_to(each)
            )
            if not question.commands or {*question.commands}.difference(playing.left_out.commands)
        ]
    )


def _named(question: Question, aggregate: str, at: int) -> OpenQuestion:
    """The name is made only of what its reader can see, so it tells them nothing more."""
    name = sha256(
        _canonical([aggregate, at, question.commands, question.args, question.about])
    ).hexdigest()[:16]
    return OpenQuestion(name, question.text, question.commands, question.args, question.yours)


def check_answer(state: State, actor: Member, submission: Submission) -> None:
    """One that has passed, one that never was and another member's are all refused alike."""
    asked = open_questions(state, actor)
    found = [each for each in asked if each.id == submission.question]
    if not found:
        raise Refusal(
            "question_passed",
            "What that answers has passed: it has been answered, withdrawn or undone. "
            "Look at what is asked now.",
        )
    question, given = found[0], submission.command
    carried = [read_command(*each, rules_of(state)) for each in given.carried()]
    if not any(_answers(each, question, asked) for each in (given, *carried)):
        raise Refusal("wrong_answer", _how_to_answer(question))


def _answers(command: Command, question: OpenQuestion, asked: tuple[OpenQuestion, ...]) -> bool:
    """A command that leaves an argument out answers only the first question that it fits."""
    args = msgspec.json.decode(_canonical(command))
    fitting = [
        each
        for each in asked
        if command.answers_as() in each.commands
        and all(args.get(name) in (None, value) for name, value in each.args.items())
    ]
    taken = question.args.keys() & set(command.__struct_encode_fields__)
    is_spelled_out = all(args.get(name) is not None for name in taken)
    return question in (fitting if is_spelled_out else fitting[:1])


def _how_to_answer(question: OpenQuestion) -> str:
    args = listed([f"`{name}` {value!r}" for name, value in question.args.items()])
    return (
        f"That is no answer to the question that it names. {question.text} "
        f"Give {listed(question.commands, 'or')}{f', with {args}' if args else ''}."
    )
