import pytest

from pbem.engine import End
from pbem.games.warlords.model import facts
from tests.games.warlords.scenarios import given, side


def test_a_turn_has_six_phases_in_order():
    game = given(ada=side(), ben=side()).when("ada", "end")
    phases = [fact.phase for fact in game.facts(facts.PhaseBegan)]
    assert phases == ["discard", "end", "beginning", "mind point", "draw", "main"]


@pytest.mark.parametrize(
    ("square", "die"), [("k3", "1d4"), ("m1", "1d4"), ("h5", "1d6"), ("g7", "1d8"), ("c10", "1d8"), ("a13", "1d12")]
)
def test_the_mind_point_die_depends_on_where_the_warlord_stands(square, die):
    game = given(ada=side(at="a8"), ben=side(at=square)).when("ada", "end")
    assert game.facts(facts.DiceRolled)[0].roll.dice == die


def test_a_fallen_players_castle_is_neutral_ground():
    game = given(ada=side(), ben=side(at="g9"), cy=side(at="m13")).when("ben", "resign confirm").when("ada", "end")
    assert game.facts(facts.DiceRolled)[0].roll.dice == "1d6"


@pytest.mark.parametrize(("face", "gain"), [(1, 4), (2, 4), (3, 5), (4, 5), (5, 6), (6, 3)])
def test_the_mind_die_adds_or_doubles_and_points_carry_over(face, gain):
    game = given(ada=side(), ben=side(mind_points=10)).when("ada", "end", dice=[3, face])
    assert game.points("ben") == 10 + gain


def test_discount_takes_two_off_every_card_for_one_turn():
    game = given(ada=side(), ben=side(hand=["Soldier", "Archer", "Archer"])).when("ada", "end", dice=[4, 6])
    game.when("ben", "summon Soldier; summon Archer")
    assert game.points("ben") == 3
    game.when("ben", "move Archer to k3; end").when("ada", "end", dice=[1, 1]).when("ben", "summon Archer")
    assert game.points("ben") == 3 + 2 - 3


def test_an_empty_deck_yields_nothing_and_costs_nothing():
    game = given(ada=side(), ben=side(hand=["Blob"])).when("ada", "end")
    assert (game.hand("ben"), game["Green Warlord"].life) == (["Blob"], 35)


def test_a_drawn_card_is_seen_by_its_player_alone():
    game = given(ada=side(), ben=side(deck=["Behemoth", "Blob"])).when("ada", "end")
    assert "You drew Behemoth" in game.report("ben")
    assert "Ben drew 1 card" in game.report("ada")
    assert "Behemoth" not in game.knowledge("ada")
    assert "Blob" not in game.knowledge("ben")


def test_the_hand_goes_down_to_ten_by_named_cards_and_then_the_cheapest():
    game = given(ada=side(hand=["Kill", "Sword", "Scout", *["Archer"] * 9]), ben=side())
    game.when("ada", "discard Kill")
    assert (game.outcomes, len(game.hand("ada"))) == (["waiting"], 12)
    game.when("ada", "end")
    assert game.discard("ada") == ["Kill", "Sword"]


def test_a_discard_that_is_not_needed_is_skipped():
    game = given(ada=side(hand=["Kill"]), ben=side()).when("ada", "discard: discard Kill; end")
    assert (game.outcomes, game.hand("ada")) == (["skipped", "done"], ["Kill"])


def test_play_goes_clockwise_past_anyone_who_is_out():
    game = given(ada=side(), ben=side(), cy=side(), di=side()).when("ben", "resign confirm").when("ada", "end")
    assert game.asked == [("cy", "turn")]
    assert game.when("cy", "end").when("di", "end").asked == [("ada", "turn")]


def test_resigning_in_ones_own_turn_passes_it_on():
    assert given(ada=side(), ben=side(), cy=side()).when("ada", "resign confirm").asked == [("ben", "turn")]


@pytest.mark.parametrize(("life", "winners"), [(20, ["ada"]), (35, ["ada", "ben"])])
def test_at_the_turn_limit_most_life_wins(life, winners):
    game = given(ada=side(), ben=side(life=life), options={"turn_limit": 3}).when("ada", "end")
    assert game.winners == winners


def test_without_end_the_turn_stays_open():
    game = given(ada=side(), ben=side()).when("ada", "move Warlord to a12")
    assert game.asked == [("ada", "turn")]


@pytest.mark.parametrize(("roll", "square"), [(4, "a12"), (1, "b13")])
def test_an_if_is_judged_when_its_turn_comes(roll, square):
    game = given(ada=side("Archer g7"), ben=side("Scout g9"))
    orders = "shoot Scout with Archer\nif Scout is dead then move Warlord to a12 else move Warlord to b13"
    assert game.when("ada", orders, dice=[roll])["Red Warlord"].square == square


@pytest.mark.parametrize(
    ("condition", "met"),
    [("mp >= 3", True), ("mp > 3", False), ("Warlord life = 35", True), ("Ben life < 9", False), ("Blob dies", True)],
)
def test_conditions(condition, met):
    game = given(ada=side(mind_points=3), ben=side(life=9))
    assert game.when("ada", f"if {condition} then move Warlord to a12").outcomes == ["done" if met else "skipped"]


def test_a_plan_stops_at_a_roll_that_would_be_made_again_for_ever():
    game = given(ada=side(hand=["Chaos"], mind_points=2), ben=side()).when("ada", "cast Chaos")
    rehearsal = game.scenario.desk(0).rehearse()
    assert (rehearsal.attempt(End()), rehearsal.lost) == (True, True)
