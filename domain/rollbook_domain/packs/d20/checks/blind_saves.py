"""What a fear or coma save does to a sheet. After a blind save, the change would show the player
how the roll went, so it is withheld until the GM applies it."""

from typing import Literal

from msgspec.structs import replace

from rollbook_domain.pack import (
    GM_ONLY,
    Aggregate,
    Audience,
    Command,
    Game,
    GameEvent,
    Member,
    Move,
    Play,
    Question,
    Refusal,
    Stored,
)
from rollbook_domain.packs.characters.aggregates import CLOCK
from rollbook_domain.packs.characters.conditions import FearFaced, outlasting
from rollbook_domain.packs.characters.effect import AFRAID
from rollbook_domain.packs.characters.health import ComaEnded, at_hit_points
from rollbook_domain.packs.characters.rounds import round_length
from rollbook_domain.packs.characters.sheet_events import record_on_sheet
from rollbook_domain.packs.characters.state import Character, CharacterId
from rollbook_domain.packs.characters.targets import find_character

Consequence = Literal["firm", "afraid", "wakes", "dies"]

_WORDS: dict[Consequence, str] = {
    "firm": "stands firm",
    "afraid": "is afraid for a melee round",
    "wakes": "comes out of the coma",
    "dies": "dies",
}


def apply_consequence(
    play: Play, sheet: Character, fate: Consequence, within: Audience | None = None
) -> None:
    """`within` is who sees how a horror is faced, if not all who know of the character."""
    now = play.read(CLOCK)
    if fate in ("firm", "afraid"):
        afraid = fate == "afraid"
        until = outlasting(sheet, AFRAID, now + round_length(play)) if afraid else None
        play.record(FearFaced(sheet.id, sheet.name, afraid, until), within or sheet.known_to)
        return
    hp = max(sheet.hp, 1) if fate == "wakes" else sheet.hp
    after = at_hit_points(play, replace(sheet, status="ok" if fate == "wakes" else "dead"), hp, now)
    ended = ComaEnded(sheet.id, sheet.name, hp, sheet.sdc, after.status, after.coma_since)
    record_on_sheet(play, sheet, ended)


class BlindSave(Stored, frozen=True):
    """What a blind save has still to do to a character. `effect` is its `fate` in words."""

    character: str
    name: str
    fate: Consequence
    effect: str

    @property
    def told(self) -> str:
        return f"By a blind save, {self.name} {self.effect}."


Waiting = tuple[BlindSave, ...]


def _for_the_gm(waiting: Waiting, viewer: Member) -> Waiting:
    return waiting if viewer.role == "gm" else ()


def _moves(waiting: Waiting, viewer: Member) -> list[Move]:
    return [
        Move("SettleBlindSave", label, {"character": it.character, "apply": apply})
        for it in _for_the_gm(waiting, viewer)
        for label, apply in [(f"{it.name} {it.effect}", True), (f"Leave {it.name} be", False)]
    ]


def _questions(waiting: Waiting, viewer: Member) -> list[Question]:
    return [
        Question(f"{it.told} Apply it?", ("SettleBlindSave",), {"character": it.character}, it.fate)
        for it in _for_the_gm(waiting, viewer)
    ]


# A character has one at most, and each is for the GM alone.
WITHHELD: Aggregate[Waiting] = Aggregate(
    "withheld",
    Waiting,
    initial=(),
    view=_for_the_gm,
    as_known=_for_the_gm,
    moves=_moves,
    questions=_questions,
    lens=lambda _: lambda viewer: viewer.role,
)


def _without(waiting: Waiting, character: str) -> Waiting:
    return tuple([each for each in waiting if each.character != character])


class EffectWithheld(GameEvent, frozen=True):
    """For the GM, what a blind save would do to a sheet. It is recorded whichever way the save
    went, and `waits` for SettleBlindSave if there is something to do."""

    aggregate = WITHHELD

    save: BlindSave
    waits: bool

    def apply_to(self, waiting: Waiting) -> Waiting:
        return (*_without(waiting, self.save.character), self.save) if self.waits else waiting

    def characters_named(self) -> list[str]:
        return [self.save.character]

    def text(self) -> str:
        return self.save.told + (" The sheet waits for the GM’s word." if self.waits else "")


class BlindSaveSettled(GameEvent, frozen=True):
    """The GM applies what a blind save would do, or lets it go."""

    aggregate = WITHHELD

    character: str
    name: str
    applied: bool

    def apply_to(self, waiting: Waiting) -> Waiting:
        return _without(waiting, self.character)

    def text(self) -> str:
        return f"{self.name}’s blind save {'takes effect' if self.applied else 'is let go'}."


def _waiting_for(play: Play, character: str) -> BlindSave | None:
    return next((each for each in play.read(WITHHELD) if each.character == character), None)


def withhold(play: Play, sheet: Character, fate: Consequence) -> None:
    """Replaces any save that already waits for this character, except that fear never replaces
    waking from a coma or dying in one."""
    earlier = _waiting_for(play, sheet.id)
    graver = fate == "afraid" and earlier is not None and earlier.fate != "afraid"
    save = BlindSave(sheet.id, sheet.name, fate, _WORDS[fate])
    play.record(EffectWithheld(save, waits=fate != "firm" and not graver), GM_ONLY)


class SettleBlindSave(Command, frozen=True):
    """Does to a character's sheet what their blind fear or coma save would have done, which the
    table then sees. With `apply` false it lets that go, unseen."""

    gm_only = True

    character: CharacterId
    apply: bool = True

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return bool(game.read(WITHHELD))

    def decide(self, play: Play) -> None:
        if (save := _waiting_for(play, self.character)) is None:
            name = find_character(play, self.character).name
            raise Refusal("nothing_withheld", f"No blind save of {name}’s waits to take effect.")
        play.record(BlindSaveSettled(save.character, save.name, self.apply), GM_ONLY)
        if self.apply:
            sheet = find_character(play, self.character)
            if save.fate != "afraid" and sheet.status != "coma":
                raise Refusal("not_in_coma", f"{sheet.name} is no longer in a coma. Let it go.")
            apply_consequence(play, sheet, save.fate)
