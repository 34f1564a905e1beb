"""The parts of our own game that another can withdraw."""

from rollbook_domain.pack import Feature


def _on_new_sheets(*arguments: str) -> dict[str, tuple[str, ...]]:
    return dict.fromkeys(("CreateCharacter", "DefineTemplate"), arguments)


def _in_effects(*parts: str) -> dict[str, tuple[str, ...]]:
    paths = tuple([f"effect.{each}" for each in parts])
    return dict.fromkeys(("DefineItem", "SaveAttack", "DefineSpell", "EditSpell"), paths)


# An object has S.D.C. alone, so it goes too.
SDC = Feature(
    "sdc",
    arguments={
        **_on_new_sheets("sdc", "object"),
        "EditCharacter": ("sdc", "max_sdc", "by.max_sdc"),
        "ApplyDamage": ("direct",),
        "Attack": ("direct",),
        "SetCondition": ("sdc", "direct"),
        **_in_effects("sdc", "direct"),
        "Heal": ("sdc",),
    },
    options=["rest_heals_sdc"],
)
POWER_POINTS = Feature(
    "power_points",
    packs=["magic", "psychic"],
    arguments={
        **_on_new_sheets("power_points", "spells", "psychic"),
        **_in_effects("power_points"),
        "EditCharacter": (
            *("max_power_points", "spells", "psychic"),
            *("by.max_power_points", "by.spells"),
        ),
    },
)
ATTACKS = Feature(
    "attacks",
    commands=[
        *("Attack", "Defend", "CancelAttack", "SetDefaultDefence"),
        *("SaveAttack", "ForgetAttack"),
    ],
    arguments={
        **_on_new_sheets("attacks", "default_defence"),
        "EditCharacter": ("default_defence",),
    },
    options=["natural_twenty_defence"],
)
CHECKS = Feature(
    "checks",
    commands=["RollCheck", "AskForCheck"],
    arguments=_in_effects("save", "psi_save", "save_modifier"),
    options=["roll_under", "coma_rolls", "gm_declares"],
)
STANDING_MODIFIERS = Feature(
    "standing_modifiers",
    commands=["SetModifier", "RemoveModifier"],
    arguments={
        **_on_new_sheets("modifiers"),
        **_in_effects("modifiers"),
        "SetCondition": ("modifiers",),
    },
)

OUR_GAME = (SDC, POWER_POINTS, ATTACKS, CHECKS, STANDING_MODIFIERS)
