"""Rollbook from a checkout, with nothing installed but Python.

    python3 dev.py demo [flags]    serve a sample session; flags go to `rollbook serve`
    python3 dev.py test [flags]    run the tests; flags go to pytest
    python3 dev.py test --quick    run only the tests of the rules, the rosters and the API
    python3 dev.py lint            run the linters and the type checkers
    python3 dev.py types           write the clients' types again from the server's schemas
    python3 dev.py bench [flags]   run the benchmarks

Each first makes the environment in .venv, or brings it up to date.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
BOT_PROJECT = "clients/discord/pyproject.toml"


def run(*command: str) -> None:
    path = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    with subprocess.Popen(command, cwd=ROOT, env={**os.environ, "PATH": path}) as process:
        try:
            process.wait()
        except KeyboardInterrupt:
            # The child has had the same Ctrl-C, and is stopping cleanly.
            process.wait()
    if process.returncode:
        sys.exit(process.returncode)


def together(*jobs: Callable[[], None]) -> None:
    """Two at a time. Every job is done, and then the first that failed ends the program."""
    with ThreadPoolExecutor(2) as pool:
        for job in [pool.submit(job) for job in jobs]:
            job.result()


def once(name: str, inputs: list[str], *command: str) -> None:
    """Runs an install, unless it has been run here since its inputs last changed."""
    stamp = ENVIRONMENT / f"{name}.installed"
    digest = hashlib.sha256(b"".join((ROOT / each).read_bytes() for each in inputs)).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Installing {name}...", flush=True)
        run(*command)
        stamp.write_text(digest)


def install(*, tools: bool) -> None:
    if not any(PROGRAMS.glob("pip*")):
        # Linked, as by `python -m venv`: a copy of some interpreters cannot find their library.
        venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
    pip = (PYTHON, "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e")
    inputs = ["pyproject.toml", "constraints.txt"]
    if not tools:
        once("Rollbook", inputs, *pip, ".")
        return

    def python_tools() -> None:
        once("the Python tools", inputs, *pip, ".[dev]")
        for name in ("sanity", "barrow"):
            once(f"the {name} pack", [f"examples/{name}/pyproject.toml"], *pip, f"examples/{name}")
        # The client that it needs is on the path already, and hikari is among the tools.
        once("the Discord bot", [BOT_PROJECT], *pip, "clients/discord", "--no-deps")

    together(python_tools, javascript_tools)


def javascript_tools() -> None:
    if npm := shutil.which("npm"):
        quiet = ("--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error")
        once("the JavaScript tools", ["package.json"], npm, "install", *quiet)


def lint() -> None:
    npm = shutil.which("npm") or sys.exit("The JavaScript checks need Node 20 or later, with npm.")
    together(
        partial(run, PYTHON, "-m", "mypy"),
        partial(run, PYTHON, "-m", "ruff", "check"),
        partial(run, PYTHON, "-m", "ruff", "format", "--check"),
        partial(run, npm, "run", "--silent", "lint"),
        partial(run, PYTHON, "clients/generate.py", "--check"),
        partial(run, npm, "run", "--silent", "types"),
        partial(run, str(PROGRAMS / "lint-imports")),
        partial(run, str(PROGRAMS / "lint-imports"), "--no-cache", BOT_PROJECT),
    )


def main() -> None:
    task, *flags = sys.argv[1:] or [""]
    if task not in ("demo", "test", "lint", "types", "bench"):
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Rollbook needs Python 3.11 or later.")
    if sysconfig.get_platform() == "win-arm64":
        sys.exit("psycopg has no build for this Python. Use an x64 Python, which Windows emulates.")
    install(tools=task != "demo")
    if task == "demo":
        run(PYTHON, "-m", "rollbook_server", "serve", "--demo", *flags)
    elif task == "test":
        # The files keep the order that tests/conftest.py gives them.
        workers = ("-n", "2", "--dist", "loadfile", "--no-loadscope-reorder")
        run(PYTHON, "-m", "pytest", *workers, *flags)
    elif task == "types":
        run(PYTHON, "clients/generate.py")
    elif task == "bench":
        run(PYTHON, "-m", "bench", *flags)
    else:
        lint()


if __name__ == "__main__":
    main()
