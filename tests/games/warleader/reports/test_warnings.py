"""Traps that a letter warns of, or that the reader keeps a player out of."""

import pytest

from pbem.engine.parsing.reader import read
from pbem.games.warleader.reports import unit_options
from tests.games.warleader.scenarios import WARLEADER, given
from tests.support.readings import outcome


def line(game, unit):
    return unit_options.of(game.state, game[unit])


def reading(game, text):
    found = read(WARLEADER.ruleset.grammar(game.state.setup), text.splitlines(), desk=game.scenario.desk(0))
    return [str(entry.order) for entry in found.entries], " ".join(problem.reason for problem in found.problems)


def test_a_charge_that_the_ground_would_break_is_not_offered_as_one():
    assert "can charge Levy" in line(given("Lancers H10", "Levy E10"), "Lancers")
    game = given("Lancers H10", "Levy E10", ground={"ford": "E10"})
    assert "would lose a charge at Levy to the ford" in line(game, "Lancers")
    assert "can charge" not in line(game, "Lancers")
    assert "charge Lancers" not in game.report("ada")


@pytest.mark.parametrize(
    ("hex", "warning", "survives"),
    [("J10", "before its next rally", False), ("I10", "fails its next rally", True), ("E10", "no orders.$", True)],
)
def test_a_broken_unit_near_the_edge_is_warned_of(hex, warning, survives):
    game = given(f"Spears 1 {hex} broken", "Spears 2 F2", "Pikes F4", "Axes 1 A20")
    assert warning in line(game, "Spears 1") + "$"
    game.when("ada", "end").when("ben", "end", [98] * survives)
    assert ("Spears 1" in game) == survives


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("move Spears 1 N\nadvance Spears 1 and Reeve", "move Spears 1 N; advance Spears 1; advance Reeve"),
        ("move Reeve N\nadvance Spears 2 and Reeve", "move Reeve N; advance Spears 2 and Reeve"),
        ("move Spears 1 and Spears 2 to 1G10", "move Spears 2 to 1G10; move Spears 1 toward 1G10"),
    ],
)
def test_one_order_will_do_for_units_in_different_hexes(typed, meant):
    assert outcome("ford", typed) == meant


def test_a_hex_spell_on_a_unit_that_leaves_is_asked_about():
    game = given("Rainwright H10", "Glasswright H11", "Spears 1 G10", "Axes 1 A20")
    _, doubt = reading(game, "pray Shelter on Spears 1\nmove Spears 1 to F10")
    assert "Shelter stays on 5G10, which Spears 1 leaves" in doubt
    orders, doubt = reading(game, "move Spears 1 to F10\npray Shelter on Spears 1")
    assert (orders[1], "where it stops" in doubt) == ("pray Shelter on 5F10", True)
    assert reading(game, "pray Shelter on F10\nmove Spears 1 to F10")[1] == ""
    assert reading(game, "pray Shelter on Spears 1\nface Spears 1 NE")[1] == ""
    assert "Fog (2 points, range 6, stays on its hex)" in game.report("ada")


@pytest.mark.parametrize(
    ("status", "order", "warned"),
    [
        (" shaken", "move Spears 1 toward 5B10", True),
        (" shaken", "attack Levy with Spears 1", True),
        (" shaken", "move Spears 1 toward 5I10", False),
        (" shaken", "build with Spears 1", False),
        ("", "move Spears 1 toward 5B10", False),
    ],
)
def test_a_shaken_unit_that_would_march_on_by_itself_is_warned_of(status, order, warned):
    game = given(f"Spears 1 I10{status}", "Levy A10").when("ada", f"{order} every turn")
    assert ('unless you write "halt Spears 1"' in game.report("ada")) == warned
    assert "march on" not in game.when("ada", "halt Spears 1").report("ada")
