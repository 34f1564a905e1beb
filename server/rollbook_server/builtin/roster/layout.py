"""Which columns a roster has, at a table of a given game."""

from collections.abc import Collection, Mapping
from functools import cache

from rollbook_domain.kernel.decide.needs import TableRules
from rollbook_domain.packs.characters import features
from rollbook_domain.packs.characters.sheet_rules import (
    OUR_SHEET,
    Attribute,
    SheetRules,
    sheet_rules,
)
from rollbook_server.builtin.roster.cells import Headings
from rollbook_server.builtin.roster.columns import POOLS

_IN_WORDS = {
    "iq": ("intelligence", "intelligence quotient"),
    "me": ("mental endurance",),
    "ma": ("mental affinity",),
    "ps": ("physical strength", "strength"),
    "pp": ("physical prowess", "prowess"),
    "pe": ("physical endurance",),
    "pb": ("physical beauty", "beauty"),
    "spd": ("speed",),
    "per": ("per", "perc"),
    "power": ("pow",),
}
_WHO = ("character", "PC", "hero", "NPC", "monster", "creature", "enemy", "foe", "unit", "player")
_MOST = ("Max {}", "{} max", "maximum {}")
_LEFT = ("Current {}", "{} current", "{} left", "{} now")
_COLUMNS_OF = {
    features.SDC: ("sdc", "object"),
    features.POWER_POINTS: ("power_points", "isp", "psychic", "spells"),
    features.ATTACKS: ("attacks", "default_defence"),
    features.STANDING_MODIFIERS: ("modifiers",),
}


def _worded(headings: tuple[str, ...], *forms: str) -> list[str]:
    return [form.format(heading) for heading in headings for form in forms]


def _spellings(attribute: Attribute) -> list[str]:
    ours = attribute in OUR_SHEET.attributes
    others = _IN_WORDS.get(attribute.key, ()) if ours else (attribute.key,)
    return _worded((attribute.label, *others), "{}", *_MOST)


class Layout:
    def __init__(
        self, game: SheetRules, left_out: Collection[str] = (), skill_unit: str = "%"
    ) -> None:
        self.game, self.skill_unit = game, skill_unit
        self.is_ours = game is OUR_SHEET and not left_out
        # By field. The prefix keeps a game's keys apart from the other fields.
        self.attributes: Mapping[str, Attribute] = {f"@{it.key}": it for it in game.attributes}
        self.pools = {key: each for key, each in POOLS.items() if key not in left_out}
        spellings = {
            "name": ("Name", "character", "character name", "char name", "PC name"),
            "owner": ("Owner", "played by"),
            **self.pools,
            **{f"max_{key}": _worded(each, *_MOST) for key, each in self.pools.items()},
            **{f"current_{key}": _worded(each, *_LEFT) for key, each in self.pools.items()},
            "actions": ("Actions", "attacks per melee", "actions per melee"),
            **{key: (key.title(),) for key in ("psychic", "hidden", "veiled", "object")},
            **{key: (key.title(),) for key in ("skills", "attacks", "spells")},
            **{key: (key.title(),) for key in ("counters", "items", "conditions", "modifiers")},
            "default_defence": ("Default Defence", "default defense"),
            # A plain Notes column is left alone, as it may hold what the table is not to read.
            "notes": ("Sheet Notes",),
            "gm_notes": ("GM Notes",),
            **{field: _spellings(each) for field, each in self.attributes.items()},
        }
        example = ["Name", *[each.label for each in game.attributes[:2]]]
        example += [self.pools[key][0] for key in ("hp", "sdc") if key in self.pools]
        self.headings = Headings(
            "character",
            ", ".join(example),
            {field: each for field, each in spellings.items() if field not in left_out},
            {
                "name": ["names", "heroes", "enemies", *_worded(_WHO, "{}", "{}s", "{} name")],
                "hp": ("health", "life", "health points", "life points", "max health"),
            },
        )

    def assumed(self, scores: Collection[str], pools: Collection[str]) -> list[str]:
        """What a new character gets for each that its row lacks."""
        usual = {
            "hp": f"H.P. of {self.game.usual_hit_points}",
            "sdc": "S.D.C. 0",
            "power_points": "Power Points 0",
        }
        return [
            *[f"{it.label} {it.default}" for it in self.game.attributes if it.key not in scores],
            *[text for key, text in usual.items() if key in self.pools and key not in pools],
        ]


OUR_LAYOUT = Layout(OUR_SHEET)


@cache
def layout_of(rules: TableRules) -> Layout:
    left_out = [key for each, keys in _COLUMNS_OF.items() if rules.withdrawn(each) for key in keys]
    return Layout(sheet_rules(rules), left_out, "" if rules.withdrawn(features.CHECKS) else "%")
