import pytest

from tests.games.warlords.scenarios import given, side

WOLF = "Wolf-In-Sheeps-Clothing 1"


def test_imp():
    game = given(ada=side("Imp f7"), ben=side("Behemoth g7", "Scout f5"))
    assert game.refuses("ada", "attack Behemoth with Imp").code == "attack.never"
    assert game.refuses("ada", "use Imp on Scout").code == "target.illegal"
    game.when("ada", "use Imp on Behemoth")
    assert (game["Imp 1"].life, game["Behemoth 1"].life) == (5, 14)
    assert game.refuses("ada", "use Imp on Behemoth").code == "ability.spent"


def test_an_imp_taunts_only_in_its_own_turn():
    game = given(ada=side("Behemoth g7"), ben=side("Imp f7"))
    game.when("ben", "if enemy moves then use Imp on Behemoth").when("ada", "move Warlord to b13")
    assert (game["Imp 1"].life, game["Behemoth 1"].life) == (15, 18)


def test_cromwell():
    game = given(ada=side("Behemoth g7"), ben=side("Cromwell g3", mind_points=5))
    game.when("ben", "if enemy moves then use Cromwell on Behemoth repeat")
    game.when("ada", "move Behemoth to g6; move Behemoth to g5", dice=[6])
    assert (game["Behemoth 1"].life, game.points("ben")) == (12, 4)
    assert game.when("ada", "end").refuses("ben", "use Cromwell on Behemoth").code == "ability.timing"
    assert game.when("ben", "attack Behemoth with Cromwell", dice=[2])["Behemoth 1"].life == 10


@pytest.mark.parametrize(("card", "points"), [("Cromwell", 0), ("Living Tree", 1)])
def test_an_attack_out_of_turn_can_be_answered(card, points):
    game = given(ada=side("Behemoth g7", hand=["Darkness"], mind_points=1), ben=side(f"{card} g6", mind_points=1))
    game.when("ben", f"if enemy moves then use {card} on Behemoth")
    game.when("ada", "if enemy attacks then cast Darkness").when("ada", "move Warlord to b13")
    assert (game["Behemoth 1"].life, game.discard("ada"), game.points("ben")) == (18, ["Darkness"], points)


def test_living_tree():
    game = given(ada=side(hand=["Living Tree"], mind_points=10), ben=side("Scout k3", life=99))
    game.when("ada", "summon Living Tree at m2")
    assert game.refuses("ada", "attack Ben with Living Tree").code == "piece.held"
    game.when("ada", "if enemy moves then use Living Tree on Ben repeat").when("ada", "end")
    assert game.when("ben", "move Scout to k4; end")["Green Warlord"].life == 99
    game.when("ada", "end").when("ben", "move Scout to k3; move Scout to k4; end")
    assert game["Green Warlord"].life == 79
    game.when("ada", "attack Ben with Living Tree; end").when("ben", "move Scout to k3")
    assert game["Green Warlord"].life == 59


def test_a_gloved_living_tree_has_two_attacks_a_round():
    game = given(ada=side("Living Tree f7", hand=["Golden Glove"], mind_points=3), ben=side(("Claw g7", {"life": 90})))
    game.when("ada", "cast Golden Glove on Living Tree; attack Claw with Living Tree")
    game.when(
        "ada", "if enemy turn starts then use Living Tree on Claw; if enemy turn ends then use Living Tree on Claw"
    )
    assert game.when("ada", "end").when("ben", "end")["Claw 1"].life == 50


def test_an_imp_cannot_goad_what_cannot_attack():
    game = given(ada=side("Imp f7", hand=["Sleep"], mind_points=1), ben=side("Imp g7", "Claw f8"))
    assert game.refuses("ada", "use Imp 1 on Imp 2").code == "card.forbidden"
    assert game.when("ada", "cast Sleep on Claw").refuses("ada", "use Imp 1 on Claw").code == "card.forbidden"


def lurking(*enemies, lair="h7", **ben):
    game = given(ada=side(hand=["Wolf-In-Sheeps-Clothing"], mind_points=6), ben=side(*enemies, **ben))
    return game.when("ada", f"summon Wolf-In-Sheeps-Clothing at {lair}")


def grown(game):
    return game.when("ada", "end").when("ben", "end")


def test_wolf_in_sheeps_clothing():
    game = lurking("Behemoth i7")
    assert game.refuses("ada", "use Wolf-In-Sheeps-Clothing on Behemoth").code == "piece.held"
    grown(game).when("ada", "attack Behemoth with WISC")
    assert (game["Behemoth 1"].life, game[WOLF].hidden) == (8, True)
    assert "h7" not in game.knowledge("ben")
    assert game.refuses("ada", "attack Behemoth with WISC").code == "ability.spent"
    game.when("ada", "if enemy moves then use WISC on Behemoth; end").when("ben", "move Behemoth to j7")
    assert game.discard("ben") == ["Behemoth"]


def test_an_enemy_learns_the_same_wherever_the_wolf_hides():
    one, other = lurking("Scout k3", lair="h7"), lurking("Scout k3", lair="c10")
    assert one.knowledge("ben") == other.knowledge("ben")
    assert one.report("ben") == other.report("ben")
    assert "Wolf-In-Sheeps-Clothing" in one.report("ben")
    assert "h7" in one.report("ada")


def test_a_hidden_wolf_is_no_target_and_stops_no_missile():
    game = lurking("Archer i7", "Behemoth f7", hand=["Kill", "Flames From Below"], mind_points=20).when("ada", "end")
    assert game.refuses("ben", "cast Kill on WISC").code == "target.illegal"
    assert game.refuses("ben", "attack WISC with Archer").code == "piece.hidden"
    game.when("ben", "attack Behemoth with Archer from i7", dice=[3])
    assert (game["Behemoth 1"].life, game[WOLF].hidden) == (15, True)
    assert game.when("ben", "cast Flames From Below").discard("ada") == ["Wolf-In-Sheeps-Clothing"]


def test_a_counter_attack_finds_the_wolf():
    game = grown(lurking("Tholar i7")).when("ada", "attack Tholar with WISC")
    assert (game["Tholar 1"].life, WOLF in game) == (5, False)
    game = grown(lurking("Imp i7")).when("ada", "attack Imp with WISC")
    assert (game[WOLF].hidden, game[WOLF].square, game[WOLF].life) == (False, "h7", 1)


def test_being_found_gives_the_wolf_no_second_attack():
    game = grown(lurking("Imp i7")).when("ada", "attack Imp with WISC")
    assert game.refuses("ada", "attack Imp with WISC").code == "attack.spent"


def test_a_walker_stops_short_of_the_wolf_and_finds_it():
    game = lurking("Scout k7").when("ada", "end").when("ben", "move Scout to h7")
    assert (game["Scout 1"].square, game[WOLF].square, game[WOLF].hidden) == ("i7", "h7", False)


def test_any_other_arrival_is_displaced():
    game = lurking("Scout k7", hand=["Teleport"], mind_points=3).when("ada", "end")
    game.when("ben", "cast Teleport on Scout to h7")
    assert (game["Scout 1"].square, game[WOLF].square, game[WOLF].hidden) == ("g7", "h7", False)


def test_a_found_wolf_does_not_attack_out_of_turn():
    game = grown(lurking("Behemoth k7")).when("ada", "end").when("ben", "move Behemoth to h7")
    game.when("ada", "if enemy moves then use WISC on Behemoth").when("ben", "move Behemoth to j7")
    assert game["Behemoth 1"].life == 18


def test_a_wolf_found_in_an_enemys_turn_attacks_in_its_own():
    game = grown(lurking("Imp i7")).when("ada", "if enemy moves then use WISC on Imp; end")
    assert game.when("ben", "move Warlord to m2; end")[WOLF].hidden is False
    assert game.when("ada", "attack Imp with WISC").discard("ben") == ["Imp"]


def test_garath_holds_a_hidden_wolf():
    game = given(ada=side(hand=["Wolf-In-Sheeps-Clothing"], mind_points=6), ben=side("Garath g7"))
    game.when("ada", "summon WISC at f7; end")
    assert "Garath keeps" not in game.report("ben")
    assert game.when("ben", "end").refuses("ada", "attack Garath with WISC").code == "piece.held"


def test_a_borrowed_living_tree_still_waits_out_its_first_round():
    game = given(ada=side(hand=["Living Tree"], mind_points=10), ben=side(hand=["Mind Contol"], mind_points=2))
    game.when("ada", "summon Living Tree at a12; end").when("ben", "cast Mind Control on Living Tree")
    assert game.refuses("ben", "attack Ada with Living Tree").code == "piece.held"


@pytest.mark.parametrize("card", ["Living Tree", "Wolf-In-Sheeps-Clothing"])
def test_powerful_world_gives_an_ambusher_a_second_attack_only_in_its_own_turn(card):
    game = given(ada=side(hand=[card, "Powerful World"], mind_points=16), ben=side("Scout k3", at="g7", life=200))
    blow = 20 if card == "Living Tree" else 10
    game.when("ada", f"summon {card} at f7; cast Powerful World; end").when("ben", "end")
    game.when("ada", f"use {card} on Ben; use {card} on Ben; end").when("ben", "end")
    assert game["Green Warlord"].life == 200 - 2 * blow
    game.when("ada", f"if enemy is about to enter any square then use {card} on Ben repeat; end")
    assert game.when("ben", "move Scout to k6")["Green Warlord"].life == 200 - 3 * blow
