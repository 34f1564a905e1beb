"""Reads one argument's value from the words of a line, by the argument's type."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, inspect
from msgspec.structs import replace

from rollbook_domain.kernel.dice.notation import parse
from rollbook_domain.kernel.model.errors import Refusal
from rollbook_domain.kernel.model.text import meant
from rollbook_domain.kernel.model.values import ID_PATTERN
from rollbook_domain.kernel.typed_line.forms import marked, spoken
from rollbook_domain.kernel.typed_line.scan import MOST_OFFERED, Doubt, Scan
from rollbook_domain.kernel.typed_line.words import Names

SIGNED = re.compile(r"[-+−][0-9]{1,18}")
_DICE_START = re.compile(
    r"[-+−(@\s]*(?:[0-9]|d[0-9%]|df\b|[\w.]+\s*(?:[-+−*×/].*d[0-9%]|[*×]\s*[0-9]))", re.I
)
_WHOLE = re.compile(r"[-+−]?[0-9]{1,18}")
_DECIMAL = re.compile(r"[-+−]?[0-9]{0,18}\.[0-9]{1,18}")
_TERM = re.compile(r"""(?:[-+−*×/(]|[0-9\s]x)\s*(?:[^\W\d_]{2}|["“])|[^\W\d_]{2}\s*[-+−*×/]""")
_SIGNS = "+-−*×/÷"
_AFTER_A_NOTE = 12
_FILLERS = ("the", "my")
_TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
# Of the readings of a line, that with the least cost is meant. Equal ones are in doubt.
_PART_OF_A_NAME, LOOSE_WORD, _COMMENT_WORD = 1, 2, 3


class Found(Struct, frozen=True):
    """A value, and the word after it."""

    value: Any
    end: int
    cost: int = 0
    doubt: Doubt | None = None
    is_name: bool = False


class Slot(Struct, frozen=True):
    """A value that is wanted at a word. It may not reach the word at `stop`."""

    argument: str
    type: inspect.Type
    stop: int
    own_names: Names | None = None
    open_ended: bool = False
    is_keyed: bool = False
    is_item: bool = False


def values(scan: Scan, slot: Slot, at: int) -> Iterator[Found]:
    """Each value that can start at this word."""
    forms = list(marked(slot.type))
    word = scan.words[at] if at < slot.stop else None
    if word is None:
        scan.fail(at, "incomplete", f"The line lacks its `{slot.argument}`.")
    elif word.kind == "json" and not isinstance(word.value, str):
        yield Found(word.value, at + 1)
        return
    elif slot.is_keyed and word.text == "null":
        yield Found(None, at + 1)
        return
    elif word.kind == "plain" and (number := _number(word.text, forms)) is not None:
        yield Found(number, at + 1)
        forms = [each for each in forms if each[1] == "dice"]
    for form, mark in forms:
        yield from _of_form(scan, slot, at, form, mark)
    if word:
        scan.fail(at, "unreadable", f"{scan.quote(at)} will not do for `{slot.argument}`.")


def _number(text: str, forms: list[tuple[inspect.Type, str | None]]) -> float | None:
    kinds = {type(form) for form, _ in forms}
    if _WHOLE.fullmatch(text) and kinds & {inspect.IntType, inspect.FloatType, inspect.AnyType}:
        return int(text.replace("−", "-"))
    if _DECIMAL.fullmatch(text) and kinds & {inspect.FloatType, inspect.AnyType}:
        return float(text.replace("−", "-"))
    return None


def _of_form(
    scan: Scan, slot: Slot, at: int, form: inspect.Type, mark: str | None
) -> Iterator[Found]:
    word = scan.words[at] if at < slot.stop else None
    match form:
        case inspect.CollectionType(item_type=item):
            yield from several(scan, replace(slot, type=item), at)
        case inspect.StructType(fields=fields):
            # One that needs a single field is typed as that field.
            if len(needed := [each for each in fields if each.required]) == 1:
                for found in values(scan, replace(slot, type=needed[0].type), at):
                    yield replace(found, value={needed[0].encode_name: found.value})
        case inspect.LiteralType(values=choices):
            names = Names({each: str(each).replace("_", " ") for each in choices})
            yield from named(scan, slot, at, names, spoken(slot.argument), lists_all=True)
        case inspect.BoolType() | inspect.AnyType() if word and word.text.lower() in _TRUTHS:
            yield Found(_TRUTHS[word.text.lower()], at + 1)
        case inspect.BoolType():
            scan.offer_names(at, Names({"yes": "yes", "no": "no"}))
        case inspect.StrType() if slot.own_names:
            yield from named(scan, slot, at, slot.own_names, None, lists_all=True)
        case inspect.StrType() if known := scan.speaker.names(mark):
            yield from named(scan, slot, at, known, spoken(mark or ""))
        case inspect.StrType() if word and word.kind == "plain" and mark == "dice":
            yield from _dice(scan, slot, at)
        case inspect.IntType() | inspect.FloatType() | inspect.NoneType() | inspect.DictType():
            return
        case _ if word:
            yield from _text(scan, slot, at, getattr(form, "pattern", None), mark)


def several(scan: Scan, slot: Slot, at: int) -> Iterator[Found]:
    """A list, with commas or `and` between its items."""
    slot, waiting = replace(slot, is_item=True), [Found([], at)]
    while waiting:
        before = waiting.pop()
        for item in values(scan, slot, before.end):
            cost, doubt = before.cost + item.cost, before.doubt or item.doubt
            found = Found([*before.value, item.value], item.end, cost, doubt, item.is_name)
            yield found
            end = item.end
            for gap in (",", "and"):
                end += end < slot.stop and scan.words[end].text.lower() == gap
            if end > item.end:
                waiting.append(replace(found, end=end))


def named(
    scan: Scan, slot: Slot, at: int, names: Names, thing: str | None, *, lists_all: bool = False
) -> Iterator[Found]:
    """A name, with or without a filler before it."""
    yield from _bare_name(scan, slot, at, names, thing, lists_all)
    # `whisper the Ben is a spy` is for Theo, and must not go to Ben.
    if at < slot.stop and scan.words[at].text.lower() in _FILLERS and thing != "member":
        for found in _bare_name(scan, slot, at + 1, names, thing, lists_all):
            # So `the orc` is in doubt between an Orc and Theo Orcslayer.
            yield replace(found, cost=_PART_OF_A_NAME)


def _bare_name(
    scan: Scan, slot: Slot, at: int, names: Names, thing: str | None, lists_all: bool
) -> Iterator[Found]:
    scan.offer_names(at, names)
    if at == slot.stop:
        return
    spans = _name_spans(scan, names, at, slot.stop)
    for end, keys, is_whole in spans:
        doubt = scan.doubt(at, end, names, keys) if len(keys) > 1 else None
        yield Found(keys[0], end, 0 if is_whole else _PART_OF_A_NAME, doubt, is_name=True)
    # If nothing makes sense of the next word, it was probably more of the name.
    reach = spans[-1][0] if spans else at
    if reach == slot.stop or (spans and spans[-1][2] and not scan.is_number(reach)):
        return
    end = reach + 1
    while end < slot.stop and scan.is_number(end) and not slot.is_item and not spans:
        end += 1
    scan.spend(len(names.names))
    near = meant(scan.text(at, end), {str(key): name for key, name in names.names.items()})
    keys = [key for key in names.names if str(key) in near or (lists_all and not near)]
    told = f"There is no {thing} {{}}." if thing else f"Nothing called {{}} fits `{slot.argument}`."
    others = scan.doubt(at, end, names, keys[:MOST_OFFERED])
    scan.fail(reach, "unknown_name", told.format(scan.quote(at, end)), others)


def _name_spans(scan: Scan, names: Names, at: int, stop: int) -> list[tuple[int, list[Any], bool]]:
    """Where a name that starts here may end, with what it would mean."""
    if (first := scan.words[at]).kind == "json":
        keys, is_whole = names.matching_quoted(first.value)
        return [(at + 1, keys, is_whole)] if keys else []
    spans: list[tuple[int, list[Any], bool]] = []
    for end in range(at + 1, stop + 1):
        scan.spend(len(names.names))
        if scan.words[end - 1].text == ",":
            continue
        keys, is_whole = names.matching(scan.text(at, end))
        if not keys and (end > at + 1 or not scan.is_number(at)):
            break
        # A whole name is not cut short, and nor is a name parted from its number.
        if keys and (is_whole or scan.is_number(end - 1)):
            spans.clear()
        spans += [(end, keys, is_whole)] if keys else []
    return spans


def _dice(scan: Scan, slot: Slot, at: int) -> Iterator[Found]:
    cost, words = 0, scan.words
    if not may_be_dice(scan.text(at, slot.stop)):
        return
    for end in range(at + 1, slot.stop + 1):
        if end > at + 1:
            last, word = words[end - 2], words[end - 1]
            joined = last.end == word.start or last.text[-1] in _SIGNS or word.text[0] in _SIGNS
            if not (joined or slot.open_ended or _ends_in_a_name(scan, scan.text(at, end))):
                return
            cost += LOOSE_WORD * bool(SIGNED.fullmatch(word.text)) if joined else _COMMENT_WORD
            # In `for 3 +30` the 30 is a modifier, if one fits: nobody writes 33 like that.
            cost += bool(scan.is_number(at) and end == at + 2 and SIGNED.fullmatch(word.text))
        text = scan.text(at, end)
        if not may_be_dice(text) or (_WHOLE.fullmatch(text) and not slot.open_ended):
            continue
        # With a comment, only the last word can be anything else, and none after a #.
        if slot.open_ended and end < slot.stop - (" #" not in text):
            continue
        scan.spend(10 * len(text))
        if (mistake := mistake_in(scan, text)) and not has_terms(text):
            scan.fail(end, "unreadable", mistake, outranks=True)
        else:
            yield Found(text, end, cost)


def may_be_dice(text: str) -> bool:
    """By how it starts: with a number, a die, or a term and a sign, as in `PS + d6`."""
    return bool(_DICE_START.match(text))


def mistake_in(scan: Scan, dice: str) -> str | None:
    try:
        parse(dice, scan.limits, repeating=True)
    except Refusal as refusal:
        return refusal.message
    return None


def _ends_in_a_name(scan: Scan, dice: str) -> bool:
    """As `1d6*Caster Level` does."""
    scan.spend(10 * len(dice))
    try:
        named = parse(dice, scan.limits, names=None).named
    except Refusal:
        return False
    return any(" " in each.name and dice.endswith(each.name) for each in named)


def has_terms(dice: str) -> bool:
    """Whether it may name a character's numbers, as `d20+PE` does. Only the rules know those."""
    return bool(_TERM.search(dice))


def _text(
    scan: Scan, slot: Slot, at: int, pattern: str | None, mark: str | None
) -> Iterator[Found]:
    first = scan.words[at]
    if first.kind == "json":
        yield Found(first.value, at + 1, LOOSE_WORD)
    if mark == "note" and (first.kind != "json" or at + 1 < slot.stop) and not slot.is_keyed:
        # A note runs to the end of the line, but for the few words that other arguments take.
        ends = range(max(at + 1 + (first.kind == "json"), slot.stop - _AFTER_A_NOTE), slot.stop + 1)
    elif first.kind == "json":
        return
    else:
        ends = range(at + 1, (at + 1 if pattern == ID_PATTERN else slot.stop) + 1)
    for end in ends:
        word, text = scan.words[end - 1], scan.text(at, end)
        # A name holds no `minuts=5`, which is a slip, and an item of a list no comma.
        ends_item = slot.is_item and word.text.lower() in (",", "and")
        if mark != "note" and (word.kind != "plain" or ends_item):
            return
        if re.search(pattern or "", text):
            yield Found(text, end, LOOSE_WORD * (end - at))
