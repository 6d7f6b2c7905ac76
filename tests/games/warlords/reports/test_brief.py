"""A letter's short form of the story and the position."""

import re

from pbem.games.warlords.reports.text_map import piece_marks
from tests.games.warlords.scenarios import given, side
from tests.support.briefs import after


def test_the_summary_gives_each_warlords_life_and_the_losses_and_the_story_has_no_dice():
    game = given(turn=1, ada=side("Scout g5", at="g7"), ben=side("Blob g4", at="h7"))
    letter = after(game, "ada", ("ben", "attack Scout with Blob; attack Ada with my Warlord", [6, 3, 1]))
    assert letter.startswith("you have 31 life (down 4), and lost Scout 1. Ben has 35 life.")
    assert "- Ben's Blob 1 killed your Scout 1. - Ben's Warlord hit your Warlord for 4." in letter
    assert "1d8: 3" not in letter and "1d8: 3" in game.story("ada")


def test_an_enemys_walks_and_summonses_are_a_line_each():
    game = given(turn=1, ada=side(), ben=side("Scout g2", hand=["Archer", "Archer"], mind_points=6))
    letter = after(game, "ada", ("ben", "summon Archer at l1; summon Archer at m2; move Scout to g3; move Scout to g4"))
    assert "- Ben summoned Archer 1 and Archer 2. - Ben moved Scout 1 to g4." in letter


def test_an_ability_and_a_sign_of_the_map_are_explained_when_they_first_appear():
    game = given(turn=1, ada=side(), ben=side(hand=["Archer"], mind_points=3))
    first = after(game, "ada", ("ben", "summon Archer"))
    assert "Missile Attack: strikes" in first and "Key:" not in first
    assert "Missile Attack: strikes" not in after(game, "ada", ("ben", "move Archer to j2"))


def test_standing_orders_are_listed_only_when_they_change():
    game = given(ada=side(hand=["Sleep"], mind_points=1), ben=side("Blob g2"))
    assert "Number 1:" in after(game, "ada", ("ada", "if Blob attacks then cast Sleep on it"))
    assert "standing orders" not in after(game, "ada", ("ada", "move my Warlord to b13"))
    assert "None are left." in after(game, "ada", ("ada", "cancel 1"))


def test_every_piece_has_its_square_figures_and_targets():
    game = given(ada=side("Archer g7"), ben=side("Scout g2", "Ghoul m2"))
    letter = after(game, "ada")
    assert re.search(r"- Archer 1 \[Ra\] g7: life 4, str 1d4, \d+ steps\. Missile Attack\. Reaches Gs\.", letter)
    assert re.search(r"- Ghoul 1 \[Gg\] m2: [^.]+\. A creature it wounds", letter)


def test_no_two_pieces_share_a_mark_however_many_there_are():
    soldiers = [f"Soldier {column}{row}" for column in "abcdefghijklm" for row in (6, 7, 8)]
    soldiers += [f"Soldier {column}{row}" for column in "fgh" for row in (1, 2, 3, 4, 5, 9, 10)]
    marks = piece_marks(given(ada=side("Scout c9", *soldiers, "Ghoul d9"), ben=side("Scout j2")).state)
    assert len(set(marks.values())) == len(marks) == 65
    assert [marks[id] for id in ("Scout 1", "Ghoul 1", "Scout 2")] == ["Rs", "Rg", "Gs"]


def test_a_mark_can_be_typed_alone_or_after_its_name():
    game = given(ada=side("Soldier c9", "Soldier d9", "Scout e9"), ben=side())
    assert [piece_marks(game.state)[id] for id in ("Soldier 1", "Soldier 2", "Scout 1")] == ["Rs", "Ro", "Rc"]
    game.when("ada", "move Soldier 2 [Ro] to d8; Rs to c8; move Scout Rc to e8")
    assert [game.state.pieces[id].square for id in ("Soldier 1", "Soldier 2", "Scout 1")] == ["c8", "d8", "e8"]
