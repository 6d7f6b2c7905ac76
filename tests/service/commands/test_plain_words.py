"""The service's words as people type them, and the prose that only looks like them."""

import pytest

from pbem.mail.inbound import correspondence
from pbem.mail.letters import digests
from pbem.service.commands import answers
from pbem.service.play.reading import read_words
from tests.service.lobby.inviting import ADA, start
from tests.support.system import OPERATOR, to


@pytest.fixture
def duel(system):
    system.create("treasure", "Ada", "Ben")
    return system.letters()


@pytest.mark.parametrize(
    "chat",
    [
        "Say hi to your mum",
        "say happy birthday to Jo for me!",
        "Say hello from me.",
        "Say what?",
        "Say no to drugs",
        "Say it with flowers",
        "Say if that was wrong",
        "Say I dig b2, what then?",
    ],
)
def test_prose_that_opens_with_say_is_sent_to_nobody(chat):
    reading, remarks = read_words([chat], chat=True)
    assert (reading.commands, reading.problems, "Not sent" in remarks[0]) == ([], [], True)
    assert len(read_words([f"say: {chat[4:]}"], chat=True)[0].commands) == 1
    assert len(read_words([chat], chat=False)[0].commands) == 1


def test_a_message_below_the_end_of_the_orders_is_sent_but_a_motto_is_not(system, duel):
    letters = system.answer(duel[0], 'dig a1\nend\nsay "good luck"\n\nSay hi to your mum\n-- \nSay less, do more')
    assert "Not sent" in to("Ada", letters).words.partition("Your page")[0]
    if "yes" in letters[0].examples:
        letters = system.answer(letters[0], "yes")
    ben = to("Ben", letters)
    assert ('to all: "good luck"' in ben.words, "mum" in ben.words, "less" in ben.words) == (True, False, False)


def test_a_letter_that_brings_only_a_message_says_so_in_its_subject(system, duel):
    assert "A message from Ada." in to("Ben", system.answer(duel[0], "say: hello")).subject


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Sure, count me in", "in"),
        ("I accept, thanks Ada", "yes"),
        ("Thanks for the invite! I'd love to", "in"),
        ("Fine by me", "yes"),
        ("Sorry, I can't make it this time", "out"),
        ("No thanks", "no"),
        ("No problem", None),
        ("Yes, but not this week", None),
        ("Yes?", None),
        ("Yes, no", None),
        ("Thanks Ben", None),
    ],
)
def test_a_yes_or_a_no_is_known_among_courtesies(text, meaning):
    assert answers.meaning(text) == meaning


def test_an_invitation_is_answered_in_ones_own_words(system):
    letters = start(system)
    assert "You are in" in system.answer(to("Ben", letters), "Sure, count me in!")[0].words
    declined = system.answer(to("Cy", letters), "Sorry, I can’t make it this time.")
    assert (
        f"remove Cy in game {system.id}" in to("Ada", declined).examples,
        "The pace" in to("Cy", declined).words,
    ) == (True, False)
    system.answer(to("Cy", declined), "accept")
    assert system.game.status == "playing"


def test_a_vote_takes_a_clear_yes_and_asks_about_a_mere_ok(system, duel):
    ben = to("Ben", system.answer(duel[0], "propose draw"))
    assert 'write "vote yes"' in system.answer(ben, "ok")[0].words
    assert "A vote is a line" in system.answer(ben, "Hmm, let me think")[0].words
    system.answer(ben, "Fine by me!")
    assert system.game.status == "finished"


def test_undo_takes_back_sealed_orders_with_no_vote_and_else_proposes_a_rewind(system, duel):
    system.send(0, "dig a1")
    system.answer(duel[0], "Undo")
    assert (system.asked, system.game.admin.voting.open) == ([0, 1], None)
    before = system.game.position
    system.play_on(2)
    assert "go back to turn 1" in to("Ben", system.answer(to("Ada", system.letters()), "undo")).words
    assert system.game.admin.voting.open.motion.to == before


@pytest.mark.parametrize("typed", ["rewind 2", "rewind two turns", "undo 2 moves", "rewind"])
def test_a_rewind_by_a_bare_number_offers_each_reading_and_its_example_works(system, duel, typed):
    system.play_on(4)
    [problem] = system.send(0, typed).problems
    assert ("in turn 3, at position 6" in problem.reason, '"rewind to turn' in problem.reason) == (True, True)
    system.send(0, problem.suggestion)
    assert system.game.admin.voting.open.motion.to == (4 if typed == "rewind" else 2)


@pytest.mark.parametrize(("what", "moves"), [("move", 1), ("turn", 2)])
def test_a_turn_that_was_sent_in_pieces_is_taken_back_whole(system, what, moves):
    system.create()
    system.play_on(2)
    [seat] = system.asked
    system.send(seat, "move Warlord toward g7")
    system.send(seat, "end")
    position = system.game.position
    system.send(seat, f"undo my last {what}")
    assert system.game.admin.voting.open.motion.to == position - moves


def test_a_first_mail_in_any_words_is_welcomed_with_a_line_that_starts_a_game(system):
    [welcome] = system.write(ADA, "A friend told me I can play games here. How does it work?")
    assert "Welcome" in welcome.subject
    [asking] = system.write(
        ADA, welcome.examples[0].replace("new", "I would like to play").replace("a bot", "the computer")
    )
    assert any("Reply by" in letter.words for letter in system.answer(asking, "Sure, go ahead"))
    assert "answered already" in system.answer(asking, "Confirmed")[0].words


def test_help_keeps_to_what_is_of_use_and_leads_to_the_rest(system, duel):
    [letter] = system.answer(duel[0], "help")
    assert ("away until" in letter.words, "erase my details" in letter.words) == (True, False)
    topics = [example for example in letter.examples if example.startswith("help")]
    [letter] = system.answer(letter, "\n".join(topics))
    assert [words in letter.words for words in ("erase my details", "fork at", "rematch", "remove NAME")] == [True] * 4


def test_the_last_answer_before_a_limit_says_that_it_is(system, duel, monkeypatch):
    monkeypatch.setattr(correspondence, "ANSWERS_AN_HOUR", 2)
    told = [["gets no answer" in letter.words for letter in system.answer(duel[0], "status")] for _ in range(3)]
    assert told == [[False], [True], []]
    told = [["no more mail" in letter.words for letter in system.write("zed@example.org", "Hi")] for _ in range(4)]
    assert told == [[False], [False], [True], []]


def test_a_player_who_moves_between_questions_is_never_taken_for_a_robot(system, monkeypatch):
    monkeypatch.setattr(correspondence, "ANSWERS_AN_HOUR", 2)
    system.create("warlords", "Ada", "Bot", pace="express")
    [letter] = system.letters()
    for _ in range(4):
        [answer] = system.answer(letter, "hint")
        assert "gets no answer" not in answer.words
        [letter] = system.answer(answer, "end")


def test_the_operator_hears_of_a_letter_that_cannot_be_written_and_it_goes_when_it_can(system, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("pbem.mail.letters.writer.Threading", lambda *arguments: 1 / 0)
        [alert] = system.write(ADA, "help")
    assert (alert.to, "ZeroDivisionError" in alert.words) == (OPERATOR, True)
    assert "How to play" in to("Ada", system.letters()).subject


def test_the_operator_hears_of_a_game_that_is_left_out_of_a_digest(system, duel, monkeypatch):
    system.answer(duel[1], "digest on")
    system.answer(duel[0], "say: hello")
    monkeypatch.setattr(digests, "heard_by", lambda *arguments: 1 / 0)
    assert [letter.to for letter in system.wait(24, 24)] == [OPERATOR]


def test_a_threat_below_a_message_is_asked_about_and_an_order_that_reads_like_a_no_is_an_order(system, duel):
    [letter] = system.answer(duel[0], "say: Hello all\nI'll dig a1")
    assert ("may be the end of the message" in letter.words, system.asked) == (True, [0, 1])
    system.answer(duel[0], "OK, I'll pass")
    assert system.asked == [1]


def test_a_long_list_of_orders_that_all_ran_is_read_back_and_a_refusal_uses_the_letters_word(system):
    system.create()
    ada = to("Ada", system.letters())
    assert system.answer(ada, "end?")[0].examples[0] == "ready"
    [letter] = system.answer(ada, "\n".join(["ask always", "ask never"] * 3))
    assert [letter.words.count(f'Carried out: "ask {when}"') for when in ("always", "never")] == [3, 3]


def test_a_mail_with_no_orders_is_told_the_words_for_what_it_most_likely_meant(system, duel):
    [answer] = system.answer(to("Ada", duel), "Oops, that was a mistake. Can we go back?")
    assert '"undo" to ask for your last move back, or "resign" to give up' in answer.words


def test_tell_me_about_a_card_looks_it_up_and_a_no_is_pointed_to_the_default(system):
    system.create("warlords", "Ada", "Ben")
    [answer] = system.answer(to("Ada", system.letters()), "Tell me about Lake of Blood")
    assert "== Looked up ==" in answer.text
    for _ in range(300):
        system.play_on(1)
        if (prompt := system.game.play.pending.prompts[0]).question.pace != "turn":
            break
    asked = to(system.game.names[prompt.question.seat], system.letters())
    assert system.answer(asked, "No")[0].examples == [prompt.question.default]


@pytest.mark.parametrize(
    ("typed", "words", "status"),
    [
        ("Argh, so close! Please undo my last move", 'Carried out: "undo my last move"', "playing"),
        ("Well played. Rematch?", 'Carried out: "Rematch', "finished"),
        ("I wonder how Ben would do. Rematch?", 'Write "rematch"', "finished"),
    ],
)
def test_a_word_that_follows_chat_on_its_line_is_carried_out_or_pointed_out(system, typed, words, status):
    system.create("treasure", "Ada", "Bot")
    system.play_on()
    answer, *_ = system.answer(system.letters()[-1], typed)
    assert (words in answer.words, system.game.status) == (True, status)


@pytest.mark.parametrize("typed", ["new warleader game, me vs a bot", "New warleader game: me and the computer"])
def test_a_new_game_may_name_its_writer_first(system, typed):
    [asking] = system.write(ADA, typed)
    assert any("Reply by" in letter.words for letter in system.answer(asking, "yes"))


def test_a_rematch_may_be_asked_for_after_chat(system):
    system.create("treasure", "Ada", "Bot")
    system.play_on()
    letters = system.answer(system.letters()[-1], "Ouch. Rematch please!")
    assert any("Reply by" in letter.words for letter in letters)


def test_a_length_of_time_is_never_rounded_down(system):
    [asking] = system.write(ADA, "new treasure with a bot\noption away 36 hours")
    letters = [asking, *system.answer(asking, "yes")]
    assert any('whole number of days, which "36 hours" is not' in letter.words for letter in letters)
