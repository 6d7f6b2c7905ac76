import pytest

from tests.games.warlords.cards.shapes import figures, next_round
from tests.games.warlords.scenarios import given, side


def test_blood_of_the_wizard():
    game = given(ada=side(life=28, hand=["Blood of the Wizard"], mind_points=10), ben=side())
    game.when("ada", "summon Blood of the Wizard")
    assert (figures(game, "Blood of the Wizard 1"), game.points("ada")) == ((7, "7", "7"), 3)


@pytest.mark.parametrize("card", ["Blood of the Wizard", "Nightcrawler"])
def test_a_counted_creature_needs_a_positive_x(card):
    game = given(ada=side(life=40, hand=[card], discard=["Kill"], mind_points=10), ben=side())
    assert game.refuses("ada", f"summon {card}").code == "card.forbidden"


def test_nightcrawler():
    game = given(
        ada=side(hand=["Nightcrawler", "Kill", "Rebirth"], discard=["Scout", "Heal"], mind_points=9),
        ben=side("Claw k3", discard=["Archer"]),
    )
    game.when("ada", "summon Nightcrawler")
    assert (figures(game, "Nightcrawler 1"), game.points("ada")) == ((2, "2", "2"), 7)
    assert figures(game.when("ada", "cast Kill on Claw"), "Nightcrawler 1") == (3, "2", "2")
    assert figures(game.when("ada", "end"), "Nightcrawler 1") == (3, "3", "3")


def test_thought_beast():
    game = given(ada=side(hand=["Thought Beast", "Kill"], mind_points=21), ben=side("Claw k3"))
    assert figures(game.when("ada", "summon Thought Beast; cast Kill on Claw"), "Thought Beast 1") == (6, "6", "6")
    assert figures(game.when("ada", "end"), "Thought Beast 1") == (6, "2", "2")


def test_inspiration():
    game = given(ada=side(hand=["Inspiration"], mind_points=14), ben=side())
    assert game.refuses("ada", "summon Inspiration for 0").code == "card.x"
    assert game.refuses("ada", "summon Inspiration for 9 as Missile Attack, Coordination").code == "card.options"
    game.when("ada", "summon Inspiration for 11 as Missile Attack, Coordination")
    assert (figures(game, "Inspiration 1"), game.points("ada")) == ((11, "11", "11"), 3)
    assert game.traits("Inspiration 1").keywords == ["Missile Attack", "Coordination"]


def test_warrior_from_below():
    game = given(ada=side(hand=["Warrior From Below"], mind_points=6), ben=side())
    assert game.refuses("ada", "summon Warrior From Below as d10, d10, d8").code == "card.options"
    game.when("ada", "summon Warrior From Below as d8, d6, d10", dice=[8, 10])
    assert (figures(game, "Warrior From Below 1"), game["Warrior From Below 1"].speed) == ((8, "1d6", "1d10"), 10)


def test_chameleon():
    game = given(ada=side(hand=["Chameleon"], mind_points=6), ben=side())
    assert game.refuses("ada", "summon Chameleon for 9").code == "card.x"
    assert figures(game.when("ada", "summon Chameleon for 8", dice=[3, 4]), "Chameleon 1") == (7, "8", "0")
    assert game.refuses("ada", "use Chameleon for 2").code == "ability.timing"
    next_round(game).when("ada", "use Chameleon for 0")
    assert (figures(game, "Chameleon 1"), game["Chameleon 1"].speed) == ((7, "0", "8"), 8)


def test_mechanical_golem():
    game = given(ada=side(hand=["Mechanical Golem"], mind_points=5), ben=side())
    game.when("ada", "summon Mechanical Golem as Fast")
    assert figures(next_round(game), "Mechanical Golem 1") == (10, "2", "8")
    game.when("ada", "use Mechanical Golem as Strong")
    assert (figures(game, "Mechanical Golem 1"), game["Mechanical Golem 1"].speed) == ((10, "6", "3"), 3)
    assert game.refuses("ada", "use Mechanical Golem as Fast").code == "ability.spent"


def test_under_the_balanced_rules_a_setting_does_not_change_in_an_extra_turn():
    ada = side("Mechanical Golem f7", hand=["Sleepless Night"], mind_points=8)
    game = given(options={"rules": "balanced"}, ada=ada, ben=side())
    game.when("ada", "cast Sleepless Night on my Warlord; end")
    assert game.refuses("ada", "use Mechanical Golem as Fast").code == "card.forbidden"


@pytest.mark.parametrize(
    ("mode", "strength", "speed"),
    [
        ("Coordination", "1d6", "1d8"),
        ("Missile Attack", "1d8", "1d6"),
        ("Counter Attack", "1d8", "1d6"),
        ("Shadow Walking", "1d6", "1d8"),
    ],
)
def test_war_golem(mode, strength, speed):
    game = given(ada=side("War Golem f7"), ben=side()).when("ada", f"use War Golem as {mode}")
    assert (figures(game, "War Golem 1"), game.traits("War Golem 1").keywords) == ((15, strength, speed), [mode])


def test_a_standing_order_can_change_a_setting():
    game = given(ada=side("Mechanical Golem f7"), ben=side())
    next_round(game.when("ada", "if my turn starts then use Mechanical Golem as Fast"))
    assert game["Mechanical Golem 1"].speed == 8


def test_a_nightcrawler_is_not_saved_by_those_that_die_with_it():
    game = given(
        ada=side("Scout f7", hand=["Blast of Doom", "Nightcrawler"], discard=["Imp"] * 2, mind_points=6), ben=side()
    )
    game.when("ada", "summon Nightcrawler; cast Blast of Doom on Scout, Nightcrawler for 2")
    assert game.state.creatures == []


def test_a_thought_beast_that_would_have_no_life_is_refused():
    game = given(ada=side(hand=["Thought Beast"], mind_points=15), ben=side())
    assert game.refuses("ada", "summon Thought Beast").code == "card.forbidden"
