import pytest

from tests.games.warlords.scenarios import given, side


def test_an_attack_walks_into_range_and_its_damage_persists():
    game = given(ada=side("Flesh Golem c7"), ben=side("Behemoth g7")).when("ada", "attack Behemoth with Flesh Golem")
    assert (game["Flesh Golem 1"].square, game["Behemoth 1"].life) == ("f7", 13)
    assert game.when("ada", "end").when("ben", "end")["Behemoth 1"].life == 13


def test_a_piece_attacks_once_a_turn_and_may_walk_on():
    game = given(ada=side("Scout f7"), ben=side("Behemoth g7")).when("ada", "attack Behemoth; move Scout to a7")
    assert game["Scout 1"].square == "a7"
    assert game.refuses("ada", "attack Behemoth with Scout").code == "attack.spent"


def test_a_creature_at_zero_life_goes_to_its_owners_discard():
    game = given(ada=side("Phantom f7"), ben=side("Archer g7")).when("ada", "attack Archer")
    assert ("Archer 1" in game, game.discard("ben")) == (False, ["Archer"])


def test_only_coordination_strikes_diagonally():
    game = given(ada=side(("Wolves f8", {"speed": 0}), ("Scout f6", {"speed": 0})), ben=side("Behemoth g7"))
    assert game.refuses("ada", "attack Behemoth with Scout").code == "attack.out_of_reach"
    assert game.when("ada", "attack Behemoth with Wolves")["Behemoth 1"].life == 14


def test_a_missile_flies_along_a_clear_straight_line():
    game = given(ada=side(("Beholder a7", {"speed": 0})), ben=side("Behemoth k7", "Blob m7", "Scout b8"))
    assert game.refuses("ada", "attack Blob with Beholder").code == "attack.out_of_reach"
    assert game.refuses("ada", "attack Scout with Beholder").code == "attack.out_of_reach"
    assert game.when("ada", "attack Behemoth with Beholder")["Behemoth 1"].life == 13


def test_a_blockade_stops_a_missile_unless_the_shooter_is_a_shadow_walker():
    spectre = ("Ankh Spectre of De'Prix a9", {"speed": 0})
    game = given(ada=side(("Beholder c13", {"speed": 0}), spectre, blockades=["c12", "b9"]), ben=side("Behemoth c9"))
    assert game.refuses("ada", "attack Behemoth with Beholder").code == "attack.out_of_reach"
    assert game.when("ada", "attack Behemoth with Ankh Spectre")["Behemoth 1"].life == 10


def test_missile_attack_and_coordination_shoot_diagonally():
    game = given(ada=side(("The Maestro c11", {"speed": 0})), ben=side(at="k3"))
    assert game.when("ada", "attack Ben with Maestro")["Green Warlord"].life == 25


def test_a_survivor_counter_attacks_every_time_and_is_not_countered_back():
    game = given(ada=side("Pirate f7", "Scout g8"), ben=side("Nobleman g7"))
    game.when("ada", "attack Nobleman with Scout; attack Nobleman with Pirate")
    assert ("Scout 1" in game, "Pirate 1" in game, game["Nobleman 1"].life) == (False, False, 2)
    game = given(ada=side("The Ancient f7"), ben=side(("Nobleman g7", {"life": 30}))).when("ada", "attack Nobleman")
    assert (game["The Ancient 1"].life, game["Nobleman 1"].life) == (5, 20)


def test_the_dead_do_not_counter_attack():
    game = given(ada=side("Behemoth f7"), ben=side("Nobleman g7")).when("ada", "attack Nobleman")
    assert game["Behemoth 1"].life == 18


@pytest.mark.parametrize(("defender", "life"), [("The Ancient", 15), ("Ankh Spectre of De'Prix", 7)])
def test_a_counter_attack_must_be_able_to_reach(defender, life):
    game = given(ada=side("Beholder a7"), ben=side(f"{defender} g7")).when("ada", "attack g7")
    assert game["Beholder 1"].life == life


@pytest.mark.parametrize(("defender", "life"), [("Nobleman", 10), ("Celestial Guard", 9)])
def test_only_a_shadow_walker_hits_back_into_a_wall(defender, life):
    game = given(ada=side("Claw a9", blockades=["b9"]), ben=side(f"{defender} c9"))
    game.when("ada", "attack c9 with Claw from b9")
    assert (game["Claw 1"].life, game["Claw 1"].square, game["Claw 1"].moved) == (life, "a9", 2)


def test_a_shadow_walker_must_be_able_to_pay_its_way_out():
    game = given(ada=side(("Claw a9", {"speed": 1}), blockades=["b9"]), ben=side("Blob c9"))
    assert game.refuses("ada", "attack Blob with Claw").code == "attack.out_of_reach"
    game = given(ada=side(("Claw a9", {"speed": 2}), blockades=["b9"]), ben=side("Behemoth c9"))
    assert game.when("ada", "attack Behemoth with Claw from b9 exit b8")["Claw 1"].square == "b8"


def test_protection_from_battle_stops_damage_but_not_the_kill_face():
    game = given(ada=side("Behemoth f7", at="g8"), ben=side("Ice Beast g7"))
    assert game.when("ada", "attack Ice Beast with Behemoth")["Ice Beast 1"].life == 1
    assert "Ice Beast 1" not in game.when("ada", "attack Ice Beast with Warlord", dice=[1, 5])


@pytest.mark.parametrize(("face", "damage"), [(1, 7), (2, 8), (3, 9), (4, 10), (5, 6), (6, 6)])
def test_against_a_warlord_kill_and_control_leave_the_plain_roll(face, damage):
    game = given(ada=side(at="g8"), ben=side(at="g7")).when("ada", "attack Ben", dice=[6, face])
    assert (game["Green Warlord"].life, game["Green Warlord"].controller) == (35 - damage, 1)


def test_control_takes_a_creature_unhurt_and_its_card_still_belongs_to_its_owner():
    game = given(ada=side(at="g8", hand=["Kill"], mind_points=4), ben=side("Nobleman g7"))
    game.when("ada", "attack Nobleman; move Nobleman to g4", dice=[8, 6])
    nobleman = game["Nobleman 1"]
    assert (nobleman.controller, nobleman.owner, nobleman.life, nobleman.square) == (0, 1, 8, "g4")
    assert game["Red Warlord"].life == 35
    assert game.when("ada", "cast Kill on Nobleman").discard("ben") == ["Nobleman"]


def test_a_newcomer_attacks_only_inside_its_summoners_quadrant():
    game = given(ada=side(hand=["Scout"], mind_points=1), ben=side("Behemoth e13", "Blob f12")).when(
        "ada", "summon Scout"
    )
    assert game.refuses("ada", "attack Blob with Scout").code == "attack.newcomer"
    assert game.when("ada", "attack Behemoth with Scout")["Behemoth 1"].life == 16


def test_the_last_warlord_wins():
    game = given(ada=side("Behemoth l1"), ben=side(life=10)).when("ada", "attack Ben; move Warlord to a12; end")
    assert (game.winners, game.outcomes) == (["ada"], ["done", "skipped", "skipped"])


def test_elimination_removes_what_a_player_owns_and_returns_what_they_borrowed():
    game = given(
        turn=1,
        ada=side("Behemoth g9", "Blob g7"),
        ben=side("Scout m12", at="g8", life=1, hand=["Sword", "Kill"], mind_points=1, blockades=["k11"]),
        cy=side(),
    )
    game.when("ben", "attack Blob with Warlord; cast Sword on Blob; end", dice=[1, 6]).when("cy", "end")
    game.when("ada", "attack Ben with Behemoth")
    assert sorted(game.state.pieces) == ["Behemoth 1", "Blob 1", "Green Warlord", "Red Warlord"]
    assert (game["Blob 1"].controller, game.state.effects, game.hand("ben"), game.discard("ben")) == (0, [], [], [])
    assert (game.state.blockades, game.pending.out) == ({"k11"}, (1,))
