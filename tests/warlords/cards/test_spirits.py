import pytest

from tests.warlords.table import given, side

WOLF = "Wolf-In-Sheeps-Clothing 1"
TWIN = "Spectral Twin 1"


def twinned(*hand, deck=("Wrath", "Kain", "Dragon"), **ben):
    game = given(ada=side(life=21, hand=["Spectral Twin", *hand], deck=list(deck), mind_points=30), ben=side(**ben))
    return game.when("ada", "summon Spectral Twin at b13")


def test_spectral_twin():
    game = twinned().when("ada", "end").when("ben", "end", dice=[4])
    mind = game.state.minds[game["Spectral Twin 1"].mind]
    assert (game[TWIN].life, mind.points, [card.name for card in mind.hand]) == (11, 4, ["Wrath"])
    assert (game.hand("ada"), game.points("ada")) == (["Kain"], 17)
    assert "Wrath" not in game.knowledge("ben")
    game.when("ada", "cast Wrath on Ben as Twin")
    assert (game["Green Warlord"].life, game.state.minds[game[TWIN].mind].points, game.points("ada")) == (32, 3, 17)


def test_a_twins_pool_is_its_own_and_its_hand_goes_with_it():
    game = twinned("Kill", deck=["Dragon", "Kain"]).when("ada", "end").when("ben", "end")
    assert game.refuses("ada", "summon Dragon").code == "card.too_dear"
    game.when("ada", "cast Kill on my Spectral Twin")
    assert (sorted(game.discard("ada")), game.state.living) == (["Dragon", "Kill", "Spectral Twin"], [0, 1])


def test_what_reaches_every_warlord_reaches_a_twin_once():
    game = twinned("Screams of Writhing Pain").when("ada", "cast Screams of Writhing Pain; end").when("ben", "end")
    assert (game[TWIN].life, game["Red Warlord"].life) == (10, 20)


@pytest.mark.parametrize("face", [5, 6])
def test_a_twin_resists_the_kill_and_control_faces(face):
    game = twinned(at="c13").when("ada", "end").when("ben", "attack Spectral Twin with Warlord", dice=[3, face])
    assert (game[TWIN].life, game[TWIN].controller) == (8, 0)


def test_a_twin_does_not_save_its_player():
    game = twinned(hand=["Hurt"], mind_points=65).when("ada", "end").when("ben", "cast Hurt on Red Warlord for 21")
    assert game.winners == ["ben"]


def lurking(*enemies, lair="h7", **ben):
    game = given(ada=side(hand=["Wolf-In-Sheeps-Clothing"], mind_points=6), ben=side(*enemies, **ben))
    return game.when("ada", f"summon Wolf-In-Sheeps-Clothing at {lair}")


def grown(game):
    return game.when("ada", "end").when("ben", "end")


def test_wolf_in_sheeps_clothing():
    game = lurking("Behemoth i7")
    assert game.refuses("ada", "use Wolf-In-Sheeps-Clothing on Behemoth").code == "piece.held"
    grown(game).when("ada", "attack Behemoth with WISC")
    assert (game["Behemoth 1"].life, game[WOLF].hidden) == (8, True)
    assert "h7" not in game.knowledge("ben")
    assert game.refuses("ada", "attack Behemoth with WISC").code == "ability.spent"
    game.when("ada", "if enemy moves then use WISC on Behemoth; end").when("ben", "move Behemoth to j7")
    assert game.discard("ben") == ["Behemoth"]


def test_an_enemy_learns_the_same_wherever_the_wolf_hides():
    one, other = lurking("Scout k3", lair="h7"), lurking("Scout k3", lair="c10")
    assert one.knowledge("ben") == other.knowledge("ben")
    assert one.report("ben") == other.report("ben")
    assert "Wolf-In-Sheeps-Clothing" in one.report("ben")
    assert "h7" in one.report("ada")


def test_a_hidden_wolf_is_no_target_and_stops_no_missile():
    game = lurking("Archer i7", "Behemoth f7", hand=["Kill", "Flames From Below"], mind_points=20).when("ada", "end")
    assert game.refuses("ben", "cast Kill on WISC").code == "target.illegal"
    assert game.refuses("ben", "attack WISC with Archer").code == "piece.hidden"
    game.when("ben", "attack Behemoth with Archer from i7", dice=[3])
    assert (game["Behemoth 1"].life, game[WOLF].hidden) == (15, True)
    assert game.when("ben", "cast Flames From Below").discard("ada") == ["Wolf-In-Sheeps-Clothing"]


def test_a_counter_attack_finds_the_wolf():
    game = grown(lurking("Tholar i7")).when("ada", "attack Tholar with WISC")
    assert (game["Tholar 1"].life, WOLF in game) == (5, False)
    game = grown(lurking("Imp i7")).when("ada", "attack Imp with WISC")
    assert (game[WOLF].hidden, game[WOLF].square, game[WOLF].life) == (False, "h7", 1)


def test_being_found_gives_the_wolf_no_second_attack():
    game = grown(lurking("Imp i7")).when("ada", "attack Imp with WISC")
    assert game.refuses("ada", "attack Imp with WISC").code == "attack.spent"


def test_a_walker_stops_short_of_the_wolf_and_finds_it():
    game = lurking("Scout k7").when("ada", "end").when("ben", "move Scout to h7")
    assert (game["Scout 1"].square, game[WOLF].square, game[WOLF].hidden) == ("i7", "h7", False)


def test_any_other_arrival_is_displaced():
    game = lurking("Scout k7", hand=["Teleport"], mind_points=3).when("ada", "end")
    game.when("ben", "cast Teleport on Scout to h7")
    assert (game["Scout 1"].square, game[WOLF].square, game[WOLF].hidden) == ("g7", "h7", False)


def test_a_found_wolf_does_not_attack_out_of_turn():
    game = grown(lurking("Behemoth k7")).when("ada", "end").when("ben", "move Behemoth to h7")
    game.when("ada", "if enemy moves then use WISC on Behemoth").when("ben", "move Behemoth to j7")
    assert game["Behemoth 1"].life == 18


def test_a_wolf_found_in_an_enemys_turn_attacks_in_its_own():
    game = grown(lurking("Imp i7")).when("ada", "if enemy moves then use WISC on Imp; end")
    assert game.when("ben", "move Warlord to m2; end")[WOLF].hidden is False
    assert game.when("ada", "attack Imp with WISC").discard("ben") == ["Imp"]


def twin_holding(card, *creatures, **ben):
    """Ada's Twin has 6 mind points and this card, and stands on a12."""
    ada = side(*creatures, hand=["Spectral Twin", "Advantage", "Wrath"], deck=[card, "Kain", "Imp"], mind_points=15)
    game = given(ada=ada, ben=side(**ben)).when("ada", "summon Spectral Twin; end").when("ben", "end")
    return game.when("ada", "cast Advantage on Twin")


def test_a_twin_strikes_its_own_psi_attack():
    assert twin_holding("Psi-Attack").when("ada", "cast Psi-Attack on Ben", dice=[6])["Green Warlord"].life == 29


def test_a_twin_gathers_where_it_stands():
    game = twin_holding("The Gathering Place").when("ada", "move Twin to b12; cast The Gathering Place")
    assert game.state.effects[0].marks[0].square == "b12"


def test_a_twin_summons_with_its_own_blood():
    game = twin_holding("Blood of the Wizard").when("ada", "cast Wrath on Twin; summon Blood of the Wizard")
    assert game["Blood of the Wizard 1"].life == 3


@pytest.mark.parametrize("answer", ["Fire of Command", "Spellhack with Mind Control"])
def test_a_twins_card_fails_if_the_twin_is_lost_first(answer):
    game = twin_holding("Apprentice of the Dark", hand=["Fire of Command", "Spellhack", "Mind Contol"], mind_points=6)
    game.when("ben", f"if enemy casts Apprentice of the Dark then cast {answer} on Twin")
    game.when("ada", "cast Apprentice of the Dark on Imp")
    assert (game.deck("ada"), "Apprentice of the Dark" in game.discard("ada")) == (["Imp"], True)


@pytest.mark.parametrize("card", ["The Grim Reaper", "Queen"])
def test_what_spares_warlords_spares_a_twin(card):
    assert twin_holding("Kill", f"{card} b12").refuses("ada", f"attack Twin with {card}").code == "piece.held"
