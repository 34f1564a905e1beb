"""Where faces come from: the committed seeds, with or without witnesses, or real dice on the
table."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NoReturn, Protocol

from msgspec import UNSET, Struct

from rollbook_domain.kernel.dice.deal import CardsDrawn
from rollbook_domain.kernel.dice.expression import Throw, fate_dice, natural_face, throw
from rollbook_domain.kernel.dice.fate import as_entered, die_name, face_of, faces_on
from rollbook_domain.kernel.dice.roll import (
    DiceRolled,
    Judged,
    Reused,
    Roll,
    Source,
    Verdict,
    judge,
)
from rollbook_domain.kernel.dice.sorting import outcome_of
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import EventLine
from rollbook_domain.kernel.model.table import Member

Run = Literal["open", "secret"]
# What goes into the faces: the command as it was sent, or only its id.
Binding = Literal["command", "id"]
Faces = Callable[[int], int]


class Seeds(Protocol):
    """The two pending seeds, as one command may use them."""

    def faces(self, run: Run, binding: Binding, index: str) -> Faces: ...

    def spend(self, run: Run) -> tuple[str, str]:
        """Gives up the seed, with the commitment to a fresh one."""


class BadFaces(Refusal):
    """The entered faces do not fit the dice that the rules ask for."""


class Thrown(Struct, frozen=True):
    throw: Throw
    source: Source
    # Whether any face came from this command's seed.
    seeded: bool = False
    reused: tuple[Reused, ...] = ()
    replaces: int | None = None
    # Given by a forecast, whose faces only stand for the many that have this outcome.
    sorted_as: str = ""

    def as_event(
        self, roll: Roll, number: int, member: str, ruled: Verdict | None, replaces: int | None
    ) -> DiceRolled:
        faces, total = self.throw.faces, roll.total(self.throw.value)
        natural = natural_face(self.throw.working, faces) if roll.naturals else None
        verdicts = [judge(target, roll.naturals, natural, total) for target in roll.targets]
        sorted_as = self.sorted_as
        if roll.sort and not sorted_as:
            sorted_as = outcome_of(roll.sort, roll.expression, self.throw)
        return DiceRolled(
            number,
            member,
            roll.character,
            roll.kind,
            roll.who,
            roll.purpose,
            source=self.source,
            secret=roll.secret,
            expression=roll.expression.text,
            sides=self.throw.sides,
            faces=faces,
            working=self.throw.working,
            modifiers=roll.modifiers,
            total=total,
            naturals=roll.naturals if faces else (),
            checks=tuple(map(Judged, roll.targets, verdicts, [ruled] * len(verdicts))),
            reused=self.reused,
            replaces=replaces,
            natural=natural if natural and natural != faces[0] else UNSET,
            sorted_as=sorted_as,
        )


class Drawn(Struct, frozen=True):
    cards: tuple[str, ...]
    source: Source
    reused: int | None = None


class DiceSource(Protocol):
    def throw(self, roll: Roll, binding: Binding, index: int) -> Thrown:
        """`index` counts the rolls that this command has taken from the same seed."""

    def draw(self, deck: Sequence[str], count: int, entered: Sequence[str] | None) -> Drawn: ...


class TableDice:
    """The entered faces if the command has any, and otherwise the seeds'."""

    def __init__(
        self, seeds: Seeds, entered: Sequence[int] | None, by: Member | None = None
    ) -> None:
        """`by` is who entered them. They enter only the faces of rolls that they may see."""
        self.source: Source = "server" if entered is None else "entered"
        self._seeds, self._entered, self._by = seeds, entered, by
        self._taken = 0
        self._rolled_unseen = False

    @property
    def spare(self) -> list[int]:
        """The entered faces that no die has taken so far."""
        return [*(self._entered or ())][self._taken :]

    def throw(self, roll: Roll, binding: Binding, index: int) -> Thrown:
        if self._entered is not None and (self._by is None or admits(roll.audience, self._by)):
            try:
                result = throw(roll.expression, self.faces(roll, binding, index))
                self._rolled_unseen |= roll.hides_targets_from(self._by)
                return Thrown(result, "entered")
            except BadFaces:
                # A refusal would now tell how a roll has gone, whose faces or targets are secret.
                if not self._rolled_unseen:
                    raise
                self._taken = len(self._entered)
        self._rolled_unseen = True
        result = throw(roll.expression, self._seeded_faces(roll, binding, index))
        return Thrown(result, "server", seeded=bool(result.faces))

    def faces(self, roll: Roll, binding: Binding, index: int) -> Faces:
        if self._entered is not None:
            entered = self._entered
            return lambda sides: self._entered_face(entered, roll, sides)
        return self._seeded_faces(roll, binding, index)

    def _seeded_faces(self, roll: Roll, binding: Binding, index: int) -> Faces:
        if roll.secret:
            return self._seeds.faces("secret", "command", str(index))
        return self._seeds.faces("open", binding, str(index))

    def _entered_face(self, entered: Sequence[int], roll: Roll, sides: int) -> int:
        what = "roll" if roll.secret else f"{roll.kind.replace('_', ' ')} roll"
        if self._taken == len(entered):
            raise BadFaces(
                "too_few_dice",
                f"`dice` ran out after {len(entered)}: add a {die_name(sides)} for the {what}.",
            )
        given = entered[self._taken]
        self._taken += 1
        if (face := face_of(given, sides)) is None:
            raise BadFaces(
                "no_such_face",
                f"Face {self._taken} of `dice` is {as_entered(given)}, but the {what} is on a "
                f"{die_name(sides)}: give {faces_on(sides)}.",
            )
        return face

    def draw(self, deck: Sequence[str], count: int, entered: Sequence[str] | None) -> Drawn:
        if entered is not None:
            return entered_cards(deck, count, entered)
        return Drawn(draw(deck, count, self._seeds.faces("secret", "command", "deal")), "server")


def draw(deck: Sequence[str], count: int, face: Faces) -> tuple[str, ...]:
    """Each card is picked by a die with as many sides as there are cards left."""
    left = list(deck)
    return tuple([left.pop(face(len(left)) - 1) for _ in range(count)])


def entered_cards(deck: Sequence[str], count: int, cards: Sequence[str]) -> Drawn:
    if len(cards) < count:
        raise Refusal("too_few_cards", f"The deal takes {count} cards; `cards` has {len(cards)}.")
    for card in Counter(cards[:count]) - Counter(deck):
        raise Refusal(
            "not_in_deck", f"The deck holds {deck.count(card)} of {card}; `cards` has more."
        )
    return Drawn(tuple(cards[:count]), "entered")


# At a table with witnesses the dice stop at the first face, until the witnesses answer.


class Draw(Struct, frozen=True):
    """What is asked of a seed, in the words that a declaration commits to."""

    run: Run
    words: tuple[str, ...]

    @classmethod
    def of_roll(cls, kind: str, expression: str, sides: int, *, secret: bool) -> "Draw":
        return cls("secret" if secret else "open", ("roll", kind, expression, str(sides)))

    @classmethod
    def of_deal(cls, deck: Sequence[str], count: int) -> "Draw":
        return cls("secret", ("deal", str(count), *deck))

    @classmethod
    def made_by(cls, event: object) -> "Draw | None":
        """None for an event that took nothing from a seed."""
        if isinstance(event, DiceRolled) and event.source == "server":
            kept = {reused.face for reused in event.reused}
            for index, sides in enumerate(event.sides):
                if index not in kept:
                    return cls.of_roll(event.kind, event.expression, sides, secret=event.secret)
        if isinstance(event, CardsDrawn) and event.source == "server" and event.reused is None:
            return cls.of_deal(event.deck, len(event.cards))
        return None


class FirstFace(Exception):
    """The command needs a seed, and so must be declared. A correction would swallow a Refusal."""

    def __init__(self, draw: Draw) -> None:
        self.draw = draw


class StoppingDice(TableDice):
    def _seeded_faces(self, roll: Roll, binding: Binding, index: int) -> Faces:
        def stop(sides: int) -> NoReturn:
            text = roll.expression.text
            raise FirstFace(Draw.of_roll(roll.kind, text, sides, secret=roll.secret))

        return stop

    def draw(self, deck: Sequence[str], count: int, entered: Sequence[str] | None) -> Drawn:
        if entered is None:
            raise FirstFace(Draw.of_deal(deck, count))
        return super().draw(deck, count, entered)


class WitnessedDice(TableDice):
    def draw(self, deck: Sequence[str], count: int, entered: Sequence[str] | None) -> Drawn:
        # Whoever could put the deck in order after seeing the nonces could choose every card.
        return super().draw(sorted(deck), count, entered)


# Real dice: which a command will ask for, and which of the entered faces it did not need.


class AskedRoll(Struct, frozen=True, omit_defaults=True):
    """A roll that takes real dice, with the number of sides of each, in order. `fate` has the
    indexes of those that are Fate dice."""

    who: str
    purpose: str
    sides: tuple[int, ...]
    fate: tuple[int, ...] = ()


class NoMoreFaces(Exception):
    """What comes next hangs on a face that has not been given, or that the member may not see."""


class AskingDice:
    """Follows the faces that have been entered so far, and notes each roll that they reach."""

    def __init__(self, entered: Sequence[int], by: Member) -> None:
        self.asked: list[AskedRoll] = []
        self._entered, self._by = entered, by
        self._taken, self._short = 0, False

    def throw(self, roll: Roll, binding: Binding, index: int) -> Thrown:
        if not admits(roll.audience, self._by):
            raise NoMoreFaces
        result = throw(roll.expression, self._face)
        fate = tuple(sorted(fate_dice(result.working)))
        self.asked.append(AskedRoll(roll.who, roll.purpose, result.sides, fate))
        if self._short or roll.hides_targets_from(self._by):
            raise NoMoreFaces
        return Thrown(result, "entered")

    def _face(self, sides: int) -> int:
        self._taken += 1
        given = self._entered[self._taken - 1 : self._taken]
        if given and (face := face_of(given[0], sides)):
            return face
        self._short = True
        # A middling face, which is the least likely to explode or be rolled again.
        return (sides + 1) // 2

    def draw(self, deck: Sequence[str], count: int, entered: Sequence[str] | None) -> Drawn:
        return entered_cards(deck, count, deck)


def unused_faces(entered: Sequence[int], lines: Iterable[EventLine]) -> list[int]:
    """Faces are taken from the front. Those that a correction reuses were entered earlier."""
    rolls = [line.event for line in lines if isinstance(line.event, DiceRolled)]
    taken = [len(roll.faces) - len(roll.reused) for roll in rolls if roll.source == "entered"]
    return list(entered[sum(taken) :])
