"""Changing a sheet by hand, as a long campaign needs."""

from typing import Literal

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from rollbook_domain.pack import (
    GM_ONLY,
    Count,
    Id,
    Name,
    Note,
    PackError,
    Play,
    Positive,
    Refusal,
    Signed,
    arguments_of,
)
from rollbook_domain.packs.characters.aggregates import CLOCK, SHEETS
from rollbook_domain.packs.characters.creation import Scores
from rollbook_domain.packs.characters.edits import edit_of, merged, record_edit
from rollbook_domain.packs.characters.health import at_hit_points
from rollbook_domain.packs.characters.hidden_spells import hidden_among, with_hidden_spells_apart
from rollbook_domain.packs.characters.levelling import Gains
from rollbook_domain.packs.characters.names import check_distinct, respelled
from rollbook_domain.packs.characters.notes import GmNotesSet, NotesSet
from rollbook_domain.packs.characters.sheet_events import record_on_sheet
from rollbook_domain.packs.characters.sheet_rules import sheet_rules
from rollbook_domain.packs.characters.state import (
    MINUTE,
    Actions,
    Character,
    CharacterId,
    Defence,
    Psychic,
    Status,
)
from rollbook_domain.packs.characters.targets import OnCharacters, OnTargets, find_character


def _pool(label: str, wanted: int | None, held: int, most: int) -> int:
    if wanted is not None and wanted > most:
        raise Refusal(
            "above_maximum", f"`{label}` is {wanted}, over the maximum of {most}. Raise that too."
        )
    return min(held, most) if wanted is None else wanted


class EditCharacter(OnCharacters, frozen=True):
    """Changes the parts of a sheet that are given. Attributes and other lists are merged into
    the old ones, and null removes an entry, such as a skill, or the notes. A lower maximum
    cuts its pool down; a higher one does not fill it. `by` then changes numbers by amounts or by
    dice, as a new level does. Status follows the new numbers, but the dead stay dead."""

    edits = True

    character: CharacterId
    name: Name | None = None
    attributes: Scores = {}
    hp: Signed | None = None
    max_hp: Positive | None = None
    sdc: Count | None = None
    max_sdc: Count | None = None
    max_power_points: Count | None = None
    skills: dict[Name, Count | None] = {}
    spells: dict[Id, Count | None] = {}
    psychic: Psychic | None = None
    actions: Actions | None = None
    by: Gains | None = None
    reason: Note | None = None
    notes: Note | UnsetType | None = UNSET
    gm_notes: Note | UnsetType | None = UNSET
    default_defence: Defence | UnsetType | None = UNSET

    def __post_init__(self) -> None:
        given = {key for key, value in arguments_of(self).items() if value != {}}
        if given <= {"character", "reason"}:
            raise ValueError("Name at least one thing to change")

    def decide(self, play: Play) -> None:
        old = find_character(play, self.character)
        if old.object and (self.hp is not None or self.max_hp or (self.by and self.by.max_hp)):
            raise Refusal("an_object", f"{old.name} is an object, which has S.D.C. alone.")
        skills = [name for name, chance in self.skills.items() if chance is not None]
        check_distinct(play, "skills", skills, old.skills)
        plain = ("name", "max_hp", "max_sdc", "max_power_points", "psychic", "actions")
        new = replace(old, **{key: v for key in plain if (v := getattr(self, key)) is not None})
        new = replace(
            sheet_rules(play).with_scores(new, self.attributes),
            hp=_pool("hp", self.hp, old.hp, new.max_hp),
            sdc=_pool("sdc", self.sdc, old.sdc, new.max_sdc),
            power_points=min(old.power_points, new.max_power_points),
            skills=merged(old.skills, respelled(self.skills, old.skills)),
            spells=merged(old.all_spells, self.spells),
            hidden_spells={},
        )
        if hidden := hidden_among(play, [*self.spells, *(self.by.spells if self.by else ())]):
            # The player may hear only of spells that the sheet has, or had.
            theirs = hidden <= {*old.all_spells, *new.spells}
            play.conceal(old.gm_and_owner if theirs else GM_ONLY)
        if self.gm_notes is not UNSET:
            play.conceal(GM_ONLY)
        if self.default_defence is not UNSET:
            new = replace(new, default_defence=self.default_defence)
        ungained = new
        if self.by:
            self.by.check(play, new)
            new = self.by.applied_to(play, new)
        if new.power_points == new.max_power_points:
            new = replace(new, rested=0)
        if not old.object and (new.hp, new.attributes) != (old.hp, old.attributes):
            new = at_hit_points(play, replace(new, hp=old.hp), new.hp, play.read(CLOCK))
        elif old.object and old.sdc and not new.sdc:
            new = replace(new, status="dead")
        new = with_hidden_spells_apart(play, new)
        if new != old or self.notes is self.gm_notes is UNSET:
            record_edit(play, old, new, self.reason)
        if self.by:
            self.by.count(play, ungained, self.reason)
        if self.notes is not UNSET:
            play.record(NotesSet(new.id, new.name, self.notes), new.sheet_known_to)
        if self.gm_notes is not UNSET:
            play.record(GmNotesSet(new.id, new.name, self.gm_notes), GM_ONLY)


def set_status(
    play: Play,
    sheet: Character,
    status: Literal["ok", "unconscious", "dying", "taken_out", "dead"],
    seconds: int | None = None,
) -> None:
    """A knockout lasts for some `seconds`. One who is brought back has at least 1 hit point.
    One who is dying, taken out, or unconscious with no time has none, until they change."""
    old = play.read(SHEETS)[sheet.id]
    edit = edit_of(play, old, _with_status(play, old, status, seconds))
    record_on_sheet(play, old, replace(edit, by_rule=status))


def _with_status(play: Play, old: Character, status: Status, seconds: int | None) -> Character:
    if status not in ("ok", "unconscious", "dying", "taken_out", "dead") or (
        seconds and status != "unconscious"
    ):
        raise PackError(
            'set_status takes "ok", "dying", "taken_out", "dead", or "unconscious" with `seconds`.'
        )
    if old.object and status not in ("ok", "dead"):
        raise Refusal("an_object", f"{old.name} is an object, so cannot be knocked out.")
    wakes_at = play.read(CLOCK) + seconds if seconds else None
    new = replace(old, status=status, wakes_at=wakes_at, coma_since=None)
    if old.object:
        new = replace(new, sdc=0 if status == "dead" else min(max(old.sdc, 1), old.max_sdc))
    elif status == "ok" or seconds:
        new = replace(new, hp=max(old.hp, 1))
    elif status != "dead":
        new = replace(new, hp=min(old.hp, 0))
    return new


class SetStatus(OnTargets, frozen=True, kw_only=True):
    """Wakes, revives, knocks out for some `minutes`, or kills. One who is brought back has at
    least 1 hit point, or whatever else stands for its health."""

    edits = True

    status: Literal["ok", "unconscious", "dead"]
    minutes: Positive | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.status == "unconscious") != (self.minutes is not None):
            raise ValueError("`minutes` goes with the status `unconscious`, which needs it")

    def decide(self, play: Play) -> None:
        for old in self.found(play):
            seconds = self.minutes and self.minutes * MINUTE
            record_edit(play, old, _with_status(play, old, self.status, seconds))
