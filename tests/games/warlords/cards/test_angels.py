import pytest

from tests.games.warlords.scenarios import given, side


def life(game):
    return game["Red Warlord"].life


def test_angel_of_charity():
    game = given(ada=side("Angel of Charity a9", mind_points=10), ben=side())
    game.when("ada", "use Angel of Charity on Ben")
    assert (life(game), game.points("ada"), game.points("ben")) == (37, 7, 3)
    game.when("ada", "use Angel of Charity on Ben")
    assert (life(game), game.points("ada"), game.points("ben")) == (39, 4, 6)


@pytest.mark.parametrize(("angel", "gain"), [("Angel of Charity", 2), ("Angel of Hope", 3)])
def test_charity_and_hope_work_in_any_turn_as_printed_and_once_in_ones_own_balanced(angel, gain):
    for rules, uses in ("printed", 2), ("balanced", 1):
        game = given(options={"rules": rules}, ada=side(f"{angel} a9", mind_points=20), ben=side())
        game.when("ada", f"use {angel} on Ben; if enemy turn starts then use {angel} on Ben")
        if (rules, angel) != ("printed", "Angel of Charity"):
            assert game.refuses("ada", f"use {angel} on Ben").code == "ability.spent"
        assert life(game.when("ada", "end")) == 35 + uses * gain


@pytest.mark.parametrize(("own", "theirs", "code"), [(2, 0, "card.too_dear"), (4, 4, "card.forbidden")])
def test_charity_needs_three_mind_points_and_a_poorer_opponent(own, theirs, code):
    game = given(ada=side("Angel of Charity a9", mind_points=own), ben=side(mind_points=theirs))
    assert game.refuses("ada", "use Angel of Charity on Ben").code == code


def test_angel_of_courage():
    game = given(ada=side("Angel of Courage a9", "Scout f7"), ben=side("Behemoth g7"))
    game.when("ada", "use Angel of Courage; move Warlord to a12")
    assert (life(game), game["Red Warlord"].square) == (36, "a12")
    assert game.refuses("ada", "use Angel of Courage").code == "ability.spent"
    assert game.refuses("ada", "move Scout to f8").code == "piece.held"
    assert game.refuses("ada", "attack Behemoth with Scout").code == "piece.held"
    game.when("ada", "end").when("ben", "end").when("ada", "move Scout to f8")
    assert game.refuses("ada", "use Angel of Courage").code == "card.forbidden"


def test_courage_counts_a_creature_that_acted_and_died():
    game = given(ada=side("Angel of Courage a9", "Scout f7"), ben=side("Nobleman g7"))
    assert game.when("ada", "attack Nobleman with Scout").discard("ada") == ["Scout"]
    assert game.refuses("ada", "use Angel of Courage").code == "card.forbidden"


@pytest.mark.parametrize(("use", "gain"), [("Faith", 2), ("Courage", 1), ("Forsight as Skip", 0)])
def test_an_angel_works_in_anothers_turn_unless_the_rules_are_balanced(use, gain):
    def asked(rules):
        ben = side(f"Angel of {use.split()[0]} k3")
        game = given(pace="full", options={"rules": rules}, ada=side(hand=["Psychosis"], mind_points=3), ben=ben)
        return game.when("ada", "cast Psychosis on Ben")

    assert asked("balanced").refuses("ben", f"use Angel of {use}").code == "ability.timing"
    game = asked("printed").when("ben", f"use Angel of {use}")
    assert (game["Green Warlord"].life, f"Angel of {use.split()[0]}" in game.effects) == (35 + gain, True)


def test_courage_is_lost_by_an_attack_out_of_turn():
    game = given(ada=side("Scout k5"), ben=side("Cromwell k3", "Angel of Courage l3", mind_points=1))
    game.when("ben", "if enemy moves then use Cromwell on it; if enemy turn ends then use Angel of Courage")
    game.when("ada", "move Scout to k6", dice=[1]).when("ada", "end")
    assert (game["Scout 1"].life, game["Green Warlord"].life) == (1, 35)


def test_angel_of_faith():
    game = given(ada=side("Angel of Faith a9", "Angel of Faith b9", deck=["Kain"]), ben=side(deck=["Mummy"]))
    game.when("ada", "use Angel of Faith 1")
    assert game.refuses("ada", "use Angel of Faith 2").code == "card.forbidden"
    game.when("ada", "end").when("ben", "end")
    assert (life(game), game.hand("ada"), game.hand("ben")) == (37, [], ["Mummy"])
    assert game.when("ada", "end").when("ben", "end").hand("ada") == ["Kain"]


def test_faith_forfeits_the_whole_of_an_intelligent_draw():
    game = given(ada=side("Angel of Faith a9", hand=["Intelligence"], deck=["Kain"], mind_points=6), ben=side())
    assert game.when("ada", "cast Intelligence; use Angel of Faith; end").when("ben", "end").hand("ada") == []


def test_angel_of_forsight():
    game = given(ada=side("Angel of Forsight a9"), ben=side())
    assert game.refuses("ada", "use Angel of Forsight as Spend").code == "ability.counters"
    game.when("ada", "use Angel of Forsight as Skip")
    assert game.refuses("ada", "use Angel of Forsight as Skip").code == "card.forbidden"
    assert game.refuses("ada", "use Angel of Forsight as Spend").code == "card.forbidden"
    assert game.when("ada", "end").when("ben", "end").asked == [("ben", "turn")]
    assert game.when("ben", "end").when("ada", "use Angel of Forsight as Spend; end").asked == [("ada", "turn")]
    assert game.when("ada", "end").asked == [("ben", "turn")]


def test_forsight_works_once_a_turn_whichever_way_it_is_used():
    game = given(ada=side(("Angel of Forsight a9", {"counters": 1})), ben=side())
    game.when("ada", "use Angel of Forsight as Spend")
    assert game.refuses("ada", "use Angel of Forsight as Skip").code == "card.forbidden"


def test_forsight_gives_no_fifth_turn_in_a_row():
    game = given(ada=side(("Angel of Forsight a9", {"counters": 9})), ben=side())
    next_up = [game.when("ada", "use Angel of Forsight as Spend; end").asked[0][0] for _ in range(4)]
    assert next_up == ["ada", "ada", "ada", "ben"]


def test_angel_of_hope():
    game = given(ada=side("Angel of Hope a9"), ben=side(hand=["Advantage"] * 9, deck=["Kain"] * 9))
    game.when("ada", "use Angel of Hope on Ben")
    assert (life(game), len(game.hand("ben")), "Kain" in game.knowledge("ada")) == (38, 10, False)
    assert len(game.when("ada", "end").when("ben", "end").hand("ben")) == 11
    game.when("ada", "end").when("ben", "cast Advantage; " * 3 + "end")
    game.when("ada", "end").when("ben", "end").when("ada", "end").when("ben", "end")
    assert len(game.hand("ben")) == 10


def test_hope_leaves_the_limit_on_a_small_hand():
    game = given(ada=side("Angel of Hope a9"), ben=side(hand=["Kain"] * 7 + ["Brain Growth"], deck=["Kain"] * 9))
    game.when("ada", "use Angel of Hope on Ben; end").when("ben", "cast Brain Growth for 2; end")
    assert (len(game.hand("ben")), game.discard("ben")) == (10, ["Brain Growth", "Kain"])


def test_angel_of_purity():
    game = given(ada=side("Angel of Purity a9", hand=["Peasant"]), ben=side())
    assert life(game.when("ada", "use Angel of Purity")) == 37
    assert game.refuses("ada", "use Angel of Purity").code == "ability.spent"
    game.when("ada", "end").when("ben", "end").when("ada", "summon Peasant")
    assert life(game.when("ada", "use Angel of Purity")) == 39
    game.when("ada", "end").when("ben", "end")
    assert game.refuses("ada", "use Angel of Purity").code == "card.forbidden"


def test_angel_of_temperance():
    game = given(ada=side(hand=["Angel of Temperance"], mind_points=6), ben=side())
    game.when("ada", "summon Angel of Temperance; end").when("ben", "end")
    assert game.refuses("ada", "use Angel of Temperance").code == "card.forbidden"
    assert life(game.when("ada", "end").when("ben", "end").when("ada", "use Angel of Temperance")) == 38


def test_a_card_played_out_of_turn_breaks_temperance():
    game = given(ada=side("Angel of Temperance a9", hand=["Wrath"], mind_points=1), ben=side())
    game.when("ada", "if enemy turn ends then cast Wrath on Ben; end").when("ben", "end")
    assert game.refuses("ada", "use Angel of Temperance").code == "card.forbidden"


def test_purity_is_judged_as_the_turn_began_and_not_as_it_is_used():
    game = given(ada=side("Angel of Purity a9", "Scout f7", hand=["Kill"], mind_points=4), ben=side())
    assert game.when("ada", "cast Kill on Scout").refuses("ada", "use Angel of Purity").code == "card.forbidden"


@pytest.mark.parametrize("angel", ["Angel of Purity", "Angel of Temperance"])
def test_an_angel_taken_during_the_turn_missed_its_beginning(angel):
    game = given(ada=side(hand=["Mind Contol"], mind_points=2), ben=side(f"{angel} g7"))
    assert game.when("ada", "cast Mind Control on g7").refuses("ada", f"use {angel}").code == "card.forbidden"


def test_a_card_played_in_this_turn_breaks_only_the_next_temperance():
    game = given(ada=side("Angel of Temperance a9", hand=["Peasant"]), ben=side())
    assert life(game.when("ada", "summon Peasant; use Angel of Temperance; end")) == 38
    assert game.when("ben", "end").refuses("ada", "use Angel of Temperance").code == "card.forbidden"


def test_a_standing_order_can_use_the_angels_of_the_beginning():
    game = given(ada=side("Angel of Temperance a9"), ben=side())
    game.when("ada", "if my turn starts then use Angel of Temperance repeat; end").when("ben", "end")
    assert life(game.when("ada", "end").when("ben", "end")) == 41


@pytest.mark.parametrize("deed", ["attack Nobleman with Scout", "cast Flee on Scout to f9"])
def test_courage_knows_what_was_done_before_it_came(deed):
    game = given(ada=side("Scout f7", hand=["Angel of Courage", "Flee"], mind_points=7), ben=side("Nobleman g7"))
    game.when("ada", f"{deed}; summon Angel of Courage")
    assert game.refuses("ada", "use Angel of Courage").code == "card.forbidden"


def test_a_move_taken_back_does_not_count_against_courage():
    game = given(ada=side("Scout f7", "Shalmehr a9", "Angel of Courage b9"), ben=side())
    assert life(game.when("ada", "move Scout to f9; use Shalmehr").when("ada", "use Angel of Courage")) == 36
