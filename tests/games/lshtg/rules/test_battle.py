from fractions import Fraction
from math import sqrt

import pytest

from pbem.engine.dice import Stream
from pbem.games.lshtg.model import facts
from tests.games.lshtg.scenarios import covers, given, odds, side, u


def test_an_attack_hits_when_roll_and_attack_reach_defense_and_block_lessens_it():
    game = given(side("Warrior 9,3"), side(u("Warforged Beast 10,3"), "Siege Turtle 9,3"))
    game.when("ada", "attack with Warrior", 9, 1, 10, 6)
    assert [(blow.face, blow.damage) for blow in game.blows(by="Warrior")[:2]] == [(9, None), (10, 1)]


@pytest.mark.parametrize("kind", ["Archer", "Elven Warrior", "Looker"])
def test_of_the_hundred_faces_exactly_the_right_ones_hit(kind):
    game = given(side(f"100 {kind} 8,3", "Citizen 9,3"), side("5 Airship 9,3"))

    class EveryFace:
        face = 0

        def throw(self, sides):
            self.face += sides == 100
            return self.face if sides == 100 else 1

    game.when("ada", f"attack 9,3 with {kind}", dice=EveryFace())
    attack = game.state.data.unit[kind].stats.attack
    assert [blow.face for blow in game.blows() if blow.damage is not None] == list(range(50 - attack, 101))


def test_real_dice_hit_and_wound_at_the_exact_rates():
    shots = 4000
    game = given(side(f"{shots} Archer 8,3", "Citizen 9,3"), side("200 Airship 9,3"))
    game.when("ada", "attack 9,3 with Archer", dice=Stream(b"seed", [], 1))
    hit = Fraction(86, 100)
    mean = hit * Fraction(13, 2)
    spread = sqrt(shots * (hit * Fraction(sum(face * face for face in range(3, 11)), 8) - mean * mean))
    dice = game.last.rolls
    hits, damage = sum(roll.sides == 8 for roll in dice), sum(roll.faces[0] + 2 for roll in dice if roll.sides == 8)
    assert abs(hits - shots * hit) < 4 * sqrt(shots * hit * (1 - hit))
    assert abs(damage - shots * mean) < 4 * spread
    [fight] = game.told("ada", facts.Fought)
    assert fight.attacks == shots and 0 <= damage - fight.tallies[-1].damage <= 9 * fight.tallies[-1].lost


def test_duels_are_won_as_often_as_the_odds_say():
    # A Rouge hits a Scout on 63 or more, and a Raven hits a Rouge on 78 or more and then hurts it three times in four.
    first, second = Fraction(41, 100), Fraction(23, 100) * Fraction(3, 4)
    exact, squares = first / (1 - (1 - first) * (1 - second)), [f"{x},{y}" for x in range(1, 21) for y in range(2, 21)]
    rows = ["1 " + ". " * 18 + "2", *[". " * 20] * 19]
    game = given(side(*(f"Rouge {s}" for s in squares)), side(*(f"Raven {s}" for s in squares)), map=rows)
    game.when("ada", "attack with Rouge", dice=Stream(b"duels", [], 1))
    assert len(game.units("ada")) + len(game.units("ben")) == len(squares)
    assert abs(len(game.units("ada")) - len(squares) * exact) < 4 * sqrt(len(squares) * exact * (1 - exact))


@pytest.mark.parametrize(("rules", "square"), [("printed", "11,3"), ("balanced", "9,3")])
def test_occupants_fire_first_on_whoever_enters_and_only_balanced_rules_end_the_move(rules, square):
    game = given(side("Horseman 8,3"), side("Archer 9,3"), options={"rules": rules})
    game.when("ada", "move Horseman to 11,3", high=True)
    assert [blow.by for blow in game.blows()] == ["Archer", "Horseman"]
    assert (game.unit("ada").square, game.unit("ada").wounds, game.units("ben")) == (square, 10, [])
    assert game.rounds(2).unit("ada").square == "11,3"


def test_a_horseman_that_wins_after_one_step_has_just_four_left():
    game = given(side("Horseman 2,3"), side("Citizen 3,3")).when("ada", "move Horseman to 3,3", high=True)
    assert (game.units("ben"), game.when("ada", "move Horseman to 12,3").unit("ada").square) == ([], "7,3")


@pytest.mark.parametrize(("rules", "square"), [("printed", "11,3"), ("balanced", "9,3")])
def test_whoever_wins_the_battle_on_leaving_goes_on(rules, square):
    game = given(side("Horseman 9,3"), side("Archer 9,3"), options={"rules": rules})
    assert game.when("ada", "move Horseman to 11,3", high=True).unit("ada").square == square


def test_a_party_goes_on_without_a_rider_whose_mount_fell():
    ada = side(u("Worg 8,3", wounds=19), "Andy McCombs 8,3", "Horseman 8,3")
    game = given(ada, side("Archer 9,3")).when("ben", "target all: Worg")
    game.when("ada", "shield all: Worg; load Andy on Worg; move Worg, Horseman to 11,3", high=True)
    assert {unit.kind: unit.square for unit in game.units("ada")} == {"Andy McCombs": "9,3", "Horseman": "11,3"}


def test_occupants_fire_first_on_whoever_leaves():
    game = given(side("Scout 9,3"), side("Warrior 9,3")).when("ada", "move Scout to 10,3", high=True)
    assert game.units("ada") == [] and game.blows()[0].by == "Warrior"


def test_nobody_is_kept_from_leaving_by_those_who_hold_fire():
    game = given(side("Warrior 8,8"), side("Scout 8,8")).when("ada", "move Warrior to 8,7")
    assert (game.unit("ada").square, game.blows()) == ("8,7", [])


def test_a_battle_that_nobody_can_win_ends_and_lets_them_part():
    game = given(side("Rouge 9,3"), side("Rouge 9,3")).when("ada", "move Rouge to 11,3")
    assert game.told("ada", facts.Fought)[0].exchanges == 100
    assert game.unit("ada").square == "11,3"
    game = given(side("Scout 8,3"), side("Mage Carrier 9,3", "Citizen 9,3")).when("ada", "stance Scout fight")
    assert game.when("ada", "move Scout to 9,3").blows(by="Scout") == []


def test_an_attack_is_one_action_and_wounds_heal_at_the_owners_next_turn():
    game = given(side("Archer 7,3", "Citizen 9,3"), side("Airship 9,3")).when("ada", "attack 9,3 with Archer", 50, 8)
    assert game.unit("ben").wounds == 10
    assert "already acted" in game.refuses("ada", "attack 9,3 with Archer").reason
    assert game.when("ada", "move Archer to 5,3; end").unit("ben").wounds == 0


def test_a_shot_needs_range_and_a_spotter_and_is_not_answered():
    assert (
        given(side("Archer 7,3"), side("Archer 9,3")).refuses("ada", "attack 9,3 with Archer").code == "attack.nobody"
    )
    game = given(side("Archer 6,3", "Archer 7,3", u("Scout 9,3", hidden=True)), side("Elven Warrior 9,3"))
    assert game.refuses("ada", "attack 9,3 with U1").code == "attack.out_of_reach"
    assert [blow.by for blow in game.when("ada", "attack 9,3 with Archer").blows()] == ["Archer"]


@pytest.mark.parametrize(("square", "fires"), [("5,5", False), ("9,3", True)])
def test_only_led_units_can_hold_fire(square, fires):
    game = given(side(f"Warrior {square}"), side(f"Citizen {square[0]},4"), turn=1).when("ada", "stance Warrior hold")
    assert bool(game.when("ben", f"move Citizen to {square}", high=True).blows()) == fires


def test_a_leader_commands_as_far_as_its_range():
    def fires(leader):
        game = given(side("Warrior 9,3", leader), side("Citizen 9,4"), turn=1).when("ada", "stance all hold")
        return bool(game.when("ben", "move Citizen to 9,3", high=True).blows())

    assert [fires(leader) for leader in ("Nikhil Vinay 11,3", "Nikhil Vinay 12,3", "Knight 9,3")] == [
        False,
        True,
        False,
    ]


def test_units_that_return_fire_wait_to_be_attacked():
    game = given(side("Warrior 5,5"), side("Citizen 5,4", "Rouge 4,4"), turn=1).when("ada", "stance Warrior return")
    assert game.when("ben", "move Citizen to 5,5").blows() == []
    assert [blow.by for blow in game.when("ben", "move Rouge to 5,5", high=True).blows()[:2]] == ["Rouge", "Warrior"]


def test_led_attackers_follow_their_target_list():
    def first(order):
        foes = side("Archer 5,5", "Airship 5,5", "Healer 5,5", "Knight 5,5")
        return given(side("Iron Golem 5,5"), foes).when("ada", f"{order}; attack with all", high=True).blows()[0].target

    lists = ("default", "toughest", "caster", "Knight, weakest", "siege", "leader, toughest")
    targets = ["Archer", "Airship", "Healer", "Knight", "Airship", "Knight"]
    assert [first(f"target all: {ranks}") for ranks in lists] == targets


def test_an_unled_attacker_rolls_for_its_victim_unless_the_defender_is_led():
    def victim(square, order, *faces):
        stack = [u(f"{kind} {square}", stack="Wall") for kind in ("Archer", "Warrior", "Horseman")]
        game = given(side(f"Iron Golem {square}"), side(*stack)).when("ben", order)
        return game.when("ada", "attack with all", *faces, high=True).blows()[0].target

    assert [victim("9,3", "shield all: Archer", face) for face in (1, 2, 3)] == ["Archer", "Warrior", "Horseman"]
    assert [victim("8,8", f"shield all: {ranks}") for ranks in ("default", "Warrior")] == ["Horseman", "Warrior"]


def test_leadership_is_whole_in_the_stack_and_half_in_the_square_and_not_for_the_leader():
    leaders = [u("Andy McCombs 9,3", stack="Van"), u("Katie Van Winkle 9,3", stack="Van"), u("Archer 9,3", stack="Van")]
    game = given(side(*leaders, "Rouge 9,3", "Nikhil Vinay 9,4"), side("Battering Ram 9,3"))
    kinds = ("Archer", "Rouge", "Andy McCombs")
    assert [10 - odds(game, ("ada", kind))[0] for kind in kinds] == [35 + 12, 20 + 6, 30 + 2]
    assert [odds(game, ("ben", None), ("ada", kind))[0] for kind in kinds] == [50 + 12, 80 + 6, 40 + 2]


def test_a_fallen_leader_inspires_no_more():
    game = given(
        side(u("Scout 8,8", lucky="LI", stack="Van"), u("Archer 8,8", stack="Van")), side("Iron Golem 8,8"), turn=1
    )
    game.when("ben", "attack with all", 100, 1, 14, 15, 1, high=True)
    assert [(blow.target, blow.damage) for blow in game.blows()[:2]] == [("Scout", 3), ("Iron Golem", None)]


def test_a_stack_holds_six():
    game = given(side("7 Warrior 5,5", "Warrior 5,6"))
    assert game.refuses("ada", "stack Big Warrior at 5,5").suggestion == "army Big Warrior at 5,5"
    assert game.refuses("ada", "stack Far U1, U8").code == "stack.apart"
    assert [unit.stack for unit in game.when("ada", "stack Squad 6 Warrior at 5,5").units("ada")].count("Squad") == 6


def test_an_army_spreads_its_leaders_over_its_stacks():
    game = given(side("10 Warrior 5,5", "Katie Van Winkle 5,5", "Andy McCombs 5,5")).when("ada", "army North all")
    stacks = [unit.stack for unit in game.units("ada")]
    assert stacks[-1] != stacks[-2] and stacks.count(stacks[-1]) == stacks.count(stacks[-2]) == 6


def test_a_third_player_joins_in():
    game = given(side("Archer 8,3"), side("Airship 9,3"), cy=side(u("Rouge 9,3")), options={"turns": "alternating"})
    assert [(b.by, b.target) for b in game.when("ada", "move Archer to 9,3", high=True).blows()[:2]] == [
        ("Rouge", "Archer"),
        ("Archer", "Rouge"),
    ]


def test_airspace_is_reached_only_from_airspace_or_with_range_two():
    game = given(side("Elven Warrior 9,3", "Archer 9,3", u("Hawk 9,3", aloft=True)), side(u("Airship 9,3", aloft=True)))
    assert game.refuses("ada", "attack with Elven Warrior").code == "attack.out_of_reach"
    assert {blow.by for blow in game.when("ada", "attack with all").blows()} == {"Archer", "Hawk"}


def test_from_the_air_range_one_reaches_further_and_harder():
    flier = u("Warforged Flier 7,3", aloft=True)
    game = given(side(flier, "Citizen 9,3"), side("Airship 9,3")).when("ada", "attack 9,3 with Flier", 35, 1)
    assert game.blows()[0].damage == 1 + 2 + 5


def test_a_flier_with_no_range_lands_to_attack():
    game = given(side(u("Hawk 8,3", aloft=True)), side("Citizen 9,3")).when("ada", "move Hawk to 9,3")
    assert game.blows() == []
    assert game.when("ada", "attack with Hawk").units("ben") == [] and not game.unit("ada").aloft


def test_a_stack_hides_if_its_average_beats_the_keenest_spotter_in_range():
    def hidden(roll):
        stack = [u("Rouge 8,3", stack="Van"), u("Horseman 8,3", stack="Van")]
        game = given(side(*stack), side("Warrior 9,3", "Archer 11,3", "Citizen 9,3", "Katie Van Winkle 12,3"))
        return game.when("ada", "move Van to 9,3 hide", roll, 10, high=True).blows() == []

    # The stack averages 49, and the Archer, with 70, is the keenest that could attack the square. A tie fails.
    assert (hidden(31), hidden(32)) == (False, True)


@pytest.mark.parametrize(("catapult", "hidden"), [("9,3", True), ("10,3", False)])
def test_a_catapult_spots_only_where_it_can_attack(catapult, hidden):
    game = given(side("Warrior 8,3"), side("Citizen 9,3", f"Catapult {catapult}"))
    assert game.when("ada", "move all to 9,3 hide").unit("ada").hidden == hidden


def test_a_hidden_stack_is_unseen_and_safe_until_its_next_check_and_then_fires_first():
    game = given(side("Rouge 8,3"), side("Warrior 9,3")).when("ada", "move Rouge to 9,3 hide; end")
    assert "Rouge" not in game.report("ben") and game.refuses("ben", "attack with Warrior").code == "attack.nobody"
    game.when("ben", "end", 1, 100, high=True)
    assert [blow.by for blow in game.blows()[:2]] == ["Rouge", "Warrior"]


def test_a_hidden_stack_slips_past_and_attacking_gives_it_away():
    assert (
        given(side("Rouge 8,3"), side("Warrior 9,3")).when("ada", "move Rouge to 10,3 hide").unit("ada").square
        == "10,3"
    )
    game = given(side(u("Rouge 9,3", hidden=True)), side("Airship 9,3")).when("ada", "attack with Rouge")
    assert not game.unit("ada").hidden


@covers(("Knight", "Knights Code"))
def test_one_knight_keeps_its_stack_from_hiding():
    game = given(side(u("Knight 8,3", stack="Van"), u("5 Rouge 8,3", stack="Van")), side("Airship 9,3"))
    assert not any(unit.hidden for unit in game.when("ada", "move Van to 9,3 hide").units("ada"))


def test_the_unled_turn_to_another_stack_when_a_shield_cannot_be_hurt():
    game = given(side("Warrior 8,3"), side("Andy McCombs 9,3", "Archer 9,3", "Goblin Slasher 9,3"), turn=1)
    game.when("ben", "stack Andy, Archer as Guard; stance all hold; end").when("ada", "move Warrior to 9,3", high=True)
    assert [(blow.target, blow.killed) for blow in game.blows()] == [("Goblin Slasher", True)]
