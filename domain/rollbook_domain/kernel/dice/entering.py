"""Real dice: which a command will ask for, and which of the entered faces it did not need."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from rollbook_domain.kernel.dice.roll import DiceRolled, Roll
from rollbook_domain.kernel.dice.rolling import throw
from rollbook_domain.kernel.dice.sources import Binding, Drawn, Thrown, entered_cards
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.events import Line
from rollbook_domain.kernel.model.table import Member


class AskedRoll(Struct, frozen=True):
    """A roll that takes real dice, with the number of sides of each, in order."""

    who: str
    purpose: str
    sides: tuple[int, ...]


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
        self.asked.append(AskedRoll(roll.who, roll.purpose, result.sides))
        if self._short:
            raise NoMoreFaces
        return Thrown(result, "entered")

    def _face(self, sides: int) -> int:
        self._taken += 1
        if self._taken <= len(self._entered) and 1 <= self._entered[self._taken - 1] <= sides:
            return self._entered[self._taken - 1]
        self._short = True
        # A middling face, which is the least likely to explode or be rolled again.
        return (sides + 1) // 2

    def draw(self, deck: Sequence[str], count: int, entered: Sequence[str] | None) -> Drawn:
        return entered_cards(deck, count, deck)


def unused_faces(entered: Sequence[int], lines: Iterable[Line]) -> list[int]:
    """Faces are taken from the front. Those that a correction reuses were entered earlier."""
    rolls = [line.event for line in lines if isinstance(line.event, DiceRolled)]
    taken = [len(roll.faces) - len(roll.reused) for roll in rolls if roll.source == "entered"]
    return list(entered[sum(taken) :])
