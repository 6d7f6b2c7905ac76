import pytest
from msgspec.structs import replace

from pbem.games.warlords.model import facts
from pbem.games.warlords.model.figures import Copies, Data
from pbem.games.warlords.model.options import Options
from pbem.games.warlords.rules.decks import deck_faults
from pbem.playtest.scenario import BadScenario
from tests.games.warlords.scenarios import WARLORDS, new_game


def test_one_word_each_starts_the_game_with_five_cards_for_the_high_roller():
    game = new_game("Ada", "Ben").when("ada", "ready").when("ben", "Ready.", dice=[2, 5])
    assert game.asked == [("ben", "turn")]
    assert (len(game.hand("ben")), len(game.hand("ada"))) == (5, 0)
    game.when("ben", "end")
    assert len(game.hand("ada")) == 5
    game.when("ada", "end")
    assert len(game.hand("ben")) == 6


def test_only_those_tied_for_highest_roll_again():
    game = new_game("Ada", "Ben", "Cy").when("ada", "ready").when("ben", "ready")
    game.when("cy", "ready", dice=[6, 2, 6, 1, 3])
    assert [fact.seat for fact in game.facts(facts.DiceRolled) if fact.roll.purpose == "first turn"] == [0, 1, 2, 0, 2]
    assert game.asked == [("cy", "turn")]


@pytest.mark.parametrize(
    ("names", "castles"),
    [("AB", ["a13", "m1"]), ("ABC", ["a13", "m13", "m1"]), ("ABCD", ["a13", "m13", "m1", "a1"])],
)
def test_warlords_start_on_their_castles_with_35_life(names, castles):
    pieces = new_game(*names).state.pieces.values()
    assert [(piece.square, piece.life) for piece in pieces] == [(castle, 35) for castle in castles]


def test_blockades_stay_secret_until_everyone_has_chosen():
    game = new_game("Ada", "Ben", copy_limit=False).when("ada", "block c11-e11, b9 and a10\ndeck 50 Behemoth")
    assert "c11" not in game.knowledge("ben")
    game.when("ben", "block k3", dice=[2, 1])
    assert game.state.blockades == {"c11", "d11", "e11", "b9", "a10", "k3"}
    assert "Ada blockaded a10, b9, c11, d11 and e11" in game.report("ben")
    assert "Behemoth" not in game.knowledge("ben")


@pytest.mark.parametrize(
    ("orders", "code"),
    [
        ("block f9", "blockade.outside"),
        ("block k3", "blockade.outside"),
        ("block a13", "blockade.castle"),
        ("block b13", "blockade.castle"),
        ("block a11 b12 c13", "blockade.cut_off"),
        ("block a11; block b12; block c13", "blockade.cut_off"),
        ("deck Crypt; deck Vanguard", "deck.twice"),
        ("deck 49 Archer", "deck.illegal"),
        ("deck 201 Archer", "deck.illegal"),
        ("summon Archer", "order.too_early"),
    ],
)
def test_an_illegal_set_up_is_refused(orders, code):
    assert new_game("Ada", "Ben").refuses("ada", orders).code == code


@pytest.mark.parametrize("rules", ["printed", "balanced"])
def test_copies_are_limited_unless_the_option_lifts_it(rules):
    deck = "deck 45 Archer, 3x claw,\nBehemoth x3"
    game = new_game("Ada", "Ben", rules=rules, copy_limit=False).when("ada", deck).when("ben", "ready", dice=[2, 1])
    assert len(game.state.decks[0]) + len(game.hand("ada")) == 51
    reason = new_game("Ada", "Ben", rules=rules).refuses("ada", deck).reason
    assert "Archer is common, so the limit is 4" in reason
    assert "Behemoth is rare, so the limit is 2" in reason
    assert "Claw" not in reason


@pytest.mark.parametrize("deck", WARLORDS.ruleset.data(Options(), 2, {}).decks, ids=lambda deck: deck.name)
def test_each_ready_made_deck_is_within_the_limit(deck):
    typed = ", ".join(f"{copies.count} {copies.card}" for copies in deck.cards)
    game = new_game("Ada", "Ben").when("ada", f"deck {typed}")
    assert game.asked == [("ben", "setup")]


def test_resigning_during_set_up_leaves_the_others_to_play():
    game = new_game("Ada", "Ben", "Cy").when("ada", "ready").when("ben", "resign confirm")
    assert game.asked == [("cy", "setup")]
    assert game.when("cy", "ready", dice=[2, 1]).asked == [("ada", "turn")]


def test_dice_that_can_never_settle_a_tie_are_a_clear_error():
    with pytest.raises(BadScenario, match="Give this move its dice"):
        new_game("Ada", "Ben").when("ada", "ready").when("ben", "ready")


def test_blockades_may_close_off_squares_other_than_the_castle():
    game = new_game("Ada", "Ben").when("ada", "block b11 d11 c10 c12").when("ben", "ready", dice=[2, 1, 1, 1, 1, 5])
    assert game.state.blockades == {"b11", "d11", "c10", "c12"}
    assert game.refuses("ada", "move Warlord to c11").code == "move.too_far"
    assert game.when("ada", "move Warlord to d12")["Red Warlord"].square == "d12"


def test_the_first_letter_states_the_limit_only_where_there_is_one():
    assert "at most 4 of a common card" in new_game("Ada", "Ben").report("ada")
    assert "at most 4" not in new_game("Ada", "Ben", copy_limit=False).report("ada")


def test_listing_a_card_again_does_not_get_round_the_limit():
    faults = deck_faults(new_game("Ada", "Ben").state.setup, [Copies("Wrath", 2)] * 25)
    assert faults == ["Wrath is common, so the limit is 4, not 50."]


@pytest.mark.parametrize(("rules", "faults"), [("printed", 0), ("balanced", 1)])
def test_a_game_whose_data_records_no_limit_keeps_the_one_it_began_with(rules, faults):
    setup = new_game("Ada", "Ben", rules=rules).state.setup
    released = replace(setup, data=Data(setup.data.cards, setup.data.decks))
    assert len(deck_faults(released, [Copies("Wrath", 50)])) == faults
    assert (setup.data.limits_life, released.data.limits_life) == (rules == "balanced", False)
