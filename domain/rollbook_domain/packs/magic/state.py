"""Spells and psy-powers as the GM defines them."""

from typing import Annotated, Literal

from msgspec.structs import replace

from rollbook_domain.pack import (
    Aggregate,
    Id,
    Lens,
    Member,
    Stored,
    id_of,
)
from rollbook_domain.packs.characters.effect import Effect as Effect

SpellId = Annotated[Id, id_of("spell")]
SpellKind = Literal["spell", "psy_power"]
Aim = Literal["self", "ally", "one", "many"]


class Spell(Stored, frozen=True):
    id: str
    name: str
    cost: int
    kind: SpellKind = "spell"
    effect: Effect | None = None
    description: str | None = None
    # A hidden spell is known to the GM, and to the members that it is `shown_to`.
    hidden: bool = False
    shown_to: tuple[str, ...] = ()
    aim: Aim = "many"
    max_targets: int | None = None

    @property
    def most_targets(self) -> int | None:
        return self.max_targets or (None if self.aim == "many" else 1)


Spells = dict[str, Spell]


def knows_of(member: Member, spell: Spell) -> bool:
    return not spell.hidden or member.role == "gm" or member.id in spell.shown_to


def spells_as_seen(spells: Spells, viewer: Member) -> Spells:
    return _known(spells, viewer, ())


def spells_as_known(spells: Spells, viewer: Member) -> Spells:
    """In a preview, a player must still be among those who know of their own hidden spells."""
    return _known(spells, viewer, (viewer.id,))


def _known(spells: Spells, viewer: Member, shown_to: tuple[str, ...]) -> Spells:
    if viewer.role == "gm":
        return spells
    return {
        key: replace(spell, shown_to=shown_to) if spell.hidden else spell
        for key, spell in spells.items()
        if knows_of(viewer, spell)
    }


def _lens(spells: Spells) -> Lens:
    in_the_know = {member for spell in spells.values() for member in spell.shown_to}
    return lambda member: member.id if member.id in in_the_know else member.role == "gm"


# An id is defined once. An edit changes later casts, and no earlier one.
SPELLS: Aggregate[Spells] = Aggregate(
    "spells", Spells, initial={}, view=spells_as_seen, as_known=spells_as_known, lens=_lens
)
