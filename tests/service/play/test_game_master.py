"""An organiser with no seat, by mail."""

import io

import pytest
from msgspec import structs

from pbem.history import events
from pbem.history.audit import export
from pbem.history.audit.verify import audit
from pbem.history.procedure import Procedure, Unsound
from pbem.service.recovery import integrity
from tests.support.mastering import OLGA, invited, mastered
from tests.support.matches import SHIPPED
from tests.support.system import DAY, to

DECIDES = "option master decides"
LIFE = "ruling set life of Ada's Warlord to 7 because Heal was counted twice"
MOTIONS = {
    LIFE: lambda game: game.play.state.warlord_of(0).life == 7,
    "rewind to 4 because of a slip": lambda game: game.admin.rewinds[0][1] == 4,
    "undo": lambda game: bool(game.admin.rewinds),
    "propose pause for 3 days": lambda game: game.status == "paused",
    "pace turn 5 days, grace 12 hours": lambda game: (game.timing.turn_hours, game.timing.grace_hours) == (120, 12),
    "Change the pace to 1 day a turn because we are slow": lambda game: game.timing.turn_hours == 24,
    "option turn 2 days": lambda game: game.timing.turn_hours == 48,
    "declare Ben the winner because time is up": lambda game: game.play.pending.ending.winners == (1,),
    "End the game with Ada as the winner.": lambda game: game.play.pending.ending.winners == (0,),
    "declare Ada and Ben joint winners": lambda game: game.play.pending.ending.winners == (0, 1),
    "declare that Ben wins": lambda game: game.play.pending.ending.winners == (1,),
    "pace 2 days": lambda game: game.timing.turn_hours == 48,
    "declare a draw": lambda game: game.play.pending.ending.winners == (0, 1),
    "declare no winner": lambda game: game.play.pending.ending.winners == (),
}


def listed_by_the_audit(system):
    return " ".join(system.audit().notable)


@pytest.mark.parametrize(
    ("options", "words"), [((), "only if all the players vote for it"), ((DECIDES,), "alone, with no vote")]
)
def test_the_invitation_names_her_and_says_whether_she_needs_a_vote(system, options, words):
    letter = to("Ben", invited(system, *options))
    assert ("Olga K invites you" in letter.subject, words in letter.words) == (True, True)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("rewind to 4 because of a slip", "a slip"),
        ("rewind to 4 as a result of a slip", "a slip"),
        ("rewind to 4, reason being a slip", "a slip"),
        ("rewind to 4 because of course it was a slip", "of course it was a slip"),
        ("rewind to 4 because offers crossed", "offers crossed"),
        ("undo because of a slip", "a slip"),
        ("ruling set life of Ada's Warlord to 7 because of a slip", "a slip"),
        ("propose pause for 3 days Because Of exams", "exams"),
        ("propose draw because of the time", "the time"),
        ("propose abandon because of the time", "the time"),
        ("declare Ben the winner because of the time", "the time"),
        ("pace 2 days because of exams", "exams"),
    ],
)
def test_a_reason_is_recorded_without_the_words_that_open_it(system, line, reason):
    system.answer(mastered(system), line)
    assert system.game.admin.voting.open.reason == reason


def test_whoever_has_accepted_is_asked_again_if_she_takes_more_power(system):
    letters = invited(system)
    system.answer(to("Ada", letters), "accept")
    again = to("Ada", system.answer(to("Olga", letters), DECIDES))
    assert ("accept" in again.examples, "with no vote" in again.words) == (True, True)


def test_a_player_cannot_be_a_master_who_decides(system):
    [asking] = system.write(OLGA, f"new warlords with ada@example.org\n{DECIDES}")
    [answer] = system.answer(asking, "confirm")
    assert ("Only an organiser with no seat" in answer.words, system.store.games.count()) == (True, 0)


@pytest.mark.parametrize("line", MOTIONS)
def test_by_default_her_word_waits_for_every_players_vote(system, line):
    letter = mastered(system)
    before = system.game
    letters = system.answer(letter, line)
    assert "The organiser proposes" in to("Ada", letters).words
    system.answer(to("Ada", letters), "vote yes")
    assert (system.game.play, system.game.timing, system.game.status) == (before.play, before.timing, "playing")
    assert "was carried" in to("Olga", system.answer(to("Ben", letters), "vote yes")).words
    assert MOTIONS[line](system.game)
    assert "The organiser proposed" in listed_by_the_audit(system)


@pytest.mark.parametrize("line", MOTIONS)
def test_a_master_who_decides_needs_no_vote(system, line):
    letters = system.answer(mastered(system, DECIDES), line)
    assert MOTIONS[line](system.game)
    assert all("The organiser decided on" in to(name, letters).words for name in ("Ada", "Ben"))
    system.start()
    assert (MOTIONS[line](system.game), "The organiser decided on" in listed_by_the_audit(system)) == (True, True)


def test_an_audit_refuses_a_decision_that_needed_a_vote(system):
    mastered(system)
    game, now = system.game, system.service.now()
    alone = events.VoteOpened(1, game.position + 1, now, "organiser", events.Award((0,)), "", (), now)
    Procedure().check(game, structs.replace(alone, voters=(0, 1)))
    for forged in (alone, events.PaceChanged(1, game.position + 1, now, events.Timing(turn_hours=1), ())):
        with pytest.raises(Unsound):
            Procedure().check(game, forged)


def test_she_hears_of_a_refusal_and_can_withdraw(system):
    letter = mastered(system)
    letters = system.answer(letter, "declare a draw")
    assert "was refused" in to("Olga", system.answer(to("Ben", letters), "vote no")).words
    system.answer(letter, "declare a draw")
    assert "You have agreed already" in to("Olga", system.answer(letter, "vote yes")).words
    system.answer(letter, "vote no")
    assert (system.game.admin.voting.open, system.game.status) == (None, "playing")


@pytest.mark.parametrize("line", ["announce: I win", "nudge Ben", "declare Ada the winner"])
def test_a_player_has_none_of_her_words(system, line):
    mastered(system, DECIDES)
    position = system.game.position
    assert (system.send(0, line).problems[0].code, system.game.position) == ("not_organiser", position)


def test_an_announcement_reaches_all_whole_and_stays_out_of_the_export(system):
    letters = system.answer(mastered(system), "announce: Pizza on Friday;\nbring dice, thanks\n\nOlga")
    said = 'The organiser announces: "Pizza on Friday; bring dice, thanks"'
    assert [said in to(name, letters).words for name in ("Ada", "Ben")] == [True, True]
    assert (b"Pizza" in system.export(), "made an announcement" in listed_by_the_audit(system)) == (False, True)
    [asking] = system.write(OLGA, "erase my details")
    system.answer(system.answer(asking, "confirm")[0], "confirm")
    assert [message for message in system.service.directory.messages(system.id) if "Pizza" in message.text] == []


def test_a_nudge_reminds_only_whom_the_game_waits_for_and_once_a_day(system):
    letter = mastered(system)
    name = system.game.names[system.asked[0]]
    letters = system.answer(letter, "nudge")
    assert sorted(each.to for each in letters) == [f"{name.lower()}@example.org", OLGA]
    assert "The organiser nudged" in to(name, letters).words
    assert "within the last day" in to("Olga", system.answer(letter, "nudge")).words
    assert "nudged those whom" in listed_by_the_audit(system)


def test_a_pause_that_she_decided_on_is_hers_to_end(system):
    letter = mastered(system, DECIDES)
    system.answer(letter, "pause for 3 days")
    assert "Only the organiser" in system.send(0, "resume").problems[0].reason
    system.answer(letter, "resume")
    assert (system.game.status, "The organiser ended the pause" in listed_by_the_audit(system)) == ("playing", True)


def test_a_quicker_pace_costs_nobody_time_that_they_had(system):
    letter = mastered(system, DECIDES)
    moves = system.played()
    system.send(1 - system.asked[0], "away for 10 days")
    system.answer(letter, "pace turn 1 hour, response 1 hour, grace 0, away 1 day")
    assert system.send(1 - system.asked[0], "back").status == "answered"
    system.wait(90)
    assert system.played() == moves
    assert "let a deadline pass" in " ".join(each.words for each in system.wait(7, step=1) if each.to == OLGA)
    assert "The pace is changed" in listed_by_the_audit(system)


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_she_sees_no_secrets_while_it_runs(system, ruleset):
    letter = mastered(system, DECIDES, ruleset=ruleset)
    for line in ("export", "verify", "show 3 as Ada", "fork at 3"):
        assert to("Olga", system.answer(letter, line)).subject.endswith("Nothing was done")
    words = to("Olga", system.answer(letter, "status\nlog")).words
    assert ("until" in words, "Orders:" in words, "Your hand" in words) == (True, False, False)


def test_she_exports_and_rematches_a_finished_game_but_cannot_reopen_it_alone(system):
    letter = mastered(system, DECIDES)
    system.answer(letter, "declare Ben the winner")
    for _ in range(2):
        [file] = to("Olga", system.answer(letter, "export")).message.iter_attachments()
    found = audit(export.read(io.BytesIO(file.get_content())))
    assert " ".join(found.notable).count("The organiser exported") == 1
    system.answer(letter, "rewind to 4")
    assert (system.game.status, system.game.admin.voting.awaited) == ("finished", [0, 1])
    invitation = to("Ada", system.answer(letter, "rematch"))
    assert ("Olga K invites you" in invitation.subject, "with no vote" in invitation.words) == (True, True)
    assert "to a rematch" in listed_by_the_audit(system)


def test_a_reply_is_about_its_letters_game_however_many_she_has(system):
    first, first_id = mastered(system, DECIDES), system.id
    second = to("Olga", invited(system))
    refusal = to("Olga", system.answer(first, "pace turn soon"))
    answer = to("Olga", system.answer(refusal, "pace turn 5 days"))
    assert "has begun already" in to("Olga", system.answer(answer, "cancel game")).words
    assert (system.service.game(first_id).timing.turn_hours, system.game.status) == (120, "inviting")
    assert 'Add "in game"' in to("Olga", system.answer(to("Olga", system.answer(answer, "my games")), "nudge")).words
    system.answer(second, "cancel game")
    assert system.game.status == "finished"


def test_my_games_shows_the_deadline_and_who_is_late_but_not_who_is_asked_to_respond(system):
    letter = mastered(system)
    name = system.game.names[system.asked[0]]
    assert f"{name} has until" in to("Olga", system.answer(letter, "my games")).words
    system.wait(3 * DAY / 3600 + 6)
    assert f"{name} is late, since" in to("Olga", system.answer(letter, "my games")).words
    while system.game.prompt_for(system.asked[0]).question.pace == "turn":
        system.play_on(1)
    words = to("Olga", system.answer(letter, "my games")).words
    assert ("another player to answer" in words, " until " in words) == (True, False)


@pytest.mark.parametrize("words", ["export", "rematch", "announce: Well played."])
def test_what_is_done_after_the_end_is_not_taken_for_damage(system, words):
    news = mastered(system, ruleset="treasure", moves=1)
    system.send(0, "resign confirm")
    system.answer(news, words)
    assert system.store.events.links(system.id)[-1].type == "organiser_acted"
    assert integrity.fault_in(system.store, system.id) == ""
    system.store.database.run("UPDATE games SET status = 'playing' WHERE id = ?", system.id)
    assert "wrong status" in integrity.fault_in(system.store, system.id)
