"""The steps of a turn, and whose move it is (W4)."""

from collections.abc import Sequence

from msgspec.structs import replace

from rollbook_domain.pack import Asking, Play, Refusal, side_name
from rollbook_domain.packs.psychic.events import BattleEvent
from rollbook_domain.packs.psychic.lookups import battle_of
from rollbook_domain.packs.psychic.state import QUIET, Battle, Cast, Step

_INVITATIONS: dict[Step, str] = {
    "dispel": "may nullify a constant power, or pass",
    "act": "may act, or pass",
    "thwart": "may thwart, or pass",
    "counter": "may counter, or pass",
    "bid": "must bid",
    "end": "may store force, then pass",
}


def _invitation(step: Step, waiting_for: Sequence[str]) -> str:
    if step == "idle":
        return "The warp cards have not been dealt."
    who = f"Side {side_name(waiting_for[0])}" if len(waiting_for) == 1 else "Both sides"
    return f"{who} {_INVITATIONS[step]}."


class StepReached(Asking, BattleEvent, frozen=True):
    """The step that a battle is now in, the sides that it waits for, and the passes in a row."""

    step: Step
    waiting_for: tuple[str, ...]
    passes: int = 0

    def change(self, battle: Battle) -> Battle:
        return replace(battle, step=self.step, waiting_for=self.waiting_for, passes=self.passes)

    def asks(self, before: Battle | None) -> bool:
        """Where both sides were asked at once, one's answer leaves the other's question open."""
        return not (before and before.step == self.step and len(before.waiting_for) > 1)

    def text(self) -> str:
        return _invitation(self.step, self.waiting_for)


def hand_over(play: Play, step: Step, after: str, passes: int = 0) -> None:
    """The move goes to the enemy of the side `after`."""
    play.record(StepReached(step, (battle_of(play).enemy_of(after),), passes))


def wrong_step(battle: Battle, doing: str) -> Refusal:
    now = _invitation(battle.step, battle.waiting_for)
    return Refusal("wrong_step", f"You cannot {doing} in the {battle.step} step. {now}")


def not_your_turn(battle: Battle, side: str) -> Refusal:
    now = _invitation(battle.step, battle.waiting_for)
    return Refusal("not_your_turn", f"It is not side {side_name(side)}’s move. {now}")


def _unless_overridden(play: Play, holds: bool, refusal: Refusal) -> None:
    play.require(holds, refusal.code, refusal.message)


def require_step(play: Play, steps: Sequence[Step], doing: str) -> None:
    battle = battle_of(play)
    _unless_overridden(play, battle.step in steps, wrong_step(battle, doing))


def require_move(play: Play, side: str, step: Step, doing: str) -> None:
    """An override lifts this between the deal and the turn's end, but never in mid-cast."""
    battle = battle_of(play)
    if battle.step == "idle" or battle.step not in QUIET:
        raise wrong_step(battle, doing)
    require_step(play, [step], doing)
    _unless_overridden(play, side in battle.waiting_for, not_your_turn(battle, side))


def check_answer(battle: Battle, side: str, step: Step, doing: str) -> None:
    """An answer needs its question, so no override lifts this."""
    if battle.step != step:
        raise wrong_step(battle, doing)
    if side not in battle.waiting_for:
        raise not_your_turn(battle, side)


def cast_to_answer(battle: Battle, side: str, step: Step, doing: str) -> Cast:
    check_answer(battle, side, step, doing)
    assert battle.cast is not None
    return battle.cast
