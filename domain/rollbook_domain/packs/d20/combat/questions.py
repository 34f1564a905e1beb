"""What a fight asks: a defence against each hit, and the end of the turn."""

from collections import Counter

from rollbook_domain.pack import Member, Question, TableRules
from rollbook_domain.packs.characters.rounds import GETS_A_TURN
from rollbook_domain.packs.characters.state import Character, Sheets
from rollbook_domain.packs.d20.combat.state import Encounter, Hits
from rollbook_domain.packs.d20.combat.view import encounter_for, hits_for


def _plays(viewer: Member, sheet: Character) -> bool:
    return sheet.player == viewer.id or (sheet.owner is None and viewer.role == "gm")


def hit_questions(hits: Hits, viewer: Member, sheets: Sheets) -> list[Question]:
    known = hits_for(hits, viewer, sheets)
    # Two members may have used one id. Defend then reaches the older hit first.
    alike = Counter([(hit.id, hit.target) for hit in known])
    return [
        Question(
            f"{sheets[hit.attacker].name} hits {sheets[hit.target].name} with {hit.to_reach}.",
            ("Defend", "CancelAttack"),
            {"character": hit.target, "attack": hit.id},
            (hit.attacker, hit.to_reach, hit.critical, hit.ranged, hit.location, count),
            yours=_plays(viewer, sheets[hit.target]),
        )
        for hit in known
        if viewer.role == "gm" or viewer.id in sheets[hit.target].players
        if (count := alike.pop((hit.id, hit.target), 0))
    ]


def turn_questions(
    whole: Encounter, viewer: Member, sheets: Sheets, rules: TableRules
) -> list[Question]:
    # Most members have no part in a turn, which spares making the order as they know it.
    up = sheets.get(whole.turn)
    if up and not (up.hidden or whole.unseen or viewer.role == "gm" or viewer.id in up.players):
        return []
    known = encounter_for(whole, viewer, sheets)
    if known is None or known.waiting:
        return []
    fight = known.at_present()
    sheet, about = sheets[fight.turn], (fight.round, fight.action, fight.turn)
    if viewer.role != "gm" and viewer.id not in sheet.players:
        return []
    # One who cannot act has no move to make, so it falls to the GM to pass the turn on.
    yours = _plays(viewer, sheet) if rules.supplied(GETS_A_TURN)(sheet) else viewer.role == "gm"
    text = f"It is {sheet.name}’s turn."
    return [Question(text, ("NextTurn", "NextRound"), {}, about, yours=yours)]
