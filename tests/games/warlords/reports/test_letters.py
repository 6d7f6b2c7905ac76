"""What a turn's letter tells, and what it spares its reader."""

from tests.games.warlords.scenarios import given, new_game, side


def test_a_summons_and_its_walk_are_one_line():
    game = given(ada=side(hand=["Archer"], mind_points=3), ben=side())
    game.when("ada", "summon Archer at b13; move it to e13")
    assert (
        game.story("ben") == "- Ada summoned Archer, paying 3. Archer 1 arrived on b13 with 4 life, then went to e13."
    )


def test_a_walk_and_its_attack_are_one_line_and_a_face_that_did_nothing_is_left_out():
    game = given(ada=side(at="g7"), ben=side(at="g5"))
    game.when("ada", "attack Ben", [3, 5])
    told = (
        "- Ada's Warlord went from g7 to g6, then attacked your Warlord, which took 3 damage (1d8: 3), and has 32 life."
    )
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


def test_a_letter_suggests_no_help_for_an_enemy_and_no_harm_to_a_friend():
    hand = ["Crystal Shield", "Kill"]
    alone = given(ada=side(hand=hand, mind_points=3), ben=side("Blob g2")).report("ada")
    assert "Try: cast" not in alone
    assert "Try: cast Kill" not in given(ada=side("Scout g7", hand=hand, mind_points=9), ben=side()).report("ada")
    helped = given(ada=side("Scout g7", hand=hand, mind_points=3), ben=side("Blob g2")).report("ada")
    assert "Try: cast Crystal Shield on Scout 1" in helped


def test_sleep_is_suggested_for_the_attacker_only():
    def letter(attacker):
        ben = side("Blob g6", "Ghoul m2", "Mummy l1", at="h7")
        game = given(turn=1, pace="full", ada=side(at="g7", hand=["Sleep"], mind_points=1), ben=ben)
        return game.when("ben", f"attack Ada with {attacker}").report("ada")

    assert "Try: cast Sleep on Blob 1" in letter("Blob")
    assert "Try: cast Sleep" not in letter("my Warlord")
    assert "That is strength 1d6 against 35 life." in letter("Blob")


def test_a_card_that_has_a_standing_order_is_not_suggested_for_another():
    game = given(ada=side(hand=["Sleep"], mind_points=1), ben=side("Blob g2"))
    assert "Try: if enemy creature attacks" in game.report("ada") and "Try: cast Sleep" not in game.report("ada")
    assert "Try: if" not in game.when("ada", "if Blob attacks then cast Sleep on it").report("ada")


def test_an_attack_that_is_answered_is_told_before_its_answer():
    game = given(turn=1, ada=side(at="g7", hand=["Sleep"], mind_points=1), ben=side("Blob g6"))
    game.when("ada", "if enemy attacks then cast Sleep on it").when("ben", "attack Ada with Blob")
    assert game.story("ada").startswith("- Ben's Blob 1 made to attack your Warlord. - Your standing order acted")
    assert game.story("ben").startswith("- Your Blob 1 made to attack Ada's Warlord. - Ada cast Sleep")


def test_a_tie_for_the_first_turn_is_called_one():
    game = new_game("Ada", "Ben").when("ada", "ready").when("ben", "ready", [4, 4, 5, 6])
    assert "To go first, you rolled 4, Ben 4; after the tie, you 5, Ben 6." in game.story("ada")


def test_a_death_that_protection_could_not_stop_is_told_as_such():
    game = given(ada=side("Kain g7"), ben=side("Ice Beast g6")).when("ada", "attack Ice Beast with Kain")
    assert "It died all the same." in game.story("ada")
