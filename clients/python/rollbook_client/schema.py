# Generated from the server's schemas by `python3 dev.py types`. Do not edit.
# ruff: noqa: E501
# mypy: disable-error-code="performance-limit"
from collections.abc import Mapping, Sequence
from typing import (
    Any,
    Generic,
    Literal,
    NotRequired,
    ParamSpec,
    Protocol,
    TypedDict,
    TypeVar,
    final,
    overload,
)


class AddBookmark(TypedDict):
    """Names a position in the log, the present one by default. A name in use is moved."""

    name: str
    at: NotRequired[int | None]


class AddNote(TypedDict):
    """Writes a note in the log. With `to` it is a whisper, which the GM can always read. With a `character` that the giver plays, it is spoken in character. Only those who know of a hidden one hear it."""

    text: str
    to: NotRequired[Sequence[str] | None]
    character: NotRequired[str | None]


class AddedChange(TypedDict):
    type: str
    args: Mapping[str, Any]


class AdjustPowerPoints(TypedDict):
    """Changes power points `by` an amount, or sets them `to` one, between 0 and the maximum. Whoever falls to 0 is knocked out."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    by: NotRequired[int | None]
    to: NotRequired[int | None]


class AnswerCall(TypedDict):
    """Makes a roll that the GM has called for, by default the oldest asked of this character."""

    character: str
    call: NotRequired[str | None]


class App(TypedDict):
    id: str
    name: str
    members: Sequence[str]
    shut_out: Sequence[str]


class AppAdded(TypedDict):
    app: str
    name: str
    members: Sequence[str]
    member_names: Sequence[str]


class AppLetIn(TypedDict):
    app: str
    name: str
    member: str
    member_name: str


class AppRevoked(TypedDict):
    app: str
    name: str


class AppShutOut(TypedDict):
    app: str
    name: str
    member: str
    member_name: str
    own: bool


class ApplyDamage(TypedDict):
    """Takes damage off hit points, once any protection that the game gives is used up. `amount` is a number or dice, which are rolled once for all the targets. Dice with a term, as in `1d6*Level`, are rolled for each."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    amount: int | str
    direct: NotRequired[bool]


class ArmyRemoved(TypedDict):
    army: str
    army_name: str


class ArmyUnit(TypedDict):
    id: str
    name: str
    x_mm: int | None
    y_mm: int | None
    powers: Sequence[str]
    shielded: bool
    force_weapon: bool
    combat: int


class AssignSide(TypedDict):
    """Puts a player on a side, or on none. They see that side's hand from then on. At a table for two, whoever had that side gets the other's."""

    member: str
    side: NotRequired[str | None]


class AttackCancelled(TypedDict):
    attack: str
    attacker: str
    attacker_name: str
    character: str
    name: str


class AttackView(TypedDict):
    id: str
    attacker: str
    target: str
    total: int
    critical: bool
    ranged: bool
    location: str | None


class AttributeView(TypedDict):
    key: str
    label: str
    default: int
    least: int
    most: int
    dice: str | None


class Attributes(TypedDict):
    iq: int
    me: int
    ma: int
    ps: int
    pp: int
    pe: int
    pb: int
    spd: int
    per: int
    luck: int
    power: int
    stress: int


class BattleTurnEnded(TypedDict):
    kept: Mapping[str, Sequence[str]]


class BeginEvening(TypedDict):
    """Starts the next evening of the campaign. They are numbered from 1."""

    title: str


class Bid(TypedDict):
    """Bids a number of force cards, or "ultimate": openly in answer to a duel, and in secret after Destroy Power, where the two sides bid in either order. The last bid rolls the dice, and its outcome is that of the challenger or the destroyer. A preview counts a bid that its asker cannot know as 0."""

    side: str
    force: NotRequired[int | Literal["ultimate"]]


class BidSealed(TypedDict):
    side: str
    force: int | Literal["ultimate"]


class BidShown(TypedDict):
    side: str
    cards: Sequence[
        Literal[
            "daemonic_attack",
            "destroy_power",
            "energy_drain",
            "force",
            "nullify",
            "psychic_duel",
            "reflection",
            "ultimate_force",
        ]
    ]
    force: int | Literal["ultimate"]


class BlindSave(TypedDict):
    character: str
    name: str
    fate: Literal["afraid", "dies", "firm", "wakes"]
    effect: str


class BlindSaveSettled(TypedDict):
    character: str
    name: str
    applied: bool


class Bonuses(TypedDict):
    skills: int
    fear_and_psi: int
    intimidate: int
    melee_damage: int
    combat: int
    coma: int
    poison: int
    charm: int


class BookmarkSet(TypedDict):
    name: str
    at: int | None


class Call(TypedDict):
    id: str
    character: str
    name: str
    member: str
    what: str
    args: Mapping[str, Any]
    round: int | None
    blind: bool
    lender: str | None


class CallClosed(TypedDict):
    call: str
    character: str
    name: str
    answered: bool


class CallPassedOn(TypedDict):
    call: Call


class CancelAttack(TypedDict):
    """Withdraws a hit that awaits a defence, by default the oldest on this character."""

    character: str
    attack: NotRequired[str | None]


class CancelCall(TypedDict):
    """Withdraws a call for a roll, by default the oldest asked of this character."""

    character: str
    call: NotRequired[str | None]


class CardsDrawn(TypedDict):
    deck: Sequence[str]
    cards: Sequence[str]
    to: Sequence[str]
    source: Literal["entered", "server"]
    reused: int | None


class Cast(TypedDict):
    side: str
    psyker: str
    power: str
    target: str
    force: int | Literal["ultimate"]
    thwart: int | Literal["ultimate"] | None


class CastPower(TypedDict):
    """Casts a power at a unit in its range, with a number of force cards or "ultimate". The other side then thwarts or passes. A preview gives the odds of activation if it passes."""

    psyker: str
    power: str
    target: str
    force: NotRequired[int | Literal["ultimate"]]


class CharacterConcealed(TypedDict):
    character: str
    name: str
    hidden: bool
    veiled: bool


class CharacterLent(TypedDict):
    character: str
    name: str
    borrower: str
    borrower_name: str


class CharacterRetired(TypedDict):
    character: str
    name: str


class CharacterRevealed(TypedDict):
    character: str
    name: str
    owner: str | None
    object: bool
    status: Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"]
    conditions: Mapping[str, int | None]
    borrower: str | None
    helpless: Sequence[str]


class CharacterSeen(TypedDict):
    character: str
    name: str
    owner: str | None
    object: bool
    status: Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"]
    conditions: Mapping[str, int | None]
    borrower: str | None
    helpless: Sequence[str]


class CheckSkipped(TypedDict):
    character: str
    name: str
    reason: str


class Checked(TypedDict):
    character: str
    name: str
    check: Literal[
        "charm",
        "coma",
        "custom",
        "fear",
        "impress",
        "intimidate",
        "magic",
        "poison",
        "psi",
        "skill",
        "statistic",
        "trust",
    ]
    subject: str | None
    outcome: Literal["critical_failure", "critical_success", "failure", "success"]


class ClearCondition(TypedDict):
    """Ends a condition, for each of the targets that has it."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    condition: str


class CloseCombat(TypedDict):
    """Two units roll 2d6 + combat + stored force, and the lower is removed. A unit attacks once a turn, and not during deployment or while a cast or a bid is open. The players judge contact."""

    attacker: str
    defender: str


class CloseCombatFought(TypedDict):
    attacker: str
    defender: str
    outcome: Literal["failure", "success", "tie"]
    attacker_name: str
    defender_name: str


class ComaEnded(TypedDict):
    character: str
    name: str
    hp: int | None
    sdc: int
    status: Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"]
    coma_since: int | None


class Combatant(TypedDict):
    character: str
    initiative: int | None
    natural_twenty: bool
    action: int


class CommandDropped(TypedDict):
    at: int


class CommandGiven(TypedDict):
    by: str
    type: str
    sent: str
    game: bool
    app: NotRequired[str]
    app_name: NotRequired[str]


class CommandRetold(TypedDict):
    by: str
    member: str
    id: str
    type: str
    args: str
    at: int
    dice_at: Sequence[int]


class CommandsKept(TypedDict):
    spans: Sequence[Sequence[int]]


class Commitment(TypedDict):
    number: int
    sha256: str


class ConditionCleared(TypedDict):
    character: str
    name: str
    condition: str


class ConditionEffect(TypedDict):
    sdc: int
    damage: int
    direct: bool
    healing: int


class ConditionEffectSet(TypedDict):
    character: str
    name: str
    condition: str
    effect: ConditionEffect


class ConditionModifier(TypedDict):
    value: int
    applies_to: Sequence[
        Literal[
            "cast",
            "charm",
            "coma",
            "damage",
            "dodge",
            "fear",
            "incoming_strike",
            "initiative",
            "intimidate",
            "magic",
            "melee_damage",
            "melee_strike",
            "parry",
            "poison",
            "psi",
            "ranged_damage",
            "ranged_strike",
            "skill",
            "statistic",
            "strike",
        ]
    ]


class ConditionSet(TypedDict):
    character: str
    name: str
    condition: str
    until: int | None
    seconds: int | None
    helpless: bool


class Constant(TypedDict):
    psyker: str
    power: str
    target: str
    side: str


class ConstantPowerEnded(TypedDict):
    constant: Constant
    psyker_name: str
    power_name: str


class ConstantPowerLapsed(TypedDict):
    constant: Constant
    psyker_name: str
    power_name: str
    target_name: str


class ConstantPowerRaised(TypedDict):
    constant: Constant
    power_name: str
    target_name: str


class ConstantView(TypedDict):
    psyker: str
    power: str
    target: str


class Contest(TypedDict):
    card: Literal["destroy_power", "psychic_duel"]
    side: str
    challenger: str
    opponent: str
    power: str | None
    bids: Mapping[str, int | Literal["ultimate"]]


class ContestCalledOff(TypedDict):
    pass


class Correct(TypedDict):
    """Gives an old command again with `args` merged over its own, or with other `faces` for those that were entered from real dice, or drops it. Every later command is decided again with the dice and cards that it had."""

    command: str
    member: NotRequired[str | None]
    args: NotRequired[Mapping[str, Any] | None]
    drop: NotRequired[bool]
    accept_dropped: NotRequired[bool]
    faces: NotRequired[Sequence[int | Literal["+", "-", "0", "−"]] | None]


class Corrected(TypedDict):
    to: int
    out: Sequence[Sequence[int]]
    back: Sequence[Sequence[int]]
    by: str
    at: int
    how: str


class Counter(TypedDict):
    value: int
    max: NotRequired[int | None]


class CounterRemoved(TypedDict):
    character: str
    name: str
    counter: str


class CounterSet(TypedDict):
    character: str
    name: str
    counter: str
    was: int | None
    value: int
    max: int | None
    reason: str | None


class DaemonStruck(TypedDict):
    result: Literal["caster_removed", "nothing", "power_fails"]
    psyker: str
    psyker_name: str


class DaemonicAttack(TypedDict):
    """Plays Daemonic Attack in the thwart step: a d6 on the battle's table. After `nothing` the side still thwarts or passes. A preview gives the odds of each result."""

    side: str


class DaemonicAttackPlayed(TypedDict):
    side: str
    cards: Sequence[
        Literal[
            "daemonic_attack",
            "destroy_power",
            "energy_drain",
            "force",
            "nullify",
            "psychic_duel",
            "reflection",
            "ultimate_force",
        ]
    ]
    psyker: str
    psyker_name: str


class Damaged(TypedDict):
    character: str
    name: str
    hp: int | None
    sdc: int
    status: Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"]
    coma_since: int | None
    amount: int
    direct: bool
    extra_sdc: Mapping[str, int]
    hp_only: NotRequired[bool]


class DealNotice(TypedDict):
    seq: int
    source: Literal["entered", "server"]


class DealWarpCards(TypedDict):
    """Starts a turn: rolls for initiative and warp energy, and deals. Either side may, unless the other is still deploying. Only the GM may name who has the `initiative`, or give `cards` from a real deck in dealing order."""

    initiative: NotRequired[str | None]
    cards: NotRequired[
        Sequence[
            Literal[
                "daemonic_attack",
                "destroy_power",
                "energy_drain",
                "force",
                "nullify",
                "psychic_duel",
                "reflection",
                "ultimate_force",
            ]
        ]
        | None
    ]


class Declaration(TypedDict):
    member: str
    command: str
    sent: str
    run: Literal["open", "secret"]
    draw: str
    open: str
    secret: str


class Defended(TypedDict):
    attack: str
    attacker: str
    attacker_name: str
    character: str
    name: str
    move: Literal["dodge", "none", "parry"]
    outcome: Literal["failure", "success"]


class DefinePower(TypedDict):
    """Defines a psychic power. Its `effect` is applied at once, and a constant one then stays in play on a target that is left standing. Shields do not save against a physical one."""

    power: str
    name: str
    target_number: int
    range_cm: float
    constant: NotRequired[bool]
    physical: NotRequired[bool]
    effect: NotRequired[Literal["destroy", "none"]]
    description: NotRequired[str | None]


class DeployArmy(TypedDict):
    """Sets out an army of the library for a side; a player may only between turns. It stands where it was saved, or clear of any units that are in its way. With `x` and `y`, its top left corner is there. A unit whose id is taken gets a number."""

    army: str
    side: str
    x: NotRequired[float | None]
    y: NotRequired[float | None]


class DeployUnit(TypedDict):
    """Puts a unit on the table at `x`, `y` in centimetres; a player may only between turns. With `copies`, they stand in ranks of ten, `spacing_cm` apart, and are numbered `unit-1`, `unit-2`… or on from those already there. A unit whose place is taken gets the next free one."""

    unit: str
    side: str
    name: str
    x: float
    y: float
    powers: NotRequired[Sequence[str]]
    shielded: NotRequired[bool]
    force_weapon: NotRequired[bool]
    combat: NotRequired[int]
    copies: NotRequired[int]
    spacing_cm: NotRequired[float]


class DeploymentFinished(TypedDict):
    side: str


class Derived(TypedDict):
    iq: int
    carry_lb: int
    lift_lb: int
    carry_minutes: int
    carry_minutes_running: int
    lift_melee_rounds: int
    run_yards_per_minute: int
    run_minutes: int
    bonuses: Bonuses


class Destination(TypedDict):
    unit: str
    x: float
    y: float


class DestroyPower(TypedDict):
    """Plays Destroy Power with a psyker within 15 cm of the cast, which is nullified with no roll. Both sides then Bid in secret for the power itself."""

    psyker: str


class DestroyPowerPlayed(TypedDict):
    side: str
    cards: Sequence[
        Literal[
            "daemonic_attack",
            "destroy_power",
            "energy_drain",
            "force",
            "nullify",
            "psychic_duel",
            "reflection",
            "ultimate_force",
        ]
    ]
    psyker: str
    caster: str
    power: str
    psyker_name: str
    power_name: str


class DestructionSettled(TypedDict):
    outcome: Literal["failure", "success"]
    caster: str
    power: str
    caster_name: str
    power_name: str


class DispelSettled(TypedDict):
    constant: Constant
    outcome: Literal["failure", "nullified"]
    psyker_name: str
    power_name: str


class Dispute(TypedDict):
    seq: int
    roll: int | None
    member: str
    reason: str
    opened_at: int
    ruling: Literal["overturned", "upheld"] | None
    note: str | None
    remedy: Literal["reroll", "undo"] | None
    ruled_at: int | None


class DisputeOpened(TypedDict):
    by: str
    seq: int
    roll: int | None
    reason: str


class DisputeRuled(TypedDict):
    by: str
    seq: int
    roll: int | None
    ruling: Literal["overturned", "upheld"]
    note: str | None
    remedy: Literal["reroll", "undo"] | None


class DropProposal(TypedDict):
    """Turns the open proposal down, or withdraws it."""


class DuelDeclared(TypedDict):
    side: str
    cards: Sequence[
        Literal[
            "daemonic_attack",
            "destroy_power",
            "energy_drain",
            "force",
            "nullify",
            "psychic_duel",
            "reflection",
            "ultimate_force",
        ]
    ]
    psyker: str
    opponent: str
    force: int | Literal["ultimate"]
    psyker_name: str
    opponent_name: str


class DuelSettled(TypedDict):
    outcome: Literal["failure", "success", "tie"]
    loser: str | None
    loser_name: str | None
    ended: Sequence[str]


class Edit(TypedDict):
    what: str
    was: int | str | None
    now: int | str | None


class EditPower(TypedDict):
    """Changes a power for every unit that has it, and for a cast of it that is still open. A `description` of null removes the old one."""

    power: str
    name: NotRequired[str | None]
    target_number: NotRequired[int | None]
    range_cm: NotRequired[float | None]
    constant: NotRequired[bool | None]
    physical: NotRequired[bool | None]
    effect: NotRequired[Literal["destroy", "none"] | None]
    description: NotRequired[str | None]


class EditUnit(TypedDict):
    """Changes a unit. `alive: true` brings a removed one back, and taking a force weapon away returns its cards to the deck. A player may mend a unit of their own side during its deployment."""

    unit: str
    name: NotRequired[str | None]
    powers: NotRequired[Sequence[str] | None]
    shielded: NotRequired[bool | None]
    force_weapon: NotRequired[bool | None]
    combat: NotRequired[int | None]
    psyked_out: NotRequired[bool | None]
    alive: NotRequired[bool | None]


class EffectWithheld(TypedDict):
    save: BlindSave
    waits: bool


class EnablePack(TypedDict):
    """Adds a pack of rules to the session, with the packs that it requires."""

    pack: str


class EncounterView(TypedDict):
    order: Sequence[str]
    round: int
    turn: str | None
    initiative: Mapping[str, int]
    action: int
    actions_left: Mapping[str, int]


class EndBattle(TypedDict):
    """Ends the battle at any step, and clears its units and cards away. The powers stay defined, and Rematch sets it up again."""


class EndConstantPower(TypedDict):
    """Takes a constant power out of play, with no card and no roll."""

    psyker: str
    power: str


class EndEncounter(TypedDict):
    """Ends the fight. Any blow that still awaits an answer lapses."""


class EndLoan(TypedDict):
    """Takes a character back from the member that it was lent to. Its owner may give this too."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]


class EndTurn(TypedDict):
    """Ends the turn without waiting for passes, unless a cast or a bid is open."""


class EnergyDrain(TypedDict):
    """Plays Energy Drain in place of a cast. It empties both hands and leads to the end step."""

    psyker: str


class EnergyDrained(TypedDict):
    side: str
    cards: Sequence[
        Literal[
            "daemonic_attack",
            "destroy_power",
            "energy_drain",
            "force",
            "nullify",
            "psychic_duel",
            "reflection",
            "ultimate_force",
        ]
    ]
    psyker: str
    psyker_name: str


class Entry(TypedDict):
    seq: int
    first: int
    last: int
    log: str
    prev: str
    audience: str
    commitment: str
    hash: str
    salt: NotRequired[str | None]
    body: NotRequired[str | None]


class Evening(TypedDict):
    number: int
    title: str
    at: int


class EveningBegan(TypedDict):
    number: int
    title: str


class FearFaced(TypedDict):
    character: str
    name: str
    afraid: bool
    until: int | None


class FinishDeploying(TypedDict):
    """Lets the other side deal. Once both sides have given it, units may fight."""

    side: str


class ForTwo(TypedDict):
    invited: Sequence[str]


class ForceStored(TypedDict):
    side: str
    cards: Sequence[
        Literal[
            "daemonic_attack",
            "destroy_power",
            "energy_drain",
            "force",
            "nullify",
            "psychic_duel",
            "reflection",
            "ultimate_force",
        ]
    ]
    psyker: str
    force: int | Literal["ultimate"]
    psyker_name: str


class ForgetAttack(TypedDict):
    """Takes a saved attack off the sheet."""

    character: str
    name: str


class Gains(TypedDict):
    max_hp: NotRequired[int | str | None]
    max_sdc: NotRequired[int | str | None]
    max_power_points: NotRequired[int | str | None]
    attributes: NotRequired[Mapping[str, int | str]]
    skills: NotRequired[Mapping[str, int | str]]
    spells: NotRequired[Mapping[str, int | str]]
    counters: NotRequired[Mapping[str, int | str]]


class GiveItem(TypedDict):
    """Gives each target `count` of an item, on top of any that it has. A `note` replaces the item's old one."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    item: str
    count: NotRequired[int]
    note: NotRequired[str | None]


class GmNotesSet(TypedDict):
    character: str
    name: str
    notes: str | None


class HandDealt(TypedDict):
    side: str
    cards: Sequence[str]


class HandOverCharacter(TypedDict):
    """Gives a character to another member, or with no `owner` to the GM."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    owner: NotRequired[str | None]


class HandedOver(TypedDict):
    character: str
    name: str
    owner: str | None
    owner_name: str | None


class Heal(TypedDict):
    """Restores what damage took, by a number or by dice, up to the maximum. One who has fallen gets up once hit points are above 0. It does nothing for the dead."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    hp: NotRequired[int | str | None]
    sdc: NotRequired[int | str | None]


class Healed(TypedDict):
    character: str
    name: str
    hp: int | None
    sdc: int
    status: Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"]
    coma_since: int | None
    hp_gained: int
    sdc_gained: int
    hp_only: NotRequired[bool]


class HiddenSpellsSet(TypedDict):
    character: str
    name: str
    spells: Mapping[str, int]
    reason: str | None
    spell_names: Mapping[str, str]


class HideCharacter(TypedDict):
    """Takes a character out of the sight of all but the GM and its owner."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]


class HitResisted(TypedDict):
    attacker: str
    attacker_name: str
    character: str
    name: str


class ImportLibrary(TypedDict):
    """Adds every definition or none. `definitions` lists the `args` of each under its command, such as DefineSpell. An entry that the table already has is skipped if it is the same. If it differs it is replaced with `update`, and refused without."""

    definitions: Mapping[str, Sequence[Mapping[str, Any]]]
    update: NotRequired[bool]


class Intervened(TypedDict):
    by: str
    kinds: Sequence[
        Literal[
            "correction", "edit", "entered_dice", "for_another", "override", "redo", "token", "undo"
        ]
    ]
    acted_for: Sequence[str]


class Item(TypedDict):
    count: NotRequired[int]
    note: NotRequired[str | None]


class ItemGained(TypedDict):
    character: str
    name: str
    item: str
    count: int
    held: int
    note: str | None
    other: str | None
    giver: str | None


class ItemLost(TypedDict):
    character: str
    name: str
    item: str
    count: int
    held: int
    other: str | None


class ItemRemoved(TypedDict):
    item: str
    item_name: str


class ItemRenamed(TypedDict):
    character: str
    name: str
    item: str
    to: str
    held: int
    attacks: Sequence[str]


class ItemUsed(TypedDict):
    character: str
    name: str
    item: str
    target: str
    target_name: str
    outcome: Literal["resisted", "success"]


class KnockedOut(TypedDict):
    character: str
    name: str
    minutes: int
    wakes_at: int
    status: Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"]


class LeaveEncounter(TypedDict):
    """Takes characters out of the order. If it was their turn, it passes on."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]


class LendCharacter(TypedDict):
    """Lets the member `to` play another player's character until EndLoan. They read its whole sheet and are asked its questions. Its owner still sees all of that, and may still play it."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    to: str


class ListedUnit(TypedDict):
    unit: str
    name: str
    x: NotRequired[float | None]
    y: NotRequired[float | None]
    powers: NotRequired[Sequence[str]]
    shielded: NotRequired[bool]
    force_weapon: NotRequired[bool]
    combat: NotRequired[int]


class LoanEnded(TypedDict):
    character: str
    name: str
    borrower_name: str


class LogShared(TypedDict):
    pass


class Member(TypedDict):
    id: str
    name: str
    role: Literal["gm", "player", "spectator"]
    side: str | None
    active: bool


class MemberJoined(TypedDict):
    member: str
    name: str
    role: Literal["gm", "player", "spectator"]
    side: str | None


class MemberRemoved(TypedDict):
    member: str
    name: str


class MemberRenamed(TypedDict):
    member: str
    name: str
    was: str


class Mending(TypedDict):
    hp_gained: int
    sdc_gained: int
    hp: int
    sdc: int
    convalesced: int


class Modifier(TypedDict):
    source: str
    value: int


class Move(TypedDict):
    type: str
    label: str
    args: Mapping[str, Any]
    choose: Mapping[str, Sequence[str | int]]


class MoveInOrder(TypedDict):
    """Puts the `target` just `before` someone else in the order, or without that last. One who is moved back on their own turn has held it: those whom they let by go first."""

    target: str
    before: NotRequired[str | None]


class MoveUnit(TypedDict):
    """Moves a unit to `x`, `y` in centimetres, unless a cast or a bid is open. The players judge how far it may go."""

    unit: str
    x: float
    y: float


class MoveUnits(TypedDict):
    """Moves several units at once, or none if one of them may not move."""

    moves: Sequence[Destination]


class Natural(TypedDict):
    low: int
    high: int
    verdict: Literal["critical_failure", "critical_success", "failure", "success"]


class NextRound(TypedDict):
    """Begins a new round. The clock moves on by its length, just as it would for PassTime."""


class NextTurn(TypedDict):
    """Gives the turn to the next in the order who gets one and has an action left. When nobody has, a new round begins. A player may give it on their own turn."""


class NoteAdded(TypedDict):
    by: str
    note: str
    whispered_to: Sequence[str] | None
    character: str | None
    name: str | None
    hidden: bool


class NotesSet(TypedDict):
    character: str
    name: str
    notes: str | None


class Nullify(TypedDict):
    """Plays Nullify, which works on 4+: against the open cast in the counter step, or in the dispel step against the constant `power` of an enemy `psyker`."""

    side: str
    psyker: NotRequired[str | None]
    power: NotRequired[str | None]


class NullifyPlayed(TypedDict):
    side: str
    cards: Sequence[
        Literal[
            "daemonic_attack",
            "destroy_power",
            "energy_drain",
            "force",
            "nullify",
            "psychic_duel",
            "reflection",
            "ultimate_force",
        ]
    ]
    psyker_name: str
    power_name: str


class OpenDispute(TypedDict):
    """Disputes a roll, or any other line of the log."""

    reason: str
    roll: NotRequired[int | None]
    seq: NotRequired[int | None]


class OpenQuestion(TypedDict):
    id: str
    text: str
    commands: Sequence[str]
    args: Mapping[str, Any]
    yours: bool


class OpenSecrets(TypedDict):
    """Opens to everyone the secret rolls between two lines of the log, with the sealed damage, healing and edits of the characters who took part, or only those of one `character`. It never opens a whisper, a hand in play, a template, a hidden ability, notes or items. A character that is still hidden stays so, unless it is that `character` or `hidden` is true. No undo seals anything again, so preview it first."""

    after: int
    before: NotRequired[int | None]
    character: NotRequired[str | None]
    hidden: NotRequired[bool]


class OpenSeedUse(TypedDict):
    number: int
    committed_at: int
    seed: str
    binding: Literal["command", "id"]
    next: str


class Opening(TypedDict):
    seq: int
    salt: str
    body: str


class Options(TypedDict):
    players_keep_sheets: bool
    rest_heals_hp: int
    rest_heals_sdc: int
    knockout_dice: Literal["2d30", "3d20"]
    roll_under: Literal["inclusive", "strict"]
    natural_twenty_defence: bool
    coma_rolls: Literal[1, 3]
    gm_declares: NotRequired[bool]
    entered_dice: Literal["anyone", "gm", "never"]
    witnesses: NotRequired[Literal["off", "required", "when_present"]]


class OptionsKept(TypedDict):
    kept: Mapping[str, bool | int | str | None]


class OptionsSet(TypedDict):
    options: Options
    changed: Sequence[str]
    by: NotRequired[str]


class Origin(TypedDict):
    session: str
    name: str
    log: str
    seq: int
    hash: str


class Overridden(TypedDict):
    reason: str


class Override(TypedDict):
    """Gives a game command with its rules lifted: range, turn order, being able to act, and the like. `verdict` rules on its first check, whatever the dice show. Everyone sees the reason."""

    reason: str
    type: str
    args: NotRequired[Mapping[str, Any]]
    verdict: NotRequired[
        Literal["critical_failure", "critical_success", "failure", "success"] | None
    ]


class PacksEnabled(TypedDict):
    packs: Sequence[str]
    added: Sequence[str]


class Pass(TypedDict):
    """Lets a side's move go. Two passes in a row close the dispel step and the act step, and one from each side closes the turn. Against a cast, it declines to thwart or to counter."""

    side: str


class PassItem(TypedDict):
    """Moves `count` of an item from the `target` `to` another character. Its note goes with it, unless the receiver has a note on that item already."""

    target: str
    to: str
    item: str
    count: NotRequired[int]


class PassTime(TypedDict):
    """Moves the clock on by the sum of `days`, `hours`, and `minutes` or `seconds`. The knocked-out wake, conditions do their damage or healing and end, the game's timers run out, and those who are `resting` recover as the game and its options say."""

    minutes: NotRequired[int | None]
    seconds: NotRequired[int | None]
    resting: NotRequired[Sequence[str]]
    hours: NotRequired[int | None]
    days: NotRequired[int | None]


class Placed(TypedDict):
    unit: str
    name: str
    x_mm: int
    y_mm: int


class Pledged(TypedDict):
    arrival: int
    member: str
    name: str
    role: Literal["gm", "player", "spectator"]
    key: str
    pledge: str


class Pool(TypedDict):
    use: Sequence[int]
    highest: NotRequired[int | None]
    lowest: NotRequired[int | None]
    at_least: NotRequired[int | None]
    at_most: NotRequired[int | None]
    fate: NotRequired[bool]


class Power(TypedDict):
    id: str
    name: str
    target_number: int
    range_mm: int
    constant: bool
    physical: bool
    effect: Literal["destroy", "none"]
    description: str | None


class PowerCast(TypedDict):
    side: str
    cards: Sequence[
        Literal[
            "daemonic_attack",
            "destroy_power",
            "energy_drain",
            "force",
            "nullify",
            "psychic_duel",
            "reflection",
            "ultimate_force",
        ]
    ]
    psyker: str
    power: str
    target: str
    force: int | Literal["ultimate"]
    psyker_name: str
    power_name: str
    target_name: str


class PowerDefined(TypedDict):
    power: Power


class PowerEdited(TypedDict):
    power: Power
    was: Power


class PowerPointsAdjusted(TypedDict):
    character: str
    name: str
    change: int
    power_points: int
    rested: int


class PowerPointsSpent(TypedDict):
    character: str
    name: str
    spell_name: str
    cost: int
    extra_points: int
    paid: int
    power_points: int


class PowerRemoved(TypedDict):
    power: str
    power_name: str


class PowerSettled(TypedDict):
    psyker: str
    power: str
    target: str
    outcome: Literal["failure", "nullified", "reflected", "saved", "success"]
    struck: str | None
    psyker_name: str
    power_name: str
    target_name: str


class PowerThwarted(TypedDict):
    side: str
    cards: Sequence[
        Literal[
            "daemonic_attack",
            "destroy_power",
            "energy_drain",
            "force",
            "nullify",
            "psychic_duel",
            "reflection",
            "ultimate_force",
        ]
    ]
    force: int | Literal["ultimate"]
    needed: int
    power_name: str


class ProficiencyHidden(TypedDict):
    character: str
    name: str
    spell: str


class ProficiencyShown(TypedDict):
    character: str
    name: str
    spell: str
    spell_name: str
    proficiency: int


class Proposal(TypedDict):
    member: str
    command: str
    args: Mapping[str, Any]


class ProposalClosed(TypedDict):
    by: str
    how: Literal["agreed", "dropped", "lapsed"]


class Propose(TypedDict):
    """Asks for a command that takes a GM, such as an undo of a roll. At a table for two, the other player agrees by giving that command with the same `args`. It lapses if the game moves on."""

    command: str
    args: NotRequired[Mapping[str, Any]]


class Proposed(TypedDict):
    by: str
    command: str
    args: Mapping[str, Any]


class PsychicDuel(TypedDict):
    """Plays Psychic Duel in place of a cast, against an enemy psyker at any distance, with an open bid of `force`. The other side's Bid settles it. A preview gives the odds if that is 0."""

    psyker: str
    opponent: str
    force: NotRequired[int | Literal["ultimate"]]


class PsykerDazed(TypedDict):
    psyker: str
    psyker_name: str


class Redo(TypedDict):
    """Takes back the last undo, with the same dice, unless a game command has come since. Unless it says `anyway`, it is refused if it would bring opened hands back into play."""

    anyway: NotRequired[bool]


class Redone(TypedDict):
    to: int
    out: Sequence[Sequence[int]]
    back: Sequence[Sequence[int]]
    by: str


class Reflect(TypedDict):
    """Plays Reflection with a psyker within 15 cm of the cast. The target is spared, and the power goes 2d6 × 5 cm back towards its caster."""

    psyker: str


class ReflectionPlayed(TypedDict):
    side: str
    cards: Sequence[
        Literal[
            "daemonic_attack",
            "destroy_power",
            "energy_drain",
            "force",
            "nullify",
            "psychic_duel",
            "reflection",
            "ultimate_force",
        ]
    ]
    psyker: str
    distance_mm: int
    psyker_name: str
    power_name: str


class Rematch(TypedDict):
    """Sets the last battle up again, with its sides, its settings and its units as they began. Both sides are then deploying, so either may change its army before the first deal."""


class RemoveArmy(TypedDict):
    """Takes an army out of the library; a player may only one of their own. Units that were deployed from it stay."""

    army: str


class RemoveBookmark(TypedDict):
    """Removes a bookmark."""

    name: str


class RemoveCounter(TypedDict):
    """Takes a counter off each target that has it."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    counter: str


class RemoveItem(TypedDict):
    """Takes an item out of the library. Those that are carried stay on their sheets, and have no effect when they are used."""

    item: str


class RemoveModifier(TypedDict):
    """Takes the standing modifier of this source off each target that has it."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    source: str


class RemovePower(TypedDict):
    """Takes a power out of the library, out of play, and from every unit, even in a saved army."""

    power: str


class RemoveSpell(TypedDict):
    """Takes a spell out of the library, and off the sheet of everyone who knows it."""

    spell: str


class RemoveTemplate(TypedDict):
    """Takes a template out of the library. The characters that were made from it stay."""

    template: str


class RemoveUnit(TypedDict):
    """Takes a unit out of the battle, for a loss that the players have worked out themselves. Only the GM may while a cast or a bid is open, which ends it if the unit was part of it."""

    unit: str


class RenameMember(TypedDict):
    """Changes the name on a seat, which is the giver's own by default. Only the GM renames another, or either player at a table for two. No undo takes it back."""

    name: str
    member: NotRequired[str | None]


class RenameSession(TypedDict):
    """Gives the session another name. Its id and links stay, and no undo takes it back."""

    name: str


class Rest(TypedDict):
    regained: int
    power_points: int
    rested: int


class Result(TypedDict):
    standing: Mapping[str, int]
    losses: Mapping[str, int] | None
    turns: int | None


class RetireCharacter(TypedDict):
    """Takes a character out of the game and out of any fight. Whatever awaits it lapses. CreateCharacter may use its id again, but no copy gets its number."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]


class Reused(TypedDict):
    face: int
    roll: int
    was: int


class RevealCharacter(TypedDict):
    """Lifts one layer: a hidden character comes into sight veiled, and one in sight loses its veil. A player's own comes back with the veil that it had, if any. `sheet` says outright whether the sheet is shown."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    sheet: NotRequired[bool | None]


class RevealRoll(TypedDict):
    """Opens a secret roll to everyone, with the other secret rolls that share its seed. It is refused if they would show another secret, such as a hidden ability, or a hidden character that this roll is not about."""

    roll: int


class RollCalledFor(TypedDict):
    call: Call


class RollCheck(TypedDict):
    """Rolls a check or a save. `skill` and `statistic` need the argument of that name, `fear` a `horror_factor`, `poison` a `strength`, `coma` a `medical_level`, and `intimidate`, `trust`, `charm` and `impress` an `opponent`. A `custom` check rolls an `expression`, and holds it to the number `target` by a `comparison`. A `magic` save must reach its `target`. Give a `character`, or `targets` who each roll, or both. Any of a group who cannot make the check is skipped. A secret check is seen by the GM and whoever gave it."""

    character: NotRequired[str]
    check: Literal[
        "charm",
        "coma",
        "custom",
        "fear",
        "impress",
        "intimidate",
        "magic",
        "poison",
        "psi",
        "skill",
        "statistic",
        "trust",
    ]
    skill: NotRequired[str | None]
    statistic: NotRequired[
        Literal["iq", "luck", "ma", "me", "pb", "pe", "per", "pp", "ps", "spd"] | None
    ]
    horror_factor: NotRequired[int | None]
    strength: NotRequired[int | None]
    medical_level: NotRequired[
        int
        | Literal[
            "clinic", "doctor", "hospital", "major hospital", "major_hospital", "nurse", "unskilled"
        ]
        | None
    ]
    opponent: NotRequired[str | None]
    opponent_modifiers: NotRequired[Sequence[Modifier]]
    modifiers: NotRequired[Sequence[Modifier]]
    secret: NotRequired[bool]
    targets: NotRequired[Sequence[str]]
    expression: NotRequired[str | None]
    comparison: NotRequired[Literal["at_least", "at_most", "over", "under"] | None]
    target: NotRequired[int | None]
    label: NotRequired[str | None]


class RollDeclared(TypedDict):
    by: str
    declaration: Declaration
    witnesses: Sequence[Pledged]
    voids: int


class RollDice(TypedDict):
    """Rolls any dice expression, or with `6#` in front rolls it six times. With a `character`, its counters, skills and attributes may be terms, as in `1d6*Level`. A secret roll is seen by the roller and the GM. Only they learn of a `secret_target`, and whether the total reaches it."""

    expression: str
    purpose: NotRequired[str | None]
    secret: NotRequired[bool]
    character: NotRequired[str | None]
    secret_target: NotRequired[int | None]


class RollNotice(TypedDict):
    roll: int
    seq: int
    source: Literal["entered", "server"]
    secret: bool
    seeded: bool
    replaces: int | None


class RollVoided(TypedDict):
    by: str
    member: str
    reason: Literal["failed", "reseeded", "unanswered"]
    answers: Sequence[str | None]
    silent: Sequence[Pledged]


class RollsRevealed(TypedDict):
    rolls: Sequence[int]
    opened: Sequence[Opening]
    told: Sequence[str]


class RosterChange(TypedDict):
    type: Literal[
        "AdjustPowerPoints",
        "EditCharacter",
        "GiveItem",
        "HandOverCharacter",
        "HideCharacter",
        "RevealCharacter",
        "SaveAttack",
        "SetCondition",
        "SetCounter",
        "SetDefaultDefence",
        "SetModifier",
        "SetNotes",
        "TakeItem",
        "VeilCharacter",
    ]
    args: Mapping[str, Any]


class RuleOnDispute(TypedDict):
    """Upholds or overturns what was disputed. To overturn changes the game only with a `remedy`, which takes the command out or throws the disputed roll again. The later commands are then decided anew, as in a correction. At a table for two, the players agree on a ruling, and on an undo in place of a remedy."""

    ruling: Literal["overturned", "upheld"]
    roll: NotRequired[int | None]
    seq: NotRequired[int | None]
    note: NotRequired[str | None]
    remedy: NotRequired[Literal["reroll", "undo"] | None]
    accept_dropped: NotRequired[bool]


class Ruleset(TypedDict):
    release: str
    packs: Mapping[str, str]
    limits: Mapping[str, int]


class RulesetStated(TypedDict):
    ruleset: Ruleset
    unusual: Sequence[str]


class Save(TypedDict):
    check: Literal["fear", "magic", "poison", "psi"]
    target: NotRequired[int | None]
    modifier: NotRequired[int]
    halves: NotRequired[bool]


class SaveArmy(TypedDict):
    """Keeps a side's units in the library, each as it took the field, so losses are made good. Between battles it saves from the last one. It replaces any army of that id, which for a player must be one of their own."""

    army: str
    name: str
    side: str


class SecretGlimpsed(TypedDict):
    by: str


class SecretSeedUse(TypedDict):
    number: int
    committed_at: int
    next: str


class SecretsOpened(TypedDict):
    after: int
    before: int
    character: str | None
    rolls: int
    lines: int
    withheld: int
    whole: bool


class SeedKept(TypedDict):
    number: int
    seed: str
    binding: NotRequired[Literal["id"]]


class SeedsCommitted(TypedDict):
    reason: Literal["fork", "import", "reseed", "start"]
    open: Commitment
    secret: Commitment
    key: str


class SentConditionModifier(TypedDict):
    value: int
    applies_to: Sequence[
        Literal[
            "cast",
            "charm",
            "coma",
            "damage",
            "dodge",
            "fear",
            "incoming_strike",
            "initiative",
            "intimidate",
            "magic",
            "melee_damage",
            "melee_strike",
            "parry",
            "poison",
            "psi",
            "ranged_damage",
            "ranged_strike",
            "skill",
            "statistic",
            "strike",
        ]
    ]


class SentCounter(TypedDict):
    value: int
    max: int | None


class SentItem(TypedDict):
    count: int
    note: str | None


class SentModifier(TypedDict):
    source: str
    value: int


class SentSave(TypedDict):
    check: Literal["fear", "magic", "poison", "psi"]
    target: int | None
    modifier: int
    halves: bool


class SentStandingModifier(TypedDict):
    source: str
    value: int
    applies_to: Sequence[
        Literal[
            "cast",
            "charm",
            "coma",
            "damage",
            "dodge",
            "fear",
            "incoming_strike",
            "initiative",
            "intimidate",
            "magic",
            "melee_damage",
            "melee_strike",
            "parry",
            "poison",
            "psi",
            "ranged_damage",
            "ranged_strike",
            "skill",
            "statistic",
            "strike",
        ]
    ]


class SessionForked(TypedDict):
    name: str
    origin: Origin


class SessionRenamed(TypedDict):
    name: str
    was: str


class SessionStarted(TypedDict):
    name: str
    options: Options
    for_two: NotRequired[bool]


class SetAside(TypedDict):
    roll: int
    member: str
    kind: str
    character: str | None
    expression: str
    secret: bool
    until_roll: int


class SetCondition(TypedDict):
    """Gives a condition for some `minutes` or `seconds`, or until it is cleared. While it lasts, it does its `damage_each_round` or its `heal_each_round`, and anything else that it carries counts. Dice are rolled once, now. One who is `helpless` can do nothing at all. A condition that is already there keeps whichever of those are left out, but for its time."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    condition: str
    minutes: NotRequired[int | str | None]
    seconds: NotRequired[int | str | None]
    modifiers: NotRequired[Sequence[ConditionModifier] | None]
    helpless: NotRequired[bool | None]
    sdc: NotRequired[int | str | None]
    damage_each_round: NotRequired[int | str | None]
    direct: NotRequired[bool]
    heal_each_round: NotRequired[int | str | None]


class SetCounter(TypedDict):
    """Keeps any named number, such as experience or money. Sets it `to` a number, or changes it `by` one or by dice, which are rolled once for all the targets. A new one starts from 0. With a `max` it is a pool, which stays between 0 and that."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    counter: str
    to: NotRequired[int | None]
    by: NotRequired[int | str | None]
    max: NotRequired[int | None]
    reason: NotRequired[str | None]


class SetDefaultDefence(TypedDict):
    """From now on the character answers each hit by itself with this `move`. Without one, its player answers again."""

    character: str
    move: NotRequired[Literal["dodge", "none", "parry"] | None]


class SetModifier(TypedDict):
    """Puts a standing modifier on a sheet, such as a combat skill, a level or armour. It enters every roll of the kinds in `applies_to`, and replaces any other of the same source."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    source: str
    value: int
    applies_to: Sequence[
        Literal[
            "cast",
            "charm",
            "coma",
            "damage",
            "dodge",
            "fear",
            "incoming_strike",
            "initiative",
            "intimidate",
            "magic",
            "melee_damage",
            "melee_strike",
            "parry",
            "poison",
            "psi",
            "ranged_damage",
            "ranged_strike",
            "skill",
            "statistic",
            "strike",
        ]
    ]


class SetNotes(TypedDict):
    """Rewrites the notes on a sheet, or without `notes` erases them. The `secret` ones are a second set, for the GM alone."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    notes: NotRequired[str | None]
    secret: NotRequired[bool]


class SetOptions(TypedDict):
    """Changes any of the session's options. No undo or correction changes those that guard the table, such as `entered_dice`."""

    players_keep_sheets: NotRequired[bool | None]
    rest_heals_hp: NotRequired[int | None]
    rest_heals_sdc: NotRequired[int | None]
    knockout_dice: NotRequired[Literal["2d30", "3d20"] | None]
    roll_under: NotRequired[Literal["inclusive", "strict"] | None]
    natural_twenty_defence: NotRequired[bool | None]
    coma_rolls: NotRequired[Literal[1, 3] | None]
    gm_declares: NotRequired[bool | None]
    entered_dice: NotRequired[Literal["anyone", "gm", "never"] | None]
    witnesses: NotRequired[Literal["off", "required", "when_present"] | None]


class SetStatus(TypedDict):
    """Wakes, revives, knocks out for some `minutes`, or kills. One who is brought back has at least 1 hit point, or whatever else stands for its health."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    status: Literal["dead", "ok", "unconscious"]
    minutes: NotRequired[int | None]


class SetUpBattle(TypedDict):
    """Starts a battle between two sides, which may have any names. `warp_dice` is 1d6 to 4d6. `deck` replaces the standard one, so a card left out is not in play. `store_cap` limits the cards in one force weapon. A player cannot deal until the other side has finished deploying, and nobody fights until both have, unless `wait_for_deployment` is false."""

    sides: Sequence[str]
    warp_dice: NotRequired[str | int]
    deck: NotRequired[
        Mapping[
            Literal[
                "daemonic_attack",
                "destroy_power",
                "energy_drain",
                "force",
                "nullify",
                "psychic_duel",
                "reflection",
                "ultimate_force",
            ],
            int,
        ]
        | None
    ]
    daemonic_table: NotRequired[Sequence[Literal["caster_removed", "nothing", "power_fails"]]]
    store_cap: NotRequired[int | None]
    wait_for_deployment: NotRequired[bool]


class Settings(TypedDict):
    warp_dice: str
    deck: Mapping[
        Literal[
            "daemonic_attack",
            "destroy_power",
            "energy_drain",
            "force",
            "nullify",
            "psychic_duel",
            "reflection",
            "ultimate_force",
        ],
        int,
    ]
    daemonic_table: Sequence[Literal["caster_removed", "nothing", "power_fails"]]
    store_cap: int | None
    wait_for_deployment: bool


class SettleBlindSave(TypedDict):
    """Does to a character's sheet what their blind fear or coma save would have done, which the table then sees. With `apply` false it lets that go, unseen."""

    character: str
    apply: NotRequired[bool]


class ShareLog(TypedDict):
    """Lets every player export the log up to here with nothing sealed: whispers, secret rolls and all that is hidden. No undo takes it back, and it is refused while hands are secret."""


class SheetRulesView(TypedDict):
    attributes: Sequence[AttributeView]
    hit_points: str


class ShownBefore(TypedDict):
    seq: int
    text: str
    roll: int | None
    sides: Sequence[int]
    faces: Sequence[int]
    retold_as: int | None


class SideAssigned(TypedDict):
    member: str
    name: str
    side: str | None


class SidePassed(TypedDict):
    side: str


class SideView(TypedDict):
    hand_size: int
    kept: Sequence[str]
    hand: NotRequired[Sequence[str]]


class Spawn(TypedDict):
    """Creates characters from a template, each with its own rolls. `copies` are numbered on from the last that the table has seen. Whatever else is given takes the place of what the template says. With a `name` the id follows that name, unless `character` gives one."""

    template: str
    copies: NotRequired[int | None]
    name: NotRequired[str | None]
    owner: NotRequired[str | None]
    hidden: NotRequired[bool | None]
    veiled: NotRequired[bool | None]
    character: NotRequired[str | None]


class SpellCast(TypedDict):
    caster: str
    name: str
    spell: str
    spell_name: str
    target: str | None
    target_name: str | None
    outcome: Literal["failure", "no_effect", "resisted", "success"]
    willing: bool


class SpellHidden(TypedDict):
    spell: str
    spell_name: str


class SpellRemoved(TypedDict):
    spell: str
    spell_name: str


class StandingModifier(TypedDict):
    source: str
    value: int
    applies_to: Sequence[
        Literal[
            "cast",
            "charm",
            "coma",
            "damage",
            "dodge",
            "fear",
            "incoming_strike",
            "initiative",
            "intimidate",
            "magic",
            "melee_damage",
            "melee_strike",
            "parry",
            "poison",
            "psi",
            "ranged_damage",
            "ranged_strike",
            "skill",
            "statistic",
            "strike",
        ]
    ]


class StepReached(TypedDict):
    step: Literal["act", "bid", "counter", "dispel", "end", "idle", "thwart"]
    waiting_for: Sequence[str]
    passes: int


class StillShown(TypedDict):
    lines: Sequence[ShownBefore]


class StoreForce(TypedDict):
    """In the end step, stores force cards in a psyker's force weapon for +1 each in close combat, or "ultimate" alone for an extra d6."""

    psyker: str
    force: NotRequired[int | Literal["ultimate"]]


class TakeItem(TypedDict):
    """Takes `count` of an item from each target. With none left, it is off the sheet."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    item: str
    count: NotRequired[int]


class Target(TypedDict):
    comparison: Literal["at_least", "at_most", "over", "under"]
    base: int
    modifiers: Sequence[SentModifier]
    against: str | None


class TemplateDefined(TypedDict):
    template: str
    args: Mapping[str, Any]
    replaced: bool


class TemplateRemoved(TypedDict):
    template: str
    name: str


class Thwart(TypedDict):
    """Commits force against the open cast, and its activation is rolled. A preview gives the odds of that roll."""

    side: str
    force: NotRequired[int | Literal["ultimate"]]


class TokenIssued(TypedDict):
    member: str
    name: str
    keep: bool


class TokensEnded(TypedDict):
    member: str
    name: str
    kept: int


class Toll(TypedDict):
    damage: int
    healing: int
    hp: int
    sdc: int
    extra_sdc: Mapping[str, int]
    status: Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"]
    coma_since: int | None


class Turn(TypedDict):
    character: str | None
    action: int


class Undo(TypedDict):
    """Puts the game back to position `to`, or to before the last game command or correction. A player may undo only their own last command, if it rolled and showed nothing. Unless it says `anyway`, it is refused if it would lose a correction of a command that it leaves, or bring opened hands back into play. The players of a table for two may agree on any undo but that."""

    to: NotRequired[int | None]
    anyway: NotRequired[bool]


class UndoKeepingCorrections(TypedDict):
    """Undoes every game command that was given after position `to`, but keeps the corrections that have since been made to earlier ones. Undo takes it back, as it does a correction. Unless it says `anyway`, it is refused if it would bring opened hands back into play."""

    to: int
    anyway: NotRequired[bool]


class Undone(TypedDict):
    to: int
    out: Sequence[Sequence[int]]
    back: Sequence[Sequence[int]]
    by: str


class Unit(TypedDict):
    id: str
    side: str
    name: str
    x_mm: int
    y_mm: int
    powers: Sequence[str]
    shielded: bool
    force_weapon: bool
    combat: int
    alive: bool
    psyked_out: bool
    stored: Sequence[str]


class UnitEdited(TypedDict):
    unit: Unit
    was: Unit
    by: str | None


class UnitRemoved(TypedDict):
    unit: str
    unit_name: str
    ended: Sequence[str]
    returned: Sequence[str]


class UnitView(TypedDict):
    name: str
    side: str
    x: float
    y: float
    powers: Sequence[str]
    shielded: bool
    force_weapon: bool
    combat: int
    alive: bool
    psyked_out: bool
    stored: Sequence[str]


class UnitsDeployed(TypedDict):
    units: Sequence[Unit]
    player: str | None


class UnitsMoved(TypedDict):
    moves: Sequence[Placed]


class UnseenTurn(TypedDict):
    character: str
    round: int
    action: int


class UseItem(TypedDict):
    """Spends one of an item that the character carries, and applies its effect to the `target`, or with none to the character. `item` is its name or its id. One that the library does not define is only spent."""

    character: str
    item: str
    target: NotRequired[str | None]


class VeilCharacter(TypedDict):
    """Keeps a sheet to the GM and its owner. The rest know the name, status and conditions."""

    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]


class Waiting(TypedDict):
    sent: str
    sent_salt: str
    draw_salt: str
    app: NotRequired[str]


class WarpCardsDealt(TypedDict):
    turn: int
    initiative: str
    dealt: Mapping[str, int]


class Withdrawn(TypedDict):
    features: Sequence[str]
    packs: Sequence[str]
    commands: Sequence[str]
    arguments: Mapping[str, Sequence[str]]
    options: Sequence[str]


class Witness(TypedDict):
    arrival: int
    member: str
    key: str


class WitnessArrived(TypedDict):
    witness: Pledged
    head_seq: int
    head_hash: str
    signature: str


class WitnessLeft(TypedDict):
    witness: Pledged
    reason: Literal["chose", "lost", "off", "reseeded", "revoked", "stopping"]
    signature: str | None


class Actions(TypedDict):
    commands: Sequence[str]
    characters: Mapping[str, Sequence[str]]
    moves: Sequence[Move]
    questions: NotRequired[Sequence[OpenQuestion]]


class ArmourCounted(TypedDict):
    character: str
    name: str
    rolled: int
    modifiers: Sequence[SentModifier]
    needed: int
    pending: bool


class Army(TypedDict):
    id: str
    name: str
    units: Sequence[ArmyUnit]
    owner: str | None
    shared: bool


class ArmyDeployed(TypedDict):
    units: Sequence[Unit]
    player: str | None
    army_name: str | None
    saved_as: Sequence[str]


class ArmySaved(TypedDict):
    army: Army
    replaced: bool


class AskForCheck(TypedDict):
    """Takes what RollCheck does, and asks each character's player to roll it with AnswerCall. Those that no player plays roll at once. If it is `blind`, only the GM learns the number needed and the result, and what a fear or coma save does to the sheet waits for SettleBlindSave."""

    character: NotRequired[str]
    check: Literal[
        "charm",
        "coma",
        "custom",
        "fear",
        "impress",
        "intimidate",
        "magic",
        "poison",
        "psi",
        "skill",
        "statistic",
        "trust",
    ]
    skill: NotRequired[str | None]
    statistic: NotRequired[
        Literal["iq", "luck", "ma", "me", "pb", "pe", "per", "pp", "ps", "spd"] | None
    ]
    horror_factor: NotRequired[int | None]
    strength: NotRequired[int | None]
    medical_level: NotRequired[
        int
        | Literal[
            "clinic", "doctor", "hospital", "major hospital", "major_hospital", "nurse", "unskilled"
        ]
        | None
    ]
    opponent: NotRequired[str | None]
    opponent_modifiers: NotRequired[Sequence[Modifier]]
    modifiers: NotRequired[Sequence[Modifier]]
    secret: NotRequired[bool]
    targets: NotRequired[Sequence[str]]
    expression: NotRequired[str | None]
    comparison: NotRequired[Literal["at_least", "at_most", "over", "under"] | None]
    target: NotRequired[int | None]
    label: NotRequired[str | None]
    blind: NotRequired[bool]


class Attack(TypedDict):
    """Strikes with d20 + P.P. bonus + modifiers: 5 hits, or 11 with a `location`. A hit awaits the target's Defend, unless that one is surprised, afraid or unable to act. `using` names a saved attack, which the other arguments add to or replace. Several targets share the roll. With `end_turn`, the attacker's turn then passes on."""

    attacker: str
    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    damage: NotRequired[int | str | None]
    using: NotRequired[str | None]
    ranged: NotRequired[bool | None]
    location: NotRequired[str | None]
    location_modifier: NotRequired[int]
    surprise: NotRequired[bool]
    direct: NotRequired[bool]
    modifiers: NotRequired[Sequence[Modifier]]
    end_turn: NotRequired[bool]


class BattleSetUp(TypedDict):
    sides: Sequence[str]
    settings: Settings


class BattleView(TypedDict):
    settings: Settings
    turn: int
    initiative: str | None
    step: Literal["act", "bid", "counter", "dispel", "end", "idle", "thwart"]
    waiting_for: Sequence[str]
    passes: int
    deck_size: int
    side_order: Sequence[str]
    sides: Mapping[str, SideView]
    units: Mapping[str, UnitView]
    constants: Sequence[ConstantView]
    cast: Cast | None
    contest: Contest | None
    acted: Sequence[str]
    dazed: Sequence[str]
    attacked: Sequence[str]
    withstood: Sequence[ConstantView]
    deploying: Sequence[str]


class BlindCallKept(TypedDict):
    call: Call


class CastSpell(TypedDict):
    """Casts a spell or uses a psy-power: d100 under the proficiency, helped by Power and by `extra_points`, hindered by a victim's Stress. The points are paid either way, and spending the last one knocks the caster out. The spell's `aim` says what it may be cast on, and one for `self` needs no target. Several targets share one payment and one roll. One who is `willing` is no victim. A player may say that of their own characters, and of another player's if the spell neither harms nor allows a save."""

    caster: str
    spell: str
    target: NotRequired[str | None]
    targets: NotRequired[Sequence[str]]
    willing: NotRequired[bool]
    extra_points: NotRequired[int]
    modifiers: NotRequired[Sequence[Modifier]]


class CommandWaiting(TypedDict):
    waiting: Waiting


class ConditionModifiersSet(TypedDict):
    character: str
    name: str
    condition: str
    modifiers: Sequence[SentConditionModifier]
    declared: bool


class ConditionTimed(TypedDict):
    character: str
    name: str
    condition: str
    turn: Turn
    turn_name: str | None


class DamageWorkedOut(TypedDict):
    attacker: str
    name: str
    base: int
    modifiers: Sequence[SentModifier]
    critical: bool
    amount: int


class DealOpened(TypedDict):
    deal: int
    opened: Sequence[Opening]
    told: Sequence[str]


class Defend(TypedDict):
    """Answers a hit, by default the oldest on this character. A dodge or a parry is d20 + P.P. bonus + modifiers, and must reach the attacker's total. `none` takes the hit, and is open even to one who can no longer act."""

    character: str
    move: Literal["dodge", "none", "parry"]
    attack: NotRequired[str | None]
    modifiers: NotRequired[Sequence[Modifier]]


class DefineArmy(TypedDict):
    """Puts an army in the library from a list of its units, as a library file does. It replaces any army of that id. At a table for two, a new one is both players'."""

    army: str
    name: str
    units: Sequence[ListedUnit]


class DiceUsed(TypedDict):
    rolls: Sequence[RollNotice]
    deals: Sequence[DealNotice]
    open: OpenSeedUse | None
    secret: SecretSeedUse | None
    witnesses: Sequence[str]


class EditCharacter(TypedDict):
    """Changes the parts of a sheet that are given. Attributes and other lists are merged into the old ones, and null removes an entry, such as a skill, or the notes. A lower maximum cuts its pool down; a higher one does not fill it. `by` then changes numbers by amounts or by dice, as a new level does. Status follows the new numbers, but the dead stay dead."""

    character: str
    name: NotRequired[str | None]
    attributes: NotRequired[Mapping[str, int]]
    hp: NotRequired[int | None]
    max_hp: NotRequired[int | None]
    sdc: NotRequired[int | None]
    max_sdc: NotRequired[int | None]
    max_power_points: NotRequired[int | None]
    skills: NotRequired[Mapping[str, int | None]]
    spells: NotRequired[Mapping[str, int | None]]
    psychic: NotRequired[Literal["major", "master", "minor", "none"] | None]
    actions: NotRequired[int | None]
    by: NotRequired[Gains | None]
    reason: NotRequired[str | None]
    notes: NotRequired[str | None]
    gm_notes: NotRequired[str | None]
    default_defence: NotRequired[Literal["dodge", "none", "parry"] | None]


class Effect(TypedDict):
    damage: NotRequired[int | str | None]
    heal: NotRequired[int | str | None]
    condition: NotRequired[str | None]
    minutes: NotRequired[int | str | None]
    psi_save: NotRequired[bool]
    save_modifier: NotRequired[int]
    direct: NotRequired[bool]
    seconds: NotRequired[int | str | None]
    modifiers: NotRequired[Sequence[ConditionModifier]]
    sdc: NotRequired[int | str | None]
    helpless: NotRequired[bool]
    damage_each_round: NotRequired[int | str | None]
    heal_each_round: NotRequired[int | str | None]
    cures: NotRequired[Sequence[str]]
    save: NotRequired[Save | None]
    drains: NotRequired[bool]
    power_points: NotRequired[int | str | None]


class Encounter(TypedDict):
    order: Sequence[Combatant]
    round: int
    turn: str
    unseen: Sequence[UnseenTurn]
    waiting: bool


class Entrant(TypedDict):
    character: str
    modifiers: NotRequired[Sequence[Modifier]]
    group: NotRequired[str | None]


class ImportRoster(TypedDict):
    """Creates every character or none. Each item is the `args` of a CreateCharacter or a DefineSpell; a spell whose id is already defined is left as it is. The `changes` follow, and may be to any sheet. Last come those of `added` packs."""

    characters: Sequence[Mapping[str, Any]]
    spells: NotRequired[Sequence[Mapping[str, Any]]]
    changes: NotRequired[Sequence[RosterChange]]
    added: NotRequired[Sequence[AddedChange]]


class JoinEncounter(TypedDict):
    """Latecomers roll initiative and take their places. They go after anyone already in the fight who has the same total. The turn stays where it is."""

    combatants: Sequence[Entrant]


class Judged(TypedDict):
    target: Target
    verdict: Literal["critical_failure", "critical_success", "failure", "success"]
    ruled: Literal["critical_failure", "critical_success", "failure", "success"] | None


class LineUp(TypedDict):
    sides: Sequence[str]
    settings: Settings
    units: Sequence[Unit]
    reinforcements: Sequence[str]


class OrderSet(TypedDict):
    encounter: Encounter | None
    names: Sequence[str]
    news: Literal["changed", "ended", "rolled"]


class Passing(TypedDict):
    character: str
    name: str
    status: Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"] | None
    conditions_ended: Sequence[str]
    knockout_over: bool
    rest: Rest | None
    mending: Mending | None
    toll: Toll | None
    by_toll: bool


class RollInitiative(TypedDict):
    """Starts an encounter, or gives the running one a new order. Each rolls initiative as the table's game has it, plus any `modifiers`."""

    combatants: Sequence[Entrant]


class RollsSetAside(TypedDict):
    rolls: Sequence[SetAside]


class SaveAttack(TypedDict):
    """Keeps an attack on the sheet under a name, for Attack's `using`. The modifiers are to hit. It replaces any other of that name. `spends` names an item or a counter: each attack takes one, and is refused when there is none. Its `effect` is applied to whomever a hit lands on."""

    character: str
    name: str
    damage: int | str
    ranged: NotRequired[bool]
    modifiers: NotRequired[Sequence[Modifier]]
    spends: NotRequired[str | None]
    effect: NotRequired[Effect | None]


class SavedAttack(TypedDict):
    damage: int | str
    ranged: NotRequired[bool]
    modifiers: NotRequired[Sequence[Modifier]]
    spends: NotRequired[str | None]
    effect: NotRequired[Effect | None]
    declared_effect: NotRequired[bool]


class SentEffect(TypedDict):
    damage: int | str | None
    heal: int | str | None
    condition: str | None
    minutes: int | str | None
    psi_save: bool
    save_modifier: int
    direct: bool
    seconds: int | str | None
    modifiers: Sequence[SentConditionModifier]
    sdc: int | str | None
    helpless: bool
    damage_each_round: int | str | None
    heal_each_round: int | str | None
    cures: Sequence[str]
    save: SentSave | None
    drains: bool
    power_points: int | str | None


class SentSavedAttack(TypedDict):
    damage: int | str
    ranged: bool
    modifiers: Sequence[SentModifier]
    spends: str | None
    effect: SentEffect | None
    declared_effect: bool


class SheetChanges(TypedDict):
    name: NotRequired[str]
    psychic: NotRequired[Literal["major", "master", "minor", "none"]]
    attributes: NotRequired[
        Mapping[
            Literal[
                "iq", "luck", "ma", "me", "pb", "pe", "per", "power", "pp", "ps", "spd", "stress"
            ],
            int,
        ]
    ]
    hp: NotRequired[int]
    max_hp: NotRequired[int]
    sdc: NotRequired[int]
    max_sdc: NotRequired[int]
    power_points: NotRequired[int]
    max_power_points: NotRequired[int]
    rested: NotRequired[int]
    status: NotRequired[Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"]]
    wakes_at: NotRequired[int | None]
    coma_since: NotRequired[int | None]
    actions: NotRequired[int]
    default_defence: NotRequired[Literal["dodge", "none", "parry"] | None]
    skills: NotRequired[Mapping[str, int | None]]
    spells: NotRequired[Mapping[str, int | None]]
    attacks: NotRequired[Mapping[str, SentSavedAttack | None]]
    modifiers: NotRequired[Mapping[str, SentStandingModifier | None]]
    scores: NotRequired[Mapping[str, int | None]]


class Spell(TypedDict):
    id: str
    name: str
    cost: int
    kind: Literal["psy_power", "spell"]
    effect: SentEffect | None
    description: str | None
    hidden: bool
    shown_to: Sequence[str]
    aim: Literal["ally", "many", "one", "self"]
    max_targets: int | None


class SpellDefined(TypedDict):
    spell: Spell
    edited: bool


class SpellRevealed(TypedDict):
    spell: Spell


class SpellShared(TypedDict):
    spell: Spell
    member: str
    member_name: str
    shown: bool


class TargetsJudged(TypedDict):
    character: str | None
    who: str
    purpose: str
    total: int
    naturals: Sequence[Natural]
    natural: int | None
    checks: Sequence[Judged]


class TimePassed(TypedDict):
    changes: Sequence[Passing]
    seconds: int
    clock: int


class TimePassedUnseen(TypedDict):
    changes: Sequence[Passing]


class TurnBegan(TypedDict):
    round: int
    character: str
    name: str
    action: int
    unseen: Sequence[UnseenTurn]
    unseen_name: str | None


class BattleEnded(TypedDict):
    standing: Mapping[str, int]
    lost: Mapping[str, Sequence[str]] | None
    turns: int | None
    line_up: LineUp | None


class BlowEffect(TypedDict):
    attack: str
    effect: SentEffect
    declared: bool


class CallForInitiative(TypedDict):
    """Like RollInitiative, but each player is asked to roll their own with AnswerCall, and takes their place then. The GM's characters, and those in a `group`, roll at once. The first turn begins when no call is left for anyone in sight."""

    combatants: Sequence[Entrant]


class Character(TypedDict):
    id: str
    name: str
    owner: str | None
    hidden: bool
    veiled: bool
    object: bool
    psychic: Literal["major", "master", "minor", "none"]
    attributes: Attributes
    hp: int
    max_hp: int
    sdc: int
    max_sdc: int
    power_points: int
    max_power_points: int
    rested: int
    status: Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"]
    wakes_at: int | None
    coma_since: int | None
    conditions: Mapping[str, int | None]
    off_guard: bool
    skills: Mapping[str, int]
    spells: Mapping[str, int]
    attacks: Mapping[str, SentSavedAttack]
    modifiers: Sequence[SentStandingModifier]
    counters: Mapping[str, SentCounter]
    items: Mapping[str, SentItem]
    notes: str | None
    actions: int
    default_defence: Literal["dodge", "none", "parry"] | None
    condition_modifiers: Mapping[str, Sequence[SentConditionModifier]]
    condition_turns: Mapping[str, Turn]
    convalesced: int
    hidden_spells: Mapping[str, int]
    gifts: Mapping[str, str]
    declared_conditions: Sequence[str]
    condition_effects: Mapping[str, ConditionEffect]
    helpless: Sequence[str]
    borrower: str | None
    scores: Mapping[str, int]


class CharacterCreated(TypedDict):
    sheet: Character
    hp_only: NotRequired[bool]


class CharacterView(TypedDict):
    name: str
    owner: str | None
    hidden: bool
    veiled: bool
    object: bool
    status: Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"]
    conditions: Sequence[str]
    helpless: NotRequired[Sequence[str]]
    condition_ends: NotRequired[Mapping[str, int | None]]
    wakes_at: NotRequired[int | None]
    dies_at: NotRequired[int | None]
    hp: NotRequired[int]
    max_hp: NotRequired[int]
    sdc: NotRequired[int]
    max_sdc: NotRequired[int]
    power_points: NotRequired[int]
    max_power_points: NotRequired[int]
    psychic: NotRequired[Literal["major", "master", "minor", "none"]]
    attributes: NotRequired[Mapping[str, int]]
    derived: NotRequired[Derived]
    skills: NotRequired[Mapping[str, int]]
    spells: NotRequired[Mapping[str, int]]
    attacks: NotRequired[Mapping[str, SentSavedAttack]]
    modifiers: NotRequired[Sequence[SentStandingModifier]]
    counters: NotRequired[Mapping[str, SentCounter]]
    items: NotRequired[Mapping[str, SentItem]]
    notes: NotRequired[str | None]
    actions: NotRequired[int]
    default_defence: NotRequired[Literal["dodge", "none", "parry"] | None]
    condition_modifiers: NotRequired[Mapping[str, Sequence[SentConditionModifier]]]
    condition_turns: NotRequired[Mapping[str, Turn]]
    condition_effects: NotRequired[Mapping[str, ConditionEffect]]
    borrower: NotRequired[str]
    attribute_bonuses: NotRequired[Mapping[str, int]]


class CreateCharacter(TypedDict):
    """Adds a character. An attribute that is left out has the game's usual score, or with `roll_attributes` is rolled. Hit points that are left out are the game's usual ones too. A pool such as `hp`, written as "12/20", is 12 out of 20. `copies` makes that many, as `goblin-1`, `goblin-2` and so on from the last that the table has seen, each with its own rolls. Hidden copies get letters in their ids, and their numbers when they come into sight. With the option `players_keep_sheets`, a player may make their own."""

    character: str
    name: str
    owner: NotRequired[str | None]
    attributes: NotRequired[Mapping[str, int]]
    hp: NotRequired[int | str | None]
    sdc: NotRequired[int | str]
    power_points: NotRequired[int]
    skills: NotRequired[Mapping[str, int]]
    spells: NotRequired[Mapping[str, int]]
    psychic: NotRequired[Literal["major", "master", "minor", "none"]]
    hidden: NotRequired[bool]
    veiled: NotRequired[bool]
    object: NotRequired[bool]
    attacks: NotRequired[Mapping[str, SavedAttack]]
    modifiers: NotRequired[Sequence[StandingModifier]]
    roll_attributes: NotRequired[bool]
    copies: NotRequired[int | None]
    counters: NotRequired[Mapping[str, int | Counter]]
    items: NotRequired[Mapping[str, int | Item]]
    notes: NotRequired[str | None]
    gm_notes: NotRequired[str | None]
    actions: NotRequired[int]
    default_defence: NotRequired[Literal["dodge", "none", "parry"] | None]


class DefineItem(TypedDict):
    """Says what an item does when it is used, and replaces any definition of that id. A sheet carries it under its `name` or its id. Only the GM can read it until it is on a sheet, and then whoever may read that sheet can."""

    item: str
    name: str
    effect: NotRequired[Effect | None]
    description: NotRequired[str | None]


class DefineSpell(TypedDict):
    """Adds a spell or a psy-power, with its cost in power points and any effect that the server is to apply. Everyone can read it, unless it is `hidden`: then only the GM and the players of those who know it can, until it is cast in sight. Its `aim` is the caster's `self`, an `ally`, `one` target or `many`. With `max_targets`, `ally` and `many` take up to that number."""

    spell: str
    name: str
    cost: int
    kind: NotRequired[Literal["psy_power", "spell"]]
    effect: NotRequired[Effect | None]
    description: NotRequired[str | None]
    hidden: NotRequired[bool]
    aim: NotRequired[Literal["ally", "many", "one", "self"]]
    max_targets: NotRequired[int | None]


class DefineTemplate(TypedDict):
    """Keeps a sheet for Spawn, with its dice unrolled. It takes what CreateCharacter does, and replaces any template of that id. What is spawned takes its id from `character`, or else from `template`. Only the GM can read it."""

    template: str
    name: str
    owner: NotRequired[str | None]
    attributes: NotRequired[Mapping[str, int]]
    hp: NotRequired[int | str | None]
    sdc: NotRequired[int | str]
    power_points: NotRequired[int]
    skills: NotRequired[Mapping[str, int]]
    spells: NotRequired[Mapping[str, int]]
    psychic: NotRequired[Literal["major", "master", "minor", "none"]]
    hidden: NotRequired[bool]
    veiled: NotRequired[bool]
    object: NotRequired[bool]
    attacks: NotRequired[Mapping[str, SavedAttack]]
    modifiers: NotRequired[Sequence[StandingModifier]]
    roll_attributes: NotRequired[bool]
    copies: NotRequired[int | None]
    counters: NotRequired[Mapping[str, int | Counter]]
    items: NotRequired[Mapping[str, int | Item]]
    notes: NotRequired[str | None]
    gm_notes: NotRequired[str | None]
    actions: NotRequired[int]
    default_defence: NotRequired[Literal["dodge", "none", "parry"] | None]
    character: NotRequired[str | None]


class DefinedItem(TypedDict):
    id: str
    name: str
    effect: SentEffect | None
    description: str | None
    known: bool
    shown_to: Sequence[str]


class DiceRolled(TypedDict):
    roll: int
    member: str
    character: str | None
    kind: str
    who: str
    purpose: str
    source: Literal["entered", "server"]
    secret: bool
    expression: str
    sides: Sequence[int]
    faces: Sequence[int]
    working: Sequence[int | Literal["*", "+", "-", "/"] | Pool]
    modifiers: Sequence[SentModifier]
    total: int
    naturals: Sequence[Natural]
    checks: Sequence[Judged]
    reused: Sequence[Reused]
    replaces: int | None
    natural: NotRequired[int]
    sorted_as: NotRequired[str]


class EditSpell(TypedDict):
    """Changes a spell for later casts. An `effect`, a `description` or `max_targets` replaces the old one, and null removes it."""

    spell: str
    name: NotRequired[str | None]
    cost: NotRequired[int | None]
    kind: NotRequired[Literal["psy_power", "spell"] | None]
    effect: NotRequired[Effect | None]
    description: NotRequired[str | None]
    hidden: NotRequired[bool | None]
    aim: NotRequired[Literal["ally", "many", "one", "self"] | None]
    max_targets: NotRequired[int | None]


class ItemDefined(TypedDict):
    item: DefinedItem
    replaced: bool


class ItemShown(TypedDict):
    item: DefinedItem
    member: str | None


class LargeSheetEdited(TypedDict):
    character: str
    name: str
    changes: SheetChanges
    edits: Sequence[Edit]
    reason: str | None
    sheet: NotRequired[Character]
    by_rule: NotRequired[Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"]]


class SheetEdited(TypedDict):
    character: str
    name: str
    changes: SheetChanges
    edits: Sequence[Edit]
    reason: str | None
    sheet: NotRequired[Character]
    by_rule: NotRequired[Literal["coma", "dead", "dying", "ok", "taken_out", "unconscious"]]


class SheetShown(TypedDict):
    sheet: Character


class View(TypedDict):
    options: Options
    clock: int
    characters: Mapping[str, CharacterView]
    templates: Mapping[str, Mapping[str, Any]]
    gm_notes: Mapping[str, str]
    sheet_rules: SheetRulesView | None
    items: Mapping[str, DefinedItem]
    spells: Mapping[str, Spell]
    encounter: EncounterView | None
    pending_attacks: Sequence[AttackView]
    calls: Sequence[Call]
    withheld: Sequence[BlindSave]
    powers: Mapping[str, Power]
    armies: Mapping[str, Army]
    battle: BattleView | None
    battle_result: Result | None
    members: Mapping[str, Member]
    disputes: Sequence[Dispute]
    bookmarks: Mapping[str, int]
    actions: Actions
    packs: Sequence[str]
    evenings: Sequence[Evening]
    witnesses: Sequence[Witness]
    apps: Mapping[str, App]
    for_two: NotRequired[ForTwo]
    proposal: NotRequired[Proposal]
    shared_log: NotRequired[int]
    withdrawn: NotRequired[Withdrawn]


class Blow(TypedDict):
    damage: int | str
    modifiers: Sequence[SentModifier]
    direct: bool
    effect: BlowEffect | None


class PendingAttack(TypedDict):
    id: str
    attacker: str
    target: str
    total: int
    critical: bool
    ranged: bool
    location: str | None
    blow: Blow | None
    armoured: bool
    armour: int


class Attacked(TypedDict):
    attacker: str
    name: str
    target: str
    target_name: str
    location: str | None
    outcome: Literal["critical_failure", "critical_hit", "hit", "miss"]
    helpless: Literal["afraid", "surprised", "unable"] | None
    pending: PendingAttack | None
    friendly: bool


class BlowKept(TypedDict):
    name: str
    pending: PendingAttack


class OpenHitsSet(TypedDict):
    pending: Sequence[PendingAttack]


_Type = TypeVar("_Type")
_Data = TypeVar("_Data")
_Extras = ParamSpec("_Extras")
_Answer = TypeVar("_Answer", covariant=True)


class Shown(TypedDict, Generic[_Type, _Data]):
    seq: int
    hash: str
    time: str
    member: str
    command: str
    type: _Type
    data: _Data
    text: str
    bookkeeping: bool
    audience: NotRequired[list[str]]
    public: NotRequired[bool]
    proof: NotRequired[Entry]
    undone: NotRequired[bool]
    retold: NotRequired[bool]


@final
class Sealed(TypedDict):
    seq: int
    hash: str
    sealed: Literal[True]
    proof: NotRequired[Entry]


Event = (
    Shown[Literal["CommandGiven"], CommandGiven]
    | Shown[Literal["SecretGlimpsed"], SecretGlimpsed]
    | Shown[Literal["Intervened"], Intervened]
    | Shown[Literal["CardsDrawn"], CardsDrawn]
    | Shown[Literal["SeedsCommitted"], SeedsCommitted]
    | Shown[Literal["DiceUsed"], DiceUsed]
    | Shown[Literal["SeedKept"], SeedKept]
    | Shown[Literal["RollsRevealed"], RollsRevealed]
    | Shown[Literal["DealOpened"], DealOpened]
    | Shown[Literal["DiceRolled"], DiceRolled]
    | Shown[Literal["TargetsJudged"], TargetsJudged]
    | Shown[Literal["CommandsKept"], CommandsKept]
    | Shown[Literal["Corrected"], Corrected]
    | Shown[Literal["CommandRetold"], CommandRetold]
    | Shown[Literal["CommandDropped"], CommandDropped]
    | Shown[Literal["StillShown"], StillShown]
    | Shown[Literal["Undone"], Undone]
    | Shown[Literal["Redone"], Redone]
    | Shown[Literal["RollsSetAside"], RollsSetAside]
    | Shown[Literal["OptionsKept"], OptionsKept]
    | Shown[Literal["SecretsOpened"], SecretsOpened]
    | Shown[Literal["DisputeOpened"], DisputeOpened]
    | Shown[Literal["DisputeRuled"], DisputeRuled]
    | Shown[Literal["EveningBegan"], EveningBegan]
    | Shown[Literal["MemberJoined"], MemberJoined]
    | Shown[Literal["MemberRemoved"], MemberRemoved]
    | Shown[Literal["SideAssigned"], SideAssigned]
    | Shown[Literal["MemberRenamed"], MemberRenamed]
    | Shown[Literal["TokenIssued"], TokenIssued]
    | Shown[Literal["NoteAdded"], NoteAdded]
    | Shown[Literal["BookmarkSet"], BookmarkSet]
    | Shown[Literal["OptionsSet"], OptionsSet]
    | Shown[Literal["Overridden"], Overridden]
    | Shown[Literal["PacksEnabled"], PacksEnabled]
    | Shown[Literal["Proposed"], Proposed]
    | Shown[Literal["ProposalClosed"], ProposalClosed]
    | Shown[Literal["LogShared"], LogShared]
    | Shown[Literal["RulesetStated"], RulesetStated]
    | Shown[Literal["SessionStarted"], SessionStarted]
    | Shown[Literal["SessionForked"], SessionForked]
    | Shown[Literal["SessionRenamed"], SessionRenamed]
    | Shown[Literal["TokensEnded"], TokensEnded]
    | Shown[Literal["AppAdded"], AppAdded]
    | Shown[Literal["AppRevoked"], AppRevoked]
    | Shown[Literal["AppLetIn"], AppLetIn]
    | Shown[Literal["AppShutOut"], AppShutOut]
    | Shown[Literal["WitnessArrived"], WitnessArrived]
    | Shown[Literal["WitnessLeft"], WitnessLeft]
    | Shown[Literal["CommandWaiting"], CommandWaiting]
    | Shown[Literal["RollDeclared"], RollDeclared]
    | Shown[Literal["RollVoided"], RollVoided]
    | Shown[Literal["CharacterSeen"], CharacterSeen]
    | Shown[Literal["CharacterCreated"], CharacterCreated]
    | Shown[Literal["SheetEdited"], SheetEdited]
    | Shown[Literal["LargeSheetEdited"], LargeSheetEdited]
    | Shown[Literal["TemplateDefined"], TemplateDefined]
    | Shown[Literal["TemplateRemoved"], TemplateRemoved]
    | Shown[Literal["Damaged"], Damaged]
    | Shown[Literal["Healed"], Healed]
    | Shown[Literal["ComaEnded"], ComaEnded]
    | Shown[Literal["PowerPointsSpent"], PowerPointsSpent]
    | Shown[Literal["PowerPointsAdjusted"], PowerPointsAdjusted]
    | Shown[Literal["KnockedOut"], KnockedOut]
    | Shown[Literal["ConditionSet"], ConditionSet]
    | Shown[Literal["ConditionEffectSet"], ConditionEffectSet]
    | Shown[Literal["ConditionModifiersSet"], ConditionModifiersSet]
    | Shown[Literal["ConditionTimed"], ConditionTimed]
    | Shown[Literal["ConditionCleared"], ConditionCleared]
    | Shown[Literal["FearFaced"], FearFaced]
    | Shown[Literal["TimePassed"], TimePassed]
    | Shown[Literal["TimePassedUnseen"], TimePassedUnseen]
    | Shown[Literal["CharacterConcealed"], CharacterConcealed]
    | Shown[Literal["SheetShown"], SheetShown]
    | Shown[Literal["CharacterRevealed"], CharacterRevealed]
    | Shown[Literal["HandedOver"], HandedOver]
    | Shown[Literal["CharacterLent"], CharacterLent]
    | Shown[Literal["LoanEnded"], LoanEnded]
    | Shown[Literal["CharacterRetired"], CharacterRetired]
    | Shown[Literal["ItemDefined"], ItemDefined]
    | Shown[Literal["ItemShown"], ItemShown]
    | Shown[Literal["ItemRemoved"], ItemRemoved]
    | Shown[Literal["ItemUsed"], ItemUsed]
    | Shown[Literal["CounterSet"], CounterSet]
    | Shown[Literal["CounterRemoved"], CounterRemoved]
    | Shown[Literal["ItemGained"], ItemGained]
    | Shown[Literal["ItemLost"], ItemLost]
    | Shown[Literal["ItemRenamed"], ItemRenamed]
    | Shown[Literal["NotesSet"], NotesSet]
    | Shown[Literal["GmNotesSet"], GmNotesSet]
    | Shown[Literal["HiddenSpellsSet"], HiddenSpellsSet]
    | Shown[Literal["ProficiencyHidden"], ProficiencyHidden]
    | Shown[Literal["ProficiencyShown"], ProficiencyShown]
    | Shown[Literal["SpellDefined"], SpellDefined]
    | Shown[Literal["SpellRemoved"], SpellRemoved]
    | Shown[Literal["SpellHidden"], SpellHidden]
    | Shown[Literal["SpellRevealed"], SpellRevealed]
    | Shown[Literal["SpellShared"], SpellShared]
    | Shown[Literal["SpellCast"], SpellCast]
    | Shown[Literal["Checked"], Checked]
    | Shown[Literal["CheckSkipped"], CheckSkipped]
    | Shown[Literal["TurnBegan"], TurnBegan]
    | Shown[Literal["Attacked"], Attacked]
    | Shown[Literal["BlowKept"], BlowKept]
    | Shown[Literal["DamageWorkedOut"], DamageWorkedOut]
    | Shown[Literal["HitResisted"], HitResisted]
    | Shown[Literal["Defended"], Defended]
    | Shown[Literal["AttackCancelled"], AttackCancelled]
    | Shown[Literal["EffectWithheld"], EffectWithheld]
    | Shown[Literal["BlindSaveSettled"], BlindSaveSettled]
    | Shown[Literal["OrderSet"], OrderSet]
    | Shown[Literal["OpenHitsSet"], OpenHitsSet]
    | Shown[Literal["RollCalledFor"], RollCalledFor]
    | Shown[Literal["BlindCallKept"], BlindCallKept]
    | Shown[Literal["CallPassedOn"], CallPassedOn]
    | Shown[Literal["CallClosed"], CallClosed]
    | Shown[Literal["ArmourCounted"], ArmourCounted]
    | Shown[Literal["PowerDefined"], PowerDefined]
    | Shown[Literal["PowerEdited"], PowerEdited]
    | Shown[Literal["PowerRemoved"], PowerRemoved]
    | Shown[Literal["BattleSetUp"], BattleSetUp]
    | Shown[Literal["BattleEnded"], BattleEnded]
    | Shown[Literal["UnitsDeployed"], UnitsDeployed]
    | Shown[Literal["ArmyDeployed"], ArmyDeployed]
    | Shown[Literal["DeploymentFinished"], DeploymentFinished]
    | Shown[Literal["UnitsMoved"], UnitsMoved]
    | Shown[Literal["ContestCalledOff"], ContestCalledOff]
    | Shown[Literal["UnitEdited"], UnitEdited]
    | Shown[Literal["HandDealt"], HandDealt]
    | Shown[Literal["WarpCardsDealt"], WarpCardsDealt]
    | Shown[Literal["PsykerDazed"], PsykerDazed]
    | Shown[Literal["StepReached"], StepReached]
    | Shown[Literal["SidePassed"], SidePassed]
    | Shown[Literal["BattleTurnEnded"], BattleTurnEnded]
    | Shown[Literal["PowerCast"], PowerCast]
    | Shown[Literal["PowerThwarted"], PowerThwarted]
    | Shown[Literal["PowerSettled"], PowerSettled]
    | Shown[Literal["ConstantPowerRaised"], ConstantPowerRaised]
    | Shown[Literal["UnitRemoved"], UnitRemoved]
    | Shown[Literal["ConstantPowerLapsed"], ConstantPowerLapsed]
    | Shown[Literal["NullifyPlayed"], NullifyPlayed]
    | Shown[Literal["DispelSettled"], DispelSettled]
    | Shown[Literal["ConstantPowerEnded"], ConstantPowerEnded]
    | Shown[Literal["ReflectionPlayed"], ReflectionPlayed]
    | Shown[Literal["DaemonicAttackPlayed"], DaemonicAttackPlayed]
    | Shown[Literal["DaemonStruck"], DaemonStruck]
    | Shown[Literal["DuelDeclared"], DuelDeclared]
    | Shown[Literal["DuelSettled"], DuelSettled]
    | Shown[Literal["DestroyPowerPlayed"], DestroyPowerPlayed]
    | Shown[Literal["DestructionSettled"], DestructionSettled]
    | Shown[Literal["BidSealed"], BidSealed]
    | Shown[Literal["BidShown"], BidShown]
    | Shown[Literal["EnergyDrained"], EnergyDrained]
    | Shown[Literal["ForceStored"], ForceStored]
    | Shown[Literal["CloseCombatFought"], CloseCombatFought]
    | Shown[Literal["ArmySaved"], ArmySaved]
    | Shown[Literal["ArmyRemoved"], ArmyRemoved]
    | Sealed
)


# fmt: off
class Commands(Protocol[_Extras, _Answer]):
    @overload
    def __call__(self, type: Literal["AddBookmark"], args: AddBookmark, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["AddNote"], args: AddNote, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["AdjustPowerPoints"], args: AdjustPowerPoints | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["AnswerCall"], args: AnswerCall, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["ApplyDamage"], args: ApplyDamage, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["AskForCheck"], args: AskForCheck, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["AssignSide"], args: AssignSide, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Attack"], args: Attack, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["BeginEvening"], args: BeginEvening, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Bid"], args: Bid, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["CallForInitiative"], args: CallForInitiative, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["CancelAttack"], args: CancelAttack, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["CancelCall"], args: CancelCall, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["CastPower"], args: CastPower, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["CastSpell"], args: CastSpell, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["ClearCondition"], args: ClearCondition, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["CloseCombat"], args: CloseCombat, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Correct"], args: Correct, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["CreateCharacter"], args: CreateCharacter, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["DaemonicAttack"], args: DaemonicAttack, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["DealWarpCards"], args: DealWarpCards | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Defend"], args: Defend, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["DefineArmy"], args: DefineArmy, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["DefineItem"], args: DefineItem, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["DefinePower"], args: DefinePower, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["DefineSpell"], args: DefineSpell, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["DefineTemplate"], args: DefineTemplate, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["DeployArmy"], args: DeployArmy, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["DeployUnit"], args: DeployUnit, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["DestroyPower"], args: DestroyPower, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["DropProposal"], args: DropProposal | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["EditCharacter"], args: EditCharacter, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["EditPower"], args: EditPower, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["EditSpell"], args: EditSpell, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["EditUnit"], args: EditUnit, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["EnablePack"], args: EnablePack, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["EndBattle"], args: EndBattle | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["EndConstantPower"], args: EndConstantPower, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["EndEncounter"], args: EndEncounter | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["EndLoan"], args: EndLoan | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["EndTurn"], args: EndTurn | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["EnergyDrain"], args: EnergyDrain, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["FinishDeploying"], args: FinishDeploying, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["ForgetAttack"], args: ForgetAttack, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["GiveItem"], args: GiveItem, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["HandOverCharacter"], args: HandOverCharacter | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Heal"], args: Heal | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["HideCharacter"], args: HideCharacter | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["ImportLibrary"], args: ImportLibrary, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["ImportRoster"], args: ImportRoster, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["JoinEncounter"], args: JoinEncounter, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["LeaveEncounter"], args: LeaveEncounter | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["LendCharacter"], args: LendCharacter, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["MoveInOrder"], args: MoveInOrder, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["MoveUnit"], args: MoveUnit, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["MoveUnits"], args: MoveUnits, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["NextRound"], args: NextRound | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["NextTurn"], args: NextTurn | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Nullify"], args: Nullify, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["OpenDispute"], args: OpenDispute, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["OpenSecrets"], args: OpenSecrets, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Override"], args: Override, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Pass"], args: Pass, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["PassItem"], args: PassItem, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["PassTime"], args: PassTime | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Propose"], args: Propose, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["PsychicDuel"], args: PsychicDuel, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Redo"], args: Redo | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Reflect"], args: Reflect, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Rematch"], args: Rematch | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RemoveArmy"], args: RemoveArmy, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RemoveBookmark"], args: RemoveBookmark, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RemoveCounter"], args: RemoveCounter, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RemoveItem"], args: RemoveItem, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RemoveModifier"], args: RemoveModifier, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RemovePower"], args: RemovePower, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RemoveSpell"], args: RemoveSpell, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RemoveTemplate"], args: RemoveTemplate, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RemoveUnit"], args: RemoveUnit, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RenameMember"], args: RenameMember, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RenameSession"], args: RenameSession, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RetireCharacter"], args: RetireCharacter | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RevealCharacter"], args: RevealCharacter | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RevealRoll"], args: RevealRoll, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RollCheck"], args: RollCheck, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RollDice"], args: RollDice, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RollInitiative"], args: RollInitiative, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["RuleOnDispute"], args: RuleOnDispute, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["SaveArmy"], args: SaveArmy, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["SaveAttack"], args: SaveAttack, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["SetCondition"], args: SetCondition, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["SetCounter"], args: SetCounter, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["SetDefaultDefence"], args: SetDefaultDefence, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["SetModifier"], args: SetModifier, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["SetNotes"], args: SetNotes | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["SetOptions"], args: SetOptions | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["SetStatus"], args: SetStatus, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["SetUpBattle"], args: SetUpBattle, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["SettleBlindSave"], args: SettleBlindSave, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["ShareLog"], args: ShareLog | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Spawn"], args: Spawn, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["StoreForce"], args: StoreForce, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["TakeItem"], args: TakeItem, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Thwart"], args: Thwart, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["Undo"], args: Undo | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["UndoKeepingCorrections"], args: UndoKeepingCorrections, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["UseItem"], args: UseItem, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
    @overload
    def __call__(self, type: Literal["VeilCharacter"], args: VeilCharacter | None = None, *_: _Extras.args, **__: _Extras.kwargs) -> _Answer: ...
