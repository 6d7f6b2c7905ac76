"""Orders in everyday English, and the chat that must never be taken for them."""

import pytest

from pbem.engine.parsing.reader import read
from tests.engine.test_language import GRAMMAR, orders


def reading(text):
    return read(GRAMMAR, text.splitlines(), chat=True)


@pytest.mark.parametrize(
    "typed",
    [
        "I summon Archer\nI'll move it to f7\nI'm done",
        "Hi Ben! Let's summon the Archer. Then move it to f7, and that's all.",
        "OK, I'd like to summon Archer please and then I will move it to f7 if I can\nOver to you",
        "summon Archer\nmove it to f7\nThat's it for this turn",
        "summon one Archer & move it to f7 too. Done, thanks!",
        "I'm ready.\nsummon Archer, thanks\nmove it to f7 now\nEnd of my turn. Good luck Ben!",
    ],
)
def test_manners_change_nothing(typed):
    assert orders(typed) == ["summon Archer", "move it to f7", "end"]


@pytest.mark.parametrize(
    "typed",
    [
        "No changes this turn",
        "I'm not doing anything this turn",
        "I don't want to respond",
        "Keep everything as it is",
        "Looks good, ready",
    ],
)
def test_doing_nothing_may_be_said_in_words(typed):
    assert orders(typed) == ["end"]


@pytest.mark.parametrize(
    "typed",
    [
        *("Ready. Good luck Ben!", "End. Thanks", "Pass, thanks", "I'll pass", "No response.", "Let it happen"),
        *("That's all for this turn.", "My turn is over", "Nothing else, end my turn", "do nothing"),
        *("Ouch. No response, go ahead.", "Nothing new this turn, carry on."),
    ],
)
def test_ways_to_do_nothing(typed):
    assert orders(typed) == ["end"]


@pytest.mark.parametrize(("typed", "amount"), [("three", 3), ("Twelve", 12), ("twenty-five", 25), ("forty", 40)])
def test_numbers_may_be_words(typed, amount):
    assert orders(f"cast Hurt on Scout for {typed}") == [f"cast Hurt on Scout for {amount}"]


def test_a_setting_counts_on_the_line_of_the_end_but_not_below_it():
    assert orders("Pass. Ask never") == ["ask never", "end"]
    assert orders("pass; resign confirm") == ["end"]
    assert reading("pass\nask never").unread == [("ask never", 'It came after "pass".')]


def test_when_sets_a_standing_order_but_is_no_ordinary_if():
    assert orders("When enemy casts Kill, I'll cast Counterspell") == ["if enemy casts Kill then cast Counterspell"]
    assert not reading("when Scout is dead, summon Archer").lines


@pytest.mark.parametrize(
    "chat",
    [
        "I'll attack your Archer",
        "I'll attack Ben next week",
        "I will go first",
        "Shall I attack Ben?",
        "I won't attack Ben",
        "I'm done for",
        "Your turn",
        "That's it! I have had enough",
        "Watch out. I will attack Ben",
        "Your Archer is a menace.\n\nI'll attack Ben",
        "I'm done\n\nYour Archer is a menace",
        "I'm finished. You've beaten me",
        "I'm done\nThis game is too hard",
        "Last time I said:\nI'll attack Ben",
        "What if\nI attack Ben",
        "Should I do this?\nI'll attack Ben",
    ],
)
def test_chat_never_runs(chat):
    assert not reading(chat).lines


def test_a_doubted_order_is_quoted_as_typed_with_the_form_that_works():
    [problem] = reading("Your Archer is a menace.\n\nI'll attack Ben Ng\nend").problems
    assert (problem.text, problem.suggestion) == ("I'll attack Ben Ng", "attack Green Warlord")


def test_i_resign_asks_for_its_confirmation():
    [problem] = reading("I resign").problems
    assert (problem.code, problem.suggestion) == ("confirm", "resign confirm")


@pytest.mark.parametrize(
    "typed",
    [
        "New archer at b13, walk it 4 squares right.\nEnd",
        "Archer, shoot the ice beast. Actually no, shoot the warlord\n\nsummon Blob\nend",
        "Walking Dead forward\nend",
        "I think my Archer is going to attack somebody\nend",
        "follow it\nend",
        "hi Ben, my warlord sneaks off to c12\nend",
        "everyone charge!\nend",
        "summon Blob\nthe other one sits tight\nend",
        "summon Blob\nWalking Dead one square forward",
    ],
)
def test_a_line_that_may_be_an_order_is_never_passed_over_at_the_cost_of_the_turn(typed):
    assert len(reading(typed).problems) == 1


@pytest.mark.parametrize(
    "chat",
    [
        "Nice move with that Archer!",
        "Sorry, no chance to write until now",
        "haha",
        "Here are my moves:",
        "Hi Ben",
        "Good one Ben",
    ],
)
def test_a_remark_among_the_orders_stops_nothing(chat):
    assert orders(f"summon Blob\n{chat}\nend") == ["summon Blob", "end"]


def test_end_is_never_joined_to_a_broken_order_above_it():
    assert [problem.text for problem in reading("move Archer to\nend").problems] == ["move Archer to"]


@pytest.mark.parametrize(
    ("typed", "requests"),
    [
        ("What does Iceball do?", ["card Iceball"]),
        ("Hi! what's a Blob?", ["card a Blob"]),
        ("card iceball, kill and Blob", ["card iceball", "card kill", "card Blob"]),
        ("what does Coordination mean?", ["card Coordination"]),
        ("help Iceball", ["card Iceball"]),
        ("what do Iceball and Blob do?", ["card Iceball", "card Blob"]),
        ("How does Iceball work?", ["card Iceball"]),
        ("show me Blob", ["card Blob"]),
        ("show me mercy", []),
        ("Rules?", ["help"]),
        ("What is the time?", []),
        ("help is on its way", []),
    ],
)
def test_questions(typed, requests):
    assert reading(typed).requests == requests


def test_an_if_with_no_then_is_refused_with_the_form_that_works():
    [problem] = reading("if Scout is dead summon Archer").problems
    assert problem.suggestion == "if Scout is dead then summon Archer"
