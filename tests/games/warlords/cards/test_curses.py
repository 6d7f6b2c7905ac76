from tests.games.warlords.scenarios import given, side


def lives(game, *pieces):
    return tuple(game[piece].life for piece in pieces or ("Red Warlord", "Green Warlord"))


def test_psychosis():
    game = given(ada=side(hand=["Psychosis"], mind_points=3), ben=side())
    assert lives(game.when("ada", "cast Psychosis on Ben; end")) == (35, 34)
    assert lives(game.when("ben", "end")) == (35, 34)
    assert lives(game.when("ada", "end")) == (35, 33)


def test_screams_of_writhing_pain():
    game = given(ada=side(hand=["Screams of Writhing Pain"], mind_points=3), ben=side())
    assert lives(game.when("ada", "cast Screams of Writhing Pain; end")) == (35, 34)
    assert lives(game.when("ben", "end")) == (34, 34)


def test_disease():
    herd = side("Behemoth k3", "Claw j4", "Flesh Golem i5", "Imp k2")
    game = given(ada=side(hand=["Disease"], mind_points=3), ben=herd).when("ada", "cast Disease on Behemoth; end")
    pieces = "Behemoth 1", "Claw 1", "Flesh Golem 1", "Imp 1"
    assert (lives(game, *pieces), game.effects) == ((17, 10, 15, 15), ["Disease"] * 2)
    game.when("ben", "end").when("ada", "end")
    assert (lives(game, *pieces), game.effects) == ((16, 9, 15, 15), ["Disease"] * 3)


def test_a_disease_caught_from_an_enemy_waits_a_round():
    game = given(ada=side("Claw f7", hand=["Disease"], mind_points=3), ben=side("Behemoth g7"))
    game.when("ada", "cast Disease on Behemoth; end").when("ben", "end")
    assert lives(game, "Behemoth 1", "Claw 1") == (17, 10)
    assert lives(game.when("ada", "end").when("ben", "end"), "Behemoth 1", "Claw 1") == (16, 9)


def test_a_caught_disease_waits_one_round_however_few_turns_that_has():
    game = given(ada=side("Behemoth f7", "Claw g7", hand=["Disease", "Jinx"], mind_points=9), ben=side())
    game.when("ada", "cast Disease on Behemoth; end").when("ben", "end").when("ada", "cast Jinx on Ben; end")
    assert lives(game, "Behemoth 1", "Claw 1") == (16, 9)


def test_mist_of_suicidal_tendency():
    game = given(
        ada=side("Scout a9", hand=["Mist of Suicidal Tendency"], mind_points=6), ben=side("Behemoth k3", "Archer k4")
    )
    game.when("ada", "cast Mist of Suicidal Tendency on Ben; end").when("ben", "end")
    assert (game.discard("ada"), game.discard("ben"), len(game.effects)) == (["Scout"], ["Archer"], 2)
    game.when("ada", "end").when("ben", "end")
    assert (game.discard("ben"), [e.bearer for e in game.state.effects]) == (["Archer", "Behemoth"], ["Green Warlord"])
    game.when("ada", "end")
    assert (game.discard("ada"), game.effects) == (["Scout", "Mist of Suicidal Tendency"], [])


def test_the_mist_takes_the_preferred_creature():
    game = given(
        ada=side(hand=["Mist of Suicidal Tendency"], mind_points=6),
        ben=side("Behemoth k3", "Archer k4"),
    )
    game.when("ben", "prefer sacrifice: Behemoth")
    game.when("ada", "cast Mist of Suicidal Tendency on Ben; end")
    assert game.discard("ben") == ["Behemoth"]


def cursed(**ben):
    """Ada's turn, with one counter on the Curse and 2 mind points each."""
    game = given(ada=side(hand=["Garath's Curse"], mind_points=6), ben=side(**ben))
    return game.when("ada", "cast Garath's Curse; end").when("ben", "end")


def test_garaths_curse():
    game = given(ada=side(hand=["Garath's Curse"], mind_points=6), ben=side())
    assert lives(game.when("ada", "cast Garath's Curse; end").when("ben", "end")) == (35, 35)
    assert lives(game.when("ada", "end").when("ben", "end")) == (34, 34)
    assert lives(game.when("ada", "end").when("ben", "end")) == (32, 32)


def test_paying_garaths_curse_spares_the_payer_for_one_turn():
    game = cursed().when("ada", "use Garath's Curse as Pay; end")
    assert game.points("ada") == 1
    assert lives(game.when("ben", "end").when("ada", "end")) == (33, 34)


def test_anyone_may_destroy_garaths_curse():
    game = cursed(mind_points=4).when("ada", "end").when("ben", "use Garath's Curse as Destroy; end")
    assert (lives(game), game.points("ben"), game.discard("ada")) == ((34, 35), 8 - 7, ["Garath's Curse"])


def test_garaths_curse_is_paid_unasked_if_it_would_kill():
    game = cursed(life=1).when("ada", "end").when("ben", "end")
    assert (lives(game), game.points("ben")) == ((34, 1), 3)


def test_garaths_curse_is_paid_by_preference():
    game = cursed().when("ada", "prefer Garath's Curse: Pay; end")
    assert (lives(game), game.points("ada")) == ((35, 35), 1)


def test_a_spell_on_a_rabid_dragon_keeps_the_rounds_of_whoever_has_it():
    game = given(ada=side(("Rabid Dragon f8", {"life": 10}), hand=["Disease"], mind_points=3), ben=side())
    assert game.when("ada", "cast Disease on Rabid Dragon; end").when("ben", "end")["Rabid Dragon 1"].life == 8


def test_the_mist_stays_while_a_warlord_has_a_creature_that_it_cannot_take():
    game = given(ada=side(hand=["Mist of Suicidal Tendency"], mind_points=6), ben=side("Imp g7", hand=["Peasant"]))
    game.when("ada", "cast Mist of Suicidal Tendency on Ben; end").when("ben", "summon Peasant; end").when("ada", "end")
    assert (game.discard("ben"), "Imp 1" in game) == (["Peasant"], True)


def test_disease_does_not_spread_under_stop():
    game = given(ada=side(hand=["Disease", "Stop"], mind_points=4), ben=side("Claw g7", "Kain g8"))
    game.when("ada", "cast Disease on Claw; cast Stop for 1; end")
    assert (game["Claw 1"].life, game.effects) == (9, ["Disease", "Stop"])
