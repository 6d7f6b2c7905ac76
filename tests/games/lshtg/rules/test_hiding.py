"""Riders and mounts hide as one. An Archer has Hide 68 and a Worg 50, so together they have 59."""

import pytest

from tests.games.lshtg.scenarios import given, side, town, u


def hidden(game):
    return {unit.kind: unit.hidden for unit in game.units("ada")}


@pytest.mark.parametrize("spot, unseen", [(59, True), (60, False)])
def test_rider_and_mount_make_one_check_at_their_average(spot, unseen):
    game = given(side("Archer 8,3", "Worg 8,3"), side("Airship 9,3", "Catapult 10,3"))
    game.when("ada", "load Archer on Worg; move Worg to 9,3 hide", 1, spot)
    assert hidden(game) == {"Archer": unseen, "Worg": unseen}


def test_a_knight_keeps_its_rider_from_hiding():
    game = given(side("Rouge 8,3", "Knight 8,3"), side("Citizen 9,3"))
    game.when("ada", "stance all hold; load Rouge on Knight; move Knight to 9,3 hide")
    assert hidden(game) == {"Rouge": False, "Knight": False}


@pytest.mark.parametrize("attacker", ["Archer", "Worg"])
def test_either_gives_the_other_away_by_attacking(attacker):
    game = given(side(u("Archer 9,3", hidden=True), u("Worg 9,3", hidden=True)), side("Citizen 9,3"))
    assert hidden(game.when("ada", "load Archer on Worg")) == {"Archer": True, "Worg": True}
    assert hidden(game.when("ada", f"attack with {attacker}")) == {"Archer": False, "Worg": False}


def test_a_rider_in_plain_sight_gives_away_the_mount_it_boards():
    game = given(side("Archer 9,3", u("Worg 9,3", hidden=True)), side("Citizen 9,3"))
    assert hidden(game.when("ada", "load Archer on Worg")) == {"Archer": False, "Worg": False}


def test_a_flier_made_on_a_hidden_flying_city_hides_with_it():
    ada = side(u("Flying City 9,3", hidden=True, name="Sky"), unlocked=["Warforged Flier"])
    game = given(ada, side("Citizen 9,3")).when("ada", "queue Sky 1 Warforged Flier").rounds()
    assert hidden(game) == {"Flying City": True, "Warforged Flier": True}


def test_a_hidden_unit_is_given_away_by_joining_a_stack_in_plain_sight():
    game = given(side(u("Rouge 9,3", hidden=True), "Knight 9,3"), side("Citizen 9,3"))
    assert hidden(game.when("ada", "stack all as Both")) == {"Rouge": False, "Knight": False}


def test_a_stack_that_fails_to_hide_on_entering_attacks_first():
    game = given(side("Horseman 8,3"), side("Archer 9,3")).when("ada", "move Horseman to 9,3 hide", high=True)
    assert ([blow.by for blow in game.blows()], game.unit("ada").wounds, game.units("ben")) == (["Horseman"], 0, [])


@pytest.mark.parametrize(("watchers", "unseen"), [((), True), ((u("Archer 9,3", hidden=True),), False)])
def test_an_enemy_in_hiding_spots_too(watchers, unseen):
    game = given(side("Scout 8,3"), side("Citizen 9,3", *watchers))
    assert hidden(game.when("ada", "move Scout to 9,3 hide")) == {"Scout": unseen}


def sneaked_in(*defenders, section="courtyard"):
    """A Rouge slips into Ben's breached capital, past a Warrior Outside."""
    ben = side("Warrior 12,12", *defenders, cities=[town("Home", "12,12", walls=[0])])
    return given(side("Rouge 11,12"), ben).when("ada", f"move Rouge to 12,12 hide; enter Rouge {section}")


def test_a_stack_stays_hidden_as_it_goes_into_a_city():
    game = sneaked_in(u("Warrior 12,12", section="garrison"))
    assert (hidden(game), game.unit("ada").section, game.blows()) == ({"Rouge": True}, "courtyard", [])
    game.when("ada", "end")
    assert game.refuses("ben", "attack with Warrior").reason.startswith("The enemies at 12,12 are hidden")


def test_a_stack_that_hides_inside_a_city_is_known_and_closes_its_section():
    game = sneaked_in().when("ada", "end")
    assert "Enemies hide inside Home, your capital: 1 Rouge." in game.report("ben")
    assert game.refuses("ben", "enter Warrior garrison").code == "enter.barred"


def test_those_who_come_home_stop_short_of_a_section_where_an_enemy_hides():
    game = sneaked_in("Scout 11,11").when("ada", "end").when("ben", "move Scout to Home")
    assert game.unit("ben", "Scout").section == "walls"


def test_a_hidden_stack_captures_an_empty_garrison():
    assert sneaked_in(section="garrison").when("ada", "end").winners == ["ada"]


def test_a_stack_inside_a_city_must_hide_again_each_turn():
    game = sneaked_in(u("Archer 12,12", section="garrison")).when("ada", "end").when("ben", "end", 1, 100, high=True)
    assert [blow.by for blow in game.blows()][:2] == ["Rouge", "Archer"]


def test_a_hidden_defender_in_the_courtyard_keeps_the_city():
    ben = side(u("Rouge 12,12", section="courtyard", hidden=True), cities=[town("Home", "12,12", walls=[0])])
    game = given(side(u("Warrior 12,12", section="garrison")), ben).when("ada", "end")
    assert game.city("12,12").owner == 1
