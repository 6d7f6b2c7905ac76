"""Given a position, the bot does what a sensible player would."""

import pytest

from pbem.games.warlords.model import facts
from pbem.games.warlords.model.board import PLACES, quadrant_of, span, summoning_squares
from tests.games.warlords.scenarios import WARLORDS, given, new_game, side

DECK = ["Peasant"] * 5


def reply(game, name):
    return [str(order) for order in WARLORDS.ruleset.bot(game.scenario.desk(game.scenario.seat(name)))]


def plays(game, name="ada"):
    """The bot's reply goes in as text. Every die shows 1."""
    return game.when(name, "\n".join(reply(game, name)))


def cards_played(game):
    return [fact.action.name for fact in game.facts(facts.ActionDeclared) if fact.action.name]


@pytest.mark.parametrize("names", [("Ada", "Ben"), ("Ada", "Ben", "Cy", "Di")])
def test_its_blockades_keep_missiles_from_outside_off_its_summoning_squares(names):
    game = new_game(*names)
    for name in names:
        game.when(name, "\n".join(reply(game, name)), dice=[6] if name == names[-1] else [])
    for lord in game.state.lords:
        home = game.state.players[lord.owner].colour
        for square in summoning_squares(home):
            walls = [wall for wall in game.state.blockades if quadrant_of(wall) == home]
            assert all(any(PLACES[wall][axis] == PLACES[square][axis] for wall in walls) for axis in (0, 1))


def test_it_summons_more_creatures_than_it_has_summoning_squares():
    game = plays(given(ada=side(hand=["Scout"] * 4, mind_points=4), ben=side()))
    assert cards_played(game) == ["Scout"] * 4


def test_kill_goes_to_the_dearest_creature_and_is_not_wasted_on_a_peasant():
    ada = side(hand=["Kill"], mind_points=4)
    assert "Behemoth 1" not in plays(given(ada=ada, ben=side("Scout h2", "Behemoth k2", "Archer k4")))
    assert plays(given(ada=ada, ben=side("Peasant k2"))).hand("ada") == ["Kill"]


def test_it_keeps_wrath_from_an_unhurt_warlord_and_spends_several_on_a_kill():
    ada = side(hand=["Wrath", "Wrath", "Hurt", "Nobleman"], mind_points=7)
    assert "Wrath" not in cards_played(plays(given(ada=ada, ben=side())))
    assert plays(given(ada=ada, ben=side(life=7))).winners == ["ada"]


def test_it_passes_over_a_creature_to_fell_a_warlord():
    game = given(ada=side("Phantom g5", "Phantom g9"), ben=side(("Behemoth h7", {"life": 3}), at="g7", life=8))
    assert plays(game).winners == ["ada"]


def test_it_looks_at_the_dice_of_a_deadly_attack_and_finishes_with_a_spell():
    game = given(ada=side("Archer g3", hand=["Wrath"], mind_points=1), ben=side(at="g7", life=4))
    while game.asked == [("ada", "turn")]:
        plays(game)
    assert game.winners == ["ada"]


def test_a_second_creature_stands_by_in_case_the_dice_spare_the_victim():
    game = given(ada=side("Mummy g6", "Phantom e7"), ben=side(("Behemoth g7", {"life": 3})))
    assert "Behemoth 1" not in plays(game)


def test_it_draws_and_then_plays_what_it_drew():
    game = plays(given(ada=side(hand=["Brain Growth"], mind_points=5, deck=["Scout"] * 5), ben=side()))
    assert (game.hand("ada"), game.asked) == (["Scout"] * 4, [("ada", "turn")])
    assert cards_played(plays(game)) == ["Scout"]


@pytest.mark.parametrize("spell", ["Psi-Attack", "Sword of Destruction", "Chance"])
def test_it_casts_spells_that_roll_dice(spell):
    game = given(ada=side(hand=[spell], mind_points=3), ben=side("Fire Elemental k2"))
    assert f"cast {spell} on Fire Elemental 1" in " ".join(reply(game, "ada"))


def test_it_does_not_toss_a_coin_when_it_has_more_to_lose():
    game = given(ada=side("Behemoth c11", hand=["Chance"], mind_points=3), ben=side("Archer k2"))
    assert cards_played(plays(game)) == []


def test_a_spell_that_lasts_one_turn_is_cast_only_for_an_attack():
    ada = side("Stone Golem g6", hand=["Full Moon"], mind_points=5)
    assert cards_played(plays(given(ada=ada, ben=side(at="g7")))) == ["Full Moon"]
    assert cards_played(plays(given(ada=side("Stone Golem b12", hand=["Full Moon"], mind_points=5), ben=side()))) == []


def test_it_turns_a_borrowed_creature_on_its_owner():
    game = plays(given(ada=side(hand=["Mind Contol"], mind_points=2), ben=side("Behemoth k2")))
    assert game["Green Warlord"].life == 25


def test_it_spreads_a_kill_with_field_aura():
    ben = side("Phantom k2", "Claw k4", "Nobleman h2")
    assert plays(given(ada=side(hand=["Kill", "Field Aura"], mind_points=5), ben=ben)).state.creatures == []


def test_it_uses_an_ability_that_makes_an_attack_possible():
    ada = side("Red Wizard b12", ("Zombie Knight g13", {"speed": 0}), mind_points=2)
    game = plays(given(ada=ada, ben=side(at="g2")))
    assert (cards_played(game), game["Green Warlord"].life) == (["Red Wizard"], 29)


def test_it_pays_life_for_a_giant_but_not_its_last():
    def summons(life):
        game = given(ada=side(hand=["Absorb", "Behemoth"], mind_points=18, life=life), ben=side())
        return "Behemoth 1" in plays(game.when("ada", "cast Absorb"))

    assert (summons(35), summons(6)) == (True, False)


def test_it_lays_a_trap_where_the_enemy_summons():
    [trap] = plays(given(ada=side(hand=["Trap"], mind_points=1), ben=side())).state.effects
    assert trap.marks[0].square in summoning_squares("Green")


def test_it_does_not_throw_a_creature_at_a_counter_attack():
    game = plays(given(ada=side("Phantom g6"), ben=side("The Ancient g7")))
    assert game.facts(facts.AttackMade) == []


def test_a_wounded_warlord_gets_out_of_range_and_a_safe_one_goes_to_earn():
    game = plays(given(ada=side(at="g7", life=5, speed=6), ben=side("Phantom g5", "Phantom i7")))
    assert all(span(game["Red Warlord"].square, game[f"Phantom {n}"].square) > 6 for n in (1, 2))
    assert quadrant_of(plays(given(ada=side(speed=6), ben=side()))["Red Warlord"].square) is None


def test_a_wounded_warlord_leaves_a_line_of_fire():
    game = plays(given(ada=side(at="g12", life=4, speed=3), ben=side("Beholder g1")))
    assert game["Red Warlord"].square[0] not in "fgh"


def test_it_counters_a_spell_that_matters_and_lets_a_small_one_pass():
    def answer(spell, target):
        ben = side("Behemoth k2", "Peasant k4", hand=["Counterspell"], mind_points=2)
        game = given(pace="default", ada=side(hand=[spell], mind_points=4), ben=ben)
        return reply(game.when("ada", f"cast {spell} on {target}"), "ben")

    assert answer("Kill", "Behemoth") == ["cast Counterspell on Kill"]
    assert answer("Wrath", "Peasant") == ["end"]


def test_it_redirects_a_kill():
    ada, ben = side("Claw c9", hand=["Kill"], mind_points=4), side("Behemoth k2", hand=["Redirect"], mind_points=4)
    game = plays(given(pace="default", ada=ada, ben=ben).when("ada", "ask never; cast Kill on Behemoth"), "ben")
    assert [piece.id for piece in game.state.creatures] == ["Behemoth 1"]


def test_it_answers_an_attack_that_would_fell_its_warlord():
    ben = side(at="g7", life=4, hand=["Darkness"], mind_points=1)
    game = given(pace="default", ada=side("Phantom g6"), ben=ben).when("ada", "attack Green Warlord with Phantom")
    assert plays(game, "ben")["Green Warlord"].life == 4


@pytest.mark.parametrize("card", ["Darkness", "Sleep"])
def test_a_standing_order_waits_for_the_hardest_hitter(card):
    ada = side(at="g7", speed=0, hand=[card], mind_points=1)
    game = plays(given(ada=ada, ben=side("Scout g2", "Behemoth k7", deck=DECK)))
    game.when("ben", "attack Red Warlord with Scout; attack Red Warlord with Behemoth")
    assert (game["Red Warlord"].life, game.hand("ada")) == (33, [])


def test_a_standing_order_revives_a_dear_creature_and_not_a_cheap_one():
    ada = side("Behemoth b12", "Peasant c12", hand=["Revive"], mind_points=2)
    game = plays(given(ada=ada, ben=side(hand=["Kill", "Kill"], mind_points=8)))
    game.when("ben", "cast Kill on Peasant; cast Kill on Behemoth")
    assert [piece.id for piece in game.state.creatures] == ["Behemoth 1"]


def test_a_standing_order_drowns_a_creature_as_it_walks():
    ada = side(hand=["Lake of Blood"], mind_points=2, discard=["Scout"], speed=0)
    game = plays(given(ada=ada, ben=side("Behemoth h2")))
    assert "Behemoth 1" not in game.when("ben", "move Behemoth to g7")


def test_it_cancels_its_own_stale_standing_orders_and_leaves_others_alone():
    game = given(ada=side(hand=["Wrath"]), ben=side())
    game.when("ada", "if enemy attacks then cast Darkness; if enemy attacks then cast Wrath on it")
    assert [order.order.card for order in plays(game).state.players[0].choices.standing] == ["Wrath"]


def test_it_searches_out_the_best_card_and_not_the_dearest():
    game = given(ada=side(hand=["Satanic Guidance"], mind_points=4), ben=side(hand=["Expansion", "Kill", "Telescope"]))
    assert plays(plays(game)).hand("ada") == ["Kill"]


def test_when_chance_turns_it_names_the_casters_best_creature():
    ada = side("Garath c9", "Zombie Knight e9", "Fire Lizard c7", hand=["Chance"], mind_points=3)
    game = given(pace="default", ada=ada, ben=side("Archer k2")).when("ada", "cast Chance on Archer", dice=[2])
    assert reply(game, "ben") == ["choose Fire Lizard 1"]


def test_it_discards_what_it_has_least_use_for():
    game = plays(given(ada=side(hand=["Expansion", *["Wrath"] * 10]), ben=side()))
    assert game.discard("ada") == ["Expansion"]


@pytest.mark.parametrize(("seat", "castle"), [(0, "m13"), (1, "m1"), (2, "a1"), (3, "a13")])
def test_among_equal_rivals_each_seat_marches_on_the_next(seat, castle):
    sides = [side(speed=0) for _ in range(4)]
    sides[seat] = side("Phantom g7", speed=0)
    game = given(turn=seat, **dict(zip(("ada", "ben", "cy", "di"), sides, strict=True)))
    assert span(plays(game, game.asked[0][0])["Phantom 1"].square, castle) == 7
