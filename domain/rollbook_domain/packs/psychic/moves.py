"""What a battle asks of each side that it waits for, and that side's legal moves. It reads that
side's hand and public facts, and nothing else."""

from collections.abc import Callable, Iterator
from itertools import islice

from rollbook_domain.pack import Member, Move, Question, side_name
from rollbook_domain.packs.psychic import legality
from rollbook_domain.packs.psychic.cards import affordable
from rollbook_domain.packs.psychic.distances import Survey
from rollbook_domain.packs.psychic.state import (
    QUIET,
    Battle,
    Power,
    Step,
    Unit,
    awaited,
    sides_of,
    turn_under_way,
)

# Psykers × powers × targets can run to millions, and the list is sent after every command. So it
# holds this many moves of a kind, and the casts share this many targets, the nearest first.
MOST_OF_A_KIND = 60
MOST_TARGETS = 3_000


class _Side:
    def __init__(self, battle: Battle, powers: dict[str, Power], side: str) -> None:
        self.battle, self.powers, self.side = battle, powers, side
        self.hand = battle.sides[side].hand
        self.force = affordable(self.hand)
        self.standing = [unit for unit in battle.units.values() if unit.alive]
        self.own = [unit for unit in self.standing if unit.side == side]
        self.enemies = [unit for unit in self.standing if unit.side != side]
        self.psykers = [unit for unit in self.own if unit.powers]

    def moves(self) -> Iterator[Move]:
        battle = self.battle
        if self.side in battle.waiting_for:
            yield from _BY_STEP[battle.step](self)
            if battle.step != "bid":
                yield Move("Pass", f"Pass for {side_name(self.side)}", {"side": self.side})
        if self.side in battle.deploying:
            yield Move(
                "FinishDeploying",
                f"Finish deploying for {side_name(self.side)}",
                {"side": self.side},
            )
        if battle.step in QUIET and not battle.deploying:
            attackers = [unit for unit in self.own if not legality.cannot_attack(battle, unit)]
            if attackers and self.enemies:
                pairs = {"attacker": _ids(attackers), "defender": _ids(self.enemies)}
                yield Move("CloseCombat", f"Close combat for {side_name(self.side)}", {}, pairs)

    def dispel(self) -> Iterator[Move]:
        battle = self.battle
        constants = battle.constants if "nullify" in self.hand else ()
        open_to = (
            each for each in constants if not legality.cannot_dispel(battle, self.side, each)
        )
        for each in islice(open_to, MOST_OF_A_KIND):
            label = f"Nullify {battle.units[each.psyker].name}’s {self.powers[each.power].name}"
            args = {"side": self.side, "psyker": each.psyker, "power": each.power}
            yield Move("Nullify", label, args)

    def act(self) -> Iterator[Move]:
        ready = [unit for unit in self.psykers if not legality.cannot_act(self.battle, unit)]
        yield from self._casts(ready)
        rivals = [unit for unit in self.enemies if not legality.no_psyker(unit)]
        if ready and rivals and "psychic_duel" in self.hand:
            choose = {"psyker": _ids(ready), "opponent": _ids(rivals), "force": self.force}
            yield Move("PsychicDuel", "Psychic Duel", {}, choose)
        if ready and "energy_drain" in self.hand:
            yield Move("EnergyDrain", "Energy Drain", {}, {"psyker": _ids(ready)})

    def _casts(self, ready: list[Unit]) -> Iterator[Move]:
        possible = (
            (psyker, self.powers[power])
            for psyker in ready
            for power in psyker.powers
            # An imported log may name a power that it never defined.
            if power in self.powers
            and not legality.cannot_cast(self.battle, psyker, self.powers[power])
        )
        casts = list(islice(possible, MOST_OF_A_KIND))
        survey = Survey(self.standing)
        for psyker, power in casts:
            near = survey.nearest(psyker, MOST_TARGETS // len(casts))
            targets = [unit for unit in near if legality.in_range(psyker, power, unit)]
            yield Move(
                "CastPower",
                f"{psyker.name} casts {power.name}",
                {"psyker": psyker.id, "power": power.id},
                {"target": _ids(targets), "force": self.force},
            )

    def thwart(self) -> Iterator[Move]:
        yield Move("Thwart", "Thwart", {"side": self.side}, {"force": self.force})
        if "daemonic_attack" in self.hand:
            yield Move("DaemonicAttack", "Daemonic Attack", {"side": self.side})

    def counter(self) -> Iterator[Move]:
        battle, cast = self.battle, self.battle.cast
        assert cast is not None
        near = _ids(
            [unit for unit in self.psykers if not legality.cannot_react(battle, unit, cast)]
        )
        if "nullify" in self.hand and not legality.cannot_nullify(cast):
            yield Move("Nullify", "Nullify", {"side": self.side})
        if near and "destroy_power" in self.hand and not legality.cannot_nullify(cast):
            yield Move("DestroyPower", "Destroy Power", {}, {"psyker": near})
        if near and "reflection" in self.hand and not legality.cannot_reflect(battle, cast):
            yield Move("Reflect", "Reflection", {}, {"psyker": near})

    def bid(self) -> Iterator[Move]:
        yield Move(
            "Bid", f"Bid for {side_name(self.side)}", {"side": self.side}, {"force": self.force}
        )

    def end(self) -> Iterator[Move]:
        return islice(self._stores(), MOST_OF_A_KIND)

    def _stores(self) -> Iterator[Move]:
        for unit in self.psykers:
            fits = [n for n in self.force if n and not legality.cannot_store(self.battle, unit, n)]
            if fits:
                label = f"Store force for {unit.name}"
                yield Move("StoreForce", label, {"psyker": unit.id}, {"force": tuple(fits)})


_BY_STEP: dict[Step, Callable[[_Side], Iterator[Move]]] = {
    "dispel": _Side.dispel,
    "act": _Side.act,
    "thwart": _Side.thwart,
    "counter": _Side.counter,
    "bid": _Side.bid,
    "end": _Side.end,
}


def _ids(units: list[Unit]) -> tuple[str | int, ...]:
    return tuple([unit.id for unit in units])


def battle_moves(battle: Battle | None, viewer: Member, powers: dict[str, Power]) -> list[Move]:
    if battle is None:
        return []
    sides = sides_of(battle, viewer)
    moves = [move for side in sides for move in _Side(battle, powers, side).moves()]
    if sides and battle.step == "idle" and not awaited(battle, viewer):
        moves.insert(0, Move("DealWarpCards", "Deal the warp cards", {}))
    if viewer.role == "gm" and battle.step in QUIET and turn_under_way(battle):
        moves.append(Move("EndTurn", "End the turn", {}))
    return moves


_ANSWERS: dict[Step, tuple[str, ...]] = {
    "dispel": ("Nullify", "Pass", "EndTurn"),
    "act": ("CastPower", "PsychicDuel", "EnergyDrain", "Pass", "EndTurn"),
    "thwart": ("Thwart", "DaemonicAttack", "Pass"),
    "counter": ("Nullify", "DestroyPower", "Reflect", "Pass"),
    "bid": ("Bid",),
    "end": ("StoreForce", "Pass", "EndTurn"),
}


def battle_questions(battle: Battle, viewer: Member, powers: dict[str, Power]) -> list[Question]:
    sides = sides_of(battle, viewer)
    if battle.step == "idle":
        deal = Question(
            "The warp cards may be dealt.",
            ("DealWarpCards", "EndTurn"),
            {},
            battle.turn,
            yours=False,
        )
        return [deal] if sides else []
    # A correction asks nothing anew, so these tell whether it has left the same question.
    contest = battle.contest
    stake = contest and (contest.challenger, contest.opponent, contest.power)
    open_bids = contest.bids if contest and contest.card == "psychic_duel" else None
    # In the end step the other side's pass changes nothing for this one.
    passes = 0 if battle.step == "end" else battle.passes
    about = (battle.turn, battle.step, passes, battle.acted, battle.cast, stake, open_bids)
    text, answers = _text(battle, powers), _ANSWERS[battle.step]
    return [
        Question(text, answers, {"side": side}, about, yours=side == viewer.side)
        for side in battle.waiting_for
        if side in sides
    ]


def _text(battle: Battle, powers: dict[str, Power]) -> str:
    if contest := battle.contest:
        if contest.card == "destroy_power":
            return "Bid in secret for the Destroy Power."
        return f"Bid in the duel with {battle.units[contest.challenger].name}."
    if (cast := battle.cast) and battle.step in ("thwart", "counter"):
        power = powers[cast.power].name if cast.power in powers else cast.power
        return f"{battle.step.title()} {battle.units[cast.psyker].name}’s {power}, or pass."
    if battle.step == "dispel":
        return "Nullify a constant power, or pass."
    return "Store force, then pass." if battle.step == "end" else "Act with a psyker, or pass."
