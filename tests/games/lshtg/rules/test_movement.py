import pytest

from tests.games.lshtg.scenarios import covers, given, odds, side, strip, town, u


def cost(kind, start, end, *abilities):
    """The turns that a step takes, times the unit's Move, for a unit with Move 1; or else the moves it spends."""
    game = given(side(u(f"{kind} 1,2", *abilities)), map=strip(start, end)).when("ada", "walk all to 2,2")
    if game.unit("ada").square == "2,2":
        return game.unit("ada").spent
    game.rounds()
    return next(turns for turns in (2, 3, 4) if game.rounds().unit("ada").square == "2,2")


@covers(*(("terrain", terrain) for terrain in ("plain", "hill", "forest", "valley", "water")))
@pytest.mark.parametrize(
    ("start", "end", "moves"),
    [
        (".", ".", 1),
        (".", "h", 2),
        ("h", ".", 1),
        (".", "f", 2),
        (".", "v", 1),
        ("v", ".", 2),
        (".", "w", 2),
        ("w", ".", 2),
        ("w", "w", 3),
        ("v", "h", 3),
    ],
)
def test_terrain_costs_moves_and_slow_walkers_save_up(start, end, moves):
    assert (cost("Horseman", start, end), cost("Warrior", start, end)) == (moves, moves)


SWIMMERS = [
    ("Antonious De Vesco", "Aquatic"),
    *((k, "Swim") for k in ("War Turtle", "Siege Turtle", "Archery Turtle", "Mage Carrier")),
]


@covers(*SWIMMERS)
@pytest.mark.parametrize("kind", [kind for kind, _ in SWIMMERS])
def test_swimmers_are_slowed_by_land_alone(kind):
    assert (cost(kind, "w", "w"), cost(kind, "w", "f")) == (1, 2)


@covers(("Elven Warrior", "Nature Walk"))
def test_nature_walk_ignores_what_slows_but_not_what_bars():
    assert (cost("Elven Warrior", "v", "f"), cost("Elven Warrior", "w", "h")) == (1, 1)
    assert given(side("Elven Warrior 1,2"), map=strip(".", "m")).refuses("ada", "move all to 2,2").code == "move.no_way"


@covers(("Katie Van Winkle", "Queen of Nature"))
def test_the_queen_of_nature_goes_anywhere():
    steps = [("m", "l"), ("v", "m"), ("w", "f")]
    assert [cost("Katie Van Winkle", *step, "Queen of Nature") for step in steps] == [1, 1, 1]


@covers(("terrain", "mountain"))
def test_only_fliers_reach_a_mountain_and_half_of_those_who_walk_off_die():
    game = given(side("Warrior 1,2", "Hawk 1,2", "2 Scout 2,2"), map=strip(".", "m", "."))
    assert "it is mountain" in game.refuses("ada", "move Warrior to 2,2").reason
    hawk = game.when("ada", "move Hawk to 2,2; move Scout to 3,2", 50, 51).unit("ada", "Hawk")
    assert (hawk.square, hawk.aloft, game.unit("ada", "Scout").number) == ("2,2", False, 4)


@covers(("terrain", "lava"))
def test_lava_bars_walkers_and_kills_whoever_comes_down_on_it():
    game = given(side("Warrior 1,2", "Hawk 1,2"), map=strip(".", "l", "."))
    assert game.refuses("ada", "move Warrior to 3,2").code == "move.no_way"
    game.when("ada", "load Warrior on Hawk; move Hawk to 2,2")
    assert game.refuses("ada", "land Hawk").code == "land.lava"
    assert "will die if still over lava" in game.rounds(4).report("ada")
    assert game.rounds().units("ada") == []


def test_a_diagonal_is_one_move_and_a_party_keeps_to_its_slowest():
    game = given(side("Horseman 2,2", "Archer 2,2")).when("ada", "move all to 7,7")
    assert [{unit.square for unit in game.rounds().units("ada")} for _ in range(3)] == [{"4,4"}, {"6,6"}, {"7,7"}]
    assert game.units("ada")[0].task is None


def test_a_route_keeps_to_its_waypoints_and_out_of_enemy_cities():
    game = given(side("Mounted Scout 2,2")).when("ada", "move all to 2,8 via 6,2 6,4")
    assert [game.rounds().unit("ada").square for _ in range(2)] == ["6,4", "2,8"]
    game = given(side("Scout 1,2"), map=["1 . .", ". 2 ."]).when("ada", "move Scout to 3,2")
    assert "went from 1,2 to 3,2" in game.report("ada") and game.told("ben") == []


def test_a_new_route_loses_what_was_banked_and_the_same_one_does_not():
    game = given(side("2 Warrior 2,2"), map=strip("h", ".", "h")).when("ada", "move all to 3,2").rounds()
    assert [unit.square for unit in game.when("ada", "move U1 to 3,2; move U2 to 1,2").units("ada")] == ["3,2", "2,2"]


def test_a_route_is_dropped_if_the_enemy_still_stands_after_a_battle():
    game = given(side("Rouge 8,3"), side("Rouge 9,3")).when("ada", "move Rouge to 12,3 via 9,3")
    assert game.unit("ada").task is None and "gave up their orders" in game.report("ada")


def test_those_who_leave_a_stack_become_another():
    game = given(side("6 Warrior 5,5")).when("ada", "move 2 Warrior to 5,6")
    assert [unit.stack for unit in game.units("ada")] == ["S2"] * 2 + ["S1"] * 4


FLIERS = ["Shadlith", "Airship", "Raven", "Hawk", "Flying City", "Warforged Flier"]


@covers(*((kind, "Fly") for kind in FLIERS), ("Katie Van Winkle", "Shape Shift Bird"))
@pytest.mark.parametrize(
    "unit", [*(u(f"{kind} 1,2") for kind in FLIERS), u("Katie Van Winkle 1,2", "Shape Shift Bird")]
)
def test_fliers_cross_anything_for_one_move(unit):
    game = given(side(unit), map=strip("v", "l")).when("ada", "fly all to 2,2")
    assert (game.unit("ada").square, game.unit("ada").spent, game.unit("ada").aloft) == ("2,2", 1, True)


def test_after_five_turns_aloft_a_flier_rests_for_one_but_can_attack():
    game = given(side("Flying City 2,3", "Citizen 8,4"), side("Airship 8,4")).when("ada", "move Flying City to 10,3")
    assert [game.rounds().units("ada")[0].square[0] for _ in range(5)] == list("34567")
    assert game.refuses("ada", "fly Flying City").code == "fly.tired"
    assert game.when("ada", "attack 8,4 with Flying City").blows()
    assert [game.rounds().units("ada")[0].square[0] for _ in range(2)] == list("78")


def test_a_route_does_not_end_a_fifth_turn_over_lava():
    rows = [" ".join("." * 10 + "l" + "." * 4), " ".join("1" + "." * 9 + "l" * 5), " ".join("2" + "." * 9 + "l" * 5)]
    game = given(side("Warforged Flier 1,1"), map=rows).when("ada", "move Flier to 15,1")
    assert [game.rounds().unit("ada").square for _ in range(7)][3:] == ["9,1", "10,1", "10,1", "12,1"]


def test_a_passenger_rides_at_its_mounts_pace_and_fights_better():
    game = given(side("Warrior 2,3", "Horseman 2,3"), side("Battering Ram 8,3"))
    game.when("ada", "load Warrior on Horseman; move Horseman to 7,3; unload Horseman; move Warrior to 7,4")
    assert game.unit("ada", "Warrior").square == "7,3"
    game.when("ada", "load Warrior on Horseman")
    assert (odds(game)[0], odds(game, ("ben", None), ("ada", "Warrior"))[0]) == (10 - 15, 55)


def test_whoever_has_walked_is_not_carried_further_that_turn():
    game = given(side("Warrior 1,3", "Horseman 2,3")).when("ada", "move Warrior to 2,3; load Warrior on Horseman")
    assert game.when("ada", "move Horseman to 7,3").unit("ada", "Horseman").square == "2,3"


def aboard(carrier, riders):
    """How many of the riders get on."""
    game = given(side(riders + " 5,5", carrier if isinstance(carrier, dict) else f"{carrier} 5,5"))
    count = len(game.units("ada")) - 1
    for number in range(count, 0, -1):
        if game.desk("ada").allows(
            game.read_orders("ada", f"load {number} {game.units('ada')[0].kind} on U{count + 1}")[0].order
        ):
            return number
    return 0


NO_MOUNTS = [
    ("Antonious De Vesco", "Ridden"),
    ("Nikhil Vinay", "Ridden"),
    ("Archery Turtle", "Ridden"),
    ("Raven", "Small"),
]


@covers(*NO_MOUNTS, ("Worg", "Artillery"))
@pytest.mark.parametrize("carrier", [*(kind for kind, _ in NO_MOUNTS), u("Worg 5,5", "Artillery"), "Warforged Flier"])
def test_some_cavalry_carries_nobody(carrier):
    assert (aboard(carrier, "1 Warrior"), aboard("Worg", "2 Warrior")) == (0, 1)


@covers(
    ("Katie Van Winkle", "Shape Shift Wolf"),
    ("Worg", "Growth"),
    ("Warforged Beast", "Large"),
    ("Warforged Siege Engine", "Large"),
    ("Battering Ram", "Heavy"),
    ("Catapult", "Heavy"),
)
@pytest.mark.parametrize(
    ("carrier", "riders", "taken"),
    [
        ("Katie Van Winkle", "1 Warrior", 0),
        (u("Katie Van Winkle 5,5", "Shape Shift Wolf"), "2 Warrior", 1),
        (u("Worg 5,5", "Growth"), "5 Warrior", 4),
        ("Warforged Beast", "5 Warrior", 4),
        ("Warforged Beast", "3 Battering Ram", 2),
        ("Warforged Beast", "2 Catapult", 1),
        ("Warforged Beast", "2 Warforged Siege Engine", 1),
        ("Warforged Beast", "1 Horseman", 0),
        ("Horseman", "1 Battering Ram", 0),
        ("Horseman", "11 Raven", 10),
    ],
)
def test_carriers_take_what_fits(carrier, riders, taken):
    assert aboard(carrier, riders) == taken


@covers(("Airship", "Colossal"))
def test_an_airship_carries_a_hundred_and_shares_no_stack():
    assert aboard("Airship", "101 Warrior") == 100
    assert given(side("Airship 5,5", "Warrior 5,5")).refuses("ada", "stack all as Crew").code == "stack.too_big"


@covers(("Flying City", "Obscenely Big"))
def test_a_flying_city_carries_five_hundred_and_fills_its_airspace():
    assert aboard("Flying City", "501 Citizen") == 500
    game = given(side("Hawk 8,3", "Hawk 9,3"), side(u("Flying City 9,3", aloft=True)))
    assert game.refuses("ada", "fly U2").code == "fly.sky"
    assert game.when("ada", "move U1 to 9,3").units("ada")[0].square == "8,3"


@covers(("Worg", "Goblin Alliance"), ("Siege Turtle", "Tower"))
@pytest.mark.parametrize(
    ("mount", "riders", "figures"),
    [
        (u("Worg 9,3"), "1 Goblin Slasher", (35, 11)),
        (u("Worg 9,3"), "1 Archer", (10, 3)),
        (u("Siege Turtle 9,3", "Tower"), "5 Archer", (-40, 13)),
    ],
)
def test_some_mounts_strengthen_their_riders(mount, riders, figures):
    game = given(side(f"{riders} 9,3", mount), side("Airship 9,3")).when("ada", f"load {riders} on {mount['kind']}")
    assert odds(game)[:2] == figures


def test_a_dead_carrier_drops_its_passenger_into_the_battle():
    game = given(side("Hawk 7,8", "Iron Golem 7,8"), side("Archer 8,8", "Battering Ram 8,8"))
    game.when("ada", "load Iron Golem on Hawk; fly Hawk to 8,8", high=True)
    assert [(blow.by, blow.target) for blow in game.blows()[:1]] == [("Archer", "Hawk")]
    assert ("Battering Ram", "Iron Golem") in [(blow.by, blow.target) for blow in game.blows()]


def test_heroes_pick_items_up_and_drop_them_when_they_die():
    game = given(side("Nikhil Vinay 1,2", "Warrior 3,2"), side("Battering Ram 4,2"), map=strip(".", "?", ".", "."))
    assert game.when("ada", "move Warrior to 2,2").state.ground("2,2").cache
    assert game.when("ada", "move Nikhil to 3,2", 5).unit("ada", "Nikhil Vinay").items == ("Boots",)
    game.when("ada", "move Nikhil to 4,2", high=True)
    assert (game.state.ground("2,2").cache, game.state.ground("4,2").items) == (False, ("Boots",))


def test_a_goal_may_be_where_a_unit_of_ones_own_is():
    assert (
        given(side("Scout 3,3", "Katie Van Winkle 5,5")).when("ada", "move Scout to Katie").units("ada")[0].square
        == "5,5"
    )


def test_a_route_ends_in_the_garrison_of_a_city_of_ones_own():
    game = given(side("Scout 3,3", cities=[town("Port", "5,5")])).when("ada", "move Scout to Port")
    assert (game.unit("ada").square, game.unit("ada").section) == ("5,5", "garrison")


def test_waiting_for_the_slow_saves_up_no_moves():
    game = given(side("Warrior 3,5", "Archer 3,5")).when("ada", "move all to 11,5").rounds()
    assert "saving up" not in game.report("ada")
    assert game.unit("ada", "Archer").square == "4,5"
    assert game.when("ada", "move Archer to 11,5").unit("ada", "Archer").square == "6,5"


def test_diggers_go_round_an_enemy_city():
    rows = ["1 . . . . .", ". . . m . .", ". . . . . .", ". . . . . 2"]
    game = given(side("Citizen 1,2", "Scout 2,2"), side(cities=[town("Fort", "2,2")]), map=rows)
    game.when("ada", "work 4,2 with Citizen")
    assert game.unit("ada", "Citizen").square in ("2,1", "2,3")
    rows[0], rows[2] = "1 . l l l .", ". . . . . ."
    game = given(side("Citizen 2,2", "Scout 3,2"), side(cities=[town("Fort", "3,2")]), map=rows)
    assert game.when("ada", "work 4,2 with Citizen").unit("ada", "Citizen").square == "3,3"


def test_an_army_of_fliers_that_keeps_receiving_recruits_is_not_grounded_for_good():
    ada = side(u("Raven 2,2", army="Flock"), unlocked=["Raven"], cities=[town("Home", "1,1", "Stables", "Roost")])
    game = given(ada).when("ada", "queue Home 1 Raven repeat; rally Home to Flock").rounds(8)
    assert not any(unit.aloft for unit in game.units("ada") if not unit.task)
    assert game.when("ada", "move Flock at 2,2 to 5,5").units("ada")[0].square == "5,5"


def test_fliers_that_wait_for_a_tired_one_rest_with_it():
    game = given(side(u("Hawk 5,5", aloft=True), "Hawk 5,5")).rounds(3).when("ada", "fly U2").rounds(2)
    game.when("ada", "move Hawk to 11,5")
    assert [(unit.square, unit.aloft) for unit in game.units("ada")] == [("5,5", False)] * 2
