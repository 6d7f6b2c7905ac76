import pytest

from tests.games.warlords.cards.shapes import figures, next_round
from tests.games.warlords.scenarios import given, side


def test_shapeshifter():
    game = given(
        ada=side(hand=["Shapeshifter", "Kill"], mind_points=14),
        ben=side("Beholder k3", hand=["Scout"], discard=["Dragon"]),
    )
    game.when("ada", "summon Shapeshifter at b13; cast Kill on Beholder; attack Ada with Shapeshifter", dice=[13])
    assert (game.outcomes, game["Shapeshifter 1"].speed, game["Red Warlord"].life) == (["done"] * 3, 0, 35)
    game.when("ada", "end").when("ben", "summon Scout; end")
    assert game.refuses("ada", "use Shapeshifter on Dragon").code == "target.missing"
    game.when("ada", "use Shapeshifter on Beholder")
    assert (game["Shapeshifter 1"].life, game.traits("Shapeshifter 1").keywords) == (13, ["Missile Attack"])
    next_round(game).when("ada", "use Shapeshifter on Scout; attack Ada with Shapeshifter")
    assert (game["Shapeshifter 1"].speed, game.traits("Shapeshifter 1").keywords) == (15, [])
    assert game["Red Warlord"].life == 33


def shifted(card):
    game = given(ada=side(hand=["Shapeshifter"], mind_points=10), ben=side(f"{card} c13"))
    return next_round(game.when("ada", "summon Shapeshifter at b13", dice=[20]))


def test_a_shapeshifter_takes_abilities_but_no_entry_effects():
    game = shifted("Kain").when("ada", "use Shapeshifter on Kain; attack enemy Kain with Shapeshifter")
    assert game.discard("ben") == ["Kain"]
    game = shifted("Djini of the Lamp").when("ada", "use Shapeshifter on Djini of the Lamp")
    assert [part.counters for part in game["Shapeshifter 1"].parts] == [0, 0]


def test_a_shapeshifter_can_take_a_golems_setting():
    game = shifted("Mechanical Golem").when("ada", "use Shapeshifter on Mechanical Golem")
    game.when("ada", "use my Mechanical Golem as Fast")
    assert game["Shapeshifter 1"].speed == 8


def test_a_shapeshifter_has_a_mind_for_as_long_as_it_is_a_twin():
    hand = ["Spectral Twin", "Pillar of Fire"]
    game = given(ada=side("Shapeshifter f7", hand=hand, deck=["Kill"] * 9, mind_points=16), ben=side("Archer k3"))
    next_round(game.when("ada", "summon Spectral Twin"))
    game.when("ada", "use Shapeshifter on Spectral Twin; cast Pillar of Fire on Shapeshifter")
    next_round(game)
    mind = game.state.minds[game["Shapeshifter 1"].mind]
    assert ([card.name for card in mind.hand], mind.points) == (["Kill"], 2)
    game.when("ada", "use Shapeshifter on Archer")
    assert (game["Shapeshifter 1"].mind, game.effects, game.discard("ada")) == (None, [], ["Kill", "Pillar of Fire"])
    assert len(game.state.minds_of(0)) == 2


@pytest.mark.parametrize(
    ("card", "how", "strength", "speed"),
    [
        ("Inspiration", "for 4", "*+4", "*+4"),
        ("Warrior From Below", "as d6, d10, d8", "*+1d10", "*+1d8"),
        ("Wolf-In-Sheeps-Clothing", "at h9", "*+10", "*+0"),
    ],
)
def test_a_shapeshifter_takes_the_figures_that_the_creature_had(card, how, strength, speed):
    game = given(ada=side("Shapeshifter f7", hand=[card], mind_points=6), ben=side())
    next_round(game.when("ada", f"summon {card} {how}"))
    game.when("ada", f"use Shapeshifter on {card}")
    assert figures(game, "Shapeshifter 1")[1:] == (strength, speed)


def test_a_shapeshifter_takes_what_another_wears():
    game = given(ada=side("Shapeshifter f7", "Archer f8"), ben=side("Shapeshifter g7"))
    game.when("ada", "use Shapeshifter 1 on Archer; end").when("ben", "use Shapeshifter 2 on Shapeshifter 1")
    assert (game["Shapeshifter 2"].speed, game.traits("Shapeshifter 2").keywords) == (5, ["Missile Attack"])


def test_copying_a_bare_shapeshifter_puts_off_a_form():
    game = given(ada=side("Shapeshifter f7", "Archer f8"), ben=side("Shapeshifter g7"))
    next_round(game.when("ada", "use Shapeshifter 1 on Archer"))
    assert game.when("ada", "use Shapeshifter 1 on enemy Shapeshifter")["Shapeshifter 1"].speed == 0


def test_a_shapeshifter_is_faithful_again_once_it_is_no_rabid_dragon():
    game = given(ada=side("Shapeshifter f7", "Rabid Dragon g7", "Scout g8"), ben=side())
    assert game.when("ada", "use Shapeshifter on Rabid Dragon; end")["Shapeshifter 1"].controller == 1
    assert game.when("ben", "use Shapeshifter on Scout")["Shapeshifter 1"].controller == 0
