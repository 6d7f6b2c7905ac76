import pytest

from tests.games.warlords.scenarios import given, side


def a_turn_later(game, orders="end"):
    return game.when("ben", "end").when("ada", orders)


def test_an_attack_for_every_turn_closes_in_and_then_strikes():
    game = given(ada=side("Claw a7"), ben=side(at="m7")).when("ada", "attack Ben with Claw every turn; end")
    assert (game["Claw 1"].square, game["Green Warlord"].life) == ("i7", 35)
    assert a_turn_later(a_turn_later(game))["Green Warlord"].life == 29


def test_everyone_takes_in_newcomers_and_leaves_out_the_warlord_and_those_with_other_orders():
    game = given(ada=side("Scout f7", "Claw e7", at="g8", hand=["Phantom"], mind_points=3), ben=side(at="g7"))
    game.when("ada", "attack Ben with everyone every turn; move Claw to e8; summon Phantom; end")
    assert (game["Green Warlord"].life, game["Claw 1"].square, game["Phantom 1"].square) == (33, "e8", "a7")


def test_an_order_for_one_piece_overrules_one_for_all_and_replaces_its_last():
    game = given(ada=side("Scout f7", "Claw e7"), ben=side(at="g7"))
    game.when("ada", "attack Ben with everyone every turn; move Scout toward a6 every turn")
    game.when("ada", "move Scout to a8 every turn; end")
    assert (game["Scout 1"].square, game["Green Warlord"].life) == ("a8", 32)
    assert len(game.state.players[0].choices.standing) == 2


def test_an_ability_is_used_every_turn_until_it_is_cancelled():
    game = given(ada=side("Angel of Hope f7"), ben=side()).when("ada", "use Angel of Hope on Ben every turn; end")
    assert a_turn_later(game)["Red Warlord"].life == 41
    assert a_turn_later(game, "cancel 1; end")["Red Warlord"].life == 41


def test_an_order_that_names_a_dead_creature_is_dropped():
    game = given(ada=side("Claw f7"), ben=side("Scout g7")).when("ada", "attack Scout 1 with Claw every turn; end")
    assert ("Scout 1" in game, a_turn_later(game).state.players[0].choices.standing) == (False, ())


def test_the_enemy_may_answer_it_and_learns_nothing_else():
    game = given(
        pace="default", ada=side("Claw f7", "Scout a9"), ben=side(at="g7", life=3, hand=["Darkness"], mind_points=1)
    )
    game.when("ada", "attack Ben with Claw every turn; move Scout toward m6 every turn; end")
    assert "m6" not in game.knowledge("ben")
    assert game.when("ben", "cast Darkness")["Green Warlord"].life == 3 and game["Scout 1"].square == "m6"


@pytest.mark.parametrize("order", ["attack Ben every turn", "attack Ben with Claw from g8 every turn"])
def test_an_attack_for_every_turn_names_its_attacker_and_no_square(order):
    assert given(ada=side("Claw f7"), ben=side(at="g7")).refuses("ada", order).code == "standing.order"
