"""What each command line takes, in the form of a function's parameters: see names.py."""

import re
import subprocess
import sys
import typing
from enum import EnumType

import typer

from rollbook_server.cli.main import app
from rollbook_server.settings import Settings


def _choices(hint):
    kinds = (hint, *typing.get_args(hint))
    return [each.value for kind in kinds if isinstance(kind, EnumType) for each in kind]


def _parameters(command):
    hints = typing.get_type_hints(command.callback)
    for each in command.params:
        if each.param_type_name == "argument":
            yield [each.name, "POSITIONAL_ONLY", not each.required]
            continue
        for flag in (*each.opts, *each.secondary_opts):
            yield [flag, "KEYWORD_ONLY", not each.required]
        yield from _optional(f"{each.opts[0]} {it}" for it in _choices(hints[each.name]))


def _optional(names):
    return [[name, "KEYWORD_ONLY", True] for name in sorted(set(names))]


def command_lines():
    commands = typer.main.get_command(app).commands
    found = {f"rollbook {name}": list(_parameters(each)) for name, each in commands.items()}
    found["settings"] = [
        [f"ROLLBOOK_{name.upper()}", "KEYWORD_ONLY", not field.is_required()]
        for name, field in Settings.model_fields.items()
    ]
    witness = ["-m", "rollbook_client", "witness"]
    helped = subprocess.check_output([sys.executable, *witness, "--help"], encoding="utf-8")
    found[" ".join(["python", *witness])] = _optional(re.findall(r"(?<!\S)--[a-z-]+", helped))
    return found
