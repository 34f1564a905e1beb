"""The rulebook: the kernel and some packs, joined. It is built once and passed down."""

from collections.abc import Iterable, Sequence
from hashlib import sha256

import msgspec

from rollbook_domain.kernel.corrections import commands as corrections
from rollbook_domain.kernel.corrections import kept_commands, past_commands, shown_secrets
from rollbook_domain.kernel.decide import framing
from rollbook_domain.kernel.decide.catalog import Catalog, InPlay
from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.decide.pack import API, Pack
from rollbook_domain.kernel.dice import deal, proof, roll
from rollbook_domain.kernel.model.errors import PackError
from rollbook_domain.kernel.model.events import Event, EventLine
from rollbook_domain.kernel.model.game import ENTERED_DICE, WITNESSES
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.rulebook import ruleset
from rollbook_domain.kernel.rulebook.types import (
    game_type,
    holding_options,
    options_type,
    state_type,
    view_type,
)
from rollbook_domain.kernel.rulebook.validation import check_packs, shape_of
from rollbook_domain.kernel.secrets import commands as secrets
from rollbook_domain.kernel.session import (
    apps,
    disputes,
    evenings,
    interventions,
    library,
    lifecycle,
    members,
    notes,
    options,
    packs,
    proposals,
    roll_dice,
    sharing,
    tokens,
)
from rollbook_domain.kernel.undo import commands as undo
from rollbook_domain.kernel.undo import safeguards
from rollbook_domain.kernel.witnesses import commands as witness_commands
from rollbook_domain.kernel.witnesses import events as witness_events

KERNEL = Pack(
    "kernel",
    api=API,
    built_in=True,
    options=[ENTERED_DICE, WITNESSES],
    modules=[
        *(framing, deal, proof, roll, corrections, kept_commands, past_commands, shown_secrets),
        *(undo, safeguards, secrets),
        *(disputes, evenings, library, members, notes, options, interventions, packs),
        *(proposals, sharing, roll_dice, ruleset, lifecycle, tokens, apps),
        *(witness_events, witness_commands),
    ],
)
# The heading in the reference for each of the kernel's folders. The rest go under "table".
_AREAS = {"dice": "dice", "undo": "history", "corrections": "history", "secrets": "history"}
# Raise it when the `evolve` of one of the kernel's events changes, as an aggregate does its own.
_FOLD_VERSION = 2


class Rulebook(Catalog):
    """Raises PackError for packs that clash or break a promise. They may come in any order, which
    is that of their parts in a view. `State()` is a session before its first event."""

    Play = Play

    def __init__(self, packs: Sequence[Pack]) -> None:
        check_packs(packs, KERNEL)
        self.Options = options_type(packs, KERNEL)
        super().__init__(KERNEL, packs, holding_options(self.Options, packs, KERNEL))
        self.Game = game_type(self.Options, self.aggregates)
        self.State = state_type(self.Game, self)
        self.View = view_type(self.Options, packs)
        self._fingerprints: dict[InPlay, str] = {}

    def area_of(self, kind: type[Command] | type[Event]) -> str:
        """Its heading in the reference: an added pack's id, or else by the folder it lies in."""
        pack = self.pack_of[kind]
        if kind.listed_under or not pack.built_in:
            return kind.listed_under or pack.id
        folder = kind.__module__.split(".")[-2]
        return _AREAS.get(folder, "table") if pack is KERNEL else folder

    def fingerprint(self, playing: InPlay) -> str:
        """Changes when a snapshot of a session with these packs could no longer be trusted."""
        if playing not in self._fingerprints:
            shapes = [
                [_FOLD_VERSION, shape_of(State), playing.missing],
                {each.key: [each.version, shape_of(each.shape)] for each in playing.aggregates},
                {each.key: shape_of(each.shape) for each in playing.options},
            ]
            digest = sha256(msgspec.json.encode(shapes, order="sorted")).hexdigest()
            self._fingerprints[playing] = digest[:16]
        return self._fingerprints[playing]

    def check_storable(self, lines: Iterable[EventLine], playing: InPlay) -> None:
        """The log is for good, so an entry that could not be read again must never reach it."""
        for line in lines:
            event, kind = line.event, type(line.event)
            if kind not in playing.events:
                raise PackError(
                    f"{kind.__name__} is no event of this session's packs. It needs a `text`, its "
                    "module in its pack's `modules`, and that pack in `requires`."
                )
            # The built-in packs' tests do this for every event, which spares it here.
            if not self.pack_of[kind].built_in:
                try:
                    msgspec.json.decode(msgspec.json.encode(event), type=kind).text()
                except (msgspec.ValidationError, TypeError) as error:
                    raise PackError(f"{kind.__name__} could not be read back: {error}") from error


def rulebook_of(state: State) -> Rulebook:
    rules: Rulebook = state.rules
    return rules
