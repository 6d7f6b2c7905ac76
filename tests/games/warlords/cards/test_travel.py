from tests.games.warlords.scenarios import given, side


def test_horseman():
    game = given(ada=side("Horseman f7", "Scout g7", "Scout f8"), ben=side("Behemoth h9"))
    assert game.refuses("ada", "move Horseman to f6").code == "move.too_far"
    game.when("ada", "move Horseman to h8; attack Behemoth with Horseman")
    assert (game["Horseman 1"].square, game["Behemoth 1"].life) == ("h8", 14)
    assert game.refuses("ada", "move Horseman to g6").code == "move.spent"


def test_nighmare_image():
    game = given(ada=side("Nighmare Image a9"), ben=side())
    assert game.refuses("ada", "move Nighmare Image to m1").code == "move.taken"
    game.when("ada", "move Nighmare Image to m2; attack Ben with Nighmare Image")
    assert (game["Nighmare Image 1"].square, game["Green Warlord"].life) == ("m2", 30)
    assert game.refuses("ada", "move Nighmare Image to m3").code == "move.spent"


def test_queen():
    game = given(ada=side("Queen c11"), ben=side("Behemoth j4", "Scout k3"))
    assert game.refuses("ada", "attack Scout with Queen").code == "attack.out_of_reach"
    game.when("ada", "attack Behemoth with Queen")
    assert (game["Queen 1"].square, game.discard("ben")) == ("j4", ["Behemoth"])
    assert game.refuses("ada", "move Queen to j5").code == "move.spent"


def test_a_queen_slides_once_in_a_line_and_spares_warlords():
    game = given(ada=side("Queen f7"), ben=side("Scout l6", at="f8"))
    assert game.refuses("ada", "attack Ben with Queen").code == "piece.held"
    assert game.refuses("ada", "move Queen to h8").code == "move.too_far"
    assert game.when("ada", "move Queen to l7")["Queen 1"].square == "l7"
    assert game.refuses("ada", "attack Scout with Queen").code == "attack.spent"


def test_a_queen_captures_through_protection_from_battle():
    game = given(ada=side("Queen f7"), ben=side("Ice Beast h7")).when("ada", "attack Ice Beast with Queen")
    assert game.discard("ben") == ["Ice Beast"]


def test_teleport():
    game = given(ada=side("Peasant a9", hand=["Teleport"], mind_points=3), ben=side())
    assert game.refuses("ada", "cast Teleport on Peasant to m1").code == "target.illegal"
    assert game.refuses("ada", "cast Teleport on my Warlord to g7").code == "target.illegal"
    game.when("ada", "cast Teleport on Peasant to k3")
    assert (game["Peasant 1"].square, game["Peasant 1"].moved, game.points("ada")) == ("k3", 0, 0)


def test_flee():
    game = given(ada=side("Behemoth f7"), ben=side("Peasant g7", hand=["Flee"], mind_points=1))
    game.when("ben", "if my Peasant is attacked then cast Flee on Peasant to m7")
    game.when("ada", "attack Peasant with Behemoth")
    assert (game["Peasant 1"].square, game["Peasant 1"].life) == ("i7", 1)
    assert game.refuses("ada", "attack Peasant with Behemoth").code == "attack.spent"


def test_fleeing_spends_no_movement():
    game = given(ada=side("Peasant f7", hand=["Flee"], mind_points=1), ben=side())
    game.when("ada", "cast Flee on Peasant to h7; move Peasant to j7")
    assert game["Peasant 1"].square == "j7"


def test_a_sleeping_creature_does_not_flee():
    game = given(ada=side("Peasant f7", hand=["Sleep", "Flee"], mind_points=2), ben=side())
    game.when("ada", "cast Sleep on my Peasant; cast Flee on Peasant to h7")
    assert (game["Peasant 1"].square, game.discard("ada")) == ("f7", ["Flee"])


def test_a_golden_glove_gives_the_queen_a_second_capture():
    game = given(ada=side("Queen f7", hand=["Golden Glove"], mind_points=3), ben=side("Claw g7", "Kain j7", "Imp j8"))
    game.when("ada", "cast Golden Glove on Queen; attack Claw with Queen")
    assert game.refuses("ada", "move Queen to g8").code == "move.spent"
    assert game.when("ada", "attack Kain with Queen").discard("ben") == ["Claw", "Kain"]
    assert game.refuses("ada", "attack Imp with Queen").code == "attack.spent"
