"""Changing one order of a typed text."""

import pytest

from pbem.web.pages.play.order_text import OrderText


@pytest.fixture
def typed(system):
    system.create()
    system.play_on(2)
    return lambda text: OrderText(system.game, system.asked[0], text)


@pytest.mark.parametrize(
    "shape",
    [
        "ask never, then {}",
        "{} and then end // as planned",
        "1. ask never.\n2. {}.\n3. end",
        "ask never; {}; say hello",
        "  Hi!\r\n\r\n* {}\r\n",
    ],
)
def test_a_suggestion_changes_only_the_faulty_order(system, typed, shape):
    text = shape.format("move  my Warlord to g7")
    [problem] = system.send(system.asked[0], text, dry_run=True).problems
    assert typed(text).mending(problem.line, problem.suggestion) == shape.format(problem.suggestion)


@pytest.mark.parametrize("doubted", ["move my Warlord toward g7?", "Could I move my Warlord toward g7??"])
def test_a_suggestion_settles_a_doubt(system, typed, doubted):
    text = f"ask never\n{doubted}\nend"
    problem = next(each for each in system.send(system.asked[0], text, dry_run=True).problems if each.line == 2)
    checked = system.send(system.asked[0], typed(text).mending(problem.line, problem.suggestion), dry_run=True)
    assert [result.text for result in checked.results] == ["ask never", problem.suggestion, "end"]


def test_a_suggestion_for_one_of_the_services_words_leaves_the_orders(system, typed):
    text = "ask never; away until marsh"
    [problem] = system.send(system.asked[0], text, dry_run=True).problems
    assert typed(text).mending(problem.line, problem.suggestion) == f"ask never; {problem.suggestion}"


@pytest.mark.parametrize(
    ("text", "index", "left"),
    [
        ("- ask never\n- end\n", 0, "- end\n"),
        ("ask never // for now\nend", 0, " // for now\nend"),
        ("ask never, then end", 1, "ask never"),
        ("ask never", 0, ""),
    ],
)
def test_an_order_is_removed(typed, text, index, left):
    assert typed(text).replacing(index, "") == left


def test_an_order_that_leant_on_the_removed_one_is_written_out(typed):
    text = typed("move my Warlord toward g7, then toward g8")
    assert text.replacing(0, "") == str(text.reading.entries[1].order)


@pytest.mark.parametrize(
    ("text", "added"),
    [("", "ask never\n"), ("say hi", "say hi\nask never\n"), ("say hi\nI'm done\n", "say hi\nask never\ndone\n")],
)
def test_an_order_is_added_above_the_end(typed, text, added):
    assert typed(text).adding("ask never").replace("I'm ", "") == added
