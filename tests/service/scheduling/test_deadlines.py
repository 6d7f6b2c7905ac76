from datetime import timedelta

import pytest

from pbem.history.reports.seen import Reader
from pbem.service.scheduling import sweep
from tests.support.system import DAY, HOUR, to

# The clock starts on Friday 15 January 2027 at 08:00 UTC.


@pytest.fixture
def duel(system):
    """The first letters of a game in which both are asked at once."""
    system.create("treasure", "Ada", "Ben")
    return system.letters()


def deadline(system, seat):
    return system.game.admin.deadlines[system.game.prompt_for(seat).id].at.timestamp()


def test_silence_brings_one_reminder_and_then_the_default_when_the_grace_is_over(system):
    system.create()
    assert 'Reply by Mon 18 Jan 2027, 08:00 UTC, or after 1 day of grace "ready"' in system.letters()[1].words
    system.send(0, "ready")
    assert system.wait(48) == []
    [reminder] = system.wait(48)
    assert (reminder.to, "Reminder:" in reminder.subject, system.asked) == ("ben@example.org", True, [1])
    system.start()
    assert "You let a deadline pass" in to("Ben", system.wait(0.01)).words
    assert system.game.play.state.turn.number == 1


def test_a_reminder_can_be_answered(system, duel):
    system.answer(to("Ada", system.wait(50)), "dig a1")
    assert system.asked == [1]


def test_a_turn_that_stays_open_keeps_its_deadline_and_is_no_miss(system):
    system.create()
    system.send(0, "ready")
    system.send(1, "ready")
    [seat] = system.asked
    before = system.game.prompt_for(seat).id, deadline(system, seat)
    system.time += HOUR
    assert system.send(seat, "move Warlord toward g7").status == "accepted"
    assert (system.game.prompt_for(seat).id != before[0], deadline(system, seat)) == (True, before[1])
    system.wait(96)
    assert (system.asked, system.game.admin.misses[seat]) == ([1 - seat], 0)


def miss(system, turns):
    """Ada does nothing on purpose, and Ben is silent."""
    letters = []
    for _ in range(turns):
        system.send(0, "pass")
        letters = system.wait(97)
    return letters


def test_three_missed_turns_in_a_row_lose_a_game_that_was_set_up_so(system):
    system.create("treasure", "Ada", "Ben", timing={"dropout": "forfeit"})
    miss(system, 2)
    system.send(1, "pass")
    system.send(0, "pass")
    miss(system, 2)
    assert system.game.status == "playing"
    letters = miss(system, 1)[-2:]
    assert system.game.play.pending.ending.winners == (0,)
    assert all("3 missed turns in a row" in letter.words for letter in letters)
    assert system.audit().rerun > 10


def test_by_default_the_seat_passes_to_a_bot_and_everyone_is_told(system, duel):
    letters = miss(system, 3)
    assert system.game.admin.bots.keys() == {1}
    assert "A bot has taken over Ben's seat, after too many missed turns" in to("Ada", letters).words
    assert "You missed 3 turns in a row" in [letter for letter in letters if letter.to.startswith("ben")][-1].words
    assert "could not be matched" in system.answer(duel[1], "status")[0].words


def test_mail_that_arrived_in_time_counts_though_it_is_handled_late(system, duel):
    system.time += 95 * HOUR
    system.receive(duel[0].reply("dig a1"))
    system.time += 5 * HOUR
    assert not sweep.sweep(system.service)
    system.work()
    channels = [(event.seat, event.channel) for event in system.service.seen(system.game, Reader(), 2)]
    assert channels[:2] == [(0, "mail"), (1, "deadline")]


def test_an_overdue_game_still_writes_its_letters_while_the_mailbox_cannot_be_read(system, duel):
    heard = system.time
    system.service.heard_until = lambda: heard
    system.time += 100 * HOUR
    system.send(0, "say Are you there?")
    assert "Are you there?" in to("Ben", system.letters()).words
    assert system.asked == [0, 1]


def test_weekends_can_be_left_out(system):
    system.create("treasure", "Ada", "Ben", timing={"weekends": False})
    assert "Reply by Wed 20 Jan 2027, 08:00 UTC" in system.letters()[0].words


def test_whose_weekend_it_is_matters(system):
    """It is 21:00 on Friday in Auckland, so only three of the ten hours run before its weekend."""
    system.create("treasure", "Ada", "Ben", timing={"weekends": False, "zone": "Pacific/Auckland", "turn_hours": 10})
    assert "Reply by Sun 17 Jan 2027, 18:00 UTC" in system.letters()[0].words


def test_bots_play_a_game_out_by_themselves(system):
    system.create("treasure", "Bot A", "Bot B")
    system.work()
    assert (system.game.status, system.store.games.row(system.id).due) == ("finished", None)


def test_a_damaged_game_stops_no_other_and_the_operator_is_told(system):
    damaged = system.create("treasure", "Bot A", "Bot B")
    system.store.database.run("UPDATE stored_events SET originator_version = 9 WHERE originator_version = 2")
    system.start()
    system.create("treasure", "Bot A", "Bot B")
    [alert] = system.letters()
    assert system.game.status == "finished"
    assert (f"Game {damaged} is damaged" in alert.subject, "event 2 is missing" in alert.words) == (True, True)


def test_nobody_is_timed_out_on_a_letter_that_has_not_left_and_the_wait_is_given_back(system):
    system.create("treasure", "Ada", "Ben")
    start = system.time
    for _ in range(21):
        system.work()
        system.time += 6 * HOUR
    assert (system.asked, system.game.admin.misses) == ([0, 1], {})
    system.letters()
    assert "Time was given back" in to("Ada", system.wait(1)).words
    assert deadline(system, 0) == start + (126 + 72) * HOUR
    system.wait(96)
    assert system.game.admin.misses == {0: 1, 1: 1}


@pytest.mark.parametrize("down", [10, 200])
def test_the_time_that_the_server_was_down_is_given_back(system, down):
    system.store.heartbeat.beat(system.time)
    system.create("treasure", "Ada", "Ben")
    ada, _ = system.letters()
    before = deadline(system, 0)
    system.time += down * HOUR
    system.start()
    system.store.heartbeat.beat(system.time)
    assert "Time was given back" in to("Ada", system.wait(40)).words
    assert deadline(system, 0) == before + down * HOUR
    system.answer(ada, "dig a1")
    assert (system.asked, system.game.admin.misses) == ([1], {0: 0})


def test_a_players_clock_stands_still_while_they_are_away(system, duel):
    before = deadline(system, 1)
    letters = system.answer(duel[1], "Hi!\nAway until 25 January.\n\nBen")
    assert "until Mon 25 Jan 2027, 23:59 UTC. You have 10 days away left" in to("Ben", letters).words
    assert "Ben is away until Mon 25 Jan" in to("Ada", letters).words
    assert deadline(system, 1) == before + timedelta(days=10, hours=15, minutes=59).total_seconds()


def test_a_turn_that_comes_up_during_an_absence_starts_on_the_return(system, duel):
    system.send(1, "away for 2 weeks\ndig a1")
    system.send(0, "pass")
    assert deadline(system, 1) == system.time + 17 * DAY
    assert deadline(system, 0) == system.time + 3 * DAY


def test_coming_back_early_refunds_the_budget_and_gains_no_time(system, duel):
    before = deadline(system, 1)
    system.send(1, "away for 20 days")
    system.time += 2 * DAY
    assert "19 days away left" in system.send(1, "back").done[0].note
    assert deadline(system, 1) == before + 2 * DAY
    [problem] = system.send(1, "away for 20 days").problems
    assert ("you have 19 days left" in problem.reason, problem.suggestion) == (True, "away for 19 days")
    assert system.send(1, problem.suggestion).status == "answered"


def test_an_ambiguous_date_is_asked_about_and_nothing_is_done(system, duel):
    [letter] = system.answer(duel[1], "away until 2/3\ndig a1")
    assert "could be Wednesday 3 February 2027 or Tuesday 2 March 2027" in letter.words
    assert system.game.position == 2
    assert "Wed 3 Feb" in to("Ben", system.answer(letter, letter.examples[0])).words


def test_dates_are_read_and_shown_in_the_players_own_zone(system, duel):
    [letter] = system.answer(duel[1], "timezone New York")
    assert "Reply by Mon 18 Jan 2027, 03:00 EST" in letter.words
    letters = system.answer(letter, "away until Tuesday 6pm")
    assert "until Tue 19 Jan 2027, 18:00 EST" in to("Ben", letters).words
    assert "until Tue 19 Jan 2027, 23:00 UTC" in to("Ada", letters).words


def test_with_no_zone_set_a_date_is_read_by_the_clock_of_the_mail(system, duel):
    letters = system.answer(duel[1], "away until tomorrow 9:00", Date="Fri, 15 Jan 2027 17:00:00 +0900")
    assert "until Sat 16 Jan 2027, 00:00 UTC" in to("Ada", letters).words


def test_an_absence_over_working_days_gives_back_working_days(system):
    system.time += 3 * DAY
    system.create("treasure", "Ada", "Ben", timing={"weekends": False})
    system.send(0, "away for 4 days")
    assert deadline(system, 0) == system.time + 9 * DAY
    system.send(0, "back")
    assert deadline(system, 0) == system.time + 3 * DAY


def test_an_absence_counts_though_the_orders_with_it_came_too_late(system, duel):
    system.send(0, "dig a1")
    letter = system.answer(duel[0], "away until the end of January\ndig a2")[0]
    assert ("None of your orders" in letter.words, "until Sun 31 Jan" in letter.words) == (True, True)
    assert 0 in system.game.admin.away


def test_sealed_orders_can_be_replaced_until_the_last_have_come_and_no_time_is_gained(system, duel):
    before = deadline(system, 0)
    [receipt] = system.answer(duel[0], "dig a1")
    system.time += DAY
    assert 'below the word "retract"' in system.answer(duel[0], "dig a2")[0].words
    assert "not carried out" in system.answer(receipt, "retract\ndig z99")[0].subject
    system.answer(receipt, "retract")
    assert (system.asked, deadline(system, 0)) == ([0, 1], before)
    system.send(0, "dig a3")
    system.answer(duel[0], "Retract my orders\ndig a4")
    system.send(1, "pass")
    assert [hole.square for hole in system.game.play.state.holes] == ["a4"]
    assert system.send(0, "retract").problems[0].code == "not_sealed"
    system.audit()


def test_a_round_of_lshtg_runs_only_the_orders_that_replaced_the_first(system):
    system.create("lshtg", "Ada", "Ben", "Cy")
    system.play_on(3)
    system.send(0, "queue Home 5 Scout")
    assert system.send(0, "retract\nqueue Home 3 Warrior", dry_run=True).status == "checked"
    assert system.send(0, "retract\nqueue Home 3 Warrior").status == "accepted"
    system.send(1, "end")
    system.send(2, "end")
    produced = {unit.kind for unit in system.audit().game.desk(0).view.units}
    assert ("Warrior" in produced, "Scout" in produced) == (True, False)
