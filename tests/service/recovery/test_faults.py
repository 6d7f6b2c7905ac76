"""A bug in the rules loses nothing."""

import pbem_treasure as treasure
import pytest

from pbem.games.warlords.rules import movement, opening
from pbem.history.formats import format_of
from pbem.history.reports.seen import Reader
from pbem.mail.inbound import intake
from pbem.service.recovery import retries
from tests.support.system import HOUR, OPERATOR


def crash(*arguments):
    raise ZeroDivisionError("secret detail")


@pytest.fixture
def crashed(system, monkeypatch):
    """Ben's answer has crashed the rules, after the decks were shuffled."""
    system.create()
    ada, ben = system.letters()
    system.answer(ada, "ready")
    system.before = system.game
    monkeypatch.setattr(opening.RollForFirst, "run", crash)
    return system.answer(ben, "block k3\nready")


def test_the_game_stays_as_it_was_and_the_dice_are_retired(system, crashed):
    system.start()
    assert system.game.play == system.before.play
    assert [event.type for event in system.service.seen(system.game, Reader(), system.before.position)] == [
        "dice_retired"
    ]
    assert system.game.admin.dice_sources.streams == system.before.admin.dice_sources.streams + 1


def test_the_player_and_the_operator_are_told_but_shown_no_secret(crashed):
    player, operator = crashed
    assert (player.to, operator.to) == ("ben@example.org", OPERATOR)
    assert "your orders are kept" in player.words
    assert "ZeroDivisionError" in operator.words
    assert "secret detail" not in player.words + operator.words


def test_nobody_is_timed_out_while_their_orders_are_held(system, crashed):
    system.time += 1000 * HOUR
    assert system.letters() == []
    assert system.game.play == system.before.play


def test_a_retry_runs_the_kept_orders_once_the_bug_is_fixed(system, crashed, monkeypatch):
    assert retries.retry_all(system.service) == (1, 0)
    assert system.letters() == []
    monkeypatch.undo()
    system.start()
    assert retries.retry_all(system.service) == (1, 1)
    assert (system.game.play.state.blockades, system.store.games.held()) == ({"k3"}, [])
    assert any("your orders have been run" in letter.words for letter in system.letters())


def test_new_orders_replace_the_held_ones(system, crashed, monkeypatch):
    monkeypatch.undo()
    system.answer(crashed[0], "block k4")
    assert (system.game.play.state.blockades, system.store.games.held()) == ({"k4"}, [])


def test_a_fact_that_breaks_its_schema_is_never_stored(system, monkeypatch):
    system.create("treasure", "Ada", "Ben")
    system.send(0, "dig a1")
    monkeypatch.setattr(treasure.CHART, "distance", lambda one, other: -1)
    assert system.send(1, "dig a2").status == "held"
    assert system.game.position == 3
    assert "SchemaViolation" in system.store.games.held()[0].error


def test_a_crash_while_only_checking_holds_nothing(system, monkeypatch):
    system.create("treasure", "Ada", "Ben")
    ada, _ = system.letters()
    monkeypatch.setattr(treasure.Round, "choice", crash)
    player, operator = system.answer(ada, "check\ndig a1")
    assert "fault in the referee" in player.words
    assert (operator.to, system.store.games.held(), len(system.store.inbox.arrivals("failed"))) == (OPERATOR, [], 1)


def test_a_bot_that_crashes_is_reported_once_and_can_be_retried(system, monkeypatch):
    monkeypatch.setattr(format_of("warlords").ruleset, "bot", crash)
    system.create("warlords", "Ada", "Bot")
    player, operator = system.letters()
    assert ("stopped the game for now" in player.words, operator.to) == (True, OPERATOR)
    monkeypatch.undo()
    assert retries.retry_all(system.service) == (1, 1)
    assert system.asked == [0]


def test_a_report_that_crashes_still_leaves_the_player_a_letter_to_answer(system, monkeypatch):
    monkeypatch.setattr(format_of("warlords").ruleset, "report", crash)
    system.create("warlords", "Ada", "Bot")
    player, operator = system.letters()
    assert operator.to == OPERATOR
    monkeypatch.undo()
    assert "ready" in system.answer(player, "status")[0].examples


def test_a_retry_sends_the_report_that_could_not_be_written_and_no_time_is_lost(system, monkeypatch):
    monkeypatch.setattr(format_of("warlords").ruleset, "report", crash)
    system.create("warlords", "Ada", "Bot")
    system.letters()
    system.time += 100 * HOUR
    system.letters()
    monkeypatch.undo()
    system.time += HOUR
    retries.retry_all(system.service)
    [letter] = system.letters()
    assert ("ready" in letter.examples, system.store.games.stuck()) == (True, [])


def test_mail_that_was_set_aside_still_counts_after_its_deadline(system, monkeypatch):
    system.create("treasure", "Ada", "Ben")
    ada, _ = system.letters()
    monkeypatch.setattr(intake, "read_heading", crash)
    assert "It is kept" in system.answer(ada, "dig a1")[0].words
    monkeypatch.undo()
    system.time += 100 * HOUR
    system.letters()
    retries.retry_all(system.service)
    system.work()
    assert (system.asked, system.game.admin.misses) == ([1], {0: 0})


def test_a_turn_left_open_by_held_orders_gets_its_time_afresh(system, monkeypatch):
    system.create()
    system.send(0, "ready")
    system.send(1, "ready")
    [seat] = system.asked
    monkeypatch.setattr(movement, "move", crash)
    assert system.send(seat, "move Warlord toward g7").status == "held"
    assert any("your orders are kept" in letter.words for letter in system.letters())
    monkeypatch.undo()
    system.time += 100 * HOUR
    retries.retry_all(system.service)
    system.letters()
    assert system.asked == [seat]


def test_a_held_resignation_is_dropped_once_its_sender_plays_on(system, monkeypatch):
    system.create("treasure", "Ada", "Ben")
    monkeypatch.setattr(treasure.Treasure, "interrupt", crash)
    assert system.send(0, "resign confirm").status == "held"
    system.send(0, "dig a1")
    assert system.store.games.held() == []
