"""What a spell, an item or a hit does, as the plain data that a GM fills in."""

from typing import Annotated, Literal

from msgspec import Meta

from rollbook_domain.pack import Count, DiceText, Name, Positive, Signed, Stored, folded

AFRAID = "afraid"

Amount = Count | DiceText
Duration = Positive | DiceText
Use = Literal[
    "initiative",
    "strike",
    "melee_strike",
    "ranged_strike",
    "damage",
    "melee_damage",
    "ranged_damage",
    "dodge",
    "parry",
    "skill",
    "statistic",
    "fear",
    "psi",
    "poison",
    "magic",
    "coma",
    "intimidate",
    "charm",
    "cast",
    "incoming_strike",
]
Uses = Annotated[tuple[Use, ...], Meta(min_length=1)]
SaveCheck = Literal["psi", "poison", "fear", "magic"]

_ENDING_WITH_THE_CONDITION = (
    *("modifiers", "sdc", "helpless"),
    *("damage_each_round", "heal_each_round"),
)


class ConditionModifier(Stored, frozen=True):
    """A standing modifier that ends with its condition, which is its source."""

    value: Signed
    applies_to: Uses

    @property
    def hinders(self) -> bool:
        """A bonus to an incoming strike is the attacker's."""
        return any(
            self.value > 0 if use == "incoming_strike" else self.value < 0
            for use in self.applies_to
        )

    @property
    def helps(self) -> bool:
        return ConditionModifier(-self.value, self.applies_to).hinders


ConditionModifiers = Annotated[tuple[ConditionModifier, ...], Meta(max_length=32)]


class Save(Stored, frozen=True):
    """A victim's roll to escape an effect, with the `modifier` added. `target` is the poison's
    strength, the horror factor, or the number to reach against magic; for `psi` it replaces the
    victim's own number. Success cancels the effect, or with `halves` leaves half its damage."""

    check: SaveCheck
    target: Count | None = None
    modifier: Signed = 0
    halves: bool = False

    def __post_init__(self) -> None:
        if self.target is None and self.check != "psi":
            raise ValueError(f"A `{self.check}` save needs a `target`, the number to roll against")


class Effect(Stored, frozen=True):
    """What a spell, an item or a hit does to each target: `damage`, which skips S.D.C. if it is
    `direct` and heals its user if it `drains`; hit points to `heal`; `power_points` to restore; the
    conditions that it `cures`; and a `condition`, for some `minutes` or `seconds` or until it is
    cleared. With the condition come and go its `modifiers`, extra `sdc`, being `helpless`, and
    `damage_each_round` or `heal_each_round`, whose dice are rolled once for all the rounds. A
    victim may have a `save`, of which `psi_save` with a `save_modifier` is a short form."""

    damage: Amount | None = None
    heal: Amount | None = None
    condition: Name | None = None
    minutes: Duration | None = None
    psi_save: bool = False
    save_modifier: Signed = 0
    direct: bool = False
    seconds: Duration | None = None
    modifiers: ConditionModifiers = ()
    sdc: Amount | None = None
    helpless: bool = False
    damage_each_round: Amount | None = None
    heal_each_round: Amount | None = None
    cures: Annotated[tuple[Name, ...], Meta(max_length=32)] = ()
    save: Save | None = None
    drains: bool = False
    power_points: Amount | None = None

    def __post_init__(self) -> None:
        if self.minutes is not None and self.seconds is not None:
            raise ValueError("Give `minutes` or `seconds`, not both")
        if not self.condition:
            self._check_that_nothing_lasts()
        if self.save and (self.psi_save or self.save_modifier):
            raise ValueError("Give `save`, or `psi_save` with any `save_modifier`, not both")
        if self.save_modifier and not self.psi_save:
            raise ValueError("`save_modifier` needs `psi_save: true`")
        if self.direct and not self.does_damage:
            raise ValueError("`direct` needs `damage` or `damage_each_round`")
        if self.drains and self.damage is None:
            raise ValueError("`drains` needs `damage`")
        if self.save and self.save.halves and self.damage is None:
            raise ValueError("A save that `halves` needs `damage`")

    def _check_that_nothing_lasts(self) -> None:
        for unit in ("minutes", "seconds"):
            if getattr(self, unit) is not None:
                raise ValueError(f"`{unit}` is how long a `condition` lasts: name one")
        for part in _ENDING_WITH_THE_CONDITION:
            if getattr(self, part):
                raise ValueError(f"`{part}` comes and goes with a `condition`: name one")

    @property
    def saving(self) -> Save | None:
        """Its save, in whichever form that was given."""
        return Save("psi", modifier=self.save_modifier) if self.psi_save else self.save

    @property
    def does_damage(self) -> bool:
        return self.damage is not None or self.damage_each_round is not None

    @property
    def is_hostile(self) -> bool:
        """A condition that carries no harm may be a blessing, unless it is fear."""
        hinders = self.helpless or any(each.hinders for each in self.modifiers)
        frightens = folded(self.condition or "") == AFRAID
        return self.does_damage or self.saving is not None or hinders or frightens

    @property
    def restores(self) -> bool:
        return self.heal is not None or self.power_points is not None or bool(self.cures)

    @property
    def only_heals(self) -> bool:
        return self.restores and not (self.is_hostile or self.condition)

    @property
    def needs_target(self) -> bool:
        return self.does_damage or self.restores or bool(self.condition)
