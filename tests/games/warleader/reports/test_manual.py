"""The manual says what the code does."""

import re

from pbem.engine.render.report import as_text
from pbem.games.warleader.reports import units_page
from pbem.playtest.scenario import run_file
from tests.games.warleader.scenarios import WARLEADER, new_game
from tests.support.paths import ROOT

DOCS = ROOT / "docs"


def test_the_reference_page_is_what_make_docs_writes():
    assert (DOCS / "games/warleader-units.md").read_text() == units_page.markdown()


def test_every_verb_is_explained():
    page, grammar = (DOCS / "games/warleader-orders.md").read_text(), WARLEADER.ruleset.grammar(new_game().state.setup)
    assert [verb.words[0] for verb in grammar.verbs[:-2] if not re.search(rf"[`\n]{verb.words[0]} ", page)] == []


def test_the_example_scenario_plays_the_worked_charge():
    told = " ".join(as_text(run_file((DOCS / "examples/charge.toml").read_text(), lambda id: {})).split())
    assert "rolled 60 +10 1MC = 70 against 70, a setback. Now marked to retreat." in told
