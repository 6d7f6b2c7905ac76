"""Reading, forking and exporting, by mail."""

import io

import pytest

from pbem.history.audit import export
from pbem.history.audit.verify import audit
from pbem.history.reports import story
from pbem.history.reports.seen import Reader
from pbem.service.audit import histories
from pbem.service.lobby import creating
from tests.support.system import to


@pytest.fixture
def running(system):
    system.create("warlords", "Ada", "Ben")
    system.send(1, "ask never")
    system.play_on(6)
    return to("Ada", system.letters())


@pytest.fixture
def finished(system, running):
    system.send(1, "resign confirm")
    return to("Ada", system.letters())


def entries(system, reader, **only):
    return list(story.story(system.game, system.store.events.links(system.id), reader, story.Filter(**only)))


def test_while_it_runs_the_log_holds_only_ones_own_knowledge(system, running):
    [letter] = system.answer(running, "log")
    assert ("You drew" in letter.words, "Ben, over HTTP" in letter.words) == (True, True)
    for secret in ("ask never", "was told", "Known to the referee", "shuffled"):
        assert secret not in letter.words
    private = entries(system, Reader(0))[2]
    assert (private.seat, private.channel, private.orders, private.lines) == (None, None, (), ())
    for typed in ("show 5 as Ben", "diff 5 6 as Ben", "export", "verify", "fork at 5"):
        assert "game is over" in system.send(0, typed).problems[0].reason


def test_when_it_is_over_its_players_see_everything(system, finished):
    [letter] = system.answer(finished, "log")
    for secret in ('Orders: "ask never"', 'Ben was told: "You drew', "The referee shuffled Ben's deck"):
        assert secret in letter.words
    card = system.service.game(system.id, 8).play.state.mind_of(1).hand[0].name
    shown = system.answer(finished, "show 8 as Ben")[0].words.split("as Ben saw it")[1]
    assert card in shown.split("== Your hand")[1].split("==")[1]


def test_the_log_is_filtered_by_seat_turn_piece_and_dice(system, running):
    everything = entries(system, Reader(0))
    assert [e.position for e in entries(system, Reader(0), seat=1)] == [
        e.position for e in everything if e.seat == "Ben"
    ]
    assert entries(system, Reader(0), turn=2) == [entry for entry in everything if entry.turn == 2] != []
    assert entries(system, Reader(0), after=6) == everything[6:]
    lines = [line for entry in entries(system, Reader(0), piece="warlord") for line in entry.lines]
    assert lines == [line for entry in everything for line in entry.lines if "Warlord" in line] != []
    assert all("(" in line or "rolled" in line for e in entries(system, Reader(0), dice=True) for line in e.lines)
    words = (
        system.answer(running, "Log turn 2 by Ada piece Warlord")[0].words
        + system.answer(running, "log turn 2 by Ben")[0].words
    )
    assert ("turn 2 ==" in words, "turn 3 ==" in words) == (True, False)


def test_a_long_log_comes_in_parts(system, running):
    for _ in range(25):
        system.send(0, "ask never")
    [letter] = system.answer(running, "log")
    assert ("== Position 1 ==" in letter.text, "log from 1" in letter.examples) == (False, True)
    assert "log from 21" in system.answer(running, "log from 1")[0].examples


def test_an_earlier_position_and_a_difference(system, running):
    [letter] = system.answer(running, "show turn 1\ndiff 5 and 7")
    assert "position 5 as Ada saw it" in letter.words
    assert ("Only at position 5" in letter.words, "Only at position 7" in letter.words) == (True, True)
    assert "look the same" in system.answer(running, "diff 2 3")[0].words


def test_the_export_comes_attached_verifies_and_holds_no_address_or_token(system, finished):
    [letter] = system.answer(finished, "export\nverify")
    [file] = letter.message.iter_attachments()
    data = file.get_content()
    assert audit(export.read(io.BytesIO(data)), [system.game.head]).game == system.game
    assert (b"example.org" in data, finished.reply_to.split("+")[1][:20].encode() in data) == (False, False)
    assert all(row.key.hex().encode() not in data for row in system.store.games.seats(system.id))
    assert "Dice against expectation" in letter.words


def test_a_player_forks_a_finished_game_and_the_others_are_invited(system, finished):
    parent = system.game
    letters = system.answer(finished, "fork at 6")
    assert "fork of game" in to("Ben", letters).words
    system.answer(to("Ben", letters), "accept")
    system.id = system.store.games.newest()[0].id
    assert system.game.desk(0).view == system.service.game(parent.id, 6).desk(0).view
    assert system.game.admin.dice_sources.commitment != parent.admin.dice_sources.commitment
    system.play_on(3)
    assert system.audit().game.id == system.id != parent.id
    assert system.service.game(parent.id) == parent


def test_a_fork_against_bots_begins_at_once(system, finished):
    letters = system.answer(finished, "fork from turn 2 against the bot")
    assert ({letter.to for letter in letters}, system.store.games.newest()[0].status) == (
        {"ada@example.org"},
        "playing",
    )


def test_a_fork_gives_its_seats_nothing_while_the_parent_runs_and_the_parent_is_told(system, running):
    parent = system.id
    fork = system.as_operator(lambda update: creating.fork(update, 6)).row.id
    assert ["The operator forked the game" in letter.words for letter in system.letters()] == [True, True]
    system.id = fork
    system.send(1, "resign confirm")
    for typed, code in (("export", "parent_running"), ("show 5 as Ben", "secret"), ("fork at 5", "running")):
        assert system.send(0, typed).problems[0].code == code
    system.id = parent
    system.send(1, "resign confirm")
    system.id = fork
    assert system.send(0, "verify").done[0].note.startswith("The audit follows")


@pytest.mark.parametrize(
    ("look", "words"),
    [
        (lambda update: histories.reader(update, "Ben"), "The operator read Ben's secrets"),
        (lambda update: histories.reader(update, secrets=True), "The operator read everyone's secrets"),
        (histories.exported, "The operator exported the game"),
    ],
)
def test_players_are_told_once_when_the_operator_reads_secrets_of_a_running_game(system, running, look, words):
    position = system.game.position
    system.as_operator(histories.reader)
    assert system.letters() == []
    system.as_operator(look)
    assert [words in letter.words for letter in system.letters()] == [True, True]
    system.as_operator(look)
    assert (system.letters(), system.game.position) == ([], position)
