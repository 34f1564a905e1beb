"""A fight as each member may see it."""

from typing import get_args

from msgspec.structs import replace

from rollbook_domain.pack import Lens, Member, Move, TableRules, Value
from rollbook_domain.packs.characters.rounds import GETS_A_TURN
from rollbook_domain.packs.characters.state import Character, Sheets
from rollbook_domain.packs.characters.view import Access, access
from rollbook_domain.packs.d20.combat.state import (
    Blow,
    Combatant,
    Defence,
    Encounter,
    Hits,
    PendingAttack,
)

_LABELS: dict[Defence, str] = {"dodge": "dodges", "parry": "parries", "none": "takes"}


class EncounterView(Value, frozen=True):
    order: tuple[str, ...]
    round: int
    # Null until all who were asked have rolled their initiative.
    turn: str | None
    # The totals of those whose sheets this member may see.
    initiative: dict[str, int]
    # Which time through the order this is, and the turns that those same ones have left in the
    # round, this one included.
    action: int = 1
    actions_left: dict[str, int] = {}


class AttackView(Value, frozen=True):
    """A hit that awaits its defence, which must reach `total`. That leaves out any armour that
    this member may not see."""

    id: str
    attacker: str
    target: str
    total: int
    critical: bool
    ranged: bool
    location: str | None


def _access(sheets: Sheets, character: str, viewer: Member) -> Access | None:
    sheet = sheets.get(character)
    return access(sheet, viewer) if sheet else None


def encounter_for(whole: Encounter | None, viewer: Member, sheets: Sheets) -> Encounter | None:
    if whole is None:
        return None
    known = {each: how for each in whole.ids if (how := _access(sheets, each, viewer))}
    fight = whole.among(known)
    if fight is None:
        return None
    order = [
        c if known[c.character] == "sheet" else Combatant(c.character, action=c.action)
        for c in fight.order
    ]
    return replace(fight, order=tuple(order))


def hits_for(hits: Hits, viewer: Member, sheets: Sheets) -> Hits:
    return tuple(
        [
            _hit_as_seen(attack, attacker, target)
            for attack in hits
            if (attacker := _access(sheets, attack.attacker, viewer))
            and (target := _access(sheets, attack.target, viewer))
        ]
    )


def _hit_as_seen(hit: PendingAttack, attacker: Access, target: Access) -> PendingAttack:
    if hit.armour and target == "name":
        hit = replace(hit, armour=0)
    return hit if attacker == "sheet" else replace(hit, blow=None)


def encounter_view(
    whole: Encounter | None, viewer: Member, sheets: Sheets, rules: TableRules
) -> EncounterView | None:
    known = encounter_for(whole, viewer, sheets)
    if known is None:
        return None
    fight = known.at_present()
    totals = {c.character: c.initiative for c in fight.order if c.initiative is not None}
    action, at, gets_a_turn = fight.action, fight.at, rules.supplied(GETS_A_TURN)
    left = {
        each: max(sheets[each].actions - action + (place >= at), 0) * gets_a_turn(sheets[each])
        for place, each in enumerate(fight.ids)
        if _access(sheets, each, viewer) == "sheet"
    }
    turn = None if known.waiting else fight.turn
    return EncounterView(tuple(fight.ids), fight.round, turn, totals, action, left)


def hits_as_known(hits: Hits, viewer: Member, sheets: Sheets) -> Hits:
    """A blow that is not known stands as dice, so a preview says nothing of what it does."""
    unknown = Blow("1d6", (), direct=False)
    return tuple([replace(hit, blow=hit.blow or unknown) for hit in hits_for(hits, viewer, sheets)])


def attacks_view(hits: Hits, viewer: Member, sheets: Sheets) -> tuple[AttackView, ...]:
    return tuple(
        [
            AttackView(*hit.key, hit.to_reach, hit.critical, hit.ranged, hit.location)
            for hit in hits_for(hits, viewer, sheets)
        ]
    )


def defence_moves(hits: Hits, viewer: Member, sheets: Sheets) -> list[Move]:
    moves = []
    for hit in hits_for(hits, viewer, sheets):
        target, attacker = sheets[hit.target], sheets[hit.attacker]
        if viewer.role != "gm" and viewer.id not in target.players:
            continue
        for move in get_args(Defence):
            if target.can_act or move == "none":
                label = f"{target.name} {_LABELS[move]} {attacker.name}’s hit"
                args = {"character": target.id, "move": move, "attack": hit.id}
                moves.append(Move("Defend", label, args))
    return moves


def encounter_lens(fight: Encounter | None, sheets: Sheets) -> Lens:
    fighting = [sheets[each] for each in (fight.ids if fight else ()) if each in sheets]
    return _apart([each for each in fighting if each.hidden or each.veiled])


def hits_lens(hits: Hits, sheets: Sheets) -> Lens:
    ends = [end for hit in hits for end in (hit.attacker, hit.target)]
    return _apart([sheets[end] for end in ends if end in sheets])


def _apart(sheets: list[Character]) -> Lens:
    players = {player for each in sheets for player in each.players}
    return lambda viewer: viewer.id if viewer.id in players else viewer.role
