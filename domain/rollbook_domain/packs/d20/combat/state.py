"""A fight: the order of turns, and the hits that await a defence."""

from collections.abc import Container

from msgspec.structs import replace

from rollbook_domain.pack import Modifier, Stored
from rollbook_domain.packs.characters.effect import Amount, Effect
from rollbook_domain.packs.characters.state import Character, Turn
from rollbook_domain.packs.characters.state import Defence as Defence


class Combatant(Stored, frozen=True):
    """The initiative is null for those who may not see the sheet that it came from."""

    character: str
    initiative: int | None = None
    natural_twenty: bool = False
    # The latest of its actions that has come up in this round.
    action: int = 1

    @property
    def rank(self) -> tuple[bool, int]:
        """C5: the higher goes first, and a natural 20 before every other face."""
        return self.natural_twenty, self.initiative or 0


class UnseenTurn(Stored, frozen=True):
    """A hidden combatant's turn, which has come up and has not been ended."""

    character: str
    round: int
    action: int


class Encounter(Stored, frozen=True):
    """`turn` goes round those in sight as if nobody were hidden. The turns that it has passed over
    wait in `unseen`, earliest first, and come before it for those who know of them."""

    order: tuple[Combatant, ...]
    round: int
    turn: str
    unseen: tuple[UnseenTurn, ...] = ()
    # Initiative is still being rolled, so `turn` is only who leads so far.
    waiting: bool = False

    @property
    def ids(self) -> list[str]:
        return [each.character for each in self.order]

    @property
    def at(self) -> int:
        return self.ids.index(self.turn)

    @property
    def action(self) -> int:
        """Which time through the order this is, in this round."""
        return self.order[self.at].action

    def reached(self, turn: Turn) -> bool:
        """The place of one who has none in this order is not waited for."""
        ids = self.ids
        if turn.character is None or turn.character not in ids:
            return turn.character is not None
        return (self.action, self.at) >= (turn.action, ids.index(turn.character))

    def at_present(self) -> "Encounter":
        """The fight at the turn that is to be played next, which may be an unseen one."""
        if not self.unseen:
            return self
        first = self.unseen[0]
        return self.turning(first.round, first.character, first.action)

    def turning(self, round: int, character: str, action: int = 1) -> "Encounter":
        def now(each: Combatant) -> Combatant:
            begun = each.action if round == self.round else 1
            begun = action if each.character == character else begun
            return each if begun == each.action else replace(each, action=begun)

        return Encounter(tuple(map(now, self.order)), round, character)

    def among(self, kept: Container[str], *, pass_on: bool = False) -> "Encounter | None":
        """The fight with only these in it. A turn whose holder is left out stays with whoever
        went last, or with `pass_on` goes to whoever is next."""
        ids = self.ids
        at = ids.index(self.turn)
        earlier, later = ids[:at][::-1], ids[at + 1 :]
        heirs = [self.turn, *(later + earlier if pass_on else earlier + later)]
        if self.action > 1 and not pass_on:
            by_last_turn = sorted(self.order, key=lambda each: each.action)[::-1]
            heirs = [self.turn, *[each.character for each in by_last_turn]]
        turn = next((each for each in heirs if each in kept), None)
        order = tuple([each for each in self.order if each.character in kept])
        unseen = tuple([each for each in self.unseen if each.character in kept])
        return Encounter(order, self.round, turn, unseen, self.waiting) if turn else None


def due_by(fight: Encounter | None, sheet: Character, clock: int) -> tuple[str, ...]:
    """The conditions whose time is up and whose turn has come. With no fight, all turns have."""
    return tuple(
        [
            name
            for name, turn in sheet.condition_turns.items()
            if (until := sheet.conditions.get(name)) is not None and until <= clock
            if not fight or (not fight.waiting and fight.reached(turn))
        ]
    )


class BlowEffect(Stored, frozen=True):
    """The `effect` of the saved `attack` of that name. It is `declared` if a player wrote it."""

    attack: str
    effect: Effect
    declared: bool


class Blow(Stored, frozen=True):
    """What a hit will do if it lands, with the bonuses that the attacker had when striking."""

    damage: Amount
    modifiers: tuple[Modifier, ...]
    direct: bool
    effect: BlowEffect | None = None


class PendingAttack(Stored, frozen=True):
    """`id` is that of the Attack command, so the hits of one attack on several targets share it.
    The blow is null for those who may not see the attacker's sheet. The total of an `armoured` hit
    leaves out the target's `armour`, which is 0 for those who may not see that sheet."""

    id: str
    attacker: str
    target: str
    total: int
    critical: bool
    ranged: bool
    location: str | None
    blow: Blow | None
    armoured: bool = False
    armour: int = 0

    @property
    def to_reach(self) -> int:
        return self.total + self.armour

    @property
    def key(self) -> tuple[str, str, str]:
        return self.id, self.attacker, self.target


Hits = tuple[PendingAttack, ...]
