"""Amounts that are given as a number or as dice."""

import re
from collections.abc import Sequence

from rollbook_domain.pack import (
    MAX_COUNT,
    Audience,
    Dice,
    Expression,
    Malformed,
    Play,
    Roll,
    parse,
)
from rollbook_domain.packs.characters.dice_terms import read_dice
from rollbook_domain.packs.characters.effect import Amount
from rollbook_domain.packs.characters.state import Character

Quantity = int | Expression

_OUT_OF = re.compile(r"\s*(-?[0-9]{1,9})\s*/\s*([0-9]{1,9})\s*")


def read_amount(play: Play, amount: Amount | None, sheet: Character | None = None) -> Quantity:
    """Parses an amount, which may name the numbers of `sheet`. One with no dice in it comes back as
    a plain number, so nothing is rolled for it."""
    if not isinstance(amount, str):
        return amount or 0
    return _bounded(read_dice(play, amount, sheet))


def check_amount(play: Play, amount: Amount | None) -> None:
    """Checks dice that are stored before it is known who will roll them. They may name anything."""
    if not isinstance(amount, str):
        return
    dice = parse(amount, play.limits, names=None)
    # Small letters alone, as in "lots", are far likelier to be words than a counter.
    if dice.named and dice.text == dice.named[0].name and dice.text.islower():
        raise Malformed(
            "bad_dice",
            f"{dice.text[:40]!r} is no number or dice. For a counter, a skill or an attribute "
            "by itself, start with a capital, as in Level.",
        )
    _bounded(dice)


def settled_amount(play: Play, amount: Amount, sheet: Character) -> Amount:
    """The amount with the sheet's present numbers in place of their names, to be rolled later. If
    it named any, it must be kept as secret as the sheet."""
    if isinstance(amount, str) and (dice := read_dice(play, amount, sheet)).named:
        read_amount(play, dice.settled)
        return dice.settled
    return amount


def read_for_targets(
    play: Play, targets: Sequence[Character], *amounts: Amount | None
) -> list[tuple[Sequence[Character], list[Quantity]]]:
    """Those who share each roll of these amounts, with the amounts as read for them. Plain dice
    are rolled once for all. Dice that name a sheet's numbers are each target's own."""
    if not any(_names_numbers(play, each) for each in amounts):
        return [(targets, [read_amount(play, each) for each in amounts])]
    read = [[read_amount(play, each, sheet) for each in amounts] for sheet in targets]
    play.allow_dice(sum([it.dice for own in read for it in own if isinstance(it, Expression)]))
    for sheet in targets:
        play.conceal(sheet.sheet_known_to)
    return [([sheet], own) for sheet, own in zip(targets, read, strict=True)]


def foreseen_for_targets(
    play: Play, targets: Sequence[Character], amount: Amount | None
) -> Expression | None:
    """The dice whose odds a preview shows, or None if they differ from one target to the next."""
    if not isinstance(amount, str):
        return None
    first, *others = [read_dice(play, amount, sheet) for sheet in targets]
    return first if all(each.steps == first.steps for each in others) else None


def _names_numbers(play: Play, amount: Amount | None) -> bool:
    return isinstance(amount, str) and bool(parse(amount, play.limits, names=None).named)


def _bounded(expression: Expression) -> Quantity:
    if max(expression.high, -expression.low) > MAX_COUNT:
        raise Malformed(
            "amount_too_large",
            f"{expression.text} could pass {MAX_COUNT:,}. Give a smaller amount.",
        )
    return expression if any(isinstance(s, Dice) for s in expression.steps) else expression.low


def read_pool(play: Play, amount: Amount, sheet: Character) -> tuple[Quantity, int | None]:
    """What a new pool holds and, if it is written as on a sheet ("12/20"), its maximum."""
    if not (isinstance(amount, str) and (found := _OUT_OF.fullmatch(amount))):
        return read_amount(play, amount, sheet), None
    now, most = int(found[1]), int(found[2])
    if not 0 <= now <= most:
        raise Malformed(
            "bad_arguments",
            f"{now}/{most} is read as {now} out of {most}. Give a first number from 0 to {most}.",
        )
    return now, most


def check_for_any_scores(play: Play, amount: Amount | None, sheet: Character) -> None:
    """Refuses a pool that could not be read with some attributes, where those are yet to roll."""
    if isinstance(amount, str) and _names_numbers(play, amount):
        dice = read_dice(play, amount, sheet)
        text = dice.settled
        for score in [each for each in dice.named if not each.kind]:
            for number in (score.value, f"({score.value})"):
                text = text.replace(f"{number}[{score.name}]", f"(1d1000)[{score.name}]")
        read_amount(play, text)


def roll_change(
    play: Play,
    amount: Quantity,
    kind: str,
    who: str,
    purpose: str,
    audience: Audience,
    character: str | None = None,
) -> int:
    if isinstance(amount, int):
        return amount
    return play.roll(Roll(amount, kind, who, purpose, character, audience=audience)).total


def roll_amount(
    play: Play,
    amount: Quantity,
    kind: str,
    who: str,
    purpose: str,
    audience: Audience,
    character: str | None = None,
) -> int:
    """Rolls the amount if it has dice, and gives its total, which is never less than 0."""
    return max(roll_change(play, amount, kind, who, purpose, audience, character), 0)
