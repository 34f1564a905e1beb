"""The terms of the text index. Each is a digest of a fact and of one reader who may know it.

A search asks only for its own reader's terms, so it can find nothing in a sealed entry. And since
a database sees only digests, no text of a member's is ever taken for its query syntax.
"""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2s
from typing import Literal

from rollbook_domain.kernel.model.audience import EVERYONE
from rollbook_domain.kernel.model.table import Member

# Such as ("word", "dragon") or ("character", "mira").
Fact = tuple[Literal["is", "word", "character", "member", "type"], str]

TOLD: Fact = ("is", "told")
MARKED: Fact = ("is", "marked")
GAME: Fact = ("is", "game")
# So many positions share a term, by which a search can keep to one part of a long log.
BLOCK = 8192

# Letters whose accent Unicode does not take apart.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe"}
)
# Thai, Lao, kana, Chinese characters and pictures have no spaces between them, so each is a word.
_UNSPACED = "\u0e00-\u0eff\u2600-\u27bf\u3040-\u30ff\u3400-\u9fff\U0001f000-\U0003ffff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")


def words_of(text: str) -> list[Fact]:
    """Without case or accents."""
    plain = unicodedata.normalize("NFKD", text).casefold()
    if not plain.isascii():
        plain = "".join([each for each in plain if unicodedata.category(each) not in ("Mn", "Cf")])
    return [("word", word) for word in _WORD.findall(plain.translate(_PLAIN))]


def block_term(place: int) -> str:
    """For the block of the log that holds this position. It is no digest, since it is no secret."""
    return f"block{place // BLOCK}"


def terms_for(audience: str, facts: list[Fact]) -> list[str]:
    """What an entry with this audience adds to the index."""
    group, *members = audience.split(",")
    readers = [group, *[f"@{each}" for each in members]]
    return [_term(reader, fact) for reader in readers for fact in facts]


def terms_sought(member: Member, fact: Fact) -> tuple[str, str]:
    """The member may know the fact if either term is there."""
    return _term(EVERYONE, fact), _term("gm" if member.role == "gm" else f"@{member.id}", fact)


@lru_cache(4096)
def _term(reader: str, fact: Fact) -> str:
    return blake2s("\n".join([reader, *fact]).encode(), digest_size=8).hexdigest()
