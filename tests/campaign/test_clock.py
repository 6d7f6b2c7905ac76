"""A wrong clock or an outage harms nobody."""

from datetime import timedelta

import pytest

from pbem.campaign import access, due
from pbem.engine.report import as_text
from pbem.history.announcements import when
from pbem.storage.rows import Commit, Letter
from tests.service import DAY, HOUR, to

YEAR = 365 * DAY


def leap(service, seconds):
    """With the server running before and after."""
    due.beat(service.campaign)
    service.time += seconds
    due.beat(service.campaign)
    return service.letters()


def run(service, hours):
    """With the server running all along."""
    letters = []
    for _ in range(hours):
        service.store._write("UPDATE pulse SET at = ?", service.time + HOUR - 61)
        service.time += HOUR
        due.beat(service.campaign)
        letters += service.letters()
    return letters


def hours_left(service):
    return [(deadline.at.timestamp() - service.time) / HOUR for deadline in service.game.table.deadlines.values()]


@pytest.mark.parametrize("error", [2 * DAY, YEAR, -YEAR, -50 * YEAR])
def test_a_game_with_moves_under_a_wrong_clock_verifies_and_loses_no_time(service, error):
    service.create("treasure", "Ada", "Ben", size=9)
    for seconds in (error, -error):
        leap(service, seconds)
        service.play_on(2)
    run(service, 2)
    assert all(69 < left <= 72 for left in hours_left(service)) and not any(service.game.table.misses.values())
    assert "The server's clock went back" in as_text(service.audit().sections())


@pytest.mark.both_databases
def test_a_year_ahead_for_a_moment_leaves_nothing_in_the_next_year(service):
    paused = service.create("treasure", "Cy", "Bot")
    service.send(0, "propose pause")
    service.create("treasure", "Ada", "Ben")
    first = to("Ada", service.letters())
    service.send(1, "away from 1 March to 7 March")
    token = next(
        line for letter in service.answer(first, "sign in") for line in letter.text.split() if "player-" in line
    )
    service.answer(first, f"revoke {access.digest_of(token)[:8]}")
    [asking] = service.write("di@example.org", "my games")

    leap(service, YEAR)
    service.store.commit(
        Commit(letters=[Letter("ed@example.org", first.raw, 1, service.time + 900, written=service.time)])
    )
    service.time += 4
    letters = leap(service, -YEAR)
    assert "was set back" in to("Operator", letters).subject
    assert (hours_left(service), service.store.troubled_letters()) == ([72, 72], [])
    assert service.campaign.game(paused).status == "paused"
    assert [row.kind for row in service.campaign.directory.awaited_in(service.id)] == ["absence"]
    assert not access.check(service.campaign, token, "api")
    assert service.campaign.directory.awaited_from("di@example.org")[0].expires <= service.time + 3 * DAY
    assert "Your games" in service.answer(asking, "confirm")[0].words
    service.audit()

    service.create("treasure", "Flo", "Gil")
    run(service, 97)
    assert service.game.table.misses == {0: 1, 1: 1}


def test_no_deadline_falls_between_a_leap_and_the_beat_that_notes_it(service):
    service.create("treasure", "Ada", "Ben")
    due.beat(service.campaign)
    service.letters()
    service.time += YEAR
    service.work()
    assert service.game.position == 2


@pytest.mark.parametrize("cause", ["the server", "the mailbox"])
def test_an_outage_does_not_use_up_the_time_to_object(service, cause):
    service.answer(service.write("ada@example.org", "new treasure with ben@example.org")[0], "confirm")
    service.id = service.store.games()[0].id
    service.send(1, "accept")
    service.send(0, "replace Ben with bot")
    assert any("Do you give up your seat" in letter.subject for letter in service.letters())
    due.beat(service.campaign)
    if cause == "the mailbox":
        service.campaign.heard_until = lambda began=service.time: began
        for _ in range(4):
            leap(service, DAY)
        service.campaign.heard_until = service.campaign.clock
    leap(service, 4 * DAY * (cause == "the server"))
    run(service, 70)
    assert (service.game.table.bots, service.game.table.misses) == (frozenset(), {})
    run(service, 3)
    assert service.game.table.bots == {1}


def test_a_game_that_a_command_made_under_a_wrong_clock_is_put_right_at_the_next_start(service):
    service.time += YEAR
    service.create("treasure", "Ada", "Ben")
    service.time -= YEAR
    service.start()
    leap(service, 0)
    assert hours_left(service) == [72, 72]


@pytest.mark.parametrize("words", ["away for 2 days", "propose pause"])
def test_an_absence_or_a_pause_from_the_wrong_year_ends_and_makes_no_days_away(service, words):
    service.create("treasure", "Ada", "Bot")
    leap(service, YEAR)
    service.send(0, words)
    assert "Please ask for it again" in " ".join(letter.words for letter in leap(service, -YEAR))
    assert (service.game.status, hours_left(service)) == ("playing", [72])
    assert "You have 20 days away left" in service.send(0, "away for 1 day").done[0].note
    service.audit()


def test_after_an_outage_letters_give_the_dates_as_they_now_are(service):
    service.answer(service.write("ada@example.org", "new treasure with ben@example.org")[0], "confirm")
    service.create("treasure", "Cy", "Di")
    service.send(0, "propose draw")
    asking, began = to("Di", service.letters()), service.campaign.now()
    letters = leap(service, 8 * DAY) + run(service, 121)
    assert when(began + timedelta(days=15)) in to("Ben", letters).words
    assert f"yes from you by {when(began + timedelta(days=11))}" in " ".join(letter.words for letter in letters)
    assert f"yes from you by {when(began + timedelta(days=3))}" in asking.words
