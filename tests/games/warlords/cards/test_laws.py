import pytest

from tests.games.warlords.scenarios import given, side


def test_sale():
    game = given(ada=side("Spy a9", hand=["Sale", "Pirate", "Heal"], mind_points=30), ben=side())
    assert game.when("ada", "cast Sale; summon Pirate").points("ada") == 30 - 4 - 3
    assert game.when("ada", "cast Heal on Pirate for 5").points("ada") == 23 - 4
    assert game.when("ada", "use Spy on deck 1 as Draw").points("ada") == 19 - 10


def test_tax():
    game = given(ada=side(hand=["Tax", "Tax", "Scout"], mind_points=16), ben=side(hand=["Scout"], mind_points=2))
    game.when("ada", "cast Tax; cast Tax; summon Scout; end").when("ben", "summon Scout")
    assert (game.points("ada"), game.points("ben")) == (0, 0)


def test_a_sale_and_a_tax_cancel():
    game = given(ada=side(hand=["Sale", "Tax", "Pirate"], mind_points=12), ben=side())
    assert game.when("ada", "cast Sale; cast Tax; summon Pirate").points("ada") == 12 - 4 - 2 - 5


def test_discount_comes_after_tax():
    game = given(ada=side(hand=["Tax"], mind_points=4), ben=side(hand=["Pirate"], mind_points=9))
    assert game.when("ada", "cast Tax; end", dice=[1, 6]).when("ben", "summon Pirate").points("ben") == 10 - 8


def test_wizards_block():
    game = given(ada=side(hand=["Wizard's Block", "Wrath", "Wrath"], mind_points=6), ben=side(hand=["Peasant"] * 2))
    game.when("ada", "cast Wizard's Block")
    assert game.refuses("ada", "cast Wrath on Ben").code == "card.forbidden"
    game.when("ada", "if enemy summons Peasant then cast Wrath on Ben repeat; end").when("ben", "summon Peasant")
    assert (game["Green Warlord"].life, game.hand("ada")) == (32, ["Wrath"])
    assert game.refuses("ben", "summon Peasant").code == "card.forbidden"


@pytest.mark.parametrize(
    "pair", ["summon Scout with Archer", "summon Scout with Scout", "cast Spellhack with Advantage"]
)
def test_wizards_block_allows_no_two_cards_at_once(pair):
    hand = ["Freak", "Wizard's Block", "Scout", "Scout", "Archer", "Spellhack", "Advantage"]
    game = given(ada=side(hand=hand, mind_points=20), ben=side())
    game.when("ada", "cast Freak; cast Wizard's Block; end").when("ben", "end")
    assert game.refuses("ada", pair).code == "card.forbidden"


def test_stop():
    game = given(ada=side(hand=["Stop", "Peasant"], mind_points=2), ben=side("Demon of Wrath k3", hand=["Peasant"]))
    game.when("ada", "cast Stop for 2")
    for _ in range(2):
        for name in ("ada", "ben"):
            assert game.refuses(name, "summon Peasant").code == "card.forbidden"
            game.when(name, "use Demon of Wrath on Ada; end" if name == "ben" else "end")
    game.when("ada", "summon Peasant")
    assert (game["Red Warlord"].life, game.discard("ada"), "Peasant 1" in game) == (33, ["Stop"], True)


@pytest.mark.parametrize(("law", "card"), [("Stop for 1", "Scout"), ("Stop for 1", "Hell"), ("Bleaque", "Hell")])
def test_a_law_cast_in_answer_keeps_a_card_out_of_play(law, card):
    name = law.split()[0]
    game = given(ada=side(hand=[card], mind_points=1), ben=side(hand=["Spellhack", name], mind_points=4))
    game.when("ben", f"if enemy casts {card} then cast Spellhack with {law}").when("ada", f"cast {card}")
    assert (game.discard("ada"), game.effects, len(game.state.pieces)) == ([card], [name], 2)


def test_bleaque():
    hand = ["Sword", "Mindlink", "Sleep", "Bleaque", "Hell", "Advantage"]
    game = given(ada=side("Scout a9", hand=hand, mind_points=7), ben=side())
    game.when("ada", "cast Sword on Scout; cast Mindlink; cast Sleep on Scout; cast Bleaque; cast Advantage")
    assert (game.effects, game.discard("ada")) == (["Sleep", "Bleaque"], ["Sword", "Mindlink", "Advantage"])
    assert game.refuses("ada", "cast Hell").code == "card.forbidden"


def test_freak():
    game = given(ada=side(hand=["Freak", "Archer", "Phantom", "Kill"], mind_points=14), ben=side(at="g13"))
    assert game.refuses("ada", "summon Archer with Phantom").code == "card.partner"
    game.when("ada", "cast Freak; summon Archer with Phantom at b13")
    now = game.traits("Archer 1")
    assert (game["Archer 1"].life, game["Archer 1"].speed, game.points("ada")) == (8, 10, 4)
    assert (now.strength.figure, now.keywords) == ("1d4+4", ["Missile Attack", "Shadow Walking"])
    assert game.when("ada", "cast Kill on my Archer").discard("ada") == ["Archer", "Phantom", "Kill"]


def test_a_freak_is_countered_whole():
    game = given(
        ada=side(hand=["Freak", "Archer", "Scout"], mind_points=8), ben=side(hand=["Counterspell"], mind_points=2)
    )
    game.when("ben", "if enemy summons Scout then cast Counterspell")
    assert game.when("ada", "cast Freak; summon Archer with Scout").discard("ada") == ["Archer", "Scout"]


def test_a_freak_keeps_both_abilities():
    game = given(ada=side(hand=["Freak", "Angel of Faith", "Demon of Wrath"], mind_points=16), ben=side())
    game.when("ada", "cast Freak; summon Angel of Faith with Demon of Wrath")
    game.when("ada", "use Angel of Faith; use Demon of Wrath on Ben")
    assert (game["Red Warlord"].life, game["Green Warlord"].life) == (36, 34)


@pytest.mark.parametrize("square", ["c11", "b10"], ids=["jump", "walk"])
def test_a_freak_has_special_movement_as_an_alternative(square):
    ada = side(hand=["Freak", "Horseman", "Phantom"], mind_points=10)
    game = given(ada=ada, ben=side()).when("ada", "cast Freak; summon Horseman with Phantom at b13")
    game.when("ada", f"move Horseman to {square}")
    assert (game["Horseman 1"].speed, game["Horseman 1"].square) == (5, square)


def test_a_soul_jumper_has_no_body_to_merge():
    assert freakish("Scout", "Soul Jumper").refuses("ada", "summon Scout with Soul Jumper").code == "card.partner"


def freakish(one, other, **ada):
    return given(ada=side(hand=["Freak", one, other], mind_points=40, **ada), ben=side()).when("ada", "cast Freak")


def test_a_merged_twin_has_its_mind():
    game = freakish("Archer", "Spectral Twin", deck=["Kill"]).when("ada", "summon Archer with Spectral Twin; end")
    game.when("ben", "end")
    assert (game["Archer 1"].life, [card.name for card in game.state.minds[2].hand]) == (22, ["Kill"])


def test_a_merged_shapeshifter_keeps_its_other_half():
    game = given(ada=side(hand=["Freak", "Peasant", "Shapeshifter"], mind_points=14), ben=side("Archer g7"))
    game.when("ada", "cast Freak; summon Peasant with Shapeshifter; end").when("ben", "end")
    assert game.when("ada", "use Shapeshifter on Archer")["Peasant 1"].speed == 7


def test_each_merged_creature_has_its_own_x():
    game = freakish("Nightcrawler", "Inspiration", discard=["Scout"] * 10)
    game.when("ada", "summon Nightcrawler with Inspiration for 1")
    assert (game["Nightcrawler 1"].life, game.points("ada")) == (11, 25)


def test_a_merged_chameleon_may_have_no_strength():
    game = freakish("Chameleon", "Peasant").when("ada", "summon Chameleon with Peasant for 0")
    assert game["Chameleon 1"].speed == 10


def test_either_merged_creature_may_be_the_one_that_comes_anywhere():
    game = freakish("Archer", "Living Tree").when("ada", "summon Archer with Living Tree at g7")
    assert game["Archer 1"].square == "g7"


def test_two_merged_vampires_hunger_no_faster_than_one():
    game = freakish("Vampire", "Vampire").when("ada", "summon Vampire with Vampire")
    alive = ["Vampire 1" in game.when("ada", "end").when("ben", "end") for _ in range(3)]
    assert alive == [True, True, False]


def test_a_merged_piece_is_worth_what_its_two_cards_cost():
    game = given(ada=side(hand=["Freak", "Inspiration", "Behemoth", "Suit of Death"], mind_points=26), ben=side())
    game.when("ada", "cast Freak; summon Inspiration with Behemoth for 2; cast Suit of Death on Inspiration")
    assert game.points("ada") == 22


@pytest.mark.parametrize("pair", ["Garath with WISC", "WISC with Garath"])
def test_a_creature_merged_with_the_wolf_hides_and_holds_nobody(pair):
    ada = side(hand=["Freak", "Garath", "Wolf-In-Sheeps-Clothing"], mind_points=22)
    game = given(ada=ada, ben=side("Scout h7")).when("ada", f"cast Freak; summon {pair} at h8")
    merged = game.state.creatures[-1]
    assert (merged.hidden, merged.life, game.state.lair(merged)) == (True, 13, "h8")
    assert ("h8" in game.knowledge("ben"), game.traits("Scout 1").barred) == (False, {})
