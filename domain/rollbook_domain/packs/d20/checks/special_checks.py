"""The checks with rules of their own: facing a horror (C10), intimidating and charming (C12),
and coming out of a coma (C16)."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from rollbook_domain.pack import GM_ONLY, Modifier, Refusal, Roll, Target, narrowed, spelled
from rollbook_domain.packs.characters.state import Character
from rollbook_domain.packs.characters.targets import require_fit
from rollbook_domain.packs.d20.checks.attempt import Attempt
from rollbook_domain.packs.d20.checks.blind_saves import Consequence, apply_consequence, withhold
from rollbook_domain.packs.d20.checks.parts import counting, roll_for, under
from rollbook_domain.packs.d20.options import COMA_ROLLS, player_of


def fear_check(attempt: Attempt, horror_factor: int) -> None:
    play, roller = attempt.play, attempt.roller
    outcome = attempt.save("fear", horror_factor, "against fear")
    fate: Consequence = "afraid" if outcome.endswith("failure") else "firm"
    if attempt.blind:
        withhold(play, roller, fate)
        return
    # To hear that their character stands firm would tell a player of the GM's secret roll.
    unnoticed = fate == "firm" and attempt.within == GM_ONLY and player_of(play, roller)
    apply_consequence(play, roller, fate, GM_ONLY if unnoticed else None)


def _modifiers(attempt: Attempt) -> Iterable[Modifier]:
    bonuses = attempt.roller.bonuses
    if attempt.check in ("intimidate", "trust"):
        return attempt.modifiers("intimidate", Modifier("M.A.", bonuses.intimidate))
    skills, seduction = attempt.roller.skills, []
    if (skill := spelled("seduction", skills)) in skills:
        seduction = [Modifier("Seduction", skills[skill]), Modifier("I.Q.", bonuses.skills)]
    return attempt.modifiers("charm", *seduction, Modifier("P.B.", bonuses.charm))


def contest(attempt: Attempt, opponent: Character, opposing: tuple[Modifier, ...]) -> None:
    play, actor = attempt.play, attempt.roller
    require_fit(play, actor, "sway anyone")
    play.require(
        not opponent.object, "an_object", f"{opponent.name} is an object, which nobody can sway."
    )
    attempt = replace(attempt, within=narrowed(attempt.within, opponent.known_to))
    aim = "win the trust of" if attempt.check == "trust" else attempt.check
    what = play, actor, "d100", attempt.check, f"to {aim} {opponent.name}"
    tried = roll_for(
        *what, modifiers=_modifiers(attempt), within=attempt.within, total_matters=True
    )
    # The roll that is judged is the opponent's, and an override's verdict is on the actor.
    if ruled := play.take_verdict():
        ruled = "failure" if ruled.endswith("success") else "success"
    resistance = Roll(
        play.expression("d100"),
        "opposition",
        opponent.name,
        "to resist",
        opponent.id,
        modifiers=counting(opposing),
        targets=(Target("over", tried.total, against=actor.name),),
        audience=narrowed(actor.sheet_known_to, attempt.within),
        ruled=ruled,
    )
    attempt.settle("failure" if play.roll(resistance).passed else "success", opponent.name)


Care = Literal[
    "unskilled", "nurse", "doctor", "clinic", "hospital", "major_hospital", "major hospital"
]
_LEVELS: dict[Care, int] = {
    "unskilled": 18,
    "nurse": 32,
    "doctor": 46,
    "clinic": 56,
    "hospital": 66,
    "major_hospital": 70,
    "major hospital": 70,
}


def coma_check(attempt: Attempt, medical_level: int | Care) -> None:
    play, patient = attempt.play, attempt.roller
    if patient.object:
        raise Refusal("not_in_coma", f"{patient.name} is an object, so is never in a coma.")
    play.require(patient.status == "coma", "not_in_coma", f"{patient.name} is not in a coma.")
    level = medical_level if isinstance(medical_level, int) else _LEVELS[medical_level]
    needed = under(play, level, attempt.modifiers("coma", Modifier("P.E.", patient.bonuses.coma)))
    # All three are rolled, or the number of entries would give a secret check away.
    rolls, ruled = play.option(COMA_ROLLS), play.take_verdict()
    verdicts = [
        attempt.roll("d100", "to survive the coma", needed, ruled=ruled) for _ in range(rolls)
    ]
    survives = sum([each.endswith("success") for each in verdicts]) * 2 > rolls
    attempt.settle("success" if survives else "failure")
    (withhold if attempt.blind else apply_consequence)(
        play, patient, "wakes" if survives else "dies"
    )
