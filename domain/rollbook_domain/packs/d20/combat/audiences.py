"""Telling each audience the fight as it may know it.

A hidden combatant is part of one order for the GM and of none for the table. So the same part of
the fight is stated for the table, then for each owner who knows more, and last for the GM. Each
statement replaces the one before, and the last that a member can read is the right one for them.
"""

from collections.abc import Callable
from itertools import takewhile
from typing import Literal, TypeVar

from rollbook_domain.pack import (
    EVERYONE,
    GM_ONLY,
    Asking,
    Game,
    GameEvent,
    Member,
    Play,
    counted,
    gm_and,
    guard,
)
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.secrecy import HideCharacter
from rollbook_domain.packs.d20.combat.aggregates import (
    ENCOUNTER,
    OPEN_HITS,
    known_attacks,
    known_encounter,
)
from rollbook_domain.packs.d20.combat.state import Combatant, Encounter, Hits, PendingAttack

Part = TypeVar("Part")
OrderNews = Literal["rolled", "changed", "ended"]

_ONLOOKER = Member("", "", "spectator")
_GM = Member("", "", "gm")


class OrderSet(Asking, frozen=True):
    """The order of turns, as this audience knows it. `names` are those of the order."""

    aggregate = ENCOUNTER

    encounter: Encounter | None
    names: tuple[str, ...]
    news: OrderNews

    def apply_to(self, fight: Encounter | None) -> Encounter | None:
        return self.encounter

    def asks(self, before: Encounter | None) -> bool:
        """A turn goes on while others join and leave."""
        return self.news != "changed"

    def worth_telling(self, following: object) -> bool:
        """One who knows more than the table reads only their own order, which comes next."""
        return not (isinstance(following, OrderSet) and following.news == self.news)

    def characters_named(self) -> list[str]:
        return self.encounter.ids if self.encounter else []

    def timeline_mark(self) -> Literal["fight", "fight_over"] | None:
        if self.news == "changed":
            return None
        return "fight" if self.news == "rolled" else "fight_over"

    def text(self) -> str:
        if self.encounter is None:
            return "The encounter ends." if self.news == "ended" else "Nobody is seen fighting."
        order = ", ".join(map(_placed, self.names, self.encounter.order))
        if self.encounter.waiting:
            return f"Initiative so far: {order}."
        now = self.encounter.at_present()
        lead = "Initiative" if self.news == "rolled" else "The order is now"
        return f"{lead}: {order}. It is {self.names[now.at]}’s turn in round {now.round}."


def _placed(name: str, combatant: Combatant) -> str:
    if combatant.initiative is None:
        return name
    return f"{name} ({combatant.initiative}{', natural 20' if combatant.natural_twenty else ''})"


class OpenHitsSet(GameEvent, frozen=True):
    """The hits that await a defence, as this audience knows them."""

    aggregate = OPEN_HITS

    pending: tuple[PendingAttack, ...]

    def apply_to(self, hits: Hits) -> Hits:
        return self.pending

    def text(self) -> str:
        if not self.pending:
            return "No hit awaits a defence now."
        return f"Now awaiting a defence: {counted(len(self.pending), 'hit')}."


def restate(
    play: Play,
    before: Game,
    after: Game,
    known: Callable[[Game, Member], Part],
    statement: Callable[[Part], GameEvent],
    *,
    always: bool = False,
) -> None:
    """Brings one part of the fight to what it is in `after`, telling only those to whom it is
    news. With `always`, the table is told even if it looks the same."""
    public = known(after, _ONLOOKER)
    told_all = public != known(before, _ONLOOKER) or (always and bool(public))
    if told_all:
        play.record(statement(public), EVERYONE)
    for owner in _keepers_of_secrets(play, before, after):
        theirs = known(after, owner)
        if theirs != (public if told_all else known(before, owner)):
            play.record_aside(statement(theirs), gm_and([owner.id]))
    whole = known(after, _GM)
    if whole != known(play.game.holding(SHEETS, before.read(SHEETS)), _GM):
        play.record_aside(statement(whole), GM_ONLY)


def in_sight(game: Game) -> Encounter | None:
    """The fight as the whole table knows it."""
    return known_encounter(game, _ONLOOKER)


def _keepers_of_secrets(play: Play, before: Game, after: Game) -> list[Member]:
    sheets = [*before.read(SHEETS).values(), *after.read(SHEETS).values()]
    owners = {each for sheet in sheets if sheet.hidden or sheet.veiled for each in sheet.players}
    members = play.state.table.members.values()
    return [member for member in members if member.id in owners and member.role != "gm"]


def set_order(
    play: Play,
    before: Game,
    fight: Encounter | None,
    news: OrderNews,
    if_nobody: OrderNews | None = None,
) -> None:
    """`if_nobody` is the news for those who know of nobody who is left in it."""
    sheets = play.read(SHEETS)

    def statement(known: Encounter | None) -> OrderSet:
        names = [sheets[each].name for each in known.ids] if known else []
        return OrderSet(known, tuple(names), news if known else if_nobody or news)

    after = play.game.holding(ENCOUNTER, fight)
    restate(play, before, after, known_encounter, statement, always=news == "rolled")


def set_open_hits(play: Play, before: Game, pending: tuple[PendingAttack, ...]) -> None:
    after = play.game.holding(OPEN_HITS, pending)
    restate(play, before, after, known_attacks, OpenHitsSet)


@guard(HideCharacter)
def keep_attackers_in_sight(play: Play, command: HideCharacter) -> None:
    """Nobody could answer a hit that they no longer knew of."""
    attackers = {hit.attacker for hit in play.read(OPEN_HITS)}
    for each in takewhile(lambda each: not each.hidden, command.found(play)):
        play.require(
            each.id not in attackers,
            "attack_open",
            f"A hit by {each.name} awaits its defence. Answer it, or use CancelAttack, first.",
        )
