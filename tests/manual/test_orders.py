"""The games' examples are played: orders, rulings, scenario files and the README's letter."""

import pytest
from click.testing import CliRunner

from pbem.cli import main
from pbem.engine.parsing.reader import read
from pbem.engine.run import Run
from pbem.history.formats import format_of
from pbem.playtest.scenario import LoadedDice, Scenario
from tests.manual.pages import ROOT, blocks, staged
from tests.support.briefs import brief_of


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


@pytest.mark.parametrize("block", [block for block in blocks("words") if len(block.marks) > 1], ids=str)
def test_the_rulings_can_be_made(block):
    """One that cannot raises IllegalOrder."""
    facts = []
    for line in block.text.splitlines():
        play = staged(*block.marks[:2]).last.play
        correction = play.ruleset.grammar(play.setup).correction(line.removeprefix("ruling ").partition(" because ")[0])
        run = Run(play, LoadedDice(), 99)
        run.intervene(lambda context, run=run, correction=correction: run.ruleset.correct(context, correction))
        facts += run.facts
    assert facts


@pytest.mark.parametrize("file", sorted((ROOT / "docs/examples").glob("*.toml")), ids=lambda file: file.stem)
def test_each_scenario_file_plays_to_its_end(file):
    result = CliRunner().invoke(main, ["scenario", str(file)], catch_exceptions=False)
    assert (result.exit_code, "In the end" in result.output, "Dice left over" in result.output) == (0, True, False)
    assert result.output.count("Refused.") == file.read_text().count("# This is refused")


@pytest.mark.parametrize("block", [block for block in blocks("text") if "letter" in block.marks], ids=str)
def test_a_quoted_letter_is_as_the_game_writes_it(block):
    scenario = staged(*block.marks[1:])
    play, facts = scenario.last.play, scenario.last.facts
    seat = play.pending.prompts[0].question.seat
    desk = scenario.desk(seat)
    letter = brief_of(desk, desk, [told.fact for told in facts if told.reaches(seat)])
    assert [part for part in block.text.split("[...]\n") if part.rstrip() not in letter] == []
