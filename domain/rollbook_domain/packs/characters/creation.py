"""New characters: typed in, rolled, or a dozen of a kind (C18)."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType
from msgspec.json import encode
from msgspec.structs import replace

from rollbook_domain.pack import (
    GM_ONLY,
    Command,
    Count,
    Expression,
    Forbidden,
    Game,
    GameEvent,
    Id,
    Member,
    MemberId,
    Modifier,
    Name,
    Note,
    Play,
    Positive,
    Refusal,
    Roll,
    Signed,
    check_repeats,
    counted,
    named,
    seat,
)
from rollbook_domain.packs.characters.aggregates import CLOCK, SHEETS
from rollbook_domain.packs.characters.amounts import (
    Quantity,
    check_amount,
    check_for_any_scores,
    read_amount,
    read_pool,
    roll_amount,
    roll_change,
)
from rollbook_domain.packs.characters.applying_effects import check_effect
from rollbook_domain.packs.characters.effect import Amount
from rollbook_domain.packs.characters.health import at_hit_points, has_hp_only
from rollbook_domain.packs.characters.hidden_spells import (
    record_hidden_spells,
    with_hidden_spells_apart,
)
from rollbook_domain.packs.characters.keeping import MOST_ENTRIES
from rollbook_domain.packs.characters.kit import as_declared, declared_source
from rollbook_domain.packs.characters.names import check_distinct
from rollbook_domain.packs.characters.notes import GmNotesSet
from rollbook_domain.packs.characters.numbering import LONGEST_ID, Batch, NumberSeen, stem_of
from rollbook_domain.packs.characters.options import PLAYERS_KEEP_SHEETS
from rollbook_domain.packs.characters.sheet_events import SheetEvent, record_on_sheet
from rollbook_domain.packs.characters.sheet_rules import Attribute, sheet_rules
from rollbook_domain.packs.characters.size_limits import require_share
from rollbook_domain.packs.characters.state import (
    Actions,
    Character,
    Counter,
    Defence,
    Item,
    Psychic,
    SavedAttack,
    StandingModifier,
)
from rollbook_domain.packs.characters.targets import known_characters
from rollbook_domain.packs.characters.wording import status_words

# What one player may add to the game.
_MOST_OWN, _MOST_OWN_KIB = 10, 64

Scores = Annotated[dict[Name, Signed], Meta(description="Any of the game’s attributes, by key.")]


class CharacterCreated(SheetEvent, frozen=True):
    """A character enters the game."""

    hp_only: bool | UnsetType = UNSET

    def implies(self) -> Sequence[GameEvent]:
        return () if self.sheet.hidden else [NumberSeen(self.sheet.id, self.sheet.name)]

    def makes(self) -> Sequence[tuple[str, str]]:
        return [("character", self.sheet.id)]

    def text(self) -> str:
        sheet = self.sheet
        pools = [] if sheet.object else [counted(sheet.hp, "hit point")]
        pools += [] if self.hp_only else [f"{sheet.sdc} S.D.C."]
        pools += [counted(sheet.power_points, "power point")] if sheet.power_points else []
        how = ", hidden" if sheet.hidden else ", veiled" if sheet.veiled else ""
        if sheet.status != "ok":
            pools.append(status_words(sheet.status, sheet.object))
        return f"{sheet.name} enters the game{how}: {', '.join(pools).removesuffix('.')}."


def owner_of(play: Play, member_id: str | None) -> str | None:
    if member_id is not None and (member := seat(play, member_id)).role == "spectator":
        raise Refusal("not_a_player", f"{member.name} is a spectator, so plays no character.")
    return member_id


class CreateCharacter(Command, frozen=True):
    """Adds a character. An attribute that is left out has the game's usual score, or with
    `roll_attributes` is rolled. Hit points that are left out are the game's usual ones too.
    A pool such as `hp`, written as "12/20", is 12 out of 20.
    `copies` makes that many, as `goblin-1`, `goblin-2` and so on from the last that the table has
    seen, each with its own rolls. Hidden copies get letters in their ids, and their numbers when
    they come into sight. With the option `players_keep_sheets`, a player may make their own."""

    gm_only = True

    character: Id
    name: Name
    owner: MemberId | None = None
    attributes: Scores = {}
    hp: Amount | None = None
    sdc: Amount = 0
    power_points: Count = 0
    skills: dict[Name, Count] = {}
    spells: dict[Id, Count] = {}
    psychic: Psychic = "none"
    hidden: bool = False
    veiled: bool = False
    object: bool = False
    attacks: dict[Name, SavedAttack] = {}
    modifiers: tuple[StandingModifier, ...] = ()
    roll_attributes: bool = False
    copies: Positive | None = None
    counters: Annotated[dict[Name, Signed | Counter], Meta(max_length=MOST_ENTRIES)] = {}
    items: Annotated[dict[Name, Positive | Item], Meta(max_length=MOST_ENTRIES)] = {}
    notes: Note | None = None
    gm_notes: Note | None = None
    actions: Actions = 1
    default_defence: Defence | None = None

    def __post_init__(self) -> None:
        if self.copies and len(f"{self.character}-{self.copies}") > LONGEST_ID:
            raise ValueError(f"With its number, a copy's id would pass {LONGEST_ID} characters")
        for name, each in self.counters.items():
            if (
                isinstance(each, Counter)
                and each.max is not None
                and not 0 <= each.value <= each.max
            ):
                raise ValueError(f"The counter {name!r} must be between 0 and its `max`")

    @classmethod
    def lets(cls, game: Game, player: Member) -> bool:
        return game.option(PLAYERS_KEEP_SHEETS)

    def decide(self, play: Play) -> None:
        create_characters(play, self if play.actor.role == "gm" else self._a_players_own(play))

    def repeats(self) -> int:
        return self.copies or 1

    def _a_players_own(self, play: Play) -> "CreateCharacter":
        player = play.actor.id
        attacks = {name: as_declared(play, each) for name, each in self.attacks.items()}
        modifiers = tuple([replace(it, source=declared_source(it.source)) for it in self.modifiers])
        wanted = replace(self, owner=self.owner or player, attacks=attacks, modifiers=modifiers)
        if play.retelling:
            return wanted
        for argument in ("hidden", "copies", "gm_notes"):
            if getattr(self, argument):
                raise Forbidden("gm_only", f"Only the GM may give `{argument}`.")
        if wanted.owner != player:
            raise Forbidden("not_yours", "A player makes their own character. Leave out `owner`.")
        if sum([each.owner == player for each in play.read(SHEETS).values()]) >= _MOST_OWN:
            raise Refusal("too_many_characters", f"Past {_MOST_OWN} characters, ask the GM.")
        if len(encode(self)) > _MOST_OWN_KIB * 1024:
            raise Refusal("too_long", f"A player’s new sheet holds {_MOST_OWN_KIB} KiB at most.")
        require_share(play, _pattern(wanted, player))
        play.intervene("edit")
        return wanted


def create_characters(play: Play, wanted: CreateCharacter) -> None:
    """Makes what the command describes, whoever asks. It refuses only before its first roll."""
    game = sheet_rules(play)
    unrolled = {
        each: read_amount(play, each.dice)
        for each in game.attributes
        if wanted.roll_attributes and each.dice and each.key not in wanted.attributes
    }
    for table in ("skills", "attacks", "counters", "items"):
        check_distinct(play, table, getattr(wanted, table))
    check_distinct(play, "modifiers", [each.source for each in wanted.modifiers])
    names = _names(play, wanted, len(unrolled))
    pattern = _pattern(wanted, owner_of(play, wanted.owner))
    usual = {each.key: each.default for each in game.attributes}
    pattern = game.with_scores(pattern, usual | wanted.attributes)
    life, plus = (game.hit_points, game.plus) if wanted.hp is None else (wanted.hp, None)
    hp, max_hp = read_pool(play, life, pattern)
    sdc, max_sdc = read_pool(play, wanted.sdc, pattern)
    for pool in (life, wanted.sdc) if unrolled else ():
        check_for_any_scores(play, pool, pattern)
    for attack in wanted.attacks.values():
        check_amount(play, attack.damage)
        check_effect(play, attack.effect)
    dice = [each.dice for each in (hp, sdc, *unrolled.values()) if isinstance(each, Expression)]
    play.allow_dice(len(names) * sum(dice))
    pattern = with_hidden_spells_apart(play, pattern)
    check_repeats((pattern, wanted.gm_notes), len(names), "copies of that sheet")
    play.conceal(GM_ONLY if wanted.gm_notes else pattern.sheet_known_to)
    if pattern.hidden_spells:
        play.conceal(pattern.gm_and_owner)
    for character, name in names.items():
        sheet = _with_attributes(play, replace(pattern, id=character, name=name), unrolled)
        if unrolled:
            hp = read_pool(play, life, sheet)[0]
            sdc = read_pool(play, wanted.sdc, sheet)[0]
        sheet = _with_pools(play, sheet, hp, plus, sdc)
        if max_hp and not sheet.object:
            sheet = replace(sheet, max_hp=max_hp)
        if max_sdc:
            sheet = replace(sheet, max_sdc=max_sdc)
        record_on_sheet(play, sheet, CharacterCreated(sheet, has_hp_only(play, sheet)))
        if sheet.hidden_spells:
            record_hidden_spells(play, sheet)
        if wanted.gm_notes:
            play.record(GmNotesSet(character, name, wanted.gm_notes), GM_ONLY)


def _names(play: Play, wanted: CreateCharacter, rolls_each: int) -> dict[str, str]:
    count, limits, sheets = wanted.copies or 1, play.limits, play.read(SHEETS)
    # A player's refusal must not count the hidden ones.
    known = sheets if play.is_gm else known_characters(play.game, play.actor)
    if len(known) + count > limits.characters:
        limit = named("characters", limits.characters)
        raise Refusal("too_many_characters", f"That is too many characters: {limit}.")
    if count * rolls_each > limits.dice:
        raise Refusal(
            "too_many_rolls",
            f"That rolls {count * rolls_each:,} attributes; {named('dice', limits.dice)}. "
            "Make fewer copies at a time.",
        )
    made = formerly_made(play)
    if wanted.copies:
        kept = [each for each in made if stem_of(each.id) == wanted.character]
        names = batch_of(play, wanted, kept).many(count)
    else:
        names = {wanted.character: wanted.name}
        new = all(each.id != wanted.character for each in made)
        if new and any(each.id == wanted.character for each in _reserved(play)):
            raise Refusal(
                "character_exists",
                f"A later command makes a character {wanted.character!r}: use another id.",
            )
    for character in names:
        if len(character) > LONGEST_ID:
            raise Refusal("too_long", f"The id {character!r} would pass {LONGEST_ID} characters.")
        if character in sheets:
            raise Refusal(
                "character_exists", f"There is already a character {character!r}: use another id."
            )
    return names


def formerly_made(play: Play) -> list[Character]:
    """What this command made, if a correction is giving it again."""
    return [event.sheet for event in play.former.recorded(CharacterCreated)]


def _reserved(play: Play) -> list[Character]:
    return [event.sheet for event in play.former.recorded_by_all(CharacterCreated)]


def batch_of(play: Play, wanted: CreateCharacter, kept: list[Character]) -> Batch:
    return Batch(play, _pattern(wanted, wanted.owner), kept, _reserved(play))


def _pattern(wanted: CreateCharacter, owner: str | None) -> Character:
    return Character(
        wanted.character,
        wanted.name,
        owner,
        hidden=wanted.hidden,
        veiled=wanted.veiled,
        object=wanted.object,
        psychic=wanted.psychic,
        power_points=wanted.power_points,
        max_power_points=wanted.power_points,
        skills=wanted.skills,
        spells=wanted.spells,
        attacks=wanted.attacks,
        modifiers=wanted.modifiers,
        counters={k: Counter(v) if isinstance(v, int) else v for k, v in wanted.counters.items()},
        items={k: Item(v) if isinstance(v, int) else v for k, v in wanted.items.items()},
        notes=wanted.notes,
        actions=wanted.actions,
        default_defence=wanted.default_defence,
    )


def _roll(play: Play, sheet: Character, dice: Quantity, kind: str, purpose: str) -> int:
    return roll_amount(play, dice, kind, sheet.name, purpose, sheet.sheet_known_to, sheet.id)


def _with_attributes(
    play: Play, sheet: Character, unrolled: dict[Attribute, Quantity]
) -> Character:
    for each, dice in unrolled.items():
        who = sheet.name, f"for {each.label}", sheet.sheet_known_to, sheet.id
        score = roll_change(play, dice, each.key, *who)
        if each.exceptional is not None and score >= each.exceptional:
            purpose = f"more for an exceptional {each.label}"
            score += _roll(play, sheet, play.expression("1d6"), f"{each.key}_extra", purpose)
        sheet = each.set_on(sheet, score)
    return sheet


def _hit_points(play: Play, sheet: Character, hp: Quantity, plus: Attribute | None) -> int:
    if plus is None:
        return _roll(play, sheet, hp, "hit_points", "for hit points")
    if isinstance(hp, int):
        return max(hp + plus.term(sheet), 1)
    roll = Roll(
        hp,
        "hit_points",
        sheet.name,
        "for hit points",
        sheet.id,
        modifiers=(Modifier(plus.label, plus.term(sheet)),),
        audience=sheet.sheet_known_to,
    )
    return max(play.roll(roll).total, 1)


def _with_pools(
    play: Play, sheet: Character, hp: Quantity, plus: Attribute | None, sdc: Quantity
) -> Character:
    hp = 0 if sheet.object else _hit_points(play, sheet, hp, plus)
    sdc = _roll(play, sheet, sdc, "sdc", "for S.D.C.")
    sheet = replace(sheet, hp=hp, max_hp=0 if sheet.object else max(hp, 1), sdc=sdc, max_sdc=sdc)
    return sheet if sheet.object else at_hit_points(play, sheet, hp, play.read(CLOCK))
