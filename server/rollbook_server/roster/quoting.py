"""Text in a list that would be taken for the list's own punctuation goes in double quotes."""

import json
import re
from contextlib import suppress

from rollbook_server.plain_text import printable

_PLAIN = re.compile(r"[^\W\d_](?:[\w.'’-]| (?=[^\W\d_])){0,99}")
# After a digit or a letter it marks inches, and opens nothing.
_QUOTED = re.compile(r'(?<![^\s;,|(:])"(?:[^"\\\r\n]|\\.)*"')
# No file that is read holds a NUL.
_STAND_IN = re.compile("\0([0-9]+)\0")


def written(text: str, plain: re.Pattern[str] = _PLAIN) -> str:
    if plain.fullmatch(text):
        return text
    letters = json.dumps(text, ensure_ascii=False)
    return "".join([c if printable(c) == c else f"\\u{ord(c):04x}" for c in letters])


class Quotes:
    """A cell's text with a stand-in for each quotation, so that patterns pass over them."""

    def __init__(self, text: str) -> None:
        self._quotations: list[str] = []
        self.masked = _QUOTED.sub(self._stand_in, text.replace("\0", ""))

    def _stand_in(self, quotation: re.Match[str]) -> str:
        self._quotations.append(quotation[0])
        return f"\0{len(self._quotations) - 1}\0"

    def restored(self, part: str) -> str:
        """A part that is one quotation loses its quotes. Those inside a longer one are kept."""
        text = _STAND_IN.sub(lambda found: self._quotations[int(found[1])], part)
        if _STAND_IN.fullmatch(part):
            with suppress(ValueError):
                return str(json.loads(text, strict=False))
        return text
