"""Who sees what of the state. Every way out goes through here, and patches are made afterwards."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from rollbook_domain.kernel.decide.catalog import in_play, rules_of
from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.decide.withdrawals import Withdrawn
from rollbook_domain.kernel.model.aggregates import (
    Actions,
    Aggregate,
    Move,
    OpenQuestion,
    public,
    unseen,
)
from rollbook_domain.kernel.model.game import Game, Options
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.values import Value
from rollbook_domain.kernel.rulebook.rulebook import rulebook_of
from rollbook_domain.kernel.rulebook.types import View
from rollbook_domain.kernel.session.members import AssignSide
from rollbook_domain.kernel.session.packs import EnablePack
from rollbook_domain.kernel.undo.commands import may_undo
from rollbook_domain.kernel.views.questions import open_questions


class Rewinds(Value, frozen=True):
    """Whether Undo and Redo would be accepted, at a table for two if the other player agrees. It
    stands beside the state, so that an undo brings back exactly the state that was."""

    undo: bool
    redo: bool


def rewinds(state: State, viewer: Member) -> Rewinds:
    keeping = state.table.keeps_house(viewer)
    undo = may_undo(state, viewer) or (keeping and state.timeline.latest is not None)
    return Rewinds(undo, keeping and bool(state.redo))


def seat_at(state: State, member: Member) -> Member:
    """The member as they were then. Before they joined, they had no side."""
    return state.table.members.get(member.id) or replace(member, side=None)


def view(state: State, member: Member) -> View:
    rules, viewer = rulebook_of(state), seat_at(state, member)
    seen = [each for each in rules.aggregates if each.view is not unseen]
    return rules.View(
        **{each.field: aggregate_view(state, viewer, each) for each in seen},
        **{name: make(state) for name, make in TABLE_PARTS.items()},
        options=options_view(state),
        actions=actions(state, viewer),
    )


def aggregate_view(state: State, viewer: Member, aggregate: Aggregate[Any]) -> object:
    """An added pack's part is there once it is enabled. Clients rely on the built-in ones."""
    playing = in_play(state)
    if rules_of(state).pack_of[aggregate].built_in or aggregate in playing.aggregates:
        return state.game.through(aggregate.view, aggregate, viewer, *playing.given_to(aggregate))
    return UNSET


def options_view(state: State) -> Options:
    return in_play(state).filled(state.game.options)


def _withdrawn(state: State) -> Withdrawn | UnsetType:
    playing = in_play(state)
    return playing.left_out if any(pack.withdraws for pack in playing.packs) else UNSET


TABLE_PARTS: dict[str, Callable[[State], object]] = {
    "members": lambda state: state.table.members,
    "disputes": lambda state: state.table.disputes,
    "bookmarks": lambda state: state.table.bookmarks,
    "evenings": lambda state: state.table.evenings,
    "packs": lambda state: in_play(state).ids,
    "withdrawn": _withdrawn,
    "witnesses": lambda state: state.table.witnesses,
    "apps": lambda state: state.table.apps,
    "for_two": lambda state: state.table.for_two or UNSET,
    "proposal": lambda state: state.table.proposal or UNSET,
    "shared_log": lambda state: state.table.shared or UNSET,
}


def actions(state: State, viewer: Member) -> Actions:
    moves = [move for each in in_play(state).aggregates for move in moves_of(state, viewer, each)]
    asked = questions(state, viewer)
    return Actions(offered(state, viewer), actors(state, viewer), tuple(moves), asked)


def questions(state: State, viewer: Member) -> tuple[OpenQuestion, ...] | UnsetType:
    return open_questions(state, viewer) or UNSET


def _allowed(state: State, kinds: Iterable[type[Command]], viewer: Member) -> list[type[Command]]:
    if viewer.role == "spectator":
        return []
    return [kind for kind in kinds if kind.open_to(state, viewer)]


def offered(
    state: State, viewer: Member, among: Iterable[type[Command]] | None = None
) -> tuple[str, ...]:
    playing = in_play(state)
    allowed = _allowed(state, playing.sendable if among is None else among, viewer)
    if len(playing.ids) >= len(rules_of(state).packs) and EnablePack in allowed:
        allowed.remove(EnablePack)
    if not playing.has_sides and AssignSide in allowed:
        allowed.remove(AssignSide)
    return tuple([kind.stored_as for kind in allowed if kind.offered(state.game, viewer)])


def actors(state: State, viewer: Member) -> dict[str, tuple[str, ...]]:
    playing, found = in_play(state), dict[str, tuple[str, ...]]()
    if allowed := _allowed(state, playing.sendable, viewer):
        for pack in playing.packs:
            found |= pack.actors(state.game, viewer, allowed) if pack.actors else {}
    return found


def moves_of(state: State, viewer: Member, aggregate: Aggregate[Any]) -> Iterable[Move]:
    if aggregate.moves is None or viewer.role == "spectator":
        return ()
    out = in_play(state).left_out.commands
    moves = state.game.through(aggregate.moves, aggregate, viewer)
    return [each for each in moves if each.type not in out] if out else moves


def as_known(state: State, viewer: Member) -> Game:
    """The game with a stand-in for each secret that this member may not see, for a preview."""
    game, aggregates = state.game, in_play(state).aggregates
    return replace(
        game, **{each.field: game.through(each.as_known, each, viewer) for each in aggregates}
    )


def may_tell_a_secret(play: Play) -> bool:
    """An aggregate with no stand-ins promises only that no odds or refusal hang on its secrets."""
    aggregates = in_play(play.state).aggregates
    bare = any(each.as_known is public and each.view is not public for each in aggregates)
    return bare and not play.is_gm
