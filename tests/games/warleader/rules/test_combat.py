"""The attack table, fire, melee, morale and rallies (H6 to H8)."""

import pytest

from pbem.games.warleader.model import facts
from pbem.games.warleader.rules.combat import result_of
from tests.games.warleader.scenarios import MISS, PASS, given, modifiers

BATTLE = "pause after battle"


@pytest.mark.parametrize(
    ("lowest", "highest", "result"),
    [
        (-99, -21, "Shock"),
        (-20, -1, "CAS"),
        (0, 19, "2MC"),
        (20, 39, "1MC"),
        (40, 54, "MC"),
        (55, 69, "PR"),
        (70, 199, "none"),
    ],
)
def test_h6_the_attack_table(lowest, highest, result):
    assert {result_of(score) for score in range(lowest, highest + 1)} == {result}


def test_h6_edge_runs_from_minus_two_to_fourteen():
    game = given("Clay Walker G10", "Reeve G10", "Chief F10 N").when("ada", BATTLE, [98, PASS, MISS])
    assert [attack.odds.edge for attack in game.attacks] == [14, -2]


def struck(roll, *checks):
    """Edge 6 on Axes with two ICs, so the score is the roll less 30. The reply comes to nothing."""
    game = given("Clay Walker G10", "Axes 1 F10", "Champion F10", "Chief F10")
    return game.when("ada", BATTLE, [roll, *checks, MISS, PASS])


@pytest.mark.parametrize(
    ("roll", "status", "checks"),
    [
        (91, "fit", [("Chief", "pin", 1), ("Axes 1", "pin", -19), ("Champion", "pin", -19)]),
        (71, "fit", [("Chief", "morale", 1), ("Axes 1", "morale", -19), ("Champion", "morale", -19)]),
        (51, "fit", [("Chief", "morale", 11), ("Axes 1", "morale", -9), ("Champion", "morale", -9)]),
        (31, "fit", [("Chief", "morale", 21), ("Axes 1", "morale", 1), ("Champion", "morale", 1)]),
        (11, "shaken", [("Chief", "morale", 11), ("Champion", "morale", -9)]),
        (1, "shaken", [("Chief", "morale", 11), ("Champion", "morale", -9), ("Axes 1", "morale", -19)]),
        (0, "broken", [("Chief", "morale", 11), ("Champion", "morale", -9)]),
    ],
)
def test_h6_each_result_on_a_stack_with_the_best_leader_checking_first(roll, status, checks):
    game = struck(roll, *[PASS] * len(checks))
    assert (game["Axes 1"].status, game.checks[:-1]) == (status, checks)


def test_h6_bone_zero_wounds_the_highest_rated_ic_instead_of_its_check():
    game = struck(90, PASS, PASS)
    assert (game["Champion"].status, [unit for unit, _, _ in game.checks[:-1]]) == ("shaken", ["Chief", "Axes 1"])


def test_h6_bone_zero_does_nothing_on_a_miss():
    game = given("Crossbows G10", "Axes 1 E10", "Chief E10").when("ada", "fire Crossbows at Axes 1", [90])
    assert (game.attacks[0].result, game["Chief"].status) == ("none", "fit")


def test_h6_bone_nine_makes_a_striker_check_and_perhaps_retreat():
    game = given("Spears 1 G10", "Axes 1 F10 shaken").when("ada", BATTLE, [99, 61, MISS])
    assert (game.checks, game["Spears 1"].markers) == ([("Spears 1", "pin", 61)], ("retreat",))


def test_h6_double_zero_on_an_attack_overrides_every_modifier():
    game = given("Crossbows H10 pinned", "Axes 1 D10", ground={"woods": "D10"})
    assert game.when("ada", "fire Crossbows at Axes 1", [0])["Axes 1"].status == "broken"


@pytest.mark.parametrize("shot", [21, 51])
def test_h6_double_zero_on_a_check_passes_and_climbs_a_step(shot):
    game = given("Crossbows G10", "Axes 1 E10 shaken").when("ada", "fire Crossbows at Axes 1", [shot, 0])
    assert game["Axes 1"].status == "fit"


def test_h16_2_the_worked_shot_leaves_the_crossbows_spent_until_their_order_phase():
    game = given("Crossbows G10", "Levy E10").when("ada", "fire Crossbows at Levy", [19, 31])
    assert [(a.odds.edge, a.score, a.result) for a in game.attacks] == [(4, 24, "1MC")]
    assert (game["Levy"].status, game["Crossbows"].markers) == ("shaken", ("spent",))
    game.when("ada", "end", [MISS]).when("ben", "move Levy NE; end")
    assert (game.attacks, game["Crossbows"].markers) == ([], ())


@pytest.mark.parametrize(
    ("units", "ground", "extra"),
    [
        (["Crossbows G10", "Levy E10"], {}, {}),
        (["Crossbows H10", "Levy E10"], {}, {"long range": 10}),
        (["Crossbows G10 pinned", "Levy E10"], {}, {"Pinned": 10}),
        (["Crossbows G10", "Levy E10"], {"woods": "E10"}, {"woods": 20}),
        (["Crossbows G10", "Levy E10"], {"village": "E10"}, {"village": 20}),
        (["Crossbows G10", "Levy E10"], {"hill": "E10"}, {}),
        (["Crossbows G10", "Levy E10"], {"marsh": "E10"}, {}),
    ],
)
def test_h7_the_modifiers_of_fire(units, ground, extra):
    game = given(*units, ground=ground).when("ada", "fire Crossbows at Levy", [MISS])
    assert modifiers(game.attacks[0]) == {"fire": 20, "Green": 5, **extra}


def test_h7_half_range_is_rounded_up():
    game = given("Pikes H10", "Needlers E10", attacker=1).when("ben", "fire Needlers at Pikes", [MISS])
    assert modifiers(game.attacks[0]) == {"fire": 20}


@pytest.mark.parametrize(
    ("units", "reason"),
    [
        (["Crossbows J10", "Levy E10"], "range of 4"),
        (["Crossbows G10 SE", "Levy E10"], "Front arc"),
        (["Crossbows H10", "Pikes G10", "Levy E10"], "blocked by Pikes at 5G10"),
        (["Crossbows F10", "Levy E10"], "Crossbows is engaged"),
        (["Crossbows G10", "Pikes D10", "Levy E10"], "which is engaged"),
        (["Crossbows G10 spent", "Levy E10"], "Spent"),
        (["Crossbows G10 broken", "Levy E10"], "Broken"),
    ],
)
def test_h7_shots_that_are_not_allowed(units, reason):
    assert reason in given(*units).refuses("ada", "fire Crossbows at Levy").reason


def test_h7_the_attacker_fires_once_and_pays_for_having_moved():
    game = given("Crossbows H10", "Levy E10")
    assert "fired already" in game.refuses("ada", "fire Crossbows at Levy; battle: fire Crossbows at Levy").reason
    game.when("ada", "move Crossbows N; fire Crossbows at Levy", [MISS])
    assert modifiers(game.attacks[0]) == {"fire": 20, "moved": 10, "Green": 5}


def test_h7_the_defender_fires_once_in_movement_and_again_in_defense_even_at_an_adjacent_enemy():
    game = given("Spears 1 I10", "Slingers E10").when("ada", "move Spears 1 to F10; pause after defense", [MISS] * 2)
    assert [(a.odds.hex, modifiers(a).get("second shot")) for a in game.attacks] == [("5G10", None), ("5F10", 10)]


def test_h7_an_engaged_defender_fires_only_at_its_neighbour():
    game = given("Reeve D10", "Spears 1 G10", "Slingers E10").when("ada", "pause after defense")
    assert game.attacks == []


def test_h7_artillery_fires_once_a_player_turn_and_never_after_moving():
    game = given("Springald J10", "Axes 1 E10")
    assert "never fires after moving" in game.refuses("ada", "move Springald N; fire Springald at Axes 1").reason
    game.when("ada", "end").when("ben", "move Axes 1 S S; pause after defense", [MISS])
    assert game.by_phase(facts.AttackMade) == ["movement"]


def first_blow(*units, orders="", **more):
    game = given(*units, **more)
    game.scenario.send("ada", f"{orders}\n{BATTLE}", [9, 8])
    return game.attacks[0]


@pytest.mark.parametrize(
    ("units", "edge"),
    [
        (["Spears 1 G10", "Axes 1 F10"], 7 - 2),
        (["Spears 1 G10", "Reeve G10", "Axes 1 F10", "Champion F10"], 8 - 3),
        (["Spears 1 G10", "Reeve G10 broken", "Axes 1 F10"], 7 - 2),
        (["Spears 1 G10 shaken", "Reeve G10 shaken", "Axes 1 F10"], 4 + 0 - 2),
        (["Spears 1 G10", "Axes 1 F10 broken"], 7 - 0),
        (["Spears 1 G10 SE", "Axes 1 F10"], 4 - 2),
        (["Spears 1 G10", "Axes 1 F10 NE"], 7 - (2 - 4)),
        (["Spears 1 G10", "Axes 1 F10 N"], 7 - (2 - 6)),
        (["Spears 1 G10", "Axes 1 F10", "Chief F10 N"], 7 - 2),
    ],
)
def test_h7_the_edge_in_melee(units, edge):
    assert first_blow(*units).odds.edge == edge


@pytest.mark.parametrize(
    ("ground", "cover"),
    [
        ({"hill": "F10"}, {"uphill": 10}),
        ({"hill": "F10 G10"}, {}),
        ({"woods": "F10"}, {"woods": 10}),
        ({"village": "F10"}, {"village": 20}),
        ({"marsh": "F10"}, {"marsh": -10}),
        ({"ford": "F10", "roads": ["F10-G10"]}, {"ford": -10}),
    ],
)
def test_h4_cover_in_melee(ground, cover):
    assert modifiers(first_blow("Spears 1 G10", "Axes 1 F10", ground=ground)) == cover


def test_h7_a_stack_strikes_with_its_lead_units_quality():
    assert modifiers(first_blow("Lancers G10", "Reeve G10", "Axes 1 F10")) == {"Elite": -10}


def test_h7_a_front_target_must_be_chosen_and_by_default_the_one_with_the_best_edge():
    units = "Spears 1 G10", "Axes 1 F10", "Levy G11 SW", "Chief H10"
    assert first_blow(*units).odds.targets == ("Levy",)
    assert first_blow(*units, orders="strike Axes 1 with Spears 1").odds.targets == ("Axes 1",)
    assert "in its Front: Axes 1 or Levy" in given(*units).refuses("ada", "strike Chief with Spears 1").reason


def test_h7_blows_are_simultaneous_with_the_attackers_rolled_first():
    game = given("Spears 1 G10", "Axes 1 F10", attacker=1).when("ben", BATTLE, [0, MISS])
    assert game["Spears 1"].status == "broken"
    assert [(a.odds.units, a.odds.edge) for a in game.attacks] == [(("Axes 1",), 6), (("Spears 1",), 5)]


def test_h8_a_shaken_unit_shoots_with_one_less():
    game = given("Crossbows G10 shaken", "Levy E10").when("ada", "fire Crossbows at Levy", [MISS])
    assert game.attacks[0].odds.edge == 5 - 1 - 1


@pytest.mark.parametrize(
    ("shot", "check", "markers"), [(41, 60, ("pinned",)), (41, 59, ()), (51, 61, ("pinned",)), (51, 60, ())]
)
def test_h8_under_fire_an_exact_morale_check_or_a_failed_pr_check_pins(shot, check, markers):
    game = given("Crossbows G10", "Axes 1 E10").when("ada", "fire Crossbows at Axes 1", [shot, check])
    assert (game["Axes 1"].status, game["Axes 1"].markers) == ("fit", markers)


def test_h8_a_pinned_unit_cannot_move_until_the_advance_phase_begins():
    game = given("Spears 1 G10 pinned", "Axes 1 A1")
    assert "Pinned" in game.refuses("ada", "move Spears 1 N").reason
    assert (game.when("ada", "advance Spears 1").where("Spears 1"), game["Spears 1"].markers) == ("F10 N", ())


def test_h8_a_casualty_eliminates_a_fleeing_unit():
    game = given("Crossbows G10", "Axes 1 E10 fleeing").when("ada", "fire Crossbows at Axes 1", [41, 61])
    assert (game.state.eliminated, "Axes 1" in game) == (["Axes 1"], False)


@pytest.mark.parametrize(
    ("leaders", "total"),
    [
        (["Chief C10"], 21),
        (["Chief C10 shaken"], 21),
        (["Chief C10", "Chamberlain D10"], 21),
        (["Chief B10"], 41),
        (["Chief C10 broken"], 41),
        (["Champion C10"], 41),
        (["Reeve G10"], 41),
    ],
)
def test_h8_only_the_best_standing_friendly_leader_within_two_hexes_helps(leaders, total):
    game = given("Crossbows G10", "Axes 1 E10", *leaders).when("ada", "fire Crossbows at Axes 1", [41, 41])
    assert game.checks == [("Axes 1", "morale", total)]


def rallied(*units, dice):
    return given(*units, "Axes 2 A20", attacker=1, turn=1).when("ben", "pause after retreat").when("ben", "end", dice)


@pytest.mark.parametrize(
    ("leader", "roll", "status"),
    [(["Reeve G11"], 72, "shaken"), ([], 72, "broken"), ([], 36, "broken"), ([], 35, "shaken")],
)
def test_h16_3_the_worked_rally(leader, roll, status):
    game = rallied("Spears 1 F10 broken", "Pikes K1", "Lancers K3", *leader, dice=[roll])
    assert (game["Spears 1"].status, game.checks) == (status, [("Spears 1", "rally", roll - 15 * len(leader))])


def test_h8_leaders_rally_first_on_their_morale_and_then_help_the_rest():
    game = rallied("Spears 1 G10 shaken", "Reeve F11 broken", dice=[70, 75])
    assert (game.checks, game["Spears 1"].status) == ([("Reeve", "rally", 75), ("Spears 1", "rally", 60)], "fit")


def test_h6_double_zero_rallies_straight_to_fit():
    assert rallied("Spears 1 F10 broken", dice=[0])["Spears 1"].status == "fit"


def test_h8_the_engaged_the_fleeing_and_the_defenders_do_not_rally():
    game = given(
        "Spears 1 B10 fleeing", "Pikes G15 shaken", "Lancers K1", "Levy F15 shaken", "Axes 1 A1 shaken", attacker=1
    )
    game.when("ben", "end", [MISS, MISS])
    assert (game.state.turn.attacker, game.checks) == (0, [])
