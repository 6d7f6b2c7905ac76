"""Deployment and the Defender's standing orders (H14, H15)."""

import pytest

from pbem.engine.desk import as_lines
from pbem.games.warleader.model import facts
from tests.games.warleader.scenarios import MISS, given, new_game


def shots(standing, orders, *units, count):
    game = given(*units, "Needlers C10")
    if standing:
        game.when("ben", standing)
    game.when("ada", f"{orders}; pause after defense", [MISS] * count)
    return [(phase, a.odds.hex[1:]) for phase, a in zip(game.by_phase(facts.AttackMade), game.attacks, strict=True)]


@pytest.mark.parametrize(
    ("standing", "expected"),
    [
        ("", [("movement", "F10"), ("defense", "E10")]),
        ("standing Needlers fire any", [("movement", "H10"), ("defense", "E10")]),
        ("standing Needlers fire any within 4 in movement", [("movement", "G10")]),
        ("standing Needlers fire any in defense", [("defense", "E10")]),
        ("standing Needlers fire infantry within 2", [("movement", "E10"), ("defense", "E10")]),
        ("standing Needlers fire cavalry", []),
        ("standing Needlers fire chargers", []),
        ("standing Needlers fire Pikes", [("defense", "E13")]),
        ("standing Needlers fire Pikes; standing Needlers fire any in defense", [("defense", "E13")]),
        ("standing Needlers fire any in defense; standing Needlers fire Pikes", [("defense", "E10")]),
        ("standing Needlers fire never", []),
        ("standing Needlers fire never; cancel Needlers", [("movement", "F10"), ("defense", "E10")]),
    ],
)
def test_h15_fire_clauses_are_tested_at_every_hex_and_again_in_defense(standing, expected):
    assert shots(standing, "move Spears 1 N 4", "Spears 1 I10", "Pikes E13", count=len(expected)) == expected


def test_h15_a_clause_for_chargers_waits_for_one():
    orders = "charge Lancers at Needlers via F10 E10 D10"
    assert shots("standing Needlers fire chargers within 2 in movement", orders, "Lancers G10", count=1) == [
        ("movement", "E10")
    ]


def test_h15_units_fire_in_the_order_of_their_ids():
    game = given("Spears 1 H10", "Needlers E11", "Slingers E10").when("ada", "move Spears 1 N", [MISS, MISS])
    assert [attack.odds.units for attack in game.attacks] == [("Slingers",), ("Needlers",)]


def clauses(game, seat):
    return [str(given.clause).removeprefix("standing ") for given in game.state.standing[seat].clauses]


def test_h15_standing_orders_persist_until_a_later_turns_replace_them():
    game = given("Crossbows K1", "Axes 1 A20")
    game.when(
        "ada", "standing Crossbows fire chargers; standing Crossbows fire any; standing Crossbows strike cavalry; end"
    )
    game.when("ben", "end")
    assert clauses(game, 0) == ["Crossbows fire chargers", "Crossbows fire any", "Crossbows strike cavalry"]
    game.when("ada", "standing Crossbows fire any within 1; standing Crossbows fire any within 2")
    assert clauses(game, 0) == ["Crossbows strike cavalry", "Crossbows fire any within 2"]


def test_h15_standing_orders_are_secret():
    game = given("Crossbows K1", "Axes 1 A20").when("ada", "standing Crossbows fire chargers; ask contact")
    assert "chargers" in game.report("ada")
    assert "chargers" not in game.knowledge("ben") + game.report("ben")
    assert ['"ask_contact":true' in game.knowledge(name) for name in ("ada", "ben")] == [True, False]


@pytest.mark.parametrize(
    ("clause", "cast"),
    [
        ("Harden on nearest in defense", [("defense", "Crossbows")]),
        ("Harden on weakest engaged in battle", [("battle", "Spears 1")]),
        ("Harden on Pikes", [("defense", "Pikes")]),
        ("Harden on weakest engaged", [("defense", "Spears 1"), ("battle", "Pikes")]),
        ("Harden on weakest engaged keep 1", [("defense", "Spears 1")]),
        ("Harden on Lancers", []),
        ("Fog on nearest", [("defense", "5I10")]),
        ("Fog on E10", [("defense", "5E10")]),
    ],
)
def test_h15_spell_clauses(clause, cast):
    units = "Rainwright H10", "Crossbows I10 spent", "Spears 1 G12", "Pikes G8", "Axes 1 F12 broken", "Levy F8 broken"
    game = given(*units, attacker=1).when("ada", f"standing Rainwright cast {clause}")
    game.scenario.send("ben", "pause after battle")
    targets = [fact.target for fact in game.facts(facts.Invoked)]
    assert list(zip(game.by_phase(facts.Invoked), targets, strict=True)) == cast


def test_h15_nothing_is_cast_by_default():
    assert given("Pikes G10", "Lampthief E10").when("ada", "pause after battle").facts(facts.Invoked) == []


def test_a_standing_strike_chooses_the_defenders_target():
    game = given("Pikes G10", "Reeve G11", "Axes 1 F10").when("ben", "standing Axes 1 strike infantry")
    assert game.when("ada", "pause after battle", [MISS] * 3).attacks[-1].odds.targets == ("Pikes",)


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ("standing Pikes fire any", "no ranged attack"),
        ("standing Slingers fire any", "the enemy's"),
        ("standing Crossbows fire Pikes", "your own side"),
        ("standing Rainwright cast Dread on nearest", "Whet, Harden or Fog"),
        ("standing Rainwright cast Whet on Levy", "not on your side"),
        ("standing Crossbows fire any in battle", "Movement and Defense"),
        ("standing Rainwright cast Whet on nearest in movement", "Defense and Battle"),
    ],
)
def test_standing_orders_that_could_never_act_are_refused(order, reason):
    assert reason in given("Pikes G10", "Levy A1").refuses("ada", order).reason


def test_a_check_stops_where_a_standing_order_might_act_and_shows_nothing_of_it():
    game = given("Spears 1 I10", "Needlers C10").when("ben", "standing Needlers fire never")
    order = game.format.ruleset.grammar(game.state.setup).parse("move Spears 1 N N")
    foreseen = game.scenario.desk(0).check(as_lines([order])).facts
    assert [fact.hex for fact in foreseen if isinstance(fact, facts.Stepped)] == ["5H10"]


def test_h15_deployment_takes_one_mail_each_with_the_second_mover_first():
    game = new_game()
    assert (game.asked, game.state.army(0)) == ([("ben", "deploy")], [])
    assert game.when("ben", "deploy Outriders at A3 facing SE; standing Slingers fire never").asked == [
        ("ada", "deploy")
    ]
    assert (game.when("ada", "ready").asked, game.where("Outriders")) == ([("ada", "turn")], "A3 SE")


def test_a_unit_left_undeployed_makes_way_for_one_that_is():
    game = new_game()
    taken = game["Axes 1"].hex
    game.when("ben", f"deploy Outriders at {taken}")
    assert (game["Outriders"].hex, game.state.board.distance(game["Axes 1"].hex, taken)) == (taken, 1)


@pytest.mark.parametrize(
    ("orders", "reason"),
    [
        ("deploy Outriders at D3", "three rows at the north edge"),
        ("deploy Outriders at A3; deploy Axes 1 at A3", "overstacked"),
        ("deploy Lancers at A3", "the enemy's"),
        ("stakes at A3", "free stakes for 0"),
        ("move Outriders toward A3", "has not begun"),
    ],
)
def test_h14_faulty_deployments_are_refused_with_a_suggestion_that_works(orders, reason):
    game = new_game()
    problem = game.refuses("ben", orders)
    assert reason in problem.reason
    assert not problem.suggestion or game.allows("ben", problem.suggestion)


def test_h14_the_league_has_two_free_stakes_and_the_objectives_on_the_toll_hill():
    game = new_game(scenario="toll-hill")
    assert "free stakes for 2" in game.refuses("ben", "stakes at 1J3; stakes at 1J4; stakes at 1J5").reason
    assert "water" in game.refuses("ben", "deploy Reeve at 1F3").reason
    game.when("ben", "stakes at 1J3 facing SE")
    assert game.state.works["1J3"].stakes == ("NE", "SE", "S")
    assert (len(game.state.works), set(game.state.objectives.values())) == (2, {1})
    assert "3F1 to 3K20" in game.refuses("ada", "deploy Chief at 3E10").reason
