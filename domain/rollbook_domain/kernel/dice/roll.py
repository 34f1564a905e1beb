"""A roll as a rule asks for it, as the log records it, and as a player reads it aloud."""

import operator
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import force_setattr, replace

from rollbook_domain.kernel.dice.aloud import describe_working, successes
from rollbook_domain.kernel.dice.expression import Expression, Pool, Term, fate_dice
from rollbook_domain.kernel.dice.fate import BLANK, FATE, SYMBOLS, die_name
from rollbook_domain.kernel.dice.sorting import Sort
from rollbook_domain.kernel.model.audience import EVERYONE, Audience, admits, narrowed
from rollbook_domain.kernel.model.errors import Malformed, PackError
from rollbook_domain.kernel.model.events import GameEvent
from rollbook_domain.kernel.model.limits import MAX_INTEGER
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.values import MAX_COUNT, Modifier, Stored

Source = Literal["server", "entered"]
Verdict = Literal["success", "failure", "critical_success", "critical_failure"]
Comparison = Literal["under", "at_most", "at_least", "over"]

COMPARISONS: dict[Comparison, Callable[[int, int], bool]] = {
    "under": operator.lt,
    "at_most": operator.le,
    "at_least": operator.ge,
    "over": operator.gt,
}


class Natural(Stored, frozen=True):
    """Faces that settle a check by themselves, on the first die that counts."""

    low: int
    high: int
    verdict: Verdict


class Target(Stored, frozen=True):
    """The total is compared with `base` plus these modifiers, which is how a bonus helps a
    roll that has to come in under."""

    comparison: Comparison
    base: int
    modifiers: tuple[Modifier, ...] = ()
    against: str | None = None

    def __post_init__(self) -> None:
        if self.comparison not in COMPARISONS:
            raise ValueError(f"A target's comparison is one of {', '.join(COMPARISONS)}")

    @property
    def needed(self) -> int:
        return self.base + sum([modifier.value for modifier in self.modifiers])


class Judged(Stored, frozen=True):
    """How a roll fared against one target. `ruled` is the GM's override of the verdict."""

    target: Target
    verdict: Verdict
    ruled: Verdict | None = None


def judge(target: Target, naturals: Sequence[Natural], face: int | None, total: int) -> Verdict:
    for natural in naturals:
        if face and natural.low <= face <= natural.high:
            return natural.verdict
    return "success" if COMPARISONS[target.comparison](total, target.needed) else "failure"


class Roll(Struct, frozen=True):
    """What a rule asks of the dice."""

    expression: Expression
    # What sort of roll it is, such as "damage". A correction reuses faces by this.
    kind: str
    # Who rolls and what for, as read aloud: "Mira", "to climb the wall".
    who: str
    purpose: str
    character: str | None = None
    modifiers: tuple[Modifier, ...] = ()
    targets: tuple[Target, ...] = ()
    naturals: tuple[Natural, ...] = ()
    audience: Audience = EVERYONE
    # A preview follows each verdict of a roll with targets. Set this where the outcome hangs
    # on the total itself, as it does for the first roll of a contest.
    total_matters: bool = False
    # The GM's verdict on it, where a rule has taken that from the play to use in its own way.
    ruled: Verdict | None = None
    # Names the outcome, from a `RolledPool` for each pool of the expression.
    sort: Sort | None = None
    # Who may know its targets, where that is not all who see it.
    targets_known_to: Audience = EVERYONE

    def __post_init__(self) -> None:
        if self.sort and self.naturals:
            raise PackError("A roll with `sort` takes no `naturals`. Have `sort` name those faces.")
        if self.expression.known_to != EVERYONE:
            # Its working shows the numbers that it names, whatever rule asks for it.
            force_setattr(self, "audience", narrowed(self.audience, self.expression.known_to))

    @property
    def secret(self) -> bool:
        return self.audience != EVERYONE

    @property
    def judged_for(self) -> Audience | None:
        """Who may read its checks, if they are kept apart. Then not even a reveal shows them."""
        if not self.targets or self.targets_known_to == EVERYONE:
            return None
        return narrowed(self.audience, self.targets_known_to)

    def hides_targets_from(self, member: Member | None) -> bool:
        return bool(member and self.targets and not admits(self.targets_known_to, member))

    def total(self, value: int) -> int:
        return value + sum([modifier.value for modifier in self.modifiers])

    def check_provable(self) -> None:
        """Refuses a roll that a verifier would, however its dice might fall."""
        reach = max(self.total(self.expression.low), self.total(self.expression.high), key=abs)
        if abs(reach) > MAX_INTEGER:
            raise Malformed(
                "dice_limit",
                f"With its modifiers that roll could reach {reach:,}, and no proof holds a total "
                f"beyond ±{MAX_INTEGER:,}. Give smaller numbers.",
            )
        if self.naturals and any(pool.fate for pool in self.expression.pools[:1]):
            raise Malformed("bad_dice", "Fate dice have no natural face. Start with other dice.")
        modifiers = [*self.modifiers, *[m for target in self.targets for m in target.modifiers]]
        if not all(each.source and abs(each.value) <= MAX_COUNT for each in modifiers):
            raise Malformed(
                "dice_limit", f"A roll's modifier needs a source, and lies within ±{MAX_COUNT:,}."
            )
        if any(max(abs(each.base), abs(each.needed)) > MAX_INTEGER for each in self.targets):
            raise Malformed("dice_limit", f"A roll's target lies within ±{MAX_INTEGER:,}.")


class Reused(Stored, frozen=True):
    """Face number `face` of this roll was face number `was` of an earlier one."""

    face: int
    roll: int
    was: int


class DiceRolled(GameEvent, frozen=True, omit_defaults=True):
    """One check or dice expression, with all of its working. `natural` is the face that `naturals`
    judge, and is left out where that is the first. `sorted_as` is the outcome that a rule has made
    of the faces."""

    roll: int
    member: str
    character: str | None
    kind: str
    who: str
    purpose: str
    source: Source
    secret: bool
    expression: str
    sides: tuple[int, ...]
    faces: tuple[int, ...]
    working: tuple[Term, ...]
    modifiers: tuple[Modifier, ...]
    total: int
    naturals: tuple[Natural, ...]
    checks: tuple[Judged, ...]
    reused: tuple[Reused, ...]
    replaces: int | None
    natural: int | UnsetType = UNSET
    sorted_as: str = ""

    def stated_outcome(self) -> str | None:
        return self.sorted_as or None

    @property
    def dice(self) -> list[str]:
        """The name of each die, as in "d6" or "dF"."""
        fate = fate_dice(self.working)
        return [die_name(FATE if at in fate else sides) for at, sides in enumerate(self.sides)]

    @property
    def shown(self) -> tuple[int, ...]:
        """The faces as people read and enter them, so with -1, 0 or 1 for a Fate die."""
        fate = fate_dice(self.working)
        return tuple([face - BLANK * (at in fate) for at, face in enumerate(self.faces)])

    @property
    def written(self) -> list[str]:
        """The faces as a line has them, so with −, 0 or + for a Fate die."""
        fate = fate_dice(self.working)
        return [SYMBOLS[face] if at in fate else str(face) for at, face in enumerate(self.faces)]

    @property
    def verdicts(self) -> list[Verdict]:
        return [check.ruled or check.verdict for check in self.checks]

    @property
    def passed(self) -> bool:
        return self.verdicts[0] in ("success", "critical_success")

    @property
    def has_sum(self) -> bool:
        """Faces that are only sorted have none that means anything."""
        if not self.sorted_as or self.modifiers or self.checks:
            return True
        return not all(
            not (term.fate or term.counts_successes) if isinstance(term, Pool) else term == "+"
            for term in self.working
        )

    def result(self) -> str:
        """The total in words, as in "3 successes"."""
        pools = [term for term in self.working if isinstance(term, Pool)]
        counts = pools and all(pool.counts_successes for pool in pools)
        return successes(self.total) if counts else str(self.total)

    def text(self) -> str:
        # A lone pool's successes are the result, which follows, so the working leaves them out.
        first, *rest = self.working
        lone = isinstance(first, Pool) and first.counts_successes and not (rest or self.modifiers)
        working = describe_working(self.working, self.faces, summed=self.has_sum and not lone)
        working += _modifiers(self.modifiers)
        if self.has_sum and working != str(self.total):
            working += f" = {self.result()}"
        if self.sorted_as:
            working += f": {self.sorted_as.replace('_', ' ')}"
        purpose = f" {self.purpose}" if self.purpose else ""
        face = self.natural or next(iter(self.faces), 0)
        checks = "".join([f"; {_check(check, self.naturals, face)}" for check in self.checks])
        return f"{self.who} rolls {self.expression}{purpose}: {working}{checks}{self._marks()}."

    def _marks(self) -> str:
        marks = ["secret"] if self.secret else []
        if self.source == "entered":
            marks.append("entered")
        if self.reused:
            marks.append(f"faces of roll {self.reused[0].roll}")
        if self.replaces:
            marks.append(f"replaces roll {self.replaces}")
        return f" ({', '.join(marks)})" if marks else ""


class TargetsJudged(GameEvent, frozen=True):
    """The checks of the roll just before it, whose targets are secret. `natural` is the face that
    `naturals` judge."""

    character: str | None
    who: str
    purpose: str
    total: int
    naturals: tuple[Natural, ...]
    natural: int | None
    checks: tuple[Judged, ...]

    def text(self) -> str:
        checks = "; ".join([_check(each, self.naturals, self.natural or 0) for each in self.checks])
        return f"{self.who}’s {self.total} {self.purpose}".strip() + f" secretly {checks}."


def without_checks(roll: DiceRolled) -> tuple[DiceRolled, TargetsJudged]:
    """The roll with nothing that tells of its targets, and all that was taken from it."""
    natural = (roll.natural or roll.faces[0]) if roll.naturals else None
    what = roll.character, roll.who, roll.purpose, roll.total
    bare = replace(roll, checks=(), naturals=(), natural=UNSET)
    return bare, TargetsJudged(*what, roll.naturals, natural, roll.checks)


def _check(check: Judged, naturals: Sequence[Natural], face: int) -> str:
    target = check.target
    needed = _NEEDS[target.comparison].format(target.needed)
    if target.modifiers:
        needed += f" ({target.base}{_modifiers(target.modifiers)})"
    if target.against:
        needed += f" against {target.against}"
    verdict = check.verdict.replace("_", " ")
    if any(natural.low <= face <= natural.high for natural in naturals):
        verdict += f" on a natural {face}"
    if check.ruled:
        verdict += f", overridden by the GM to {check.ruled.replace('_', ' ')}"
    return f"needs {needed}: {verdict}"


_NEEDS: dict[Comparison, str] = {
    "under": "under {}",
    "at_most": "{} or less",
    "at_least": "{} or more",
    "over": "over {}",
}


def _modifiers(modifiers: Sequence[Modifier]) -> str:
    return "".join(
        [f" {'−' if each.value < 0 else '+'} {abs(each.value)} {each.source}" for each in modifiers]
    )
