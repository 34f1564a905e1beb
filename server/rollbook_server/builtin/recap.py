"""An evening told for someone who was away: what happened, with the working set apart."""

from typing import Literal

from msgspec import Struct

from rollbook_domain.kernel.dice.roll import DiceRolled, TargetsJudged
from rollbook_domain.kernel.model.events import Event
from rollbook_domain.kernel.secrets.commands import SecretsOpened
from rollbook_domain.kernel.session.evenings import EveningBegan
from rollbook_domain.kernel.session.notes import NoteAdded
from rollbook_domain.packs.characters.clock import TimeEvent, TimePassed
from rollbook_domain.packs.characters.counters import CounterSet
from rollbook_domain.packs.characters.creation import CharacterCreated
from rollbook_domain.packs.characters.edits import SheetEdited
from rollbook_domain.packs.characters.health import ComaEnded, Damaged, Healed
from rollbook_domain.packs.characters.items import ItemGained, ItemLost
from rollbook_domain.packs.characters.power_points import KnockedOut
from rollbook_domain.packs.characters.sheet_events import CharacterSeen
from rollbook_domain.packs.characters.wording import status_words
from rollbook_domain.packs.d20.combat.attack import Attacked
from rollbook_domain.packs.d20.combat.audiences import OrderSet
from rollbook_domain.packs.d20.combat.defence import Defended
from rollbook_domain.packs.psychic.battles import BattleEnded, BattleSetUp
from rollbook_domain.packs.psychic.settling import UnitRemoved
from rollbook_server.builtin.net_changes import net_changes
from rollbook_server.live.updates import encode
from rollbook_server.projections.tellings import text_of
from rollbook_server.queries.story import Passage, passages, texts_of
from rollbook_server.queries.story_reader import StoryReader
from rollbook_server.queries.transcript import evening_title
from rollbook_server.store.paging import PAGE_BYTES

Kind = Literal["note", "fight", "fight_over", "fall", "loot", "level", "deed"]

# Seconds. Less than this is only the rounds of a fight.
_A_WHILE = 60
# These are how the game got there, or how the table was set up. Any other event is a deed, and so
# is each of an added pack's.
_WORKING = frozenset(
    {
        *("DiceRolled", "RollsRevealed", "DealOpened", "StillShown", "BookmarkSet"),
        *("MemberJoined", "MemberRemoved", "SideAssigned", "TokenIssued", "TokensEnded"),
        *("SessionStarted", "PacksEnabled", "RulesetStated", "OptionsSet", "OptionsKept"),
        *("TemplateDefined", "TemplateRemoved", "NotesSet", "GmNotesSet", "SheetEdited"),
        *("CharacterSeen", "CharacterConcealed", "SheetShown", "TimePassedUnseen"),
        *("ConditionModifiersSet", "ConditionTimed", "PowerPointsSpent", "PowerPointsAdjusted"),
        *("RollCalledFor", "CallClosed", "TurnBegan", "OrderSet", "OpenHitsSet", "BlowKept"),
        *("BlindCallKept", "CallPassedOn", "CheckSkipped", "EffectWithheld", "BlindSaveSettled"),
        *("DamageWorkedOut", "SpellDefined", "SpellRemoved", "SpellHidden", "SpellShared"),
        *("HiddenSpellsSet", "ProficiencyHidden", "PowerDefined", "PowerEdited", "PowerRemoved"),
        *("UnitsDeployed", "DeploymentFinished", "UnitsMoved", "HandDealt", "WarpCardsDealt"),
        *("StepReached", "SidePassed", "BidSealed", "BidShown", "BattleTurnEnded"),
        *("ArmySaved", "ArmyRemoved"),
    }
)


class RecapLine(Struct, frozen=True, omit_defaults=True):
    """With `battle`, the `fight` that begins or is over is one of the psychic phase."""

    kind: Kind
    text: str
    battle: bool = False


class RecapPassage(Struct, frozen=True):
    """One item of the story. `told` is what happened, and may be empty. `working` is all its text,
    with the rolls and the sums."""

    seq: int
    time: str
    told: list[RecapLine]
    working: list[str]


class SheetSummary(Struct, frozen=True):
    name: str
    change: str


class Recap(Struct, frozen=True):
    """With `secrets`, it is a GM's own. If `more` is set, ask again with that as `after`. The last
    page has the `sheets`: what the whole evening changed on each."""

    title: str
    secrets: bool
    passages: list[RecapPassage]
    more: int | None
    sheets: list[SheetSummary]


def recap_of(story: StoryReader, evening: int, after: int) -> Recap:
    title, (first, last) = evening_title(story.now, evening), story.evening(evening)
    secrets, found, size = story.member.role == "gm", [], 0
    for page in story.pages(max(first, after + 1), last):
        for passage in passages(story, page):
            if not isinstance(passage.lines[0].line.event, EveningBegan):
                found.append(told := _passage(passage))
                if (size := size + len(encode(told))) > PAGE_BYTES:
                    return Recap(title, secrets, found, told.seq, [])
    sheets = [SheetSummary(*each) for each in net_changes(story, first, last)]
    return Recap(title, secrets, found, None, sheets)


def _passage(passage: Passage) -> RecapPassage:
    events = [each.line.event for each in passage.lines]
    hurt = {each.character for each in events if isinstance(each, Damaged)}
    unseen_wound = not hurt and any(isinstance(each, Attacked) for each in events)
    told = [
        line
        for event in events
        if not (isinstance(event, CharacterSeen) and event.character in hurt)
        and (line := _line(event) or (_damage_roll(event) if unseen_wound else None))
    ]
    if not told and all(isinstance(each, DiceRolled | TargetsJudged) for each in events):
        told = [
            _bare_roll(each) for each in events if isinstance(each, DiceRolled) and each.purpose
        ]
    origin = passage.telling.origin
    return RecapPassage(passage.telling.place, origin.time, told, texts_of(passage.lines))


def _damage_roll(event: Event) -> RecapLine | None:
    """Where the wound is behind a veil, its roll is all that the table knows of it."""
    return _bare_roll(event) if isinstance(event, DiceRolled) and event.kind == "damage" else None


def _bare_roll(roll: DiceRolled) -> RecapLine:
    if roll.sorted_as:
        outcome = roll.sorted_as.replace("_", " ")
        return RecapLine("deed", f"{roll.who} rolls {roll.purpose}: {outcome}.")
    return RecapLine("deed", f"{roll.who} rolls {roll.result()} {roll.purpose}.")


def _line(event: Event) -> RecapLine | None:
    match event:
        case NoteAdded():
            narrated = event.whispered_to is None and not event.character
            return RecapLine("note", event.note if narrated else event.text())
        case OrderSet() if event.timeline_mark() == "fight":
            return RecapLine("fight", "A fight begins.")
        case OrderSet() if event.timeline_mark() == "fight_over":
            return RecapLine("fight_over", "The fight is over.")
        case BattleSetUp() | BattleEnded():
            return RecapLine(event.timeline_mark(), text_of(event), battle=True)
        case Attacked():
            outcome = event.outcome.replace("_", " ")
            return RecapLine("deed", f"{event.name} attacks {event.target_name}: a {outcome}.")
        case Defended() if event.move == "none":
            return None
        case TimePassed() if event.seconds < _A_WHILE and not event.changes:
            return None
        case TimeEvent() if any(each.status not in (None, "ok") for each in event.changes):
            return RecapLine("fall", text_of(event))
        case Damaged() if event.status != "ok":
            fallen = status_words(event.status, event.hp is None)
            return RecapLine("fall", f"{event.name} takes {event.amount} damage, and is {fallen}.")
        case Damaged():
            return RecapLine("deed", f"{event.name} takes {event.amount} damage.")
        case Healed():
            return RecapLine("deed", f"{event.name} is healed.")
        case ComaEnded() if event.status != "dead":
            return RecapLine("deed", f"{event.name} pulls through.")
        case ComaEnded() | KnockedOut() | UnitRemoved():
            return RecapLine("fall", text_of(event))
        case CharacterSeen() if type(event) is CharacterSeen and event.status != "ok":
            return RecapLine("fall", text_of(event))
        case CharacterCreated():
            return RecapLine("deed", f"{event.sheet.name} appears.")
        case ItemGained():
            source = f" from {event.other}" if event.other else ""
            many = f" × {event.count}" if event.count > 1 else ""
            return RecapLine("loot", f"{event.name} gets {event.item}{many}{source}.")
        case ItemLost() if event.other:
            return None
        case CounterSet() if event.counter.casefold() == "level":
            return RecapLine("level", f"{event.name} reaches level {event.value}.")
        case SheetEdited() if any(_is_growth(it.what, it.was, it.now) for it in event.edits):
            grown = "; ".join(
                [str(it) for it in event.edits if _is_growth(it.what, it.was, it.now)]
            )
            return RecapLine("level", f"{event.name} grows stronger: {grown}.")
        case SecretsOpened():
            return RecapLine("deed", "The GM opens the secret rolls for all to check.")
    if event.stored_as in _WORKING:
        return None
    mark = event.timeline_mark()
    return RecapLine(mark if mark == "fight" or mark == "fight_over" else "deed", text_of(event))


def _is_growth(what: str, was: int | str | None, now: int | str | None) -> bool:
    raised = isinstance(now, int) and (was is None or (isinstance(was, int) and now > was))
    return raised and what.startswith(("maximum ", "skill ", "spell "))
