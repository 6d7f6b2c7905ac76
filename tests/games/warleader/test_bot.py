"""The bot moves on objectives, picks its fights, rallies, and uses its spells, prayers and standing orders."""

import pytest

from pbem.games.warleader.bot import chances
from pbem.games.warleader.bot.threats import Threats
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.hexes import DIRECTIONS
from pbem.games.warleader.rules import combat, melee
from pbem.playtest import check_conformance
from tests.games.warleader.scenarios import WARLEADER, given

FAR = "Axes 2 A20"


def played(*units, **more):
    game = given(*units, **more)
    game.scenario.send("ada", "\n".join(map(str, WARLEADER.ruleset.bot(game.scenario.desk(0)))), [9, 8] * 20)
    return game


def test_it_sends_a_unit_to_each_objective():
    game = played("Spears 1 I3", "Spears 2 I17", FAR, objectives=[{"hex": "5D3"}, {"hex": "5E17"}])
    assert game.state.objectives == {"5D3": 0, "5E17": 0}


def test_it_charges_but_not_into_woods():
    assert played("Lancers K10", "Levy C10").facts(facts.ChargeDeclared)
    assert not played("Lancers K10", "Levy C10", ground={"woods": "C10"}).facts(facts.ChargeDeclared)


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


def answer(game):
    return [str(order) for order in WARLEADER.ruleset.bot(game.scenario.desk(0))]


@pytest.mark.parametrize("ours", DIRECTIONS)
@pytest.mark.parametrize("theirs", ["S", "NE shaken", "N broken"])
def test_its_quick_reckoning_of_a_blow_agrees_with_the_rules(ours, theirs):
    state = given(
        f"Lancers G10 {ours}", "Reeve G10", f"Axes 1 F10 {theirs}", "Champion F10", ground={"hill": "F10"}
    ).state
    threats, stack = Threats(state, 0), state.at("5G10")
    expected = chances.worth(state, melee.blow(state, stack, "5F10"))
    assert threats.blow(chances.fighter(state, stack), "N", threats.foes["5F10"]) == expected > 0


def test_h17_it_expects_a_close_volley_to_shake_veterans_about_one_time_in_five():
    assert chances.casualties(20 + combat.PER_EDGE * (4 - 3), 60) in (19, 20, 21)


def test_it_strikes_an_engaged_enemy_from_behind():
    game = played("Pikes G10", "Lancers F13 NW", "Axes 1 F10")
    assert game.where("Lancers") == "E10 S"


def test_it_strikes_the_enemy_with_something_to_lose_and_not_the_best_edge():
    game = given("Pikes G10 pinned", "Levy F10 fleeing", "Axes 1 G11 shaken")
    assert "strike Axes 1 with Pikes" in answer(game)


def test_in_the_last_turn_it_takes_two_objectives_with_one_unit():
    game = played("Lancers I10", FAR, turn=6, objectives=[{"hex": "5G10"}, {"hex": "5E8"}])
    assert game.state.objectives == {"5G10": 0, "5E8": 0}


def test_it_keeps_its_leader_out_of_the_reach_of_cavalry():
    game = played("Spears 1 G10", "Reeve G7", "Outriders B7")
    assert game["Reeve"].hex == game["Spears 1"].hex


@pytest.mark.parametrize(
    ("units", "order"),
    [
        (["Overseer H10", "Pikes G10 fleeing", "Spears 1 G12 shaken", FAR], "pray Courage on Pikes with Overseer"),
        (["Overseer H10", "Pikes G10", "Levy E10"], "pray Herald on"),
        (["Glasswright H10 4", "Levy E10 broken", "Axes 1 F12"], "cast Scorch on Levy with Glasswright"),
        (["Rainwright H10", "Pikes G10", "Axes 1 F10"], "cast Whet on Pikes with Rainwright"),
        (["Rainwright H10", FAR], "standing Rainwright cast Harden on weakest engaged in defense"),
    ],
)
def test_it_prays_casts_and_gives_standing_orders_in_a_seat_that_has_none(units, order):
    assert any(order in line for line in answer(given(*units)))


def test_it_wastes_no_spell_or_prayer_far_from_the_enemy():
    assert not played("Rainwright K2", "Overseer K2", "Pikes K2", FAR).facts(facts.Invoked)


@pytest.mark.parametrize("scenario", ["toll-hill", "cold-kilns"])
def test_the_scenarios_with_magic_conform(scenario):
    assert check_conformance("warleader", 2, 3, {"scenario": scenario, "turns": 4}).moves > 8
