"""Which effects a player may put on a saved attack, where only the GM declares."""

from rollbook_domain.pack import Play, folded, guard
from rollbook_domain.packs.characters.creation import CreateCharacter
from rollbook_domain.packs.characters.effect import AFRAID, Effect
from rollbook_domain.packs.characters.kit import SaveAttack
from rollbook_domain.packs.d20.options import require_gm_to_declare

_HELPFUL = ("heal", "drains", "power_points", "cures", "sdc", "heal_each_round")


def _require_a_plain_harm(play: Play, effect: Effect | None) -> None:
    """Plain damage is allowed, since a player already chooses an attack's damage. A helpful part
    is not, since they could hit themselves to get it. Nor is one that bypasses S.D.C. or takes away
    a defence, since only the GM may declare direct damage or a surprise."""
    if effect is None:
        return
    for part in ("direct", "helpless", *_HELPFUL):
        if getattr(effect, part):
            require_gm_to_declare(play, f"effect.{part}")
    if any(each.helps for each in effect.modifiers):
        require_gm_to_declare(play, "effect.modifiers")
    if folded(effect.condition or "") == AFRAID:
        require_gm_to_declare(play, "effect.condition")


@guard(SaveAttack)
def check_a_saved_attack(play: Play, saving: SaveAttack) -> None:
    _require_a_plain_harm(play, saving.effect)


@guard(CreateCharacter)
def check_a_new_characters_attacks(play: Play, creation: CreateCharacter) -> None:
    for each in creation.attacks.values():
        _require_a_plain_harm(play, each.effect)
