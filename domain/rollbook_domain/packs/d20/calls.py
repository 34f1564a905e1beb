"""The GM calls for a roll, and each player makes their own."""

from collections.abc import Iterable
from typing import Annotated, Any

import msgspec

from rollbook_domain.pack import (
    Aggregate,
    Command,
    Game,
    GameEvent,
    Lens,
    Member,
    Move,
    Play,
    Question,
    Refusal,
    Stored,
    check_repeats,
    gm_and,
    id_of,
    reaction,
)
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.secrecy import (
    CharacterConcealed,
    CharacterRetired,
    HandedOver,
)
from rollbook_domain.packs.characters.state import Character, CharacterId
from rollbook_domain.packs.characters.targets import OnCharacters, act_as, find_character
from rollbook_domain.packs.d20.checks.roll_check import RollCheck
from rollbook_domain.packs.d20.combat.aggregates import ENCOUNTER
from rollbook_domain.packs.d20.combat.audiences import OrderSet
from rollbook_domain.packs.d20.combat.initiative import (
    Entrant,
    Entrants,
    check_once_each,
    entering,
    modify_any,
    roll_the_order,
    round_to_roll_for,
    take_a_place,
)
from rollbook_domain.packs.d20.combat.order import from_the_top
from rollbook_domain.packs.d20.combat.turns import give_turn
from rollbook_domain.packs.d20.options import player_of

CallId = Annotated[str, id_of("call")]

_MOST_OPEN = 10


class Call(Stored, frozen=True):
    """A roll that is awaited from the `member` who plays a character. `id` is that of the command
    which asked. `args` are those of a RollCheck, or for initiative those of one entrant."""

    id: str
    character: str
    name: str
    member: str
    what: str
    args: dict[str, Any]
    # The round that a call for initiative is for. It is null for a check.
    round: int | None = None


Calls = tuple[Call, ...]


def calls_for(calls: Calls, viewer: Member) -> Calls:
    return tuple([each for each in calls if viewer.role == "gm" or each.member == viewer.id])


def _answers(calls: Calls, viewer: Member) -> list[Move]:
    return [
        Move("AnswerCall", f"{it.name} rolls {it.what}", {"character": it.character, "call": it.id})
        for it in calls_for(calls, viewer)
    ]


def _questions(calls: Calls, viewer: Member) -> list[Question]:
    return [
        Question(
            f"{it.name} is asked to roll {it.what}.",
            ("AnswerCall", "CancelCall"),
            {"character": it.character, "call": it.id},
            (it.args, it.round),
            yours=it.member == viewer.id,
        )
        for it in calls_for(calls, viewer)
    ]


def _lens(calls: Calls) -> Lens:
    asked = {each.member for each in calls}
    return lambda viewer: viewer.id if viewer.id in asked else viewer.role


# Each is for a character in the game and its present player, and is answered once.
CALLS: Aggregate[Calls] = Aggregate(
    "calls",
    Calls,
    initial=(),
    view=calls_for,
    as_known=calls_for,
    moves=_answers,
    lens=_lens,
    questions=_questions,
)


class RollCalledFor(GameEvent, frozen=True):
    """The GM asks a player for a roll."""

    aggregate = CALLS
    listed_under = "checks"

    call: Call

    def apply_to(self, calls: Calls) -> Calls:
        return (*calls, self.call)

    def characters_named(self) -> list[str]:
        return [self.call.character]

    def text(self) -> str:
        return f"{self.call.name} is asked to roll {self.call.what}."


class CallClosed(GameEvent, frozen=True):
    """A call is answered, or else it lapses."""

    aggregate = CALLS
    listed_under = "checks"

    call: str
    character: str
    name: str
    answered: bool

    def apply_to(self, calls: Calls) -> Calls:
        return tuple([it for it in calls if (it.id, it.character) != (self.call, self.character)])

    def text(self) -> str:
        return f"{self.name} {'has rolled as asked' if self.answered else 'need not roll now'}."


def _ask(
    play: Play, sheet: Character, what: str, args: dict[str, Any], round: int | None = None
) -> None:
    assert sheet.owner, "only a character with a player is asked"
    play.require(
        sum([each.character == sheet.id for each in play.read(CALLS)]) < _MOST_OPEN,
        "too_many_calls",
        f"{sheet.name} owes {_MOST_OPEN} rolls already. Use CancelCall on one first.",
    )
    call = Call(play.command_id, sheet.id, sheet.name, sheet.owner, what, args, round)
    play.record(RollCalledFor(call), gm_and([sheet.owner]))


def _close(play: Play, calls: Iterable[Call], *, answered: bool = False) -> None:
    for it in calls:
        play.record(CallClosed(it.id, it.character, it.name, answered), gm_and([it.member]))


def _table_waits(play: Play) -> bool:
    """Whether initiative is awaited from anyone whom the table knows of."""
    sheets = play.read(SHEETS)
    asked = [sheets.get(each.character) for each in play.read(CALLS) if each.round]
    return any(sheet and not sheet.hidden for sheet in asked)


def _plain(value: object) -> dict[str, Any]:
    args: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(value))
    return {key: each for key, each in args.items() if each not in (None, [])}


def _open_call(play: Play, sheet: Character, call: str | None) -> Call:
    for each in play.read(CALLS) if play.is_gm else calls_for(play.read(CALLS), play.actor):
        if each.character == sheet.id and call in (None, each.id):
            return each
    which = f" under the id {call!r}" if call else ""
    raise Refusal("no_such_call", f"{sheet.name} has not been asked for a roll{which}.")


class AskForCheck(RollCheck, frozen=True):
    """Takes what RollCheck does, and asks each character's player to roll it with AnswerCall.
    Those that no player plays roll at once."""

    gm_only = True
    minor = True
    listed_under = "checks"

    @classmethod
    def suits(cls, character: Character) -> bool:
        return super().suits(character) and character.owner is not None

    def decide(self, play: Play) -> None:
        rollers = [find_character(play, each) for each in self.rollers]
        self.try_out(play, rollers)
        if self.opponent and (opponent := find_character(play, self.opponent)).hidden:
            raise Refusal("opponent_hidden", f"{opponent.name} is hidden. Use RollCheck instead.")
        args = {k: v for k, v in _plain(self).items() if k not in ("character", "targets")}
        check_repeats(args, len(rollers), "copies of that call")
        for each in rollers:
            if player_of(play, each):
                _ask(play, each, self.title, args | {"character": each.id})
        for each in rollers:
            if not player_of(play, each):
                self.roll(play, each)


class CallForInitiative(OnCharacters, frozen=True):
    """Like RollInitiative, but each player is asked to roll their own with AnswerCall, and takes
    their place then. The GM's characters, and those in a `group`, roll at once. The first turn
    begins when no call is left for anyone in sight."""

    by_hand = "modifier"
    listed_under = "combat"

    combatants: Entrants

    def __post_init__(self) -> None:
        check_once_each(self.combatants)

    def modifies(self) -> bool:
        return modify_any(self.combatants)

    def decide(self, play: Play) -> None:
        sheets, round = entering(play, self.combatants), round_to_roll_for(play)
        asked = [
            it for it in self.combatants if player_of(play, sheets[it.character]) and not it.group
        ]
        _close(play, [each for each in play.read(CALLS) if each.round])
        for it in asked:
            _ask(play, sheets[it.character], "initiative", _plain(it), round)
        others = [each for each in self.combatants if each not in asked]
        roll_the_order(play, others, waiting=_table_waits(play))


class AnswerCall(Command, frozen=True):
    """Makes a roll that the GM has called for, by default the oldest asked of this character."""

    shown_with_rolls = ("character", "call")
    listed_under = "checks"

    character: CharacterId
    call: CallId | None = None

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return bool(calls_for(game.read(CALLS), member))

    def decide(self, play: Play) -> None:
        roller = act_as(play, self.character)
        call = _open_call(play, roller, self.call)
        if call.round:
            take_a_place(play, msgspec.convert(call.args, Entrant), call.round)
        else:
            msgspec.convert(RollCheck.upcast(call.args), RollCheck).roll(play, roller)
        _close(play, [call], answered=True)


class CancelCall(Command, frozen=True):
    """Withdraws a call for a roll, by default the oldest asked of this character."""

    gm_only = True
    listed_under = "checks"

    character: CharacterId
    call: CallId | None = None

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return bool(game.read(CALLS))

    def decide(self, play: Play) -> None:
        _close(play, [_open_call(play, find_character(play, self.character), self.call)])


@reaction(HandedOver, CharacterRetired)
def lapse_with_the_player(play: Play, gone: list[HandedOver | CharacterRetired], _: Game) -> None:
    characters = {each.character for each in gone}
    _close(play, [each for each in play.read(CALLS) if each.character in characters])


@reaction(OrderSet)
def lapse_with_the_order(play: Play, orders: list[OrderSet], _: Game) -> None:
    """No initiative is awaited from one who has a place, or for an order that is over."""
    awaited = [it for it in play.read(CALLS) if it.round and it.id != play.command_id]
    over, fight = any(each.news != "changed" for each in orders), play.read(ENCOUNTER)
    _close(play, [it for it in awaited if over or (fight and it.character in fight.ids)])


@reaction(CallClosed, CharacterConcealed)
def begin_once_all_have_rolled(play: Play, events: list[GameEvent], _: Game) -> None:
    fight = play.read(ENCOUNTER)
    if fight and fight.waiting and not _table_waits(play):
        give_turn(play, from_the_top(play, fight.order, fight.round))
