"""Orders that spare a player from typing the same thing every turn."""

import pytest

from pbem.games.lshtg.model.pieces import Works
from tests.games.lshtg.scenarios import given, side, strip, town, u
from tests.support.choices import Choosing

MAP = strip(".", ".", "$", "*", "m", ".")
FIELD = ["1 . . . . .", ". $ . . . .", ". . . * . .", ". . . . . .", ". . . . . m", ". . . . . 2"]


def tasks(game, kind=None):
    return {unit.task and (unit.task.kind, unit.task.goal) for unit in game.units("ada", kind)}


def squares(game, kind):
    return {unit.square for unit in game.units("ada", kind)}


@pytest.mark.parametrize("escort", ["", ", Scout"])
def test_recruits_take_up_their_armys_work(escort):
    game = given(side("Scout 2,2", "2 Citizen 1,1"), map=FIELD)
    game.when("ada", f"army Miners Citizen{escort}; work 2,2 with Miners; rally Home to Miners; build 10 Citizen")
    game.rounds(3)
    assert tasks(game, "Citizen") == {("work", "2,2")}
    assert game.ledger("ada")["Mine at 2,2, 12 working"] == "1200"


def test_recruits_that_cannot_work_only_join():
    game = given(side(u("2 Citizen 2,2", army="Miners")), map=FIELD)
    game.when("ada", "work with Miners; rally Home to Miners; build 1 Scout").rounds(3)
    assert (squares(game, "Scout"), tasks(game, "Scout")) == ({"2,2"}, {None})


def test_idle_workers_in_an_army_are_warned_of_with_an_order_that_works():
    game = given(side(u("3 Citizen 2,2", army="Miners")), map=FIELD)
    order = "work 2,2 with Citizen at 2,2"
    assert f'No work has been given to 3 Citizen at 2,2. To set them to it: "{order}"' in game.report("ada")
    assert "No work" not in game.when("ada", order).report("ada")


def test_a_citys_idle_recruits_bring_the_offer_of_a_rally_point():
    game = given(side("Citizen 2,2"), map=FIELD).when("ada", "work with Citizen; queue Home 10 Citizen repeat")
    assert '"rally Citizen from Home to 2,2"' in game.rounds().report("ada")


def test_the_first_suggestions_set_up_a_mine_that_staffs_itself():
    assert "Try: rally Citizen from Home to 2,2" in given(side("4 Citizen 1,1"), map=FIELD).report("ada")


def test_more_workers_than_a_site_pays_are_warned_of():
    game = given(side("3 Citizen 4,3", "9 Citizen 2,2"), map=FIELD).when("ada", "work with Citizen")
    assert "a farm pays only one: 2 at 4,3." in game.report("ada")


def test_each_type_goes_to_its_own_rally_point_and_citizens_work_there():
    game = given(side(u("Warrior 3,1", army="North"), coin=5000), map=FIELD)
    game.when("ada", "from now on send new citizens to the mine\nrally Home to North\nbuild 10 Citizen, 1 Warrior")
    assert "New Citizen units go to 2,2; others join North." in game.report("ada")
    game.rounds(5)
    assert game.ledger("ada")["Mine at 2,2, 10 working"] == "1000"
    assert {(unit.army, unit.square) for unit in game.units("ada", "Warrior")} == {("North", "3,1")}
    assert {unit.army for unit in game.units("ada", "Citizen")} == {""}


def test_soldiers_guard_the_mine_that_citizens_work():
    game = given(side(coin=5000), map=FIELD).when("ada", "rally Home to 2,2; build 10 Citizen, 1 Warrior").rounds(4)
    assert (tasks(game, "Citizen"), tasks(game, "Warrior")) == ({("work", "2,2")}, {None})
    assert squares(game, "Warrior") == {"2,2"}


def test_one_type_can_stay_at_home_and_off_clears_every_rally_point():
    game = given(map=FIELD).when("ada", "rally Home to 2,1; rally Citizen from Home off; build 5 Citizen, 1 Scout")
    game.rounds(3)
    assert (squares(game, "Citizen"), squares(game, "Scout")) == ({"1,1"}, {"2,1"})
    assert game.when("ada", "rally Scout from Home to 3,3; rally Home off").city("1,1").works.rallies == ()


def test_a_flying_city_still_has_a_rally_point_of_its_own():
    game = given(side("Flying City 3,3"), map=FIELD).when("ada", "rally Flying City to 2,2")
    assert (game.unit("ada").works.rally, game.city("1,1").works.rallies) == ("2,2", ())


@pytest.mark.parametrize("stop", ["stop casting with Crafter", "halt Crafter"])
def test_a_crafter_makes_a_golem_every_turn_until_it_is_stopped(stop):
    game = given(side("Crafter 1,1", coin=5000)).when("ada", "cast Dirt Golem with Crafter every turn").rounds(3)
    assert len(game.units("ada", "Dirt Golem")) == 3
    assert "casting Dirt Golem every turn" in game.report("ada")
    assert len(game.when("ada", stop).rounds(2).units("ada", "Dirt Golem")) == 3


def test_a_spell_for_a_type_passes_to_later_casters():
    game = given().when("ada", "cast Dirt Golem with Crafter every turn; build 1 Citizen in Home")
    face = next(luck.roll for luck in game.state.data.luck if luck.caster == "Crafter")
    game.when("ada", "end").when("ben", "end", face).rounds()
    assert len(game.units("ada", "Dirt Golem")) == 1


def test_golems_made_on_the_march_keep_up_with_their_army():
    game = given(side(u("Crafter 1,1", army="North"), u("3 Warrior 1,1", army="North"), coin=5000))
    game.when("ada", "cast Dirt Golem with Crafter every turn; move North to 9,1").rounds(3).when("ada", "end")
    assert squares(game, "Dirt Golem") == squares(game, "Warrior") != {"1,1"}


def test_an_order_for_the_turn_comes_before_the_standing_spell():
    game = given(side("Looker 1,1")).when("ada", "cast Scry at 9,9 with Looker every turn")
    assert game.when("ada", "cast Scry at 5,5 with Looker; end").state.sides[0].scried == ("5,5",)
    assert game.when("ben", "end").when("ada", "end").state.sides[0].scried == ("9,9",)


def test_a_standing_blast_spares_friends_and_says_so():
    game = given(side("Blaster 5,5", "Scout 6,5")).when("ada", "cast Blast at 6,5 with Blaster every turn; end")
    assert "did not cast Blast: it would strike your own units at 6,5." in game.report("ada")
    assert game.unit("ada", "Scout").wounds == 0


@pytest.mark.parametrize(
    ("order", "code"),
    [
        ("cast Scry with Looker every turn", "cast.no_square"),
        ("cast Scry at 40,40 with Looker every turn", "square.off_map"),
        ("cast Dirt Golem with Looker every turn", "allow.foreign"),
        ("cast Looking Glass on Scout with Looker every turn", "cast.once"),
        ("patrol 1,1 with Scout", "patrol.nowhere"),
        ("patrol 2,1 and 6,5 with Scout", "move.no_way"),
        ("found Rome at 2,2 when affordable", "found.barred"),
        ("found Rome at 6,6 when affordable", "found.barred"),
        ("cancel founding Rome", "found.no_plan"),
    ],
)
def test_a_standing_order_that_could_never_work_is_refused(order, code):
    looker = u("Looker 1,1", "Through the Looking Glass", level=5)
    assert given(side(looker, "Scout 1,1"), map=FIELD).refuses("ada", order).code == code


def test_explorers_spread_out_see_everything_and_then_stop():
    game = given(side("3 Scout 1,1", coin=5000), map=FIELD).when("ada", "explore with Scout")
    assert len(squares(game, "Scout")) == 3
    game.rounds(10)
    view = game.desk("ada").view
    seen = {glimpse.square for glimpse in (*view.memories, *view.sight) if glimpse.round}
    assert set(game.state.board.grid) - seen == {"6,5", "6,6"}
    assert tasks(game) == {None}


def test_an_army_explores_together_and_over_slow_ground():
    game = given(side(u("2 Warrior 1,2", army="North"), coin=5000), map=strip(".", "h", "f", "."))
    game.when("ada", "explore with North").rounds(6)
    assert squares(game, "Warrior") == {"4,2"}


def test_a_patrol_goes_there_and_back_until_it_is_halted():
    game, trail = given(side("Warrior 1,2"), map=MAP).when("ada", "patrol 3,2 with Warrior"), []
    for _ in range(6):
        trail.append(game.unit("ada").square)
        game.when("ada", "end").when("ben", "end").when("ada", "stance Warrior fight")
    assert trail == ["2,2", "2,2", "3,2", "2,2", "1,2", "2,2"]
    assert "patrolling" in game.report("ada")
    assert tasks(game.when("ada", "halt Warrior")) == {None}


def test_a_city_is_founded_once_it_is_affordable_and_before_production_spends_the_coin():
    game = given(side("Scout 3,3", coin=0), map=FIELD).when("ada", "found Rome at 3,3 no walls when affordable")
    assert "To be founded when affordable: Rome at 3,3 (5,000 coin)." in game.report("ada")
    game.rounds().when("ada", "queue Home 10 Citizen repeat; end")
    assert game.city("3,3") is None
    game.ruling(f"set coin of Ada to {5000 - game.state.data.settings.income + game.state.data.unit['Scout'].upkeep}")
    game.when("ben", "end")
    assert (game.city("3,3").name, game.coin("ada"), game.desk("ada").view.planned) == ("Rome", 0, ())


def test_a_planned_city_waits_for_its_settler():
    game = given(side("Citizen 1,1", coin=20_000), map=FIELD).when("ada", "found Rome at 4,1 when affordable")
    assert "Rome cannot be founded until you send a unit to 4,1." in game.report("ada")
    assert game.refuses("ada", "found Rome at 1,1 when affordable").code == "found.barred"
    assert game.when("ada", "move Citizen to 4,1").rounds(3).city("4,1").name == "Rome"


def test_a_plan_is_secret_and_can_be_cancelled():
    game = given(side("Scout 3,3"), map=FIELD).when("ada", "found Rome at 3,3 when affordable")
    assert "Rome" not in str(game.knowledge("ben"))
    assert game.when("ada", "cancel Rome").desk("ada").view.planned == ()


def test_a_plan_is_dropped_if_its_square_turns_out_to_have_a_city():
    game = given(side("Scout 2,3", coin=20_000), side(cities=[town("Port", "3,3")]), map=FIELD)
    game.when("ada", "found Rome at 3,3 when affordable; move Scout to 3,3; end")
    assert "Rome cannot be founded at 3,3, and is no longer planned: a city stands there." in game.report("ada")


def test_a_city_that_costs_too_much_is_offered_for_later():
    problem = given(side("Scout 3,3"), map=FIELD).refuses("ada", "found Rome at 3,3")
    assert str(problem.suggestion) == "found Rome at 3,3 when affordable"


def test_the_standing_orders_are_among_the_choices_and_all_pass():
    game = given(side("Crafter 3,3", "2 Scout 1,1"), map=FIELD).when("ada", "queue Home 10 Citizen repeat")
    ada = Choosing(game.desk("ada"), "")
    offered = {str(choice.order) for piece in ("3,3", "1,1") for choice in ada.of(piece)}
    assert {"rally Citizen from Home to 2,2", "found Town1 at 3,3 when affordable"} <= offered
    assert {"explore with U1", "patrol 2,2 with U1", "cast Dirt Golem with U1 every turn"} <= offered
    assert ada.refused("3,3") == ada.refused("1,1") == []


def test_a_new_city_takes_up_what_was_ordered_for_all():
    game = given(side("Scout 5,5", "Scout 6,6", coin=10_000)).when("ada", "queue all Warrior repeat; rally all to 7,7")
    game.when("ada", "found Port at 5,5 no walls; queue all nothing; found Dale at 6,6 no walls")
    assert game.city("6,6").works == Works(rally="7,7")
    game = given(side("Scout 5,5", coin=4990)).when(
        "ada", "queue all Warrior repeat; found Port at 5,5 no walls when affordable"
    )
    assert "5,5" in [unit.square for unit in game.rounds().units("ada", "Warrior")]


def test_a_captured_city_does_too_unless_it_cannot_make_the_queue():
    ben = side(cities=[town("Port", "8,8", "No Walls", walls=[])])
    for kind, cycle in (("Warrior", 1), ("Horseman", 0)):
        ada = side("Scout 8,8", cities=[town("Home", "1,1", "Stables")], unlocked=["Horseman"])
        game = given(ada, ben).when("ada", f"queue all {kind} repeat; enter Scout garrison; end")
        assert (game.city("8,8").owner, len(game.city("8,8").works.cycle)) == (0, cycle)


def test_golems_in_a_list_of_units_are_no_spell():
    assert "golems" in given(side("Crafter 5,5", "Scout 5,5")).refuses("ada", "army Main Scout, Crafter, golems").reason


def test_the_letter_offers_the_next_mine_before_and_after_one_runs_out():
    game = given(side("5 Citizen 2,1"), map=["1 $ . m 2", ". . . . ."]).when("ada", "work with Citizen").rounds(8)
    order = "work 4,1 with 4 Citizen at 2,1"
    assert (
        f'2 turns left of mining at 2,1. Restoring a mine pays nothing for ten turns. For the next mine: "{order}"'
        in game.report("ada")
    )
    assert "5 workers restore 2,1 unpaid" in game.rounds(2).report("ada")
    assert [unit.task.goal for unit in game.when("ada", order).units("ada")].count("4,1") == 4


def test_the_letter_warns_of_unspent_coin_and_of_guards_that_cannot_attack():
    game = given(side(u("Warrior 1,1", section="garrison"), coin=15_000), side("Citizen 1,1"))
    assert "It would found 3 cities" in game.report("ada") and '"enter all at 1,1 walls"' in game.report("ada")
    assert game.when("ada", "enter all at 1,1 walls", high=True).units("ben") == []


def test_a_level_choice_is_offered_for_the_whole_type():
    game = given(side(u("Blaster 9,3", exp=4), "Citizen 10,3"), side("Citizen 10,3"))
    assert "plan Blaster: Wand of Embers" in game.when("ada", "attack 10,3 with Blaster", high=True).report("ada")


def test_the_letter_says_how_hard_a_flock_strikes():
    assert "each Raven does 20 more damage" in given(side("Scout 2,2"), side("21 Raven 2,2")).report("ada")


def test_a_recruit_that_cannot_work_follows_the_workers_all_the_way():
    game = given(side("Citizen 1,1"), map=["1 . . . $ 2"])
    game.when("ada", "army Miners Citizen; work 5,1 with Miners; build 1 Scout; rally Home to Miners").rounds(6)
    assert (game.unit("ada", "Scout").square, game.unit("ada", "Scout").task) == ("5,1", None)
