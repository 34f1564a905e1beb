"""Rules that a release has mended keep their old form, so that an audit can hold an old game to
exactly the rules that it was played by. Nothing but an audit ever takes the old form."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, get_args

from msgspec import Struct

# Oldest first.
Release = Literal["0.1.0", "0.2.0"]
RELEASES: tuple[Release, ...] = get_args(Release)


class Mend(Struct, frozen=True):
    """`rule` says what holds from that release on."""

    release: Release
    rule: str


class Rollback(Struct):
    """Of the mends since `release`: all, or `only` some. `met` gathers those that came up."""

    release: Release
    only: set[Mend] | None = None
    met: dict[Mend, None] = {}


_rollback: ContextVar[Rollback | None] = ContextVar("rollback", default=None)


def mended(release: Release, rule: str) -> bool:
    """True, unless an audit is deciding a command as an earlier release did."""
    if (back := _rollback.get()) is None:
        return True
    mend = Mend(release, rule)
    if RELEASES.index(release) <= RELEASES.index(back.release):
        return True
    if back.only is not None and mend not in back.only:
        return True
    back.met[mend] = None
    return False


@contextmanager
def rolled_back(back: Rollback | None) -> Iterator[None]:
    token = _rollback.set(back)
    try:
        yield
    finally:
        _rollback.reset(token)
