"""Turns and melee rounds (C5). The order is shown, and not enforced."""

from collections.abc import Sequence

from msgspec.structs import replace

from rollbook_domain.pack import (
    GM_ONLY,
    Asking,
    Command,
    Game,
    Member,
    Play,
    Refusal,
    admits,
)
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.clock import pass_time
from rollbook_domain.packs.characters.rounds import round_length
from rollbook_domain.packs.characters.view import access
from rollbook_domain.packs.d20.combat.aggregates import ENCOUNTER, known_encounter
from rollbook_domain.packs.d20.combat.audiences import in_sight, restate, set_open_hits, set_order
from rollbook_domain.packs.d20.combat.durations import end_what_is_due
from rollbook_domain.packs.d20.combat.order import (
    gets_a_turn,
    leader,
    moment_of,
    next_in_round,
    noting,
    pacers,
    top_of,
)
from rollbook_domain.packs.d20.combat.state import Encounter, UnseenTurn


class TurnBegan(Asking, frozen=True):
    """Whose turn it is, as this audience knows it. The turns in `unseen` are those of hidden
    combatants, which come first. `unseen_name` says whose the first of them is."""

    aggregate = ENCOUNTER

    round: int
    character: str
    name: str
    action: int = 1
    unseen: tuple[UnseenTurn, ...] = ()
    unseen_name: str | None = None

    def apply_to(self, fight: Encounter | None) -> Encounter | None:
        if fight is None or self.character not in fight.ids:
            return fight
        return replace(fight.turning(self.round, self.character, self.action), unseen=self.unseen)

    def text(self) -> str:
        now = self.unseen[0] if self.unseen else self
        when = f"Round {now.round}" + (f", action {now.action}" if now.action > 1 else "")
        if self.unseen:
            return f"{when}: {self.unseen_name}’s turn, before {self.name}’s."
        return f"{when}: {self.name}’s turn."


def running(play: Play) -> Encounter:
    """To a player who knows of nobody in it, a fight is not there."""
    fight = play.read(ENCOUNTER)
    if fight is None or not (play.is_gm or known_encounter(play.game, play.actor)):
        raise Refusal("no_encounter", "No encounter is running. RollInitiative starts one.")
    return fight


def _under_way(play: Play) -> Encounter:
    """For a command that moves the turn."""
    fight = running(play)
    play.require(
        play.retelling or not fight.waiting,
        "initiative_awaited",
        "No turn begins until all have rolled their initiative. The GM can roll for them with "
        "AnswerCall, or go on without them with CancelCall.",
    )
    _hide_with_the_fight(play)
    return fight


def _hide_with_the_fight(play: Play) -> None:
    if in_sight(play.game) is None:
        play.conceal(GM_ONLY)


def _known_turn(game: Game, viewer: Member) -> TurnBegan | None:
    fight, sheets = known_encounter(game, viewer), game.read(SHEETS)
    if fight is None or fight.waiting:
        return None
    first = sheets[fight.unseen[0].character].name if fight.unseen else None
    name = sheets[fight.turn].name
    return TurnBegan(fight.round, fight.turn, name, fight.action, fight.unseen, first)


def give_turn(play: Play, fight: Encounter) -> None:
    def statement(turn: TurnBegan | None) -> TurnBegan:
        assert turn, "a turn brings nobody into a fight and takes nobody out"
        return turn

    after = play.game.holding(ENCOUNTER, replace(fight, waiting=False))
    restate(play, play.game, after, _known_turn, statement)
    end_what_is_due(play)


def _new_round(play: Play, fight: Encounter, paced: Sequence[str]) -> Encounter:
    """Moves the clock, and gives the fight as it stands at the top of the next round."""
    pass_time(play, round_length(play), by_turns=True)
    return fight.turning(fight.round + 1, leader(play, fight, paced))


def passed_on(play: Play, fight: Encounter, paced: Sequence[str]) -> Encounter:
    """The fight once the turn has gone to the next of those `paced`."""
    if turn := next_in_round(play, fight, {*paced}):
        return fight.turning(fight.round, *turn)
    return _new_round(play, fight, paced)


def turns_to_end(play: Play) -> list[str]:
    """Whose turns the actor may end now. The GM need not end the unseen ones first."""
    fight = _under_way(play)
    known = known_encounter(play.game, play.actor) or fight
    turns = [*[each.character for each in known.unseen], known.turn]
    return turns if play.actor.role == "gm" else turns[:1]


def end_turn(play: Play, character: str) -> None:
    """Ends one of the `turns_to_end`."""
    game, fight = play.game, running(play)
    sheets = game.read(SHEETS)
    if ended := next((each for each in fight.unseen if each.character == character), None):
        play.conceal(sheets[character].known_to)
        # The turn of one who has fallen since it came up is skipped, as any other would be.
        others = [
            each
            for each in fight.unseen
            if each is not ended and (gets_a_turn(play, each.character) or not play.is_gm)
        ]
        since = ended.round, ended.action, fight.ids.index(character)
        give_turn(play, noting(play, fight, since, [character], others))
        return
    if fight.turn != character:
        # The turn is with someone hidden, and this is the last that the player saw.
        fight = fight.turning(
            fight.round, character, fight.order[fight.ids.index(character)].action
        )
    known = [each for each in fight.ids if admits(sheets[each].known_to, play.actor)]
    paced = pacers(game, known or fight.ids)
    after = passed_on(play, fight, paced)
    # A sheet says how many actions there are, and what the passing of time does.
    consulted = sheets if after.round > fight.round else paced if after.action > 1 else ()
    if any(access(sheets[each], play.actor) == "name" for each in consulted):
        play.assume()
    give_turn(play, noting(play, after, moment_of(fight), {*fight.ids} - {*paced}))


class InEncounter(Command, frozen=True):
    gm_only = True

    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        return game.read(ENCOUNTER) is not None


class OnTurns(InEncounter, frozen=True):
    @classmethod
    def offered(cls, game: Game, member: Member) -> bool:
        fight = game.read(ENCOUNTER)
        return fight is not None and not fight.waiting


class NextTurn(OnTurns, frozen=True):
    """Gives the turn to the next in the order who gets one and has an action left. When nobody
    has, a new round begins. A player may give it on their own turn."""

    shown_with_rolls = ()

    @classmethod
    def lets(cls, game: Game, player: Member) -> bool:
        fight = known_encounter(game, player)
        if fight is None or fight.waiting:
            return False
        return player.id in game.read(SHEETS)[fight.at_present().turn].players

    def decide(self, play: Play) -> None:
        end_turn(play, turns_to_end(play)[0])


class NextRound(OnTurns, frozen=True):
    """Begins a new round. The clock moves on by its length, just as it would for PassTime."""

    shown_with_rolls = ()

    def decide(self, play: Play) -> None:
        fight = _under_way(play)
        paced = pacers(play.game, fight.ids)
        after = _new_round(play, fight, paced)
        give_turn(play, noting(play, after, top_of(after.round), {*fight.ids} - {*paced}))


class EndEncounter(InEncounter, frozen=True):
    """Ends the fight. Any blow that still awaits an answer lapses."""

    def decide(self, play: Play) -> None:
        running(play)
        _hide_with_the_fight(play)
        set_open_hits(play, play.game, ())
        set_order(play, play.game, None, "ended")
        end_what_is_due(play)
