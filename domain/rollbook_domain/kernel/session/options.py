"""The table's choices among the rules."""

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, replace

from rollbook_domain.kernel.decide.catalog import in_play, rules_of
from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.model.events import EventLine, PublicGameEvent
from rollbook_domain.kernel.model.game import WITNESSES, Game, Options
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.text import option_told, value_told


class OptionsSet(PublicGameEvent, frozen=True):
    """All the options as they now stand, and which of them were named. `by` is the player who
    named them, at a table for two."""

    options: Options
    changed: tuple[str, ...]
    by: str | UnsetType = UNSET

    def apply(self, game: Game) -> Game:
        return replace(game, options=self.options)

    def evolve(self, state: State, line: EventLine) -> State:
        game = self.apply(state.game)
        if line.seq <= state.witnessing.options_at:
            # A correction has it stand again.
            return replace(state, game=game.witnessed_as(state.game))
        return replace(state, game=game, witnessing=replace(state.witnessing, options_at=line.seq))

    def text(self) -> str:
        values = msgspec.to_builtins(self.options)
        told = [f"{option_told(key)} to {value_told(values.get(key))}" for key in self.changed]
        return f"{self.by or 'The GM'} sets {', '.join(told)}."


class SetOptions(Command, frozen=True):
    """Changes any of the session's options. No undo or correction changes those that guard the
    table, such as `entered_dice`."""

    # A rulebook gives its own kind a field for each option.
    gm_only = True
    housekeeping = "alone"
    edits = True

    def __post_init__(self) -> None:
        if all(value is None for value in asdict(self).values()):
            raise ValueError("Name at least one option")

    def decide(self, play: Play) -> None:
        rules, playing = rules_of(play.state), in_play(play.state)
        named = [each for each in rules.options if getattr(self, each.field) is not None]
        for option in named:
            rules.require_enabled(option, f"`{option.key}`", playing)
        changes = {each.field: getattr(self, each.field) for each in named}
        if play.retelling:
            changes.pop(WITNESSES.field, None)
        options = playing.filled(replace(play.game.options, **changes))
        by = play.actor.name if play.state.table.for_two else UNSET
        play.record(rules.own(OptionsSet)(options, tuple([each.key for each in named]), by))
