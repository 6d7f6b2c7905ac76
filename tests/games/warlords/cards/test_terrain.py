import pytest

from pbem.games.warlords.rules import routes
from tests.games.warlords.scenarios import given, side


def test_roadblock():
    game = given(ada=side("Scout f7"), ben=side(hand=["Roadblock"], mind_points=1))
    game.when("ben", "if enemy is about to enter h7 then cast Roadblock on h7").when("ada", "move Scout to i7")
    assert (game["Scout 1"].square, game.effects, game.points("ben")) == ("g7", ["Roadblock"], 0)
    assert game.refuses("ada", "move Scout to h7").code == "move.taken"


@pytest.mark.parametrize("square", ["g7", "a13", "b13", "c13"])
def test_roadblock_takes_the_centre_or_a_castle_or_its_way_out_unless_the_rules_are_balanced(square):
    sides = {"ada": side(at="f8", hand=["Roadblock"], mind_points=1, blockades=["b12", "a11"]), "ben": side()}
    order = f"cast Roadblock on {square}"
    assert given(options={"rules": "balanced"}, **sides).refuses("ada", order).code == "target.illegal"
    assert given(**sides).when("ada", order).state.effects[0].marks[0].square == square


def test_roadblock_spares_a_warlords_last_way_out():
    game = given(ada=side(hand=["Roadblock"], mind_points=1), ben=side(blockades=["k1", "l2"]))
    assert game.refuses("ada", "cast Roadblock on m2").code == "target.illegal"


@pytest.mark.parametrize(("piece", "square", "then"), [("Scout 1", "f7", "e7"), ("Green Warlord", "k3", "j3")])
def test_a_piece_makes_way_for_a_roadblock_unless_the_rules_are_balanced(piece, square, then):
    sides = {"ada": side("Scout f7", hand=["Roadblock"], mind_points=1), "ben": side(at="k3")}
    order = f"cast Roadblock on {square}"
    assert given(options={"rules": "balanced"}, **sides).refuses("ada", order).code == "target.illegal"
    game = given(**sides).when("ada", order)
    assert (game[piece].square, square in routes.passable(game.state)) == (then, False)


def test_a_warlord_still_warps_when_the_centre_is_blocked():
    game = given(ada=side(hand=["Roadblock"], mind_points=1), ben=side()).when("ada", "cast Roadblock on g7")
    assert {"a1", "f7", "g7"} & routes.landing_squares(game.state, game["Red Warlord"]) == {"f7"}


def test_roadblock_cannot_wall_in_a_warlord():
    game = given(ada=side(hand=["Roadblock"] * 2, mind_points=2), ben=side(at="a6"))
    game.when("ada", "cast Roadblock on a7")
    assert game.refuses("ada", "cast Roadblock on b6").code == "target.illegal"


def test_portal():
    game = given(ada=side("Peasant b12", hand=["Portal"], mind_points=3), ben=side("Peasant h5"))
    game.when("ada", "cast Portal on b12, h6; move my Peasant to h7")
    assert (game["Peasant 1"].square, game["Peasant 1"].moved) == ("h7", 2)
    assert game.when("ada", "end").refuses("ben", "move my Peasant to b12").code == "move.too_far"


def test_nobody_attacks_through_a_portal():
    game = given(ada=side("Peasant b12", hand=["Portal"], mind_points=3), ben=side("Scout h6"))
    game.when("ada", "cast Portal on b12, h6")
    assert game.refuses("ada", "attack Scout with Peasant").code == "attack.out_of_reach"


def test_the_gathering_place():
    game = given(ada=side(at="f7", hand=["The Gathering Place", "Peasant"], mind_points=4), ben=side(hand=["Peasant"]))
    game.when("ada", "cast The Gathering Place; move Warlord to f8; summon Peasant at f7; move Peasant to f6; end")
    assert (game["Peasant 1"].square, game["Peasant 1"].controller) == ("f6", 0)
    assert game.refuses("ben", "summon Peasant at f7").code == "target.illegal"


def test_trap():
    game = given(ada=side("Behemoth f7", hand=["Trap"], mind_points=1), ben=side()).when("ada", "cast Trap on g7")
    assert game.when("ada", "move Behemoth to g7; move Behemoth to h7", dice=[40, 5])["Behemoth 1"].life == 13
    assert game.when("ada", "move Behemoth to g7", dice=[41])["Behemoth 1"].life == 13
    assert game.effects == ["Trap"]


def test_a_trap_catches_warlords_and_arrivals_but_not_the_protected():
    game = given(
        ada=side("Claw f7", "Imp c13", hand=["Trap", "Teleport", "Behemoth"], mind_points=24, speed=5), ben=side()
    )
    game.when("ada", "cast Trap on b13; move Imp to b13; move Imp to c13; move Warlord to b13; move Warlord to a13")
    game.when("ada", "cast Teleport on Claw to b13; move Claw to b12; summon Behemoth at b13")
    assert [game[id].life for id in ("Imp 1", "Red Warlord", "Claw 1", "Behemoth 1")] == [15, 34, 9, 17]


def flooded(*creatures, **ada):
    return given(
        ada=side(*creatures, hand=["Lake of Blood", "Revive"], discard=["Scout", "Kill"], mind_points=8, **ada),
        ben=side(discard=["Archer"]),
    )


def test_lake_of_blood():
    game = flooded("Behemoth f7").when("ada", "if my Behemoth is dying then cast Revive; cast Lake of Blood on g7, g8")
    game.when("ada", "move Behemoth to g7")
    assert ("Behemoth 1" in game, game.hand("ada"), game.points("ada")) == (False, ["Revive"], 4)
    assert [mark.square for mark in game.state.effects[0].marks] == ["g8"]


@pytest.mark.parametrize(
    ("squares", "code"), [("g7, g8, g9", "card.forbidden"), ("g7, h8", "card.forbidden"), ("f7", "target.illegal")]
)
def test_a_lake_is_joined_unoccupied_and_no_wider_than_the_dead(squares, code):
    assert flooded("Behemoth f7").refuses("ada", f"cast Lake of Blood on {squares}").code == code


def test_a_lake_spares_a_warlord_and_goes_when_it_has_dried():
    game = flooded("Behemoth g8", at="f7").when("ada", "cast Lake of Blood on g7; move Warlord to h7")
    assert (game["Red Warlord"].life, game.effects) == (35, ["Lake of Blood"])
    assert game.when("ada", "move Behemoth to g7").discard("ada")[2:] == ["Lake of Blood", "Behemoth"]


def test_no_portal_takes_a_warlord_where_nobody_could_follow():
    game = given(ada=side("Scout a12", hand=["Portal"], mind_points=3, blockades=["f1", "h1", "g2"]), ben=side())
    game.when("ada", "cast Portal on b13, g1")
    assert game.refuses("ada", "move Warlord to g1").code == "move.no_route"
    assert game.when("ada", "move Scout to g1")["Scout 1"].square == "g1"


def test_roadblock_may_take_a_summoning_square_unless_the_rules_are_balanced():
    sides = {"ada": side(hand=["Roadblock"] * 2, mind_points=2), "ben": side(at="g6", hand=["Peasant"])}
    assert given(options={"rules": "balanced"}, **sides).refuses("ada", "cast Roadblock on m2").code == "target.illegal"
    game = given(**sides).when("ada", "cast Roadblock on l1")
    assert game.when("ada", "end").when("ben", "summon Peasant")["Peasant 1"].square == "m2"
