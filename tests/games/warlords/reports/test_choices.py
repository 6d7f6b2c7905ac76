from pbem.games.warlords.model.board import PLACES
from tests.games.warlords.scenarios import given, new_game, side
from tests.support.choices import Choosing


def choosing(game, draft="", seat=0):
    return Choosing(game.scenario.desk(seat), draft)


def test_a_piece_has_exactly_the_moves_that_pass():
    ada = choosing(given(ada=side("Archer f7", "Scout f8"), ben=side("Soldier h7", blockades=["i5"])))
    assert ada.places("Archer", "move") == {square for square in PLACES if ada.passes(f"move Archer to {square}")}
    assert ada.refused("Archer") == []


def test_an_attack_on_a_friend_is_listed_only_for_its_piece_and_is_unlikely():
    ada = choosing(given(ada=side("Archer f7", "Scout f8"), ben=side("Soldier h7")))
    assert {c.target: c.unlikely for c in ada.of("Archer 1", "attack")}.items() >= {
        ("Soldier 1", False),
        ("Scout 1", True),
    }
    assert "Scout 1" not in {choice.target for choice in ada.of(verb="attack")}


def test_only_cards_that_can_be_played_are_offered_with_their_targets():
    hand = ["Archer", "Kill", "Dragon", "Counterspell"]
    ada = choosing(given(ada=side("Scout f8", hand=hand, mind_points=7), ben=side("Soldier h7")))
    assert {choice.card for choice in ada.of()} == {None, "Archer", "Kill"}
    assert {choice.place for choice in ada.of(verb="summon")} == {"a12", "b13"}
    assert [(c.target, c.unlikely) for c in ada.of("Kill")] == [("Soldier 1", False), ("Scout 1", True)]
    assert ada.of("Dragon") == []


def test_a_draft_spends_points_and_brings_its_creature():
    game = given(ada=side(hand=["Archer", "Kill"], mind_points=3), ben=side("Soldier h7"))
    ada = choosing(game, "summon Archer at b13")
    assert {choice.card for choice in ada.of()} == {None}
    assert "c13" in ada.places("Archer 1", "move")
    assert ada.refused() == []


def test_a_target_that_may_survive_a_drafted_blow_can_be_attacked_again():
    game = given(ada=side("Archer f7", "Archer h5"), ben=side(("Soldier h7", {"life": 2})))
    ada = choosing(game, "attack Soldier with Archer 1")
    assert [choice.piece for choice in ada.of(verb="attack") if choice.target == "Soldier 1"] == ["Archer 2"]
    assert not ada.preview.certain


def test_a_spell_with_an_amount_is_offered_for_just_enough_to_kill_first():
    ada = choosing(given(ada=side(hand=["Iceball"], mind_points=8), ben=side(("Soldier h7", {"life": 3}))))
    assert ada.likely(verb="cast") == ["cast Iceball on Soldier 1 for 3"]
    amounts = {x for x in range(20) if ada.passes(f"cast Iceball on Soldier for {x}")}
    assert {choice.order.x for choice in ada.of("Iceball")} == amounts


def test_a_spell_that_the_draft_has_cast_can_be_used():
    ada = choosing(given(ada=side(hand=["Forgotten Lore"], mind_points=30), ben=side()), "cast Forgotten Lore")
    assert ada.likely(verb="use")
    assert [c for c in ada.of(verb="use") if ada.reading(c.order).lines[-1].order != c.order] == []


def test_a_response_offers_fast_spells_and_no_moves():
    ben = side("Soldier h7", hand=["Counterspell", "Archer"], mind_points=20)
    game = given(pace="full", ada=side(hand=["Kill"], mind_points=20), ben=ben).when("ada", "cast Kill on Soldier")
    assert choosing(game, seat=1).likely() == ["cast Counterspell on Kill", "end"]


def test_a_search_offers_the_cards_that_were_seen():
    ada = side(hand=["Apprentice of the Dark"], deck=["Archer", "Kill", "Archer"], mind_points=20)
    game = given(ada=ada, ben=side()).when("ada", "cast Apprentice of the Dark")
    assert sorted(choosing(game).likely()) == ["choose Archer", "choose Kill", "end"]


def test_the_opening_offers_one_deck_and_walls_that_leave_a_way_out():
    ada = choosing(new_game("Ada", "Ben"), "deck Crypt\nblock a11 b12")
    assert ada.of(verb="deck") == []
    walls = {square for square in PLACES if ada.passes(f"block {square}")} - {"a11", "b12"}
    assert ada.places(None, "block") == walls
    assert "c13" not in walls
