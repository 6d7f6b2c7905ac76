import pytest

from pbem.games.warlords.model.board import span
from pbem.games.warlords.rules import routes
from tests.games.warlords.scenarios import given, side


def test_duplicate():
    game = given(ada=side(hand=["Hurt", "Duplicate"], mind_points=9), ben=side("Behemoth k3", "Claw k4"))
    game.when("ada", "if I cast Hurt then cast Duplicate on Hurt, Claw; cast Hurt on Behemoth for 3")
    assert (game["Behemoth 1"].life, game["Claw 1"].life, game.points("ada")) == (15, 7, 0)
    assert game.discard("ada") == ["Duplicate", "Hurt"]


def test_a_copy_is_not_cast_and_belongs_to_the_copier():
    game = given(
        ada=side(hand=["Advantage", "Counterspell"], mind_points=2), ben=side(hand=["Duplicate"], mind_points=4)
    )
    game.when("ben", "if enemy casts Advantage then cast Duplicate on Advantage, my Warlord")
    game.when("ada", "if enemy casts Advantage then cast Counterspell; cast Advantage")
    assert (game.points("ada"), game.points("ben"), game.hand("ada")) == (7, 5, ["Counterspell"])


def test_triplicate():
    game = given(
        pace="default",
        ada=side("Scout f7", hand=["Kill", "Triplicate"], mind_points=6),
        ben=side("Behemoth k3", "Claw k4"),
    )
    game.when("ada", "if I cast Kill then cast Triplicate on Kill, Claw; cast Kill on Behemoth")
    assert game.asked == [("ben", "choice")]
    assert game.refuses("ben", "choose Ada").code == "target.illegal"
    game.when("ben", "choose Scout")
    assert (sorted(game.discard("ben")), sorted(game.discard("ada"))) == (
        ["Behemoth", "Claw"],
        ["Kill", "Scout", "Triplicate"],
    )


def test_the_second_copy_keeps_the_original_target_by_default():
    game = given(ada=side(hand=["Wrath", "Triplicate"], mind_points=3), ben=side("Claw k4"))
    game.when("ada", "if I cast Wrath then cast Triplicate on Wrath, Claw; cast Wrath on Ben")
    assert (game["Green Warlord"].life, game["Claw 1"].life) == (29, 7)


COPIERS = ["Duplicate", "Triplicate", "Field Aura", "Freeze Spell"]


def answered(first, second):
    """Ada answers her own Wrath with one card, and may answer that with another."""
    game = given(ada=side(hand=["Wrath", first, second], mind_points=30), ben=side())
    return game.when(
        "ada", f"if I cast Wrath then cast {first}; if I cast {first} then cast {second}; cast Wrath on Ben"
    )


@pytest.mark.parametrize(
    ("first", "second", "wraths"),
    [("Duplicate", "Duplicate", 3), ("Duplicate", "Triplicate", 4), ("Triplicate", "Duplicate", 5)],
)
def test_a_card_that_copies_can_be_copied(first, second, wraths):
    assert answered(first, second)["Green Warlord"].life == 35 - 3 * wraths


@pytest.mark.parametrize("first", COPIERS)
def test_field_aura_spreads_no_card_that_copies(first):
    game = given(
        pace="full", ada=side(hand=["Wrath", first], mind_points=9), ben=side(hand=["Field Aura"], mind_points=9)
    )
    game.when("ada", f"if I cast Wrath then cast {first}; cast Wrath on Ben")
    assert game.refuses("ben", f"cast Field Aura on {first}").code == "target.missing"


def test_a_copy_of_a_card_that_copies_copies_no_other_such_card():
    game = given(ada=side(hand=["Wrath", "Duplicate", "Triplicate", "Duplicate"], mind_points=30), ben=side())
    game.when("ada", "if I cast Wrath then cast Duplicate; if I cast Duplicate then cast Triplicate")
    game.when("ada", "if I cast Triplicate then cast Duplicate; cast Wrath on Ben")
    assert game["Green Warlord"].life == 35 - 3 * 4


def test_a_frozen_triplicate_is_cast_again_once_a_turn():
    game = given(ada=side(hand=["Wrath", "Triplicate", "Freeze Spell", "Wrath", "Wrath"], mind_points=30), ben=side())
    game.when("ada", "if I cast Wrath then cast Triplicate; if I cast Triplicate then cast Freeze Spell")
    game.when("ada", "cast Wrath on Ben").when("ada", "if I cast Wrath then use Freeze Spell repeat")
    assert game.when("ada", "cast Wrath on Ben; cast Wrath on Ben")["Green Warlord"].life == 35 - 3 * (3 + 3 + 1)


def test_field_aura():
    game = given(
        ada=side("Scout f7", hand=["Kill", "Field Aura"], mind_points=5),
        ben=side("Claw k4", "Imp k2", "Behemoth k3", "Archer g7"),
    )
    game.when("ada", "if I cast Kill then cast Field Aura; cast Kill on Claw")
    assert (game.discard("ben"), game.discard("ada")) == (
        ["Archer", "Behemoth", "Claw"],
        ["Field Aura", "Scout", "Kill"],
    )
    assert ([piece.id for piece in game.state.creatures], game.points("ada")) == (["Imp 1"], 0)


def test_field_aura_pays_x_once_and_leaves_a_copy_on_each_target():
    game = given(ada=side("Scout f7", hand=["Iceball", "Field Aura"], mind_points=3), ben=side("Claw k4"))
    game.when("ada", "if I cast Iceball then cast Field Aura; cast Iceball on Claw for 2")
    assert [(effect.bearer, effect.counters) for effect in game.state.effects] == [("Scout 1", 2), ("Claw 1", 2)]
    assert game.points("ada") == 0


def test_field_aura_with_roadblock_leaves_the_warlords_a_way_to_each_other():
    game = given(ada=side(hand=["Roadblock", "Field Aura"], mind_points=2), ben=side())
    game.when("ada", "if I cast Roadblock then cast Field Aura; cast Roadblock on f7")
    blocked = {effect.marks[0].square for effect in game.state.effects}
    reached = routes.connected(routes.passable(game.state))
    assert {game["Red Warlord"].square, game["Green Warlord"].square} <= set(reached)
    assert {"a6", "a9", "f7"} <= blocked


@pytest.mark.parametrize("spell", ["Portal on f8, g8", "Vendetta on Scout, Claw", "Blast of Doom on Scout, Claw for 1"])
def test_field_aura_takes_only_a_spell_with_one_target(spell):
    ada = side("Scout f7", "Claw g7", hand=[spell.partition(" on ")[0]], mind_points=3)
    game = given(pace="full", ada=ada, ben=side(hand=["Field Aura"], mind_points=1)).when("ada", f"cast {spell}")
    assert game.refuses("ben", "cast Field Aura").code == "target.none"


def spread(spell, **ben):
    card = spell.partition(" on ")[0]
    ada = side("Scout f7", "Claw a9", hand=[card, "Field Aura"], mind_points=9)
    game = given(ada=ada, ben=side("Archer k3", **ben))
    return game.when("ada", f"if I cast {card} then cast Field Aura; cast {spell}")


def test_field_aura_teleports_every_creature_to_the_square_or_beside_it():
    game = spread("Teleport on Scout to h7")
    assert [span(piece.square, "h7") for piece in game.state.creatures] == [0, 1, 1]


def test_field_aura_makes_every_creature_flee_toward_the_square():
    game = spread("Flee on Scout to g9")
    assert [span(piece.square, "g9") for piece in game.state.creatures] == [1, 0, 5]


def test_field_aura_possesses_as_many_creatures_as_there_are_in_the_discard_piles():
    game = spread("Possession on Scout, Kain", discard=["Behemoth", "Kain"])
    assert {piece.name: piece.square for piece in game.state.creatures} == {
        "Kain": "f7",
        "Behemoth": "a9",
        "Archer": "k3",
    }


def test_the_creature_that_a_clone_casts_can_be_countered():
    game = given(ada=side(hand=["Clone"], mind_points=5), ben=side("Archer k3", hand=["Counterspell"], mind_points=2))
    game.when("ben", "if enemy summons Archer then cast Counterspell").when("ada", "cast Clone on Archer")
    assert ([piece.id for piece in game.state.creatures], game.points("ada")) == (["Archer 1"], 0)
    assert (game.discard("ada"), game.discard("ben")) == (["Clone"], ["Counterspell"])


def test_clone_and_its_creature_are_two_cards_for_wizards_block():
    game = given(ada=side(hand=["Wizard's Block"], mind_points=4), ben=side("Archer k3", hand=["Clone"], mind_points=5))
    game.when("ada", "cast Wizard's Block; end")
    assert "one card a turn" in game.refuses("ben", "cast Clone on Archer").reason


def test_a_clone_of_the_wolf_hides():
    game = given(ada=side(hand=["Clone"], mind_points=8), ben=side("Wolf-In-Sheeps-Clothing k3"))
    copy = game.when("ada", "cast Clone on WISC, h8")["Wolf-In-Sheeps-Clothing 2"]
    assert (copy.hidden, game.state.lair(copy)) == (True, "h8")
    assert "h8" not in game.knowledge("ben")


def test_clone_copies_a_soul_jumper():
    game = given(ada=side(hand=["Soul Jumper", "Clone"], mind_points=12), ben=side("Archer k3", "Claw k5"))
    game.when("ada", "summon Soul Jumper on Archer; cast Clone on Soul Jumper, Claw")
    assert ([piece.controller for piece in game.state.creatures], game.points("ada")) == ([0, 0], 0)


def frozen(card, order, *more, points=40):
    game = given(
        ada=side("Scout f7", hand=[card, "Freeze Spell", *more], mind_points=points), ben=side("Behemoth k3", "Claw k4")
    )
    return game.when("ada", f"if I cast {card} then cast Freeze Spell; cast {card} {order}")


def test_freeze_spell():
    game = frozen("Hurt", "on Behemoth for 1")
    assert (game["Behemoth 1"].life, game.effects, game.discard("ada")) == (17, ["Freeze Spell"], [])
    game.when("ada", "use Freeze Spell on Claw for 3")
    assert (game["Claw 1"].life, game.points("ada"), game.discard("ada")) == (7, 40 - 3 - 2 - 10, [])


@pytest.mark.parametrize(("card", "before", "after"), [("Advantage", 2, 10), ("Mind Blast", 10, 16)])
def test_a_frozen_spell_that_pays_for_itself_is_recast_once_a_turn(card, before, after):
    game = frozen(card, "", points=before).when("ada", "use Freeze Spell")
    assert game.points("ada") == after
    assert game.refuses("ada", "use Freeze Spell").code == "ability.spent"


def test_a_frozen_spell_is_recast_as_often_as_is_paid_for_unless_the_rules_are_balanced():
    orders = "if I cast Wrath then cast Freeze Spell; cast Wrath on Ben; use Freeze Spell on Ben"
    printed, balanced = (
        given(options={"rules": rules}, ada=side(hand=["Wrath", "Freeze Spell"], mind_points=7), ben=side()).when(
            "ada", orders
        )
        for rules in ("printed", "balanced")
    )
    assert (printed.when("ada", "use Freeze Spell on Ben")["Green Warlord"].life, printed.points("ada")) == (26, 0)
    assert balanced.refuses("ada", "use Freeze Spell on Ben").code == "ability.spent"


def test_a_frozen_spell_keeps_its_speed():
    slow, fast = frozen("Kill", "on Claw"), frozen("Wrath", "on Claw")
    for game in slow, fast:
        game.when("ada", "if enemy moves then use Freeze Spell on Behemoth; end").when("ben", "move Behemoth to k2")
    assert (slow["Behemoth 1"].life, fast["Behemoth 1"].life) == (18, 15)


@pytest.mark.parametrize("named", ["Freeze Spell", "Kill"])
def test_destroying_a_frozen_spell_or_its_freeze_discards_both(named):
    game = frozen("Kill", "on Claw", "Dispell").when("ada", f"cast Dispell on {named}")
    assert (sorted(game.discard("ada")), game.effects) == (["Dispell", "Freeze Spell", "Kill"], [])


def test_a_frozen_lasting_spell_works_once_for_each_casting():
    game = frozen("Sword", "on Scout")
    assert game.traits("Scout 1").strength.bonus == 3
    assert game.when("ada", "use Freeze Spell on Scout").traits("Scout 1").strength.bonus == 6


def test_clone():
    game = given(ada=side(hand=["Clone", "Clone", "Kill"], mind_points=43), ben=side(("Behemoth k3", {"life": 1})))
    game.when("ada", "cast Clone on Behemoth")
    copy = game["Behemoth 2"]
    assert (copy.life, copy.controller, copy.cards, game.points("ada")) == (18, 0, (), 21)
    assert copy.square in ("a12", "b13")
    assert game.refuses("ada", "cast Clone on enemy Behemoth").code == "card.forbidden"
    assert game.when("ada", "cast Kill on my Behemoth").discard("ada") == ["Clone", "Kill"]


def test_a_clone_makes_its_own_choices():
    game = given(ada=side(hand=["Inspiration", "Clone"], mind_points=9), ben=side())
    game.when("ada", "summon Inspiration for 2; cast Clone on Inspiration for 5 as Coordination")
    assert (game["Inspiration 2"].life, game.traits("Inspiration 2").keywords) == (5, ["Coordination"])
    assert game.points("ada") == 0


def test_ditto():
    game = given(ada=side(hand=["Ditto"], mind_points=10), ben=side("Claw k4", discard=["Kill"]))
    game.when("ada", "cast Ditto on Kill")
    assert (game.hand("ada"), game.points("ada"), game.discard("ada")) == (["Kill"], 4, [])
    game.when("ada", "cast Kill on Claw")
    assert (game.discard("ada"), game.discard("ben")) == (["Ditto"], ["Kill", "Claw"])


def test_ditto_shows_the_card_it_copies_and_cannot_copy_an_unseen_one():
    game = given(
        ada=side(hand=["Ditto", "Ditto", "Dragon", "Kain"], deck=["Tholar"], mind_points=6), ben=side(hand=["Hyloth"])
    )
    for unseen in "Hyloth", "Tholar", "Ditto":
        assert game.refuses("ada", f"cast Ditto on {unseen}").code == "target.missing"
    known = game.when("ada", "cast Ditto on Dragon").knowledge("ben")
    assert ("Dragon" in known, "Kain" in known) == (True, False)


def test_one_card_is_cast_at_most_twice_a_turn():
    game = given(ada=side(hand=["Ditto", "Apprentice of the Light"], discard=["Wrath"], mind_points=30), ben=side())
    game.when("ada", "cast Ditto on Wrath; cast Wrath on Ben; cast Apprentice of the Light on Ditto")
    assert game.refuses("ada", "cast Ditto on Wrath").code == "card.worn"


def test_a_clone_arrives_where_its_card_could():
    game = given(ada=side(hand=["Clone", "Clone"], mind_points=20), ben=side("Living Tree g7", "Scout g8"))
    assert game.refuses("ada", "cast Clone on Scout, h9").code == "target.illegal"
    game.when("ada", "cast Clone on Scout, b13; cast Clone on Living Tree, h9")
    assert (game["Scout 2"].square, game["Living Tree 2"].square) == ("b13", "h9")


@pytest.mark.parametrize(("amount", "speed"), [("", 4), (" for 0", 8)])
def test_a_cloned_chameleon_may_have_no_strength(amount, speed):
    game = given(ada=side("Chameleon f7", hand=["Clone"], mind_points=8), ben=side())
    assert game.when("ada", f"cast Clone on Chameleon{amount}")["Chameleon 2"].speed == speed


@pytest.mark.parametrize(
    ("card", "taken"), [("Rebirth", ["Kain", "Kain"]), ("Apprentice of the Light", ["Kain", "Kain", "Kill"])]
)
def test_field_aura_reaches_every_copy_in_a_discard_pile(card, taken):
    game = given(ada=side(hand=[card, "Field Aura"], discard=["Kain", "Kill", "Kain"], mind_points=5), ben=side())
    game.when("ada", f"if I cast spell then cast Field Aura; cast {card} on Kain")
    assert sorted(game.hand("ada")) == taken


def test_ditto_sees_a_frozen_spell_and_a_creature_that_is_set_aside():
    assert frozen("Kill", "on Claw", "Ditto").when("ada", "cast Ditto on Kill").hand("ada") == ["Kill"]
    game = given(ada=side(hand=["Possession", "Ditto"], discard=["Scout"], mind_points=8), ben=side("Kain g7"))
    assert game.when("ada", "cast Possession on Kain, Scout; cast Ditto on Kain").hand("ada") == ["Kain"]


@pytest.mark.parametrize(
    ("order", "bonuses"),
    [("Duplicate on Sword, Claw", [3, 3]), ("Triplicate on Sword, Claw", [6, 3]), ("Field Aura on Sword", [3, 3])],
)
def test_a_spell_in_play_can_be_copied(order, bonuses):
    ada = side("Scout f7", "Claw g7", hand=["Sword", order.partition(" on ")[0]], mind_points=5)
    game = given(ada=ada, ben=side()).when("ada", f"cast Sword on Scout; cast {order}")
    assert [game.traits(piece).strength.bonus for piece in ("Scout 1", "Claw 1")] == bonuses


def test_an_answer_never_falls_on_a_spell_in_play_that_it_did_not_name():
    ada = side("Scout f7", "Claw g7", hand=["Sword", "Portal", "Field Aura"], mind_points=5)
    game = given(ada=ada, ben=side()).when("ada", "cast Sword on Scout")
    game.when("ada", "if I cast spell then cast Field Aura")
    assert game.when("ada", "cast Portal on f8, g8").hand("ada") == ["Field Aura"]
