"""The packs that this server has: the built-in ones, and those that the host has installed."""

import re
import sys
from collections import defaultdict
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from msgspec import Struct

from rollbook_domain.kernel.decide.pack import Pack
from rollbook_domain.kernel.model.errors import PackError
from rollbook_domain.kernel.rulebook.rulebook import Rulebook
from rollbook_domain.packs import BUILT_IN

GROUP = "rollbook.packs"


class Installed(Struct, frozen=True):
    rules: Rulebook
    # By id: the distribution that brought a pack, and the folder of its console module.
    sources: dict[str, str]
    consoles: dict[str, Path]
    # Why each of the others was left out. One broken pack must not stop every table.
    problems: list[str]


def installed_packs() -> Installed:
    found: list[tuple[EntryPoint, Pack]] = []
    problems = []
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        try:
            found.append((entry, _load(entry)))
        except Exception as error:
            problems.append(_problem(entry, error))

    packs, sources = [*BUILT_IN], {}
    sharing: dict[Path, list[str]] = defaultdict(list)
    while found:
        have = {pack.id for pack in packs}
        entry, pack = each = next((e for e in found if have.issuperset(e[1].requires)), found[0])
        found.remove(each)
        try:
            Rulebook([*packs, pack])
        except Exception as error:
            problems.append(_problem(entry, error))
            continue
        packs.append(pack)
        sources[pack.id] = _source(entry)
        sharing[Path(sys.modules[entry.module].__file__ or "").with_name("console")].append(pack.id)
    consoles = {
        id: it for folder, ids in sharing.items() for id, it in _consoles(folder, ids).items()
    }
    return Installed(Rulebook(packs), sources, consoles, problems)


def _consoles(folder: Path, ids: list[str]) -> dict[str, Path]:
    """The folder of each one's module, for the packs of one Python package. A module that is not
    in a pack's own folder is for those whose commands or state it names, or else for the first."""
    own = {id: folder / id for id in ids if (folder / id / "index.js").is_file()}
    if not (folder / "index.js").is_file():
        return own
    others = [id for id in ids if id not in own]
    scripts = [it for it in folder.rglob("*.js") if not any(map(it.is_relative_to, own.values()))]
    source = b"".join([each.read_bytes() for each in scripts])
    named = [id for id in others if re.search(rf"[\"'`]{id}\.(?!js\b|css\b)\w".encode(), source)]
    return own | dict.fromkeys(named or others[:1], folder)


def _load(entry: EntryPoint) -> Pack:
    pack = entry.load()
    if not isinstance(pack, Pack):
        raise PackError("That is not a Pack. Point the entry point at one, as in `module:PACK`.")
    if pack.built_in:
        raise PackError("Only Rollbook's own packs are `built_in`.")
    pack.version = pack.version or (entry.dist.version if entry.dist else "")
    return pack


def _source(entry: EntryPoint) -> str:
    return f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.module


def _problem(entry: EntryPoint, error: Exception) -> str:
    cause = str(error) if isinstance(error, PackError) else f"{type(error).__name__}: {error}"
    return f"{entry.value}, from {_source(entry)}, is left out. {cause}"
