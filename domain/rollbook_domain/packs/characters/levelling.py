"""Raising or lowering a sheet's numbers by amounts or by dice, as a new level does."""

import re

from msgspec.structs import replace

from rollbook_domain.pack import MAX_COUNT, Audience, Expression, Id, Name, Play, Refusal, Value
from rollbook_domain.packs.characters.amounts import read_amount, roll_change
from rollbook_domain.packs.characters.counters import set_counter
from rollbook_domain.packs.characters.hidden_spells import TRUE_SPELL_NAME, hidden_among
from rollbook_domain.packs.characters.keeping import MOST_ENTRIES
from rollbook_domain.packs.characters.names import check_distinct, respelled
from rollbook_domain.packs.characters.sheet_rules import sheet_rules
from rollbook_domain.packs.characters.state import Change, Character, Counter


class Gains(Value, frozen=True):
    """Each is a number or dice, and may be negative. A pool rises and falls with its maximum. A
    term, as in `1d6+Level`, has the value from before any of these gains."""

    max_hp: Change | None = None
    max_sdc: Change | None = None
    max_power_points: Change | None = None
    attributes: dict[Name, Change] = {}
    skills: dict[Name, Change] = {}
    spells: dict[Id, Change] = {}
    counters: dict[Name, Change] = {}

    def check(self, play: Play, sheet: Character) -> None:
        """All that could refuse, before the first roll."""
        sheet_rules(play).check_keys(self.attributes)
        check_distinct(play, "by.skills", self.skills, sheet.skills)
        check_distinct(play, "by.counters", self.counters, sheet.counters)
        tables = [
            self.attributes.values(),
            map(_points, [*self.skills.values(), *self.spells.values()]),
        ]
        changes = [self.max_hp, self.max_sdc, self.max_power_points, *self.counters.values()]
        changes += [each for table in tables for each in table]
        amounts = [read_amount(play, each, sheet) for each in changes]
        play.allow_dice(sum([each.dice for each in amounts if isinstance(each, Expression)]))
        for argument, names, held in [
            ("skill", respelled(self.skills, sheet.skills), sheet.skills),
            ("spell", self.spells, sheet.spells),
        ]:
            for name in names:
                if name not in held:
                    raise Refusal(
                        f"{argument}_not_known",
                        f"{sheet.name} lacks the {argument} {name!r}. Give it in `{argument}s`.",
                    )
        counters = {*sheet.counters, *respelled(self.counters, sheet.counters)}
        room = max(MOST_ENTRIES, len(sheet.counters))
        play.require(len(counters) <= room, "sheet_full", f"A sheet keeps {room} counters.")

    def applied_to(self, play: Play, old: Character) -> Character:
        def moved(
            value: int,
            change: Change | None,
            label: str,
            least: int = 0,
            *,
            hidden: bool = False,
            name: str | None = None,
        ) -> int:
            if change is None:
                return value
            audience = old.gm_and_owner if hidden else old.sheet_known_to
            return min(
                max(value + _rolled(play, old, change, label, audience, name), least), MAX_COUNT
            )

        max_hp = moved(old.max_hp, self.max_hp, "hit points", least=1)
        max_sdc = moved(old.max_sdc, self.max_sdc, "S.D.C.")
        max_points = moved(old.max_power_points, self.max_power_points, "power points")
        new = old
        for each in sheet_rules(play).attributes:
            if (gain := self.attributes.get(each.key)) is not None:
                new = each.set_on(new, moved(each.of(old), gain, each.label, each.least))
        skills, spells = dict(old.skills), dict(old.spells)
        # In order of name, since the log keeps a command's keys sorted.
        for name, change in respelled(dict(sorted(self.skills.items())), skills).items():
            skills[name] = moved(skills[name], _points(change), name)
        hidden = hidden_among(play, self.spells)
        for key, change in sorted(self.spells.items()):
            spoken = play.supplied(TRUE_SPELL_NAME)(play, key)
            spells[key] = moved(
                spells[key], _points(change), key, hidden=key in hidden, name=spoken
            )
        return replace(
            new,
            max_hp=max_hp,
            max_sdc=max_sdc,
            max_power_points=max_points,
            hp=min(old.hp, max_hp)
            if old.status == "dead"
            else _following(old.hp, old.max_hp, max_hp),
            sdc=_following(old.sdc, old.max_sdc, max_sdc, spared=int(old.object)),
            power_points=_following(old.power_points, old.max_power_points, max_points),
            skills=skills,
            spells=spells,
        )

    def count(self, play: Play, sheet: Character, reason: str | None) -> None:
        for name, change in respelled(dict(sorted(self.counters.items())), sheet.counters).items():
            old = sheet.counters.get(name, Counter(0))
            value = old.value + _rolled(play, sheet, change, name, sheet.sheet_known_to)
            set_counter(play, sheet, name, value, old.max, reason)


def _points(change: Change) -> Change:
    """A percentage may have its sign, as in "5%" or "1d6%". That of "d%" is a die."""
    return re.sub(r"(?<=[0-9)]) ?% ?$", "", change) if isinstance(change, str) else change


def _rolled(
    play: Play,
    sheet: Character,
    change: Change,
    label: str,
    audience: Audience,
    name: str | None = None,
) -> int:
    who = sheet.name, f"for a change in {name or label}", audience, sheet.id
    return roll_change(play, read_amount(play, change, sheet), f"gain in {label}", *who)


def _following(held: int, was: int, most: int, spared: int = 1) -> int:
    """The last point is `spared`, so that a lost level puts nobody in a coma."""
    return min(max(held + most - was, min(held, spared)), most)
