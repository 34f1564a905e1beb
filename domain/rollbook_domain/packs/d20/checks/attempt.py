"""One character's try at a check, and the checks that are a single roll (C3, C4, C11, C13)."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from rollbook_domain.pack import (
    Audience,
    Comparison,
    GameEvent,
    Modifier,
    Natural,
    Play,
    Target,
    Verdict,
    narrowed,
    spelled,
)
from rollbook_domain.packs.characters.attributes import LABELS, Statistic
from rollbook_domain.packs.characters.effect import SaveCheck, Use
from rollbook_domain.packs.characters.state import Character, is_alive
from rollbook_domain.packs.characters.targets import require_fit
from rollbook_domain.packs.characters.wording import status_words
from rollbook_domain.packs.d20.checks.parts import counting, roll_for, under
from rollbook_domain.packs.d20.checks.saves import roll_save

Contest = Literal["intimidate", "trust", "charm", "impress"]
Check = Literal["skill", "statistic", "fear", "psi", "poison", "magic", "coma", Contest, "custom"]

_SKILL_NATURALS = (Natural(96, 99, "failure"), Natural(100, 100, "critical_failure"))
_STATISTIC_NATURALS = (Natural(1, 1, "critical_success"), Natural(20, 20, "critical_failure"))


class Checked(GameEvent, frozen=True):
    """How a check came out. `subject` is the skill, the statistic, the opponent's name or a
    custom check's label."""

    character: str
    name: str
    check: Check
    subject: str | None
    outcome: Verdict

    @property
    def target(self) -> str:
        """Whose odds these are, in the preview of a check by several."""
        return self.character

    def text(self) -> str:
        if self.check in ("skill", "statistic", "custom"):
            what = f"{self.subject} check"
        elif self.subject:
            aim = "win the trust of" if self.check == "trust" else self.check
            what = f"attempt to {aim} {self.subject}"
        else:
            what = f"{self.check} save"
        return f"{self.name}’s {what}: {self.outcome.replace('_', ' ')}."


class CheckSkipped(GameEvent, frozen=True):
    """One of a group cannot make the check, which the others do."""

    character: str
    name: str
    reason: str

    def text(self) -> str:
        return f"{self.name} is skipped: {self.reason}"


class Attempt(Struct, frozen=True):
    play: Play
    roller: Character
    check: Check
    extra: tuple[Modifier, ...]
    # Everyone, unless the check is secret or concerns someone hidden.
    within: Audience
    # Its player may not learn the result, so it changes no sheet as yet.
    blind: bool = False

    def modifiers(self, use: Use, *bonuses: Modifier) -> Iterable[Modifier]:
        return [*bonuses, *self.roller.standing_modifiers(use), *self.extra]

    def require_living(self) -> None:
        """Saves need no will: the unconscious and the comatose still make them."""
        roller = self.roller
        state = "an object" if roller.object else status_words(roller.status, False)
        self.play.require(
            is_alive(roller),
            "cannot_act",
            f"{roller.name} is {state}, so makes no saves.",
        )

    def roll(
        self,
        die: str,
        purpose: str,
        target: Target,
        modifiers: Iterable[Modifier] = (),
        naturals: tuple[Natural, ...] = (),
        ruled: Verdict | None = None,
    ) -> Verdict:
        what = self.play, self.roller, die, self.check, purpose, target
        rolled = roll_for(
            *what, modifiers=modifiers, naturals=naturals, within=self.within, ruled=ruled
        )
        return rolled.verdicts[0]

    def save(self, check: SaveCheck, number: int | None, purpose: str) -> Verdict:
        self.require_living()
        what = self.play, self.roller, check, number, purpose
        outcome = roll_save(*what, self.extra, self.within).verdicts[0]
        self.settle(outcome)
        return outcome

    def settle(self, outcome: Verdict, subject: str | None = None) -> None:
        event = Checked(self.roller.id, self.roller.name, self.check, subject, outcome)
        self.play.record(event, narrowed(self.roller.known_to, self.within))


def skill_check(attempt: Attempt, skill: str) -> None:
    play, roller = attempt.play, attempt.roller
    require_fit(play, roller, "use a skill")
    skill = spelled(skill, roller.skills)
    play.require(
        skill in roller.skills,
        "skill_not_known",
        f"{roller.name} lacks the skill {skill!r}, and has: {', '.join(roller.skills) or 'none'}.",
    )
    modifiers = attempt.modifiers("skill", Modifier("I.Q.", roller.bonuses.skills))
    needed = under(play, roller.skills.get(skill, 0), modifiers)
    attempt.settle(attempt.roll("d100", f"for {skill}", needed, (), _SKILL_NATURALS), skill)


def statistic_check(attempt: Attempt, statistic: Statistic) -> None:
    play, roller, label = attempt.play, attempt.roller, LABELS[statistic]
    # C1: fatigue and disease are P.E. checks, and neither waits for anyone to wake.
    if statistic == "pe":
        attempt.require_living()
    else:
        require_fit(play, roller, f"make a check of {label}")
    needed = under(play, getattr(roller.attributes, statistic), attempt.modifiers("statistic"))
    attempt.settle(attempt.roll("d20", f"for {label}", needed, (), _STATISTIC_NATURALS), label)


def psi_check(attempt: Attempt) -> None:
    attempt.save("psi", None, "for a psi save")


def poison_check(attempt: Attempt, strength: int) -> None:
    attempt.save("poison", strength, "against poison")


def custom_check(
    attempt: Attempt, dice: str, comparison: Comparison, number: int, label: str
) -> None:
    attempt.require_living()
    if comparison in ("under", "at_most"):
        needed, added = Target(comparison, number, counting(attempt.extra)), tuple[Modifier, ...]()
    else:
        needed, added = Target(comparison, number), attempt.extra
    attempt.settle(attempt.roll(dice, f"for a {label} check", needed, added), label)
