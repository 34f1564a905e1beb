"""The one command for every check and save."""

from typing import Any, ClassVar

from msgspec.structs import replace

from rollbook_domain.pack import (
    EVERYONE,
    GM_ONLY,
    Audience,
    Comparison,
    Count,
    DiceText,
    Name,
    Play,
    Refusal,
    Signed,
    check_repeats,
    declared,
    joined_by,
    narrowed,
    parse,
)
from rollbook_domain.packs.characters.attributes import LABELS, Statistic
from rollbook_domain.packs.characters.state import Character, CharacterId, Modifiers
from rollbook_domain.packs.characters.targets import ByCharacter, act_as, find_character
from rollbook_domain.packs.d20.checks.attempt import (
    Attempt,
    Check,
    CheckSkipped,
    custom_check,
    poison_check,
    psi_check,
    skill_check,
    statistic_check,
)
from rollbook_domain.packs.d20.checks.special_checks import Care, coma_check, contest, fear_check
from rollbook_domain.packs.d20.options import require_gm_to_declare

# Each argument, and the checks that need it. No other check takes it.
_NEEDED_BY: dict[str, tuple[Check, ...]] = {
    "skill": ("skill",),
    "statistic": ("statistic",),
    "horror_factor": ("fear",),
    "strength": ("poison",),
    "medical_level": ("coma",),
    "opponent": ("intimidate", "trust", "charm", "impress"),
    "expression": ("custom",),
    "comparison": ("custom",),
    "target": ("custom", "magic"),
}


class RollCheck(ByCharacter, frozen=True):
    """Rolls a check or a save. `skill` and `statistic` need the argument of that name, `fear` a
    `horror_factor`, `poison` a `strength`, `coma` a `medical_level`, and `intimidate`, `trust`,
    `charm` and `impress` an `opponent`. A `custom` check rolls an `expression`, and holds it to
    the number `target` by a `comparison`.
    A `magic` save must reach its `target`. Give a `character`, or `targets` who each roll,
    or both. Any of a group who cannot make the check is skipped. A secret check is seen by the GM
    and whoever gave it."""

    shown_with_rolls: ClassVar[tuple[str, ...]] = (
        *("character", "check", "skill", "statistic", "horror_factor"),
        *("strength", "medical_level", "opponent", "opponent_modifiers", "modifiers"),
        *("secret", "targets", "expression", "comparison", "target"),
        "label",
    )
    by_hand = "modifier"
    inferred = ("character",)

    character: CharacterId
    check: Check
    skill: Name | None = None
    statistic: Statistic | None = None
    horror_factor: Count | None = None
    strength: Count | None = None
    medical_level: Count | Care | None = None
    opponent: CharacterId | None = None
    opponent_modifiers: Modifiers = ()
    modifiers: Modifiers = ()
    secret: bool = False
    targets: tuple[CharacterId, ...] = ()
    expression: DiceText | None = None
    comparison: Comparison | None = None
    target: Signed | None = None
    label: Name | None = None

    @classmethod
    def upcast(cls, args: dict[str, Any]) -> dict[str, Any]:
        """`targets` alone will do, as it does for other commands."""
        match args:
            case {"targets": [first, *_]} if args.get("character") is None:
                return args | {"character": first}
        return args

    def __post_init__(self) -> None:
        if len(set(self.targets)) < len(self.targets):
            raise ValueError("`targets` names a character twice")
        if self.label and self.check != "custom":
            raise ValueError(f"The check `{self.check}` takes no `label`")
        for argument, checks in _NEEDED_BY.items():
            given = getattr(self, argument) is not None
            if given != (self.check in checks):
                verb = "takes no" if given else "needs"
                raise ValueError(f"The check `{self.check}` {verb} `{argument}`")
        if self.opponent_modifiers and not self.opponent:
            raise ValueError(f"The check `{self.check}` takes no `opponent_modifiers`")
        if self.opponent in self.rollers:
            raise ValueError("`opponent` must be someone else")

    @property
    def rollers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self.character, *self.targets]))

    @property
    def title(self) -> str:
        """What a player is asked to roll."""
        if subject := self.skill or self.label or (self.statistic and LABELS[self.statistic]):
            return f"for {subject}"
        if self.opponent:
            return f"to {'win trust' if self.check == 'trust' else self.check}"
        return "a check" if self.check == "custom" else f"a {self.check} save"

    def repeats(self) -> int:
        return len(self.rollers)

    def modifies(self) -> bool:
        return any(each.value for each in (*self.modifiers, *self.opponent_modifiers))

    def decide(self, play: Play) -> None:
        # That the GM has rolled in secret for a player is marked only when the roll is opened.
        find = find_character if self.secret and play.is_gm else act_as
        rollers = [find(play, each) for each in self.rollers]
        if self.medical_level is not None:
            require_gm_to_declare(play, "medical_level")
        if self.opponent_modifiers:
            require_gm_to_declare(play, "opponent_modifiers")
        if len(rollers) > 1:
            rollers = self.try_out(play, rollers)
        # Marked here, since a player who answers a call rolls with the GM's modifiers.
        own, opposing = declared(play, self.modifiers), declared(play, self.opponent_modifiers)
        check = replace(self, modifiers=own, opponent_modifiers=opposing)
        for roller in rollers:
            check.roll(play, roller)

    def try_out(self, play: Play, rollers: list[Character]) -> list[Character]:
        """Those who can make the check. It says who cannot, and refuses if nobody can."""
        check_repeats((self.modifiers, self.opponent_modifiers), len(rollers), "such checks")
        if self.expression is not None:
            play.allow_dice(parse(self.expression, play.limits, names=None).dice * len(rollers))
        trial, able, unable = play.trial(), [], []
        for roller in rollers:
            play.conceal(roller.sheet_known_to)
            try:
                self.roll(trial, roller)
                able.append(roller)
            except Refusal as refusal:
                unable.append((roller, refusal))
        if not able:
            raise unable[0][1]
        # A skip with no roll beside it would show that someone hidden is in the group.
        unseen = all(each.hidden for each in able) or (
            self.opponent and find_character(play, self.opponent).hidden
        )
        within = joined_by(GM_ONLY, play.actor) if unseen else self._within(play)
        for roller, why in unable:
            skipped = CheckSkipped(roller.id, roller.name, why.message)
            play.record(skipped, narrowed(self.hear_of_a_skip(roller), within))
        return able

    def hear_of_a_skip(self, roller: Character) -> Audience:
        """The reason comes from the sheet."""
        return roller.sheet_known_to

    def _within(self, play: Play) -> Audience:
        return joined_by(GM_ONLY, play.actor) if self.secret else EVERYONE

    def roll(self, play: Play, roller: Character, *, blind: bool = False) -> None:
        within = GM_ONLY if blind else self._within(play)
        attempt = Attempt(play, roller, self.check, self.modifiers, within, blind)
        if self.skill is not None:
            skill_check(attempt, self.skill)
        elif self.statistic is not None:
            statistic_check(attempt, self.statistic)
        elif self.horror_factor is not None:
            fear_check(attempt, self.horror_factor)
        elif self.strength is not None:
            poison_check(attempt, self.strength)
        elif self.medical_level is not None:
            coma_check(attempt, self.medical_level)
        elif self.opponent is not None:
            contest(attempt, find_character(play, self.opponent), self.opponent_modifiers)
        elif self.expression is not None and self.comparison and self.target is not None:
            label = self.label or "custom"
            custom_check(attempt, self.expression, self.comparison, self.target, label)
        elif self.check == "magic":
            attempt.save("magic", self.target, "against magic")
        else:
            psi_check(attempt)
