"""Whoever knows their way around one game knows it around all."""

import re

import pytest

from tests.support.matches import SHIPPED
from tests.support.paths import ROOT

SECTION = (
    (ROOT / "docs/developing/architecture.md").read_text().partition("## A game's modules")[2].partition("\n## ")[0]
)
MODULES = [name for row in re.findall(r"(?m)^\| (`.*?) \|", SECTION) for name in re.findall(r"`(.+?)`", row)]


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_each_game_has_the_modules_that_the_manual_lists(ruleset):
    package = ROOT / "pbem/games" / ruleset
    assert len(MODULES) > 20
    assert [name for name in MODULES if not ((package / name).is_dir() or (package / f"{name}.py").exists())] == []
