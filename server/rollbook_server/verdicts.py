"""What a sound file proves, and what it does not, in plain words."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from rollbook_domain.kernel.dice.roll import DiceRolled
from rollbook_server.ledger.receipt import SignedHead, Tries
from rollbook_server.verify import ReceiptReport, Report, Saved
from rollbook_server.verify.shapes import Witness


def about_file(
    found: Report | ReceiptReport | SignedHead,
    pinned: str | None,
    saved: Saved | None,
    device: str | None,
) -> Iterator[str]:
    shared: list[int] = []
    if isinstance(found, Report):
        yield from _export(found)
        yield from of_export(found, device)
        key, shared = found.key, list(saved.hashes) if saved else []
    elif isinstance(found, ReceiptReport):
        yield from about_roll(found, device)
        key, shared = found.receipt.key, [entry.seq for entry in found.receipt.entries]
    else:
        yield f"Sound. Session {found.session} stood at {found.head.seq}:{found.head.hash}."
        key, shared = found.key, [found.head.seq]
    agreed = max((seq for seq in shared if saved and seq in saved.hashes), default=0)
    yield from _trust(key, pinned, saved, agreed)


def about_roll(report: ReceiptReport, device: str | None) -> Iterator[str]:
    yield from _receipt(report)
    yield from of_receipt(report, device)


def _export(report: Report) -> Iterator[str]:
    head, rolls, deals = report.head, report.rolls, report.deals
    yield f"Sound. An export of session {report.session} for {report.name} ({report.member})."
    yield (
        f"Entries: {head.seq:,} in an unbroken chain, {report.sealed_entries:,} of them sealed. "
        "None is withheld."
    )
    yield (
        f"Rolls: {rolls.total():,}, of which {rolls['verified']:,} verified, "
        f"{rolls['reused']:,} reused by a correction, {rolls['entered']:,} entered and "
        f"{rolls['sealed']:,} sealed; {report.undone:,} undone."
    )
    yield (
        f"Deals: {deals.total():,}, of which {deals['verified']:,} verified, "
        f"{deals['entered']:,} entered and {deals['sealed']:,} sealed."
    )
    if rolls["entered"] or deals["entered"]:
        yield "What was entered came from real dice or cards, which no file can prove."
    if rolls["sealed"] or deals["sealed"]:
        yield "What is sealed can no longer be changed, and can be checked once it is opened."
    yield f"Head: {head.seq}:{head.hash}"


def _receipt(report: ReceiptReport) -> Iterator[str]:
    receipt, roll, at = report.receipt, report.roll, report.committed_at
    yield (
        f"Sound. A receipt for roll {receipt.roll} of session {receipt.session}, "
        f"entry {report.notice.seq} of its log, made at {report.signed.time}."
    )
    if roll is None:
        yield (
            "The roll is sealed. This proves only that it was committed to the log, and cannot be "
            "changed. Get a new receipt once the GM has revealed it."
        )
        return
    yield (told := msgspec.convert(msgspec.to_builtins(roll), DiceRolled)).text()
    if report.given:
        yield f"The command, from {report.given.by} ({report.signed.member}): {report.given.sent}"
    dice = " + ".join(f"{count}{die}" for die, count in Counter(told.dice).items())
    yield f"Dice thrown: {dice or 'none'}. The total and any verdicts follow from their faces."
    if roll.sorted_as:
        yield "The name of the outcome is the rules’ word, which an audit checks."
    cited = ", ".join(map(str, sorted({reused.roll for reused in roll.reused})))
    if cited:
        yield f"A correction kept {len(roll.reused)} of the faces from roll {cited}."
    if report.standing == "entered":
        yield "Faces were entered from real dice, so no file can prove how they fell."
    elif report.standing == "sealed":
        yield (
            "The faces are not yet proven: the seed or the roll that they came from is sealed. "
            "Get a new receipt once the GM has revealed it."
        )
    elif at is not None:
        yield (
            f"The {'other ' * bool(cited)}faces follow from a seed that the server committed to at "
            f"entry {at}, before the command was given."
        )
    if report.standing == "reused":
        yield "The faces that were kept follow from the seed committed to before they were rolled."


def _trust(key: str, pinned: str | None, saved: Saved | None, agreed: int) -> Iterator[str]:
    known = pinned is not None or (saved is not None and saved.key == key)
    if pinned is not None:
        yield "It is signed with the key that you gave."
    elif known:
        yield "It is signed with the same key as the file that you saved."
    else:
        yield f"It is signed with the key {key}."
        if saved and saved.key:
            yield "That is NOT the key of the file that you saved. Ask the host why it changed."
    if agreed:
        yield f"Up to entry {agreed}, its history is the one that you saved."
    elif saved:
        yield "It shares no entry with what you saved, so the two could not be compared."
    if not (known or agreed):
        yield (
            "This shows only that the file is consistent with itself: anyone could have made one "
            "like it. Give --key or --head to hold it against what you knew before."
        )
    elif not agreed:
        yield "The holder of that key could still have rewritten history. Give --head to check."


# What the witnesses prove, and what other tries take from that.


def of_receipt(report: ReceiptReport, device: str | None) -> Iterator[str]:
    if report.roll and not report.roll.faces:
        return
    if report.standing != "entered":
        yield from _witnesses(report, device)
        yield from _voids(report)
    yield from _tries(report.receipt.tries)


def _witnesses(report: ReceiptReport, device: str | None) -> Iterator[str]:
    witnesses, tries = report.witnessed.witnesses, report.receipt.tries
    if not witnesses:
        yield (
            "Nobody witnessed this roll. It holds against the players, but the host could have "
            "chosen it."
        )
        if onlookers := report.witnessed.onlookers:
            yield (
                f"No player's device saw it, only {', '.join(map(_named, onlookers))}. "
                "A GM can fill such seats alone."
            )
        return
    yield f"Witnessed by {', '.join(map(_named, witnesses))}."
    if tries and not (tries.sealed or tries.taken_back or tries.later or report.witnessed.voids):
        claim = "nobody could choose its faces, not even the host"
    else:
        claim = "this one try fell by chance, though it may have been picked from several"
    if report.standing == "sealed":
        yield f"Once it is opened and checks out, {claim}, if one of those devices is honest."
    elif any(each.key == device for each in witnesses):
        yield f"Your own device witnessed this roll, so {claim}."
    else:
        how = "your device is not among them" if device else "give --witness to look for your own"
        yield f"If one of those devices is honest, {claim}. The names are the host's word: {how}."
    if not report.witnessed.first:
        yield (
            "It is not its command's first draw. Only the rules can show that it is the one "
            "that they called for."
        )


def _voids(report: ReceiptReport) -> Iterator[str]:
    if voids := report.witnessed.voids:
        yield (
            f"Declarations voided just before it: {voids}. The host may have seen each of those "
            "results, and thrown it away for another try."
        )
    if report.dropped:
        left = "" if report.witnessed.witnesses else ", which left this roll with none"
        yield f"A void dropped the witness of {', '.join(report.dropped)}{left}."


def _tries(tries: Tries | None) -> Iterator[str]:
    if tries is None:
        yield (
            "This receipt is of an earlier format, which does not count other tries, so the roll "
            "may have been picked from several. Get a new receipt."
        )
        return
    if tries.sealed or tries.taken_back:
        yield (
            f"Earlier tries by the same member: {tries.sealed} sealed and {tries.taken_back} taken "
            f"back, in the last {tries.among} of the table's rolls, {tries.in_a_row} of them in a "
            "row just before this one."
        )
    if tries.later:
        yield (
            f"Later tries by the same member: {tries.later} taken back, or sealed while this one "
            "was secret."
        )
    if tries.sealed or tries.taken_back or tries.later:
        yield "Whoever has several tries can pick the one that counts. The roll record lists them."
    elif tries.among:
        yield (
            f"By the server's count, the last {tries.among} of the table's rolls hold no other try "
            "that the same member hid or took back."
        )


def of_export(report: Report, device: str | None) -> Iterator[str]:
    found = report.witnessing
    yield (
        f"Witnessed rolls: {found.rolls:,}. "
        "The host could have chosen any other roll of the server's."
    )
    if device:
        yield f"Your own device witnessed {found.keys[device]:,} of them."
    if found.voids:
        yield f"Declared and then voided, by whose roll it was: {_tally(found.voids)}."
    if found.drops:
        yield (
            "Witnesses that left without signing off, as at a restart, a fork or a lost "
            f"connection: {_tally(found.drops)}."
        )
    if found.is_open:
        yield "The log ends with a declared roll that is neither made nor void. Get a later export."


def _named(witness: Witness) -> str:
    role = {"gm": "GM, ", "spectator": "spectator, ", "player": ""}[witness.role]
    return f"{witness.name} ({role}key {witness.key[:16]}…)"


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
