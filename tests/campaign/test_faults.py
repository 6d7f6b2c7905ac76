"""A bug in the rules loses nothing."""

import pbem_treasure as treasure
import pytest

from pbem.campaign import retries
from pbem.games.warlords import bot, report
from pbem.games.warlords.rules import movement, opening
from pbem.history.seen import Reader
from pbem.mail import intake
from tests.service import HOUR, OPERATOR


def crash(*arguments):
    raise ZeroDivisionError("secret detail")


@pytest.fixture
def crashed(service, monkeypatch):
    """Ben's answer has crashed the rules, after the decks were shuffled."""
    service.create()
    ada, ben = service.letters()
    service.answer(ada, "ready")
    service.before = service.game
    monkeypatch.setattr(opening.RollForFirst, "run", crash)
    return service.answer(ben, "block k3\nready")


def test_the_game_stays_as_it_was_and_the_dice_are_retired(service, crashed):
    service.start()
    assert service.game.play == service.before.play
    assert [event.type for event in service.campaign.seen(service.game, Reader(), service.before.position)] == [
        "dice_retired"
    ]
    assert service.game.table.dealing.streams == service.before.table.dealing.streams + 1


def test_the_player_and_the_operator_are_told_but_shown_no_secret(crashed):
    player, operator = crashed
    assert (player.to, operator.to) == ("ben@example.org", OPERATOR)
    assert "your orders are kept" in player.words
    assert "ZeroDivisionError" in operator.words
    assert "secret detail" not in player.words + operator.words


def test_nobody_is_timed_out_while_their_orders_are_held(service, crashed):
    service.time += 1000 * HOUR
    assert service.letters() == []
    assert service.game.play == service.before.play


def test_a_retry_runs_the_kept_orders_once_the_bug_is_fixed(service, crashed, monkeypatch):
    assert retries.retry_all(service.campaign) == (1, 0)
    assert service.letters() == []
    monkeypatch.undo()
    service.start()
    assert retries.retry_all(service.campaign) == (1, 1)
    assert (service.game.play.state.blockades, service.store.held()) == ({"k3"}, [])
    assert any("your orders have been run" in letter.words for letter in service.letters())


def test_new_orders_replace_the_held_ones(service, crashed, monkeypatch):
    monkeypatch.undo()
    service.answer(crashed[0], "block k4")
    assert (service.game.play.state.blockades, service.store.held()) == ({"k4"}, [])


def test_a_fact_that_breaks_its_schema_is_never_stored(service, monkeypatch):
    service.create("treasure", "Ada", "Ben")
    service.send(0, "dig a1")
    monkeypatch.setattr(treasure, "distance", lambda one, other: -1)
    assert service.send(1, "dig a2").status == "held"
    assert service.game.position == 3
    assert "SchemaViolation" in service.store.held()[0].error


def test_a_crash_while_only_checking_holds_nothing(service, monkeypatch):
    service.create("treasure", "Ada", "Ben")
    ada, _ = service.letters()
    monkeypatch.setattr(treasure.Round, "_choice", crash)
    player, operator = service.answer(ada, "check\ndig a1")
    assert "fault in the referee" in player.words
    assert (operator.to, service.store.held(), len(service.store.arrivals("failed"))) == (OPERATOR, [], 1)


def test_a_bot_that_crashes_is_reported_once_and_can_be_retried(service, monkeypatch):
    monkeypatch.setattr(bot, "bot", crash)
    service.create("warlords", "Ada", "Bot")
    player, operator = service.letters()
    assert ("stopped the game for now" in player.words, operator.to) == (True, OPERATOR)
    monkeypatch.undo()
    assert retries.retry_all(service.campaign) == (1, 1)
    assert service.asked == [0]


def test_a_report_that_crashes_still_leaves_the_player_a_letter_to_answer(service, monkeypatch):
    monkeypatch.setattr(report, "report", crash)
    service.create("warlords", "Ada", "Bot")
    player, operator = service.letters()
    assert operator.to == OPERATOR
    monkeypatch.undo()
    assert "ready" in service.answer(player, "status")[0].examples


def test_a_retry_sends_the_report_that_could_not_be_written_and_no_time_is_lost(service, monkeypatch):
    monkeypatch.setattr(report, "report", crash)
    service.create("warlords", "Ada", "Bot")
    service.letters()
    service.time += 100 * HOUR
    service.letters()
    monkeypatch.undo()
    service.time += HOUR
    retries.retry_all(service.campaign)
    [letter] = service.letters()
    assert ("ready" in letter.examples, service.store.stuck()) == (True, [])


def test_mail_that_was_set_aside_still_counts_after_its_deadline(service, monkeypatch):
    service.create("treasure", "Ada", "Ben")
    ada, _ = service.letters()
    monkeypatch.setattr(intake, "read_heading", crash)
    assert "It is kept" in service.answer(ada, "dig a1")[0].words
    monkeypatch.undo()
    service.time += 100 * HOUR
    service.letters()
    retries.retry_all(service.campaign)
    service.work()
    assert (service.asked, service.game.table.misses) == ([1], {0: 0})


def test_a_turn_left_open_by_held_orders_gets_its_time_afresh(service, monkeypatch):
    service.create()
    service.send(0, "ready")
    service.send(1, "ready")
    [seat] = service.asked
    monkeypatch.setattr(movement, "move", crash)
    assert service.send(seat, "move Warlord toward g7").status == "held"
    assert any("your orders are kept" in letter.words for letter in service.letters())
    monkeypatch.undo()
    service.time += 100 * HOUR
    retries.retry_all(service.campaign)
    service.letters()
    assert service.asked == [seat]


def test_a_held_resignation_is_dropped_once_its_sender_plays_on(service, monkeypatch):
    service.create("treasure", "Ada", "Ben")
    monkeypatch.setattr(treasure.Treasure, "interrupt", crash)
    assert service.send(0, "resign confirm").status == "held"
    service.send(0, "dig a1")
    assert service.store.held() == []
