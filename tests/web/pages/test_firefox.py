"""The game page's main paths, in Firefox."""

import pytest

from tests.support.firefox import Firefox
from tests.support.needs import need_program
from tests.web.pages.hosting import SHIPPED

ANSWERED = "$('#chips').ariaBusy === 'false'"
SETTLED = f"{ANSWERED} && !document.getAnimations().forEach((animation) => animation.finish())"
DOWN, ENTER = "\ue015", "\ue007"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Firefox(need_program("firefox-esr", "firefox-esr"), tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


@pytest.fixture
def firefox(running):
    running.errors.clear()
    yield running
    running.goto("about:blank")
    assert running.errors == []


def open_turn(firefox, host, system, ruleset="warlords"):
    system.create(ruleset, "Ada", "Bot")
    system.play_on(1)
    system.work()
    while system.game.prompt_for(0).question.pace != "turn":
        system.send(0, "pass")
        system.work()
    firefox.goto(host.link(0))
    firefox.wait_for(SETTLED)


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_a_turn_is_played_by_clicks(firefox, host, system, ruleset):
    open_turn(firefox, host, system, ruleset)
    before = system.game.position
    firefox.click("#chips .piece:not(:has(~ .piece))")
    place = firefox.wait_for(
        f"{ANSWERED} && [...document.querySelectorAll('.reach')].map((each) => each.dataset.place)"
        '.find((place) => !$(`[data-piece][data-place="${place}"]`))'
    )
    firefox.click(f'.reach[data-place="{place}"]')
    if not firefox.wait_for(f"{ANSWERED} && [$('#box').value]")[0]:
        firefox.click("#chips button:not(.control)")
    order = firefox.wait_for(f"{ANSWERED} && $('#box').value").strip()
    firefox.click("[value=finish]")
    firefox.wait_for("$('[data-sent]').dataset.sent")
    assert (place in order, system.played(before)) == (True, [order, "end"])
    assert firefox.value("document.documentElement.scrollWidth") <= 390


def test_the_keyboard_moves_a_piece_and_what_is_written_outlives_the_page(firefox, host, system):
    open_turn(firefox, host, system)
    firefox.value("$('.paper').focus()")
    firefox.type(DOWN + ENTER)
    firefox.wait_for(f"{ANSWERED} && Boolean($('.picked'))")
    firefox.type("n" + ENTER)
    order = firefox.wait_for(f"{ANSWERED} && $('#box').value")
    firefox.goto(host.link(0))
    assert (order.startswith(("move", "attack")), firefox.wait_for("$('#box').value")) == (True, order)
