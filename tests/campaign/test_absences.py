"""Going away in one's own words, and booking it ahead. The clock starts on Friday 15 January 2027 at 08:00 UTC."""

import pytest

from pbem.campaign import seats
from pbem.campaign.seating import NewSeat
from tests.service import DAY, to


@pytest.fixture
def duel(service):
    service.create("treasure", "Ada", "Ben", timing={"turn_hours": 240})
    return service.letters()


def deadline(service, seat):
    return service.game.table.deadlines[service.game.prompt_for(seat).id].at.timestamp()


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
def test_saying_that_one_is_away_stops_the_clock(service, duel, typed, until):
    service.answer(duel[1], typed)
    assert f"{service.game.table.away[1]:%d %H:%M}" == until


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
def test_a_sentence_that_stops_no_clock_costs_no_turn_and_is_pointed_out(service, duel, chat, words):
    [letter] = service.answer(duel[1], f"{chat}\n\ndig a1")
    assert (words in letter.words, service.asked, service.game.table.away) == (True, [0], {})


@pytest.mark.both_databases
def test_a_booked_absence_starts_by_itself_and_moves_the_deadline_by_its_length(service, duel):
    before = deadline(service, 1)
    letters = service.answer(duel[1], "I'm away next week")
    assert "from Mon 18 Jan 2027, 00:00 UTC until Sun 24 Jan 2027, 23:59 UTC. You have 14" in to("Ben", letters).words
    assert "Ben will be away from Mon 18 Jan" in to("Ada", letters).words
    assert (service.wait(63, 21), deadline(service, 1)) == ([], before)
    service.start()
    service.time += 3600
    assert "Ben is away until Sun 24 Jan" in to("Ada", service.wait(1 / 60)).words
    assert deadline(service, 1) == pytest.approx(before + 7 * DAY, abs=120)
    service.audit()


def test_bookings_count_against_the_allowance_until_they_are_replaced_or_cancelled(service, duel):
    assert "11 days away left" in service.send(1, "away from 1 March for 10 days").done[0].note
    assert "6 days away left" in service.send(1, "away from 1 April for 5 days").done[0].note
    assert "you have 6 days left" in service.send(1, "away for 7 days").problems[0].reason
    [problem] = service.send(1, "away from 1 May for 7 days").problems
    assert service.send(1, problem.suggestion, dry_run=True).status == "checked"
    assert "had booked for those days. You have 14 days" in service.send(1, "away 2-3 March").done[0].note
    assert "cancel my absence" in service.send(1, "back").problems[0].reason
    assert "21 days away left" in service.send(1, "cancel my absence").done[0].note
    assert "absence" not in [row.kind for row in service.campaign.directory.awaited_in(service.id)]


@pytest.mark.parametrize("meanwhile", ["replaced", "over"])
def test_a_booking_does_not_outlive_its_seat_or_its_game(service, duel, meanwhile):
    service.send(1, "away tomorrow")
    if meanwhile == "over":
        service.send(0, "resign confirm")
    else:
        service.as_operator(lambda sitting: seats.replace_player(sitting, 1, NewSeat("", "dee@example.org")))
    position = service.game.position
    service.wait(18, 18)
    assert (service.game.position, service.campaign.directory.awaited_in(service.id)) == (position, [])
