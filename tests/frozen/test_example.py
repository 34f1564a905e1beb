"""A pack that was written against a release still passes its own tests."""

import subprocess
import sys

from tests.frozen.releases import holding, load


def test_the_example_packs_of_each_release_pass_their_tests_unchanged(tmp_path):
    for release in holding("example"):
        folder = tmp_path / release.name
        for name, source in load(release, "example").items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(source, "utf-8")
        # With -m the folder comes first on the path, before today's copy of the pack.
        command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", "tests"]
        ran = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        assert ran.returncode == 0, ran.stdout + ran.stderr
