"""Stand-ins for what a server gives the referee: its seeds and its log."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from random import Random

import msgspec

from rollbook_domain.kernel.dice.fate import die_name, face_of
from rollbook_domain.kernel.dice.proof import RollsRevealed
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.dice.sources import Binding, Faces, Run
from rollbook_domain.kernel.model.events import Event, EventLine
from rollbook_domain.kernel.model.past import Opening
from rollbook_domain.kernel.model.state import State


class LoadedSeeds:
    """Seeds whose faces come from a list, and after that from a seeded generator."""

    def __init__(self, rng: Random, faces: Iterable[int] = ()) -> None:
        self.rng, self.loaded, self.touched = rng, list(faces), False

    def faces(self, run: Run, binding: Binding, index: str) -> Faces:
        def face(sides: int) -> int:
            self.touched = True
            if self.loaded and index != "deal":
                given = self.loaded.pop(0)
                loaded = face_of(given, sides) if type(given) is int else None
                assert loaded, f"A {die_name(sides)} cannot show {given!r}."
                return loaded
            return self.rng.randint(1, sides)

        return face

    def spend(self, run: Run) -> tuple[str, str]:
        seed = self.rng.randbytes(32)
        return seed.hex(), hashlib.sha256(seed).hexdigest()


class MemoryPast:
    def __init__(self, start: State) -> None:
        self.log: list[EventLine] = []
        self.states = {0: start}

    def state_at(self, position: int) -> State:
        return self.states[max(seq for seq in self.states if seq <= position)]

    def lines(
        self, first: int, last: int, of: Collection[type[Event]] | None = None
    ) -> Iterator[EventLine]:
        return (line for line in self.log[first - 1 : last] if of is None or type(line.event) in of)

    def commit(self, position: int) -> list[EventLine]:
        return [line for line in self.log if line.first == self.log[position - 1].first]

    def commands(self, command: str) -> list[EventLine]:
        return [line for line in self.log if line.seq == line.first and line.command == command]

    def roll(self, number: int) -> int:
        rolls = (line.seq for line in self.log if isinstance(line.event, DiceRolled))
        return list(rolls)[number - 1]

    def revealed(self, number: int) -> bool:
        events = (line.event for line in self.log)
        return any(isinstance(each, RollsRevealed) and number in each.rolls for each in events)

    def opening(self, position: int) -> Opening:
        return Opening(position, "00", msgspec.json.encode(self.log[position - 1].event).decode())
