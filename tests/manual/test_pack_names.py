"""The manual has every name that a pack's author may use."""

import ast
import inspect
import re
from pathlib import Path

import pytest

from rollbook_domain import pack
from rollbook_domain.packs import characters, d20

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [DOCS / "reference/packs.md", *DOCS.glob("guides/pack-*.md"), DOCS / "reference/story.md"]
# Only what is written as code counts, since many of the names are ordinary words.
CODE = re.findall(r"```.*?```|`[^`]+`", "".join([it.read_text("utf-8") for it in PAGES]), re.S)
NAMED = set(re.findall(r"\w+", " ".join(CODE)))
PUBLIC = pack, characters, d20


def test_each_name_that_pack_py_exports_is_in_the_manual():
    assert [name for name in pack.__all__ if name not in NAMED] == []


@pytest.mark.parametrize("kind", [pack.Command, pack.Play])
def test_so_is_all_that_a_command_declares_and_that_a_play_offers(kind):
    names = {*vars(kind), *inspect.get_annotations(kind)}
    assert sorted(name for name in names - NAMED if not name.startswith("_")) == []


@pytest.mark.parametrize("module", [characters, d20])
def test_so_is_each_helper_of_the_packs_that_others_build_on(module):
    helpers = [name for name in module.__all__ if inspect.isfunction(getattr(module, name))]
    assert [name for name in helpers if name not in NAMED] == []


@pytest.mark.parametrize("name", ["sanity", "barrow"])
def test_an_example_pack_imports_only_names_that_are_in_the_manual(name):
    public = {it.__name__: it.__all__ for it in PUBLIC}
    used = set()
    for file in DOCS.parent.glob(f"examples/{name}/rollbook_*/*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                assert not any(it.name.startswith("rollbook") for it in node.names), file
            elif isinstance(node, ast.ImportFrom) and re.match(
                rf"rollbook_(?!{name})", node.module
            ):
                used |= {(node.module, it.name) for it in node.names}
    assert used
    assert [it for it in used if it[1] not in NAMED.intersection(public.get(it[0], ()))] == []


def test_the_example_of_a_whole_game_is_under_300_lines():
    files = [*DOCS.parent.glob("examples/barrow/rollbook_barrow/**/*")]
    source = [it.read_text("utf-8") for it in files if it.suffix in (".py", ".js", ".css")]
    assert 0 < "".join(source).count("\n") < 300
