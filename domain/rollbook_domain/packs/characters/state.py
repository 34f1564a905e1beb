"""A character's sheet."""

from typing import Annotated, Literal

from msgspec import Meta

from rollbook_domain.pack import (
    EVERYONE,
    Audience,
    Count,
    DiceText,
    Id,
    Modifier,
    Name,
    Note,
    Positive,
    Signed,
    Stored,
    gm_and,
    id_of,
)
from rollbook_domain.packs.characters.attributes import Attributes, Bonuses, derived
from rollbook_domain.packs.characters.effect import (
    Amount,
    ConditionModifier,
    Effect,
    Use,
    Uses,
)

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
MELEE_ROUND = 15

Status = Literal["ok", "unconscious", "coma", "dead", "dying", "taken_out"]
Psychic = Literal["none", "minor", "major", "master"]
CharacterId = Annotated[Id, id_of("character")]
Change = Signed | DiceText
Actions = Annotated[int, Meta(ge=1, le=100, description="Turns in each round.")]
Defence = Literal["dodge", "parry", "none"]
# Bounded, since a cast repeats them for each of its targets.
Modifiers = Annotated[tuple[Modifier, ...], Meta(max_length=32)]


class StandingModifier(Stored, frozen=True):
    """A bonus or penalty that enters every roll of the kinds in `applies_to`."""

    source: Name
    value: Signed
    applies_to: Uses


class SavedAttack(Stored, frozen=True):
    """A weapon or a move, ready for Attack's `using`. The modifiers are to hit. Each
    attack takes one of the item or counter that it `spends`, and a hit that lands has its
    `effect`."""

    damage: Amount
    ranged: bool = False
    modifiers: Modifiers = ()
    spends: Name | None = None
    effect: Effect | None = None
    # A player gave the effect, so its modifiers are marked as their word.
    declared_effect: bool = False


class ConditionEffect(Stored, frozen=True):
    """What a condition does to its bearer's pools: the extra `sdc` that is left of it, and the
    `damage` and `healing` of each round."""

    sdc: int = 0
    damage: int = 0
    direct: bool = False
    healing: int = 0


class Turn(Stored, frozen=True):
    """A place in a melee round: a character's first action, or second, and so on. With no
    character, it is the round's end."""

    character: str | None
    action: int = 1


class Counter(Stored, frozen=True):
    """A named number. With a `max` it stays between 0 and that."""

    value: Signed
    max: Count | None = None


class Item(Stored, frozen=True):
    count: Positive = 1
    note: Note | None = None


class Character(Stored, frozen=True):
    id: str
    name: str
    owner: str | None = None
    # Hidden: nobody else knows that it is there. Veiled: its name is known, its sheet is not.
    hidden: bool = False
    veiled: bool = False
    object: bool = False
    psychic: Psychic = "none"
    attributes: Attributes = Attributes()
    hp: int = 10
    max_hp: int = 10
    sdc: int = 0
    max_sdc: int = 0
    power_points: int = 0
    max_power_points: int = 0
    # Rest that has not yet made a whole power point, in 86,400ths of one.
    rested: int = 0
    status: Status = "ok"
    # A knockout outlasts a coma that is healed sooner, so the two times are kept apart.
    wakes_at: int | None = None
    coma_since: int | None = None
    # Each condition, with the time at which it ends by itself.
    conditions: dict[str, int | None] = {}
    # Afraid, and not yet attacked since (C10).
    off_guard: bool = False
    skills: dict[str, int] = {}
    spells: dict[str, int] = {}
    attacks: dict[str, SavedAttack] = {}
    modifiers: tuple[StandingModifier, ...] = ()
    counters: dict[str, Counter] = {}
    items: dict[str, Item] = {}
    notes: str | None = None
    actions: int = 1
    default_defence: Defence | None = None
    condition_modifiers: dict[str, tuple[ConditionModifier, ...]] = {}
    # A condition that began in mid-round ends at that place in the round, once its time is up.
    condition_turns: dict[str, Turn] = {}
    # Seconds of healing rest, less whole days.
    convalesced: int = 0
    # Kept apart from `spells`, and always empty in an event that carries a whole sheet.
    hidden_spells: dict[str, int] = {}
    # Items that another player passed to it, each with that player, whose share it takes up.
    gifts: dict[str, str] = {}
    # The conditions whose modifiers a player gave.
    declared_conditions: tuple[str, ...] = ()
    condition_effects: dict[str, ConditionEffect] = {}
    # The conditions that leave it helpless. That shows, even through a veil.
    helpless: tuple[str, ...] = ()
    # The member who plays it for its owner, while it is on loan.
    borrower: str | None = None
    # The attributes of another pack's game, by key.
    scores: dict[str, int] = {}

    @property
    def all_spells(self) -> dict[str, int]:
        return self.spells | self.hidden_spells if self.hidden_spells else self.spells

    @property
    def players(self) -> tuple[str, ...]:
        """Those who may play it, and read all of its sheet: its owner and any borrower."""
        if self.owner is None:
            return ()
        return (self.owner, self.borrower) if self.borrower else (self.owner,)

    @property
    def player(self) -> str | None:
        """The one of those whom the game waits for."""
        return self.borrower or self.owner

    @property
    def gm_and_owner(self) -> Audience:
        """A borrower counts as an owner while the loan lasts."""
        return gm_and([self.owner, self.borrower])

    @property
    def known_to(self) -> Audience:
        return self.gm_and_owner if self.hidden else EVERYONE

    @property
    def sheet_known_to(self) -> Audience:
        return self.gm_and_owner if self.hidden or self.veiled else EVERYONE

    @property
    def can_act(self) -> bool:
        return self.status == "ok" and not self.object and not self.helpless

    @property
    def bonuses(self) -> Bonuses:
        return derived(self.attributes).bonuses

    @property
    def dies_at(self) -> int | None:
        """C15: a coma kills after P.E. hours."""
        if self.status != "coma" or self.coma_since is None:
            return None
        return self.coma_since + self.attributes.pe * HOUR

    def standing_modifiers(self, *uses: Use) -> list[Modifier]:
        def applies(each: StandingModifier | ConditionModifier) -> bool:
            return any(use in each.applies_to for use in uses)

        found = [Modifier(each.source, each.value) for each in self.modifiers if applies(each)]
        for name, its in self.condition_modifiers.items():
            own = [Modifier(name, each.value) for each in its if applies(each)]
            found += map(Modifier.as_declared, own) if name in self.declared_conditions else own
        return found


def is_alive(sheet: Character) -> bool:
    """An object never is. The unconscious, the comatose and the dying are."""
    return not sheet.object and sheet.status != "dead"


Sheets = dict[str, Character]
