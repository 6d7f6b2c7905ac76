"""The sequence of play (3.1 to 3.18), and how a mail fits into it (H15)."""

import pytest

from pbem.games.warleader.model import facts
from pbem.games.warleader.model.orders import PHASES
from tests.games.warleader.scenarios import MISS, PASS, given

FAIL = 98


def test_3_1_a_player_turn_has_seven_phases_in_order():
    game = given("Spears 1 K1", "Axes 1 A20").when("ada", "end").when("ben", "end")
    assert [fact.phase for fact in game.facts(facts.PhaseBegan)] == [*PHASES[1:], "order"]
    assert PHASES == ("order", "skirmish", "movement", "defense", "battle", "retreat", "advance")


def test_3_18_roles_change_and_two_player_turns_make_a_game_turn():
    game, seen = given("Spears 1 K1", "Axes 1 A20"), []
    for name in ("ada", "ben", "ada"):
        seen.append((game.when(name, "end").state.turn.number, game.asked))
    assert seen == [(1, [("ben", "turn")]), (2, [("ada", "turn")]), (2, [("ben", "turn")])]


def test_3_11_the_order_phase_rallies_gives_points_hears_prayers_keeps_spells_and_checks_beings():
    game = given("Spears 1 K1 shaken", "Axes 1 B10 shaken", "Chief B10", "Lampthief B11", "Pale Swarm C10")
    game.when("ada", "end", [FAIL]).when("ben", "cast Fog on D11; end", [PASS, PASS, FAIL]).when("ada", "end", [FAIL])
    kinds = facts.Checked, facts.SpellPointsChanged, facts.InvocationRolled
    before = [getattr(fact, "why", None) or fact.kind for fact in game.facts(kinds)]
    game.when("ben", "pray Shelter on B10; pause after order", [FAIL, PASS])
    after = [getattr(fact, "why", None) or getattr(fact, "kind", "prayer") for fact in game.facts(kinds)]
    assert [*before, *after] == ["rally", "gained", "prayer", "upkeep", "planar"]


@pytest.mark.parametrize(
    ("order", "phases"),
    [
        ("cast Whet on Spears 1", {"skirmish", "movement", "battle"}),
        ("fire Crossbows at Levy", {"skirmish", "battle"}),
        ("charge Lancers at Levy", {"skirmish"}),
        ("move Spears 1 N", {"movement"}),
        ("build with Spears 1", {"movement"}),
        ("pray Herald on H5", {"order"}),
        ("advance Spears 1", {"advance"}),
        ("face Spears 1 NE", {"movement", "advance"}),
    ],
)
def test_3_11_to_3_17_the_attacker_may_act_in_exactly_these_phases(order, phases):
    game = given("Spears 1 H3", "Rainwright I3", "Overseer I4", "Crossbows G10", "Lancers G13", "Levy D10")
    assert {phase for phase in PHASES if game.allows("ada", f"{phase}: {order}")} == phases


def woken():
    game = given("Spears 1 H10", "Pikes H12", "Axes 1 E10", "Slingers E12", "Lampthief E13 9")
    game.when("ben", "ask contact; standing Slingers fire never")
    return game.when("ada", "move Spears 1 to F10; pause after battle")


@pytest.mark.parametrize(
    ("order", "phases"),
    [
        ("fire Slingers at Pikes", {"defense"}),
        ("cast Dread on Pikes", {"defense", "battle"}),
        ("strike Spears 1 with Axes 1", {"battle"}),
        ("move Slingers N", set()),
        ("advance Slingers", set()),
        ("build with Slingers", set()),
    ],
)
def test_3_14_and_3_15_the_defender_may_act_in_exactly_these_phases(order, phases):
    game = woken()
    assert {phase for phase in PHASES if game.allows("ben", f"{phase}: {order}")} == phases


def test_3_12_to_3_15_standing_orders_act_only_where_the_defender_may():
    game = given("Spears 1 I10", "Needlers D10", "Lampthief E12 9")
    game.when("ben", "standing Needlers fire any; standing Lampthief cast Dread on nearest")
    game.when("ada", "move Spears 1 N; pause after advance", [MISS, MISS, FAIL, FAIL])
    assert game.by_phase(facts.AttackMade) == ["movement", "defense"]
    assert game.by_phase(facts.Invoked) == ["defense", "battle"]


def test_3_13_spells_come_first_then_charges_then_moves_then_building_whatever_the_mails_order():
    game = given("Spears 1 K3", "Pikes K5", "Rainwright K4", "Lancers H10", "Levy E10")
    orders = "build with Pikes; move Spears 1 N; charge Lancers at Levy via F10; movement: cast Whet on Pikes"
    game.when("ada", orders, [FAIL])
    happened = game.facts((facts.Invoked, facts.Stepped, facts.Built))
    assert [getattr(f, "gait", type(f).__name__) for f in happened] == ["Invoked", "charge", "charge", "move", "Built"]


def test_3_15_melee_then_the_attackers_spells_then_the_defenders_then_the_attackers_fire():
    game = given("Spears 1 G10", "Crossbows G15", "Rainwright H10", "Axes 1 F10 shaken", "Levy E15", "Lampthief D12")
    game.when("ben", "standing Lampthief cast Dread on Crossbows in battle")
    game.when(
        "ada", "battle: fire Crossbows at Levy; battle: cast Whet on Spears 1; pause", [MISS, MISS, FAIL, FAIL, MISS]
    )
    happened = game.facts((facts.Invoked, facts.AttackMade))
    assert [getattr(f, "spell", None) or f.odds.kind for f in happened] == ["melee", "melee", "Whet", "Dread", "fire"]


def test_3_16_both_sides_retreat_and_flee_and_fading_beings_go():
    game = given("Spears 1 E3 broken", "Pikes E6 retreat", "Axes 1 H15 fleeing", "Pale Swarm B10 fading")
    game.when("ada", "pause after retreat")
    assert [game.where(unit) for unit in ("Spears 1", "Pikes", "Axes 1")] == ["F3 N", "F6 N", "D15 S"]
    assert "Pale Swarm" not in game
    assert set(game.by_phase(facts.Stepped, facts.UnitLeft)) == {"retreat"}


def test_a_shot_or_spell_below_its_units_move_waits_for_battle():
    game = given("Crossbows I10", "Rainwright K3", "Pikes F3", "Levy D10")
    game.when(
        "ada", "move Crossbows to G10; fire Crossbows at Levy; move Rainwright to H3; cast Whet on Pikes", [FAIL, MISS]
    )
    assert game.by_phase(facts.Invoked, facts.AttackMade) == ["battle", "battle"]


def test_three_spells_of_one_caster_take_a_phase_each_and_a_fourth_is_refused():
    game = given("Rainwright G3 6", "Pikes F3", "Spears 1 G4", "Levy A20")
    three = "cast Whet on Pikes; cast Harden on Pikes; cast Whet on Spears 1"
    assert "only once in the Battle Phase" in game.refuses("ada", f"{three}; cast Harden on Spears 1").reason
    assert game.when("ada", three, [PASS] * 3).by_phase(facts.Invoked) == ["skirmish", "movement", "battle"]


def test_h15_without_end_the_turn_stays_open_where_the_last_order_left_it():
    game = given("Crossbows G10", "Spears 1 K1", "Lancers K5", "Levy E10").when("ada", "fire Crossbows at Levy", [MISS])
    assert (game.asked, game.state.turn.phase) == ([("ada", "turn")], "skirmish")
    game.when("ada", "move Spears 1 N")
    assert "earlier in the turn" in game.refuses("ada", "charge Lancers at Levy").reason
    assert game.when("ada", "end").asked == [("ben", "turn")]


@pytest.mark.parametrize("phase", PHASES)
def test_h15_the_attacker_may_pause_after_any_phase(phase):
    game = given("Spears 1 K1", "Axes 1 A20").when("ada", f"pause after {phase}; end")
    assert (game.asked, game.state.turn.phase) == ([("ada", "turn")], phase)
    assert game.when("ada", "end").asked == [("ben", "turn")]


def test_h15_a_bare_pause_follows_the_orders_above_it_and_later_ones_are_given_back():
    game = given("Spears 1 K1", "Pikes K5", "Axes 1 A20").when("ada", "move Spears 1 N; pause; advance Pikes; end")
    assert (game.state.turn.phase, game.outcomes) == ("movement", ["done", "done", "skipped", "skipped"])
    assert game.when("ada", "advance Pikes; end").where("Pikes") == "J5 N"


def test_a_pause_never_ends_the_turn():
    game = given("Spears 1 K1", "Axes 1 A20").when("ada", "pause after advance")
    assert game.refuses("ada", "pause").suggestion == "end"


def test_h15_every_plain_mistake_is_refused_before_any_roll_however_late_in_the_turn():
    game = given("Crossbows G10", "Spears 1 K1", "Pikes K5", "Lancers K8", "Levy E10")
    mail = (
        "fire Crossbows at Levy\nmove Spears 1 to A1\nmove Crossbows N\nmove Pikes N\nadvance Pikes to J5\nmove Levy N"
    )
    problems = game.problems("ada", mail)
    assert [(problem.line, problem.code) for problem in problems] == [
        (2, "move.no_way"),
        (3, "move.unable"),
        (5, "advance.no_way"),
        (6, "unit.not_yours"),
    ]
    assert game.when("ada", problems[0].suggestion).where("Spears 1") == "G1 N"


def test_one_faulty_line_does_not_make_the_units_other_lines_faulty():
    game = given("Spears 1 K1", "Crossbows G10", "Levy E10")
    assert len(game.problems("ada", "fire Crossbows at Levy\nmove Spears 1 to E1\nadvance Spears 1 to D1")) == 1


def test_h15_an_order_that_events_make_impossible_is_skipped_or_cut_short():
    game = given("Spears 1 I10", "Pikes J10", "Needlers D10")
    # Spears 1 is Pinned in the first hex, which Pikes wanted.
    game.when("ben", "standing Needlers fire Spears 1 in movement")
    game.when("ada", "move Spears 1 to G10; move Pikes to H10; advance Spears 1 to F10", [35, 90])
    assert game.outcomes == ["done", "done", "skipped"]
    assert 'cut short to "move Pikes toward 5H10"' in game.scenario.last.results[1].note


def test_an_if_is_judged_when_its_phase_comes():
    game = given("Crossbows G10", "Spears 1 K1", "Levy E10")
    mail = "if Levy is shaken then move Spears 1 N else move Spears 1 NE; fire Crossbows at Levy"
    assert game.when("ada", mail, [18, 90]).where("Spears 1") == "J1 N"


def test_an_if_with_branches_for_different_moments_is_refused():
    game = given("Crossbows G10", "Levy E10")
    assert (
        "same moment" in game.refuses("ada", "if Levy is fit then fire Crossbows at Levy else move Crossbows N").reason
    )


def test_h15_the_woken_defender_answers_once_and_the_attackers_orders_stay_sealed():
    game = woken()
    assert game.asked == [("ben", "contact")]
    assert "pause" not in game.knowledge("ben") + game.report("ben")
    game.when("ben", "fire Slingers at Pikes; battle: cast Dread on Pikes", [MISS, MISS, MISS, PASS, FAIL])
    deeds = [(deed.phase, deed.kind) for deed in game.state.deeds[1:]]
    assert deeds == [("defense", "fire"), ("battle", "melee"), ("battle", "melee"), ("battle", "spell")]
    assert game.asked == [("ada", "turn")]


@pytest.mark.parametrize(
    ("ask", "defender", "orders", "wakes"),
    [
        ("contact", "Slingers E10", "move Spears 1 to F10", True),
        ("contact", "Slingers E10", "charge Lancers at Slingers via F11", True),
        ("never", "Slingers E10", "move Spears 1 to F10", False),
        ("contact", "Slingers E10", "move Spears 1 to G10", False),
        ("contact", "Slingers E10 spent", "move Spears 1 to F10", False),
        ("contact", "Slingers G10", "face Spears 1 NE", False),
    ],
)
def test_h15_the_defender_is_woken_only_on_request_at_new_contact_with_something_to_do(ask, defender, orders, wakes):
    game = given("Spears 1 H10", "Lancers H12", defender).when("ben", f"ask {ask}; standing Slingers fire never")
    assert game.when("ada", f"{orders}; pause after defense").asked == [
        ("ben", "contact") if wakes else ("ada", "turn")
    ]
