"""Ada is the bot, with her capital at 1,1, and Ben's is at 12,12. Her orders go as text, through the check."""

import pytest

from pbem.engine.dice import Stream
from pbem.games.lshtg.bot import policies as doctrine
from pbem.games.lshtg.bot.forecast import force_of, forecast
from pbem.games.lshtg.model.figures import tables
from tests.games.lshtg.scenarios import RULES, given, new_game, side, strip, town, u

KEEP = {"section": "garrison"}
TOWNS = [town(f"Town{n}", square, "No Walls") for n, square in enumerate(["2,1", "1,2", "2,2", "3,1"], 2)]
MINE = ["1 . . . . . .", ". $ . . . . .", "? . . . . . .", ". . . . . . 2"]


def answer(game):
    return [str(order) for order in RULES.bot(game.desk("ada"))]


def play(game, turns=1):
    """Ben does nothing. Returns all that the bot ordered."""
    dice, sent = Stream(b"bot", [], 1), []
    for _ in range(turns):
        if game.asked == ["ben"]:
            game.when("ben", "end", dice=dice)
        if game.asked:
            sent += (orders := answer(game))
            game.when("ada", "\n".join(orders), dice=dice)
    return sent


def trades(game):
    return [batch.kind for city in game.state.cities_of(0) for batch in city.works.cycle]


def test_it_never_chooses_the_hero_that_it_could_not_pay():
    game = new_game(*"ABCDEF", map="small")
    assert {RULES.bot(game.desk(name))[0].kind for name in "abcdef"} == set(tables("balanced").settings.heroes)


def test_it_unlocks_buys_and_queues_a_mixed_army_and_rallies_it():
    game = given(side(coin=4900, cities=TOWNS))
    play(game)
    assert sorted(trades(game)) == ["Goblin Hexer", "Raven", "Raven", "Raven", "Warrior"]
    assert [city.works.army for city in game.state.cities_of(0)].count("Flock") == 3
    assert game.city("1,1").works.army == "Reserve"


def test_it_makes_warriors_while_it_cannot_pay_for_more():
    game = given(side(coin=100, cities=TOWNS))
    play(game)
    assert set(trades(game)) == {"Warrior"}


def test_it_breeds_worgs_once_it_has_seen_traps():
    game = given(side("Scout 12,12", coin=4900, cities=TOWNS), side(cities=[town("Home", "12,12", "Traps")]))
    play(game)
    assert "Worg" in trades(game)


def test_its_crew_is_as_large_as_the_rules_pay_for_and_has_a_guard():
    for rules, miners in (("printed", 20), ("balanced", 6)):
        game = given(side("20 Citizen 1,1", "Andy McCombs 1,1"), map=MINE, options={"rules": rules})
        play(game)
        assert sum(unit.square == "2,2" for unit in game.units("ada", "Citizen")) == miners
        assert game.unit("ada", "Andy McCombs").square == "2,2"


def test_a_quick_hero_fetches_an_item_and_has_a_plan_for_its_levels():
    game = given(side("Nikhil Vinay 1,1"), map=MINE)
    play(game)
    assert len(game.unit("ada").items) == 1 and game.unit("ada").policy.plan[0] == "Fire Arrows"


def test_every_plan_leaves_no_choice_waiting():
    for kind, plan in doctrine.PLANS.items():
        game = given(side(u(f"{kind} 9,3", exp=99)), side("Citizen 9,3"))
        game.when("ada", f"plan U1: {', '.join(plan)}; attack with U1", high=True)
        assert (game.unit("ada").level, game.unit("ada").owed) == (5, ()), kind


def test_it_settles_a_choice_that_no_plan_covers():
    game = given(side(u("Looker 9,3", exp=4)), side("Citizen 9,3")).when("ada", "attack with Looker", high=True)
    play(game)
    assert game.unit("ada").abilities == ("Scrying Pool",)


def test_it_sets_targets_stances_and_permits_once():
    game = given(side("Scout 1,1", "Healer 1,1"))
    policies = ["target all: caster, weakest", "stance Scout return", "allow Healer: Heal"]
    assert [order for order in play(game, 2) if order in policies] == policies


def test_a_crafter_founds_a_city_at_half_price_and_crafts_a_golem():
    game = given(side("Crafter 1,1", coin=2600))
    play(game, 2)
    assert len(game.state.cities_of(0)) == 2 and game.units("ada", "Dirt Golem")


def test_hexers_blast_a_crowd_but_keep_their_mana_from_one_scout():
    def blasts(enemy):
        game = given(side(u("4 Goblin Hexer 1,1", **KEEP), "Citizen 2,2"), side(enemy))
        return [order for order in answer(game) if order.startswith("cast Blast at 2,2")]

    assert blasts("20 Warrior 2,2") and not blasts("Scout 2,2")


def test_a_looker_scries_and_a_deather_shoots_at_what_it_shows():
    ada = side(u("Looker 1,1", **KEEP), u("Deather 1,1", **KEEP), "Scout 7,1")
    game = given(ada, side("Citizen 6,2"), map=["1 . . . . . 2", ". . . . . $ ."])
    assert "if enemies at 6,2 > 0 then attack 6,2 with U2" in play(game) and game.units("ben") == []


def test_a_deather_unkills_a_fallen_warrior():
    game = given(side("Deather 1,1", "Andy McCombs 2,2"), side("Warrior 2,2"))
    play(game.when("ada", "attack with hero", high=True))
    assert game.unit("ada", "Warrior").unkilled


def test_shadlith_casts_a_fireball_only_with_no_ally_in_range():
    def casts(*allies):
        game = given(side(u("Shadlith 9,3", aloft=True), *allies), side("30 Warrior 9,3"))
        return "cast Fireball with U1" in answer(game)

    assert casts() and not casts("Citizen 7,3")


def test_a_scout_kills_workers_that_nobody_guards():
    def left(*guards):
        game = given(side(u("Scout 9,3", hidden=True)), side("5 Citizen 9,3", *guards))
        play(game)
        return len(game.units("ben", "Citizen")), len(game.units("ada", "Scout"))

    assert (left(), left("Andy McCombs 9,3")) == ((0, 1), (5, 1))


def test_it_lays_traps_for_a_great_army_and_calls_the_reserve_home_from_a_near_one():
    def after(*enemies):
        game = given(side(u("6 Warrior 2,2", army="Reserve", **KEEP), "Citizen 3,3", cities=TOWNS), side(*enemies))
        play(game)
        return "Traps" in game.city("1,1").enhancements, {(w.square, w.section) for w in game.units("ada", "Warrior")}

    assert after("30 Warrior 3,3") == (True, {("1,1", "garrison")})
    assert after() == (False, {("2,2", "garrison")})


def test_hexers_are_posted_in_the_capital_and_its_walls_are_repaired():
    game = given(side("2 Goblin Hexer 2,2", coin=4000, cities=[town("Home", "1,1", walls=[900]), *TOWNS]))
    play(game)
    assert {(unit.square, unit.section) for unit in game.units("ada", "Goblin Hexer")} == {("1,1", "garrison")}
    assert game.city("1,1").walls == (1000,)


def test_the_flock_falls_on_besiegers_that_it_can_beat_and_on_no_others():
    def besiegers_left(count):
        game = given(side("30 Raven 4,4"), side(f"{count} Warrior 1,1"))
        play(game)
        return len(game.units("ben")), len(game.units("ada")) > 20

    assert (besiegers_left(6), besiegers_left(40)) == ((0, True), (40, True))


def test_the_reserve_retakes_a_town_next_door():
    game = given(side(u("8 Warrior 1,1", **KEEP), "Citizen 2,2"), side(cities=[town("Lost", "2,2", "No Walls")]))
    play(game)
    assert game.city("2,2").owner == 0


def test_a_phalanx_marches_with_its_leader_and_takes_a_capital():
    game = given(side(u("30 Warrior 1,4", **KEEP), u("Andy McCombs 1,4", **KEEP)), map=strip("."))
    play(game, 2)
    assert {unit.square for unit in game.units("ada") if unit.army.startswith("Army")} == {"3,4"}
    assert game.unit("ada", "Andy McCombs").square == "3,4"
    play(game, 4)
    assert game.winners == ["ada"]


def fortress(*defenders):
    return side(*(u(f"{units} 12,12", **KEEP) for units in defenders), cities=[town("Home", "12,12", "Traps")])


@pytest.mark.parametrize(("rules", "ravens"), [("printed", 60), ("balanced", 50)])
def test_ravens_clear_a_trapped_capital_and_a_worg_takes_it(rules, ravens):
    ada = side(f"{ravens} Raven 9,9", "Worg 10,10", "Scout 12,12")
    game = given(ada, fortress("2 Goblin Hexer", "3 Warrior"), options={"rules": rules})
    play(game)
    assert game.winners == ["ada"]


def test_nobody_is_sent_into_traps_with_no_worg_at_hand():
    game = given(side("50 Raven 9,9", "Scout 12,12"), fortress("3 Warrior"))
    play(game, 2)
    assert len(game.units("ada", "Raven")) == 50


def test_a_storm_is_called_off_if_the_garrison_has_grown_unseen():
    ben = side(u("40 Warrior 11,12"))
    game = given(side("50 Raven 9,9", "Scout 12,12"), ben).when("ada", "move Scout to 12,9; end")
    game.when("ben", "move Warrior to Home; end")
    assert any(order.startswith("if enemies at 12,12 <= ") for order in play(game))
    assert len(game.units("ada", "Raven")) == 50 and game.city("12,12").walls == (1000,)


def test_the_forecast_knows_the_first_volley_and_the_blast():
    def wins(ours, theirs, first):
        game = given(side(f"{ours} 5,5"), side(f"{theirs} 9,3"))
        forces = (force_of(game.state.data, game.units(name)) for name in ("ada", "ben"))
        return not forecast(*forces, first=first, caution=1).theirs

    assert wins("20 Warrior", "20 Warrior", first=True) and not wins("20 Warrior", "20 Warrior", first=False)
    assert wins("99 Warrior", "2 Goblin Hexer", first=False) and not wins("99 Warrior", "6 Goblin Hexer", first=False)
