"""Who acts first, and who joins or leaves the fight (C5)."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rollbook_domain.pack import (
    EVERYONE,
    Audience,
    Game,
    Member,
    Modifier,
    Name,
    Need,
    Play,
    Refusal,
    Roll,
    Value,
    folded,
    gm_and,
    narrowed,
)
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.amounts import read_amount
from rollbook_domain.packs.characters.features import STANDING_MODIFIERS
from rollbook_domain.packs.characters.state import Character, CharacterId, Modifiers
from rollbook_domain.packs.characters.targets import OnCharacters, OnTargets, find_character
from rollbook_domain.packs.d20.checks.parts import counting
from rollbook_domain.packs.d20.combat.aggregates import ENCOUNTER
from rollbook_domain.packs.d20.combat.audiences import in_sight, set_order
from rollbook_domain.packs.d20.combat.departures import go_on_with
from rollbook_domain.packs.d20.combat.durations import end_what_is_due
from rollbook_domain.packs.d20.combat.order import (
    from_the_top,
    next_in_round,
    noting,
    pacers,
    top_of,
)
from rollbook_domain.packs.d20.combat.state import Combatant, Encounter
from rollbook_domain.packs.d20.combat.turns import InEncounter, running

_rank = attrgetter("rank")
# Only entered dice tie this often. Those still tied then stay as they were listed.
_MOST_ROLL_OFFS = 20


class Entrant(Value, frozen=True):
    """A character who rolls for initiative, with any modifiers of the moment. Those who name the
    same `group` go together, on the roll of the first of them in sight."""

    character: CharacterId
    modifiers: Modifiers = ()
    group: Name | None = None


Entrants = Annotated[tuple[Entrant, ...], Meta(min_length=1)]


class Initiative(Value, frozen=True):
    """How one character's place is found: the higher total goes first. Without dice, nothing is
    rolled. Equal totals are rolled again if there is a `roll_off`, or else stay as listed.
    With None for `dice` there is no total at all, and the order is the one listed."""

    dice: str | None = "d20"
    modifiers: tuple[Modifier, ...] = ()
    roll_off: bool = True
    natural_twenty_first: bool = False


def _by_prowess(play: Play, sheet: Character) -> Initiative:
    return Initiative("d20", (Modifier("P.P.", sheet.bonuses.combat),), natural_twenty_first=True)


INITIATIVE: Need[Callable[[Play, Character], Initiative]] = Need(
    _by_prowess, sole="how initiative is rolled"
)


def check_once_each(entrants: Sequence[Entrant]) -> None:
    if len({each.character for each in entrants}) < len(entrants):
        raise ValueError("`combatants` names a character twice")


def entering(play: Play, entrants: Sequence[Entrant]) -> dict[str, Character]:
    sheets = {each.character: find_character(play, each.character) for each in entrants}
    for sheet in sheets.values():
        play.require(
            not sheet.object, "cannot_act", f"{sheet.name} is an object, so takes no turns."
        )
    return sheets


def _who_sees_a_tie(tied: Sequence[Character]) -> Audience:
    """Those who may read two of the equal totals. Anyone else would learn a secret total from
    seeing the roll-off, and they would learn one from not seeing it."""
    secret = [each for each in tied if each.sheet_known_to != EVERYONE]
    if (public := len(tied) - len(secret)) > 1:
        return EVERYONE
    readers = Counter([player for each in secret for player in each.players])
    return gm_and([player for player, own in readers.items() if own + public > 1])


def _ranked(play: Play, entrants: Sequence[Entrant]) -> list[Combatant]:
    sheets = entering(play, entrants)
    modifiers = {each.character: each.modifiers for each in entrants}
    leaders: dict[str, str] = {}
    # Each one who rolls, with all who go on that roll.
    led: dict[str, list[str]] = {}
    for each in sorted(entrants, key=lambda each: sheets[each.character].hidden):
        if each.group:
            leaders.setdefault(folded(each.group), each.character)
    for each in entrants:
        leader = leaders[folded(each.group)] if each.group else each.character
        led.setdefault(leader, []).append(each.character)

    ways = {key: play.supplied(INITIATIVE)(play, sheets[key]) for key in led}
    dice = {key: read_amount(play, way.dice or 0, sheets[key]) for key, way in ways.items()}
    settled = {key for key in led if isinstance(dice[key], int) or not ways[key].roll_off}

    def roll(sheet: Character, kind: str, purpose: str, within: Audience) -> Combatant:
        way = ways[sheet.id]
        standing = (
            [] if play.withdrawn(STANDING_MODIFIERS) else sheet.standing_modifiers("initiative")
        )
        bonuses = [*way.modifiers, *standing, *modifiers[sheet.id]]
        if isinstance(its := dice[sheet.id], int):
            total = its + sum([each.value for each in bonuses])
            return Combatant(sheet.id, total if way.dice or total else None)
        audience = narrowed(sheet.sheet_known_to, within)
        rolled = play.roll(
            Roll(
                its,
                kind,
                sheet.name,
                purpose,
                sheet.id,
                modifiers=counting(bonuses),
                audience=audience,
            )
        )
        return Combatant(sheet.id, rolled.total, way.natural_twenty_first and rolled.faces[0] == 20)

    def in_order(rolls: list[Combatant], roll_offs: int = 0) -> list[str]:
        order: list[str] = []
        for _, group in groupby(sorted(rolls, key=_rank, reverse=True), _rank):
            equal = [each.character for each in group]
            tied = [sheets[each] for each in equal if each not in settled]
            if len(tied) < 2 or roll_offs == _MOST_ROLL_OFFS:
                order += sorted(equal, key=settled.__contains__)
                continue
            within = _who_sees_a_tie(tied)
            again = [roll(each, "tie", "to break a tie", within) for each in tied]
            order += [*in_order(again, roll_offs + 1), *filter(settled.__contains__, equal)]
        return order

    first = {key: roll(sheets[key], "initiative", "for initiative", EVERYONE) for key in led}
    order = in_order(list(first.values()))
    return [replace(first[leader], character=each) for leader in order for each in led[leader]]


def round_to_roll_for(play: Play) -> int:
    """Rounds that the table has not seen do not count."""
    fight = in_sight(play.game)
    return fight.round if fight else 1


def roll_the_order(play: Play, entrants: Sequence[Entrant], *, waiting: bool = False) -> None:
    """With `waiting`, others are yet to roll."""
    order, round = tuple(_ranked(play, entrants)), round_to_roll_for(play)
    fight = replace(from_the_top(play, order, round), waiting=waiting) if order else None
    set_order(play, play.game, fight, "rolled")
    if not waiting:
        end_what_is_due(play)


def start_fight(play: Play, characters: Iterable[str]) -> None:
    """Rolls initiative for those with these ids, in place of any order that there is."""
    if not (entrants := [Entrant(each) for each in dict.fromkeys(characters)]):
        raise Refusal("nobody_fighting", "A fight needs someone in it.")
    roll_the_order(play, entrants)


def _joined(
    play: Play, order: Sequence[Combatant], latecomers: list[Combatant]
) -> tuple[Combatant, ...]:
    """Each goes before the first who rolled lower. The rest keep any order that the GM gave, so
    a hidden one's place must not decide anyone's place among those who are better known."""
    sheets = play.read(SHEETS).values()
    seen = {each.id for each in sheets if not each.hidden}
    played = {each.id for each in sheets if each.owner}
    return tuple(_placed(order, latecomers, [seen, played, {each.character for each in order}]))


def _placed(
    order: Sequence[Combatant], latecomers: list[Combatant], circles: Sequence[set[str]]
) -> list[Combatant]:
    """Among those of the first circle, and between each two of them among those of the next."""
    if not (order and latecomers):
        return [*order, *latecomers]
    joined, between, waiting = list[Combatant](), list[Combatant](), latecomers[::-1]
    for each in order:
        if each.character not in circles[0]:
            between.append(each)
            continue
        ahead = list[Combatant]()
        while waiting and waiting[-1].rank > each.rank:
            ahead.append(waiting.pop())
        joined += [*_placed(between, ahead, circles[1:]), each]
        between = []
    return joined + _placed(between, waiting[::-1], circles[1:])


def take_a_place(play: Play, entrant: Entrant, round: int) -> None:
    """For one who was called on in this round."""
    old, (entered,) = play.read(ENCOUNTER), _ranked(play, [entrant])
    if old is None:
        fight = Encounter((entered,), round, entered.character, waiting=True)
    else:
        fight = replace(old, order=_joined(play, old.order, [entered]))
    if entered.character not in pacers(play.game, fight.ids) and fight.round == round:
        # The table does not wait for one whom it cannot see, but their first turn is not lost.
        fight = noting(play, fight, top_of(round), [entered.character], fight.unseen)
    go_on_with(play, play.game, fight, {*fight.ids})


def modify_any(entrants: Sequence[Entrant]) -> bool:
    return any(modifier.value for each in entrants for modifier in each.modifiers)


class RollInitiative(OnCharacters, frozen=True):
    """Starts an encounter, or gives the running one a new order. Each rolls initiative as the
    table's game has it, plus any `modifiers`."""

    shown_with_rolls = ("combatants",)
    by_hand = "modifier"

    combatants: Entrants

    def __post_init__(self) -> None:
        check_once_each(self.combatants)

    def modifies(self) -> bool:
        return modify_any(self.combatants)

    def decide(self, play: Play) -> None:
        roll_the_order(play, self.combatants)


class JoinEncounter(InEncounter, frozen=True):
    """Latecomers roll initiative and take their places. They go after anyone already in the
    fight who has the same total. The turn stays where it is."""

    shown_with_rolls = ("combatants",)
    by_hand = "modifier"

    combatants: Entrants

    def __post_init__(self) -> None:
        check_once_each(self.combatants)

    def modifies(self) -> bool:
        return modify_any(self.combatants)

    def decide(self, play: Play) -> None:
        fight = running(play)
        for each in sorted(set(fight.ids) & {each.character for each in self.combatants}):
            name = find_character(play, each).name
            raise Refusal("already_fighting", f"{name} is already in the encounter.")
        fight = replace(fight, order=_joined(play, fight.order, _ranked(play, self.combatants)))
        go_on_with(play, play.game, fight, {*fight.ids})


class LeaveEncounter(OnTargets, frozen=True, kw_only=True):
    """Takes characters out of the order. If it was their turn, it passes on."""

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return game.read(ENCOUNTER) is not None

    def decide(self, play: Play) -> None:
        fight = running(play)
        staying = set(fight.ids)
        for each in self.found(play):
            if each.id not in staying:
                raise Refusal("not_fighting", f"{each.name} is not in the encounter.")
            staying.remove(each.id)
        # An end withdraws the calls for initiative, which would tell of an unseen fight.
        go_on_with(play, play.game, fight, staying, "ended" if in_sight(play.game) else "changed")


class MoveInOrder(InEncounter, frozen=True):
    """Puts the `target` just `before` someone else in the order, or without that last. One who is
    moved back on their own turn has held it: those whom they let by go first."""

    edits = True

    target: CharacterId
    before: CharacterId | None = None

    def __post_init__(self) -> None:
        if self.before == self.target:
            raise ValueError("`before` must be someone else")

    def decide(self, play: Play) -> None:
        fight = running(play)
        for each in [find_character(play, it) for it in (self.target, self.before) if it]:
            if each.id not in fight.ids:
                raise Refusal("not_fighting", f"{each.name} is not in the encounter.")
        order = list(fight.order)
        mover = order.pop(fight.ids.index(self.target))
        others = [each.character for each in order]
        to = others.index(self.before) if self.before else len(order)
        moved = replace(fight, order=(*order[:to], mover, *order[to:]))
        if fight.turn == self.target and not fight.waiting:
            let_by = {*others[fight.at : to]}
            paced = let_by & {*pacers(play.game, fight.ids)}
            turn = next_in_round(play, fight, paced)
            if turn and turn[1] == fight.action:
                moved = moved.turning(fight.round, *turn)
            since = fight.round, fight.action, fight.at - 1
            moved = noting(play, moved, since, let_by - paced, fight.unseen)
        go_on_with(play, play.game, moved, {*moved.ids})
