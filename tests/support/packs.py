"""The built-in rulebook, and servers whose installed packs differ from this environment's."""

from pathlib import Path

from rollbook_domain.pack import Rulebook
from rollbook_domain.packs import BUILT_IN
from tests.support.forked import Script

RULES = Rulebook(BUILT_IN)

_LAUNCH = """
import sys
sys.path[:0] = {folders!r}
from rollbook_server import packs
everything = packs.entry_points
packs.entry_points = lambda **which: [
    each for each in everything(**which) if each.name not in {without!r}
]
from rollbook_server.__main__ import main
main()
"""


def launcher(*folders, without=()):
    """For `Server(..., launcher=…)`: with the packs in these folders, and without those named."""
    script = _LAUNCH.format(folders=[str(each) for each in folders], without=tuple(without))
    return Script(script)


def install(folder, id, source, console=None):
    """Lays out a distribution as pip would. `source` defines `PACK`; `console` is an index.js."""
    package, about = Path(folder, f"pack_{id}"), Path(folder, f"pack_{id}-1.0.dist-info")
    package.mkdir(parents=True)
    (package / "__init__.py").write_text(source, "utf-8")
    if console is not None:
        (package / "console").mkdir()
        (package / "console/index.js").write_text(console, "utf-8")
    about.mkdir()
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: pack-{id}\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(f"[rollbook.packs]\n{id} = pack_{id}:PACK\n")
    return folder


class Whole:
    """The rulebook as one pack, so that the events which hold options have theirs."""

    events, commands, options = [*RULES.events.values()], [*RULES.commands.values()], RULES.options
