from pbem.campaign import due
from tests.service import HOUR


def test_silence_plays_the_default_at_the_deadline_and_not_before(service):
    service.create()
    service.send(0, "ready")
    service.time += 72 * HOUR - 1
    service.letters()
    assert service.asked == [1]
    service.start()
    service.time += 2
    letters = service.letters()
    assert service.game.play.state.turn.number == 1
    assert "You let a deadline pass" in next(letter for letter in letters if letter.to.startswith("ben")).words


def test_a_turn_that_stays_open_keeps_its_deadline(service):
    service.create()
    service.send(0, "ready")
    service.send(1, "ready")
    [seat], deadlines = service.asked, service.game.table.deadlines
    service.time += HOUR
    assert service.send(seat, "move Warlord toward g7").status == "accepted"
    assert service.game.table.deadlines.keys() != deadlines.keys()
    assert list(service.game.table.deadlines.values()) == list(deadlines.values())


def test_three_missed_turns_in_a_row_lose_the_game(service):
    service.create("treasure", "Ada", "Ben")
    service.letters()
    for answers in (False, False, True, False, False, False):
        assert service.game.status == "playing"
        service.send(0, "pass")
        if answers:
            service.send(1, "pass")
        else:
            service.time += 73 * HOUR
        letters = service.letters()
    assert service.game.play.pending.ending.winners == (0,)
    assert all("3 missed turns in a row" in letter.words for letter in letters)


def test_mail_that_arrived_in_time_counts_though_it_is_handled_late(service):
    service.create("treasure", "Ada", "Ben")
    ada, _ = service.letters()
    service.time += 71 * HOUR
    service.receive(ada.reply("dig a1"))
    service.time += 5 * HOUR
    assert not due.sweep(service.campaign)
    service.work()
    doors = [(event.seat, event.door) for event in service.campaign.seen(service.game, None, 2)]
    assert doors[:2] == [(0, "mail"), (1, "deadline")]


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
    assert f"game {damaged} is damaged at position 2" in alert.words


def test_nobody_is_timed_out_on_a_letter_that_has_not_left(service):
    service.create("treasure", "Ada", "Ben")
    service.work()
    service.time += 73 * HOUR
    service.work()
    assert (service.asked, service.game.table.misses) == ([0, 1], {})
    assert "Reply by Thu 21 Jan" in service.letters()[-1].words
    service.time += 73 * HOUR
    service.work()
    assert service.game.table.misses == {0: 1, 1: 1}


def test_a_deadline_that_fell_while_the_server_was_down_begins_afresh(service):
    service.create("treasure", "Ada", "Ben")
    ada, _ = service.letters()
    service.time += 100 * HOUR
    service.start()
    due.forgive_downtime(service.campaign)
    assert len(service.letters()) == 2
    service.answer(ada, "dig a1")
    assert (service.asked, service.game.table.misses) == ([1], {0: 0})
