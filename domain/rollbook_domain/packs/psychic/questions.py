"""What a battle asks of each side that it waits for."""

from rollbook_domain.pack import Member, Question
from rollbook_domain.packs.psychic.state import Battle, Power, Step, sides_of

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
