"""The routes that are found for a player keep clear of what would kill, hold or hurt the piece."""

import pytest

from tests.games.warlords.scenarios import given, side


def laid(card, squares, *creatures, enemies=(), **ada):
    game = given(ada=side(*creatures, hand=[card], discard=["Imp"] * 3, mind_points=6, **ada), ben=side(*enemies))
    return game.when("ada", f"cast {card} on {squares}")


@pytest.mark.parametrize("card", ["Lake of Blood", "Trap"])
def test_a_walk_goes_around(card):
    scout = laid(card, "g7", "Scout f7").when("ada", "move Scout to h7")["Scout 1"]
    assert (scout.square, scout.life, scout.moved) == ("h7", 2, 4)


def test_a_walk_crosses_a_trap_when_the_way_around_is_too_long():
    game = laid("Trap", "g7", "Zombie Knight f7").when("ada", "move Zombie Knight to h7", dice=[40, 5])
    assert (game["Zombie Knight 1"].square, game["Zombie Knight 1"].life) == ("h7", 8)


def test_no_walk_crosses_a_lake_and_the_refusal_says_so():
    problem = laid("Lake of Blood", "g7", "Peasant f7").refuses("ada", "move Peasant to h7")
    assert "Lake of Blood" in problem.reason


@pytest.mark.parametrize("card", ["Lake of Blood", "Trap"])
def test_toward_stops_short(card):
    game = laid(card, "g9", "Peasant g7").when("ada", "move Peasant toward g13")
    assert game["Peasant 1"].square in ("g8", "f8", "h8")


@pytest.mark.parametrize("card", ["Lake of Blood", "Trap"])
def test_an_attacker_picks_a_safe_square_to_strike_from(card):
    game = laid(card, "g7", "Scout f7", enemies=["Behemoth h7"]).when("ada", "attack Behemoth with Scout")
    assert (game["Scout 1"].life, game["Behemoth 1"].life) == (2, 16)


def test_a_walk_keeps_out_of_garaths_reach():
    game = given(ada=side("Scout g4"), ben=side("Garath f7")).when("ada", "move Scout to g10")
    assert game["Scout 1"].square == "g10"


def test_flee_can_drive_a_creature_into_a_lake():
    game = given(ada=side(hand=["Flee", "Lake of Blood"], discard=["Imp"], mind_points=3), ben=side("Behemoth g7"))
    assert "Behemoth 1" not in game.when("ada", "cast Lake of Blood on g9; cast Flee on Behemoth to g9")


def test_a_queen_captures_across_no_lake():
    game = laid("Lake of Blood", "f5", "Queen f1", enemies=["Behemoth f9"])
    assert game.refuses("ada", "attack Behemoth with Queen").code == "attack.out_of_reach"


@pytest.mark.parametrize(("roll", "left"), [([40, 1], "Behemoth 1"), ([41], "Queen 1")])
def test_a_capturing_queen_passes_over_a_trap(roll, left):
    game = laid("Trap", "f5", "Queen f1", enemies=["Behemoth f9"]).when("ada", "attack Behemoth with Queen", dice=roll)
    assert [(piece.id, piece.square) for piece in game.state.creatures] == [(left, "f9")]
