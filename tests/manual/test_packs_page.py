"""Does what the tutorial and the guide to packs say, from an empty folder."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.packs import launcher
from tests.support.server import Member, Server, ok

DOCS = Path(__file__).parents[2] / "docs"
NAMES = ["tutorials/first-pack.md", "guides/pack-rules.md", "guides/pack-pools.md"]
PAGE = "".join((DOCS / name).read_text("utf-8") for name in NAMES)
FILES = dict(re.findall(r'```\w+ title="(.*?)"\n(.*?)```', PAGE, re.S))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("house-rules")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def python(folder, *arguments):
    ran = subprocess.run(
        [sys.executable, "-m", *arguments], cwd=folder, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def test_a_pack_with_one_command_is_under_forty_lines():
    assert len(FILES["house_rules/torches.py"].splitlines()) < 40


def test_the_pages_own_tests_pass(folder):
    assert f"{PAGE.count('def test_')} passed" in python(folder, "pytest", "-p", "no:cacheprovider")


def test_the_pages_packs_install_and_play(folder, tmp_path):
    (second,) = re.findall(r'`(luck = ".*?")`', PAGE)
    project = FILES["pyproject.toml"].replace("torches = ", f"{second}\ntorches = ")
    (folder / "pyproject.toml").write_text(project)
    offline = ["--no-index", "--no-build-isolation", "--no-deps"]
    python(folder, "pip", "install", *offline, "--target", tmp_path / "site", ".")

    with Server(
        f"sqlite:///{tmp_path}/log.db", tmp_path, launcher=launcher(tmp_path / "site")
    ) as server:
        made = server.as_host("POST", "/sessions", json={"name": "Cave", "packs": ["torches"]})
        gm = Member(server, **ok(made, 201))
        gm.give("torches.LightTorch")
        gm.give("EnablePack", pack="luck")
        state = gm.state()
    assert state["packs"] == ["torches", "characters", "luck"]
    assert (state["torches.left"], state["luck.cursed"], state["options"]["luck.stake"]) == (
        2,
        [],
        2,
    )


def test_every_file_that_the_architecture_names_is_there():
    root = Path(__file__).parents[2]
    named = set(
        re.findall(r"`(\w+/[\w/]+\.py)`", (root / "docs/architecture.md").read_text("utf-8"))
    )
    homes = [root, root / "domain/rollbook_domain", root / "server/rollbook_server"]
    assert len(named) > 10
    assert [name for name in named if not any((home / name).exists() for home in homes)] == []
