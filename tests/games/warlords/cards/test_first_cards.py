import pytest

from tests.games.warlords.scenarios import WARLORDS, given, side

PLAIN = [card for card in WARLORDS.ruleset.catalog() if card.type == "creature" and not card.text]


def highest(figure):
    count, _, sides = figure.partition("d")
    return ([int(sides)] * int(count), int(count) * int(sides)) if sides else ([], int(count))


@pytest.mark.parametrize("card", PLAIN, ids=lambda card: card.name)
def test_a_plain_creature_costs_lives_walks_and_strikes_by_its_figures(card):
    (life_dice, life), (speed_dice, speed), (blow_dice, blow) = map(highest, (card.life, card.speed, card.strength))
    game = given(ada=side(hand=[card.name], mind_points=30), ben=side(at="c13"))
    game.when("ada", f"summon {card.name} at b13; attack Ben with b13", dice=life_dice + speed_dice + blow_dice)
    piece = game[f"{card.name} 1"]
    assert (game.points("ada"), piece.life, piece.speed) == (30 - card.cost, life, speed)
    assert game["Green Warlord"].life == 35 - blow


def test_kill():
    game = given(ada=side(hand=["Kill"], mind_points=5), ben=side("Behemoth k3"))
    assert game.refuses("ada", "cast Kill on Ben").code == "target.illegal"
    game.when("ada", "cast Kill on Behemoth")
    assert (game.discard("ben"), game.discard("ada"), game.points("ada")) == (["Behemoth"], ["Kill"], 1)


def test_heal():
    game = given(ada=side("Archer a9", hand=["Heal", "Heal"], mind_points=15), ben=side("Archer k3"))
    game.when("ada", "cast Heal on Archer for 5")
    assert (game["Archer 1"].life, game.points("ada")) == (9, 8)
    assert game.refuses("ada", "cast Heal on Warlord for 3").suggestion == "cast Heal on Warlord for 2"
    game.when("ada", "cast Heal on Warlord x=2")
    assert (game["Red Warlord"].life, game.points("ada")) == (37, 0)


def test_hurt():
    game = given(ada=side(hand=["Hurt", "Hurt"], mind_points=11), ben=side("Ice Beast k3"))
    assert game.refuses("ada", "cast Hurt on Ice Beast").code == "card.x"
    game.when("ada", "cast Hurt 1 on Ice Beast; cast Hurt on Warlord for 2")
    assert ("Ice Beast 1" in game, game["Green Warlord"].life, game.points("ada")) == (False, 33, 0)


def test_sword():
    game = given(ada=side("Scout f7", hand=["Sword", "Sword"], mind_points=2), ben=side("Behemoth g7"))
    game.when("ada", "cast Sword on Scout; cast Sword on Scout; attack Behemoth with Scout; end")
    assert (game["Behemoth 1"].life, game.discard("ada")) == (18 - 2 - 6, [])
    assert game.when("ben", "attack Scout with Behemoth").discard("ada") == ["Scout", "Sword", "Sword"]


def test_ghoul():
    game = given(ada=side(("Ghoul f7", {"life": 20})), ben=side("Behemoth g7")).when("ada", "attack Behemoth; end")
    assert game.refuses("ben", "move Behemoth to g6").code == "piece.held"
    assert game.refuses("ben", "attack Ghoul with Behemoth").code == "piece.held"
    game.when("ben", "end").when("ada", "end").when("ben", "attack Ghoul with Behemoth")
    assert game["Ghoul 1"].life == 10


@pytest.mark.parametrize("enemy", [side("Ice Beast g7"), side(at="g7")])
def test_a_ghoul_holds_only_creatures_that_it_wounds(enemy):
    game = given(ada=side("Ghoul f7"), ben=enemy).when("ada", "attack g7; end")
    assert game.when("ben", "move g7 to g6").outcomes == ["done"]


def test_doctor():
    game = given(ada=side("Doctor f7", "Doctor g6", "Scout g8", at="f8"), ben=side("Behemoth g7"))
    game.when("ada", "attack my Warlord with Doctor 1; attack Behemoth with Doctor 2", dice=[6, 3])
    assert (game["Red Warlord"].life, game["Behemoth 1"].life) == (41, 21)
    assert game.when("ada", "attack Behemoth with Scout")["Behemoth 1"].life == 19


def test_counterspell():
    game = given(
        pace="default", ada=side(hand=["Behemoth"], mind_points=20), ben=side(hand=["Counterspell"], mind_points=2)
    )
    game.when("ben", "ask always").when("ada", "summon Behemoth").when("ben", "cast Counterspell")
    assert (game.discard("ada"), game.discard("ben")) == (["Behemoth"], ["Counterspell"])
    assert (game.points("ada"), game.points("ben"), "Behemoth 1" in game) == (0, 0, False)


def test_a_counterspell_can_be_countered():
    game = given(
        pace="default",
        ada=side(hand=["Kill", "Counterspell"], mind_points=6),
        ben=side("Blob k3", hand=["Counterspell"], mind_points=2),
    )
    assert game.refuses("ada", "cast Counterspell").code == "target.none"
    game.when("ada", "cast Kill on Blob").when("ben", "cast Counterspell").when("ada", "cast Counterspell")
    assert game.discard("ben") == ["Counterspell", "Blob"]
