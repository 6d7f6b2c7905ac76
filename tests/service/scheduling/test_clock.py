"""A wrong clock or an outage harms nobody."""

from datetime import timedelta

import pytest

from pbem.engine.render.report import as_text
from pbem.history.reports.announcements import when
from pbem.service.people import access
from pbem.service.scheduling import sweep
from pbem.storage.rows import Commit, Letter
from tests.support.system import DAY, HOUR, to

YEAR = 365 * DAY


def leap(system, seconds):
    """With the server running before and after."""
    sweep.beat(system.service)
    system.time += seconds
    sweep.beat(system.service)
    return system.letters()


def run(system, hours):
    """With the server running all along."""
    letters = []
    for _ in range(hours):
        system.store.database.run("UPDATE pulse SET at = ?", system.time + HOUR - 61)
        system.time += HOUR
        sweep.beat(system.service)
        letters += system.letters()
    return letters


def hours_left(system):
    return [(deadline.at.timestamp() - system.time) / HOUR for deadline in system.game.admin.deadlines.values()]


@pytest.mark.parametrize("error", [2 * DAY, YEAR, -YEAR, -50 * YEAR])
def test_a_game_with_moves_under_a_wrong_clock_verifies_and_loses_no_time(system, error):
    system.create("treasure", "Ada", "Ben", size=9)
    for seconds in (error, -error):
        leap(system, seconds)
        system.play_on(2)
    run(system, 2)
    assert all(69 < left <= 72 for left in hours_left(system)) and not any(system.game.admin.misses.values())
    assert "The server's clock went back" in as_text(system.audit().sections())


@pytest.mark.both_databases
def test_a_year_ahead_for_a_moment_leaves_nothing_in_the_next_year(system):
    paused = system.create("treasure", "Cy", "Bot")
    system.send(0, "propose pause")
    system.create("treasure", "Ada", "Ben")
    first = to("Ada", system.letters())
    system.send(1, "away from 1 March to 7 March")
    token = next(
        line for letter in system.answer(first, "sign in") for line in letter.text.split() if "player-" in line
    )
    system.answer(first, f"revoke {access.digest_of(token)[:8]}")
    [asking] = system.write("di@example.org", "my games")

    leap(system, YEAR)
    system.store.commit(
        Commit(letters=[Letter("ed@example.org", first.raw, 1, system.time + 900, written=system.time)])
    )
    system.time += 4
    letters = leap(system, -YEAR)
    assert "was set back" in to("Operator", letters).subject
    assert (hours_left(system), system.store.outbox.troubled_letters()) == ([72, 72], [])
    assert system.service.game(paused).status == "paused"
    assert [row.kind for row in system.service.directory.awaited_in(system.id)] == ["absence"]
    assert not access.check(system.service, token, "api")
    assert system.service.directory.awaited_from("di@example.org")[0].expires <= system.time + 3 * DAY
    assert "Your games" in system.answer(asking, "confirm")[0].words
    system.audit()

    system.create("treasure", "Flo", "Gil")
    run(system, 97)
    assert system.game.admin.misses == {0: 1, 1: 1}


def test_no_deadline_falls_between_a_leap_and_the_beat_that_notes_it(system):
    system.create("treasure", "Ada", "Ben")
    sweep.beat(system.service)
    system.letters()
    system.time += YEAR
    system.work()
    assert system.game.position == 2


@pytest.mark.parametrize("cause", ["the server", "the mailbox"])
def test_an_outage_does_not_use_up_the_time_to_object(system, cause):
    system.answer(system.write("ada@example.org", "new treasure with ben@example.org")[0], "confirm")
    system.id = system.store.games.newest()[0].id
    system.send(1, "accept")
    system.send(0, "replace Ben with bot")
    assert any("Do you give up your seat" in letter.subject for letter in system.letters())
    sweep.beat(system.service)
    if cause == "the mailbox":
        system.service.heard_until = lambda began=system.time: began
        for _ in range(4):
            leap(system, DAY)
        system.service.heard_until = system.service.clock
    leap(system, 4 * DAY * (cause == "the server"))
    run(system, 70)
    assert (system.game.admin.bots, system.game.admin.misses) == ({}, {})
    run(system, 3)
    assert system.game.admin.bots.keys() == {1}


def test_a_game_that_a_command_made_under_a_wrong_clock_is_put_right_at_the_next_start(system):
    system.time += YEAR
    system.create("treasure", "Ada", "Ben")
    system.time -= YEAR
    system.start()
    leap(system, 0)
    assert hours_left(system) == [72, 72]


@pytest.mark.parametrize("words", ["away for 2 days", "propose pause"])
def test_an_absence_or_a_pause_from_the_wrong_year_ends_and_makes_no_days_away(system, words):
    system.create("treasure", "Ada", "Bot")
    leap(system, YEAR)
    system.send(0, words)
    assert "Please ask for it again" in " ".join(letter.words for letter in leap(system, -YEAR))
    assert (system.game.status, hours_left(system)) == ("playing", [72])
    assert "You have 20 days away left" in system.send(0, "away for 1 day").done[0].note
    system.audit()


def test_after_an_outage_letters_give_the_dates_as_they_now_are(system):
    system.answer(system.write("ada@example.org", "new treasure with ben@example.org")[0], "confirm")
    system.create("treasure", "Cy", "Di")
    system.send(0, "propose draw")
    asking, began = to("Di", system.letters()), system.service.now()
    letters = leap(system, 8 * DAY) + run(system, 121)
    assert when(began + timedelta(days=15)) in to("Ben", letters).words
    assert f"yes from you by {when(began + timedelta(days=11))}" in " ".join(letter.words for letter in letters)
    assert f"yes from you by {when(began + timedelta(days=3))}" in asking.words
