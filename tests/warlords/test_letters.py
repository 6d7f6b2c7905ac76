"""What a turn's letter tells, and what it spares its reader."""

from tests.warlords.table import given, new_game, side


def test_a_summons_and_its_walk_are_one_line():
    game = given(ada=side(hand=["Archer"], mind_points=3), ben=side())
    game.when("ada", "summon Archer at b13; move it to e13")
    assert (
        game.story("ben") == "- Ada summoned Archer, paying 3. Archer 1 arrived on b13 with 4 life, then went to e13."
    )


def test_a_walk_and_its_attack_are_one_line_and_a_face_that_did_nothing_is_left_out():
    game = given(ada=side(at="g7"), ben=side(at="g5"))
    game.when("ada", "attack Ben", [3, 5])
    told = "- Ada's Warlord went from g7 to g6, then attacked your Warlord. It took 3 damage (1d8: 3), and has 32 life."
    assert game.story("ben") == told


def test_a_warlord_is_named_by_its_player():
    game = given(ada=side(hand=["Psychosis"], mind_points=3), ben=side())
    game.when("ada", "cast Psychosis on Ben")
    assert "Ada cast Psychosis on your Warlord" in game.story("ben")
    assert "- Psychosis on Green Warlord (Ada's)." in game.report("ben")


def test_each_piece_names_the_enemies_in_its_reach_to_its_player_alone():
    game = given(ada=side("Archer g7"), ben=side("Scout g2", "Blob m2"))
    assert "Missile Attack. In reach: Scout 1." in game.report("ada")
    assert "In reach" not in game.report("ben")


def test_a_standing_order_that_could_not_act_says_why():
    game = given(ada=side(), ben=side(hand=["Psi-Attack"], mind_points=1))
    game.when("ben", "if I am attacked then cast Psi-Attack on Ada; if enemy casts spell then cast Counterspell")
    assert "It needs 2 mind points, which you lack." in game.report("ben")
    assert "You hold no Counterspell yet." in game.report("ben")


def test_the_rules_are_spelt_out_for_two_turns_only():
    game = new_game("Ada", "Ben").when("ada", "block nothing").when("ben", "ready", [2, 5])
    taught = []
    for _ in range(6):
        [(name, _)] = game.asked
        taught.append("A Warlord rolls a second die" in game.report(name))
        game.when(name, "end")
    assert taught == [True] * 4 + [False] * 2


def test_a_square_after_a_piece_is_where_it_goes():
    game = given(ada=side("The Maestro c9", hand=["Teleport"], mind_points=9), ben=side())
    game.when("ada", "cast Teleport on Maestro to f7")
    assert "on The Maestro 1 to f7" in game.story("ada") and "Your Maestro 1 " in game.story("ada")
