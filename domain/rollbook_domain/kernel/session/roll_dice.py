"""Dice for their own sake."""

from collections.abc import Callable
from typing import Annotated, NoReturn

from msgspec import Struct

from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.decide.needs import Need
from rollbook_domain.kernel.dice.chat import MOST_REPEATS
from rollbook_domain.kernel.dice.expression import Expression, Named
from rollbook_domain.kernel.dice.notation import parse
from rollbook_domain.kernel.dice.roll import Roll, Target
from rollbook_domain.kernel.model.audience import EVERYONE, GM_ONLY, Audience, joined_by, narrowed
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.values import DiceText, Id, Signed, id_of


class Roller(Struct, frozen=True):
    """Whom dice are rolled for, with the numbers that they may name, and who may know each."""

    name: str
    known_to: Audience = EVERYONE
    numbers: tuple[Named, ...] = ()
    numbers_known_to: Audience = EVERYONE


def _nobody(play: Play, character: str) -> NoReturn:
    raise Refusal("no_such_character", "This table has no characters. Leave out `character`.")


# Finds a character by its id, and refuses unless the actor may roll or speak for it.
ROLLER: Need[Callable[[Play, str], Roller]] = Need(_nobody)


class RollDice(Command, frozen=True):
    """Rolls any dice expression, or with `6#` in front rolls it six times. With a `character`, its
    counters, skills and attributes may be terms, as in `1d6*Level`. A secret roll is seen by the
    roller and the GM. Only they learn of a `secret_target`, and whether the total reaches it."""

    shown_with_rolls = ("expression", "purpose", "secret", "character")
    listed_under = "dice"

    expression: DiceText
    purpose: str | None = None
    secret: bool = False
    character: Annotated[Id, id_of("character")] | None = None
    secret_target: Signed | None = None

    def decide(self, play: Play) -> None:
        roller, dice = self._read(play)
        audience = roller.numbers_known_to if dice.named else roller.known_to
        screen = joined_by(GM_ONLY, play.actor)
        if self.secret:
            audience = narrowed(audience, screen)
        needs = () if self.secret_target is None else (Target("at_least", self.secret_target),)
        if dice.repeats > 1:
            play.allow_dice(dice.dice * dice.repeats)
        for count in range(1, dice.repeats + 1):
            words = [f"for {self.purpose}"] * bool(self.purpose)
            words += [f"({count} of {dice.repeats})"] * (dice.repeats > 1)
            who = roller.name, " ".join(words), self.character
            play.roll(
                Roll(dice, "dice", *who, targets=needs, audience=audience, targets_known_to=screen)
            )

    def _read(self, play: Play) -> tuple[Roller, Expression]:
        roller = Roller(play.actor.name)
        if self.character:
            # That the GM has rolled in secret for a player is marked only when the roll is opened.
            unmarked = self.secret and play.is_gm
            roller = play.supplied(ROLLER)(play.trial() if unmarked else play, self.character)
        return roller, parse(self.expression, play.limits, names=roller.numbers, repeating=True)

    def repeats(self) -> int:
        return MOST_REPEATS if "#" in self.expression else 1

    def foreseen_total(self) -> str:
        return self.expression

    def foreseen_dice(self, play: Play) -> Expression:
        return self._read(play)[1]
