"""Going away in one's own words, and booking it ahead. The clock starts on Friday 15 January 2027 at 08:00 UTC."""

import pytest

from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.people import substitutions
from tests.support.system import DAY, to


@pytest.fixture
def duel(system):
    system.create("treasure", "Ada", "Ben", timing={"turn_hours": 240})
    return system.letters()


def deadline(system, seat):
    return system.game.admin.deadlines[system.game.prompt_for(seat).id].at.timestamp()


@pytest.mark.parametrize(
    ("typed", "until"),
    [
        ("I’m away until Friday.", "22 23:59"),
        ("Sorry, I am on holiday for a week", "22 08:00"),
        ("I'll be away till next week, so bear with me", "18 23:59"),
        ("Away 5 days", "20 08:00"),
        ("end\naway until Monday", "18 23:59"),
    ],
)
def test_saying_that_one_is_away_stops_the_clock(system, duel, typed, until):
    system.answer(duel[1], typed)
    assert f"{system.game.admin.away[1]:%d %H:%M}" == until


@pytest.mark.parametrize(
    ("chat", "words"),
    [
        ("As you know I'm away until Monday", "clock stops only for a line"),
        ("I'm away from my desk", "clock stops only for a line"),
        ("I'm away until 2/3", 'You could write "away until Wednesday 3 February 2027"'),
        ("I'm away until Monday but can still play", "Your clock runs on"),
        ("I'm away for 5 weeks", "21 days away in all"),
    ],
)
def test_a_sentence_that_stops_no_clock_costs_no_turn_and_is_pointed_out(system, duel, chat, words):
    [letter] = system.answer(duel[1], f"{chat}\n\ndig a1")
    assert (words in letter.words, system.asked, system.game.admin.away) == (True, [0], {})


def test_an_order_that_follows_from_an_absence_is_played_too(system, duel):
    system.answer(duel[1], "I'm away until Friday, so dig a1")
    assert (system.asked, list(system.game.admin.away)) == ([0], [1])


@pytest.mark.both_databases
def test_a_booked_absence_starts_by_itself_and_moves_the_deadline_by_its_length(system, duel):
    before = deadline(system, 1)
    letters = system.answer(duel[1], "I'm away next week")
    assert "from Mon 18 Jan 2027, 00:00 UTC until Sun 24 Jan 2027, 23:59 UTC. You have 14" in to("Ben", letters).words
    assert "Ben will be away from Mon 18 Jan" in to("Ada", letters).words
    assert (system.wait(63, 21), deadline(system, 1)) == ([], before)
    system.start()
    system.time += 3600
    assert "Ben is away until Sun 24 Jan" in to("Ada", system.wait(1 / 60)).words
    assert deadline(system, 1) == pytest.approx(before + 7 * DAY, abs=120)
    system.audit()


def test_bookings_count_against_the_allowance_until_they_are_replaced_or_cancelled(system, duel):
    assert "11 days away left" in system.send(1, "away from 1 March for 10 days").done[0].note
    assert "6 days away left" in system.send(1, "away from 1 April for 5 days").done[0].note
    assert "you have 6 days left" in system.send(1, "away for 7 days").problems[0].reason
    [problem] = system.send(1, "away from 1 May for 7 days").problems
    assert system.send(1, problem.suggestion, dry_run=True).status == "checked"
    assert "had booked for those days. You have 14 days" in system.send(1, "away 2-3 March").done[0].note
    assert system.send(1, "back").problems[0].suggestion == "cancel my absence"
    assert "21 days away left" in system.send(1, "cancel my absence").done[0].note
    assert "absence" not in [row.kind for row in system.service.directory.awaited_in(system.id)]


@pytest.mark.parametrize("meanwhile", ["replaced", "over"])
def test_a_booking_does_not_outlive_its_seat_or_its_game(system, duel, meanwhile):
    system.send(1, "away tomorrow")
    if meanwhile == "over":
        system.send(0, "resign confirm")
    else:
        system.as_operator(lambda update: substitutions.replace_player(update, 1, NewSeat("", "dee@example.org")))
    position = system.game.position
    system.wait(18, 18)
    assert (system.game.position, system.service.directory.awaited_in(system.id)) == (position, [])
