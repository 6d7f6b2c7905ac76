from tests.games.lshtg.scenarios import given, side, strip, u

ARMED = u("Nikhil Vinay 9,3", items=["Sword"], wounds=9)


def test_a_hero_takes_the_items_of_a_hero_it_kills():
    game = given(side("Andy McCombs 9,3"), side(ARMED)).when("ada", "attack with hero", high=True)
    assert game.unit("ada").items == ("Sword",) and not game.state.ground("9,3").items


def test_a_hero_takes_what_falls_at_its_feet_in_anothers_turn():
    game = given(side("Andy McCombs 8,3"), side(ARMED), turn=1).when("ben", "move hero to 8,3", high=True)
    assert game.unit("ada").items == ("Sword",)


def test_a_hero_takes_what_a_beaten_player_leaves():
    game = given(side("Andy McCombs 9,3"), side(ARMED), cy=side(), options={"turns": "alternating"})
    assert game.when("ben", "resign confirm").unit("ada").items == ("Sword",)


def test_a_hidden_hero_leaves_a_cache_alone_until_it_is_out_of_hiding():
    game = given(side("Nikhil Vinay 1,2"), side("Citizen 2,2"), map=strip(".", "?", "."))
    game.when("ada", "move hero to 2,2 hide; end")
    assert game.state.ground("2,2").cache and game.unit("ada").items == ()
    assert game.when("ben", "move Citizen to 3,2; end").when("ada", "end").unit("ada").items == ("Sword",)
