"""Messages, digests, spectators, and a person's own address and details."""

import re
from email.message import EmailMessage

import pytest

from pbem.storage.copying import TABLES
from tests.service.people.bouncing import bounce
from tests.support.system import HOUR, OPERATOR, to


@pytest.fixture
def first(system):
    system.create("treasure", "Ada", "Ben", "Cy")
    return system.letters()


def test_a_message_reaches_the_table_or_one_player_just_as_it_was_typed(system, first):
    said = "Good luck; see https://example.org/a <b>é</b> 👩‍💻!"
    letters = system.answer(first[0], f"Say: {said}\n\ntell Cy, gang up on Ben?\n\ndig a1")
    assert (f'From Ada to all: "{said}"' in to("Ben", letters).words, "gang up" in to("Ben", letters).words) == (
        True,
        False,
    )
    assert 'From Ada to you: "gang up on Ben?"' in to("Cy", letters).words
    assert ("&lt;b&gt;" in to("Ben", letters).html, system.asked) == (True, [1, 2])
    assert "Good luck" not in to("Ben", system.answer(first[1], "dig a2")).words


def test_a_wrapped_message_is_whole_and_its_end_never_runs(system, first):
    text = "say I have been thinking about this for days and I really do not know\nwhere to look any more."
    assert "do not know where to look any more." in to("Ben", system.answer(first[0], text)).words
    [letter] = system.answer(first[0], "say I have been thinking about this for days and I think you should\ndig a1")
    assert ("may be the end of the message" in letter.words, system.asked) == (True, [0, 1, 2])


def test_the_wrapped_end_of_a_sentence_is_no_message(system, first):
    text = "Between ourselves, this has not been my finest hour, and I would have to\nsay that Ben is a bore.\n\ndig a1"
    [letter] = system.answer(first[0], text)
    assert ([each.to for each in system.answer(letter, "yes")], system.asked) == (["ada@example.org"], [1, 2])


@pytest.mark.parametrize(
    "chat",
    [
        "Tell me if this works",
        "No",
        "Back",
        "Call me later",
        "New York",
        "Away we go",
        "Away to the north",
        "Log in here",
        "Tell Sarah I said hi!",
        "Time zone differences make this slow, sorry.",
        "Option two looks better",
        "Extend my thanks to Ben",
        "Pause for thought",
        "Propose whatever you like",
        "Undo is not allowed I guess",
        "OK",
        "Hi\nAda\nUnsubscribe",
    ],
)
def test_chat_that_opens_like_one_of_the_services_words_does_nothing_and_costs_at_most_a_yes(system, first, chat):
    [letter] = system.answer(first[0], f"{chat}\n\ndig a1")
    if "yes" in letter.examples:
        [letter] = system.answer(letter, "yes")
    assert (letter.to, system.game.admin.away, system.game.admin.voting.open) == ("ada@example.org", {}, None)
    assert (system.asked, system.game.position, system.service.directory.person("ada@example.org").mail) == (
        [1, 2],
        3,
        "on",
    )


def test_a_message_runs_to_the_end_of_its_paragraph_but_never_takes_in_an_order(system, first):
    [offer] = system.answer(first[0], "tell Ben A deal?\nI stay north.\nYou stay south.\ndig a1")
    letters = system.answer(offer, "yes")
    assert ('"A deal? I stay north. You stay south."' in to("Ben", letters).words, system.asked) == (True, [1, 2])
    [letter] = system.answer(first[1], "say hello\ndog a1")
    assert "Try: dig a1" in letter.words


@pytest.mark.parametrize("typed", ["away until 25 January", "say hello", "resign confirm", "status in game {}"])
def test_a_fresh_mail_about_ones_only_game_is_confirmed_and_carried_out(system, first, typed):
    [asking] = system.write("ada@example.org", typed.format(system.id))
    assert "Carried out" in system.answer(asking, "Yes, go ahead")[0].words


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("tell Benn hi", "no one seat"),
        ("rewind please", "say how far"),
        ("away", "away until DATE"),
        ("vote maybe", "vote yes|no"),
    ],
)
def test_a_near_miss_of_one_refuses_the_whole_mail(system, first, typed, words):
    [letter] = system.answer(first[0], f"{typed}\ndig a1")
    assert (words in letter.words, system.asked) == (True, [0, 1, 2])


def test_what_asks_nothing_waits_for_the_digest_and_a_question_does_not(system, first):
    system.answer(first[0], "digest on\ntimezone Berlin")
    other = system.id
    system.create("treasure", "Ada", "Di")
    second = system.letters()
    assert system.answer(first[0], "dig a1") + system.answer(second[0], "dig a1") == []
    system.answer(first[1], "say one")
    system.answer(second[1], "say two")
    assert system.wait(21, 1) == []
    [digest] = system.wait(1, 1)
    assert [words in digest.words for words in (other, system.id, '"one"', '"two"', '"dig a1"')] == [True] * 5
    assert "Reply by" in to("Ada", system.answer(second[1], "dig a2")).words
    assert not [letter for letter in system.wait(30) if "Today" in letter.subject]


def test_a_spectator_gets_what_is_public_once_a_day(system):
    system.create("warlords", "Ada", "Ben")
    code = re.search(r"watch (\S+)\"", system.send(0, "spectators").done[0].note)[1]
    system.letters()
    [asking] = system.write("zed@example.org", f"watch {code}")
    system.answer(asking, "confirm")
    system.send(0, "say our own talk")
    system.play_on(4)
    digest = to("Zed", system.wait(24))
    assert ("Ada drew 5 cards" in digest.words, "== The board ==" in digest.text) == (True, True)
    assert ("Your hand" in digest.words, "You drew" in digest.words, "own talk" in digest.words) == (False,) * 3
    assert not [letter for letter in system.wait(24) if letter.to.startswith("zed")]
    assert "no seat" in system.answer(digest, "say hello")[0].words
    system.answer(digest, f"unwatch game {system.id}")
    assert system.service.directory.watching("zed@example.org") == []


def test_my_games_lists_those_that_wait_first_and_resend_sends_each_report(system, first):
    waiting = system.id
    system.create("treasure", "Ada", "Di")
    system.send(0, "dig a1")
    system.letters()
    [letter] = system.answer(first[0], "my games")
    listing = letter.words.split("Your games")[1]
    assert listing.index(waiting) < listing.index(system.id)
    [asking] = system.write("ada@example.org", "Resend my reports, please")
    subjects = " ".join(letter.subject for letter in system.answer(asking, "confirm"))
    assert (waiting in subjects, system.id in subjects) == (True, True)


def test_mail_from_an_unknown_address_is_held_and_counts_from_its_arrival(system, first):
    system.send(1, "pass")
    system.send(2, "pass")
    system.wait(95)
    [asking] = system.answer(first[0], "dig a1", From="ada@work.example")
    assert (asking.to, "ada@work.example" in asking.words, system.asked) == ("ada@example.org", True, [0])
    system.start()
    assert system.wait(30) == []
    [again] = system.answer(asking, "confirm", From="ada@work.example")
    letters = system.answer(again, "confirm", From="ada@work.example")
    assert ('Carried out: "dig a1"' in to("Ada", letters).words, system.game.admin.misses[0]) == (True, 0)
    system.answer(to("Ada", letters), "dig a2", From="Ada@Work.example")
    assert system.asked == [1, 2]


def test_held_mail_that_is_never_confirmed_never_runs(system, first):
    system.answer(first[0], "resign confirm", From="eve@example.net")
    system.wait(100)
    assert (system.game.play.pending.out, system.game.admin.misses[0]) == ((), 1)


def test_denying_held_mail_voids_the_letter_that_leaked(system, first):
    [asking] = system.answer(first[0], "resign confirm", From="eve@example.net")
    fresh = system.answer(asking, "deny")[-1]
    assert "can no longer be answered" in system.answer(first[0], "dig a1")[0].words
    system.answer(fresh, "dig a1")
    assert system.asked == [1, 2]


def test_a_plus_suffix_or_capitals_make_no_other_address(system, first):
    system.answer(first[0], "dig a1", From="ADA+games@example.org")
    assert system.asked == [1, 2]


def test_a_change_of_address_needs_a_yes_from_both_mailboxes(system, first):
    asking, _ = system.answer(first[0], "Change my address to ada@new.example.")
    letters = system.answer(asking, "confirm")
    [new] = [letter for letter in letters if letter.to == "ada@new.example"]
    assert system.store.games.seats(system.id)[0].email == "ada@example.org"
    letters = system.answer(new, "confirm")
    assert "now go to ada@new.example" in to("Ada", letters).words
    assert "could not be matched" in system.answer(first[0], "dig a1")[0].words
    system.answer(letters[-1], "dig a1")
    assert (letters[-1].to, system.asked) == ("ada@new.example", [1, 2])


def test_stopping_mail_leaves_only_answers_to_ones_own(system, first):
    assert "no more mail" in system.answer(first[0], "Unsubscribe")[0].words
    assert "ada@example.org" not in [letter.to for letter in system.wait(100)]
    assert system.game.admin.misses[0] == 1
    assert "player-" in system.answer(first[0], "sign in")[0].words
    letter = to("Ada", system.answer(first[0], "start mail"))
    assert "letters are on again" in letter.words
    assert "ada@example.org" in [letter.to for letter in system.wait(72)]


def test_a_mail_programs_unsubscribe_button_works_and_its_token_does_nothing_else(system, first):
    url, by_mail = re.findall(r"<(.*?)>", first[0].message["List-Unsubscribe"])
    assert url.startswith("https://games.example.org/unsubscribe/stop-")
    assert first[0].message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    message = EmailMessage()
    message["To"], message["Auto-Submitted"] = by_mail.removeprefix("mailto:").partition("?")[0], "auto-generated"
    message.set_content("erase my details")
    system.receive(message)
    assert [letter.to for letter in system.letters()] == [OPERATOR]
    assert system.service.directory.person("ada@example.org").mail == "unsubscribed"


def test_letters_of_a_game_form_one_thread_with_the_players_replies(system, first):
    reply = first[0].reply("dig a1")
    system.receive(reply)
    [answer] = system.letters()
    assert (answer.message["In-Reply-To"], answer.message["Auto-Submitted"]) == (reply["Message-ID"], "auto-replied")
    reminder = to("Ben", system.wait(50))
    assert reminder.message["References"] == first[1].message["Message-ID"]
    assert answer.message["References"].split()[0] == first[0].message["Message-ID"]


def test_erasure_leaves_the_address_and_the_messages_nowhere_and_the_game_goes_on(system, first):
    system.answer(first[0], "say my phone is 555 0100")
    [asking] = system.answer(first[0], "status", From="ada@work.example")
    system.answer(asking, "confirm")
    asking, _ = system.answer(first[0], "erase my details")
    letters = system.answer(asking, "confirm")
    assert "last letter" in to("Ada", letters).words
    assert "since its player has left" in to("Ben", letters).words
    stored = repr([system.store.database.read(f"SELECT * FROM {table}") for table in TABLES])
    assert [text for text in ("ada@example.org", "ada@work", "555 0100", "ben@example.org") if text in stored] == [
        "ben@example.org"
    ]
    system.play_on()
    assert system.audit().game.status == "finished"


def test_a_hard_bounce_pauses_mail_tells_the_organiser_and_holds_the_deadline_for_a_week(system, first):
    system.send(1, "away for 20 days")
    system.send(2, "away for 20 days")
    system.letters()
    [alert] = bounce(system, first[0])
    assert (alert.to, "550 No such user" in alert.words) == (OPERATOR, True)
    assert (bounce(system, first[0]), system.wait(6 * 24), system.asked) == ([], [], [0, 1, 2])
    assert ("before you lose this turn" in to("Ada", system.wait(30)).words, system.asked) == (True, [0, 1, 2])
    assert (system.wait(4 * 24 + 12), system.asked) == ([], [1, 2])
    assert "You let a deadline pass" in to("Ada", system.answer(first[0], "status")).words


@pytest.mark.parametrize(
    "how",
    [{"status": "4.4.1", "action": "delayed"}, {"returned": "<aaaaaaaa-2a-aaaaaaaaaaaaaaaa.1@example.org>"}],
    ids=["delay", "forged"],
)
def test_a_delay_or_a_forged_bounce_pauses_nothing(system, first, how):
    assert (bounce(system, first[0], **how), system.service.directory.person("ada@example.org").mail) == ([], "on")


def test_two_servers_writing_to_each_other_fall_silent(system, first):
    """Even if something between them drops the headers that mark a robot."""
    letter, count = system.write("pbem@elsewhere.example", "new treasure with a bot")[0], 0
    while letter and count < 100:
        count += 1
        system.time += HOUR / 100
        letter = next(iter(system.answer(letter, letter.text)), None)
    assert (count <= 31, len(system.store.games.newest())) == (True, 1)
