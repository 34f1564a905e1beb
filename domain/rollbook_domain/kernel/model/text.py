"""Text that people type and read: matching names, making ids of them, and wording counts and
lists."""

import difflib
import re
import unicodedata
import zlib
from collections.abc import Collection, Container, Mapping, Sequence
from itertools import chain, count, islice

_APOSTROPHES = dict.fromkeys(map(ord, "'`´\u2018’\u02bc"))
_DASHES = dict.fromkeys([*range(0x2010, 0x2016), ord("−")], "-")
# A minus before a number is no gap between words: a Sword -1 is not a Sword 1.
_GAP = re.compile(r"""(?:[\s_.,:;!/()\[\]"“”«»]|(?<=\w)-|-(?!\d))+""")
# Comparing spellings is slow, and a battle may have thousands of units.
_MOST_COMPARED, _LONGEST_COMPARED = 400, 40
_MOST_SUGGESTED = 3


def folded(name: str) -> str:
    """Two names are the same if this is: whatever their case, spacing, apostrophes and stops.

    It is for deciding. A fold must match as the rules did when its event was stored.
    """
    plain = unicodedata.normalize("NFKC", name.translate(_APOSTROPHES)).casefold()
    return _GAP.sub(" ", plain.translate(_DASHES)).strip() or name


def spelled(name: str, among: Collection[str]) -> str:
    """As `among` spells it, or as it is if it is not there."""
    if name in among:
        return name
    wanted = folded(name)
    return next((each for each in among if folded(each) == wanted), name)


def meant(given: str, names: Mapping[str, str]) -> list[str]:
    """The likeliest ids. `names` gives the name of each."""
    wanted = folded(given)
    spellings = [(folded(each), key) for key, name in names.items() for each in (key, name)]
    found = [key for text, key in spellings if text == wanted]
    found = found or [key for text, key in spellings if f" {wanted} " in f" {text} "]
    if not found:
        alike = (each for each in spellings if set(each[0][:2]) & set(wanted[:2]))
        near = {text[:_LONGEST_COMPARED]: key for text, key in islice(alike, _MOST_COMPARED)}
        close = difflib.get_close_matches(wanted[:_LONGEST_COMPARED], near, 1, 0.7)
        found = [near[text] for text in close]
    return list(dict.fromkeys(found))[:_MOST_SUGGESTED]


def did_you_mean(given: str, names: Mapping[str, str]) -> str:
    """A sentence to follow another, or nothing."""
    told = [
        repr(key) if folded(key) == folded(names[key]) else f"{key!r} ({names[key]})"
        for key in meant(given, names)
    ]
    return f" Did you mean {' or '.join(told)}?" if told else ""


# The one way in which a name becomes an id.

# Latin letters that Unicode does not split into a plain letter and an accent.
_PLAIN = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "ł": "l", "þ": "th"})
# "W.P." is one word, and 1.5 is not 15.
_STOP = re.compile(r"(?<!\d)\.")
# Letters and digits that an id cannot hold, and the minus of a Sword -1.
_UNSPELLABLE = re.compile(r"[^\W0-9a-z]|-")
# With a checksum, it leaves room for a number and then a copy's.
_LONGEST_STEM = 44


def id_from(name: str, kind: str, taken: Container[str] = ()) -> str:
    """`Zoë d'Arc` gives `zoe-darc`, or if that is `taken`, the first free one from `zoe-darc-2`.

    Where an id cannot spell the name, it ends with a checksum of it, so that `Огонь 2` and `Лёд 2`
    differ at any table. With no Latin letter to start it, it starts with `kind`, such as "spell".
    """
    whole = folded(_STOP.sub("", name))
    letters = unicodedata.normalize("NFKD", whole.translate(_PLAIN))
    plain = "".join([each for each in letters if not unicodedata.combining(each)])
    stem = "-".join(re.findall("[a-z0-9]+", plain))
    if not stem or len(stem) > _LONGEST_STEM or _UNSPELLABLE.search(plain):
        start = stem if re.search("[a-z]", stem) else f"{kind}-{stem}"
        stem = f"{start[:_LONGEST_STEM].rstrip('-')}-{zlib.crc32(whole.encode()):08x}"
    numbered = (f"{stem}-{number}" for number in count(2))
    return next(each for each in chain([stem], numbered) if each not in taken)


# Counts and lists, as they stand in a sentence.

_MOST_NAMED = 12


def counted(count: int, thing: str, zero: str = "0") -> str:
    """As in "1 card" and "2 cards", or with `zero="no"`, "no cards"."""
    return f"{count or zero} {thing}{'' if abs(count) == 1 else 's'}"


def listed(names: Sequence[str], last: str = "and") -> str:
    """As in "Ana, Ben and Wim". A long list ends with how many more there are."""
    if len(names) > _MOST_NAMED:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def option_told(key: str) -> str:
    return f"“{key.replace('.', ' ').replace('_', ' ')}”"


def value_told(value: object) -> str:
    """An option's value."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "GM" if value == "gm" else str(value).replace("_", " ")


def as_words(name: str) -> str:
    """`RollDice`, `sanity.LoseSanity` and `fire-ball` give "Roll dice", "Lose sanity" and "Fire
    ball". It is for a thing whose own name is not at hand."""
    return re.sub("(?<=[a-z])(?=[A-Z])|[-_]", " ", name.rpartition(".")[2]).capitalize()


def side_name(side: str) -> str:
    """As it was typed, unless it is written like an id: `night-goblins` is "Night goblins"."""
    return as_words(side) if re.fullmatch("[a-z0-9_-]+", side) else side
