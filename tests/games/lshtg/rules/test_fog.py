"""Two worlds that differ only in what Ada cannot see must be the same to her, by every route."""

import pytest

from pbem.engine.orders import Refused
from tests.games.lshtg.scenarios import given, side, strip, town, u

ADA = side(
    "Scout 5,5", "Archer 5,5", "Catapult 5,5", "Blaster 5,5", "Deather 5,5", "Hawk 5,5", "Citizen 6,6", coin=20_000
)
IN_SIGHT = u("Citizen 6,6")
SECRETS = side(
    u("Rouge 5,5", hidden=True),
    u("Rouge 6,5", hidden=True),
    u("Raven 5,4", hidden=True, aloft=True),
    "40 Warrior 9,3",
    "Airship 7,7",
    IN_SIGHT | {"name": "Mole", "exp": 3},
    coin=77_777,
    unlocked=["Knight"],
    cities=[town("Secret", "8,5")],
)
ORDERS = [
    "attack 7,7 with Archer",
    "attack with Archer",
    "attack 8,5 walls with Catapult",
    "capture 8,5 with Archer",
    "bombard 7,7 with Catapult",
    "cast Blast at 6,5 with Blaster",
    "cast Unkill at 9,3 with Deather",
    "found Port at 5,5",
    "move Scout to 6,5",
    "move Hawk to 5,4",
    "move Archer to 8,6; end",
    "move Mole to 5,5",
    "halt U9",
    "if enemies at 7,7 > 0 then halt all else disband Scout",
    "if enemies at 5,5 > 0 then halt all else disband Scout",
    "queue Home 3 Scout; end",
]


def tried(game, orders):
    try:
        checked = game.check("ada", orders)
    except Refused as refused:
        return refused.problems
    return checked, game.when("ada", orders).knowledge("ada")


@pytest.mark.parametrize("orders", ORDERS)
def test_errors_dry_runs_results_reports_and_hints_tell_nothing_unseen(orders):
    assert tried(given(ADA, side(IN_SIGHT)), orders) == tried(given(ADA, SECRETS), orders)


def test_an_enemys_turn_out_of_sight_tells_nothing():
    busy = "queue Home 9 Scout; move Warrior to 9,2; found Port at 9,2; unlock Worg; stance all hold; end"
    games = [given(ADA, SECRETS, turn=1).when("ben", orders) for orders in ("end", busy)]
    assert games[0].knowledge("ada") == games[1].knowledge("ada")


def test_a_blind_shot_tells_only_that_it_was_fired_and_its_victim_not_whence():
    game = given(side("Catapult 6,3"), side("Airship 9,3")).when("ada", "bombard 9,3 with Catapult", high=True)
    assert "fired on 9,3" in game.report("ada") and "Airship" not in game.report("ada")
    told = str(game.knowledge("ben"))
    assert "An unseen bombardment struck 9,3" in told and "Catapult" not in told and "6,3" not in told


def test_those_who_hide_are_left_out_of_a_battle_report():
    ben = side("Citizen 9,3", u("Rouge 9,3", hidden=True))
    game = given(side("Warrior 8,3"), ben).when("ada", "move Warrior to 9,3")
    assert "Rouge" not in str(game.knowledge("ada")) and "1 Citizen, 1 Rouge" in game.report("ben")


def test_a_memory_is_dated_and_stays_as_it_was():
    game = given(side("Scout 8,3"), side("3 Citizen 9,3", coin=9000)).when("ada", "move Scout to 9,3").rounds()
    game.when("ada", "move Scout to 6,3; end").when("ben", "found Port at 9,3 no walls; move 2 Citizen to 9,2; end")
    assert "9,3, round 2: Ben's 3 Citizen." in game.report("ada") and "Port" not in game.report("ada")


def test_a_route_does_not_know_of_a_mountain_that_others_have_mined():
    game = given(side("Warrior 1,2", "Hawk 1,2"), side("Citizen 4,2"), map=strip(".", ".", "m", "."), turn=1)
    game.when("ben", "work 3,2 with Citizen").rounds(3).when("ben", "halt all; end")
    assert game.state.ground("3,2").terrain == "hill"
    assert game.refuses("ada", "move Warrior to 3,2").code == "move.no_way"
    assert game.when("ada", "move Hawk to 3,2").when("ada", "move Warrior to 3,2").outcomes == ["done"]


def test_the_public_sees_the_starting_map_and_no_more():
    assert given(ADA, SECRETS).desk(None).view == given().desk(None).view


def test_a_hidden_unit_sees_who_marches_past_and_they_do_not_see_it():
    ben, march = side("Citizen 9,3", "5 Horseman 8,3"), "move Horseman to 11,3 via 9,3"
    game = given(side(u("Scout 9,3", hidden=True)), ben, turn=1).when("ben", march)
    assert "At 9,3 you saw Ben's 5 Horseman arrive." in game.report("ada")
    assert game.knowledge("ben") == given(side(), ben, turn=1).when("ben", march).knowledge("ben")


def test_what_a_scry_found_is_told_in_full_in_the_next_letter_and_later_in_brief():
    ben = side(u("Rouge 9,3", hidden=True), u("Hawk 9,3", aloft=True), "Scout 9,3")
    game = given(side("Looker 5,5"), ben).when("ada", "cast Scry at 9,3 with Looker; end").when("ben", "end")
    assert "1 Hawk (aloft)" in game.report("ada")
    assert "Ben's 1 Hawk, 1 Rouge, 1 Scout." in game.rounds(2).report("ada")


def test_a_hidden_raven_steals_nothing_so_the_ledger_cannot_give_it_away():
    def after_a_turn(*ravens):
        return given(side("Citizen 1,1"), side(*ravens), turn=1).when("ben", "end")

    assert after_a_turn(u("Raven 1,1", "My Shiny!", hidden=True)).knowledge("ada") == after_a_turn().knowledge("ada")
    assert after_a_turn(u("Raven 1,1", "My Shiny!")).ledger("ada")["City of Home"] == "90"


@pytest.mark.parametrize("mover, blocker", [("Flying City", "Hawk"), ("Hawk", "Flying City")])
def test_fliers_learn_that_an_airspace_is_full_only_by_coming_in_under_it(mover, blocker):
    ada, ben = side(u(f"{mover} 8,3", aloft=True)), side(u(f"{blocker} 9,3", aloft=True))
    game = given(ada, ben).when("ada", f"move {mover} to 11,3 via 9,3")
    assert (game.unit("ada").square, game.unit("ada").aloft, game.unit("ben").aloft) == ("9,3", False, True)
    assert "no room" not in game.report("ada")


def test_an_airspace_that_is_seen_to_be_full_is_not_entered():
    game = given(side(u("Flying City 8,3", aloft=True), "Scout 9,3"), side(u("Hawk 9,3", aloft=True)))
    assert game.when("ada", "move Flying City to 9,3").unit("ada", "Flying City").square == "8,3"
    assert "no room" in game.report("ada")


def test_fliers_that_meet_unawares_over_lava_are_not_forced_into_it():
    ada, ben = side(u("Flying City 1,2", aloft=True)), side(u("Hawk 2,2", aloft=True))
    city = given(ada, ben, map=strip(".", "l", ".")).when("ada", "move Flying City to 2,2").unit("ada")
    assert (city.square, city.aloft) == ("2,2", True)
