import pytest

from tests.games.warlords.scenarios import given, side


def test_hyloth():
    game = given(ada=side("Hyloth f6"), ben=side("Behemoth g7")).when("ada", "attack Behemoth; attack Behemoth")
    assert (game["Behemoth 1"].life, game["Hyloth 1"].square) == (6, "f6")
    assert game.refuses("ada", "attack Behemoth with Hyloth").code == "attack.spent"


def test_golden_glove():
    game = given(ada=side("Scout f7", hand=["Golden Glove"], mind_points=3), ben=side("Behemoth g7"))
    game.when("ada", "cast Golden Glove on Scout; attack Behemoth; attack Behemoth")
    assert (game["Behemoth 1"].life, game.points("ada")) == (14, 0)
    assert game.refuses("ada", "attack Behemoth with Scout").code == "attack.spent"


def test_extra_attacks_add_up():
    game = given(ada=side("Hyloth f7", hand=["Golden Glove", "Powerful World"], mind_points=9), ben=side(at="g7"))
    game.when("ada", "cast Golden Glove on Hyloth; cast Powerful World" + "; attack Ben with Hyloth" * 4)
    assert game["Green Warlord"].life == 35 - 4 * 6
    assert game.refuses("ada", "attack Ben with Hyloth").code == "attack.spent"


def test_powerful_world():
    game = given(ada=side("Peasant b7", hand=["Powerful World"], mind_points=6), ben=side("Behemoth g7"))
    game.when("ada", "cast Powerful World; move Peasant to f7; attack Behemoth; attack Behemoth")
    assert (game["Peasant 1"].square, game["Behemoth 1"].life) == ("f7", 14)
    assert game.refuses("ada", "move Peasant to f6").code == "move.spent"
    assert (game.traits("Behemoth 1").attacks, game.traits("Red Warlord").attacks) == (2, 1)


def test_circular_slash():
    ada = side("Scout g7", "Behemoth f6", hand=["Circular Slash"], mind_points=3)
    game = given(ada=ada, ben=side("Stone Golem h7", "Flesh Golem g5", at="h8"))
    game.when("ada", "cast Circular Slash on Scout; attack Stone Golem with Scout")
    pieces = "Behemoth 1", "Stone Golem 1", "Green Warlord", "Flesh Golem 1", "Scout 1"
    assert [game[piece].life for piece in pieces] == [16, 13, 33, 15, 2]


@pytest.mark.parametrize(("first", "fallen"), [("The Ancient", "Scout"), ("Gas Spore", "Gas Spore")])
def test_a_circular_slash_lands_on_all_before_anything_comes_of_it(first, fallen):
    game = given(
        ada=side("Scout g7", hand=["Circular Slash"], mind_points=3), ben=side(f"{first} f7", "Behemoth h7")
    ).when("ada", "cast Circular Slash on Scout; attack f7 with Scout")
    assert (game["Behemoth 1"].life, f"{fallen} 1" in game) == (16, False)


def test_a_circular_slash_rolls_its_strength_once():
    game = given(ada=side("Blob g7", hand=["Circular Slash"], mind_points=3), ben=side("Behemoth f7", "Behemoth h7"))
    game.when("ada", "cast Circular Slash on Blob; attack f7 with Blob", dice=[5])
    assert (game["Behemoth 1"].life, game["Behemoth 2"].life) == (13, 13)


def test_crystal_shield():
    ada = side("Behemoth g7", hand=["Crystal Shield"], mind_points=1)
    game = given(ada=ada, ben=side("Beholder g3", "Beholder h7")).when("ada", "cast Crystal Shield on Behemoth; end")
    assert game.when("ben", "attack Behemoth with Beholder 1")["Behemoth 1"].life == 18
    assert game.when("ben", "attack Behemoth with Beholder 2")["Behemoth 1"].life == 13


@pytest.mark.parametrize(
    ("enemy", "order", "life"),
    [
        ("Wolves h8", "attack Behemoth with Wolves from h8", 18),
        ("Wolves h7", "attack Behemoth with Wolves", 14),
        ("Claw e9", "attack Behemoth with Claw from e10", 18),
        ("Claw e9", "attack Behemoth with Claw from f9", 15),
    ],
)
def test_a_crystal_shield_stops_only_what_needed_the_ability(enemy, order, life):
    at = "g7" if enemy.startswith("Wolves") else "f10"
    ada = side(f"Behemoth {at}", hand=["Crystal Shield"], mind_points=1, blockades=["e10"])
    game = given(ada=ada, ben=side(enemy)).when("ada", "cast Crystal Shield on Behemoth; end")
    assert game.when("ben", order)["Behemoth 1"].life == life


def test_a_crystal_shield_stops_a_counter_attack():
    game = given(ada=side("Scout f7", hand=["Crystal Shield"], mind_points=1), ben=side("Tholar g7"))
    game.when("ada", "cast Crystal Shield on Scout; attack Tholar")
    assert (game["Scout 1"].life, game["Tholar 1"].life) == (2, 13)


def test_darkness():
    game = given(ada=side("Behemoth f7"), ben=side(at="g7", hand=["Darkness"], mind_points=1))
    game.when("ben", "if my Warlord is attacked then cast Darkness").when("ada", "attack Ben with Behemoth")
    assert (game["Green Warlord"].life, game.discard("ben"), game.points("ben")) == (35, ["Darkness"], 0)
    assert game.refuses("ada", "attack Ben with Behemoth").code == "attack.spent"


def test_psi_attack():
    game = given(ada=side(hand=["Psi-Attack"], mind_points=2), ben=side("Behemoth k3"))
    game.when("ada", "cast Psi-Attack on Behemoth", dice=[7, 3])
    assert (game["Behemoth 1"].life, game.points("ada"), game["Red Warlord"].attacks) == (8, 0, 0)


def test_a_psi_attack_is_both_magic_and_battle():
    game = given(ada=side(hand=["Psi-Attack"] * 2, mind_points=4), ben=side("Imp k3", "Ice Beast k4"))
    assert game.refuses("ada", "cast Psi-Attack on Imp").code == "target.illegal"
    assert game.when("ada", "cast Psi-Attack on Ice Beast")["Ice Beast 1"].life == 1
    assert game.when("ada", "cast Psi-Attack on Ice Beast", dice=[1, 5]).discard("ben") == ["Ice Beast"]


@pytest.mark.parametrize(("square", "life"), [("b13", 30), ("k3", 35)])
def test_a_psi_attack_draws_a_counter_attack_that_can_reach(square, life):
    game = given(ada=side(hand=["Psi-Attack"], mind_points=2), ben=side(f"Nobleman {square}"))
    game.when("ada", "cast Psi-Attack on Nobleman")
    assert (game["Nobleman 1"].life, game["Red Warlord"].life) == (6, life)


def test_darkness_stops_a_psi_attack():
    game = given(pace="full", ada=side(hand=["Psi-Attack"], mind_points=2), ben=side(hand=["Darkness"], mind_points=1))
    game.when("ada", "cast Psi-Attack on Ben").when("ben", "cast Darkness")
    assert (game["Green Warlord"].life, game.discard("ada")) == (35, ["Psi-Attack"])


def test_vendetta():
    game = given(ada=side("Behemoth f7", hand=["Vendetta"], mind_points=2), ben=side("Scout g7", at="f8"))
    game.when("ada", "cast Vendetta on Behemoth, Scout")
    assert game.refuses("ada", "attack Ben with Behemoth").code == "piece.held"
    assert game.when("ada", "end").refuses("ben", "attack Ada with Scout").code == "piece.held"
    game.when("ben", "attack Behemoth with Scout; end").when("ada", "attack Scout with Behemoth")
    assert (game["Behemoth 1"].life, game.effects, game.discard("ada")) == (16, [], ["Vendetta"])


@pytest.mark.parametrize("rivals", ["Behemoth, Scout", "Scout, Behemoth"])
def test_protection_from_magic_frees_only_its_bearer_from_a_vendetta(rivals):
    ada = side("Behemoth f7", hand=["Vendetta", "Armor of Faith"], mind_points=7, at="h7")
    game = given(ada=ada, ben=side("Scout g7", at="f8"))
    game.when("ada", f"cast Vendetta on {rivals}; cast Armor of Faith on Behemoth; attack Ben with Behemoth; end")
    assert game["Green Warlord"].life == 25
    assert game.refuses("ben", "attack Ada with Scout").code == "piece.held"


def test_a_vendetta_outlasts_a_possession():
    ada = side("Behemoth f7", hand=["Vendetta", "Possession"], discard=["Peasant"], mind_points=4)
    game = given(ada=ada, ben=side("Scout g7"))
    game.when("ada", "cast Vendetta on Behemoth, Scout; cast Possession on Behemoth, Peasant; end")
    assert game.effects == ["Vendetta"]


def test_a_newcomers_circular_slash_stays_inside_its_quadrant():
    ada = side(hand=["Behemoth", "Circular Slash", "Teleport"], mind_points=26)
    game = given(ada=ada, ben=side("Scout e10", "Archer f9"))
    game.when("ada", "summon Behemoth; cast Circular Slash on Behemoth; cast Teleport on Behemoth to e9")
    assert game.when("ada", "attack Scout with Behemoth").discard("ben") == ["Scout"]


def test_a_warlord_that_cannot_attack_keeps_its_psi_attack():
    game = given(ada=side("Demon of Lust f7", hand=["Psi-Attack"], mind_points=2), ben=side())
    game.when("ada", "use Demon of Lust on my Warlord")
    assert game.refuses("ada", "cast Psi-Attack on Ben").code == "card.forbidden"


def test_a_reworded_vendetta_still_binds_each_rival_apart():
    game = given(
        ada=side("Claw f7", "Scout f8", hand=["Vendetta", "Wish", "Armor of Faith"], mind_points=11), ben=side()
    )
    game.when("ada", "cast Vendetta on Claw, Scout; cast Wish on Vendetta as Attack to Move")
    assert game.when("ada", "cast Armor of Faith on Claw").refuses("ada", "move Scout to f9").code == "piece.held"
