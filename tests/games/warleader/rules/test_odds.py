"""The odds that the house rules were designed to give (H17), from seeded trials of the real steps."""

from dataclasses import replace

import pytest

from pbem.engine.dice import Stream
from pbem.engine.records import working_copy
from pbem.engine.run import Run
from pbem.games.warleader.rules import fire, melee
from pbem.games.warleader.rules.combat import RollAttack
from tests.games.warleader.scenarios import army, given

TRIALS = 1500


def trials(game):
    play, dice = game.scenario.last.play, Stream(b"odds", [], 1)
    return (Run(replace(play, state=working_copy(play.state)), dice, 9) for _ in range(TRIALS))


@pytest.mark.parametrize(("ground", "wins", "losses"), [({}, 45, 45), ({"woods": "F10"}, 35, 57)])
def test_h17_two_veteran_units_fight_until_one_breaks(ground, wins, losses):
    game, ends = given("Spears 1 G10", "Veils F10", ground=ground, north=army("moth-court", "veils")), []
    for run in trials(game):
        while all(standing := [id in run.state.units and run.state.units[id].stands for id in ("Spears 1", "Veils")]):
            run.intervene(lambda context: [melee.Melee()])
        ends.append(standing)
    shares = [100 * ends.count(end) / TRIALS for end in ([True, False], [False, True])]
    assert shares == pytest.approx([wins, losses], abs=4)


def test_h17_a_close_volley_of_strength_four_shakes_one_time_in_five():
    game, shaken = given("Spears 1 G10", "Needlers E10"), 0
    for run in trials(game):
        run.intervene(lambda context: [RollAttack(fire.shot(context.state, game["Needlers"], "5G10"))])
        shaken += run.state.units["Spears 1"].status != "fit"
    assert 100 * shaken / TRIALS == pytest.approx(19, abs=3)
