"""How people type orders, and what they are told when they get them wrong."""

import pytest

from pbem.engine.parsing.reader import read
from tests.games.lshtg.scenarios import GRAMMAR, RULES, given, side, town, u
from tests.support.readings import outcome


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("goto Eyes 10,9 hide", "move Eyes to 10,9 hide"),
        ("Move the scouts to (10, 9), hiding.", "move Scout to 10,9 hide"),
        ("goto North 15,15 via 9,9", "move North to 15,15 via 9,9"),
        ("march North via 3,3 and 4,4 to 05,05", "move North to 5,5 via 3,3 4,4"),
        ("send two Warriors from Home to 5,3", "move 2 Warrior at Home to 5,3"),
        ("move a scout to 5,3", "move 1 Scout to 5,3"),
        ("move Warrior U12, #13 and s4 to 5,3", "move U12, U13, S4 to 5,3"),
        ("move all my warriors at 4,4 to the garrison", "enter Warrior at 4,4 garrison"),
        ("move Scout to Katie", "move Scout to KatieVanWinkle"),
        ("move my hero to 2,2", "move hero to 2,2"),
        ("fly Hawk to 5,5", "move Hawk to 5,5 aloft"),
        ("stack Diggers 6 Citizen at 5,3", "stack 6 Citizen at 5,3 as Diggers"),
        ("army North Nikhil, 12 Warrior at 8,8", "army North Nikhil Vinay, 12 Warrior at 8,8"),
        ("army North: 12 Warrior at 8,8, 3 Rogues", "army North 12 Warrior at 8,8, 3 Rouge"),
        ("army Süd of all at 4,4", "army Süd all at 4,4"),
        ("name U3 Merlin", "name U3 as Merlin"),
        ("work Diggers", "work with Diggers"),
        ("mine at 5,3 with 6x Citizen", "work 5,3 with 6 Citizen"),
        ("work 6 Citizen at 1,1 5,3", "work 5,3 with 6 Citizen at 1,1"),
        ("attack Nikhil 10,9", "attack 10,9 with Nikhil Vinay"),
        ("attack the walls at 10,9 with Rams", "attack 10,9 walls with Battering Ram"),
        ("capture the city at 9,9 with North", "capture 9,9 with North"),
        ("bombard Siege Engine 3,3 and 4,4", "bombard 3,3 and 4,4 with Warforged Siege Engine"),
        ("cast Merlin blast 5,5 with 3 mana", "cast Blast at 5,5 mana 3 with Merlin"),
        ("cast heal on Warrior at 5,5 with Katie", "cast Heal on Warrior at 5,5 with Katie Van Winkle"),
        ("cast U4 craft dirt golem", "cast Dirt Golem with U4"),
        ("cast Deather raise Warrior at 5,5", "cast Unkill at 5,5 on Warrior with Deather"),
        ("load Airship with 50 Warriors", "load 50 Warrior on Airship"),
        ("found a city called Rome at 5,5 without walls", "found Rome at 5,5 no walls"),
        ("found Rome 5,5 level 2 nowalls", "found Rome at 5,5 level 2 no walls"),
        ("buy Home Siege Workshop", "buy Home Siege Workshop"),
        ("build stables and a roost in Home", "buy Home Stables, Roost"),
        ("build 10 citizens in Home", "build 10 Citizen in Home"),
        ("queue Home 2 Battering Ram, 6 Warrior repeat", "queue Home 2 Battering Ram, 6 Warrior repeat"),
        ("queue all cities: Warrior x3, then Horseman", "queue all 3 Warrior, 1 Horseman"),
        ("pick Katie", "hero Katie Van Winkle"),
        ("buy Home elven tree", "buy Home Elven Trees"),
        ("queue Home nothing", "queue Home nothing"),
        ("stance North hold fire", "stance North hold"),
        ("target North caster, leaders, weakest", "target North: caster, leader, weakest"),
        ("shield North Warrior", "shield North: Warrior"),
        (
            "plan Nikhil Fire Arrows, Composite Shortbow, Longbow",
            "plan Nikhil Vinay: Fire Arrows, Composite Shortbow, Longbow",
        ),
        ("plan Blaster wand of enbers, eclectic learning", "plan Blaster: Wand of Embers, Eclective Learning"),
        ("allow Assassin poison using Citizens", "allow Assassin: Poison using Citizen"),
        ("if enemies at 10,9 <= 8: attack Nikhil 10,9", "if enemies at 10,9 <= 8 then attack 10,9 with Nikhil Vinay"),
        ("if no enemies at (10, 9), move North to 10,9", "if enemies at 10,9 = 0 then move North to 10,9"),
        ("if I have at least 5,000 coin then upgrade Home", "if coin >= 5000 then upgrade Home"),
        ("if coin > 1,050 then upgrade Home", "if coin > 1050 then upgrade Home"),
        ("if North is at 5,5 then found Rome at 5,5", "if North at 5,5 > 0 then found Rome at 5,5"),
    ],
)
def test_an_order_is_read_as_meant(typed, meant):
    reading = read(GRAMMAR, [typed], chat=True)
    assert (reading.problems, [str(line.order) for line in reading.lines]) == ([], [meant])
    assert str(GRAMMAR.parse(meant)) == meant


@pytest.mark.parametrize(
    ("typed", "suggestion"),
    [
        ("move 3 Scouts to 5,3", "move 2 Scout to 5,3"),
        ("move Scout at 4,4 to 5,3", "move Scout at 5,5 to 5,3"),
        ("build 5 warriors", "build 5 Warrior in Home"),
        ("buy Stables", "buy Home Stables"),
        ("attack 9,9 with North", "move North to 9,9"),
        ("attack 12,12 with North", "capture 12,12 with North"),
    ],
)
def test_a_wrong_order_gets_one_that_works(typed, suggestion):
    game = given(side("2 Scout 5,5", u("2 Warrior 5,5", army="North"), cities=[town("Port", "3,3")]))
    assert game.refuses("ada", typed).suggestion == suggestion


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("found New York at 5,5", "such as NewYork"),
        ("army Scouts all", "already means something"),
        ("army Home all", "already called"),
        ("army S7 all", "form of a number"),
        ("move all to 13,1", "runs from 1,1 to 12,12"),
        ("found Rome at 5,5 level 6", "from 1 to 5"),
    ],
)
def test_an_error_names_its_cause(typed, words):
    assert words in given(side("Scout 5,5")).refuses("ada", typed).reason


@pytest.mark.parametrize(
    "chat", ["Hi Katie,", "Good work!", "Sorry, had to work late.", "Nice move, Ben", "We can stop here"]
)
def test_chat_round_the_orders_is_passed_over(chat):
    assert outcome("realm", f"{chat}\n\nqueue Home Warrior\nend\n\nCheers,\nAndy") == "queue Home 1 Warrior; end"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("move Scuots to 5 3", "move Scout to 5,3"),
        ("move Nroth to 5,3", "move North to 5,3"),
        ("queue Hom 3 Warior", "queue Home 3 Warrior"),
        ("rally Home North", "rally Home to North"),
        ("move all at 4,4 home", "move all at 4,4 to Home"),
        ("work Hammer at 2,2", "work 2,2 with Hammer"),
        (
            "Scry 4,5 with the Looker and 3,3 with the Looker",
            "cast Scry at 4,5 with Looker; cast Scry at 3,3 with Looker",
        ),
    ],
)
def test_the_position_settles_slips_and_short_forms(typed, meant):
    assert outcome("realm", typed) == meant


def test_with_one_city_there_is_no_need_to_name_it():
    city = given().when("ada", "buy a roost; build 10 citizens").city("1,1")
    assert (city.enhancements, city.works.queue[0].count) == (("Roost",), 10)


def test_a_check_follows_orders_past_fog_and_dice():
    game = given(side("Scout 5,5", "Archer 5,5", coin=100), side("Citizen 5,5"))
    assert game.refuses("ada", "attack with Archer; move Scout to 8,8; unlock Worg").line == 1
    assert "supposes that no enemy is met" in str(RULES.narrate(None, 0, game.check("ada", "move Scout to 8,8").facts))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("rogue", "Stealth: its attacks ignore Block"),
        ("traps", "500 coin"),
        ("scry", "5 mana"),
        ("bash", "+10 Defense"),
        ("types", "Archer 240;"),
    ],
)
def test_things_can_be_looked_up(name, words):
    assert words in GRAMMAR.lookup(name)
