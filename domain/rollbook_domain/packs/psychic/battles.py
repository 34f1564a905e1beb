"""Starting and ending a battle (W1, W2, W17, W19)."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from rollbook_domain.pack import (
    Asking,
    Command,
    Count,
    EndsTurn,
    Game,
    GameEvent,
    Member,
    Name,
    Play,
    PublicGameEvent,
    Refusal,
    counted,
    keep_seated,
    listed,
    side_name,
)
from rollbook_domain.packs.psychic.aggregates import BATTLE, LAST_LINE_UP, RESULT
from rollbook_domain.packs.psychic.cards import STANDARD_DECK, Card
from rollbook_domain.packs.psychic.commands import BattleCommand
from rollbook_domain.packs.psychic.line_ups import line_up_of
from rollbook_domain.packs.psychic.lookups import battle_of, power_named
from rollbook_domain.packs.psychic.state import (
    Battle,
    DaemonicResult,
    LineUp,
    Result,
    Settings,
    Side,
)

WarpDice = (
    Annotated[str, Meta(pattern=r"^[1-4]?[dD]6$(?!\n)", examples=["1d6", "4d6"])]
    | Annotated[int, Meta(ge=1, le=4)]
)
Copies = Annotated[int, Meta(ge=0, le=1_000)]
DaemonicTable = Annotated[tuple[DaemonicResult, ...], Meta(min_length=6, max_length=6)]
Deck = Annotated[dict[Card, Copies], Meta(extra_json_schema={"x-usual": STANDARD_DECK})]

STANDARD_TABLE: DaemonicTable = (
    "nothing",
    "nothing",
    "nothing",
    "power_fails",
    "power_fails",
    "caster_removed",
)


class BattleSetUp(Asking, PublicGameEvent, frozen=True):
    """A battle begins, with no units yet."""

    aggregate = BATTLE

    sides: tuple[str, ...]
    settings: Settings

    def apply_to(self, battle: Battle | None) -> Battle:
        deploying = self.sides if self.settings.wait_for_deployment else ()
        return Battle(self.settings, dict.fromkeys(self.sides, Side()), deploying=deploying)

    def timeline_mark(self) -> Literal["fight"]:
        return "fight"

    def text(self) -> str:
        deck = counted(sum(self.settings.deck.values()), "card", "no")
        sides = " and ".join(map(side_name, self.sides))
        return (
            f"A battle begins between {sides}, with {self.settings.warp_dice} "
            f"of warp energy and a deck of {deck}."
        )


class _ResultKept(GameEvent, frozen=True):
    aggregate = RESULT

    result: Result

    def apply_to(self, _: Result | None) -> Result:
        return self.result


class _LineUpKept(GameEvent, frozen=True):
    aggregate = LAST_LINE_UP

    line_up: LineUp | None

    def apply_to(self, _: LineUp | None) -> LineUp | None:
        return self.line_up


class BattleEnded(EndsTurn, frozen=True):
    """The battle is cleared away. `standing` counts the units that each side had left, and
    `lost` names those that it had lost. `line_up` is what a rematch starts from."""

    aggregate = BATTLE

    standing: dict[str, int]
    lost: dict[str, tuple[str, ...]] | None = None
    turns: int | None = None
    line_up: LineUp | None = None

    def implies(self) -> Sequence[GameEvent]:
        losses = {side: len(names) for side, names in self.lost.items()} if self.lost else None
        return [_ResultKept(Result(self.standing, losses, self.turns)), _LineUpKept(self.line_up)]

    def apply_to(self, battle: Battle | None) -> None:
        return None

    def timeline_mark(self) -> Literal["fight_over"]:
        return "fight_over"

    def text(self) -> str:
        when = f" after {counted(self.turns, 'turn')}" if self.turns else ""
        return " ".join([f"The battle ends{when}.", *map(self._fate, sorted(self.standing))])

    def _fate(self, side: str) -> str:
        left = f"Side {side_name(side)} has {counted(self.standing[side], 'unit', 'no')} left"
        if self.lost is None:
            return f"{left}."
        lost = self.lost.get(side, ())
        return f"{left}, and lost {f'{len(lost)}: {listed(lost)}' if lost else 'none'}."


def require_no_battle(play: Play) -> None:
    if play.read(BATTLE) is not None:
        raise Refusal("battle_under_way", "A battle is under way. End it with EndBattle first.")


class SetUpBattle(Command, frozen=True):
    """Starts a battle between two sides, which may have any names. `warp_dice` is 1d6 to 4d6.
    `deck` replaces the standard one, so a card left out is not in play. `store_cap` limits the
    cards in one force weapon. A player cannot deal until the other side has finished deploying, and
    nobody fights until both have, unless `wait_for_deployment` is false."""

    gm_only = True
    housekeeping = "alone"

    sides: Annotated[tuple[Name, ...], Meta(min_length=2, max_length=2)]
    warp_dice: WarpDice = "2d6"
    deck: Deck | None = None
    daemonic_table: DaemonicTable = STANDARD_TABLE
    store_cap: Count | None = None
    wait_for_deployment: bool = True

    def __post_init__(self) -> None:
        if len(set(self.sides)) != 2:
            raise ValueError("Give two different `sides`")
        if any(side != side.strip() for side in self.sides):
            raise ValueError("Leave out the spaces round the names of the `sides`")
        if self.deck is not None and not any(self.deck.values()):
            raise ValueError("Put at least one card in `deck`, or leave it out")

    def decide(self, play: Play) -> None:
        require_no_battle(play)
        waits = self.wait_for_deployment
        # A battle keeps the setting that it had, whatever the default was then.
        if "wait_for_deployment" not in play.former.args:
            for old in play.former.recorded(BattleSetUp):
                waits = old.settings.wait_for_deployment
        dice = self.warp_dice if isinstance(self.warp_dice, int) else self.warp_dice[:-2] or 1
        counts = self.deck or STANDARD_DECK
        deck = {card: counts[card] for card in STANDARD_DECK if counts.get(card)}
        settings = Settings(f"{dice}d6", deck, self.daemonic_table, self.store_cap, waits)
        play.record(BattleSetUp(self.sides, settings))
        keep_seated(play, self.sides)

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return game.read(BATTLE) is None


class EndBattle(BattleCommand, frozen=True):
    """Ends the battle at any step, and clears its units and cards away. The powers stay defined,
    and Rematch sets it up again."""

    gm_only = True
    housekeeping = "alone"
    reads_past = True

    def decide(self, play: Play) -> None:
        battle = battle_of(play)
        left = [unit.side for unit in battle.units.values() if unit.alive]
        standing = {side: left.count(side) for side in battle.sides}
        # A correction adds nothing to the result of a battle that recorded no losses.
        if any(old.lost is None for old in play.former.recorded(BattleEnded)):
            play.record(BattleEnded(standing))
            return
        fallen = [it for it in battle.units.values() if not it.alive and it.id in battle.fielded]
        lost = {side: tuple([it.name for it in fallen if it.side == side]) for side in battle.sides}
        play.record(BattleEnded(standing, lost, battle.turn, line_up_of(battle)))

    def warning(self, play: Play) -> str | None:
        battle = battle_of(play)
        if cast := battle.cast:
            power = power_named(play, cast.power).name
            unsettled = f"{battle.units[cast.psyker].name}’s {power}"
        elif battle.contest:
            unsettled = "The bidding"
        else:
            return None
        return f"{unsettled} has not been settled. If the battle ends now, it never will be."
