"""What a command will do, however the dice fall."""

from rollbook_domain.kernel.decide.command import Play, draft_of, findings_of
from rollbook_domain.kernel.dice.deal import CardsDrawn
from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_domain.kernel.model.audience import admits
from rollbook_domain.kernel.model.events import GameEvent
from rollbook_domain.kernel.views.view import may_tell_a_secret

_MOST_LINES = 100


def foretold(play: Play) -> set[str]:
    """What this way of going has to say in advance."""
    return {
        said
        for line in draft_of(play).lines
        if isinstance(line.event, GameEvent)
        and (said := line.event.foretold())
        and admits(line.audience, play.actor)
    }


def consequences(play: Play, certain: set[str], *, stopped: bool = False) -> list[str]:
    """The lines up to the first die or card, and then what every way of going has foretold.
    `play` has been decided along any one way, or has `stopped` at its first die."""
    if may_tell_a_secret(play):
        return []
    draft = draft_of(play)
    if not (stopped or draft.rolls or draft.deals):
        play.react()
        certain = foretold(play)
    lines = [] if findings_of(play).assumed else _before_chance(play)
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"And {len(lines) - _MOST_LINES:,} more lines."]
    return lines + sorted(certain)[:_MOST_LINES]


def _before_chance(play: Play) -> list[str]:
    told = []
    for line in draft_of(play).lines:
        event = line.event
        if isinstance(event, DiceRolled | CardsDrawn):
            break
        if isinstance(event, GameEvent) and admits(line.audience, play.actor):
            told.append(event.text())
    return told
