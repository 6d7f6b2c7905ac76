"""Retreat, advance and victory (3.16, 3.17, H11, H12)."""

import pytest

from pbem.games.warleader.model import facts
from pbem.games.warleader.rules import victory
from tests.games.warleader.scenarios import MISS, PASS, given

FAR = "Axes 2 A20"


def retreated(*units, dice=(), **more):
    return given(*units, FAR, **more).when("ada", "pause after retreat", dice)


@pytest.mark.parametrize(
    ("units", "end"),
    [
        (["Spears 1 C10 NE retreat"], "D10 NE"),
        (["Spears 1 C10 broken"], "D10 N"),
        (["Spears 1 C10 broken retreat"], "D10 N"),
        (["Spears 1 C10 broken", "Chief B10 broken"], "E10 N"),
        (["Spears 1 C10 fleeing retreat"], "G10 N"),
    ],
)
def test_h11_how_far_a_unit_goes_whatever_the_terrain_costs(units, end):
    game = retreated(*units, ground={"woods": "D10 E10"})
    assert (game.where("Spears 1"), game["Spears 1"].markers) == (end, ())


def test_h11_the_attacker_retreats_first_and_nobody_fires():
    game = given("Spears 1 G5 broken", "Crossbows C12 S", "Axes 1 H12 broken", attacker=1)
    game.when("ben", "pause after retreat")
    assert ([step.units for step in game.facts(facts.Stepped)], game.attacks) == ([("Axes 1",), ("Spears 1",)], [])


@pytest.mark.parametrize(("enemy", "end"), [("Chief D13", "5D9"), ("Chief D7", "5D11"), ("Chief A10", "5D11")])
def test_h11_a_tie_goes_away_from_the_enemy_and_then_clockwise(enemy, end):
    assert retreated("Spears 1 C10 retreat", enemy, ground={"water": "D10"})["Spears 1"].hex == end


def test_h11_enemy_fronts_are_barred():
    assert retreated("Spears 1 C10 retreat", "Axes 1 E11 N")["Spears 1"].hex == "5D9"


def test_h11_an_overstacked_unit_goes_on_until_it_has_room():
    assert retreated("Spears 1 C10 retreat", "Pikes D10", "Lancers E10")["Spears 1"].hex == "5F10"


@pytest.mark.parametrize(("friend", "end"), [([], "5D10"), (["Pikes D10"], "5C10")])
def test_h11_a_blocked_unit_stops_in_its_last_legal_hex_and_suffers_a_casualty(friend, end):
    game = retreated("Spears 1 C10 broken", "Chief B10 broken", *friend, ground={"water": "E9 E10 E11"})
    assert (game["Spears 1"].hex, game["Spears 1"].status) == (end, "fleeing")


def test_h11_stepping_off_the_home_edge_eliminates():
    game = retreated("Spears 1 I10 fleeing", "Pikes J3 broken", "Axes 1 A5 retreat")
    assert (game.state.eliminated, game.where("Pikes")) == (["Spears 1", "Axes 1"], "K3 N")


@pytest.mark.parametrize(("troops", "leader"), [("retreat", "5D10"), ("broken", "5D10"), ("fleeing", "5C10")])
def test_h11_unbroken_ics_go_with_their_gc_unless_it_flees(troops, leader):
    assert retreated(f"Spears 1 C10 {troops}", "Reeve C10")["Reeve"].hex == leader


def test_h11_an_ic_with_its_own_marker_does_not_retreat_twice():
    assert retreated("Spears 1 C10 retreat", "Reeve C10 retreat")["Reeve"].hex == "5D10"


def test_3_17_a_fit_unit_steps_into_a_front_hex_keeping_its_facing_and_then_turns():
    game = given("Spears 1 G10", "Pikes G5", FAR, ground={"woods": "G11"})
    game.when("ada", "advance Spears 1 NE face NW; advance Pikes to F6")
    assert (game.where("Spears 1"), game.where("Pikes")) == ("G11 NW", "F6 N")


@pytest.mark.parametrize(
    ("units", "order", "reason"),
    [
        (["Pikes G10 shaken"], "advance Pikes", "only Fit"),
        (["Pikes G10"], "advance Pikes SE", "Front hexes"),
        (["Pikes G10"], "advance Pikes to H10", "Front hexes"),
        (["Pikes G10", "Reeve F10"], "advance Pikes", "not open"),
        (["Pikes G10"], "advance Pikes NW", "water"),
        (["Pikes A10"], "advance Pikes", "off the map"),
        (["Pikes G10"], "advance Pikes; advance Pikes", "step once"),
        (["Pikes G10"], "advance: face Pikes NE; advance Pikes", "step once"),
        (["Pikes G10"], "advance Pikes face SE", "one hexside"),
        (["Pikes G10"], "advance Pikes face NE; face Pikes SE", "already"),
        (["Pikes G10 broken"], "advance: face Pikes NE", "Broken"),
    ],
)
def test_3_17_what_may_not_be_done_in_the_advance_phase(units, order, reason):
    assert reason in given(*units, FAR, ground={"water": "G9"}).refuses("ada", order).reason


def test_an_advance_to_a_far_hex_is_a_move():
    assert given("Pikes G10", FAR).when("ada", "advance Pikes to E10").where("Pikes") == "E10 N"


def test_3_17_a_shaken_unit_may_still_turn():
    assert given("Pikes G10 shaken", FAR).when("ada", "advance: face Pikes NW").where("Pikes") == "G10 NW"


def test_h11_a_stack_advances_together_from_front_to_front_and_draws_no_fire():
    game = given("Pikes G10", "Reeve G10", "Slingers F10").when("ben", "standing Slingers fire any in movement")
    game.when("ada", "advance Pikes and Reeve NE", [MISS, PASS, MISS])
    assert (game["Pikes"].hex, game["Reeve"].hex, len(game.attacks)) == ("5G11", "5G11", 2)


@pytest.mark.parametrize(("dice", "outcome"), [([0, MISS], "done"), ([MISS, MISS], "skipped")])
def test_an_advance_into_the_enemys_hex_happens_if_the_fight_clears_it(dice, outcome):
    assert given("Pikes G10", "Axes 1 F10").when("ada", "advance Pikes to F10", dice).outcomes == [outcome]


OBJECTIVES = [{"hex": "5F10"}, {"hex": "5F3", "held_by": "north"}]


@pytest.mark.parametrize(("unit", "holder"), [("Pikes G10", 0), ("Pikes G10 shaken", 0), ("Reeve G10", None)])
def test_h12_an_objective_belongs_to_whoever_last_had_a_standing_gc_on_it(unit, holder):
    game = given(unit, FAR, objectives=OBJECTIVES).when("ada", f"move {unit.split()[0]} N N")
    assert game.state.objectives == {"5F10": holder, "5F3": 1}


def test_h12_a_broken_unit_takes_an_objective_only_when_it_rallies_there():
    game = given("Pikes E3 broken", "Spears 1 K1", FAR, attacker=1, objectives=OBJECTIVES).when(
        "ben", "pause after retreat"
    )
    assert game.state.objectives["5F3"] == 1
    assert game.when("ben", "end", [1]).state.objectives["5F3"] == 0


def test_h12_points():
    lost = "Lancers B1 fleeing", "Reeve B3 fleeing", "Spears 1 K5 fleeing", "Pikes B7 broken", "Spears 2 B9 shaken"
    game = retreated(*lost, "Ember Saint B11 fleeing anchored", objectives=OBJECTIVES)
    assert (victory.points(game.state, 0), victory.points(game.state, 1)) == (0, 3 + 3 + 2 + 1 + 3)


def test_h12_an_army_collapses_at_half_its_gcs_but_only_when_a_game_turn_ends():
    game = given("Pikes K1", "Levy K15 fleeing", FAR, "Chief A1", objectives=OBJECTIVES).when("ada", "end")
    assert game.pending.ending is None
    assert game.when("ben", "end").winners == ["ada"]
    assert given("Pikes K1", "Levy K15 fleeing", "Axes 1 A1", FAR, attacker=1).when("ben", "end").pending.ending is None


def test_h12_a_mutual_collapse_goes_to_points():
    game = given("Pikes K1", "Lancers B5 fleeing", "Levy K15 fleeing", FAR, attacker=1).when("ben", "end")
    assert (game.winners, "both armies collapsed" in game.pending.ending.reason) == (["ben"], True)


@pytest.mark.parametrize(("objectives", "winners"), [(OBJECTIVES, ["ben"]), ([], ["ada", "ben"])])
def test_h12_after_the_last_turn_points_decide_and_equal_totals_draw(objectives, winners):
    assert given("Pikes K1", FAR, attacker=1, turn=6, objectives=objectives).when("ben", "end").winners == winners


def test_resigning_gives_the_other_side_the_game():
    assert given("Pikes K1", FAR).when("ben", "resign confirm").winners == ["ada"]
