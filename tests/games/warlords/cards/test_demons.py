import pytest

from tests.games.warlords.scenarios import given, side


def life(game):
    return game["Red Warlord"].life


def test_demon_of_envy():
    game = given(ada=side("Demon of Envy a9"), ben=side(hand=["Kain", "Mummy", "Tholar"]), cy=side())
    game.when("ada", "use Demon of Envy on Ben; use Demon of Envy on Ben")
    assert (life(game), game.hand("ada"), game.hand("ben")) == (31, ["Kain", "Mummy"], ["Tholar"])
    assert ("Tholar" in game.knowledge("ada"), "Kain" in game.knowledge("cy")) == (False, False)


def test_demon_of_greed():
    game = given(ada=side("Demon of Greed a9", deck=["Kain"] * 5), ben=side())
    game.when("ada", "use Demon of Greed; use Demon of Greed for 2")
    assert (life(game), game.hand("ada")) == (29, ["Kain"] * 3)


def test_greed_draws_nothing_for_free_under_tholars_bane():
    game = given(ada=side("Demon of Greed a9", hand=["Tholar's Bane"], life=1, mind_points=4), ben=side())
    assert game.when("ada", "cast Tholar's Bane").refuses("ada", "use Demon of Greed").code == "ability.life"


def test_demon_of_wrath():
    game = given(ada=side("Demon of Wrath a9"), ben=side("Imp k3"))
    game.when("ada", "use Demon of Wrath on Ben; use Demon of Wrath on Imp for 4")
    assert (life(game), game["Green Warlord"].life, game["Imp 1"].life) == (30, 34, 11)


def test_paying_the_last_life_to_a_demon_loses_before_it_acts():
    game = given(ada=side("Demon of Wrath a9", life=3), ben=side(life=3))
    assert game.when("ada", "use Demon of Wrath on Ben for 3").winners == ["ben"]


def test_demon_of_gluttony():
    game = given(ada=side("Demon of Gluttony a9", ("Behemoth b9", {"life": 7})), ben=side("Scout k3"))
    assert game.refuses("ada", "use Demon of Gluttony on Scout").code == "target.illegal"
    game.when("ada", "use Demon of Gluttony on Behemoth; use Demon of Gluttony on Demon of Gluttony")
    assert (life(game), game.discard("ada")) == (35 + 7 + 10, ["Behemoth", "Demon of Gluttony"])


def test_gluttony_is_slow():
    game = given(pace="full", ada=side(hand=["Kill"], mind_points=4), ben=side("Demon of Gluttony k3", "Scout k4"))
    game.when("ada", "cast Kill on Scout")
    assert game.refuses("ben", "use Demon of Gluttony on Scout").code == "ability.timing"


def test_demon_of_lust():
    game = given(ada=side("Demon of Lust f7"), ben=side("Scout k3", at="g7"))
    game.when("ada", "if enemy turn starts then use Demon of Lust on Ben; end")
    assert game.refuses("ben", "move Warlord to g6").code == "piece.held"
    assert game.refuses("ben", "attack Demon of Lust with Warlord").code == "piece.held"
    game.when("ben", "move Scout to k4; end").when("ada", "end").when("ben", "move Warlord to g6")
    assert (life(game), game["Green Warlord"].square) == (32, "g6")


def test_demon_of_pride():
    game = given(ada=side("Demon of Pride a9", at="f7", speed=2), ben=side("Behemoth g7"))
    game.when("ada", "attack Behemoth with Warlord; use Demon of Pride; attack Behemoth with Warlord")
    assert game.refuses("ada", "attack Behemoth with Warlord").code == "attack.spent"
    game.when("ada", "move Warlord to f11")
    assert (life(game), game["Behemoth 1"].life, game["Red Warlord"].square) == (32, 14, "f11")


def test_demon_of_sloth():
    game = given(ada=side("Demon of Sloth a9", at="f7", hand=["Peasant"], life=20), ben=side(hand=["Wrath"]))
    game.when("ada", "use Demon of Sloth")
    assert game.refuses("ada", "summon Peasant").code == "card.forbidden"
    game.when("ada", "end")
    assert game.refuses("ben", "cast Wrath on Ada").code == "target.missing"
    assert (game.when("ben", "end").asked, "Red Warlord" in game) == ([("ben", "turn")], False)
    game.when("ben", "end").when("ada", "summon Peasant")
    assert (game["Red Warlord"].square, life(game), game.effects) == ("a13", 20, [])


def test_no_spell_on_all_warlords_reaches_an_absent_one():
    ben = side(hand=["Electric Ball", "Screams of Writhing Pain"], mind_points=3)
    game = given(ada=side("Demon of Sloth a9", mind_points=5), ben=ben).when("ada", "use Demon of Sloth; end")
    game.when("ben", "cast Screams of Writhing Pain; cast Electric Ball; end")
    assert (game.points("ada"), game.state.warlord_of(0).life) == (5, 35)


def test_a_warlord_returns_in_time_for_the_spells_that_it_bears():
    game = given(ada=side("Demon of Sloth a9", hand=["Pillar of Fire"], mind_points=1), ben=side())
    game.when("ada", "cast Pillar of Fire; use Demon of Sloth; end").when("ben", "end").when("ben", "end")
    assert game.points("ada") == 1 + 2


def test_a_warlord_returns_beside_a_castle_that_is_taken():
    game = given(ada=side("Demon of Sloth a13", at="f7"), ben=side())
    game.when("ada", "use Demon of Sloth; end").when("ben", "end").when("ben", "end")
    assert game["Red Warlord"].square == "a12"


def proud(order, *creatures):
    game = given(ada=side(*creatures), ben=side("Demon of Pride k3", at="h7"))
    return game.when("ben", order)


def test_out_of_turn_pride_lets_the_warlord_walk_up_strike_and_withdraw():
    game = proud("if enemy turn ends then use Demon of Pride on Behemoth, h5", "Behemoth f7")
    game.when("ada", "end", dice=[2, 1, 8, 4])
    assert (game["Behemoth 1"].life, game["Green Warlord"].life, game["Green Warlord"].square) == (6, 32, "h5")


def test_pride_can_carry_a_warlord_out_of_an_attack():
    game = proud("if my Warlord is attacked then use Demon of Pride on h1", "Behemoth g7")
    game.when("ada", "attack Ben with Behemoth")
    assert (game["Green Warlord"].life, game["Green Warlord"].square) == (32, "h4")


def test_out_of_turn_each_use_of_pride_is_one_attack_and_no_more():
    game = proud("if enemy attacks then use Demon of Pride on it repeat", "Behemoth g7", "Stone Golem h8")
    game.when("ada", "attack Ben with Behemoth; attack Ben with Stone Golem")
    assert (game["Behemoth 1"].life, game["Stone Golem 1"].life, game["Green Warlord"].life) == (16, 13, 13)
    assert game["Green Warlord"].attacks == game.traits("Green Warlord").attacks


def test_a_sally_that_falls_short_is_told():
    game = proud("if enemy turn ends then use Demon of Pride on Behemoth", "Behemoth a9").when("ada", "end")
    assert (game["Green Warlord"].square, "attack came to nothing" in game.story("ben")) == ("h7", True)


def test_out_of_turn_pride_needs_somewhere_to_go():
    game = given(pace="full", ada=side("Scout f7"), ben=side("Demon of Pride k3")).when("ada", "move Scout to f8")
    assert game.refuses("ben", "use Demon of Pride").code == "card.forbidden"


@pytest.mark.parametrize(
    ("card", "use", "price"),
    [
        ("Absorb", "use Absorb for 5", 5),
        ("Demon of Wrath", "use Demon of Wrath on Ben for 5", 5),
        ("Demon of Greed", "use Demon of Greed for 2", 4),
        ("Demon of Pride", "use Demon of Pride", 3),
        ("Demon of Envy", "use Demon of Envy on Ben; use Demon of Envy on Ben", 4),
    ],
)
def test_a_card_takes_five_life_a_turn_only_under_the_balanced_rules(card, use, price):
    def used(**options):
        game = given(options=options, ada=side(hand=[card], mind_points=6), ben=side())
        return game.when("ada", f"play {card}").when("ada", use)

    assert used(rules="balanced").refuses("ada", use.replace("for 5", "for 1")).code == "ability.life"
    assert life(used(rules="balanced").when("ada", "end").when("ben", "end").when("ada", use)) == 35 - 2 * price
    assert life(used().when("ada", use)) == 35 - 2 * price


def test_life_is_spent_freely_as_printed():
    game = given(ada=side("Demon of Wrath f7"), ben=side())
    assert game.when("ada", "use Demon of Wrath on Ben for 34")["Green Warlord"].life == 1


def test_each_card_has_its_own_limit_on_life():
    game = given(options={"rules": "balanced"}, ada=side("Demon of Wrath f7", "Demon of Wrath f8"), ben=side())
    game.when("ada", "use Demon of Wrath 1 on Ben for 5; use Demon of Wrath 2 on Ben for 5")
    assert game["Green Warlord"].life == 25
