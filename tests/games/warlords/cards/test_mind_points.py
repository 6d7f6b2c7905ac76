from tests.games.warlords.scenarios import given, side

# With every die showing 1, a mind point phase gives 2.


def test_advantage():
    game = given(ada=side(hand=["Advantage"] * 2), ben=side()).when("ada", "cast Advantage")
    assert (game.points("ada"), game.points("ben")) == (5, 0)
    assert game.when("ada", "cast Advantage on Ben").points("ben") == 5


def test_a_frozen_advantage_is_recast_once_a_turn():
    game = given(ada=side(hand=["Advantage", "Freeze Spell"], mind_points=2), ben=side())
    game.when("ada", "if I cast Advantage then cast Freeze Spell; cast Advantage; use Freeze Spell")
    assert game.points("ada") == 10
    assert game.refuses("ada", "use Freeze Spell").code == "ability.spent"


def test_absorb():
    game = given(ada=side(hand=["Absorb"], mind_points=4, life=10), ben=side())
    game.when("ada", "cast Absorb; use Absorb; use Absorb for 3")
    assert (game["Red Warlord"].life, game.points("ada")) == (6, 4)
    assert game.refuses("ada", "use Absorb for 7").code == "ability.life"


def test_pillar_of_fire():
    game = given(ada=side(hand=["Pillar of Fire"] * 2, mind_points=2), ben=side())
    game.when("ada", "cast Pillar of Fire; cast Pillar of Fire; end").when("ben", "end")
    assert (game.points("ada"), game.points("ben")) == (2 + 2, 2)


def test_eruption():
    game = given(ada=side(hand=["Eruption"], mind_points=2), ben=side()).when("ada", "cast Eruption; end")
    assert (game.points("ada"), game.points("ben")) == (0, 4)
    game.when("ben", "end")
    assert (game.points("ada"), game.points("ben")) == (4, 4)


def test_mastermind():
    game = given(ada=side("Mastermind a9"), ben=side()).when("ada", "end").when("ben", "end")
    assert (game.points("ada"), game.points("ben")) == (4, 2)


def test_mind_blast():
    game = given(ada=side(hand=["Mind Blast"], mind_points=7), ben=side(mind_points=3)).when("ada", "cast Mind Blast")
    assert (game.points("ada"), game.points("ben")) == (10, 6)


def test_mind_points_stop_at_the_cap():
    game = given(ada=side(hand=["Fluxuation", "Mind Blast"], mind_points=9000), ben=side())
    assert game.when("ada", "cast Fluxuation; cast Mind Blast").points("ada") == 9999


def test_electric_ball():
    game = given(ada=side(hand=["Electric Ball"], mind_points=7), ben=side(mind_points=3))
    game.when("ada", "cast Electric Ball")
    assert (game.points("ada"), game.points("ben")) == (0, 0)


def test_fluxuation():
    game = given(ada=side(hand=["Fluxuation", "Advantage", "Mind Blast"], mind_points=6), ben=side(mind_points=1))
    assert game.when("ada", "cast Fluxuation; cast Advantage").points("ada") == 10
    game.when("ada", "cast Mind Blast; end")
    assert (game.points("ada"), game.points("ben")) == (8 + 16, 1 + 2 + 4)


def test_two_fluxuations_stack():
    game = given(ada=side(hand=["Fluxuation", "Fluxuation", "Advantage"], mind_points=12), ben=side())
    assert game.when("ada", "cast Fluxuation; cast Fluxuation; cast Advantage").points("ada") == 20


def test_spirit_grasp():
    game = given(ada=side(hand=["Spirit Grasp"], mind_points=12), ben=side())
    game.when("ada", "cast Spirit Grasp; end").when("ben", "end", dice=[4])
    assert (game.points("ada"), game.points("ben")) == (2, 0)


def test_spirit_grasp_takes_one_at_a_time_clockwise():
    game = given(ada=side(hand=["Spirit Grasp"], mind_points=12), ben=side(mind_points=5), cy=side(mind_points=5))
    game.when("ada", "cast Spirit Grasp; end").when("ben", "end").when("cy", "end", dice=[4])
    assert [game.points(name) for name in ("ada", "ben", "cy")] == [5, 7 - 3, 7 - 2]


def test_spirit_grasp_takes_nothing_from_an_absent_warlord():
    game = given(ada=side(hand=["Spirit Grasp"], mind_points=12), ben=side("Demon of Sloth k3"))
    game.when("ada", "cast Spirit Grasp; end").when("ben", "use Demon of Sloth; end")
    assert (game.points("ada"), game.points("ben")) == (0, 2)


def test_blackmail():
    game = given(ada=side(hand=["Blackmail"], mind_points=6), ben=side()).when("ada", "cast Blackmail on Ben; end")
    assert (game["Green Warlord"].life, game.points("ada"), game.points("ben")) == (34, 0, 2)
    game.when("ben", "end").when("ada", "end")
    assert (game["Green Warlord"].life, game.points("ada"), game.points("ben")) == (34, 2 + 1, 2 - 1 + 2)


def test_blackmail_may_be_refused():
    game = given(ada=side(hand=["Blackmail"], mind_points=6), ben=side(mind_points=5))
    game.when("ben", "prefer Blackmail: Refuse").when("ada", "cast Blackmail on Ben; end")
    assert (game["Green Warlord"].life, game.points("ada"), game.points("ben")) == (34, 0, 7)


def test_the_story_names_the_card_behind_a_gain_or_a_loss():
    game = given(ada=side(hand=["Blackmail"], mind_points=6), ben=side(mind_points=1))
    story = game.when("ada", "cast Blackmail on Ben; end").story("ben")
    assert ("lost 1 mind point to Blackmail" in story, "gained 1 mind point from Blackmail" in story) == (True, True)
