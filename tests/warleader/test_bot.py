"""The bot moves on objectives, charges, shoots and rallies."""

import pytest

from pbem.games.warleader import facts
from pbem.playtest import check_conformance
from tests.warleader.table import WARLEADER, given

FAR = "Axes 2 A20"


def played(*units, **more):
    game = given(*units, **more)
    game.scenario.send("ada", "\n".join(map(str, WARLEADER.ruleset.bot(game.scenario.desk(0)))), [9, 8] * 20)
    return game


def test_it_sends_a_unit_to_each_objective():
    game = played("Spears 1 I3", "Spears 2 I17", FAR, objectives=[{"hex": "5D3"}, {"hex": "5E17"}])
    assert game.state.objectives == {"5D3": 0, "5E17": 0}


def test_it_charges_but_not_into_woods():
    assert played("Lancers I10", "Levy E10").facts(facts.ChargeDeclared)
    assert not played("Lancers I10", "Levy E10", ground={"woods": "E10"}).facts(facts.ChargeDeclared)


def test_it_shoots_at_the_easier_target():
    game = played("Crossbows G10", "Axes 1 E9", "Levy F12", ground={"village": "E9"})
    assert game.attacks[0].odds.targets == ("Levy",)


def test_it_brings_its_leader_to_troops_that_need_rallying():
    game = played("Pikes H3 shaken pinned", "Spears 1 K15", "Reeve K10", FAR)
    assert game.state.board.distance(game["Reeve"].hex, game["Pikes"].hex) <= 2


def test_it_pulls_shaken_troops_out_of_a_losing_fight():
    assert played("Spears 1 G10 shaken", "Axes 1 F10").attacks == []


def test_it_digs_in_on_an_objective_that_the_enemy_threatens():
    assert "5G10" in played("Pikes G10", "Axes 1 A10", objectives=[{"hex": "5G10"}]).state.works


@pytest.mark.parametrize("scenario", ["toll-hill", "cold-kilns"])
def test_the_scenarios_with_magic_conform(scenario):
    assert check_conformance("warleader", 2, 2, {"scenario": scenario, "turns": 4}).moves > 8
