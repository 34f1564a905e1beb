"""Dice that fall the same way in every run, for games whose moves are drawn at random.

Faces follow from the server's seeds, the log's id and the command's id, so all three are fixed.
The faces are still derived as ever, and so every receipt verifies.
"""

import random
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

from rollbook_server.ledger import seeds
from rollbook_server.store import creation
from tests.support import server
from tests.support.forked import Script

_SERVE = """from rollbook_server.__main__ import main
from tests.support.seeded import seeded_dice
with seeded_dice({seed!r}):
    main()"""


@contextmanager
def seeded_dice(seed):
    """For a `Store` in this process. Sessions get the same ids too, so give it a new database."""
    chance = random.Random(f"dice {seed}")

    def digits(size):
        return chance.randbytes(size).hex()

    with (
        patch.object(seeds, "new_seed", lambda: digits(32)),
        patch.object(creation, "secrets", SimpleNamespace(token_hex=digits)),
        patch.object(server, "new_id", lambda: digits(16)),
    ):
        yield


@contextmanager
def seeded_server(folder, seed, **popen):
    """A server of its own, to be given one command at a time."""
    url, launcher = f"sqlite:///{folder / 'rollbook.db'}", Script(_SERVE.format(seed=seed))
    own = server.Server(url, folder, launcher=launcher)
    with seeded_dice(f"ids {seed}"), own.launch(**popen):
        yield own.ready()
        assert "Traceback" not in own.log, own.log
