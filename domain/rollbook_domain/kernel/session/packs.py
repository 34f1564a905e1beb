"""Which packs a session plays. Old lines need their pack to be read, so none is ever taken out."""

from typing import Annotated

from msgspec.structs import replace

from rollbook_domain.kernel.decide.catalog import in_play, rules_of
from rollbook_domain.kernel.decide.command import Command, Play
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.events import EventLine, PublicEvent
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.values import Id, id_of

PackId = Annotated[Id, id_of("pack")]


class PacksEnabled(PublicEvent, frozen=True):
    """The packs of rules that the session now plays, and which of them are new. A log with no
    such event plays the built-in ones."""

    packs: tuple[str, ...]
    added: tuple[str, ...]

    def evolve(self, state: State, line: EventLine) -> State:
        old = state.table.packs or {}
        packs = {each: line.seq if each in self.added else old.get(each, 0) for each in self.packs}
        return replace(state, table=replace(state.table, packs=packs))

    def text(self) -> str:
        if not self.packs:
            return "The table plays with dice and notes alone."
        also = " also" if self.added != self.packs else ""
        return f"The table{also} plays by these rules: {', '.join(self.added)}."


class EnablePack(Command, frozen=True):
    """Adds a pack of rules to the session, with the packs that it requires."""

    gm_only = True
    housekeeping = "alone"
    scope = "table"

    pack: PackId

    def decide(self, play: Play) -> None:
        old = in_play(play.state).ids
        wanted = rules_of(play.state).with_required([self.pack])
        added = tuple([each for each in wanted if each not in old])
        if not added:
            raise Refusal("already_enabled", f"This table already plays {self.pack!r}.")
        for each in set(added).intersection(in_play(play.state).left_out.packs):
            raise Refusal("withdrawn", f"This table’s game does without the pack {each!r}.")
        rules_of(play.state).playing((*old, *added)).require_compatible(added)
        play.record(PacksEnabled((*old, *added), added))
