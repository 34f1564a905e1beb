"""What a sheet keeps ready for later rolls: standing modifiers and saved attacks."""

from collections.abc import Sequence

from msgspec.structs import replace

from rollbook_domain.pack import (
    ByHand,
    Game,
    Member,
    Modifier,
    Name,
    Play,
    Refusal,
    Signed,
    declared,
    folded,
    spelled,
)
from rollbook_domain.packs.characters.amounts import read_amount
from rollbook_domain.packs.characters.applying_effects import check_effect
from rollbook_domain.packs.characters.edits import merged, record_edit
from rollbook_domain.packs.characters.effect import Amount, Effect, Uses
from rollbook_domain.packs.characters.size_limits import require_share
from rollbook_domain.packs.characters.state import (
    Character,
    CharacterId,
    Modifiers,
    SavedAttack,
    StandingModifier,
)
from rollbook_domain.packs.characters.targets import ByCharacter, OnTargets, act_as

_MOST_SAVED = 50


def declared_source(source: str) -> str:
    return Modifier(source, 0).as_declared().source


def as_declared(play: Play, attack: SavedAttack) -> SavedAttack:
    """Marks what a player gives as their own word."""
    theirs = play.actor.role != "gm" and attack.effect is not None
    return replace(attack, modifiers=declared(play, attack.modifiers), declared_effect=theirs)


def _others(sheet: Character, source: str) -> tuple[StandingModifier, ...]:
    """A source is the same whether or not it is marked as a player's word."""
    same = folded(declared_source(source))
    return tuple([it for it in sheet.modifiers if folded(declared_source(it.source)) != same])


class SetModifier(OnTargets, frozen=True, kw_only=True):
    """Puts a standing modifier on a sheet, such as a combat skill, a level or armour. It enters
    every roll of the kinds in `applies_to`, and replaces any other of the same source."""

    edits = True

    source: Name
    value: Signed
    applies_to: Uses

    def decide(self, play: Play) -> None:
        for old in self.found(play):
            source = spelled(self.source, [each.source for each in old.modifiers])
            modifier = StandingModifier(source, self.value, self.applies_to)
            record_edit(play, old, replace(old, modifiers=(*_others(old, self.source), modifier)))


class RemoveModifier(OnTargets, frozen=True, kw_only=True):
    """Takes the standing modifier of this source off each target that has it."""

    edits = True

    source: Name

    def decide(self, play: Play) -> None:
        found = self.found(play)
        if all(_others(old, self.source) == old.modifiers for old in found):
            raise Refusal("no_such_modifier", f"No target has a modifier from {self.source!r}.")
        for old in found:
            record_edit(play, old, replace(old, modifiers=_others(old, self.source)))


def saved_attack(sheet: Character, attack: str) -> SavedAttack:
    attack = spelled(attack, sheet.attacks)
    if attack not in sheet.attacks:
        saved = ", ".join(sheet.attacks) or "none"
        raise Refusal(
            "no_such_saved_attack", f"{sheet.name} has no saved attack {attack!r}. Saved: {saved}."
        )
    return sheet.attacks[attack]


class SaveAttack(ByCharacter, frozen=True):
    """Keeps an attack on the sheet under a name, for Attack's `using`. The modifiers are to hit.
    It replaces any other of that name. `spends` names an item or a counter: each attack takes
    one, and is refused when there is none. Its `effect` is applied to whomever a hit lands on."""

    by_hand = "modifier"

    character: CharacterId
    name: Name
    damage: Amount
    ranged: bool = False
    modifiers: Modifiers = ()
    spends: Name | None = None
    effect: Effect | None = None

    def modifies(self) -> bool:
        return any(each.value for each in self.modifiers)

    def done_by_hand(self, game: Game, giver: Member) -> Sequence[ByHand]:
        """A player's new attack is listed too, or they could forget an old one and save it anew."""
        return super().done_by_hand(game, giver) if giver.role == "gm" else ["saved_attack"]

    def decide(self, play: Play) -> None:
        old = act_as(play, self.character)
        read_amount(play, self.damage, old)
        check_effect(play, self.effect)
        attack = SavedAttack(self.damage, self.ranged, self.modifiers, self.spends, self.effect)
        attack = as_declared(play, attack)
        attacks = {**old.attacks, spelled(self.name, old.attacks): attack}
        play.require(
            len(attacks) <= max(_MOST_SAVED, len(old.attacks)),
            "too_many_saved_attacks",
            f"A sheet keeps {_MOST_SAVED} attacks at most. Use ForgetAttack on one first.",
        )
        require_share(play, replace(old, attacks=attacks))
        record_edit(play, old, replace(old, attacks=attacks))


class ForgetAttack(ByCharacter, frozen=True):
    """Takes a saved attack off the sheet."""

    minor = True

    character: CharacterId
    name: Name

    @classmethod
    def suits(cls, character: Character) -> bool:
        return super().suits(character) and bool(character.attacks)

    def decide(self, play: Play) -> None:
        old = act_as(play, self.character)
        saved_attack(old, self.name)
        attacks = merged(old.attacks, {spelled(self.name, old.attacks): None})
        record_edit(play, old, replace(old, attacks=attacks))
