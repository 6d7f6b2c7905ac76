from tests.games.warlords.scenarios import given, side


def holding(card, cost, at, enemy="Behemoth g7", **more):
    return given(ada=side(f"Scout {at}", hand=[card], mind_points=cost, **more), ben=side(enemy))


def served_by(wizard, at, points=2):
    return given(ada=side(f"Stone Golem {at}", f"{wizard} a9", mind_points=points), ben=side("Behemoth g7"))


def test_armor_of_faith():
    game = given(ada=side("Scout f7", hand=["Armor of Faith"], mind_points=5), ben=side(hand=["Kill"], mind_points=4))
    game.when("ada", "cast Armor of Faith on Scout; end")
    assert game.refuses("ben", "cast Kill on Scout").code == "target.illegal"
    assert (game.traits("Scout 1").keywords, game.points("ada")) == (["Protection from Magic"], 0)


def test_armor_of_faith_shuts_out_earlier_friendly_and_global_spells():
    ada = side("Scout f7", hand=["Sword", "Armyhack", "Firebreathing", "Armor of Faith"], mind_points=10)
    game = given(ada=ada, ben=side("Behemoth g7"))
    game.when("ada", "cast Sword on Scout; cast Armyhack; cast Firebreathing on Scout; cast Armor of Faith on Scout")
    assert game.when("ada", "attack Behemoth")["Behemoth 1"].life == 16
    assert game.traits("Scout 1").keywords == ["Protection from Magic"]


def test_armor_of_will():
    game = given(
        ada=side("Scout f7", hand=["Armor of Will"], mind_points=5),
        ben=side("Behemoth g7", hand=["Wrath"], mind_points=1),
    )
    game.when("ada", "cast Armor of Will on Scout; end").when("ben", "attack Scout with Behemoth")
    assert (game["Scout 1"].life, game.points("ada")) == (2, 0)
    assert game.when("ben", "cast Wrath on Scout").discard("ada") == ["Scout", "Armor of Will"]


def test_coordination():
    game = holding("Coordination", 2, "f6").when("ada", "cast Coordination on Scout; attack Behemoth from f6")
    assert (game["Behemoth 1"].life, game["Scout 1"].square, game.points("ada")) == (16, "f6", 0)


def test_counter_attack():
    game = given(ada=side("Scout f7"), ben=side("Behemoth g7", hand=["Counter Attack"], mind_points=2))
    game.when("ben", "if my Behemoth is attacked then cast Counter Attack on Behemoth").when("ada", "attack Behemoth")
    assert (game.discard("ada"), game["Behemoth 1"].life, game.points("ben")) == (["Scout"], 16, 0)
    assert (game.when("ada", "end").traits("Behemoth 1").keywords, game.discard("ben")) == ([], ["Counter Attack"])


def test_firebreathing():
    game = holding("Firebreathing", 2, "a7").when("ada", "cast Firebreathing on Scout; attack Behemoth with Scout")
    assert (game["Behemoth 1"].life, game["Scout 1"].square, game.points("ada")) == (16, "a7", 0)


def test_gauntlet():
    game = holding("Gauntlet", 2, "f7", "Brain Leech g7").when("ada", "cast Gauntlet on Scout; end")
    game.when("ben", "attack Scout with Brain Leech")
    assert (game["Scout 1"].life, game.discard("ben"), game.points("ada")) == (1, ["Brain Leech"], 0)


def test_shadow_walking():
    game = holding("Shadow Walking", 2, "c11", blockades=["d11"])
    game.when("ada", "cast Shadow Walking on Scout; move Scout to e11")
    assert (game["Scout 1"].square, game["Scout 1"].moved, game.points("ada")) == ("e11", 2, 0)


def test_violence():
    game = given(ada=side("Behemoth f7", "Scout m2", hand=["Violence"], mind_points=6), ben=side("Stone Golem g7"))
    game.when("ada", "cast Violence; attack Stone Golem with Behemoth; attack Ben with Scout")
    assert [game[piece].life for piece in ("Behemoth 1", "Stone Golem 1", "Scout 1")] == [12, 5, 2]


def test_blue_wizard():
    game = served_by("Blue Wizard", "f7").when("ada", "use Blue Wizard on Stone Golem; move Stone Golem to h7")
    assert (game["Stone Golem 1"].square, game["Stone Golem 1"].moved, game.points("ada")) == ("h7", 2, 0)
    assert game.when("ada", "end").traits("Stone Golem 1").keywords == []


def test_green_wizard():
    game = served_by("Green Wizard", "f6").when("ada", "use Green Wizard on Stone Golem; attack g7 with f6")
    assert (game["Stone Golem 1"].square, game["Behemoth 1"].life, game.points("ada")) == ("f6", 12, 0)
    assert game.when("ada", "end").traits("Stone Golem 1").keywords == []


def test_red_wizard():
    game = served_by("Red Wizard", "g13").when("ada", "use Red Wizard on Stone Golem; attack g7 with g13")
    assert (game["Stone Golem 1"].square, game["Behemoth 1"].life, game.points("ada")) == ("g13", 12, 0)
    assert game.when("ada", "end").traits("Stone Golem 1").keywords == []


def test_yellow_wizard():
    game = served_by("Yellow Wizard", "f7")
    game.when("ada", "if enemy attacks then use Yellow Wizard on Stone Golem").when("ada", "end")
    game.when("ben", "attack Stone Golem with Behemoth")
    assert (game["Behemoth 1"].life, game.points("ada")) == (12, 0)
    assert game.when("ben", "end").traits("Stone Golem 1").keywords == []


def test_rainbow_wizard():
    abilities = ["Shadow Walking", "Counter Attack", "Missile Attack", "Coordination"]
    game = served_by("Rainbow Wizard", "f7", 8)
    for count, ability in enumerate(abilities, 1):
        game.when("ada", f"use Rainbow Wizard on Stone Golem as {ability}")
        assert (game.traits("Stone Golem 1").keywords, game.points("ada")) == (abilities[:count], 8 - 2 * count)
    assert game.when("ada", "end").traits("Stone Golem 1").keywords == []


def test_a_wizards_gift_passes_protection_from_magic():
    game = given(ada=side("Imp f7", "Red Wizard a9", mind_points=2), ben=side()).when("ada", "use Red Wizard on Imp")
    assert "Missile Attack" in game.traits("Imp 1").keywords
