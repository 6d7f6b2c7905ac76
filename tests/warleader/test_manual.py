"""The manual says what the code does."""

import re
from pathlib import Path

from pbem.engine.report import as_text
from pbem.games.warleader import manual
from pbem.playtest.scenario import run_file
from tests.warleader.table import WARLEADER, new_game

DOCS = Path(__file__).parents[2] / "docs"


def test_the_reference_page_is_what_make_docs_writes():
    assert (DOCS / "warleader-units.md").read_text() == manual.markdown()


def test_every_verb_is_explained():
    page, grammar = (DOCS / "warleader-orders.md").read_text(), WARLEADER.ruleset.grammar(new_game().state.setup)
    assert [verb.words[0] for verb in grammar.verbs[:-2] if not re.search(rf"[`\n]{verb.words[0]} ", page)] == []


def test_the_example_scenario_plays_the_worked_charge():
    told = " ".join(as_text(run_file((DOCS / "examples/charge.toml").read_text(), lambda id: {})).split())
    assert "rolled 60 +10 1MC = 70 against 70, a setback. Now marked to retreat." in told
