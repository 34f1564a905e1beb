"""The session's book of spells and psy-powers (M1, M11)."""

from typing import Self

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, replace

from rollbook_domain.pack import (
    EVERYONE,
    GM_ONLY,
    Audience,
    Command,
    Definition,
    Game,
    GameEvent,
    Id,
    Malformed,
    Member,
    Name,
    Note,
    Play,
    Positive,
    PublicGameEvent,
    Refusal,
    State,
    arguments_of,
    counted,
    guard,
)
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.applying_effects import check_effect
from rollbook_domain.packs.characters.creation import CreateCharacter
from rollbook_domain.packs.characters.edits import merged, record_edit
from rollbook_domain.packs.characters.wording import effect_facts
from rollbook_domain.packs.magic.secrecy import (
    SpellHidden,
    hide_on_sheets,
    reveal,
    share,
    show_on_sheets,
)
from rollbook_domain.packs.magic.state import (
    SPELLS,
    Aim,
    Effect,
    Spell,
    SpellId,
    SpellKind,
    Spells,
    knows_of,
)


class SpellDefined(PublicGameEvent, frozen=True):
    """A spell or psy-power as it now stands, whether new or edited. A hidden one is sealed."""

    aggregate = SPELLS

    spell: Spell
    edited: bool

    def audience(self, state: State) -> Audience:
        return GM_ONLY if self.spell.hidden else EVERYONE

    def apply_to(self, spells: Spells) -> Spells:
        return {**spells, self.spell.id: self.spell}

    def text(self) -> str:
        spell = self.spell
        facts = [f"costs {counted(spell.cost, 'power point')}", *_aim_facts(spell)]
        facts += effect_facts(spell.effect or Effect())
        kind, now = spell.kind.replace("_", "-"), " now" if self.edited else ""
        told = "; ".join(facts).removesuffix(".")
        return f"The {'hidden ' * spell.hidden}{kind} {spell.name}{now} {told}."


def _aim_facts(spell: Spell) -> list[str]:
    if spell.aim == "self":
        return ["is cast on oneself"]
    if (most := spell.most_targets) is None:
        return []
    one, several = ("ally", "allies") if spell.aim == "ally" else ("target", "targets")
    return [f"is cast on one {one}" if most == 1 else f"is cast on up to {most} {several}"]


class SpellRemoved(GameEvent, frozen=True):
    """A spell or psy-power leaves the library."""

    aggregate = SPELLS

    spell: str
    spell_name: str

    def apply_to(self, spells: Spells) -> Spells:
        return {key: spell for key, spell in spells.items() if key != self.spell}

    def text(self) -> str:
        return f"{self.spell_name} is removed from the spells."


def find_spell(play: Play, spell: str) -> Spell:
    """To those who do not know of it, a hidden spell is one that is not there."""
    found = play.read(SPELLS).get(spell)
    if found is None or not (play.retelling or knows_of(play.actor, found)):
        raise play.unknown("spell", spell, "The GM can define it.")
    return found


def known_spells(game: Game, member: Member) -> dict[str, str]:
    return {each.id: each.name for each in game.read(SPELLS).values() if knows_of(member, each)}


def _define(play: Play, spell: Spell) -> None:
    check_effect(play, spell.effect)
    if spell.aim in ("self", "one") and spell.most_targets != 1:
        raise Malformed(
            "bad_arguments",
            f"A spell whose `aim` is `{spell.aim}` has one target. Leave out `max_targets`, or "
            "aim it at `many` or an `ally`.",
        )
    old = play.read(SPELLS).get(spell.id)
    if old and old.hidden and not spell.hidden:
        reveal(play, spell)
        return
    if old and spell.hidden and not old.hidden:
        play.record(SpellHidden(old.id, old.name))
    spell = replace(spell, shown_to=old.shown_to if old else ())
    play.record(SpellDefined(spell, edited=old is not None))
    if spell.hidden:
        hide_on_sheets(play, spell)
        share(play, spell, changed=True)
    elif old is None:
        show_on_sheets(play, spell)


class DefineSpell(Definition, frozen=True):
    """Adds a spell or a psy-power, with its cost in power points and any effect that the server
    is to apply. Everyone can read it, unless it is `hidden`: then only the GM and the players of
    those who know it can, until it is cast in sight. Its `aim` is the caster's `self`, an `ally`,
    `one` target or `many`. With `max_targets`, `ally` and `many` take up to that number."""

    shelf = "spells"

    spell: Id
    name: Name
    cost: Positive
    kind: SpellKind = "spell"
    effect: Effect | None = None
    description: Note | None = None
    hidden: bool = False
    aim: Aim = "many"
    max_targets: Positive | None = None

    def decide(self, play: Play) -> None:
        if self.spell in play.read(SPELLS):
            raise Refusal(
                "spell_exists", f"There is already a spell {self.spell!r}. Use EditSpell on it."
            )
        self.redefine(play)

    def redefine(self, play: Play) -> None:
        parts = asdict(self)
        _define(play, Spell(parts.pop("spell"), **parts))

    @classmethod
    def held(cls, game: Game) -> dict[str, Self]:
        parts = cls.__struct_fields__[1:]
        return {
            key: cls(key, **{part: getattr(spell, part) for part in parts})
            for key, spell in game.read(SPELLS).items()
        }


class OnSpell(Command, frozen=True):
    gm_only = True
    edits = True

    spell: SpellId

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return bool(game.read(SPELLS))


class EditSpell(OnSpell, frozen=True):
    """Changes a spell for later casts. An `effect`, a `description` or `max_targets` replaces
    the old one, and null removes it."""

    name: Name | None = None
    cost: Positive | None = None
    kind: SpellKind | None = None
    effect: Effect | UnsetType | None = UNSET
    description: Note | UnsetType | None = UNSET
    hidden: bool | None = None
    aim: Aim | None = None
    max_targets: Positive | UnsetType | None = UNSET

    def __post_init__(self) -> None:
        if not self._changes():
            raise ValueError("Name at least one thing to change")

    def decide(self, play: Play) -> None:
        spell = find_spell(play, self.spell)
        if self.aim in ("self", "one"):
            spell = replace(spell, max_targets=None)
        _define(play, replace(spell, **self._changes()))

    def _changes(self) -> dict[str, object]:
        return {key: getattr(self, key) for key in arguments_of(self) if key != "spell"}


class RemoveSpell(OnSpell, frozen=True):
    """Takes a spell out of the library, and off the sheet of everyone who knows it."""

    def decide(self, play: Play) -> None:
        spell = find_spell(play, self.spell)
        for sheet in play.read(SHEETS).values():
            if spell.id in sheet.all_spells:
                gone = {spell.id: None}
                spells, hidden = merged(sheet.spells, gone), merged(sheet.hidden_spells, gone)
                record_edit(play, sheet, replace(sheet, spells=spells, hidden_spells=hidden))
        if spell.hidden:
            share(play, spell)
        play.record(SpellRemoved(spell.id, spell.name), GM_ONLY if spell.hidden else EVERYONE)


@guard(CreateCharacter)
def keep_players_to_spells_they_know_of(play: Play, creation: CreateCharacter) -> None:
    """Or a player who makes a character could learn a hidden spell by guessing its id."""
    if not play.is_gm:
        for spell in creation.spells:
            find_spell(play, spell)
