"""JSON as a person may have edited it."""

import json
import re
from collections.abc import Callable
from typing import Any

from rollbook_server.roster.cells import bad_roster, quoted

# A code fence, as round a file that was pasted in a chat. Its lines stay, empty.
_FENCE = re.compile(r"^```[a-z]*", re.MULTILINE)


def read_json(text: str, fix: str, key: Callable[[str], str] = str) -> object:
    """`fix` ends each refusal. Two keys are the same if `key` makes them so."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for name, value in pairs:
            if fields.setdefault(key(name), value) is not value:
                raise bad_roster(f"The JSON gives {quoted(name)} twice in one place. Delete one.")
        return fields

    try:
        return json.loads(_FENCE.sub("", text), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise bad_roster(f"The JSON is broken at {place}: {error.msg}. {fix}") from None
    except (ValueError, RecursionError):
        raise bad_roster(f"The JSON nests too deeply or holds a huge number. {fix}") from None
