"""Spell points, spells, prayers and supernatural beings (3.11, 3.16, H9, H10)."""

import pytest

from pbem.games.warleader.model import facts
from pbem.games.warleader.rules.queries import sees
from tests.games.warleader.scenarios import MISS, PASS, given, modifiers

FAIL, FAR = 98, "Axes 2 A20"


def test_h9_points_start_at_power_and_grow_each_own_order_phase_to_three_times_it():
    game = given("Rainwright K1", FAR)
    points = [game["Rainwright"].spell_points]
    for name in ["ada", "ben"] * 3:
        points.append(game.when(name, "end")["Rainwright"].spell_points)
    assert points == [2, 2, 4, 4, 6, 6, 6]


@pytest.mark.parametrize(
    ("units", "roll", "works"),
    [
        (["Rainwright H10"], 70, True),
        (["Rainwright H10"], 71, False),
        (["Rainwright H10 shaken"], 60, True),
        (["Rainwright H10 shaken"], 61, False),
        (["Rainwright H10 shaken", "Levy I10"], 50, True),
        (["Rainwright H10 shaken", "Levy I10"], 51, False),
    ],
)
def test_h9_a_caster_pays_and_then_rolls_against_its_skill(units, roll, works):
    game = given(*units, "Pikes G10", FAR).when("ada", "cast Whet on Pikes", [roll])
    assert (bool(game.spells), game["Rainwright"].spell_points) == (works, 1)


def test_h6_double_zero_refunds_a_spell_and_bone_nine_tests_its_caster():
    assert given("Rainwright H10", FAR).when("ada", "cast Fog on F10", [0])["Rainwright"].spell_points == 2
    game = given("Rainwright H10", FAR).when("ada", "cast Fog on F10", [19, 66])
    assert (game.spells, game["Rainwright"].status) == ([("Fog", "5F10")], "shaken")


@pytest.mark.parametrize(
    ("units", "order", "reason"),
    [
        (["Rainwright H10 0", "Pikes G10"], "cast Whet on Pikes", "costs 1"),
        (["Rainwright K10", "Pikes G10"], "cast Whet on Pikes", "range of 3"),
        (["Rainwright I10", "Spears 1 H10", "Pikes G10"], "cast Whet on Pikes", "cannot see"),
        (["Rainwright H10 broken", "Pikes G10"], "cast Whet on Pikes", "Broken"),
        (["Rainwright H10", "Levy F10"], "cast Whet on Levy", "one of your own"),
        (["Rainwright H10", "Pikes G10"], "cast Whet on Pikes; cast Whet on Pikes", "does not stack"),
        (["Rainwright H10", "Pikes G10"], "cast Fog on I10; cast Whet on Pikes", "has 0 spell points"),
        (["Rainwright H10", "Levy F10"], "cast Dread on Levy", "None of your units knows"),
        (["Glasswright H10", "Levy F10"], "cast Unweave on Levy", "no lasting spell"),
        (["Overseer H10", "Pikes G10"], "pray Courage on Pikes", "Fit already"),
        (["Overseer H10", "Pikes G10"], "pray Herald on G10", "not an open hex"),
        (["Overseer H10", "Pikes G10 shaken"], "pray Herald on I10; pray Courage on Pikes", "one prayer"),
        (["Overseer H10", "Ember Saint G10"], "pray Herald on I10", "on the map already"),
    ],
)
def test_h9_what_may_not_be_cast_or_prayed_for(units, order, reason):
    assert reason in given(*units, FAR).refuses("ada", order).reason


def test_h9_whet_and_harden_add_two_even_to_an_engaged_unit_behind_the_caster():
    game = given("Rainwright H10 S", "Pikes G10", "Axes 1 F10")
    game.when("ada", "cast Whet on Pikes; cast Harden on Pikes; pause after battle", [PASS, PASS, MISS, PASS, MISS])
    assert [attack.odds.edge for attack in game.attacks] == [6 + 2 - 2, 9 - 4 - 2]


def test_h9_fog_blocks_sight_even_from_a_hill_and_covers_against_fire():
    game = given("Rainwright H11", "Crossbows G10", "Levy E10", ground={"hill": "G10"})
    game.when("ada", "cast Fog on Levy; fire Crossbows at Levy", [PASS, MISS])
    assert (modifiers(game.attacks[0])["Fog"], sees(game.state, "5G10", "5D10")) == (20, False)


def test_h9_dread_is_a_pr_check_at_twenty():
    game = given("Pikes H10", "Lampthief E10", attacker=1).when("ben", "cast Dread on Pikes", [PASS, 41])
    assert (game.checks, game["Pikes"].markers) == ([("Pikes", "pin", 61)], ("pinned",))


def test_h9_scorch_is_strength_eight_with_only_twenty_and_fire_cover():
    game = given("Glasswright J10 shaken pinned 3", "Axes 1 E10", ground={"woods": "E10"})
    game.when("ada", "cast Scorch on Axes 1", [PASS, 99])
    assert (game.attacks[0].odds.edge, modifiers(game.attacks[0])) == (6, {"fire": 20, "woods": 20})


def test_h9_unweave_ends_a_spell_or_forces_a_planar_check():
    game = given("Glasswright H10 6", "Lampthief C12", "Pale Swarm D8", attacker=1)
    game.when("ben", "cast Fog on E12; end", [PASS, PASS])
    game.when("ada", "cast Unweave on E12; cast Unweave on Pale Swarm", [PASS, PASS, 61])
    assert (game.spells, game.checks, game["Pale Swarm"].markers) == ([], [("Pale Swarm", "planar", 71)], ("fading",))


def spellbound(points):
    game = given(f"Rainwright H10 {points}", "Pikes G10", "Spears 1 H11", "Needlers C10 spent")
    return game.when("ada", "cast Whet on Pikes; cast Harden on Pikes; cast Whet on Spears 1; end", [PASS] * 3)


def test_h9_each_lasting_spell_costs_a_point_a_turn_and_the_oldest_are_kept():
    game = spellbound(3).when("ben", "end").when("ada", "pause after order")
    assert (game.spells, game["Rainwright"].spell_points) == ([("Whet", "Pikes"), ("Harden", "Pikes")], 0)


def test_a_released_spell_costs_nothing():
    game = spellbound(3).when("ben", "end").when("ada", "release Whet; pause after order")
    assert (game.spells, game["Rainwright"].spell_points) == ([("Harden", "Pikes")], 1)


def test_h9_spells_end_when_their_caster_breaks():
    game = given("Rainwright H10", "Pikes I10", "Needlers D10 spent").when("ada", "cast Whet on Pikes; end", [PASS])
    assert game.when("ben", "fire Needlers at Rainwright", [0]).spells == []


@pytest.mark.parametrize(("first", "second", "status"), [(40, 30, "shaken"), (40, 31, "broken"), (0, 40, "shaken")])
def test_h9_each_prayer_granted_makes_the_next_ten_harder_unless_by_double_zero(first, second, status):
    game = given("Overseer E10", "Pikes B10 fleeing", FAR).when("ada", "pray Courage on Pikes; end", [first])
    game.when("ben", "end", [FAIL]).when("ada", "pray Courage on Pikes", [second])
    assert game["Pikes"].status == status


def test_h9_a_prayer_needs_no_sight():
    game = given("Overseer I10", "Pikes G10 shaken", FAR, ground={"woods": "H10"})
    assert game.when("ada", "pray for Courage on Pikes", [PASS])["Pikes"].status == "fit"


def test_h9_shelter_covers_a_hex_until_the_sides_next_order_phase():
    game = given("Crossbows H10 spent", "Axes 1 F10", "Chief D10", attacker=1).when(
        "ben", "pray Shelter on F10; end", [PASS]
    )
    game.when("ada", "fire Crossbows at Axes 1; end", [MISS])
    assert (modifiers(game.attacks[0])["Shelter"], game.spells) == (10, [])


def test_h10_a_summoned_being_is_fit_faces_as_its_caster_and_acts_at_once():
    game = given("Pikes K1", "Lampthief C10 SE 5", attacker=1)
    assert "range of 1" in game.refuses("ben", "cast Summon at E10").reason
    game.when("ben", "cast Summon at D10; move Pale Swarm SE", [PASS])
    assert (game.facts(facts.UnitEntered)[0].unit.facing, game.where("Pale Swarm")) == ("SE", "E11 SE")


def test_h10_a_being_called_from_a_stack_faces_as_the_lead_unit_does():
    game = given("Pikes H10 NE", "Overseer H10 S", FAR).when("ada", "pray Herald at E10; pause after order", [PASS] * 2)
    assert game.where("Ember Saint") == "E10 NE"


def test_h9_herald_calls_the_being_which_then_makes_that_order_phases_check():
    game = given("Overseer H10", FAR).when("ada", "pray Herald at E10; pause after order", [PASS, 60])
    assert (game.where("Ember Saint"), game.checks) == ("E10 N", [("Ember Saint", "planar", 60)])


def test_h10_each_planar_check_is_ten_harder_and_a_fading_being_goes_after_retreats_and_may_return():
    game = given("Ember Saint G10", "Overseer H10", FAR).when("ada", "end", [60]).when("ben", "end")
    game.when("ada", "move Ember Saint N; pause after battle", [51])
    assert (game.where("Ember Saint"), game["Ember Saint"].markers) == ("F10 N", ("fading",))
    assert "Ember Saint" not in game.when("ada", "end")
    game.when("ben", "end").when("ada", "pray Herald at G10; pause after order", [PASS, 60])
    assert (game["Ember Saint"].markers, game.state.eliminated) == ((), [])


def test_h6_double_zero_anchors_a_being_for_good():
    game = given("Ember Saint G10", FAR).when("ada", "end", [0]).when("ben", "end").when("ada", "end")
    assert (game.checks, game["Ember Saint"].markers) == ([], ("anchored",))


def test_h10_a_being_that_breaks_fades():
    game = given("Crossbows G10", "Pale Swarm E10").when("ada", "fire Crossbows at Pale Swarm", [0])
    assert game["Pale Swarm"].markers == ("fading",)


def test_h14_a_scenario_without_magic_has_none():
    game = given("Overseer H10", "Pikes G10 shaken", FAR, magic=False)
    assert "no spells or prayers" in game.refuses("ada", "pray Courage on Pikes").reason
