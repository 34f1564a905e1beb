"""The dice of a correction: each command gets back the faces and cards that it had."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from rollbook_domain.kernel.corrections.past_commands import PastCommand
from rollbook_domain.kernel.dice.deal import CardsDrawn
from rollbook_domain.kernel.dice.expression import throw
from rollbook_domain.kernel.dice.fate import as_entered, die_name, face_of
from rollbook_domain.kernel.dice.roll import DiceRolled, Reused, Roll, Source
from rollbook_domain.kernel.dice.sources import (
    BadFaces,
    Binding,
    Drawn,
    Faces,
    TableDice,
    Thrown,
    entered_cards,
)
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import EventLine
from rollbook_domain.kernel.model.past import Past

# Where a face first fell: the number of its roll, and its place among that roll's faces.
Origin = tuple[int, int]


class NeedsDice(Exception):
    """A die is called for that the command never rolled."""


class OldDice:
    """Faces are matched by the kind of roll, the dice and their order, and by the character too
    where several rolled. With `again`, none is reused, and each roll replaces its old one.

    `lines` hold the faces, and `shown` are the command's rolls as it now stands, which may cite
    them. Those set the order.
    """

    def __init__(
        self,
        lines: Sequence[EventLine],
        fresh: TableDice | None,
        *,
        again: bool,
        shown: Sequence[DiceRolled] = (),
    ) -> None:
        self._fresh, self._lines = fresh, lines
        rolls = {
            each.event.roll: each.event for each in lines if isinstance(each.event, DiceRolled)
        }
        self._draws = [
            (each.seq, each.event) for each in lines if isinstance(each.event, CardsDrawn)
        ]
        self._rollers: dict[str, set[str | None]] = defaultdict(set)
        for old in rolls.values():
            self._rollers[old.kind].add(old.character)
        own = [
            (number, index)
            for old in rolls.values()
            for number, index in origins_of(old)
            if number == old.roll
        ]
        self._shown = [origin for roll in shown for origin in origins_of(roll)]
        self._faces: dict[object, deque[tuple[DiceRolled, int]]] = defaultdict(deque)
        dice = {number: old.dice for number, old in rolls.items()}
        for number, index in dict.fromkeys([*self._shown, *own]):
            old, die = rolls[number], dice[number][index]
            self._faces[self._key(old.kind, old.character, die)].append((old, index))
        self._rolls = rolls
        # The old rolls that are thrown anew or entered anew, and the faces that are entered.
        self._rerolled = set(rolls) if again else set()
        self._reentered: set[int] = set()
        self._entered: dict[Origin, int] = {}
        self.spare: deque[int] = deque()

    def _key(self, kind: str, character: str | None, die: str) -> object:
        return kind, character if len(self._rollers[kind]) > 1 else None, die

    @property
    def positions(self) -> tuple[int, ...]:
        """Of the lines whose faces and cards are still the command's."""
        gone = self._rerolled | self._reentered
        return tuple(
            [
                line.seq
                for line in self._lines
                if not (isinstance(line.event, DiceRolled) and line.event.roll in gone)
            ]
        )

    @property
    def entered(self) -> list[int]:
        """The faces in use that came from real dice."""
        return [*self._as_entered().values()]

    @property
    def may_be_rerolled(self) -> bool:
        return bool(self._rolls) and not self._draws

    def _entered_origins(self) -> list[Origin]:
        return [origin for origin in self._shown if self._rolls[origin[0]].source == "entered"]

    def _as_entered(self) -> dict[Origin, int]:
        origins = self._entered_origins()
        shown = {number: self._rolls[number].shown for number in {it for it, _ in origins}}
        return {(number, index): shown[number][index] for number, index in origins}

    def reroll(self, roll: DiceRolled) -> None:
        """Gives this one roll new dice, in whichever telling of the command it stood."""
        self._rerolled = {number for number, _ in origins_of(roll)} & {n for n, _ in self._shown}
        if not self._rerolled:
            raise Refusal("nothing_to_reroll", f"The dice of roll {roll.roll} count no longer.")

    def enter(self, faces: Sequence[int]) -> None:
        """Puts these in place of the entered faces, in order. Any more serve for new dice."""
        origins = self._as_entered()
        if not origins:
            raise Refusal(
                "not_entered",
                "No face of that command was entered from real dice, and the server's are never "
                "changed. To have one rolled again, rule on a dispute about it.",
            )
        self._entered = dict(zip(origins, faces, strict=False))
        self._reentered = {at[0] for at, face in self._entered.items() if face != origins[at]}
        self.spare = deque(faces[len(origins) :])

    def throw(self, roll: Roll, binding: Binding, index: int) -> Thrown:
        reused: list[Reused] = []
        sources: list[Source] = []
        fresh: list[Faces] = []
        replaced: list[int] = []
        entered: list[int] = []

        def enter(face: int) -> int:
            sources.append("entered")
            entered.append(face)
            return face

        def face(sides: int) -> int:
            waiting = self._faces[self._key(roll.kind, roll.character, die_name(sides))]
            if waiting and waiting[0][0].roll in self._rerolled and not replaced:
                replaced.append(self._discard(waiting[0][0]))
            if waiting and not (replaced and self._rerolled):
                old, was = waiting.popleft()
                if old.roll in self._reentered:
                    replaced.append(old.roll)
                    given = self._entered.get((old.roll, was))
                    return enter(old.faces[was] if given is None else _on_die(given, sides))
                reused.append(Reused(len(sources), old.roll, was))
                sources.append(old.source)
                return old.faces[was]
            if self.spare:
                return enter(_on_die(self.spare.popleft(), sides))
            if entered:
                # One roll cannot be partly entered and partly the seed's.
                die = die_name(sides)
                raise BadFaces("too_few_dice", f"`faces` ran out: add a {die} for that roll.")
            if self._fresh is None:
                raise NeedsDice
            if not fresh:
                # A correction is sealed, so its open rolls can take only its id.
                fresh.append(self._fresh.faces(roll, "id", index))
            sources.append(self._fresh.source)
            return fresh[0](sides)

        result, replaces = throw(roll.expression, face), next(iter(replaced), None)
        if fresh and self._fresh is not None:
            source = self._fresh.source
            return Thrown(result, source, source == "server", tuple(reused), replaces)
        source = "entered" if "entered" in sources else "server"
        return Thrown(result, source, False, tuple(reused), replaces)

    def _discard(self, old: DiceRolled) -> int:
        """No other roll may take the faces of one that is thrown anew."""
        for die in set(old.dice):
            waiting = self._faces[self._key(old.kind, old.character, die)]
            others = [each for each in waiting if each[0] is not old]
            waiting.clear()
            waiting.extend(others)
        return old.roll

    def draw(self, deck: Sequence[str], count: int, entered: Sequence[str] | None) -> Drawn:
        for position, old in self._draws[-1:]:
            cards = old.cards[:count]
            if entered is not None and tuple(entered[:count]) != cards:
                break
            if len(cards) == count and not Counter(cards) - Counter(deck):
                return Drawn(cards, old.source, position)
        if entered is not None:
            return entered_cards(deck, count, entered)
        raise Refusal("cards_gone", "The cards that were dealt can no longer be dealt.")


def _on_die(given: int, sides: int) -> int:
    if (face := face_of(given, sides)) is None:
        raise BadFaces("no_such_face", f"`faces` has {as_entered(given)} for a {die_name(sides)}.")
    return face


def origins_of(roll: DiceRolled) -> list[Origin]:
    cited = {reused.face: (reused.roll, reused.was) for reused in roll.reused}
    return [cited.get(index, (roll.roll, index)) for index in range(len(roll.faces))]


def old_dice_of(
    step: PastCommand, past: Past, fresh: TableDice | None, *, again: bool = False
) -> OldDice:
    lines = [*(line for seq in step.earlier for line in past.lines(seq, seq)), *step.dice]
    shown = [line.event for line in step.events if isinstance(line.event, DiceRolled)]
    return OldDice(lines, fresh, again=again, shown=shown)
