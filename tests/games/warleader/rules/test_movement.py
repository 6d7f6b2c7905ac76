"""Facing, stacking, terrain, moves, charges and field defenses (3.13, H3 to H5)."""

import pytest

from pbem.games.warleader.model import facts
from pbem.games.warleader.rules.queries import is_engaged, lead
from tests.games.warleader.scenarios import MISS, PASS, given, modifiers

FAR = "Axes 2 A20"


@pytest.mark.parametrize(
    ("ground", "foot", "mounted"),
    [
        ({}, 1, 1),
        ({"hill": "F10"}, 2, 2),
        ({"hill": "F10 G10"}, 1, 1),
        ({"hill": "G10"}, 1, 1),
        ({"woods": "F10"}, 2, 4),
        ({"village": "F10"}, 1, 2),
        ({"marsh": "F10"}, 3, 4),
        ({"ford": "F10"}, 3, 4),
        ({"water": "F10"}, None, None),
        ({"woods": "F10", "roads": ["F10-G10"]}, 1, 1),
        ({"woods": "F10", "roads": ["E10-F10"]}, 2, 4),
        ({"water": "F10", "roads": ["F10-G10"]}, 1, 1),
        ({"water": "F10", "roads": ["E10-F10"]}, None, None),
    ],
)
def test_h4_terrain_costs(ground, foot, mounted):
    board = given(ground=ground).state.board
    assert (board.cost("5G10", "5F10", False), board.cost("5G10", "5F10", True)) == (foot, mounted)


def test_h4_artillery_pays_as_cavalry_and_a_creature_as_foot():
    game = given("Springald G10", "Clay Walker G11", FAR, ground={"woods": "F10 F11"})
    assert "costs at least 4" in game.refuses("ada", "move Springald to F10").reason
    assert game.when("ada", "move Clay Walker to F11").where("Clay Walker") == "F11 N"


def test_h5_each_step_turns_the_unit_and_one_turn_at_the_end_is_free():
    game = given("Spears 1 J10", FAR).when("ada", "move Spears 1 N NE SE S face SW")
    assert [step.facing for step in game.facts(facts.Stepped)] == ["N", "NE", "SE", "S"]
    assert game.where("Spears 1") == "J12 SW"


@pytest.mark.parametrize(
    ("order", "legal"),
    [
        ("N N N N face SE", False),
        ("N N N face SE", True),
        ("N N N face S", False),
        ("S S", True),
        ("S S S", False),
        ("SE SE SE", True),
        ("SE SE SE SE", False),
    ],
)
def test_h5_other_turns_cost_a_point_a_hexside(order, legal):
    game = given("Spears 1 F10", FAR)
    assert game.allows("ada", f"move Spears 1 {order}") == legal


def test_h5_an_ic_turns_freely():
    assert given("Reeve B10", FAR).when("ada", "move Reeve S 8 face N").where("Reeve") == "J10 N"


def test_a_face_order_below_a_move_is_its_last_turn():
    game = given("Spears 1 J10", FAR).when("ada", "move Spears 1 N N N; face Spears 1 SE")
    assert (game.where("Spears 1"), game.by_phase(facts.Turned)) == ("G10 SE", ["movement"])


def test_h5_a_stack_moves_at_its_lowest_movement_factor():
    game = given("Pikes J10", "Reeve J10", FAR)
    assert "3 movement points" in game.refuses("ada", "move Pikes and Reeve N 4").reason
    game.when("ada", "move Reeve and Pikes N 3")
    assert (game.where("Pikes"), game.where("Reeve")) == ("G10 N", "G10 N")


def test_h5_a_unit_moves_once_and_a_broken_one_not_at_all():
    game = given("Spears 1 J10 shaken", "Pikes J5 broken", FAR)
    assert "Broken" in game.refuses("ada", "move Pikes N").reason
    assert "has had its move" in game.when("ada", "move Spears 1 N").refuses("ada", "move Spears 1 N").reason


def test_h3_a_hex_holds_one_gc_and_two_ics_but_friends_may_be_passed():
    game = given("Spears 1 G10", "Reeve G10", "Overseer G10", "Pikes H10", "Rainwright H10", FAR)
    assert "one GC and two ICs" in game.refuses("ada", "move Pikes to G10").reason
    assert "one GC and two ICs" in game.refuses("ada", "move Rainwright to Spears 1").reason
    assert game.when("ada", "move Pikes N N").where("Pikes") == "F10 N"


def test_h3_nobody_enters_an_enemys_hex():
    game = given("Spears 1 G10", "Chief F10")
    assert "held by the enemy" in game.refuses("ada", "move Spears 1 to F10").reason
    assert not game.allows("ada", "move Spears 1 N N")


def test_h3_the_lead_unit_is_the_gc_or_the_ic_with_most_defense_or_the_first():
    state = given("Chief F10", "Champion F10", "Reeve H10", "Overseer H10", "Rainwright K1", "Pikes K1").state
    assert [lead(state, state.at(hex)).id for hex in ("5F10", "5H10", "5K1")] == ["Champion", "Reeve", "Pikes"]


def test_h3_any_adjacent_enemy_engages():
    game = given("Spears 1 G10", "Pikes K1", "Chief H10 fleeing")
    assert (is_engaged(game.state, game["Spears 1"]), is_engaged(game.state, game["Pikes"])) == (True, False)


@pytest.mark.parametrize(
    ("enemy", "stops"),
    [
        ("Axes 1 G11", True),
        ("Axes 1 G11 shaken", True),
        ("Axes 1 G11 broken", False),
        ("Chief G11", False),
        ("Axes 1 G11 NE", False),
    ],
)
def test_h5_the_front_of_a_standing_enemy_gc_ends_a_move(enemy, stops):
    game = given("Spears 1 I10", enemy)
    assert (game.allows("ada", "move Spears 1 N N"), game.allows("ada", "move Spears 1 N N N")) == (True, not stops)


def test_h5_a_unit_in_an_enemys_front_may_only_turn_or_withdraw_one_hex():
    game = given("Spears 1 G10", "Axes 1 F10")
    assert "may only turn, or withdraw to 5H11, 5H10 or 5H9" in game.refuses("ada", "move Spears 1 to I10").reason
    assert not game.allows("ada", "move Spears 1 to G11")
    assert not game.allows("ada", "move Spears 1 to H10 face NE")
    assert game.allows("ada", "face Spears 1 S")
    assert game.when("ada", "withdraw Spears 1 S").where("Spears 1") == "H10 N"


def test_2_34_a_withdrawal_still_cannot_cost_more_than_the_movement_factor():
    assert not given("Springald G10", "Axes 1 F10", ground={"woods": "H10"}).allows("ada", "move Springald to H10")


def test_the_route_is_found_round_obstacles_and_toward_goes_as_far_as_it_can():
    game = given("Spears 1 H10", "Pikes K3", FAR, ground={"water": "G10"})
    game.when("ada", "move Spears 1 to F10; move Pikes toward A3")
    assert (game["Spears 1"].hex, game.where("Pikes")) == ("5F10", "H3 N")


def test_attack_closes_in_by_the_flank_if_it_can():
    game = given("Lancers H10", "Axes 1 F10").when(
        "ada", "attack Axes 1 with Lancers; pause after battle", [MISS, PASS, MISS]
    )
    assert [term.name for term in game.attacks[0].odds.defense] == ["Axes 1", "Rear"]


def charged(*units, dice=(MISS, MISS), **more):
    game = given("Lancers I10", *units, **more)
    return game.when("ada", "charge Lancers at F10 via H10 G10; pause after battle", dice)


def test_h16_1_the_worked_charge():
    game = charged("Axes 1 F10", dice=[53, 34, 60])
    assert [(a.odds.edge, a.score, a.result) for a in game.attacks] == [(12, -17, "CAS"), (2, 24, "1MC")]
    assert (game["Axes 1"].status, game["Lancers"].status, game["Lancers"].markers) == ("shaken", "fit", ("retreat",))
    assert "AF 14 (8 +6 charge) against DF 2: Edge 12. Blood 5, Bone 3: 53 -10 Elite -60 Edge = -17" in game.story(
        "ben"
    )


@pytest.mark.parametrize(
    ("units", "ground", "reason"),
    [
        (["Lancers I10 shaken", "Axes 1 F10"], {}, "must be Fit"),
        (["Lancers I10", "Axes 1 F10", "Chief J10"], {}, "engaged"),
        (["Lancers H10", "Axes 1 F10"], {}, "at least 3"),
        (["Lancers I10 S", "Axes 1 F10"], {}, "Front arc"),
        (["Lancers I10", "Axes 1 F10"], {"woods": "H10"}, "blocked by the woods at 5H10"),
        (["Lancers K10", "Axes 1 A10"], {}, "8 movement points"),
        (["Lancers I10", "Axes 1 F10"], {"marsh": "H9 H10 H11 I9 I11"}, "clear, road or hill"),
    ],
)
def test_h5_what_a_charge_needs(units, ground, reason):
    assert reason in given(*units, ground=ground).refuses("ada", "charge Lancers at Axes 1").reason


def test_h5_a_charge_may_follow_a_road_through_marsh_but_pays_for_no_turn():
    game = given("Lancers I10", "Axes 1 F10", ground={"marsh": "H9 H10 H11 I9 I11", "roads": ["H10-I10"]})
    assert game.allows("ada", "charge Lancers at Axes 1")
    assert not game.allows("ada", "charge Lancers at Axes 1 via J10")


def test_h5_only_cavalry_charges_and_a_charge_cannot_be_recalled():
    game = given("Lancers I10", "Spears 1 I11", "Axes 1 F10")
    assert "not Cavalry" in game.refuses("ada", "charge Spears 1 at Axes 1").reason
    assert "cannot be recalled" in game.when("ada", "charge Lancers at Axes 1").refuses("ada", "move Lancers S").reason


@pytest.mark.parametrize(
    ("more", "cancelled"),
    [
        ({"ground": {"hill": "F10"}}, False),
        ({"ground": {"woods": "F10"}}, True),
        ({"ground": {"village": "F10"}}, True),
        ({"ground": {"marsh": "F10"}}, True),
        ({"works": [{"hex": "5F10", "stakes": ["S"]}]}, True),
        ({"works": [{"hex": "5F10", "earthwork": ["S"]}]}, True),
        ({"works": [{"hex": "5F10", "stakes": ["N", "SE"]}]}, False),
    ],
)
def test_h5_ground_and_defenses_cancel_both_benefits_of_a_charge(more, cancelled):
    game = given("Lancers I10", "Axes 1 F10", **more)
    game.scenario.send("ada", "charge Lancers at F10 via H10 G10; pause after battle", [9, 8])
    assert (game.attacks[0].odds.kind, game.attacks[0].odds.edge) == (("melee", 6) if cancelled else ("charge", 12))


@pytest.mark.parametrize(
    ("pikes", "kind"), [("Pikes H10", "melee"), ("Pikes H10 shaken", "charge"), ("Pikes H10 S", "charge")]
)
def test_h5_the_front_of_fit_pikes_cancels_a_charge(pikes, kind):
    game = given(pikes, "Outriders E10", attacker=1)
    game.scenario.send("ben", "charge Outriders at Pikes via F10 G10; pause after battle", [9, 8])
    assert game.attacks[0].odds.kind == kind


def test_h5_a_target_broken_by_the_charge_does_not_strike_back():
    assert len(charged("Axes 1 F10", dice=[0]).attacks) == 1


@pytest.mark.parametrize(("dice", "status"), [([35, 90], "fit"), ([1, 90], "shaken")])
def test_h5_a_charger_that_is_pinned_or_hurt_halts_and_loses_the_charge(dice, status):
    game = given("Lancers I10", "Slingers F10").when("ben", "standing Slingers fire chargers within 2 in movement")
    game.when("ada", "charge Lancers at F10 via H10 G10; pause after battle", dice)
    assert (game.where("Lancers"), game["Lancers"].status, game["Lancers"].done.charge) == ("H10 N", status, None)


def test_a_unit_stopped_by_fire_among_friends_falls_back_to_where_there_is_room():
    game = given("Spears 1 I10", "Pikes H10", "Needlers D10").when("ben", "standing Needlers fire Spears 1")
    game.when("ada", "move Spears 1 N N", [21, 90, PASS])
    assert game.where("Spears 1") == "I10 N"


def test_a_leader_stays_with_troops_that_fire_stops():
    game = given("Spears 1 I10", "Reeve I10", "Needlers D10").when("ben", "standing Needlers fire any")
    game.when("ada", "move Spears 1 and Reeve N N", [31, PASS, 90])
    assert (game["Spears 1"].hex, game["Reeve"].hex) == ("5H10", "5H10")


def test_h5_building_makes_stakes_and_then_an_earthwork_on_the_front():
    game = given("Spears 1 G10", "Crossbows K1", FAR).when("ada", "build with Spears 1; end")
    assert game.state.works["5G10"].stakes == ("N", "NE", "NW")
    game.when("ben", "end").when("ada", "build with Spears 1; end").when("ben", "end")
    assert (game.state.works["5G10"].stakes, game.state.works["5G10"].earthwork) == ((), ("N", "NE", "NW"))
    assert "earthwork already" in game.refuses("ada", "build with Spears 1").reason


@pytest.mark.parametrize(
    ("unit", "orders", "reason"),
    [
        ("Lancers G10", "build with Lancers", "not Infantry"),
        ("Pikes G10 shaken", "build with Pikes", "must be Fit"),
        ("Pikes F10", "build with Pikes", "engaged"),
        ("Pikes G10 pinned", "build with Pikes", "Pinned"),
        ("Pikes G10", "move Pikes S; build with Pikes", "has had its move"),
        ("Crossbows G10", "fire Crossbows at Levy; build with Crossbows", "forfeits"),
    ],
)
def test_h5_who_may_not_build(unit, orders, reason):
    assert reason in given(unit, "Levy E10").refuses("ada", orders).reason


@pytest.mark.parametrize(
    ("works", "cover"), [({"earthwork": ["S"]}, 10), ({"earthwork": ["N"]}, None), ({"stakes": ["S"]}, None)]
)
def test_h5_an_earthwork_covers_any_occupant_across_its_hexsides(works, cover):
    game = given("Crossbows G10", "Levy E10", works=[{"hex": "5E10", **works}])
    assert modifiers(game.when("ada", "fire Crossbows at Levy", [MISS]).attacks[0]).get("earthwork") == cover
