"""Orders as they are typed on a phone, and chat that looks like them."""

import pytest

from pbem.engine.parsing.reader import read
from pbem.games.lshtg.model import orders
from tests.games.lshtg.scenarios import GRAMMAR, given, side, town, u
from tests.support.readings import outcome, reading


def mailed(*lines):
    return reading("realm", "\n".join(lines))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Have Katie fetch the item at 10,6", "move Katie Van Winkle to 10,6"),
        ("from now on send new citizens to the mine", "rally Citizen from all to 2,2"),
        ("send new citizens to the mine", "work 2,2 with idle Citizen"),
        ("new warriors from Midway join North from now on", "rally Warrior from Midway to North"),
        ("rally Home Citizen to 2,2", "rally Citizen from Home to 2,2"),
        ("have the crafters keep making golems", "cast Dirt Golem with Crafter every turn"),
        ("scry Ben's capital with Looker each turn", "cast Scry at 10,10 with Looker every turn"),
        ("stop making dirt golems", "stop casting with Crafter"),
        ("send a scout exploring", "explore with 1 Scout"),
        ("send scouts to explore 9,9", "move Scout to 9,9"),
        ("Hammer patrol between Home and the mine", "patrol 1,1 and 2,2 with Hammer"),
        ("move Hammer back and forth between 3,3 and 6,6", "patrol 3,3 and 6,6 with Hammer"),
        ("As soon as I can afford it, found Rome at 4,4", "found Rome at 4,4 when affordable"),
        ("Hammer go outside", "enter Hammer outside"),
        ("put the archers on the walls", "enter Archer walls"),
        ("set Hammer to hold fire", "stance Hammer hold"),
        ("merge North into Hammer", "army Hammer North"),
        ("conquer Ben's capital with everything", "capture Ben's capital with all"),
        ("level up Home", "upgrade Home"),
        ("keep making warriors in Midway", "queue Midway 1 Warrior repeat"),
        ("found a city at 5,5 and call it Rome", "found Rome at 5,5"),
        ("build a new town called Rome at 5,5 with walls", "found Rome at 5,5"),
        ("rally new units to Hammer", "rally all to Hammer"),
        ("make a dirt golem", "cast Dirt Golem with whoever"),
        ("Katie back to Home", "move Katie Van Winkle to Home"),
        ("one scout west 1", "move 1 Scout 1 west"),
        ("last citizen farms 8,9", "work 8,9 with idle Citizen"),
        ("Get 9 of the citizens mining at 9,10", "work 9,10 with 9 Citizen"),
        ("Home should make warriors from now on", "queue Home 1 Warrior repeat"),
        ("Home: warriors, repeat", "queue Home 1 Warrior repeat"),
        ("Home: 10 citizens, 5 scouts", "build 10 Citizen, 5 Scout in Home"),
        ("rally everything to North", "rally all to North"),
        ("Katie to 6,8", "move Katie Van Winkle to 6,8"),
        ("2 scouts to Midway", "move 2 Scout to Midway"),
        ("Hammer -> Midway", "move Hammer to Midway"),
        ("retreat Hammer to the capital", "move Hammer to capital"),
        ("Katie go north 2", "move Katie Van Winkle 2 north"),
        ("move North two squares south-east", "move North 2 southeast"),
        ("move 2 North to 5,5", "move 2 North to 5,5"),
        ("send a scout to Ben's capital and hide", "move 1 Scout to Ben's capital hide"),
        ("scout 7,7 with 1 scout", "move 1 Scout to 7,7"),
        (
            "move everyone at Home except the looker and U3 to Midway",
            "move all at Home, except Looker, except U3 to Midway",
        ),
        ("Send 6 citizens to mine at 2,2", "work 2,2 with 6 Citizen"),
        ("send 6 citizens to the mine at 2,2", "work 2,2 with 6 Citizen"),
        ("send 6 warriors to the mine at 2,2", "move 6 Warrior to 2,2"),
        ("move 17 citizens from 2,2 to 3,5 and dig", "work 3,5 with 17 Citizen at 2,2"),
        ("put 8 citizens on the mine at 2,2", "work 2,2 with 8 Citizen"),
        ("1 citizen farm 2,4", "work 2,4 with 1 Citizen"),
        ("work 4,6 w/ 1 citizen", "work 4,6 with 1 Citizen"),
        ("dig 3,5 with the rest of the citizens", "work 3,5 with idle Citizen"),
        ("mine the nearest mine with all citizens", "work nearest mine with Citizen"),
        ("make 2 battering rams and 10 warriors", "build 2 Battering Ram, 10 Warrior"),
        ("queue 10 more citizens, then 5 scouts", "build 10 Citizen, 5 Scout"),
        ("add 5 scouts to Home's queue", "build 5 Scout in Home"),
        ("add 5 scouts to the queue", "build 5 Scout"),
        ("buy 3 warriors in Home", "build 3 Warrior in Home"),
        ("build 5 scouts in Home instead", "queue Home 5 Scout"),
        ("Midway: build warriors forever", "queue Midway 1 Warrior repeat"),
        ("stop production in Home", "queue Home nothing"),
        ("cancel Home's queue", "queue Home nothing"),
        ("upgrade Home to level 2", "upgrade Home to level 2"),
        ("Have the ram join Hammer", "army Hammer Battering Ram"),
        ("capture Ben's Home with hero", "capture Ben's Home with hero"),
        ("raze the enemy capital with Hammer", "raze enemy's capital with Hammer"),
        ("send Hammer to 9,9 and capture it", "capture 9,9 with Hammer"),
        ("Looker scry 9,9", "cast Scry at 9,9 with Looker"),
        ("scry Ben's capital with the looker", "cast Scry at Ben's capital with Looker"),
        ("both crafters cast dirt golem", "cast Dirt Golem with 2 Crafter"),
        ("cast dirt golem", "cast Dirt Golem with whoever"),
        ("U6 takes Wand of Embers", "plan U6: Wand of Embers"),
        ("learn Wand of Embers with U6", "plan U6: Wand of Embers"),
        ("choose wand of embers", "plan whoever: Wand of Embers"),
        ("Send Katie to pick up the item at 3,9", "move Katie Van Winkle to 3,9"),
        ("pick up the item at 3,9 with Katie", "move Katie Van Winkle to 3,9"),
        ("send U3 towards the enemy capital, staying hidden", "move U3 to enemy's capital hide"),
        ("all idle citizens go mine at 5,3", "work 5,3 with idle Citizen"),
        ("work the farm with a citizen", "work nearest farm with 1 Citizen"),
        ("Hammer fall back to Home", "move Hammer to Home"),
        ("Keep producing citizens every turn", "queue 1 Citizen repeat"),
        ("Switch Home to warriors", "queue Home 1 Warrior repeat"),
        ("switch Home to 5 scouts", "queue Home 5 Scout"),
        ("hire 5 warriors in both cities", "build 5 Warrior in all"),
        ("send all new units to Hammer", "rally all to Hammer"),
        ("rally Home to the mine at 5,3", "rally Home to 5,3"),
        ("cancel the rally", "rally all off"),
        ("Make 10 citizens first, then 3 scouts", "build 10 Citizen, 3 Scout"),
        ("Queue up 10 citizens", "queue 10 Citizen"),
        ("Build another 5 warriors", "build 5 Warrior"),
        ("I want 10 more citizens", "build 10 Citizen"),
        ("Katie should go and pick up the item at 11,6", "move Katie Van Winkle to 11,6"),
        ("Scouts explore towards 3,3", "move Scout to 3,3"),
        ("Group all warriors into an army called North", "army North Warrior"),
        ("Unlock archers and build 10 of them", "unlock Archer; build 10 Archer"),
        ("farm 2,4 and 4,4 with 1 citizen each", "work 2,4 with 1 Citizen; work 4,4 with 1 Citizen"),
        ("build stables and 2 horsemen in Home", "buy Home Stables; build 2 Horseman in Home"),
    ],
)
def test_an_order_is_read_as_meant(typed, meant):
    assert outcome("realm", f"{typed}\nend") == f"{meant}; end"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("I'll take Andy please", "hero Andy McCombs"),
        ("I choose Katie.", "hero Katie Van Winkle"),
        ("pick Nikhil as my hero", "hero Nikhil Vinay"),
        ("I'll go with Nikhil, thanks", "hero Nikhil Vinay"),
    ],
)
def test_a_hero_is_read_as_meant(typed, meant):
    assert outcome("realm opening", f"{typed}\nend") == f"{meant}; end"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("build warriors in Home", "queue Home 1 Warrior repeat"),
        ("move all but 2 citizens to 9,9", "move Citizen, except 2 Citizen to 9,9"),
        ("rally Home to Hamper", "rally Home to Hammer"),
        ("the scout goes to 6,6", "move 1 Scout to 6,6"),
        ("move scouts north", "move Scout to North"),
        ("build a city at 3,4", "found Newtown at 3,4"),
    ],
)
def test_what_is_in_doubt_is_offered(typed, offered):
    assert outcome("realm", f"{typed}\nend") == "? " + "; ".join(filter(None, (offered, "end")))


@pytest.mark.parametrize(
    "talk",
    [
        "Ben attacks 5,5",
        "Should Katie go to 6,8?",
        "Maybe Katie to 6,8 next turn",
        "Don't attack 5,5 with Katie",
        "Never move Katie to 6,8",
        "Take care",
        "Home: 555 0100",
        "Katie should not attack 5,5",
        "Katie: nothing",
        "Make sure you feed the Warriors",
        "Scouts move fast",
        "Re: move on",
    ],
)
def test_talk_gives_no_order(talk):
    assert outcome("realm", f"{talk}\nend") in ("end", "? end")


def land(*units, **more):
    ben = side("2 Citizen 5,5", "Citizen 6,6", "Warrior 6,6", cities=[town("Port", "6,6")])
    rows = ["1" + " ." * 6 + " $", *[". " * 8] * 3, "$" + " ." * 7, *[". " * 8] * 2, ". " * 7 + "2"]
    return given(side("Scout 5,5", "Scout 6,6", *units, **more), ben, map=rows)


@pytest.mark.parametrize(
    ("typed", "goal"),
    [
        ("capture Port with Warrior", "6,6"),
        ("capture Home with Warrior", "8,8"),
        ("capture Ben with Warrior", "8,8"),
        ("move Warrior to the enemy capital", "8,8"),
        ("move Warrior to port", "6,6"),
        ("move Warrior to Home", "1,1"),
        ("move Warrior 3 east", "6,3"),
        ("work nearest mine with Warrior", "1,5"),
    ],
)
def test_a_place_can_be_called_by_what_it_is(typed, goal):
    assert land("Warrior 3,3").when("ada", typed).unit("ada", "Warrior").task.goal == goal


@pytest.mark.parametrize(
    ("typed", "words", "suggestion"),
    [
        ("move Warrior 3 north", "off the map", None),
        ("move Scout 1 north", "in several squares", None),
        ("attack the citizens with Warrior", "could be 5,5 or 6,6", "attack 5,5 with Warrior"),
        ("attack Home with Warrior", "could be 8,8 or 1,1", "attack 8,8 with Warrior"),
        ("cast dirt golem", "Crafter U4 or Crafter U5", "cast Dirt Golem with U4"),
        ("cast blast at 5,5", "None of your units", None),
        ("choose wand of embers", "Nobody has a choice", None),
        ("upgrade Home to level 3", "each order adds one", "upgrade Home"),
        ("disband all except Merlin", "guessed", "disband all, except Merlin"),
        ("disband Scout except Scout", "leave nobody", None),
        ("stance all except Scout hold", "no exceptions", None),
    ],
)
def test_what_the_position_leaves_open_is_asked(typed, words, suggestion):
    problem = land("Warrior 3,3", "2 Crafter 1,1").refuses("ada", typed)
    assert (words in problem.reason, problem.suggestion) == (True, suggestion), problem.reason


def test_a_city_that_was_never_seen_cannot_be_found_by_its_name():
    hidden, absent = (given(side("Warrior 3,3"), side(cities=cities)) for cities in ([town("Port", "6,6")], []))
    assert hidden.refuses("ada", "capture Port with Warrior") == absent.refuses("ada", "capture Port with Warrior")


def test_the_only_caster_and_the_only_chooser_need_not_be_named():
    game = land(u("Blaster 4,4", exp=4)).when("ada", "cast blast at 5,5", high=True).when("ada", "choose wand of snow")
    assert game.unit("ada", "Blaster").abilities == ("Wand of Snow",)


def test_families_and_exceptions():
    game = given(side("Dirt Golem 3,3", "Iron Golem 3,3", "Stone Golem 3,3", "Archer 3,3", "Warrior 3,3"))
    game.when("ada", "army Rock the golems except the iron golem; army Wood elves")
    assert [unit.army for unit in game.units("ada")] == ["Rock", "", "Rock", "Wood", ""]


def test_units_from_an_army_are_its_members_and_not_its_neighbours():
    game = given(side("2 Warrior 3,3", u("3 Warrior 3,3", army="North"))).when(
        "ada", "move 2 warriors from North to 9,9"
    )
    assert [unit.army for unit in game.units("ada") if unit.task] == ["North", "North"]


def test_an_army_is_dismissed_only_by_its_number():
    game = given(side(u("3 Warrior 3,3", army="North")))
    problem = game.refuses("ada", "disband army North")
    assert (problem.suggestion, '"disband 3 North"' in problem.reason) == ("detach North", True)
    assert game.when("ada", "disband 3 North").units("ada") == []


@pytest.mark.parametrize("name", ["all", "whoever", "Archer"])
def test_an_order_sent_as_an_object_cannot_take_a_word_of_the_language_as_a_name(name):
    assert not given(side("Scout 3,3")).desk("ada").allows(orders.Army((orders.Pick("Scout"),), name))


def test_of_more_than_are_asked_for_the_nearest_go_and_leaders_last():
    game = given(side("Citizen 1,1", u("Citizen 7,7", lucky="LI"), "Citizen 7,7")).when("ada", "move a citizen to 9,9")
    assert [unit.number for unit in game.units("ada") if unit.task] == [3]


def test_the_other_is_the_one_that_no_order_has_named():
    game = given(side("Scout 3,3", "Scout 1,1")).when("ada", "Scout at 3,3 to 3,3. The other scout goes to 3,9.")
    assert [unit.number for unit in game.units("ada") if unit.task] == [2]


def test_as_well_takes_no_waypoints():
    assert outcome("realm", "Hammer marches to 6,6 via 2,4\nNorth to 6,6 as well").endswith("; move North to 6,6")


def test_building_keeps_the_queue():
    game = given().when("ada", "build 5 scouts\nbuild 10 citizens")
    assert "Producing 5 Scout, 10 Citizen." in game.report("ada")


@pytest.mark.parametrize("chat", ["Welcome to Monday", "Thanks to Ben", "Can't wait", "Hard to say", "Ben waits"])
def test_a_greeting_of_the_same_shape_costs_nothing(chat):
    reading = mailed(chat, "", "build 5 scouts", "end")
    assert (reading.problems, reading.requests, len(reading.lines)) == ([], [], 2)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How much does a warrior cost?", "Warrior:"),
        ("what can I build?", "must be unlocked"),
        ("how do I scout?", "move 1 Scout to 9,9 hide"),
        ("How do I found a city?", "found NAME at X,Y"),
        ("how do I get more money", "A mine pays"),
        ("help who", "U12 is one unit"),
    ],
)
def test_a_question_is_answered(question, answer):
    [request] = mailed(question).requests
    assert answer in GRAMMAR.lookup(request.removeprefix("card "))


def test_a_list_keeps_its_last_item_above_an_order_that_is_wrapped():
    lines = "shield Scout: caster, Citizen", "plan Blaster: Wand of Embers, Wand of Flares, Cloak of", "Chaos"
    reading = mailed(*lines, "end")
    assert [str(line.order) for line in reading.lines] == [lines[0], f"{lines[1]} {lines[2]}", "end"]


@pytest.mark.parametrize("entry", [",a", " and x"])
@pytest.mark.parametrize("typed", ["buy Home Traps", "rally Home", "Katie", "make 1 Scout", "Home: 1 Scout"])
def test_a_list_that_is_too_long_is_refused_and_never_raises(typed, entry):
    assert mailed(typed + entry * 65 + " to 5,5", "end").problems


@pytest.mark.parametrize(
    ("position", "typed", "meant"),
    [
        ("realm", "Put my three scouts in a new army called Eyes", "army Eyes 3 Scout"),
        ("realm", "Attack the citizens at 5,5 with Hammer and the Blaster", "attack 5,5 with Hammer, Blaster"),
        ("realm", "Hammer to 6,6 and back", "? move Hammer to 6,6"),
        ("realm", "Hammer marches south to 4,8", "move Hammer to 4,8"),
        ("realm", "Found Ashby at 4,4. Don't bother with walls.", "? found Ashby at 4,4"),
        ("realm", "Midway's new units rally to Hammer", "rally Midway to Hammer"),
        ("realm", "Call off Hammer", "halt Hammer"),
        ("realm", "Build a scout in each city", "build 1 Scout in all"),
        ("realm", "Replace Home's queue with 5 scouts", "queue Home 5 Scout"),
        (
            "realm",
            "Home: 10 citizens, then warriors on repeat",
            "? queue Home 1 Warrior repeat; build 10 Citizen in Home",
        ),
        ("realm opening", "I think I'll go with Katie the healer", "hero Katie Van Winkle"),
    ],
)
def test_each_part_of_a_sentence_goes_to_its_own_role(position, typed, meant):
    assert outcome(position, typed) == meant


def test_units_are_not_sent_to_what_they_are_taken_off():
    assert "work" not in outcome("realm", "Take 5 citizens off the mine")


def test_what_one_has_is_not_an_order_to_make_it():
    assert "build" not in outcome("realm", "I have 20 citizens in Home\nend")


def test_units_may_be_taken_from_a_site():
    game = given(side("2 Citizen 1,1", "2 Citizen 2,2"), map=["1 . .", ". $ .", ". . 2"])
    found = read(GRAMMAR, ["Move 2 citizens from the mine to 3,1"], desk=game.desk("ada"))
    assert [line.text for line in found.lines] == ["move 2 Citizen at 2,2 to 3,1"]


def test_a_place_after_the_goal_is_not_where_a_unit_starts():
    assert " at Home" not in outcome("realm", "Katie to 7,7 then back home")


@pytest.mark.parametrize(
    ("position", "typed", "meant"),
    [
        ("realm", "Hammer should head for 5,5 and take that city back", "capture 5,5 with Hammer"),
        ("realm", "Hammer go to 5,5 and take that city", "capture 5,5 with Hammer"),
        ("realm", "Hammer retake 5,5", "capture 5,5 with Hammer"),
        ("realm", "upgrade the town at 3,3", "upgrade Midway"),
        ("realm", "upgrade that city", "? upgrade capital"),
        ("realm", "Hammer to the town", "? move Hammer to capital"),
        ("realm", "Scouts should only return fire", "stance Scout return"),
        ("realm opening", "After some thought my choice of hero is Katie, the elf healer.", "hero Katie Van Winkle"),
    ],
)
def test_what_is_described_and_not_named(position, typed, meant):
    assert outcome(position, typed) == meant


def test_an_oath_casts_no_spell():
    assert outcome("realm", "Katie to 6,8. Blast it, forgot the kettle").startswith("?")


def test_a_city_with_no_name_is_the_capital_if_there_is_no_other():
    found = read(GRAMMAR, ["upgrade the city"], desk=given(side("2 Citizen 1,1")).desk("ada"))
    assert [line.text for line in found.lines] == ["upgrade capital"]
