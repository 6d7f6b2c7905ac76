import pytest

from tests.games.warlords.scenarios import given, side


def armed(*hand):
    game = given(ada=side("Scout f7", hand=["Sword", *hand], mind_points=20), ben=side("Behemoth g7"))
    return game.when("ada", "cast Sword on Scout")


def bonuses(game, piece):
    return game.traits(piece).strength.bonus, game.traits(piece).speed.bonus


def test_wish():
    game = armed("Wish").when("ada", "cast Wish on Sword as Strength to Speed; attack Behemoth with Scout")
    assert (bonuses(game, "Scout 1"), game["Behemoth 1"].life, game.points("ada")) == ((0, 3), 16, 15)
    assert bonuses(game.when("ada", "end"), "Scout 1") == (0, 3)


@pytest.mark.parametrize("swap", ["Strength to Life", "Strength to Strength", "Black to White"])
def test_wish_swaps_only_a_printed_word_for_another_of_its_kind(swap):
    assert armed("Wish").refuses("ada", f"cast Wish on Sword as {swap}").code == "card.options"


def test_wish_needs_a_new_target_for_a_new_sort_of_target():
    game = armed("Wish")
    assert game.refuses("ada", "cast Wish on Sword as Creature to Warlord").code == "card.forbidden"
    game.when("ada", "cast Wish on Sword, my Warlord as Creature to Warlord")
    assert (bonuses(game, "Scout 1"), bonuses(game, "Red Warlord")) == ((0, 0), (3, 0))


def test_a_second_wish_can_change_the_word_back():
    game = armed("Wish", "Wish").when("ada", "cast Wish on Sword as Strength to Speed")
    assert bonuses(game.when("ada", "cast Wish on Sword as Speed to Strength"), "Scout 1") == (3, 0)


def test_a_second_wish_can_change_the_target_back():
    game = armed("Wish", "Wish").when("ada", "cast Wish on Sword, my Warlord as Creature to Warlord")
    game.when("ada", "cast Wish on Sword, Scout as Warlord to Creature")
    assert (bonuses(game, "Scout 1"), bonuses(game, "Red Warlord")) == ((3, 0), (0, 0))


def test_wish_changes_a_spell_being_cast():
    game = given(
        ada=side("Scout g7", hand=["Spikes of Judgement"], mind_points=15),
        ben=side("Claw f7", hand=["Wish"], mind_points=4),
    )
    game.when("ben", "if enemy casts spell then cast Wish as Black to White").when("ada", "cast Spikes of Judgement")
    assert [piece.id for piece in game.state.creatures] == ["Claw 1"]


def test_wish_cannot_turn_kill_on_a_warlord():
    game = given(pace="full", ada=side(hand=["Kill"], mind_points=4), ben=side("Claw f7", hand=["Wish"], mind_points=4))
    game.when("ada", "cast Kill on Claw")
    assert game.refuses("ben", "cast Wish on Kill, Ada as Creature to Warlord").code == "target.missing"


@pytest.mark.parametrize(
    ("card", "swap", "keyword"),
    [
        ("Firebreathing", "Missile Attack to Shadow Walking", "Shadow Walking"),
        ("Armor of Will", "Battle to Magic", "Protection from Magic"),
    ],
)
def test_wish_changes_a_granted_keyword(card, swap, keyword):
    game = given(ada=side("Scout f7", hand=[card, "Wish"], mind_points=9), ben=side())
    game.when("ada", f"cast {card} on Scout; cast Wish on {card} as {swap}")
    assert game.traits("Scout 1").keywords == [keyword]


def test_wish_lets_teleport_move_a_warlord():
    game = given(ada=side("Scout f7", hand=["Teleport", "Wish"], mind_points=7), ben=side())
    game.when("ada", "if I cast Teleport then cast Wish on Teleport, my Warlord, g7 as Creature to Warlord")
    game.when("ada", "cast Teleport on Scout to h7")
    assert (game["Red Warlord"].square, game["Scout 1"].square) == ("g7", "f7")


def test_djini_of_the_lamp():
    game = given(ada=side("Scout f7", hand=["Djini of the Lamp", *["Sword"] * 4], mind_points=24), ben=side())
    game.when("ada", "summon Djini of the Lamp; " + "cast Sword on Scout; " * 4)
    *changed, last = (effect.id for effect in game.state.effects)
    for sword in changed:
        game.when("ada", f"use Djini of the Lamp on Sword {sword} as Strength to Speed")
    assert (bonuses(game, "Scout 1"), game.traits("Djini of the Lamp 1").keywords) == ((3, 9), ["Shadow Walking"])
    assert game.refuses("ada", f"use Djini on Sword {last} as Strength to Speed").code == "ability.counters"
