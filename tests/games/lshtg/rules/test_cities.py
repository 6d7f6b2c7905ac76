from fractions import Fraction

import pytest

from pbem.games.lshtg.model.figures import tables
from tests.games.lshtg.scenarios import covers, given, odds, side, strip, town, u

RICH = 99_000
BALANCED = {"rules": "balanced"}


def keep(*enhancements, units=(), **more):
    """Ben with a city called Keep at 8,8."""
    return side(*units, cities=[town("Keep", "8,8", *enhancements, **more)])


@pytest.mark.parametrize(
    ("terrain", "terms", "price", "walls"),
    [
        (".", "", 10_000, (1000,)),
        (".", "level 3", 30_000, (1000, 1000, 1000)),
        ("h", "", 12_500, (1000,)),
        ("f", "no walls", 6_250, ()),
        ("v", "", 12_500, (1000,)),
    ],
)
def test_founding_costs_by_level_and_terrain(terrain, terms, price, walls):
    game = given(side("Scout 1,2", coin=RICH), map=strip(terrain)).when("ada", f"found Port at 1,2 {terms}")
    assert (RICH - game.coin("ada"), game.city("1,2").walls) == (price, walls)


def test_founding_needs_a_unit_clear_ground_and_coin():
    units = "Hawk 1,2", "Scout 2,2", "Scout 4,2", "Scout 1,4"
    game = given(side(*units, coin=6000), map=strip("m", "*", ".", ".", "."))
    codes = [game.refuses("ada", f"found Port at {square}").code for square in ("1,2", "2,2", "1,4", "5,2")]
    assert codes == ["found.barred"] * 3 + ["found.absent"]
    assert game.refuses("ada", "found Port at 4,2").suggestion == "found Port at 4,2 no walls"


@covers(("Crafter", "City Construction"))
def test_a_crafter_halves_building_and_repairs():
    game = given(side("Crafter 5,5", "Crafter 1,1", coin=RICH, cities=[town("Home", "1,1", walls=[999])]))
    game.when("ada", "found Port at 5,5; upgrade Port; buy Port Stables; repair Home")
    assert list(game.ledger("ada").values()) == ["-5000", "-5000", "-250", "-5/2"]


def test_levels_go_up_to_five_and_each_pays_a_hundred():
    game = given(side(coin=RICH)).when("ada", "; ".join(["upgrade Home"] * 4))
    assert game.refuses("ada", "upgrade Home").code == "city.highest" and len(game.city("1,1").walls) == 5
    assert game.rounds().ledger("ada")["City of Home"] == "500"


@pytest.mark.parametrize(("leaders", "income"), [(1, "110"), (2, "120"), (3, "120")])
def test_two_leaders_at_most_add_a_tenth_each(leaders, income):
    assert given(side(f"{leaders} Knight 1,1")).rounds().ledger("ada")["City of Home"] == income


def test_repair_goes_as_far_as_the_purse_and_not_under_siege():
    cities = [town("Home", "1,1", level=2, walls=[0, 900], garrison=490)]
    city = given(side(coin=1000, cities=cities)).when("ada", "repair Home").city("1,1")
    assert (city.garrison, city.walls) == (500, (90, 1000))
    assert given(side(cities=cities), side("Scout 1,1")).refuses("ada", "repair Home").code == "city.besieged"


def test_heroes_are_paid_first_and_the_twice_unpaid_leave():
    game = given(side("Warforged Siege Engine 5,5", "Knight 5,5", "Nikhil Vinay 5,5", coin=0)).rounds()
    assert [unit.unpaid for unit in game.units("ada")] == [True, False, False] and game.coin("ada") == 45
    assert "unpaid" in game.refuses("ada", "bombard 6,6 with U1").reason
    assert not game.rounds().units("ada")[0].unpaid
    assert given(side("Shadlith 5,5", coin=0)).rounds(2).units("ada") == []


BATCHES = [
    ("Scout", "Mass Production", 5),
    ("Citizen", "Swarm", 10),
    ("Goblin Scout", "Swarm", 10),
    ("Goblin Slasher", "Superior Numbers", 6),
    ("Raven", "Swarm", 2),
]


def works(*enhancements, unlocked=(), **more):
    return side(unlocked=list(unlocked), cities=[town("Home", "1,1", *enhancements)], **more)


@covers(*(batch[:2] for batch in BATCHES))
@pytest.mark.parametrize(("kind", "special", "count"), BATCHES)
def test_a_city_makes_several_a_turn_for_one_coin(kind, special, count):
    game = given(works("Goblin Production Center", "Stables", "Roost", unlocked=[kind]))
    game.when("ada", f"queue Home 99 {kind}").rounds()
    assert (len(game.units("ada", kind)), game.coin("ada")) == (count, 1099)


def test_work_and_coin_are_exact_and_spill_over_into_the_next_unit():
    game = given(works("Goblin Production Center", unlocked=["Goblin Slasher"]))
    game.when("ada", "queue Home 1 Slasher, 2 Scouts, 1 Warrior repeat").rounds()
    assert game.coin("ada") == 1100 - Fraction(1, 6) - Fraction(2, 5) - 1
    assert (len(game.units("ada")), game.city("1,1").works.progress) == (3, "13/30")
    assert len(game.rounds(46).units("ada")) == 4 * 30


def test_a_long_build_is_paid_at_its_start_and_waits_for_coin():
    game = given(works("Siege Workshop", unlocked=["Airship", "Battering Ram"], coin=0))
    assert "the next Airship costs 5,000 coin" in game.when("ada", "queue Home Airship").rounds().report("ada")
    game.when("ada", "queue Home Ram").rounds(4).when("ada", "queue Home Warrior")
    assert (game.units("ada"), game.coin("ada"), game.rounds().unit("ada").kind) == ([], 490, "Battering Ram")


def test_a_type_is_unlocked_once_and_some_never():
    game = given(side(coin=5000))
    assert game.refuses("ada", "queue Home Horseman").suggestion == "unlock Horseman"
    assert [game.refuses("ada", f"unlock {kind}").code for kind in ("Katie", "Healer", "Dirt Golem")] == [
        "unlock.never"
    ] * 3
    assert game.when("ada", "unlock Horseman, Beast").coin("ada") == 5000 - 400 - 4000
    assert game.refuses("ada", "unlock Horseman").code == "unlock.again"


PERMITS = {
    "Goblin Production Center": ("Goblin Slasher", 500, []),
    "Stables": ("Worg", 500, []),
    "Roost": ("Hawk", 100, ["Stables"]),
    "Siege Workshop": ("Battering Ram", 100, []),
    "Academy": ("Knight", 500, ["Stables"]),
    "Turtle Swamp": ("Archery Turtle", 1000, ["Stables"]),
    "Elven Trees": ("Archer", 300, []),
    "Forge": ("Warforged", 1000, ["Siege Workshop"]),
}


@covers(*(("enhancement", name) for name in PERMITS))
@pytest.mark.parametrize("name", PERMITS)
def test_an_enhancement_permits_its_units(name):
    kind, price, others = PERMITS[name]
    game = given(works(*others, unlocked=[kind]) | {"units": [u("Andy McCombs 2,1")]}, map=["1 . . . . w 2"])
    assert game.refuses("ada", f"queue Home {kind}").suggestion == f"buy Home {name}"
    assert game.when("ada", f"buy Home {name}; queue Home {kind}").coin("ada") == 1000 - price
    assert game.rounds(5).units("ada", kind) and game.refuses("ada", f"buy Home {name}").code == "buy.again"


@pytest.mark.parametrize("name", ["Goblin Production Center", "Turtle Swamp", "Elven Trees", "Forge", "No Walls"])
def test_some_enhancements_have_conditions(name):
    assert given(map=["1 . . . . . w 2"]).refuses("ada", f"buy Home {name}").code == "buy.unmet"


def test_a_city_on_water_comes_with_its_turtle_swamp():
    game = given(side("Scout 1,2", coin=RICH), map=strip("w")).when("ada", "found Port at 1,2")
    assert (RICH - game.coin("ada"), game.city("1,2").enhancements) == (11_000, ("Turtle Swamp",))


@covers(("enhancement", "No Walls"))
def test_a_city_with_no_walls_is_cheap_and_open_until_they_are_bought():
    game = given(side("Scout 5,5", coin=RICH)).when("ada", "found Port at 5,5 level 2 no walls; buy Port walls")
    assert (list(game.ledger("ada").values()), game.city("5,5").walls) == (["-10000", "-10000"], (1000, 1000))
    assert given(side("Scout 8,8"), keep("No Walls")).when("ada", "enter Scout garrison; end").city("8,8").owner == 0


@covers(("enhancement", "Tall Tower"))
def test_a_tall_tower_lets_the_garrison_shoot_at_airspace():
    def shoots(*enhancements):
        game = given(side("Hawk 7,8"), keep(*enhancements, units=[u("Archer 8,8", section="garrison")]))
        return bool(game.when("ada", "move Hawk to 8,8").blows())

    assert (shoots(), shoots("Tall Tower")) == (False, True)


@covers(("enhancement", "Ballista"))
def test_a_ballista_shoots_outside_while_a_wall_stands():
    assert given(side("Warrior 7,8"), keep("Ballista")).when("ada", "move all to 8,8", 50).units("ada") == []
    assert given(side("Warrior 7,8"), keep("Ballista")).when("ada", "move all to 8,8", 49).blows()[0].damage is None
    assert given(side("Warrior 7,8"), keep("Ballista", walls=[0])).when("ada", "move all to 8,8").blows() == []


def test_a_ballista_destroys_a_goblin_scout_however_well_led():
    game = given(side("Goblin Scout 7,8", "Andy McCombs 7,8"), keep("Ballista")).when("ada", "move all to 8,8")
    assert game.units("ada", "Goblin Scout") == []


def test_a_city_cannot_rouse_its_own_ballista_by_shuffling_about():
    game = given(side("Warrior 8,8"), keep("Ballista", units=[u("Citizen 8,8", section="garrison")]), turn=1)
    assert game.when("ben", "enter all dungeon; enter all garrison", high=True).blows() == []


@covers(("enhancement", "Traps"))
def test_traps_hurt_those_inside():
    game = given(side("Iron Golem 7,8"), keep("Traps", walls=[0])).when("ada", "move all to 8,8")
    assert (game.unit("ada").wounds, game.when("ada", "enter all courtyard").unit("ada").wounds) == (0, 7)


@pytest.mark.parametrize(("rules", "wounds"), [("printed", 7), ("balanced", 0)])
def test_traps_hurt_those_who_attack_the_walls_unless_the_rules_are_balanced(rules, wounds):
    game = given(side("Iron Golem 8,8", "Stone Golem 8,8"), keep("Traps"), options={"rules": rules})
    game.when("ada", "attack walls with Iron Golem")
    assert [unit.wounds for unit in game.units("ada")] == [wounds, 0]


@covers(*(("enhancement", name) for name in ("Defensive Encampments", "Guard Tower", "Tunnels", "Torture Chamber")))
@pytest.mark.parametrize(
    ("name", "section", "theirs", "ours"),
    [
        ("Stables", "walls", (40, 1), 40),
        ("Defensive Encampments", "outside", (40, 1), 50),
        ("Guard Tower", "walls", (-10, 6), 40),
        ("Guard Tower", "courtyard", (40, 1), 40),
        ("Tunnels", "dungeon", (-10, 1), 90),
        ("Tunnels", "garrison", (40, 1), 40),
        ("Torture Chamber", "outside", (40, 1), 50),
    ],
)
def test_enhancements_change_a_fight(name, section, theirs, ours):
    game = given(side("Warrior 8,8"), keep(name, units=[u("Warrior 8,8", section=section)]))
    assert (odds(game, ("ben", None), ("ada", None))[:2], odds(game)[0]) == (theirs, ours)


def test_tunnels_are_paid_for_at_every_level():
    game = given(side(coin=RICH)).when("ada", "upgrade Home; buy Home Tunnels; upgrade Home")
    assert list(game.ledger("ada").values()) == ["-10000", "-10000", "-15000"]


REACH = {
    "outside": "outside walls",
    "walls": "outside walls courtyard",
    "courtyard": "walls courtyard garrison",
    "garrison": "courtyard garrison dungeon",
    "dungeon": "garrison dungeon",
    "air": "outside walls courtyard",
    "afar": "outside walls",
}


@pytest.mark.parametrize("place", REACH)
def test_each_section_reaches_only_its_neighbours(place):
    kinds = {"outside": "Scout", "walls": "Healer", "courtyard": "Looker", "garrison": "Rouge", "dungeon": "Raven"}
    special = {"air": u("Archer 8,8", aloft=True), "afar": u("Archer 7,8")}
    archers = (special.get(place) or u("Archer 8,8", section=place)) | {"count": 5}
    defenders = [u(f"{kind} 8,8", section=section) for section, kind in kinds.items()]
    game = given(side(archers, "Citizen 8,8"), keep(units=defenders)).when("ben", "stance all hold")
    struck = {blow.target for blow in game.when("ada", "attack 8,8 with Archer", high=True).blows()}
    assert struck == {kinds[section] for section in REACH[place].split()}


def test_walls_fall_layer_by_layer_and_only_then_let_anyone_in():
    game = given(side("3 Battering Ram 8,8", "Hawk 8,8"), keep(level=2, units=[u("Citizen 8,8", section="walls")]))
    assert "Every layer" in game.refuses("ada", "enter Hawk courtyard").reason
    game = given(side("3 Battering Ram 8,8"), keep(level=2)).when("ada", "attack walls with all", high=True)
    assert game.city("8,8").walls == (0, 1000) and game.refuses("ada", "enter all walls").code == "enter.barred"
    assert game.rounds().when("ada", "attack walls with all; enter all garrison", high=True).outcomes == ["done"] * 2


def test_defenders_leave_a_falling_wall_and_bar_the_sections_they_hold():
    game = given(side("Catapult 6,8", "Citizen 8,8"), keep(walls=[9], units=[u("Citizen 8,8", section="walls")]))
    assert game.when("ada", "attack 8,8 walls with Catapult").unit("ben").section == "courtyard"
    assert game.refuses("ada", "enter Citizen garrison").reason == "Enemies hold a section on the way, in Keep."


def test_an_assault_marches_breaches_fights_and_captures_with_no_more_orders():
    guards = [u("Warrior 8,8", section="courtyard"), u("Citizen 8,8", section="dungeon")]
    game = given(side("2 Battering Ram 6,8", "Scout 8,8"), keep("Stables", units=guards)).when("ben", "stance all hold")
    game.when("ada", "capture 8,8 with Battering Ram")
    assert [game.rounds(high=True).city("8,8").owner for _ in range(3)] == [1, 1, 0]
    assert (game.city("8,8").enhancements, game.units("ben"), game.units("ada")[0].task is None) == (
        ("Stables",),
        [],
        False,
    )


def test_a_captured_city_takes_a_free_name():
    game = given(side("Scout 8,8", cities=[town("Keep", "3,3")]), keep("No Walls"))
    assert game.when("ada", "capture with Scout; end").city("8,8").name == "Keep2"


def test_razing_pays_a_tenth_and_puts_the_survivors_outside():
    game = given(
        side("2 Battering Ram 8,8"), keep("No Walls", "Stables", level=2, units=[u("Citizen 8,8", section="dungeon")])
    )
    game.when("ada", "raze with all", high=True)
    assert (game.city("8,8"), game.coin("ada"), {unit.section for unit in game.units("ada")}) == (
        None,
        2050,
        {"outside"},
    )


def test_recruits_appear_outside_if_the_enemy_holds_the_garrison():
    defenders = u("Citizen 1,1", section="courtyard")
    game = given(side(defenders), side(u("Scout 1,1", section="garrison"))).when("ada", "queue Home Scout").rounds()
    assert (game.unit("ada", "Scout").section, game.city("1,1").owner) == ("outside", 0)


def test_losing_the_capital_is_losing_the_game():
    ben = side("Warrior 9,3", cities=[town("Home", "12,12", walls=[0]), town("Keep", "8,8")])
    assert given(side("Scout 12,12"), ben).when("ada", "capture with Scout; end").winners == ["ada"]
    game = given(side("Scout 12,12"), ben, cy=side(), options={"turns": "alternating"}).when(
        "ada", "capture with Scout; end"
    )
    assert (game.asked, game.units("ben"), game.city("8,8").owner, game.city("12,12").capital) == (
        ["cy"],
        [],
        None,
        False,
    )
    assert "Ben lost the capital" in game.report("cy")


@pytest.mark.parametrize(
    ("face", "kind", "lucky"),
    [
        (85, "Warrior", None),
        (86, "Crafter", None),
        (89, "Crafter", None),
        (90, "Blaster", None),
        (91, "Looker", None),
        (92, "Deather", None),
        (93, "Healer", None),
        (94, "Warrior", "LI"),
        (95, "Warrior", "LI"),
        (96, "Warrior", "HI"),
        (97, "Warrior", "HI"),
        (98, "Warrior", "LC"),
        (99, "Warrior", "LC"),
        (100, "Warrior", "HC"),
    ],
)
def test_the_lucky_roll(face, kind, lucky):
    game = given().when("ada", "queue Home Warrior; end").when("ben", "end", face)
    unit, own = game.unit("ada"), game.profile("ada")
    assert (unit.kind, unit.lucky, unit.mana, own.leadership) == (kind, lucky, 5 * (kind != "Warrior"), 4 * bool(lucky))
    assert own.unit_class == (lucky or "LI")


@pytest.mark.parametrize(
    ("options", "leaders", "after_ram"), [({}, 10, ["Blaster"]), (BALANCED, 1, ["Battering Ram", "Blaster"])]
)
def test_balanced_rolls_once_a_city_and_spares_a_long_build(options, leaders, after_ram):
    game = given(options=options).when("ada", "queue Home 10 Citizen").rounds(high=True)
    assert sum(bool(unit.lucky) for unit in game.units("ada")) == leaders
    game = given(works("Siege Workshop", unlocked=["Battering Ram"]), options=options).when("ada", "queue Home Ram")
    assert [unit.kind for unit in game.rounds(4).when("ada", "end").when("ben", "end", 90).units("ada")] == after_ram


def test_recruits_rally_to_a_square_or_follow_an_army_and_take_its_policy():
    game = given().when("ada", "queue Home 5 Scout; rally Home to 4,4").rounds(2)
    assert {(unit.square, unit.stack, unit.task) for unit in game.units("ada")} == {("4,4", "S1", None)}
    game = given(side(u("Warrior 3,3", army="North")))
    game.when("ada", "queue Home 1 Scout; rally Home to north; target North: caster; move North to 3,9").rounds(3)
    warrior, scout = game.units("ada")
    assert (scout.army, scout.square, scout.task, scout.policy.targets) == (
        "North",
        warrior.square,
        warrior.task,
        ("caster",),
    )


@covers(("Shadlith", "Summon"))
def test_shadlith_is_a_town_without_enhancements():
    game = given(side(u("Shadlith 5,5", aloft=True), coin=5000, unlocked=["Worg"]))
    assert game.refuses("ada", "queue Shadlith Worg").code == "queue.lacks"
    warrior = game.when("ada", "queue Shadlith Warrior").rounds().unit("ada", "Warrior")
    assert (warrior.square, warrior.aloft, game.coin("ada")) == ("5,5", False, 5000 + 100 + 100 - 1100 - 1)


@covers(("Flying City", "Factory"), ("Warforged Flier", "Specialized Production Techniques"))
def test_only_a_flying_city_makes_fliers_and_carries_them():
    game = given(
        works("Forge", "Siege Workshop", unlocked=["Warforged Flier"]) | {"units": [u("Flying City 5,5", aloft=True)]}
    )
    assert [game.refuses("ada", f"queue {what}").code for what in ("Home Flier", "U1 Warrior")] == ["queue.factory"] * 2
    flier = game.when("ada", "queue Flying City Flier").rounds().unit("ada", "Warforged Flier")
    assert (flier.carrier, flier.aloft) == (1, True)


WORKERS = ["Warrior", "Citizen", "Goblin Slasher", "Elven Warrior", "Warforged"]


@covers(*((kind, "Work") for kind in WORKERS))
@pytest.mark.parametrize("kind", WORKERS)
def test_a_farm_pays_once_to_workers_who_give_up_their_turn_and_defense(kind):
    game = given(side(f"2 {kind} 1,2"), side("Battering Ram 4,2"), map=strip(".", "*", ".", "."))
    assert "Farm at 2,2" not in game.when("ada", "work 2,2 with all").rounds().ledger("ada")
    assert game.rounds().ledger("ada")["Farm at 2,2"] == "100" and odds(game, ("ben", None), ("ada", None))[0] == 0


def test_only_those_with_work_can_and_the_dead_earn_nothing():
    assert [figures.name for figures in tables().units if any(s.gives.works for s in figures.specials)] == WORKERS
    game = given(side("Citizen 2,2", "Scout 1,2"), side("Warrior 3,2"), map=strip(".", "*", "."))
    assert game.refuses("ada", "work 2,2 with Scout").code == "work.cannot"
    assert "Farm at 2,2" not in game.when("ada", "work Citizen; end").when("ben", "move all to 2,2; end").ledger("ada")


@pytest.mark.parametrize(("options", "paid"), [({}, 9), (BALANCED, 6)])
def test_a_mine_pays_for_ten_turns_and_is_restored_in_ten(options, paid):
    game = given(side("9 Citizen 1,2"), map=strip("$"), options=options).when("ada", "work with Citizen")
    earnings = [int(game.rounds().ledger("ada").get(f"Mine at 1,2, {paid} working", 0)) for _ in range(21)]
    assert earnings == [100 * paid] * 10 + [0] * 10 + [100 * paid]


def test_three_turns_of_digging_make_a_mountain_a_mined_hill():
    game = given(side("5 Citizen 1,2"), map=strip(".", "m")).when("ada", "work 2,2 with Citizen")
    assert [game.rounds().state.ground("2,2").terrain for _ in range(3)] == ["mountain", "mountain", "hill"]
    assert game.rounds(3).ledger("ada")["Mine at 2,2, 5 working"] == "500"


@pytest.mark.parametrize("front, back", [("walls", "courtyard"), ("courtyard", "garrison"), ("garrison", "dungeon")])
def test_a_citizen_cannot_bar_the_way_to_the_ally_that_shelters_it(front, back):
    defenders = u("Citizen 12,12", section=front), u("Healer 12,12", section=back)
    ben = side(*defenders, cities=[town("Home", "12,12", walls=[0])])
    game = given(side("Andy McCombs 12,12"), ben).when("ada", "capture 12,12 with hero; end", high=True)
    assert game.winners == ["ada"]


def test_a_citizen_outside_is_sheltered_by_an_ally_in_any_section():
    ben = side("Citizen 12,12", u("Healer 12,12", section="dungeon"))
    assert given(side("Warrior 12,12"), ben).refuses("ada", "attack with Warrior").code == "attack.out_of_reach"


def test_building_adds_to_the_queue_and_keeps_what_repeats():
    game = given().when("ada", "queue Home 5 Scout repeat; build 10 Citizen")
    works = game.city("1,1").works
    assert [batch.kind for batch in (*works.queue, *works.cycle)] == ["Scout", "Citizen", "Scout"]
    assert game.refuses("ada", "; ".join(["build 1 Warrior"] * 59)).code == "queue.full"


def test_a_lucky_siege_unit_takes_the_class_that_was_rolled_and_still_batters():
    game = given(works("Siege Workshop", unlocked=["Battering Ram"])).when("ada", "queue Home Ram")
    own = game.rounds(4).when("ada", "end").when("ben", "end", 100).profile("ada")
    assert (own.unit_class, own.leadership, own.siege, own.room > 0) == ("HC", 4, True, True)


def test_a_city_is_founded_among_enemies_unless_the_rules_are_balanced():
    sides = side("Scout 5,5", coin=RICH), side("Scout 5,5")
    assert given(*sides).when("ada", "found Port at 5,5").city("5,5").owner == 0
    assert given(*sides, options=BALANCED).refuses("ada", "found Port at 5,5").code == "found.barred"
