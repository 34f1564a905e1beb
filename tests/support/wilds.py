"""The game of the manual's guide, and the words that must never show at its table."""

import re
from pathlib import Path

_GUIDE = (Path(__file__).parents[2] / "docs/guides/pack-games.md").read_text("utf-8")
(WILDS,) = re.findall(r'```python title="wilds.py"\n(.*?)```', _GUIDE, re.S)

OUR_WORDS = re.compile(
    r"\b(?:I\.Q|M\.E|M\.A|P\.[SPEB]|S\.D\.C)\b|\b(?:iq|sdc|spd|coma|psi|psychic|melee|parr(?:y|ies)"
    r"|dodges?|spells?|defences?|power.points?|natural.twenty)\b|_sdc\b",
    re.IGNORECASE,
)
