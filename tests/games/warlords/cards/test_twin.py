import pytest

from tests.games.warlords.scenarios import given, side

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


def test_intelligence_reaches_the_twins_draw_and_faith_forfeits_only_its_players():
    ada = side("Angel of Faith a9", hand=["Spectral Twin", "Intelligence"], deck=["Kain"] * 9, mind_points=21)
    game = given(ada=ada, ben=side())
    game.when("ada", "summon Spectral Twin; cast Intelligence; use Angel of Faith; end").when("ben", "end", dice=[1, 3])
    assert (len(game.state.minds[game["Spectral Twin 1"].mind].hand), game.hand("ada")) == (3, [])
