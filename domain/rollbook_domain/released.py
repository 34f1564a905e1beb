"""The forms that 0.1.0 offered of what now takes a rulebook, or one aggregate's state.

Each is bound to the built-in packs. Only `moved.py` leads here.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from rollbook_domain.kernel import changes, parts, views
from rollbook_domain.kernel.deciding import envelope, text
from rollbook_domain.kernel.deciding.commands import Command
from rollbook_domain.kernel.deciding.play import Play as KernelPlay
from rollbook_domain.kernel.model import wording
from rollbook_domain.kernel.model.events import Event
from rollbook_domain.kernel.model.game import Game as AnyGame
from rollbook_domain.kernel.model.limits import Limits
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.values import DiceText, Note
from rollbook_domain.kernel.rulebook import Rulebook
from rollbook_domain.kernel.table import options, session
from rollbook_domain.packs import BUILT_IN
from rollbook_domain.packs.characters import SHEETS, Character, act_as, find_character
from rollbook_domain.packs.characters.conditions import ConditionSet, relieved
from rollbook_domain.packs.characters.sheet_events import SheetEvent
from rollbook_domain.packs.characters.targets import actors
from rollbook_domain.packs.d20.combat import leaving
from rollbook_domain.packs.d20.combat.aggregates import ENCOUNTER, OPEN_HITS
from rollbook_domain.packs.psychic import legality
from rollbook_domain.packs.psychic.aggregates import BATTLE


def _field(path: str) -> Any:
    """A public field of the old Play, which is now kept at this path."""
    owner, _, name = path.rpartition(".")

    def assign(play: KernelPlay, value: object) -> None:
        setattr(getattr(play, owner) if owner else play, name, value)

    return property(attrgetter(path), assign)


class Play(KernelPlay):
    character, act_as = find_character, act_as
    actor, command_id, dice = _field("_actor"), _field("_command_id"), _field("_dice")
    past, limits, ruled = _field("_past"), _field("_limits"), _field("_ruled")
    retelling, overriding = _field("_retelling"), _field("_overriding")
    state, lines, next_seq = (
        _field("_draft.state"),
        _field("_draft.lines"),
        _field("_draft.next_seq"),
    )
    rolls, deals, seeded = _field("_draft.rolls"), _field("_draft.deals"), _field("_draft._seeded")
    interventions, acted_for = _field("_draft.interventions"), _field("_draft.acted_for")
    command_audience, assumed = _field("_telling.audience"), _field("_telling.assumed")
    binding = property(lambda play: play._telling.binding if play._telling.fixed else None)


class _Registry(dict[str, Any]):
    """In 0.1.0 a program added a command or an event just by defining it."""

    def __init__(self, base: type, known: dict[str, Any]) -> None:
        super().__init__(known)
        self._base = base

    def __missing__(self, name: str) -> Any:
        for kind in _descendants(self._base):
            if kind.stored_as == name and not kind.__module__.startswith(f"{__package__}."):
                return kind
        raise KeyError(name)


def _descendants(base: Any) -> Iterator[Any]:
    for kind in reversed(base.__subclasses__()):
        yield kind
        yield from _descendants(kind)


class _OpenRulebook(Rulebook):
    Play = Play

    def command_named(self, name: str, *, stored: bool = False) -> type[Command]:
        if name not in self.commands:
            with suppress(KeyError):
                kind: type[Command] = COMMANDS[name]
                return kind
        return super().command_named(name, stored=stored)

    def check_storable(self, *_: object) -> None:
        pass


_RULES = _OpenRulebook(BUILT_IN)

COMMANDS, EVENTS = _Registry(Command, _RULES.commands), _Registry(Event, _RULES.events)
SENDABLE = _RULES.sendable
Options, Game, State, View = _RULES.Options, _RULES.Game, _RULES.State, _RULES.View
OptionsSet, SetOptions = _RULES.own(options.OptionsSet), _RULES.own(options.SetOptions)
SessionStarted, StartSession = _RULES.own(session.SessionStarted), _RULES.own(session.StartSession)
Fault = legality.Objection


class Change(changes.Change):
    @property
    def sheets(self) -> list[parts.Changed[Character]]:
        return self.items(SHEETS)


def read_order(sent: object, limits: Limits) -> envelope.Order:
    return envelope.read_order(sent, limits, _RULES)


def server_order(command_id: str, command: Command, limits: Limits) -> envelope.Order:
    return envelope.server_order(command_id, command, limits, _RULES)


def read_command(name: str, args: dict[str, Any], *, stored: bool = False) -> Command:
    return envelope.read_command(name, args, _RULES, stored=stored)


_TEXT_BY_NAME: dict[str, object] = {
    **dict.fromkeys(["note", "notes", "reason", "text", "description"], Note),
    **dict.fromkeys(["expression", "amount", "damage", "heal", "hp", "sdc"], DiceText),
}


def check_text(value: object, limits: Limits, key: str = "", depth: int = 0) -> None:
    text.longest_text(value, limits, key, depth)
    if isinstance(value, str):
        kind: Any = _TEXT_BY_NAME.get(key, str)
        text.check_text({key: value}, limits, dict[str, kind])
    elif isinstance(value, dict):
        for name, item in value.items():
            check_text(item, limits, name, depth + 1)
    elif isinstance(value, list | tuple):
        for item in value:
            check_text(item, limits, key, depth + 1)


def as_known(game: AnyGame, viewer: Member) -> AnyGame:
    return views.as_known(State(game=game), viewer)


def _on_a_game(aggregate: Any, look: str) -> Callable[[AnyGame, Member], Any]:
    def looked(game: AnyGame, viewer: Member) -> Any:
        found = game.through(getattr(aggregate, look), aggregate, viewer)
        return game.holding(aggregate, found) if look == "as_known" else found

    return looked


characters_as_known = _on_a_game(SHEETS, "as_known")
encounter_view = _on_a_game(ENCOUNTER, "view")
attacks_view, defence_moves = _on_a_game(OPEN_HITS, "view"), _on_a_game(OPEN_HITS, "moves")
battle_view, battle_moves = _on_a_game(BATTLE, "view"), _on_a_game(BATTLE, "moves")
battle_as_known = _on_a_game(BATTLE, "as_known")


def with_sheet(game: AnyGame, sheet: Character) -> AnyGame:
    return SheetEvent(sheet).apply(game)


def changed(game: AnyGame, character: str, **fields: Any) -> AnyGame:
    old = game.read(SHEETS).get(character)
    return game if old is None else with_sheet(game, replace(old, **fields))


def with_condition(game: AnyGame, character: str, condition: str, until: int | None) -> AnyGame:
    return ConditionSet(character, "", condition, until, None).apply(game)


def without_conditions(old: Character, ended: tuple[str, ...]) -> dict[str, object]:
    new = relieved(old, ended)
    return {"conditions": new.conditions, "off_guard": new.off_guard}


def character_actions(character: Character) -> tuple[str, ...]:
    game = Game().holding(SHEETS, {character.id: character})
    return actors(game, Member("", "", "gm"), [*SENDABLE.values()])[character.id]


def restate_fight(play: KernelPlay, before: AnyGame) -> None:
    leaving.restate_fight.run(play, [], before)


def forbid(play: KernelPlay, fault: legality.Objection | None) -> None:
    legality.forbid(play, fault)


def counted(count: int, thing: str = "card") -> str:
    return wording.counted(count, thing, "no")
