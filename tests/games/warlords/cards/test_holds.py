from tests.games.warlords.scenarios import given, side


def test_sleep():
    game = given(ada=side("Behemoth f7"), ben=side(at="g7", hand=["Sleep"], mind_points=1))
    game.when("ben", "if enemy creature attacks then cast Sleep on it").when("ada", "attack Ben with Behemoth")
    assert (game["Green Warlord"].life, game.points("ben")) == (35, 0)
    assert game.refuses("ada", "move Behemoth to f6").code == "piece.held"
    assert game.when("ada", "end").discard("ben") == ["Sleep"]


def test_a_sleeping_creature_makes_no_counter_attack():
    game = given(ada=side("Scout f7", hand=["Sleep"], mind_points=1), ben=side("Tholar g7"))
    game.when("ada", "cast Sleep on Tholar; attack Tholar")
    assert (game["Scout 1"].life, game["Tholar 1"].life) == (2, 13)


def test_iceball():
    game = given(ada=side(at="f7", hand=["Iceball"], mind_points=3), ben=side("Scout g7"))
    assert game.when("ada", "cast Iceball on Scout for 2").points("ada") == 1
    for _ in range(2):
        game.when("ada", "end")
        assert game.refuses("ben", "move Scout to g6").code == "piece.held"
        assert game.refuses("ben", "attack Ada with Scout").code == "piece.held"
        game.when("ben", "end")
    assert game.discard("ada") == ["Iceball"]
    assert game.when("ada", "end").when("ben", "attack Ada with Scout")["Red Warlord"].life == 33


def test_garath():
    game = given(ada=side("Imp f6", "Archer g8", "Scout b7", at="h7"), ben=side("Garath g7"))
    assert game.refuses("ada", "move Imp to f5").code == "piece.held"
    assert game.refuses("ada", "attack Garath with Archer").code == "piece.held"
    assert game.refuses("ada", "attack Garath with Scout").code == "attack.halted"
    game.when("ada", "move Scout to f7; attack Garath with Warlord")
    assert game.refuses("ada", "attack Garath with Scout").code == "piece.held"
    assert (game["Scout 1"].square, game["Garath 1"].life) == ("f7", 6)


def test_garath_holds_friends_too_and_stops_an_imps_counter_attack():
    game = given(ada=side("Garath f6", "Scout f5", "Behemoth h7"), ben=side("Imp g7"))
    assert game.refuses("ada", "move Scout to f4").code == "piece.held"
    game.when("ada", "attack Imp with Behemoth")
    assert (game["Imp 1"].life, game["Behemoth 1"].life) == (5, 18)


def test_gas_spore():
    game = given(ada=side("Gas Spore f7", "Imp a9", hand=["Wrath"], mind_points=1), ben=side("Scout b13"))
    game.when("ada", "cast Wrath on Gas Spore")
    assert game.refuses("ada", "move Imp to a8").code == "piece.held"
    assert game.when("ada", "end").refuses("ben", "attack Ada with Scout").code == "piece.held"
    game.when("ben", "move Warlord to m2; end").when("ada", "move Imp to a8")
    assert (game["Green Warlord"].square, game["Imp 1"].square) == ("m2", "a8")


def test_a_gas_spores_cloud_lifts_when_its_player_is_eliminated():
    game = given(ada=side("Scout f7", "Scout g9", at="h7"), ben=side("Gas Spore g7", at="h8", life=1), cy=side())
    assert game.when("ada", "attack Gas Spore with f7").effects == ["Gas Spore"]
    assert game.when("ada", "attack Ben with Warlord; move g9 to g10")["Scout 2"].square == "g10"


def test_destiny():
    game = given(ada=side("Scout f7", hand=["Destiny"], mind_points=4), ben=side("Archer g7"))
    game.when("ada", "cast Destiny")
    for counters, name in zip(range(5, 0, -1), ["ada", "ben", "ada", "ben", "ada"], strict=True):
        mine, theirs = ("f7", "g7") if name == "ada" else ("g7", "f7")
        assert game.state.effects[0].counters == counters
        assert game.refuses(name, f"move {mine} to g8").code == "piece.held"
        assert game.refuses(name, f"attack {theirs} with {mine}").code == "piece.held"
        game.when(name, "end")
    assert (game.discard("ada"), game.when("ben", "move Archer to g8")["Archer 1"].square) == (["Destiny"], "g8")


def test_anyone_may_pay_to_change_destinys_counters():
    game = given(ada=side(hand=["Destiny"], mind_points=9), ben=side(mind_points=23))
    game.when("ada", "cast Destiny; use Destiny as Add")
    assert (game.state.effects[0].counters, game.points("ada")) == (6, 0)
    game.when("ada", "end").when("ben", "; ".join(["use Destiny as Remove"] * 5))
    assert (game.discard("ada"), game.points("ben")) == (["Destiny"], 0)


def test_winter():
    game = given(ada=side("Scout f6", "Archer g9", hand=["Winter"], mind_points=6), ben=side("Behemoth g7"))
    game.when("ada", "cast Winter; move Warlord to b13; move Scout to f7; attack Behemoth with Scout")
    assert game["Behemoth 1"].life == 16
    assert game.refuses("ada", "move Archer to g10").code == "piece.held"
    assert game.refuses("ada", "attack Behemoth with Archer").code == "piece.held"
    game.when("ada", "end").when("ben", "end").when("ada", "attack Behemoth with Archer")
    assert (game["Behemoth 1"].life, game.refuses("ada", "move Scout to f6").code) == (15, "piece.held")


def test_winter_allows_counter_attacks():
    game = given(ada=side("Scout f6", "Pirate h7", hand=["Winter"], mind_points=6), ben=side("Scout g7"))
    game.when("ada", "cast Winter; move f6 to f5; end").when("ben", "attack Pirate with g7")
    assert game.discard("ben") == ["Scout"]
