"""The odds of a game command, found by deciding it once for each way that its dice can fall."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import get_args

from msgspec import UNSET

from rollbook_domain.kernel.decide.catalog import in_play, rules_of
from rollbook_domain.kernel.decide.command import Command, Play, draft_of, findings_of
from rollbook_domain.kernel.decide.hooks import Prospect, Tone
from rollbook_domain.kernel.dice.aloud import describe_expression
from rollbook_domain.kernel.dice.expression import Expression
from rollbook_domain.kernel.dice.forecast import PathDice, Unforeseeable, every_path
from rollbook_domain.kernel.dice.odds import Distribution, distribution
from rollbook_domain.kernel.dice.roll import DiceRolled, TargetsJudged
from rollbook_domain.kernel.dice.sources import (
    AskingDice,
    DiceSource,
    NoMoreFaces,
)
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import GameEvent
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.preview.consequences import consequences, foretold
from rollbook_domain.kernel.preview.result import Chance, Odds, Preview
from rollbook_domain.kernel.views.view import may_tell_a_secret

# Entries, added up over all the ways that a command can go: about a second's work.
_MOST_WORK = 30_000


def odds_of(
    state: State, asker: Member, command: Command, begun: Callable[[DiceSource], Play]
) -> Preview:
    work = 0

    def run(dice: PathDice) -> tuple[Play, str | None]:
        nonlocal work
        play = begun(dice)
        outcome = play.foresee(command)
        if (work := work + len(draft_of(play).lines)) > _MOST_WORK:
            raise Refusal("odds_too_large", "That can go too many ways. Preview fewer targets.")
        return play, outcome

    try:
        paths = every_path(run, asker, watching=not _is_built_in(state, command))
    except Unforeseeable:
        # No odds are better than false ones. What comes before the first die is still known.
        paths, play = [], begun(AskingDice((), asker))
        with suppress(NoMoreFaces):
            play.foresee(command)
    odds: dict[str, Fraction] = defaultdict(Fraction)
    targets: dict[str, dict[str, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    prospects: dict[Prospect | None, Fraction] = defaultdict(Fraction)
    assumed = not paths and findings_of(play).assumed
    certain: set[str] | None = None
    for (play, outcome), chance in paths:
        lines = draft_of(play).lines
        assumed = assumed or findings_of(play).assumed
        certain = foretold(play) if certain is None else certain & foretold(play)
        prospects[_prospect_of(state, play)] += chance
        settled = [
            (line.event.outcome_target(), str(result))
            for line in lines
            if (result := line.event.stated_outcome())
        ]
        if outcome := outcome or (settled[-1][1] if settled else None):
            odds[outcome] += chance
        for target, result in dict(settled).items():
            if target is not None:
                targets[target][result] += chance
    if not (odds or _is_built_in(state, command)):
        odds = _verdict_odds([(play, chance) for (play, _), chance in paths])
    # From the game as it stands, since the command may change the numbers that its dice name.
    unplayed = begun(PathDice())
    if expression := command.foreseen_dice(unplayed):
        totals = _totals(expression)
        odds = {str(total): chance for total, chance in sorted(totals.chances.items())}
        odds["beyond"] = totals.beyond
    foreseen = command.respelled(unplayed.game).foreseen_saves(unplayed)
    saves, saves_assumed = _saves(asker, foreseen, begun)
    return Preview(
        odds=_fractions(odds) or UNSET,
        targets={name: _fractions(each) for name, each in targets.items()}
        if len(targets) > 1
        else UNSET,
        saves=saves or UNSET,
        assumed=assumed or saves_assumed or UNSET,
        reading=describe_expression(expression) if expression else UNSET,
        consequences=consequences(play, certain or set(), stopped=not paths) or UNSET,
        prospects=_best_first(prospects) or UNSET,
    )


def _saves(
    asker: Member, saves: Mapping[str, Callable[[Play], bool]], begun: Callable[[DiceSource], Play]
) -> tuple[Odds, bool]:
    """Each victim's chance, even if it is none, and whether a stand-in went into any."""

    def run(save: Callable[[Play], bool], dice: PathDice) -> tuple[bool, bool]:
        return save(play := begun(dice)), findings_of(play).assumed

    odds, assumed = {}, False
    for victim, save in saves.items():
        with suppress(Unforeseeable):
            paths = every_path(partial(run, save), asker, watching=True)
            saved = sum([chance for (passed, _), chance in paths if passed], Fraction())
            odds[victim] = _written(saved)
            assumed = assumed or any(stood_in for (_, stood_in), _ in paths)
    return odds, assumed


def _verdict_odds(paths: list[tuple[Play, Fraction]]) -> dict[str, Fraction]:
    """For a rule that states no outcome, those of its one check, if the asker will see it."""
    odds: dict[str, Fraction] = defaultdict(Fraction)
    for play, chance in paths:
        checks = [
            check
            for line in draft_of(play).lines
            if isinstance(line.event, DiceRolled | TargetsJudged)
            and admits(line.audience, play.actor)
            for check in line.event.checks
        ]
        if len(checks) != 1 or may_tell_a_secret(play):
            return {}
        odds[checks[0].ruled or checks[0].verdict] += chance
    return odds


def _is_built_in(state: State, command: Command) -> bool:
    """The built-in rules say which totals matter, and their tests hold them to it. That spares
    following each total of their damage."""
    rules = rules_of(state)
    kinds = [type(command), *[rules.command_named(name) for name, _ in command.carried()]]
    return all(rules.pack_of[kind].built_in for kind in kinds)


def _totals(expression: Expression) -> Distribution:
    try:
        return distribution(expression)
    except Refusal as refusal:
        raise Refusal(
            refusal.code, f"Read as {describe_expression(expression)}. {refusal.message}"
        ) from None


def _prospect_of(before: State, play: Play) -> Prospect | None:
    """How this way of going looks to its giver, if a pack can say."""
    events = [
        line.event
        for line in draft_of(play).lines
        if isinstance(line.event, GameEvent) and admits(line.audience, play.actor)
    ]
    said = (pack.prospect(before.game, events) for pack in in_play(before).packs if pack.prospect)
    return next(filter(None, said), None)


def _best_first(prospects: dict[Prospect | None, Fraction]) -> list[Chance]:
    """Nothing, unless they cover every way of going."""
    if None in prospects:
        return []
    return [
        Chance(each.text, tone, _written(chance))
        for tone in get_args(Tone)
        for each, chance in prospects.items()
        if each and each.tone == tone and chance
    ]


def _fractions(chances: dict[str, Fraction]) -> Odds:
    return {outcome: _written(chance) for outcome, chance in chances.items() if chance}


def _written(chance: Fraction) -> str:
    """Always as a fraction, so certainty is 1/1."""
    return f"{chance.numerator}/{chance.denominator}"
