"""A commit as a witness reads it, and whether it is the roll that was declared."""

import hmac
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import count

from rollbook_client.values import Json
from rollbook_client.witnessing.device import framed, hashed


class Fault(Exception):
    """The message ends a sentence that starts with "The commit"."""


@dataclass(frozen=True)
class Read:
    """An entry's hashed body. The `data` beside it in an update is only the server's word."""

    seq: int
    hash: str
    salt: str
    type: str
    member: str
    command: str
    data: Json


def read_commit(events: list[Json]) -> dict[int, Read]:
    """The entries that are not sealed, by position. Their hashes have been checked."""
    found, bounds = {}, (events[0]["seq"], events[-1]["seq"])
    for event in events:
        seq, proof = event["seq"], event["proof"]
        _need((proof["first"], proof["last"]) == bounds, "is not sent whole")
        _need("sealed" not in event or proof["audience"] != "all", "withholds a public entry")
        if "sealed" not in event:
            body = json.loads(proof["body"])
            said = [body[key] for key in ("type", "member", "command", "data")]
            found[seq] = Read(seq, event["hash"], proof["salt"], *said)
    return found


def one(commit: dict[int, Read], kind: str) -> Read | None:
    return next((each for each in commit.values() if each.type == kind), None)


def uses_seed(commit: dict[int, Read]) -> bool:
    used = one(commit, "DiceUsed")
    return bool(used and (used.data["open"] or used.data["secret"])) or any(
        map(_seeded_dice, commit.values())
    )


def check_resolution(log: str, declared: Read, commit: dict[int, Read], used: Read) -> None:
    said, witnesses = declared.data["declaration"], declared.data["witnesses"]
    same = (used.member, used.command) == (said["member"], said["command"])
    if given := commit.get(declared.seq + 1):
        same = same and hashed("sent", log, given.salt, given.data["sent"]) == said["sent"]
    _need(same, "is another command than the one that was declared")
    nonces = [answer.partition(":")[0] for answer in used.data["witnesses"]]
    pledges = [hashed("pledge", log, w["key"], n) for w, n in zip(witnesses, nonces, strict=True)]
    _need(pledges == [w["pledge"] for w in witnesses], "has a nonce that was not pledged")
    seeded = {
        n["seq"]: "secret" if n["secret"] else "open" for n in used.data["rolls"] if n["seeded"]
    }
    dealt = {n["seq"]: "secret" for n in used.data["deals"] if n["source"] == "server"}
    first, run = min((seeded | dealt).items())
    same = run == said["run"] and (run == "secret" or first in commit)
    if drawn := commit.get(first):
        same = same and hashed("draw", log, drawn.salt, *_words(drawn)) == said["draw"]
    _need(same, "makes another draw than the one that was declared")
    rolled = {seq for seq, each in commit.items() if _seeded_dice(each)}
    told = {seq for seq, run in seeded.items() if run == "open" or seq in commit}
    _need(rolled == told, "has other rolls than the table was told of")
    drawn_here = {seq for seq, each in commit.items() if _is_seeded_deal(each)}
    _need(drawn_here == dealt.keys() & commit.keys(), "has other deals than the table was told of")
    _need(len(dealt) <= 1, "takes two deals from one seed")
    kept = one(commit, "SeedKept")
    uses = {"open": used.data["open"]} | ({"secret": kept.data} if kept else {})
    for run, use in uses.items():
        places = sorted(seq for seq in seeded if seeded[seq] == run)
        draws: dict[int, int | str] = {seq: index for index, seq in enumerate(places)}
        draws |= {seq: "deal" for seq in dealt if dealt[seq] == run}
        for seq, index in draws.items():
            seed = bytes.fromhex(use["seed"])
            _need(sha256(seed).hexdigest() == said[run], "uses another seed than was declared")
            start = framed("rollbook-dice/2", log, declared.hash, len(nonces), *nonces, index)
            _check_draw(commit[seq], _values(seed, start))
    for seq in drawn_here:
        _check_hands(commit, seq)


def _check_draw(drawn: Read, values: Iterator[int]) -> None:
    def die(sides: int) -> int:
        return next(value for value in values if value < 2**64 - 2**64 % sides) % sides + 1

    for sides, face in _seeded_dice(drawn):
        _need(die(sides) == face, "shows a face that the seed and nonces do not give")
    if drawn.type == "CardsDrawn":
        left = sorted(drawn.data["deck"])
        for card in drawn.data["cards"]:
            _need(left.pop(die(len(left)) - 1) == card, "deals a card that the seed does not give")


def _check_hands(commit: dict[int, Read], seq: int) -> None:
    """Those that come straight after the draw at this position."""
    shares: dict[str, list[str]] = defaultdict(list)
    for card, side in zip(commit[seq].data["cards"], commit[seq].data["to"], strict=True):
        shares[side].append(card)
    # An added pack puts its id and a dot before the type.
    while (hand := commit.get(seq := seq + 1)) and hand.type.split(".")[-1] == "HandDealt":
        fair = hand.data["cards"] == shares.pop(hand.data["side"], [])
        _need(fair, "gives a side a hand that is not its share of the deal")


def told_of(commit: dict[int, Read], used: Read) -> Iterator[str]:
    for notice in used.data["rolls"]:
        if notice["seeded"] and (read := commit.get(notice["seq"])):
            roll = read.data
            action = " ".join(
                filter(None, [roll["who"], "rolls", roll["expression"], roll["purpose"]])
            )
            yield f"Roll {roll['roll']}: {action}: {roll['faces']} makes {roll['total']}."
        elif notice["seeded"]:
            yield f"Roll {notice['roll']} is secret."
    if any(notice["source"] == "server" for notice in used.data["deals"]):
        yield "Cards are dealt."


def _seeded_dice(read: Read) -> list[tuple[int, int]]:
    if read.type != "DiceRolled" or read.data["source"] != "server":
        return []
    kept = {reused["face"] for reused in read.data["reused"]}
    dice = zip(read.data["sides"], read.data["faces"], strict=True)
    return [die for index, die in enumerate(dice) if index not in kept]


def _is_seeded_deal(read: Read) -> bool:
    data = read.data
    return read.type == "CardsDrawn" and data["source"] == "server" and data["reused"] is None


def _words(drawn: Read) -> list[object]:
    data = drawn.data
    if drawn.type == "CardsDrawn":
        return ["deal", len(data["cards"]), *data["deck"]]
    return ["roll", data["kind"], data["expression"], _seeded_dice(drawn)[0][0]]


def _values(seed: bytes, start: bytes) -> Iterator[int]:
    for counter in count():
        yield int.from_bytes(hmac.digest(seed, start + framed(counter), "sha256")[:8])


def _need(holds: object, how: str) -> None:
    if not holds:
        raise Fault(how)
