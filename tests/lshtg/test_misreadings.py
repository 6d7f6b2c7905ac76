"""Lines that could be taken the wrong way, or passed over, and what their sender is told."""

import pytest

from tests.lshtg.table import GRAMMAR
from tests.lshtg.test_phrasing import mailed


@pytest.mark.parametrize(
    ("typed", "words", "suggestion"),
    [
        ("attack the scout", '"attack the scout with 3 Warrior"', None),
        ("attack the scouts and the warriors", "Say who attacks", None),
        ("shoot Katie at 5,5", "Say who attacks", None),
        ("attack the archer on 9,3", "Say who attacks", None),
        ("blast the scout with the blaster", '"cast Blast at 5,3"', None),
        ("attack Ben", "Say who attacks", None),
        ("move all but 2 citizens to 9,9", '"Citizen except 2 Citizen" or', None),
        ("Found Ben at 5,5", "Ben is a player", None),
        ("found gold at 5,5", "already means something", None),
        ("rally Home to mine", "a square, a city or an army", None),
        ("work 5,3 with the new citizens", '"new citizens"', "work 5,3 with idle Citizen"),
        ("send new warriors from Port to North", "every type", "rally Port to North"),
        ("stop making citizens in Home", "as a whole", "queue Home nothing"),
        ("stop mining at 5,3", "Say who stops", "halt Citizen at 5,3"),
        ("send a scout to explore the south east", '"explore the south east" is no one place', None),
        ("send half the citizens to 9,5", '"half the citizens" does not say which units', None),
        ("work 5,3 with the rest", '"the rest" does not say which units', None),
        ("move scouts north", '"move scouts 3 north"', None),
        ("capture 7,7", '"capture 7,7 with 3 Warrior"', None),
        ("build a new city at Katie's position", '"found NAME at X,Y', None),
        ("found a second city with Katie at 5,5", "needs a name", "found Newtown at 5,5"),
        ("build a mine at 5,5", "dug in a mountain", None),
        ("build some warriors", "Say how many", "queue 1 Warrior repeat"),
    ],
)
def test_a_refusal_names_its_cause(typed, words, suggestion):
    reading = mailed(typed, "end")
    assert [str(line.order) for line in reading.lines] == ["end"]
    assert [(words in problem.reason, problem.suggestion) for problem in reading.problems] == [(True, suggestion)]


@pytest.mark.parametrize(
    ("typed", "suggestion"),
    [
        ("Raiders wait", "halt Raiders"),
        ("Raiders stay where they are", "halt Raiders"),
        ("Raiders to Hilltop", "move Raiders to Hilltop"),
        ("raiders to hilltop", "move raiders to hilltop"),
        ("Raiders head north", "move Raiders 3 north"),
        ("Raiders go home", "move Raiders to capital"),
        ("raiders attack hilltop", "capture hilltop with raiders"),
        ("split Raiders", "detach Raiders"),
        ("The other citizen can farm 4,3", "work 4,3 with idle Citizen"),
        ("After the scouts, make 20 more citizens", "build 20 Citizen"),
        ("both crafters make golems", "cast Dirt Golem with Crafter"),
        ("scout 12,13", "move 1 Scout to 12,13"),
        ("Scout U13 keep an eye on the mine at 14,12", "move U13 to 14,12"),
        ("Pull U14 back", "move U14 to capital"),
        ("5 more warriors", "build 5 Warrior"),
    ],
)
def test_a_likely_order_above_end_keeps_the_turn_open(typed, suggestion):
    assert [problem.suggestion for problem in mailed(typed, "end").problems] == [suggestion]


@pytest.mark.parametrize(
    "chat", ["Welcome to Monday", "Thanks to Ben", "Can't wait", "Hard to say", "Ben waits", "How do I look?"]
)
def test_a_greeting_of_the_same_shape_costs_nothing(chat):
    reading = mailed(chat, "", "build 5 scouts", "end")
    assert (reading.problems, reading.requests, len(reading.lines)) == ([], [], 2)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How much does a warrior cost?", "Warrior:"),
        ("what can I build?", "Each type"),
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
