"""All that a pack's author imports. docs/reference/packs.md lists it."""

from rollbook_domain.kernel.decide.command import Command, Play, Sent
from rollbook_domain.kernel.decide.framing import ByHand
from rollbook_domain.kernel.decide.hooks import Prospect, Spoiler, Unsealing, guard, reaction
from rollbook_domain.kernel.decide.needs import Need, TableRules
from rollbook_domain.kernel.decide.pack import Pack
from rollbook_domain.kernel.decide.submission import CommandId
from rollbook_domain.kernel.decide.withdrawals import Feature
from rollbook_domain.kernel.decide.wording import OwnNames, Wording
from rollbook_domain.kernel.dice.deal import EndsTurn, Hand
from rollbook_domain.kernel.dice.expression import Dice, Expression, Named
from rollbook_domain.kernel.dice.notation import parse
from rollbook_domain.kernel.dice.roll import (
    Comparison,
    DiceRolled,
    Natural,
    Roll,
    Target,
    TargetsJudged,
    Verdict,
)
from rollbook_domain.kernel.dice.sorting import RolledPool
from rollbook_domain.kernel.dice.sources import entered_cards
from rollbook_domain.kernel.model.aggregates import (
    Aggregate,
    KeyedAggregate,
    Lens,
    Move,
    Question,
    public,
    unseen,
)
from rollbook_domain.kernel.model.audience import (
    EVERYONE,
    GM_ONLY,
    Audience,
    admits,
    gm_and,
    joined_by,
    narrowed,
)
from rollbook_domain.kernel.model.errors import Forbidden, Malformed, PackError, Refusal
from rollbook_domain.kernel.model.events import Asking, GameEvent, PublicGameEvent
from rollbook_domain.kernel.model.game import ENTERED_DICE, Game, Option
from rollbook_domain.kernel.model.limits import check_repeats, named
from rollbook_domain.kernel.model.state import State
from rollbook_domain.kernel.model.table import Member
from rollbook_domain.kernel.model.text import (
    as_words,
    counted,
    folded,
    id_from,
    listed,
    side_name,
    spelled,
)
from rollbook_domain.kernel.model.values import (
    MAX_COUNT,
    Count,
    DiceText,
    Id,
    MemberId,
    Modifier,
    Name,
    Note,
    Positive,
    SideId,
    Signed,
    Stored,
    Value,
    id_of,
)
from rollbook_domain.kernel.rulebook.rulebook import Rulebook
from rollbook_domain.kernel.secrets.commands import KNOWN_PLAYERS
from rollbook_domain.kernel.session.interventions import declared
from rollbook_domain.kernel.session.library import Definition, arguments_of
from rollbook_domain.kernel.session.members import MemberRemoved, keep_seated, seat
from rollbook_domain.kernel.session.roll_dice import ROLLER, Roller
from rollbook_domain.kernel.undo.commands import Rewound

__all__ = [
    "ENTERED_DICE",
    "EVERYONE",
    "GM_ONLY",
    "KNOWN_PLAYERS",
    "MAX_COUNT",
    "ROLLER",
    "Aggregate",
    "Asking",
    "Audience",
    "ByHand",
    "Command",
    "CommandId",
    "Comparison",
    "Count",
    "Definition",
    "Dice",
    "DiceRolled",
    "DiceText",
    "EndsTurn",
    "Expression",
    "Feature",
    "Forbidden",
    "Game",
    "GameEvent",
    "Hand",
    "Id",
    "KeyedAggregate",
    "Lens",
    "Malformed",
    "Member",
    "MemberId",
    "MemberRemoved",
    "Modifier",
    "Move",
    "Name",
    "Named",
    "Natural",
    "Need",
    "Note",
    "Option",
    "OwnNames",
    "Pack",
    "PackError",
    "Play",
    "Positive",
    "Prospect",
    "PublicGameEvent",
    "Question",
    "Refusal",
    "Rewound",
    "Roll",
    "RolledPool",
    "Roller",
    "Rulebook",
    "Sent",
    "SideId",
    "Signed",
    "Spoiler",
    "State",
    "Stored",
    "TableRules",
    "Target",
    "TargetsJudged",
    "Unsealing",
    "Value",
    "Verdict",
    "Wording",
    "admits",
    "arguments_of",
    "as_words",
    "check_repeats",
    "counted",
    "declared",
    "entered_cards",
    "folded",
    "gm_and",
    "guard",
    "id_from",
    "id_of",
    "joined_by",
    "keep_seated",
    "listed",
    "named",
    "narrowed",
    "parse",
    "public",
    "reaction",
    "seat",
    "side_name",
    "spelled",
    "unseen",
]
