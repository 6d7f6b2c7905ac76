"""The page "Add your own game", followed in a fresh folder."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from pbem.engine import Ruleset

ROOT = Path(__file__).parents[2]


def test_a_renamed_copy_of_the_example_installs_conforms_and_plays(tmp_path):
    def renamed(text):
        return text.replace("treasure", "truffles").replace("Treasure", "Truffles")

    def run(*command):
        env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.run(command, cwd=source, env=env, check=True, capture_output=True, text=True).stdout

    (source := tmp_path / "truffles").mkdir()
    for name in ("pbem_treasure.py", "pyproject.toml", "test_treasure.py"):
        (source / renamed(name)).write_text(renamed((ROOT / "examples/treasure" / name).read_text()))
    run(
        sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", tmp_path / "site", "."
    )
    (source / "pbem_truffles.py").unlink()
    assert "2 passed" in run(sys.executable, "-m", "pytest", "-q")
    totals = json.loads(run(Path(sys.executable).with_name("pbem"), "simulate", "truffles", "--games", "2", "--json"))
    assert (totals["finished"], totals["errors"]) == (2, 0)


def test_the_page_covers_every_hook():
    hooks = [name for name, value in vars(Ruleset).items() if callable(value) and not name.startswith("_")]
    page = (ROOT / "docs/rulesets.md").read_text()
    assert len(hooks) > 20
    assert [hook for hook in hooks if not re.search(rf"`{hook}\(", page)] == []
