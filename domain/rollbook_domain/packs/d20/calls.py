"""The GM calls for a roll, and each player makes their own."""

from collections.abc import Iterable
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from rollbook_domain.pack import (
    GM_ONLY,
    Aggregate,
    Audience,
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
    CharacterLent,
    CharacterRetired,
    HandedOver,
    LoanEnded,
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
    which asked. `args` are those of a RollCheck, or for initiative those of one entrant. Those of
    a `blind` call are empty to all but the GM."""

    id: str
    character: str
    name: str
    member: str
    what: str
    args: dict[str, Any]
    # The round that a call for initiative is for. It is null for a check.
    round: int | None = None
    blind: bool = False
    # The owner of a character on loan, who may answer too.
    lender: str | None = None

    @property
    def members(self) -> tuple[str, ...]:
        return (self.member, self.lender) if self.lender else (self.member,)

    @property
    def as_asked(self) -> "Call":
        """As its players know it."""
        return replace(self, args={}) if self.blind else self

    @property
    def asking(self) -> str:
        return f"{self.name} is asked to roll {self.what}{', blind' if self.blind else ''}."


Calls = tuple[Call, ...]


def calls_for(calls: Calls, viewer: Member) -> Calls:
    if viewer.role == "gm":
        return calls
    return tuple([each.as_asked for each in calls if viewer.id in each.members])


def _without(calls: Calls, call: str, character: str) -> Calls:
    return tuple([it for it in calls if (it.id, it.character) != (call, character)])


def _answers(calls: Calls, viewer: Member) -> list[Move]:
    return [
        Move("AnswerCall", f"{it.name} rolls {it.what}", {"character": it.character, "call": it.id})
        for it in calls_for(calls, viewer)
    ]


def _questions(calls: Calls, viewer: Member) -> list[Question]:
    return [
        Question(
            it.asking,
            ("AnswerCall", "CancelCall"),
            {"character": it.character, "call": it.id},
            (it.args, it.round),
            yours=it.member == viewer.id,
        )
        for it in calls_for(calls, viewer)
    ]


def _lens(calls: Calls) -> Lens:
    asked = {member for each in calls for member in each.members}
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
        return self.call.asking


class BlindCallKept(RollCalledFor, frozen=True):
    """For the GM, the whole of the blind call that has just been made or passed on."""

    def apply_to(self, calls: Calls) -> Calls:
        return (*calls[:-1], self.call)

    def worth_telling(self, following: object) -> bool:
        return False

    def text(self) -> str:
        return f"Only the GM will know what {self.call.name} needs, and how the roll goes."


class CallPassedOn(RollCalledFor, frozen=True):
    """An open call goes to whoever plays its character, now that a loan begins or ends."""

    def apply_to(self, calls: Calls) -> Calls:
        return (*_without(calls, self.call.id, self.call.character), self.call)

    def text(self) -> str:
        return f"{self.call.name} has still to roll {self.call.what}."


class CallClosed(GameEvent, frozen=True):
    """A call is answered, or else it lapses."""

    aggregate = CALLS
    listed_under = "checks"

    call: str
    character: str
    name: str
    answered: bool

    def apply_to(self, calls: Calls) -> Calls:
        return _without(calls, self.call, self.character)

    def text(self) -> str:
        return f"{self.name} {'has rolled as asked' if self.answered else 'need not roll now'}."


def _ask(
    play: Play,
    sheet: Character,
    what: str,
    args: dict[str, Any],
    round: int | None = None,
    *,
    blind: bool = False,
) -> None:
    play.require(
        sum([each.character == sheet.id for each in play.read(CALLS)]) < _MOST_OPEN,
        "too_many_calls",
        f"{sheet.name} owes {_MOST_OPEN} rolls already. Use CancelCall on one first.",
    )
    call = Call(play.command_id, sheet.id, sheet.name, "", what, args, round, blind)
    _put(play, RollCalledFor, _addressed(call, sheet), sheet.players)


def _addressed(call: Call, sheet: Character) -> Call:
    assert sheet.player, "only a character with a player is asked"
    return replace(call, member=sheet.player, lender=sheet.owner if sheet.borrower else None)


def _put(play: Play, kind: type[RollCalledFor], call: Call, readers: Iterable[str]) -> None:
    play.record(kind(call.as_asked), gm_and(readers))
    if call.blind:
        play.record(BlindCallKept(call), GM_ONLY)


def _close(play: Play, calls: Iterable[Call], *, answered: bool = False) -> None:
    for it in calls:
        play.record(CallClosed(it.id, it.character, it.name, answered), gm_and(it.members))


def _table_waits(play: Play) -> bool:
    """Whether initiative is awaited from anyone whom the table knows of."""
    sheets = play.read(SHEETS)
    asked = [sheets.get(each.character) for each in play.read(CALLS) if each.round]
    return any(sheet and not sheet.hidden for sheet in asked)


def _plain(value: object) -> dict[str, Any]:
    args: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(value))
    return {key: each for key, each in args.items() if each not in (None, [])}


def _open_call(play: Play, sheet: Character, call: str | None) -> Call:
    for each in play.read(CALLS):
        if each.character == sheet.id and call in (None, each.id):
            return each
    which = f" under the id {call!r}" if call else ""
    raise Refusal("no_such_call", f"{sheet.name} has not been asked for a roll{which}.")


class AskForCheck(RollCheck, frozen=True):
    """Takes what RollCheck does, and asks each character's player to roll it with AnswerCall.
    Those that no player plays roll at once. If it is `blind`, only the GM learns the number needed
    and the result, and what a fear or coma save does to the sheet waits for SettleBlindSave."""

    shown_with_rolls = (*RollCheck.shown_with_rolls, "blind")
    gm_only = True
    minor = True
    listed_under = "checks"

    blind: bool = False

    @classmethod
    def suits(cls, character: Character) -> bool:
        return super().suits(character) and character.owner is not None

    def hear_of_a_skip(self, roller: Character) -> Audience:
        return roller.gm_and_owner

    def decide(self, play: Play) -> None:
        rollers = self.try_out(play, [find_character(play, each) for each in self.rollers])
        if self.opponent and (opponent := find_character(play, self.opponent)).hidden:
            raise Refusal("opponent_hidden", f"{opponent.name} is hidden. Use RollCheck instead.")
        args = {k: v for k, v in _plain(self).items() if k not in ("character", "targets", "blind")}
        check_repeats(args, len(rollers), "copies of that call")
        for each in rollers:
            if player_of(play, each):
                _ask(play, each, self.title, args | {"character": each.id}, blind=self.blind)
        for each in rollers:
            if not player_of(play, each):
                self.roll(play, each, blind=self.blind)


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
        elif call.args:
            check = msgspec.convert(RollCheck.upcast(call.args), RollCheck)
            check.roll(play, roller, blind=call.blind)
        else:
            # A player's preview of a blind call.
            play.assume()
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


@reaction(CharacterLent, LoanEnded)
def follow_a_loan(play: Play, loans: list[CharacterLent | LoanEnded], _: Game) -> None:
    characters, sheets = {each.character for each in loans}, play.read(SHEETS)
    for old in [each for each in play.read(CALLS) if each.character in characters]:
        new = _addressed(old, sheets[old.character])
        # Closed first for one who loses it, so that they do not learn who has it next.
        if gone := {*old.members} - {*new.members}:
            play.record(CallClosed(old.id, old.character, old.name, False), gm_and(gone))
        _put(play, CallPassedOn, new, new.members)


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
