import pytest

from tests.games.warlords.scenarios import given, side


def test_mind_contol():
    game = given(ada=side(hand=["Mind Contol"], mind_points=2), ben=side("Behemoth k1"))
    game.when("ada", "cast Mind Contol on Behemoth; attack Ben with Behemoth")
    assert (game["Green Warlord"].life, game["Behemoth 1"].controller) == (25, 0)
    assert (game.when("ada", "end")["Behemoth 1"].controller, game.discard("ada")) == (1, ["Mind Contol"])


def test_anarchy():
    game = given(ada=side("Scout b13", hand=["Anarchy"], mind_points=9), ben=side("Behemoth k1", "Imp k3"))
    game.when("ada", "cast Anarchy")
    assert game.refuses("ada", "use Anarchy on Imp").code == "target.illegal"
    game.when("ada", "use Anarchy on Behemoth; attack Ben with Behemoth; end")
    assert (game["Green Warlord"].life, game["Behemoth 1"].controller, game.points("ada")) == (25, 1, 0)
    assert game.when("ben", "use Anarchy on Scout; attack Ada with Scout")["Red Warlord"].life == 33


def test_anarchy_is_not_used_out_of_turn():
    game = given(pace="full", ada=side("Scout f7", hand=["Anarchy"], mind_points=8), ben=side(mind_points=5))
    game.when("ada", "cast Anarchy; move Scout to g7")
    assert game.refuses("ben", "use Anarchy on Scout").code == "ability.timing"


def test_false_god():
    game = given(ada=side("False God f7"), ben=side("Behemoth g7", hand=["Kill"], mind_points=4))
    game.when("ada", "attack Behemoth with False God; end")
    assert (game["Behemoth 1"].controller, game["Behemoth 1"].life) == (0, 18)
    assert game.when("ben", "cast Kill on False God")["Behemoth 1"].controller == 1


def test_a_false_god_converts_the_protected_but_no_warlord():
    game = given(ada=side("False God f7", "False God f8"), ben=side("Ice Beast g7", at="g8"))
    game.when("ada", "attack Ice Beast with f7; attack Ben with f8")
    assert (game["Ice Beast 1"].controller, game["Green Warlord"].controller) == (0, 1)


def test_a_false_god_takes_only_its_own_control_with_it():
    game = given(ada=side("False God f7", hand=["Mind Contol", "Kill"], mind_points=6), ben=side("Behemoth g7"))
    game.when("ada", "cast Mind Contol on Behemoth; attack Behemoth with False God; cast Kill on my False God")
    assert (game["Behemoth 1"].controller, game.effects) == (0, ["Mind Contol"])


def test_soul_jumper():
    game = given(
        ada=side(hand=["Soul Jumper"], mind_points=5),
        ben=side("Claw f7", "Imp k7", "Scout k3", "Archer h8", hand=["Kill"], mind_points=4),
    )
    assert game.when("ada", "summon Soul Jumper on Claw")["Claw 1"].controller == 0
    assert game.refuses("ada", "use Soul Jumper on Archer").code == "target.illegal"
    game.when("ada", "use Soul Jumper on Imp")
    assert (game["Claw 1"].controller, game["Imp 1"].controller) == (1, 0)
    assert game.refuses("ada", "use Soul Jumper on Scout").code == "card.forbidden"
    game.when("ada", "end").when("ben", "end").when("ada", "use Soul Jumper on Scout; end")
    game.when("ben", "cast Kill on Scout")
    assert (game.discard("ada"), game.discard("ben")) == (["Soul Jumper"], ["Scout", "Kill"])


def test_a_soul_jumper_is_no_spell_to_dispell():
    game = given(ada=side(hand=["Soul Jumper", "Dispell"], mind_points=7), ben=side("Claw f7"))
    game.when("ada", "summon Soul Jumper on Claw")
    assert game.refuses("ada", "cast Dispell on Soul Jumper").code == "target.missing"


def haunted(*hand, dead="Behemoth"):
    return given(
        ada=side(("Archer f7", {"life": 1}), hand=["Possession", *hand], mind_points=9),
        ben=side(at="h7", discard=[dead]),
    )


def test_possession():
    game = haunted("Sword").when("ada", "cast Sword on Archer; cast Possession on my Archer, Behemoth")
    assert ("Archer 1" in game, game["Behemoth 1"].life, game.discard("ben")) == (False, 18, [])
    game.when("ada", "attack Ben with Behemoth; end")
    assert (game["Green Warlord"].life, game.discard("ben"), game.discard("ada")) == (25, ["Behemoth"], ["Possession"])
    assert (game["Archer 1"].square, game["Archer 1"].life, game.effects) == ("g7", 1, ["Sword"])


def test_the_substitute_inherits_a_spent_attack():
    game = haunted().when("ada", "attack Ben with Archer; cast Possession on my Archer, Behemoth")
    assert game.refuses("ada", "attack Ben with Behemoth").code == "attack.spent"


def test_the_original_returns_where_the_substitute_dies():
    game = haunted("Kill").when("ada", "cast Possession on my Archer, Behemoth; move Behemoth to f9")
    game.when("ada", "cast Kill on my Behemoth")
    assert (game["Archer 1"].square, game.discard("ben"), game.effects) == ("f9", ["Behemoth"], [])


def test_a_substitute_must_have_life():
    assert (
        haunted(dead="Inspiration").refuses("ada", "cast Possession on my Archer, Inspiration").code == "card.forbidden"
    )


def test_the_substitute_obeys_the_same_player():
    game = given(ada=side(hand=["Possession"], discard=["Peasant"], mind_points=2), ben=side("Behemoth k3"))
    game.when("ada", "cast Possession on Behemoth, Peasant")
    assert (game["Peasant 1"].controller, game["Peasant 1"].square) == (1, "k3")
    assert sorted(game.when("ada", "end").discard("ada")) == ["Peasant", "Possession"]


def jumping_in():
    game = given(
        ada=side("Peasant f7", hand=["Possession", "Kill"], discard=["Soul Jumper"], mind_points=6),
        ben=side("Behemoth g7", "Claw g9"),
    )
    assert game.refuses("ada", "cast Possession on Peasant, Soul Jumper").code == "card.forbidden"
    return game.when("ada", "cast Possession on Peasant, Soul Jumper, Behemoth")


def test_a_soul_jumper_stands_in_by_living_in_another_creature_until_the_turn_ends():
    game = jumping_in()
    assert ("Peasant 1" in game, game["Behemoth 1"].controller) == (False, 0)
    game.when("ada", "use Soul Jumper on Claw")
    assert ("Peasant 1" in game, game["Behemoth 1"].controller, game["Claw 1"].controller) == (False, 1, 0)
    game.when("ada", "end")
    assert (game["Peasant 1"].square, game["Claw 1"].controller, game.effects) == ("f7", 1, [])
    assert sorted(game.discard("ada")) == ["Possession", "Soul Jumper"]


def test_the_original_returns_when_the_soul_jumpers_host_dies():
    game = jumping_in().when("ada", "cast Kill on Behemoth")
    assert (game["Peasant 1"].square, game.effects) == ("f7", [])


@pytest.mark.parametrize("answer", ["Stop for 1", "Soulless Armor on Peasant"])
def test_a_possession_that_an_answer_spoils_leaves_the_original_in_play(answer):
    game = given(
        ada=side("Peasant f7", hand=["Possession"], discard=["Behemoth"], mind_points=2),
        ben=side(hand=["Spellhack", "Stop", "Soulless Armor"], mind_points=5),
    )
    game.when("ben", f"if enemy casts Possession then cast Spellhack with {answer}")
    game.when("ada", "cast Possession on Peasant, Behemoth")
    assert (game["Peasant 1"].square, sorted(game.discard("ada"))) == ("f7", ["Behemoth", "Possession"])


@pytest.mark.parametrize(("roll", "controller"), [(25, 1), (26, 0)])
def test_a_soul_jumper_must_weather_a_demonic_storm(roll, controller):
    game = given(ada=side(hand=["Demonic Storm", "Soul Jumper"], mind_points=15), ben=side("Scout g7"))
    game.when("ada", "cast Demonic Storm; summon Soul Jumper on Scout", dice=[roll])
    assert game["Scout 1"].controller == controller


def turncoat(cue, order):
    game = given(ada=side("Behemoth f7"), ben=side("Scout g7", hand=["Spellhack", "Mind Contol"], mind_points=3))
    return game.when("ben", f"if {cue} then cast Spellhack with Mind Control on it").when("ada", order)


def test_an_attacker_that_changes_sides_does_not_strike():
    assert turncoat("enemy attacks", "attack Scout with Behemoth")["Scout 1"].life == 2


def test_a_walker_that_changes_sides_stops():
    assert turncoat("enemy is about to enter f9", "move Behemoth to f12")["Behemoth 1"].square == "f8"


@pytest.mark.parametrize(("rules", "hosts"), [("printed", ["Claw 1"]), ("balanced", ["Archer 1"])])
def test_soul_jumper_changes_hosts_in_anothers_turn_unless_the_rules_are_balanced(rules, hosts):
    ada = side(hand=["Soul Jumper"], mind_points=5)
    game = given(options={"rules": rules}, ada=ada, ben=side("Archer k3", "Claw k5"))
    game.when("ada", "summon Soul Jumper on Archer; if enemy moves then use Soul Jumper on Claw; end")
    game.when("ben", "move my Warlord to m2")
    assert [piece.id for piece in game.state.creatures if piece.controller == 0] == hosts
