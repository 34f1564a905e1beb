"""Drinking a potion, throwing a flask, lighting a torch."""

from typing import Literal

from rollbook_domain.pack import GameEvent, Name, Play, Refusal, listed, narrowed
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.applying_effects import apply_effect, read_effect, roll_saves
from rollbook_domain.packs.characters.effect import Effect
from rollbook_domain.packs.characters.item_library import carried, defined_item
from rollbook_domain.packs.characters.items import lose_item
from rollbook_domain.packs.characters.state import Character, CharacterId
from rollbook_domain.packs.characters.targets import (
    ByCharacter,
    act_as,
    find_character,
    require_fit,
)


class ItemUsed(GameEvent, frozen=True):
    """A character uses an item on the `target`, who may be themselves, and who may have resisted
    it with a save."""

    character: str
    name: str
    item: str
    target: str
    target_name: str
    outcome: Literal["success", "resisted"]

    def text(self) -> str:
        at = "" if self.target == self.character else f" on {self.target_name}"
        ending = ": it is resisted" if self.outcome == "resisted" else ""
        return f"{self.name} uses {self.item}{at}{ending}."


class UseItem(ByCharacter, frozen=True):
    """Spends one of an item that the character carries, and applies its effect to the `target`,
    or with none to the character. `item` is its name or its id. One that the library does not
    define is only spent."""

    shown_with_rolls = ("character", "item", "target")

    character: CharacterId
    item: Name
    target: CharacterId | None = None

    @classmethod
    def suits(cls, character: Character) -> bool:
        return character.can_act and bool(character.items)

    def decide(self, play: Play) -> None:
        user = act_as(play, self.character)
        target = find_character(play, self.target) if self.target else user
        held, name, effect = self._found(play, user)
        require_fit(play, user, "use an item")
        ready = read_effect(play, effect or Effect(), user, name, [target])

        lose_item(play, user, held, 1)
        target = play.read(SHEETS)[target.id]
        resisted = roll_saves(play, ready, [target])
        who = user.id, user.name, name, target.id, target.name
        used = ItemUsed(*who, "resisted" if resisted else "success")
        play.record(used, narrowed(user.known_to, target.known_to))
        apply_effect(play, ready, [target], resisted)

    def warning(self, play: Play) -> str | None:
        user = find_character(play, self.character)
        _, name, effect = self._found(play, user)
        if effect is None:
            return f"The library gives {name} no effect. One will be used up, and that is all."
        if effect.is_hostile and not self.target:
            return f"{name} has no target, so it will take effect on {user.name}."
        return None

    def _found(self, play: Play, user: Character) -> tuple[str, str, Effect | None]:
        """The item as the sheet spells it, the name that it is told by, and what it does."""
        if (held := carried(play, user, self.item)) is None:
            has = listed([*user.items]) or "nothing"
            raise Refusal("no_such_item", f"{user.name} has no {self.item!r}, and carries {has}.")
        defined = defined_item(play, held)
        return (held, defined.name, defined.effect) if defined else (held, held, None)
