from datetime import timedelta

import pytest

from pbem.campaign import due
from pbem.history.seen import Reader
from tests.service import DAY, HOUR, to

# The clock starts on Friday 15 January 2027 at 08:00 UTC.


@pytest.fixture
def duel(service):
    """The first letters of a game in which both are asked at once."""
    service.create("treasure", "Ada", "Ben")
    return service.letters()


def deadline(service, seat):
    return service.game.table.deadlines[service.game.prompt_for(seat).id].at.timestamp()


def test_silence_brings_one_reminder_and_then_the_default_when_the_grace_is_over(service):
    service.create()
    assert 'Reply by Mon 18 Jan 2027, 08:00 UTC, or after 1 day of grace "ready"' in service.letters()[1].words
    service.send(0, "ready")
    assert service.wait(48) == []
    [reminder] = service.wait(48)
    assert (reminder.to, "Reminder:" in reminder.subject, service.asked) == ("ben@example.org", True, [1])
    service.start()
    assert "You let a deadline pass" in to("Ben", service.wait(0.01)).words
    assert service.game.play.state.turn.number == 1


def test_a_reminder_can_be_answered(service, duel):
    service.answer(to("Ada", service.wait(50)), "dig a1")
    assert service.asked == [1]


def test_a_turn_that_stays_open_keeps_its_deadline_and_is_no_miss(service):
    service.create()
    service.send(0, "ready")
    service.send(1, "ready")
    [seat] = service.asked
    before = service.game.prompt_for(seat).id, deadline(service, seat)
    service.time += HOUR
    assert service.send(seat, "move Warlord toward g7").status == "accepted"
    assert (service.game.prompt_for(seat).id != before[0], deadline(service, seat)) == (True, before[1])
    service.wait(96)
    assert (service.asked, service.game.table.misses[seat]) == ([1 - seat], 0)


def miss(service, turns):
    """Ada does nothing on purpose, and Ben is silent."""
    letters = []
    for _ in range(turns):
        service.send(0, "pass")
        letters = service.wait(97)
    return letters


def test_three_missed_turns_in_a_row_lose_a_game_that_was_set_up_so(service):
    service.create("treasure", "Ada", "Ben", timing={"dropout": "forfeit"})
    miss(service, 2)
    service.send(1, "pass")
    service.send(0, "pass")
    miss(service, 2)
    assert service.game.status == "playing"
    letters = miss(service, 1)[-2:]
    assert service.game.play.pending.ending.winners == (0,)
    assert all("3 missed turns in a row" in letter.words for letter in letters)
    assert service.audit().rerun > 10


def test_by_default_the_seat_passes_to_a_bot_and_everyone_is_told(service, duel):
    letters = miss(service, 3)
    assert service.game.table.bots == {1}
    assert "A bot has taken over Ben's seat, after too many missed turns" in to("Ada", letters).words
    assert "You missed 3 turns in a row" in [letter for letter in letters if letter.to.startswith("ben")][-1].words
    assert "could not be matched" in service.answer(duel[1], "status")[0].words


def test_mail_that_arrived_in_time_counts_though_it_is_handled_late(service, duel):
    service.time += 95 * HOUR
    service.receive(duel[0].reply("dig a1"))
    service.time += 5 * HOUR
    assert not due.sweep(service.campaign)
    service.work()
    doors = [(event.seat, event.door) for event in service.campaign.seen(service.game, Reader(), 2)]
    assert doors[:2] == [(0, "mail"), (1, "deadline")]


def test_an_overdue_game_still_writes_its_letters_while_the_mailbox_cannot_be_read(service, duel):
    heard = service.time
    service.campaign.heard_until = lambda: heard
    service.time += 100 * HOUR
    service.send(0, "say Are you there?")
    assert "Are you there?" in to("Ben", service.letters()).words
    assert service.asked == [0, 1]


def test_weekends_can_be_left_out(service):
    service.create("treasure", "Ada", "Ben", timing={"weekends": False})
    assert "Reply by Wed 20 Jan 2027, 08:00 UTC" in service.letters()[0].words


def test_whose_weekend_it_is_matters(service):
    """It is 21:00 on Friday in Auckland, so only three of the ten hours run before its weekend."""
    service.create("treasure", "Ada", "Ben", timing={"weekends": False, "zone": "Pacific/Auckland", "turn_hours": 10})
    assert "Reply by Sun 17 Jan 2027, 18:00 UTC" in service.letters()[0].words


def test_bots_play_a_game_out_by_themselves(service):
    service.create("treasure", "Bot A", "Bot B")
    service.work()
    assert (service.game.status, service.store.game(service.id).due) == ("finished", None)


def test_a_damaged_game_stops_no_other_and_the_operator_is_told(service):
    damaged = service.create("treasure", "Bot A", "Bot B")
    service.store._write("UPDATE stored_events SET originator_version = 9 WHERE originator_version = 2")
    service.start()
    service.create("treasure", "Bot A", "Bot B")
    [alert] = service.letters()
    assert service.game.status == "finished"
    assert (f"Game {damaged} is damaged" in alert.subject, "event 2 is missing" in alert.words) == (True, True)


def test_nobody_is_timed_out_on_a_letter_that_has_not_left_and_the_wait_is_given_back(service):
    service.create("treasure", "Ada", "Ben")
    start = service.time
    for _ in range(21):
        service.work()
        service.time += 6 * HOUR
    assert (service.asked, service.game.table.misses) == ([0, 1], {})
    service.letters()
    assert "Time was given back" in to("Ada", service.wait(1)).words
    assert deadline(service, 0) == start + (126 + 72) * HOUR
    service.wait(96)
    assert service.game.table.misses == {0: 1, 1: 1}


@pytest.mark.parametrize("down", [10, 200])
def test_the_time_that_the_server_was_down_is_given_back(service, down):
    service.store.beat(service.time)
    service.create("treasure", "Ada", "Ben")
    ada, _ = service.letters()
    before = deadline(service, 0)
    service.time += down * HOUR
    service.start()
    service.store.beat(service.time)
    assert "Time was given back" in to("Ada", service.wait(40)).words
    assert deadline(service, 0) == before + down * HOUR
    service.answer(ada, "dig a1")
    assert (service.asked, service.game.table.misses) == ([1], {0: 0})


def test_a_players_clock_stands_still_while_they_are_away(service, duel):
    before = deadline(service, 1)
    letters = service.answer(duel[1], "Hi!\nAway until 25 January.\n\nBen")
    assert "until Mon 25 Jan 2027, 23:59 UTC. You have 10 days away left" in to("Ben", letters).words
    assert "Ben is away until Mon 25 Jan" in to("Ada", letters).words
    assert deadline(service, 1) == before + timedelta(days=10, hours=15, minutes=59).total_seconds()


def test_a_turn_that_comes_up_during_an_absence_starts_on_the_return(service, duel):
    service.send(1, "away for 2 weeks\ndig a1")
    service.send(0, "pass")
    assert deadline(service, 1) == service.time + 17 * DAY
    assert deadline(service, 0) == service.time + 3 * DAY


def test_coming_back_early_refunds_the_budget_and_gains_no_time(service, duel):
    before = deadline(service, 1)
    service.send(1, "away for 20 days")
    service.time += 2 * DAY
    assert "19 days away left" in service.send(1, "back").done[0].note
    assert deadline(service, 1) == before + 2 * DAY
    [problem] = service.send(1, "away for 20 days").problems
    assert ("you have 19 days left" in problem.reason, problem.suggestion) == (True, "away for 19 days")
    assert service.send(1, problem.suggestion).status == "answered"


def test_an_ambiguous_date_is_asked_about_and_nothing_is_done(service, duel):
    [letter] = service.answer(duel[1], "away until 2/3\ndig a1")
    assert "could be Wednesday 3 February 2027 or Tuesday 2 March 2027" in letter.words
    assert service.game.position == 2
    assert "Wed 3 Feb" in to("Ben", service.answer(letter, letter.examples[0])).words


def test_dates_are_read_and_shown_in_the_players_own_zone(service, duel):
    [letter] = service.answer(duel[1], "timezone New York")
    assert "Reply by Mon 18 Jan 2027, 03:00 EST" in letter.words
    letters = service.answer(letter, "away until Tuesday 6pm")
    assert "until Tue 19 Jan 2027, 18:00 EST" in to("Ben", letters).words
    assert "until Tue 19 Jan 2027, 23:00 UTC" in to("Ada", letters).words


def test_with_no_zone_set_a_date_is_read_by_the_clock_of_the_mail(service, duel):
    letters = service.answer(duel[1], "away until tomorrow 9:00", Date="Fri, 15 Jan 2027 17:00:00 +0900")
    assert "until Sat 16 Jan 2027, 00:00 UTC" in to("Ada", letters).words


def test_an_absence_over_working_days_gives_back_working_days(service):
    service.time += 3 * DAY
    service.create("treasure", "Ada", "Ben", timing={"weekends": False})
    service.send(0, "away for 4 days")
    assert deadline(service, 0) == service.time + 9 * DAY
    service.send(0, "back")
    assert deadline(service, 0) == service.time + 3 * DAY


def test_an_absence_counts_though_the_orders_with_it_came_too_late(service, duel):
    service.send(0, "dig a1")
    letter = service.answer(duel[0], "away until the end of January\ndig a2")[0]
    assert ("None of your orders" in letter.words, "until Sun 31 Jan" in letter.words) == (True, True)
    assert 0 in service.game.table.away


def test_sealed_orders_can_be_replaced_until_the_last_have_come_and_no_time_is_gained(service, duel):
    before = deadline(service, 0)
    [receipt] = service.answer(duel[0], "dig a1")
    service.time += DAY
    assert 'below the word "retract"' in service.answer(duel[0], "dig a2")[0].words
    assert "not carried out" in service.answer(receipt, "retract\ndig z99")[0].subject
    service.answer(receipt, "retract")
    assert (service.asked, deadline(service, 0)) == ([0, 1], before)
    service.send(0, "dig a3")
    service.answer(duel[0], "Retract my orders\ndig a4")
    service.send(1, "pass")
    assert [hole.square for hole in service.game.play.state.holes] == ["a4"]
    assert service.send(0, "retract").problems[0].code == "not_sealed"
    service.audit()


def test_a_round_of_lshtg_runs_only_the_orders_that_replaced_the_first(service):
    service.create("lshtg", "Ada", "Ben", "Cy")
    service.play_on(3)
    service.send(0, "queue Home 5 Scout")
    assert service.send(0, "retract\nqueue Home 3 Warrior", dry_run=True).status == "checked"
    assert service.send(0, "retract\nqueue Home 3 Warrior").status == "accepted"
    service.send(1, "end")
    service.send(2, "end")
    produced = {unit.kind for unit in service.audit().game.desk(0).view.units}
    assert ("Warrior" in produced, "Scout" in produced) == (True, False)
