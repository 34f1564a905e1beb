"""The events that a verifier reads, at version 1 of each, as docs/reference/proofs.md gives them.

They repeat the game's structs on purpose: no change to the game may change which files are sound.
"""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

Source = Literal["server", "entered"]
Verdict = Literal["success", "failure", "critical_success", "critical_failure"]
Comparison = Literal["under", "at_most", "at_least", "over"]
Role = Literal["gm", "player", "spectator"]
Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$(?!\n)")]
Operator = Literal["+", "-", "*", "/"]


class Shape(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """An event's data, or a part of it."""


class Event(Shape, frozen=True):
    """The whole of an event's data."""


class CommandGiven(Event, frozen=True):
    by: str
    type: str
    sent: str
    game: bool
    app: str | UnsetType = UNSET
    app_name: str | UnsetType = UNSET


class MemberJoined(Event, frozen=True):
    member: str
    name: str
    role: Role
    side: str | None


class AppAdded(Event, frozen=True):
    app: str
    name: str
    members: tuple[str, ...]
    member_names: tuple[str, ...]


class MemberRenamed(Event, frozen=True):
    member: str
    name: str
    was: str


class Origin(Shape, frozen=True):
    session: str
    name: str
    log: str
    seq: int
    hash: str


class SessionForked(Event, frozen=True):
    name: str
    origin: Origin


class Rewound(Event, frozen=True):
    """What an undo, a redo and a correction have in common."""

    to: int
    out: tuple[tuple[int, int], ...]
    back: tuple[tuple[int, int], ...]
    by: str


class Corrected(Rewound, frozen=True):
    at: int
    how: str


class CommandsKept(Event, frozen=True):
    spans: tuple[tuple[int, int], ...]


class Commitment(Shape, frozen=True):
    number: int
    sha256: str


class SeedsCommitted(Event, frozen=True):
    reason: Literal["start", "import", "fork", "reseed"]
    open: Commitment
    secret: Commitment
    key: str


class RollNotice(Shape, frozen=True):
    roll: int
    seq: int
    source: Source
    secret: bool
    seeded: bool
    replaces: int | None


class DealNotice(Shape, frozen=True):
    seq: int
    source: Source


class OpenSeedUse(Shape, frozen=True):
    number: int
    committed_at: int
    seed: str
    binding: Literal["command", "id"]
    next: str


class SecretSeedUse(Shape, frozen=True):
    number: int
    committed_at: int
    next: str


class DiceUsed(Event, frozen=True):
    rolls: tuple[RollNotice, ...]
    deals: tuple[DealNotice, ...]
    open: OpenSeedUse | None
    secret: SecretSeedUse | None
    witnesses: tuple[str, ...]


class SeedKept(Event, frozen=True):
    number: int
    seed: str
    binding: Literal["id"] | UnsetType = UNSET


class Pool(Shape, frozen=True):
    use: tuple[int, ...]
    highest: int | None = None
    lowest: int | None = None
    at_least: int | UnsetType = UNSET
    at_most: int | UnsetType = UNSET
    fate: Literal[True] | UnsetType = UNSET


class Modifier(Shape, frozen=True):
    source: Annotated[str, Meta(min_length=1)]
    value: Annotated[int, Meta(ge=-(10**9), le=10**9)]


class Natural(Shape, frozen=True):
    low: int
    high: int
    verdict: Verdict


class Target(Shape, frozen=True):
    comparison: Comparison
    base: int
    modifiers: tuple[Modifier, ...]
    against: str | None


class Check(Shape, frozen=True):
    target: Target
    verdict: Verdict
    ruled: Verdict | None


class Reused(Shape, frozen=True):
    face: int
    roll: int
    was: int


class DiceRolled(Event, frozen=True):
    roll: int
    member: str
    character: str | None
    kind: str
    who: str
    purpose: str
    source: Source
    secret: bool
    expression: str
    sides: tuple[int, ...]
    faces: tuple[int, ...]
    working: tuple[int | Operator | Pool, ...]
    modifiers: tuple[Modifier, ...]
    total: int
    naturals: tuple[Natural, ...]
    checks: tuple[Check, ...]
    reused: tuple[Reused, ...]
    replaces: int | None
    natural: int | UnsetType = UNSET
    sorted_as: Annotated[str, Meta(min_length=1)] | UnsetType = UNSET


class CardsDrawn(Event, frozen=True):
    deck: tuple[str, ...]
    cards: tuple[str, ...]
    to: tuple[str, ...]
    source: Source
    reused: int | None


class HandDealt(Event, frozen=True):
    side: str
    cards: tuple[str, ...]


class Opening(Shape, frozen=True):
    seq: int
    salt: str
    body: str


class RollsRevealed(Event, frozen=True):
    rolls: tuple[int, ...]
    opened: tuple[Opening, ...]
    told: tuple[str, ...]


class SecretsOpened(Event, frozen=True):
    after: int
    before: int
    character: str | None
    rolls: int
    lines: int
    withheld: int
    whole: bool


class DealOpened(Event, frozen=True):
    deal: int
    opened: tuple[Opening, ...]
    told: tuple[str, ...]


class Witness(Shape, frozen=True):
    arrival: int
    member: str
    name: str
    role: Role
    key: Hash
    pledge: Hash


class WitnessArrived(Event, frozen=True):
    witness: Witness
    head_seq: int
    head_hash: str
    signature: str


class WitnessLeft(Event, frozen=True):
    witness: Witness
    reason: Literal["chose", "lost", "stopping", "revoked", "reseeded", "off"]
    signature: str | None


class Declaration(Shape, frozen=True):
    member: str
    command: str
    sent: str
    run: Literal["open", "secret"]
    draw: str
    open: str
    secret: str


class RollDeclared(Event, frozen=True):
    by: str
    declaration: Declaration
    witnesses: tuple[Witness, ...]
    voids: int


class RollVoided(Event, frozen=True):
    by: str
    member: str
    reason: Literal["unanswered", "failed", "reseeded"]
    answers: tuple[str | None, ...]
    silent: tuple[Witness, ...]


WITNESSING: dict[str, type[Event]] = {
    "WitnessArrived": WitnessArrived,
    "WitnessLeft": WitnessLeft,
    "RollDeclared": RollDeclared,
    "RollVoided": RollVoided,
}
# The data of any other type is left unread, so that no change of the rules can fail an old file.
EVENTS: dict[str, type[Event]] = {
    "CommandGiven": CommandGiven,
    "MemberJoined": MemberJoined,
    "MemberRenamed": MemberRenamed,
    "AppAdded": AppAdded,
    "SessionForked": SessionForked,
    "Undone": Rewound,
    "Redone": Rewound,
    "Corrected": Corrected,
    "CommandsKept": CommandsKept,
    "SeedsCommitted": SeedsCommitted,
    "DiceUsed": DiceUsed,
    "SeedKept": SeedKept,
    "DiceRolled": DiceRolled,
    "CardsDrawn": CardsDrawn,
    "HandDealt": HandDealt,
    "RollsRevealed": RollsRevealed,
    "SecretsOpened": SecretsOpened,
    "DealOpened": DealOpened,
    **WITNESSING,
}
