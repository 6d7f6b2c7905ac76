import pytest

from pbem.engine import IllegalOrder
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.orders import CASTLE, Named
from pbem.games.warlords.rules.naming import goal_of
from tests.games.warlords.scenarios import given, side


def steps(game):
    return [fact.square for fact in game.facts(facts.PieceStepped)]


def test_the_route_round_a_blockade_is_found_for_the_player():
    game = given(ada=side("Archer a9", blockades=["b9", "b10"]), ben=side()).when("ada", "move Archer to c9")
    assert steps(game) == ["a8", "b8", "c8", "c9"]


def test_too_long_a_move_is_refused_with_one_that_works():
    game = given(ada=side("Archer a8"), ben=side())
    problem = game.refuses("ada", "move Archer to g8")
    assert (problem.code, problem.suggestion) == ("move.too_far", "move Archer to f8")
    assert game.when("ada", problem.suggestion)["Archer 1"].square == "f8"


def test_a_move_that_the_dice_make_too_long_goes_as_far_as_it_can():
    game = given(ada=side(hand=["Soldier"], mind_points=1), ben=side())
    game.when("ada", "summon Soldier at b13; move Soldier to f13", dice=[2])
    assert game["Soldier 1"].square == "d13"
    assert "cut short" in game.scenario.last.results[1].note


def test_movement_may_be_split_and_runs_out():
    game = given(ada=side("Archer a8"), ben=side()).when("ada", "move Archer to d8; move Archer to d6")
    assert game.refuses("ada", "move Archer to d7").code == "move.spent"


def test_friends_obstruct():
    game = given(ada=side("Archer a12", "Blob b13"), ben=side())
    assert game.refuses("ada", "move Warlord to c13").code == "move.no_route"
    assert game.refuses("ada", "move Archer to b13").code == "move.taken"


def test_an_unused_quadrant_is_not_on_the_board_even_for_a_shadow_walker():
    game = given(ada=side("Claw e6"), ben=side())
    assert "unused quadrant" in game.refuses("ada", "move Claw to e5").reason
    assert steps(game.when("ada", "move Claw to f4")) == ["f6", "f5", "f4"]


def test_coordination_steps_diagonally_between_obstacles():
    game = given(ada=side(("Wolves c10", {"speed": 1}), blockades=["c11", "d10"]), ben=side())
    assert steps(game.when("ada", "move Wolves to d11")) == ["d11"]


def test_shadow_walking_passes_through_but_cannot_stop_inside():
    game = given(ada=side("Phantom a9", "Blob c9", blockades=["b9"]), ben=side())
    assert game.refuses("ada", "move Phantom to b9").code == "move.taken"
    assert steps(game.when("ada", "move Phantom to d9")) == ["b9", "c9", "d9"]


def test_toward_a_piece_stops_beside_it():
    game = given(ada=side("Scout a7"), ben=side("Blob k7")).when("ada", "move Scout to Blob")
    assert game["Scout 1"].square == "j7"


def test_a_piece_that_friends_hem_in_is_told_so():
    game = given(ada=side("Scout a12", "Blob b13"), ben=side())
    assert "hemmed in" in game.refuses("ada", "move Warlord toward g7").reason


@pytest.mark.parametrize(("dice", "speed"), [([5, 1], 7), ([5, 2], 7), ([5, 3], 8), ([5, 4], 8), ([5, 6, 7], 12)])
def test_the_speed_die_adds_or_rolls_again(dice, speed):
    game = given(ada=side(), ben=side()).when("ada", "end", dice=[1, 1, *dice])
    assert game["Green Warlord"].speed == speed


def test_warp_is_one_jump_to_any_free_square():
    game = given(ada=side(), ben=side()).when("ada", "end", dice=[1, 1, 8, 5])
    assert game.refuses("ben", "move Warlord to a13").code == "move.taken"
    assert game.when("ben", "warp to b13")["Green Warlord"].square == "b13"
    assert game.refuses("ben", "move Warlord to c13").code == "move.spent"


def test_a_creatures_speed_is_rolled_anew_each_turn():
    game = given(ada=side(), ben=side("Wolves k3")).when("ada", "end", dice=[1, 1, 1, 1, 7])
    assert game["Wolves 1"].speed == 7


def test_an_enemys_piece_cannot_be_ordered():
    assert given(ada=side(), ben=side("Blob k3")).refuses("ada", "move Blob to k4").code == "piece.not_yours"


def test_a_name_that_fits_two_pieces_must_be_made_plain():
    game = given(ada=side("Archer a8", "Archer a7"), ben=side("Archer m6"))
    assert "Archer 1 at a8 or Archer 2 at a7" in game.refuses("ada", "move Archer to b8").reason
    game.when("ada", "move Archer 2 to b7; move a8 to b8")
    assert (game["Archer 1"].square, game["Archer 2"].square) == ("b8", "b7")


def test_a_bare_name_means_the_creature_just_summoned():
    game = given(ada=side("Archer a8", hand=["Archer"], mind_points=3), ben=side())
    assert game.when("ada", "summon Archer; move Archer to a10")["Archer 2"].square == "a10"


def test_a_piece_may_be_called_by_one_word_by_its_label_or_it():
    game = given(ada=side("Zombie Knight a8", hand=["Flesh Golem"], mind_points=8), ben=side("Destiny Knight m6"))
    game.when("ada", "move knight to b8; move Rz to c8; summon golem; move it to a10")
    assert (game["Zombie Knight 1"].square, game["Flesh Golem 1"].square) == ("c8", "a10")


def test_everyone_marches_and_attacks_as_far_as_each_can():
    game = given(ada=side("Phantom c7", "Scout a7", "Zombie Knight a8"), ben=side("Behemoth g7"))
    game.when("ada", "attack Behemoth with everyone; move everyone toward Behemoth")
    assert (game["Behemoth 1"].life, game["Zombie Knight 1"].moved, game["Red Warlord"].square) == (12, 2, "a13")


@pytest.mark.parametrize("who", ["Both my Phantoms", "all Phantoms", "every Phantom"])
def test_all_the_creatures_of_one_name_take_one_order(who):
    game = given(ada=side("Phantom c7", "Phantom g10", "Scout h7"), ben=side("Behemoth g7", "Phantom g6"))
    game.when("ada", f"{who} attack Behemoth; end")
    assert [piece.id for piece in game.state.pieces.values() if piece.square in ("f7", "g8")] == [
        "Phantom 1",
        "Phantom 2",
    ]
    assert game["Behemoth 1"].life == 18 - 2 * 4


def test_both_of_three_is_asked_about():
    game = given(ada=side("Scout c7", "Scout d7", "Scout e7"), ben=side())
    assert game.refuses("ada", "move both Scouts toward g7").code == "group.which"
    assert game.when("ada", "move every Scout toward m7")["Scout 1"].square != "c7"


def test_a_square_where_nothing_can_stand_is_refused_even_beyond_a_roll():
    game = given(ada=side("Archer g7"), ben=side("Behemoth g9"))
    assert game.refuses("ada", "attack Behemoth with Archer; move Warlord to a1").code == "move.taken"


@pytest.mark.parametrize(("whose", "square"), [(None, "a13"), ("my", "a13"), ("enemy", "m1"), ("Green", "m1")])
def test_a_castle_is_a_goal(whose, square):
    assert goal_of(given(ada=side(), ben=side()).state, 0, Named(CASTLE, side=whose)) == Named(square=square)


def test_of_several_enemy_castles_one_must_be_named():
    with pytest.raises(IllegalOrder, match="Blue's on m13 or Green's on m1"):
        goal_of(given(ada=side(), ben=side(), cy=side()).state, 0, Named(CASTLE, side="enemy"))
