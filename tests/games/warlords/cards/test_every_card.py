"""No card goes without a test of its own."""

import ast
import re
from pathlib import Path

from tests.games.warlords.scenarios import WARLORDS


def test_every_card_with_a_text_has_a_test_that_plays_it_and_asserts():
    tests = {
        node.name: ast.unparse(node)
        for file in Path(__file__).parent.glob("test_*.py")
        for node in ast.parse(file.read_text()).body
        if isinstance(node, ast.FunctionDef)
    }

    def tested(name):
        source = tests.get("test_" + re.sub(r"\W+", "_", name.lower().replace("'", "")), "")
        return name in source.replace("\\'", "'") and ".when(" in source and "assert " in source

    # The creatures with no text share one test, which runs for each of them.
    assert [card.name for card in WARLORDS.ruleset.catalog() if card.text and not tested(card.name)] == []
