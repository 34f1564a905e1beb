"""Which seats play a character. None that is closed does."""

from rollbook_domain.pack import KNOWN_PLAYERS, Game, MemberRemoved, Play, Rewound, reaction
from rollbook_domain.packs.characters.aggregates import SHEETS
from rollbook_domain.packs.characters.loans import end_loan
from rollbook_domain.packs.characters.secrecy import hand_over


@KNOWN_PLAYERS.supplied_by
def known_players(game: Game, character: str) -> tuple[str, ...]:
    sheet = game.read(SHEETS).get(character)
    return sheet.players if sheet and not sheet.hidden else ()


# An undo takes back the handing over, but not the removal.
@reaction(MemberRemoved, Rewound)
def go_to_the_gm(play: Play, _: list[MemberRemoved | Rewound], before: Game) -> None:
    gone = {each.id for each in play.state.table.members.values() if not each.active}
    for sheet in play.read(SHEETS).values() if gone else ():
        if sheet.owner in gone:
            hand_over(play, sheet, None)
        elif sheet.borrower in gone:
            end_loan(play, sheet)
