"""A correction as release 0.1.0 made it, for audits: it told every later command again."""

from collections.abc import Sequence

from msgspec.structs import replace

from rollbook_domain.kernel.deciding.play import Play, dice_of, draft_of
from rollbook_domain.kernel.dice.roll import DiceRolled, Roll
from rollbook_domain.kernel.dice.sources import BadFaces, Binding, TableDice, Thrown
from rollbook_domain.kernel.history.again import give_again
from rollbook_domain.kernel.history.reuse import OldDice
from rollbook_domain.kernel.history.script import (
    CommandDropped,
    Corrected,
    Step,
    script_from,
)
from rollbook_domain.kernel.history.undo import rewind, shifts
from rollbook_domain.kernel.model.audience import GM_ONLY
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import Line


class _AllNew(OldDice):
    """Every roll is thrown anew, and replaces the first old one that was for the same thing."""

    def __init__(self, lines: Sequence[Line], fresh: TableDice) -> None:
        super().__init__((), fresh, again=False)
        self._old = [line.event for line in lines if isinstance(line.event, DiceRolled)]

    def throw(self, roll: Roll, binding: Binding, index: int) -> Thrown:
        thrown = super().throw(roll, binding, index)
        for old in self._old if thrown.throw.faces else ():
            if (old.kind, old.character) == (roll.kind, roll.character):
                self._old.remove(old)
                return replace(thrown, replaces=old.roll)
        return thrown


def retell_in_full(play: Play, at: int, how: str, changes: dict[str, object]) -> None:
    script, draft = script_from(play, at), draft_of(play)
    then = play.past.state_at(script.base)
    rewind(play, Corrected(*shifts(play, then), play.actor.name, at, how), then)
    play.conceal(GM_ONLY)
    for step in script.steps:
        revised = step.at == at
        if revised and how == "drops":
            continue
        savepoint = draft.savepoint()
        try:
            _retell(play, step, changes if revised else {}, anew=revised and how == "rerolls")
        except BadFaces:
            raise
        except Refusal:
            draft.roll_back(savepoint)
            draft.add(CommandDropped(step.at))
    play.intervene("correction")


def _retell(play: Play, step: Step, changes: dict[str, object], *, anew: bool) -> None:
    args, fresh = {**step.args, **changes}, dice_of(play)
    assert isinstance(fresh, TableDice)
    lines = [*(line for seq in step.earlier for line in play.past.lines(seq, seq)), *step.dice]
    dice = _AllNew(lines, fresh) if anew else OldDice(lines, fresh, again=False)
    give_again(play, step, args, dice)
