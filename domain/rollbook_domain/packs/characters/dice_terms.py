"""A character's counters, skills and attributes as terms of dice: `1d6*Level`, `d20+PE`."""

from contextlib import suppress

from msgspec.structs import replace

from rollbook_domain.pack import ROLLER, Expression, Malformed, Named, Play, Roller, admits, parse
from rollbook_domain.packs.characters.sheet_rules import sheet_rules
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.characters.targets import act_as


def terms_of(play: Play, sheet: Character) -> tuple[Named, ...]:
    """The numbers that this character's dice may name. An attribute is given no `kind`, so it wins
    over a counter or a skill of the same name, and adding one does not change stored dice."""
    return (
        *[Named(name, each.value, kind="counter") for name, each in sheet.counters.items()],
        *[Named(name, chance, kind="skill") for name, chance in sheet.skills.items()],
        *[Named(it.label, it.term(sheet), (it.key,)) for it in sheet_rules(play).attributes],
    )


def read_dice(play: Play, text: str, sheet: Character | None) -> Expression:
    """Dice that may name the numbers of this sheet. Read them before the first roll."""
    if sheet is None:
        return play.expression(text)
    # Most dice name nothing, and those are read once for all sheets.
    with suppress(Malformed):
        return play.expression(text)
    # A mistake in the notation is refused here, with its own message, since it tells no secret.
    parse(text, play.limits, names=None)
    try:
        dice = parse(text, play.limits, names=terms_of(play, sheet))
    except Malformed as refusal:
        # The message lists the sheet's names. A correction shows it to others besides the giver, so
        # it is withheld then too.
        told = not play.retelling and admits(sheet.sheet_known_to, play.actor)
        why = refusal.message if told else "They do not suit the sheet’s numbers."
        raise Malformed(refusal.code, f"These are {sheet.name}’s dice. {why}") from None
    return replace(dice, known_to=sheet.sheet_known_to)


@ROLLER.supplied_by
def roller(play: Play, character: str) -> Roller:
    sheet = act_as(play, character)
    return Roller(sheet.name, sheet.known_to, terms_of(play, sheet), sheet.sheet_known_to)
