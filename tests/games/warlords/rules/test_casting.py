import pytest

from pbem.engine.orders import Refused
from pbem.games.warlords.model import facts
from tests.games.warlords.scenarios import given, side


def test_summoning_pays_rolls_life_once_and_needs_a_free_summoning_square():
    game = given(ada=side(hand=["Mummy", "Archer", "Peasant"], mind_points=8), ben=side())
    assert game.refuses("ada", "summon Mummy at c13").code == "target.illegal"
    game.when("ada", "summon Mummy at b13; summon Archer", dice=[9, 2])
    assert (game["Mummy 1"].life, game["Mummy 1"].speed, game["Archer 1"].square) == (9, 2, "a12")
    assert game.points("ada") == 1
    assert game.refuses("ada", "summon Peasant").code == "target.none"


def test_the_castle_is_a_summoning_square_once_the_warlord_has_left():
    game = given(ada=side(at="g7", hand=["Peasant"]), ben=side())
    assert game.when("ada", "summon Peasant at a13")["Peasant 1"].square == "a13"


def test_every_bad_line_is_named_and_nothing_is_rolled():
    game = given(ada=side(hand=["Archer", "Mummy"], mind_points=5), ben=side())
    with pytest.raises(Refused) as refused:
        game.when("ada", "summon Behemoth\nsummon Archer\nsummon Mummy\nattack Ben with Warlord\nend")
    assert [(problem.line, problem.code) for problem in refused.value.problems] == [
        (1, "card.not_in_hand"),
        (3, "card.too_dear"),
        (4, "attack.out_of_reach"),
    ]
    assert game.hand("ada") == ["Archer", "Mummy"]


def test_beyond_a_roll_names_are_still_checked_and_the_rest_is_skipped_if_it_fails():
    game = given(ada=side("Archer g7", hand=["Kill"], mind_points=4), ben=side("Scout g9"))
    assert game.refuses("ada", "attack Scout with Archer; summon Behemoth").code == "card.not_in_hand"
    assert game.refuses("ada", "attack Scout with Archer; move Blob to g8").code == "piece.missing"
    game.when("ada", "attack Scout with Archer; cast Kill on Scout; end", dice=[4])
    assert (game.outcomes, game.hand("ada")) == (["done", "skipped", "done"], ["Kill"])


def test_protection_from_magic_keeps_off_friendly_spells_too():
    game = given(ada=side("Ankh Spectre of De'Prix g7", hand=["Sword"], mind_points=1), ben=side())
    assert "Protection from Magic" in game.refuses("ada", "cast Sword on g7").reason


def duel(ben_hand=("Counterspell",), **more):
    return given(
        ada=side("Scout g8", hand=["Kill", "Kill", "Archer", "Counterspell"], mind_points=20),
        ben=side("Blob g7", "Wolves k3", hand=list(ben_hand), mind_points=4),
        **{"pace": "default", **more},
    )


def test_a_turn_pauses_for_an_answer_and_resumes_by_itself():
    game = duel().when("ada", "cast Kill on Blob; move Scout to g7; end")
    assert (game.asked, game.outcomes) == ([("ben", "response")], ["done", "waiting", "waiting"])
    assert "Scout to g7" not in game.report("ben")
    game.when("ben", "pass")
    assert ("Blob 1" in game, game["Scout 1"].square, game.asked) == (False, "g7", [("ben", "turn")])


def test_an_answer_that_spoils_the_plan_hands_the_turn_back():
    game = duel().when("ada", "ask never; cast Kill on Blob; move Scout to g7; end").when("ben", "cast Counterspell")
    assert (game["Blob 1"].square, game["Scout 1"].square, game.asked) == ("g7", "g8", [("ada", "turn")])
    assert game.outcomes[:2] == ["skipped", "skipped"]


def test_whether_the_game_waits_does_not_depend_on_what_is_in_a_hand():
    holding, bluffing = (duel(hand).when("ada", "cast Kill on Blob") for hand in (["Counterspell"], ["Behemoth"]))
    assert holding.asked == bluffing.asked == [("ben", "response")]
    assert holding.knowledge("ada") == bluffing.knowledge("ada")


def test_nobody_waits_for_an_empty_hand():
    assert "Blob 1" not in duel([]).when("ada", "cast Kill on Blob")


def test_by_default_a_player_is_asked_once_a_turn_and_only_about_their_own():
    game = duel().when("ada", "summon Archer")
    assert game.asked == [("ada", "turn")]
    game.when("ada", "cast Kill on Blob; cast Kill on Wolves").when("ben", "pass")
    assert ("Wolves 1" in game, game.asked) == (False, [("ada", "turn")])


def test_ask_always_and_ask_never_need_no_prompt():
    assert duel().when("ben", "ask always").when("ada", "summon Archer").asked == [("ben", "response")]
    assert "Blob 1" not in duel().when("ben", "ask never").when("ada", "cast Kill on Blob")


def test_a_threat_to_the_warlords_life_earns_one_more_wait():
    game = given(pace="default", ada=side(hand=["Hurt", "Hurt"], mind_points=20), ben=side(life=3, hand=["Blob"]))
    game.when("ada", "cast Hurt on Ben for 1; cast Hurt on Ben for 2").when("ben", "pass")
    assert game.asked == [("ben", "response")]


def test_only_a_fast_spell_answers():
    game = duel(["Kill", "Counterspell"]).when("ada", "cast Kill on Blob")
    assert game.refuses("ben", "cast Kill on Scout").code == "card.slow"
    assert game.refuses("ben", "move Blob to g6").code == "response.only_spells"


def test_several_answers_stay_sealed_and_count_clockwise():
    game = duel(cy=side(hand=["Counterspell"], mind_points=2)).when("cy", "ask always")
    game.when("ada", "ask never; cast Kill on Blob").when("cy", "cast Counterspell on Kill")
    assert game.hand("cy") == ["Counterspell"]
    assert "Counterspell" not in game.knowledge("ben").replace('"name":"Counterspell","owner":1', "")
    game.when("ben", "ask never; cast Counterspell")
    assert [fact.action.seat for fact in game.facts(facts.ActionDeclared)] == [1, 2]
    assert [fact.how for fact in game.facts(facts.ActionEnded)] == ["resolved", "countered", "failed"]


def test_a_caster_who_resigns_takes_the_spell_and_the_question_along():
    game = duel(cy=side()).when("ada", "cast Kill on Blob").when("ada", "resign confirm")
    assert ("Blob 1" in game, game.state.stack, game.asked) == (True, [], [("ben", "turn")])


def test_an_answer_sent_before_its_moment_is_shown_the_standing_order():
    ada = side(hand=["Kill", "Duplicate", "Sleep"], mind_points=9)
    game = given(pace="default", ada=ada, ben=side("Claw g7", hand=["Revive"], mind_points=2))
    assert '"if I cast spell then cast Duplicate"' in game.refuses("ada", "cast Kill on Claw; cast Duplicate").reason
    assert "standing" not in game.refuses("ada", "cast Sleep on Ben").reason
    game.when("ada", "cast Kill on Claw")
    example = game.refuses("ben", "cast Revive on Claw").reason.split('"')[1]
    assert game.when("ben", f"{example}\npass").discard("ben") == ["Revive"]


def test_one_word_of_its_name_will_do_for_a_card_in_hand():
    game = given(ada=side(hand=["Wolf-In-Sheeps-Clothing"], mind_points=6), ben=side())
    assert game.when("ada", "summon wolf at f8").hand("ada") == []
