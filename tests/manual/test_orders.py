"""Every example order is played.

A block opens with "orders GAME SCENARIO". The moves of docs/examples/SCENARIO.toml are played, and then the block is
sent by the first seat that is asked. With a fourth word, "each", every line is sent alone from that position.
"""

import tomllib

import pytest

from pbem.engine.language import read
from pbem.history.formats import format_of
from pbem.playtest.scenario import Scenario
from tests.manual.pages import ROOT, blocks


def staged(game, name):
    file = tomllib.loads((ROOT / f"docs/examples/{name}.toml").read_text())
    assert file["ruleset"] == game
    scenario = Scenario(format_of(game), file["seats"], file.get("options", {}), file.get("position"))
    for move in file.get("moves", ()):
        scenario.send(move["seat"], move["orders"], move.get("dice", ()))
    return scenario


@pytest.mark.parametrize("block", blocks("orders"), ids=str)
def test_the_orders_are_accepted_and_none_is_skipped(block):
    if len(block.marks) < 2:
        play = Scenario(format_of((*block.marks, "warlords")[0]), ["Ada", "Ben"], {}, None).last.play
        grammar = play.ruleset.grammar(play.setup)
        assert [read(grammar, [line]).problems for line in block.text.splitlines() if "Bot" not in line].count([])
        return
    game, name, *each = block.marks
    assert each in ([], ["each"])
    scenario = staged(game, name)
    start = scenario.last
    for text in block.text.splitlines() if each else [block.text]:
        scenario.last = start
        results = scenario.send(scenario.names[start.play.pending.prompts[0].question.seat], text).results
        assert results, text
        assert [(result.text, result.note) for result in results if result.outcome == "skipped"] == []
