from tests.games.warlords.scenarios import given, side


def test_great_power():
    game = given(ada=side("Scout f7", hand=["Great Power"], mind_points=2), ben=side("Behemoth g7"))
    game.when("ada", "cast Great Power on Scout; attack Behemoth", dice=[5])
    assert (game["Behemoth 1"].life, game.points("ada")) == (11, 0)
    assert (game.when("ada", "end").traits("Scout 1").strength.bonus, game.discard("ada")) == (0, ["Great Power"])


def test_blaze_of_the_mind():
    game = given(ada=side("Scout f7", hand=["Blaze of the Mind"], mind_points=6), ben=side("Behemoth g7"))
    game.when("ada", "cast Blaze of the Mind on Scout; use Blaze of the Mind for 3; use Blaze of the Mind")
    assert (game.when("ada", "attack Behemoth")["Behemoth 1"].life, game.points("ada")) == (12, 0)
    assert (game.when("ada", "end").traits("Scout 1").strength.bonus, game.discard("ada")) == (0, ["Blaze of the Mind"])


def test_a_blaze_is_used_by_whoever_controls_its_creature():
    game = given(ada=side(hand=["Blaze of the Mind"], mind_points=6), ben=side("Behemoth g7"))
    game.when("ada", "cast Blaze of the Mind on Behemoth")
    assert game.refuses("ada", "use Blaze of the Mind").code == "ability.missing"


def test_dragon():
    game = given(ada=side("Dragon a7", mind_points=4), ben=side("Behemoth g7"))
    game.when("ada", "use Dragon for 3; use Dragon; attack Behemoth with Dragon", dice=[1, 2, 4])
    assert (game["Behemoth 1"].life, game["Dragon 1"].square, game.points("ada")) == (7, "a7", 0)
    assert game.when("ada", "end").traits("Dragon 1").strength.bonus == 0


def test_rabid_dragon():
    game = given(ada=side("Rabid Dragon g7", at="a7", mind_points=1), ben=side(at="g1"))
    game.when("ada", "use Rabid Dragon; attack Ben with Rabid Dragon; end")
    game.when("ben", "use Rabid Dragon for 2; attack Ada with Rabid Dragon")
    assert (game["Green Warlord"].life, game["Red Warlord"].life, game["Rabid Dragon 1"].controller) == (31, 30, 1)
    assert game.when("ben", "end").when("ada", "attack Ben with Rabid Dragon")["Green Warlord"].life == 28


def test_armyhack():
    game = given(ada=side("Scout f7", at="g8", hand=["Armyhack"], mind_points=2), ben=side("The Ancient g7"))
    game.when("ada", "cast Armyhack; attack g7 with Scout; attack g7 with Warlord")
    assert (game["The Ancient 1"].life, game["Red Warlord"].life) == (10 - 3 - 2, 35 - 11)


def test_full_moon():
    game = given(ada=side("Peasant b7", hand=["Full Moon"], mind_points=5), ben=side("Behemoth g7"))
    game.when("ada", "cast Full Moon on Peasant; attack Behemoth with Peasant")
    assert (game["Peasant 1"].square, game["Behemoth 1"].life, game.points("ada")) == ("f7", 14, 0)
    assert game.refuses("ada", "move Peasant to f6").code == "move.spent"
    assert game.when("ada", "end").discard("ada") == ["Full Moon"]


def test_a_full_moon_doubles_a_bonus_that_came_after_it():
    game = given(ada=side("Scout f7", hand=["Full Moon", "Sword"], mind_points=6), ben=side("Behemoth g7"))
    game.when("ada", "cast Full Moon on Scout; cast Sword on Scout; attack Behemoth")
    assert game["Behemoth 1"].life == 8


def test_it_is_the_creature_of_ones_own_that_a_spell_was_just_cast_on():
    game = given(ada=side("Scout f7", "Claw g8", hand=["Sword"], mind_points=1), ben=side("Behemoth g7"))
    game.when("ada", "move Scout to g6; cast Sword on Claw; attack Behemoth with it")
    assert game["Behemoth 1"].life == 12
