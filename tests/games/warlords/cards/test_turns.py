import pytest

from tests.games.warlords.scenarios import given, side


def turns(game, count):
    """Who plays next, as each in turn does nothing."""
    played = []
    for _ in range(count):
        game.when(game.asked[0][0], "end")
        played.append(game.asked[0][0])
    return played


def holding(*hand, **others):
    return given(ada=side(hand=list(hand), mind_points=50), ben=side(), **others)


def test_jinx():
    game = holding("Jinx", cy=side()).when("ada", "cast Jinx on Ben")
    others = turns(holding(cy=side()), 3)
    assert turns(game, 5) == [name for name in others if name != "ben"] + others
    assert game.discard("ada") == ["Jinx"]


def test_jinxes_on_everyone_still_end():
    game = holding("Jinx", "Jinx").when("ada", "cast Jinx on Ben; cast Jinx on my Warlord")
    assert (turns(game, 2), game.effects) == (["ben", "ada"], [])


def test_a_jinx_turned_on_its_caster_costs_them_a_turn():
    game = given(ada=side(hand=["Jinx"], mind_points=6), ben=side(hand=["Redirect"], mind_points=4))
    game.when("ben", "if enemy casts Jinx then cast Redirect on Jinx, Ada").when("ada", "cast Jinx on Ben")
    assert turns(game, 3) == ["ben", "ben", "ada"]


def test_play_goes_on_though_chaos_can_roll_only_a_jinxed_player():
    game = holding("Chaos", "Wish", "Jinx")
    game.when("ada", "cast Chaos; cast Wish on Chaos as Red to Green; cast Jinx on Ben")
    assert (turns(game, 1), game.effects) == (["ada"], ["Chaos"])


def test_jinx_skips_both_turns_of_a_pair():
    game = holding("Jinx", "Expansion").when("ada", "cast Expansion; cast Jinx on Ben")
    assert turns(game, 4) == ["ada", "ada", "ben", "ben"]


def test_expansion():
    game = holding("Expansion", "Expansion").when("ada", "cast Expansion; cast Expansion")
    assert turns(game, 5) == ["ben", "ben", "ada", "ada", "ben"]


@pytest.mark.parametrize(("rules", "rounds"), [("printed", 2), ("balanced", 1)])
def test_the_second_of_two_turns_opens_a_round_only_as_printed(rules, rounds):
    game = holding("Expansion", "Psychosis", options={"rules": rules})
    turns(game.when("ada", "cast Expansion; cast Psychosis on Ben"), 3)
    assert game["Green Warlord"].life == 35 - rounds


@pytest.mark.parametrize(("rules", "after"), [("printed", "ben"), ("balanced", "ada")])
def test_an_extra_turn_ends_a_rounds_spell_only_as_printed(rules, after):
    game = holding("Jinx", "Sleepless Night", options={"rules": rules})
    assert turns(game.when("ada", "cast Jinx on Ben; cast Sleepless Night"), 2) == ["ada", after]


def test_chaos():
    game = holding("Chaos", "Chaos").when("ada", "cast Chaos; cast Chaos")
    assert game.when("ada", "end", dice=[1]).asked == [("ada", "turn")]
    assert game.when("ada", "end", dice=[2, 4, 3]).asked == [("ben", "turn")]
    assert game.when("ben", "end", dice=[3]).asked == [("ben", "turn")]


def test_nobody_takes_a_fifth_turn_running():
    assert turns(holding("Chaos").when("ada", "cast Chaos"), 5) == ["ada", "ada", "ada", "ben", "ada"]


def test_wish_changes_a_colour_of_chaos():
    game = holding("Chaos", "Wish").when("ada", "cast Chaos; cast Wish on Chaos as Blue to Red")
    assert game.when("ada", "end", dice=[2, 3]).asked == [("ada", "turn")]


def test_sleepless_night():
    game = given(ada=side(hand=["Sleepless Night", "Wrath", "Wrath"], mind_points=10), ben=side("Scout k3"))
    game.when("ada", "if enemy moves then cast Wrath on Ben repeat; cast Sleepless Night on my Warlord")
    assert turns(game, 2) == ["ada", "ben"]
    assert game.when("ben", "move Scout to k4; end")["Green Warlord"].life == 35
    game.when("ada", "end")
    assert game.when("ben", "move Scout to k3")["Green Warlord"].life == 32


def test_the_newest_extra_turn_comes_first_and_is_not_doubled():
    game = holding("Sleepless Night", "Sleepless Night", "Expansion")
    game.when("ada", "cast Expansion; cast Sleepless Night on my Warlord; cast Sleepless Night on Ben")
    assert turns(game, 5) == ["ben", "ada", "ben", "ben", "ada"]


def foretold(prediction):
    game = given(
        ada=side("Behemoth f7", hand=["Prophecy"], mind_points=2),
        ben=side("Scout g7", "Claw f8", hand=["Wrath", "Wrath", "Peasant", "Sleep"], mind_points=9),
    )
    return game.when("ada", f"cast Prophecy on Ben{prediction}")


def test_prophecy():
    game = foretold(" as Spell").when("ada", "end").when("ben", "cast Wrath on Behemoth; cast Wrath on Behemoth")
    assert (game["Red Warlord"].life, game.discard("ada")) == (45, ["Prophecy"])


@pytest.mark.parametrize(
    ("prediction", "miss", "hit"),
    [
        (" as Spell", "summon Peasant", "cast Sleep on Behemoth"),
        (" as Creature", "cast Sleep on Behemoth", "summon Peasant"),
        (", Wrath as Card", "cast Sleep on Behemoth", "cast Wrath on Behemoth"),
        (", Scout as Move", "move Claw to g8", "move Scout to h7"),
        (", Scout as Attack", "attack Behemoth with Claw", "attack Behemoth with Scout"),
        (", Behemoth as Target", "attack Claw with Scout", "attack Behemoth with Claw"),
    ],
)
def test_a_prophecy_pays_only_for_the_deed_foretold(prediction, miss, hit):
    game = foretold(prediction).when("ada", "end")
    assert game.when("ben", miss)["Red Warlord"].life == 35
    assert game.when("ben", hit)["Red Warlord"].life == 45


def test_a_prophecy_lasts_through_one_turn():
    game = foretold(" as Spell").when("ada", "end").when("ben", "end")
    assert (game.effects, game.discard("ada")) == ([], ["Prophecy"])


def test_a_prophecy_does_not_pay_before_the_turn_it_foretells():
    game = foretold(" as Spell").when("ben", "if enemy moves then cast Wrath on Behemoth")
    game.when("ada", "move Behemoth to f6")
    assert (game["Behemoth 1"].life, game["Red Warlord"].life) == (15, 35)


def test_a_prophecy_made_in_an_opponents_turn_is_about_their_next():
    game = given(turn=1, ada=side(hand=["Prophecy"], mind_points=2), ben=side("Scout g7", hand=["Peasant", "Peasant"]))
    game.when("ada", "if enemy moves then cast Prophecy on Ben as Creature")
    assert game.when("ben", "move Scout to h7; summon Peasant; end")["Red Warlord"].life == 35
    assert game.when("ada", "end").when("ben", "summon Peasant")["Red Warlord"].life == 45


@pytest.mark.parametrize(
    ("foretold", "deed", "life"),
    [
        ("Red Wizard as Ability", "use Red Wizard on Red Wizard", 45),
        ("Red Wizard as Ability", "move Red Wizard to k4", 35),
        ("k4 as Move", "move Red Wizard to k4", 45),
        ("k4 as Move", "move Red Wizard to k2", 35),
    ],
)
def test_prophecy_foretells_an_ability_or_a_move_to_a_square(foretold, deed, life):
    game = given(ada=side(hand=["Prophecy"], mind_points=2), ben=side("Red Wizard k3", mind_points=2))
    game.when("ada", f"cast Prophecy on Ben, {foretold}; end").when("ben", deed)
    assert game["Red Warlord"].life == life
